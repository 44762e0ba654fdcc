//! A journal that outgrows the brief, with or without dreams.

use bookie_core::*;

use crate::fixture::TestMemory;
use crate::session_fixture::{model, saving};
use crate::upkeep_fixture::*;

/// The first entry is far too old for the brief.
fn long_journal() -> TestMemory {
    let test = TestMemory::new();
    let open = ["book a room for the fair", "order vellum", "call the binder"].map(String::from).to_vec();
    let first = JournalRequest::new("Chose walnut ink for the atlas").follow_ups(open);
    test.at("2021-04-01T09:00Z").journal(first).unwrap();
    (0..70).for_each(|n| drop(log(&test.memory, &format!("Drew sheet {n} {}", "of the outer harbour ".repeat(12)))));
    test
}

#[test]
fn the_newest_entries_and_the_open_follow_ups_stand() {
    let test = long_journal();
    let opening = standing(&test.memory);
    assert!(opening.contains("sheet 69") && !opening.contains("walnut") && opening.len() <= 12_000, "{opening}");
    assert!(opening.contains("- 2021-04-01 book a room for the fair\n- 2021-04-01 order vellum\n"), "{opening}");

    let done = ["Booked the large room for the fair", "ordered paper"].map(String::from).to_vec();
    let entry =
        JournalRequest::new("Could not call the binder").completed(done).follow_ups(vec!["Order vellum".into()]);
    test.memory.journal(entry).unwrap();
    let opening = standing(&test.memory);
    let open: Vec<&str> = opening.lines().filter(|line| line.starts_with("- 2021")).collect();
    assert_eq!((open, opening.matches("rder vellum").count()), (vec!["- 2021-04-01 call the binder"], 1));
}

#[test]
fn an_entry_that_was_cut_is_recalled_by_a_prompt_once() {
    let test = long_journal();
    let recalled = |prompt| brief(&test.memory, prompt).recalled().to_owned();
    assert!(recalled("Which ink did we choose for the atlas?").contains("- 2021-04-01 09:00 Summary: Chose walnut"));
    assert_eq!(recalled("run the tests") + &recalled("Give me a summary") + &recalled("69"), "");

    let session = test.session(saving());
    let ask = || session.observe(ConversationEvent::new(EventKind::Prompt).prompt("Which ink?"), &model());
    assert!(ask().text().contains("walnut"));
    assert_eq!(ask().text(), "");

    Dream::start(&test.memory).write("- The atlas is inked in oak gall");
    assert_eq!(recalled("Which ink did we choose for the atlas?"), "");
}

/// A text that no brief has room for, with a fact a third of the way in and another at two thirds.
fn long_items() -> Vec<String> {
    let item = |n| match n {
        12 => "the gilder is paid weekly".to_owned(),
        24 => "the vellum comes from Ghent".to_owned(),
        _ => format!("drew sheet {n} {}", "of the outer harbour ".repeat(10)),
    };
    (0..39).map(item).collect()
}

#[test]
fn the_part_that_was_cut_from_an_entry_a_line_or_a_pin_is_recalled_at_any_budget() {
    let ways: [fn(&TestMemory); 3] = [
        |test| drop(test.memory.journal(JournalRequest::new("Drew the atlas").completed(long_items())).unwrap()),
        |test| drop(test.memory.rewrite(long_items().join("; ")).unwrap()),
        |test| drop(test.save(RememberRequest::new(long_items().join("; ")).pinned(true))),
    ];
    for (way, store) in ways.iter().enumerate() {
        let test = TestMemory::new();
        store(&test);
        for budget in [1_000, 1_500, 2_000, 3_000] {
            let brief = brief(&test.memory, BriefRequest::new("When is the gilder paid?").max_bytes(budget));
            assert!(!brief.standing().contains("gilder"), "{way}, {budget}: {brief:?}");
            assert!(brief.recalled().contains("gilder is paid weekly"), "{way}, {budget}: {brief:?}");
        }
    }
}

#[test]
fn each_part_of_a_cut_entry_is_recalled_once() {
    let test = TestMemory::new();
    test.at("2021-04-01T09:00Z").journal(JournalRequest::new("Drew the atlas").completed(long_items())).unwrap();
    (0..40).for_each(|n| drop(log(&test.memory, &format!("Bound copy {n} {}", "in green cloth ".repeat(30)))));
    let session = test.session(saving());
    let ask = |prompt| session.observe(ConversationEvent::new(EventKind::Prompt).prompt(prompt), &model());
    assert!(ask("When is the gilder paid?").text().contains("paid weekly"));
    assert!(ask("Where is the vellum from?").text().contains("from Ghent"));
    assert_eq!(ask("When is the gilder paid?").text(), "");
}

#[test]
fn long_notes_leave_room_for_a_cut_entry() {
    let test = long_journal();
    for shelf in 0..4 {
        test.save(format!("Shelf {shelf} has walnut ink. {}", "It is dusted on Mondays. ".repeat(40)));
    }
    let brief = brief(&test.memory, BriefRequest::new("walnut ink").max_bytes(12_000));
    assert!(brief.recalled().contains("Chose walnut") && brief.recalled().matches("Shelf").count() >= 4, "{brief:?}");
}

#[test]
fn a_hidden_entry_is_not_recalled_and_moves_no_other() {
    let recalled = |has_hidden: bool| {
        let test = long_journal();
        for day in (1..=28).filter(|_| has_hidden) {
            log(&test.at(&format!("2021-05-{day:02}T09:00Z")), "The walnut ink comes from a secret mill");
        }
        test.memory.forget(test.memory.remember("The walnut ink comes from a secret mill").unwrap().uid).unwrap();
        brief(&test.memory, "walnut ink").recalled().to_owned()
    };
    assert!(recalled(true) == recalled(false) && recalled(true).contains("Chose walnut"));
}

#[test]
fn entries_stay_in_the_order_made_across_time_zones() {
    let test = TestMemory::new();
    let flight = [
        ("2031-04-11T01:00Z", "+09:00"),
        ("2031-04-11T23:00Z", "+09:00"),
        ("2031-04-12T04:00Z", "-10:00"),
        ("2031-04-12T16:00Z", "-10:00"),
        ("2031-04-12T17:00Z", "-11:00"),
    ];
    for (number, (now, zone)) in flight.into_iter().enumerate() {
        log(&Memory::open(test.options().now(now).time_zone(zone)).unwrap(), &format!("Decision {number}"));
    }
    for text in [standing(&test.memory), Dream::start(&test.memory).request.prompt().to_owned()] {
        let numbers: String = text.split("Decision ").skip(1).map(|rest| &rest[..1]).collect();
        assert!(numbers == "01234" && text.contains("2031-04-11 18:00 Summary: Decision 2"), "{text}");
    }
    test.assert_valid();
}

/// The bytes that this thread has read, by the kernel's count.
#[cfg(target_os = "linux")]
fn bytes_read() -> usize {
    let counts = std::fs::read_to_string("/proc/thread-self/io").unwrap();
    counts.lines().find_map(|line| line.strip_prefix("rchar: ")).unwrap().parse().unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn days_that_are_done_are_not_read_again() {
    let test = TestMemory::new();
    for day in 1..=12 {
        let items = (0..14).map(|n| format!("{n} {}", "harbour ".repeat(29))).collect();
        let entry = JournalRequest::new("Drew the harbour").completed(items);
        test.at(&format!("2021-04-{day:02}T09:00Z")).journal(entry).unwrap();
    }
    // A search brings the index up to date, and reads no page that it does not find.
    let cost_of_status = |memory: &Memory| {
        (0..2).for_each(|_| drop(memory.search("nothing").unwrap()));
        let before = bytes_read();
        memory.status().unwrap();
        bytes_read() - before
    };
    let memory = test.reopen();
    assert!(cost_of_status(&memory) > 40_000 && cost_of_status(&memory) < 10_000);
    assert_eq!(assert_applied(Dream::start(&memory).write("- The harbour is drawn")), 12);
    assert!(cost_of_status(&test.reopen()) < 10_000);
}
