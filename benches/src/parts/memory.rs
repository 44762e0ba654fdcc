//! The peak resident memory of each job, in a process of its own.

use std::env;
use std::process::Command;

use anyhow::Result;

use crate::fixture::Fixture;
use crate::process;
use crate::report::Row;

/// The most MiB, by the number of notes.
type Goals = &'static [(usize, f64)];

/// The search uses the index that the build before it leaves.
const JOBS: [(&str, &str, Goals); 4] = [
    ("build", "Peak memory, build", &[(50_000, 200.0)]),
    ("search", "Peak memory, search", &[(50_000, 30.0), (500_000, 150.0)]),
    ("validate", "Peak memory, validate", &[(50_000, 200.0)]),
    ("export", "Peak memory, export", &[(50_000, 200.0)]),
];

pub fn measure(fixture: &Fixture) -> Result<Vec<Row>> {
    fixture.commit()?;
    let home = tempfile::tempdir_in(&fixture.folder)?;
    let peak = |(job, what, limits)| {
        let mut child = Command::new(env::current_exe()?);
        child.args(["peak", job]).arg(&fixture.vault).arg(home.path()).args(&fixture.queries);
        Ok(Row::Memory { what, mib: process::output(&mut child)?.trim().parse()?, limit: fixture.goal(limits) })
    };
    JOBS.into_iter().map(peak).collect()
}
