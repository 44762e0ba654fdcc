use std::fs;

use predicates::prelude::*;
use predicates::str::{contains, starts_with};
use serde_json::{Value, json};

use crate::{Sandbox, token};

#[test]
fn init_starts_a_valid_vault_and_never_replaces_one() {
    let sandbox = Sandbox::new();
    let started = sandbox.json(&["init", "team/notes", "--title", "Workshop"]);
    assert_eq!(started["root"], dunce::canonicalize(sandbox.file("/team/notes")).unwrap().to_str().unwrap());
    assert!(sandbox.file("/team/notes/projects/workshop/project.md").is_file());
    assert_eq!(sandbox.json(&["-C", "team/notes", "validate"])["recordCount"], 1);
    sandbox.bookie(&["init", "team/notes"]).assert().code(1).stderr(contains("exists already"));
}

#[test]
fn new_takes_a_type_in_any_case() {
    let sandbox = Sandbox::with_vault();
    for kind in ["task", "DOCUMENT", "Research", "deCIsion", "activity", "person", "project"] {
        let record = sandbox.record(&sandbox.add(&[kind, "Old maps"]));
        assert!(record["type"].as_str().unwrap().eq_ignore_ascii_case(kind));
    }
    assert_eq!(sandbox.text(&["validate"]), "valid: 8 records, 0 errors, 0 warnings\n");
}

#[test]
fn new_passes_on_its_options() {
    let sandbox = Sandbox::with_vault();
    let project = sandbox.add(&["project", "Fair"]);
    sandbox.bookie(&["new", "task", "Print"]).assert().code(1).stderr(contains("several Projects"));

    let options =
        ["--project", &project, "--state", "ready", "--class", "public", "--author", "human:me", "--body", "-"];
    let added = sandbox.bookie(&["new", "task", "Print"]).args(options).write_stdin("On A3.\n").assert();
    added.success().stdout(starts_with("TSK-").and(contains("\nwrote /projects/fair/tasks/print.md\n")));
    let record = sandbox.record("/projects/fair/tasks/print.md");
    assert_eq!(record["bodyText"], "On A3.\n");
    assert_eq!(record["frontmatter"]["generated"]["by"], "human:me");
    assert_eq!(record["frontmatter"]["bookie"]["state"], "ready");
    assert_eq!(record["sensitivity"]["value"], "public");
}

#[test]
fn a_chain_of_decisions_stays_valid() {
    let sandbox = Sandbox::with_vault();
    let first = sandbox.add(&["decision", "Meet on Monday"]);
    let second = sandbox.add(&["decision", "Meet on Tuesday", "--supersedes", &first]);
    let third = sandbox.add(&["decision", "Meet on Friday"]);

    let supersede = ["supersede", &second, "--by", &third];
    assert_eq!(sandbox.json(&supersede)["changedPaths"], json!([third, first, second]));
    assert_eq!(sandbox.text(&supersede), "unchanged\n");
    assert_eq!(sandbox.record(&first)["frontmatter"]["bookie"]["relations"][0]["target"], third);
    sandbox.bookie(&["validate"]).assert().success();
}

#[test]
fn relate_writes_both_edges_unless_it_is_a_dry_run() {
    let sandbox = Sandbox::with_vault();
    let (print, hang) = (sandbox.add(&["task", "Print"]), sandbox.add(&["task", "Hang"]));
    let planned = sandbox.text(&["relate", &print, "blocks", &hang, "--dry-run"]);
    assert_eq!(planned, format!("would write {print}\nwould write {hang}\n"));
    assert_eq!(sandbox.text(&["relate", &print, "blocks", &hang]), format!("wrote {print}\nwrote {hang}\n"));
    assert_eq!(sandbox.record(&hang)["frontmatter"]["bookie"]["relations"][0]["kind"], "blocked_by");
}

#[test]
fn capture_copies_a_file_and_describes_it() {
    let sandbox = Sandbox::with_vault();
    let project = sandbox.add(&["project", "Fair"]);
    let task = sandbox.add(&["task", "Count", "--project", &project]);
    fs::write(sandbox.path("sibling/seats.csv"), "hall,40\n").unwrap();
    fs::remove_dir_all(sandbox.file("/references")).unwrap();

    let receipt = sandbox.json(&["capture", "../sibling/seats.csv", "--supports", &task, "--title", "Seats"]);
    assert_eq!(receipt["changedPaths"], json!(["/references/files/seats.csv", "/projects/fair/evidence/seats.md"]));
    assert_eq!(fs::read_to_string(sandbox.file("/references/files/seats.csv")).unwrap(), "hall,40\n");
    let fields = &sandbox.record("/projects/fair/evidence/seats.md")["frontmatter"]["bookie"];
    assert_eq!((&fields["mime_type"], &fields["supports"]), (&json!("text/csv"), &json!([task])));
    sandbox.bookie(&["validate"]).assert().success();
}

#[test]
fn evidence_for_an_excluded_record_is_excluded_and_redacted() {
    let sandbox = Sandbox::with_vault();
    let task = sandbox.add(&["task", "Pay", "--class", "private"]);
    fs::write(sandbox.path("sibling/bill"), "12").unwrap();
    let shown = sandbox.text(&["capture", "../sibling/bill", "--supports", &task, "--title", "Bill"]);
    assert_eq!(shown, "captured <redacted>\n");
    assert_eq!(sandbox.text(&["export"]).lines().count(), 1);
}

#[test]
fn a_refused_capture_leaves_no_folder() {
    let sandbox = Sandbox::with_vault();
    let task = sandbox.add(&["task", "Count"]);
    fs::write(sandbox.path("sibling/log"), token()).unwrap();
    for (to, code) in [("references/files/new/log", "WRITE-SECRET"), ("../new/log", "MUTATION-PATH")] {
        let capture = ["capture", "../sibling/log", "--supports", &task, "--title", "Log", "--to", to];
        sandbox.bookie(&capture).assert().code(1).stderr(contains(code).and(contains(token()).not()));
    }
    for folder in ["/references/files/new", "/projects/project/evidence", "/../new"] {
        assert!(!sandbox.file(folder).exists(), "{folder}");
    }
}

#[cfg(unix)]
#[test]
fn capture_does_not_write_through_a_link() {
    let sandbox = Sandbox::with_vault();
    let task = sandbox.add(&["task", "Count"]);
    fs::remove_dir_all(sandbox.file("/references")).unwrap();
    std::os::unix::fs::symlink(sandbox.path("sibling"), sandbox.file("/references")).unwrap();
    let capture = ["capture", "bookie.yaml", "--supports", &task, "--title", "Copy"];
    sandbox.bookie(&capture).assert().code(1).stderr(contains("MUTATION-PATH"));
    assert_eq!(fs::read_dir(sandbox.path("sibling")).unwrap().count(), 0);
}

#[test]
fn create_takes_a_draft_and_amend_needs_the_current_hash() {
    let sandbox = Sandbox::with_vault();
    let mut draft = sandbox.json(&["new", "task", "Print", "--draft"]);
    draft["path"] = json!("print.md");
    fs::write(sandbox.path("request.json"), draft.to_string()).unwrap();
    let hash = sandbox.json(&["create", "../request.json"])["sourceHash"].clone();

    let edits = json!([{ "op": "set", "path": ["bookie", "state"], "value": "done" }]);
    let request = json!({ "path": "print.md", "expectedSourceHash": hash, "edits": edits }).to_string();
    let amend = || sandbox.bookie(&["amend"]).write_stdin(request.clone()).assert();
    amend().success().stdout(starts_with("amended /print.md sha256:"));
    amend().code(1).stderr(contains("MUTATION-CONFLICT"));
    assert_eq!(sandbox.record("print.md")["frontmatter"]["bookie"]["state"], "done");
}

#[test]
fn a_bad_request_names_its_cause() {
    let sandbox = Sandbox::with_vault();
    sandbox.bookie(&["create", "gone.json"]).assert().code(1).stderr(contains("cannot read gone.json"));
    sandbox.bookie(&["amend", "-"]).write_stdin(r#"{"path": 1}"#).assert().code(1).stderr(contains("path"));
}

#[test]
fn a_checkpoint_can_be_previewed_and_drops_excluded_fragments() {
    let sandbox = Sandbox::with_vault();
    let sections = "outcome changed-artifacts decisions evidence validation unresolved-work next-action".split(' ');
    let fragments = sections.map(|section| {
        let class = if section == "evidence" { "private" } else { "internal" };
        json!({ "section": section, "sensitivity": class, "text": format!("Some {class} text.") })
    });
    let frontmatter = &sandbox.json(&["new", "activity", "Day one", "--draft"])["frontmatter"];
    let request = json!({ "path": "day.md", "frontmatter": frontmatter, "fragments": Value::from_iter(fragments) });
    fs::write(sandbox.path("request.json"), request.to_string()).unwrap();

    let preview = sandbox.text(&["checkpoint", "../request.json", "--preview"]);
    assert!(preview.contains("Some internal text.") && !preview.contains("private"), "{preview}");
    assert!(!sandbox.file("/day.md").exists());
    assert_eq!(sandbox.json(&["checkpoint", "../request.json"])["outcome"], "created");
    assert_eq!(sandbox.record("day.md")["bodyText"], preview);
}
