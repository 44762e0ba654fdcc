//! Dreams with a model whose window holds only a part of what there is.

use std::collections::BTreeSet;

use bookie_core::*;
use fastrand::Rng;
use serde_json::json;

use crate::fixture::TestMemory;
use crate::session_fixture::{model, saving};
use crate::upkeep_fixture::*;

const WINDOW: u64 = 4_096;

/// `None` when nothing waits. The request and a reply that repeats it fit, even at three bytes a token.
fn next_part(memory: &Memory, request: DreamRequest) -> Option<Dream> {
    let session = memory.session(saving()).unwrap();
    let prepared = session.request_dream(request.context_window(WINDOW), &model());
    assert!(!prepared.failed, "{prepared:?}");
    let request = prepared.request?;
    assert!((request.system().len() + 2 * request.prompt().len()) / 3 < WINDOW as usize);
    Some(Dream { session, request })
}

fn dream_all(memory: &Memory) -> Vec<usize> {
    std::iter::from_fn(|| next_part(memory, DreamRequest::default())).map(|dream| dream.finish()).collect()
}

#[test]
fn a_backlog_goes_in_parts_and_one_undo_takes_back_all() {
    let test = TestMemory::new();
    test.memory.rewrite("- Sheets are A2").unwrap();
    (0..60).for_each(|n| drop(log(&test.memory, &format!("Drew sheet {n}x {}", "of the outer harbour ".repeat(8)))));
    let first = next_part(&test.memory, DreamRequest::default()).unwrap().finish();
    assert!(first > 0 && dream_status(&test.memory).pending_entries == 60 - first);

    assert_eq!(dream_all(&test.memory).iter().sum::<usize>(), 60 - first);
    let memory = test.memory_text();
    assert!((0..60).all(|n| memory.matches(&format!("sheet {n}x")).count() == 1) && memory.contains("A2"));
    assert_eq!(test.memory.undo_dream().unwrap().pending_again, 60);
    assert_eq!((test.memory_text().trim(), dream_status(&test.memory).pending_entries), ("- Sheets are A2", 60));
}

#[test]
fn the_configured_window_holds_unasked_and_a_tiny_one_is_refused() {
    let test = TestMemory::new();
    (0..40).for_each(|n| drop(log(&test.memory, &format!("Drew sheet {n} {}", "of the outer harbour ".repeat(20)))));
    let prepare = |window| {
        test.configure(&small_model(window));
        let small = test.memory.resolve_model(Role::Auxiliary).unwrap().destination;
        let options = SessionOptions::new(&small).capture(Capture::default().summaries(true));
        test.memory.session(options).unwrap().request_dream(DreamRequest::default(), &small)
    };
    assert!(prepare(WINDOW).request.unwrap().prompt().len() < 6_000);
    assert!(prepare(512).skipped.unwrap().contains("contextWindow of at least 2048"));
}

#[test]
fn an_entry_that_no_request_can_hold_goes_in_pieces() {
    let test = TestMemory::new();
    let items = (0..40).map(|n| format!("item{n}x {}", "海图的纸张".repeat(20))).collect();
    test.memory.journal(JournalRequest::new("Sorted the charts").decisions(items)).unwrap();
    let parts = dream_all(&test.memory);
    assert!(parts.len() > 2 && parts.iter().sum::<usize>() == 1 && parts.last() == Some(&1), "{parts:?}");
    assert!((0..40).all(|n| test.memory_text().contains(&format!("item{n}x"))));
}

#[test]
fn a_long_memory_is_sent_where_a_correction_bears_on_it_and_the_rest_stays_in_place() {
    let test = TestMemory::new();
    let shelves: String = (0..4_000).map(|shelf| format!("- Shelf {shelf} holds maps\n")).collect();
    let memory =
        format!("# Memory\n\n## Places\n- The workshop is in room 4\n  by the stairs\n\n## Shelves\n{shelves}");
    test.memory.rewrite(&memory).unwrap();
    let old = test.memory.remember("The workshop is in room 4").unwrap().uid;
    test.save(RememberRequest::new("The workshop is in room 9").replaces(old));
    assert!(Dream::start(&test.memory).request.prompt().len() < 65_000);

    let dream = next_part(&test.memory, DreamRequest::default()).unwrap();
    let outdated = "- The workshop is in room 4\n  by the stairs\n";
    let sent = dream.section("project_memory").strip_prefix(outdated).unwrap();
    assert_applied(dream.write(&format!("# Project Memory\n{sent}\n- The workshop is in room 9")));
    assert_eq!(test.memory_text(), memory.replace(outdated, "") + "- The workshop is in room 9\n");
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_year_with_a_small_model_that_often_fails_loses_no_entry() {
    let (test, mut rng) = (TestMemory::new(), Rng::with_seed(18));
    let mut failures = 0;
    let mut dream_at = |now: &str| {
        let memory = test.at(now);
        while let Some(dream) = next_part(&memory, DreamRequest::default().only_if_due(true)) {
            if rng.u8(..5) > 0 {
                let facts = dream.section("recent_daily").lines().filter_map(|line| line.split_once("Decisions: "));
                let facts: String = facts.map(|(_, decision)| format!("\n- {decision}")).collect();
                assert_applied(dream.write(&format!("{}{facts}", dream.section("project_memory"))));
            } else {
                failures += 1;
                dream.session.apply_dream(ModelReply::failed(&dream.request, "HTTP 503"), &model());
            }
        }
        let brief = brief(&memory, BriefRequest::new("Which sheet shows the harbour?").max_bytes(9_000));
        assert!(!brief.standing().is_empty() && brief.standing().len() + brief.recalled().len() <= 9_000);
    };
    let days = jiff::civil::date(2031, 1, 1).series(jiff::Span::new().days(1));
    for (number, day) in days.take(368).enumerate() {
        if number < 365 {
            let entry = json!({ "summary": "Drew the harbour", "decisions": [format!("sheet{number}x is final")] });
            test.at(&format!("{day}T09:00Z")).journal(serde_json::from_value(entry).unwrap()).unwrap();
        }
        dream_at(&format!("{day}T18:00Z"));
    }
    let memory = test.memory_text();
    let kept: BTreeSet<&str> = memory.lines().filter(|line| line.ends_with("x is final")).collect();
    assert!(kept.len() == 365 && failures > 50, "{} {failures}", kept.len());
    assert!(brief(&test.memory, BriefRequest::new("sheet3x").max_bytes(9_000)).recalled().contains("sheet3x is final"));
}
