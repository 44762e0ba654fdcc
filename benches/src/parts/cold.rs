//! `bookie search` in a new process, with the cache present.

use std::env;
use std::process::Command;

use anyhow::Result;

use crate::fixture::{Fixture, HUGE};
use crate::report::{Rival, Row};
use crate::{process, timing};

pub fn measure(fixture: &Fixture) -> Result<Vec<Row>> {
    let (root, home) = (&fixture.vault, fixture.indexed_home()?);
    let time = |command: &mut Command| timing::once(|| process::output(command).map(drop));
    let [seconds, sweep] = timing::rounds(if fixture.size < HUGE { 9 } else { 3 }, |round| {
        let (query, mut bookie) = (&fixture.queries[round], Command::new(process::built("bookie")?));
        Ok([
            time(bookie.env("BOOKIE_HOME", &home).arg("--vault").arg(root).args(["search", query]))?,
            time(Command::new(env::current_exe()?).arg("sweep").arg(root))?,
        ])
    })?;
    let rivals = vec![Rival::within("stat sweep", sweep, fixture.goal(&[(50_000, 0.9)]))];
    Ok(vec![Row::Time { what: "`bookie search`, new process", seconds, rivals }])
}
