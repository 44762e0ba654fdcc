//! The `vocab` of a `tokenizer.json`, kept in one string: allocating and hashing each piece would triple the time to load.

use std::borrow::Cow;
use std::fmt;

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

#[derive(Default)]
pub(super) struct Pieces {
    text: String,
    /// Where each piece ends in `text`, and its id.
    ends: Vec<(usize, u32)>,
    /// By id. Only a Unigram vocabulary has them.
    pub(super) scores: Vec<f64>,
}

impl Pieces {
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.ends.iter().scan(0, |start, &(end, id)| Some((&self.text[std::mem::replace(start, end)..end], id)))
    }

    fn push(&mut self, piece: &str, id: u32) {
        self.text.push_str(piece);
        self.ends.push((self.text.len(), id));
    }
}

#[derive(Deserialize)]
struct Piece<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Pieces {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Pieces, D::Error> {
        deserializer.deserialize_any(Pieces::default())
    }
}

impl<'de> Visitor<'de> for Pieces {
    type Value = Pieces;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("pieces with their ids or their scores")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut ids: A) -> Result<Pieces, A::Error> {
        while let Some((Piece(piece), id)) = ids.next_entry()? {
            self.push(&piece, id);
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut scores: A) -> Result<Pieces, A::Error> {
        while let Some((Piece(piece), score)) = scores.next_element()? {
            self.push(&piece, self.scores.len() as u32);
            self.scores.push(score);
        }
        Ok(self)
    }
}
