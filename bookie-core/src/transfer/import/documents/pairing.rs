//! Decides which note, if any, each piece of the source is, and which notes the source has dropped.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::document::{Document, Piece};
use super::known::{Known, Note};
use super::places::Places;
use super::resemblance::{Resemblance, words_of};
use super::taken_back::{TakenBack, Verdict};
use crate::code::codebase::key;
use crate::format::imported::{Hash, ImportedFrom, slot};
use crate::index::entry::text_key;

const ALIKE: f32 = 0.5;

/// Each number is a note's place among the known.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    New,
    /// That note has its text.
    Is(usize),
    /// It is that note's next version.
    Replaces(usize),
    /// Another note or piece says the same, or did before the owner took it back.
    Repeats(Option<usize>),
    /// The owner has taken back that note, which this would be the next version of.
    IsHeldBy(usize),
}

/// Which of an import's sources a file belongs to, whether it exists or not.
pub(super) type SourceOf<'a> = &'a dyn Fn(&str) -> Option<&'static str>;

pub(super) struct Pairing<'a> {
    known: &'a Known,
    /// The narrowest class first, so that it counts for a text that two files have.
    pub fates: Vec<(Piece<'a>, Fate)>,
    /// The latest notes of the files that were read or are gone, as long as no piece is one.
    pub unclaimed: BTreeSet<usize>,
    /// Those of them that leave recall.
    pub leaving: BTreeSet<usize>,
    /// Those that stay from now on, though their files are gone.
    pub outlived: BTreeSet<usize>,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(documents: &'a [Document], known: &'a Known, places: &Places, source_of: SourceOf) -> Self {
        let heads = || known.notes.iter().enumerate().filter_map(|(at, note)| Some((at, &*note.head()?.file)));
        let read: HashMap<&str, &Document> = documents.iter().map(|it| (&*it.place, it)).collect();
        let mut gone: HashSet<&str> = heads().map(|(_, file)| file).filter(|file| !read.contains_key(file)).collect();
        gone.retain(|file| places.is_gone(file));
        let mut fates = Vec::from_iter(documents.iter().flat_map(Document::pieces).map(|piece| (piece, Fate::New)));
        fates.sort_by_key(|(piece, _)| Reverse(piece.document.class));
        let unclaimed =
            heads().filter(|(_, file)| read.contains_key(file) || gone.contains(file)).map(|it| it.0).collect();
        let mut pairing = Self { known, fates, unclaimed, leaving: BTreeSet::new(), outlived: BTreeSet::new() };

        pairing.claim(|_| true, |file, section, text| key((file, section, text)));
        pairing.claim(|_| true, |file, _, text| key((file, text)));
        // The owner's word on a note stays with its file, or an edit there would pass for a new text.
        pairing.claim(
            |note| !note.is_owners() || note.head().is_some_and(|it| gone.contains(&*it.file)),
            |_, _, text| key(text),
        );
        pairing.claim_corrections();

        // A file of which at least half has turned up in another was renamed.
        let mut balance: HashMap<&str, isize> = HashMap::default();
        for (at, file) in heads().filter(|&(at, file)| gone.contains(file) && !known.notes[at].is_retired) {
            *balance.entry(file).or_default() += if pairing.unclaimed.contains(&at) { -1 } else { 1 };
        }
        let is_renamed = |file: &str| balance.get(file).is_some_and(|&balance| balance >= 0);
        // A source of which no earlier file is left may be an inbox, or one that the owner has moved on from.
        let in_use = heads().filter(|(_, file)| !balance.is_empty() && (!gone.contains(file) || is_renamed(file)));
        let in_use: HashSet<&str> = in_use.filter_map(|(_, file)| source_of(file)).collect();
        for &at in pairing.unclaimed.iter().filter(|&&at| known.notes[at].is_current() && !known.notes[at].is_owners())
        {
            let ImportedFrom { file, outlived, .. } = origin(known, at);
            let leaves = match read.get(&**file) {
                Some(document) => !document.is_partial,
                None => is_renamed(file) || (!outlived && source_of(file).is_some_and(|it| in_use.contains(it))),
            };
            if leaves {
                pairing.leaving.insert(at);
            } else if gone.contains(&**file) && !outlived && source_of(file).is_some() {
                pairing.outlived.insert(at);
            }
        }
        if pairing.fates.iter().any(|&(_, fate)| fate == Fate::New) {
            pairing.follow_edits();
            pairing.find_repeats();
        }
        pairing
    }

    /// Pairs those whose file, section and text give the same key.
    fn claim(&mut self, may_claim: impl Fn(&Note) -> bool, key_of: impl Fn(&str, &str, Hash) -> u64) {
        let (known, mut by_key) = (self.known, HashMap::<u64, Vec<usize>>::default());
        for &at in self.unclaimed.iter().filter(|&&at| may_claim(&known.notes[at])) {
            let ImportedFrom { file, section, text, .. } = origin(known, at);
            by_key.entry(key_of(file, section, *text)).or_default().push(at);
        }
        by_key.values_mut().for_each(|same| same.sort_by_key(|&at| !known.notes[at].is_retired));
        let is_needed = !by_key.is_empty();
        for (piece, fate) in self.fates.iter_mut().filter(|(_, fate)| is_needed && *fate == Fate::New) {
            let same = by_key.get_mut(&key_of(&piece.document.place, &piece.draft.section, piece.text));
            if let Some(at) = same.and_then(Vec::pop) {
                *fate = Fate::Is(at);
                self.unclaimed.remove(&at);
            }
        }
    }

    /// Once the source says what the owner's correction or edit does, that follows the source again.
    fn claim_corrections(&mut self) {
        let known = self.known;
        let each = (0..known.notes.len()).filter(|&at| known.notes[at].is_current()).filter_map(|at| {
            let mut versions = std::iter::successors(Some(at), |&at| known.earlier(at)).take(known.notes.len());
            let head =
                versions.find(|&at| known.notes[at].from.is_some()).filter(|head| self.unclaimed.contains(head))?;
            known.notes[head].is_owners().then(|| ((&*origin(known, head).file, known.notes[at].text), (at, head)))
        });
        let mut corrections: HashMap<(&str, Hash), (usize, usize)> = each.collect();
        for (piece, fate) in self.fates.iter_mut().filter(|(_, fate)| *fate == Fate::New) {
            if let Some((at, head)) = corrections.remove(&(&*piece.document.place, piece.text)) {
                *fate = Fate::Is(at);
                self.unclaimed.remove(&head);
            }
        }
    }

    /// A section's new text follows its old one. Any other goes by its words.
    fn follow_edits(&mut self) {
        let (known, notes) = (self.known, &self.known.notes);
        let taken_back = TakenBack::new(known, self.unclaimed.iter().copied());
        let mut by_slot = HashMap::<Hash, Vec<usize>>::default();
        for &at in self.unclaimed.iter().rev().filter(|&&at| notes[at].is_owners() || self.leaving.contains(&at)) {
            by_slot.entry(origin(known, at).slot()).or_default().push(at);
        }
        for (at, note) in notes.iter().enumerate().filter(|(_, note)| !note.is_outdated) {
            note.erased_slot.into_iter().for_each(|slot| by_slot.entry(slot).or_default().insert(0, at));
        }
        for (piece, fate) in self.fates.iter_mut().filter(|(_, fate)| *fate == Fate::New) {
            let same_slot = (!piece.draft.is_item && !by_slot.is_empty())
                .then(|| slot(&piece.document.place, &piece.draft.section, false));
            let before = same_slot.and_then(|slot| by_slot.get_mut(&slot)?.pop());
            *fate = match (taken_back.verdict(piece), before) {
                (Some(Verdict::Same), _) => Fate::Repeats(None),
                (Some(Verdict::Like(at)), _) => Fate::IsHeldBy(at),
                (None, Some(at)) if notes[at].is_owners() => Fate::IsHeldBy(at),
                (None, Some(at)) => Fate::Replaces(at),
                (None, None) => Fate::New,
            };
            if let Fate::Replaces(at) = *fate {
                self.leaving.remove(&at);
            }
        }
        let leaving: Resemblance = self.leaving.iter().map(|&at| (at, words_of(&known.text(&notes[at])))).collect();
        for (piece, fate) in self.fates.iter_mut().filter(|(_, fate)| !leaving.is_empty() && *fate == Fate::New) {
            let mut near = leaving.nearest(&words_of(&piece.draft.text)).into_iter();
            if let Some((at, _)) = near.find(|(at, overlap)| overlap.likeness() >= ALIKE && self.leaving.remove(at)) {
                *fate = Fate::Replaces(at);
            }
        }
    }

    /// What the owner has saved too, and what a copy of its file has brought.
    fn find_repeats(&mut self) {
        let (notes, mut by_key, mut by_digest) = (&self.known.notes, HashMap::default(), HashMap::default());
        let claimed = self.fates.iter().filter_map(|(piece, fate)| match *fate {
            Fate::Is(at) => Some((at, Some(piece.digest))),
            Fate::Replaces(at) => Some((at, None)),
            _ => None,
        });
        let claimed: HashMap<usize, Option<Hash>> = claimed.collect();
        for (at, note) in notes.iter().enumerate().filter(|(at, _)| !self.leaving.contains(at)) {
            match note.head().filter(|_| !note.is_retired || claimed.contains_key(&at)) {
                Some(from) => by_digest.extend(claimed.get(&at).unwrap_or(&Some(from.digest)).map(|it| (it, Some(at)))),
                None if note.is_current() => drop(by_key.insert(note.key, Some(at))),
                None => {}
            }
        }
        for (piece, fate) in self.fates.iter_mut().filter(|(_, fate)| matches!(fate, Fate::New | Fate::IsHeldBy(_))) {
            let saved = || (!by_key.is_empty()).then(|| by_key.get(&text_key(&piece.draft.text)))?;
            match by_digest.get(&piece.digest).or_else(saved) {
                Some(&same) => *fate = Fate::Repeats(same),
                None if *fate == Fate::New => drop(by_digest.insert(piece.digest, None)),
                None => {}
            }
        }
    }
}

/// Of a note that is a head.
pub(super) fn origin(known: &Known, at: usize) -> &ImportedFrom {
    known.notes[at].from.as_deref().expect("only imported notes are paired")
}
