//! `bookie search` in a new process, with the cache present.

use std::env;
use std::process::Command;

use anyhow::Result;

use crate::fixture::{Fixture, HUGE};
use crate::report::{Rival, Row, Target};
use crate::{process, timing};

pub fn measure(fixture: &Fixture) -> Result<Vec<Row>> {
    let (root, home) = (&fixture.vault, fixture.indexed_home()?);
    let time = |command: &mut Command| timing::once(|| process::output(command).map(drop));
    let [seconds, sweep, ripgrep] = timing::rounds(if fixture.size < HUGE { 9 } else { 1 }, |round| {
        let query = &fixture.queries[round];
        let mut bookie = Command::new(process::built("bookie")?);
        let patterns = query.split(' ').flat_map(|word| ["-e", word]);
        Ok([
            time(bookie.env("BOOKIE_HOME", &home).arg("--vault").arg(root).args(["search", query]))?,
            time(Command::new(env::current_exe()?).arg("sweep").arg(root))?,
            time(Command::new("rg").args(["--no-config", "--no-ignore", "-l", "-F"]).args(patterns).arg(root))?,
        ])
    })?;
    let rivals =
        vec![Rival::new("stat sweep", sweep, Target::Within(1.5)), Rival::new("`rg -l`", ripgrep, Target::Faster(1.0))];
    Ok(vec![Row::Time { what: "`bookie search`, new process", seconds, rivals }])
}
