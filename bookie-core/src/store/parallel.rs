//! Spreads file work over a few threads, none of which outlives the call.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

const MIN_FILES: usize = 256;
const MAX_THREADS: usize = 8;

/// Runs `work` on consecutive shares of `files` and returns the results in order.
pub(crate) fn in_shares<T: Sync, R: Send>(files: &[T], work: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    in_shares_of(MIN_FILES, files, work)
}

/// `fewest` items are worth a thread.
pub(crate) fn in_shares_of<T: Sync, R: Send>(fewest: usize, items: &[T], work: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    if items.len() < 2 * fewest {
        return vec![work(items)];
    }
    let size = items.len().div_ceil(threads()).max(fewest);
    let ((own, others), work) = (items.split_at(size), &work);
    thread::scope(|scope| {
        let spawned = |share| (share, thread::Builder::new().spawn_scoped(scope, move || work(share)));
        let running: Vec<_> = others.chunks(size).map(spawned).collect();
        let finished = running.into_iter().map(|(share, thread)| thread.map_or_else(|_| work(share), finish));
        [work(own)].into_iter().chain(finished).collect()
    })
}

/// Runs `work` on each of `items`, which may take very different times, and returns the results in no particular order.
pub(crate) fn each<T: Sync, R: Send>(fewest: usize, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take = |_: &[T]| Vec::from_iter(std::iter::from_fn(|| items.get(next.fetch_add(1, Relaxed))).map(&work));
    in_shares_of(fewest, items, take).into_iter().fold(Vec::new(), joined)
}

/// Asking takes a look at several files.
fn threads() -> usize {
    static THREADS: OnceLock<usize> = OnceLock::new();
    *THREADS.get_or_init(|| thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS))
}

/// Both lists in order. The longer one grows in place, where collecting would copy both.
pub(crate) fn joined<T>(mut first: Vec<T>, mut second: Vec<T>) -> Vec<T> {
    if first.len() < second.len() {
        second.splice(..0, first);
        return second;
    }
    first.extend(second);
    first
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
