//! What was forgotten, and how that is changed.

use std::io;
use std::sync::LazyLock;

use foldhash::HashMap;

use crate::error::{During, Error, Result};
use crate::format::digest::Digest;
use crate::format::limits;
use crate::format::recall_state::{Disposition, MARKER_FILE, RecallState, RecordVersion, STATE_FILE};
use crate::format::uid::Uid;
use crate::index::catalog::{Controlled, ControlledUids, Standing};
use crate::index::entry::Doc;
use crate::store::lock::WriteLock;
use crate::store::publish;
use crate::store::root::Root;

pub(crate) struct Controls {
    /// A hook goes by `controlled` alone, and so does not parse this.
    pub state: LazyLock<RecallState, Box<dyn FnOnce() -> RecallState + Send>>,
    /// `None` when the vault has no sidecar yet.
    pub revision: Option<Digest>,
    pub controlled: Controlled,
    /// The conflict copies that are merged into `state`.
    pub(super) copies: Vec<String>,
}

impl Controls {
    pub(super) fn new(state: RecallState, revision: Option<Digest>) -> Self {
        let (mut controlled_uids, mut replacements) = (ControlledUids::default(), HashMap::default());
        for control in &state.controls {
            if let Some((new, old)) =
                control.replacement.as_ref().and_then(|it| Uid::parse(&it.uid).zip(control.concept_uid()))
            {
                replacements.entry(old).or_insert(new);
            }
            if let Some((uid, project)) = control.concept_uid().zip(Uid::parse(&control.project.uid)) {
                let is_suppressed = control.disposition == Disposition::Suppressed;
                controlled_uids
                    .entry(uid)
                    .or_default()
                    .push((project, if is_suppressed { Standing::Forgotten } else { Standing::Superseded }));
            }
        }
        let controlled =
            Controlled { source: revision, uids: controlled_uids.into(), replacements: replacements.into() };
        Self { state: LazyLock::new(Box::new(|| state)), revision, controlled, copies: Vec::new() }
    }

    /// For the `bytes` that `controlled` was made from, which passed every check then.
    pub(super) fn known(controlled: Controlled, bytes: Vec<u8>) -> Self {
        let parse = move || serde_json::from_slice(&bytes).expect("bytes with this hash have been parsed before");
        Self { state: LazyLock::new(Box::new(parse)), revision: controlled.source, controlled, copies: Vec::new() }
    }

    /// Whether this UID is forgotten, in any Project.
    pub(crate) fn forgets(&self, uid: Uid) -> bool {
        self.controlled
            .uids
            .get(&uid)
            .is_some_and(|rows| rows.iter().any(|&(_, standing)| standing == Standing::Forgotten))
    }

    /// Creates whichever file of a never-used sidecar is missing, and returns the revision.
    ///
    /// The state goes first. A crash then leaves an empty state with no marker, which has nothing to lose.
    pub(crate) fn initialize(&self, _: &WriteLock, root: &Root) -> Result<Digest> {
        let create = |file, bytes: &[u8]| publish::create_file(root, file, bytes).during("create", root.absolute(file));
        let revision = match self.revision {
            Some(revision) => revision,
            None => {
                let bytes = self.state.to_bytes();
                create(STATE_FILE, &bytes)?;
                Digest::of(bytes)
            }
        };
        if self.state.sequence == 0 && root.stat(MARKER_FILE).is_err() {
            create(MARKER_FILE, &self.state.marker_bytes())?;
        }
        Ok(revision)
    }

    /// Moves what conflict copies hold into the file itself. `self` must have been read under `lock`.
    pub(super) fn absorb_copies(&self, lock: &WriteLock, root: &Root) -> Result<()> {
        if self.copies.is_empty() { Ok(()) } else { self.update(lock, root, |_| {}).map(drop) }
    }

    /// Publishes the next revision. `self` must have been read under `lock`.
    pub(crate) fn update(&self, lock: &WriteLock, root: &Root, change: impl FnOnce(&mut RecallState)) -> Result<Self> {
        let mut next = self.state.clone();
        change(&mut next);
        next.sequence += 1;
        next.previous_revision = Some(self.initialize(lock, root)?.to_string());
        let bytes = next.to_bytes();
        if bytes.len() > limits::RECALL_STATE_BYTES {
            return Err(Error::too_large(STATE_FILE, limits::RECALL_STATE_BYTES, "bytes"));
        }
        // A file that could not be read back would stop all recall.
        next.check_readable(&bytes)
            .map_err(|cause| Error::input(format!("the control {cause}, and was not stored")))?;
        publish::replace_file(root, STATE_FILE, &bytes).during("write", root.absolute(STATE_FILE))?;
        // The file has their rows now, and one that stayed would undo a restore.
        for copy in &self.copies {
            match publish::remove_file(root, copy) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
                removed => removed.during("delete the merged copy", root.absolute(copy))?,
            }
        }
        Ok(Self::new(next, Some(Digest::of(bytes))))
    }
}

pub(crate) fn version_of(doc: &Doc) -> RecordVersion {
    RecordVersion {
        path: doc.path.to_string(),
        uid: doc.entry.uid.to_string(),
        source_hash: doc.entry.hash.to_string(),
    }
}
