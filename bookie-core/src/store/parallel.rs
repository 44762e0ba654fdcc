//! Spreads file work over a few threads, none of which outlives the call.

use std::thread;

const MIN_SHARE: usize = 256;
const MAX_THREADS: usize = 8;

/// Runs `work` on consecutive shares of `items` and returns the results in order.
pub(crate) fn in_shares<T: Sync, R: Send>(items: &[T], work: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    if items.len() < 2 * MIN_SHARE {
        return vec![work(items)];
    }
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let work = &work;
    thread::scope(|scope| {
        let shares = items.chunks(items.len().div_ceil(threads).max(MIN_SHARE));
        let running: Vec<_> =
            shares.map(|share| (share, thread::Builder::new().spawn_scoped(scope, move || work(share)))).collect();
        let finished = running.into_iter().map(|(share, thread)| thread.map_or_else(|_| work(share), finish));
        finished.collect()
    })
}

/// Runs `other` on a second thread while this one runs `main`.
pub(crate) fn beside<M, O: Send>(main: impl FnOnce() -> M, other: impl Fn() -> O + Sync) -> (M, O) {
    thread::scope(|scope| {
        let running = thread::Builder::new().spawn_scoped(scope, &other);
        (main(), running.map_or_else(|_| other(), finish))
    })
}

fn finish<R>(thread: thread::ScopedJoinHandle<R>) -> R {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
