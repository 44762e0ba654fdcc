//! Makes a host the auxiliary model, and takes that back.

use std::path::PathBuf;

use bookie_core::{
    AllowRequest, Destination, Edit, EditConfigRequest, Error, ErrorCode, Memory, ResolveModelRequest, Result, Role,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::disk::{self, Rewrite};
use super::document::Document;
use super::launch::Launch;
use super::{config_file, diff};
use crate::hosts::{self, Host};

/// Of the provider and its model. There is one, whichever host it is.
const ID: &str = "setup_dream";
const ROLE: [&str; 3] = ["model_profile", "roles", "auxiliary"];
/// The reply repeats the memory, so this keeps each part short enough to be written within the time limit.
const MAX_TOKENS: u64 = 6_000;
const COMMAND: [&str; 3] = ["providers", ID, "command"];
const TABLES: [&str; 3] = ["providers", "provider_models", "available_models"];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Dreamer {
    pub host: Host,
    /// What the host needs to reach its model. Some hosts withhold these from the server that starts a dream.
    pub variables: Vec<String>,
    role_before: Option<Value>,
    /// The command as `setup` allowed it. The owner may have changed it since.
    allowed: Option<Destination>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DreamerChange {
    pub host: Host,
    pub is_removed: bool,
    /// After a removal: the model that dreams now, if one is allowed.
    pub successor: Option<String>,
    pub diff: Option<String>,
}

type Values = Vec<(Vec<String>, Option<Value>)>;

impl Dreamer {
    pub(super) fn read() -> Result<Option<Self>> {
        let path = record()?;
        let damaged = |_| Error::new(ErrorCode::InvalidState, format!("{} is damaged; delete it", path.display()));
        if let Some(text) = disk::read(&path)? {
            return serde_json::from_str(&text).map(Some).map_err(damaged);
        }
        // A `config.toml` that was copied from another machine came without the record.
        let config = Document::read(&config_file()?).ok();
        let host = config.and_then(|config| Host::deserialize(config.get(&COMMAND)?.get(2)?).ok());
        Ok(host.map(|host| Self { host, variables: Vec::new(), role_before: None, allowed: None }))
    }

    /// Whether it is at work and allowed, with a command that names another program than this one.
    pub(super) fn has_moved(&self, memory: &Memory, launch: &Launch) -> bool {
        let command = memory.auxiliary_model().ok().and_then(|model| model.command).unwrap_or_default();
        matches!(&command[..], [program, ask, host, ..] if ask == "ask" && host == self.host.id() && *program != launch.program)
    }

    pub(super) fn new(host: Host, old: Option<Self>) -> Result<Self> {
        host.plain_program()?;
        let (role_before, allowed) = old.map(|old| (old.role_before, old.allowed)).unwrap_or_default();
        let role_before = match Document::read(&config_file()?)?.get(&ROLE) {
            Some(role) if role == ID => role_before,
            role => role.cloned(),
        };
        Ok(Self { host, variables: host.login_variables()?, role_before, allowed })
    }

    pub(super) fn appoint(mut self, memory: &Memory, launch: &Launch, dry_run: bool) -> Result<DreamerChange> {
        let config = Document::read(&config_file()?)?;
        let mut command = vec![json!(launch.program), json!("ask"), json!(self.host.id())];
        // What the owner has added, such as a model's name, stays while the host does.
        let old = config.get(&COMMAND).and_then(Value::as_array);
        command.extend(old.and_then(|old| old.get(1..)?.strip_prefix(&command[1..])).unwrap_or_default().to_vec());
        let max_tokens = config.get(&[TABLES[1], ID, "maxTokens"]).cloned().unwrap_or(json!(MAX_TOKENS));
        let tables = [
            json!({"type": "builtin", "provider": self.host.name(), "command": command}),
            json!({"provider": ID, "id": "default", "maxTokens": max_tokens}),
            json!({"model": ID}),
        ];
        let mut values = Values::new();
        for (table, keys) in TABLES.into_iter().zip(tables) {
            let keys = keys.as_object().into_iter().flatten();
            values.extend(keys.map(|(key, value)| (path([table, ID, key]), Some(value.clone()))));
        }
        values.push((path(ROLE), Some(json!(ID))));
        if !dry_run {
            // First, so that a run that is killed leaves nothing that `--remove` would miss.
            self.write()?;
        }
        let diff = change(memory, &config, values, dry_run)?;
        if !dry_run {
            let destination = memory.resolve_model(Role::Auxiliary)?.destination;
            revoke(memory, self.allowed.replace(destination.clone()).filter(|old| *old != destination))?;
            self.write()?;
            memory.allow(AllowRequest::default().role(Role::Auxiliary))?;
        }
        Ok(DreamerChange { host: self.host, is_removed: false, successor: None, diff })
    }

    pub(super) fn dismiss(self, memory: &Memory, dry_run: bool) -> Result<DreamerChange> {
        let config = Document::read(&config_file()?)?;
        let mut values: Values = TABLES.into_iter().map(|table| (path([table, ID]), None)).collect();
        // A role cannot name a model that is gone.
        let exists = |id: &Value| id.as_str().is_some_and(|id| config.get(&[TABLES[2], id]).is_some());
        let before = self.role_before.filter(exists);
        for (role, _) in config.get(&ROLE[..2]).and_then(Value::as_object).into_iter().flatten().filter(|it| it.1 == ID)
        {
            values.push((path([ROLE[0], ROLE[1], role]), before.clone().filter(|_| role == ROLE[2])));
        }
        let diff = change(memory, &config, values, dry_run)?;
        if !dry_run {
            revoke(memory, self.allowed)?;
            write_record(None)?;
        }
        let successor = memory.auxiliary_model().ok().filter(|_| !dry_run);
        let successor = successor.map(|model| format!("{} at {}", model.model, model.provider));
        Ok(DreamerChange { host: self.host, is_removed: true, successor, diff })
    }

    fn write(&self) -> Result<()> {
        write_record(Some(format!("{:#}\n", json!(self))))
    }
}

/// A dry run gives the diff instead. The permission of the command that was there goes with it.
fn change(memory: &Memory, config: &Document, mut values: Values, dry_run: bool) -> Result<Option<String>> {
    values.retain(|(path, value)| config.get(path) != value.as_ref());
    if values.is_empty() {
        return Ok(None);
    }
    if dry_run {
        let shown = |(path, new): &(Vec<String>, Option<Value>)| {
            // No key is in these tables.
            diff::Edit::new(
                path,
                config.get(path),
                new.as_ref(),
                &Vec::from_iter(config.get(path).into_iter().chain(new)),
            )
        };
        return diff::of(&config.path, &values.iter().map(shown).collect::<Vec<_>>()).map(Some);
    }
    let old = memory.resolve_model(ResolveModelRequest::model(ID)).ok().map(|old| old.destination);
    let edit = |(path, value): (Vec<String>, Option<Value>)| {
        let path = path.iter().map(String::as_str);
        value.map_or_else(|| Edit::remove(path.clone()), |value| Edit::set(path.clone(), value))
    };
    memory.edit_config(EditConfigRequest::new(values.into_iter().map(edit).collect::<Vec<_>>()))?;
    revoke(memory, old).map(|()| None)
}

fn revoke(memory: &Memory, destination: Option<Destination>) -> Result<()> {
    destination.map_or(Ok(()), |it| memory.allow(AllowRequest::default().destination(it).revoke(true)).map(drop))
}

fn path<const N: usize>(keys: [&str; N]) -> Vec<String> {
    keys.map(String::from).into()
}

fn record() -> Result<PathBuf> {
    Ok(hosts::folder()?.join("dreamer.json"))
}

fn write_record(new: Option<String>) -> Result<()> {
    let path = record()?;
    let rewrite = Rewrite { old: disk::read(&path)?, path, new };
    if rewrite.old == rewrite.new { Ok(()) } else { disk::apply_all(&[&rewrite]) }
}
