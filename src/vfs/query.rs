//! Caches values that are computed from the files of a [`FileSet`], until one of those files changes.

use std::any::{Any, TypeId};
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::FileSet;
use super::inputs::{self, ChangeSet, Inputs};

#[derive(Default)]
pub(super) struct QueryCache(Mutex<FxHashMap<TypeId, Box<dyn Table>>>);

/// The result of a query, with the inputs that it was computed from.
pub struct Cached<V> {
    value: Arc<V>,
    inputs: Arc<Inputs>,
}

/// The entries of one type of query.
type Entries<K, V> = FxHashMap<K, Arc<OnceLock<Cached<V>>>>;

trait Table: Any + Send {
    fn invalidate(&mut self, changes: &ChangeSet);
}

impl FileSet {
    /// Returns the cached result for `key`, or runs `compute`. Use a private type as the key of each query.
    ///
    /// The result may depend only on `key`, the configuration, the build graph, and what `compute` reads from this file set.
    pub fn query<K, V>(&self, key: K, compute: impl FnOnce() -> V) -> Arc<V>
    where
        K: Hash + Eq + Send + 'static,
        V: Send + Sync + 'static,
    {
        self.query_cached(key, compute).value
    }

    pub fn clear_queries(&mut self) {
        self.queries = QueryCache::default();
    }

    /// Like [`Self::query`], for a caller that stores the result and reads it many times.
    pub fn query_cached<K, V>(&self, key: K, compute: impl FnOnce() -> V) -> Cached<V>
    where
        K: Hash + Eq + Send + 'static,
        V: Send + Sync + 'static,
    {
        let slot = self.queries.get_slot::<K, V>(key);
        let cached = slot.get_or_init(|| {
            let (value, inputs) = inputs::record_inputs(compute);
            tracing::trace!(query = std::any::type_name::<K>(), "computed a query");
            Cached { value: Arc::new(value), inputs: Arc::new(inputs) }
        });
        inputs::record_query(&cached.inputs);
        Cached { value: cached.value.clone(), inputs: cached.inputs.clone() }
    }
}

impl<V> Cached<V> {
    /// Returns the value, and records its inputs as those of the current computation.
    pub fn get(&self) -> &V {
        inputs::record_query(&self.inputs);
        &self.value
    }
}

impl QueryCache {
    /// The lock is released before the slot is filled, so that a query can run other queries.
    fn get_slot<K: Hash + Eq + Send + 'static, V: Send + Sync + 'static>(&self, key: K) -> Arc<OnceLock<Cached<V>>> {
        let mut tables = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let table = tables.entry(TypeId::of::<(K, V)>()).or_insert_with(|| Box::new(Entries::<K, V>::default()));
        let entries = (table.as_mut() as &mut dyn Any).downcast_mut::<Entries<K, V>>();
        entries.map(|entries| entries.entry(key).or_default().clone()).unwrap_or_default()
    }

    pub fn invalidate(&mut self, changes: &ChangeSet) {
        let tables = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        tables.values_mut().for_each(|table| table.invalidate(changes));
    }
}

impl<K: Send + 'static, V: Send + Sync + 'static> Table for Entries<K, V> {
    fn invalidate(&mut self, changes: &ChangeSet) {
        self.retain(|_, slot| slot.get().is_some_and(|cached| !changes.affects(&cached.inputs)));
    }
}
