//! What goes wrong on the way to a model. None of it needs a real one.

use std::fs;

use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::contains;

use super::mock_hub::{Answer, MockHub};
use crate::Sandbox;

const TOKENIZER_BYTES: usize = 711_661;

type Answering = fn(&str) -> Answer;

#[track_caller]
fn assert_fails_cleanly(sandbox: &Sandbox, command: &mut Command, cause: &str) {
    command.assert().code(1).stdout("").stderr(contains(cause).and(contains("Run the command again")));
    assert_eq!(sandbox.json(&["meaning", "status"])["state"], "off");
    let left = fs::read_dir(sandbox.path("home/models/all-MiniLM-L6-v2")).unwrap();
    assert_eq!(left.map(|entry| entry.unwrap().file_name()).collect::<Vec<_>>(), [".lock"]);
}

#[test]
fn a_bad_answer_says_why_and_leaves_nothing() {
    let cases: [(Answering, &str); 7] = [
        (|_| Answer::Cut(vec![b' '; TOKENIZER_BYTES]), "the download was cut after"),
        (|_| Answer::Whole(vec![b' '; TOKENIZER_BYTES]), "wrong checksum"),
        (|_| Answer::Whole(vec![b' '; 9 * TOKENIZER_BYTES]), "wrong checksum"),
        (|_| Answer::Whole(b"<html>Sign in to continue</html>".into()), "wrong checksum"),
        (|_| Answer::Status(404), "404 Not Found"),
        (|_| Answer::Status(401), "check HF_TOKEN"),
        (|_| Answer::Status(503), "try later"),
    ];
    for (answer, cause) in cases {
        let (sandbox, hub) = (Sandbox::new(), MockHub::new(answer));
        assert_fails_cleanly(&sandbox, &mut hub.turn_on(&sandbox, &[]), cause);
    }
}

#[test]
fn a_silent_hub_is_given_up_on() {
    let (sandbox, hub) = (Sandbox::new(), MockHub::new(|_| Answer::Never));
    assert_fails_cleanly(&sandbox, hub.turn_on(&sandbox, &[]).env("HF_HUB_DOWNLOAD_TIMEOUT", "1"), "timed out");
}

#[test]
fn offline_asks_no_hub() {
    let (sandbox, hub) = (Sandbox::new(), MockHub::new(|_| Answer::Status(404)));
    assert_fails_cleanly(&sandbox, hub.turn_on(&sandbox, &[]).env("HF_HUB_OFFLINE", "1"), "HF_HUB_OFFLINE is set");
    assert_fails_cleanly(&sandbox, hub.turn_on(&sandbox, &[]).env("HF_ENDPOINT", "no url"), "check HF_ENDPOINT");
    assert!(hub.requests().is_empty());
}

#[test]
fn the_token_goes_to_the_hub_and_not_where_it_redirects() {
    let (sandbox, storage) = (Sandbox::new(), MockHub::new(|_| Answer::Status(404)));
    let url = format!("{}/signed", storage.url);
    let hub = MockHub::new(move |_| Answer::Redirect(url.clone()));
    hub.turn_on(&sandbox, &[]).env("HF_TOKEN", "mock-token").assert().code(1).stderr(contains("mock-token").not());
    assert!(hub.requests()[0].contains("Bearer mock-token"));
    assert!(!storage.requests()[0].contains("mock-token"));
}

#[test]
fn a_proxy_is_used() {
    let (sandbox, [hub, proxy]) =
        (Sandbox::new(), [404, 403].map(|status| MockHub::new(move |_| Answer::Status(status))));
    assert_fails_cleanly(&sandbox, hub.turn_on(&sandbox, &[]).env("HTTP_PROXY", &proxy.url), "403");
    assert!(proxy.requests()[0].starts_with(&format!("GET {}/Xenova/", hub.url)) && hub.requests().is_empty());
}

#[test]
fn a_name_leads_to_a_pinned_revision() {
    let (sandbox, hub) = (Sandbox::new(), MockHub::new(|_| Answer::Status(404)));
    let multilingual = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
    for (name, repository, revision) in [
        ("english", "Xenova/all-MiniLM-L6-v2", "751bff37"),
        ("all-minilm-l6-v2", "Xenova/all-MiniLM-L6-v2", "751bff37"),
        ("multilingual", multilingual, "e8f8c211"),
        (multilingual, multilingual, "e8f8c211"),
    ] {
        hub.turn_on(&sandbox, &["--model", name]).assert().code(1).stderr(contains(repository));
        assert!(hub.requests()[0].starts_with(&format!("GET /{repository}/resolve/{revision}")), "{name}");
    }
}

#[test]
fn what_is_no_model_is_refused_without_a_request() {
    let (sandbox, hub) = (Sandbox::new(), MockHub::new(|_| Answer::Status(404)));
    let choices =
        contains("english (Xenova/all-MiniLM-L6-v2, 24 MB)").and(contains("multilingual (").and(contains("480 MB")));
    hub.turn_on(&sandbox, &["--model", "klingon"]).assert().code(1).stderr(choices);
    hub.turn_on(&sandbox, &["--model", "../sibling"]).assert().code(1).stderr(contains("tokenizer.json"));
    assert!(hub.requests().is_empty());
    assert_eq!(sandbox.json(&["meaning", "status"])["state"], "off");
}

#[cfg(unix)]
#[test]
fn a_terminal_sees_progress_and_a_new_home_is_private() {
    use std::os::unix::fs::PermissionsExt;

    let (sandbox, hub) = (Sandbox::new(), MockHub::new(|_| Answer::Never));
    let terminal = rustix_openpty::openpty(None, None).unwrap();
    let mut child =
        hub.process(&sandbox, &[]).env("HF_HUB_DOWNLOAD_TIMEOUT", "2").stderr(terminal.user).spawn().unwrap();
    let shown = crate::terminal::read_until(&mut terminal.controller.into(), "Run the command again");
    assert!(!child.wait().unwrap().success());
    assert!(shown.contains("\rFetched 0 of 24 MB"), "{shown:?}");
    assert_eq!(fs::metadata(sandbox.path("home")).unwrap().permissions().mode() & 0o777, 0o700);
}
