//! Value equality and identity: for enum values, for list keys, and between an object and its stored version.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::api::schema::ListType;
use crate::yaml::{Node, Value};

/// Returns whether `left` and `right` are equal, ignoring map order. An unknown value may equal any value.
pub fn may_be_equal(left: &Node, right: &Node) -> bool {
    match (left.value, right.value) {
        (Value::Unknown(_), _) | (_, Value::Unknown(_)) | (Value::Null, Value::Null) => true,
        (Value::Bool(left), Value::Bool(right)) => left == right,
        (Value::Int(left), Value::Int(right)) => left == right,
        (Value::Float(left), Value::Float(right)) => left == right,
        (Value::Str(left), Value::Str(right)) => left == right,
        (Value::List(left), Value::List(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| may_be_equal(left, right))
        }
        (Value::Map { entries, .. }, Value::Map { entries: right_entries, .. }) => {
            let right_index = EntryIndex::new(right);
            entries.len() == right_entries.len()
                && entries
                    .iter()
                    .all(|entry| right_index.get(entry.key).is_some_and(|right| may_be_equal(entry, right)))
        }
        _ => false,
    }
}

/// Key lookup in a map, through a hash table if the map is large.
pub enum EntryIndex<'n> {
    Linear(&'n Node<'n>),
    Hashed(FxHashMap<&'n str, &'n Node<'n>>),
}

impl<'n> EntryIndex<'n> {
    pub fn new(map: &'n Node<'n>) -> Self {
        const HASH_INDEX_THRESHOLD: usize = 32;
        match map.all_entries() {
            entries if entries.len() > HASH_INDEX_THRESHOLD => {
                Self::Hashed(entries.iter().map(|entry| (entry.key, entry)).collect())
            }
            _ => Self::Linear(map),
        }
    }

    pub fn get(&self, key: &str) -> Option<&'n Node<'n>> {
        match self {
            Self::Linear(map) => map.find_entry(key),
            Self::Hashed(entries) => entries.get(key).copied(),
        }
    }
}

/// The items of a set or keyed list, indexed by identity.
pub struct ItemIndex<'n> {
    list_type: &'n ListType,
    by_hash: FxHashMap<u64, &'n Node<'n>>,
}

impl<'n> ItemIndex<'n> {
    /// Indexes `list`, and calls `on_duplicate` for each item with the same identity as an earlier item.
    pub fn new(list: &Node<'n>, list_type: &'n ListType, mut on_duplicate: impl FnMut(&'n Node<'n>)) -> Self {
        let mut items = Self { list_type, by_hash: FxHashMap::default() };
        for item in list.items() {
            let Some(hash) = items.hash_identity(item) else { continue };
            if items.by_hash.insert(hash, item).is_some_and(|earlier| items.have_same_identity(earlier, item)) {
                on_duplicate(item);
            }
        }
        items
    }

    pub fn find(&self, item: &Node) -> Option<&'n Node<'n>> {
        self.by_hash
            .get(&self.hash_identity(item)?)
            .copied()
            .filter(|candidate| self.have_same_identity(candidate, item))
    }

    fn hash_identity(&self, item: &Node) -> Option<u64> {
        match self.list_type {
            ListType::Map(keys) if item.is_map() => keys
                .iter()
                .try_fold(0, |combined, key| Some(FxBuildHasher.hash_one((combined, hash_node(&item.get(key))?)))),
            ListType::Set => hash_node(item),
            _ => None,
        }
    }

    fn have_same_identity(&self, left: &Node, right: &Node) -> bool {
        match self.list_type {
            ListType::Map(keys) => keys.iter().all(|key| may_be_equal(&left.get(key), &right.get(key))),
            _ => may_be_equal(left, right),
        }
    }
}

/// Returns the hash of `node`, or `None` if it contains an unknown value.
fn hash_node(node: &Node) -> Option<u64> {
    let hasher = FxBuildHasher;
    match node.value {
        Value::Unknown(_) | Value::Map { open: true, .. } => None,
        Value::Null => Some(0),
        Value::Bool(flag) => Some(flag.into()),
        Value::Int(number) => Some(hasher.hash_one(number)),
        Value::Float(number) => Some(number.to_bits()),
        Value::Str(text) => Some(hasher.hash_one(text)),
        Value::List(items) => {
            items.iter().try_fold(1, |combined, item| Some(hasher.hash_one((combined, hash_node(item)?))))
        }
        Value::Map { entries, .. } => entries
            .iter()
            .try_fold(2, |combined, entry| Some(combined ^ hasher.hash_one((entry.key, hash_node(entry)?)))),
    }
}
