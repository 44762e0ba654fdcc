//! Finished results, linked to their tasks for review.

use bookie_core::*;
use serde_json::json;

use crate::fixture::code;
use crate::session_fixture::sha256;
use crate::vault_fixture::TestVault;

const MAP: &str = "/map.md";

fn with_map() -> TestVault {
    let fx = TestVault::new();
    let task = |name, outputs: &[&str]| json!({ "concept": name, "requiredOutputs": outputs.iter().map(|id| json!({ "id": id })).collect::<Vec<_>>() });
    let map = json!({
        "schemaVersion": 1,
        "plans": [{ "document": "plan", "taskIds": ["sole", "named", "unclear"] }],
        "tasks": [task("sole", &["report"]), task("named", &["a", "handoff"]), task("unclear", &["a", "b"]), task("outside", &["a"])],
        "suggestions": ["carried along"],
    });
    let body = format!("# Bookie work map\n\n```bookie-work-map-v1\n{map}\n```\n");
    fx.vault.create(fx.draft(RecordType::Document, &MAP[1..]).body_text(body)).unwrap();
    fx
}

fn link(fx: &TestVault, task: &str, text: &str) -> Result<LinkedHandoff> {
    let result = FinishedResult::default()
        .operation_id("op")
        .execution_id("run")
        .manifest_sha256(sha256("m"))
        .final_sha256(sha256(text));
    fx.vault.link_handoff(LinkHandoffRequest::new(MAP, "plan", task, result))
}

fn ready(fx: &TestVault) -> Vec<String> {
    let handoffs = fx.vault.handoffs(HandoffsRequest::default()).unwrap().ready_for_review;
    handoffs.iter().map(|handoff| format!("{} {}", handoff.task, handoff.output_id)).collect()
}

#[test]
fn a_result_is_linked_once_to_a_task_of_the_plan() {
    let fx = with_map();
    assert_eq!(
        [0, 1].map(|_| link(&fx, "sole", "done").unwrap().status),
        [LinkHandoffStatus::Linked, LinkHandoffStatus::AlreadyLinked]
    );
    assert_eq!(fx.vault.handoffs(HandoffsRequest::default().map(MAP)).unwrap().plans, ["plan"]);
    link(&fx, "named", "done too").unwrap();
    assert_eq!(code(link(&fx, "sole", "other")), ErrorCode::Conflict);
    assert_eq!(code(link(&fx, "unclear", "done")), ErrorCode::InvalidInput);
    assert_eq!(code(link(&fx, "outside", "done")), ErrorCode::NotFound);
    let unfinished = LinkHandoffRequest::new(MAP, "plan", "sole", FinishedResult::default());
    assert_eq!(code(fx.vault.link_handoff(unfinished)), ErrorCode::InvalidInput);
    assert_eq!(ready(&fx), ["sole report", "named handoff"]);
    assert!(fx.text(MAP).contains("carried along"));
    fx.assert_valid();
}

#[test]
fn a_review_checks_the_hash_and_approves_nothing() {
    let fx = with_map();
    let review = |text| fx.vault.review_handoff(ReviewHandoffRequest::new(MAP, "sole", text));
    assert_eq!(code(review("done")), ErrorCode::NotFound);
    link(&fx, "sole", "done").unwrap();
    let before = fx.text(MAP);
    assert_eq!(code(review("altered")), ErrorCode::Conflict);
    let shown = review("done").unwrap();
    assert_eq!((shown.text.as_str(), shown.approval), ("done", false));
    assert_eq!((fx.text(MAP), ready(&fx)), (before, vec!["sole report".to_owned()]));

    fx.replace(MAP, r#""outputRefs""#, r#""judgments":[{"outputId":"report"}],"outputRefs""#);
    assert!(ready(&fx).is_empty());
}
