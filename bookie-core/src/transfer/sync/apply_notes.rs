//! Brings the vault's notes to what the ledger says. What hides a note comes first, and what shows one last.

use std::collections::{BTreeMap, BTreeSet};

use super::exchange::Exchange;
use super::fact::{Fact, Value};
use super::shared_note::{nameless_path, path_for};
use super::snapshot::{Seen, Snapshot};
use crate::error::{During, ErrorCode, Result};
use crate::format::concept::{Concept, Rules, plain_text};
use crate::format::digest::Digest;
use crate::format::edit::{self, Edit};
use crate::format::limits;
use crate::format::recall_state::RecordVersion;
use crate::format::sync_key::{Key, Mark};
use crate::format::uid::Uid;
use crate::index::entry::{Doc, Target};
use crate::memory::edit::EditRequest;
use crate::memory::home::PROJECT_PATH;
use crate::store::publish;
use crate::transfer::import::Skipped;
use crate::transfer::import::haul::Fault;
use crate::transfer::import::settled::Settled;
use crate::transfer::import::turns::in_turns;
use crate::vault::Vault;
use crate::vault::acts::{self, Act};
use crate::vault::controls::version_of;
use crate::vault::read::{Opened, Selector};
use crate::vault::view::View;

/// The waiting facts that something can be done about.
#[derive(Default)]
pub(super) struct NoteWork {
    forgets: BTreeSet<Uid>,
    erases: Vec<Uid>,
    narrowings: Vec<(Uid, EditRequest)>,
    texts: Vec<(Uid, Fact)>,
    replacements: Vec<(Uid, Uid)>,
    labels: BTreeSet<Uid>,
    restores: Vec<Uid>,
}

impl NoteWork {
    pub(super) fn is_empty(&self) -> bool {
        let counts = [self.forgets.len(), self.erases.len(), self.narrowings.len(), self.texts.len()];
        counts == [0; 4] && self.replacements.is_empty() && self.labels.is_empty() && self.restores.is_empty()
    }
}

impl Exchange<'_> {
    pub(super) fn note_work(&self, snapshot: &Snapshot) -> NoteWork {
        let (mut work, ledger) = (NoteWork::default(), &self.ledger);
        for (key, fact) in ledger.waiting() {
            let Some(uid) = key.uid().filter(|&uid| ledger.entries.contains_key(&Key::Note(uid))) else { continue };
            let (note, seen) = (ledger.value(Key::Note(uid)), snapshot.seen(Key::Note(uid)));
            let is_here = !matches!(seen, Seen::Missing);
            match (key, fact.value) {
                (Key::Note(_), Value::Erased) if is_here => work.erases.push(uid),
                (Key::Note(_), Value::Narrowed(class)) => {
                    work.narrowings.push((uid, EditRequest::default().sensitivity(class)))
                }
                (Key::Note(_), _) if matches!(seen, Seen::Unknown) => {}
                (Key::Note(_), Value::StandIn) if is_here || ledger.value(Key::Forgotten(uid)) != Value::Yes => {}
                (Key::Note(_), value) => {
                    work.forgets.extend(
                        (value == Value::Erased && snapshot.value(Key::Forgotten(uid)) == Value::No).then_some(uid),
                    );
                    work.texts.push((uid, fact.clone()));
                }
                (Key::Forgotten(_), Value::Yes) => work.forgets.extend([uid]),
                (Key::Forgotten(_), _) if note != Value::Erased => work.restores.push(uid),
                (Key::Replaced(_), Value::By(newer)) if is_here || matches!(note, Value::Text(_)) => {
                    work.replacements.push((uid, newer))
                }
                (Key::Tag(..) | Key::Pin(_), _) if matches!(note, Value::Text(_)) && snapshot.has_text_of(uid) => {
                    work.labels.extend([uid])
                }
                _ => {}
            }
        }
        work
    }

    pub(super) fn apply_notes(&mut self, work: NoteWork, snapshot: &Snapshot) -> Result<()> {
        let vault = self.memory.vault_or_create()?;
        if !work.forgets.is_empty() {
            let (lock, view) = vault.view_to_write()?;
            let new = work.forgets.iter().filter(|&&uid| view.controls().is_ok_and(|it| !it.forgets(uid)));
            view.add_controls(&lock, new.map(|&uid| view.control_in(PROJECT_PATH, uid, None)).collect::<Result<_>>()?)?;
        }
        for &uid in &work.erases {
            let erased = self.memory.erase(self.memory, &Selector::Uid(uid), false);
            self.skipped.extend(unless_refused(erased, &vault, uid, "erased")?);
        }
        self.relabel(&vault, &work.narrowings, |_, request, _| request.clone())?;
        self.take_texts(&vault, &work.texts, snapshot)?;
        if !work.replacements.is_empty() {
            supersede(&vault, &work.replacements)?;
        }
        self.relabel(&vault, &Vec::from_iter(work.labels.iter().map(|&uid| (uid, ()))), |exchange, (), note| {
            let uid = note.doc.entry.uid;
            let is_waiting = |key| exchange.ledger.winner(key).is_some_and(|fact| fact.value != snapshot.value(key));
            let add_tags = exchange.tags_of(uid).filter(|tag| is_waiting(Key::tag(uid, tag))).collect();
            let remove_tags = note
                .concept
                .tags()
                .filter(|tag| exchange.ledger.value(Key::tag(uid, tag)) == Value::No && is_waiting(Key::tag(uid, tag)));
            let pinned = is_waiting(Key::Pin(uid)).then(|| exchange.ledger.value(Key::Pin(uid)) == Value::Yes);
            EditRequest {
                add_tags,
                remove_tags: remove_tags.map(str::to_owned).collect(),
                pinned,
                ..EditRequest::default()
            }
        })?;
        self.restore(&vault, &work.restores, snapshot)
    }

    fn tags_of(&self, uid: Uid) -> impl Iterator<Item = String> {
        let keys = self.ledger.entries.range(Key::Tag(uid, Mark(0))..=Key::Tag(uid, Mark(u64::MAX)));
        keys.filter_map(|(&key, _)| Some(self.ledger.winner(key)?.detail.as_deref()?.to_owned()))
    }

    fn relabel<T>(
        &mut self,
        vault: &Vault,
        notes: &[(Uid, T)],
        request_for: impl Fn(&Self, &T, &Opened) -> EditRequest,
    ) -> Result<()> {
        let mut skipped = Vec::new();
        in_turns(vault, notes, |lock, turn| {
            for (uid, given) in turn {
                // A narrowing may change the controls, so each needs a view of its own.
                let mut view = vault.view_without_sweep()?;
                let written = view
                    .open_as_owner(&Selector::Uid(*uid))
                    .and_then(|note| view.write_labels(lock, &note, &request_for(self, given, &note), Vec::new()));
                skipped.extend(unless_refused(written, vault, *uid, "changed")?);
            }
            Ok(())
        })?;
        self.skipped.extend(skipped);
        Ok(())
    }

    fn take_texts(&mut self, vault: &Vault, texts: &[(Uid, Fact)], snapshot: &Snapshot) -> Result<()> {
        if texts.is_empty() {
            return Ok(());
        }
        let (mut settled, mut view) = (Settled::new(), vault.view()?);
        self.memory.cancel.start_stage(texts.len());
        for (uid, fact) in texts {
            self.memory.cancel.next_file()?;
            let (key, Some(from)) = (Key::Note(*uid), self.subfolder_of(fact.holder)) else { continue };
            let file = from.absolute(fact.file(key).unwrap_or_default());
            let concept = match from.note(key, fact).and_then(|concept| self.labelled(concept, *uid)) {
                Ok(concept) => concept,
                Err(fault) => {
                    self.skipped.extend((!self.damaged.contains(&from.writer)).then(|| fault.of_file(&file)));
                    continue;
                }
            };
            let old = view.open(&Selector::Uid(*uid), &|_, _| true)?;
            let seen = self.ledger.notes.get(uid).filter(|_| snapshot.value(key) != Value::No).map(|files| files.hash);
            // It has been edited or saved since the snapshot, and the next sync sees that.
            if old.as_ref().map(|old| old.doc.entry.hash.into()) != seen {
                continue;
            }
            if let Some(old) = old.as_ref().filter(|old| self.would_lose(old, &concept)) {
                self.skipped.push(keep_beside(&view, old)?);
            }
            let path = path_for(concept.title(), *uid, concept.dated_millis().unwrap_or_default(), view.host);
            settled.add(&view, &file, path, concept, old.as_ref().map(|old| &old.doc))?;
        }
        drop(view);
        self.skipped.extend(settled.take_into(self.memory)?);
        Ok(())
    }

    /// With the tags and the pin that the facts give it. Those in its file are as they were when it was sent.
    fn labelled(&self, concept: Concept, uid: Uid) -> Result<Concept, Fault> {
        let wanted: BTreeSet<String> = self.tags_of(uid).collect();
        let mut tags = Vec::from_iter(concept.tags().filter(|tag| wanted.contains(*tag)));
        tags.extend(wanted.iter().map(String::as_str).filter(|tag| !concept.tags().any(|own| own == *tag)));
        let is_pinned = self.ledger.value(Key::Pin(uid)) == Value::Yes;
        let tagging = if tags.is_empty() { Edit::remove(["tags"]) } else { Edit::set(["tags"], tags.clone()) };
        let edits = [
            (!concept.tags().eq(tags), tagging),
            (concept.is_pinned() != is_pinned, Edit::set(["bookie", "pinned"], is_pinned)),
        ];
        match Vec::from_iter(edits.into_iter().filter_map(|(is_due, edit)| is_due.then_some(edit))) {
            edits if edits.is_empty() => Ok(concept),
            edits => Ok(Concept::parse(
                edit::apply(&concept, &edits, None).map_err(Fault::new)?.into_bytes(),
                "",
                Rules::LENIENT,
            )?),
        }
    }

    /// Whether the file here has words that no other machine had when it wrote `new`.
    fn would_lose(&self, old: &Opened, new: &Concept) -> bool {
        let entry = &self.ledger.entries[&Key::Note(old.doc.entry.uid)];
        let is_own = entry.facts.iter().any(|fact| fact.by == self.ledger.writer && fact.value == entry.here);
        let words = |note: &Concept| (note.title().to_owned(), plain_text(note.body()));
        (is_own || matches!(entry.here, Value::Narrowed(_))) && words(&old.concept) != words(new)
    }

    fn restore(&self, vault: &Vault, uids: &[Uid], snapshot: &Snapshot) -> Result<()> {
        if uids.is_empty() {
            return Ok(());
        }
        let (lock, view) = vault.view_to_write()?;
        let acts = acts::in_folder(&self.memory.sync_folder())?;
        let id_in = |acts: &BTreeMap<Key, Act>, uid| acts.get(&Key::Forgotten(uid)).map(|act| act.id);
        // The owner may have forgotten or erased one again just now.
        let untouched = uids.iter().copied().filter(|&uid| id_in(&acts, uid) == id_in(&snapshot.acts, uid));
        let (stand_ins, notes): (Vec<_>, Vec<_>) =
            untouched.partition(|&uid| matches!(snapshot.value(Key::Note(uid)), Value::StandIn));
        view.remove_forgets(&lock, &notes)?;
        drop(view);
        stand_ins.into_iter().try_for_each(|uid| vault.view_without_sweep()?.restore_stand_in(&lock, uid))
    }
}

/// The newer note need not be here. The older is then withdrawn, as it is on the machine that has both.
fn supersede(vault: &Vault, pairs: &[(Uid, Uid)]) -> Result<()> {
    let (lock, view) = vault.view_to_write()?;
    let (catalog, known) = (view.catalog(), &view.controls()?.controlled.replacements);
    let find = |uid| catalog.find(Target::Uid(uid)).next().map(|(doc, _)| doc);
    let is_due = |doc: &&Doc| catalog.corrections_of(doc).next().is_none() && !known.contains_key(&doc.entry.uid);
    let mut controls = Vec::new();
    for &(old, new) in pairs.iter().filter(|&&(old, new)| old != new && find(old).filter(is_due).is_some()) {
        let absent = || RecordVersion {
            path: nameless_path(new),
            uid: new.to_string(),
            source_hash: Digest::of("").to_string(),
        };
        controls.push(view.control_in(PROJECT_PATH, old, Some(find(new).map_or_else(absent, version_of)))?);
    }
    if controls.is_empty() { Ok(()) } else { view.add_controls(&lock, controls) }
}

/// Under a name that is not read as a note, and that an erase deletes.
fn keep_beside(view: &View, Opened { doc, concept, .. }: &Opened) -> Result<Skipped> {
    let is_other = |file: &String| {
        view.root.read(file, limits::CONCEPT_BYTES).is_ok_and(|it| it.bytes != concept.source().as_bytes())
    };
    let file =
        (1..).map(|number| format!("{}.conflict{number}", doc.path)).find(|file| !is_other(file)).unwrap_or_default();
    publish::replace_file(&view.root, &file, concept.source().as_bytes()).during("write", view.root.absolute(&file))?;
    let reason = "this note was edited by hand on two machines, and the other's text is recalled. This file has yours; take what you need, and delete it";
    Ok(Fault::new(reason).of_file(&view.root.absolute(&file)))
}

/// One note that cannot be changed must not stop the rest.
fn unless_refused<T>(outcome: Result<T>, vault: &Vault, uid: Uid, verb: &str) -> Result<Option<Skipped>> {
    match outcome {
        Err(error)
            if !matches!(
                error.code(),
                ErrorCode::Io | ErrorCode::Locked | ErrorCode::Cancelled | ErrorCode::Closed
            ) =>
        {
            Ok(Some(
                Fault::new(format!("{uid} was {verb} on another machine, and cannot be here: {error}"))
                    .of_file(vault.root()),
            ))
        }
        outcome => outcome.map(|_| None),
    }
}
