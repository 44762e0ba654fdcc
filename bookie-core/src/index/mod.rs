//! Which records exist, and which words and vectors do they have?
//!
//! The files are the truth. Everything here can be rebuilt from them, and is told by its caller what is visible.

pub(crate) mod anchored;
pub(crate) mod bits;
mod builder;
pub(crate) mod cache;
pub(crate) mod catalog;
mod changes;
mod column;
mod compaction;
mod draft;
pub(crate) mod english;
pub(crate) mod entry;
mod folders;
pub(crate) mod freshness;
pub(crate) mod intake;
pub(crate) mod languages;
pub(crate) mod literals;
pub(crate) mod meaning;
mod postings;
mod segment;
pub(crate) mod shelf;
mod standing;
mod sweep;
mod tail;
mod terms;
pub(crate) mod visible;
pub(crate) mod words;
