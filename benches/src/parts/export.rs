//! The export of a packed commit.

use anyhow::Result;

use crate::fixture::Fixture;
use crate::job::Job;
use crate::report::{Rival, Row, Target};
use crate::timing;

pub fn measure(fixture: &Fixture) -> Result<Vec<Row>> {
    fixture.commit()?;
    let home = tempfile::tempdir_in(&fixture.folder)?;
    let time = |job: Job| timing::once(|| job.run(&fixture.vault, home.path(), &fixture.queries));
    let [seconds, validate] = timing::rounds(fixture.runs(), |_| Ok([time(Job::Export)?, time(Job::Validate)?]))?;
    let rivals = vec![Rival::new("our validate", validate, Target::Within(2.0))];
    Ok(vec![Row::Time { what: "Export of a commit", seconds, rivals }])
}
