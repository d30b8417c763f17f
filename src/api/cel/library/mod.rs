//! CEL functions. Each submodule returns `None` for a call that it does not handle; the `cel` crate is the fallback.

mod basics;
mod lists;
mod network;
mod standard;
mod strings;
mod url;
mod versions;

pub use network::Cidr;
pub use versions::compare_versions;

use super::{Activation, EvalError, EvalResult, Value};
use crate::diagnostics::{code, message, user_value};

/// Identifiers that denote types, as in `type(self) == string`.
pub const TYPE_NAMES: [&str; 11] =
    ["bool", "bytes", "double", "int", "list", "map", "null_type", "optional_type", "string", "type", "uint"];

type CallResult<'a> = Result<Option<Value<'a>>, EvalError>;

pub fn call_function<'a>(
    activation: &mut Activation<'a>,
    name: &str,
    has_receiver: bool,
    arguments: &[Value<'a>],
) -> EvalResult<'a> {
    let string_lengths = arguments.iter().map(|argument| if let Value::Str(text) = argument { text.len() } else { 0 });
    activation.consume_steps(string_lengths.sum::<usize>() / 8)?;
    for handler in [
        basics::call_function,
        strings::call_function,
        lists::call_function,
        network::call_function,
        url::call_function,
        versions::call_function,
    ] {
        if let Some(value) = handler(activation, name, arguments)? {
            return Ok(value);
        }
    }
    standard::call_function(activation, name, has_receiver, arguments)
}

/// Returns the CEL equivalent of a function `name` from another language, or with the wrong letter case.
/// Returns `None` for any other name, which may exist in a later Kubernetes version.
pub fn suggest_function(name: &str) -> Option<&'static str> {
    const CAMEL_CASE_NAMES: [&str; 10] = [
        "startsWith",
        "endsWith",
        "isIP",
        "isCIDR",
        "isURL",
        "isQuantity",
        "lowerAscii",
        "upperAscii",
        "indexOf",
        "orValue",
    ];
    Some(match name {
        "len" | "length" | "count" => "size",
        "any" | "some" => "exists",
        "every" => "all",
        "includes" => "contains",
        "match" => "matches",
        "hasPrefix" => "startsWith",
        "hasSuffix" => "endsWith",
        "lower" | "toLower" | "toLowerCase" => "lowerAscii",
        "upper" | "toUpper" | "toUpperCase" => "upperAscii",
        _ => {
            CAMEL_CASE_NAMES.into_iter().find(|candidate| *candidate != name && candidate.eq_ignore_ascii_case(name))?
        }
    })
}

pub fn unsupported_function_error(function: &str) -> EvalError {
    EvalError::Unknown(message!("kubevet does not implement {} for these argument types", code(function)))
}

fn invalid_format_error(expected: &'static str, text: &str) -> EvalError {
    EvalError::Error(message!("{} is not {}", user_value(text), expected))
}

fn usize_to_value(number: usize) -> Value<'static> {
    Value::Int(number as i64)
}
