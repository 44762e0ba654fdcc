//! Says what is wrong with a vault and how to mend it, and mends what can be mended with nothing at risk.

use std::path::Path;

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Vault;
use super::controls::Sidecar;
use super::validate::audit::{Audit, Checks};
use crate::error::{During, Error, Result};
use crate::format::diagnostic::{COPY_REMEDIATION, Diagnostic, DiagnosticCode};
use crate::format::limits;
use crate::format::recall_state::{MARKER_FILE, RecallState, STATE_FILE};
use crate::store::lock::{self, Holder, LOCK_FILE};
use crate::store::root::Root;
use crate::store::tree::Tree;
use crate::store::{publish, walk};

/// Whether to mend.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DoctorRequest {
    /// Mends the problems that are `fixable`. No note is ever changed or deleted.
    #[serde(default)]
    pub fix: bool,
}

named_enum! {
    /// What a problem is about.
    pub enum ProblemKind {
        /// A file of the vault breaks the format, or holds a credential.
        File = "file",
        /// The writer lock is held by a process that is dead, or cannot be shown to be alive.
        Lock = "lock",
        /// An interrupted write left something behind.
        Leftover = "leftover",
        /// The record of what was forgotten is damaged.
        Controls = "controls",
        /// A state or configuration file of the home is damaged.
        State = "state",
        /// A memory's folder is gone.
        Orphan = "orphan",
    }
}

named_enum! {
    /// Who has to act on a problem.
    pub enum Repair {
        /// The owner.
        Manual = "manual",
        /// `fix` would mend it.
        Fixable = "fixable",
        /// Nobody: it has been mended.
        Fixed = "fixed",
    }
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Problem {
    /// What it is about.
    pub kind: ProblemKind,
    /// The absolute path.
    pub file: String,
    /// The line, from 1, where one is at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub message: String,
    /// What to do.
    pub remediation: String,
    /// Who has to act.
    pub repair: Repair,
}

impl Problem {
    pub(crate) fn new(
        kind: ProblemKind,
        file: &Path,
        message: impl Into<String>,
        remediation: impl Into<String>,
    ) -> Self {
        let file = crate::format::secrets::mask(&file.to_string_lossy()).into_owned();
        Self {
            kind,
            file,
            line: None,
            message: message.into(),
            remediation: remediation.into(),
            repair: Repair::Manual,
        }
    }

    /// Runs `mend` if the request asks for that. The problem is the owner's again if it fails.
    pub(crate) fn mended_by(self, request: &DoctorRequest, mend: impl FnOnce() -> Result<()>) -> Self {
        match request.fix.then(mend) {
            None => Self { repair: Repair::Fixable, ..self },
            Some(Ok(())) => Self { repair: Repair::Fixed, ..self },
            Some(Err(error)) => Self { message: format!("{} Mending it failed: {error}", self.message), ..self },
        }
    }
}

/// What a doctor found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Checkup {
    /// Whether no problem is left.
    pub healthy: bool,
    /// Those that were mended too.
    pub problems: Vec<Problem>,
}

impl Checkup {
    pub(crate) fn of(problems: Vec<Problem>) -> Self {
        Self { healthy: problems.iter().all(|problem| problem.repair == Repair::Fixed), problems }
    }
}

impl Vault {
    /// Checks every file, the lock and the recall controls. Unlike [`validate`](Self::validate) it accepts what reading
    /// accepts, such as a byte order mark, and it names private files too.
    pub fn doctor(&self, request: DoctorRequest) -> Result<Checkup> {
        let root = self.open_root()?;
        let mut problems = Vec::from_iter(self.check_lock(&root, &request));
        problems.extend(self.check_leftovers(&root, &request)?);
        let checks = Checks { strict: false, secrets: true, ..self.checks()? };
        let mut audit = Audit::run(Tree::Working(&root), &checks, None)?;
        problems.extend(audit.manifest.iter().filter_map(|it| self.check_controls(&root, &it.vault_uid, &request)));
        let findings = audit.report_to_owner(&checks).diagnostics.into_iter().filter(Diagnostic::is_error);
        problems.extend(findings.map(|finding| self.file_problem(&root, finding)));
        Ok(Checkup::of(problems))
    }

    fn file_problem(&self, root: &Root, finding: Diagnostic) -> Problem {
        let remediation = match finding.code {
            DiagnosticCode::FrontmatterOpen if self.shared.is_managed => {
                "Make a note of it with `bookie import`, then delete it or move it away."
            }
            DiagnosticCode::UidUnique if self.shared.is_managed => COPY_REMEDIATION,
            _ => finding.remediation,
        };
        let message = [finding.message].into_iter().chain(finding.detail.as_deref()).collect::<Vec<_>>().join(" ");
        let problem = Problem::new(ProblemKind::File, &root.absolute(&finding.file), message, remediation);
        Problem { line: finding.range.map(|range| range.start.line), ..problem }
    }

    fn check_lock(&self, root: &Root, request: &DoctorRequest) -> Option<Problem> {
        let problem =
            |message, remediation| Problem::new(ProblemKind::Lock, &root.absolute(LOCK_FILE), message, remediation);
        match lock::holder(root)? {
            Holder::Alive => None,
            Holder::Dead => Some(
                problem("The writer that took this lock is dead.", "Remove the lock.")
                    .mended_by(request, || self.lock_clearing_dead(true).map(drop)),
            ),
            Holder::Unknown => Some(problem(
                "Another program or machine took this lock, and may still be writing.",
                "If it is still there when no writer is running, delete it.",
            )),
        }
    }

    fn check_leftovers(&self, root: &Root, request: &DoctorRequest) -> Result<Vec<Problem>> {
        let files = walk::temporary_files(root, limits::ENTRIES, &self.cancel)?;
        // While a writer is at work they may be its own.
        let files = files.into_iter().filter(|_| matches!(lock::holder(root), None | Some(Holder::Dead)));
        let problems = files.filter(|file| root.stat(file).is_ok()).map(|file| {
            Problem::new(ProblemKind::Leftover, &root.absolute(&file), "An interrupted write left this.", "Delete it.")
                .mended_by(request, || {
                    self.lock()?.remove_leftover(root, &file);
                    root.stat(&file).map_or(Ok(()), |_| Err(Error::input("it is in use, or cannot be deleted")))
                })
        });
        Ok(problems.collect())
    }

    fn check_controls(&self, root: &Root, vault_uid: &str, request: &DoctorRequest) -> Option<Problem> {
        let error = Sidecar::default().read(root, vault_uid).err()?;
        let state = root.read(STATE_FILE, limits::RECALL_STATE_BYTES).ok();
        Some(match state.and_then(|state| RecallState::parse(&state.bytes, vault_uid).ok()) {
            // The marker holds nothing but the vault's UID.
            Some(state) => {
                let file = root.absolute(MARKER_FILE);
                Problem::new(
                    ProblemKind::Controls,
                    &file,
                    "It is missing or damaged, so recall is off.",
                    "Write it again.",
                )
                .mended_by(request, || {
                    let _lock = self.lock()?;
                    publish::replace_file(root, MARKER_FILE, &state.marker_bytes()).during("write", &file)
                })
            }
            None => Problem::new(
                ProblemKind::Controls,
                &root.absolute(STATE_FILE),
                format!("{error}."),
                format!(
                    "Restore or mend it. Without a backup, delete it and {}; every forgotten note then comes back.",
                    &MARKER_FILE[1..]
                ),
            ),
        })
    }
}
