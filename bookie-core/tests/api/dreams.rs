use std::fs;

use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, code, holds, rewrite, token};
use crate::session_fixture::{AsModel, model, reading, saving};
use crate::upkeep_fixture::*;

const KEPT: &str = "# Project Memory\n- Sheets are A2\n";

fn dirty_memory() -> TestMemory {
    let test = TestMemory::new();
    test.memory.rewrite(KEPT).unwrap();
    log(&test.memory, "Mixed the ink");
    test
}

#[test]
fn a_dream_is_due_after_the_quiet_time_and_again_after_a_failure() {
    let test = TestMemory::new();
    let at = |time: &str| test.at(&format!("2031-04-11T{time}Z"));
    let is_due_at = |time: &str| dream_status(&at("10:30")).due_at.unwrap().contains(&format!("T{time}"));
    log(&at("09:00"), "Mixed the ink");
    log(&at("10:00"), "Cut the paper");
    assert!(is_due_at("11:00") && dream_status(&at("10:30")).phase == DreamPhase::Scheduled);

    let dream = Dream::start(&at("11:00"));
    assert_eq!(dream_status(&at("11:01")).phase, DreamPhase::Dreaming);
    assert_failed(dream.reply(" "), "empty");
    assert!(is_due_at("12:00") && dream_status(&at("11:01")).phase == DreamPhase::Failed);

    test.configure("[memory]\nautoDream = false\n");
    let timer = DreamRequest::default().only_if_due(true);
    assert_eq!(at("23:00").session(saving()).unwrap().request_dream(timer, &model()).request, None);
    assert_eq!(Dream::start(&at("23:00")).finish(), 2);
    let status = dream_status(&at("23:00"));
    assert_eq!((status.phase, status.last_failure), (DreamPhase::Ready, None));
    assert!(!standing(&test.memory).contains("## Recent work"));
}

#[test]
fn a_reply_that_drops_most_of_the_memory_is_refused() {
    let test = dirty_memory();
    let facts: Vec<String> = (1..=20).map(|drawer| format!("- Drawer {drawer} holds the sea charts")).collect();
    test.memory.rewrite(format!("# Project Memory\n{}", facts.join("\n"))).unwrap();
    let before = test.memory_text();

    for reply in ["# Project Memory".to_owned(), "- Mixed the ink".to_owned(), facts[..5].join("\n")] {
        assert_failed(Dream::start(&test.memory).write(&reply), "drops most");
    }
    for (reply, words) in [("{}", "no memory"), (r#"{"projectMemory":" "}"#, "no memory"), ("<think>{", "JSON")] {
        assert_failed(Dream::start(&test.memory).reply(reply), words);
    }
    assert!(test.memory_text() == before && dream_status(&test.memory).dirty);
}

#[test]
fn a_first_reply_that_only_echoes_the_heading_leaves_the_decisions_waiting() {
    let test = TestMemory::new();
    test.memory.journal(JournalRequest::new("Chose the ink").decisions(vec!["Use walnut ink".into()])).unwrap();
    for reply in ["# Project Memory", "Project Memory", "project_memory"] {
        assert_failed(Dream::start(&test.memory).write(reply), "keeps none");
    }
    assert_eq!(assert_applied(Dream::start(&test.memory).reply(r#"{"projectMemory": ["- Walnut ink"]}"#)), 1);
}

#[test]
fn slips_in_the_json_and_echoed_tags_are_mended() {
    let test = dirty_memory();
    let reply = "{\"projectMemory\": [\"<project_memory>\", \"- Ink is\nwalnut, ]\", \"- In C:\\data, \\\"\\d+\\\" \\u00e9\",\n],}";
    assert_applied(Dream::start(&test.memory).reply(reply));
    assert_eq!(test.memory_text().trim(), "- Ink is\nwalnut, ]\n- In C:\\data, \"\\d+\" é");
}

#[test]
fn a_reply_may_have_reasoning_and_a_fence_and_is_applied_once() {
    let test = dirty_memory();
    let dream = Dream::start(&test.memory);
    let reply = format!("<think>so {{}}</think>\n```json\n{}\n```", json!({ "projectMemory": dream.merged() }));
    assert_eq!(assert_applied(dream.reply(&reply)), 1);
    assert_failed(dream.reply(&reply), "not waiting");
    test.assert_valid();
}

#[test]
fn what_is_written_during_a_dream_survives() {
    let test = dirty_memory();
    let dream = Dream::start(&test.memory);
    rewrite(&test.file(MEMORY_FILE), |text| text + "- Typed by hand\n");
    log(&test.memory, "Cut the paper");
    assert_failed(dream.write(&dream.merged()), "edited");
    assert_eq!(dream_status(&test.memory).pending_entries, 2);

    let dream = Dream::start(&test.memory);
    log(&test.memory, "Dried the prints");
    assert_eq!(dream.finish(), 2);
    assert!(test.memory_text().contains("Typed by hand"));
    assert!(Dream::start(&test.memory).section("recent_daily").ends_with("Dried the prints"));
}

#[test]
fn a_dream_sees_the_whole_memory_if_it_fits() {
    let test = dirty_memory();
    let shelves: String = (0..2_000).map(|shelf| format!("- Shelf {shelf} holds maps\n")).collect();
    test.memory.rewrite(&shelves).unwrap();
    assert_eq!(Dream::start(&test.memory).section("project_memory"), shelves.trim());
}

#[test]
fn a_reply_is_read_leniently() {
    let object = r#"{"projectMemory": "- Sheets are A2\n- Ink is {black}"}"#;
    for reply in [
        format!("Here is the memory: {object} Tell me if you need {{more}}."),
        format!(r#"You asked for {{"projectMemory": "…"}}, so: ```json {object} ```"#),
        object.replace("\\n", "\n"),
        object.replace("projectMemory", "project_memory"),
        json!({ "projectMemory": ["- Sheets are A2", "- Ink is {black}"], "rootMemory": null }).to_string(),
    ] {
        let test = dirty_memory();
        assert_applied(Dream::start(&test.memory).reply(&reply));
        assert_eq!(test.memory_text().trim(), "- Sheets are A2\n- Ink is {black}", "{reply}");
    }
}

#[test]
fn each_further_failure_doubles_the_pause_up_to_a_day() {
    let test = TestMemory::new();
    let memory = test.at("2031-04-11T00:00Z");
    log(&memory, "Mixed the ink");
    for due in ["11T01", "11T02", "11T04", "11T08", "11T16", "12T00", "12T00"] {
        assert_failed(Dream::start(&memory).reply(" "), "empty");
        assert!(dream_status(&memory).due_at.unwrap().starts_with(&format!("2031-04-{due}")), "{due}");
    }
}

#[test]
fn a_forgotten_memory_gives_way_to_a_new_one_and_can_still_be_restored() {
    let test = dirty_memory();
    let uid = test.memory.forget(MEMORY_FILE).unwrap().uid;
    let dream = Dream::start(&test.memory);
    assert!(!dream.request.prompt().contains("Sheets"));
    dream.finish();
    assert!(test.memory_text().contains("Mixed the ink") && !standing(&test.memory).contains("Sheets"));
    test.assert_valid();
    test.memory.restore(uid).unwrap();
    assert!(["Sheets", "Mixed the ink"].iter().all(|text| standing(&test.memory).contains(text)));
}

#[test]
fn a_correction_that_arrives_late_is_told_to_the_next_dream() {
    for was_dreamed_by_old_version in [false, true] {
        let (here, there) = (TestMemory::new(), TestMemory::new());
        let correct = |memory: Memory, [old, new]: [&str; 2]| {
            memory.remember(RememberRequest::new(new).replaces(memory.remember(old).unwrap().uid)).unwrap();
        };
        here.memory.rewrite("- Room 4\n- Sheets are A2").unwrap();
        correct(there.at("2021-04-10T09:00Z"), ["Room 4", "Room 9"]);
        correct(here.at("2021-04-11T09:00Z"), ["Sheets are A2", "Sheets are A3"]);
        assert_applied(Dream::start(&here.memory).write("- Room 4\n- Sheets are A3"));
        if was_dreamed_by_old_version {
            let file = here.memory.vault_path().unwrap().with_file_name("dream-state.json");
            let mut state: serde_json::Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
            state["consolidated"]["lines"] = json!({});
            fs::write(file, state.to_string()).unwrap();
        }
        assert!(!dream_status(&here.memory).dirty);

        here.memory.import(ImportRequest::new(there.memory.vault_path().unwrap())).unwrap();
        assert_eq!(
            Dream::start(&here.memory).section("corrections"),
            "- 2021-04-10 No longer true: Room 4 Now: Room 9"
        );
    }
}

#[test]
fn one_wrong_clock_harms_one_note() {
    let test = TestMemory::new();
    test.memory.rewrite(KEPT).unwrap();
    let (ahead, today) = (test.at("2032-04-11T09:00Z"), test.at("2031-04-11T09:00Z"));
    ahead.remember(RememberRequest::new("Ink is blue").replaces(today.remember("Ink is red").unwrap().uid)).unwrap();
    log(&ahead, "Mixed the ink");
    assert_failed(Dream::start(&ahead).reply(" "), "empty");

    let old = today.remember("Room 4").unwrap().uid;
    let new = today.remember(RememberRequest::new("Room 9").replaces(old)).unwrap().uid;
    assert!(today.read(new).unwrap().frontmatter["generated"]["at"].as_str().unwrap().starts_with("2031-04-11"));
    assert!(dream_status(&today).due_at.unwrap().starts_with("2031-04-11T10:00"));
}

#[test]
fn status_says_why_no_dream_will_run() {
    let test = dirty_memory();
    let reason = || test.memory.status().unwrap().no_dream_reason.unwrap_or_default();
    assert!(reason().contains("no auxiliary model"));
    test.configure(&small_model(4_096));
    assert!(reason().contains("bookie allow"));
    test.memory.allow(AllowRequest::default().role(Role::Auxiliary)).unwrap();
    assert_eq!(reason(), "");
    test.configure("[memory]\nautoDream = false");
    assert!(reason().contains("autoDream"));
}

#[test]
fn markup_in_the_memory_comes_through_a_dream_unchanged() {
    let test = dirty_memory();
    let markup = "- Write Vec<u8> as Vec&lt;u8>, and that as Vec&amp;lt;u8> or Vec&amp;amp;lt;u8> && so on";
    test.memory.rewrite(markup).unwrap();
    Dream::start(&test.memory).finish();
    assert!(test.memory_text().contains(markup), "{}", test.memory_text());
}

#[test]
fn a_secret_in_a_reply_or_an_error_reaches_no_file() {
    let test = dirty_memory();
    let dream = Dream::start(&test.memory);
    let leaked = dream.write(&format!("{}\n- Deploy with {}", dream.merged(), token()));
    let dream = Dream::start(&test.memory);
    let failed = dream.session.apply_dream(ModelReply::failed(&dream.request, format!("401 {}", token())), &model());
    for dreamed in [leaked, failed] {
        assert!(dreamed.status == DreamOutcome::Failed && !dreamed.reason.unwrap().contains(&token()));
    }
    assert!(!holds(&test.home(), &token()) && dream_status(&test.memory).dirty);
}

#[test]
fn a_dream_is_told_of_each_correction_once() {
    let test = TestMemory::new();
    test.memory.rewrite("- The workshop is in room 4").unwrap();
    let old = test.memory.remember("The workshop is in room 4").unwrap();
    assert!(!dream_status(&test.memory).dirty);
    test.save(RememberRequest::new("The workshop is in room 9").replaces(old.uid));

    let dream = Dream::start(&test.memory);
    let told = dream.section("corrections");
    assert!(told.ends_with("No longer true: The workshop is in room 4 Now: The workshop is in room 9"), "{told}");
    assert_applied(dream.write("- The workshop is in room 9"));
    assert!(!dream_status(&test.memory).dirty);
}

#[test]
fn a_forget_a_revoke_or_a_removed_line_voids_a_dream() {
    let test = dirty_memory();
    let note = test.memory.remember("Mixed the ink").unwrap();
    let dream = Dream::start(&test.memory);
    let quoted_in = test.reopen().forget(&note.uid).unwrap().quoted_in;
    assert_failed(dream.write(&dream.merged()), "forgotten");
    test.memory.restore(note.uid).unwrap();

    let dream = Dream::start(&test.memory);
    dream.session.revoke();
    assert_failed(dream.write(&dream.merged()), "not permitted");

    let dream = Dream::start(&test.memory);
    rewrite(quoted_in[0].as_ref(), |text| text.replace("Mixed the ink", "Swept up"));
    assert_failed(dream.write(&dream.merged()), "journal line");
    assert_eq!(test.memory_text().trim(), KEPT.trim());
}

#[test]
fn an_undo_restores_the_memory_and_the_waiting_lines() {
    let test = dirty_memory();
    assert_eq!(code(test.memory.undo_dream()), ErrorCode::NotFound);
    Dream::start(&test.memory).finish();
    assert!(dream_status(&test.memory).can_undo);
    assert_eq!(test.reopen().undo_dream().unwrap().pending_again, 1);
    assert_eq!(test.memory_text().trim(), KEPT.trim());
    assert_eq!(code(test.memory.undo_dream()), ErrorCode::NotFound);

    assert_eq!(Dream::start(&test.memory).finish(), 1);
    rewrite(&test.file(MEMORY_FILE), |text| text + "- Typed by hand\n");
    assert_eq!(code(test.memory.undo_dream()), ErrorCode::Conflict);
    assert!(test.memory_text().contains("Typed by hand"));
}

#[test]
fn the_root_memory_is_written_only_when_the_owner_says_so() {
    let test = dirty_memory();
    let elsewhere = Memory::open(MemoryOptions::folder(test.scratch.path()).home(test.home())).unwrap();
    let promote = || {
        let dream = Dream::start(&test.memory);
        let reply = json!({ "projectMemory": dream.merged(), "rootMemory": "- Prefers metric units" });
        assert_applied(dream.reply(reply.to_string()));
        dream.request.prompt().contains("<root_memory>")
    };
    assert!(!promote() && standing(&elsewhere).is_empty());

    test.configure("[memory]\npromoteRoot = true\n");
    log(&test.memory, "Cut the paper");
    assert!(promote() && standing(&elsewhere).contains("metric units"));
    test.assert_valid();
    test.memory.undo_dream().unwrap();
    assert_eq!(standing(&elsewhere), "");
}

#[test]
fn local_text_is_dreamed_into_a_local_memory_alone() {
    let test = dirty_memory();
    test.configure("[memory]\npromoteRoot = true\n");
    let entry = json!({ "summary": "Met the patron", "completed": ["tea"] });
    test.session(saving().classes(["local"])).get("journal", entry);
    let old = test.memory.remember(RememberRequest::new("A patron pays").sensitivity(Sensitivity::Local)).unwrap();
    test.save(RememberRequest::new("The guild pays").replaces(old.uid).sensitivity(Sensitivity::Internal));

    let internal = Dream::start_as(&test.memory, seeing_local());
    assert!(!internal.request.prompt().contains("patron") && internal.section("corrections").contains("guild"));
    internal.finish();
    let prepared = test.session(saving()).request_dream(DreamRequest::default(), &model());
    assert!(prepared.request.is_none() && prepared.skipped.unwrap().contains("may not see"));

    let local = Dream::start_as(&test.memory, seeing_local());
    assert_applied(local.reply(json!({ "projectMemory": local.merged(), "rootMemory": "- A patron" }).to_string()));
    assert!(!standing(&test.memory).contains("patron") && !test.home().join("root").exists());
    assert!(test.session(seeing_local()).brief("", &model()).unwrap().standing().contains("Met the patron"));
    assert!(!dream_status(&test.memory).dirty);
    test.assert_valid();
}

#[test]
fn a_model_without_permission_gets_nothing_and_status_says_why() {
    let test = dirty_memory();
    let revoked = test.session(saving().session_id("s1"));
    revoked.revoke();
    for (session, destination, words) in [
        (test.session(saving().session_id("s1")), Destination::opaque("another"), "not this session's destination"),
        (test.session(reading().session_id("s1")), model(), "may not save"),
        (revoked, model(), "grant has ended"),
    ] {
        assert_eq!(session.request_dream(DreamRequest::default(), &destination).request, None);
        assert!(dream_status(&test.memory).last_failure.unwrap().message.contains(words), "{words}");
        assert_eq!(session.request_title("Plan the atlas", &destination).request, None);
        assert!(session.status().last_failure.unwrap().to_string().contains(words), "{words}");

        test.save(format!("Saved although {words}"));
        assert!(test.find(words).contains(&format!("Saved although {words}")));
    }
}

#[test]
fn damaged_dream_state_loses_no_entry() {
    let test = dirty_memory();
    fs::write(test.memory.vault_path().unwrap().with_file_name("dream-state.json"), "{\"runn").unwrap();
    log(&test.memory, "Cut the paper");
    assert_eq!(Dream::start(&test.reopen()).finish(), 2);
}

#[test]
fn a_first_dream_may_find_nothing_worth_keeping() {
    let test = TestMemory::new();
    log(&test.memory, "Mixed the ink");
    assert_eq!(assert_applied(Dream::start(&test.memory).write("# Project Memory")), 1);
}

#[test]
fn a_long_correction_is_told_from_where_it_differs_and_an_answer_denies_nothing() {
    let test = dirty_memory();
    let text = |size: &str| format!("{}Sheets are {size}", "海图的纸张。".repeat(80));
    let old = test.memory.remember(text("A2")).unwrap().uid;
    test.save(RememberRequest::new(text("A3")).replaces(old));
    let asked = test.memory.remember(RememberRequest::new("Two binders quoted").open_choice("Which binder?")).unwrap();
    test.memory.answer(AnswerRequest::new(asked.uid, "Elm")).unwrap();

    let dream = Dream::start(&test.memory);
    let (sheets, binder) = dream.section("corrections").split_once('\n').unwrap();
    assert!(sheets.contains("Sheets are A2 Now:") && sheets.ends_with("Sheets are A3"), "{sheets}");
    assert!(binder.contains("Elm") && !binder.contains("No longer true"), "{binder}");
}
