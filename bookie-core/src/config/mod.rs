//! What has the owner set and allowed?
//!
//! Each section of `config.toml` is read by itself, so that a mistake in a provider does not take the rest with it.

pub(crate) mod consent;
pub(crate) mod destination;
mod file;
pub(crate) mod models;
pub(crate) mod scoped;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::consent::Consent;
use self::destination::Destination;
use self::file::ConfigFile;
use self::models::{AvailableModel, Models, Provider, ProviderModel, ResolveModelRequest, ResolvedModel, Role};
use crate::cancel::CancelToken;
use crate::error::{Error, ErrorCode, Result};
use crate::format::edit::Edit;
use crate::store::lock;

const MEMORY: &str = "memory";

named_enum! {
    /// Which folders share a memory.
    pub enum MemoryScope {
        /// Each has its own.
        Folder = "folder",
        /// A subfolder or worktree that has no memory of its own uses that of the repository's main worktree.
        Repository = "repository",
    }
}

/// How a memory keeps itself.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Settings {
    /// Whether there are briefs, a journal and dreams at all. Default: true.
    pub enabled: bool,
    /// Whether a model keeps the journal. Default: true.
    pub daily: bool,
    /// Whether a dream ever comes due. Default: true.
    pub auto_dream: bool,
    /// Whether a dream may write the root memory, and a model save a global note. Every folder sees both. Default: false.
    pub promote_root: bool,
    /// The quiet time before a dream is due. Default: 60.
    pub dream_idle_minutes: f64,
    /// Which folders share a memory. Default: `folder`.
    pub scope: MemoryScope,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredSettings {
    enabled: Option<bool>,
    daily: Option<bool>,
    auto_dream: Option<bool>,
    promote_root: Option<bool>,
    dream_idle_minutes: Option<f64>,
    scope: Option<MemoryScope>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            enabled: true,
            daily: true,
            auto_dream: true,
            promote_root: false,
            dream_idle_minutes: 60.0,
            scope: MemoryScope::Folder,
        }
    }
}

impl Settings {
    fn overridden_by(self, file: &ConfigFile, unknown: &mut Vec<String>) -> Result<Self> {
        let stored: StoredSettings = file.section(MEMORY, unknown)?;
        if stored.dream_idle_minutes.is_some_and(|minutes| !(0.0..=1e6).contains(&minutes)) {
            return Err(file.invalid("memory.dreamIdleMinutes: expected a number from 0 to 1000000"));
        }
        Ok(Self {
            enabled: stored.enabled.unwrap_or(self.enabled),
            daily: stored.daily.unwrap_or(self.daily),
            auto_dream: stored.auto_dream.unwrap_or(self.auto_dream),
            promote_root: stored.promote_root.unwrap_or(self.promote_root),
            dream_idle_minutes: stored.dream_idle_minutes.unwrap_or(self.dream_idle_minutes),
            scope: stored.scope.unwrap_or(self.scope),
        })
    }
}

/// The configuration, without any key.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Config {
    /// The home's `config.toml`. It may not exist.
    pub path: String,
    /// By id.
    pub providers: BTreeMap<String, Provider>,
    /// By id.
    pub provider_models: BTreeMap<String, ProviderModel>,
    /// By id.
    pub available_models: BTreeMap<String, AvailableModel>,
    /// What each of `providerModels` is to a session and to consent, by id.
    pub destinations: BTreeMap<String, Destination>,
    /// The available model of each role. Empty when there is none.
    pub roles: BTreeMap<String, String>,
    /// This memory's settings: the home's, with its own on top.
    pub memory: Settings,
    /// The owner's stored answers.
    pub consent: Consent,
    /// Keys that this version does not know. They are kept.
    pub unknown_keys: Vec<String>,
}

/// Changes to the configuration.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct EditConfigRequest {
    /// Applied in order. A path is the keys of the file, such as `["memory", "autoDream"]`.
    #[setters(skip)]
    pub edits: Vec<Edit>,
    /// Changes this memory's own `[memory]` settings, and not the home's file.
    #[serde(default)]
    pub this_memory: bool,
}

impl EditConfigRequest {
    /// These changes to the home's file.
    pub fn new(edits: impl Into<Vec<Edit>>) -> Self {
        Self { edits: edits.into(), this_memory: false }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.this_memory && self.edits.iter().any(|edit| edit.path().first() != Some(&MEMORY.into())) {
            return Err(Error::input("a memory can override only the keys of [memory]"));
        }
        Ok(())
    }
}

/// The home's file, and the one that a memory lays over it.
pub(crate) struct ConfigFiles<'a> {
    pub home: &'a Path,
    /// The memory's own folder in the home.
    pub own: PathBuf,
    pub cancel: &'a CancelToken,
}

impl ConfigFiles<'_> {
    pub(crate) fn read(&self) -> Result<Config> {
        self.config_in(&ConfigFile::read(self.home)?)
    }

    pub(crate) fn edit(&self, request: &EditConfigRequest) -> Result<Config> {
        self.change_file(if request.this_memory { &self.own } else { self.home }, |file| {
            let before = Models::read(file, &mut Vec::new()).ok();
            request.edits.iter().try_for_each(|edit| file.apply(edit))?;
            let checked = reassign_roles(file, before).and_then(|()| self.config_in(file));
            checked.map_err(|error| Error::new(ErrorCode::InvalidInput, format!("the change was not saved: {error}")))
        })?;
        self.read()
    }

    pub(crate) fn model(&self, request: ResolveModelRequest, needs_key: bool) -> Result<ResolvedModel> {
        let file = ConfigFile::read(self.home)?;
        Models::read(&file, &mut Vec::new())?.check(&file)?.resolve(request, needs_key, &file)
    }

    pub(crate) fn model_at(&self, destination: &Destination) -> Option<ProviderModel> {
        self.models()?.at(destination).cloned()
    }

    fn models(&self) -> Option<Models> {
        Models::read(&ConfigFile::read(self.home).ok()?, &mut Vec::new()).ok()
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        self.settings_over(&ConfigFile::read(self.home)?, &mut Vec::new())
    }

    fn settings_over(&self, home: &ConfigFile, unknown: &mut Vec<String>) -> Result<Settings> {
        let defaults = Settings::default().overridden_by(home, unknown)?;
        // The memory's own file, while it is being edited, stands in for both.
        if home.path.starts_with(&self.own) {
            Ok(defaults)
        } else {
            defaults.overridden_by(&ConfigFile::read(&self.own)?, unknown)
        }
    }

    fn config_in(&self, file: &ConfigFile) -> Result<Config> {
        let is_known = |key: &String| {
            Models::SECTIONS.contains(&key.as_str()) || [MEMORY, consent::SECTION, "version"].contains(&key.as_str())
        };
        let mut unknown: Vec<String> =
            file.values()?.into_iter().map(|(key, _)| key).filter(|key| !is_known(key)).collect();
        let models = Models::read(file, &mut unknown)?.check(file)?;
        Ok(Config {
            path: file.path.to_string_lossy().into_owned(),
            providers: models.providers(),
            roles: Role::ALL
                .into_iter()
                .filter_map(|role| Some((role.to_string(), models.id_for(role)?.clone())))
                .collect(),
            destinations: (models.provider_models.keys())
                .map(|id| Ok((id.clone(), models.resolve(ResolveModelRequest::model(id), false, file)?.destination)))
                .collect::<Result<_>>()?,
            provider_models: models.provider_models,
            available_models: models.available,
            memory: self.settings_over(file, &mut unknown)?,
            consent: file.section(consent::SECTION, &mut unknown)?,
            unknown_keys: unknown,
        })
    }

    fn lock(&self) -> Result<impl Sized> {
        lock::hold(&self.home.join("locks").join("config"), self.cancel)
    }

    /// Reads, changes and writes the file in `folder`, with other Bookie processes kept out.
    fn change_file<T>(&self, folder: &Path, change: impl FnOnce(&mut ConfigFile) -> Result<T>) -> Result<T> {
        let _lock = self.lock()?;
        let mut file = ConfigFile::read(folder)?;
        let result = change(&mut file)?;
        file.write().map(|()| result)
    }
}

/// The scope that the file in `folder` sets, if it sets one.
///
/// Saving and searching go on despite a broken file. They stop if it may ask for repository scope, because a guess
/// would start a second memory that hides the first.
pub(crate) fn scope_in(folder: &Path) -> Result<Option<MemoryScope>> {
    let read = || Ok(ConfigFile::read(folder)?.section::<StoredSettings>(MEMORY, &mut Vec::new())?.scope);
    read().or_else(|error| if file::mentions(folder, MemoryScope::Repository.as_str()) { Err(error) } else { Ok(None) })
}

fn reassign_roles(file: &mut ConfigFile, before: Option<Models>) -> Result<()> {
    let (Some(before), after) = (before, Models::read(file, &mut Vec::new())?) else { return Ok(()) };
    if !before.available.keys().eq(after.available.keys()) {
        let had_role = before.id_for(Role::Auxiliary).filter(|&id| after.available.contains_key(id));
        store_auxiliary(file, &after, had_role)?;
        // The other roles are stored only when they would move.
        for role in [Role::Primary, Role::Standard] {
            let holder = before.id_for(role).filter(|&id| after.available.contains_key(id) && !after.is_command(id));
            if let Some(id) = holder.filter(|&id| after.assigned(role).is_none() && after.id_for(role) != Some(id)) {
                file.apply(&Edit::set(["model_profile", "roles", role.as_str()], id.as_str()))?;
            }
        }
    }
    let was_removed = |id: &String| before.available.contains_key(id) && !after.available.contains_key(id);
    Role::ALL.into_iter().filter(|&role| after.assigned(role).is_some_and(was_removed)).try_for_each(|role| {
        file.apply(&match after.available.keys().next() {
            Some(first) => Edit::set(["model_profile", "roles", role.as_str()], first.as_str()),
            None => Edit::remove(["model_profile", "roles"]),
        })
    })
}

/// A role that is not set goes to the first model, so selecting another could send dreams elsewhere.
fn store_auxiliary(file: &mut ConfigFile, models: &Models, holder: Option<&String>) -> Result<()> {
    match (models.assigned(Role::Auxiliary), holder.or(models.id_for(Role::Auxiliary))) {
        (None, Some(id)) => file.apply(&Edit::set(["model_profile", "roles", Role::Auxiliary.as_str()], id.as_str())),
        _ => Ok(()),
    }
}
