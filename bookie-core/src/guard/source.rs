//! The vaults that a grant covers. Each has its own audience, and its own tie to the files.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::audience::Audience;
use super::withheld::Withheld;
use crate::error::Result;
use crate::format::digest::Digest;
use crate::index::catalog::Standing;
use crate::index::entry::{Facets, PathKey};
use crate::vault::Vault;
use crate::vault::sources::{Asked, Scope};
use crate::vault::view::{View, confirmed_source};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum SourceId {
    /// The memory or vault that the session was opened on. It comes first, and no call goes on without it.
    Own,
    /// The memory that every folder shares.
    Root,
    /// A vault that is attached to the memory.
    Team(TeamId),
}

/// Tells one attachment from every other, and holds no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct TeamId {
    pub vault: PathKey,
    pub project: PathKey,
}

/// Each source that has a vault, as it is now.
pub(crate) type Views<'a> = [(Arc<GrantedSource>, View<'a>)];

/// Takes a view of a vault.
pub(crate) type Looker = fn(&Vault) -> Result<View<'_>>;

/// Finds a source's vault as it is now. `None` for a memory that has none yet.
pub(crate) type Vaults<'a> = &'a dyn Fn(SourceId) -> Result<Option<Vault>>;

pub(crate) struct GrantedSource {
    pub id: SourceId,
    pub audience: Audience,
    /// `None` for a source that is judged as it stands. Otherwise empty until its vault exists.
    binding: Option<OnceLock<Binding>>,
    pub(super) withheld: Mutex<Withheld>,
}

/// What a grant is for. A grant does not outlive a change to any of it.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Binding {
    root: Option<(u64, u64)>,
    vault_uid: String,
    /// The manifest's hash and the Project's. A memory's own are Bookie's to manage, and are judged as they stand.
    policy: Option<(Digest, Option<Digest>)>,
}

impl GrantedSource {
    /// Bound to the first vault that is seen.
    pub(crate) fn bound(id: SourceId, audience: Audience) -> Self {
        Self { id, audience, binding: Some(OnceLock::new()), withheld: Mutex::default() }
    }

    /// Follows its vault through any change. What was drawn from an earlier one is still withheld.
    pub(crate) fn unbound(id: SourceId, audience: Audience) -> Self {
        Self { id, audience, binding: None, withheld: Mutex::default() }
    }

    pub(super) fn is_still_granted(&self, view: &View) -> bool {
        let Some(binding) = &self.binding else { return true };
        let project_hash = || {
            let (doc, _) = view.catalog().at(self.audience.project_key)?;
            confirmed_source(&mut view.root.reader(), doc).map(|_| doc.entry.hash)
        };
        let now = Binding {
            root: view.root.identity().ok(),
            vault_uid: view.manifest.vault_uid.clone(),
            policy: (!self.audience.is_managed).then(|| (view.manifest.hash, project_hash())),
        };
        *binding.get_or_init(|| now.clone()) == now
    }

    /// A further source that fails costs only its own records.
    pub(crate) fn or_absent<T, E>(&self, outcome: Result<Option<T>, E>) -> Result<Option<T>, E> {
        if self.id == SourceId::Own { outcome } else { Ok(outcome.unwrap_or(None)) }
    }
}

impl SourceId {
    pub(crate) fn scope(self) -> Scope {
        match self {
            Self::Own => Scope::Folder,
            Self::Root => Scope::Global,
            Self::Team(_) => Scope::Team,
        }
    }
}

impl Asked for Arc<GrantedSource> {
    fn scope(&self) -> Option<Scope> {
        self.audience.is_managed.then(|| self.id.scope())
    }

    fn is_visible(&self, facets: &Facets, standing: Standing) -> bool {
        self.audience.may_see(facets, standing)
    }
}
