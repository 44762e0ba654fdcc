//! The vaults that a grant covers. Each has its own audience, and its own tie to the files.

use std::sync::OnceLock;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::audience::Audience;
use super::withheld::Withheld;
use crate::error::Result;
use crate::format::digest::Digest;
use crate::vault::Vault;
use crate::vault::view::{View, confirmed_source};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum SourceId {
    /// The memory or vault that the session was opened on. It comes first, and no call goes on without it.
    Own,
    /// The memory that every folder shares.
    Root,
}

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
            let (doc, _) = view.catalog().at_path(&self.audience.project)?;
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
