//! Resource quantities, such as `500m` and `1Gi`.

use std::io::{Cursor, Write};

use crate::yaml::{Node, Value};

/// A quantity in nano-units, the precision to which the API server rounds up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity(pub i128);

impl Quantity {
    pub const ZERO: Quantity = Quantity(0);
    pub const ONE: Quantity = Quantity(1_000_000_000);

    /// Parses a string or number `node` as the API server decodes a quantity.
    pub fn from_node(node: Node) -> Option<Self> {
        match node.value {
            // The API server trims the raw JSON, in which newlines and tabs are escaped and so are not trimmed.
            Value::Str(text) => Self::parse(
                text.trim_matches(|character: char| character.is_whitespace() && !character.is_ascii_control()),
            ),
            Value::Int(number) => Some(Self(i128::from(number) * Self::ONE.0)),
            Value::Float(number) => {
                let mut text = Cursor::new([0; 32]);
                write!(text, "{number:e}").ok()?;
                Self::parse(str::from_utf8(&text.get_ref()[..text.position() as usize]).ok()?)
            }
            _ => None,
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (integer_part, rest) = split_digits(unsigned);
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let (power_of_two, power_of_ten) = parse_suffix(suffix).filter(|_| !text.is_empty())?;
        let fraction = &fraction[..fraction.len().min(18)];
        let digits = integer_part.bytes().chain(fraction.bytes());
        let digits = digits.fold(0u128, |sum, digit| sum.saturating_mul(10).saturating_add(u128::from(digit - b'0')));
        let scaled = digits.saturating_mul(1 << power_of_two);
        let shift = power_of_ten.saturating_add(9 - fraction.len() as i32);
        let factor = 10u128.saturating_pow(shift.unsigned_abs());
        let nanos = if shift < 0 { scaled.div_ceil(factor) } else { scaled.saturating_mul(factor) };
        let max_nanos = if power_of_two > 0 { i128::from(i64::MAX) * Self::ONE.0 } else { i128::MAX };
        let nanos = i128::try_from(nanos).unwrap_or(max_nanos).min(max_nanos);
        Some(Self(if text.starts_with('-') { -nanos } else { nanos }))
    }

    pub fn is_integer(self) -> bool {
        self.0 % Self::ONE.0 == 0
    }

    /// Parses a resource quantity, rounded up to milli-units as the API server does. `null` is zero.
    pub fn from_resource_node(node: Node) -> Option<Self> {
        let Self(nanos) = if node.is_null() { Self::ZERO } else { Self::from_node(node)? };
        let magnitude = i128::try_from(nanos.unsigned_abs().next_multiple_of(NANOS_PER_MILLI)).unwrap_or(i128::MAX);
        Some(Self(magnitude * nanos.signum()))
    }
}

const NANOS_PER_MILLI: u128 = 1_000_000;

/// Returns the API server's canonical form of `node`: an integer and the largest suffix of the same base.
/// Returns `None` if the canonical form uses an exponent.
pub fn canonicalize_quantity(node: Node) -> Option<(u128, &'static str)> {
    let exponent = node.as_str().and_then(|text| text.split_once(['e', 'E'])?.1.parse::<i32>().ok());
    if exponent.is_some() && Quantity::from_node(node) != Some(Quantity::ONE) {
        return None;
    }
    let millis = u128::try_from(Quantity::from_resource_node(node)?.0).ok()? / NANOS_PER_MILLI;
    let is_binary = node.as_str().is_some_and(|text| text.ends_with('i')) && millis.is_multiple_of(1000);
    let (mut number, base, units): (_, _, &[&str]) = match millis {
        0 => return Some((0, "")),
        1_024_000.. if is_binary => (millis / 1000, 1024, &["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]),
        _ => (millis, 1000, &["m", "", "k", "M", "G", "T", "P", "E"]),
    };
    let mut unit_index = 0;
    while number.is_multiple_of(base) && unit_index + 1 < units.len() {
        (number, unit_index) = (number / base, unit_index + 1);
    }
    Some((number, units[unit_index]))
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Returns the base-2 and base-10 exponents that `suffix` denotes.
fn parse_suffix(suffix: &str) -> Option<(u32, i32)> {
    const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
    const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
    let binary = BINARY.iter().position(|&candidate| candidate == suffix).map(|index| (10 * (index as u32 + 1), 0));
    let decimal = || DECIMAL.iter().position(|&candidate| candidate == suffix).map(|index| (0, 3 * index as i32 - 9));
    binary.or_else(decimal).or_else(|| Some((0, suffix.strip_prefix(['e', 'E'])?.parse().ok()?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Span;

    #[test]
    fn canonical_form_uses_largest_unit() {
        let pairs =
            [("1024Mi", (1, "Gi")), ("1.5Gi", (1536, "Mi")), ("0.5", (500, "m")), ("1000", (1, "k")), ("1u", (1, "m"))];
        for (input, expected) in pairs {
            assert_eq!(canonicalize_quantity(Node::new(Value::Str(input), Span::NONE)), Some(expected));
        }
    }

    #[test]
    fn quantities_compare_by_value() {
        for (left, right) in [("1Gi", "1024Mi"), ("0.5", "500m"), ("1e3", "1k"), ("+.5Ki", "512"), ("0.1n", "1n")] {
            assert_eq!(Quantity::parse(left).unwrap(), Quantity::parse(right).unwrap(), "{left}");
        }
        assert!(Quantity::parse("1G") < Quantity::parse("1Gi"));
        assert_eq!(["", "1K", "1GB", "1 Gi", "1.2.3", "1e"].map(Quantity::parse), [None; 6]);
    }
}
