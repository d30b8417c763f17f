//! Converts JSON Schema validation errors to spans and messages, omitting errors that depend on a placeholder.

use std::cmp::Reverse;

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value;

use crate::api::diff;
use crate::diagnostics::{ErrorType, Message, code, message, or_list, text, user_key};
use crate::text::{Span, placeholder};
use crate::yaml::{self, Node};

#[derive(Clone)]
pub struct SchemaViolation {
    pub span: Span,
    pub message: Message,
    pub help: Message,
    pub missing_field: Option<Box<str>>,
    /// The schema keyword that failed, if several can fail at `span`.
    pub keyword: Option<Box<str>>,
    /// The nesting depth relative to the validated value.
    depth: usize,
    category: Category,
}

#[derive(Clone, PartialEq)]
enum Category {
    Type,
    /// The value is not one of these options. In a `oneOf` branch, this usually indicates a discriminator field.
    Enum(Vec<Value>),
    Other,
}

/// The value that was validated.
pub struct Instance<'a> {
    root: Node<'a>,
    has_placeholders: bool,
    /// The value is a patch or will be transformed, so only unknown fields and type errors are reported.
    is_partial: bool,
}

impl<'a> Instance<'a> {
    pub fn new(root: Node<'a>, is_partial: bool) -> Self {
        Self { root, has_placeholders: root.has_placeholders(), is_partial }
    }

    pub fn convert_error(&self, error: &ValidationError) -> Vec<SchemaViolation> {
        let (node, depth) = self.locate_error(error);
        let is_conditional =
            || error.evaluation_path().as_str().split('/').any(|segment| matches!(segment, "then" | "else"));
        if node.is_unknown()
            || (self.is_partial && node.is_null())
            || ((self.has_placeholders || self.is_partial) && is_conditional())
        {
            return Vec::new();
        }
        let new_violation = |message, help: Message, category| SchemaViolation {
            span: node.primary_span(),
            message,
            help,
            missing_field: None,
            keyword: None,
            depth,
            category,
        };
        let describe_error =
            || ErrorType::Invalid.with_detail(message!("{}: {}", node, text(error.masked_with("the value"))));
        match error.kind() {
            Kind::AnyOf { context } | Kind::OneOfNotValid { context } => self.select_closest_branch(context, depth),
            Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
                let entries = diff::index_by_key(node);
                let unknown = unexpected
                    .iter()
                    .filter_map(|key| entries.get(key.as_str()))
                    .filter(|entry| !placeholder::contains_placeholder(entry.key));
                let unknown_field_violation = |entry: &Node| {
                    let message = ErrorType::UnknownField
                        .with_detail(message!("the JSON Schema does not allow {}", user_key(entry.key)));
                    new_violation(message, "correct its spelling, or remove it".into(), Category::Other)
                };
                unknown
                    .map(|entry| SchemaViolation { span: entry.key_span, ..unknown_field_violation(entry) })
                    .collect()
            }
            Kind::Type { .. } => {
                vec![new_violation(
                    describe_error(),
                    message!("write a value that is not {}", node.type_name()),
                    Category::Type,
                )]
            }
            _ if self.is_partial => Vec::new(),
            Kind::Required { property } if !node.is_open() => {
                let key = property.as_str().unwrap_or_default();
                let message = ErrorType::Required.with_detail(message!("the JSON Schema requires {}", code(key)));
                let violation = new_violation(message, message!("add {}", code(key)), Category::Other);
                vec![SchemaViolation { missing_field: Some(key.into()), ..violation }]
            }
            _ if self.has_placeholders && node.has_placeholders() => Vec::new(),
            Kind::Constant { expected_value } => {
                vec![build_enum_violation(node, depth, vec![(**expected_value).clone()])]
            }
            Kind::Enum { options } => {
                vec![build_enum_violation(node, depth, options.as_array().cloned().unwrap_or_default())]
            }
            _ => {
                let violation = new_violation(
                    describe_error(),
                    "change the value to satisfy the JSON Schema".into(),
                    Category::Other,
                );
                vec![SchemaViolation {
                    keyword: error.evaluation_path().as_str().rsplit('/').next().map(Into::into),
                    ..violation
                }]
            }
        }
    }

    /// Returns the node that `error` refers to, and its depth.
    fn locate_error(&self, error: &ValidationError) -> (Node<'a>, usize) {
        let (mut node, mut depth) = (self.root, 0);
        for segment in error.instance_path().segments().map(|segment| segment.to_string()) {
            let item = || node.items().get(segment.parse::<usize>().ok()?);
            // A key with a placeholder is encoded differently in the error path, so the lookup fails.
            node = node
                .find_entry(&segment)
                .or_else(item)
                .copied()
                .unwrap_or(node.synthesize_child("", yaml::Value::Unknown("")));

            depth += 1;
        }
        (node, depth)
    }

    /// Returns the violations of the closest branch, or none if the value may match a branch via placeholders.
    fn select_closest_branch(&self, branches: &[Vec<ValidationError>], depth: usize) -> Vec<SchemaViolation> {
        let branches: Vec<Vec<_>> =
            branches.iter().map(|errors| errors.iter().flat_map(|error| self.convert_error(error)).collect()).collect();
        let is_wrong_type = |branch: &[SchemaViolation]| {
            branch.iter().any(|violation| violation.category == Category::Type && violation.depth == depth)
        };
        let is_discriminator = |violation: &&SchemaViolation| {
            matches!(violation.category, Category::Enum(_)) && violation.depth <= depth + 1
        };

        // If all branches expect a different value at the same span, report one violation for that value.
        let type_matches = branches.iter().filter(|branch| !is_wrong_type(branch));
        let discriminators: Option<Vec<_>> = type_matches.map(|branch| branch.iter().find(is_discriminator)).collect();
        if let Some([first, rest @ ..]) = discriminators.as_deref()
            && !rest.is_empty()
            && rest.iter().all(|discriminator| discriminator.span == first.span)
        {
            let options = [first].into_iter().chain(rest).flat_map(|discriminator| {
                if let Category::Enum(options) = &discriminator.category { &options[..] } else { &[] }
            });
            let mut options: Vec<_> = options.cloned().collect();
            options.dedup();
            return vec![SchemaViolation {
                help: format_options_help(&options),
                category: Category::Enum(options),
                ..(*first).clone()
            }];
        }
        let distance = |branch: &Vec<SchemaViolation>| {
            let max_depth = branch.iter().map(|violation| violation.depth).max();
            (is_wrong_type(branch), branch.iter().filter(is_discriminator).count(), branch.len(), Reverse(max_depth))
        };
        branches.into_iter().min_by_key(distance).unwrap_or_default()
    }
}

fn build_enum_violation(node: Node, depth: usize, options: Vec<Value>) -> SchemaViolation {
    SchemaViolation {
        span: node.primary_span(),
        message: ErrorType::Unsupported.with_detail(message!("{}: the JSON Schema does not list it", node)),
        help: format_options_help(&options),
        missing_field: None,
        keyword: None,
        depth,
        category: Category::Enum(options),
    }
}

fn format_options_help(options: &[Value]) -> Message {
    message!("write {}", or_list(options.iter().map(|option| option.as_str().map_or_else(|| code(option), code))))
}
