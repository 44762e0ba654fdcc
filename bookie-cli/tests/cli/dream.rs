#[cfg(unix)]
mod command;
mod providers;

use std::fs;

use bookie_core::{JournalRequest, Memory, MemoryOptions};
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::mock_model::{COMPLETIONS, MODEL, MockModel, Reply, key};
use crate::{Sandbox, THEME};

const ENTRY: &str = "Walked through the venue";
const MEMORY: &str = "The venue has a loading ramp";

fn working_model() -> MockModel {
    MockModel::replying(Reply::memory(COMPLETIONS, MEMORY))
}

/// The model is allowed, and one entry waits.
fn ready(config: &str) -> Sandbox {
    let sandbox = Sandbox::with_config(config);
    sandbox.text(&["allow"]);
    sandbox.text(&["journal", ENTRY]);
    sandbox
}

/// The dream fails, the status says why, and everything else works.
fn assert_fails(sandbox: &Sandbox, options: &[&str], reason: &str) {
    let without_key = || contains(reason).and(contains(key()).not()).and(contains("?key=").not());
    sandbox.bookie(&[&["dream"], options].concat()).assert().code(1).stdout("").stderr(without_key());
    sandbox.bookie(&["status"]).assert().success().stdout(without_key());
    sandbox.bookie(&["--json", "status"]).assert().success().stdout(without_key());
    let uid = sandbox.remember(&[THEME]);
    assert!(sandbox.text(&["search", "maps"]).contains(&uid));
    assert!(sandbox.text(&["brief"]).contains(ENTRY));
}

#[test]
fn each_api_gets_its_own_request_and_the_reply_lands_in_the_brief() {
    let gemini_path = format!("models/{MODEL}:generateContent");
    for (api, path, header, scheme, system, user) in [
        (COMPLETIONS, "chat/completions", "authorization", "Bearer ", "/messages/0", "/messages/1"),
        ("openai-responses", "responses", "authorization", "Bearer ", "/instructions", "/input/0"),
        ("google-generative-ai", &gemini_path, "x-goog-api-key", "", "/systemInstruction", "/contents/0"),
        ("anthropic-messages", "v1/messages", "x-api-key", "", "/system", "/messages/0"),
    ] {
        let mock = MockModel::replying(Reply::memory(api, MEMORY));
        let sandbox = ready(&mock.config(api));
        assert_eq!(sandbox.text(&["dream"]), "dreamed; entries taken in: 1, waiting: 0\n", "{api}");

        let [request] = &mock.received()[..] else { panic!("{api} was not called once") };
        let part = |pointer| request.body.pointer(pointer).unwrap_or_else(|| panic!("{api}: {}", request.body));
        assert_eq!(request.url, format!("/base/{path}"));
        assert_eq!(request.headers[header], format!("{scheme}{}", key()));
        assert!(part(system).to_string().contains("long-term memory"), "{api}");
        assert!(part(user).to_string().contains(ENTRY) && part(user)["role"] == "user", "{api}");
        assert!(path.contains(MODEL) || part("/model") == MODEL, "{api}: {}", request.body);
        assert!(!request.body.to_string().contains("effort"), "{api}: {}", request.body);

        let brief = sandbox.text(&["brief"]);
        assert!(brief.contains(MEMORY) && !brief.contains(ENTRY), "{api}: {brief}");
        assert_eq!(sandbox.json(&["status"])["dream"]["phase"], "ready");
    }
}

#[test]
fn an_http_error_is_reported_without_what_the_server_said() {
    let echo = json!({ "error": { "message": format!("bad /base?key={}", key()) } });
    let mock = MockModel::replying(Reply::Json(401, echo));
    let sandbox = ready(&mock.config(COMPLETIONS));
    assert_fails(&sandbox, &[], "HTTP 401 Unauthorized; check the key");
    assert_eq!(mock.received().len(), 1);
    sandbox.bookie(&["--json", "dream"]).assert().code(1).stdout(contains(r#""status":"failed""#)).stderr("");
}

#[test]
fn a_silent_model_times_out() {
    let mock = MockModel::replying(Reply::Never);
    assert_fails(&ready(&mock.config(COMPLETIONS)), &["--timeout", "1"], "timed out after 1 s");
}

#[test]
fn a_reply_that_is_cut_short_or_of_another_shape_is_not_kept() {
    let text = json!({ "projectMemory": MEMORY }).to_string();
    let cut = json!({ "choices": [{ "message": { "content": text }, "finish_reason": "length" }] });
    for (api, body, reason) in [(COMPLETIONS, cut, "cut short"), ("openai-responses", json!([key()]), "shape")] {
        let mock = MockModel::replying(Reply::Json(200, body));
        assert_fails(&ready(&mock.config(api)), &[], reason);
    }
}

#[test]
fn neither_a_redirect_nor_a_proxy_takes_the_request_elsewhere() {
    let elsewhere = working_model();
    let mock = MockModel::replying(Reply::Redirect(elsewhere.url()));
    let sandbox = ready(&mock.config(COMPLETIONS));
    assert_fails(&sandbox, &[], "redirects are not followed");
    let proxy = [("HTTP_PROXY", elsewhere.url()), ("NO_PROXY", String::new()), ("no_proxy", String::new())];
    sandbox.bookie(&["dream"]).envs(proxy).assert().code(1);
    assert_eq!((mock.received().len(), elsewhere.received().len()), (2, 0));
}

#[test]
fn a_missing_key_sends_nothing_until_its_variable_is_set() {
    let mock = working_model();
    let sandbox = ready(&mock.config(COMPLETIONS).replace(&format!("apiKey = '{}'", key()), "apiKeyEnv = 'MOCK_KEY'"));
    assert_fails(&sandbox, &[], "has no key");
    assert!(mock.received().is_empty());
    sandbox.bookie(&["dream"]).env("MOCK_KEY", key()).assert().success();
    assert_eq!(mock.received()[0].headers["authorization"], format!("Bearer {}", key()));
}

#[test]
fn a_model_that_is_not_allowed_receives_nothing() {
    let mock = working_model();
    let sandbox = Sandbox::with_config(&mock.config(COMPLETIONS));
    sandbox.text(&["journal", ENTRY]);
    assert_fails(&sandbox, &[], "may not see this memory");

    // A permission is for one model, whichever role it has.
    sandbox.text(&["allow"]);
    let file = sandbox.path("home/config.toml");
    fs::write(&file, fs::read_to_string(&file).unwrap().replace(MODEL, "other")).unwrap();
    assert_fails(&sandbox, &[], "may not see this memory");
    assert!(mock.received().is_empty());
}

#[test]
fn with_no_model_the_journal_stays_in_the_brief() {
    let sandbox = Sandbox::new();
    sandbox.text(&["journal", ENTRY]);
    assert_fails(&sandbox, &[], "there is no auxiliary model");
}

#[test]
fn undo_brings_the_entry_back_once() {
    let mock = working_model();
    let sandbox = ready(&mock.config(COMPLETIONS));
    sandbox.text(&["dream"]);
    assert_eq!(sandbox.text(&["dream"]), "skipped: nothing waits for a dream\n");
    assert_eq!(sandbox.json(&["dream", "--undo"]), json!({ "pendingAgain": 1 }));
    let brief = sandbox.text(&["brief"]);
    assert!(brief.contains(ENTRY) && !brief.contains(MEMORY), "{brief}");
    sandbox.bookie(&["dream", "--undo"]).assert().code(1).stderr(contains("no dream to undo"));
    assert_eq!(mock.received().len(), 1);
}

#[test]
fn if_due_waits_for_the_idle_time() {
    let mock = working_model();
    for (minutes, status, calls) in [(60, "skipped", 0), (0, "applied", 1)] {
        let sandbox = ready(&format!("{}[memory]\ndreamIdleMinutes = {minutes}\n", mock.config(COMPLETIONS)));
        assert_eq!(sandbox.json(&["dream", "--if-due"])["status"], status);
        assert_eq!(mock.received().len(), calls);
    }
}

#[test]
fn a_backlog_takes_several_dreams() {
    let mock = working_model();
    let sandbox = ready(&mock.config(COMPLETIONS));
    let memory = Memory::open(MemoryOptions::folder(sandbox.path("project")).home(sandbox.path("home"))).unwrap();
    for room in 0..7 {
        let items = vec!["counted the chairs ".repeat(12); 40];
        memory.journal(JournalRequest::new(format!("Checked room {room}")).completed(items)).unwrap();
    }
    let report = json!({ "status": "applied", "dreams": 2, "consolidated": 8, "pendingEntries": 0, "reason": null });
    assert_eq!(sandbox.json(&["dream"]), report);
}

#[test]
fn the_manuals_configuration_dreams() {
    let mock = working_model();
    let manual = include_str!("../../../docs/configuration.md");
    let example = manual.split_once("```toml").unwrap().1.split_once("```").unwrap().0;
    let (before, after) = example.split_once("https://llm.example").unwrap();
    let sandbox = ready(&[before, &mock.url(), after].concat());
    let status = sandbox.json(&["status"]);
    assert_eq!((&status["configProblems"], &status["settings"]["dreamIdleMinutes"]), (&json!([]), &json!(15.0)));

    sandbox.bookie(&["dream"]).env("ACME_KEY", key()).assert().success();
    let body = &mock.received()[0].body;
    assert_eq!((&body["model"], &body["max_tokens"]), (&json!("small-1"), &json!(16000)));
}

#[test]
fn a_small_window_takes_as_many_parts_as_it_needs() {
    let mock = working_model();
    let limits = "contextWindow = 4096\nmaxTokens = 16000\n[available_models";
    let sandbox = ready(&mock.config(COMPLETIONS).replace("[available_models", limits));
    let memory = Memory::open(MemoryOptions::folder(sandbox.path("project")).home(sandbox.path("home"))).unwrap();
    for room in 0..40 {
        let items = vec!["counted the chairs ".repeat(12); 4];
        memory.journal(JournalRequest::new(format!("Checked room {room}")).completed(items)).unwrap();
    }
    let report = sandbox.json(&["dream"]);
    assert_eq!((&report["consolidated"], &report["pendingEntries"]), (&json!(41), &json!(0)));
    let requests = mock.received();
    assert!(requests.len() > 8, "{}", requests.len());
    assert!(
        requests.iter().all(|it| it.body["max_tokens"] == 2048 && it.body["messages"].to_string().len() < 3 * 2048)
    );
}

#[test]
fn status_promises_no_dream_that_will_not_run() {
    let config = working_model().config(COMPLETIONS);
    let (missing, unallowed) = (Sandbox::new(), Sandbox::with_config(&config));
    let off = ready(&format!("{config}[memory]\nautoDream = false\n"));
    let small = ready(&config.replace("[available_models", "contextWindow = 1024\n[available_models"));
    for (sandbox, why) in [
        (missing, "there is no auxiliary model"),
        (unallowed, "the auxiliary model"),
        (off, "autoDream"),
        (small, "a dream needs a contextWindow"),
    ] {
        sandbox.text(&["journal", ENTRY]);
        let status = sandbox.text(&["status"]);
        assert!(status.contains(&format!("none will run: {why}")), "{status}");
        assert!(!status.contains("scheduled") && !status.contains("next dream"), "{status}");
    }
    assert!(ready(&config).text(&["status"]).contains("next dream"));
}

#[test]
fn hosts_whose_timers_fire_together_pay_for_one_dream() {
    let mock = working_model();
    let sandbox = ready(&format!("{}[memory]\ndreamIdleMinutes = 0\n", mock.config(COMPLETIONS)));
    let start = |_| sandbox.process(&["dream", "--if-due"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    for mut dream in [0; 6].map(start) {
        assert!(dream.wait().unwrap().success());
    }
    assert_eq!(mock.received().len(), 1);
}
