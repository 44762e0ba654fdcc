//! The files that an import of documents writes, and its report. A dry run is this alone.

use foldhash::{HashMap, HashSet};

use super::document::{Piece, first_uid};
use super::known::{Known, Note};
use super::pairing::{Fate, Pairing, origin};
use super::places::Places;
use crate::format::digest::Digest;
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::host::Host;
use crate::index::entry::text_key;
use crate::memory::new_note::note_path;
use crate::transfer::import::haul::Origin;
use crate::transfer::import::{Imported, Skipped};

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
        (places, host): (&Places, &Host),
        report: &mut Imported,
    ) -> Self {
        let (mut changes, mut uids, heritage) = (Self::default(), HashSet::default(), Heritage::of(pairing, known));
        for &(piece, fate) in &pairing.fates {
            let (class, origin) = (piece.document.class, || Origin::file(&piece.document.file));
            let replaces = match fate {
                Fate::New => None,
                Fate::Replaces(at) => Some(&known.notes[at]),
                Fate::Is(at) => {
                    let is_updated = changes.keep(&known.notes[at], piece);
                    *(if is_updated { &mut report.updated } else { &mut report.already_present }) += 1;
                    continue;
                }
                Fate::Repeats(same) => {
                    let wider = same.map(|at| &known.notes[at]).filter(|note| note.class < class && !note.is_erased);
                    changes.amendments.extend(wider.map(|note| Amendment { note, step: Step::Narrow, class }));
                    report.already_present += 1;
                    continue;
                }
                Fate::IsHeldBy(at) => {
                    changes.has_open_points = true;
                    report.skipped.push(origin().because(held_back(&piece, &known.notes[at])));
                    continue;
                }
            };
            let uid =
                free_uid(&piece, replaces, |uid| known.find(uid).is_none() && !known.forgets(uid) && uids.insert(uid));
            let path = note_path(&piece.title(), uid, host.local(piece.at()).date());
            if known.is_broken_at(uid, &path) {
                changes.has_open_points = true;
                report
                    .skipped
                    .push(origin().because(format!("its note {uid} here cannot be read; mend that, and import again")));
                continue;
            }
            let class = replaces.map_or(class, |old| old.class.max(class)).max(heritage.class(&piece));
            changes.additions.push(Addition { piece, uid, path, class, inherits_pin: heritage.pins(&piece), replaces });
            *(if replaces.is_some() { &mut report.updated } else { &mut report.added }) += 1;
        }
        for &at in &pairing.unclaimed {
            let note = &known.notes[at];
            let step = match pairing.leaving.contains(&at) {
                true => Some(Step::Leave),
                false if pairing.outlived.contains(&at) => Some(Step::Outlive),
                false => (note.is_adopted && note.is_owners() && !note.is_erased).then_some(Step::Trace(None)),
            };
            changes.amendments.extend(step.map(|step| Amendment { note, step, class: note.class }));
        }
        report.removed = pairing.leaving.len();
        for file in pairing.outlived.iter().filter_map(|&at| places.file(&origin(known, at).file)) {
            let reason = "it is gone, like all that came with it, so its notes stay; to drop them, import an empty file at its path";
            changes.said_once.push(Origin::file(&file).because(reason));
        }
        changes
    }

    /// Returns whether that changes what the note says.
    fn keep(&mut self, note: &'a Note, piece: Piece<'a>) -> bool {
        let (class, from) = (note.class.max(piece.document.class), note.from.as_deref().filter(|_| !note.is_adopted));
        let place = (&*piece.document.place, &*piece.draft.section, piece.draft.is_item);
        let is_traced = from.is_some_and(|from| !from.outlived && (&*from.file, &*from.section, from.item) == place);
        let follows = !(note.is_forgotten || note.is_corrected) && note.text == piece.text;
        let is_level = from.is_some_and(|from| from.digest == piece.digest) && note.is_retired == piece.is_superseded();
        if !note.is_erased && (!is_traced || (follows && !is_level) || class != note.class) {
            let step = if follows { Step::Follow(piece) } else { Step::Trace(Some(piece)) };
            self.amendments.push(Amendment { note, step, class });
        }
        follows && (class != note.class || note.is_retired != piece.is_superseded() || (from.is_some() && !is_level))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.additions.is_empty() && self.amendments.is_empty()
    }
}

/// The same on any machine, so that two which import one file agree.
fn free_uid(piece: &Piece, replaces: Option<&Note>, mut is_free: impl FnMut(Uid) -> bool) -> Uid {
    let date = piece.document.fields.date.as_ref().map(|(iso, _)| &**iso);
    let mut uid = first_uid(&piece.draft.title, &piece.draft.text, date);
    while !is_free(uid) {
        let before = replaces.map(|old| old.uid.to_string()).unwrap_or_default();
        uid = Uid::derived(uid.prefix(), Digest::of(format!("{uid} {before}")));
    }
    uid
}

fn held_back(piece: &Piece, note: &Note) -> String {
    let what = if piece.draft.section.is_empty() {
        "a text of it".into()
    } else {
        format!("a text under {:?}", piece.draft.section)
    };
    let (done, remedy) = match note {
        Note { is_erased: true, .. } => ("erased", "save it with `bookie remember`"),
        Note { is_forgotten: true, .. } => ("forgot", "restore that and import again"),
        _ => ("corrected", "give the file and the note the same text"),
    };
    format!("{what} stays out, because you {done} {}, which it follows from; if you want it, {remedy}", note.uid)
}

/// What the owner gave to notes whose text now comes in anew, cut otherwise or from another file.
#[derive(Default)]
struct Heritage<'a> {
    class_by_file: HashMap<&'a str, Sensitivity>,
    class_by_key: HashMap<u64, Sensitivity>,
    pinned_by_file: HashMap<&'a str, String>,
}

impl<'a> Heritage<'a> {
    fn of(pairing: &Pairing, known: &'a Known) -> Self {
        let mut heritage = Self::default();
        let narrow = known.notes.iter().filter(|note| note.class > Sensitivity::Internal && note.is_current());
        narrow.for_each(|note| narrow_to(heritage.class_by_key.entry(note.key).or_insert(note.class), note.class));
        for &at in pairing.unclaimed.iter().filter(|&&at| known.notes[at].is_current()) {
            let (note, from) = (&known.notes[at], origin(known, at));
            // One fact that has a successor has handed its class to that.
            if !from.item || pairing.leaving.contains(&at) {
                narrow_to(heritage.class_by_file.entry(&from.file).or_insert(note.class), note.class);
            }
            if note.is_pinned && !from.item && !from.gave.pinned {
                heritage.pinned_by_file.entry(&from.file).or_default().push_str(&known.text(note));
            }
        }
        heritage
    }

    fn class(&self, piece: &Piece) -> Sensitivity {
        let by_key =
            (!self.class_by_key.is_empty()).then(|| self.class_by_key.get(&text_key(&piece.draft.text))).flatten();
        by_key.max(self.class_by_file.get(&*piece.document.place)).copied().unwrap_or(Sensitivity::Internal)
    }

    fn pins(&self, piece: &Piece) -> bool {
        let pinned = self.pinned_by_file.get(&*piece.document.place);
        pinned.is_some_and(|pinned| piece.draft.text.lines().all(|line| pinned.contains(line.trim())))
    }
}

fn narrow_to(class: &mut Sensitivity, other: Sensitivity) {
    *class = other.max(*class);
}
