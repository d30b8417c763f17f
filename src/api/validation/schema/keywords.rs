//! Checks a CRD's value constraints: formats, bounds, patterns, and `allOf`, `anyOf`, `oneOf` and `not`.

use super::errors::format_invalid_value;
use super::validator::{Cursor, SchemaValidator};
use crate::api::schema::{Bound, Keyword, Measure, Schema};
use crate::diagnostics::{ErrorType, Message, Rule, Violation, ViolationSink, code, message, or_list, text, user_key};
use crate::yaml::{Node, Value};

struct KeywordError {
    error: Message,
    help: Message,
}

impl KeywordError {
    fn invalid_value(node: &Node, constraint: impl Into<Message>, help: impl Into<Message>) -> Self {
        Self { error: format_invalid_value(node, constraint.into()), help: help.into() }
    }
}

impl SchemaValidator<'_> {
    /// Reports the first constraint that the node at `cursor` violates.
    pub(super) fn check_keywords(&mut self, cursor: &Cursor) {
        let failure = self
            .check_format(cursor)
            .or_else(|| cursor.schema.keywords.iter().find_map(|keyword| self.check_keyword(keyword, cursor)));
        if let Some(KeywordError { error, help }) = failure {
            self.report_ratchetable_error(Rule::InvalidValue, cursor.node, error).help(help);
        }
    }

    fn check_format(&self, cursor: &Cursor) -> Option<KeywordError> {
        let format = cursor.schema.format.filter(|format| self.version >= format.since)?;
        (!(format.is_valid)(cursor.node.as_str()?)).then(|| {
            KeywordError::invalid_value(
                cursor.node,
                message!("must have the format {}", code(format.name)),
                message!("use {}", format.description),
            )
        })
    }

    fn check_keyword(&mut self, keyword: &Keyword, cursor: &Cursor) -> Option<KeywordError> {
        let node = cursor.node;
        match keyword {
            Keyword::Bound(bound) => check_bound(bound, node),
            Keyword::MultipleOf(factor) => {
                let quotient = measure_node(node, Measure::Value)? / factor;
                ((quotient - quotient.round()).abs() > 1e-9).then(|| {
                    KeywordError::invalid_value(
                        node,
                        message!("must be a multiple of {}", text(factor)),
                        message!("use a multiple of {}", text(factor)),
                    )
                })
            }
            Keyword::Pattern(pattern) => {
                let value = node.as_str()?;
                let Some(regex) = pattern.regex() else {
                    self.violations
                        .skip_check(node, message!("cannot compile the pattern for {}", user_key(cursor.to_path())));
                    return None;
                };
                (!regex.is_match(value)).then(|| {
                    KeywordError::invalid_value(
                        node,
                        "does not match the schema's pattern",
                        message!("use a value that matches {}", code(&pattern.source)),
                    )
                })
            }
            Keyword::AllOf(branches) => {
                branches.iter().for_each(|schema| self.validate_node(&Cursor { schema, old: None, ..*cursor }));
                None
            }
            _ if node.has_placeholders() => None,
            Keyword::AnyOf(branches) => {
                let branch_errors =
                    branches.iter().map(|branch| self.find_branch_error(cursor, branch)).collect::<Option<_>>()?;
                Some(KeywordError::invalid_value(
                    node,
                    "must validate at least one schema (anyOf)",
                    join_help(branch_errors),
                ))
            }
            Keyword::OneOf(branches) => {
                let branch_errors: Vec<_> =
                    branches.iter().filter_map(|branch| self.find_branch_error(cursor, branch)).collect();
                let help = match branches.len() - branch_errors.len() {
                    0 => join_help(branch_errors),
                    1 => return None,
                    match_count => message!("the value matches {} alternatives; keep only one", match_count),
                };
                Some(KeywordError::invalid_value(node, "must validate one and only one schema (oneOf)", help))
            }
            Keyword::Not(schema) => self.find_branch_error(cursor, schema).is_none().then(|| {
                KeywordError::invalid_value(
                    node,
                    "must not validate the schema (not)",
                    "see `not` in the field's schema",
                )
            }),
        }
    }

    /// Returns the first error from validating the node at `cursor` against the branch `schema`.
    fn find_branch_error(&self, cursor: &Cursor, schema: &Schema) -> Option<Violation> {
        let mut violations = ViolationSink::default();
        let mut validator = SchemaValidator::new(self.version, &mut violations);
        validator.validate_node(&Cursor { schema, old: None, ..*cursor });
        validator.finish();
        violations.into_violations().into_iter().find(Violation::is_certain)
    }
}

/// Lists the fix for each branch as an alternative.
fn join_help(branch_errors: Vec<Violation>) -> Message {
    let mut help_texts: Vec<_> = branch_errors.into_iter().filter_map(|violation| violation.help).collect();
    help_texts.dedup();
    message!("{}", or_list(help_texts))
}

fn check_bound(bound: &Bound, node: &Node) -> Option<KeywordError> {
    let Bound { measure, limit, is_upper, is_exclusive } = *bound;
    let size = measure_node(node, measure)?;
    if (if is_upper { size < limit } else { size > limit }) || (size == limit && !is_exclusive) {
        return None;
    }
    let (unit, excess_type) = match measure {
        Measure::Value => {
            let direction = if is_upper { "less" } else { "greater" };
            let range =
                message!("{} than {}{}", direction, if is_exclusive { "" } else { "or equal to " }, text(limit));
            return Some(KeywordError::invalid_value(
                node,
                message!("must be {}", range.clone()),
                message!("use a number {}", range),
            ));
        }
        Measure::Characters => ("character", ErrorType::TooLong),
        Measure::Items => ("item", ErrorType::TooMany),
        Measure::Entries => ("field", ErrorType::TooMany),
    };
    let format_count = |count: f64| message!("{} {}{}", text(count), unit, if count == 1.0 { "" } else { "s" });
    let (error_type, relation, action) =
        if is_upper { (excess_type, "at most", "remove") } else { (ErrorType::Invalid, "at least", "add") };
    Some(KeywordError {
        error: error_type.with_detail(message!(
            "must have {} {}, but has {}",
            relation,
            format_count(limit),
            text(size)
        )),
        help: message!("{} {}", action, format_count((size - limit).abs())),
    })
}

fn measure_node(node: &Node, measure: Measure) -> Option<f64> {
    Some(match (measure, node.value) {
        (Measure::Value, Value::Int(number)) => number as f64,
        (Measure::Value, Value::Float(number)) => number,
        (Measure::Characters, Value::Str(text)) => text.chars().count() as f64,
        (Measure::Items, Value::List(children)) | (Measure::Entries, Value::Map { entries: children, open: false })
            if !children.iter().any(Node::is_unknown) =>
        {
            children.len() as f64
        }
        _ => return None,
    })
}
