//! Functions delegated to the `cel` crate: conversions, arithmetic, times, and less common string and list functions.

use std::collections::HashMap;

use cel::common::ast::{CallExpr, Expr};
use cel::objects::{Key, Map};
use cel::{Context, ExecutionError, IdedExpr};

use super::unsupported_function_error;
use crate::api::cel::{Activation, EvalError, EvalResult, Value};
use crate::api::expression::get_environment;
use crate::diagnostics::{code, message};

/// The cost of one call into the `cel` crate, in evaluator steps.
const STEPS_PER_CALL: usize = 20;

pub fn call_function<'a>(
    activation: &mut Activation<'a>,
    name: &str,
    has_receiver: bool,
    arguments: &[Value<'a>],
) -> EvalResult<'a> {
    activation.consume_steps(STEPS_PER_CALL)?;
    let mut context = Context::with_env(get_environment().clone());
    let mut args = Vec::new();
    for (&argument, variable) in arguments.iter().zip('a'..) {
        context.add_variable_from_value(variable, to_crate_value(activation, argument, name)?);
        args.push(IdedExpr { id: 0, expr: Expr::Ident(variable.into()) });
    }
    let target = has_receiver.then(|| Box::new(args.remove(0)));
    let call = IdedExpr { id: 0, expr: Expr::Call(CallExpr { func_name: name.to_owned(), target, args }) };
    use ExecutionError::{DivisionByZero, FunctionError, Overflow, RemainderByZero, UnsupportedBinaryOperator};
    match context.resolve(&call) {
        Ok(value) => from_crate_value(activation, &value).ok_or_else(|| unsupported_function_error(name)),
        // Discard the crate's error message, which may contain a Secret value.
        Err(FunctionError { .. }) => Err(EvalError::Error(message!("invalid argument to {}", code(name)))),
        Err(DivisionByZero(_) | RemainderByZero(_)) => Err(EvalError::Error("division by zero".into())),
        Err(Overflow(..)) => Err(EvalError::Error("integer overflow".into())),
        Err(UnsupportedBinaryOperator(..)) => {
            Err(EvalError::Error("no such overload: the operand types differ".into()))
        }
        Err(_) => Err(unsupported_function_error(name)),
    }
}

fn to_crate_value<'a>(
    activation: &mut Activation<'a>,
    value: Value<'a>,
    function: &str,
) -> Result<cel::Value, EvalError> {
    Ok(match activation.resolve_value(value)? {
        Value::Null => cel::Value::Null,
        Value::Bool(flag) => flag.into(),
        Value::Int(number) => number.into(),
        Value::Uint(number) => number.into(),
        Value::Double(number) => number.into(),
        Value::Str(text) => activation.consume_steps(text.len() / 8).map(|()| text.into())?,
        Value::Bytes(bytes) => {
            activation.consume_steps(bytes.len() / 8).map(|()| cel::Value::Bytes(bytes.to_vec().into()))?
        }
        Value::Duration(duration) => cel::Value::Duration(duration),
        // Timestamp getters use UTC unless a time zone argument is given.
        Value::Timestamp(time) if function.starts_with("get") => cel::Value::Timestamp(time.to_utc().into()),
        Value::Timestamp(time) => cel::Value::Timestamp(time),
        list if list.is_list() => {
            let items = activation.get_items(list)?.iter().map(|&item| to_crate_value(activation, item, function));
            cel::Value::List(items.collect::<Result<Vec<_>, _>>()?.into())
        }
        map if map.is_map() => {
            let mut entries = HashMap::new();
            for &(key, value) in activation.get_entries(map)? {
                let key: Key = to_crate_value(activation, key, function)?
                    .try_into()
                    .map_err(|_| unsupported_function_error(function))?;
                entries.insert(key, to_crate_value(activation, value, function)?);
            }
            cel::Value::Map(Map { map: entries.into() })
        }
        _ => return Err(unsupported_function_error(function)),
    })
}

fn from_crate_value<'a>(activation: &Activation<'a>, value: &cel::Value) -> Option<Value<'a>> {
    Some(match value {
        cel::Value::Null => Value::Null,
        cel::Value::Bool(flag) => Value::Bool(*flag),
        cel::Value::Int(number) => Value::Int(*number),
        cel::Value::UInt(number) => Value::Uint(*number),
        cel::Value::Float(number) => Value::Double(*number),
        cel::Value::String(text) => activation.alloc_string(text),
        cel::Value::Bytes(bytes) => Value::Bytes(activation.arena.alloc_slice_copy(bytes)),
        cel::Value::Duration(duration) => Value::Duration(*duration),
        cel::Value::Timestamp(time) => Value::Timestamp(*time),
        cel::Value::List(items) => activation
            .alloc_list(&items.iter().map(|item| from_crate_value(activation, item)).collect::<Option<Vec<_>>>()?),
        cel::Value::Map(map) => {
            let entries = map
                .map
                .iter()
                .map(|(key, value)| from_crate_value(activation, &key.into()).zip(from_crate_value(activation, value)));
            Value::Map(activation.arena.alloc_slice_copy(&entries.collect::<Option<Vec<_>>>()?))
        }
        _ => {
            let optional = <&cel::objects::OptionalValue>::try_from(value).ok()?.value();
            activation
                .alloc_optional(optional.map_or(Some(None), |value| from_crate_value(activation, value).map(Some))?)
        }
    })
}
