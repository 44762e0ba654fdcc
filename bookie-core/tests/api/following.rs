//! A session that outlives the owner's changes: a link, a restored backup, and memory turned off.

use std::fs;
use std::path::Path;

use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, snapshot};
use crate::session_fixture::*;

fn following(fx: &TestMemory) -> Session {
    fx.session(saving().follow_memory(true))
}

fn copy(from: &Path, to: &Path) {
    assert!(std::process::Command::new("cp").arg("-a").args([from, to]).status().unwrap().success());
}

/// Another handle links the project to a folder that has one note.
fn link(fx: &TestMemory) -> Memory {
    let studio = fx.scratch.path().join("studio");
    fs::create_dir_all(&studio).unwrap();
    let other = Memory::open(MemoryOptions::folder(&studio).home(fx.home())).unwrap();
    other.remember("The kiln is in the studio").unwrap();
    fx.reopen().link(LinkRequest::new(studio)).unwrap();
    other
}

#[test]
fn it_goes_on_after_a_link_which_ends_any_other_session() {
    let fx = TestMemory::new();
    fx.save("The kiln cools overnight");
    let (session, bound) = (following(&fx), fx.session(saving()));
    assert_eq!((session.excerpts("kiln").len(), bound.excerpts("kiln").len()), (1, 1));

    let other = link(&fx);
    assert_eq!(session.excerpts("kiln").len(), 2);
    session.get("remember", json!({ "summary": "Glaze dries in an hour" }));
    assert_eq!(other.search("glaze").unwrap().results.len(), 1);
    assert_refused(&bound.ask("search", json!({ "query": "kiln" })), "denied:");
}

#[test]
fn it_sees_a_restored_home_as_it_is_now() {
    let by_rename: fn(&Path, &Path) = |backup, home| {
        fs::rename(home, home.with_file_name("old")).unwrap();
        fs::rename(backup, home).unwrap();
    };
    let by_copy: fn(&Path, &Path) = |backup, home| {
        fs::remove_dir_all(home).unwrap();
        copy(backup, home);
    };
    for restore in [by_rename, by_copy] {
        let fx = TestMemory::new();
        let (session, backup) = (following(&fx), fx.scratch.path().join("backup"));
        let kept_note = session.get("remember", json!({ "summary": "The kiln cools overnight" }));
        copy(&fx.home(), &backup);
        session.get("forget", json!({ "id": kept_note["uid"] }));
        session.get("remember", json!({ "summary": "The kiln is new" }));
        // By the second look the handle has its watcher.
        let [_, earlier] = [(); 2].map(|()| session.ask("search", json!({ "query": "kiln" })));

        restore(&backup, &fx.home());
        assert_eq!(session.excerpts("kiln"), ["The kiln cools overnight"]);
        assert_eq!(kept(&session, &[&earlier]), [false]);
        fx.reopen().remember("Glaze dries in an hour").unwrap();
        assert_eq!(session.excerpts("glaze").len(), 1);
        session.get("remember", json!({ "summary": "The wheel squeaks" }));
        assert_eq!(fx.find("wheel").len(), 1);
    }
}

#[test]
fn a_backup_from_before_a_link_undoes_the_link() {
    let fx = TestMemory::new();
    fx.save("The kiln cools overnight");
    let (session, backup, studio) =
        (following(&fx), fx.scratch.path().join("backup"), fx.scratch.path().join("studio"));
    fs::create_dir(&studio).unwrap();
    Memory::open(MemoryOptions::folder(studio).home(fx.home())).unwrap().remember("The kiln is in the studio").unwrap();
    copy(&fx.home(), &backup);
    link(&fx);
    assert_eq!(session.excerpts("kiln").len(), 2);

    fs::remove_dir_all(fx.home()).unwrap();
    copy(&backup, &fx.home());
    assert_eq!(session.excerpts("kiln"), ["The kiln cools overnight"]);
}

#[test]
fn it_has_nothing_while_memory_is_off_and_any_other_session_keeps_its_tools() {
    let fx = TestMemory::new();
    fx.save("The kiln cools overnight");
    let (session, plain) = (following(&fx), fx.session(saving()));
    for configuration in ["[memory]\nenabled = false\n", "[memory"] {
        fx.configure(configuration);
        let before = snapshot(&fx.memory.vault_path().unwrap());
        assert_eq!((session.tools(), session.instructions()), (Vec::new(), String::new()));
        assert_refused(&session.ask("search", json!({ "query": "kiln" })), "turned off");
        assert_refused(&session.ask("remember", json!({ "summary": "The wheel squeaks" })), "turned off");
        assert_eq!(snapshot(&fx.memory.vault_path().unwrap()), before);
        assert_eq!((plain.tools().len(), plain.excerpts("kiln").len()), (6, 1));

        fx.configure("");
        assert_eq!((session.tools(), session.instructions()), (plain.tools(), plain.instructions()));
        assert_eq!(session.excerpts("kiln").len(), 1);
    }
}
