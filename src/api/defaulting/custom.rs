//! Decodes a custom resource as the API server does: drops nulls and applies defaults.

use bumpalo::collections::Vec as ArenaVec;

use crate::api::KubernetesVersion;
use crate::api::schema::Schema;
use crate::text::Span;
use crate::yaml::{Arena, Node, Value};

/// Defaults on the items of defaulted lists can grow exponentially. Values beyond this limit become unknown.
const MAX_DEFAULT_VALUES: usize = 100_000;

struct Defaulter<'a> {
    arena: &'a Arena,
    prune_unknown_fields: bool,
    remaining_values: usize,
}

/// Returns `root` with defaults applied. Keeps unknown fields so that the validator can report them.
pub fn apply_schema_defaults<'a>(root: &Node<'a>, schema: &'a Schema, arena: &'a Arena) -> Node<'a> {
    Defaulter { arena, prune_unknown_fields: false, remaining_values: MAX_DEFAULT_VALUES }.apply_to_node(root, schema)
}

/// Returns `root` as the API server stores it: with defaults applied and unknown fields pruned.
pub fn to_stored_custom<'a>(root: &Node<'a>, schema: &'a Schema, arena: &'a Arena) -> Node<'a> {
    Defaulter { arena, prune_unknown_fields: true, remaining_values: MAX_DEFAULT_VALUES }.apply_to_node(root, schema)
}

impl<'a> Defaulter<'a> {
    fn apply_to_node(&mut self, node: &Node<'a>, schema: &'a Schema) -> Node<'a> {
        let value = match (node.value, schema.default.as_ref(), schema.items()) {
            (Value::Null, Some(default), _) if !schema.is_nullable => {
                let default = self.copy_with_span(&default.to_node(), node.primary_span());
                self.apply_to_node(&default, schema).value
            }
            (Value::List(items), _, Some(item_schema)) => Value::List(
                self.arena.alloc_slice_fill_iter(items.iter().map(|item| self.apply_to_node(item, item_schema))),
            ),
            (Value::Map { open, .. }, ..) => Value::Map { entries: self.apply_to_entries(node, schema), open },
            (value, ..) => value,
        };
        Node { value, ..*node }
    }

    fn apply_to_entries(&mut self, map: &Node<'a>, schema: &'a Schema) -> &'a [Node<'a>] {
        let mut entries =
            ArenaVec::with_capacity_in(map.all_entries().len() + schema.default_field_indexes.len(), self.arena);
        for entry in map.all_entries() {
            match schema.get_child(entry.key, KubernetesVersion::NEWEST) {
                Some(field) if entry.is_null() && !field.is_nullable && field.default.is_none() => {}
                Some(field) => entries.push(self.apply_to_node(entry, field)),
                None if self.prune_unknown_fields && !schema.allows_undeclared_key(entry.key) => {}
                None => entries.push(*entry),
            }
        }
        for field in schema.default_field_indexes.iter().map(|&index| &schema.fields[index]) {
            if let Some(default) =
                field.schema.default.as_ref().filter(|_| !map.is_open() && map.find_entry(&field.name).is_none())
            {
                let default = Node { key: &field.name, ..self.copy_with_span(&default.to_node(), map.primary_span()) };
                entries.push(self.apply_to_node(&default, &field.schema));
            }
        }
        entries.into_bump_slice()
    }

    /// Copies `default` with every span set to `span`, because a default has no location of its own in the manifest.
    fn copy_with_span(&mut self, default: &Node<'a>, span: Span) -> Node<'a> {
        self.remaining_values = self.remaining_values.saturating_sub(1);
        let (arena, is_budget_exhausted) = (self.arena, self.remaining_values == 0);
        let mut copy_children =
            || &*arena.alloc_slice_fill_iter(default.children().iter().map(|child| self.copy_with_span(child, span)));
        let value = match default.value {
            _ if is_budget_exhausted => Value::Unknown(""),
            Value::List(_) => Value::List(copy_children()),
            Value::Map { open, .. } => Value::Map { entries: copy_children(), open },
            scalar => scalar,
        };
        Node { key: default.key, ..Node::new(value, span) }
    }
}
