//! Represents a partial object so that the validators for complete objects check only the values that it has.

use crate::yaml::{Arena, Node, Value};

/// Returns a copy of `node` in which each absent or `null` field is unknown, and each list may have more items.
pub fn open_collections<'a>(node: &Node<'a>, arena: &'a Arena) -> Node<'a> {
    let is_value = |child: &&Node| !child.is_null() && !child.key.starts_with('$');
    let mut children: Vec<_> =
        node.children().iter().filter(is_value).map(|child| open_collections(child, arena)).collect();
    let value = match node.value {
        Value::Map { .. } => Value::Map { entries: arena.alloc_slice_copy(&children), open: true },
        Value::List(_) => {
            children.push(node.synthesize_child("", Value::Unknown("")));
            Value::List(arena.alloc_slice_copy(&children))
        }
        value => value,
    };
    Node { value, ..*node }
}
