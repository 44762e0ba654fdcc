//! The model with nothing else: one vector a note, ranked by cosine.

use std::path::Path;

use anyhow::Result;
use bookie_embed::Model;

use super::data::Note;
use super::engine::{Index, TOP};

pub struct Cosine {
    model: Model,
    vectors: Vec<Vec<f32>>,
}

impl Cosine {
    pub fn new(notes: &[Note], model: &Path) -> Result<Self> {
        let model = Model::load(model)?;
        let vectors = notes.iter().map(|note| model.embed(&note.text)).collect::<Result<_, _>>()?;
        Ok(Self { model, vectors })
    }
}

impl Index for Cosine {
    fn search(&self, query: &str) -> Result<Vec<usize>> {
        let query = self.model.embed(query)?;
        let cosine = |note: &Vec<f32>| note.iter().zip(&query).map(|(a, b)| a * b).sum();
        let mut ranked: Vec<(usize, f32)> = self.vectors.iter().map(cosine).enumerate().collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(ranked.into_iter().take(TOP).map(|(place, _)| place).collect())
    }
}
