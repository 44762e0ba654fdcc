//! Fields as people and editors write them.

use std::path::Path;

use bookie_core::*;

use super::{checked, notes};
use crate::fixture::{TestMemory, rewrite};
use crate::upkeep_fixture::standing;
use crate::vault_fixture::{TASK, TestVault, codes};

/// Puts `line` in place of the line with its key, or else among the top fields.
fn set(file: &Path, line: &str) {
    let key = &line[..=line.find(':').unwrap()];
    rewrite(file, |text| match text.lines().find(|old| old.starts_with(key)) {
        Some(old) => text.replacen(old, line, 1),
        None => text.replacen("status:", &format!("{line}\nstatus:"), 1),
    });
}

#[test]
fn a_class_is_read_in_any_case_and_with_stray_spaces() {
    let fx = TestMemory::new();
    let file = fx.save(RememberRequest::new("Cone six").pinned(true));
    for (class, is_shown, hits) in
        [("Internal", true, 1), ("\" INTERNAL \"", true, 1), ("Local", false, 1), ("Private", false, 0)]
    {
        set(&file, &format!("  sensitivity: {class}"));
        assert_eq!((standing(&fx.memory).contains("Cone six"), fx.find("cone").len()), (is_shown, hits), "{class}");
        assert_eq!((checked(&fx.memory, false), fx.export().unwrap().contains("Cone six")), (vec![], hits > 0));
    }
}

#[test]
fn an_unknown_class_is_named_and_reaches_no_model() {
    let fx = TestMemory::new();
    let file = fx.save(RememberRequest::new("Cone six").pinned(true));
    let is_named = || {
        let warnings = fx.memory.search("anything").unwrap().diagnostics;
        let problems = fx.memory.doctor(DoctorRequest::default()).unwrap().problems;
        assert!(warnings[0].to_string().contains("sensitivity") && file.ends_with(&warnings[0].file[1..]));
        assert!(problems[0].message.contains("internal, local, private") && file == Path::new(&problems[0].file));
        assert!(!standing(&fx.memory).contains("Cone six"));
    };
    for class in ["interal", "public", "1"] {
        set(&file, &format!("  sensitivity: {class}"));
        is_named();
    }
    rewrite(&file, |text| text.replace("  sensitivity: 1\n", ""));
    is_named();
}

#[test]
fn a_note_with_a_loosely_written_field_stays_and_travels() {
    const AT: &str = "2031-04-11T09:30:00.000Z";
    let rows: [(&str, &[&str], &str); 14] = [
        ("tags: clay", &["clay"], AT),
        ("tags: clay, glaze", &["clay", "glaze"], AT),
        ("tags: [2031, 1.10, true, clay, clay, '']", &["2031", "1.10", "true", "clay"], AT),
        ("tags: 007", &["007"], AT),
        ("tags:", &[], AT),
        ("title: 1984", &[], AT),
        ("description:", &[], AT),
        ("status: Stable", &[], AT),
        ("stale_after: 2040-01-01T00:00", &[], AT),
        ("  at: 2031-04-11 09:30:00+02:00", &[], AT),
        ("  occurred_at: 2031-04-11T11:30:00+02:00", &[], AT),
        ("  occurred_at: 2031-04-11 09:30", &[], AT),
        ("  occurred_at: 2031-04-11T09:30Z", &[], AT),
        ("  occurred_at: 2031-04-12", &[], "2031-04-12T00:00:00.000Z"),
    ];
    for (line, tags, at) in rows {
        let fx = TestMemory::new();
        set(&fx.save(RememberRequest::new("Cone six").at(AT)), line);
        let found = fx.memory.search("cone").unwrap();
        assert_eq!(found.diagnostics, [], "{line}");
        assert_eq!(found.results[0].info.tags, tags);
        assert_eq!(found.results[0].info.at, at);
        assert_eq!(checked(&fx.memory, false), [], "{line}");

        let (other, export) = (TestMemory::new(), fx.scratch.path().join("export.jsonl"));
        std::fs::write(&export, fx.export().unwrap()).unwrap();
        other.memory.import(ImportRequest::new(export)).unwrap();
        assert_eq!(notes(&other.memory), ["Cone six"]);
        fx.beside("annex").remember("Crane").unwrap();
        fx.memory.link(fx.link_to("annex")).unwrap();
        assert_eq!(notes(&fx.memory), ["Cone six", "Crane"]);
        fx.assert_valid();
    }
}

#[test]
fn validate_and_writes_hold_to_the_profile() {
    let fx = TestVault::filled();
    assert!(fx.set(TASK, "tags", "clay").is_err());
    set(&fx.file(TASK), "tags: clay");
    assert_eq!(fx.vault.search("clay").unwrap().results.len(), 1);
    assert!(codes(&fx.findings(ValidateRequest::default())).contains(&DiagnosticCode::ConceptSchema));
}
