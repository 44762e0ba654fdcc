use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, code, rewrite, token};
use crate::session_fixture::{AsModel, assert_refused, saving};
use crate::upkeep_fixture::*;

fn open(test: &TestMemory) -> Vec<Choice> {
    test.memory.choices().unwrap().choices
}

#[test]
fn the_first_answer_wins_and_is_recalled_with_its_question() {
    let test = TestMemory::new();
    let session = test.session(saving());
    let advice = json!({ "option": "linen", "reason": "It lasts", "evidence": "Linen wears best" });
    let note = json!({
        "summary": "Linen wears best.", "openChoice": "What covers the atlas?",
        "choiceOptions": ["linen", "card"], "choiceRecommendation": advice,
    });
    session.get("remember", note.clone());
    test.save(RememberRequest::new("Two dates suit").open_choice("When is the launch?"));
    let cover = open(&test).remove(0);
    assert_eq!(json!([cover.options, cover.recommendation]), json!([["linen", "card"], advice]));

    let answer = |text| test.memory.answer(AnswerRequest::new(&cover.id, text));
    assert_eq!(code(answer("two\nlines")), ErrorCode::InvalidInput);
    assert_eq!(answer("Waxed canvas").unwrap().status, SaveStatus::Saved);
    assert_eq!(answer("Waxed canvas").unwrap().status, SaveStatus::AlreadySaved);
    assert_eq!(code(answer("linen")), ErrorCode::Conflict);

    let [found] = &session.excerpts("atlas cover")[..] else { panic!("expected the answer alone") };
    assert!(["Linen wears", "What covers the atlas?", "Answer: Waxed canvas"].iter().all(|part| found.contains(part)));
    let text = standing(&test.memory);
    assert!(text.contains("When is the launch?") && !text.contains("What covers"));
    assert_eq!(test.memory.status().unwrap().open_choices, 1);
    test.assert_valid();
}

#[test]
fn an_answer_to_a_question_that_has_changed_is_refused() {
    let test = TestMemory::new();
    let file = test.save(RememberRequest::new("Two dates suit").open_choice("Launch in May?"));
    let shown = open(&test).remove(0);
    rewrite(&file, |text| text.replace("May", "June"));
    assert_eq!(
        code(test.memory.answer(AnswerRequest::new(shown.id, "Yes").revision(shown.revision))),
        ErrorCode::Conflict
    );
}

#[test]
fn a_models_correction_leaves_the_question_open() {
    let test = TestMemory::new();
    test.save(RememberRequest::new("Two dates suit").open_choice("When is the launch?"));
    test.session(saving()).get("remember", json!({ "summary": "It is May", "replaces": open(&test)[0].id }));
    assert_eq!(open(&test).iter().map(|choice| &choice.question).collect::<Vec<_>>(), ["When is the launch?"]);
}

#[test]
fn an_answer_keeps_all_the_text_of_the_note_that_it_replaces() {
    let test = TestMemory::new();
    test.save("Quotes are in.\n\nOpen choice: Which binder? The mill closes on Friday.");
    let file = test.save(RememberRequest::new("Two dates suit").open_choice("When is the launch?"));
    rewrite(&file, |text| text + "The hall is shut in June.\n");
    for (choice, words) in open(&test).into_iter().zip(["mill closes", "hall is shut"]) {
        let saved = test.memory.answer(AnswerRequest::new(choice.id, "The first")).unwrap();
        let text = test.memory.read(saved.uid).unwrap().body_text;
        assert!(text.contains(words), "{text}");
    }
    assert!(open(&test).is_empty());
}

#[test]
fn an_answer_is_as_hidden_as_its_question() {
    for class in ["local", "private", "confidential"] {
        let test = TestMemory::new();
        let file = test.save(RememberRequest::new("The patron is shy").open_choice("Name the patron?"));
        let id = open(&test).remove(0).id;
        rewrite(&file, |text| text.replace("internal", class));
        test.memory.answer(AnswerRequest::new(id, "Not yet")).unwrap();
        assert_eq!(brief(&test.memory, "patron"), Brief::default(), "{class}");
    }
}

#[test]
fn a_summary_can_mark_a_question_and_a_question_can_name_two_labels() {
    for (summary, expected) in [
        ("Quotes are in. Open: which cover (linen vs. card)?", Some(&["linen", "card"][..])),
        ("**Open choice:** Should the legend use icons, or plain words?", Some(&["icons", "plain words"])),
        ("Open choice: Should we use linen if it is cheap, or card?", Some(&[])),
        ("Open choice: which cover (linen vs. card vs. silk)?", Some(&[])),
        ("Open choice: none", None),
        ("Open: linen? Open: card?", None),
        ("The sign says Open: daily", None),
    ] {
        let test = TestMemory::new();
        test.save(summary);
        assert_eq!(json!(open(&test).first().map(|choice| &choice.options)), json!(expected), "{summary}");
    }
}

#[test]
fn a_malformed_choice_saves_nothing() {
    let test = TestMemory::new();
    let advice = |option, evidence| json!({ "option": option, "reason": "It lasts", "evidence": evidence });
    for (field, value) in [
        ("openChoice", json!("N/A")),
        ("openChoice", json!("?".repeat(240) + "x")),
        ("openChoice", json!("Which\u{202e} cover?")),
        ("openChoice", json!(format!("Use {}?", token()))),
        ("openChoice", json!(null)),
        ("choiceOptions", json!(["linen", " linen"])),
        ("choiceOptions", json!((0..9).map(|number| number.to_string()).collect::<Vec<_>>())),
        ("choiceRecommendation", advice("silk", "wears best")),
        ("choiceRecommendation", advice("linen", "is cheapest")),
    ] {
        let mut note =
            json!({ "summary": "Linen wears best", "openChoice": "Which cover?", "choiceOptions": ["linen"] });
        note[field] = value;
        assert_refused(&test.session(saving()).ask("remember", note), "othing was");
    }
    assert_eq!(test.memory.vault_path(), None);
}
