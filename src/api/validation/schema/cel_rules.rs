//! Evaluates a CRD's CEL validation rules.

use super::errors::format_invalid_value;
use super::validator::{Cursor, SchemaValidator};
use crate::api::cel::{Activation, EvalError, Value};
use crate::api::diff::{self, Comparison};
use crate::api::schema::{CelRule, parse_field_path};
use crate::diagnostics::{ErrorType, Message, Rule, Violation, code, message, text, user_key, user_value};
use crate::yaml::{Arena, FieldPath, Node};

impl SchemaValidator<'_> {
    /// Evaluates the CEL rules at `cursor`. If `is_schema_valid` is false, only transition rules run: most other
    /// rules would repeat the schema error.
    pub(super) fn check_cel_rules(&mut self, cursor: &Cursor, is_schema_valid: bool) {
        let arena = std::mem::replace(&mut self.scratch_arena, Arena::new());
        let mut activation = Activation::new(&arena);
        activation.remaining_steps = self.remaining_steps;
        activation.bind("self", Value::from_node(cursor.node, Some(cursor.schema)));
        for cel_rule in &cursor.schema.cel_rules {
            let is_update = cel_rule.is_transition && cursor.old.is_some();
            if !(is_update || (is_schema_valid && (cel_rule.has_optional_old_self || !cel_rule.is_transition))) {
                continue;
            }
            match evaluate_rule(cel_rule, cursor, &mut activation) {
                Ok(true) => {}
                Ok(false) => {
                    let detail = format_rule_message(cel_rule, &mut activation);
                    self.report_failed_rule(cursor, cel_rule, cel_rule.error_type, detail);
                }
                Err(_) if !is_schema_valid => {}
                Err(EvalError::Error(reason)) => self.report_failed_rule(
                    cursor,
                    cel_rule,
                    ErrorType::Invalid,
                    message!("error evaluating rule: {}", reason),
                ),
                Err(EvalError::Unknown(reason)) => {
                    let path = cursor.to_path();
                    let subject = if path.0.is_empty() { "the object".into() } else { user_key(path) };
                    self.violations
                        .skip_check(cursor.node, message!("a CEL rule for {} was not evaluated: {}", subject, reason));
                }
            }
        }
        self.remaining_steps = activation.remaining_steps;
        self.scratch_arena = arena;
        self.scratch_arena.reset();
    }

    fn report_failed_rule(&mut self, cursor: &Cursor, cel_rule: &CelRule, error_type: ErrorType, detail: Message) {
        let rule = if cel_rule.is_transition && self.is_update {
            Rule::ImmutableField
        } else {
            self.ratchetable_indexes.push(self.pending.len());
            Rule::InvalidValue
        };
        let keys = cel_rule.field_path.as_deref().and_then(parse_field_path).unwrap_or_default();
        let node = keys.iter().fold(*cursor.node, |node, key| node.get(key));
        let location = find_changed_node(cel_rule, cursor).filter(|_| keys.is_empty()).unwrap_or(node);
        let error = match error_type {
            ErrorType::Invalid => format_invalid_value(&node, detail),
            _ => error_type.with_detail(detail),
        };
        let source = cel_rule.rule.source.split_whitespace().collect::<Vec<_>>().join(" ");
        let violation = self.pending.push_mut(Violation::new(rule, location, error));
        violation.constraint(&source).help(message!("the CRD's rule is {}", code(&source)));
        let path = keys.into_iter().fold(cursor.to_path(), FieldPath::with_key);
        if !self.is_default && !path.0.is_empty() {
            violation.reported_field(path.to_string());
        }
    }
}

fn evaluate_rule<'a>(
    cel_rule: &'a CelRule,
    cursor: &Cursor<'a>,
    activation: &mut Activation<'a>,
) -> Result<bool, EvalError> {
    let program = cel_rule.rule.compile().ok_or_else(|| EvalError::Unknown("it has a syntax error".into()))?;
    match cursor.old.filter(|_| cel_rule.is_transition).map(|old| Value::from_node(old, Some(cursor.schema))) {
        old if cel_rule.has_optional_old_self => activation.bind_optional("oldSelf", old),
        Some(old) => activation.bind("oldSelf", old),
        None => {}
    }
    activation.evaluate_condition(program)
}

/// Returns the result of `messageExpression`, or else `message`, or else the API server's default text.
fn format_rule_message<'a>(cel_rule: &'a CelRule, activation: &mut Activation<'a>) -> Message {
    let computed = cel_rule
        .message_expression
        .as_ref()
        .and_then(|expression| activation.evaluate_string(expression.compile()?).ok());
    match (computed.map(str::trim).filter(|computed| !computed.is_empty()), &cel_rule.message) {
        (Some(computed), _) => message!("{}", user_value(computed)),
        (None, Some(literal)) => message!("{}", text(literal)),
        (None, None) => "failed rule".into(),
    }
}

/// Returns the first changed descendant of the node at `cursor`, if the rule is `self == oldSelf`.
fn find_changed_node<'a>(cel_rule: &CelRule, cursor: &Cursor<'a>) -> Option<Node<'a>> {
    let source: String = cel_rule.rule.source.split_whitespace().collect();
    let old = cursor.old.filter(|_| matches!(source.as_str(), "self==oldSelf" | "oldSelf==self"))?;
    match diff::compare(FieldPath::default(), *old, *cursor.node, &[]) {
        Comparison::Changed(change) if !change.after.span.is_empty() => Some(change.after),
        _ => None,
    }
}
