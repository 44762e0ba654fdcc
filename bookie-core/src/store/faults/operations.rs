//! Every operation that writes. To put one under all the faults, add an entry to the list at the end.

use std::fs;

use serde_json::{Value, json};

use super::world::{NOW, World};
use crate::*;

pub(super) struct Operation {
    /// Runs once, with no fault.
    pub prepare: fn(&World) -> Result<()>,
    pub run: fn(&World) -> Result<()>,
    pub again: Again,
    /// Files whose final text may depend on where the fault fell.
    pub varies: &'static [&'static str],
    pub may_lag: Option<&'static str>,
}

/// What running a finished operation again does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Again {
    ChangesNothing,
    IsRefused(ErrorCode),
    AddsAnother,
}

impl Operation {
    fn new(prepare: fn(&World) -> Result<()>, run: fn(&World) -> Result<()>) -> Self {
        Self { prepare, run, again: Again::ChangesNothing, varies: &[], may_lag: None }
    }

    fn again(self, again: Again) -> Self {
        Self { again, ..self }
    }

    fn varies(self, varies: &'static [&'static str]) -> Self {
        Self { varies, ..self }
    }

    fn may_lag(self, file: &'static str) -> Self {
        Self { may_lag: Some(file), ..self }
    }
}

const NOTE: &str = "Sheets are A2";
const PROJECT: &str = "/projects/atlas/project.md";
const TASK: &str = "/projects/atlas/tasks/ink.md";
const LINEN: &str = "/projects/atlas/decisions/linen.md";
const CARD: &str = "/projects/atlas/decisions/card.md";

fn nothing(_: &World) -> Result<()> {
    Ok(())
}

fn one_note(world: &World) -> Result<()> {
    world.memory.remember(NOTE).map(drop)
}

/// The first note that was saved, whatever its standing.
fn first_note(world: &World) -> String {
    let notes = world.entries().into_iter().filter(|name| name.contains("sheets-are") && name.ends_with(".md"));
    let first = notes.min_by_key(|name| fs::read_to_string(world.folder.join(name)).unwrap().contains("supersedes"));
    format!("/{}", first.unwrap().split_once("/vault/").unwrap().1)
}

fn forget_note(world: &World) -> Result<()> {
    world.memory.forget(first_note(world)).map(drop)
}

fn confirm_note(world: &World) -> Result<()> {
    world.memory.confirm(ConfirmRequest::new(first_note(world)).expires("2040-01-01")).map(drop)
}

fn log(world: &World, summary: &str) -> Result<()> {
    world.memory.journal(JournalRequest::new(summary)).map(drop)
}

fn undreamed(world: &World) -> Result<()> {
    world.memory.rewrite("- Sheets are A2")?;
    log(world, "Mixed the ink")
}

/// The id of the first line that has these words.
pub(super) fn line_with(world: &World, words: &str) -> String {
    let mut lines = world.memory.lines().unwrap().passages.into_iter();
    lines.find(|line| line.text.contains(words)).unwrap_or_else(|| panic!("no line has {words:?}")).id
}

fn forget_line(world: &World) -> Result<()> {
    world.memory.forget(line_with(world, "Mixed the ink")).map(drop)
}

fn dream(world: &World) -> Result<()> {
    dream_of(world, json!({ "projectMemory": "- Sheets are A2\n- The ink is mixed" }))
}

pub(super) fn dream_of(world: &World, reply: Value) -> Result<()> {
    let model = Destination::opaque("scripted");
    let session = world.memory.session(SessionOptions::new(&model).capture(Capture::default().summaries(true)))?;
    let prepared = session.request_dream(DreamRequest::default(), &model);
    let failure = match prepared.request {
        Some(request) => session.apply_dream(ModelReply::new(&request, reply.to_string()), &model).reason,
        None => prepared.skipped.filter(|_| prepared.failed),
    };
    failure.map_or(Ok(()), |reason| Err(Error::new(ErrorCode::Io, reason)))
}

fn turn_dreams_off(world: &World, this_memory: bool) -> Result<()> {
    let request = EditConfigRequest::new([Edit::set(["memory", "autoDream"], false)]);
    world.memory.edit_config(request.this_memory(this_memory)).map(drop)
}

fn meaning_is_on(world: &World) -> Result<()> {
    one_note(world)?;
    let model = json!({ "folder": "model", "digest": "0".repeat(16), "stamp": "0".repeat(16), "floor": 0 });
    fs::write(world.home().join("meaning.json"), json!({ "version": 1, "model": model }).to_string()).unwrap();
    Ok(())
}

fn init(world: &World) -> Result<()> {
    Vault::init(InitOptions::new(world.vault_root()).home(world.home()).title("Atlas").now(NOW)).map(drop)
}

fn add(world: &World, request: AddRequest) -> Result<()> {
    world.vault().add(request).map(drop)
}

fn records(world: &World) -> Result<()> {
    init(world)?;
    fs::write(world.folder.join("scan.txt"), "north sheet\n".repeat(6_000)).unwrap();
    add(world, AddRequest::new(RecordType::Task, "Ink"))?;
    add(world, AddRequest::new(RecordType::Decision, "Linen"))?;
    add(world, AddRequest::new(RecordType::Decision, "Card"))
}

fn capture(world: &World) -> Result<()> {
    let mut fields = world.vault().draft(AddRequest::new(RecordType::Evidence, "Scan"))?.frontmatter;
    fields["bookie"]["mime_type"] = json!("text/plain");
    fields["bookie"]["supports"] = json!([PROJECT]);
    let request =
        CaptureEvidenceRequest::new(world.folder.join("scan.txt"), "references/files/scan.txt", "scan.md", fields);
    world.vault().capture_evidence(request).map(drop)
}

macro_rules! operations {
    ($($name:ident: $operation:expr,)*) => {$(
        #[test]
        fn $name() {
            super::survives_every_fault(&$operation);
        }
    )*};
}

operations! {
    set_meaning: Operation::new(meaning_is_on, |world| world.memory.set_meaning(MeaningRequest::off()).map(drop)),
    first_save: Operation::new(nothing, one_note),
    later_save: Operation::new(one_note, |world| world.memory.remember("The launch is in May").map(drop)),
    retag: Operation::new(one_note, |world| {
        world.memory.remember(RememberRequest { tags: vec!["paper".into()], ..NOTE.into() }).map(drop)
    }),
    edit_text: Operation::new(one_note, |world| {
        world.memory.edit(EditRequest::new(first_note(world)).text("The paper is A3")).map(drop)
    })
    .again(Again::IsRefused(ErrorCode::Conflict)),
    edit_class: Operation::new(one_note, |world| {
        world.memory.edit(EditRequest::new(first_note(world)).sensitivity(Sensitivity::Local)).map(drop)
    }),
    first_journal_entry: Operation::new(one_note, |world| log(world, "Cut the paper")),
    later_journal_entry: Operation::new(undreamed, |world| log(world, "Cut the paper")),
    forget: Operation::new(one_note, forget_note),
    confirm: Operation::new(one_note, confirm_note),
    restore: Operation::new(
        |world| one_note(world).and_then(|()| forget_note(world)),
        |world| world.memory.restore(first_note(world)).map(drop),
    ),
    forget_a_line: Operation::new(undreamed, forget_line),
    restore_a_line: Operation::new(
        |world| undreamed(world).and_then(|()| forget_line(world)),
        |world| world.memory.restore(line_with(world, "Mixed the ink")).map(drop),
    ),
    answer: Operation::new(
        |world| world.memory.remember(RememberRequest::new(NOTE).open_choice("Which cover?")).map(drop),
        |world| world.memory.answer(AnswerRequest::new(first_note(world), "Linen")).map(drop),
    ),
    apply_dream: Operation::new(undreamed, dream).varies(&["dream-backup.json"]).may_lag("dream-state.json"),
    undo_dream: Operation::new(
        |world| undreamed(world).and_then(|()| dream(world)),
        |world| world.memory.undo_dream().map(drop),
    )
    .again(Again::IsRefused(ErrorCode::NotFound)),
    rewrite: Operation::new(undreamed, |world| world.memory.rewrite("- Sheets are A3").map(drop)),
    edit_config: Operation::new(nothing, |world| turn_dreams_off(world, false)),
    edit_own_config: Operation::new(one_note, |world| turn_dreams_off(world, true)),
    session_title: Operation::new(
        |world| world.memory.rename_session(RenameSessionRequest::new("s1", "Paper")).map(drop),
        |world| world.memory.rename_session(RenameSessionRequest::new("s1", "Paper sizes")).map(drop),
    )
    .again(Again::AddsAnother),
    init_vault: Operation::new(nothing, init).again(Again::IsRefused(ErrorCode::Conflict)),
    first_sidecar: Operation::new(records, |world| world.vault().forget(TASK).map(drop)),
    create_record: Operation::new(records, |world| {
        let draft = world.vault().draft(AddRequest::new(RecordType::Task, "Glue"))?;
        world.vault().create(draft.path("glue.md")).map(drop)
    })
    .again(Again::IsRefused(ErrorCode::Conflict)),
    create_in_new_folder: Operation::new(records, |world| {
        let draft = world.vault().draft(AddRequest::new(RecordType::Task, "Glue"))?;
        world.vault().create(draft.path("later/glue.md")).map(drop)
    })
    .again(Again::IsRefused(ErrorCode::Conflict)),
    amend_record: Operation::new(records, |world| {
        let request = AmendRequest::new(&TASK[1..], world.vault().read(TASK)?.info.source.source_hash);
        world.vault().amend(request.edits([Edit::set(["title"], "Black ink")])).map(drop)
    }),
    capture_evidence: Operation::new(records, capture).again(Again::IsRefused(ErrorCode::Conflict)),
    add_record: Operation::new(records, |world| add(world, AddRequest::new(RecordType::Person, "Printer")))
        .again(Again::AddsAnother),
    add_replacement: Operation::new(records, |world| {
        add(world, AddRequest::new(RecordType::Decision, "Canvas").supersedes(LINEN))
    }),
    relate: Operation::new(records, |world| {
        world.vault().relate(RelateRequest::new(TASK, RelationKind::RelatesTo, LINEN)).map(drop)
    }),
    supersede: Operation::new(records, |world| world.vault().supersede(SupersedeRequest::new(LINEN, CARD)).map(drop)),
}
