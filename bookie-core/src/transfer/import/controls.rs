//! Carries over what the source forgot or superseded, and the outside results that it registered.

use std::path::Path;

use foldhash::HashSet;

use super::files;
use super::haul::{Fault, Haul};
use super::here::Here;
use super::history::{History, Revision};
use super::matching::Matches;
use super::pi_notes::mended_uid;
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::limits;
use crate::format::recall_state::{
    Control, ControlTarget, Disposition, MARKER_FILE, RecallState, RecordVersion, Registration, STATE_FILE,
};
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::memory::home::PROJECT_PATH;
use crate::store::lock::WriteLock;
use crate::store::root::{ReadFailure, Root};
use crate::vault::controls::version_of;
use crate::vault::sidecar;
use crate::vault::view::View;

/// A vault's sidecar, with its invalid UIDs mended.
#[derive(Default)]
pub(super) struct SourceControls {
    revision: Revision,
    rows: Vec<Control>,
    registrations: Vec<Registration>,
    forgotten: HashSet<Uid>,
    pub history: History,
}

impl SourceControls {
    pub(super) fn read(root: &Path, vault_uid: &str) -> Result<Self> {
        // In the order in which a vault reads them, and for the same reason.
        let copies = sidecar::copies_in(&Root::open(root, true).during("open", root)?)?;
        let read_copy = |copy: &String| read_state(&files::below(root, copy), vault_uid, true).transpose();
        let copies = copies.iter().filter_map(read_copy).collect::<Result<Vec<_>>>()?;
        let is_unused = copies.is_empty() && !files::below(root, MARKER_FILE).exists();
        let may_be_missing = is_unused || copies.len() >= sidecar::BOTH_SIDES;
        let mut state = match read_state(&files::below(root, STATE_FILE), vault_uid, may_be_missing)? {
            None if is_unused => return Ok(Self::default()),
            state => state.unwrap_or_else(|| RecallState::empty(vault_uid)),
        };
        copies.iter().for_each(|copy| state.merge(copy));
        let forgets = state.controls.iter().filter(|row| row.disposition == Disposition::Suppressed);
        Ok(Self {
            revision: Revision { vault: vault_uid.to_owned(), sequence: state.sequence },
            forgotten: forgets.filter_map(Control::concept_uid).collect(),
            rows: state.controls,
            registrations: state.registrations,
            history: History::default(),
        })
    }

    pub(super) fn forgets(&self, uid: Uid) -> bool {
        self.forgotten.contains(&uid)
    }

    /// The records that a control names a replacement for.
    pub(super) fn superseded(&self) -> impl Iterator<Item = Uid> {
        self.rows.iter().filter(|row| row.disposition == Disposition::Superseded).filter_map(Control::concept_uid)
    }

    /// Rises with each forget and each restore.
    pub(super) fn sequence(&self) -> u64 {
        self.revision.sequence
    }

    /// If `first` is forgotten, so is `second`.
    pub(super) fn extend_forget(&mut self, first: Uid, second: Uid) {
        if self.forgets(first) {
            self.forgotten.insert(second);
        }
    }
}

fn read_state(file: &Path, vault_uid: &str, may_be_missing: bool) -> Result<Option<RecallState>> {
    let damaged = |cause: String| {
        let advice = "It records what was forgotten, so restore it from a backup before you import";
        Error::new(ErrorCode::InvalidState, format!("{}: {cause}. {advice}", file.display()))
    };
    let bytes = match files::bytes(file, limits::RECALL_STATE_BYTES) {
        Err(ReadFailure::Missing) if may_be_missing => return Ok(None),
        read => read.map_err(|failure| damaged(Fault::from(failure).reason))?,
    };
    let mut state: RecallState =
        serde_json::from_slice(&bytes).map_err(|error| damaged(format!("it is damaged at line {}", error.line())))?;
    for row in &mut state.controls {
        let target = if let ControlTarget::Concept { uid } = &mut row.target { Some(uid) } else { None };
        for uid in target.into_iter().chain(row.replacement.as_mut().map(|version| &mut version.uid)) {
            *uid = mended_uid(uid).to_string();
        }
    }
    RecallState::parse(&state.to_bytes(), vault_uid).map(Some).map_err(|cause| damaged(format!("it {cause}")))
}

/// A control that lacks the memory's Project, which may not exist yet.
struct Row {
    target: ControlTarget,
    replacement: Option<RecordVersion>,
    disposition: Disposition,
    other_project: Option<RecordVersion>,
}

#[derive(Default)]
pub(super) struct NewControls {
    rows: Vec<Row>,
    registrations: Vec<Registration>,
    history: History,
    /// How many notes with text they forget.
    pub forgotten: usize,
}

impl NewControls {
    pub(super) fn plan(haul: &Haul, here: &Here, matches: &Matches) -> Self {
        let (theirs, ours, mut new) = (&haul.controls, &here.controls, Self::default());
        let concept = |uid: Uid| ControlTarget::Concept { uid: uid.to_string() };
        let is_elsewhere = |row: &&Control| haul.keeps_projects && row.project.path != PROJECT_PATH;
        let projects: foldhash::HashMap<_, _> =
            theirs.rows.iter().filter(is_elsewhere).map(|row| (row.concept_uid(), &row.project)).collect();
        let other_project = |uid| projects.get(&Some(uid)).map(|&project| project.clone());

        let was_restored = |theirs_uid: Uid, ours_uid: Uid| {
            let began_here =
                |from: &Revision| from.vault == ours.revision.vault && from.sequence < ours.revision.sequence;
            ours.history.forgets.contains_key(&ours_uid.to_string())
                || theirs.history.forgets.get(&theirs_uid.to_string()).is_some_and(began_here)
        };
        let mut forgets: Vec<(Uid, Uid)> =
            theirs.forgotten.iter().filter_map(|&uid| Some((uid, matches.place_of(uid)?.uid))).collect();
        forgets.retain(|&(theirs, ours)| !was_restored(theirs, ours));
        forgets.extend(matches.erased.iter().chain(&matches.new_tombstones).map(|&uid| (uid, uid)));
        forgets.sort();
        for (their_uid, uid) in forgets.into_iter().filter(|(_, uid)| !ours.forgets(*uid)) {
            if new.history.forgets.insert(uid.to_string(), theirs.revision.clone()).is_none() {
                new.forgotten += usize::from(!matches.new_tombstones.contains(&uid));
                let (disposition, other_project) = (Disposition::Suppressed, other_project(their_uid));
                new.rows.push(Row { target: concept(uid), replacement: None, disposition, other_project });
            }
        }

        let known = identities(&ours.rows);
        for row in &theirs.rows {
            let target = match row.concept_uid().map(|uid| matches.place_of(uid)) {
                None => row.target.clone(),
                Some(Some(place)) if row.disposition == Disposition::Superseded => concept(place.uid),
                Some(_) => continue,
            };
            let replacement = row.replacement.clone().map(|version| {
                match Uid::parse(&version.uid).and_then(|uid| matches.place_of(uid)) {
                    Some(place) => RecordVersion { path: place.path, uid: place.uid.to_string(), ..version },
                    None => version,
                }
            });
            if !known.contains(&identity(&target, row.disposition)) {
                let other_project = row.concept_uid().and_then(other_project);
                new.rows.push(Row { target, replacement, disposition: row.disposition, other_project });
            }
        }
        let registered: HashSet<&str> = ours.registrations.iter().map(|row| row.id.as_str()).collect();
        new.registrations = theirs.registrations.iter().filter(|row| !registered.contains(&*row.id)).cloned().collect();
        for row in &mut new.registrations {
            let class = Some(&*row.sensitivity).filter(|_| !haul.excluded_classes.contains(&row.sensitivity));
            row.sensitivity = Sensitivity::named(class).to_string();
        }
        new
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.registrations.is_empty()
    }

    pub(super) fn write(&self, lock: &WriteLock, view: &View, memory_folder: &Path) -> Result<()> {
        let (project, _) = view.catalog().at_path(PROJECT_PATH).ok_or_else(|| {
            let file = view.root.absolute(PROJECT_PATH);
            Error::new(ErrorCode::InvalidVault, format!("{} is missing or broken; mend it first", file.display()))
        })?;
        let project = version_of(project);
        view.controls()?.update(lock, &view.root, |state| {
            // Another import may have run since the plan was made.
            let mut known = identities(&state.controls);
            let rows = self.rows.iter().filter(|row| known.insert(identity(&row.target, row.disposition)));
            state.controls.extend(rows.map(|row| Control {
                target: row.target.clone(),
                disposition: row.disposition,
                replacement: row.replacement.clone(),
                project: row.other_project.as_ref().unwrap_or(&project).clone(),
            }));
            let mut ids: HashSet<String> = state.registrations.iter().map(|row| row.id.clone()).collect();
            let registrations = self.registrations.iter().filter(|row| ids.insert(row.id.clone()));
            state
                .registrations
                .extend(registrations.map(|row| Registration { project: project.clone(), ..row.clone() }));
        })?;
        self.history.append(lock, memory_folder)
    }
}

fn identity(target: &ControlTarget, disposition: Disposition) -> (String, bool) {
    let (ControlTarget::Concept { uid: id } | ControlTarget::Producer { registration_id: id }) = target;
    (id.clone(), disposition == Disposition::Suppressed)
}

fn identities(rows: &[Control]) -> HashSet<(String, bool)> {
    rows.iter().map(|row| identity(&row.target, row.disposition)).collect()
}
