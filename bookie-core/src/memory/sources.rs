//! The owner's recall over a folder's memory, the root memory and the attached vaults.

use super::anchors::Standpoint;
use super::owner::Owner;
use super::pages::Page;
use super::team::Attachment;
use super::{Memory, is_remembered};
use crate::error::{Error, Result};
use crate::format::sensitivity::Sensitivity;
use crate::guard::audience::Audience;
use crate::index::catalog::Standing;
use crate::index::entry::Facets;
use crate::index::visible::Visibility;
use crate::vault::Vault;
use crate::vault::copies::count_copies_as_one;
use crate::vault::query::{Search, SearchRequest, SearchResult};
use crate::vault::read::{Opened, RecordId, Selector, WholeRecord};
use crate::vault::search::search;
use crate::vault::sources::{Asked, Scope, follow};
use crate::vault::view::View;

#[derive(Clone)]
pub(crate) struct Source {
    pub scope: Scope,
    pub vault: Vault,
    /// For a team's vault, of which the owner is shown what their models are.
    team: Option<(Attachment, Audience)>,
    /// In a search of all folders.
    pub folder: Option<String>,
    /// For another folder's memory, whose notes are about that folder's code.
    pub elsewhere: Option<Standpoint>,
    omits_pages: bool,
}

impl Source {
    pub(super) fn of_memory(scope: Scope, vault: Vault) -> Self {
        Self { scope, vault, team: None, folder: None, elsewhere: None, omits_pages: false }
    }

    pub(super) fn of_team(memory: &Memory, attachment: &Attachment) -> Result<Self> {
        let team = Some((attachment.clone(), Audience::of_team(attachment.id().project, true)));
        Ok(Self { team, ..Self::of_memory(Scope::Team, memory.team_vault(attachment, None)?) })
    }

    fn warning(&self, cause: &Error) -> String {
        match (&self.team, &self.folder) {
            (Some((attachment, _)), _) => attachment.warning(cause),
            (None, Some(folder)) => folder_warning(folder, cause),
            (None, None) => root_warning(cause),
        }
    }

    /// Whatever its standing.
    pub(super) fn open(&self, selector: &Selector) -> Result<Opened> {
        let opened = self.vault.view()?.open(selector, &|facets, standing| self.is_visible(facets, standing))?;
        opened.ok_or_else(|| selector.not_found())
    }
}

pub(super) fn folder_warning(folder: &str, cause: &Error) -> String {
    format!("the memory of {folder} is left out: {cause}")
}

pub(crate) fn root_warning(cause: &Error) -> String {
    format!("the global notes are left out: {cause}")
}

impl Asked for &Source {
    fn scope(&self) -> Option<Scope> {
        Some(self.scope)
    }

    fn is_visible(&self, facets: &Facets, standing: Standing) -> bool {
        let is_listed = is_remembered(facets, standing) && !(self.omits_pages && facets.role.is_page());
        self.team.as_ref().map_or(is_listed, |(_, audience)| audience.admits(facets))
    }

    fn folder(&self) -> Option<&str> {
        self.folder.as_deref()
    }
}

/// The sources that could be found, and why the others could not.
#[derive(Default)]
pub(super) struct Sources {
    pub found: Vec<Source>,
    pub warnings: Vec<String>,
    /// Where the asker stands.
    pub code: Standpoint,
}

impl Sources {
    /// A source that fails is left out, unless it is the memory that was opened.
    pub(super) fn views(&mut self) -> Result<Vec<(&Source, View<'_>)>> {
        let (mut views, code) = (Vec::new(), self.code.clone().codebase());
        for source in &self.found {
            match source.vault.view() {
                Ok(mut view) => {
                    match (source.scope, &source.elsewhere) {
                        (Scope::Global, _) => {}
                        (_, Some(other)) => view.check_against(&other.clone().codebase()),
                        (_, None) => view.check_against(&code),
                    }
                    views.push((source, view));
                }
                Err(cause) if source.scope == Scope::Folder && source.folder.is_none() => return Err(cause),
                Err(cause) => self.warnings.push(source.vault.cancel.check().map(|()| source.warning(&cause))?),
            }
        }
        count_copies_as_one(&mut views);
        Ok(views)
    }

    pub(super) fn search(mut self, request: &Search) -> Result<SearchResult> {
        let mut views = self.views()?;
        let (mut result, _) = search(&mut views, request, &[])?;
        for (source, view) in views {
            match (source.scope, &source.folder) {
                (Scope::Folder, None) => view.name_flaws(&mut result),
                _ => result.warnings.extend(view.flaws(&source)),
            }
        }
        result.complete &= self.warnings.is_empty();
        result.warnings.extend(self.warnings);
        Ok(result)
    }
}

/// Where an id leads.
pub(super) struct Located {
    pub selector: Selector,
    /// The folder's memory or the root memory, if one of them has the record. If no source has it, the folder's.
    pub holder: Option<Memory>,
    /// The team's vault that has it, if the owner has no current note of it.
    pub team: Option<Source>,
    is_shared: bool,
}

impl Located {
    /// For a change that only the owner's own note can take. `otherwise` says why not.
    pub(super) fn own(&self, otherwise: &str) -> Result<&Memory> {
        self.holder.as_ref().ok_or_else(|| Error::input(format!("that record is a team's: {otherwise}")))
    }

    /// As [`own`](Self::own), for its vault.
    pub(super) fn own_vault(&self, otherwise: &str) -> Result<Vault> {
        self.own(otherwise).and_then(|_| self.vault())
    }

    /// The holder's.
    pub(super) fn vault(&self) -> Result<Vault> {
        self.holder.as_ref().map(Memory::vault).transpose()?.flatten().ok_or_else(|| self.selector.not_found())
    }
}

impl Memory {
    /// Searches this folder's notes, the global ones and the attached vaults as one. See [`Vault::search`]. When the root
    /// memory or a team's vault cannot be read, the rest is searched and `warnings` says why.
    ///
    /// ```
    /// use bookie_core::SearchRequest;
    /// # use bookie_core::{Memory, MemoryOptions};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// memory.remember("Releases go out on Tuesdays")?;
    /// memory.remember("The workshop is in room 9")?;
    ///
    /// let found = memory.search("When do we release?")?;
    /// assert_eq!(found.results[0].excerpt, "Releases go out on Tuesdays");
    /// assert_eq!(memory.search(SearchRequest::new("workshop releases").limit(1))?.results.len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search(&self, request: impl Into<SearchRequest>) -> Result<SearchResult> {
        let request = request.into().checked(self.host())?;
        self.sources()?.search(&request)
    }

    /// As [`search`](Self::search), for a screen that shows the pages elsewhere, and lists them only as matches.
    pub(crate) fn browse(&self, request: SearchRequest, scope: Option<Scope>) -> Result<SearchResult> {
        let (request, mut sources) = (request.checked(self.host())?, self.sources()?);
        sources.found.retain(|source| scope.is_none_or(|scope| scope == source.scope));
        sources.found.iter_mut().for_each(|source| source.omits_pages = request.query.is_empty());
        sources.search(&request)
    }

    /// Reads one note, even a corrected, forgotten or private one, or a record of an attached vault. See [`Vault::read`].
    ///
    /// ```
    /// use bookie_core::Standing;
    /// # use bookie_core::{Memory, MemoryOptions};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// let note = memory.remember("The workshop is in room 9")?;
    /// let record = memory.read(note.uid)?;
    /// assert!(record.source_text.contains("room 9"));
    /// assert_eq!(record.standing, Standing::Current);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read(&self, id: impl Into<RecordId>) -> Result<WholeRecord> {
        let located = self.locate(&id.into().id)?;
        let read = |vault: &Vault, scope, code: Standpoint, is_visible: Visibility| {
            let mut view = vault.view()?;
            view.check_against(&code.codebase());
            view.read(&located.selector, Some(scope), is_visible)
        };
        if let Some(team) = &located.team {
            return read(&team.vault, Scope::Team, self.standpoint(), &|facets, now| team.is_visible(facets, now));
        }
        let (vault, holder) = (located.vault()?, located.holder.as_ref().unwrap_or(self));
        let mut record = read(&vault, holder.scope(), holder.standpoint(), &|_, _| true)?;
        record.info.shared = located.is_shared.then_some(true);
        Ok(record)
    }

    pub(super) fn scope(&self) -> Scope {
        if matches!(self.shared.opened_for, Owner::Root) { Scope::Global } else { Scope::Folder }
    }

    /// This memory and the root memory.
    pub(super) fn sources_of_owner(&self) -> Result<Sources> {
        let mut sources = Sources { code: self.standpoint(), ..Sources::default() };
        sources.found.extend(self.vault()?.map(|vault| Source::of_memory(Scope::Folder, vault)));
        match self.root().map_or(Ok(None), |root| root.vault()) {
            Ok(vault) => sources.found.extend(vault.map(|vault| Source::of_memory(Scope::Global, vault))),
            Err(cause) => sources.warnings.push(root_warning(&cause)),
        }
        Ok(sources)
    }

    /// In the order in which views are taken.
    pub(super) fn sources(&self) -> Result<Sources> {
        let mut sources = self.sources_of_owner()?;
        for attachment in self.attachments()? {
            match Source::of_team(self, &attachment) {
                Ok(source) => sources.found.push(source),
                Err(cause) => sources.warnings.push(attachment.warning(&cause)),
            }
        }
        Ok(sources)
    }

    /// `MEMORY.md` and `global/MEMORY.md` name those pages.
    pub(super) fn locate(&self, id: &str) -> Result<Located> {
        let page = Page::memory(Sensitivity::Internal).path;
        let here = |memory: &Self, selector| {
            Ok(Located { selector, holder: Some(memory.clone()), team: None, is_shared: false })
        };
        let selector = match id.trim() {
            "MEMORY.md" => return here(self, Selector::Path(page)),
            "global/MEMORY.md" => return here(&self.root_or_refuse()?, Selector::Path(page)),
            _ => Selector::parse(id)?,
        };
        let mut sources = self.sources()?;
        // Every memory has these paths, and one that misses here must not reach what all folders share.
        let is_page = matches!(&selector, Selector::Path(path) if path.starts_with(page.trim_end_matches(".md")));
        if is_page || sources.found.iter().all(|source| source.scope == Scope::Folder) {
            return here(self, selector);
        }
        let views = sources.views()?;
        let Some(lead) = follow(&views, &selector)? else { return here(self, selector) };
        let holder = match views[lead.first].0.scope {
            Scope::Folder => Some(self.clone()),
            Scope::Global => self.root(),
            Scope::Team => None,
        };
        let own = views[lead.first].1.named(&lead.selector, &|_, standing| standing == Standing::Current)?;
        let team =
            Some(views[lead.recalled].0).filter(|it| it.is_team() && (holder.is_none() || own.is_empty())).cloned();
        Ok(Located { selector: lead.selector, holder, team, is_shared: lead.is_shared })
    }
}
