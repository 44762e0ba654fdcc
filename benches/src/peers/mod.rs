//! Other engines, given the notes that Bookie searches and the same queries. A note with any of the words matches.

mod fts5;
mod minisearch;
pub mod tantivy;

use anyhow::Result;

use crate::fixture::{Fixture, HUGE};
use crate::report::{Rival, Target};

pub fn measure(fixture: &Fixture) -> Result<Vec<Rival>> {
    let mut rivals = vec![
        Rival::new("tantivy", tantivy::measure(fixture)?, Target::Within(2.0)),
        Rival::new("SQLite FTS5", fts5::measure(fixture)?, Target::Faster(20.0)),
    ];
    if fixture.size < HUGE {
        rivals.push(Rival { name: "MiniSearch, no excerpts", seconds: minisearch::measure(fixture)?, target: None });
    }
    Ok(rivals)
}
