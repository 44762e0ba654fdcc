//! Which earlier results go to the model again.

use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, rewrite};
use crate::session_fixture::*;

#[test]
fn every_result_that_is_still_permitted_is_kept() {
    let fx = TestMemory::new();
    let notes: Vec<Saved> = (0..12).map(|number| fx.memory.remember(format!("crane {number}")).unwrap()).collect();
    let session = fx.session(reading());
    let reads: Vec<ToolOutput> = notes.iter().map(|note| session.ask("read", json!({ "id": note.uid }))).collect();
    let found = session.ask("search", json!({ "query": "crane", "limit": 50 }));
    let outputs: Vec<&ToolOutput> = [&found].into_iter().chain(&reads).collect();
    assert_eq!(kept(&session, &outputs), [true; 13]);

    fx.reopen().forget(notes[0].uid.as_str()).unwrap();
    rewrite(&fx.file(&notes[1].path), |text| text.replace("internal", "local"));
    assert_eq!(kept(&session, &outputs), [&[false; 3][..], &[true; 10]].concat());
}

#[test]
fn only_this_grants_own_bytes_and_fixed_errors_are_kept() {
    let fx = TestMemory::new();
    fx.save("a crane");
    let session = fx.session(reading());
    let (found, error) = (session.ask("search", json!({ "query": "crane" })), session.ask("read", json!({})));
    let is_kept = |text: &str, to: &Destination| session.replay(ReplayRequest::new([text]), to).results[0].kept;
    assert!(!is_kept(&found.text().replace("crane", "stork"), &model()));
    assert!(!is_kept(&format!("{} a crane", error.text()), &model()));
    assert!(!is_kept(found.text(), &Destination::opaque("another")));
    assert_eq!(kept(&fx.session(reading()), &[&found, &error]), [false, true]);
    assert_eq!(kept(&session, &[&found, &error]), [true, true]);
    session.revoke();
    assert_eq!(kept(&session, &[&found, &error]), [false, true]);
}

#[test]
fn a_save_is_withheld_once_its_note_is_forgotten() {
    let fx = TestMemory::new();
    let session = fx.session(saving());
    let saved = session.ask("remember", json!({ "summary": "a crane" }));
    assert_eq!(kept(&session, &[&saved]), [true]);
    fx.memory.forget(&fx.memory.search("crane").unwrap().results[0].info.uid).unwrap();
    assert_eq!(kept(&session, &[&saved]), [false]);
}

#[test]
fn what_a_model_wrote_is_screened_for_what_it_could_see_and_was_taken_back() {
    let fx = TestMemory::new();
    let texts =
        ["The kiln is fired on Fridays", "Mended the north gutter", "The safe is behind the mirror", "Tea at four"];
    let note = fx.memory.remember(texts[0]).unwrap().uid;
    fx.memory.journal(JournalRequest::new(texts[1])).unwrap();
    let unseen = fx.memory.remember(RememberRequest::new(texts[2]).sensitivity(Sensitivity::Local)).unwrap().uid;
    let session = fx.session(saving());
    let kept = || session.screen(ScreenRequest::new(texts.map(|text| format!("A title\n{text}"))), &model()).kept;
    assert_eq!(kept(), [true; 4]);

    let line = fx.memory.about("gutter").unwrap().passages.remove(0).id;
    for request in [ForgetRequest::new(note), ForgetRequest::new(line).erase(true), ForgetRequest::new(unseen)] {
        fx.memory.forget(request).unwrap();
    }
    assert_eq!(kept(), [false, false, true, true]);
    session.revoke();
    assert_eq!(kept(), [false; 4]);
}
