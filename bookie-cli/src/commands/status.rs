//! Shows how a memory is doing.

use bookie_core::{DreamPhase, MeaningStatus, MemoryStatus, RelatedMemory, Teams};
use clap::Args;
use serde::Serialize;

use super::{meaning, team};
use crate::failure::Outcome;
use crate::hosts::setup::state::{HostState, WithHosts};
use crate::local_time::minute;
use crate::output::Output;
use crate::target::Target;
use crate::terminal::{one_line, quoted};

#[derive(Args)]
pub(crate) struct Status {}

impl Status {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let memory = target.memory()?;
        let report = Report { status: memory.status()?, teams: memory.teams()?, meaning: memory.meaning_status()? };
        let report = WithHosts { result: report, hosts: HostState::of_all(&memory) };
        output.result(&report, describe)?;
        output.warn(&report.result.status.config_problems);
        Ok(())
    }
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    status: MemoryStatus,
    teams: Teams,
    meaning: MeaningStatus,
}

fn describe(WithHosts { result: Report { status, teams, meaning }, hosts }: &WithHosts<Report>) -> String {
    let (dream, settings, sync) = (&status.dream, &status.settings, status.sync.as_ref());
    let switches = [("enabled", settings.enabled), ("daily", settings.daily), ("autoDream", settings.auto_dream)];
    let off: Vec<&str> = switches.into_iter().filter(|(_, is_on)| !is_on).map(|(key, _)| key).collect();
    let obstacle = status.no_dream_reason.as_ref().filter(|_| dream.phase != DreamPhase::Dreaming);
    let model = match &status.auxiliary_problem {
        None => Some("configured and allowed".into()),
        Some(problem) => Some(problem.clone()).filter(|problem| Some(problem) != obstacle),
    };
    let rows = [
        ("vault", Some(status.vault_path.clone().unwrap_or_else(|| "none yet".into()))),
        ("related memory", status.related.as_ref().map(how_to_share)),
        ("notes", Some(status.notes.to_string())),
        ("meaning", Some(meaning::describe(meaning))),
        ("open choices", Some(status.open_choices.to_string())),
        ("entries waiting", Some(dream.pending_entries.to_string())),
        ("last entry", dream.last_append_at.as_deref().map(minute)),
        ("dream", Some(obstacle.map_or_else(|| dream.phase.to_string(), |reason| format!("none will run: {reason}")))),
        ("next dream", dream.due_at.as_deref().filter(|_| obstacle.is_none()).map(minute)),
        ("last dream", dream.last_success_at.as_deref().map(minute)),
        (
            "last failure",
            dream.last_failure.as_ref().map(|failure| format!("{} {}", minute(&failure.at), failure.message)),
        ),
        ("auxiliary model", model),
        (
            "sync",
            sync.map(|it| {
                format!("as {}, with {}", it.name, it.remote.as_ref().or(it.folder.as_ref()).map_or("", String::as_str))
            }),
        ),
        ("this machine", sync.and_then(|it| it.machine.clone())),
        ("last sync", sync.map(|it| it.last_sync_at.as_deref().map_or("never".into(), minute))),
        (
            "sync problem",
            sync.and_then(|it| it.last_failure.as_ref()).map(|it| format!("{} {}", minute(&it.at), it.message)),
        ),
        ("set to false", (!off.is_empty()).then(|| off.join(", "))),
    ];
    let hosts = hosts.iter().map(|state| (state.host.name(), describe_host(state)));
    let attached = teams
        .attached
        .iter()
        .flat_map(|it| [("team", Some(team::describe(it))), ("team's problem", it.problem.clone())]);
    let unattached = teams.unattached.iter().map(|root| ("not attached", Some(team::how_to_attach(root))));
    let lines = rows
        .into_iter()
        .chain(attached)
        .chain(unattached)
        .chain(hosts)
        .filter_map(|(label, value)| Some(format!("{label:15}  {}", one_line(&value?))));
    lines.collect::<Vec<_>>().join("\n")
}

fn describe_host(state: &HostState) -> Option<String> {
    let problem = state.problem.as_ref().map(|problem| format!("; {problem}: run `{}`", state.fix()));
    Some(state.summary()? + &problem.unwrap_or_default())
}

pub(super) fn how_to_share(RelatedMemory { folder, .. }: &RelatedMemory) -> String {
    format!("{folder}; to share it, run in this folder: bookie link {}", quoted(folder))
}
