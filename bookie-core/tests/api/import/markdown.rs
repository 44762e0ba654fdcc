use std::fs;
use std::time::SystemTime;

use bookie_core::*;
use serde_json::json;

use super::skips;
use crate::fixture::*;
use crate::session_fixture::{AsModel, reading};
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

#[cfg(unix)]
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
        set_modified(file, SystemTime::UNIX_EPOCH);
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
    assert_eq!(imported.added, 5);
    assert_eq!(skips(&imported), [("a.md", Some(5)), ("c.md", Some(2))]);
    assert_eq!(test.note("url: second").info.title, "y — same");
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

#[test]
fn a_list_of_facts_is_a_note_each_and_a_list_that_belongs_together_is_not() {
    let facts = ["Invoices are sent on Fridays", "The staging host is alder"];
    let bullets = |mark: &str| facts.map(|fact| format!("{mark} {fact}\n")).concat();
    let prose = "We talked for an hour about how the week should run, and came back again and again to two things.\n\n";
    for (text, notes) in [
        (bullets("-"), 2),
        (format!("# Team\n\n{}", bullets("*")), 2),
        (format!("Things to remember:\n{}", bullets("+")), 2),
        ("- 请求必须带签名头\n- 发布前先跑全部测试\n".into(), 2),
        (format!("{}- It has two disks\n", bullets("-")), 2),
        ("- 2 cups of flour\n- 100g of butter\n- 1 pinch of salt\n".into(), 1),
        (bullets("1."), 1),
        (bullets("- [ ]"), 1),
        ("- eggs\n- brown rice\n- milk\n".into(), 1),
        ("- [How we deploy things](deploy.md)\n- see [[The staging host]]\n".into(), 1),
        (format!("{prose}{}\n{prose}", bullets("-")), 1),
        (format!("```\n{}```\n", bullets("-")), 1),
    ] {
        let test = TestMemory::new();
        assert_eq!(test.import(&test.source("team.md", &text)).added, notes, "{text}");
    }
    let test = TestMemory::new();
    test.import(&test.source("team.md", format!("## Never do\n\n{}  - Not even birch\n", bullets("-"))));
    assert_eq!(test.texts(), [facts[0], "The staging host is alder\n- Not even birch"]);
    let told = test.told("When are invoices sent?");
    assert!(told.contains(" team — Never do: Invoices are sent on Fridays (") && !told.contains("alder"), "{told}");
}

#[test]
fn a_heading_that_comes_twice_names_its_parent() {
    let test = TestMemory::new();
    let text = "# Hosts\n## Staging\n### Database\nIt is on alder.\n## Production\n### Database\nIt is on birch.\n";
    test.import(&test.source("hosts.md", text));
    let note = test.note("birch");
    assert_eq!(note.info.title, "Hosts — Production — Database");
    assert_eq!(note.frontmatter["bookie"]["imported"]["section"], "Production › Database");
    assert!(test.find("Where is the staging database?")[0].contains("alder"));
    let read = test.session(reading()).get("read", json!({ "id": note.info.uid }));
    assert!(read["importedFrom"].as_str().unwrap().ends_with("/hosts.md › Production › Database"), "{read}");
}

#[test]
fn an_excerpt_shows_the_passage_that_answers() {
    let test = TestMemory::new();
    let filler = "The river rises in spring and the ferry keeps to its timetable. ".repeat(25);
    test.import(
        &test.source("quay.md", format!("# Quay\n\n{filler}\n\nMooring permits cost forty euros.\n\n{filler}")),
    );
    let question = "What do mooring permits cost?";
    assert!(test.find(question)[0].contains("forty euros") && test.told(question).contains("forty euros"));
}

#[test]
fn a_credential_costs_its_own_lines_and_no_more() {
    let test = TestMemory::new();
    let url = ["postgres://app:", "Zq8rT2mV9x", "@db.internal/app"].concat();
    let key =
        ["-----BEGIN RSA PRIVATE", " KEY-----\nProc-Type: 4,ENCRYPTED\n\nkeybody+Aa1\n-----END RSA PRIVATE KEY-----"]
            .concat();
    test.source("in/db.md", format!("The pool has ten seats.\nConnect to {url}\n{key}\nBackups run at night.\n"));
    test.source("in/door.md", format!("---\n{{ sensitivity: private, link: \"{url}\" }}\n---\nThe door sticks.\n"));
    let imported = test.import(&test.scratch.path().join("in"));
    assert_eq!(skips(&imported), [("db.md", Some(2)), ("db.md", Some(3)), ("door.md", Some(2))]);
    assert_eq!((imported.added, test.texts().len()), (2, 1));
    assert!(test.note("ten seats").body_text.contains("Backups run"));
    assert!(["Zq8rT2mV9x", "keybody", "Proc-Type"].iter().all(|secret| !holds(&test.home(), secret)));
}

#[test]
fn what_an_agent_keeps_in_a_hidden_folder_is_named() {
    let test = TestMemory::new();
    for file in [".claude/memory/a.md", ".cursor/rules/b.mdc", ".github/c.md", "web/.claude/CLAUDE.md", "d.md"] {
        test.source(&format!("project/{file}"), format!("The text of {file}"));
    }
    let imported = test.import(&test.scratch.path().join("project"));
    assert_eq!((imported.added, skips(&imported)), (1, vec![("memory", None), ("rules", None), ("CLAUDE.md", None)]));
    assert_eq!(test.import(imported.skipped[0].file.as_ref()).added, 1);
}

#[test]
fn a_date_is_read_however_it_is_spelled_or_is_named() {
    let spellings = "2021-03-09|2021/03/09|2021.3.9|09.03.2021|9 March 2021|March 9, 2021|Mar 9th, 2021|9th of march 2021|\
        Tuesday, 9 Mar 2021|09-Mar-2021|2021年3月9日|2021-03-09 (revised)|[[2021-03-09]]";
    let test = TestMemory::new();
    for (number, date) in spellings.split('|').chain(["03/09/2021", "last spring"]).enumerate() {
        test.source(&format!("adr/{number}-a.md"), format!("# A{number}\n\nDate: {date}\n\n## Status\n\nAccepted\n"));
        test.source(&format!("adr/{number}-b.md"), format!("---\nCreated: \"{date}\"\n---\nB{number}\n"));
    }
    let imported = test.import(&test.scratch.path().join("adr"));
    let named = [("13-a.md", Some(3)), ("13-b.md", Some(2)), ("14-a.md", Some(3)), ("14-b.md", Some(2))];
    assert_eq!(skips(&imported), named);
    let day = test.note("B0").info.at;
    assert!(day.starts_with("2021-03-0"));
    assert_eq!(test.recalled().iter().filter(|note| note.info.at == day).count(), 26);
}

#[test]
fn a_fact_is_shown_with_the_sentence_before_its_list_and_no_bare_heading_is_lost() {
    let test = TestMemory::new();
    let text = "## Never deploy on Friday\n\n## Hosting\n\nWe rejected these.\n\n- Run the shop on Heroku\n- Keep the shop in the office\n";
    test.import(&test.source("shop.md", text));
    assert!(test.told("Should the shop run on Heroku?").contains("We rejected these: Run the shop on Heroku"));
    test.note("Never deploy on Friday");
}

#[test]
fn only_what_is_navigation_is_taken_for_it() {
    let test = TestMemory::new();
    let pointers = "- [A](a.md) — said there\n- [A](a.md) is outdated by now\n- [B](b.md) — said only here\n";
    test.source("in/MEMORY.md", pointers);
    test.source(
        "in/a.md",
        ["The key file starts with `-----BEGIN OPENSSH PRIVATE", " KEY-----`.\n\nIt is rotated yearly."].concat(),
    );
    test.source("wiki/index.md", "Welcome to my notes");
    test.source("wiki/shop.md", "---\ntype: place\n---\nThe shop is small");
    for folder in ["in", "wiki"] {
        test.import(&test.scratch.path().join(folder));
    }
    ["outdated", "said only here", "rotated yearly", "Welcome"].iter().for_each(|words| drop(test.note(words)));
    assert!(!test.texts().concat().contains("said there"));
}
