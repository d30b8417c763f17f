//! Schema types, and the values that the API server can decode as each type.

use base64::alphabet::STANDARD;
use base64::engine::{Engine, GeneralPurpose, GeneralPurposeConfig};
use chrono::{DateTime, FixedOffset};

use crate::api::quantity::Quantity;
use crate::yaml::{Node, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SchemaType {
    #[default]
    Any,
    Boolean,
    Int32,
    Integer,
    Number,
    String,
    /// Base64 in a string.
    Bytes,
    Time,
    MicroTime,
    Quantity,
    Int32OrString,
    IntOrString,
    List,
    /// A struct or a map.
    Object,
    /// Any value. A map is decoded with the schema's `items`, and its unknown fields are silently dropped.
    Lenient,
}

impl SchemaType {
    /// Returns whether `value` has this type. Go decodes `null` into any type.
    #[inline]
    pub fn accepts_value(self, value: Value) -> bool {
        use SchemaType::*;
        match value {
            _ if matches!(self, Any | Lenient) => true,
            Value::Null | Value::Unknown(_) => true,
            Value::Bool(_) => self == Boolean,
            Value::Int(_) => matches!(self, Int32 | Integer | Number | Quantity | Int32OrString | IntOrString),
            Value::Float(_) => matches!(self, Number | Quantity),
            Value::Str(_) => matches!(self, String | Bytes | Time | MicroTime | Quantity | Int32OrString | IntOrString),
            Value::List(items) => self == List || (self == Bytes && items.iter().all(|item| item.as_int().is_some())),
            Value::Map { .. } => self == Object,
        }
    }

    /// Returns the expected format and a help text if `node` has the correct type but cannot be decoded.
    #[inline]
    pub fn find_decode_error(self, node: &Node) -> Option<(&'static str, &'static str)> {
        Some(match (self, node.value) {
            (Self::Int32 | Self::Int32OrString, Value::Int(number)) if i32::try_from(number).is_err() => {
                ("a 32-bit integer", "use a number from -2147483648 to 2147483647")
            }
            (Self::Quantity, Value::Str(_)) if Quantity::from_node(*node).is_none() => {
                ("a quantity", "use a number with an optional suffix: m, k, M, G, T, Ki, Mi, Gi or Ti")
            }
            (Self::Bytes, Value::Str(text)) if decode_base64(text).is_none() => {
                ("valid base64", "encode the value, or move a Secret's plain text to `stringData`")
            }
            (Self::Time, Value::Str(text)) if parse_time(text).is_none() => {
                ("an RFC 3339 timestamp", "use the form 2024-05-01T12:00:00Z")
            }
            (Self::MicroTime, Value::Str(text)) if parse_time(text).is_none() || count_fraction_digits(text) != 6 => {
                ("an RFC 3339 timestamp with microseconds", "use the form 2024-05-01T12:00:00.000000Z")
            }
            _ => return None,
        })
    }

    /// Returns the type's name for use in messages.
    pub fn display_name(self) -> &'static str {
        match self {
            Self::Any | Self::Lenient => "any value",
            Self::Boolean => "a boolean",
            Self::Int32 | Self::Integer => "an integer",
            Self::Number => "a number",
            Self::String | Self::Bytes | Self::Time | Self::MicroTime => "a string",
            Self::Quantity => "a quantity",
            Self::Int32OrString | Self::IntOrString => "an integer or a string",
            Self::List => "a list",
            Self::Object => "a map",
        }
    }
}

/// Decodes `text` as Go does: line breaks are skipped, and nonzero trailing bits are allowed.
pub fn decode_base64(text: &str) -> Option<Vec<u8>> {
    const GO_ENGINE: GeneralPurpose =
        GeneralPurpose::new(&STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));
    GO_ENGINE.decode(text).or_else(|_| GO_ENGINE.decode(text.replace(['\n', '\r'], ""))).ok()
}

/// Parses RFC 3339 as Go does: `T` and `Z` must be uppercase.
pub fn parse_time(text: &str) -> Option<DateTime<FixedOffset>> {
    DateTime::parse_from_rfc3339(text).ok().filter(|_| !text.contains([' ', 't', 'z']))
}

fn count_fraction_digits(time: &str) -> usize {
    time.split_once('.').map_or(0, |(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count())
}
