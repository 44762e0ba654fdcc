use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use bookie_core::*;
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::fixture::rewrite;

pub(crate) const PROJECT: &str = "projects/atlas/project.md";
pub(crate) const TASK: &str = "projects/atlas/tasks/ink.md";
pub(crate) const DECISION: &str = "projects/atlas/decisions/linen.md";
pub(crate) const ACTIVITY: &str = "projects/atlas/activities/2031-04-11-print.md";
pub(crate) const EVIDENCE: &str = "scan.md";
pub(crate) const RESOURCE: &str = "references/files/scan.txt";

/// A vault at `repo/notes/vault` in a scratch folder, so that any folder above it can become a repository.
pub(crate) struct TestVault {
    pub scratch: TempDir,
    pub vault: Vault,
}

impl TestVault {
    /// Only a Project.
    pub(crate) fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let options = InitOptions::new(scratch.path().join("repo/notes/vault")).home(scratch.path().join("home"));
        let vault = Vault::init(options.title("Atlas").now("2031-04-11T09:30:00Z").time_zone("UTC")).unwrap();
        Self { scratch, vault }
    }

    /// With a record at each of the paths above.
    pub(crate) fn filled() -> Self {
        let fx = Self::new();
        fx.add(RecordType::Task, "Ink");
        fx.add(RecordType::Decision, "Linen");
        fx.add(RecordType::Activity, "Print");
        fx.vault.capture_evidence(fx.capture("scan", b"north sheet")).unwrap();
        fx
    }

    pub(crate) fn open(&self, root: &Path) -> Result<Vault> {
        Vault::open(VaultOptions::new(root).home(self.outside("home")))
    }

    pub(crate) fn file(&self, path: &str) -> PathBuf {
        self.vault.root().join(path.trim_start_matches('/')).components().collect()
    }

    pub(crate) fn outside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub(crate) fn text(&self, path: &str) -> String {
        fs::read_to_string(self.file(path)).unwrap()
    }

    pub(crate) fn put(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.file(path).parent().unwrap()).unwrap();
        fs::write(self.file(path), bytes).unwrap();
    }

    pub(crate) fn remove(&self, path: &str) {
        fs::remove_file(self.file(path)).unwrap();
    }

    pub(crate) fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(self.text(path).contains(old), "{path} lacks {old}");
        rewrite(&self.file(path), |text| text.replacen(old, new, 1));
    }

    pub(crate) fn append(&self, path: &str, more: &str) {
        rewrite(&self.file(path), |text| text + more);
    }

    pub(crate) fn add(&self, kind: RecordType, title: &str) -> String {
        self.vault.add(AddRequest::new(kind, title)).unwrap().path
    }

    pub(crate) fn draft(&self, kind: RecordType, path: &str) -> CreateRequest {
        self.vault.draft(AddRequest::new(kind, "Draft")).unwrap().path(path)
    }

    pub(crate) fn capture(&self, name: &str, bytes: &[u8]) -> CaptureEvidenceRequest {
        fs::write(self.outside(name), bytes).unwrap();
        let mut fields = self.draft(RecordType::Evidence, "").frontmatter;
        fields["bookie"]["mime_type"] = json!("text/plain");
        fields["bookie"]["supports"] = json!([format!("/{PROJECT}")]);
        CaptureEvidenceRequest::new(
            self.outside(name),
            format!("references/files/{name}.txt"),
            format!("{name}.md"),
            fields,
        )
    }

    pub(crate) fn amendment(&self, path: &str) -> AmendRequest {
        AmendRequest::new(path.trim_start_matches('/'), compat::source_hash(self.text(path).as_bytes()))
    }

    pub(crate) fn set(&self, path: &str, field: &str, value: impl Into<Value>) -> Result<Written> {
        self.vault.amend(self.amendment(path).edits([Edit::set(field.split('.'), value)]))
    }

    pub(crate) fn findings(&self, request: ValidateRequest) -> Vec<Diagnostic> {
        self.vault.validate(request).unwrap().diagnostics
    }

    #[track_caller]
    pub(crate) fn assert_valid(&self) {
        let verdict = self.vault.validate(ValidateRequest::default()).unwrap();
        assert!(verdict.valid && verdict.diagnostics.is_empty(), "{verdict:#?}");
    }

    pub(crate) fn git(&self, command: &str) -> String {
        git(&self.outside("repo"), command)
    }

    pub(crate) fn commit(&self) {
        self.git("init");
        self.git("add -A");
        self.git("commit --allow-empty -m change");
    }
}

pub(crate) fn git(folder: &Path, command: &str) -> String {
    let output = Command::new("git")
        .current_dir(folder)
        // A hook's GIT_DIR or the user's own settings must not reach the scratch repository.
        .env_clear()
        .envs([("PATH", std::env::var("PATH").unwrap()), ("GIT_CONFIG_NOSYSTEM", "1".into())])
        .args(["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"])
        .args(command.split(' '))
        .output()
        .unwrap();
    assert!(output.status.success(), "git {command}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

#[cfg(unix)]
pub(crate) fn mkfifo(path: &Path) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

pub(crate) fn against(base: &str) -> ValidateRequest {
    ValidateRequest::default().base_ref(base)
}

pub(crate) fn codes(findings: &[Diagnostic]) -> Vec<DiagnosticCode> {
    findings.iter().map(|finding| finding.code).collect()
}

pub(crate) fn exported(vault: &Vault, request: ExportRequest) -> Result<String> {
    let (mut export, mut out) = (vault.export(request)?, Vec::new());
    export.write_to(&mut out)?;
    let summary = export.summary();
    assert_eq!((summary.byte_length, &summary.output_hash), (out.len() as u64, &compat::source_hash(&out)));
    let text = String::from_utf8(out).unwrap();
    assert_eq!(summary.record_count, text.lines().count());
    Ok(text)
}

pub(crate) fn fields_of(text: &str) -> Map<String, Value> {
    let bytes = text.trim_start_matches('\u{feff}').as_bytes();
    compat::load_concept(bytes, "/a.md", &Limits::default())
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
        .frontmatter
}
