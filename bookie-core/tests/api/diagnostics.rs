use std::collections::BTreeSet;
use std::fs;

use bookie_core::DiagnosticCode::*;
use bookie_core::*;
use serde_json::json;

use crate::fixture::token;
use crate::vault_fixture::*;

/// Breaks the rule when `bad`, and comes as close as it may otherwise. Returns the findings.
type Row = (DiagnosticCode, fn(&TestVault, bool) -> Vec<Diagnostic>);

fn pick<T>(bad: bool, wrong: T, right: T) -> T {
    if bad { wrong } else { right }
}

fn check(fx: &TestVault) -> Vec<Diagnostic> {
    fx.findings(ValidateRequest::default())
}

fn within(fx: &TestVault, limits: Limits) -> Vec<Diagnostic> {
    fx.findings(ValidateRequest::default().limits(limits))
}

fn with(fx: &TestVault, path: &str, bytes: impl AsRef<[u8]>) -> Vec<Diagnostic> {
    fx.put(path, bytes);
    check(fx)
}

fn swap(fx: &TestVault, path: &str, old: &str, new: &str) -> Vec<Diagnostic> {
    fx.replace(path, old, new);
    check(fx)
}

fn relation(fx: &TestVault, kind: &str, target: &str) -> Vec<Diagnostic> {
    fx.set(TASK, "bookie.relations", json!([{ "kind": kind, "target": format!("/{target}") }])).unwrap();
    check(fx)
}

fn changed_since_base(fx: &TestVault, path: &str) -> Vec<Diagnostic> {
    fx.commit();
    fx.append(path, "More.\n");
    fx.findings(against("HEAD"))
}

fn thrown<T>(result: Result<T>) -> Vec<Diagnostic> {
    let Err(error) = result else { return Vec::new() };
    assert!(!error.diagnostics().is_empty(), "{error}");
    error.diagnostics().to_vec()
}

fn export(fx: &TestVault) -> Vec<Diagnostic> {
    thrown(fx.vault.export(ExportRequest::default()))
}

const NOTE: &str = "---\ntype: Note\n---\n";

#[rustfmt::skip]
const ROWS: &[Row] = &[
    (ConceptSize, |fx, bad| with(fx, "log.md", "a".repeat((1 << 20) + usize::from(bad)))),
    (ConceptUtf8, |fx, bad| with(fx, "log.md", pick(bad, b"\xc3\x28", b"\xc3\xa9"))),
    (FrontmatterOpen, |fx, bad| with(fx, "a.md", pick(bad, "\u{feff}---\ntype: a\n---\n", "---\r\ntype: a\r\n---\r\n"))),
    (FrontmatterClose, |fx, bad| with(fx, "a.md", pick(bad, "---\ntype: a\n----", "---\ntype: a\n---"))),
    (YamlSyntax, |fx, bad| with(fx, "a.md", pick(bad, "---\ntype: a: b\n---\n", "---\ntype: a:b\n---\n"))),
    (YamlUnsupported, |fx, bad| with(fx, "a.md", format!("---\ntype: &x a\nb: {}\n---\n", pick(bad, "*x", "x*")))),
    (YamlRoot, |fx, bad| with(fx, "a.md", pick(bad, "---\n[type: a]\n---\n", "---\n{type: a}\n---\n"))),
    (VaultRoot, |fx, bad| thrown(fx.open(&fx.file(pick(bad, "index.md", "projects/.."))))),
    (VaultIo, |fx, bad| {
        #[cfg(unix)]
        std::os::unix::fs::symlink("index.md", fx.file(pick(bad, "export", "exports"))).unwrap();
        #[cfg(windows)]
        let _unshared = {
            use std::os::windows::fs::OpenOptionsExt;
            bad.then(|| std::fs::File::options().read(true).share_mode(0).open(fx.file(TASK)).unwrap())
        };
        check(fx)
    }),
    (VaultBounds, |fx, bad| within(fx, Limits::default().max_concepts(pick(bad, 4, 5)))),
    (ManifestMissing, |fx, bad| {
        fx.put("bookie.yml", fx.text("bookie.yaml"));
        fx.remove(pick(bad, "bookie.yaml", "bookie.yml"));
        check(fx)
    }),
    (ManifestSize, |fx, bad| {
        fx.append("bookie.yaml", &"#".repeat(65_536 + usize::from(bad) - fx.text("bookie.yaml").len()));
        check(fx)
    }),
    (ManifestSyntax, |fx, bad| swap(fx, "bookie.yaml", "profile", pick(bad, "a: 1\n---\nprofile", "---\nprofile"))),
    (ManifestSchema, |fx, bad| swap(fx, "bookie.yaml", "exports/**", pick(bad, "a/*.md", "a/*"))),
    (ConceptPath, |fx, bad| with(fx, pick(bad, "references/files/a.md", "references/files.md"), NOTE)),
    (ConceptSchema, |fx, bad| swap(fx, TASK, "status:", pick(bad, "stale_after: 2031-02-29\nstatus:", "stale_after: 2032-02-29\nstatus:"))),
    (MarkdownLink, |fx, bad| with(fx, "projects/log.md", pick(bad, "[a](scan.md)", "[a](../sc%61n.md#b) [c](atlas/) `[d](e)`"))),
    (DiagnosticsTruncated, |fx, bad| {
        fx.put("log.md", "[a](gone)".repeat(pick(bad, 4, 3)));
        let mut found = within(fx, Limits::default().max_diagnostics(3));
        assert_eq!(found.len(), 3);
        found.retain(|finding| finding.code != MarkdownLink);
        found
    }),
    (TypeAllowed, |fx, bad| swap(fx, "bookie.yaml", pick(bad, "  - Task\n", "  - Person\n"), "")),
    (UidUnique, |fx, bad| with(fx, pick(bad, "copy.md", "copy.txt"), fx.text(TASK))),
    (ProjectTarget, |fx, bad| {
        let other = fx.add(pick(bad, RecordType::Person, RecordType::Project), "Other");
        swap(fx, TASK, &format!("/{PROJECT}"), &other)
    }),
    (RelationTarget, |fx, bad| relation(fx, "depends_on", pick(bad, "index.md", DECISION))),
    (RelationInverse, |fx, bad| relation(fx, pick(bad, "blocks", "supports"), DECISION)),
    (DecisionSupersession, |fx, bad| {
        fx.vault.add(AddRequest::new(RecordType::Decision, "Cotton").supersedes(DECISION)).unwrap();
        fx.set(DECISION, pick(bad, "status", "title"), "stable").unwrap();
        check(fx)
    }),
    (EvidenceResource, |fx, bad| swap(fx, "bookie.yaml", "10485760", pick(bad, "10", "11"))),
    (EvidenceDigest, |fx, bad| with(fx, RESOURCE, pick(bad, "south sheet", "north sheet"))),
    (EvidenceSupport, |fx, bad| {
        fx.put("a.md", NOTE);
        fx.set(EVIDENCE, "bookie.supports", [format!("/{}", pick(bad, "a.md", TASK))]).unwrap();
        check(fx)
    }),
    (GitBase, |fx, bad| {
        fx.commit();
        fx.findings(against(&fx.git("rev-parse HEAD")[..pick(bad, 39, 40)]))
    }),
    (ActivityImmutable, |fx, bad| changed_since_base(fx, pick(bad, ACTIVITY, TASK))),
    (EvidenceImmutable, |fx, bad| changed_since_base(fx, pick(bad, EVIDENCE, DECISION))),
    (InspectInput, |fx, bad| thrown(fx.vault.read(pick(bad, "/./scan.md", "/scan.md")))),
    (InspectNotFound, |fx, bad| thrown(fx.vault.read(pick(bad, "/other.md", "/scan.md")))),
    (InspectAmbiguous, |fx, bad| {
        fx.put("copy.md", fx.text(TASK));
        let uid = fx.vault.read(TASK).unwrap().info.uid;
        thrown(fx.vault.read(pick(bad, &*uid, TASK)))
    }),
    (ExportSource, |fx, bad| {
        fx.commit();
        thrown(fx.vault.export(ExportRequest::default().source_ref(pick(bad, "HEAD~0", "HEAD"))))
    }),
    (ExportSensitivity, |fx, bad| {
        fx.set(TASK, "bookie.sensitivity", pick(bad, "unheard-of", "private")).unwrap();
        export(fx)
    }),
    (ExportSecret, |fx, bad| {
        fx.append(TASK, pick(bad, &token(), "max_tokens: 100"));
        export(fx)
    }),
    (ExportOutput, |fx, bad| {
        let mut export = fx.vault.export(ExportRequest::default()).unwrap();
        let mut room = vec![0; export.summary().byte_length as usize - usize::from(bad)];
        thrown(export.write_to(&mut room[..]))
    }),
    (MutationInput, |fx, bad| thrown(fx.set(TASK, pick(bad, "absent.key", "generated.key"), 1))),
    (MutationPath, |fx, bad| thrown(fx.vault.create(fx.draft(RecordType::Task, pick(bad, "log.md", "logs.md"))))),
    (MutationTarget, |fx, bad| thrown(fx.vault.create(fx.draft(RecordType::Task, pick(bad, "scan.md", "scan2.md"))))),
    (MutationIdentity, |fx, bad| thrown(fx.set(TASK, "type", pick(bad, "Document", "Task")))),
    (MutationConflict, |fx, bad| {
        let request = fx.amendment(TASK).body_text("Mine");
        fx.append(TASK, pick(bad, "Theirs", ""));
        thrown(fx.vault.amend(request))
    }),
    (MutationBounds, |fx, bad| {
        let edits: Vec<_> = (0..pick(bad, 257, 256)).map(|number| Edit::set([&*format!("k{number}")], 1)).collect();
        thrown(fx.vault.amend(fx.amendment(TASK).edits(edits)))
    }),
    (MutationIo, |fx, bad| {
        // No folder can be made where a file is, whoever runs the test.
        fx.put(pick(bad, "people", "person"), "");
        thrown(fx.vault.add(AddRequest::new(RecordType::Person, "Surveyor")))
    }),
    (MutationLocked, |fx, bad| {
        fs::write(fx.file(pick(bad, ".bookie-write.lock", "projects/.bookie-write.lock")), "").unwrap();
        thrown(fx.set(TASK, "title", "Black ink"))
    }),
    (WriteSecret, |fx, bad| thrown(fx.set(TASK, "description", pick(bad, &*token(), "max_tokens: 100")))),
];

#[test]
fn each_code_has_a_trigger_and_a_near_miss() {
    for (code, row) in ROWS {
        let (triggered, missed) = (row(&TestVault::filled(), true), row(&TestVault::filled(), false));
        assert_eq!(codes(&triggered), [*code], "{triggered:#?}");
        assert_eq!(missed, [], "the near miss of {code}");
    }
}

#[test]
fn no_code_lacks_a_row() {
    let schemas = wire::schemas();
    let variants = schemas["$defs"]["DiagnosticCode"]["oneOf"].as_array().unwrap();
    let published: BTreeSet<_> = variants.iter().map(|variant| variant["const"].as_str().unwrap()).collect();
    assert_eq!(published, ROWS.iter().map(|(code, _)| code.as_str()).collect());
}

#[test]
fn a_finding_has_its_place_but_no_private_path() {
    let fx = TestVault::filled();
    let found = with(&fx, "a.md", format!("{NOTE}海报 [a](gone)"));
    assert!(found[0].to_string().starts_with("/a.md:4:4: MARKDOWN-LINK"), "{}", found[0]);

    fx.remove("a.md");
    fx.set(EVIDENCE, "bookie.sensitivity", "private").unwrap();
    fx.put(RESOURCE, token());
    let found = fx.findings(ValidateRequest::default().secrets(true));
    assert_eq!(codes(&found), [EvidenceDigest, WriteSecret]);
    assert!(found.iter().all(|finding| finding.file == "<excluded>"), "{found:#?}");
}
