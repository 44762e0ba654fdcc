#[cfg(unix)]
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, symlink};

use bookie_core::DiagnosticCode::*;
use bookie_core::*;
use serde_json::json;

use crate::fixture::*;
use crate::vault_fixture::*;

/// Also shows that no file changed, in the vault or beside it.
#[track_caller]
fn refusal(fx: &TestVault, write: impl FnOnce(&Vault) -> Result<Written>) -> DiagnosticCode {
    let before = snapshot(&fx.outside("repo"));
    let error = write(&fx.vault).unwrap_err();
    assert!(snapshot(&fx.outside("repo")) == before && error.changed_paths().is_empty());
    error.diagnostics()[0].code
}

/// A vault with a link to a folder outside it, and one of each unsafe kind of file.
#[cfg(unix)]
fn with_unsafe_entries() -> TestVault {
    let fx = TestVault::filled();
    fx.put("../soft.md", fx.text(TASK));
    fx.put("../hard.md", fx.text(TASK));
    symlink("../soft.md", fx.file("soft.md")).unwrap();
    symlink("../absent.md", fx.file("dangling.md")).unwrap();
    symlink("..", fx.file("up")).unwrap();
    symlink("../../..", fx.file("references/files/up")).unwrap();
    fs::hard_link(fx.file("../hard.md"), fx.file("hard.md")).unwrap();
    mkfifo(&fx.file("pipe.md"));
    fx
}

#[cfg(unix)]
#[test]
fn bad_paths_and_unsafe_entries_are_refused() {
    let fx = with_unsafe_entries();
    assert_eq!(codes(&fx.findings(ValidateRequest::default())), [VaultIo; 6]);
    fx.put("exports/a.txt", "");
    fx.put(".GIT/a.txt", "");
    let outside = fx.outside("repo/a.md").display().to_string();
    let (long, deep) = ("a".repeat(253) + ".md", "a/".repeat(64) + "a.md");
    let rows: [(DiagnosticCode, &[&str]); 4] = [
        (MutationPath, &["../soft.md", "projects/../a.md", &outside, "..\\a.md", "%2e%2e/a.md", "a\0.md", "", "a.txt"]),
        (
            MutationPath,
            &["up/soft.md", "absent/a.md", ".GIT/a.md", "exports/a.md", "references/files/a.md", "index.md"],
        ),
        (MutationTarget, &["soft.md", "dangling.md", "hard.md", "pipe.md"]),
        (MutationBounds, &[&long, &deep]),
    ];
    for (expected, path) in rows.into_iter().flat_map(|(code, paths)| paths.iter().map(move |path| (code, *path))) {
        let create =
            refusal(&fx, |vault| vault.create(fx.draft(RecordType::Task, path).options(WriteOptions::default())));
        let amend = refusal(&fx, |vault| vault.amend(fx.amendment(TASK).path(path).body_text("New")));
        let capture = refusal(&fx, |vault| vault.capture_evidence(fx.capture("new", b"a").path(path)));
        assert_eq!([create, amend, capture], [expected; 3], "{path}");
    }
}

#[cfg(unix)]
#[test]
fn a_bad_capture_leaves_nothing_behind() {
    let fx = with_unsafe_entries();
    let request = || fx.capture("new", b"four");
    // The secret lies across two of the chunks that are copied.
    let leaky = fx.capture("leaky", (" ".repeat(65_530) + &token()).as_bytes());
    for (expected, request) in [
        (MutationTarget, request().source(fx.file("soft.md"))),
        (MutationTarget, request().source(fx.file("pipe.md"))),
        (MutationTarget, request().source(fx.file("projects"))),
        (MutationTarget, request().source(fx.file("absent"))),
        (MutationTarget, request().resource_path(RESOURCE)),
        (MutationPath, request().resource_path("references/new.txt")),
        (MutationPath, request().resource_path("references/files/../new.txt")),
        (MutationPath, request().resource_path("references/files/up/new.txt")),
        (MutationBounds, request().options(WriteOptions::default().limits(Limits::default().max_resource_bytes(3)))),
        (MutationInput, request().frontmatter(fields_of(&fx.text(EVIDENCE)))),
        (WriteSecret, leaky),
    ] {
        assert_eq!(refusal(&fx, |vault| vault.capture_evidence(request.clone())), expected, "{request:?}");
    }
}

#[test]
fn bad_content_and_stale_hashes_are_refused() {
    let fx = TestVault::filled();
    let edit = |edits: &[Edit]| fx.amendment(TASK).edits(edits);
    let nested = |depth| (0..depth).fold(json!(1), |inner, _| json!([inner]));
    for (expected, request) in [
        (MutationBounds, edit(&[]).body_text("a".repeat(1 << 20))),
        (MutationBounds, edit(&[Edit::set(["a"], "a".repeat(1 << 20))])),
        (MutationBounds, edit(&[Edit::set(["a"], nested(64))])),
        (MutationBounds, edit(&[Edit::set(["a"], nested(200))])),
        (MutationConflict, edit(&[]).body_text("New").expected_source_hash(compat::source_hash(b"older"))),
        (MutationInput, edit(&[]).body_text("New").expected_source_hash("abc")),
        (MutationInput, edit(&[])),
        (MutationInput, edit(&[Edit::set(["a"], u64::MAX)])),
        (MutationInput, edit(&[Edit::remove(["absent"])])),
        (MutationInput, edit(&[Edit::remove(["generated"]), Edit::set(["generated", "by"], "a/1")])),
        (MutationIdentity, edit(&[Edit::remove(["bookie", "uid"])])),
        (ConceptSchema, edit(&[Edit::set(["status"], "odd")])),
    ] {
        assert_eq!(refusal(&fx, |vault| vault.amend(request.clone())), expected, "{:.200}", json!(request).to_string());
    }
    let twin = CreateRequest::new("twin.md", fields_of(&fx.text(TASK)), "");
    assert_eq!(refusal(&fx, |vault| vault.create(twin)), UidUnique);
    fx.set(TASK, "a", nested(63)).unwrap();
}

#[test]
fn nothing_names_an_excluded_record() {
    let fx = TestVault::filled();
    let mut create = fx.draft(RecordType::Task, "quiet.md");
    let mut capture = fx.capture("quiet-scan", b"a");
    create.frontmatter["bookie"]["sensitivity"] = json!("private");
    capture.frontmatter["bookie"]["sensitivity"] = json!("private");
    let results = [
        (true, fx.vault.create(create.clone())),
        (false, fx.vault.create(create)),
        (true, fx.vault.capture_evidence(capture.clone())),
        (false, fx.vault.capture_evidence(capture)),
        (true, fx.set("quiet.md", "title", "Draft")),
        (false, fx.set("quiet.md", "status", "odd")),
        (false, fx.vault.amend(fx.amendment(TASK).path("quiet.md").body_text("Stale"))),
        (true, fx.set("quiet.md", "bookie.sensitivity", "public")),
        (false, fx.set("quiet.md", "description", token())),
        (true, fx.set("quiet.md", "bookie.sensitivity", "private")),
    ];
    for (succeeds, result) in results {
        let shown = json!(result).to_string();
        assert!(result.is_ok() == succeeds && shown.contains("<redacted>"), "{shown}");
        assert!(
            ["quiet", "sha256", "Hash", "byteLength", &token()].iter().all(|text| !shown.contains(text)),
            "{shown}"
        );
    }
}

#[cfg(unix)]
#[test]
fn an_amend_can_remove_a_secret_and_keeps_the_file_mode() {
    let fx = TestVault::filled();
    fx.append(TASK, &token());
    fs::set_permissions(fx.file(TASK), fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(refusal(&fx, |_| fx.set(TASK, "title", "Black ink")), WriteSecret);

    let written = fx.vault.amend(fx.amendment(TASK).body_text("Ask the keeper.\n")).unwrap();
    assert_eq!(written.receipt().unwrap().source_hash, fx.amendment(TASK).expected_source_hash);
    assert!(!holds(fx.scratch.path(), &token()));
    assert_eq!(fs::metadata(fx.file(TASK)).unwrap().permissions().mode() & 0o777, 0o640);

    let same = fx.set(TASK, "title", "Ink").unwrap();
    assert_eq!((same.outcome(), same.receipt().unwrap().changed_paths.len()), (WriteOutcome::Unchanged, 0));
}
