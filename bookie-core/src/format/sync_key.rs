//! What machines can tell each other about a memory. Each key has one value at a time.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::grammar;
use super::uid::Uid;

/// The first 8 bytes of a SHA-256. It displays as 16 hex digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Mark(#[serde(with = "postcard::fixint::be")] pub u64);

impl Mark {
    pub(crate) fn of(bytes: impl AsRef<[u8]>) -> Self {
        Digest::of(bytes).into()
    }

    /// Not from a generator that a fork or a copy of a virtual machine would repeat.
    pub(crate) fn random() -> Self {
        Self::of(uuid::Uuid::new_v4())
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut bytes = [0; 8];
        hex::decode_to_slice(text, &mut bytes).ok().map(|()| Self(u64::from_be_bytes(bytes)))
    }
}

impl From<Digest> for Mark {
    fn from(digest: Digest) -> Self {
        Self(u64::from_be_bytes(std::array::from_fn(|at| digest.0[at])))
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// A date as `YYYY-MM-DD`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Day([u8; 10]);

impl Day {
    /// Of the date that `text` starts with.
    pub(crate) fn starting(text: &str) -> Option<Self> {
        text.get(..10).filter(|day| grammar::is_date(day))?.as_bytes().try_into().ok().map(Self)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

/// A tag and a line go by a mark, so that a key holds no text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Key {
    Note(Uid),
    Tag(Uid, Mark),
    Pin(Uid),
    Forgotten(Uid),
    /// Which note has taken its place.
    Replaced(Uid),
    /// Whether it stands although a note with the same words has left recall.
    Kept(Uid),
    /// Whether a dream was told of this correction.
    Told(Uid),
    /// A line of a day's journal, or with no day of `MEMORY.md`.
    Line(Option<Day>, Mark),
    /// Whether a dream has taken this line in.
    Dreamed(Day, Mark),
    /// The order of the lines of `MEMORY.md`.
    Layout,
}

impl Key {
    pub(crate) fn tag(uid: Uid, name: &str) -> Self {
        Self::Tag(uid, Mark::of(name))
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut words = text.split(' ');
        let (kind, first, second) = (words.next()?, words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let (uid, day, mark) = (|| Uid::parse(first), || Day::starting(first), || Mark::parse(second));
        Some(match kind {
            "note" => Self::Note(uid()?),
            "tag" => Self::Tag(uid()?, mark()?),
            "pin" => Self::Pin(uid()?),
            "forgotten" => Self::Forgotten(uid()?),
            "replaced" => Self::Replaced(uid()?),
            "kept" => Self::Kept(uid()?),
            "told" => Self::Told(uid()?),
            "entry" => Self::Line(Some(day()?), mark()?),
            "line" => Self::Line(None, Mark::parse(first)?),
            "dreamed" => Self::Dreamed(day()?, mark()?),
            "layout" => Self::Layout,
            _ => return None,
        })
    }

    /// The note that it is about.
    pub(crate) fn uid(self) -> Option<Uid> {
        match self {
            Self::Note(uid)
            | Self::Tag(uid, _)
            | Self::Pin(uid)
            | Self::Forgotten(uid)
            | Self::Replaced(uid)
            | Self::Kept(uid)
            | Self::Told(uid) => Some(uid),
            Self::Line(..) | Self::Dreamed(..) | Self::Layout => None,
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Note(uid) => write!(f, "note {uid}"),
            Self::Tag(uid, mark) => write!(f, "tag {uid} {mark}"),
            Self::Pin(uid) => write!(f, "pin {uid}"),
            Self::Forgotten(uid) => write!(f, "forgotten {uid}"),
            Self::Replaced(uid) => write!(f, "replaced {uid}"),
            Self::Kept(uid) => write!(f, "kept {uid}"),
            Self::Told(uid) => write!(f, "told {uid}"),
            Self::Line(Some(day), mark) => write!(f, "entry {day} {mark}"),
            Self::Line(None, mark) => write!(f, "line {mark}"),
            Self::Dreamed(day, mark) => write!(f, "dreamed {day} {mark}"),
            Self::Layout => f.write_str("layout"),
        }
    }
}
