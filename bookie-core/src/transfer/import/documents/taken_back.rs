//! Keeps out what the owner forgot or corrected, wherever the source has put it since and however it is worded now.

use foldhash::{HashMap, HashSet};

use super::document::{Document, Piece};
use super::known::{Known, Note};
use super::resemblance::{Overlap, Resemblance, words_of};
use crate::index::entry::text_key;
use crate::recall::quotes;
use crate::vault::withdrawn::hashes_of;

const ALIKE_IN_ONE_FILE: f32 = 0.5;
const ALIKE_ELSEWHERE: f32 = 0.7;
/// Fewer words turn up together in any long text.
const FEWEST_CONTAINED: usize = 12;

/// A list of facts can become part of a longer text, and would bring a forgotten fact along.
pub(super) fn drop_lines(documents: &mut [Document], known: &Known) {
    let each = known.notes.iter().filter(|note| note.is_owners()).filter_map(|note| match &note.from {
        _ if note.is_erased => Some((None, note.key)),
        from => from.as_ref().filter(|from| from.item).map(|from| (Some(&*from.file), note.key)),
    });
    let keys: HashSet<(Option<&str>, u64)> = each.collect();
    for Document { place, drafts, .. } in documents.iter_mut().filter(|_| !keys.is_empty()) {
        let is_kept = |line: &&str| {
            let key = text_key(line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t-*+.".contains(c)));
            line.trim().is_empty() || [None, Some(&**place)].iter().all(|&file| !keys.contains(&(file, key)))
        };
        drafts.retain_mut(|draft| {
            if draft.is_item || !draft.text.contains('\n') || draft.text.lines().all(|line| is_kept(&line)) {
                return true;
            }
            draft.text = Vec::from_iter(draft.text.lines().filter(is_kept)).join("\n").trim().to_owned();
            draft.text.lines().any(|line| !line.is_empty() && !line.starts_with('#'))
        });
    }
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
    unclaimed: HashMap<usize, String>,
    by_words: Resemblance,
    /// Of an erased note there are only the hashes of its runs of words.
    by_runs: Resemblance,
}

impl<'a> TakenBack<'a> {
    pub(super) fn new(known: &'a Known, unclaimed: &[usize]) -> Self {
        let owners = || known.notes.iter().enumerate().filter(|(_, note)| note.is_owners());
        let mut by_key: HashMap<u64, Vec<usize>> = HashMap::default();
        owners()
            .filter(|(_, note)| note.is_forgotten)
            .for_each(|(at, note)| by_key.entry(note.key).or_default().push(at));
        let texts =
            unclaimed.iter().filter(|&&at| known.notes[at].is_owners()).map(|&at| (at, known.text(&known.notes[at])));
        let texts = Vec::from_iter(texts);
        let by_runs = owners().filter(|(_, note)| note.is_erased && !note.is_outdated).filter_map(|(at, note)| {
            let mut hashes = hashes_of(&known.concept(note)?);
            hashes.sort_unstable();
            Some((at, hashes))
        });
        let by_words = texts.iter().map(|(at, text)| (*at, words_of(text))).collect();
        Self { known, by_key, by_words, by_runs: by_runs.collect(), unclaimed: texts.into_iter().collect() }
    }

    pub(super) fn verdict(&self, piece: &Piece) -> Option<Verdict> {
        let (notes, text) = (&self.known.notes, &piece.draft.text);
        // "Likes tea" under another name is another fact.
        let means_the_same = |&at: &usize| {
            let is_elsewhere = notes[at].head().is_some_and(|from| from.item && from.section != piece.draft.section);
            !is_elsewhere || self.unclaimed.contains_key(&at)
        };
        if !self.by_key.is_empty()
            && self.by_key.get(&text_key(text)).is_some_and(|same| same.iter().any(means_the_same))
        {
            return Some(Verdict::Same);
        }
        let near = if self.by_words.is_empty() { Vec::new() } else { self.by_words.nearest(&words_of(text)) };
        if near.iter().any(|(at, _)| text.lines().all(|line| self.unclaimed[at].contains(line.trim()))) {
            return Some(Verdict::Same);
        }
        let by_runs = || {
            let runs = (!self.by_runs.is_empty()).then(|| quotes::of_text(text))?;
            self.by_runs.nearest(&runs).into_iter().find(|(_, overlap)| 2 * overlap.shared >= overlap.new)
        };
        let like = near.into_iter().find(|&(at, overlap)| is_variant(piece, &notes[at], overlap));
        like.or_else(by_runs).map(|(at, _)| Verdict::Like(at))
    }
}

/// Reworded, cut from the old text, or grown around it.
fn is_variant(piece: &Piece, old: &Note, overlap: Overlap) -> bool {
    let is_in_one_file = old.from.as_ref().is_some_and(|from| from.file == piece.document.place);
    let is_most_of = |count: usize| 4 * overlap.shared >= 3 * count;
    overlap.likeness() >= if is_in_one_file { ALIKE_IN_ONE_FILE } else { ALIKE_ELSEWHERE }
        || (is_in_one_file && is_most_of(overlap.new))
        || (overlap.old >= FEWEST_CONTAINED && is_most_of(overlap.old))
}
