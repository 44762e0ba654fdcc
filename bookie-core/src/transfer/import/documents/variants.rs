//! Whether a piece is some earlier note's text, cut otherwise or reworded.

use foldhash::HashMap;

use super::document::Piece;
use super::known::{Known, Note};
use super::resemblance::{Overlap, Resemblance, words_of};

const ALIKE_IN_ONE_FILE: f32 = 0.6;
const ALIKE_ELSEWHERE: f32 = 0.7;

/// Each has the note's place among the known.
#[derive(Clone, Copy)]
pub(super) enum Variant {
    /// The note has every line of it.
    PartOf(usize),
    Like(usize),
}

pub(super) struct Variants<'a> {
    known: &'a Known,
    texts: HashMap<usize, String>,
    by_words: Resemblance,
}

impl<'a> Variants<'a> {
    pub(super) fn of(known: &'a Known, notes: impl Iterator<Item = usize>) -> Self {
        let texts = Vec::from_iter(notes.map(|at| (at, known.text(&known.notes[at]))));
        let by_words = texts.iter().map(|(at, text)| (*at, words_of(text))).collect();
        Self { known, texts: texts.into_iter().collect(), by_words }
    }

    pub(super) fn find(&self, piece: &Piece) -> Option<Variant> {
        let text = Some(&piece.draft.text).filter(|_| !self.texts.is_empty())?;
        let near = self.by_words.nearest(&words_of(text));
        let whole = near.iter().find(|(at, _)| text.lines().all(|line| self.texts[at].contains(line.trim())));
        let like = || near.iter().find(|&&(at, overlap)| is_reworded(piece, &self.known.notes[at], overlap));
        whole.map(|&(at, _)| Variant::PartOf(at)).or_else(|| like().map(|&(at, _)| Variant::Like(at)))
    }
}

/// Also if it was cut from the old text and then changed, or is an item that has grown.
fn is_reworded(piece: &Piece, old: &Note, overlap: Overlap) -> bool {
    let Some(from) = &old.from else { return false };
    let is_most_of = |count: usize| 4 * overlap.shared >= 3 * count.max(3);
    match from.file == piece.document.place {
        true if is_most_of(overlap.new) || (piece.draft.is_item && is_most_of(overlap.old)) => true,
        true => overlap.likeness() >= ALIKE_IN_ONE_FILE,
        false => overlap.likeness() >= ALIKE_ELSEWHERE,
    }
}
