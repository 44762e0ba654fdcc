//! SQLite FTS5 with Porter stems, BM25 and snippets.

use std::path::Path;

use anyhow::{Result, ensure};
use rusqlite::Connection;

use crate::corpus::Corpus;
use crate::fixture::Fixture;
use crate::timing;

/// `rank` is `bm25()`. Ordering by it makes snippets for the ten rows only.
const TOP_TEN: &str =
    "SELECT title, snippet(notes, 2, '', '', '…', 64) FROM notes WHERE notes MATCH ?1 ORDER BY rank LIMIT 10";

pub fn measure(fixture: &Fixture) -> Result<f64> {
    let database = open(&fixture.kept("fts5", |folder| build(&fixture.corpus, folder))?)?;
    let mut statement = database.prepare(TOP_TEN)?;
    timing::per_query(&fixture.queries, |query| {
        let rows = statement.query_map([query.replace(' ', " OR ")], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let hits = rows.collect::<Result<Vec<(String, String)>, _>>()?;
        ensure!(!hits.is_empty(), "FTS5 found nothing for {query:?}");
        Ok(())
    })
}

fn open(folder: &Path) -> Result<Connection> {
    let database = Connection::open(folder.join("notes.db"))?;
    // 256 MiB, so that a warm search is served from memory like the others.
    database.pragma_update(None, "cache_size", -262_144)?;
    Ok(database)
}

fn build(corpus: &Corpus, folder: &Path) -> Result<()> {
    let database = open(folder)?;
    database.execute_batch("BEGIN; CREATE VIRTUAL TABLE notes USING fts5(title, tags, body, tokenize = 'porter')")?;
    let mut insert = database.prepare("INSERT INTO notes VALUES (?1, ?2, ?3)")?;
    for note in corpus.searchable_ids().map(|id| corpus.note(id)) {
        insert.execute([note.title, note.tags.join(" "), note.body])?;
    }
    Ok(database.execute_batch("INSERT INTO notes(notes) VALUES ('optimize'); COMMIT")?)
}
