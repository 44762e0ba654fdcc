//! Stopping a call from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use crate::error::{Error, ErrorCode, Result};

/// Stops the calls of every handle that carries it. A write that has begun to publish still finishes.
///
/// ```
/// use bookie_core::{CancelToken, ErrorCode, Memory, MemoryOptions};
///
/// # let home = tempfile::tempdir()?;
/// let (memory, token) = (Memory::open(MemoryOptions::key("user:42").home(home.path()))?, CancelToken::new());
/// token.cancel();
/// assert_eq!(memory.with_cancel(&token).search("hall").unwrap_err().code(), ErrorCode::Cancelled);
/// assert!(memory.search("hall").is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<State>);

#[derive(Debug, Default)]
struct State {
    is_cancelled: AtomicBool,
    files_done: AtomicUsize,
    files_due: AtomicUsize,
}

impl CancelToken {
    /// A token that has not been triggered.
    pub fn new() -> Self {
        Self::default()
    }

    /// Triggers the token, for good.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// How many files the current stage of a validation, an export or an embedding has read, and how many it has in all.
    pub(crate) fn progress(&self) -> (usize, usize) {
        (self.0.files_done.load(Ordering::Relaxed), self.0.files_due.load(Ordering::Relaxed))
    }

    pub(crate) fn start_stage(&self, files: usize) {
        self.0.files_done.store(0, Ordering::Relaxed);
        self.0.files_due.store(files, Ordering::Relaxed);
    }

    pub(crate) fn next_file(&self) -> Result<()> {
        self.next_files(1)
    }

    pub(crate) fn next_files(&self, count: usize) -> Result<()> {
        self.0.files_done.fetch_add(count, Ordering::Relaxed);
        self.check()
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.0.is_cancelled.load(Ordering::Relaxed) {
            return Err(Error::new(ErrorCode::Cancelled, "the call was cancelled"));
        }
        Ok(())
    }
}
