//! Functions on lists, and on lists as sets.

use std::cmp::Ordering;

use super::{CallResult, unsupported_function_error, usize_to_value};
use crate::api::cel::compare::{compare_values, try_all};
use crate::api::cel::{Activation, EvalError, Value};
use crate::diagnostics::{code, message};

pub fn call_function<'a>(activation: &mut Activation<'a>, name: &str, arguments: &[Value<'a>]) -> CallResult<'a> {
    use Value::*;
    let (list, rest) = match arguments {
        [list, rest @ ..] if list.is_list() => (*list, rest),
        // Charge the result's size to the step budget before allocating it.
        [Int(length)] if name == "lists.range" => {
            return activation.consume_steps(usize::try_from(*length).unwrap_or(0)).map(|()| None);
        }
        _ => return Ok(None),
    };
    let items = activation.get_items(list)?;
    Ok(Some(match (name, rest) {
        ("_+_", &[other_list]) => {
            let other_list = activation.get_items(other_list)?;
            match list {
                Data(_, schema) if schema.is_keyed() => return Err(unsupported_function_error("+")),
                Data(_, schema) if schema.is_unordered() => {
                    deduplicate_items(activation, &[items, other_list].concat())?
                }
                _ => activation.alloc_list(&[items, other_list].concat()),
            }
        }
        ("distinct", []) => deduplicate_items(activation, items)?,
        ("optional.unwrap" | "unwrapOpt", []) => {
            let present =
                items.iter().filter_map(|item| if let Optional(value) = item { value.copied() } else { None });
            activation.alloc_list(&present.collect::<Vec<_>>())
        }
        ("first", []) => Optional(items.first()),
        ("last", []) => Optional(items.last()),
        ("isSorted", []) => {
            Bool(items.is_sorted_by(|previous, next| compare_values(*previous, *next) != Some(Ordering::Greater)))
        }
        ("min" | "max", []) => {
            let target_ordering = Some(if name == "min" { Ordering::Less } else { Ordering::Greater });
            let extremum = items.iter().copied().reduce(|extremum, item| {
                if compare_values(item, extremum) == target_ordering { item } else { extremum }
            });
            extremum.ok_or_else(|| EvalError::Error(message!("{} called on empty list", code(name))))?
        }
        ("sum", []) => match items.split_first() {
            Some((first, rest)) => rest
                .iter()
                .try_fold(*first, |sum, &item| super::call_function(activation, "_+_", false, &[sum, item]))?,
            None => Int(0),
        },
        ("indexOf" | "lastIndexOf", &[needle]) => {
            let matches =
                items.iter().map(|&item| activation.values_equal(item, needle)).collect::<Result<Vec<_>, _>>()?;
            let mut matches = matches.into_iter();
            if name == "indexOf" {
                matches.position(|is_match| is_match)
            } else {
                matches.rposition(|is_match| is_match)
            }
            .map_or(Int(-1), usize_to_value)
        }
        ("join", [] | [Str(_)]) => {
            let texts = items.iter().map(|item| if let Str(text) = item { Some(*text) } else { None });
            let texts: Vec<_> = texts.collect::<Option<_>>().ok_or_else(|| unsupported_function_error(name))?;
            let separator = if let [Str(separator)] = rest { separator } else { "" };
            activation.consume_steps(texts.iter().map(|text| text.len() + separator.len()).sum::<usize>() / 8)?;
            activation.alloc_string(&texts.join(separator))
        }
        ("sets.contains" | "sets.equivalent" | "sets.intersects", &[other_list]) => {
            let other_list = activation.get_items(other_list)?;
            let mut all_have_membership = |expected: bool, candidates: &[Value<'a>], set: &[Value<'a>]| {
                try_all(candidates.iter().map(|&item| Ok(activation.contains_value(set, item)? == expected)))
            };
            Bool(match name {
                "sets.contains" => all_have_membership(true, other_list, items)?,
                "sets.equivalent" => {
                    all_have_membership(true, other_list, items)? && all_have_membership(true, items, other_list)?
                }
                _ => !all_have_membership(false, other_list, items)?,
            })
        }
        _ => return Ok(None),
    }))
}

fn deduplicate_items<'a>(activation: &mut Activation<'a>, items: &[Value<'a>]) -> Result<Value<'a>, EvalError> {
    let mut unique_items = Vec::new();
    for &item in items {
        if !activation.contains_value(&unique_items, item)? {
            unique_items.push(item);
        }
    }
    Ok(activation.alloc_list(&unique_items))
}
