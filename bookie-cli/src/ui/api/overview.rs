//! What a memory is joined to: teams, hosts, a model for meaning and other machines.

use bookie_core::{MeaningStatus, Memory, Result, SyncStatus, Teams};
use serde::Serialize;

use crate::hosts::setup::state::HostState;

#[derive(Serialize)]
pub(super) struct Overview {
    teams: Teams,
    hosts: Vec<NamedHost>,
    meaning: MeaningStatus,
    sync: Option<SyncStatus>,
}

#[derive(Serialize)]
struct NamedHost {
    name: &'static str,
    #[serde(flatten)]
    state: HostState,
}

pub(super) fn view(memory: &Memory) -> Result<Overview> {
    let hosts = HostState::of_all(memory).into_iter().map(|state| NamedHost { name: state.host.name(), state });
    let (teams, meaning) = (memory.teams()?, memory.meaning_status()?);
    Ok(Overview { teams, hosts: hosts.collect(), meaning, sync: memory.status()?.sync })
}
