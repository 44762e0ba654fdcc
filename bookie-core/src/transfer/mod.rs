//! How do notes come from elsewhere?

pub(crate) mod import;
pub(crate) mod link;
mod page_lines;
pub(crate) mod sync;
pub(crate) mod unlink;
