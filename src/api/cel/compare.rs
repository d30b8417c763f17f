//! Equality and ordering of values.

use std::cmp::Ordering;

use super::{Activation, EvalError, Value, library};
use crate::api::diff;

impl<'a> Activation<'a> {
    pub(super) fn values_equal(&mut self, left: Value<'a>, right: Value<'a>) -> Result<bool, EvalError> {
        use Value::*;
        if let (Data(left, _), Data(right, _)) = (left, right)
            && diff::is_identical(left, right)
        {
            return self.consume_steps(left.span.len() / 32).map(|()| true);
        }
        Ok(match (self.resolve_value(left)?, self.resolve_value(right)?) {
            (Str(left), Str(right)) | (Type(left), Type(right)) | (Format(left), Format(right)) => left == right,
            (Null, Null) | (Optional(None), Optional(None)) => true,
            (Optional(Some(left)), Optional(Some(right))) => self.values_equal(*left, *right)?,
            (Ip(left), Ip(right)) => left == right,
            (Cidr(left), Cidr(right)) => left == right,
            (Url(left), Url(right)) => left == right,
            (left, right) if left.is_list() && right.is_list() => self.lists_equal(left, right)?,
            (left, right) if left.is_map() && right.is_map() => self.maps_equal(left, right)?,
            (left, right) => compare_values(left, right) == Some(Ordering::Equal),
        })
    }

    /// Compares two lists. As on the API server, the list type of `left` determines whether order matters.
    fn lists_equal(&mut self, left: Value<'a>, right: Value<'a>) -> Result<bool, EvalError> {
        let is_unordered = matches!(left, Value::Data(_, schema) if schema.is_unordered());
        let (left, right) = (self.get_items(left)?, self.get_items(right)?);
        if left.len() != right.len() {
            return Ok(false);
        }
        try_all(left.iter().zip(right).map(|(&item, &counterpart)| match self.values_equal(item, counterpart) {
            Ok(false) | Err(_) if is_unordered => self.contains_value(right, item),
            result => result,
        }))
    }

    fn maps_equal(&mut self, left: Value<'a>, right: Value<'a>) -> Result<bool, EvalError> {
        let entries = self.get_entries(left)?;
        if entries.len() != self.get_entries(right)?.len() {
            return Ok(false);
        }
        try_all(entries.iter().map(|&(key, value)| match self.lookup_key(right, key)? {
            Some(counterpart) => self.values_equal(value, counterpart),
            None => Ok(false),
        }))
    }

    pub(super) fn contains_value(&mut self, items: &[Value<'a>], needle: Value<'a>) -> Result<bool, EvalError> {
        self.consume_steps(items.len())?;
        try_all(items.iter().map(|&item| self.values_equal(item, needle).map(|is_equal| !is_equal)))
            .map(|is_absent| !is_absent)
    }
}

/// Returns the conjunction of `results`. Any `false` takes precedence over errors and unknown results.
pub(super) fn try_all(results: impl Iterator<Item = Result<bool, EvalError>>) -> Result<bool, EvalError> {
    let mut combined = Ok(true);
    for result in results {
        match result {
            Ok(false) => return result,
            Ok(true) => {}
            Err(_) => combined = result,
        }
    }
    combined
}

/// Returns the ordering of `left` and `right`, or `None` if they are not comparable.
pub(super) fn compare_values<'a>(left: Value<'a>, right: Value<'a>) -> Option<Ordering> {
    use Value::*;
    let to_f64 = |value| match value {
        Int(number) => Some(number as f64),
        Uint(number) => Some(number as f64),
        Double(number) => Some(number),
        _ => None,
    };
    match (left, right) {
        (Int(left), Int(right)) => Some(left.cmp(&right)),
        (Uint(left), Uint(right)) => Some(left.cmp(&right)),
        (Bool(left), Bool(right)) => Some(left.cmp(&right)),
        (Str(left), Str(right)) => Some(left.cmp(right)),
        (Bytes(left), Bytes(right)) => Some(left.cmp(right)),
        (Duration(left), Duration(right)) => Some(left.cmp(&right)),
        (Timestamp(left), Timestamp(right)) => Some(left.cmp(&right)),
        (Quantity(left), Quantity(right)) => Some(left.cmp(right)),
        (Semver(left), Semver(right)) => library::compare_versions(left, right),
        _ => to_f64(left)?.partial_cmp(&to_f64(right)?),
    }
}
