//! Sets Bookie up in the coding agents on this machine.

use clap::Args;

use crate::failure::{Failure, Outcome};
use crate::hosts::Host;
use crate::hosts::setup::{self, HostReport, Report, ScopeChange, Verdict};
use crate::output::Output;
use crate::target::Target;
use crate::terminal::one_line;

#[derive(Args)]
pub(crate) struct Setup {
    /// The agents to set up [default: all that are installed]
    #[arg(value_name = "HOST")]
    hosts: Vec<Host>,
    /// Take back what setup did
    #[arg(long)]
    remove: bool,
    /// Show the changes as a diff, and make none
    #[arg(long)]
    dry_run: bool,
}

impl Setup {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let work = if self.remove { setup::remove } else { setup::set_up };
        let report = work(&target.memory()?, &self.hosts, self.dry_run)?;
        output.result(&report, describe)?;
        let mut outcome = Ok(());
        for (host, error) in report.hosts.iter().filter_map(|host| Some((host.host, host.error.as_ref()?))) {
            output.remark(&format!("error: {}: {error} [{}]", host.name(), error.code()));
            outcome = Err(Failure::Reported);
        }
        outcome
    }
}

fn describe(report: &Report) -> String {
    if report.hosts.is_empty() {
        return "No host is set up.".into();
    }
    let hosts: Vec<String> = report.hosts.iter().map(|host| describe_host(host, report.dry_run)).collect();
    let steps = report.hosts.iter().flat_map(|host| host.steps.iter().map(|step| (host.host.name(), one_line(step))));
    let steps: String = steps.map(|(name, step)| format!("\n  {name}: {step}")).collect();
    let paragraphs = [
        Some(hosts.join("\n")),
        report.scope_diff.as_deref().map(|diff| diff.trim_end().to_owned()),
        scope(report.scope).map(Into::into),
        who_may_see(report),
        (!steps.is_empty()).then(|| format!("Left for you to do:{steps}")),
        report.dry_run.then(|| "This was a dry run. Nothing was changed.".into()),
    ];
    paragraphs.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

fn describe_host(report: &HostReport, dry_run: bool) -> String {
    let verdict = match report.verdict {
        Verdict::SetUp if dry_run => "would be set up",
        Verdict::SetUp => "set up",
        Verdict::Removed if dry_run => "would be removed",
        Verdict::Removed => "removed",
        Verdict::Unchanged => "already set up",
        Verdict::NotSetUp => "was not set up",
        Verdict::Failed => "left as it was, because of an error",
    };
    let files = report.files.iter().map(|file| match &file.diff {
        Some(diff) => diff.trim_end().to_owned(),
        None => format!("  {}: {}", one_line(&file.path), file.changes.join(", ")),
    });
    let notes = report.notes.iter().map(|note| format!("  {}", one_line(note)));
    [format!("{}: {verdict}", report.host.name())].into_iter().chain(files).chain(notes).collect::<Vec<_>>().join("\n")
}

fn scope(change: ScopeChange) -> Option<&'static str> {
    match change {
        ScopeChange::Set => Some(
            "A repository's subfolders and worktrees now share its memory: scope = \"repository\" in Bookie's config.toml.\n\
             A folder that already has notes keeps its own.",
        ),
        ScopeChange::Unset => Some(
            "Each folder has its own memory again. No note was deleted: those saved meanwhile in a subfolder or worktree\n\
             are in the memory of its repository's main folder. `bookie list` shows them all.",
        ),
        ScopeChange::KeptFolder => Some(
            "Your scope = \"folder\" in Bookie's config.toml stays, so each subfolder and worktree has its own memory.",
        ),
        ScopeChange::Unchanged => None,
    }
}

fn who_may_see(report: &Report) -> Option<String> {
    let hosts = report.hosts.iter().filter(|host| host.verdict == Verdict::SetUp);
    let names: Vec<&str> = hosts.map(|host| host.host.name()).collect();
    let names = match names.split_last()? {
        (only, []) => (*only).to_owned(),
        (last, others) => format!("{} or {last}", others.join(", ")),
    };
    Some(format!(
        "From its next start, any model that you use in {names}\n\
         is shown the memory of the folder that it works in, and the root memory. It may save and forget notes.\n\
         It never sees `local` or `private` text. `bookie setup --remove` takes this back."
    ))
}
