//! MiniSearch with its defaults, in Node.

use std::fs;

use anyhow::Result;
use serde_json::json;

use crate::fixture::Fixture;
use crate::process;

pub fn measure(fixture: &Fixture) -> Result<f64> {
    let folder = fixture.kept("minisearch", |folder| {
        let notes: Vec<_> = fixture.corpus.searchable_ids().map(|id| fixture.corpus.note(id)).collect();
        Ok(fs::write(folder.join("notes.json"), serde_json::to_vec(&notes)?)?)
    })?;
    let (notes, saved) = (folder.join("notes.json"), folder.join("index.json"));
    process::node("minisearch.mjs", &json!({ "notes": notes, "saved": saved, "queries": fixture.queries }))
}
