//! A sync tool's conflict copies of the state files.

use std::fs;

use bookie_core::*;

use super::{checked, notes};
use crate::fixture::{TestMemory, code, holds};

const STATE: &str = "/bookie-recall.json";
const NAMES: [&str; 9] = [
    "bookie-recall (conflicted copy).json",
    "bookie-recall (Ana's conflicted copy 2031-04-11).json",
    "bookie-recall.sync-conflict-20310411-093000-ABCDEFG.json",
    "bookie-recall 2.json",
    "bookie-recall-LAPTOP.json",
    "bookie-recall_conflict-20310411-093000.json",
    "bookie-recall.json.conflict1",
    "bookie-recall.json..path2",
    "Copy of bookie-recall.json",
];

/// One note is forgotten in the file, one in its copy and one in neither. Also gives the UID of the second.
fn diverged(copy: &str) -> (TestMemory, String) {
    let fx = TestMemory::new();
    let [ours, theirs, _] = ["Otter", "Heron", "Stork"].map(|text| fx.memory.remember(text).unwrap().uid);
    let before = fs::read(fx.file(STATE)).unwrap();
    fx.memory.forget(&theirs).unwrap();
    let elsewhere = fs::read(fx.file(STATE)).unwrap();
    fs::write(fx.file(STATE), before).unwrap();
    fx.memory.forget(ours).unwrap();
    assert_eq!(notes(&fx.memory), ["Heron", "Stork"]);
    fs::write(fx.file(&format!("/{copy}")), elsewhere).unwrap();
    (fx, theirs)
}

#[test]
fn both_forgets_hold_under_any_name_until_doctor_merges_them() {
    for name in NAMES {
        let (fx, _) = diverged(name);
        assert_eq!(fx.find("otter heron stork"), ["Stork"], "{name}");
        assert_eq!(checked(&fx.memory, false), [(name.into(), Repair::Fixable)]);
        assert_eq!(checked(&fx.memory, true), [(name.into(), Repair::Fixed)]);
        assert_eq!(checked(&fx.memory, false), []);
        assert_eq!(fx.find("otter heron stork"), ["Stork"]);
    }
}

#[test]
fn both_forgets_hold_for_export_import_and_link_even_when_both_sides_were_renamed() {
    for renames_both in [false, true] {
        let (fx, _) = diverged("bookie-recall.json.conflict1");
        if renames_both {
            fs::rename(fx.file(STATE), fx.file("/bookie-recall.json.conflict2")).unwrap();
        }
        let export = fx.export().unwrap();
        assert!(export.contains("Stork") && !export.contains("Heron") && !export.contains("Otter"));
        let other = TestMemory::new();
        assert_eq!(other.memory.import(ImportRequest::new(fx.place())).unwrap().skipped, []);
        assert_eq!(notes(&other.memory), ["Stork"]);
        fx.beside("annex").remember("Crane").unwrap();
        fx.memory.link(fx.link_to("annex")).unwrap();
        assert_eq!(notes(&fx.beside("annex")), ["Crane", "Stork"]);
    }
}

#[test]
fn a_restore_or_a_second_forget_lasts() {
    let (fx, theirs) = diverged(NAMES[0]);
    fs::rename(fx.file(STATE), fx.file("/bookie-recall 2.json")).unwrap();
    assert_eq!(fx.memory.restore(&theirs).unwrap().status, ControlStatus::Restored);
    assert_eq!((notes(&fx.reopen()), checked(&fx.memory, false)), (vec!["Heron".into(), "Stork".into()], vec![]));

    let (fx, theirs) = diverged(NAMES[0]);
    assert_eq!(fx.memory.forget(&theirs).unwrap().status, ControlStatus::AlreadyForgotten);
    assert_eq!((notes(&fx.reopen()), checked(&fx.memory, false)), (vec!["Stork".into()], vec![]));
}

#[test]
fn an_unreadable_copy_stops_recall_and_an_editors_backup_does_not() {
    let (fx, _) = diverged(NAMES[0]);
    fs::write(fx.file("/bookie-recall.json.bak"), "{").unwrap();
    assert_eq!(notes(&fx.memory), ["Stork"]);
    fs::write(fx.file("/bookie-recall 2.json"), "{").unwrap();
    let error = fx.memory.search("stork").unwrap_err();
    assert!(error.code() == ErrorCode::InvalidState && error.to_string().contains("recall 2.json is damaged"));
    assert_eq!(code(fx.export()), ErrorCode::InvalidState);
    assert_eq!(code(TestMemory::new().memory.import(ImportRequest::new(fx.place()))), ErrorCode::InvalidState);
    assert_eq!(checked(&fx.memory, true), [("bookie-recall 2.json".into(), Repair::Manual)]);
}

#[test]
fn copies_of_other_state_files_are_named_and_an_erase_takes_the_dream_backups() {
    let fx = TestMemory::new();
    let note = fx.memory.remember("Quokka").unwrap();
    let names = ["memory 2.json", "config-LAPTOP.toml", "dream-state (1).json", "dream-backup.json.conflict1"];
    names.iter().for_each(|name| fs::write(fx.place().join(name), "{}").unwrap());
    fs::write(fx.home().join("config 2.toml"), "").unwrap();
    let named: Vec<_> = checked(&fx.memory, true).into_iter().map(|(name, _)| name).collect();
    assert_eq!(named, [&names[..], &["config 2.toml"]].concat());

    [names[3], "dream-backup.json.bak"].iter().for_each(|name| fs::write(fx.place().join(name), "Quokka").unwrap());
    fx.memory.forget(ForgetRequest::new(note.uid).erase(true)).unwrap();
    assert!(!holds(&fx.home(), "quokka"));
}
