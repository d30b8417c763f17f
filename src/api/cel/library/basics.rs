//! Operators, sizes, optional values and quantities.

use super::{CallResult, invalid_format_error, usize_to_value};
use crate::api::cel::compare::compare_values;
use crate::api::cel::{Activation, EvalError, Value};
use crate::api::quantity;
use crate::diagnostics::message;

pub fn call_function<'a>(activation: &mut Activation<'a>, name: &str, arguments: &[Value<'a>]) -> CallResult<'a> {
    use Value::*;
    let compare = |left: Value<'a>, right: Value<'a>| {
        let unordered_error = || {
            EvalError::Error(message!(
                "no such overload: cannot compare {} with {}",
                left.type_name(),
                right.type_name()
            ))
        };
        compare_values(left, right).ok_or_else(unordered_error)
    };
    let overflow_error = || EvalError::Error("integer overflow".into());
    Ok(Some(match (name, arguments) {
        ("size", &[Str(text)]) => usize_to_value(text.chars().count()),
        ("size", &[list]) if list.is_list() => usize_to_value(activation.get_items(list)?.len()),
        ("size", &[map]) if map.is_map() => usize_to_value(activation.get_entries(map)?.len()),
        ("_<_" | "isLessThan", &[left, right]) => Bool(compare(left, right)?.is_lt()),
        ("_>_" | "isGreaterThan", &[left, right]) => Bool(compare(left, right)?.is_gt()),
        ("_<=_", &[left, right]) => Bool(compare(left, right)?.is_le()),
        ("_>=_", &[left, right]) => Bool(compare(left, right)?.is_ge()),
        ("compareTo", &[left, right]) => Int(compare(left, right)? as i64),
        ("_+_", &[Int(left), Int(right)]) => Int(left.checked_add(right).ok_or_else(overflow_error)?),
        ("_-_", &[Int(left), Int(right)]) => Int(left.checked_sub(right).ok_or_else(overflow_error)?),
        ("@in", &[key, map]) if map.is_map() => Bool(activation.lookup_key(map, key)?.is_some()),
        ("@in", &[item, list]) => {
            let items = activation.get_items(list)?;
            Bool(activation.contains_value(items, item)?)
        }
        ("type", &[Data(_, schema)]) if schema.is_struct() => return Ok(None),
        ("type", [value]) => Type(value.type_name()),
        ("dyn", &[value]) => value,

        ("hasValue", [Optional(value)]) => Bool(value.is_some()),
        ("value", [Optional(value)]) => *value.ok_or_else(|| EvalError::Error("optional.none() dereference".into()))?,
        ("optional.none", []) => Optional(None),
        ("optional.of", &[value]) => activation.alloc_optional(Some(value)),

        ("isQuantity", [Str(text)]) => Bool(quantity::Quantity::parse(text).is_some()),
        ("quantity", [Str(text)]) => Quantity(
            activation
                .arena
                .alloc(quantity::Quantity::parse(text).ok_or_else(|| invalid_format_error("a quantity", text))?),
        ),
        (_, [Quantity(quantity), rest @ ..]) => return call_quantity_method(activation, name, quantity.0, rest),
        _ => return Ok(None),
    }))
}

fn call_quantity_method<'a>(
    activation: &Activation<'a>,
    name: &str,
    billionths: i128,
    arguments: &[Value],
) -> CallResult<'a> {
    const ONE: i128 = quantity::Quantity::ONE.0;
    let integer = i64::try_from(billionths / ONE).ok().filter(|_| billionths % ONE == 0);
    let operand = match arguments {
        [Value::Quantity(operand)] => Some(operand.0),
        [Value::Int(operand)] => Some(i128::from(*operand) * ONE),
        _ => None,
    };
    let alloc_quantity = |billionths| Value::Quantity(activation.arena.alloc(quantity::Quantity(billionths)));
    Ok(Some(match (name, operand) {
        ("add", Some(operand)) => alloc_quantity(billionths.saturating_add(operand)),
        ("sub", Some(operand)) => alloc_quantity(billionths.saturating_sub(operand)),
        ("sign", None) => Value::Int(billionths.signum() as i64),
        ("isInteger", None) => Value::Bool(integer.is_some()),
        ("asInteger", None) => {
            Value::Int(integer.ok_or_else(|| EvalError::Error("cannot convert the quantity to an integer".into()))?)
        }
        ("asApproximateFloat", None) => Value::Double(billionths as f64 / ONE as f64),
        _ => return Ok(None),
    }))
}
