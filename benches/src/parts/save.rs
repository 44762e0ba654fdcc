//! One new note on an open memory.

use std::fs;

use anyhow::{Context, Result, ensure};
use bookie_core::{Memory, RememberRequest, SaveStatus};
use fastrand::Rng;
use jiff::Timestamp;

use crate::fixture::{self, Fixture, Shape};
use crate::report::{Rival, Row};
use crate::{floors, timing};

pub fn measure(fixture: &Fixture) -> Result<Vec<Row>> {
    let memory = fixture.memory()?;
    ensure!(!memory.search(fixture.queries[0].as_str())?.results.is_empty(), "the memory lacks the generated notes");
    let scratch = tempfile::tempdir_in(&fixture.folder)?;
    let (mut rng, mut added) = (Rng::with_seed(fixture.corpus.seed), Vec::new());

    let [seconds, floor] = timing::rounds(41, |round| {
        let text = if fixture.shape == Shape::Lived {
            fixture.lived.text(fixture.size + round)
        } else {
            fixture.corpus.prose(&mut rng)
        };
        // The time keeps the note new even where an interrupted run left the same text.
        let request = RememberRequest::new(text.as_str()).at(Timestamp::now().to_string());
        let save = timing::once(|| {
            let saved = memory.remember(request)?;
            ensure!(saved.status == SaveStatus::Saved, "nothing was written");
            added.push(saved.path);
            Ok(())
        })?;
        Ok([save, timing::once(|| floors::durable_write(scratch.path(), &round.to_string(), &text))?])
    })?;

    remove_notes(&memory, &added)?;
    let rivals = vec![Rival::within("durable write", floor, Some(2.0))];
    Ok(vec![Row::Time { what: "Save one note", seconds, rivals }])
}

/// The next run must find the same size.
pub(super) fn remove_notes(memory: &Memory, paths: &[String]) -> Result<()> {
    let root = memory.vault_path().context("the memory has no vault")?;
    paths.iter().try_for_each(|path| fs::remove_file(root.join(path.trim_start_matches('/'))))?;
    fixture::settle(&root)
}
