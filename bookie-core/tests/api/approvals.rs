//! A model's writes to a vault: approval, request files, checkpoints and hints.

use std::fs;

use bookie_core::*;
use serde_json::{Value, json};

use crate::fixture::snapshot;
use crate::session_fixture::*;
use crate::vault_fixture::{ACTIVITY, TASK, TestVault};

const NEW: &str = "new.md";

fn task(fx: &TestVault) -> Value {
    json!({ "path": NEW, "frontmatter": fx.draft(RecordType::Task, NEW).frontmatter, "bodyText": "Buy ink.\n" })
}

fn create(session: &Session, request: Value) -> ToolOutput {
    session.ask("write", json!({ "action": "create", "request": request }))
}

fn checkpoint(fx: &TestVault, class: &str) -> Value {
    let sections = "outcome changed-artifacts decisions evidence validation unresolved-work next-action".split(' ');
    let fragments: Value =
        sections.map(|name| json!({ "section": name, "sensitivity": class, "text": name })).collect();
    json!({ "path": NEW, "frontmatter": fx.draft(RecordType::Activity, NEW).frontmatter, "fragments": fragments })
}

#[track_caller]
fn approval(output: &ToolOutput) -> PendingWrite {
    assert_refused(output, "needs the user's approval");
    let Some(Pending::Approval(write)) = output.pending() else { panic!("{output:?}") };
    write.clone()
}

fn approve(session: &Session, write: &PendingWrite) -> ToolOutput {
    session.resume(ResumeRequest::approve(&write.id), &model())
}

#[test]
fn an_approval_shows_the_bytes_that_are_written_and_works_once() {
    let fx = TestVault::filled();
    let session = fx.session(saving());
    let write = approval(&create(&session, task(&fx)));
    assert!(!fx.file(NEW).exists() && fx.file(NEW).to_str() == Some(&write.target));
    let receipt = parsed(&approve(&session, &write));
    assert_eq!((&receipt["outcome"], &receipt["detailsWithheld"]), (&json!("created"), &json!(true)));
    assert_eq!(fx.text(NEW), write.snapshot);
    fx.remove(NEW);
    assert_refused(&approve(&session, &write), "answered already");
    assert!(!fx.file(NEW).exists());

    let (before, hash) = (fx.text(TASK), fx.amendment(TASK).expected_source_hash);
    let edits = json!([{ "op": "set", "path": ["title"], "value": "Red ink" }]);
    let amend = json!({ "action": "amend", "request": { "path": TASK, "expectedSourceHash": hash, "edits": edits } });
    let [first, second] = [0, 1].map(|_| approval(&session.ask("write", amend.clone())));
    parsed(&approve(&session, &first));
    assert_eq!((first.previous, first.snapshot), (Some(before), fx.text(TASK)));
    assert_refused(&approve(&session, &second), "MUTATION-CONFLICT");
}

#[test]
fn a_request_may_have_json_text_for_its_free_parts_and_nulls_for_what_it_leaves_out() {
    let fx = TestVault::filled();
    let session = fx.session(reading());
    let shown = |tool, arguments| {
        let write = approval(&session.ask(tool, arguments));
        (write.snapshot, write.request_digest)
    };
    let (task, checkpoint) = (task(&fx), checkpoint(&fx, "internal"));
    for (hash, edits) in [(json!(null), json!(null)), (json!(""), json!("")), (json!(""), json!("[]"))] {
        let mut strict = task.clone();
        strict["frontmatter"] = json!(task["frontmatter"].to_string());
        (strict["expectedSourceHash"], strict["edits"]) = (hash, edits);
        assert_eq!(
            shown("write", json!({ "action": "create", "request": strict, "requestPath": null })),
            shown("write", json!({ "action": "create", "request": task }))
        );
    }

    let mut strict = checkpoint.clone();
    strict["frontmatter"] = json!(checkpoint["frontmatter"].to_string());
    assert_eq!(
        shown("checkpoint", json!({ "request": strict })),
        shown("checkpoint", json!({ "request": checkpoint }))
    );

    let hash = fx.amendment(TASK).expected_source_hash;
    let edits = json!([{ "op": "set", "path": ["colour"], "value": null }]);
    for edits in [json!(edits.to_string()), edits] {
        let request =
            json!({ "path": TASK, "expectedSourceHash": hash, "edits": edits, "frontmatter": null, "bodyText": null });
        assert!(shown("write", json!({ "action": "amend", "request": request })).0.contains("colour: null"));
    }
    let broken = json!({ "path": NEW, "frontmatter": "type: Task", "bodyText": "" });
    assert_refused(&create(&session, broken), "`request.frontmatter`");
    assert_refused(&create(&session, json!({ "path": NEW, "frontmatter": {} })), "`request.bodyText` is missing");
}

#[test]
fn a_step_fails_closed() {
    let ways: [fn(&TestVault, &Session, &PendingWrite); 5] = [
        |_, session, write| assert_refused(&session.resume(ResumeRequest::decline(&write.id), &model()), "not given"),
        |_, session, _| session.revoke(),
        |_, session, write| {
            assert!(session.resume(ResumeRequest::approve(&write.id), &Destination::opaque("b")).is_error())
        },
        |_, session, _| assert!(session.call("bookie_validate", json!({}), &Destination::opaque("b")).is_error()),
        |fx, _, _| fx.append("bookie.yaml", "# changed\n"),
    ];
    for interfere in ways {
        let fx = TestVault::new();
        let session = fx.session(saving());
        let write = approval(&create(&session, task(&fx)));
        assert!(approve(&fx.session(saving()), &write).is_error());
        interfere(&fx, &session, &write);
        assert!(approve(&session, &write).is_error() && !fx.file(NEW).exists());
    }
}

#[test]
fn a_model_cannot_approve_or_turn_checks_off() {
    let fx = TestVault::new();
    let (session, mut unchecked) = (fx.session(saving()), task(&fx));
    unchecked["options"] = json!({ "unchecked": true });
    let approved = json!({ "action": "create", "request": task(&fx), "approval": true });
    for output in [create(&session, unchecked), session.ask("write", approved)] {
        assert_refused(&output, "invalid:");
        assert_eq!(output.pending(), None);
    }
}

#[test]
fn a_hidden_record_cannot_be_amended() {
    let fx = TestVault::filled();
    let session = fx.session(saving());
    let hash = fx.amendment(TASK).expected_source_hash;
    let amend = |path| {
        let request = json!({ "path": path, "expectedSourceHash": hash, "bodyText": "x" });
        session.ask("write", json!({ "action": "amend", "request": request }))
    };
    let (write, before) = (approval(&amend(TASK)), fx.text(TASK));
    fx.vault.forget(TASK).unwrap();
    assert_eq!([approve(&session, &write), amend(TASK)], [amend("absent.md"), amend("absent.md")]);
    assert_eq!(fx.text(TASK), before);
}

#[test]
fn a_request_file_that_changes_after_the_question_changes_nothing() {
    let fx = TestVault::new();
    let (session, request) = (fx.session(reading()), task(&fx).to_string());
    fs::write(fx.outside("request.json"), &request).unwrap();
    let write = approval(&session.ask("write", json!({ "action": "create", "requestPath": "@request.json" })));
    fs::write(fx.outside("request.json"), request.replace("Buy", "Sell")).unwrap();
    parsed(&approve(&session, &write));
    assert!(fx.text(NEW) == write.snapshot && write.snapshot.contains("Buy ink"));
}

#[cfg(unix)]
#[test]
fn a_request_file_is_a_plain_bounded_json_file() {
    let fx = TestVault::new();
    let (session, request) = (fx.session(reading()), task(&fx).to_string());
    for (name, size) in [("largest", 2_000_000), ("too-large", 2_000_001), ("linked", 2_000)] {
        fs::write(fx.outside(name), request.clone() + &" ".repeat(size - request.len())).unwrap();
    }
    fs::write(fx.outside("not-utf8"), b"{\"path\": \"\xff\"}").unwrap();
    fs::hard_link(fx.outside("linked"), fx.outside("hard-link")).unwrap();
    std::os::unix::fs::symlink(fx.outside("largest"), fx.outside("symlink")).unwrap();
    crate::vault_fixture::mkfifo(&fx.outside("fifo"));

    let from = |name| session.ask("write", json!({ "action": "create", "requestPath": name }));
    approval(&from("largest"));
    for name in ["too-large", "not-utf8", "hard-link", "symlink", "fifo", "repo", "absent"] {
        assert_refused(&from(name), "regular UTF-8 JSON file");
    }
    let both = json!({ "action": "create", "requestPath": "largest", "request": task(&fx) });
    assert_refused(&session.ask("write", both), "give either");
}

#[test]
fn capture_covers_only_an_open_checkpoint_of_the_project() {
    let fx = TestVault::filled();
    let (session, revoked) = (fx.session(saving()), fx.session(saving()));
    revoked.revoke_only(Permission::Capture);
    let (mut elsewhere, mut correcting) = (checkpoint(&fx, "internal"), checkpoint(&fx, "internal"));
    elsewhere["frontmatter"]["bookie"]["project"] = json!("/projects/other/project.md");
    correcting["frontmatter"]["bookie"]["relations"] =
        json!([{ "kind": "supersedes", "target": format!("/{ACTIVITY}") }]);
    for (session, request) in [
        (&fx.session(reading()), checkpoint(&fx, "internal")),
        (&revoked, checkpoint(&fx, "internal")),
        (&session, checkpoint(&fx, "private")),
        (&session, elsewhere),
        (&session, correcting),
    ] {
        approval(&session.ask("checkpoint", json!({ "request": request })));
    }
    assert!(!fx.file(NEW).exists());
    assert_eq!(session.get("checkpoint", json!({ "request": checkpoint(&fx, "public") }))["outcome"], "created");
    fx.assert_valid();
}

#[test]
fn a_checkpoint_asks_once_the_model_has_seen_a_restricted_class() {
    let fx = TestVault::filled();
    fx.replace("bookie.yaml", "public", "restricted");
    fx.set(TASK, "bookie.sensitivity", "restricted").unwrap();
    let session = fx.session(saving().classes(["internal", "restricted"]));
    session.get("read", json!({ "id": TASK }));
    let write = approval(&session.ask("checkpoint", json!({ "request": checkpoint(&fx, "internal") })));
    assert!(write.was_shown_restricted);
}

#[test]
fn a_queued_checkpoint_needs_capture_when_it_runs() {
    for is_revoked in [false, true] {
        let fx = TestVault::new();
        let session = fx.session(saving().file_queue(true));
        let output = session.ask("checkpoint", json!({ "request": checkpoint(&fx, "internal") }));
        let Some(Pending::Queue(write)) = output.pending() else { panic!("{output:?}") };
        if is_revoked {
            session.revoke_only(Permission::Capture);
        }
        assert_eq!((approve(&session, write).is_error(), fx.file(NEW).exists()), (is_revoked, !is_revoked));
    }
}

#[test]
fn one_checkpoint_is_staged_and_always_asks() {
    let fx = TestVault::new();
    let session = fx.session(saving());
    let stage = |request| session.ask("checkpoint", json!({ "request": request, "timing": "before-compaction" }));
    assert_refused(&stage(checkpoint(&fx, "undeclared")), "refused:");
    assert_eq!(session.staged_checkpoint(&model()), None);
    assert_eq!(parsed(&stage(checkpoint(&fx, "internal")))["status"], "staged");
    assert_refused(&stage(checkpoint(&fx, "internal")), "staged already");

    let write = approval(&session.staged_checkpoint(&model()).unwrap());
    assert!(session.staged_checkpoint(&model()).is_none() && !fx.file(NEW).exists());
    parsed(&approve(&session, &write));
    assert_eq!(fx.text(NEW), write.snapshot);
}

#[test]
fn hints_are_fixed_and_echo_nothing() {
    let fx = TestVault::new();
    let (session, before) = (fx.session(saving()), snapshot(fx.vault.root()));
    for (is_checkpoint, pointer, value, hint) in [
        (false, "/path", "/kestrel.md", "relative to the vault, like"),
        (false, "/frontmatter/bookie/state", "kestrel", "proposed, ready, in_progress"),
        (false, "/frontmatter/status", "kestrel", "The rule: CONCEPT-SCHEMA"),
        (true, "/frontmatter/bookie/uid", "kestrel", "ACT- ULID"),
        (true, "/path", "kestrel/a.md", "plain folder that exists"),
        (true, "/fragments/0/sensitivity", "kestrel", "Never relabel"),
        (true, "/frontmatter/bookie/sensitivity", "private", "Never relabel"),
    ] {
        let mut request = if is_checkpoint { checkpoint(&fx, "internal") } else { task(&fx) };
        *request.pointer_mut(pointer).unwrap() = json!(value);
        let output = if is_checkpoint {
            session.ask("checkpoint", json!({ "request": request }))
        } else {
            create(&session, request)
        };
        assert_refused(&output, hint);
        assert!(!output.text().contains(value) && kept(&session, &[&output]) == [true]);
    }
    assert_eq!(snapshot(fx.vault.root()), before);
}
