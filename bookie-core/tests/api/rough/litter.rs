//! The files that macOS and Windows leave in every folder that they show or copy.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use bookie_core::*;

use super::{checked, notes};
use crate::fixture::{TestMemory, snapshot};
use crate::upkeep_fixture::{log, standing};
use crate::vault_fixture::{TestVault, against, exported};

const ATTRIBUTES: &[u8] = b"\0\x05\x16\x07\0\x02\0\0Mac OS X\xff";

fn strew(top: &Path) {
    let files = snapshot(top).into_iter().map(|(file, _)| file);
    let entries: BTreeSet<_> = files
        .flat_map(|file| Vec::from_iter(file.ancestors().take_while(|it| *it != top).map(Path::to_owned)))
        .collect();
    for entry in entries {
        let companion = format!("._{}", entry.file_name().unwrap().to_str().unwrap());
        for name in [&companion, ".DS_Store", "Thumbs.db", "desktop.ini"] {
            fs::write(entry.with_file_name(name), ATTRIBUTES).unwrap();
        }
    }
}

#[test]
fn a_memory_is_searched_checked_exported_and_linked_as_without_it() {
    let fx = TestMemory::new();
    let erased = fx.memory.remember("Heron").unwrap().uid;
    fx.save("Crane");
    log(&fx.memory, "Wedged the clay");
    fx.memory.rename_session(RenameSessionRequest::new("first", "Throw the bowls")).unwrap();
    fx.beside("annex").remember("Stork").unwrap();
    let export = (fx.find("crane"), fx.export().unwrap()).1;
    strew(&fx.home());

    assert_eq!(fx.find("crane"), ["Crane"]);
    assert_eq!(fx.memory.search("crane").unwrap().diagnostics, []);
    assert_eq!((checked(&fx.memory, false), fx.export().unwrap()), (vec![], export));
    assert_eq!(fx.memory.sessions().unwrap().sessions.len(), 1);
    assert_eq!(Memory::list(ListRequest::default().home(fx.home())).unwrap().memories.len(), 2);
    fx.memory.forget(ForgetRequest::new(erased).erase(true)).unwrap();

    fx.memory.link(fx.link_to("annex")).unwrap();
    let notes = notes(&fx.reopen());
    assert!(["Crane", "Stork"].iter().all(|note| notes.contains(&note.to_string())), "{notes:?}");
    assert!(standing(&fx.beside("annex")).contains("Wedged the clay"));
}

#[test]
fn a_vault_is_valid_with_it_committed_or_not() {
    let fx = TestVault::filled();
    fx.commit();
    let export = exported(&fx.vault, ExportRequest::default()).unwrap();
    strew(fx.vault.root());
    for _ in 0..2 {
        assert_eq!(fx.findings(against("HEAD")), []);
        assert_eq!(exported(&fx.vault, ExportRequest::default()).unwrap().lines().count(), export.lines().count());
        fx.commit();
    }
}

#[test]
fn evidence_may_have_such_a_name() {
    let fx = TestVault::filled();
    let mut request = fx.capture("folder", b"[.ShellClassInfo]");
    request.resource_path = "references/files/desktop.ini".into();
    fx.vault.capture_evidence(request).unwrap();
    assert_eq!(fx.findings(ValidateRequest::default()), []);
}

#[test]
fn a_link_does_not_delete_a_note_that_has_such_a_name() {
    let fx = TestMemory::new();
    fs::rename(fx.save("Crane"), fx.file("/._crane.md")).unwrap();
    fx.beside("annex").remember("Stork").unwrap();
    let refusal = fx.memory.link(fx.link_to("annex")).unwrap_err().to_string();
    assert!(refusal.contains("._crane.md would be lost"), "{refusal}");
}
