//! How do notes come from elsewhere?

pub(crate) mod import;
pub(crate) mod link;
pub(crate) mod unlink;
