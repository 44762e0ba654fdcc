//! Reads the recall-control sidecar, together with the conflict copies that sync tools leave of it.
//!
//! A damaged or half-missing sidecar is never recreated: that would bring back everything that was forgotten.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use super::controls::Controls;
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::digest::Digest;
use crate::format::recall_state::{MARKER_BYTES, MARKER_FILE, RecallState, STATE_FILE};
use crate::format::{conflict_copy, limits};
use crate::index::catalog::Controlled;
use crate::store::platform;
use crate::store::root::{ReadFailure, Root};
use crate::store::tracked::Tracked;

/// When a tool has renamed both sides of a conflict, this many copies stand for the file.
pub(crate) const BOTH_SIDES: usize = 2;

type StateFile = Tracked<Result<Arc<Controls>, String>>;
/// Each file that was read, with its revision.
type Versions = Vec<(String, Option<Digest>)>;

#[derive(Default)]
pub(super) struct Sidecar {
    state: StateFile,
    marker: Tracked<Result<(), String>>,
    copies: BTreeMap<String, StateFile>,
    /// The stamp that the vault's folder had when it was seen to hold none.
    without_copies: Option<u64>,
    merged: Option<(Versions, Arc<Controls>)>,
}

pub(crate) fn copies_in(root: &Root) -> Result<Vec<String>> {
    root.children(|name| conflict_copy::is_copy(name, STATE_FILE)).during("list", root.path())
}

impl Sidecar {
    pub(super) fn read(&mut self, root: &Root, vault_uid: &str) -> Result<Arc<Controls>> {
        self.read_knowing(root, vault_uid, None)
    }

    /// `cached` saves parsing the file, if it was made from the same bytes.
    pub(super) fn read_knowing(
        &mut self,
        root: &Root,
        vault_uid: &str,
        cached: Option<&Controlled>,
    ) -> Result<Arc<Controls>> {
        // Readers take no lock, so the first look can fall between the two files of a sidecar being made.
        self.look(root, vault_uid, cached).or_else(|_| self.look(root, vault_uid, cached))
    }

    fn look(&mut self, root: &Root, vault_uid: &str, cached: Option<&Controlled>) -> Result<Arc<Controls>> {
        let invalid = |file: &str, cause: &str| {
            let message = format!(
                "{} {cause}. It is part of the record of what was forgotten, so recall stays off until you restore it from a backup",
                root.absolute(file).display()
            );
            Error::new(ErrorCode::InvalidState, message)
        };
        // The copies come first, because a writer deletes one only when the file itself has its rows.
        let copies = self.read_copies(root, vault_uid)?;
        let state = read_state(&mut self.state, root, STATE_FILE, vault_uid, cached)
            .map_err(|cause| invalid(STATE_FILE, &cause))?;
        let check = |bytes: Vec<u8>, _| RecallState::check_marker(&bytes, vault_uid);
        let marker = present(self.marker.get(root, MARKER_FILE, MARKER_BYTES, check))
            .map_err(|cause| invalid(MARKER_FILE, &cause))?;
        let controls = match state {
            None if copies.is_empty() && marker.is_none() => return Ok(empty(vault_uid)),
            None if copies.len() < BOTH_SIDES => return Err(invalid(STATE_FILE, "is missing")),
            state => self.merge(state.unwrap_or_else(|| empty(vault_uid)), copies),
        };
        if marker.is_none() && *controls.state != RecallState::empty(vault_uid) {
            return Err(invalid(MARKER_FILE, "is missing"));
        }
        Ok(controls)
    }

    fn read_copies(&mut self, root: &Root, vault_uid: &str) -> Result<Vec<(String, Arc<Controls>)>> {
        let stamp = root.settled_stamp(".", SystemTime::now());
        if stamp.is_some() && stamp == self.without_copies {
            return Ok(Vec::new());
        }
        let files = copies_in(root)?;
        self.without_copies = stamp.filter(|_| files.is_empty() && platform::is_local(root.path()));
        self.copies.retain(|file, _| files.contains(file));
        let mut copies = Vec::new();
        for file in files {
            let read = read_state(self.copies.entry(file.clone()).or_default(), root, &file, vault_uid, None);
            let copy = read.map_err(|cause| {
                let message = format!(
                    "{} {cause}. It is a conflict copy of the record of what was forgotten, so recall stays off until you mend it or move it away",
                    root.absolute(&file).display()
                );
                Error::new(ErrorCode::InvalidState, message)
            })?;
            copies.extend(copy.map(|copy| (file, copy)));
        }
        Ok(copies)
    }

    fn merge(&mut self, own: Arc<Controls>, copies: Vec<(String, Arc<Controls>)>) -> Arc<Controls> {
        if copies.is_empty() {
            self.merged = None;
            return own;
        }
        let versions = copies.iter().map(|(file, copy)| (file.clone(), copy.revision));
        let versions: Versions = versions.chain([(STATE_FILE.to_owned(), own.revision)]).collect();
        self.merged.take_if(|(merged, _)| *merged != versions);
        let (_, merged) = self.merged.get_or_insert_with(|| {
            let mut state = own.state.clone();
            copies.iter().for_each(|(_, copy)| state.merge(&copy.state));
            let copies = copies.into_iter().map(|(file, _)| file).collect();
            (versions, Controls { copies, revision: own.revision, ..Controls::new(state, None) }.into())
        });
        Arc::clone(merged)
    }
}

/// What is wrong with one version of the state, if anything.
pub(super) fn fault_of(root: &Root, file: &str, vault_uid: &str) -> Option<String> {
    read_state(&mut StateFile::default(), root, file, vault_uid, None).err()
}

fn empty(vault_uid: &str) -> Arc<Controls> {
    Controls::new(RecallState::empty(vault_uid), None).into()
}

fn read_state(
    known: &mut StateFile,
    root: &Root,
    file: &str,
    vault_uid: &str,
    cached: Option<&Controlled>,
) -> Result<Option<Arc<Controls>>, String> {
    let parse = |bytes: Vec<u8>, hash| match cached.filter(|cached| cached.source == Some(hash)) {
        Some(cached) => Ok(Controls::known(cached.clone(), bytes).into()),
        None => Ok(Controls::new(RecallState::parse(&bytes, vault_uid)?, Some(hash)).into()),
    };
    present(known.get(root, file, limits::RECALL_STATE_BYTES, parse))
}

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
