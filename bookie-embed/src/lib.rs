//! Turns text into a vector with a model from a local folder.
//!
//! The folder is a sentence-embedding model as the Hugging Face hub has it: `tokenizer.json`, with either an ONNX file
//! or a BERT's `model.safetensors` and `config.json`. The crate reaches no network, and no thread outlives a call.
//!
//! ```no_run
//! let model = bookie_embed::Model::load("all-MiniLM-L6-v2".as_ref())?;
//! let (a, b) = (model.embed("We ship on Thursdays")?, model.embed("When is the release?")?);
//! let cosine: f32 = a.iter().zip(&b).map(|(a, b)| a * b).sum();
//! # Ok::<(), bookie_embed::Error>(())
//! ```

mod bert;
mod error;
mod folder;
mod onnx;
mod pooling;
mod shared_file;
mod tokenizer;
mod worker;

use std::fmt;
use std::path::{Path, PathBuf};

use bert::Bert;
use bert::tensors::Tensors;
pub use error::Error;
use error::blaming;
use folder::{Files, Format};
use onnx::Onnx;
use tokenizer::Tokenizer;

/// A loaded model. Several threads may use it at once.
pub struct Model {
    files: Files,
    tokenizer: Tokenizer,
    encoder: Encoder,
}

enum Encoder {
    Onnx(Box<Onnx>),
    Bert(Box<Bert>),
}

impl Encoder {
    fn load(Files { format, weights, .. }: &Files) -> Result<Encoder, Error> {
        Ok(match format {
            Format::Onnx => match blaming(weights, || Ok(onnx::quantized_bert::load(weights)))? {
                Some(bert) => Encoder::Bert(Box::new(bert)),
                None => Encoder::Onnx(Box::new(blaming(weights, || Onnx::load(weights))?)),
            },
            Format::Safetensors { config } => {
                let config = blaming(config, || bert::Config::load(config))?;
                Encoder::Bert(Box::new(blaming(weights, || Bert::load(Box::new(Tensors::open(weights)?), config))?))
            }
        })
    }
}

impl Model {
    /// Loads the model in `folder`.
    ///
    /// # Errors
    /// When a file is missing, cut short or of a kind that this crate does not run. Weights carry no checksum, so a
    /// change to their numbers goes unnoticed.
    pub fn load(folder: &Path) -> Result<Model, Error> {
        let files = Files::find(folder)?;
        let load_tokenizer = || blaming(&files.tokenizer, || Tokenizer::load(&files.tokenizer));
        let (encoder, tokenizer) = worker::beside(|| Encoder::load(&files), load_tokenizer);
        let (tokenizer, encoder) = (tokenizer?, encoder?);
        Ok(Model { files, tokenizer, encoder })
    }

    /// The vector of `text`, of unit length. Only the first 128 tokens count, which are about 90 English words.
    ///
    /// # Errors
    /// When the tokenizer and the weights do not fit together, or the model gives no usable numbers.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>, Error> {
        let tokens = blaming(&self.files.tokenizer, || self.tokenizer.tokens(text))?;
        blaming(&self.files.weights, || {
            let states = match &self.encoder {
                Encoder::Onnx(onnx) => onnx.states(&tokens),
                Encoder::Bert(bert) => bert.states(&tokens),
            };
            pooling::unit_mean(&states?, tokens.len())
        })
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("weights", &self.files.weights).finish_non_exhaustive()
    }
}

/// The files that [`Model::load`] reads, in a fixed order.
///
/// # Errors
/// When one of them is missing.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    Files::find(folder).map(Files::into_list)
}
