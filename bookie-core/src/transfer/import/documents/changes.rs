//! The files that an import of documents writes, and its report. A dry run is this alone.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde_json::json;

use super::document::{Piece, first_uid};
use super::heritage::Heritage;
use super::known::{Known, Note};
use super::pairing::{Fate, Pairing, origin};
use super::places::Places;
use crate::format::digest::Digest;
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::host::Host;
use crate::memory::new_note::note_path;
use crate::transfer::import::haul::Origin;
use crate::transfer::import::{Imported, Skipped};

const OUTLIVED: &str =
    "it is gone, like all that came with it, so its notes stay; to drop them, import an empty file at its path";

pub(super) struct Addition<'a> {
    pub piece: Piece<'a>,
    pub uid: Uid,
    pub path: String,
    pub class: Sensitivity,
    pub inherits_pin: bool,
    pub replaces: Option<&'a Note>,
}

pub(super) enum Step<'a> {
    /// It takes the piece's fields.
    Follow(Piece<'a>),
    /// It only learns where its text is.
    Trace(Option<Piece<'a>>),
    Leave,
    Outlive,
    Narrow,
}

/// A change to a note that keeps its text.
pub(super) struct Amendment<'a> {
    pub note: &'a Note,
    pub step: Step<'a>,
    /// No import widens a class.
    pub class: Sensitivity,
}

#[derive(Default)]
pub(super) struct Changes<'a> {
    pub additions: Vec<Addition<'a>>,
    pub amendments: Vec<Amendment<'a>>,
    /// Something waits for the owner, who may act without a change to the source.
    pub has_open_points: bool,
    /// For this report, and not for the next.
    pub said_once: Vec<Skipped>,
}

impl<'a> Changes<'a> {
    pub(super) fn new(
        pairing: &Pairing<'a>,
        known: &'a Known,
        places: &Places,
        host: &Host,
        report: &mut Imported,
    ) -> Self {
        let heritage = Heritage::of(pairing, known);
        let mut planner = Planner { known, heritage, host, report, uids: HashSet::default(), changes: Self::default() };
        for &(piece, fate) in &pairing.fates {
            match fate {
                Fate::New => planner.add(piece, None),
                Fate::Replaces(at) => planner.add(piece, Some(&known.notes[at])),
                Fate::Is(at) => planner.keep(&known.notes[at], piece),
                Fate::Repeats(_) => planner.report.already_present += 1,
                Fate::IsHeldBy(at) => planner.leave_open(&piece, held_back(&known.notes[at])),
            }
        }
        planner.settle_unclaimed(pairing, places);
        planner.narrow(pairing);
        // Once a note is replaced, the next run no longer sees what its other parts inherit from it.
        planner.changes.additions.sort_by_key(|new| new.replaces.is_some());
        planner.changes
    }

    pub(super) fn is_empty(&self) -> bool {
        self.additions.is_empty() && self.amendments.is_empty()
    }
}

struct Planner<'a, 'call> {
    known: &'a Known,
    heritage: Heritage<'a>,
    host: &'call Host,
    report: &'call mut Imported,
    uids: HashSet<Uid>,
    changes: Changes<'a>,
}

impl<'a> Planner<'a, '_> {
    fn add(&mut self, piece: Piece<'a>, replaces: Option<&'a Note>) {
        let known = self.known;
        let uid =
            free_uid(&piece, replaces, |uid| known.find(uid).is_none() && !known.forgets(uid) && self.uids.insert(uid));
        let path = note_path(&piece.title(), uid, self.host.local(piece.at()).date());
        if known.is_broken_at(uid, &path) {
            return self.leave_open(&piece, format!("its note {uid} cannot be read; mend that, and import again"));
        }
        let mut class = replaces.map_or(piece.document.class, |old| old.class.max(piece.document.class));
        if let Some(narrower) = self.heritage.narrower(&piece, class) {
            class = narrower.class;
            let reason = format!("this text was taken as {class}, because {} says much the same", narrower.uid);
            self.changes.said_once.push(piece.skipped(reason));
        }
        let inherits_pin = self.heritage.pins(&piece);
        self.changes.additions.push(Addition { piece, uid, path, class, inherits_pin, replaces });
        *(if replaces.is_some() { &mut self.report.updated } else { &mut self.report.added }) += 1;
    }

    fn leave_open(&mut self, piece: &Piece, reason: String) {
        self.changes.has_open_points = true;
        self.report.skipped.push(piece.skipped(reason));
    }

    fn keep(&mut self, note: &'a Note, piece: Piece<'a>) {
        let (class, from) = (note.class.max(piece.document.class), note.from.as_deref().filter(|_| !note.is_adopted));
        let place = (&*piece.document.place, &*piece.draft.section, piece.draft.is_item);
        let is_traced = from.is_some_and(|from| !from.outlived && (&*from.file, &*from.section, from.item) == place);
        let follows = !(note.is_forgotten || note.is_corrected) && note.text == piece.text;
        let is_level = from.is_some_and(|from| from.digest == piece.digest) && note.is_retired == piece.is_superseded();
        if !note.is_erased && (!is_traced || (follows && !is_level) || class != note.class) {
            let step = if follows { Step::Follow(piece) } else { Step::Trace(Some(piece)) };
            self.changes.amendments.push(Amendment { note, step, class });
        }
        // To be adopted is no change to what a note says.
        let differs = class != note.class || note.is_retired != piece.is_superseded() || (from.is_some() && !is_level);
        *(if follows && differs { &mut self.report.updated } else { &mut self.report.already_present }) += 1;
    }

    fn settle_unclaimed(&mut self, pairing: &Pairing, places: &Places) {
        for &at in &pairing.unclaimed {
            let note = &self.known.notes[at];
            let step = match pairing.leaving.contains(&at) {
                true => Some(Step::Leave),
                false if pairing.outlived.contains(&at) => Some(Step::Outlive),
                false => (note.is_adopted && note.is_owners() && !note.is_erased).then_some(Step::Trace(None)),
            };
            self.changes.amendments.extend(step.map(|step| Amendment { note, step, class: note.class }));
        }
        self.report.removed = pairing.leaving.len();
        let outlived = pairing.outlived.iter().filter_map(|&at| places.file(&origin(self.known, at).file));
        self.changes.said_once.extend(outlived.map(|file| Origin::file(&file).because(OUTLIVED)));
    }

    /// A copy of a text, and the owner's correction of it, are as private as its source says.
    fn narrow(&mut self, pairing: &Pairing) {
        let (notes, mut narrowed) = (&self.known.notes, BTreeMap::new());
        for &(piece, fate) in &pairing.fates {
            let (Fate::Is(at) | Fate::Repeats(Some(at)) | Fate::IsHeldBy(at)) = fate else { continue };
            let versions = std::iter::successors(Some(at), |&at| notes[at].corrected_by).take(notes.len());
            for at in versions.filter(|&at| notes[at].class < piece.document.class && !notes[at].is_erased) {
                narrowed.entry(at).or_insert(piece.document.class);
            }
        }
        // A second amendment of a note would undo the first.
        for change in &mut self.changes.amendments {
            let class = self.known.find(change.note.uid).and_then(|at| narrowed.remove(&at));
            change.class = class.unwrap_or(change.class).max(change.class);
        }
        let rest = narrowed.into_iter().map(|(at, class)| Amendment { note: &notes[at], step: Step::Narrow, class });
        self.changes.amendments.extend(rest);
    }
}

/// The same on any machine, so that two which import one file agree.
fn free_uid(piece: &Piece, replaces: Option<&Note>, mut is_free: impl FnMut(Uid) -> bool) -> Uid {
    let date = piece.document.fields.date.as_ref().map(|(iso, _)| &**iso);
    let mut uid = first_uid(&piece.draft.title, &piece.draft.text, date);
    while !is_free(uid) {
        let before = replaces.map(|old| old.uid.to_string()).unwrap_or_default();
        uid = Uid::derived(uid.prefix(), Digest::of(format!("{uid} {before} {}", json!(piece.digest))));
    }
    uid
}

fn held_back(note: &Note) -> String {
    let (done, remedy) = match note {
        Note { is_erased: true, .. } => ("erased", "save it with `bookie remember`"),
        Note { is_forgotten: true, .. } => ("forgot", "restore that note and import again"),
        _ => ("corrected", "give the file and your note the same text"),
    };
    format!("this seems to be a new version of {}, which you {done}; if you want it, {remedy}", note.uid)
}
