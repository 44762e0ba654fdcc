//! Commands about a team's vault.

use std::path::{Path, PathBuf};

use bookie_core::{AttachRequest, DetachRequest, SaveStatus, ShareRequest, Team};
use clap::Args;
use serde_json::json;

use crate::failure::Outcome;
use crate::output::{Output, counted};
use crate::target::Target;
use crate::terminal::{one_line, quoted};

#[derive(Args)]
pub(crate) struct Attach {
    /// The folder that holds the vault's bookie.yaml
    root: PathBuf,
    /// The Project to recall [default: the vault's only one]
    #[arg(long, value_name = "ID")]
    project: Option<String>,
}

impl Attach {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let mut request = AttachRequest::new(from_here(&self.root));
        request.project = self.project;
        let memory = target.memory()?;
        let team = memory.attach(request)?;
        output.result(&team, |team| format!("attached {}", describe(team)))?;
        output.remark("Your agents in this project now see its public and internal records.");
        output.warn(&team.problem);
        super::meaning::catch_up(&memory, output);
        Ok(())
    }
}

#[derive(Args)]
pub(crate) struct Detach {
    /// The vault's folder. It may be gone
    root: PathBuf,
}

impl Detach {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        target.memory()?.detach(DetachRequest::new(from_here(&self.root)))?;
        output.result(&json!(null), |_| format!("detached {}", one_line(&self.root.to_string_lossy())))
    }
}

#[derive(Args)]
pub(crate) struct Share {
    /// A note's id, or its first 6 or more characters
    id: String,
    /// The vault to copy it to [default: the only one that is attached]
    #[arg(long, value_name = "ROOT")]
    to: Option<PathBuf>,
}

impl Share {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let mut request = ShareRequest::new(self.id);
        request.to = self.to.as_deref().map(from_here);
        let shared = target.memory()?.share(request)?;
        let is_new = shared.status == SaveStatus::Saved;
        output.result(&shared, |shared| {
            format!("{} {} in {}", if is_new { "shared" } else { "already shared" }, shared.uid, one_line(&shared.file))
        })?;
        if is_new {
            output.remark("Commit that file to send it to your team.");
        }
        Ok(())
    }
}

pub(super) fn describe(team: &Team) -> String {
    one_line(&format!("{}: {} of {}", team.root, counted(team.records, "record"), team.project))
}

pub(super) fn how_to_attach(root: &str) -> String {
    one_line(&format!("{root}; to recall it, run: bookie attach {}", quoted(root)))
}

/// As every path on the command line, it starts at the current folder and not at `-C`.
fn from_here(path: &Path) -> PathBuf {
    std::env::current_dir().unwrap_or_default().join(path)
}
