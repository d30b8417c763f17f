//! The nodes that schema validation rejected, recorded so that later checks do not report them again.

use bumpalo::collections::Vec as ArenaVec;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::yaml::{Arena, Node, Value};

/// Nodes are identified by memory address, because aliases and defaults share spans.
#[derive(Debug, Default)]
pub struct InvalidNodes {
    values: FxHashSet<usize>,
    /// Maps with a key that may be a misspelling of another.
    maps: FxHashSet<usize>,
    /// The required keys that each map lacks.
    missing_keys: FxHashMap<usize, Vec<String>>,
}

impl InvalidNodes {
    pub(super) fn mark_value(&mut self, node: &Node) {
        self.values.insert(get_node_address(node));
    }

    pub(super) fn mark_keys(&mut self, map: &Node) {
        self.maps.insert(get_node_address(map));
    }

    /// Marks only the field `key` of `map`, so that later checks still report the other fields that it lacks.
    pub(super) fn mark_missing(&mut self, map: &Node, key: &str) {
        match map.find_entry(key) {
            Some(entry) => self.mark_value(entry),
            None if map.is_map() => self.missing_keys.entry(get_node_address(map)).or_default().push(key.to_owned()),
            None => self.mark_value(map),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.maps.is_empty() && self.missing_keys.is_empty()
    }

    /// Returns a copy of `node` with each invalid node replaced by an unknown value. Checks skip unknown values, so one
    /// violation produces one finding.
    pub fn mask_invalid_nodes<'a>(&self, node: &Node<'a>, arena: &'a Arena) -> Node<'a> {
        let address = get_node_address(node);
        let children = node.children().iter().map(|child| self.mask_invalid_nodes(child, arena));
        let value = match node.value {
            _ if self.values.contains(&address) => Value::Unknown(""),
            Value::List(_) => Value::List(arena.alloc_slice_fill_iter(children)),
            Value::Map { open, .. } => {
                let missing_keys = self.missing_keys.get(&address).into_iter().flatten();
                let missing = missing_keys.map(|key| node.synthesize_child(arena.alloc_str(key), Value::Unknown("")));
                let entries = ArenaVec::from_iter_in(children.chain(missing), arena).into_bump_slice();
                Value::Map { entries, open: open || self.maps.contains(&address) }
            }
            scalar => scalar,
        };
        Node { value, ..*node }
    }
}

pub(super) fn get_node_address(node: &Node) -> usize {
    std::ptr::from_ref(node).addr()
}
