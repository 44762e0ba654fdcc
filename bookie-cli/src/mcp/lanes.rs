//! Runs disk work off the protocol's thread. Requests wait their turn as tasks, so a long queue costs no threads.

use std::sync::Arc;

use bookie_core::CancelToken;
use tokio::sync::Semaphore;

const LOOKS_AT_ONCE: usize = 3;
/// The lookers and the one writer.
pub(super) const THREADS: usize = LOOKS_AT_ONCE + 1;

/// Work starts in the order in which it arrived.
pub(super) struct Lane(Arc<Semaphore>);

struct CancelOnDrop(CancelToken);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Lane {
    pub(super) fn for_looks() -> Self {
        Self(Semaphore::new(LOOKS_AT_ONCE).into())
    }

    /// One at a time: writers of one process would only fight each other for the vault's lock.
    pub(super) fn for_writes() -> Self {
        Self(Semaphore::new(1).into())
    }

    /// Dropping the future takes the work out of the queue, or stops it. `None` if it panicked.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&CancelToken) -> T + Send + 'static,
    ) -> Option<T> {
        let turn = Arc::clone(&self.0).acquire_owned().await.ok()?;
        let cancel = CancelToken::new();
        let _cancel_on_drop = CancelOnDrop(cancel.clone());
        let task = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&cancel)
        });
        task.await.ok()
    }
}
