use std::fs;
use std::path::PathBuf;

use bookie_core::*;
use cap_fs_ext::MetadataExt;
use serde_json::{Value, json};

use crate::fixture::{TestMemory, code, holds};
use crate::session_fixture::sha256;

const LEDGER: &str = "agent/bookie-project-memory/ledger-a1B2c3";
const PROJECT: &str = "/projects/workspace/project.md";
const AT: &str = "2021-04-11T09:30:00.000Z";

fn uid(prefix: &str, number: usize) -> String {
    format!("{prefix}-{number:026}")
}

fn put(test: &TestMemory, path: &str, text: impl ToString) {
    test.source(&format!("{LEDGER}/vault{path}"), text.to_string());
}

fn ledger(test: &TestMemory, forgotten: &[&str]) -> PathBuf {
    let policy = json!({
        "evidence_roots": ["references/files"], "exclude": [], "attachment_max_bytes": 1024,
        "sensitivity": { "classes": ["internal", "private"], "excluded_classes": ["private"] },
    });
    let vault = json!({ "uid": uid("VLT", 1), "title": "Workspace memory" });
    let types = ["Project", "Activity"];
    put(
        test,
        "/bookie.yaml",
        json!({ "profile": "1.0", "vault": vault, "allowed_concept_types": types, "policy": policy }),
    );
    let project = json!({ "path": PROJECT, "uid": uid("PRJ", 1), "sourceHash": format!("sha256:{}", "0".repeat(64)) });
    let control =
        |uid| json!({ "target": { "kind": "concept", "uid": uid }, "disposition": "suppressed", "project": project });
    let state = json!({
        "schemaVersion": 1, "vaultUid": uid("VLT", 1), "sequence": 1, "previousRevision": project["sourceHash"],
        "controls": forgotten.iter().map(control).collect::<Vec<_>>(), "registrations": [],
    });
    put(test, "/bookie-recall.json", state);
    test.source(&format!("{LEDGER}/binding"), "[]").parent().unwrap().to_owned()
}

/// Returns its path.
fn note(test: &TestMemory, uid: &str, tags: &[&str], mut bookie: Value, sections: &[(&str, &str)]) -> String {
    let own = json!({ "profile": "1.0", "uid": uid, "project": PROJECT, "occurred_at": AT, "sensitivity": "internal" });
    bookie.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
    let generated = json!({ "by": "process:pi:one", "at": AT });
    let fields = json!({ "type": "Activity", "title": "Workshop", "status": "stable", "tags": tags, "generated": generated, "bookie": bookie });
    let names =
        ["Outcome", "Changed artifacts", "Decisions", "Evidence", "Validation", "Unresolved work", "Next action"];
    let body = names.map(|name| {
        let text = sections.iter().find(|section| section.0 == name).map(|section| section.1);
        format!("# {name}\n\n{}\n", text.unwrap_or("No additional information recorded."))
    });
    let path = format!("/projects/workspace/activities/note-{uid}.md");
    put(test, &path, format!("---\n{fields}\n---\n{}", body.join("\n")));
    path
}

#[test]
fn notes_choices_answers_and_controls_arrive_without_filler() {
    let test = TestMemory::new();
    let ledger = ledger(&test, &["ACT-00000000000000ff", &uid("ACT", 8)]);
    let plain = |uid: &str, sections: &[(&str, &str)]| note(&test, uid, &[], json!({}), sections);
    let ask = |number, outcome, question, bookie| {
        note(
            &test,
            &uid("ACT", number),
            &["open-choice"],
            bookie,
            &[("Outcome", outcome), ("Unresolved work", question)],
        )
    };
    let answer = |number, source: String, decisions| {
        let sections =
            [("Outcome", "The user answered the saved project choice for Workshop."), ("Decisions", decisions)];
        note(
            &test,
            &uid("ACT", number),
            &["choice-answer"],
            json!({ "choice_answer": { "source": source } }),
            &sections,
        )
    };
    plain("ACT-0123456789abcdef", &[("Outcome", "Chose maps."), ("Next action", "Book a room")]);
    plain("ACT-00000000000000ff", &[("Outcome", "The door is red.")]);
    let shared = "Pi shared this resource with the user. The tide table.";
    plain(&uid("ACT", 2), &[("Outcome", shared), ("Evidence", "https://example.org/tides")]);
    ask(3, "Inks differ.", "Which ink?", json!({ "choice_guidance": { "options": ["Sepia", "Black"] } }));
    answer(5, ask(4, "Papers differ.", "Which paper?", json!({})), "Question: Which paper?\nAnswer: Linen");
    let mistaken = json!({ "choice_classification": { "source": ask(6, "Rain is due.", "Will it?", json!({})), "kind": "context" } });
    note(&test, &uid("ACT", 7), &["choice-reclassification"], mistaken, &[("Outcome", "Not a decision.")]);
    answer(9, ask(8, "Locks differ.", "Which lock?", json!({})), "Question: Which lock?\nAnswer: Brass");

    let imported = test.import(&ledger);
    assert_eq!((imported.source, imported.added, imported.forgotten), (ImportSource::PiBookie, 10, 3), "{imported:?}");
    let expected = [
        "Chose maps.\n\nNext action: Book a room",
        "Inks differ.\n\nOpen choice: Which ink?\nOptions: Sepia; Black",
        "Papers differ.\n\nThe user answered this choice.\nQuestion: Which paper?\nAnswer: Linen",
        "Rain is due.\n\nWill it?",
        "The tide table.\n\nShared link: https://example.org/tides",
    ];
    assert_eq!(test.texts(), expected);
    let choices = test.memory.choices().unwrap().choices;
    assert_eq!((choices.len(), choices[0].options.len(), &choices[0].id), (1, 2, &uid("ACT", 3)));
    assert!(!holds(&test.home(), "No additional information"));
    assert_eq!(test.import(&ledger.join("vault")).already_present, 10);
}

#[test]
fn the_ledger_is_found_by_key_or_by_its_workspace_file() {
    let test = TestMemory::new();
    let agent = test.source("agent/auth.json", "{}").parent().unwrap().to_owned();
    test.source("agent/AGENTS.md", "Not a note");
    let look = || test.memory.import(ImportRequest::new(&agent).dry_run(true));
    assert_eq!(code(look()), ErrorCode::NotFound);
    let ledger = ledger(&test, &[]);
    note(&test, &uid("ACT", 2), &[], json!({}), &[("Outcome", "Chose maps.")]);
    assert!(look().unwrap_err().to_string().contains("ledger-… folder directly"));

    let folder = dunce::canonicalize(test.scratch.path().join("project")).unwrap();
    fs::write(ledger.join("workspace.json"), json!({ "version": 1, "path": folder }).to_string()).unwrap();
    assert_eq!(look().unwrap().added, 1);
    fs::remove_file(ledger.join("workspace.json")).unwrap();

    #[cfg(not(target_env = "musl"))]
    let born = folder.metadata().unwrap().created().unwrap().duration_since(std::time::UNIX_EPOCH).unwrap().as_nanos();
    #[cfg(target_env = "musl")]
    let born = {
        let stat = std::process::Command::new("stat").arg("--printf=%.9W").arg(&folder).output().unwrap();
        String::from_utf8(stat.stdout).unwrap().replace('.', "")
    };
    let opened =
        cap_std::fs::Dir::open_ambient_dir(&folder, cap_std::ambient_authority()).unwrap().dir_metadata().unwrap();
    let key = sha256(&json!([1, folder, format!("{}:{}:{born}", opened.dev(), opened.ino())]).to_string());
    let key = key.trim_start_matches("sha256:");
    fs::write(ledger.join("binding"), json!([key, "ledger-a1B2c3", "", ""]).to_string()).unwrap();
    fs::hard_link(ledger.join("binding"), ledger.with_file_name(format!("{key}.json"))).unwrap();
    assert_eq!(test.import(ledger.parent().unwrap()).added, 1);
}
