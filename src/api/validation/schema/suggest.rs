//! Suggestions for misspelled or misplaced fields and wrong types.

use super::validator::Cursor;
use crate::api::KubernetesVersion;
use crate::api::schema::{Schema, SchemaType};
use crate::diagnostics::{Message, code, message, user_key};
use crate::text::find_closest_match;
use crate::yaml::{Node, Value};

/// The probable intended name or location of an unknown field.
pub(super) enum FieldSuggestion<'w> {
    /// The key is a misspelling of this field of the same map.
    Misspelled(&'w str),
    /// The field belongs in this ancestor map.
    InAncestor(&'w Cursor<'w>),
    /// The field belongs under this field of the same map.
    InChild(&'w str),
    /// The field belongs in the same-name map of this container, such as a pod's or a container's `securityContext`.
    InSameNameMap(Message),
}

pub(super) fn suggest_field<'w>(
    key: &str,
    map: &'w Cursor<'w>,
    version: KubernetesVersion,
) -> Option<FieldSuggestion<'w>> {
    // No struct has this many fields, and each suggestion scans all of the map's entries.
    if map.node.children().len() > 500 {
        return None;
    }
    let fields = || map.schema.iter_fields_for_version(version);
    let absent = fields().map(|field| &*field.name).filter(|name| map.node.find_entry(name).is_none());
    let closest_name = find_closest_match(key, absent);
    let find_in_ancestors = || {
        let ancestors = map.iter_ancestors().skip(1).filter(|cursor| cursor.node.is_map());
        ancestors
            .take(2)
            .find(|cursor| cursor.schema.get_field(key, version).is_some() && cursor.node.find_entry(key).is_none())
    };
    let find_in_children = || {
        let has_field = |schema: &Schema| schema.items().unwrap_or(schema).get_field(key, version).is_some();
        let mut candidates =
            fields().filter(|field| field.name != "status" && has_field(field.schema.resolve_reference()));
        let first = candidates.next()?;
        candidates.find(|field| map.node.find_entry(&field.name).is_some()).or(Some(first)).map(|field| &*field.name)
    };
    let find_same_name_map = || {
        let has_same_name_map = |container: &Schema| {
            container.get_field(map.node.key, version).is_some_and(|schema| schema.get_field(key, version).is_some())
        };
        let ancestors = map.iter_ancestors().skip(1).filter(|cursor| cursor.node.is_map());
        ancestors.take(2).find_map(|cursor| {
            let lists = cursor
                .schema
                .iter_fields_for_version(version)
                .filter(|field| cursor.node.find_entry(&field.name).is_some());
            let list = lists.into_iter().find(|field| field.schema.items().is_some_and(has_same_name_map));
            list.map(|field| message!("an item of {}", code(&field.name)))
                .or(has_same_name_map(cursor.schema).then(|| describe_map(cursor)))
        })
    };
    let is_confident_match = |name: &&str| name.len() > 4 || name.eq_ignore_ascii_case(key);
    (closest_name.filter(is_confident_match).map(FieldSuggestion::Misspelled))
        .or_else(|| find_same_name_map().map(FieldSuggestion::InSameNameMap))
        .or_else(|| find_in_ancestors().map(FieldSuggestion::InAncestor))
        .or_else(|| closest_name.map(FieldSuggestion::Misspelled))
        .or_else(|| find_in_children().map(FieldSuggestion::InChild))
}

/// Names the map at `cursor` in a help text.
pub(super) fn describe_map(cursor: &Cursor) -> Message {
    if cursor.parent.is_some() { message!("{}", user_key(cursor.to_path())) } else { "the top level".into() }
}

/// Returns a help text for converting `node` to `schema_type`.
pub(super) fn format_type_help(node: &Node, schema_type: SchemaType) -> Message {
    let help = match (schema_type, node.value) {
        (SchemaType::String, Value::Bool(_) | Value::Int(_) | Value::Float(_)) => {
            return message!("quote the value, which YAML otherwise parses as {}", node.type_name());
        }
        (SchemaType::Int32 | SchemaType::Integer | SchemaType::Number, Value::Str(text))
            if text.parse::<i64>().is_ok() =>
        {
            "remove the quotes"
        }
        (_, Value::Unknown(_)) | (SchemaType::Boolean, Value::Str("true" | "false")) => "remove the quotes",
        (SchemaType::Boolean, _) => "write `true` or `false`",
        (SchemaType::Int32 | SchemaType::Integer, _) => "use an integer without a unit",
        (SchemaType::List, _) if node.is_map() && node.children().is_empty() => "an empty list is `[]`",
        (SchemaType::List, _) => "start each item with `- `",
        (SchemaType::Object, Value::List([])) => "an empty map is `{}`",
        (SchemaType::Object, Value::List(_)) => "write its entries as `key: value`, with no `- ` before them",
        (SchemaType::Object, _) => "write its entries as `key: value`, with a space after the colon",
        (SchemaType::String, Value::Map { .. }) => "quote a string that contains `: ` or braces",
        _ => return message!("replace the value with {}", schema_type.display_name()),
    };
    help.into()
}
