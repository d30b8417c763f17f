//! Parallel execution helpers.
//!
//! Threads are scoped to one call, not pooled. A worker can therefore initialize shared context lazily and in
//! parallel, which would deadlock in a work-stealing pool.

use std::any::Any;
use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, LazyLock, Mutex, PoisonError};
use std::thread;

/// The stack size of a worker: enough for any recursion over the deepest syntax tree that the limits allow.
pub const STACK_SIZE: usize = 64 << 20;

const PARALLEL_THRESHOLD: usize = 2000;

static THREAD_COUNT: LazyLock<usize> = LazyLock::new(|| {
    let configured = std::env::var("KUBEVET_THREADS").ok().and_then(|count| count.parse().ok());
    configured.or_else(|| thread::available_parallelism().ok()).map_or(1, std::num::NonZero::get)
});

type TaskContext = Option<Arc<dyn Any + Send + Sync>>;

thread_local! {
    static TASK_CONTEXT: RefCell<TaskContext> = const { RefCell::new(None) };
}

/// Runs `operation` with a value that it, and the threads that it starts through this module, can read.
pub fn with_task_context<R>(context: Arc<impl Any + Send + Sync>, operation: impl FnOnce() -> R) -> R {
    let outer = TASK_CONTEXT.replace(Some(context));
    let result = operation();
    TASK_CONTEXT.set(outer);
    result
}

/// Calls `read` with the innermost value given to [`with_task_context`], if that is a `T`.
pub fn read_task_context<T: Any>(read: impl FnOnce(&T)) {
    TASK_CONTEXT.with_borrow(|context| context.as_deref().and_then(|context| context.downcast_ref()).map(read));
}

/// Wraps `operation` so that another thread runs it with the task context of this one.
fn inherit_task_context<R>(operation: impl FnOnce() -> R) -> impl FnOnce() -> R {
    let context = TASK_CONTEXT.with_borrow(Clone::clone);
    move || {
        TASK_CONTEXT.set(context);
        operation()
    }
}

pub fn thread_count() -> usize {
    *THREAD_COUNT
}

/// Applies `operation` to each item, and returns the results in input order.
pub fn map<'a, T: Sync, R: Send>(items: &'a [T], operation: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    if items.len() < 2 || *THREAD_COUNT == 1 {
        return items.iter().map(operation).collect();
    }
    // Batch adjacent items, but keep the batches small enough to balance the load.
    let batches: Vec<_> = items.chunks((items.len() / *THREAD_COUNT / 128).max(1)).collect();
    let next_batch = AtomicUsize::new(0);
    let process_batches = || {
        let indexes = std::iter::repeat_with(|| next_batch.fetch_add(1, Ordering::Relaxed));
        let process_batch = |index: usize| Some((index, Vec::from_iter(batches.get(index)?.iter().map(&operation))));
        indexes.map_while(process_batch).collect::<Vec<_>>()
    };
    let mut batch_results = run_on_threads(items.len(), process_batches);
    batch_results.sort_by_key(|(index, _)| *index);
    let mut results = Vec::with_capacity(items.len());
    batch_results.into_iter().for_each(|(_, batch)| results.extend(batch));
    results
}

/// Like [`map`], but sequential below `PARALLEL_THRESHOLD` items. For operations much cheaper than a thread spawn.
pub fn map_if_large<'a, T: Sync, R: Send>(items: &'a [T], operation: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    if items.len() < PARALLEL_THRESHOLD { items.iter().map(operation).collect() } else { map(items, operation) }
}

/// Applies `operation` to each item and to the new items that it returns. The results are unordered.
pub fn traverse<T: Send, R: Send>(items: Vec<T>, operation: impl Fn(T) -> (R, Vec<T>) + Sync) -> Vec<R> {
    let max_threads = if items.is_empty() { 1 } else { *THREAD_COUNT };
    let queue = WorkQueue { state: Mutex::new((items, 0)), changed: Condvar::new() };
    run_on_threads(max_threads, || {
        let process_item = |(item, mut guard): (T, TaskGuard<T>)| {
            let (result, new_items) = operation(item);
            guard.new_items = new_items;
            result
        };
        std::iter::from_fn(|| queue.pop()).map(process_item).collect()
    })
}

struct WorkQueue<T> {
    /// The pending items, and the number of items in progress.
    state: Mutex<(Vec<T>, usize)>,
    changed: Condvar,
}

/// Marks an item as complete when dropped, so that a panic leaves no thread waiting.
struct TaskGuard<'q, T> {
    queue: &'q WorkQueue<T>,
    new_items: Vec<T>,
}

impl<T> WorkQueue<T> {
    /// Blocks until an item is available. Returns `None` when no item is pending or in progress.
    fn pop(&self) -> Option<(T, TaskGuard<'_, T>)> {
        let state = self
            .changed
            .wait_while(self.state.lock().ok()?, |(items, active_count)| items.is_empty() && *active_count > 0);
        let (items, active_count) = &mut *state.ok()?;
        let item = items.pop()?;
        *active_count += 1;
        Some((item, TaskGuard { queue: self, new_items: Vec::new() }))
    }
}

impl<T> Drop for TaskGuard<'_, T> {
    fn drop(&mut self) {
        let (items, active_count) = &mut *self.queue.state.lock().unwrap_or_else(PoisonError::into_inner);
        let others_may_wait = items.is_empty();
        items.append(&mut self.new_items);
        *active_count -= 1;
        if others_may_wait {
            self.queue.changed.notify_all();
        }
    }
}

/// Runs `operation` on up to `max_threads` threads, including the current one, and concatenates the results.
fn run_on_threads<R: Send>(max_threads: usize, operation: impl Fn() -> Vec<R> + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let spawn = |_| {
            thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, inherit_task_context(&operation)).ok()
        };
        let handles: Vec<_> = (1..max_threads.min(*THREAD_COUNT)).filter_map(spawn).collect();
        let mut results = operation();
        results.extend(handles.into_iter().flat_map(join_thread));
        results
    })
}

/// Runs `first` and `second` concurrently.
pub fn join<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let first = scope.spawn(inherit_task_context(first));
        let second = second();
        (join_thread(first), second)
    })
}

fn join_thread<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand_node(node: u32) -> (u32, Vec<u32>) {
        (node, [2 * node, 2 * node + 1].into_iter().filter(|&child| child < 5000).collect())
    }

    #[test]
    fn traverse_visits_each_item_once() {
        let mut visited = traverse(vec![1], expand_node);
        visited.sort_unstable();
        assert_eq!(visited, Vec::from_iter(1..5000));
    }

    #[test]
    #[should_panic(expected = "a bug")]
    fn traverse_propagates_panic() {
        traverse(vec![1], |node| if node == 3 { panic!("a bug") } else { expand_node(node) });
    }
}
