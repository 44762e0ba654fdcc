//! Sets Bookie up in the coding agents on this machine.

use clap::Args;

use crate::failure::{Failure, Outcome};
use crate::hosts::Host;
use crate::hosts::setup::{self, DreamerChange, HostReport, Report, ScopeChange, Verdict};
use crate::output::Output;
use crate::target::Target;
use crate::terminal::one_line;

#[derive(Args)]
pub(crate) struct Setup {
    /// The agents to set up [default: all that are installed]
    #[arg(value_name = "HOST")]
    hosts: Vec<Host>,
    /// Also have this agent's model do the dreaming, on your account with it. For claude, codex or gemini
    #[arg(long)]
    dream: bool,
    /// Take back what setup did; with --dream, only that
    #[arg(long)]
    remove: bool,
    /// Show the changes as a diff, and make none
    #[arg(long)]
    dry_run: bool,
}

impl Setup {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let (memory, hosts) = (target.memory()?, &self.hosts[..]);
        let report = match (self.remove, self.dream, hosts) {
            (true, true, _) => setup::remove_dreamer(&memory, hosts, self.dry_run),
            (true, false, _) => setup::remove(&memory, hosts, self.dry_run),
            (false, false, _) => setup::set_up(&memory, hosts, None, self.dry_run),
            (false, true, &[host]) => setup::set_up(&memory, hosts, Some(host), self.dry_run),
            (false, true, _) => return Err(Failure::usage("--dream needs one agent: bookie setup claude --dream")),
        }?;
        output.result(&report, |report| match report {
            Report { hosts, dreamer: None, .. } if hosts.is_empty() && self.dream => "Nothing to take back.".into(),
            Report { hosts, dreamer: None, .. } if hosts.is_empty() => "No host is set up.".into(),
            _ => describe(report),
        })?;
        let teams = if self.remove { None } else { memory.teams().ok() };
        for root in teams.iter().flat_map(|teams| &teams.unattached) {
            output.remark(&format!("\nThis project has a team's vault, in {}", super::team::how_to_attach(root)));
        }
        if !self.remove {
            output.remark(
                "\nTo bring in what your agents and this project already have, run `bookie import`. It asks first.",
            );
            super::meaning::suggest(&memory, output);
        }
        let mut outcome = Ok(());
        for (host, error) in report.hosts.iter().filter_map(|host| Some((host.host, host.error.as_ref()?))) {
            output.remark(&format!("error: {}: {error} [{}]", host.name(), error.code()));
            outcome = Err(Failure::Reported);
        }
        outcome
    }
}

fn describe(report: &Report) -> String {
    let hosts: Vec<String> = report.hosts.iter().map(|host| describe_host(host, report.dry_run)).collect();
    let steps = report.hosts.iter().flat_map(|host| host.steps.iter().map(|step| (host.host.name(), one_line(step))));
    let steps: String = steps.map(|(name, step)| format!("\n  {name}: {step}")).collect();
    let paragraphs = [
        (!hosts.is_empty()).then(|| hosts.join("\n")),
        report.scope_diff.as_deref().map(|diff| diff.trim_end().to_owned()),
        scope(report.scope).map(Into::into),
        who_may_see(report),
        report.dreamer.as_ref().and_then(|dreamer| Some(dreamer.diff.as_ref()?.trim_end().to_owned())),
        report.dreamer.as_ref().map(who_dreams),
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
            "A repository's subfolders and worktrees share its memory: scope = \"repository\" in Bookie's config.toml.\n\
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
         is shown the memory of the folder that it works in, your global notes and the vaults that you attach.\n\
         It may save and forget notes. \
         It never sees `local` or `private` text.\n\
         `bookie setup --remove` takes this back."
    ))
}

fn who_dreams(change: &DreamerChange) -> String {
    let name = change.host.name();
    if change.is_removed {
        let successor = change.successor.as_ref().map(|model| format!(" Dreams now go to {}.", one_line(model)));
        return format!("{name} no longer does the dreaming.{}", successor.unwrap_or_default());
    }
    format!(
        "{name} does the dreaming, on your account with it. It is sent the journal and MEMORY.md of every memory\n\
         in this home, without `local` or `private` text. `bookie setup --dream --remove` takes this back."
    )
}
