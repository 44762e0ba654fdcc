//! Other engines, given the notes that Bookie searches and the same queries. A note with any of the words matches.

mod fts5;
mod minisearch;
mod sqlite_vec;
pub mod tantivy;

use anyhow::Result;
use serde_json::json;

use crate::fixture::{Fixture, HUGE};
use crate::process;
use crate::report::{Rival, Target};

pub fn on_words(fixture: &Fixture) -> Result<Vec<Rival>> {
    let mut rivals = vec![Rival::new("SQLite FTS5", fts5::measure(fixture)?, Target::Faster(20.0))];
    if fixture.size < HUGE {
        rivals.push(Rival::new("MiniSearch, no excerpts", minisearch::measure(fixture)?, Target::Faster(20.0)));
    }
    Ok(rivals)
}

/// The exact top 10 among `count` vectors.
pub fn on_vectors(count: usize, dimensions: usize, goal: Option<f64>) -> Result<Vec<Rival>> {
    let usearch = process::node("usearch.mjs", &json!({ "count": count, "dimensions": dimensions }))?;
    let sqlite = sqlite_vec::measure(count, dimensions)?;
    Ok(vec![Rival::within("usearch, exact", usearch, goal), Rival::within("sqlite-vec", sqlite, goal)])
}
