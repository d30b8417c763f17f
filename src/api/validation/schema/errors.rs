//! Error reporting for the schema validator.

use super::invalid_nodes::get_node_address;
use super::suggest::{self, FieldSuggestion};
use super::validator::{Cursor, SchemaValidator};
use crate::api::schema::{Constant, ListType, SchemaType, builtin};
use crate::diagnostics::{ErrorType, Message, Rule, Violation, and_list, code, message, or_list, text, user_key};
use crate::text::{Span, find_closest_match};
use crate::yaml::Node;

impl SchemaValidator<'_> {
    pub(super) fn report_wrong_type(&mut self, cursor: &Cursor) {
        let Cursor { node, schema, .. } = *cursor;
        self.invalid_nodes.mark_value(node);
        let actual = if node.is_unknown() { "a string" } else { node.type_name() };
        let error =
            format_invalid_value(node, message!("must be {}, not {}", schema.schema_type.display_name(), actual));
        let violation = if schema.is_custom {
            self.report_ratchetable_error(Rule::Schema, node, error)
        } else {
            self.report_error(Rule::Schema, node, error)
        };
        violation.help(suggest::format_type_help(node, schema.schema_type));
    }

    pub(super) fn report_decode_error(&mut self, cursor: &Cursor, expected: &'static str, help: &'static str) {
        self.invalid_nodes.mark_value(cursor.node);
        let constraint = message!("must be {}", expected);
        // A byte field usually holds a key or a password.
        let error = match cursor.schema.schema_type {
            SchemaType::Bytes => ErrorType::Invalid.with_detail(constraint),
            _ => format_invalid_value(cursor.node, constraint),
        };
        self.report_error(Rule::Schema, cursor.node, error).help(help);
    }

    pub(super) fn report_unsupported_value(&mut self, cursor: &Cursor) {
        const MAX_LISTED_VALUES: usize = 12;
        let enum_values = cursor.schema.enum_values.iter().map(Constant::to_node);
        let omitted = enum_values.len().checked_sub(MAX_LISTED_VALUES).filter(|count| *count > 0);
        let listed: Vec<_> = enum_values
            .clone()
            .take(MAX_LISTED_VALUES)
            .map(code)
            .chain(omitted.map(|count| message!("{} more", count).into()))
            .collect();
        let suggestion = cursor
            .node
            .as_str()
            .and_then(|value| find_closest_match(value, enum_values.filter_map(|enum_value| enum_value.as_str())));
        let help = match suggestion {
            Some(enum_value) => message!("did you mean {}?", code(enum_value)),
            None => message!("use {}", or_list(listed.clone())),
        };
        let error_type = cursor
            .iter_ancestors()
            .filter(|ancestor| !ancestor.node.key.is_empty())
            .find_map(|field| Some(builtin::get_enum_error_type(field.parent?.schema, field.node.key)))
            .unwrap_or(ErrorType::Unsupported);
        let error = error_type.with_detail(message!("{}: supported values: {}", cursor.node, and_list(listed)));
        let condition = self.version.assume_not_added().filter(|_| !cursor.schema.is_custom && suggestion.is_none());
        self.invalid_nodes.mark_value(cursor.node);
        self.report_ratchetable_error(Rule::Schema, cursor.node, error).help(help).condition(condition).is_typo =
            suggestion.is_some();
    }

    pub(super) fn report_missing_field(&mut self, map: &Cursor, name: &str) {
        self.invalid_nodes.mark_missing(map.node, name);
        let help = match map.schema.get_field(name, self.version) {
            Some(field) => message!("set {} to {}", code(name), field.schema_type.display_name()),
            None => message!("set {}", code(name)),
        };
        // The span identifies `map` unless the key is present with an empty value, or `map` is itself a default.
        let path = (!self.is_default).then(|| map.to_path().with_key(name).to_string());
        let violation = self.report_ratchetable_error(
            Rule::Schema,
            map.node.get(name),
            builtin::get_missing_field_error_type(map.schema, name).with_detail("must be set"),
        );
        violation.help(help).missing_field(name).reported_field = path.map(Into::into);
    }

    pub(super) fn report_duplicate_item(&mut self, item: &Node, list: &Cursor) {
        let (node, identity) = match &list.schema.list_type {
            ListType::Map(keys) => {
                let pairs = keys.iter().map(|key| message!("{} is {}", code(key), item.get(key)));
                (keys.first().map_or(*item, |key| item.get(key)), message!("another item's {}", and_list(pairs)))
            }
            _ => (*item, message!("{}", item)),
        };
        self.duplicate_indexes.push(self.pending.len());
        self.report_error(Rule::InvalidValue, node, ErrorType::Duplicate.with_detail(identity))
            .help("remove or change one of the items");
    }

    pub(super) fn report_unknown_field(&mut self, entry: &Node, map: &Cursor) {
        let key = entry.key;
        let same_name_field = map.schema.fields.iter().find(|field| field.name == key);
        let suggestion = suggest::suggest_field(key, map, self.version).filter(|_| same_name_field.is_none());
        let span = if entry.key_span.is_empty() { entry.primary_span() } else { entry.key_span };
        if map.schema.may_be_outdated && suggestion.is_none() {
            let path = user_key(map.to_path().with_key(key));
            self.violations
                .skip_check(span, message!("the fallback schema has no field {}; checking it requires the CRD", path));
            return;
        }
        let help = match (&suggestion, same_name_field.map(|field| &field.versions)) {
            (Some(FieldSuggestion::Misspelled(name)), _) => message!("did you mean {}?", code(name)),
            (Some(FieldSuggestion::InAncestor(ancestor)), _) => {
                message!("move it up to {}", suggest::describe_map(ancestor))
            }
            (Some(FieldSuggestion::InChild(name)), _) => message!("move it under {}", code(name)),
            (Some(FieldSuggestion::InSameNameMap(container)), _) => {
                message!("move it to the {} of {}", code(map.node.key), container.clone())
            }
            (None, Some(versions)) if *versions.start() > self.version => message!(
                "the field was added in Kubernetes {}, and the target version is {}",
                text(versions.start()),
                text(self.version)
            ),
            (None, Some(versions)) => {
                message!("remove the field, which exists only up to Kubernetes {}", text(versions.end()))
            }
            (None, None) => "remove the field, or check its indentation".into(),
        };
        let may_be_new = !map.schema.is_custom && suggestion.is_none() && same_name_field.is_none();
        let condition = self.version.assume_not_added().filter(|_| may_be_new);
        let is_typo = suggestion.is_some();
        let intended = match suggestion {
            Some(FieldSuggestion::Misspelled(name) | FieldSuggestion::InChild(name)) => Some((map.node, name)),
            Some(FieldSuggestion::InAncestor(ancestor)) => Some((ancestor.node, key)),
            Some(FieldSuggestion::InSameNameMap(_)) | None => None,
        };
        if let Some((target_map, name)) = intended {
            self.invalid_nodes.mark_keys(target_map);
            self.misplaced_fields.insert((get_node_address(target_map), name.to_owned()));
        }
        self.invalid_nodes.mark_keys(map.node);
        let container = match map.iter_ancestors().last().and_then(|root| root.node.get("kind").as_str()) {
            _ if self.is_default => message!("in a default value"),
            Some(kind) => message!("in {}", text(kind)),
            None => message!(""),
        };
        self.report_error(Rule::Schema, span, ErrorType::UnknownField.with_detail(container))
            .help(help)
            .condition(condition)
            .is_typo = is_typo;
    }

    /// Reports an error that is ratcheted if an update leaves the value unchanged.
    pub(super) fn report_ratchetable_error(
        &mut self,
        rule: Rule,
        span: impl Into<Span>,
        error: Message,
    ) -> &mut Violation {
        self.ratchetable_indexes.push(self.pending.len());
        self.report_error(rule, span, error)
    }

    fn report_error(&mut self, rule: Rule, span: impl Into<Span>, error: Message) -> &mut Violation {
        self.error_count += 1;
        self.pending.push_mut(Violation::new(rule, span, error))
    }
}

/// Returns `Invalid value: <value>: <constraint>`. A list or a map is too long to quote, so it is omitted.
pub(super) fn format_invalid_value(node: &Node, constraint: Message) -> Message {
    let is_scalar = !node.is_list() && !node.is_map() && !node.is_null();
    ErrorType::Invalid.with_detail(if is_scalar { message!("{}: {}", node, constraint) } else { constraint })
}
