//! What the owner gave to notes whose text now comes in anew: cut otherwise, reworded or from another file.

use foldhash::{HashMap, HashSet};

use super::document::Piece;
use super::known::{Known, Note};
use super::pairing::{Fate, Pairing};
use super::variants::{Variant, Variants};
use crate::format::sensitivity::Sensitivity;
use crate::index::entry::text_key;

pub(super) struct Heritage<'a> {
    known: &'a Known,
    narrow_by_key: HashMap<u64, &'a Note>,
    narrow: Variants<'a>,
    pinned: Variants<'a>,
}

impl<'a> Heritage<'a> {
    pub(super) fn of(pairing: &Pairing, known: &'a Known) -> Self {
        let is_needed = pairing.fates.iter().any(|(_, fate)| matches!(fate, Fate::New | Fate::Replaces(_)));
        let notes = &known.notes[..if is_needed { known.notes.len() } else { 0 }];
        let claimed =
            pairing.fates.iter().filter_map(|&(_, fate)| if let Fate::Is(at) = fate { Some(at) } else { None });
        let claimed: HashSet<usize> = claimed.collect();
        let is_narrow = |note: &Note| note.class > Sensitivity::Internal && !note.is_erased;
        // An earlier version counts while the next is as narrow, since an import may have been stopped in cutting it up.
        let is_still_so = |note: &Note| note.corrected_by.is_none_or(|next| known.notes[next].class >= note.class);
        let mut narrow =
            Vec::from_iter((0..notes.len()).filter(|&at| is_narrow(&notes[at]) && is_still_so(&notes[at])));
        narrow.sort_by_key(|&at| notes[at].class);
        let is_pinned_by_owner =
            |note: &Note| note.is_pinned && note.from.as_ref().is_some_and(|it| !it.item && !it.gave.pinned);
        let pinned = pairing.unclaimed.iter().copied().filter(|&at| is_needed && is_pinned_by_owner(&known.notes[at]));
        Self {
            known,
            narrow_by_key: narrow.iter().map(|&at| (notes[at].key, &notes[at])).collect(),
            narrow: Variants::of(known, narrow.into_iter().filter(|at| !claimed.contains(at))),
            pinned: Variants::of(known, pinned),
        }
    }

    /// The note of a narrower class than `class` that this text is taken from.
    pub(super) fn narrower(&self, piece: &Piece, class: Sensitivity) -> Option<&'a Note> {
        let same = (!self.narrow_by_key.is_empty()).then(|| self.narrow_by_key.get(&text_key(&piece.draft.text)));
        let variant = self.narrow.find(piece).map(|(Variant::PartOf(at) | Variant::Like(at))| &self.known.notes[at]);
        same.flatten().copied().into_iter().chain(variant).filter(|note| note.class > class).max_by_key(|it| it.class)
    }

    pub(super) fn pins(&self, piece: &Piece) -> bool {
        matches!(self.pinned.find(piece), Some(Variant::PartOf(_)))
    }
}
