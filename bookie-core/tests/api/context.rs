//! Prepared context and selected export.

use bookie_core::*;
use serde_json::{Value, json};

use crate::session_fixture::*;
use crate::vault_fixture::{ACTIVITY, DECISION, TASK, TestVault, exported};

fn selectors(paths: &[&str]) -> Value {
    paths.iter().map(|path| json!({ "path": format!("/{path}") })).collect()
}

fn prepare(session: &Session, path: &str) -> Value {
    session.get("context_prepare", json!({ "selectors": selectors(&[path]) }))["bundleId"].clone()
}

fn read(session: &Session, id: &Value) -> ToolOutput {
    session.ask("context_read", json!({ "bundleId": id }))
}

#[test]
fn a_bundle_gives_exact_bytes_until_its_source_changes() {
    let fx = TestVault::filled();
    let session = fx.session(reading());
    let id = prepare(&session, TASK);
    fx.vault.forget(ACTIVITY).unwrap();
    let output = read(&session, &id);
    assert_eq!((&parsed(&output)["excerpt"], &parsed(&output)["complete"]), (&json!(fx.text(TASK)), &json!(true)));
    let cut = session.get("context_read", json!({ "bundleId": id, "maxBytes": 3 }));
    assert_eq!((&cut["excerpt"], &cut["complete"]), (&json!("---"), &json!(false)));
    assert_eq!(kept(&session, &[&output]), [true]);

    fx.append(TASK, "More.\n");
    assert_refused(&read(&session, &id), "stale:");
    let replay = session.replay(ReplayRequest::new([output.text()]), &model());
    assert!(!replay.results[0].kept && replay.results[0].text.contains(id.as_str().unwrap()));
}

#[test]
fn a_request_past_its_limits_is_refused() {
    let fx = TestVault::filled();
    let session = fx.session(reading());
    for (arguments, status) in [
        (json!({}), "incomplete:"),
        (json!({ "selectors": selectors(&[TASK]), "fromBundleId": "a" }), "incomplete:"),
        (json!({ "selectors": selectors(&[TASK]), "maxBytes": 24_001 }), "incomplete:"),
        (json!({ "selectors": selectors(&[TASK, DECISION]), "maxBytes": 100 }), "incomplete:"),
        (json!({ "selectors": selectors(&[TASK, TASK]) }), "invalid:"),
        (json!({ "selectors": selectors(&[TASK]), "source": { "mode": "committed", "commit": "HEAD" } }), "invalid:"),
        (json!({ "selectors": [{ "path": format!("/{TASK}"), "sourceHash": compat::source_hash(b"") }] }), "stale:"),
        (json!({ "fromBundleId": "a" }), "missing:"),
    ] {
        assert_refused(&session.ask("context_prepare", arguments), status);
    }
    let bundle = |size| session.get("context_prepare", json!({ "selectors": selectors(&[TASK]), "maxBytes": size }));
    let ids: Vec<Value> = (1..=17).map(|size| bundle(size)["bundleId"].clone()).collect();
    assert_refused(&read(&session, &ids[0]), "stale:");
    parsed(&read(&session, &ids[1]));
}

#[test]
fn a_commits_text_is_marked_once_its_record_has_expired_or_is_deprecated() {
    let fx = TestVault::filled();
    fx.commit();
    let session = fx.session(reading());
    let request = json!({ "selectors": selectors(&[TASK]), "source": { "mode": "committed", "commit": fx.head() } });
    let prepared = session.get("context_prepare", request);
    let marks = |reply: &Value| json!([reply["references"][0]["expired"], reply["references"][0]["status"]]);
    assert_eq!(marks(&prepared), json!([null, null]));
    fx.set(TASK, "stale_after", "2001-01-01").unwrap();
    fx.set(TASK, "status", "deprecated").unwrap();
    assert_eq!(marks(&parsed(&read(&session, &prepared["bundleId"]))), json!([true, "deprecated"]));
}

#[test]
fn a_commit_gives_its_old_body_under_todays_rules() {
    let fx = TestVault::filled();
    fx.append(TASK, "Black.\n");
    fx.commit();
    fx.replace(TASK, "Black.", "Red.");
    let session = fx.session(reading());
    let request = json!({ "selectors": selectors(&[TASK]), "source": { "mode": "committed", "commit": fx.head() } });
    let id = session.get("context_prepare", request.clone())["bundleId"].clone();
    assert_eq!(parsed(&read(&session, &id))["excerpt"].as_str().unwrap().trim(), "Black.");

    fx.set(TASK, "bookie.sensitivity", "private").unwrap();
    assert_refused(&read(&session, &id), "stale:");
    assert_refused(&session.ask("context_prepare", request), "unavailable:");
}

#[test]
fn a_new_session_prepares_an_earlier_bundle_again() {
    let fx = TestVault::filled();
    fx.append(TASK, "A kestrel.\n");
    let first = fx.session(reading());
    let (id, bundles) = (prepare(&first, TASK), first.status().bundles);
    assert!(!json!(bundles).to_string().contains("kestrel"));
    let again = |session: &Session| session.ask("context_prepare", json!({ "fromBundleId": id }));

    let second = fx.session(reading().bundles(bundles.clone()));
    assert_refused(&read(&second, &id), "stale:");
    let new_id = parsed(&again(&second))["bundleId"].clone();
    assert!(new_id != id && read(&second, &new_id).text().contains("kestrel"));
    assert_refused(&again(&fx.session(reading().classes(["public"]).bundles(bundles))), "stale:");
    fx.append(TASK, "More.\n");
    assert_refused(&again(&second), "stale:");
}

#[test]
fn a_record_that_names_a_forgotten_one_is_refused() {
    let fx = TestVault::filled();
    fx.append(TASK, &format!("See {}.\n", fx.vault.read(ACTIVITY).unwrap().info.uid));
    fx.commit();
    let session = fx.session(reading());
    let id = prepare(&session, TASK);
    fx.vault.forget(ACTIVITY).unwrap();
    assert_refused(&read(&session, &id), "denied:");
    assert_refused(&session.ask("export", json!({ "selectors": selectors(&[TASK]), "commit": fx.head() })), "denied:");
}

#[test]
fn an_export_is_whole_canonical_records_or_nothing() {
    let fx = TestVault::filled();
    fx.commit();
    let session = fx.session(reading());
    let export = |paths: &[&str], max_bytes: usize| {
        session.ask("export", json!({ "selectors": selectors(paths), "commit": fx.head(), "maxBytes": max_bytes }))
    };
    let output = export(&[TASK, DECISION], 24_000);
    let (value, whole) = (parsed(&output), exported(&fx.vault, ExportRequest::default().source_ref("HEAD")).unwrap());
    let jsonl = value["jsonl"].as_str().unwrap();
    assert_eq!(whole.lines().filter(|line| jsonl.lines().any(|shown| shown == *line)).count(), 2);
    assert_eq!((jsonl.lines().count(), &value["outputHash"]), (2, &json!(compat::source_hash(jsonl.as_bytes()))));
    assert_refused(&export(&[TASK, DECISION], jsonl.len() - 1), "incomplete:");

    fx.append(TASK, "A later edit.\n");
    assert_eq!(export(&[TASK, DECISION], jsonl.len()), output);
    fx.vault.forget(DECISION).unwrap();
    assert_eq!(export(&[TASK, DECISION], 24_000), export(&[TASK, "absent.md"], 24_000));
    assert_eq!(kept(&session, &[&output]), [false]);
    parsed(&export(&[TASK], 24_000));
    fx.put("broken.md", "---\n[");
    fx.commit();
    assert_refused(&export(&[TASK], 24_000), "cause is unknown");
}
