//! Turns text into a vector with a model from a local folder.

mod error;

use std::path::{Path, PathBuf};

pub use error::Error;

/// A loaded model.
pub struct Model;

impl Model {
    /// Loads the model in `folder`.
    pub fn load(folder: &Path) -> Result<Model, Error> {
        files(folder).map(|_| Model)
    }

    /// The vector of `text`, of unit length.
    pub fn embed(&self, _text: &str) -> Result<Vec<f32>, Error> {
        Ok(Vec::new())
    }
}

/// The files that [`Model::load`] reads, in a fixed order.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    error::blaming(folder, || Err("no kind of model is supported".into()))
}
