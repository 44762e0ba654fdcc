//! Which records exist, and which match?
//!
//! The files are the truth. Everything here can be rebuilt from them, and is told by its caller what is visible.

mod builder;
pub(crate) mod cache;
pub(crate) mod catalog;
mod completion;
mod english;
pub(crate) mod entry;
pub(crate) mod freshness;
pub(crate) mod intake;
pub(crate) mod passage;
pub(crate) mod period;
mod postings;
pub(crate) mod rank;
mod segment;
mod sitting;
pub(crate) mod words;

#[cfg(test)]
mod oracle;
