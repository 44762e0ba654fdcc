//! Who is granted what, and when a grant ends.

use std::thread;

use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, code, holds, snapshot};
use crate::session_fixture::*;
use crate::vault_fixture::{PROJECT, TASK, TestVault};

fn local() -> SessionOptions {
    saving().classes(["internal", "local"])
}

fn with_local_note() -> TestMemory {
    let fx = TestMemory::new();
    fx.save(RememberRequest::new("the crane nests by the weir").sensitivity(Sensitivity::Local));
    fx
}

#[test]
fn each_permission_is_revoked_alone_and_from_another_thread() {
    for permission in [Permission::Disclosure, Permission::Capture] {
        let fx = TestMemory::new();
        let uid = fx.memory.remember("a crane").unwrap().uid;
        let session = fx.session(saving());
        let clone = session.clone();
        thread::spawn(move || clone.revoke_only(permission)).join().unwrap();

        let (status, still_shows) = (session.status(), permission == Permission::Capture);
        assert_eq!((status.disclosure, status.capture), (still_shows, !still_shows));
        if still_shows {
            assert_eq!(session.excerpts("crane"), ["a crane"]);
        } else {
            assert_refused(&session.ask("search", json!({ "query": "crane" })), "History is unknown");
        }
        assert_refused(&session.ask("remember", json!({ "summary": "another crane" })), "denied:");
        assert_refused(&session.ask("forget", json!({ "id": uid })), "denied:");
        assert_eq!(fx.find("crane"), ["a crane"]);
    }
}

#[test]
fn a_session_without_capture_cannot_save() {
    let fx = TestMemory::new();
    let session = fx.session(reading());
    assert_eq!(session.tools().into_iter().map(|tool| tool.name).collect::<Vec<_>>(), ["bookie_search", "bookie_read"]);
    assert_refused(&session.ask("remember", json!({ "summary": "a crane" })), "saving is turned off");
    assert_eq!(fx.memory.vault_path(), None);
}

#[test]
fn calls_on_many_threads_all_finish() {
    let fx = with_local_note();
    let session = fx.session(local().session_id("talk"));
    thread::scope(|scope| {
        for worker in 0..4 {
            let session = &session;
            scope.spawn(move || {
                for turn in 0..5 {
                    let found = session.ask("search", json!({ "query": "weir" }));
                    session.get("remember", json!({ "summary": format!("stork {worker} {turn}") }));
                    assert_eq!((found.is_error(), kept(session, &[&found])), (false, vec![true]));
                    assert!(session.status().was_shown_restricted);
                }
            });
        }
    });
    assert_eq!(fx.memory.search("stork").unwrap().matched_count, 20);
}

#[test]
fn another_destination_gets_nothing_and_the_grant_stands() {
    let fx = TestMemory::new();
    fx.save("a crane");
    let session = fx.session(saving());
    let search = |destination: &Destination| session.call("bookie_search", json!({ "query": "crane" }), destination);
    for other in [
        Destination::endpoint("other", "large", "chat", "https://models.example/v1"),
        Destination::endpoint("acme", "small", "chat", "https://models.example/v1"),
        Destination::endpoint("acme", "large", "responses", "https://models.example/v1"),
        Destination::endpoint("acme", "large", "chat", "https://proxy.example/v1"),
        Destination::endpoint("acme", "large", "chat", "https://models.example/v1?route=2"),
        Destination::opaque("acme"),
    ] {
        assert_refused(&search(&other), "not granted to this model");
    }
    let same = Destination::endpoint("acme", "large", "chat", "https://MODELS.example:443/v1/");
    assert!(search(&same).text().contains("a crane"));
}

#[test]
fn a_changed_manifest_or_project_ends_a_vault_grant_for_good() {
    for file in ["bookie.yaml", PROJECT] {
        let fx = TestVault::filled();
        let (session, before) = (fx.session(saving()), fx.text(file));
        fx.append(TASK, "Another record may change.\n");
        session.get("read", json!({ "id": TASK }));

        fx.append(file, "# changed\n");
        assert_refused(&session.ask("read", json!({ "id": TASK })), "denied:");
        fx.session(reading()).get("read", json!({ "id": TASK }));
        fx.put(file, before);
        assert_refused(&session.ask("read", json!({ "id": TASK })), "denied:");
        assert!(!session.status().capture);
    }
}

#[test]
fn an_excluded_or_undeclared_class_cannot_be_granted() {
    let (fx, memory) = (TestVault::new(), TestMemory::new());
    for class in ["private", "undeclared"] {
        assert_eq!(code(fx.vault.session(reading().project(PROJECT).classes([class]))), ErrorCode::InvalidInput);
        assert_eq!(code(memory.memory.session(reading().classes([class]))), ErrorCode::InvalidInput);
    }
}

#[test]
fn damaged_controls_stop_disclosure_and_only_the_owner_is_told_why() {
    let fx = TestVault::filled();
    fx.vault.forget(TASK).unwrap();
    let session = fx.session(reading());
    fx.put("bookie-recall.json", "{");
    assert_refused(&session.ask("search", json!({ "query": "ink" })), "History is unknown");
    assert_eq!(session.status().last_failure.unwrap().code(), ErrorCode::InvalidState);
}

#[test]
fn a_grant_adopts_the_vault_that_is_made_later() {
    let fx = TestMemory::new();
    let session = fx.session(saving().session_id("talk"));
    assert!(session.excerpts("crane").is_empty());
    assert!(!fx.home().exists());
    fx.reopen().remember("a crane").unwrap();
    assert_eq!(session.excerpts("crane"), ["a crane"]);
}

#[test]
fn local_text_reaches_only_a_local_session_and_what_that_saves_is_local() {
    let fx = with_local_note();
    let (cloud, near) = (fx.session(saving()), fx.session(local().session_id("talk")));
    assert!(cloud.excerpts("crane").is_empty());
    near.get("remember", json!({ "summary": "stork before" }));
    assert_eq!(near.excerpts("crane").len(), 1);
    near.get("remember", json!({ "summary": "stork after" }));
    for (options, summary) in [
        (local().session_id("talk"), "stork resumed"),
        (saving().session_id("talk"), "stork resumed elsewhere"),
        (local().session_id("another talk"), "stork unrelated"),
    ] {
        fx.reopen().session(options).unwrap().get("remember", json!({ "summary": summary, "title": summary }));
    }
    assert_eq!(near.excerpts("stork").len(), 5);
    let shown = cloud.excerpts("stork");
    assert!(shown.contains(&"stork before".into()), "{shown:?}");
    assert!(shown.iter().all(|text| !text.contains("after") && !text.contains("resumed")), "{shown:?}");
}

#[test]
fn a_save_is_not_reported_as_failed_when_only_its_session_log_fails() {
    let fx = with_local_note();
    let session = fx.session(local().session_id("talk"));
    std::fs::write(fx.memory.vault_path().unwrap().with_file_name("sessions"), "not a folder").unwrap();
    let saved = session.ask("remember", json!({ "summary": "the crane nests by the mill" }));
    assert_eq!(fx.find("mill").len(), 1);
    assert_refused(&saved, "local state may have changed");
    assert_refused(&session.ask("search", json!({ "query": "weir" })), "History is unknown");
}

#[test]
fn a_forgotten_summary_cannot_be_saved_back() {
    let fx = TestMemory::new();
    let session = fx.session(saving());
    let uid = session.get("remember", json!({ "summary": "a crane" }))["uid"].clone();
    assert_eq!(session.get("forget", json!({ "id": uid }))["status"], "forgotten");
    for arguments in [json!({ "summary": "a crane" }), json!({ "summary": " a crane\n", "title": "Bird" })] {
        assert_refused(&fx.session(saving()).ask("remember", arguments), "forgotten on purpose");
    }
    assert_eq!(session.ask("read", json!({ "id": uid })), session.ask("read", json!({ "id": "/absent.md" })));
    assert!(fx.find("crane").is_empty());
}

#[test]
fn nothing_of_a_destination_is_stored() {
    let fx = with_local_note();
    let destination = json!({
        "provider": "acme", "model": "large", "api": "chat", "baseUrl": "https://kestrel.example/v1",
        "apiKey": "kestrel-key", "headers": { "x-team": "kestrel-header" },
    });
    let destination: Destination = serde_json::from_value(destination).unwrap();
    let mut options = local().session_id("talk");
    options.destination = destination.clone();
    let session = fx.session(options);
    parsed(&session.call("bookie_search", json!({ "query": "crane" }), &destination));
    parsed(&session.call("bookie_remember", json!({ "summary": "an stork" }), &destination));
    fx.memory.close();

    assert!(holds(&fx.home(), "an stork") && !holds(&fx.home(), "kestrel"));
    let paths: Vec<_> = snapshot(&fx.home()).into_iter().map(|(path, _)| path).collect();
    let mistaken = Destination::endpoint("acme", "large", "chat", "https://models.example/?key=kestrel");
    let error = fx.reopen().session(SessionOptions::new(&mistaken)).unwrap_err();
    let told = format!("{} {session:?} {destination:?} {error:?} {paths:?}", json!(session.status()));
    assert!(!told.contains("kestrel"), "{told}");
}
