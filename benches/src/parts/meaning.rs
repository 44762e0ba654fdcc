//! What the model costs, on notes of one sentence.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::fixture::{self, Fixture};
use crate::recall::bookie::Bookie;
use crate::recall::engine::Index;
use crate::recall::sizes;
use crate::report::{Rival, Row, Target};
use crate::{floors, process, timing};

/// The model's time grows with the prompt, so a query of five words alone would flatter it.
const ORDER: &str = "Add a retry to the upload job, and keep to what we decided about";

pub fn measure(fixture: &Fixture, model: &Path) -> Result<Vec<Row>> {
    let notes: Vec<_> = sizes::generated().take(fixture.size).collect();
    let (on, off) = (Bookie::new(&notes, &fixture.folder)?, Bookie::new(&notes, &fixture.folder)?);
    let embedding = timing::once(|| on.turn_on(model))?;
    fixture::settle(&fixture.folder)?;
    for bookie in [&on, &off] {
        ensure!(brief(bookie, &notes[0].text)?.contains(&notes[0].text), "the command does not find the notes");
    }

    let warm = |bookie: &Bookie| timing::per_query(&fixture.queries, |query| bookie.search(query).map(drop));
    let (warm_on, warm_off) = (warm(&on)?, warm(&off)?);
    let [cold_on, cold_off, node, bare_node] = timing::rounds(41, |round| {
        let prompt = format!("{ORDER} {}", fixture.queries[round]);
        let node = |node: &mut Command| timing::once(|| process::output(node.args(["-e", "0"])).map(drop));
        let cold = |bookie| timing::once(|| brief(bookie, &prompt).map(drop));
        // Node reads the certificates that this variable names as it starts, which can take longer than all the rest.
        let bare_node = node(Command::new("node").env_remove("NODE_EXTRA_CA_CERTS"))?;
        Ok([cold(&on)?, cold(&off)?, node(&mut Command::new("node"))?, bare_node])
    })?;

    let nodes = [("`node -e 0`", node), ("the same without `NODE_EXTRA_CA_CERTS`", bare_node)];
    let beside_node = || nodes.map(|(name, seconds)| Rival::new(name, seconds, Target::Within(0.7))).into();
    let binary = process::built("bookie")?.metadata()?.len();
    Ok(vec![
        Row::Time { what: "`bookie brief`, new process, with the model", seconds: cold_on, rivals: beside_node() },
        Row::Time { what: "`bookie brief`, new process, by words", seconds: cold_off, rivals: beside_node() },
        Row::Time { what: "Warm search with the model", seconds: warm_on, rivals: Vec::new() },
        Row::Time { what: "Warm search by words", seconds: warm_off, rivals: Vec::new() },
        Row::Time { what: "Turn the model on and embed every note", seconds: embedding, rivals: Vec::new() },
        Row::Size { what: "Vectors on disk", bytes: vector_bytes(on.home.path())? },
        Row::Size { what: "`bookie`, with its symbols", bytes: binary },
    ])
}

fn brief(bookie: &Bookie, prompt: &str) -> Result<String> {
    let mut command = Command::new(process::built("bookie")?);
    process::output(command.env("BOOKIE_HOME", bookie.home.path()).current_dir(&bookie.folder).args(["brief", prompt]))
}

fn vector_bytes(home: &Path) -> Result<u64> {
    let mut bytes = 0;
    floors::walk(home, &mut |entry| {
        if entry.path().strip_prefix(home)?.to_string_lossy().starts_with("cache/vectors") {
            bytes += entry.metadata()?.len();
        }
        Ok(())
    })?;
    Ok(bytes)
}
