//! Whether each host is set up and working, judged by its own files and by what its hook and server last did.

use std::path::Path;

use bookie_core::{Memory, Result};
use clap::ValueEnum;
use serde::Serialize;

use super::draft::Documents;
use super::dreamer::Dreamer;
use super::launch::{self, Launch};
use super::plan::Plan;
use super::record::Record;
use super::wanted::Wanted;
use crate::hosts::Host;
use crate::hosts::activity::{LastRun, Work};
use crate::local_time::minute;

/// A command's result with one more field.
#[derive(Serialize)]
pub(crate) struct WithHosts<T> {
    #[serde(flatten)]
    pub result: T,
    pub hosts: Vec<HostState>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct HostState {
    pub host: Host,
    installed: bool,
    set_up: bool,
    last_hook: Option<LastRun>,
    last_dream: Option<LastRun>,
    /// Why a host that was set up cannot work.
    pub problem: Option<String>,
    /// What differs from what `setup` would do now, though it may work.
    warning: Option<String>,
}

impl HostState {
    pub(crate) fn of_all(memory: &Memory) -> Vec<Self> {
        Host::value_variants().iter().map(|&host| Self::of(host, memory)).collect()
    }

    fn of(host: Host, memory: &Memory) -> Self {
        let mut state = Self {
            host,
            installed: host.is_installed(),
            set_up: host.is_set_up(),
            last_hook: host.last_run(Work::Hook),
            last_dream: host.last_run(Work::Dream),
            problem: None,
            warning: None,
        };
        if state.set_up {
            match problem(host) {
                Ok(None) => state.warning = difference(host, memory).ok().flatten(),
                Ok(problem) => state.problem = problem,
                Err(error) => state.problem = Some(error.to_string()),
            }
        } else if state.installed {
            state.warning = other_home(host).ok().flatten();
        }
        state
    }

    /// A line for a person, without the problem. A host that is not on this machine has none.
    pub(crate) fn summary(&self) -> Option<String> {
        let run = |LastRun { at, failure }: &LastRun, failed: &str| {
            failure.as_ref().map(|failure| format!("{failed} {}: {failure}", minute(at)))
        };
        let hook = match &self.last_hook {
            Some(last) => run(last, "hook failed").unwrap_or_else(|| format!("hook last ran {}", minute(&last.at))),
            None if self.host == Host::Codex => "hook has not run yet, and will not until you trust it in Codex".into(),
            None => "hook has not run yet".into(),
        };
        let setup = if self.set_up { format!("set up; {hook}") } else { "not set up".into() };
        let dream = self.last_dream.as_ref().and_then(|last| run(last, "could not dream"));
        let is_here = self.installed || self.set_up || dream.is_some();
        is_here.then(|| [setup].into_iter().chain(dream).chain(self.warning.clone()).collect::<Vec<_>>().join("; "))
    }

    pub(crate) fn fix(&self) -> String {
        format!("bookie setup {}", self.host.id())
    }
}

/// Looks where the record says, since this shell may lack the variable that moved the host's folder.
fn problem(host: Host) -> Result<Option<String>> {
    let (current, mut documents) = (Launch::current()?, Documents::default());
    let (record, _) = Record::read(host)?.unwrap_or_default();
    for change in record.changes.iter().filter(|change| change.after.is_some()) {
        let slot = &change.slot;
        let Some(value) = slot.get(documents.open(&slot.file)?) else {
            match slot.label().filter(|_| slot.starts_bookie()) {
                Some(label) => return Ok(Some(format!("{} has lost Bookie's {label}", slot.file.display()))),
                None => continue,
            }
        };
        let Some(found) = slot.launch(&value) else { continue };
        if Path::new(&found.program).is_absolute() && !Path::new(&found.program).is_file() {
            return Ok(Some(format!("it runs {}, which is gone", found.program)));
        }
        if let Some(home) = found.home_unlike(&current) {
            let which = if Path::new(home).exists() { "is not this one" } else { "is gone" };
            return Ok(Some(format!("it uses the home {home}, which {which}")));
        }
    }
    Ok(None)
}

fn difference(host: Host, memory: &Memory) -> Result<Option<String>> {
    let current = Launch::current()?;
    let (record, _) = Record::read(host)?.unwrap_or_default();
    let pinned = record.changes.iter().find_map(|change| change.slot.launch(change.after.as_ref()?));
    if let Some(pinned) = pinned.as_ref().filter(|pinned| !launch::is_same(&pinned.program, &current.program)) {
        return Ok(Some(format!("it runs {}, which is not this program", pinned.program)));
    }
    // Another path to the same program is no difference.
    let plan =
        Plan::set_up(host, &pinned.unwrap_or(current), &super::key_variables(memory, Dreamer::read()?.as_ref())?)?;
    Ok((!plan.rewrites.is_empty()).then(|| format!("out of date: run `bookie setup {}`", host.id())))
}

/// A host that was set up with another home has its record there.
fn other_home(host: Host) -> Result<Option<String>> {
    let (current, mut documents) = (Launch::current()?, Documents::default());
    for (slot, _) in Wanted::of(host, &current, &[], &[], &mut documents)?.entries {
        let found = slot.get(documents.open(&slot.file)?).and_then(|value| slot.launch(&value));
        if let Some(home) = found.as_ref().and_then(|found| found.home_unlike(&current)) {
            return Ok(Some(format!("it uses the home {home}, which is not this one")));
        }
    }
    Ok(None)
}
