use bookie_core::*;

use super::{counts, skips};
use crate::fixture::{TestMemory, code, holds, rewrite};
use crate::upkeep_fixture::log;
use crate::vault_fixture::{TASK, TestVault, exported};

#[test]
fn a_memorys_export_comes_back_whole_around_a_damaged_line() {
    let (old, new) = (TestMemory::new(), TestMemory::new());
    let first = old.memory.remember("The room is 4").unwrap();
    old.save(RememberRequest::new("The room is 9").replaces(first.uid).tags(["venue"]).sensitivity(Sensitivity::Local));
    log(&old.memory, "Mixed the ink");
    let vault = Vault::open(VaultOptions::new(old.memory.vault_path().unwrap()).home(old.home())).unwrap();
    let lines = exported(&vault, ExportRequest::default()).unwrap();

    let imported = new.import(&new.source("out.jsonl", format!("\u{feff}{{\"cut\n\n{lines}").replace('\n', "\r\n")));
    assert_eq!((imported.source, imported.added, imported.journal_entries), (ImportSource::Export, 2, 1));
    assert_eq!(skips(&imported), [("out.jsonl", Some(1))]);
    let (ours, theirs) = (new.recalled(), old.recalled());
    assert_eq!((ours.len(), &ours[0].frontmatter), (1, &theirs[0].frontmatter));
    assert_eq!(old.import(&old.source("out.jsonl", lines)).added, 0);

    let other = new.source("chat.jsonl", "{\"role\":\"user\"}\n");
    assert_eq!(code(new.memory.import(ImportRequest::new(other))), ErrorCode::InvalidInput);
}

#[test]
fn a_team_vault_comes_with_its_evidence_and_its_export_without() {
    let team = TestVault::filled();
    let old = team.add(RecordType::Decision, "Use linen");
    team.vault.add(AddRequest::new(RecordType::Decision, "Use vellum").supersedes(old)).unwrap();
    team.vault.capture_evidence(team.capture("receipt", b"twelve sheets")).unwrap();

    let test = TestMemory::new();
    let lines = test.import(&test.source("out.jsonl", exported(&team.vault, ExportRequest::default()).unwrap()));
    assert!(
        !lines.skipped.is_empty() && lines.skipped.iter().all(|line| line.reason.contains("Evidence")),
        "{lines:?}"
    );
    let whole = test.import(team.vault.root());
    assert_eq!((whole.added, whole.already_present), (lines.skipped.len(), lines.added));
    assert!(holds(&test.home(), "twelve sheets"));
    let titles: Vec<_> = test.recalled().into_iter().map(|record| record.info.title).collect();
    assert!(titles.contains(&"Use vellum".into()) && !titles.contains(&"Use linen".into()));
}

#[test]
fn a_decision_that_was_superseded_since_the_last_import_leaves_recall() {
    for is_edited_here in [false, true] {
        let (team, test) = (TestVault::filled(), TestMemory::new());
        let mut paths = vec![team.add(RecordType::Decision, "Use linen")];
        test.import(team.vault.root());
        if is_edited_here {
            rewrite(&test.file(&format!("/{}", paths[0].trim_start_matches('/'))), |text| text + "For now.\n");
        }
        for title in ["Use vellum", "Use paper"] {
            let request = AddRequest::new(RecordType::Decision, title).supersedes(paths.last().unwrap().clone());
            paths.push(team.vault.add(request).unwrap().path);
            let imported = test.import(team.vault.root());
            assert_eq!((counts(&imported), imported.skipped.len()), ([1, 1, 0], is_edited_here.into()), "{imported:?}");
            let titles = test.recalled().into_iter().map(|record| record.info.title);
            assert_eq!(
                Vec::from_iter(titles.filter(|it| ["Use linen", "Use vellum", "Use paper"].contains(&&**it))),
                [title]
            );
        }
    }
}

#[test]
fn a_record_follows_its_source_until_it_is_edited_here() {
    let (team, test) = (TestVault::filled(), TestMemory::new());
    test.import(team.vault.root());
    team.append(TASK, "Use black ink.\n");
    team.set(TASK, "bookie.state", "done").unwrap();
    assert_eq!(counts(&test.import(team.vault.root())), [0, 1, 0]);
    let task = test.note("black ink");
    assert_eq!(task.info.state.unwrap(), "done");
    rewrite(task.file.unwrap().as_ref(), |text| text.replace("black", "blue"));
    team.replace(TASK, "black", "red");
    assert!(test.import(team.vault.root()).skipped[0].reason.contains("merge them by hand"));
    test.note("blue ink");
}

#[test]
fn a_record_with_a_mistyped_class_is_named() {
    let (old, new) = (TestMemory::new(), TestMemory::new());
    old.save("The room is 4");
    let vault = Vault::open(VaultOptions::new(old.memory.vault_path().unwrap()).home(old.home())).unwrap();
    let lines = exported(&vault, ExportRequest::default()).unwrap().replace("\"internal\"", "\"intrenal\"");
    let imported = new.import(&new.source("out.jsonl", lines));
    assert!(imported.skipped.len() == 1 && imported.skipped[0].reason.contains("taken as private"), "{imported:?}");
}
