//! The vaults that a session reads. They are looked up for each call, so an attach or a detach holds at once.

use std::time::{Duration, Instant};

use super::{Session, Store};
use crate::error::{Error, ErrorCode, Result};
use crate::guard::refusal::{Refusal, Stop};
use crate::guard::source::{Looker, SourceId, Views};
use crate::index::meaning::model::Model;
use crate::memory::anchors::Standpoint;
use crate::memory::sources::root_warning;
use crate::recall::quotes::Quotes;
use crate::vault::Vault;
use crate::vault::read::Selector;
use crate::vault::sources::{Asked, Lead, follow};
use crate::vault::view::View;

/// How long a call indexes a team's files before it goes on without them. A hook has three seconds in all.
const TEAM_PATIENCE: Duration = Duration::from_millis(700);

impl Session {
    /// That of the session's own source. `None` for a memory in which nothing was saved yet.
    pub(super) fn vault(&self) -> Result<Option<Vault>> {
        self.vault_of(SourceId::Own)
    }

    pub(super) fn vault_of(&self, source: SourceId) -> Result<Option<Vault>> {
        let memory = match &self.shared.store {
            Store::Vault(vault) => return Ok((source == SourceId::Own).then(|| vault.with_cancel(&self.cancel))),
            Store::Memory(memory) => memory.with_cancel(&self.cancel),
        };
        match source {
            SourceId::Own => memory.vault(),
            SourceId::Root => memory.root().map_or(Ok(None), |root| root.vault()),
            SourceId::Team(id) => memory
                .attachment(id)?
                .map(|it| memory.team_vault(&it, Some(Instant::now() + TEAM_PATIENCE)))
                .transpose(),
        }
    }

    /// A vault's session has no project around it.
    pub(super) fn standpoint(&self) -> Standpoint {
        let mut standpoint = self.memory().map(|memory| memory.standpoint()).unwrap_or_default();
        standpoint.cwd = Some(self.shared.cwd.clone());
        standpoint
    }

    /// Runs `work` on a fresh view of each source that has a vault. [`status`](Self::status) names what was left out.
    pub(super) fn with_views<T>(&self, work: impl FnOnce(&mut Views) -> Result<T, Stop>) -> Result<T, Stop> {
        self.with_views_by(Vault::view, work)
    }

    fn with_views_by<T>(&self, look: Looker, work: impl FnOnce(&mut Views) -> Result<T, Stop>) -> Result<T, Stop> {
        let attachments = self.memory().map(|memory| memory.attachments()).transpose()?.unwrap_or_default();
        let teams = attachments.iter().map(|attachment| SourceId::Team(attachment.id()));
        let ids: Vec<SourceId> = [SourceId::Own, SourceId::Root].into_iter().chain(teams).collect();
        let (mut warnings, mut flaws) = (Vec::new(), Vec::new());
        let mut left_out = |id, Stop { cause, .. }| {
            let cause = cause.unwrap_or_else(|| Error::new(ErrorCode::Denied, "its Project is excluded or forgotten"));
            let attachment = attachments.iter().find(|attachment| SourceId::Team(attachment.id()) == id);
            warnings.push(attachment.map_or_else(|| root_warning(&cause), |attachment| attachment.warning(&cause)));
        };
        let code = self.standpoint().codebase();
        let result = self.guard().with_views(&ids, &|id| self.vault_of(id), look, &mut left_out, |views| {
            let of_project = views.iter_mut().filter(|(source, _)| source.id != SourceId::Root);
            of_project.for_each(|(_, view)| view.check_against(&code));
            let further = views.iter().filter(|(source, _)| source.id != SourceId::Own);
            flaws.extend(further.filter_map(|(source, view)| view.flaws(source)));
            work(views)
        });
        self.cancel.check()?;
        self.shared.state.lock().warnings = [warnings, flaws].concat();
        result
    }

    /// As [`with_views`](Self::with_views). A new process loads the model while it opens the index, since someone waits.
    pub(super) fn with_views_for<T>(
        &self,
        prompt: &str,
        look: Looker,
        work: impl FnOnce(&mut Views) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if prompt.is_empty() || self.vault()?.is_none() {
            return self.with_views_by(look, work);
        }
        Model::loading_beside(&self.host().home, || self.with_views_by(look, work))
    }

    /// As [`with_views`](Self::with_views) without the teams, for work that only the owner's memories bear on.
    pub(super) fn with_own_views<T>(
        &self,
        look: Looker,
        work: impl FnOnce(&mut Views) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let ids = [SourceId::Own, SourceId::Root];
        self.guard().with_views(&ids, &|id| self.vault_of(id), look, &mut |_, _| {}, work)
    }

    /// Whether a source that has no view is only out of reach for now, and not gone.
    pub(super) fn still_has(&self, source: SourceId) -> bool {
        match source {
            SourceId::Team(id) => self.memory().is_some_and(|memory| matches!(memory.attachment(id), Ok(Some(_)))),
            _ => !matches!(self.vault_of(source), Ok(None)),
        }
    }

    /// What the owner's memories withhold together, for a caller that holds the view of its own.
    pub(super) fn withheld(&self, own: &mut View) -> Result<Quotes, Stop> {
        let root = self.guard().source(SourceId::Root);
        let of_root = || root.withheld(&mut self.vault_of(root.id).ok()??.view().ok()?).ok();
        Ok(self.guard().own().withheld(own)?.joined(&of_root().unwrap_or_default()))
    }
}

/// Hidden and absent read alike.
pub(super) fn lead(views: &[(impl Asked, View)], selector: &Selector) -> Result<Lead, Stop> {
    Ok(follow(views, selector)?.ok_or(Refusal::NotFound)?)
}
