//! What can happen to a memory. A step that has nothing to act on gives `None`.

use std::fs;
use std::path::Path;

use bookie_core::*;
use fastrand::Rng;
use serde_json::json;

use super::{Fact, Kind, State, World, open};
use crate::fixture::{rewrite, snapshot};
use crate::session_fixture::{AsModel, model, saving};
use crate::upkeep_fixture::{Dream, log};

type Step = fn(&mut World, &mut Rng) -> Option<()>;

pub(super) const STEPS: &[(&str, Step)] = &[
    ("save", save),
    ("save", save),
    ("save", save),
    ("correct", correct),
    ("correct", correct),
    ("answer", answer),
    ("copy", copy),
    ("quote", quote),
    ("quote", quote),
    ("entry", entry),
    ("dream", dream),
    ("narrow", narrow),
    ("narrow by hand", narrow_by_hand),
    ("forget", forget),
    ("forget", forget),
    ("restore", restore),
    ("erase", erase),
    ("export and import", export_and_import),
    ("link", link),
    ("conflict copy", conflict_copy),
];

impl World {
    fn new_fact(&self, kind: Kind) -> Fact {
        Fact {
            marker: format!("mk{:03}x", self.facts.len()),
            kind,
            state: State::Live,
            ids: Vec::new(),
            forgotten_as: String::new(),
            corrected_by: None,
            is_native: true,
            named_files: Vec::new(),
            twin_file: None,
        }
    }

    fn pick_current(&self, rng: &mut Rng, kinds: &[Kind]) -> Option<usize> {
        rng.choice(self.facts_that(|at, fact| self.is_current(at) && kinds.contains(&fact.kind)))
    }

    fn file_of(&self, id: &str) -> std::path::PathBuf {
        self.memory.vault_path().unwrap().join(&self.memory.read(id).unwrap().info.source.path[1..])
    }

    /// As the owner would, since an export refuses two files with one UID.
    fn delete_conflict_copies(&mut self) {
        self.conflict_copies.drain(..).for_each(|copy| drop(fs::remove_file(copy)));
    }
}

fn save(world: &mut World, rng: &mut Rng) -> Option<()> {
    let mut fact = world.new_fact(if rng.u8(..3) == 0 { Kind::Question } else { Kind::Note });
    let question = (fact.kind == Kind::Question).then_some("Ring it?");
    let arguments = json!({ "summary": fact.text(), "pinned": rng.u8(..4) == 0, "openChoice": question });
    let saved = world.session.get("remember", arguments);
    fact.ids.push(saved["uid"].as_str().unwrap().to_owned());
    world.facts.push(fact);
    world.assert_clean(&saved.to_string(), "similar notes");
    Some(())
}

fn correct(world: &mut World, rng: &mut Rng) -> Option<()> {
    let (old, mut fact) = (world.pick_current(rng, &[Kind::Note])?, world.new_fact(Kind::Note));
    let request = RememberRequest::new(fact.text()).replaces(&world.facts[old].ids[0]);
    fact.ids.push(world.memory.remember(request).unwrap().uid);
    world.facts[old].corrected_by = Some(world.facts.len());
    world.facts.push(fact);
    Some(())
}

fn answer(world: &mut World, rng: &mut Rng) -> Option<()> {
    let at = world.pick_current(rng, &[Kind::Question])?;
    let fact = &mut world.facts[at];
    fact.ids.push(world.memory.answer(AnswerRequest::new(&fact.ids[0], "Yes")).unwrap().uid);
    fact.kind = Kind::Answered;
    Some(())
}

fn copy(world: &mut World, rng: &mut Rng) -> Option<()> {
    let at = world.pick_current(rng, &[Kind::Note])?;
    let fact = &mut world.facts[at];
    fact.ids.push(world.memory.remember(RememberRequest::new(fact.text()).title("Birds")).unwrap().uid);
    fact.kind = Kind::Copied;
    Some(())
}

fn quote(world: &mut World, rng: &mut Rng) -> Option<()> {
    let text =
        world.facts[world.pick_current(rng, &[Kind::Note, Kind::Question, Kind::Answered, Kind::Copied])?].text();
    let entry = JournalRequest::new(format!("Walked the quay {}", rng.u16(..)));
    world.memory.journal(entry.decisions(vec![format!("agreed that {}, for now", text.to_lowercase())])).unwrap();
    Some(())
}

/// A private note with the same text is there from the start, and must not hide the entry.
fn entry(world: &mut World, _: &mut Rng) -> Option<()> {
    let mut fact = world.new_fact(Kind::Entry);
    log(&world.memory, &fact.text());
    fact.ids.push(world.memory.about(&fact.marker).unwrap().passages.remove(0).id);
    let private = world.memory.remember(RememberRequest::new(fact.text()).sensitivity(Sensitivity::Private)).unwrap();
    fact.twin_file = Some(stem(private.path.as_ref()));
    world.facts.push(fact);
    Some(())
}

fn dream(world: &mut World, _: &mut Rng) -> Option<()> {
    let session = world.memory.session(saving()).unwrap();
    let request = session.request_dream(DreamRequest::default(), &model()).request?;
    let dream = Dream { session, request };
    let corrections = dream.request.prompt().contains("<corrections>").then(|| dream.section("corrections"));
    let dreamed = dream.write(&format!("{}\n{}", dream.merged(), corrections.unwrap_or_default()));
    assert_eq!(dreamed.reason, None);
    Some(())
}

fn narrow(world: &mut World, rng: &mut Rng) -> Option<()> {
    let at = world.pick_current(rng, &[Kind::Note, Kind::Copied])?;
    let fact = &mut world.facts[at];
    let class = if rng.bool() { Sensitivity::Local } else { Sensitivity::Private };
    world.memory.remember(RememberRequest::new(fact.text()).replaces(&fact.ids[0]).sensitivity(class)).unwrap();
    fact.state = State::Narrowed;
    Some(())
}

fn narrow_by_hand(world: &mut World, rng: &mut Rng) -> Option<()> {
    let at = world.pick_current(rng, &[Kind::Note, Kind::Question]).filter(|&at| world.facts[at].is_native)?;
    rewrite(&world.file_of(&world.facts[at].ids[0]), |text| text.replace("internal", "private"));
    world.facts[at].state = State::Narrowed;
    Some(())
}

fn forget(world: &mut World, rng: &mut Rng) -> Option<()> {
    let at = rng.choice(world.facts_that(|_, fact| fact.state == State::Live))?;
    let fact = &mut world.facts[at];
    fact.forgotten_as.clone_from(rng.choice(&fact.ids)?);
    assert_eq!(world.memory.forget(&fact.forgotten_as).unwrap().status, ControlStatus::Forgotten);
    fact.state = State::Forgotten;
    Some(())
}

fn restore(world: &mut World, rng: &mut Rng) -> Option<()> {
    let at = rng.choice(world.facts_that(|_, fact| fact.state == State::Forgotten))?;
    assert_eq!(world.memory.restore(&world.facts[at].forgotten_as).unwrap().status, ControlStatus::Restored);
    world.facts[at].state = State::Live;
    Some(())
}

fn erase(world: &mut World, rng: &mut Rng) -> Option<()> {
    let at = rng.choice(world.facts_that(|_, fact| matches!(fact.state, State::Live | State::Forgotten)))?;
    let (fact, is_everywhere) = (&world.facts[at], rng.bool());
    let id = if fact.state == State::Forgotten { &fact.forgotten_as } else { rng.choice(&fact.ids)? };
    if fact.kind != Kind::Entry && rng.bool() {
        let file = world.file_of(id);
        fs::copy(&file, file.with_file_name(format!("{} 2.md", stem(&file)))).unwrap();
    }
    // A new process stores the index as it is now.
    open(&world.scratch, "home", world.folder).search("crane").unwrap();
    let erased = world.memory.forget(ForgetRequest::new(id).erase(true).everywhere(is_everywhere)).unwrap();
    assert!(!is_everywhere || (erased.remaining.is_empty() && erased.quoted_in.is_empty()), "{erased:?}");
    assert!(!world.memory.status().unwrap().dream.can_undo, "the dream's backup outlived an erase");
    let remaining = erased.remaining.iter().map(|uid| world.file_of(uid));
    let named: Vec<String> = remaining.chain(erased.quoted_in.iter().map(Into::into)).map(|file| stem(&file)).collect();

    let end = world.chain(at).pop();
    let gone = world.facts_that(|other, _| other == at || (is_everywhere && world.chain(other).pop() == end));
    for fact in gone {
        world.facts[fact].state = State::Erased;
        world.facts[fact].named_files.clone_from(&named);
    }
    Some(())
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap().to_str().unwrap().split(" (").next().unwrap().to_owned()
}

fn export_and_import(world: &mut World, rng: &mut Rng) -> Option<()> {
    world.delete_conflict_copies();
    let options = VaultOptions::new(world.memory.vault_path()?).home(world.scratch.path().join("home"));
    let (mut lines, file) = (Vec::new(), world.scratch.path().join("export.jsonl"));
    let request = ExportRequest::default().without_local(rng.bool());
    Vault::open(options).unwrap().export(request).unwrap().write_to(&mut lines).unwrap();
    fs::write(&file, lines).unwrap();

    let elsewhere = open(&world.scratch, &format!("home-{}", rng.u32(..)), 0);
    assert_eq!(elsewhere.import(ImportRequest::new(file)).unwrap().skipped, []);
    world.check_routes(&elsewhere.session(saving()).unwrap(), rng, "after an import");
    Some(())
}

fn link(world: &mut World, _: &mut Rng) -> Option<()> {
    world.memory.vault_path().filter(|_| world.folder < 2)?;
    world.delete_conflict_copies();
    world.folder += 1;
    let other = open(&world.scratch, "home", world.folder);
    other.remember("A note of the other folder").unwrap();
    world.memory.link(LinkRequest::new(world.scratch.path().join(format!("folder-{}", world.folder)))).unwrap();
    world.memory = other;
    world.facts.iter_mut().for_each(|fact| fact.is_native = false);
    Some(())
}

fn conflict_copy(world: &mut World, rng: &mut Rng) -> Option<()> {
    let files = snapshot(&world.memory.vault_path()?.join("projects")).into_iter().map(|(file, _)| file);
    let file = rng.choice(files.filter(|file| !world.conflict_copies.contains(file)).collect::<Vec<_>>())?;
    let copy = file.with_file_name(format!("{} (conflicted copy {}).md", stem(&file), rng.u16(..)));
    fs::copy(file, &copy).unwrap();
    world.conflict_copies.push(copy);
    Some(())
}
