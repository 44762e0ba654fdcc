use std::fs;

use predicates::str::contains;
use serde_json::json;

use crate::{Sandbox, THEME, token};

#[test]
fn an_empty_memory_has_an_empty_brief_and_stays_unmade() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.text(&["brief", "hi"]), "");
    assert_eq!(sandbox.json(&["brief"]), json!({ "standing": "", "recalled": "", "cut": [] }));
    assert_eq!(sandbox.json(&["choices"]), json!({ "choices": [] }));
    assert!(sandbox.text(&["status"]).contains("none yet"));
    assert!(!sandbox.path("home").exists());
}

#[test]
fn the_brief_has_pinned_and_matching_notes_but_nothing_local() {
    let sandbox = Sandbox::new();
    sandbox.remember(&[THEME]);
    sandbox.remember(&["Answer in French", "--pin"]);
    sandbox.remember(&["The workshop theme was Ada's idea", "--pin", "--local"]);

    let brief = sandbox.text(&["brief", "Which", "workshop", "theme?"]);
    assert!(brief.contains("Answer in French") && brief.contains(THEME) && !brief.contains("Ada"), "{brief}");
    assert_eq!(sandbox.json(&["brief", "run the tests"])["recalled"], "");
}

#[test]
fn the_brief_keeps_to_its_budget() {
    let sandbox = Sandbox::new();
    sandbox.remember(&[&"Bring more chairs. ".repeat(80), "--pin"]);
    assert!(sandbox.text(&["brief", "--max-bytes", "1000"]).len() <= 1000);
    assert_eq!(sandbox.json(&["brief", "--max-bytes", "1000"])["cut"], json!([{ "part": "pinned", "count": 1 }]));
    sandbox.bookie(&["brief", "--max-bytes", "9"]).assert().code(1).stderr(contains("from 1000"));
}

#[test]
fn an_answer_closes_its_choice_alone_and_is_recalled_with_it() {
    let sandbox = Sandbox::new();
    let options = ["--at", "2031-04-11", "--choice", "Which room?", "--option", "Hall", "--option", "Attic"];
    let room = sandbox.remember(&[&["Two rooms are free"], &options[..]].concat());
    assert_eq!(sandbox.text(&["choices"]), format!("Which room?\n  - Hall\n  - Attic\n  2031-04-11  {room}\n"));
    let day = sandbox.remember(&["The date is not set", "--choice", "Which day?"]);

    assert_eq!(sandbox.json(&["answer", &room, "Attic"])["status"], "saved");
    assert!(sandbox.text(&["answer", &room, "Attic"]).starts_with("already saved ACT-"));
    sandbox.bookie(&["answer", &room, "Hall"]).assert().code(1).stderr(contains("no longer open"));
    let open = sandbox.json(&["choices"]);
    assert_eq!((open["choices"].as_array().unwrap().len(), &open["choices"][0]["id"]), (1, &json!(day)));
    let found = sandbox.text(&["search", "room"]);
    assert!(found.contains("Which room?") && found.contains("Attic"), "{found}");
    sandbox.bookie(&["remember", "No question", "--option", "Hall"]).assert().code(2);
}

#[test]
fn every_list_of_an_entry_reaches_the_brief() {
    let sandbox = Sandbox::new();
    let lists = "--completed a --decision b --decision c --follow-up d --memory-candidate e --evidence f";
    let entry: Vec<&str> = ["journal", "Chose the theme"].into_iter().chain(lists.split(' ')).collect();
    assert!(sandbox.text(&entry).starts_with("added to /projects/workspace/daily/"));
    let line = "Summary: Chose the theme Completed: a Decisions: b; c Follow-ups: d Memory candidates: e Evidence: f";
    assert!(sandbox.text(&["brief"]).contains(line));
    assert_eq!(sandbox.json(&["status"])["dream"]["pendingEntries"], 1);
}

#[test]
fn the_journal_reports_a_cut_and_refuses_noise_and_secrets() {
    let sandbox = Sandbox::new();
    let long = "word ".repeat(120);
    sandbox.bookie(&["journal", &long]).assert().success().stderr(contains("cut short to fit: summary"));
    assert_eq!(sandbox.json(&["journal", "Measured", "--evidence", &long])["cut"], json!(["evidence"]));
    sandbox.bookie(&["journal", "Done"]).assert().code(1).stderr(contains("vague"));
    sandbox
        .bookie(&["journal", "Logged in", "--evidence", &token()])
        .assert()
        .code(1)
        .stderr(contains("secret-detected"));
}

#[test]
fn forget_names_the_files_that_still_quote_the_note() {
    let sandbox = Sandbox::new();
    let uid = sandbox.remember(&[THEME]);
    sandbox.json(&["journal", "Planned", "--decision", THEME]);
    let said = sandbox.text(&["forget", &uid]);
    let file = said.strip_prefix(&format!("forgotten {uid}\nstill quoted in ")).unwrap().trim_end();
    assert!(fs::read_to_string(file).unwrap().contains(THEME));
    assert_eq!(sandbox.json(&["forget", &uid])["quotedIn"], json!([file]));
}

#[test]
fn an_unknown_key_is_a_warning() {
    let sandbox = Sandbox::with_config("[memory]\nautoDream = false\ncolour = 'red'\n");
    let status = sandbox.bookie(&["status"]).assert().success();
    status.stdout(contains("set to false     autoDream")).stderr(contains("warning: memory.colour is not a key"));
}

#[test]
fn a_bad_setting_is_named_and_stops_no_save() {
    let sandbox = Sandbox::with_config("[memory]\ndreamIdleMinutes = -1\n");
    sandbox.remember(&[THEME]);
    sandbox.bookie(&["status"]).assert().success().stderr(contains("memory.dreamIdleMinutes"));
    sandbox.bookie(&["brief"]).assert().code(1).stderr(contains("memory.dreamIdleMinutes"));
}
