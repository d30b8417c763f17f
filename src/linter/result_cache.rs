//! Keeps the result of each file's check until one of its recorded inputs changes.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::file::FileResult;
use crate::vfs::{ChangeSet, Inputs, record_inputs};

#[derive(Default)]
pub struct ResultCache(Mutex<FxHashMap<String, Arc<RecordedResult>>>);

pub struct RecordedResult {
    pub result: FileResult,
    pub inputs: Inputs,
}

impl RecordedResult {
    pub fn new(check: impl FnOnce() -> FileResult) -> Self {
        let (result, inputs) = record_inputs(check);
        Self { result, inputs }
    }
}

impl ResultCache {
    pub fn get_or_check(&self, path: &str, check: impl FnOnce() -> FileResult) -> Arc<RecordedResult> {
        let lock_entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = lock_entries().get(path).cloned();
        cached.unwrap_or_else(|| {
            let recorded = Arc::new(RecordedResult::new(check));
            lock_entries().insert(path.to_owned(), recorded.clone());
            recorded
        })
    }

    pub fn invalidate(&mut self, changes: &ChangeSet) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).retain(|_, entry| !changes.affects(&entry.inputs));
    }
}
