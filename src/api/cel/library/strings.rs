//! Common string functions, functions that take Go regular expressions, and named formats.

use regex::Regex;

use super::{CallResult, invalid_format_error, unsupported_function_error};
use crate::api::cel::{Activation, EvalError, Value};
use crate::api::pattern::Pattern;
use crate::api::schema::formats;
use crate::diagnostics::{message, user_value};

pub fn call_function<'a>(activation: &mut Activation<'a>, name: &str, arguments: &[Value<'a>]) -> CallResult<'a> {
    use Value::*;
    let alloc_string_list = |activation: &mut Activation<'a>, parts: &mut dyn Iterator<Item = &'a str>| {
        let parts: Vec<_> = parts.map(Str).collect();
        activation.consume_steps(parts.len()).map(|()| activation.alloc_list(&parts))
    };
    let arena = activation.arena;
    let find_format = |name: &str| formats::find_cel_format(name).map(|_| Format(arena.alloc_str(name)));
    Ok(Some(match (name, arguments) {
        ("_+_", &[Str(left), Str(right)]) => activation.alloc_string(&[left, right].concat()),
        ("contains", [Str(text), Str(substring)]) => Bool(text.contains(substring)),
        ("startsWith", [Str(text), Str(substring)]) => Bool(text.starts_with(substring)),
        ("endsWith", [Str(text), Str(substring)]) => Bool(text.ends_with(substring)),
        ("lowerAscii", [Str(text)]) => activation.alloc_string(&text.to_ascii_lowercase()),
        ("split", &[Str(text), Str(separator)]) if !separator.is_empty() => {
            alloc_string_list(activation, &mut text.split(separator))?
        }
        // The `cel` crate and the API server differ for these arguments.
        ("indexOf" | "lastIndexOf", &[Str(text), Str(substring), Int(start_index)])
            if !substring.is_empty() && start_index >= text.chars().count() as i64 =>
        {
            Int(-1)
        }
        ("duration", [Str(text)]) if !is_go_duration(text) => return Err(invalid_format_error("a duration", text)),
        ("format", &[Str(_), list])
            if activation.get_items(list)?.iter().any(|item| item.is_list() || item.is_map()) =>
        {
            return Err(unsupported_function_error(name));
        }
        // Charge the result's size to the step budget before allocating it.
        ("replace", [Str(text), Str(old), Str(new), ..]) => {
            return activation.consume_steps(text.matches(old).count().saturating_mul(new.len()) / 8).map(|()| None);
        }

        ("matches", &[Str(text), pattern]) => Bool(with_regex(pattern, |regex| regex.is_match(text))?),
        ("find", &[Str(text), pattern]) => {
            Str(with_regex(pattern, |regex| regex.find(text))?.map_or("", |regex_match| regex_match.as_str()))
        }
        ("findAll", &[Str(text), pattern, ref limit @ ..]) => {
            let max_count = if let [Int(max_count)] = *limit { usize::try_from(max_count).ok() } else { None };
            with_regex(pattern, |regex| {
                let regex_matches = regex.find_iter(text).take(max_count.unwrap_or(usize::MAX));
                alloc_string_list(activation, &mut regex_matches.map(|regex_match| regex_match.as_str()))
            })??
        }

        ("format.named", &[Str(name)]) => activation.alloc_optional(find_format(name)),
        ("validate", [Format(name), Str(text)]) => {
            let is_valid = formats::find_cel_format(name).is_some_and(|is_valid| is_valid(text));
            activation.alloc_optional(
                (!is_valid)
                    .then(|| activation.alloc_list(&[activation.alloc_string(&format!("must be a valid {name}"))])),
            )
        }
        (_, []) => return Ok(name.strip_prefix("format.").and_then(find_format)),
        _ => return Ok(None),
    }))
}

fn is_go_duration(text: &str) -> bool {
    let mut units =
        text.trim_start_matches(['+', '-']).split(|character: char| character.is_ascii_digit() || character == '.');
    units.all(|unit| ["", "ns", "us", "µs", "μs", "ms", "s", "m", "h"].contains(&unit))
}

/// Calls `apply` with the compiled form of `pattern`, which is a literal or a string that the expression computed.
fn with_regex<T>(pattern: Value, apply: impl FnOnce(&Regex) -> T) -> Result<T, EvalError> {
    let pattern = match pattern {
        Value::Pattern(pattern) => pattern,
        Value::Str(source) => &Pattern::intern(source),
        _ => return Err(EvalError::wrong_type("string", pattern)),
    };
    pattern.regex().map(apply).ok_or_else(|| match pattern.syntax_error() {
        Some(_) => EvalError::Error(message!("invalid regular expression {}", user_value(&pattern.source))),
        None => EvalError::Unknown("the regular expression is too large to compile".into()),
    })
}
