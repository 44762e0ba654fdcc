//! Registers Bookie in a host's own files, and takes it out again.
//!
//! `wanted` lists what a host's files should hold, as values for `slot`s. A `draft` puts them into `document`s and keeps
//! the `record` of what was there. A `plan` writes the result to `disk`, and `state` reads it back for `status`.

mod diff;
mod disk;
mod document;
mod draft;
mod dreamer;
pub(crate) mod launch;
mod places;
mod plan;
mod record;
mod scope;
mod server;
mod shell;
mod slot;
pub(crate) mod state;
mod wanted;

use std::path::{Path, PathBuf};

use bookie_core::{Error, ErrorCode, Memory, Result, wire};
use clap::ValueEnum;
use serde::Serialize;
use serde_json::Value;

use self::document::Document;
use self::dreamer::Dreamer;
pub(crate) use self::dreamer::DreamerChange;
use self::launch::Launch;
use self::plan::Plan;
use self::scope::Scope;
pub(crate) use self::scope::ScopeChange;
use super::Host;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Report {
    pub dry_run: bool,
    pub hosts: Vec<HostReport>,
    pub scope: ScopeChange,
    pub scope_diff: Option<String>,
    pub dreamer: Option<DreamerChange>,
}

#[derive(Serialize)]
pub(crate) struct HostReport {
    pub host: Host,
    pub verdict: Verdict,
    pub files: Vec<FileReport>,
    pub notes: Vec<String>,
    /// What is left for the owner to do.
    pub steps: Vec<String>,
    pub error: Option<Error>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    SetUp,
    Unchanged,
    Removed,
    NotSetUp,
    Failed,
}

#[derive(Serialize)]
pub(crate) struct FileReport {
    pub path: String,
    pub changes: Vec<String>,
    pub diff: Option<String>,
}

/// Sets up the named hosts, or else all that are installed. One that fails does not stop the others.
pub(crate) fn set_up(memory: &Memory, named: &[Host], dreamer: Option<Host>, dry_run: bool) -> Result<Report> {
    let hosts = chosen(named, |host| host.is_installed() || host.is_set_up());
    if hosts.is_empty() {
        let ids: Vec<&str> = Host::value_variants().iter().map(|host| host.id()).collect();
        return Err(Error::new(ErrorCode::NotFound, format!("no host was found; name one of {}", ids.join(", "))));
    }
    let (launch, scope, old) = (Launch::current()?, Scope::read()?, Dreamer::read()?);
    let needs_appointing = dreamer.is_some() || old.as_ref().is_some_and(|old| old.has_moved(memory, &launch));
    let dreamer = match dreamer {
        Some(host) => Some(Dreamer::new(host, old)?),
        None => old,
    };
    let key_variables = key_variables(memory, dreamer.as_ref())?;
    let change = scope.on_setup();
    let set_scope = scope.is_ours || change == ScopeChange::Set;
    let hosts = carry_out(hosts, |host| Plan::set_up(host, &launch, &key_variables), set_scope, dry_run);
    let has_any = hosts.iter().any(|host| host.verdict != Verdict::Failed);
    let report = finish(memory, hosts, &scope, if has_any { change } else { ScopeChange::Unchanged }, dry_run)?;
    let dreamer = dreamer.filter(|_| has_any && needs_appointing);
    let dreamer = dreamer.map(|dreamer| dreamer.appoint(memory, &launch, dry_run)).transpose()?;
    Ok(Report { dreamer, ..report })
}

/// Removes the named hosts, or else all that are set up.
pub(crate) fn remove(memory: &Memory, named: &[Host], dry_run: bool) -> Result<Report> {
    let scope = Scope::read()?;
    if scope.is_ours {
        // Once the last record is gone, nothing says that the scope is to go too. So it must be possible now.
        memory.config()?;
    }
    let dreamer = remove_dreamer(memory, named, dry_run)?.dreamer;
    let hosts = carry_out(chosen(named, Host::is_set_up), Plan::remove, false, dry_run);
    let is_removed = |host| hosts.iter().any(|done| done.host == host && done.verdict == Verdict::Removed);
    let was_last = Host::value_variants().iter().all(|&host| is_removed(host) || !host.is_set_up());
    let change = if was_last && scope.is_ours { ScopeChange::Unset } else { ScopeChange::Unchanged };
    Ok(Report { dreamer, ..finish(memory, hosts, &scope, change, dry_run)? })
}

/// Takes back `--dream`, and leaves the hosts set up.
pub(crate) fn remove_dreamer(memory: &Memory, named: &[Host], dry_run: bool) -> Result<Report> {
    let dreamer = Dreamer::read()?.filter(|dreamer| named.is_empty() || named.contains(&dreamer.host));
    let dreamer = dreamer.map(|dreamer| dreamer.dismiss(memory, dry_run)).transpose()?;
    Ok(Report { dry_run, hosts: Vec::new(), scope: ScopeChange::Unchanged, scope_diff: None, dreamer })
}

/// The values of a host's JSON or TOML file. One that does not exist has none.
pub(super) fn read_settings(file: &Path) -> Result<Value> {
    Ok(Document::read(file)?.get(&[""; 0]).cloned().unwrap_or_default())
}

fn config_file() -> Result<PathBuf> {
    Ok(wire::default_home()?.join("config.toml"))
}

fn chosen(named: &[Host], by_default: impl Fn(Host) -> bool) -> Vec<Host> {
    let is_chosen = |host: &Host| if named.is_empty() { by_default(*host) } else { named.contains(host) };
    Host::value_variants().iter().copied().filter(is_chosen).collect()
}

fn carry_out(hosts: Vec<Host>, plan: impl Fn(Host) -> Result<Plan>, set_scope: bool, dry_run: bool) -> Vec<HostReport> {
    let attempt = |host| -> Result<HostReport> {
        let mut plan = plan(host)?;
        if !dry_run {
            plan.check()?;
            plan.apply(set_scope)?;
        }
        plan.report(dry_run)
    };
    let failed = |host, error| HostReport {
        host,
        verdict: Verdict::Failed,
        files: Vec::new(),
        notes: Vec::new(),
        steps: Vec::new(),
        error: Some(error),
    };
    hosts.into_iter().map(|host| attempt(host).unwrap_or_else(|error| failed(host, error))).collect()
}

fn finish(
    memory: &Memory,
    hosts: Vec<HostReport>,
    scope: &Scope,
    change: ScopeChange,
    dry_run: bool,
) -> Result<Report> {
    let scope_diff = if dry_run { scope.diff(change)? } else { change.apply(memory).map(|()| None)? };
    Ok(Report { dry_run, hosts, scope: change, scope_diff, dreamer: None })
}

/// The variables that hold the configured providers' keys, which the server needs to dream.
fn key_variables(memory: &Memory, dreamer: Option<&Dreamer>) -> Result<Vec<String>> {
    let mut names: Vec<String> = memory.config()?.providers.into_values().filter_map(|it| it.api_key_env).collect();
    names.extend(dreamer.iter().flat_map(|dreamer| dreamer.variables.clone()));
    // A host's `${NAME}` can spell no other name.
    names.retain(|name| !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_'));
    names.sort();
    names.dedup();
    Ok(names)
}

impl Host {
    fn is_set_up(self) -> bool {
        self.setup_record().is_ok_and(|record| record.exists())
    }
}
