//! Giving each of 1,000 notes its vector, from reading the note to storing that.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use crate::fixture::{self, Fixture, Shape};
use crate::recall::bookie::Bookie;
use crate::recall::data::Note;
use crate::recall::sizes;
use crate::report::{Rival, Row};
use crate::{process, timing};

const NOTES: usize = 1_000;
/// A longer note is cut into parts, which the peer would not know of.
const ONE_PART_BYTES: usize = 300;

pub fn measure(fixture: &Fixture, model: &Path) -> Result<Vec<Row>> {
    let lived =
        (0..).map(|id| Note { id: id.to_string(), text: fixture.lived.text(id), at: Note::spaced_time(id % 365) });
    let notes: Box<dyn Iterator<Item = Note>> =
        if fixture.shape == Shape::Lived { Box::new(lived) } else { Box::new(sizes::generated()) };
    let notes = Vec::from_iter(notes.filter(|note| note.text.len() <= ONE_PART_BYTES).take(NOTES));
    let bookie = Bookie::new(&notes, &fixture.folder)?;
    let texts = bookie.home.path().join("texts.json");
    fs::write(&texts, json!(Vec::from_iter(notes.iter().map(|note| &note.text))).to_string())?;
    fixture::settle(bookie.home.path())?;

    let [tokenizer, weights] = bookie_embed::files(model)?.try_into().ok().context("the model is no ONNX file")?;
    let input = json!({ "tokenizer": tokenizer, "weights": weights, "texts": texts });
    bookie.choose(model)?;
    let seconds = timing::once(|| bookie.embed())?;
    let rivals = vec![Rival::within("ONNX Runtime", process::node("onnxruntime.mjs", &input)?, Some(1.5))];
    Ok(vec![Row::Time { what: "Embedding 1,000 notes", seconds, rivals }])
}
