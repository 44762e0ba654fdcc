use std::fs;

use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, code, holds, rewrite};
use crate::upkeep_fixture::{Dream, dream_status, log};

fn laptops() -> (TestMemory, TestMemory) {
    (TestMemory::new(), TestMemory::new())
}

#[test]
fn two_laptops_converge_and_the_way_back_adds_nothing() {
    let (a, b) = laptops();
    let room = a.memory.remember("The room number 4").unwrap();
    a.save(RememberRequest::new("The room number 9").replaces(room.uid));
    a.save(RememberRequest::new("Sheets are A2").tags(["paper"]).pinned(true));
    let door = a.memory.remember("The door is red").unwrap();
    a.memory.forget(door.uid.as_str()).unwrap();
    let private =
        a.memory.remember(RememberRequest::new("The safe is behind the map").sensitivity(Sensitivity::Private));
    a.save(RememberRequest::new("Watered the fern").at("2021-04-11"));
    for text in ["The room number 4", "Sheets are A2", "The door is red", "Ink is sepia"] {
        b.save(text);
    }
    b.save(RememberRequest::new("Watered the fern").at("2021-04-12"));

    let there = b.import(&a.home());
    assert_eq!((there.source, there.added, there.already_present, there.forgotten), (ImportSource::Memory, 3, 3, 1));
    let back = a.import(&b.home());
    assert_eq!((back.added, back.forgotten, b.import(&a.home()).added), (2, 0, 0));
    assert!(there.skipped.is_empty() && back.skipped.is_empty(), "{there:?} {back:?}");
    let expected = ["Ink is sepia", "Sheets are A2", "The room number 9", "Watered the fern", "Watered the fern"];
    assert_eq!(a.texts(), expected);
    assert_eq!(b.texts(), expected);
    let sheets = &b.recalled()[1].frontmatter;
    assert_eq!((&sheets["tags"], &sheets["bookie"]["pinned"]), (&json!(["paper"]), &json!(true)));
    assert_eq!(b.memory.read(private.unwrap().uid).unwrap().frontmatter["bookie"]["sensitivity"], "private");
}

#[test]
fn an_answer_given_on_one_laptop_closes_the_choice_on_the_other() {
    let (a, b) = laptops();
    let choice = a.memory.remember(RememberRequest::new("Two papers fit").open_choice("Which paper?")).unwrap();
    b.import(&a.home());
    b.memory.answer(AnswerRequest::new(choice.uid, "Linen")).unwrap();
    a.import(&b.home());
    assert!(a.memory.choices().unwrap().choices.is_empty() && a.texts()[0].ends_with("Answer: Linen"));
}

#[test]
fn journals_memory_files_and_session_logs_merge() {
    let (a, b) = laptops();
    log(&a.at("2021-04-11T09:00Z"), "Mixed the ink");
    Dream::start(&a.memory).finish();
    log(&a.at("2021-04-11T09:20Z"), "Hung the prints");
    log(&b.at("2021-04-11T09:10Z"), "Cut the paper");
    a.memory.rewrite("# Project Memory\n\n## Paper\n- Sheets are A2\n- Linen only\n").unwrap();
    b.memory.rewrite("# Project Memory\n\n## Paper\n- Sheets are A2\n\n## Ink\n- Sepia\n").unwrap();
    a.memory.rename_session(RenameSessionRequest::new("one", "Print day")).unwrap();

    assert_eq!((b.import(&a.home()).journal_entries, a.import(&b.home()).journal_entries), (2, 1));
    let day = |test: &TestMemory| test.memory.read("/projects/workspace/daily/2021-04-11.md").unwrap().body_text;
    assert_eq!(day(&a), day(&b));
    assert_eq!(dream_status(&b.memory).pending_entries, 2);
    let merged = "# Project Memory\n\n## Paper\n- Sheets are A2\n- Linen only\n\n## Ink\n- Sepia\n";
    assert_eq!([a.memory_text(), b.memory_text()], [merged; 2]);
    assert_eq!(b.memory.sessions().unwrap(), a.memory.sessions().unwrap());

    b.memory.rewrite("- All in one line").unwrap();
    b.import(&a.home());
    assert!(!b.memory_text().contains("Linen"));
}

#[test]
fn a_restore_on_either_side_outlasts_the_old_forget() {
    let (a, b) = laptops();
    let notes = ["The door is red", "The room number 4"].map(|text| a.memory.remember(text).unwrap().uid);
    notes.iter().for_each(|uid| drop(a.memory.forget(uid.as_str()).unwrap()));
    assert_eq!(b.import(&a.home()).forgotten, 2);
    b.memory.restore(notes[0].as_str()).unwrap();
    a.memory.restore(notes[1].as_str()).unwrap();
    assert_eq!((b.import(&a.home()).forgotten, a.import(&b.home()).forgotten), (0, 0));
    assert_eq!([b.texts(), a.texts()], [["The door is red"], ["The room number 4"]]);
}

#[test]
fn erased_text_never_comes_back_and_only_the_very_note_is_erased_on_the_other_side() {
    let (a, b) = laptops();
    let shared = a.memory.remember("The crane nests here").unwrap();
    b.import(&a.home());
    let twin = a.memory.remember("The stork nests there").unwrap();
    let own = b.memory.remember(RememberRequest::new("The stork nests there").title("Birds")).unwrap();
    b.memory.rewrite("- The stork nests there.").unwrap();
    a.memory.forget(ForgetRequest::new(&shared.uid).erase(true)).unwrap();
    a.memory.forget(ForgetRequest::new(&twin.uid).erase(true)).unwrap();

    assert_eq!(a.import(&b.home()).added, 0);
    assert!(!holds(&a.memory.vault_path().unwrap(), "nests"));
    let imported = b.import(&a.home());
    assert_eq!((imported.forgotten, imported.erased), (2, 1));
    assert!(b.texts().is_empty() && !holds(&b.home(), "crane"));
    b.memory.restore(own.uid).unwrap();
}

#[test]
fn a_hand_edit_or_a_damaged_file_is_named_and_damaged_forgets_refuse() {
    let (a, b) = laptops();
    let files = ["The room number 4", "The door is red", "Ink is sepia"].map(|text| a.save(text));
    b.import(&a.home());
    rewrite(&files[0], |text| text + "Or 5");
    rewrite(&files[1], |text| text.replace("internal", "private"));
    rewrite(&files[2], |text| text.replace("title: ", "title: Plan: "));
    let mut named: Vec<_> = b.import(&a.home()).skipped.into_iter().map(|skipped| skipped.file).collect();
    named.retain(|file| files.iter().any(|edited| edited.to_str() == Some(file)));
    assert_eq!(named.len(), 3);

    fs::remove_file(a.file("/bookie-recall.json")).unwrap();
    assert_eq!(code(b.memory.import(ImportRequest::new(a.home()))), ErrorCode::InvalidState);
}

#[test]
fn the_memory_is_picked_by_folder_then_by_name_and_never_by_guess() {
    let (a, b) = laptops();
    let save_in = |folder: &std::path::Path, text: &str| {
        fs::create_dir_all(folder).unwrap();
        let memory = Memory::open(MemoryOptions::folder(folder).home(a.home())).unwrap();
        memory.remember(text).unwrap();
        memory.vault_path().unwrap().parent().unwrap().to_owned()
    };
    let refusal = || b.memory.import(ImportRequest::new(a.home())).unwrap_err();
    let garden = save_in(&a.scratch.path().join("garden"), "Garden");
    assert!(refusal().code() == ErrorCode::NotFound && refusal().to_string().contains(garden.to_str().unwrap()));
    save_in(&a.scratch.path().join("x/project"), "First namesake");
    save_in(&a.scratch.path().join("y/project"), "Second namesake");
    assert_eq!(refusal().code(), ErrorCode::Ambiguous);
    save_in(&b.scratch.path().join("project"), "Same folder");
    b.import(&a.home());
    b.import(&garden);
    assert_eq!(b.texts(), ["Garden", "Same folder"]);
    assert_eq!(code(b.memory.import(ImportRequest::new(b.home()))), ErrorCode::InvalidInput);
}

#[test]
fn homes_agree_after_each_made_a_shared_note_into_a_correction() {
    let room = |number: u8| RememberRequest::new(format!("The workshop room is {number}"));
    // What each home saves again, which note that replaces, and what is recalled in the end.
    for (ours, theirs, expected) in
        [((7, 0), (4, 2), vec![4, 5, 7]), ((7, 0), (7, 1), vec![7, 7]), ((7, 0), (7, 0), vec![5, 7])]
    {
        let (here, there) = laptops();
        let sync = || {
            for (into, from) in [(&there, &here), (&here, &there)] {
                assert_eq!(into.memory.import(ImportRequest::new(from.home())).unwrap().skipped, []);
            }
        };
        let uids = [4, 5, 7].map(|number| here.memory.remember(room(number)).unwrap().uid);
        sync();
        for (test, (number, old)) in [(&here, ours), (&there, theirs)] {
            test.save(room(number).replaces(uids[old].clone()));
        }
        sync();
        for test in [&here, &there] {
            let mut found = test.find("workshop");
            found.sort();
            assert_eq!(found, expected.iter().map(|&number| room(number).summary).collect::<Vec<_>>());
        }
    }
}
