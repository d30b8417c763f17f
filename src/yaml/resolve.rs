//! Scalar type resolution. Kubernetes follows YAML 1.1, so `on`, `010` and `1_000` are not strings.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Arena, Value};

type ResolveResult<'a> = Result<Value<'a>, &'static str>;

#[inline]
pub(super) fn resolve_plain(text: &str) -> ResolveResult<'_> {
    match text.as_bytes() {
        [b'0'..=b'9' | b'+' | b'-' | b'.', ..] => resolve_numeric(text),
        bytes if bytes.len() > 5 => Ok(Value::Str(text)),
        b"" | b"~" | b"null" | b"Null" | b"NULL" => Ok(Value::Null),
        b"y" | b"Y" | b"yes" | b"Yes" | b"YES" | b"on" | b"On" | b"ON" | b"true" | b"True" | b"TRUE" => {
            Ok(Value::Bool(true))
        }
        b"n" | b"N" | b"no" | b"No" | b"NO" | b"off" | b"Off" | b"OFF" | b"false" | b"False" | b"FALSE" => {
            Ok(Value::Bool(false))
        }
        _ => Ok(Value::Str(text)),
    }
}

fn resolve_numeric(text: &str) -> ResolveResult<'_> {
    if let Some(number) = parse_number(text) {
        return Ok(number);
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if matches!(unsigned, ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN") {
        return Err("infinity and NaN cannot be converted to JSON; quote the value if it is a string");
    }
    Ok(Value::Str(text))
}

fn parse_number(text: &str) -> Option<Value<'static>> {
    if text.contains('_') && !text.starts_with('.') {
        return parse_number(&text.replace('_', ""));
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, radix) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&unsigned[2..], 16),
        [b'0', b'o' | b'O', ..] => (&unsigned[2..], 8),
        [b'0', b'b' | b'B', ..] => (&unsigned[2..], 2),
        [b'0', ..] => (unsigned, 8),
        _ => (unsigned, 10),
    };
    if let (Ok(magnitude), false) = (u64::from_str_radix(digits, radix), digits.starts_with('+')) {
        let integer = if text.starts_with('-') { -i128::from(magnitude) } else { i128::from(magnitude) };
        return Some(i64::try_from(integer).map_or(Value::Float(integer as f64), Value::Int));
    }
    let float = text.parse::<f64>().ok().filter(|float| float.is_finite())?;
    Some(if float.fract() == 0.0 && float.abs() < 9e18 { Value::Int(float as i64) } else { Value::Float(float) })
}

/// Resolves `value` according to `tag`. A tagged scalar is passed as its unresolved string.
pub(super) fn resolve_tagged<'a>(tag: &str, value: Value<'a>, arena: &'a Arena) -> ResolveResult<'a> {
    let text = match value {
        Value::Str(text) => text,
        Value::Null => "",
        _ => return Ok(value),
    };
    let standard_tag = tag.strip_prefix("!!").or_else(|| tag.strip_prefix("!<tag:yaml.org,2002:")?.strip_suffix('>'));
    match (standard_tag, resolve_plain(text)) {
        (Some("null"), Ok(value @ Value::Null))
        | (Some("bool"), Ok(value @ Value::Bool(_)))
        | (Some("int" | "float"), Ok(value @ Value::Int(_)))
        | (Some("float"), Ok(value @ Value::Float(_))) => Ok(value),
        (Some("null" | "bool" | "int" | "float"), _) => Err("the value does not match the type of its tag"),
        (Some("binary"), _) => {
            let bytes = BASE64_STANDARD
                .decode(text.replace(['\n', '\r'], ""))
                .map_err(|_| "`!!binary` value contains invalid base64 data")?;
            Ok(Value::Str(arena.alloc_str(&String::from_utf8_lossy(&bytes))))
        }
        _ => Ok(Value::Str(text)),
    }
}
