//! What a hook or a server last did, left for `status`, since nobody reads their standard error.

use std::fs;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::Host;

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
        let write = || -> io::Result<()> {
            let folder = super::folder().map_err(io::Error::other)?;
            let run = LastRun { at: format!("{:.0}", jiff::Timestamp::now()), failure };
            let mut file = tempfile::NamedTempFile::new_in(&folder)?;
            file.write_all(&serde_json::to_vec(&run)?)?;
            Ok(file.persist(folder.join(self.file_name(work))).map(drop)?)
        };
        let _ = write();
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
