//! What records mean, as vectors.

pub(crate) mod calibration;
pub(crate) mod model;
pub(crate) mod parts;
pub(crate) mod store;
