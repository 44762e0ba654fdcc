//! sqlite-vec's exact search among int8 vectors, as its makers build it for npm.

use std::env::consts::ARCH;

use anyhow::{Result, ensure};
use fastrand::Rng;
use rusqlite::Connection;

use crate::timing;

const TOP_TEN: &str = "SELECT rowid FROM notes WHERE vector MATCH vec_int8(?1) AND k = 10";

pub fn measure(count: usize, dimensions: usize) -> Result<f64> {
    let (database, processor) = (Connection::open_in_memory()?, if ARCH == "x86_64" { "x64" } else { "arm64" });
    let extension = format!("{}/node_modules/sqlite-vec-linux-{processor}/vec0", env!("CARGO_MANIFEST_DIR"));
    // SAFETY: the file is pinned by package-lock.json, and no statement runs while loading is allowed.
    unsafe { database.load_extension_enable().and_then(|()| database.load_extension(extension, None::<&str>))? };
    database.execute_batch(&format!("BEGIN; CREATE VIRTUAL TABLE notes USING vec0(vector int8[{dimensions}])"))?;
    let (mut rng, mut vector) = (Rng::with_seed(1), vec![0; dimensions]);
    let mut insert = database.prepare("INSERT INTO notes(vector) VALUES (vec_int8(?1))")?;
    for _ in 0..count {
        rng.fill(&mut vector);
        insert.execute([&vector])?;
    }
    let mut statement = database.prepare(TOP_TEN)?;
    timing::per_query(&[String::new()], |_| {
        let hits = statement.query_map([&vector], |row| row.get(0))?.collect::<Result<Vec<i64>, _>>()?;
        ensure!(hits.len() == 10, "sqlite-vec found {} vectors", hits.len());
        Ok(())
    })
}
