//! What a memory knows of each key: the facts that nothing has outdated, and what the vault had at the last look.
//!
//! Where the vault differs from that, someone has changed it. Where the winning fact does, it waits to be applied.
//! The ledger is stored before anything is applied, so an interrupted sync never takes an arrival for a change of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::fact::{Fact, Value, Writer};
use super::snapshot::{Seen, Snapshot};
use crate::error::{During, Result};
use crate::format::sync_key::{Day, Key, Mark};
use crate::format::uid::Uid;
use crate::format::version;
use crate::host::Host;
use crate::store::publish;
use crate::store::root::{ReadFailure, Root};

/// A version byte, a checksum, and postcard. As JSON it would cost a large memory's sync several times as much.
const FILE: &str = "/ledger";
const VERSION: u8 = 1;
const MAX_BYTES: usize = 1 << 30;

pub(super) type News = Vec<(Key, Fact)>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Entry {
    pub facts: Vec<Fact>,
    pub here: Value,
}

impl Entry {
    /// Whether the vault would need no change if it had `here`.
    fn is_met_by(&self, key: Key, here: Value) -> bool {
        let Some(winner) = Fact::winner(key, &self.facts) else { return true };
        match (key, winner.value, here) {
            (_, wanted, here) if wanted == here => true,
            (Key::Line(..), wanted, here) => (wanted, here) == (Value::Withheld, Value::No),
            (Key::Replaced(_), _, here) => here != Value::No,
            (Key::Note(_), Value::Erased, Value::No) => winner.detail.is_none(),
            (Key::Note(_), Value::Narrowed(wanted), Value::Narrowed(here)) => here > wanted,
            (Key::Note(_), _, Value::Erased | Value::StandIn)
            | (Key::Note(_), Value::Withheld, _)
            | (Key::Note(_), Value::Narrowed(_), Value::No)
            | (Key::Note(_), Value::Text(_), Value::Withheld)
            | (Key::Kept(_), ..) => true,
            _ => false,
        }
    }

    fn say(&mut self, value: Value, detail: Option<Box<str>>, by: Writer, at: i64) {
        self.facts = vec![Fact::following(&self.facts, value, detail, by, at)];
    }
}

/// What spares a note's files from being read again.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct NoteFiles {
    /// Of its file in the vault.
    pub hash: Mark,
    /// What that file says.
    pub value: Value,
    /// Of its file in the writer's subfolder, and of the fact that it was written for.
    pub sent: Mark,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    pub machine: String,
    pub writer: Writer,
    /// The marks of the last indexes that this writer wrote. Any other in its subfolder was written by a copy of it.
    pub indexes: Vec<Mark>,
    /// The files of facts that were merged from each other writer.
    pub read: BTreeMap<Writer, BTreeSet<Mark>>,
    /// The writers whose subfolders had a text when it was taken back here, and have not changed since. With that time.
    pub owed: BTreeMap<Writer, i64>,
    acts: BTreeSet<u64>,
    /// The files of each page at the last look.
    pub pages: BTreeMap<Option<Day>, BTreeSet<Uid>>,
    /// That of the record of what was forgotten, at the last look.
    pub revision: u64,
    /// Notes have arrived, and have yet to be compared with those that have the same words.
    pub is_unsettled: bool,
    pub entries: BTreeMap<Key, Entry>,
    pub notes: HashMap<Uid, NoteFiles>,
    #[serde(skip)]
    stored: Option<u64>,
}

impl Ledger {
    /// A damaged one reads as none. The memory then joins as a new writer, and loses nothing.
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let file = folder.join(&FILE[1..]);
        let bytes = match Root::open(folder, true).during("open", folder)?.read(FILE, MAX_BYTES) {
            Err(ReadFailure::Io(cause)) => return Err(cause).during("read", file),
            read => read.map(|contents| contents.bytes).unwrap_or_default(),
        };
        let Some(([version, sum @ ..], body)) = bytes.split_first_chunk::<9>() else { return Ok(Self::default()) };
        if u64::from_le_bytes(*sum) != xxh3_64(body) {
            return Ok(Self::default());
        }
        version::refuse_newer(&file, Some((*version).into()), VERSION.into())?;
        let stored = Some(u64::from_le_bytes(*sum));
        Ok(postcard::from_bytes(body).map(|ledger| Self { stored, ..ledger }).unwrap_or_default())
    }

    pub(super) fn write(&mut self, folder: &Path) -> Result<()> {
        let mut bytes = postcard::to_extend(self, vec![VERSION; 9]).expect("each of its collections has a length");
        let sum = xxh3_64(&bytes[9..]);
        bytes[1..9].copy_from_slice(&sum.to_le_bytes());
        if self.stored != Some(sum) {
            let written = Root::open(folder, true).and_then(|root| publish::replace_file(&root, FILE, &bytes));
            written.during("write", folder.join(&FILE[1..]))?;
        }
        self.stored = Some(sum);
        Ok(())
    }

    pub(super) fn winner(&self, key: Key) -> Option<&Fact> {
        Fact::winner(key, &self.entries.get(&key)?.facts)
    }

    pub(super) fn value(&self, key: Key) -> Value {
        self.winner(key).map_or(Value::No, |fact| fact.value)
    }

    pub(super) fn knows(&self, key: Key, fact: &Fact) -> bool {
        self.entries.get(&key).is_some_and(|entry| entry.facts.iter().any(|known| known.outdates(fact)))
    }

    /// The winning facts that the vault does not match.
    pub(super) fn waiting(&self) -> impl Iterator<Item = (Key, &Fact)> {
        let unmet = self.entries.iter().filter(|(key, entry)| !entry.is_met_by(**key, entry.here));
        unmet.filter_map(|(&key, entry)| Some((key, Fact::winner(key, &entry.facts)?)))
    }

    /// Makes a fact of each change since the last look. Those know nothing of `news`, which is merged afterwards.
    pub(super) fn observe(&mut self, snapshot: &Snapshot, news: &News, host: &Host) {
        let (writer, now) = (self.writer, host.now().as_millisecond());
        let act_on = |key: Key, value: Value| {
            let act = snapshot.acts.get(&key).filter(|act| !self.acts.contains(&act.id));
            act.filter(|act| act.is_on == (value == Value::Yes)).map(|act| act.at)
        };
        for (&key, entry) in &mut self.entries {
            let (value, local) = match snapshot.seen(key) {
                Seen::Is(local) => (local.value, Some(local)),
                Seen::Absent => (Value::No, None),
                Seen::Missing => {
                    entry.here = Value::No;
                    continue;
                }
                Seen::Unknown => continue,
            };
            let (act, before) = (act_on(key, value), std::mem::replace(&mut entry.here, value));
            if before == value && act.is_none() {
                continue;
            }
            let wanted = Fact::winner(key, &entry.facts).map(|fact| fact.value);
            let was_waiting = !entry.is_met_by(key, before);
            let has_arrived =
                wanted == Some(value) || (was_waiting && entry.is_met_by(key, value) && value.rank(key) <= 1);
            let is_overruled = was_waiting && wanted.is_some_and(|wanted| wanted.rank(key) > value.rank(key));
            // To say that a deleted line is withheld would tell that someone has written it again.
            let is_unspoken = wanted == Some(Value::Erased) || (wanted, value) == (Some(Value::No), Value::Withheld);
            if (act.is_some() || !has_arrived) && !is_overruled && !is_unspoken {
                if value.rank(key) > 0 && !matches!(key, Key::Line(None, _)) {
                    for fact in entry.facts.iter().filter(|fact| fact.holder != writer && fact.file(key).is_some()) {
                        self.owed.entry(fact.holder).or_insert(now);
                    }
                }
                // A restore by Bookie 0.1.0 has no time, and so loses to any forget that it did not know of.
                let untimed = if matches!(key, Key::Forgotten(_)) && value == Value::No { 0 } else { now };
                entry.say(value, local.and_then(|local| local.detail(host)), writer, act.unwrap_or(untimed));
            }
        }

        let mut arriving = HashMap::<Key, Vec<Value>>::default();
        for (key, fact) in news.iter().filter(|(key, _)| snapshot.values.contains_key(key)) {
            arriving.entry(*key).or_default().push(fact.value);
        }
        let first =
            snapshot.values.iter().filter(|(key, local)| local.value != Value::No && !self.entries.contains_key(key));
        for (&key, local) in Vec::from_iter(first) {
            let (mut entry, others) = (Entry { facts: Vec::new(), here: local.value }, arriving.get(&key));
            // What both had before they met gives way to what the other has said of it, unless that would revive it.
            let untimed = if others.is_some() && !matches!(key, Key::Forgotten(_)) { 0 } else { now };
            let act = act_on(key, local.value);
            if act.is_some() || others.is_none_or(|others| others.iter().any(|&other| other != local.value)) {
                entry.say(local.value, local.detail(host), writer, act.unwrap_or(untimed));
            }
            let is_shared = local.may_start || others.is_some();
            self.entries.extend(is_shared.then_some((key, entry)));
        }
        self.pages.extend(snapshot.page_files.clone());
        self.revision = snapshot.revision;
        self.acts = snapshot.acts.values().map(|act| act.id).collect();
    }

    /// Returns the keys whose value has changed to one that the vault lacks.
    pub(super) fn merge(&mut self, news: News, present: &HashSet<Writer>, now: i64) -> Vec<Key> {
        let mut before = BTreeMap::new();
        for (key, fact) in news {
            let entry = self.entries.entry(key).or_default();
            // Of those who hold one fact, all but its writer, or else the lowest, let go of it.
            let order =
                |it: &Fact| (it.holder != self.writer && !present.contains(&it.holder), it.holder != it.by, it.holder);
            if let Some(same) =
                entry.facts.iter_mut().find(|known| (known.by, known.at, known.value) == (fact.by, fact.at, fact.value))
            {
                if order(&fact) < order(same) {
                    *same = fact;
                }
            } else if !entry.facts.iter().any(|known| known.outdates(&fact)) {
                before.entry(key).or_insert_with(|| Fact::winner(key, &entry.facts).map(|winner| winner.value));
                entry.facts.retain(|known| !fact.outdates(known));
                entry.facts.push(fact);
            }
        }
        let mut changed = Vec::new();
        for (key, before) in before {
            let (writer, entry) = (self.writer, self.entries.entry(key).or_default());
            let Some(&Fact { value, at, .. }) = Fact::winner(key, &entry.facts) else { continue };
            let has_forgotten = entry.facts.iter().any(|fact| (fact.by, fact.value) == (writer, Value::Yes));
            // A restore from the future shows that the two clocks cannot say which came later.
            if matches!(key, Key::Forgotten(_)) && has_forgotten && value == Value::No && at > now {
                entry.say(Value::Yes, None, writer, now);
            } else if before != Some(value) && !entry.is_met_by(key, entry.here) {
                changed.push(key);
            }
        }
        self.is_unsettled |=
            changed.iter().any(|key| matches!(key, Key::Note(_) | Key::Forgotten(_) | Key::Replaced(_)));
        changed
    }

    /// Leaves each text with one writer: takes back its own that have lost, and passes on the facts whose subfolder has gone.
    pub(super) fn share_out(&mut self, snapshot: &Snapshot, present: &HashSet<Writer>, host: &Host) {
        let writer = self.writer;
        self.read.retain(|other, _| present.contains(other));
        self.owed.retain(|other, _| present.contains(other));
        for (&key, entry) in &mut self.entries {
            if entry.facts.len() == 1 && (entry.facts[0].holder == writer || present.contains(&entry.facts[0].holder)) {
                continue;
            }
            let winner = Fact::winner(key, &entry.facts).map(|winner| winner.by);
            let is_met = entry.is_met_by(key, entry.here);
            for fact in &mut entry.facts {
                let has_lost_text = fact.detail.is_some() && Some(fact.by) != winner;
                if fact.holder == writer && has_lost_text && is_met {
                    match fact.by == writer {
                        true => *fact = Fact::following(std::slice::from_ref(fact), Value::Yielded, None, writer, 0),
                        false => fact.holder = fact.by,
                    }
                } else if fact.holder != writer && !present.contains(&fact.holder) && !has_lost_text {
                    let own = snapshot.values.get(&key).filter(|local| local.value == fact.value);
                    let detail = fact.detail.as_ref().and(own.and_then(|local| local.detail(host)));
                    if detail.is_some() == fact.detail.is_some() {
                        (fact.holder, fact.detail) = (writer, detail);
                    }
                }
            }
        }
    }

    /// After a change of writer: passes on what the former one held and never sent.
    pub(super) fn inherit(&mut self, former: Writer, sent: &HashSet<(Key, i64)>) {
        for (&key, entry) in &mut self.entries {
            for fact in entry.facts.iter_mut().filter(|fact| fact.holder == former && !sent.contains(&(key, fact.at))) {
                fact.holder = self.writer;
            }
        }
    }
}
