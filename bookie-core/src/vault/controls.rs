//! Reads and writes the recall-control sidecar.
//!
//! A damaged or half-missing sidecar is never recreated: that would bring back everything that was forgotten.

use std::sync::Arc;

use crate::error::{During, Error, ErrorCode, Result};
use crate::format::digest::Digest;
use crate::format::limits;
use crate::format::recall_state::{Disposition, MARKER_BYTES, MARKER_FILE, RecallState, RecordVersion, STATE_FILE};
use crate::format::uid::Uid;
use crate::index::catalog::{ControlledUids, Standing};
use crate::index::entry::Doc;
use crate::store::lock::WriteLock;
use crate::store::publish;
use crate::store::root::{ReadFailure, Root};
use crate::store::tracked::Tracked;

pub(crate) struct Controls {
    pub state: RecallState,
    /// `None` when the vault has no sidecar yet.
    pub revision: Option<Digest>,
    pub controlled_uids: Arc<ControlledUids>,
}

impl Controls {
    fn new(state: RecallState, revision: Option<Digest>) -> Self {
        let mut controlled_uids = ControlledUids::default();
        for control in &state.controls {
            if let Some((uid, project)) = control.concept_uid().zip(Uid::parse(&control.project.uid)) {
                let is_suppressed = control.disposition == Disposition::Suppressed;
                controlled_uids
                    .entry(uid)
                    .or_default()
                    .push((project, if is_suppressed { Standing::Forgotten } else { Standing::Superseded }));
            }
        }
        Self { state, revision, controlled_uids: controlled_uids.into() }
    }

    /// Whether this UID is forgotten, in any Project.
    pub(crate) fn forgets(&self, uid: Uid) -> bool {
        self.controlled_uids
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
        Ok(Self::new(next, Some(Digest::of(bytes))))
    }
}

#[derive(Default)]
pub(super) struct Sidecar {
    state: Tracked<Result<Arc<Controls>, String>>,
    marker: Tracked<Result<(), String>>,
}

impl Sidecar {
    pub(super) fn read(&mut self, root: &Root, vault_uid: &str) -> Result<Arc<Controls>> {
        // Readers take no lock, so the first look can fall between the two files of a sidecar being made.
        self.look(root, vault_uid).or_else(|_| self.look(root, vault_uid))
    }

    fn look(&mut self, root: &Root, vault_uid: &str) -> Result<Arc<Controls>> {
        let invalid = |file: &str, cause: &str| {
            let message = format!(
                "{} {cause}. It is part of the record of what was forgotten, so recall stays off until you restore it from a backup",
                root.absolute(file).display()
            );
            Error::new(ErrorCode::InvalidState, message)
        };
        fn present<T>(read: Result<Result<T, String>, ReadFailure>) -> Result<Option<T>, String> {
            match read {
                Ok(parsed) => parsed.map(Some),
                Err(ReadFailure::Missing) => Ok(None),
                Err(ReadFailure::Changed) => Err("changed while it was read".into()),
                Err(ReadFailure::Unsafe) => Err("is a link or a special file".into()),
                Err(ReadFailure::TooLarge(limit)) => Err(format!("is over the limit of {limit} bytes")),
                Err(ReadFailure::Io(cause)) => Err(format!("cannot be read ({cause})")),
            }
        }
        let parse =
            |bytes: &[u8]| Ok(Arc::new(Controls::new(RecallState::parse(bytes, vault_uid)?, Some(Digest::of(bytes)))));
        let state = present(self.state.get(root, STATE_FILE, limits::RECALL_STATE_BYTES, parse));
        let marker = present(
            self.marker.get(root, MARKER_FILE, MARKER_BYTES, |bytes| RecallState::check_marker(bytes, vault_uid)),
        );
        match (
            state.map_err(|cause| invalid(STATE_FILE, &cause))?,
            marker.map_err(|cause| invalid(MARKER_FILE, &cause))?,
        ) {
            (None, None) => Ok(Controls::new(RecallState::empty(vault_uid), None).into()),
            (Some(controls), Some(())) => Ok(controls),
            (Some(controls), None) if controls.state == RecallState::empty(vault_uid) => Ok(controls),
            (Some(_), None) => Err(invalid(MARKER_FILE, "is missing")),
            (None, Some(())) => Err(invalid(STATE_FILE, "is missing")),
        }
    }
}

pub(crate) fn version_of(doc: &Doc) -> RecordVersion {
    RecordVersion {
        path: doc.path.to_string(),
        uid: doc.entry.uid.to_string(),
        source_hash: doc.entry.hash.to_string(),
    }
}
