//! Arguments in another form than the schema's: taken where the meaning is plain, else refused by name.

use serde_json::json;

use crate::fixture::{TestMemory, token};
use crate::session_fixture::*;
use crate::vault_fixture::{TASK, TestVault};

#[test]
fn a_list_may_be_json_text_or_one_item() {
    let fx = TestMemory::new();
    let session = fx.session(saving());
    let forms =
        [(r#"["clay", "kiln"]"#, json!(["clay", "kiln"])), ("clay", json!(["clay"])), ("2031", json!(["2031"]))];
    for (tags, expected) in forms {
        let saved = session.get("remember", json!({ "summary": format!("On {tags}"), "tags": tags, "pinned": "True" }));
        let note = session.get("read", json!({ "id": saved["uid"] }));
        assert_eq!((&note["tags"], &note["pinned"]), (&expected, &json!(true)));
    }
    session.get("journal", json!({ "summary": "Fired the kiln", "completed": "[x] Bisque", "decisions": "[]" }));
    let advice = json!({ "option": "Red", "reason": "Cheap", "evidence": "Red is cheap" }).to_string();
    let choice = json!({
        "summary": "Red is cheap", "openChoice": "Which clay?", "choiceOptions": r#"["Red", "White"]"#,
        "choiceRecommendation": advice,
    });
    assert_eq!(session.get("remember", choice)["status"], "saved");
}

#[test]
fn a_number_may_be_text_or_a_float_and_a_limit_is_clamped() {
    let fx = TestMemory::new();
    (0..51).for_each(|number| drop(fx.save(format!("Glaze {number}"))));
    let session = fx.session(reading());
    let limits = [(json!("5"), 5), (json!(5.0), 5), (json!(" 5.0"), 5), (json!(100), 50), (json!(1e300), 50)];
    for (limit, hits) in limits {
        let found = session.get("search", json!({ "query": "Glaze", "limit": limit, "mode": "EXACT" }));
        assert_eq!(found["results"].as_array().unwrap().len(), hits, "{limit}");
    }
}

#[test]
fn nested_arguments_are_read_the_same_way() {
    let fx = TestVault::filled();
    let session = fx.session(reading());
    let selector = json!({ "path": format!("/{TASK}"), "sourceHash": null });
    let expected = session.get("context_prepare", json!({ "selectors": [selector], "maxBytes": 900 }));
    for selectors in [selector.clone(), json!(selector.to_string()), json!([selector.to_string()])] {
        let arguments = json!({ "selectors": selectors, "maxBytes": "900", "source": r#"{"mode": "Working-Tree"}"# });
        assert_eq!(session.get("context_prepare", arguments), expected);
    }
    assert_eq!(session.get("search", json!({ "query": "ink", "type": "task" }))["results"][0]["type"], "Task");
    assert_refused(&session.ask("context_prepare", json!({ "selectors": [{}] })), "`selectors.path` is missing");
    assert_refused(&session.ask("context_prepare", json!({ "selectors": selector, "maxBytes": 0 })), "`maxBytes`");
}

#[test]
fn a_refusal_names_the_parameter_and_survives_replay() {
    let fx = TestMemory::new();
    let session = fx.session(saving());
    for (tool, arguments, words) in [
        ("remember", json!({}), "`summary` is missing"),
        ("remember", json!({ "text": "a" }), "`text` is not a parameter"),
        ("remember", json!({ "summary": ["a"] }), "`summary` must be a string"),
        ("remember", json!({ "summary": "a", "tags": 7 }), "`tags` must be a list"),
        ("remember", json!({ "summary": "a", "tags": "['clay']" }), "`tags` must be a list"),
        ("remember", json!({ "summary": "a", "pinned": "often" }), "`pinned` must be true or false"),
        (
            "remember",
            json!({ "summary": "a", "choiceRecommendation": "b" }),
            "`choiceRecommendation` must be an object",
        ),
        ("search", json!({}), "`query` is missing"),
        ("search", json!({ "query": "a", "limit": 2.5 }), "`limit` must be a whole number"),
        ("search", json!({ "query": "a", "limit": -1 }), "`limit` must be a whole number"),
        ("search", json!({ "query": "a", "limit": 0 }), "`limit` must be a whole number"),
        ("search", json!({ "query": "a", "mode": "fuzzy" }), "`mode` must be one of"),
    ] {
        let output = session.ask(tool, arguments);
        assert_refused(&output, words);
        assert_eq!(kept(&fx.session(reading()), &[&output]), [true]);
    }
    assert_eq!(fx.memory.vault_path(), None);
}

#[test]
fn a_name_that_could_carry_text_is_not_repeated_or_replayed() {
    let fx = TestMemory::new();
    let session = fx.session(reading());
    let named = session.ask("search", json!({ "query": "a", "door": 1 }));
    for name in ["the door code is 4711", "the_door_code_is_four_seven_one_one", "<door>", &token()] {
        assert_refused(&session.ask("search", json!({ "query": "a", name: 1 })), "do not fit the tool's schema");
        let forged = bookie_core::ReplayRequest::new([named.text().replace("door", name)]);
        assert!(!session.replay(forged, &model()).results[0].kept);
    }
}
