use std::fs;

use bookie_core::DiagnosticCode::*;
use bookie_core::*;

use crate::vault_fixture::*;

fn at(name: &str) -> ExportRequest {
    ExportRequest::default().source_ref(name)
}

#[test]
fn every_repository_layout_gives_the_same_answers() {
    type Layout = fn(&TestVault) -> std::path::PathBuf;
    let layouts: [Layout; 4] = [
        |fx| {
            fx.commit();
            fx.vault.root().to_owned()
        },
        |fx| {
            fx.commit();
            fx.git("gc --aggressive --prune=now");
            assert!(fx.git("count-objects").starts_with("0 objects"));
            fx.vault.root().to_owned()
        },
        |fx| {
            fx.commit();
            fx.git("worktree add ../linked");
            fx.outside("linked/notes/vault")
        },
        |fx| {
            ["init", "add -A", "commit -m start"].iter().for_each(|command| drop(git(fx.vault.root(), command)));
            fx.vault.root().to_owned()
        },
    ];
    for layout in layouts {
        let fx = TestVault::filled();
        let root = layout(&fx);
        let (vault, commit) = (fx.open(&root).unwrap(), git(&root, "rev-parse HEAD"));
        git(&root, "tag -a v1 -m first");
        let working = exported(&vault, ExportRequest::default()).unwrap();
        let expected = working
            .replace(r#""working-tree/1.0","source_commit":null"#, &format!(r#""1.0","source_commit":"{commit}""#));
        assert!(vault.validate(against("HEAD")).unwrap().valid);

        fs::remove_file(root.join(ACTIVITY)).unwrap();
        for name in ["HEAD", "main", "refs/heads/main", "v1", &commit] {
            let verdict = vault.validate(against(name)).unwrap();
            assert_eq!(
                (codes(&verdict.diagnostics), verdict.base_commit),
                (vec![ActivityImmutable], Some(commit.clone()))
            );
            assert_eq!(exported(&vault, at(name)).unwrap(), expected);
        }
    }
}

#[test]
fn history_may_grow_but_not_change() {
    type Change = fn(&TestVault);
    let changes: [(&[DiagnosticCode], Change); 7] = [
        (&[], |fx| drop(fx.vault.add(AddRequest::new(RecordType::Activity, "Reprint").supersedes(ACTIVITY)).unwrap())),
        (&[], |fx| fs::rename(fx.file(DECISION), fx.file("moved.md")).unwrap()),
        (&[], |fx| fx.remove(TASK)),
        (&[DecisionSupersession], |fx| fx.remove(DECISION)),
        (&[ActivityImmutable], |fx| fs::rename(fx.file(ACTIVITY), fx.file("moved.md")).unwrap()),
        (&[EvidenceDigest, EvidenceResource], |fx| fx.put(RESOURCE, "south sheet")),
        (&[ProjectTarget, EvidenceSupport, ProjectTarget], |fx| fx.replace(PROJECT, "PRJ-0", "PRJ-1")),
    ];
    for (expected, change) in changes {
        let fx = TestVault::filled();
        fx.commit();
        change(&fx);
        fx.git("add -A");
        assert_eq!(codes(&fx.findings(against("HEAD"))), expected);
    }
}

#[test]
fn every_file_but_the_sidecar_must_be_staged() {
    let fx = TestVault::filled();
    fx.commit();
    fx.vault.forget(TASK).unwrap();
    fx.put("exports/out.jsonl", "");
    assert!(fx.file("bookie-recall.json").exists());
    fx.put("new.txt", "text");
    for (command, expected) in
        [("status", &["/new.txt"][..]), ("add -N notes/vault/new.txt", &["/new.txt"]), ("add notes/vault/new.txt", &[])]
    {
        fx.git(command);
        let found = fx.findings(against("HEAD"));
        assert_eq!(found.iter().map(|finding| &finding.file).collect::<Vec<_>>(), expected, "{command}");
        assert!(found.iter().all(|finding| finding.code == GitBase));
    }
}

#[test]
fn a_mended_base_passes_with_a_warning_unless_strict() {
    for (path, good, bad, code) in [
        (TASK, "title: ", "title: a: ", GitBase),
        (ACTIVITY, "status: stable", "status: odd", GitBase),
        (PROJECT, "status: stable", "status: odd", GitBase),
        ("bookie.yaml", "profile:", "profil:", GitBase),
        (ACTIVITY, "internal\n---\n", "internal\n---\n[a](gone)", ActivityImmutable),
    ] {
        let fx = TestVault::filled();
        fx.replace(path, good, bad);
        fx.commit();
        assert!(!fx.vault.validate(against("HEAD")).unwrap().valid);
        fx.replace(path, bad, good);
        for (is_strict, severity) in [(false, Severity::Warning), (true, Severity::Error)] {
            let verdict = fx.vault.validate(against("HEAD").strict_base(is_strict)).unwrap();
            assert!(verdict.valid != is_strict && !verdict.diagnostics.is_empty(), "{bad}: {verdict:#?}");
            assert!(
                verdict.diagnostics.iter().all(|found| (found.code, found.severity) == (code, severity)),
                "{verdict:#?}"
            );
        }
    }
}

#[test]
fn an_unusable_repository_or_ref_says_why() {
    let says = |fx: &TestVault, name: &str, cause: &str| {
        let (found, error) = (fx.findings(against(name)), fx.vault.export(at(name)).unwrap_err());
        assert_eq!((codes(&found), error.reason()), (vec![GitBase], Some("invalid-source")));
        assert!(found[0].to_string().contains(cause) && error.to_string().contains(cause), "{name}: {error}");
    };
    let fx = TestVault::new();
    says(&fx, "HEAD", "not in a Git repository");
    fx.git("init");
    says(&fx, "HEAD", "names no commit");
    fx.commit();
    for name in ["origin/main", &"1".repeat(40)] {
        says(&fx, name, "names no commit");
    }
    for name in ["", "-x", "HEAD^", "main@{0}", "a..b", "a b", "abc123", "HEAD:index.md", "../config", &"x".repeat(256)]
    {
        says(&fx, name, "neither a full commit ID");
    }

    let fx = TestVault::new();
    fx.git("init --object-format=sha256");
    fx.commit();
    says(&fx, "HEAD", "SHA-256");

    // Declared by hand, because only Git 2.45 and later can make one.
    let fx = TestVault::new();
    fx.commit();
    let declared = "[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = reftable\n";
    fs::write(fx.outside("repo/.git/config"), declared).unwrap();
    says(&fx, "HEAD", "reftable");
}

#[test]
fn an_index_that_cannot_be_read_is_named_with_a_remedy_that_works() {
    let kinds = [
        ("sparse-checkout set --sparse-index notes", "a sparse index"),
        ("update-index --split-index", "a split index"),
    ];
    for (convert, cause) in kinds {
        let fx = TestVault::filled();
        fs::create_dir(fx.outside("repo/elsewhere")).unwrap();
        fs::write(fx.outside("repo/elsewhere/a.txt"), "").unwrap();
        fx.commit();
        fx.git(convert);
        let found = fx.findings(against("HEAD"))[0].to_string();
        assert!(found.contains(cause), "{found}");
        fx.git(found.split('`').find_map(|span| span.strip_prefix("git ")).unwrap());
        assert_eq!(fx.findings(against("HEAD")), []);
    }
}
