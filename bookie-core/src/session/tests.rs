//! Changes that land between a call's work and its release. No public call can stop at that point.

use serde_json::json;

use crate::guard::refusal::Refusal;
use crate::{Capture, Destination, Memory, MemoryOptions, Permission, Session, SessionOptions};

/// Runs `tool`, and `meanwhile` just after its work. Returns the text.
fn interrupted(tool: &str, meanwhile: impl FnOnce(&Session, &Memory, &str)) -> String {
    let home = tempfile::tempdir().unwrap();
    let open = || Memory::open(MemoryOptions::key("test").home(home.path())).unwrap();
    let (memory, destination) = (open(), Destination::opaque("model"));
    let uid = memory.remember("a crane").unwrap().uid;
    let session =
        memory.session(SessionOptions::new(&destination).capture(Capture::default().summaries(true))).unwrap();
    let arguments = match tool {
        "bookie_search" => json!({ "query": "crane" }),
        "bookie_read" => json!({ "id": uid }),
        _ => json!({ "summary": "an stork" }),
    };
    let output = session.guarded(&destination, |ticket| {
        let reply = session.run_tool(ticket, tool, arguments);
        meanwhile(&session, &open(), &uid);
        reply
    });
    output.text().to_owned()
}

fn switch_model(session: &Session, _: &Memory, _: &str) {
    assert!(session.call("bookie_search", json!({ "query": "crane" }), &Destination::opaque("another")).is_error());
}

#[test]
fn a_change_during_a_lookup_withholds_its_text() {
    for tool in ["bookie_search", "bookie_read"] {
        assert_eq!(interrupted(tool, |session, _, _| session.revoke()), Refusal::NoDisclosure.text());
        assert_eq!(interrupted(tool, switch_model), Refusal::Destination.text());
        assert_eq!(interrupted(tool, |_, other, uid| drop(other.forget(uid).unwrap())), Refusal::Changed.text());
    }
}

#[test]
fn another_writer_or_a_lost_capture_permission_does_not_void_a_lookup() {
    for tool in ["bookie_search", "bookie_read"] {
        let text = interrupted(tool, |session, other, _| {
            other.forget(other.remember("a second crane").unwrap().uid).unwrap();
            session.revoke_only(Permission::Capture);
        });
        assert!(text.contains("a crane"), "{text}");
    }
}

#[test]
fn a_change_during_a_save_says_that_state_may_have_changed() {
    let revoke = |session: &Session, other: &Memory, _: &str| {
        assert_eq!(other.search("stork").unwrap().matched_count, 1);
        session.revoke();
    };
    for text in [interrupted("bookie_remember", revoke), interrupted("bookie_remember", switch_model)] {
        assert!(text.contains("local state may have changed"), "{text}");
    }
}
