//! The stored form of a built-in object: decoded into Go types, where many zero values are equivalent to absent
//! fields, and then defaulted.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::builtin::set_defaults;
use super::omitted::{is_omitted, is_omitted_item};
use crate::api::diff::index_by_key;
use crate::api::quantity::canonicalize_quantity;
use crate::api::schema::{Schema, SchemaType, builtin, decode_base64};
use crate::api::{KubernetesVersion, Object};
use crate::text::placeholder;
use crate::yaml::{Arena, Node, Value};

/// Returns `object` after decoding and defaulting, without its status. A default has the span of its parent.
/// Returns `None` if the kind is not built in.
pub fn to_stored<'a>(object: &Object<'a>, version: KubernetesVersion, arena: &'a Arena) -> Option<Node<'a>> {
    let served = builtin::find_served(object.api_version, object.kind, version);
    let kind = served.or_else(|| builtin::find_in_group(object.group, object.kind))?;
    let mut decoder = Decoder { arena, version, root: object.root, path: vec![object.kind] };
    Some(decoder.decode_node(object.root, kind.schema()))
}

/// The mutable entries of one map during defaulting.
pub struct FieldMap<'a> {
    pub source: Node<'a>,
    /// The root of the object, before defaulting.
    pub root: Node<'a>,
    pub arena: &'a Arena,
    entries: Vec<Node<'a>>,
}

impl<'a> FieldMap<'a> {
    pub fn get(&self, key: &'a str) -> Node<'a> {
        let entry = self.entries.iter().find(|entry| entry.key == key).copied();
        entry.unwrap_or(
            self.source.synthesize_child(key, if self.source.is_open() { Value::Unknown("") } else { Value::Null }),
        )
    }

    /// Sets `key` to `value` if it is absent. In an open map the key may exist, so the value becomes unknown.
    pub fn set_default(&mut self, key: &'a str, value: Value<'a>) -> &mut Self {
        if !matches!(value, Value::Null) && !self.entries.iter().any(|entry| entry.key == key) {
            let value = if self.source.is_open() { Value::Unknown("") } else { value };
            self.entries.push(self.source.synthesize_child(key, value));
        }
        self
    }

    /// Builds a map node from `entries`, for [`Self::insert_missing`].
    pub fn build_map(&self, entries: &[(&'a str, Value<'a>)]) -> Node<'a> {
        let entries = self
            .arena
            .alloc_slice_fill_iter(entries.iter().map(|(key, value)| self.source.synthesize_child(key, *value)));
        Node::new(Value::Map { entries, open: false }, self.source.primary_span())
    }

    pub fn remove(&mut self, key: &'a str) -> Option<Node<'a>> {
        self.entries.iter().position(|entry| entry.key == key).map(|index| self.entries.remove(index))
    }

    /// Adds each entry of `extra` that is missing from the map at `key`.
    pub fn insert_missing(&mut self, key: &'a str, extra: Node<'a>) {
        let current = self.get(key);
        if current.is_unknown() || extra.is_null() {
            return;
        }
        let current_entries = index_by_key(current);
        let missing = extra.all_entries().iter().filter(|entry| !current_entries.contains_key(entry.key));
        let entries =
            self.arena.alloc_slice_copy(&current.all_entries().iter().chain(missing).copied().collect::<Vec<_>>());
        let value = if extra.is_unknown() {
            extra.value
        } else {
            Value::Map { entries, open: current.is_open() || extra.is_open() }
        };
        self.remove(key);
        self.entries.push(Node { value, ..current });
    }
}

struct Decoder<'a> {
    arena: &'a Arena,
    version: KubernetesVersion,
    root: Node<'a>,
    /// The kind, then the keys of the current node. List items share the path of their list.
    path: Vec<&'a str>,
}

impl<'a> Decoder<'a> {
    fn decode_node(&mut self, node: Node<'a>, schema: &Schema) -> Node<'a> {
        let arena = self.arena;
        let replace_text = |text: Option<String>| text.map_or(node.value, |text| Value::Str(arena.alloc_str(&text)));
        let mut decode_children = |schema| {
            let is_kept = |child: &&Node<'a>| !is_omitted_item(&self.path, child, self.version);
            let kept: Vec<_> = node.children().iter().filter(is_kept).collect();
            &*arena.alloc_slice_fill_iter(kept.into_iter().map(|child| self.decode_node(*child, schema)))
        };
        let value = match (node.value, schema.schema_type, schema.items()) {
            (Value::List(_), SchemaType::List, Some(items)) => Value::List(decode_children(items)),
            (Value::Map { open, .. }, SchemaType::Object, Some(values)) => {
                Value::Map { entries: decode_children(values), open }
            }
            (Value::Map { open, .. }, SchemaType::Object, None) if node.key != "openAPIV3Schema" => {
                Value::Map { entries: self.decode_fields(node, schema), open }
            }
            (Value::Str(text), SchemaType::Bytes, _) => {
                replace_text(decode_base64(text).map(|bytes| BASE64_STANDARD.encode(bytes)))
            }
            (_, SchemaType::Quantity, _) => {
                replace_text(canonicalize_quantity(node).map(|(number, unit)| format!("{number}{unit}")))
            }
            (Value::Null, SchemaType::String, _) => Value::Str(""),
            _ => node.value,
        };
        Node { value, ..node }
    }

    /// Decodes and defaults the fields of a struct. Fields that `schema` does not declare are dropped.
    fn decode_fields(&mut self, map: Node<'a>, schema: &Schema) -> &'a [Node<'a>] {
        let (arena, version) = (self.arena, self.version);
        let is_kept = |entry: &&Node<'a>| match schema.get_field(entry.key, version) {
            Some(field) => !self.with_key(entry.key, |decoder| is_omitted(&decoder.path, entry, field, version)),
            None => placeholder::contains_placeholder(entry.key),
        };
        let entries = map.all_entries().iter().filter(is_kept).copied().collect();
        let mut fields = FieldMap { source: map, root: self.root, arena, entries };
        if self.path == ["Secret"] {
            merge_string_data(&mut fields);
        }
        set_defaults(&self.path, &mut fields);
        arena.alloc_slice_fill_iter(fields.entries.into_iter().map(|entry| {
            let field = schema.get_field(entry.key, version).unwrap_or(Schema::any());
            self.with_key(entry.key, |decoder| decoder.decode_node(entry, field))
        }))
    }

    fn with_key<T>(&mut self, key: &'a str, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(key);
        let result = visit(self);
        self.path.pop();
        result
    }
}

/// Merges a Secret's write-only `stringData` into `data`. Entries of `stringData` take precedence.
fn merge_string_data(fields: &mut FieldMap) {
    let (Some(string_data), arena) = (fields.remove("stringData"), fields.arena) else { return };
    let encode = |entry: &Node<'_>| entry.as_str().map(|text| &*arena.alloc_str(&BASE64_STANDARD.encode(text)));
    let entries = string_data
        .all_entries()
        .iter()
        .map(|entry| Node { value: encode(entry).map_or(entry.value, Value::Str), ..*entry });
    let value = match string_data.value {
        Value::Map { open, .. } => Value::Map { entries: arena.alloc_slice_fill_iter(entries), open },
        other => other,
    };
    let encoded = fields.remove("data").unwrap_or(Node::NULL);
    fields.entries.push(Node { key: "data", value, ..string_data });
    fields.insert_missing("data", encoded);
}
