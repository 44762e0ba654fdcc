//! A full validation and the first index build, which both read every file.

use anyhow::Result;

use crate::fixture::Fixture;
use crate::job::Job;
use crate::report::{Rival, Row};
use crate::{floors, timing};

pub fn measure(fixture: &Fixture) -> Result<Vec<Row>> {
    // Fills the page cache, so that whoever goes first does not pay for that.
    floors::read_and_hash(&fixture.vault)?;
    let [validate, build, floor] = timing::rounds(fixture.runs(), |_| {
        let home = tempfile::tempdir_in(&fixture.folder)?;
        let time = |job: Job| timing::once(|| job.run(&fixture.vault, home.path(), &fixture.queries));
        Ok([time(Job::Validate)?, time(Job::Build)?, timing::once(|| floors::read_and_hash(&fixture.vault))?])
    })?;
    let within = |most| vec![Rival::within("read + SHA-256", floor, fixture.goal(&[(50_000, most)]))];
    Ok(vec![
        Row::Time { what: "Full validate", seconds: validate, rivals: within(2.0) },
        Row::Time { what: "First index build", seconds: build, rivals: within(3.5) },
    ])
}
