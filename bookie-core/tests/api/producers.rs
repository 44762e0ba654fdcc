//! References to other agents' results.

use bookie_core::*;
use serde_json::json;

use crate::fixture::{code, holds, token};
use crate::session_fixture::*;
use crate::vault_fixture::TestVault;

const TEXT: &str = "The kestrel survey is done.";

fn manifest(text: &str) -> String {
    json!({ "final": sha256(text), "folder": "/work/osprey" }).to_string()
}

fn record(number: usize, text: &str) -> ProducerRecord {
    let manifest = manifest(text);
    let reference =
        ProducerReference::default().locator("a").sha256(sha256(&manifest)).byte_length(manifest.len() as u64);
    ProducerRecord::default()
        .producer("runner")
        .producer_instance("one")
        .owner(ProducerOwner::default().session_id("talk").cwd("/work"))
        .operation_id(format!("op-{number}"))
        .execution_id("run")
        .kind("operation-result")
        .reference(reference)
}

fn registering() -> SessionOptions {
    reading().capture(Capture::default().references("internal"))
}

fn result(text: &str) -> ProducerResult {
    ProducerResult::default().manifest(manifest(text)).text(text).state("completed")
}

fn fetch(session: &Session, id: &str, part: &str, result: ProducerResult) -> ToolOutput {
    let asked = session.ask("reference_read", json!({ "registrationId": id, "part": part }));
    assert!(asked.is_error());
    let Some(Pending::Producer(step)) = asked.pending() else { return asked };
    session.resume(ResumeRequest::produced(&step.id, result), &model())
}

#[test]
fn a_reference_is_registered_once_and_needs_its_own_permission() {
    let fx = TestVault::new();
    assert_eq!(code(fx.session(saving()).register_reference(record(0, TEXT))), ErrorCode::Denied);
    let session = fx.session(registering());
    session.revoke_only(Permission::Disclosure);
    let statuses = [0, 1].map(|_| session.register_reference(record(0, TEXT)).unwrap().status);
    assert_eq!(statuses, [RegisterStatus::Registered, RegisterStatus::Reused]);
    assert_eq!(code(session.register_reference(record(0, "other"))), ErrorCode::Conflict);
    let with_secret = record(1, TEXT).operation_id(token());
    assert_eq!(code(session.register_reference(with_secret)), ErrorCode::SecretDetected);
    session.revoke_only(Permission::Capture);
    assert_eq!(code(session.register_reference(record(1, TEXT))), ErrorCode::Denied);
}

#[test]
fn a_sync_stops_after_eight_pages_and_the_next_goes_on() {
    let fx = TestVault::new();
    let session = fx.session(registering());
    let sync = |page| session.sync_references(SyncReferencesRequest::default().page(page));
    let run = |failing: Option<usize>| {
        let mut progress = session.sync_references(SyncReferencesRequest::default()).unwrap();
        while let Some(next) = progress.next {
            let at = next.cursor.map_or(0, |cursor| cursor.parse().unwrap());
            let mut page = ReferencePage::default().references(vec![record(at, TEXT)]).unfinished(1);
            (page.cursor, page.failed) = ((at < 9).then(|| (at + 1).to_string()), failing == Some(at));
            progress = sync(page).unwrap();
        }
        (progress.registered, progress.reused, progress.unfinished, progress.complete)
    };
    assert_eq!(code(sync(ReferencePage::default())), ErrorCode::InvalidInput);
    assert_eq!(run(None), (8, 0, 8, false));
    assert_eq!(run(Some(9)), (1, 0, 1, false));
    assert_eq!(run(None), (0, 8, 8, false));
    assert_eq!(run(None), (1, 1, 2, true));
}

#[test]
fn a_body_is_denied_until_the_host_allows_it() {
    let fx = TestVault::new();
    let session = fx.session(registering());
    let id = session.register_reference(record(0, TEXT)).unwrap().registration_id;
    let about = fetch(&session, &id, "manifest", result(TEXT));
    assert!(parsed(&about)["state"] == "completed" && !about.text().contains("osprey"));
    assert_refused(&fetch(&session, &id, "final", result(TEXT)), "denied:");
    assert_refused(&fetch(&session, &id, "final", result(TEXT).sensitivity("private")), "denied:");
    assert_eq!(parsed(&fetch(&session, &id, "final", result(TEXT).sensitivity("internal")))["excerpt"], TEXT);

    let another = record(0, TEXT).producer_instance("two");
    session.allow_producer(ProducerAuthority::like(&another, "internal")).unwrap();
    assert_refused(&fetch(&session, &id, "final", result(TEXT)), "denied:");
    assert_eq!(code(session.allow_producer(ProducerAuthority::like(&record(0, TEXT), "private"))), ErrorCode::Denied);
    session.allow_producer(ProducerAuthority::like(&record(0, TEXT), "internal")).unwrap();
    let body = parsed(&fetch(&session, &id, "final", result(TEXT)));
    assert_eq!([&body["excerpt"], &body["approval"], &body["untrusted"]], [&json!(TEXT), &json!(false), &json!(true)]);
    assert!(!holds(fx.scratch.path(), "kestrel"));

    let narrow = fx.session(reading().classes(["public"]));
    assert_eq!(fetch(&narrow, &id, "manifest", result(TEXT)), fetch(&narrow, "absent", "manifest", result(TEXT)));
}

#[test]
fn a_producers_answer_is_checked() {
    let fx = TestVault::new();
    let session = fx.session(registering());
    session.allow_producer(ProducerAuthority::like(&record(0, TEXT), "internal")).unwrap();
    for (number, (text, answer, status)) in [
        (TEXT, result("other"), "stale:"),
        (TEXT, result(TEXT).text("other"), "stale:"),
        (TEXT, ProducerResult::default().manifest(manifest(TEXT)), "incomplete:"),
        (TEXT, ProducerResult::default().failure(ProducerFailure::NotFound), "missing:"),
        (TEXT, ProducerResult::default(), "unavailable:"),
        (&token(), result(&token()), "denied:"),
    ]
    .into_iter()
    .enumerate()
    {
        let id = session.register_reference(record(number, text)).unwrap().registration_id;
        assert_refused(&fetch(&session, &id, "final", answer), status);
    }
}
