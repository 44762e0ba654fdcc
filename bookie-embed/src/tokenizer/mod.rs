//! From text to token ids.
//!
//! `tokenizers` indexes a whole vocabulary as it loads, which takes longer than all the rest of a short process. A piece
//! that is no part of a text cannot change how it is split, so each text gets a tokenizer of just its own pieces.

mod pieces;
mod vocabulary;

use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};
use tokenizers::EncodeOptions;
use tokenizers::pipeline::normalize_all;

use crate::error::Cause;
use pieces::Pieces;
use vocabulary::Vocabulary;

pub(crate) const MAX_TOKENS: usize = 128;
/// Far more than `MAX_TOKENS` take, so that a huge text costs no more than a long one.
const MAX_BYTES: usize = 4096;

pub(crate) struct Tokenizer {
    /// The fields of `tokenizer.json` but `model`, as JSON without the braces.
    steps: String,
    vocabulary: Vocabulary,
    /// Has next to no pieces, and serves to normalize.
    bare: tokenizers::Tokenizer,
    /// The tokens before and after every text, such as `[CLS]` and `[SEP]`.
    frame: [u32; 2],
}

#[derive(Deserialize)]
struct TokenizerFile {
    model: ModelSection,
    #[serde(flatten)]
    steps: Map<String, Value>,
}

#[derive(Deserialize)]
struct ModelSection {
    vocab: Pieces,
    #[serde(flatten)]
    settings: Map<String, Value>,
}

impl Tokenizer {
    pub(crate) fn load(file: &Path) -> Result<Tokenizer, Cause> {
        let text = std::fs::read_to_string(file)?;
        let TokenizerFile { model, steps } =
            serde_json::from_str(&text).map_err(|error| format!("it is damaged or no tokenizer: {error}"))?;
        let (steps, settings) = upgraded(steps, model.settings)?;
        let vocabulary = Vocabulary::new(model.vocab, settings)?;
        let bare = assemble(&steps, &vocabulary.within("").model)?;
        let frame = encode(&bare, "", &EncodeOptions::default())?.try_into();
        let frame =
            frame.map_err(|_| "only a tokenizer that puts one token before a text and one after is supported")?;
        Ok(Tokenizer { steps, vocabulary, bare, frame })
    }

    pub(crate) fn tokens(&self, text: &str) -> Result<Vec<u32>, Cause> {
        let text = &text[..text.floor_char_boundary(MAX_BYTES)];
        let subset = self.vocabulary.within(&normalize_all(self.bare.get_normalizers(), text)?);
        let places = encode(&assemble(&self.steps, &subset.model)?, text, &EncodeOptions::no_specials())?;
        let ids = places.into_iter().take(MAX_TOKENS - self.frame.len()).map(|place| subset.ids[place as usize]);
        Ok([self.frame[0]].into_iter().chain(ids).chain([self.frame[1]]).collect())
    }
}

/// The steps and the model's settings in the library's current format.
fn upgraded(mut steps: Map<String, Value>, settings: Map<String, Value>) -> Result<(String, Value), Cause> {
    // Without the added tokens, a note that mentions "[SEP]" is text like any other.
    for unwanted in ["added_tokens", "decoder", "padding", "truncation"] {
        steps.remove(unwanted);
    }
    steps.insert("model".into(), settings.into());
    let mut steps: Map<String, Value> =
        serde_json::from_str(&tokenizers::canonicalize_str(&serde_json::to_string(&steps)?)?)?;
    let settings = steps.remove("model").unwrap_or_default();
    let fields: Vec<String> = steps.into_iter().map(|(name, step)| format!("{}:{step}", Value::from(name))).collect();
    Ok((fields.join(","), settings))
}

fn assemble(steps: &str, model: &Value) -> Result<tokenizers::Tokenizer, Cause> {
    tokenizers::from_json(&format!(r#"{{{steps},"model":{model}}}"#))
}

fn encode(tokenizer: &tokenizers::Tokenizer, text: &str, options: &EncodeOptions) -> Result<Vec<u32>, Cause> {
    let mut tokens = Vec::new();
    tokenizer.encode_into(text, options, &mut tokens)?;
    Ok(tokens.iter().map(|token| token.id()).collect())
}

#[cfg(test)]
mod tests;
