use std::fs;

use anyhow::Result;
use serde_json::{Value, json};
use tempfile::tempdir;

use super::data::{self, Collection, Question};
use super::engine::Engine;
use super::score::{self, Answer, Answers, BRIEF, SEARCH};
use super::{recall_at_5, sizes};

/// Two projects with the same notes and ids.
fn projects(queries: Value) -> Result<Vec<Collection>> {
    let notes = json!([
        { "id": "ferry", "summary": "The ferry timetable is cached in Redis for an hour." },
        { "id": "kiln", "summary": "The kiln sensor reports Fahrenheit." },
        { "id": "invoice", "summary": "Invoices are rounded half to even." },
    ]);
    let folder = tempdir()?;
    for name in ["a.json", "b.json"] {
        fs::write(folder.path().join(name), json!({ "notes": notes, "queries": queries }).to_string())?;
    }
    fs::write(folder.path().join("README.md"), "Not a project")?;
    data::projects(folder.path())
}

fn tiny_set() -> Vec<Collection> {
    projects(json!([
        { "text": "Where is the ferry timetable cached?", "relevant": ["ferry"], "kind": "question" },
        { "text": "oven thermometer units", "relevant": ["kiln"], "kind": "paraphrase" },
        { "text": "Rechnungen runden", "relevant": ["invoice"], "kind": "crosslingual" },
        { "text": "thanks", "relevant": [], "kind": "none" },
    ]))
    .unwrap()
}

/// Each letter is a note's id.
fn answer(kind: &str, relevant: &str, given: &str) -> Answer {
    let ids = |letters: &str| letters.chars().map(String::from).collect::<Vec<_>>();
    let question = Question { text: String::new(), relevant: ids(relevant), kind: kind.into() };
    Answer::new(&question, &ids(given).iter().collect::<Vec<_>>())
}

#[test]
fn the_figures_are_as_defined() {
    let answers = Answers(vec![
        answer("task", "ab", "xayzwb"),
        answer("typo", "a", ""),
        answer("crosslingual", "a", "a"),
        answer("none", "", "xy"),
        answer("none", "", ""),
    ]);
    assert_eq!(answers.total(recall_at_5), Some(0.25));
    assert_eq!(answers.total(Answer::recall), Some(0.5));
    assert_eq!(answers.total(Answer::reciprocal_rank), Some(0.25));
    assert_eq!(answers.of_kind("crosslingual", recall_at_5), Some(1.0));
    assert_eq!(answers.of_kind("identifier", recall_at_5), None);
    assert_eq!(answers.needless(), Some(0.5));
    assert_eq!(answers.precision(), Some(0.25));
}

#[test]
fn words_find_the_question_and_miss_the_paraphrase_at_any_size() {
    let (projects, work) = (tiny_set(), tempdir().unwrap());
    let padded = vec![sizes::joined(&projects[..1], [].iter(), 20)];
    for collections in [sizes::split(&projects, 1), padded, projects] {
        let [found, briefs] = score::ask(Engine::Words, &collections, [SEARCH, BRIEF], work.path()).unwrap();
        assert_eq!(found.of_kind("question", Answer::reciprocal_rank), Some(1.0));
        assert_eq!(found.total(recall_at_5), Some(0.5));
        assert_eq!([briefs.total(Answer::recall), briefs.needless(), briefs.precision()], [0.5, 0.0, 1.0].map(Some));
    }
}

#[test]
fn a_small_memory_is_asked_what_it_holds_and_what_needs_nothing() {
    let parts = sizes::split(&tiny_set()[..1], 2);
    let kinds = |part: &Collection| part.questions.iter().map(|asked| asked.kind.clone()).collect::<Vec<_>>().join(" ");
    assert_eq!(parts.iter().map(kinds).collect::<Vec<_>>(), ["question paraphrase none", "crosslingual none"]);
}

#[test]
fn joined_projects_keep_their_ids_apart() {
    let Collection { notes, questions } = sizes::joined(&tiny_set(), [].iter(), 10);
    assert_eq!((notes.len(), questions.len()), (10, 8));
    assert_eq!(notes.iter().filter(|note| questions[0].relevant.contains(&note.id)).count(), 1);
}

#[test]
fn a_query_with_wrong_labels_is_refused() {
    for (relevant, kind) in [(json!(["absent"]), "task"), (json!([]), "task"), (json!(["kiln"]), "none")] {
        assert!(projects(json!([{ "text": "kiln", "relevant": relevant, "kind": kind }])).is_err());
    }
}

#[test]
fn a_conversation_is_scored_like_a_project() {
    let (folder, work) = (tempdir().unwrap(), tempdir().unwrap());
    let chat = folder.path().join("turns/chat");
    fs::create_dir_all(&chat).unwrap();
    let note = json!({ "id": "1", "text": "Ana: I adopted a tortoise.", "at": "2023-05-08T13:56:00Z" });
    let question = json!({ "question": "Who has a tortoise?", "relevant": ["1"] });
    fs::write(chat.join("notes.jsonl"), note.to_string()).unwrap();
    fs::write(chat.join("questions.jsonl"), question.to_string()).unwrap();
    let tasks = data::conversations(folder.path()).unwrap();
    let [found] = score::ask(Engine::Words, &tasks[0].collections, [SEARCH], work.path()).unwrap();
    assert_eq!((&*tasks[0].name, found.total(Answer::recall)), ("turns", Some(1.0)));
}
