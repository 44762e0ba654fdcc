//! Importing again, after the source or its notes have changed.

use std::fs;
use std::path::PathBuf;

use bookie_core::*;

use super::{counts, skips};
use crate::fixture::{TestMemory, holds, rewrite};
use crate::session_fixture::{model, reading};
use crate::upkeep_fixture::{log, standing};

const ALDER: &str = "The staging database is on host alder";
const BIRCH: &str = "Staging moved to host birch";
const FRIDAYS: &str = "Invoices are sent out on Fridays";
const LINEN: &str = "Posters are printed on heavy linen";

fn list(facts: &[&str]) -> String {
    facts.iter().map(|fact| format!("- {fact}\n")).collect()
}

impl TestMemory {
    fn inbox(&self) -> PathBuf {
        self.scratch.path().join("in")
    }

    /// Writes a file of the folder, and imports the folder.
    fn import_with(&self, name: &str, text: impl AsRef<[u8]>) -> [usize; 3] {
        self.source(&format!("in/{name}"), text);
        counts(&self.import(&self.inbox()))
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.inbox().join(from), self.inbox().join(to)).unwrap();
    }

    fn uid_of(&self, words: &str) -> String {
        self.note(words).info.uid
    }
}

#[test]
fn new_text_replaces_the_old_and_a_conversation_is_told() {
    let test = TestMemory::new();
    test.import_with("staging.md", ALDER);
    let session = test.session(reading());
    let ask = || session.observe(ConversationEvent::new(EventKind::Prompt).prompt("Which host has staging?"), &model());
    assert!(ask().text().contains("alder"));
    assert_eq!(test.import_with("staging.md", BIRCH), [0, 1, 0]);
    assert_eq!(test.texts(), [BIRCH]);
    assert!(ask().text().contains("Replaces ACT-"));
    assert_eq!(test.import_with("staging.md", ALDER), [0, 1, 0]);
    assert_eq!(test.texts(), [ALDER]);
}

#[test]
fn what_is_removed_leaves_recall_and_returns_with_its_text() {
    let test = TestMemory::new();
    let whole = format!("# Notes\n\n## Hosts\n\n{}\n## Print\n\n{LINEN}.\n", list(&[ALDER, FRIDAYS]));
    test.import_with("notes.md", &whole);
    let (uid, texts) = (test.uid_of(LINEN), test.texts());
    log(&test.memory, FRIDAYS);
    assert_eq!(test.import_with("notes.md", format!("# Other notes\n\n## Hosts\n\n{}", list(&[ALDER]))), [0, 1, 2]);
    assert_eq!(test.texts(), [ALDER]);
    assert!(standing(&test.memory).contains(FRIDAYS), "nobody forgot it, so the journal keeps its line");
    test.import_with("notes.md", &whole);
    assert_eq!((test.uid_of(LINEN), test.texts()), (uid, texts));
}

#[test]
fn a_renamed_file_is_followed_also_when_it_is_edited_or_imported_alone() {
    let test = TestMemory::new();
    test.import_with("a.md", list(&[ALDER, FRIDAYS, LINEN]));
    let uid = test.uid_of(FRIDAYS);
    test.rename("a.md", "b.md");
    assert_eq!(counts(&test.import(&test.source("in/b.md", list(&[FRIDAYS, LINEN])))), [0, 2, 1]);
    assert_eq!((test.uid_of(FRIDAYS), test.texts()), (uid, vec![FRIDAYS.to_owned(), LINEN.into()]));
    assert!(test.note(LINEN).frontmatter["bookie"]["imported"]["file"].as_str().unwrap().ends_with("in/b.md"));

    test.import_with("c.md", ALDER);
    test.rename("c.md", "d.md");
    assert_eq!(test.import_with("d.md", ALDER.replace("alder", "cedar")), [0, 1, 0]);
}

#[test]
fn a_deleted_files_notes_leave_unless_every_file_has_gone_or_it_cannot_be_read() {
    let test = TestMemory::new();
    test.import(&test.source("elsewhere.md", LINEN));
    fs::remove_file(test.scratch.path().join("elsewhere.md")).unwrap();
    test.import_with("a.md", ALDER);
    test.import_with("b.md", FRIDAYS);
    assert_eq!(test.import_with("b.md", b"\xff"), [0, 0, 0]);
    fs::remove_file(test.inbox().join("a.md")).unwrap();
    assert_eq!(test.import_with("b.md", FRIDAYS), [0, 0, 1]);
    fs::remove_file(test.inbox().join("b.md")).unwrap();
    test.source("in/c.md", BIRCH);
    let imported = test.memory.import(ImportRequest::new(test.inbox())).unwrap();
    assert_eq!((counts(&imported), skips(&imported)), ([1, 0, 0], vec![("b.md", None)]));
    // Nor do they go later, now that the folder has a file again.
    assert_eq!(test.import_with("d.md", "Doors open at nine"), [1, 0, 0]);
    assert_eq!(test.texts(), ["Doors open at nine", FRIDAYS, LINEN, BIRCH]);
    assert_eq!(test.import_with("b.md", ""), [0, 0, 1]);
}

#[test]
fn what_was_forgotten_or_erased_stays_so_whatever_becomes_of_its_file() {
    for fact in ["The spare key to the print room is kept under the blue pot by the stairs", "Our spare key: blue pot"]
    {
        stays_out(fact);
    }
}

fn stays_out(fact: &str) {
    let changes: [(&str, &str, String); 12] = [
        ("with a word changed", "a.md", list(&[&fact.replace("spare", "second"), FRIDAYS])),
        ("with words put in", "a.md", list(&[&fact.replace("key", "key (since May)"), FRIDAYS])),
        ("among check boxes", "a.md", list(&[FRIDAYS, fact, "[ ] Order a rack"])),
        ("wrapped among them", "a.md", list(&[FRIDAYS, &fact.replace("blue", "\n  blue"), "[ ] Order a rack"])),
        ("renamed", "b.md", list(&[fact, FRIDAYS])),
        ("reworded", "a.md", list(&[&format!("{fact} now"), FRIDAYS])),
        ("renamed and reworded", "b.md", list(&[&format!("{fact} now"), FRIDAYS])),
        ("moved under a heading", "a.md", format!("{}\n## Keys\n\n{}", list(&[FRIDAYS]), list(&[fact]))),
        ("numbered", "a.md", format!("1. {fact}\n2. {FRIDAYS}\n")),
        ("made a paragraph", "a.md", format!("{fact}.\n\n{FRIDAYS}.\n")),
        ("made a file", "b.md", fact.into()),
        ("in capitals", "a.md", list(&[&fact.to_uppercase(), FRIDAYS])),
    ];
    for ((change, name, text), erase) in changes.iter().flat_map(|change| [(change, false), (change, true)]) {
        let test = TestMemory::new();
        test.import_with("a.md", list(&[fact, FRIDAYS]));
        test.memory.forget(ForgetRequest::new(test.uid_of("spare key")).erase(erase)).unwrap();
        test.rename("a.md", name);
        test.import_with(name, text);
        let texts = test.texts().concat();
        assert!(
            texts.contains(FRIDAYS) >= text.contains(FRIDAYS) && !texts.to_lowercase().contains("blue pot"),
            "{change}, {erase}: {texts}"
        );
        assert!(!erase || !holds(&test.home(), "blue pot"), "{change}");
    }
}

#[test]
fn a_forgotten_section_keeps_its_new_text_out_until_it_is_restored() {
    for erase in [false, true] {
        let test = TestMemory::new();
        test.import_with("staging.md", ALDER);
        let uid = test.uid_of(ALDER);
        test.memory.forget(ForgetRequest::new(&uid).erase(erase)).unwrap();
        let imported = test.import(&test.source("in/staging.md", BIRCH));
        assert!(test.texts().is_empty() && imported.skipped[0].reason.contains(&uid), "{imported:?}");
        if erase {
            test.save(BIRCH);
        } else {
            test.memory.restore(uid.as_str()).unwrap();
        }
        assert_eq!(test.import(&test.inbox()).skipped, []);
        assert_eq!(test.texts(), [BIRCH]);
    }
}

#[test]
fn the_same_words_under_another_heading_are_another_fact() {
    let test = TestMemory::new();
    let hosts = "## Staging\n\n- Runs on two small machines\n";
    test.import_with("hosts.md", hosts);
    test.memory.forget(test.uid_of("two small").as_str()).unwrap();
    assert_eq!(test.import_with("hosts.md", [hosts, &hosts.replace("Staging", "Production")].concat()), [1, 0, 0]);
    assert!(test.note("two small").info.title.contains("Production"));

    let test = TestMemory::new();
    test.import_with("hosts.md", [hosts, &hosts.replace("Staging", "Production")].concat());
    test.memory.forget(test.recalled()[0].info.uid.as_str()).unwrap();
    assert!(test.note("two small").info.title.contains("Staging"));
}

#[test]
fn a_correction_or_a_hand_edit_stays_until_the_source_agrees_with_it() {
    for by_hand in [false, true] {
        let test = TestMemory::new();
        test.import_with("staging.md", ALDER);
        let note = test.note(ALDER);
        if by_hand {
            rewrite(note.file.unwrap().as_ref(), |text| text.replace(ALDER, BIRCH));
        } else {
            test.save(RememberRequest::new(BIRCH).replaces(note.info.uid));
        }
        test.rename("staging.md", "hosts.md");
        assert_eq!(test.import_with("hosts.md", ALDER), [0, 0, 0]);
        let imported = test.import(&test.source("in/hosts.md", "We use cedar"));
        assert!(imported.skipped[0].reason.contains("you corrected") && test.texts() == [BIRCH], "{imported:?}");
        test.import_with("hosts.md", BIRCH);
        assert_eq!(test.import_with("hosts.md", "We use cedar"), [0, 1, 0]);
        assert_eq!(test.texts(), ["We use cedar"]);
    }
}

#[test]
fn the_owners_pin_tags_and_class_outlast_an_edit_and_the_sources_follow_it() {
    let test = TestMemory::new();
    test.import_with("a.md", format!("---\ntags: [ops, old, unwanted]\nstale_after: 2001-01-01\n---\n{ALDER}"));
    let labels = EditRequest::new(test.uid_of(ALDER)).pinned(true).sensitivity(Sensitivity::Local);
    test.memory.edit(labels.add_tags(["mine".to_owned()]).remove_tags(["unwanted".to_owned()])).unwrap();
    for text in [ALDER, BIRCH] {
        assert_eq!(test.import_with("a.md", format!("---\ntags: [ops, new, unwanted]\n---\n{text}")), [0, 1, 0]);
        let RecordInfo { tags, pinned, sensitivity, stale_after, .. } = test.note(text).info;
        assert_eq!((tags, pinned, stale_after), (["ops", "mine", "new"].map(String::from).into(), true, None));
        assert_eq!(sensitivity.value.unwrap(), "local");
    }
}

#[test]
fn a_class_narrows_with_the_source_and_does_not_widen_when_a_text_is_cut_anew() {
    let test = TestMemory::new();
    test.import_with("a.md", ALDER);
    assert_eq!(test.import_with("a.md", format!("---\nprivate: true\n---\n{ALDER}")), [0, 1, 0]);
    test.import_with("b.md", format!("{FRIDAYS}. {LINEN}."));
    test.memory.edit(EditRequest::new(test.uid_of(LINEN)).sensitivity(Sensitivity::Private)).unwrap();
    test.import_with("b.md", list(&[FRIDAYS, LINEN]));
    test.import_with("copy.md", ALDER);
    test.import_with("c.md", BIRCH);
    test.import_with("sub/c.md", format!("---\nprivate: true\n---\n{BIRCH}"));
    assert!(test.texts().is_empty(), "{:?}", test.texts());
}

#[test]
fn a_copy_of_a_file_or_of_a_saved_note_is_one_note_and_a_deleted_note_is_written_again() {
    let test = TestMemory::new();
    test.save(FRIDAYS);
    test.source("in/x/a.md", ALDER);
    test.source("in/y/a.md", ALDER);
    assert_eq!(test.import_with("b.md", list(&[FRIDAYS])), [1, 0, 0]);
    test.import_with("x/a.md", BIRCH);
    assert_eq!(test.import_with("b.md", LINEN), [1, 0, 0]);
    assert_eq!(test.texts(), [FRIDAYS, LINEN, BIRCH, ALDER]);
    fs::remove_file(test.note(LINEN).file.unwrap()).unwrap();
    assert_eq!(counts(&test.import(&test.inbox())), [1, 0, 0]);
    rewrite(test.note(LINEN).file.unwrap().as_ref(), |text| text.replace("type:", "type: ["));
    let imported = test.memory.import(ImportRequest::new(test.source("in/b.md", LINEN))).unwrap();
    assert!(imported.added == 0 && imported.skipped[0].reason.contains("cannot be read"));
}

#[test]
fn another_checkout_of_the_project_follows_the_same_notes() {
    let (here, there) = (TestMemory::new(), TestMemory::new());
    here.import(&here.source("project/docs/staging.md", ALDER));
    there.import(&here.home());
    assert_eq!(counts(&there.import(&there.source("project/docs/staging.md", BIRCH))), [0, 1, 0]);
    assert_eq!(here.import(&there.home()).skipped, []);
    assert_eq!(here.texts(), [BIRCH]);
}

#[test]
fn a_corrected_fact_keeps_its_heading_and_loses_its_old_words() {
    let test = TestMemory::new();
    test.import_with("hosts.md", list(&[ALDER, FRIDAYS]));
    for (old, new) in [(ALDER, BIRCH), (BIRCH, "We use cedar")] {
        test.memory.edit(EditRequest::new(test.uid_of(old)).text(new)).unwrap();
        assert_eq!(test.note(new).info.title, format!("hosts — {new}"));
    }
}

#[test]
fn sections_that_merge_lose_only_the_one_that_was_forgotten_or_narrowed() {
    let health = "## Health\n\nThe clinic visit is on Monday.\n\n";
    let test = TestMemory::new();
    test.import_with("a.md", format!("{health}## Work\n\n{}", list(&[ALDER, FRIDAYS, LINEN])));
    test.memory.forget(test.uid_of("clinic").as_str()).unwrap();
    test.memory.edit(EditRequest::new(test.uid_of(ALDER)).sensitivity(Sensitivity::Private)).unwrap();
    let imported =
        test.import(&test.source("in/a.md", format!("{health}## Work\n\n1. {ALDER}\n2. {FRIDAYS}\n3. {LINEN}\n")));
    let text = test.note(FRIDAYS).body_text;
    assert!(text.contains(LINEN) && !text.contains("clinic") && !text.contains("alder"), "{text}");
    assert!(imported.skipped[0].reason.contains("without the lines"));
}

#[test]
fn a_narrowed_text_stays_so_when_it_comes_back_otherwise_and_a_new_fact_is_left_alone() {
    let test = TestMemory::new();
    test.import_with("a.md", list(&[ALDER, FRIDAYS]));
    test.import_with("b.md", format!("{LINEN}. Doors open at nine."));
    for words in [ALDER, LINEN] {
        test.memory.edit(EditRequest::new(test.uid_of(words)).sensitivity(Sensitivity::Private)).unwrap();
    }
    test.import_with("a.md", list(&[FRIDAYS, "Maps are folded twice"]));
    test.import_with("a.md", list(&[FRIDAYS, "Maps are folded twice", &ALDER.replace("alder", "cedar")]));
    test.rename("b.md", "c.md");
    test.import_with("c.md", list(&[LINEN, "Doors open at nine"]));
    assert_eq!(test.texts(), [FRIDAYS, "Maps are folded twice"]);
}

#[test]
fn a_source_that_turns_private_takes_its_copies_and_corrections_along() {
    let test = TestMemory::new();
    test.import_with("a.md", format!("# Hosts\n\n{ALDER}"));
    test.import_with("c.md", LINEN);
    test.memory.edit(EditRequest::new(test.uid_of(LINEN)).title("Paper")).unwrap();
    test.source("in/a.md", format!("---\ntags: [ops]\n---\n# Hosts\n\n{ALDER}"));
    test.source("in/b.md", format!("---\ntags: [ops]\nprivate: true\n---\n# Hosts\n\n{ALDER}"));
    test.import_with("c.md", format!("---\nprivate: true\n---\n{LINEN}"));
    assert!(test.texts().is_empty(), "{:?}", test.texts());
}

#[test]
fn a_fact_that_is_put_first_changes_no_other() {
    let test = TestMemory::new();
    test.import_with("a.md", list(&[ALDER, FRIDAYS]));
    assert_eq!(test.import_with("a.md", list(&[LINEN, ALDER, FRIDAYS])), [1, 0, 0]);
}

#[test]
fn a_removal_and_a_return_reach_the_other_home() {
    let (here, there) = (TestMemory::new(), TestMemory::new());
    for facts in [&[FRIDAYS, ALDER][..], &[FRIDAYS], &[FRIDAYS, ALDER]] {
        here.import(&here.source("project/a.md", list(facts)));
        if there.memory.vault_path().is_some() {
            assert_eq!(here.import(&there.home()).skipped, []);
        }
        assert_eq!(there.import(&here.home()).skipped, []);
        assert_eq!([here.texts(), there.texts()], [facts, facts]);
    }
}

#[test]
fn linked_projects_keep_their_files_of_one_name_apart() {
    let test = TestMemory::new();
    let (ours, theirs) = (test.source("project/web/CLAUDE.md", ALDER), test.source("other/web/CLAUDE.md", LINEN));
    test.import(&ours);
    let other = Memory::open(MemoryOptions::folder(test.scratch.path().join("other")).home(test.home())).unwrap();
    other.link(LinkRequest::new(test.scratch.path().join("project"))).unwrap();
    assert_eq!(counts(&other.import(ImportRequest::new(theirs)).unwrap()), [1, 0, 0]);
    assert_eq!(counts(&test.import(&ours)), [0, 0, 0]);
    assert_eq!((test.texts().len(), &*test.note(LINEN).info.files[0].path), (2, "web/"));
}
