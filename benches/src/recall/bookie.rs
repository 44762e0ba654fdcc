//! A memory of its own for some notes, filled and asked as a host would.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bookie_core::{
    Destination, EmbedRequest, MeaningRequest, MeaningState, Memory, MemoryOptions, RememberRequest, SearchRequest,
    Session, SessionOptions,
};
use tempfile::TempDir;

use super::data::Note;
use super::engine::{Index, TOP};

pub struct Bookie {
    memory: Memory,
    session: Session,
    uids: Vec<String>,
    pub home: TempDir,
    /// The folder whose memory it is. It is outside `work`, which may be in a Git repository.
    _folder: TempDir,
}

impl Bookie {
    pub fn new(notes: &[Note], work: &Path) -> Result<Self> {
        let (home, folder) = (tempfile::tempdir_in(work)?, tempfile::tempdir()?);
        let memory = Memory::open(MemoryOptions::folder(folder.path()).home(home.path()).time_zone("UTC"))?;
        let save = |note: &Note| {
            let saved = memory.remember(RememberRequest::new(&note.text).at(&note.at));
            Ok(saved.with_context(|| format!("cannot save the note {}", note.id))?.uid)
        };
        let uids = notes.iter().map(save).collect::<Result<_>>()?;
        let session = memory.session(SessionOptions::new(&destination()))?;
        Ok(Self { memory, session, uids, home, _folder: folder })
    }

    pub fn turn_on(&self, model: &Path) -> Result<()> {
        self.choose(model).and_then(|()| self.embed())
    }

    pub fn choose(&self, model: &Path) -> Result<()> {
        Ok(self.memory.set_meaning(MeaningRequest::on(model)).map(drop)?)
    }

    /// Fails unless every note then has its vectors, since recall would quietly go by words.
    pub fn embed(&self) -> Result<()> {
        let status = self.memory.embed_notes(EmbedRequest::default())?;
        ensure!(status.state == MeaningState::On && status.waiting == 0, "notes lack their vectors: {status:?}");
        Ok(())
    }
}

impl Index for Bookie {
    fn search(&self, query: &str) -> Result<Vec<usize>> {
        let hits = self.memory.search(SearchRequest::new(query).limit(TOP))?.results;
        let place = |uid| self.uids.iter().position(|saved| saved == uid).context("a hit is no saved note");
        hits.iter().map(|hit| place(&hit.info.uid)).collect()
    }

    fn brief(&self, prompt: &str) -> Result<Vec<usize>> {
        let brief = self.session.brief(prompt, &destination())?;
        // A brief that fails is empty, and would count as one that kept quiet.
        self.session.status().last_failure.map_or(Ok(()), Err)?;
        Ok((0..self.uids.len()).filter(|&place| brief.recalled().contains(&self.uids[place])).collect())
    }
}

fn destination() -> Destination {
    Destination::opaque("benchmark")
}
