//! `tests/fixtures/home-0.2` has what version 0.2 added to a home.

use bookie_core::*;

use super::{ReleasedHome, found, uid_in};
use crate::upkeep_fixture::standing;

fn open(home: &ReleasedHome, options: MemoryOptions) -> Memory {
    Memory::open(options.home(home.path()).now("2026-12-21T23:00Z").time_zone("UTC")).unwrap()
}

#[test]
fn what_was_corrected_taken_back_or_given_an_end_still_is() {
    let home = ReleasedHome::of("0.2");
    let memory = open(&home, MemoryOptions::key("user:42"));
    home.assert_valid();
    assert_eq!([found(&memory, "design"), found(&memory, "room")], [["The theme is old maps"], ["The room is 4"]]);
    let later = Memory::open(MemoryOptions::key("user:42").home(home.path()).now("2026-12-25T12:00Z")).unwrap();
    assert_eq!(later.review().unwrap().results[0].excerpt, "The gate is locked until spring");

    let told = standing(&memory);
    assert!(told.contains("old maps") && !told.contains("patron") && !told.contains("caterer"), "{told}");
    assert!(found(&memory, "bell").is_empty());

    // The journal's entry quotes the forgotten note, and was also forgotten by itself.
    for id in [&uid_in(&home.file("caterer")), "LIN-5240XH25M4T1NBBDT5HJF1TDJN"] {
        assert!(!standing(&memory).contains("Cut the paper"));
        memory.restore(id).unwrap();
    }
    assert!(standing(&memory).contains("Cut the paper"));
}

#[test]
fn a_conversation_and_a_sync_carry_on() {
    let home = ReleasedHome::of("0.2");
    let (memory, model) = (open(&home, MemoryOptions::key("user:42")), Destination::opaque("fixture model"));
    let is_told = |id: &str| {
        let session = memory.session(SessionOptions::new(&model).session_id(id).keep_conversation(true));
        let prompt = ConversationEvent::new(EventKind::Prompt).prompt("Which wood are the frames cut from?");
        session.unwrap().observe(prompt, &model).text().contains("oak")
    };
    assert_eq!([is_told("first"), is_told("second")], [false, true]);

    assert_eq!(memory.status().unwrap().sync.unwrap().name, "atlas");
    let shared = tempfile::tempdir().unwrap();
    let other = crate::fixture::TestMemory::new();
    for machine in [&memory, &other.memory] {
        machine.enrol(EnrolRequest::default().folder(shared.path()).name("atlas")).unwrap();
        machine.sync(SyncRequest::default()).unwrap();
    }
    assert_eq!(other.find("room caterer patron"), ["The room is 4"]);
}

#[cfg(unix)]
#[test]
fn a_folders_anchors_imports_team_and_global_notes_come_along_in_a_link() {
    let home = ReleasedHome::of("0.2");
    let folder = home.0.path().join("atlas");
    std::fs::create_dir_all(folder.join("src")).unwrap();
    std::fs::write(folder.join("src/press.ts"), "export function greasePress() {}\n").unwrap();
    std::fs::write(folder.join("ink.md"), "# Ink\n\nThe ink is mixed on Tuesdays.\n").unwrap();
    let memory = open(&home, MemoryOptions::folder(&folder));
    memory.link(LinkRequest::new("/srv/atlas")).unwrap();

    assert!(memory.review().unwrap().results[0].excerpt.contains("oilPress"));
    assert_eq!(memory.import(ImportRequest::new(folder.join("ink.md"))).unwrap().updated, 1);
    assert_eq!(memory.teams().unwrap().attached.len(), 1);
    assert_eq!(found(&memory, "metric"), ["Use metric units"]);
}
