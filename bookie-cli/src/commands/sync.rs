//! The command that keeps a memory the same on several machines.

use std::path::PathBuf;

use bookie_core::{EnrolRequest, Enrolled, Memory, SyncChanges, SyncRequest, Synced, SyncedMemory, Unenrolled, wire};
use clap::Args;
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::hosts::setup::launch;
use crate::input;
use crate::output::{Output, counted, place, tell};
use crate::syncing::{self, unattended};
use crate::target::Target;
use crate::terminal::one_line;

#[derive(Args)]
pub(crate) struct Sync {
    /// From now on, sync through this Git repository. It should be private, and for nothing else
    #[arg(long, value_name = "URL")]
    remote: Option<String>,
    /// From now on, sync through this folder, which another program copies between your machines
    #[arg(long = "folder", value_name = "PATH", conflicts_with = "remote")]
    shared_folder: Option<PathBuf>,
    /// Match this memory by this name [default: its repository's origin, else its path below ~]
    #[arg(long, conflicts_with = "all")]
    name: Option<String>,
    /// Enrol and sync every memory of the home, but for those that you took out
    #[arg(long)]
    all: bool,
    /// Stop syncing this memory. What was sent stays where it is
    #[arg(long, conflicts_with_all = ["remote", "shared_folder", "name"])]
    off: bool,
    /// Enrol without asking
    #[arg(long)]
    yes: bool,
    /// For a host: never prompt, do nothing unless the memory is enrolled, and stop when standard input closes
    #[arg(long, conflicts_with_all = ["remote", "shared_folder", "name", "all", "off"])]
    auto: bool,
}

#[derive(Serialize)]
struct Report {
    #[serde(skip_serializing_if = "Option::is_none")]
    enrolled: Option<Enrolled>,
    #[serde(flatten)]
    synced: Synced,
}

impl Sync {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let _tie = self.auto.then(unattended::Tie::to_host);
        let (memory, request) = (target.memory()?, SyncRequest::default().all(self.all));
        if self.off {
            return output.result(&memory.unenrol(request)?, describe_leaving);
        } else if self.auto && !wire::syncs_by_itself(&memory) {
            return Ok(());
        }
        let enrols = self.all || self.remote.is_some() || self.shared_folder.is_some() || self.name.is_some();
        let enrolled = enrols.then(|| self.enrol(&memory, output)).transpose()?;
        let report = Report { enrolled, synced: syncing::sync(&memory, &request, !self.auto)? };
        output.result(&report, |report| describe(&report.synced))?;
        if report.synced.memories.iter().any(|it| it.failure.is_some()) {
            output.remark(
                "Nothing is lost. Once it can be reached, the next sync catches up; `bookie status` shows the address.",
            );
            return Err(Failure::Reported);
        }
        if self.all && report.synced.memories.len() == 1 {
            output.remark("No project is synced here yet. `--all` takes the memories that exist: for a fresh clone, leave it out.");
        }
        if !self.auto && report.synced.memories.iter().any(|it| it.received.notes > 0) {
            super::meaning::catch_up(&memory, output);
        }
        Ok(())
    }

    fn enrol(&self, memory: &Memory, output: &Output) -> Outcome<Enrolled> {
        let mut request = EnrolRequest::default().all(self.all);
        (request.folder, request.name) = (self.shared_folder.clone(), self.name.clone());
        let enrol = |dry_run| {
            wire::enrol(memory, request.clone().dry_run(dry_run), self.remote.as_deref(), launch::program().ok())
        };
        let joining = enrol(true)?;
        if !joining.memories.is_empty() {
            output.remark(&describe_joining(&joining));
            if !self.yes && input::can_ask(output) && !input::confirm("Sync these?")? {
                tell("Nothing was sent.");
                return Err(Failure::Reported);
            }
        }
        Ok(enrol(false)?)
    }
}

fn describe_joining(Enrolled { place, memories, .. }: &Enrolled) -> String {
    let mut lines =
        vec![format!("These will leave this machine for {}, now and whenever they change:", one_line(place))];
    lines.extend(memories.iter().map(|memory| {
        let kept =
            (memory.kept_back > 0).then(|| format!(" (and {} local or private, which stay here)", memory.kept_back));
        format!("  {}: {}{}", one_line(&memory.name), counted(memory.notes, "note"), kept.unwrap_or_default())
    }));
    lines.push("With each go its journal and MEMORY.md. The notes include earlier versions and forgotten ones.\nWhat is there under the same name is merged in.".into());
    lines.push("Local and private notes, keys, consent and conversations never leave.".into());
    lines.push(
        "Keep that place private: nothing in it is encrypted, and whoever can write there can change your memory."
            .into(),
    );
    lines.join("\n")
}

fn describe_leaving(Unenrolled { names, .. }: &Unenrolled) -> String {
    match names.is_empty() {
        true => "nothing was synced".into(),
        false => Vec::from_iter(
            names.iter().map(|name| format!("{}: no longer synced; what it sent stays there", one_line(name))),
        )
        .join("\n"),
    }
}

fn describe(Synced { memories, .. }: &Synced) -> String {
    let mut lines = Vec::new();
    for (at, SyncedMemory { name, received, sent, skipped, failure, .. }) in memories.iter().enumerate() {
        lines
            .extend(skipped.iter().map(|item| format!("{}: {}", place(&item.file, item.line), one_line(&item.reason))));
        let is_repeated = at > 0 && memories[at - 1].failure == *failure;
        let failure = failure
            .as_ref()
            .map(|cause| format!("not synced: {}", if is_repeated { "the same".into() } else { one_line(cause) }));
        let parts = Vec::from_iter([listed("received", received), listed("sent", sent), failure].into_iter().flatten());
        lines.push(format!(
            "{}: {}",
            one_line(name),
            if parts.is_empty() { "nothing new".into() } else { parts.join("; ") }
        ));
    }
    lines.join("\n")
}

fn listed(verb: &str, changes: &SyncChanges) -> Option<String> {
    let counts = [
        (changes.notes, "note", "notes"),
        (changes.labels, "tag or pin", "tags and pins"),
        (changes.forgotten, "forget", "forgets"),
        (changes.restored, "restore", "restores"),
        (changes.erased, "erasure", "erasures"),
        (changes.withdrawn, "withdrawal", "withdrawals"),
        (changes.journal_entries, "journal entry", "journal entries"),
        (changes.memory_lines, "change to MEMORY.md", "changes to MEMORY.md"),
    ];
    let some = counts.into_iter().filter(|(count, ..)| *count > 0);
    let parts =
        Vec::from_iter(some.map(|(count, one, many)| format!("{count} {}", if count == 1 { one } else { many })));
    (!parts.is_empty()).then(|| format!("{verb} {}", parts.join(", ")))
}
