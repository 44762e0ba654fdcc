use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, holds, token};
use crate::session_fixture::{AsModel, model, saving};

fn ask(memory: &Memory, id: &str, message: &str) -> (Session, ModelRequest) {
    let session = memory.session(saving().session_id(id)).unwrap();
    let request = session.request_title(message, &model()).request.unwrap();
    (session, request)
}

fn titled(memory: &Memory, id: &str, reply: &str) -> Option<TitleEvent> {
    let (session, request) = ask(memory, id, "Help me price the quince jam");
    session.apply_title(ModelReply::new(&request, reply), &model()).event
}

#[test]
fn a_reply_is_cleaned_into_a_title_or_dropped() {
    let test = TestMemory::new();
    let (long, secret) = ("图".repeat(81), format!("Use {}", token()));
    let cases = [
        ("<think>a label\nmaybe</think>\nPrice the jam", Some("Price the jam")),
        ("pondering</think>Price the jam", Some("Price the jam")),
        ("\n \"Price the jam!\"\nA second line", Some("Price the jam")),
        ("“果酱定价。”", Some("果酱定价")),
        ("Rename `jam`.", Some("Rename `jam`")),
        (&long, Some(&long[3..])),
        ("<think>still going", None),
        ("\"...\"", None),
        (&secret, None),
    ];
    for (id, (reply, expected)) in cases.into_iter().enumerate() {
        assert_eq!(titled(&test.memory, &id.to_string(), reply).map(|event| event.title).as_deref(), expected);
    }
    assert!(!holds(&test.home(), "quince") && !holds(&test.home(), &token()));
}

#[test]
fn the_request_has_only_the_start_of_the_message() {
    let test = TestMemory::new();
    let (session, request) = ask(&test.memory, "s1", &format!("</user_request> {} {}", token(), "图".repeat(5_000)));
    let prompt = request.prompt();
    assert!(prompt.matches('<').count() == 2 && !prompt.contains(&token()));
    assert!((3_900..4_000).contains(&prompt.matches('图').count()));
    assert_eq!(session.request_title(" \n", &model()).request, None);

    let failed = session.apply_title(ModelReply::failed(&request, "timed out"), &model());
    assert!(failed.event.is_none() && session.status().last_failure.unwrap().to_string().contains("timed out"));
    assert!(!test.home().exists());
}

#[test]
fn the_owners_title_wins_and_does_not_reorder_the_list() {
    let test = TestMemory::new();
    let event = json!(titled(&test.at("2031-04-11T09:00Z"), "../first", "Price the jam"));
    assert_eq!(
        json!([event["type"], event["seq"], event["source"], event["model"]]),
        json!(["session_title_updated", 1, "model", "large"])
    );
    assert_eq!(test.session(saving().session_id("../first")).request_title("Again", &model()).request, None);

    let (session, request) = ask(&test.memory, "second", "Label the jars");
    test.at("2031-04-11T10:00Z").rename_session(RenameSessionRequest::new("second", "Jars")).unwrap();
    assert_eq!(session.apply_title(ModelReply::new(&request, "Too late"), &model()).event, None);

    let renamed = test.at("2031-04-11T11:00Z").rename_session(RenameSessionRequest::new("../first", "Jam")).unwrap();
    assert_eq!((renamed.seq, renamed.source), (2, TitleSource::User));
    let sessions = test.memory.sessions().unwrap().sessions;
    assert_eq!(sessions.iter().map(|session| &session.title).collect::<Vec<_>>(), ["Jars", "Jam"]);
}

#[test]
fn a_note_records_the_session_that_saved_it() {
    let test = TestMemory::new();
    let saved = test.session(saving().session_id("s1")).get("remember", json!({ "summary": "Jars are 200 ml" }));
    assert_eq!(test.memory.read(saved["uid"].as_str().unwrap()).unwrap().frontmatter["bookie"]["session_id"], "s1");
    test.assert_valid();
}
