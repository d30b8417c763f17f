//! Lets another thread watch and cancel a check.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use crate::parallel;

/// The state of one check, in files and builds.
#[derive(Debug, Default)]
pub struct Progress {
    pub completed: AtomicUsize,
    pub total: AtomicUsize,
    is_cancelled: AtomicBool,
}

/// The error of a check that was cancelled. The session stays usable.
#[derive(Debug)]
pub struct Cancelled;

impl Progress {
    /// Makes the check return [`Cancelled`] as soon as the files and builds in progress are complete.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Applies `operation` to each item in parallel, and updates the counters.
    pub(super) fn map_parallel<'a, T: Sync, R: Send>(
        &self,
        items: &'a [T],
        operation: impl Fn(&'a T) -> R + Sync,
    ) -> Result<Vec<R>, Cancelled> {
        self.total.fetch_add(items.len(), Ordering::Relaxed);
        let results = parallel::map(items, |item| {
            let result = (!self.is_cancelled.load(Ordering::Relaxed)).then(|| operation(item))?;
            self.completed.fetch_add(1, Ordering::Relaxed);
            Some(result)
        });
        results.into_iter().collect::<Option<_>>().ok_or(Cancelled)
    }
}

impl fmt::Display for Cancelled {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the check was cancelled")
    }
}

impl std::error::Error for Cancelled {}
