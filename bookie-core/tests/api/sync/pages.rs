use bookie_core::*;

use super::{Machine, Shared, agree};
use crate::fixture::holds;
use crate::session_fixture::model;
use crate::upkeep_fixture::*;

fn line_with(machine: &Machine, words: &str) -> String {
    machine.memory.lines().unwrap().passages.into_iter().find(|line| line.text.contains(words)).unwrap().id
}

#[test]
fn entries_of_one_day_come_in_the_order_they_were_made_across_time_zones() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    let at =
        |machine: &Machine, now: &str, zone: &str| Memory::open(machine.options().now(now).time_zone(zone)).unwrap();
    log(&at(&a, "2021-04-11T08:00:00Z", "+09:00"), "Wedged the clay");
    log(&at(&b, "2021-04-11T09:00:00Z", "UTC"), "Threw the bowls");
    log(&at(&a, "2021-04-11T10:00:00Z", "UTC"), "Trimmed the feet");
    agree(&shared, &[&a, &b]);
    for machine in [&a, &b] {
        let dream = Dream::start(&machine.memory);
        let places = ["17:00 Summary: Wedged", "09:00 Summary: Threw", "10:00 Summary: Trimmed"]
            .map(|it| dream.section("recent_daily").find(it).unwrap());
        assert!(places.is_sorted());
    }
}

#[test]
fn what_one_machine_has_dreamed_the_other_does_not_dream_again_until_it_is_undone() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    a.memory.rewrite("- Sheets are A3").unwrap();
    log(&a.memory, "Moved the kiln outside");
    a.note(RememberRequest::new("Sheets are A2").replaces(a.note("Sheets are A3")));
    agree(&shared, &[&a, &b]);
    assert!(dream_status(&b.memory).dirty);
    let text = "# Memory\n\n## Paper\n- Sheets are A2\n\n```sh\nmake sheets\n\nmake all\n```\n\n## Kiln\n- It stands outside\n";
    assert_applied(Dream::start(&b.memory).write(text));
    agree(&shared, &[&a, &b]);
    assert_eq!((a.memory_text(), dream_status(&a.memory).dirty), (text.to_owned(), false));

    b.memory.undo_dream().unwrap();
    agree(&shared, &[&a, &b]);
    assert_eq!((a.memory_text(), dream_status(&a.memory).pending_entries), ("- Sheets are A3\n".to_owned(), 1));
}

#[test]
fn two_dreams_at_once_keep_what_each_added_and_drop_what_either_dropped() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    a.memory.rewrite("## Paper\n- Sheets are A3\n- Ink is black\n\n## Kiln\n- It fires at cone six").unwrap();
    agree(&shared, &[&a, &b]);
    log(&a.memory, "Changed the paper");
    log(&b.memory, "Moved the kiln");
    assert_applied(Dream::start(&a.memory).write(
        "## Paper\n- Sheets are A2\n- Ink is black\n\n## Kiln\n- It fires at cone six\n\n## Shop\n- Opens at nine",
    ));
    assert_applied(
        Dream::start(&b.memory)
            .write("## Paper\n- Sheets are A3\n- Ink is black\n\n## Kiln\n- It fires at cone six\n- It stands outside"),
    );
    agree(&shared, &[&a, &b]);
    let merged = "## Paper\n- Ink is black\n- Sheets are A2\n\n## Kiln\n- It fires at cone six\n- It stands outside\n\n## Shop\n- Opens at nine\n";
    assert_eq!([a.memory_text(), b.memory_text()], [merged; 2]);
    assert!(!dream_status(&a.memory).dirty && !dream_status(&b.memory).dirty);
}

#[test]
fn a_line_that_is_forgotten_restored_or_erased_is_so_everywhere() {
    for words in ["Quillfeather pays late", "Brambleworth owns the shed"] {
        let shared = Shared::new();
        let [a, b, late] = shared.machines();
        log(&a.memory, "Quillfeather pays late");
        log(&a.memory, "Swept the floor");
        a.memory.rewrite("- Brambleworth owns the shed\n- Ink is black").unwrap();
        agree(&shared, &[&a, &b]);
        let id = line_with(&b, words);
        b.memory.forget(&id).unwrap();
        agree(&shared, &[&a, &b, &late]);
        assert!(!holds(shared.path(), words) && [&a, &b, &late].iter().all(|it| !standing(&it.memory).contains(words)));

        a.memory.restore(&id).unwrap();
        agree(&shared, &[&a, &b, &late]);
        assert!([&a, &b, &late].iter().all(|it| standing(&it.memory).contains(words)));

        late.memory.forget(ForgetRequest::new(&id).erase(true)).unwrap();
        agree(&shared, &[&a, &b, &late]);
        for folder in [a.home(), b.home(), late.home(), shared.path().into()] {
            assert!(!holds(&folder, words) && holds(&folder, "Swept the floor") && holds(&folder, "Ink is black"));
        }
    }
}

#[test]
fn a_forgotten_page_leaves_recall_everywhere_and_a_deleted_one_comes_back() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    let day = log(&a.memory, "Swept the floor").path;
    a.memory.rewrite("- Ink is black").unwrap();
    agree(&shared, &[&a, &b]);
    for page in [&day, MEMORY_FILE] {
        std::fs::remove_file(b.file(page)).unwrap();
    }
    agree(&shared, &[&b, &a]);
    let shown = |machine: &Machine| ["Swept", "Ink"].map(|word| standing(&machine.memory).contains(word));
    assert_eq!([shown(&a), shown(&b)], [[true; 2]; 2]);

    let forgotten = [&day, MEMORY_FILE].map(|page| b.memory.forget(page).unwrap().uid);
    agree(&shared, &[&b, &a]);
    assert_eq!([shown(&a), shown(&b)], [[false; 2]; 2]);
    for uid in forgotten {
        b.memory.restore(uid).unwrap();
    }
    agree(&shared, &[&b, &a]);
    assert_eq!([shown(&a), shown(&b)], [[true; 2]; 2]);
}

#[test]
fn global_notes_and_the_root_memory_travel_and_nothing_else_of_the_home_does() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    a.configure("[providers.p]\ntype = 'builtin'\nprovider = 'Marzipan'\napiKey = 'made-up-nougat'\n");
    a.note(RememberRequest::new("I prefer tabs").global(true));
    a.memory.rewrite(RewriteRequest::new("- Answers should be short").root(true)).unwrap();
    a.memory.rename_session(RenameSessionRequest::new("one", "Toffee talk")).unwrap();
    a.note(RememberRequest::new("The praline is local").sensitivity(Sensitivity::Local));
    let session = a.memory.session(seeing_local()).unwrap();
    session.brief("praline", &model()).unwrap();
    let entry = serde_json::json!({ "summary": "Weighed the fudge", "completed": ["All of it"] });
    session.call("bookie_journal", entry, &model());
    assert_applied(Dream::start_as(&a.memory, seeing_local()).write("- The fudge weighs enough"));
    agree(&shared, &[&a, &b]);
    let brief = brief(&b.memory, "do I prefer tabs?");
    assert!(
        ["I prefer tabs", "Answers should be short"]
            .iter()
            .all(|text| [brief.standing(), brief.recalled()].concat().contains(text))
    );
    for word in ["marzipan", "nougat", "toffee", "praline", "fudge"] {
        assert!(holds(&a.home(), word) && !holds(shared.path(), word), "{word}");
    }
}

#[test]
fn a_page_that_is_deleted_and_begun_again_takes_no_line_from_anyone() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    let day = log(&a.memory, "Swept the floor").path;
    a.memory.rewrite("- Ink is black").unwrap();
    agree(&shared, &[&a, &b]);
    for page in [&day, MEMORY_FILE] {
        std::fs::remove_file(a.file(page)).unwrap();
    }
    log(&a.memory, "Oiled the wheel");
    a.memory.rewrite("- Nibs are steel").unwrap();
    agree(&shared, &[&a, &b]);
    for machine in [&a, &b] {
        assert!(["Swept", "Oiled", "Ink", "Nibs"].iter().all(|word| standing(&machine.memory).contains(word)));
    }
}

#[test]
fn a_line_under_two_new_headings_and_a_fence_that_is_never_closed_are_merged_once() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    a.memory.rewrite("- Base").unwrap();
    agree(&shared, &[&a, &b]);
    a.memory.rewrite("- Base\n\n## Build\n```make test``` runs it\n- Owner: none").unwrap();
    b.memory.rewrite("- Base\n\n## Deploy\n- Owner: none\n```sh").unwrap();
    agree(&shared, &[&a, &b]);
    let merged = "- Base\n\n## Deploy\n- Owner: none\n```sh\n\n## Build\n```make test``` runs it\n- Owner: none\n";
    assert_eq!([a.memory_text(), b.memory_text()], [merged; 2]);
}
