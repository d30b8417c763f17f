//! Lookup structures for lists that are usually short but may be very large.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::yaml::Node;

const INLINE_CAPACITY: usize = 16;

/// A map that allocates only when it exceeds `INLINE_CAPACITY` entries.
pub struct SmallMap<K, V> {
    inline: [Option<(K, V)>; INLINE_CAPACITY],
    overflow: FxHashMap<K, V>,
}

impl<K: Copy + Eq + Hash, V: Copy> SmallMap<K, V> {
    pub fn new() -> Self {
        Self { inline: [None; INLINE_CAPACITY], overflow: FxHashMap::default() }
    }

    pub fn get(&self, key: K) -> Option<V> {
        let inline_entry = self.inline.iter().map_while(Option::as_ref).find(|entry| entry.0 == key);
        inline_entry.map(|entry| entry.1).or_else(|| self.overflow.get(&key).copied())
    }

    /// Inserts `value` and returns true if `key` is new. An existing value is not replaced.
    pub fn insert(&mut self, key: K, value: V) -> bool {
        if self.get(key).is_some() {
            return false;
        }
        match self.inline.iter_mut().find(|slot| slot.is_none()) {
            Some(slot) => *slot = Some((key, value)),
            None => drop(self.overflow.insert(key, value)),
        }
        true
    }
}

/// Yields each node whose key already occurred earlier in `keyed`.
pub fn find_duplicates<'a, K: Copy + Eq + Hash>(
    keyed: impl Iterator<Item = (K, Node<'a>)>,
) -> impl Iterator<Item = Node<'a>> {
    let mut seen = SmallMap::new();
    keyed.filter_map(move |(key, node)| (!seen.insert(key, ())).then_some(node))
}

/// An index of the nodes that other fields reference by name.
pub struct NameIndex<'a> {
    by_name: SmallMap<&'a str, &'a Node<'a>>,
    /// True if the input contains an unknown value, which could supply any name.
    is_incomplete: bool,
}

impl<'a> NameIndex<'a> {
    /// Indexes the items of each list in `lists` by the string at the accompanying field path.
    pub fn from_items(lists: &[(Node<'a>, &[&'a str])]) -> Self {
        let mut index = Self { by_name: SmallMap::new(), is_incomplete: false };
        for (list, path) in lists {
            index.is_incomplete |= list.is_unknown();
            for item in list.items() {
                match path.iter().fold(*item, |node, key| node.get(key)).as_str_or_empty() {
                    Some(name) => drop(index.by_name.insert(name, item)),
                    None => index.is_incomplete = true,
                }
            }
        }
        index
    }

    pub fn from_entries(map: Node<'a>) -> Self {
        let mut by_name = SmallMap::new();
        for entry in map.entries() {
            by_name.insert(entry.key, entry);
        }
        Self { by_name, is_incomplete: map.is_open() }
    }

    pub fn get(&self, name: &'a str) -> Option<&'a Node<'a>> {
        self.by_name.get(name)
    }

    /// Returns whether `name` is known to be absent.
    pub fn is_missing(&self, name: &'a str) -> bool {
        !self.is_incomplete && self.get(name).is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_map_retains_inline_and_overflow_keys() {
        let mut seen = SmallMap::new();
        assert!((0..3 * INLINE_CAPACITY).all(|key| seen.insert(key, key + 1)));
        assert!((0..3 * INLINE_CAPACITY).all(|key| !seen.insert(key, 0) && seen.get(key) == Some(key + 1)));
        assert_eq!(seen.get(3 * INLINE_CAPACITY), None);
    }
}
