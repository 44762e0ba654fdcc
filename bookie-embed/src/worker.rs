//! A thread pool that ends with the call.
//!
//! rten always computes on a rayon pool, and the global one that it would start never ends.

use std::cell::Cell;
use std::sync::{Arc, mpsc};

use rten::ThreadPool;

thread_local! {
    /// Dropped as its thread ends. rten gives no handle to join.
    static LIFELINE: Cell<Option<mpsc::Sender<()>>> = const { Cell::new(None) };
}

/// Runs `work` on a pool of one thread, and returns when that thread has ended.
pub(crate) fn run<T: Send>(work: impl FnOnce(&Arc<ThreadPool>) -> T + Send) -> T {
    let (lifeline, ended) = mpsc::channel();
    let caller = std::thread::current().id();
    let pool = Arc::new(ThreadPool::with_num_threads(1));
    let outcome = pool.run(|| {
        // When no thread can be started, rten stays on the caller's, and there is nothing to wait for.
        LIFELINE.set((std::thread::current().id() != caller).then_some(lifeline));
        work(&pool)
    });
    drop(pool);
    let _ = ended.recv();
    outcome
}
