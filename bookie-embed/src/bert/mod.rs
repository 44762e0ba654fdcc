//! BERT's forward pass, for safetensors, which hold no graph, and for an ONNX file whose graph is a plain BERT.

mod layer;
pub(crate) mod linear;
pub(crate) mod tensors;
pub(crate) mod weights;

use std::path::Path;

use serde::Deserialize;

use crate::error::Cause;
use crate::tokenizer::MAX_TOKENS;
use crate::worker;
use layer::{Layer, Norm, add};
use weights::Weights;

const WORDS: &str = "embeddings.word_embeddings.weight";

/// What `config.json` says of the model's shape.
#[derive(Deserialize)]
pub(crate) struct Config {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub layer_norm_eps: f32,
}

impl Config {
    pub(crate) fn load(file: &Path) -> Result<Config, Cause> {
        let config: serde_json::Value = serde_json::from_slice(&std::fs::read(file)?)?;
        let absolute = config.get("position_embedding_type").is_none_or(|kind| kind == "absolute");
        if config["model_type"] != "bert" || config["hidden_act"] != "gelu" || !absolute {
            return Err("only a plain BERT runs from safetensors; add this model's ONNX file to the folder".into());
        }
        Config::deserialize(config)?.checked()
    }

    pub(crate) fn checked(self) -> Result<Config, Cause> {
        if self.hidden_size == 0 || !self.hidden_size.is_multiple_of(self.num_attention_heads) {
            return Err("hidden_size is not a multiple of num_attention_heads".into());
        }
        Ok(self)
    }
}

pub(crate) struct Bert {
    /// The words' rows are most of a multilingual model, so they stay on the disk until a text needs them.
    weights: Box<dyn Weights>,
    positions: Vec<f32>,
    first_segment: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
    config: Config,
}

impl Bert {
    pub(crate) fn load(weights: Box<dyn Weights>, config: Config) -> Result<Bert, Cause> {
        let layer = |index| Layer::load(&*weights, &format!("encoder.layer.{index}"), &config);
        Ok(Bert {
            positions: weights.rows("embeddings.position_embeddings.weight", config.hidden_size, 0..MAX_TOKENS)?,
            first_segment: weights.rows("embeddings.token_type_embeddings.weight", config.hidden_size, 0..1)?,
            norm: Norm::load(&*weights, "embeddings.LayerNorm", &config)?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_, _>>()?,
            weights,
            config,
        })
    }

    /// A row for each token.
    pub(crate) fn states(&self, tokens: &[u32]) -> Result<Vec<f32>, Cause> {
        let mut states = Vec::new();
        for &token in tokens {
            let mut row = self.weights.rows(WORDS, self.config.hidden_size, token as usize..token as usize + 1)?;
            add(&mut row, &self.first_segment);
            states.extend(row);
        }
        add(&mut states, &self.positions);
        self.norm.apply(&mut states);
        worker::run(|_| self.layers.iter().try_fold(states, |states, layer| layer.apply(&states)))
    }
}
