//! Turns recall by meaning on and off for a home, and works off the notes that wait for their vectors.

use std::path::{Path, PathBuf};

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Memory;
use super::list::summaries;
use super::owner::Owner;
use super::sources::Source;
use super::survey::Survey;
use crate::error::Result;
use crate::format::vector::ModelId;
use crate::index::meaning::model::{Model, Setting};
use crate::index::meaning::store;
use crate::vault::Vault;
use crate::vault::meaning::{Backlog, embedded};
use crate::vault::sources::{Asked, Scope};
use crate::vault::view::View;

/// This many are stored together, so an interruption loses no more.
const PARTS_AT_ONCE: usize = 128;

named_enum! {
    /// Whether a model helps with recall.
    pub enum MeaningState {
        /// None is turned on.
        Off = "off",
        /// It does.
        On = "on",
        /// One is turned on and cannot be used, so recall goes by words.
        Unavailable = "unavailable",
    }
}

/// Chooses the home's model, or none.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MeaningRequest {
    /// The folder that has the model. Without it, recall by meaning is turned off.
    pub model: Option<PathBuf>,
}

impl MeaningRequest {
    /// Recall by meaning, with the model in `folder`.
    pub fn on(folder: impl Into<PathBuf>) -> Self {
        Self { model: Some(folder.into()) }
    }

    /// Recall by words alone.
    pub fn off() -> Self {
        Self { model: None }
    }
}

/// Says whose notes to embed.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EmbedRequest {
    /// Those of every memory in the home. Default: those that this one recalls.
    #[serde(default)]
    pub all: bool,
}

/// How recall by meaning is doing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MeaningStatus {
    /// Whether a model helps.
    pub state: MeaningState,
    /// The folder of the model that is turned on.
    pub model: Option<String>,
    /// Why it cannot be used.
    pub problem: Option<String>,
    /// How many current notes have their vectors: the folder's, the global ones and the teams'.
    pub embedded: usize,
    /// How many do not yet. They are found by their words.
    pub waiting: usize,
}

impl Memory {
    /// Chooses the model for every memory and every host of this home, and deletes the vectors of the one before.
    /// It embeds nothing: see [`embed_notes`](Self::embed_notes).
    ///
    /// # Errors
    /// `invalid-state` or `io` when the model does not run. Nothing has changed then.
    pub fn set_meaning(&self, request: MeaningRequest) -> Result<MeaningStatus> {
        self.vault()?;
        let home = &self.host().home;
        let setting = request.model.map(|folder| Setting::of(home, &folder)).transpose()?;
        let now = setting.as_ref().map(Setting::id);
        let unused = Setting::replace(home, setting)?.map(|before| before.id()).filter(|&before| Some(before) != now);
        unused.into_iter().for_each(|model| store::remove_all(&self.host().caches(), model));
        self.meaning_status()
    }

    /// Whether a model is turned on and runs, and how many notes wait for it.
    pub fn meaning_status(&self) -> Result<MeaningStatus> {
        self.with_model(|model| self.counted(model.id))
    }

    /// Gives every note that waits its vectors. Saves and searches do that a little at a time, so call it after an import.
    /// With no model to use, it does nothing. Progress is kept when it is cancelled.
    pub fn embed_notes(&self, request: EmbedRequest) -> Result<MeaningStatus> {
        self.with_model(|model| {
            let sources = if request.all { self.sources_of_home()? } else { self.sources()?.found };
            self.cancel.start_stage(counted(&sources, model.id).waiting);
            sources.iter().try_for_each(|source| embed_source(source, model))?;
            self.cancel.check()?;
            if request.all { Ok(counted(&sources, model.id)) } else { self.counted(model.id) }
        })
    }

    /// A note and its shared copy count as one, as they do in recall.
    fn counted(&self, model: ModelId) -> Result<Backlog> {
        let mut sources = self.sources()?;
        Ok(sum(sources.views()?.iter_mut().map(|(source, view)| backlog_in(source, view, model, 0))))
    }

    fn with_model(&self, work: impl FnOnce(&Model) -> Result<Backlog>) -> Result<MeaningStatus> {
        self.vault()?;
        let home = &self.host().home;
        let off = MeaningStatus { state: MeaningState::Off, model: None, problem: None, embedded: 0, waiting: 0 };
        let Some(setting) = Setting::read(home).transpose() else { return Ok(off) };
        let model = setting.as_ref().ok().map(|setting| setting.folder(home).to_string_lossy().into_owned());
        match setting.and_then(|setting| setting.load(home)) {
            Ok(loaded) => {
                let Backlog { embedded, waiting, .. } = work(&loaded)?;
                Ok(MeaningStatus { state: MeaningState::On, model, problem: None, embedded, waiting })
            }
            Err(cause) => {
                Ok(MeaningStatus { state: MeaningState::Unavailable, model, problem: Some(cause.to_string()), ..off })
            }
        }
    }

    /// Each vault once.
    fn sources_of_home(&self) -> Result<Vec<Source>> {
        let (host, mut all) = (self.host(), self.sources()?.found);
        for summary in summaries(&Survey::of(host)?, host) {
            let vault = Vault::at(Path::new(&summary.vault_path), host.clone());
            let own = vault.map(|vault| Source::of_memory(Scope::Folder, vault.with_cancel(&self.cancel)));
            let memory = summary.folder.map(|folder| Self::of(Owner::Folder(folder.into()), host.clone()));
            let further = memory.and_then(|memory| memory.with_cancel(&self.cancel).sources().ok());
            for source in own.into_iter().chain(further.into_iter().flat_map(|sources| sources.found)) {
                if all.iter().all(|known| known.vault.root() != source.vault.root()) {
                    all.push(source);
                }
            }
        }
        Ok(all)
    }
}

/// A vault that cannot be read has nothing to recall, so it counts for nothing.
fn backlog(source: &Source, model: ModelId, most: usize) -> Backlog {
    source.vault.view().map(|mut view| backlog_in(source, &mut view, model, most)).unwrap_or_default()
}

fn backlog_in(source: &Source, view: &mut View, model: ModelId, most: usize) -> Backlog {
    view.backlog(model, &|facets, standing| source.is_visible(facets, standing), most)
}

fn counted(sources: &[Source], model: ModelId) -> Backlog {
    sum(sources.iter().map(|source| backlog(source, model, 0)))
}

fn sum(backlogs: impl Iterator<Item = Backlog>) -> Backlog {
    backlogs.fold(Backlog::default(), |sum, more| Backlog {
        embedded: sum.embedded + more.embedded,
        waiting: sum.waiting + more.waiting,
        ..sum
    })
}

/// No view is held while the model runs, so other calls go on.
fn embed_source(source: &Source, model: &Model) -> Result<()> {
    let cancel = &source.vault.cancel;
    let mut now = backlog(source, model.id, PARTS_AT_ONCE);
    while let Some(first) = now.parts.first().map(|part| part.id) {
        let new = embedded(model, &now.parts, cancel)?;
        source.vault.view()?.add_vectors(model.id, new);
        let before = std::mem::replace(&mut now, backlog(source, model.id, PARTS_AT_ONCE));
        cancel.next_files(before.waiting.saturating_sub(now.waiting))?;
        // Its file cannot be read again, or it changes as fast as it is embedded.
        if now.parts.first().is_some_and(|part| part.id == first) {
            break;
        }
    }
    Ok(())
}
