//! A dream folds the journal into `MEMORY.md`. The host calls the model; this is what comes before and after.

pub(crate) mod apply;
pub(crate) mod material;
pub(crate) mod progress;
pub(crate) mod sent_page;
pub(crate) mod state;
pub(crate) mod status;
pub(crate) mod window;
