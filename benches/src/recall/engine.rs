//! The rows of every recall table: the ways of finding notes that are compared.

use std::path::Path;

use anyhow::Result;

use super::bookie::Bookie;
use super::cosine::Cosine;
use super::data::Note;

pub const TOP: usize = 10;

/// An engine that holds some notes. It names a note by its place among them.
pub trait Index {
    /// The [`TOP`] notes, best first.
    fn search(&self, query: &str) -> Result<Vec<usize>>;

    /// The notes that it adds to a prompt unasked. With no gate, those are its best four, which is Bookie's most.
    fn brief(&self, prompt: &str) -> Result<Vec<usize>> {
        Ok(self.search(prompt)?.into_iter().take(4).collect())
    }
}

#[derive(Clone, Copy)]
pub enum Engine<'a> {
    Words,
    WithModel(&'a Path),
    #[cfg(feature = "peers")]
    Tantivy,
    ModelAlone(&'a Path),
}

impl<'a> Engine<'a> {
    pub fn of_bookie(model: Option<&'a Path>) -> Vec<Self> {
        [Self::Words].into_iter().chain(model.map(Self::WithModel)).collect()
    }

    pub fn all(model: Option<&'a Path>) -> Vec<Self> {
        let mut engines = Self::of_bookie(model);
        #[cfg(feature = "peers")]
        engines.push(Self::Tantivy);
        engines.extend(model.map(Self::ModelAlone));
        engines
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Words => "Bookie, by words",
            Self::WithModel(_) => "Bookie, with the model",
            #[cfg(feature = "peers")]
            Self::Tantivy => "tantivy",
            Self::ModelAlone(_) => "The model alone",
        }
    }

    pub fn index(self, notes: &[Note], work: &Path) -> Result<Box<dyn Index>> {
        Ok(match self {
            Self::Words => Box::new(Bookie::new(notes, work)?),
            Self::WithModel(model) => {
                let bookie = Bookie::new(notes, work)?;
                bookie.turn_on(model)?;
                Box::new(bookie)
            }
            #[cfg(feature = "peers")]
            Self::Tantivy => Box::new(crate::peers::tantivy::Tantivy::new(notes)?),
            Self::ModelAlone(model) => Box::new(Cosine::new(notes, model)?),
        })
    }
}
