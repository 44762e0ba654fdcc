//! What a hook or a server last did, left for `status`, since nobody reads their standard error.

use std::fs;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::Host;

/// Replacing a file can wait for the disk, and a hook runs for each file that is read.
const NOTED_EVERY_SECONDS: i64 = 60;

#[derive(Clone, Copy)]
pub(crate) enum Work {
    Hook,
    Dream,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LastRun {
    /// In UTC.
    pub at: String,
    pub failure: Option<String>,
}

impl Host {
    pub(crate) fn last_run(self, work: Work) -> Option<LastRun> {
        serde_json::from_slice(&fs::read(super::folder().ok()?.join(self.file_name(work))).ok()?).ok()
    }

    /// A home that cannot be written has nowhere to keep this, and `status` then says so by itself.
    pub(crate) fn note_run(self, work: Work, failure: Option<String>) {
        let is_recent = |last: LastRun| {
            let age = last.at.parse().map(|at| jiff::Timestamp::now().duration_since(at).as_secs());
            last.failure.is_none() && age.is_ok_and(|age| (0..NOTED_EVERY_SECONDS).contains(&age))
        };
        if failure.is_none() && self.last_run(work).is_some_and(is_recent) {
            return;
        }
        let write = || -> io::Result<()> {
            let folder = super::folder().map_err(io::Error::other)?;
            let run = LastRun { at: format!("{:.0}", jiff::Timestamp::now()), failure };
            let mut file = tempfile::NamedTempFile::new_in(&folder)?;
            file.write_all(&serde_json::to_vec(&run)?)?;
            Ok(file.persist(folder.join(self.file_name(work))).map(drop)?)
        };
        let _ = write();
    }

    /// For a run that did too little to show that a failure is over.
    pub(crate) fn note_idle_run(self, work: Work) {
        if self.last_run(work).is_none_or(|last| last.failure.is_none()) {
            self.note_run(work, None);
        }
    }

    pub(crate) fn forget_run(self, work: Work) {
        let _ = super::folder().map(|folder| fs::remove_file(folder.join(self.file_name(work))));
    }

    fn file_name(self, work: Work) -> String {
        let work = match work {
            Work::Hook => "hook",
            Work::Dream => "dream",
        };
        format!("{}.last-{work}.json", self.id())
    }
}
