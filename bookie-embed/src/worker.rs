//! Threads that end with the call.
//!
//! rten always computes on a rayon pool, and the global one that it would start never ends.

use std::cell::Cell;
use std::sync::{Arc, LazyLock, mpsc};

use rten::ThreadPool;

/// A call that runs alone has two threads. Calls that run side by side fill the cores by themselves.
static CALLS: LazyLock<Arc<()>> = LazyLock::new(Arc::default);
static HAS_CORES: LazyLock<bool> = LazyLock::new(|| std::thread::available_parallelism().is_ok_and(|it| it.get() > 1));

thread_local! {
    /// Dropped as its thread ends. rten gives no handle to join.
    static LIFELINE: Cell<Option<mpsc::Sender<()>>> = const { Cell::new(None) };
}

/// Runs `work` on a pool of its own, and returns when its threads have ended.
pub(crate) fn run<T: Send>(work: impl FnOnce(&Arc<ThreadPool>) -> T + Send) -> T {
    let (lifeline, ended) = mpsc::channel();
    let caller = std::thread::current().id();
    let call = Arc::clone(&CALLS);
    let is_alone = Arc::strong_count(&call) == 2;
    let pool = Arc::new(ThreadPool::with_num_threads(1 + usize::from(is_alone && *HAS_CORES)));
    let outcome = pool.run(|| {
        // When no thread can be started, rten stays on the caller's, and there is nothing to wait for.
        if std::thread::current().id() != caller {
            rayon::broadcast(|_| LIFELINE.set(Some(lifeline.clone())));
        }
        work(&pool)
    });
    drop((pool, lifeline));
    let _ = ended.recv();
    outcome
}

/// Runs `other` on a second thread while this one runs `main`.
pub(crate) fn beside<M, O: Send>(main: impl FnOnce() -> M, other: impl Fn() -> O + Sync) -> (M, O) {
    std::thread::scope(|scope| {
        let running = std::thread::Builder::new().spawn_scoped(scope, &other);
        (main(), running.ok().and_then(|thread| thread.join().ok()).unwrap_or_else(&other))
    })
}
