//! What one writer says about one key, and which of several such facts holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::format::sensitivity::Sensitivity;
use crate::format::sync_key::{Key, Mark};
use crate::format::uid::Uid;

/// One memory on one machine. A second clone of a project, or a copied home, is another writer.
pub(super) type Writer = Mark;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Value {
    #[default]
    No,
    Yes,
    /// The mark of a note's text, or of all of `MEMORY.md`.
    Text(Mark),
    By(Uid),
    /// It exists, but no model may see it, so its text does not travel.
    Withheld,
    Narrowed(Sensitivity),
    Erased,
    /// The record that stands for a forgotten line, or a team's.
    StandIn,
    /// The writer's fact has lost to another's, and it has taken its text back.
    Yielded,
}

impl Value {
    /// Of two changes that did not know of each other, the higher rank wins whatever the clocks say: the one that shows
    /// less, or has a line dreamed once more.
    pub(super) fn rank(self, key: Key) -> u8 {
        match (key, self) {
            (_, Self::Erased) => 4,
            (_, Self::Narrowed(class)) => 1 + class as u8,
            (Key::Note(_), Self::Withheld) | (Key::Line(..) | Key::Dreamed(..) | Key::Told(_), Self::No) => 1,
            _ => 0,
        }
    }

    fn name(self) -> String {
        match self {
            Self::No => "no".into(),
            Self::Yes => "yes".into(),
            Self::Text(mark) => mark.to_string(),
            Self::By(uid) => uid.to_string(),
            Self::Withheld => "withheld".into(),
            Self::Narrowed(class) => class.to_string(),
            Self::Erased => "erased".into(),
            Self::StandIn => "stand-in".into(),
            Self::Yielded => "yielded".into(),
        }
    }

    /// `None` for what `key` cannot be.
    fn parse(text: &str, key: Key) -> Option<Self> {
        Some(match (key, text) {
            (_, "yielded") => Self::Yielded,
            (Key::Note(_) | Key::Line(..), "withheld") => Self::Withheld,
            (Key::Note(_), "erased") => Self::Erased,
            (Key::Note(_), "stand-in") => Self::StandIn,
            (Key::Note(_), "local" | "private") => Self::Narrowed(text.parse().ok()?),
            (Key::Note(_) | Key::Layout, _) => Self::Text(Mark::parse(text)?),
            (Key::Replaced(_), _) => Self::By(Uid::parse(text)?),
            (_, "yes") => Self::Yes,
            (_, "no") => Self::No,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Fact {
    pub value: Value,
    /// A tag's name, or the file in the writer's subfolder that has the text.
    pub detail: Option<Box<str>>,
    pub by: Writer,
    /// Whose subfolder has it. That is its writer's, unless that has gone and another passes it on.
    pub holder: Writer,
    /// In milliseconds. It is later than every fact that it knew of, however wrong the clock.
    pub at: i64,
    /// The time of each other writer's latest fact that it knew of.
    pub after: BTreeMap<Writer, i64>,
}

impl Fact {
    /// A fact that knows of all those in `known`.
    pub(super) fn following(known: &[Self], value: Value, detail: Option<Box<str>>, by: Writer, at: i64) -> Self {
        let mut after = BTreeMap::new();
        for (writer, time) in known.iter().flat_map(|fact| fact.after.clone().into_iter().chain([(fact.by, fact.at)])) {
            after.entry(writer).and_modify(|latest| *latest = time.max(*latest)).or_insert(time);
        }
        let at = after.values().fold(at.max(0), |at, time| at.max(time.saturating_add(1)));
        after.remove(&by);
        Self { value, detail, by, holder: by, at, after }
    }

    /// Whether it is `other`, or has taken its place. Nothing takes the place of an erase.
    pub(super) fn outdates(&self, other: &Self) -> bool {
        let known = if self.by == other.by { Some(self.at) } else { self.after.get(&other.by).copied() };
        known >= Some(other.at) && (other.value != Value::Erased || self.value == Value::Erased)
    }

    /// Of facts that did not know of each other. It depends on them alone, so every machine picks the same.
    pub(super) fn winner(key: Key, facts: &[Self]) -> Option<&Self> {
        let standing = facts.iter().filter(|fact| fact.value != Value::Yielded);
        standing.max_by_key(|fact| {
            (
                fact.value.rank(key),
                fact.detail.is_some() && fact.value == Value::Erased,
                fact.at,
                fact.value == Value::Yes,
                fact.by,
            )
        })
    }

    pub(super) fn file(&self, key: Key) -> Option<&str> {
        self.detail.as_deref().filter(|_| !matches!(key, Key::Tag(..)))
    }
}

/// A fact as a line of a writer's subfolder.
#[derive(Serialize, Deserialize)]
pub(super) struct Row {
    about: String,
    is: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    detail: Option<Box<str>>,
    /// Only in a fact that is passed on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    by: Option<String>,
    at: i64,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    after: BTreeMap<String, i64>,
}

impl Row {
    pub(super) fn of(key: Key, fact: &Fact) -> Self {
        let after = fact.after.iter().map(|(writer, &at)| (writer.to_string(), at)).collect();
        let by = (fact.by != fact.holder).then(|| fact.by.to_string());
        Self { about: key.to_string(), is: fact.value.name(), detail: fact.detail.clone(), by, at: fact.at, after }
    }

    /// `None` for a kind of key that only a newer Bookie knows.
    pub(super) fn key(&self) -> Option<Key> {
        Key::parse(&self.about)
    }

    /// `None` if it is malformed.
    pub(super) fn into_fact(self, key: Key, holder: Writer) -> Option<Fact> {
        let value = Value::parse(&self.is, key)?;
        let has_detail = match (key, value, self.detail.as_deref()) {
            (Key::Tag(_, mark), Value::Yes, name) => Mark::of(name?) == mark,
            (Key::Note(_), Value::Erased, None) => true,
            (Key::Line(..), Value::Yes, file) | (_, Value::Text(_) | Value::StandIn | Value::Erased, file) => {
                crate::format::path::is_concept_path(file?)
            }
            (_, _, detail) => detail.is_none(),
        };
        let is_timed = self.at >= 0 && self.after.values().all(|time| (0..=self.at).contains(time));
        let by = self.by.map_or(Some(holder), |by| Mark::parse(&by))?;
        let after = self.after.iter().map(|(writer, &at)| Some((Mark::parse(writer)?, at))).collect::<Option<_>>()?;
        (has_detail && is_timed).then_some(Fact { value, detail: self.detail, by, holder, at: self.at, after })
    }
}
