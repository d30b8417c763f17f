//! Shares values that are expensive to compile from a string, such as patterns and expressions.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxBuildHasher;

/// The number of recent values that are kept without an owner. A CRD repeats its patterns and rules, and validating
/// the CRD itself stores none of them.
const MAX_RECENT_VALUES: usize = 128;

/// Holds weak references, so a value is freed with the last schema or policy that uses it.
pub struct Interner<T>(Mutex<Table<T>>);

struct Table<T> {
    entries: HashMap<Box<str>, Weak<T>, FxBuildHasher>,
    recent_values: VecDeque<Arc<T>>,
    /// The length of `entries` at which the dead ones are removed.
    purge_threshold: usize,
}

impl<T> Interner<T> {
    pub const fn new() -> Self {
        let entries = HashMap::with_hasher(FxBuildHasher);
        Self(Mutex::new(Table { entries, recent_values: VecDeque::new(), purge_threshold: 0 }))
    }

    pub fn get(&self, source: &str) -> Option<Arc<T>> {
        self.lock().entries.get(source)?.upgrade()
    }

    /// Shares `value` under `source`. If another thread has inserted a value first, returns that one.
    pub fn insert(&self, source: &str, value: T) -> Arc<T> {
        let mut table = self.lock();
        if let Some(existing) = table.entries.get(source).and_then(Weak::upgrade) {
            return existing;
        }
        if table.entries.len() >= table.purge_threshold {
            table.entries.retain(|_, entry| entry.strong_count() > 0);
            table.purge_threshold = 2 * table.entries.len();
        }
        let value = Arc::new(value);
        table.entries.insert(source.into(), Arc::downgrade(&value));
        table.recent_values.truncate(MAX_RECENT_VALUES - 1);
        table.recent_values.push_front(value.clone());
        value
    }

    fn lock(&self) -> MutexGuard<'_, Table<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_owned_and_recent_values_are_retained() {
        let interner = Interner::new();
        let owned = interner.insert("owned", 0);
        for index in 0..100 * MAX_RECENT_VALUES {
            interner.insert(&index.to_string(), index);
        }
        assert!(Arc::ptr_eq(&owned, &interner.insert("owned", 1)));
        assert_eq!(interner.get("0"), None);
        assert!(interner.lock().entries.len() <= 2 * (MAX_RECENT_VALUES + 1));
    }
}
