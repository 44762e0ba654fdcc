//! A password in a sentence is refused on its way in, and hides nothing that is stored already.

use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, code, holds, rewrite};
use crate::session_fixture::{AsModel, assert_refused, model, saving};
use crate::upkeep_fixture::*;
use crate::vault_fixture::{TASK, TestVault};

const STATED: &str = "The staging password is hunter2";

#[test]
fn a_stated_password_is_refused_wherever_text_comes_in() {
    let test = TestMemory::new();
    let asked = test.memory.remember(RememberRequest::new("Staging is up").open_choice("Who may log in?")).unwrap();
    for refusal in [
        code(test.memory.remember(STATED)),
        code(test.memory.remember(RememberRequest::new("Staging").title(STATED))),
        code(test.memory.remember(RememberRequest::new("Staging").open_choice(format!("{STATED}. Keep it?")))),
        code(test.memory.answer(AnswerRequest::new(&asked.uid, STATED))),
        code(test.memory.journal(JournalRequest::new(STATED))),
        code(test.memory.rewrite(STATED)),
    ] {
        assert_eq!(refusal, ErrorCode::SecretDetected);
    }
    assert_refused(&test.session(saving()).ask("remember", json!({ "summary": STATED })), "credential");
    log(&test.memory, "Set up staging");
    assert_eq!(Dream::start(&test.memory).write(STATED).status, DreamOutcome::Failed);
    assert!(!holds(&test.home(), "hunter2"));

    let team = TestVault::filled();
    assert!(team.vault.amend(team.amendment(TASK).body_text(STATED)).is_err());
}

#[test]
fn a_local_default_and_a_dotted_name_reach_the_model() {
    let test = TestMemory::new();
    for (query, text) in [
        ("shop", "postgres://postgres:postgres@localhost:5432/shop"),
        ("design", "The design token: color.primary.500"),
        ("vault", "The password is stored in Vault"),
    ] {
        test.save(text);
        assert_eq!(test.session(saving()).excerpts(query), [text]);
    }
}

#[test]
fn what_was_stored_with_a_stated_password_goes_on_working() {
    let test = TestMemory::new();
    let harmless = "The staging password is unknown";
    let files = [
        test.save(RememberRequest::new(harmless).open_choice(format!("{harmless}. Change it?"))),
        test.file(&format!("/{}", log(&test.memory, harmless).path.trim_start_matches('/'))),
        test.memory.rewrite(harmless).unwrap().file.into(),
    ];
    files.iter().for_each(|file| rewrite(file, |text| text.replace(harmless, STATED)));

    let session = test.session(saving());
    assert_eq!(session.excerpts("hunter2").len(), 3);
    assert!(session.brief("", &model()).unwrap().standing().matches(STATED).count() >= 3);
    test.memory.answer(AnswerRequest::new(&test.memory.choices().unwrap().choices[0].id, "Yes")).unwrap();
    log(&test.memory, "Mixed the ink");
    Dream::start(&test.memory).finish();
    assert!(test.memory_text().contains(STATED));
    test.assert_valid();

    let team = TestVault::filled();
    team.append(TASK, STATED);
    team.set(TASK, "title", "Black ink").unwrap();
}
