//! The export of a packed commit.

use anyhow::Result;

use crate::fixture::Fixture;
use crate::job::Job;
use crate::report::{Rival, Row};
use crate::{floors, timing};

pub fn measure(fixture: &Fixture) -> Result<Vec<Row>> {
    fixture.commit()?;
    let home = tempfile::tempdir_in(&fixture.folder)?;
    let export = || timing::once(|| Job::Export.run(&fixture.vault, home.path(), &fixture.queries));
    let floor = || timing::once(|| floors::read_and_hash(&fixture.vault));
    let [seconds, floor] = timing::rounds(fixture.runs(), |_| Ok([export()?, floor()?]))?;
    let rivals = vec![Rival::within("read + SHA-256", floor, fixture.goal(&[(50_000, 4.0)]))];
    Ok(vec![Row::Time { what: "Export of a commit", seconds, rivals }])
}
