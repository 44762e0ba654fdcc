//! Picks the pieces that a text could use.

use foldhash::HashSet;
use serde_json::{Value, json};

use super::pieces::Pieces;
use crate::error::Cause;

/// What a Unigram vocabulary writes for a space.
const SPACE_MARK: &str = "▁";

pub(super) struct Vocabulary {
    /// The `model` of `tokenizer.json`, without its pieces.
    settings: Value,
    pieces: Pieces,
    longest: usize,
    unknown: u32,
    kind: Kind,
}

enum Kind {
    WordPiece {
        continuation: String,
    },
    /// An unknown character scores a little under the rarest piece, so every subset needs that one.
    Unigram {
        rarest: u32,
    },
}

pub(super) struct Subset {
    /// A `model` for `tokenizer.json`, whose pieces are numbered from 0.
    pub(super) model: Value,
    /// The real id for each of those numbers.
    pub(super) ids: Vec<u32>,
}

impl Vocabulary {
    pub(super) fn new(pieces: Pieces, settings: Value) -> Result<Vocabulary, Cause> {
        let rarest = pieces.scores.iter().zip(0..).min_by(|a, b| a.0.total_cmp(b.0));
        let (unknown, kind) = match (settings["type"].as_str(), settings["continuing_subword_prefix"].as_str(), rarest)
        {
            (Some("WordPiece"), Some(continuation), None) => {
                let unknown = pieces.iter().find(|&(piece, _)| settings["unk_token"] == piece);
                (unknown, Kind::WordPiece { continuation: continuation.into() })
            }
            (Some("Unigram"), _, Some((_, rarest))) if settings["byte_fallback"] != true => {
                (pieces.iter().find(|&(_, id)| settings["unk_id"] == id), Kind::Unigram { rarest })
            }
            _ => return Err("only WordPiece tokenizers, and Unigram ones without byte fallback, are supported".into()),
        };
        let (_, unknown) = unknown.ok_or("its vocabulary lacks the token for unknown words")?;
        let longest = pieces.iter().map(|(piece, _)| piece.len()).max().unwrap_or(0);
        Ok(Vocabulary { settings, pieces, longest, unknown, kind })
    }

    /// The pieces that occur in `normalized`.
    pub(super) fn within(&self, normalized: &str) -> Subset {
        let mut model = self.settings.clone();
        let found = match &self.kind {
            Kind::WordPiece { continuation } => {
                let parts: HashSet<&str> = normalized.split_whitespace().flat_map(|word| self.parts(word)).collect();
                let continues = |piece: &str| piece.strip_prefix(continuation).is_some_and(|rest| parts.contains(rest));
                // Nearly every piece is turned away by how it ends, which takes no hash.
                let mut endings = vec![false; 1 << 16];
                parts.iter().filter_map(|part| ending(part)).for_each(|ending| endings[ending] = true);
                let may_be_part = |piece: &str| {
                    ending(piece).is_none_or(|it| endings[it])
                        || (piece.len() < continuation.len() + 3 && continues(piece))
                };
                let found = self.select(|piece, _| may_be_part(piece) && (parts.contains(piece) || continues(piece)));
                model["vocab"] = found.iter().map(|&(piece, _)| piece).zip(0..).collect();
                found
            }
            Kind::Unigram { rarest } => {
                let marked = format!(" {normalized}").replace(char::is_whitespace, SPACE_MARK);
                let parts: HashSet<&str> = self.parts(&marked).collect();
                let found = self.select(|piece, id| id == *rarest || parts.contains(piece));
                let scored = found.iter().map(|&(piece, id)| json!([piece, self.pieces.scores[id as usize]]));
                model["vocab"] = scored.collect();
                model["unk_id"] = found.iter().position(|&(_, id)| id == self.unknown).into();
                found
            }
        };
        Subset { model, ids: found.into_iter().map(|(_, id)| id).collect() }
    }

    fn select(&self, is_wanted: impl Fn(&str, u32) -> bool) -> Vec<(&str, u32)> {
        self.pieces.iter().filter(|&(piece, id)| id == self.unknown || is_wanted(piece, id)).collect()
    }

    /// Every run of characters in `text` that is short enough to be a piece.
    fn parts<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        text.char_indices().flat_map(move |(start, _)| {
            let rest = &text[start..];
            (1..=self.longest.min(rest.len())).filter_map(move |end| rest.get(..end))
        })
    }
}

/// A number for the last three bytes.
fn ending(piece: &str) -> Option<usize> {
    let [a, b, c] = piece.as_bytes().last_chunk()?.map(usize::from);
    Some((a << 10 ^ b << 5 ^ c) % (1 << 16))
}
