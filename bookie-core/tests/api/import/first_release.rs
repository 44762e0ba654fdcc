//! Notes that 0.1.0 imported. tests/fixtures/imported-0.1 has its files, and the sources that it made them from.

use std::fs;
use std::path::{Path, PathBuf};

use bookie_core::*;

use super::counts;
use crate::fixture::{TestMemory, rewrite, snapshot};

/// The memory, and the folder of the sources.
fn upgraded() -> (TestMemory, PathBuf) {
    let (test, fixture) =
        (TestMemory::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/imported-0.1"));
    fs::remove_file(test.save("The first save makes the vault")).unwrap();
    for (from, to) in [("notes", test.file("/projects/workspace/notes")), ("source", test.scratch.path().join("in"))] {
        for (file, bytes) in snapshot(&fixture.join(from)) {
            let file = to.join(file.strip_prefix(fixture.join(from)).unwrap());
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, bytes).unwrap();
        }
    }
    let folder = test.scratch.path().join("in");
    (test, folder)
}

#[test]
fn they_are_adopted_and_follow_their_files_from_then_on() {
    let (test, folder) = upgraded();
    let kept = ["alder", "Orders go by barge", "on cedar"].map(|words| test.note(words).info.uid);
    // One of the list's three facts replaces it, and one note gains its property.
    assert_eq!(counts(&test.import(&folder)), [2, 2, 0]);
    assert_eq!(kept, ["alder", "Orders go by barge", "on cedar"].map(|words| test.note(words).info.uid));
    assert_eq!(test.note("Fridays").body_text, "Invoices are sent on Fridays\n");
    assert!(test.note("on cedar").info.title.contains("Production — Database"));
    assert!(test.note("posters").body_text.contains("Porto"));
    fs::write(folder.join("staging.md"), "We use birch").unwrap();
    assert_eq!(counts(&test.import(&folder)), [0, 1, 0]);
}

#[test]
fn one_whose_file_was_edited_or_renamed_before_the_upgrade_is_not_doubled() {
    let (test, folder) = upgraded();
    fs::write(folder.join("staging.md"), "Staging moved to host birch").unwrap();
    fs::rename(folder.join("barge.md"), folder.join("boats.md")).unwrap();
    rewrite(&folder.join("team.md"), |text| text.replace("Fridays", "Mondays"));
    test.import(&folder);
    let texts = test.texts().concat();
    assert!(["alder", "Fridays"].iter().all(|old| !texts.contains(old)), "{texts}");
    ["birch", "Mondays", "Orders go by barge", "Use pnpm"].iter().for_each(|words| drop(test.note(words)));
}

#[test]
fn what_the_owner_did_to_a_list_holds_for_each_of_its_facts() {
    type Action = fn(&Memory, &str);
    let actions: [(Action, usize); 5] = [
        (|memory, uid| drop(memory.forget(uid).unwrap()), 0),
        (|memory, uid| drop(memory.forget(ForgetRequest::new(uid).erase(true)).unwrap()), 0),
        (|memory, uid| drop(memory.edit(EditRequest::new(uid).text("Nothing holds")).unwrap()), 0),
        (|memory, uid| drop(memory.edit(EditRequest::new(uid).sensitivity(Sensitivity::Private)).unwrap()), 0),
        (|memory, uid| drop(memory.edit(EditRequest::new(uid).pinned(true)).unwrap()), 2),
    ];
    for (act, recalled) in actions {
        let (test, folder) = upgraded();
        act(&test.memory, &test.note("Fridays").info.uid);
        assert!(test.import(&folder).skipped.iter().all(|it| it.reason.contains("taken as private")));
        let mut facts = test.recalled();
        facts.retain(|note| note.body_text.contains("Fridays") || note.body_text.contains("pnpm"));
        assert!(facts.len() == recalled && facts.iter().all(|note| note.info.pinned), "{facts:#?}");
    }
}
