//! Handles chart changes that occur only with a new option that is off by default, which no Helm release has set yet.

use crate::diagnostics::{Condition, code, message};
use crate::extract::Applier;
use crate::path;
use crate::rules::ObjectContext;
use crate::yaml::{self, Arena, Node, Value};

/// Returns the condition for a rejected update, if the template variant requires a new option that is off by default.
pub fn find_new_option_condition(context: &ObjectContext) -> Option<Condition> {
    if context.manifest.context.applier != Applier::Helm || context.new_conditions.is_empty() {
        return None;
    }
    let find_values_file = |directory| context.repository.files.get(&path::join(directory, "values.yaml")?);
    let (text, arena) = (path::ancestors(context.path).find_map(find_values_file)?.text().ok()?, Arena::new());
    let defaults = yaml::parse_documents(&text, &arena).find_map(|document| document.root).unwrap_or(Node::NULL);
    let mut enabled_options = context.new_conditions.iter().filter(|condition| condition.is_true);
    let option = enabled_options.find(|condition| is_off_by_default(&condition.expression, defaults))?;
    Some(Condition::assume(message!(
        "only a release with {} is affected; that option is new and off by default",
        code(&option.expression)
    )))
}

/// Returns true if `expression` is `.Values.name` or `eq .Values.name "text"`, and is false for `defaults`.
fn is_off_by_default(expression: &str, defaults: Node) -> bool {
    let (operand, expected) = match expression.strip_prefix("eq ").and_then(|operands| operands.split_once(' ')) {
        Some((operand, constant)) => (operand, Some(constant.trim_matches('"'))),
        None => (expression, None),
    };
    let Some(keys) = operand.strip_prefix(".Values.").filter(|keys| !keys.contains(' ')) else { return false };
    let default = defaults.get_path(keys);
    match (expected, default.value) {
        (Some(expected), _) => default.to_string() != expected,
        (None, Value::Map { .. } | Value::List(_)) => default.children().is_empty(),
        (None, _) => {
            default.as_str_or_empty() == Some("") || default.as_bool() == Some(false) || default.as_int() == Some(0)
        }
    }
}
