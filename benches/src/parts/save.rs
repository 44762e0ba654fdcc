//! One new note on an open memory.

use std::fs;

use anyhow::{Context, Result, ensure};
use bookie_core::{RememberRequest, SaveStatus};
use fastrand::Rng;
use jiff::Timestamp;

use crate::fixture::Fixture;
use crate::report::{Rival, Row, Target};
use crate::{floors, timing};

pub fn measure(fixture: &Fixture) -> Result<Vec<Row>> {
    let memory = fixture.memory()?;
    ensure!(!memory.search(fixture.queries[0].as_str())?.results.is_empty(), "the memory lacks the generated notes");
    let root = memory.vault_path().context("the memory has no vault")?;
    let scratch = tempfile::tempdir_in(&fixture.folder)?;
    let (mut rng, mut added) = (Rng::with_seed(fixture.corpus.seed), Vec::new());

    let [seconds, floor] = timing::rounds(41, |round| {
        let text = fixture.corpus.prose(&mut rng);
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

    // The next run must find the same size.
    for path in added {
        fs::remove_file(root.join(path.trim_start_matches('/')))?;
    }
    let rivals = vec![Rival::new("durable write", floor, Target::Within(3.0))];
    Ok(vec![Row::Time { what: "Save one note", seconds, rivals }])
}
