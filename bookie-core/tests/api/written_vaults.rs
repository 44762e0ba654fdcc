use std::fs;

use bookie_core::RecordType::*;
use bookie_core::*;
use serde_json::json;

use crate::fixture::*;
use crate::vault_fixture::*;

fn replacing(kind: RecordType, title: &str, old: &str) -> AddRequest {
    AddRequest::new(kind, title).supersedes(old)
}

fn edges(fx: &TestVault, path: &str) -> Vec<String> {
    let fields = fx.vault.read(path).unwrap().frontmatter;
    let edges = fields["bookie"]["relations"].as_array().unwrap().iter();
    edges.map(|edge| format!("{} {}", edge["kind"].as_str().unwrap(), edge["target"].as_str().unwrap())).collect()
}

#[test]
fn a_new_vault_and_a_record_of_each_type_are_valid() {
    let fx = TestVault::new();
    fx.assert_valid();
    let markdown = fx.capture("raw", b"[not a concept](gone) \xff").resource_path("references/files/raw.md");
    fx.vault.capture_evidence(markdown).unwrap();
    for kind in [Task, Document, Research, Decision, Activity, Person, Project] {
        for title in ["Index", "Index", "log", "a: #b?", "海报", "🧭"] {
            fx.vault.add(AddRequest::new(kind, title).project(PROJECT)).unwrap();
        }
    }
    fx.add(Research, "Shared between projects");
    fx.assert_valid();
    assert_eq!(fx.vault.validate(ValidateRequest::default()).unwrap().record_count, 45);
    assert_eq!(code(Vault::init(InitOptions::new(fx.vault.root()).home(fx.outside("home")))), ErrorCode::Conflict);
}

#[test]
fn a_checkpoint_is_valid_and_drops_excluded_fragments() {
    use CheckpointSection::*;
    let fx = TestVault::new();
    let sections = [NextAction, ChangedArtifacts, Decisions, Evidence, Validation, UnresolvedWork, Outcome];
    let class = |section| if section == Decisions { "private" } else { "public" };
    let fragments = sections.map(|section| CheckpointFragment::new(section, class(section), section.as_str()));
    let request = CheckpointRequest::new("stop.md", fx.draft(Activity, "").frontmatter, fragments);

    let prepared = fx.vault.prepare_checkpoint(request.clone()).unwrap();
    fx.append("bookie.yaml", "# changed\n");
    assert_eq!(code(fx.vault.create(prepared.publication)), ErrorCode::Conflict);
    let mut short = request.clone();
    short.fragments.pop();
    assert_eq!(fx.vault.checkpoint(short).unwrap_err().reason(), Some("input"));

    fx.vault.checkpoint(request).unwrap();
    fx.assert_valid();
    let expected = "# Outcome|outcome|# Changed artifacts|changed-artifacts|# Decisions|Omitted by sensitivity policy.|\
        # Evidence|evidence|# Validation|validation|# Unresolved work|unresolved-work|# Next action|next-action\n";
    assert_eq!(fx.vault.read("stop.md").unwrap().body_text, expected.replace('|', "\n\n"));
}

#[test]
fn relations_corrections_and_chains_are_valid() {
    use RelationKind::*;
    let fx = TestVault::filled();
    for kind in [PartOf, DependsOn, Supports, OwnedBy, RelatesTo, Blocks, BlockedBy] {
        let relate = || fx.vault.relate(RelateRequest::new(TASK, kind, DECISION)).unwrap().changed_paths.len();
        assert_eq!((relate(), relate()), (if kind >= RelatesTo { 2 } else { 1 }, 0));
        fx.assert_valid();
    }
    let correction = fx.vault.add(replacing(Activity, "Reprint", ACTIVITY)).unwrap();
    assert_eq!(correction.changed_paths, [correction.path]);

    let second = fx.vault.add(replacing(Decision, "Cotton", DECISION)).unwrap().path;
    fx.assert_valid();
    let third = fx.add(Decision, "Paper");
    fx.vault.supersede(SupersedeRequest::new(&second, &third)).unwrap();
    fx.assert_valid();
    assert_eq!(edges(&fx, &third), [format!("supersedes /{DECISION}"), format!("supersedes {second}")]);
    assert_eq!(edges(&fx, &second), [format!("superseded_by {third}")]);

    let before = snapshot(fx.vault.root());
    assert_eq!(code(fx.vault.supersede(SupersedeRequest::new(&third, DECISION))), ErrorCode::Conflict);
    assert_eq!(code(fx.vault.add(replacing(Decision, "Silk", DECISION))), ErrorCode::Conflict);
    assert_eq!(code(fx.vault.add(replacing(Activity, "Again", ACTIVITY))), ErrorCode::Conflict);
    fx.vault.add(replacing(Decision, "Silk", &third).dry_run(true)).unwrap();
    assert_eq!(snapshot(fx.vault.root()), before);
}

#[test]
fn an_interrupted_write_is_finished_by_running_it_again() {
    const COTTON: &str = "projects/atlas/decisions/cotton.md";
    const PAPER: &str = "projects/atlas/decisions/paper.md";
    type Work = fn(&Vault) -> Vec<String>;
    let operations: [(usize, Work); 3] = [
        (2, |vault| vault.relate(RelateRequest::new(TASK, RelationKind::Blocks, PAPER)).unwrap().changed_paths),
        (3, |vault| vault.supersede(SupersedeRequest::new(COTTON, PAPER)).unwrap().changed_paths),
        (3, |vault| vault.add(replacing(Decision, "Silk", COTTON)).unwrap().changed_paths),
    ];
    for (writes, work) in operations {
        let fx = TestVault::filled();
        fx.vault.add(replacing(Decision, "Cotton", DECISION)).unwrap();
        fx.add(Decision, "Paper");
        let before = snapshot(fx.vault.root());
        let written = work(&fx.vault);
        let after = snapshot(fx.vault.root());
        assert_eq!(written.len(), writes);
        for done in 1..=writes {
            let unwritten = |file| written[done..].iter().any(|path| fx.file(path) == file);
            for (file, bytes) in before.iter().filter(|(file, _)| unwritten(file.clone())) {
                fs::write(file, bytes).unwrap();
            }
            assert_eq!(work(&fx.open(fx.vault.root()).unwrap()), written[done..]);
            assert_eq!(snapshot(fx.vault.root()), after);
            fx.assert_valid();
        }
    }
}

#[test]
fn a_managed_memory_is_valid_and_exports_what_may_leave() {
    let fx = TestMemory::new();
    let remember = |request: RememberRequest| fx.memory.remember(request).unwrap().uid;
    let wrong = remember("The room number 4".into());
    let right = remember(RememberRequest::new("The room number 9").replaces(&wrong));
    remember(RememberRequest::new("The room is 12").replaces(&right).tags(["venue"]).pinned(true));
    let hidden = remember(RememberRequest::new("A surprise party").sensitivity(Sensitivity::Private));
    remember(RememberRequest::new("A surprise dinner").replaces(hidden));
    remember("See [the plan](docs/plan.md) and [this](../../../../../x)".into());
    fx.memory.forget(&wrong).unwrap();

    let vault = Vault::open(VaultOptions::new(fx.memory.vault_path().unwrap()).home(fx.home())).unwrap();
    let verdict = vault.validate(ValidateRequest::default().secrets(true)).unwrap();
    assert!(verdict.valid, "{verdict:#?}");
    assert_eq!(codes(&verdict.diagnostics), [DiagnosticCode::MarkdownLink]);

    let lines = exported(&vault, ExportRequest::default()).unwrap();
    assert_eq!(lines.lines().count(), 4);
    assert!(["room number 4", &wrong, "surprise"].iter().all(|text| !lines.contains(text)), "{lines}");
    for line in lines.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()) {
        assert_eq!((&line["schema_version"], &line["source_commit"]), (&json!("working-tree/1.0"), &json!(null)));
    }
}

#[test]
fn a_draft_brings_its_folder_unless_the_write_is_refused() {
    let fx = TestVault::new();
    let draft = fx.vault.draft(AddRequest::new(Task, "Ink")).unwrap();
    let mut twin = draft.clone().path("more/tasks/twin.md");
    fx.vault.create(draft).unwrap();
    assert!(fx.file(TASK).exists());

    assert!(fx.vault.create(twin.clone()).is_err() && !fx.file("more").exists());
    twin.frontmatter = fx.draft(Task, "").frontmatter;
    assert!(fx.vault.create(twin.options(WriteOptions::default())).is_err() && !fx.file("more").exists());
}

#[test]
fn a_second_replacement_with_other_text_is_not_taken_for_a_retry() {
    let fx = TestVault::filled();
    for (kind, old) in [(Decision, DECISION), (Activity, ACTIVITY)] {
        let add = |body: &str| fx.vault.add(replacing(kind, "Cotton", old).body_text(body));
        assert_eq!(add("Cheap").unwrap().uid, add("Cheap").unwrap().uid);
        assert_eq!(code(add("Strong")), ErrorCode::Conflict);
    }
}

#[test]
fn a_private_decision_is_known_to_be_superseded() {
    let fx = TestVault::new();
    let old = fx.vault.add(AddRequest::new(Decision, "Linen").sensitivity("private")).unwrap().path;
    fx.vault.add(replacing(Decision, "Cotton", &old)).unwrap();
    assert_eq!(fx.vault.read(&old).unwrap().standing, Standing::Corrected);
}

#[test]
fn a_title_does_not_become_a_secret_in_its_file_name() {
    let (fx, notes) = (TestVault::new(), TestMemory::new());
    let path = fx.add(Task, "SK Hynix quarterly earnings review");
    notes.save("SK Hynix earnings");
    assert!(exported(&fx.open(&notes.memory.vault_path().unwrap()).unwrap(), ExportRequest::default()).is_ok());

    fs::rename(fx.file(&path), fx.file("sk-hynix-quarterly-earnings.md")).unwrap();
    assert_eq!(codes(&fx.findings(ValidateRequest::default().secrets(true))), [DiagnosticCode::WriteSecret]);
}

#[test]
fn another_programs_memory_file_does_not_soften_a_vaults_rules() {
    let fx = TestVault::filled();
    fs::write(fx.outside("repo/notes/memory.json"), "{}").unwrap();
    fx.append(TASK, "[gone](/gone.md)");
    assert!(!fx.open(fx.vault.root()).unwrap().validate(ValidateRequest::default()).unwrap().valid);
}

#[test]
fn a_forgotten_record_is_restored_after_a_move_to_another_project() {
    let fx = TestVault::filled();
    fx.vault.forget(TASK).unwrap();
    fx.set(TASK, "bookie.project", fx.add(Project, "Globe")).unwrap();
    assert_eq!(fx.vault.restore(TASK).unwrap().status, ControlStatus::Restored);
    assert!(exported(&fx.vault, ExportRequest::default()).unwrap().contains(TASK));
}
