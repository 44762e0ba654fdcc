//! What records mean, as vectors.

pub(crate) mod batch;
pub(crate) mod calibration;
pub(crate) mod model;
mod nearest;
pub(crate) mod parts;
pub(crate) mod store;
