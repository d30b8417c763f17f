//! Functions that return modified copies of a YAML tree.

use crate::text::Span;
use crate::yaml::{self, Arena, Node, Value};

pub fn parse_yaml<'a>(text: &'a str, arena: &'a Arena) -> Node<'a> {
    yaml::parse_documents(text, arena).find_map(|document| document.root).unwrap_or(Node::NULL)
}

/// Copies `template`, setting every span to `span` (the node that receives it) and each `_` to an unknown value.
pub fn instantiate_template<'a>(template: Node<'a>, span: Span, arena: &'a Arena) -> Node<'a> {
    let node = map_children(template, arena, |child| instantiate_template(child, span, arena));
    let value = if template.as_str() == Some("_") { Value::Unknown("") } else { node.value };
    Node { key: template.key, ..Node::new(value, span) }
}

/// Adds the fields of `defaults` that are absent from `node`. A map in a list applies to every item.
pub fn merge_defaults<'a>(node: Node<'a>, defaults: Node<'a>, arena: &'a Arena) -> Node<'a> {
    match defaults.items().first() {
        Some(item_defaults) if item_defaults.is_map() => {
            map_children(node, arena, |item| merge_defaults(item, *item_defaults, arena))
        }
        _ if node.is_null() => Node { value: instantiate_template(defaults, node.primary_span(), arena).value, ..node },
        _ => defaults
            .entries()
            .fold(node, |node, entry| node.with_entry(merge_defaults(node.get(entry.key), *entry, arena), arena)),
    }
}

/// Applies `transform` to the value at the path `keys`, descending into every item of each list on the path.
pub fn update_at_path<'a>(
    node: Node<'a>,
    keys: &[&'a str],
    transform: &dyn Fn(Node<'a>) -> Value<'a>,
    arena: &'a Arena,
) -> Node<'a> {
    match keys {
        [] => Node { value: transform(node), ..node },
        _ if node.is_list() => map_children(node, arena, |item| update_at_path(item, keys, transform, arena)),
        [key, rest @ ..] => node.with_entry(update_at_path(node.get(key), rest, transform, arena), arena),
    }
}

/// Marks every map outside `metadata` as open, meaning that it may contain additional keys.
pub fn mark_maps_open<'a>(node: Node<'a>, arena: &'a Arena) -> Node<'a> {
    let node =
        map_children(node, arena, |child| if child.key == "metadata" { child } else { mark_maps_open(child, arena) });
    let Value::Map { entries, .. } = node.value else { return node };
    Node { value: Value::Map { entries, open: true }, ..node }
}

fn map_children<'a>(node: Node<'a>, arena: &'a Arena, transform: impl Fn(Node<'a>) -> Node<'a>) -> Node<'a> {
    let children = || &*arena.alloc_slice_fill_iter(node.children().iter().map(|child| transform(*child)));
    let value = match node.value {
        Value::List(_) => Value::List(children()),
        Value::Map { open, .. } => Value::Map { entries: children(), open },
        scalar => scalar,
    };
    Node { value, ..node }
}
