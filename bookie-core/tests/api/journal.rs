use std::fs;

use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, code, holds, rewrite, token};
use crate::session_fixture::{AsModel, assert_refused, saving};
use crate::upkeep_fixture::*;

#[test]
fn an_entry_is_one_line_and_is_written_once_a_day() {
    let test = TestMemory::new();
    let entry =
        |summary| json!({ "followUps": ["order linen"], "decisions": ["blue\nink", " ", "A2"], "summary": summary });
    let write = |now, summary| test.at(now).session(saving()).unwrap().get("journal", entry(summary));

    assert_eq!(write("2031-04-11T14:05Z", "Set  the\npress")["status"], "saved");
    assert_eq!(write("2031-04-11T15:00Z", "set the PRESS")["skippedReason"], "duplicate");
    assert_eq!(write("2031-04-12T15:00Z", "Set the press")["status"], "saved");
    assert_eq!(
        test.memory.read("/projects/workspace/daily/2031-04-11.md").unwrap().body_text.trim(),
        "# 2031-04-11\n\n- 14:05 Summary: Set the press Decisions: blue ink; A2 Follow-ups: order linen"
    );
    test.assert_valid();
}

#[test]
fn an_entry_is_filed_under_the_hosts_day() {
    let test = TestMemory::new();
    let memory = Memory::open(test.options().now("2031-01-01T02:15Z").time_zone("-07:00")).unwrap();
    assert_eq!(log(&memory, "Bound the atlas").date, "2030-12-31");
    assert!(standing(&memory).contains("- 2030-12-31 19:15 Summary: Bound the atlas"));
}

#[test]
fn an_empty_vague_or_secret_entry_is_refused() {
    let test = TestMemory::new();
    let session = test.session(saving());
    for (summary, items) in [(" ", vec!["x"]), ("Done.", vec!["x"]), ("继续 推进", vec!["x"]), ("Set type", vec![" "])]
    {
        assert_refused(&session.ask("journal", json!({ "summary": summary, "completed": items })), "invalid");
    }
    let across_the_cut = format!("{} {}", "a".repeat(225), token());
    assert_refused(
        &session.ask("journal", json!({ "summary": "Set type", "evidence": [across_the_cut] })),
        "credential",
    );
    let error = test.memory.journal(JournalRequest::new(format!("Used {}", token()))).unwrap_err();
    assert!(error.code() == ErrorCode::SecretDetected && !error.to_string().contains(&token()));
    assert_eq!(code(test.memory.journal(JournalRequest::new("finished"))), ErrorCode::InvalidInput);
    assert_eq!(test.memory.vault_path(), None);

    log(&test.memory, "Agreed to rotate the password every month");
    assert!(!holds(&test.home(), "ghp_"));
}

#[test]
fn a_long_field_is_cut_between_characters_and_reported() {
    let test = TestMemory::new();
    let request = JournalRequest::new(format!("a{}", "🧭".repeat(250)))
        .decisions(vec!["图".repeat(241)])
        .completed(vec!["x".into()]);
    let written = test.memory.journal(request).unwrap();
    assert_eq!(written.cut, ["summary", "decisions"]);
    let text = fs::read_to_string(test.file(&written.path)).unwrap();
    assert_eq!((text.matches('🧭').count(), text.matches('图').count()), (249, 240));
}

#[test]
fn a_day_that_was_edited_or_broken_by_hand_loses_nothing() {
    let test = TestMemory::new();
    let memory = test.at("2031-04-11T10:00Z");
    let file = test.file(&log(&memory, "Mixed the ink").path);
    rewrite(&file, |text| (text + "Ring the mill").replace('\n', "\r\n"));
    log(&memory, "Cut the paper");
    assert!(fs::read_to_string(&file).unwrap().ends_with("Ring the mill\r\n- 10:00 Summary: Cut the paper\r\n"));
    assert_eq!(dream_status(&memory).pending_entries, 3);

    fs::write(&file, "---\ntitle: [").unwrap();
    log(&memory, "Dried the prints");
    assert_eq!(fs::read_to_string(&file).unwrap(), "---\ntitle: [");
    assert!(standing(&memory).contains("Dried the prints"));
}

#[test]
fn writers_at_the_same_time_keep_every_entry() {
    let test = TestMemory::new();
    let shared = test.reopen();
    std::thread::scope(|scope| {
        for (writer, memory) in [shared.clone(), shared, test.reopen()].into_iter().enumerate() {
            scope.spawn(move || {
                for entry in 0..6 {
                    log(&memory, &format!("Pulled proof {writer}/{entry}."));
                    assert!(standing(&memory).contains(&format!("proof {writer}/{entry}.")));
                    let session = memory.session(saving()).unwrap();
                    let model = crate::session_fixture::model();
                    if let Some(request) = session.request_dream(DreamRequest::default(), &model).request {
                        let dream = Dream { session, request };
                        dream.write(&dream.merged());
                    }
                }
            });
        }
    });
    log(&test.memory, "Cleaned the press");
    Dream::start(&test.memory).finish();
    assert_eq!(test.memory_text().matches("Pulled proof").count(), 18);
}

#[test]
fn the_settings_turn_the_journal_and_the_brief_off() {
    let test = TestMemory::new();
    log(&test.memory, "Mixed the ink");
    let entry = json!({ "summary": "Set type", "completed": ["page 1"] });
    for (setting, has_brief) in [("daily", true), ("enabled", false)] {
        test.configure(&format!("[memory]\n{setting} = false\n"));
        assert_refused(&test.session(saving()).ask("journal", entry.clone()), "turned off");
        assert_eq!(standing(&test.memory).contains("Mixed the ink"), has_brief);
    }
}
