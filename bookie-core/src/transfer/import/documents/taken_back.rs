//! Keeps out what the owner forgot or corrected, wherever the source has put it since and however it is worded now.

use foldhash::{HashMap, HashSet};

use super::document::{Document, Draft, Piece};
use super::known::{Known, Note};
use super::places::Places;
use super::resemblance::Resemblance;
use super::variants::{Variant, Variants};
use crate::format::imported::{self, Hash, slot};
use crate::format::page::bare;
use crate::format::record::texts;
use crate::index::entry::text_key;
use crate::recall::quotes::{self, Quotes};
use crate::transfer::import::Skipped;
use crate::transfer::import::haul::Origin;
use crate::vault::withdrawn::hashes_of;

/// A shorter line, such as the fence of a block of code, is in many texts.
const FEWEST_WORDS: usize = 3;

/// Facts and sections can become part of a longer text, and would bring along what is forgotten, or is for fewer models.
pub(super) fn drop_lines(documents: &mut [Document], known: &Known, places: &Places) -> Vec<Skipped> {
    let by_place: HashMap<&str, &Document> = documents.iter().map(|it| (&*it.place, it)).collect();
    // Under `None`, what no file may bring.
    let (mut by_file, mut as_they_are) = (HashMap::<Option<&str>, Quotes>::default(), HashSet::default());
    let mut texts_by_file = HashMap::default();
    for note in known.notes.iter().filter(|note| !note.is_outdated || note.is_forgotten) {
        let Some(from) = note.from.as_ref().filter(|_| !note.is_erased) else {
            if note.is_erased {
                by_file.entry(None).or_default().add(quotes_of(note, known), false);
            }
            // It may be the owner's correction, with which the source now agrees.
            as_they_are.extend([note.text].into_iter().chain(note.from.as_ref().map(|from| from.text)));
            continue;
        };
        let document = by_place.get(&*from.file);
        let is_narrowed = from.item && document.is_some_and(|it| note.class > it.class);
        if (note.is_owners() || is_narrowed) && (document.is_some() || places.is_gone(&from.file)) {
            as_they_are.extend([note.text, from.text]);
            let texts = texts_by_file.entry(&*from.file).or_insert_with(|| {
                HashSet::from_iter(document.iter().flat_map(|it| &it.drafts).map(|draft| Hash::of(&draft.text)))
            });
            if !texts.contains(&from.text) {
                by_file.entry(document.map(|_| &*from.file)).or_default().add(quotes_of(note, known), false);
            }
        }
    }
    let mut skipped = Vec::new();
    for Document { file, place, drafts, .. } in documents.iter_mut().filter(|_| !by_file.is_empty()) {
        let quotes = Vec::from_iter([None, Some(&**place)].into_iter().filter_map(|file| by_file.get(&file)));
        let may_be_merged =
            |it: &&mut Draft| !it.is_item && it.text.contains('\n') && !as_they_are.contains(&Hash::of(&it.text));
        for draft in drafts.iter_mut().filter(may_be_merged) {
            let lines = Vec::from_iter(draft.text.lines());
            let found = Vec::from_iter(quotes.iter().map(|quotes| quotes.are_on(&lines)));
            let is_kept = |at: usize| lines[at].starts_with('#') || found.iter().all(|repeats| !repeats[at]);
            let kept = Vec::from_iter((0..lines.len()).filter(|&at| is_kept(at)).map(|at| lines[at]));
            // With nothing else in it, it is that note, which the pairing finds out.
            if kept.len() < lines.len() && kept.iter().any(|line| !line.trim().is_empty() && !line.starts_with('#')) {
                draft.text = kept.join("\n").trim().to_owned();
                draft.drop_quote();
                let reason = "it was taken without the lines that repeat a note which you forgot, corrected or gave a narrower class";
                skipped.push(Origin::file(file).because(reason));
            }
        }
    }
    skipped
}

fn quotes_of(note: &Note, known: &Known) -> Vec<u64> {
    let text = known.text(note);
    let lines = text.lines().map(bare).filter(|line| line.split_whitespace().count() >= FEWEST_WORDS);
    let stored = note.is_erased.then(|| known.concept(note)).flatten().map(|tombstone| hashes_of(&tombstone));
    lines.map(text_key).chain(quotes::of_text(&text)).chain(stored.into_iter().flatten()).chain([note.key]).collect()
}

pub(super) enum Verdict {
    /// The very words. Nothing needs saying.
    Same,
    /// A variant of this note.
    Like(usize),
}

pub(super) struct TakenBack<'a> {
    known: &'a Known,
    by_key: HashMap<u64, Vec<usize>>,
    /// Those that no piece is, word for word.
    unclaimed: HashSet<usize>,
    variants: Variants<'a>,
    /// Of an erased note there are only hashes: of its runs of words, and of its text with a word left out.
    by_runs: Resemblance,
    by_near: HashMap<u64, usize>,
}

impl<'a> TakenBack<'a> {
    pub(super) fn new(known: &'a Known, unclaimed: impl Iterator<Item = usize>) -> Self {
        let unclaimed = Vec::from_iter(unclaimed.filter(|&at| known.notes[at].is_owners()));
        let (mut by_key, mut by_runs, mut by_near) =
            (HashMap::<u64, Vec<usize>>::default(), Vec::new(), HashMap::default());
        for (at, note) in known.notes.iter().enumerate().filter(|(_, note)| note.is_owners() && !note.is_current()) {
            by_key.entry(note.key).or_default().push(at);
            if let Some(tombstone) = (note.is_erased && !note.is_outdated).then(|| known.concept(note)).flatten() {
                let near = texts(tombstone.bookie_value(imported::NEAR_FIELD));
                by_near.extend(near.filter_map(|hex| Some((u64::from_str_radix(hex, 16).ok()?, at))));
                let mut runs = hashes_of(&tombstone);
                runs.sort_unstable();
                by_runs.push((at, runs));
            }
        }
        let variants = Variants::of(known, unclaimed.iter().copied());
        Self {
            known,
            by_key,
            by_near,
            by_runs: by_runs.into_iter().collect(),
            variants,
            unclaimed: unclaimed.into_iter().collect(),
        }
    }

    pub(super) fn verdict(&self, piece: &Piece) -> Option<Verdict> {
        let same = (!self.by_key.is_empty()).then(|| self.by_key.get(&text_key(&piece.draft.text))).flatten();
        let by_key = same.into_iter().flatten().find_map(|&at| self.of_same_words(piece, at));
        let by_words = || {
            self.variants.find(piece).map(|variant| match variant {
                Variant::PartOf(_) => Verdict::Same,
                Variant::Like(at) => Verdict::Like(at),
            })
        };
        by_key.or_else(by_words).or_else(|| self.erased_like(&piece.draft.text).map(Verdict::Like))
    }

    fn of_same_words(&self, piece: &Piece, at: usize) -> Option<Verdict> {
        let (note, Draft { section, is_item, .. }) = (&self.known.notes[at], piece.draft);
        match (note.head(), note.erased_slot) {
            (Some(from), _) if from.is_about_another_than(&piece.origin()) && !self.unclaimed.contains(&at) => None,
            // It may be another fact, but nothing is left to tell by.
            (_, Some(erased)) if *is_item && erased != slot("", section, true) => Some(Verdict::Like(at)),
            _ => Some(Verdict::Same),
        }
    }

    fn erased_like(&self, text: &str) -> Option<usize> {
        let by_near = (!self.by_near.is_empty()).then(|| quotes::without_some_words(text));
        by_near.iter().flatten().find_map(|hash| self.by_near.get(hash).copied()).or_else(|| {
            let near = self.by_runs.nearest(&(!self.by_runs.is_empty()).then(|| quotes::runs_in(text))?);
            let own = near.first().map(|_| quotes::of_text(text).len())?;
            near.into_iter().find(|(_, overlap)| 2 * overlap.shared >= overlap.old.min(own)).map(|(at, _)| at)
        })
    }
}
