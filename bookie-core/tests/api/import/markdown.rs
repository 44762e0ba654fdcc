use std::fs;
use std::time::SystemTime;

use bookie_core::*;
use serde_json::json;

use super::skips;
use crate::fixture::{TestMemory, code, holds, token};
use crate::upkeep_fixture::standing;

#[test]
fn fields_come_from_frontmatter_as_other_tools_write_it() {
    let test = TestMemory::new();
    test.source(
        "in/a.md",
        "\u{feff}---\r\nTitle: 007\r\ntags: ink, '#paper'\r\ndate: 2021-04-11T09:30:00Z\r\n---\r\nOne\r\nTwo",
    );
    test.source(
        "in/b.md",
        "---\nname: Step: part 3\ndescription: Use: rarely\ntags:\n- maps\ntype: feedback\n---\nThree\n",
    );
    test.source("in/c.MD", "# Quay\n\nSee [[Tides]] and [the pool](src/pool.rs).\n");
    test.source("in/sub/d.md", "---\nJust a rule above\n---\nFour\n");
    test.source("in/e.md", "---\ndate: 01/02/2024\n---\nFive\n");
    let imported = test.import(&test.scratch.path().join("in"));
    assert_eq!((imported.source, imported.added), (ImportSource::Markdown, 5));
    assert_eq!(skips(&imported), [("e.md", Some(2))]);

    let notes = test.recalled();
    let titles: Vec<_> = notes.iter().map(|note| note.info.title.as_str()).collect();
    assert_eq!(titles, ["007", "Quay", "Step: part 3", "d", "e"]);
    assert_eq!((&notes[0].frontmatter["tags"], &*notes[0].body_text), (&json!(["ink", "paper"]), "One\nTwo\n"));
    assert!(notes[0].info.at.starts_with("2021-04-11T09:30"));
    let fields = &notes[2].frontmatter;
    assert_eq!(
        json!([fields["tags"], fields["description"], fields["properties"]]),
        json!([["maps"], "Use: rarely", {"type": "feedback"}])
    );
    assert!(notes[3].body_text.contains("Just a rule above"));
}

#[test]
fn what_is_left_out_is_named_and_a_secret_is_never_shown() {
    let test = TestMemory::new();
    let folder = test.scratch.path().join("in");
    test.source("in/.obsidian/hidden.md", "Hidden");
    test.source("in/empty.md", "");
    test.source("in/key.md", format!("# Deploy\n\nUse {}\n", token()));
    test.source("in/latin.md", b"One\ncaf\xe9");
    test.source("in/scan.png", "png");
    test.source("in/unclosed.md", "---\nsensitivity: private\nThe door code");
    fs::File::create(folder.join("huge.md")).unwrap().set_len(9 << 20).unwrap();
    std::os::unix::fs::symlink(test.source("outside.md", "Outside"), folder.join("link.md")).unwrap();

    let imported = test.import(&folder);
    let expected = [
        ("empty.md", None),
        ("huge.md", None),
        ("key.md", Some(3)),
        ("latin.md", Some(2)),
        ("link.md", None),
        ("scan.png", None),
        ("unclosed.md", Some(2)),
    ];
    assert_eq!(skips(&imported), expected);
    assert!(!format!("{imported:?}").contains(&token()) && !test.home().exists());

    fs::File::create(folder.join("huge.md")).unwrap().set_len(300 << 20).unwrap();
    let import = |path: &str| code(test.memory.import(ImportRequest::new(folder.join(path))));
    assert_eq!(import(""), ErrorCode::TooLarge);
    assert_eq!((import("gone.md"), import("scan.png")), (ErrorCode::NotFound, ErrorCode::InvalidInput));
}

#[test]
fn a_stated_class_is_kept_and_an_unknown_one_is_private() {
    let test = TestMemory::new();
    for (name, field) in
        [("a", "sensitivity: Local"), ("b", "private: true"), ("c", "sensitivity: board"), ("d", "bookie: [")]
    {
        test.source(&format!("in/{name}.md"), format!("---\n{field}\n---\nText {name}"));
    }
    assert_eq!(test.import(&test.scratch.path().join("in")).added, 4);
    assert_eq!(test.texts(), ["Text a"]);
    assert_eq!(test.recalled()[0].frontmatter["bookie"]["sensitivity"], "local");
}

#[test]
fn a_long_file_is_cut_at_headings_and_then_paragraphs_and_loses_no_word() {
    let test = TestMemory::new();
    let paragraphs = |count| (0..count).map(|n| format!("Paragraph {n} about 海报 and tides.\n\n")).collect::<String>();
    let text =
        format!("# Atlas\n\n## Ink\n\n```sh\n# no heading\n```\n\n## Paper\n\n{}## Quay\n\nEnd\n", paragraphs(600));
    test.import(&test.source("long.md", &text));
    let notes = test.recalled();
    let titles: Vec<_> = notes.iter().map(|note| note.info.title.as_str()).collect();
    assert_eq!(titles, ["Atlas — Ink", "Atlas — Paper", "Atlas — Paper (2)", "Atlas — Quay"]);
    assert!(notes[2].body_text.starts_with("Paragraph"));
    assert_eq!(notes.iter().map(|note| note.body_text.as_str()).collect::<Vec<_>>().join("\n"), text);
}

#[test]
fn a_note_that_was_forgotten_or_corrected_does_not_come_back() {
    let test = TestMemory::new();
    let files = [test.source("in/a.md", "The room number 4"), test.source("in/b.md", "The door is red")];
    test.import(files[0].parent().unwrap());
    let notes = test.recalled();
    test.save(RememberRequest::new("The room number 9").replaces(&notes[0].info.uid));
    test.memory.forget(notes[1].info.uid.as_str()).unwrap();
    for file in &files {
        fs::File::open(file).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    assert_eq!(test.import(files[0].parent().unwrap()).already_present, 2);
    assert_eq!(test.texts(), ["The room number 9"]);
}

#[test]
fn a_plain_file_in_the_own_vault_is_adopted_and_a_record_is_not() {
    let test = TestMemory::new();
    let record = test.save("The room number 4");
    fs::write(test.file("/ideas.md"), "Print on linen").unwrap();
    assert_eq!(test.import(&test.file("/ideas.md")).added, 1);
    assert_eq!(test.import(&record).skipped.len(), 1);
    fs::remove_file(test.file("/ideas.md")).unwrap();
    test.assert_valid();
    assert_eq!(test.texts(), ["Print on linen", "The room number 4"]);
}

#[test]
fn scorels_days_become_journal_entries() {
    let test = TestMemory::new();
    test.source("in/MEMORY.md", "# Project Memory\n- Sheets are A2\n");
    test.source("in/daily/2021-04-11.md", "# 2021-04-11\n\n- 14:05 Summary: Chose maps Decisions: no slides\n");
    let imported = test.import(&test.scratch.path().join("in"));
    assert_eq!((imported.added, imported.journal_entries), (1, 1));
    assert!(standing(&test.memory).contains("Chose maps"));
}

#[test]
fn a_cancelled_import_is_finished_by_the_next() {
    let test = TestMemory::new();
    let folder = test.scratch.path().join("in");
    for number in 0..300 {
        test.source(&format!("in/{number}.md"), format!("Drawer {number} holds charts"));
    }
    test.save("The room number 4");
    let (cancel, notes) = (CancelToken::new(), test.file("/projects/workspace/notes"));
    std::thread::scope(|scope| {
        let import = scope.spawn(|| test.memory.with_cancel(&cancel).import(ImportRequest::new(&folder)));
        let count =
            || fs::read_dir(&notes).unwrap().flat_map(|month| fs::read_dir(month.unwrap().path()).unwrap()).count();
        while !import.is_finished() && count() < 5 {}
        cancel.cancel();
    });
    test.assert_valid();
    let rest = test.import(&folder);
    assert!(rest.already_present > 0 && rest.added + rest.already_present == 300 && holds(&notes, "Drawer 299"));
    assert_eq!(code(test.memory.with_cancel(&cancel).import(ImportRequest::new(&folder))), ErrorCode::Cancelled);
}

#[test]
fn fields_keep_their_meaning_or_the_file_is_named() {
    let test = TestMemory::new();
    test.source("in/a.md", "---\nprivate: No\npinned: yes\nzip: 01234\ndate: soon\ncreated: 2024-03-05\n---\nOne");
    test.source("in/b.md", "Call `create({ name, private: true })` first");
    test.source("in/c.md", "---\nsensitivity: board\n---\nThree");
    test.source("in/x/same.md", "---\nurl: first\n---\nSee the link");
    test.source("in/y/same.md", "---\nurl: second\n---\nSee the link");
    let imported = test.import(&test.scratch.path().join("in"));
    assert_eq!(imported.added, 4);
    assert_eq!(skips(&imported), [("a.md", Some(5)), ("c.md", Some(2)), ("same.md", None)]);
    let first = &test.recalled()[0];
    assert!(first.info.pinned && first.info.at.starts_with("2024-03-0"));
    assert_eq!(first.frontmatter["properties"]["zip"], "01234");
}

#[test]
fn a_folder_of_notes_is_not_pis_for_its_name_and_a_subfolder() {
    let test = TestMemory::new();
    let folder = test.scratch.path().join("agent");
    std::fs::create_dir_all(folder.join("sessions")).unwrap();
    std::fs::write(folder.join("sessions/monday.md"), "Sheets are A2").unwrap();
    assert_eq!(test.memory.import(ImportRequest::new(folder)).unwrap().added, 1);
}
