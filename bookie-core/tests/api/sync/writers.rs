//! No two machines write one subfolder, and no subfolder is needed for good.

use std::fs;
use std::path::Path;

use bookie_core::*;

use super::{Machine, Shared, agree};
use crate::fixture::{TestMemory, holds, snapshot};
use crate::upkeep_fixture::{log, standing};

fn copy(from: &Path, to: &Path) {
    for (file, bytes) in snapshot(from) {
        let target = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::write(target, bytes).unwrap();
    }
}

fn keyed(shared: &Shared) -> Machine {
    let scratch = tempfile::tempdir().unwrap();
    let memory = Memory::open(MemoryOptions::key("atlas").home(scratch.path().join("home"))).unwrap();
    shared.enrol(TestMemory { scratch, memory })
}

fn texts(machine: &Machine) -> Vec<String> {
    let mut texts = Vec::from_iter(machine.memory.search("note").unwrap().results.into_iter().map(|hit| hit.excerpt));
    texts.sort();
    texts
}

#[test]
fn a_copied_home_takes_a_subfolder_of_its_own() {
    let shared = Shared::new();
    let first = keyed(&shared);
    first.note("A note that was sent");
    first.sync();
    first.note("A note that was not");
    let scratch = tempfile::tempdir().unwrap();
    copy(&first.home(), &scratch.path().join("home"));
    let memory = Memory::open(MemoryOptions::key("atlas").home(scratch.path().join("home"))).unwrap();
    let second = Machine { test: TestMemory { scratch, memory } };

    let before = snapshot(&shared.path().join(first.name()));
    second.note("A note of the copy");
    assert_eq!(second.sync().sent.notes, 2);
    assert!(first.name() != second.name() && before == snapshot(&shared.path().join(first.name())));
    agree(&shared, &[&first, &second]);
    assert_eq!((texts(&first).len(), texts(&first)), (3, texts(&second)));
}

/// A clone of the whole disk is the same case: its inodes and times are the original's.
#[test]
fn a_home_that_was_put_back_in_place_leaves_its_former_subfolder_alone() {
    let shared = Shared::new();
    let machine = keyed(&shared);
    let (memories, backup) = (machine.home().join("memories"), machine.scratch.path().join("backup"));
    let forgotten = machine.note("A note to forget");
    machine.sync();
    copy(&memories, &backup);
    machine.note("A note after the backup");
    machine.memory.forget(forgotten).unwrap();
    machine.sync();
    let former = shared.path().join(machine.name());
    let before = snapshot(&former);

    fs::remove_dir_all(&memories).unwrap();
    copy(&backup, &memories);
    machine.note("A note after the restore");
    agree(&shared, &[&machine]);
    assert!(before == snapshot(&former) && holds(&shared.path().join(machine.name()), "after the restore"));
    assert_eq!(texts(&machine), ["A note after the backup", "A note after the restore"]);
}

#[test]
fn two_clones_on_one_machine_and_a_damaged_ledger_are_writers_of_their_own() {
    let shared = Shared::new();
    let [a] = shared.machines();
    let other = a.scratch.path().join("other");
    fs::create_dir(&other).unwrap();
    let other = Memory::open(MemoryOptions::folder(other).home(a.home())).unwrap();
    other.enrol(EnrolRequest::default().name("atlas")).unwrap();
    other.remember("Sheets are A2").unwrap();
    a.note("Ink is black");
    for _ in 0..2 {
        a.memory.sync(SyncRequest::default().all(true)).unwrap();
    }
    assert_eq!((a.notes().len(), other.status().unwrap().notes), (2, 2));

    fs::write(a.memory.vault_path().unwrap().with_file_name("sync/ledger"), "not a ledger at all").unwrap();
    a.note("Nibs are steel");
    assert_eq!(a.sync().sent.notes, 1);
    assert_eq!(other.sync(SyncRequest::default()).unwrap().memories[1].received.notes, 1);
}

#[test]
fn when_a_retired_machines_subfolder_is_deleted_the_others_take_over_what_it_had() {
    let shared = Shared::new();
    let [retired, b, c, late] = shared.machines();
    retired.note(RememberRequest::new("The kiln cools overnight").pinned(true));
    retired.memory.forget(retired.note("Sheets are A3")).unwrap();
    log(&retired.memory, "Swept the floor");
    retired.memory.rewrite("- Ink is black").unwrap();
    agree(&shared, &[&retired, &b, &c]);
    fs::remove_dir_all(shared.path().join(retired.name())).unwrap();
    agree(&shared, &[&b, &c, &late]);
    assert_eq!([standing(&late.memory), standing(&c.memory)], [0; 2].map(|_| standing(&retired.memory)));
    assert!(
        holds(&shared.path().join(b.name()), "kiln") != holds(&shared.path().join(c.name()), "kiln"),
        "one copy is enough"
    );
}

#[test]
fn a_folder_that_is_not_there_is_a_failure_and_not_an_empty_one() {
    let shared = Shared::new();
    let [a] = shared.machines();
    a.note("The kiln cools overnight");
    let gone = shared.path().to_owned();
    drop(shared);
    let failure = a.memory.sync(SyncRequest::default()).unwrap().memories.pop().unwrap().failure;
    let status = a.memory.status().unwrap().sync.unwrap();
    assert_eq!((status.last_sync_at, status.last_failure.map(|it| it.message)), (None, Some(failure.unwrap())));
    assert!(!gone.exists());

    fs::create_dir(&gone).unwrap();
    assert!(a.memory.sync(SyncRequest::default()).unwrap().memories[1].failure.as_ref().unwrap().contains("is empty"));
    fs::remove_dir(gone).unwrap();
}

#[test]
fn what_is_passed_on_for_a_missing_subfolder_does_not_outdate_its_writers_later_change() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    for text in ["- Ink is black\n- Nibs are steel", "- Ink is black"] {
        a.memory.rewrite(text).unwrap();
        agree(&shared, &[&a, &b]);
    }
    a.memory.rewrite("- Ink is black\n- Nibs are steel").unwrap();
    a.sync();
    let (subfolder, away) = (shared.path().join(a.name()), a.scratch.path().join("away"));
    fs::rename(&subfolder, &away).unwrap();
    b.sync();
    fs::rename(away, subfolder).unwrap();
    agree(&shared, &[&a, &b]);
    assert!([&a, &b].iter().all(|machine| machine.memory_text().contains("Nibs")));
}

#[test]
fn a_subfolder_that_keeps_an_erased_text_for_days_is_named() {
    let shared = Shared::new();
    let [away, b] = shared.machines();
    let uid = away.note("The customer is called Quillfeather");
    agree(&shared, &[&away, &b]);
    b.memory.forget(ForgetRequest::new(uid).erase(true)).unwrap();
    b.sync();
    let later = || b.at("2190-01-01T00:00:00Z").sync(SyncRequest::default()).unwrap().memories.pop().unwrap().skipped;
    assert!(later()[0].file.contains(&away.name()) && later()[0].reason.contains("still has a text"));
    away.sync();
    assert_eq!(later(), []);
}

#[test]
fn global_notes_move_only_with_the_last_memory_of_their_place() {
    let (first, second) = (Shared::new(), Shared::new());
    let [a] = first.machines();
    fs::create_dir(a.scratch.path().join("work")).unwrap();
    let work = Memory::open(MemoryOptions::folder(a.scratch.path().join("work")).home(a.home())).unwrap();
    work.enrol(EnrolRequest::default()).unwrap();
    let moved = |memory: &Memory| memory.enrol(EnrolRequest::default().folder(second.path())).unwrap().memories.len();
    assert_eq!([moved(&work), moved(&a.memory)], [1, 2]);
}
