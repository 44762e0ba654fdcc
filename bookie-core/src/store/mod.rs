//! How do bytes get on and off the disk?

pub(crate) mod batch;
pub(crate) mod dangling;
#[cfg(all(test, unix))]
mod faults;
pub(crate) mod git;
pub(crate) mod holder;
pub(crate) mod lock;
pub(crate) mod parallel;
pub(crate) mod platform;
pub(crate) mod publish;
pub(crate) mod root;
pub(crate) mod settle;
pub(crate) mod state_file;
pub(crate) mod step;
pub(crate) mod tracked;
pub(crate) mod tree;
pub(crate) mod walk;
pub(crate) mod worktree;
