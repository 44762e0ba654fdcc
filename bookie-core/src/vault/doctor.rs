//! Says what is wrong with a vault and how to mend it, and mends what can be mended with nothing at risk.

use std::path::Path;

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Vault;
use super::sidecar::{self, Sidecar};
use super::validate::audit::{Audit, Checks};
use crate::error::{During, Error, Result};
use crate::format::diagnostic::{COPY_REMEDIATION, Diagnostic, DiagnosticCode};
use crate::format::recall_state::{MARKER_FILE, RecallState, STATE_FILE};
use crate::format::{conflict_copy, limits, path};
use crate::store::holder::{Holder, Life};
use crate::store::lock::LOCK_FILE;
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
        /// The writer lock is held by a process that is dead, stuck, or cannot be shown to be alive.
        Lock = "lock",
        /// An interrupted write left something behind.
        Leftover = "leftover",
        /// The record of what was forgotten is damaged.
        Controls = "controls",
        /// A state or configuration file of the home is damaged.
        State = "state",
        /// A memory's folder is gone.
        Orphan = "orphan",
        /// An attached vault, or some of its records, cannot be recalled.
        Team = "team",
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

/// The conflict copies of these files in `folder`, which nothing reads.
pub(crate) fn conflict_copies(kind: ProblemKind, folder: &Path, originals: &[&str]) -> Vec<Problem> {
    let Ok(root) = Root::open(folder, true) else { return Vec::new() };
    let of_one = |original: &&str| {
        let name = original.trim_start_matches('/');
        let message = format!("It is a conflict copy of {name}, and is not read.");
        let remediation = format!("Carry over to {name} what you need of it, then delete it.");
        let copies = root.children(|other| conflict_copy::is_copy(other, name)).unwrap_or_default();
        copies.iter().map(|copy| Problem::new(kind, &root.absolute(copy), &message, &remediation)).collect::<Vec<_>>()
    };
    originals.iter().flat_map(of_one).collect()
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
        let mut problems = Vec::from_iter(self.check_lock(&root, &request)?);
        problems.extend(self.check_leftovers(&root, &request)?);
        let checks = Checks { strict: false, secrets: true, needs_class: self.shared.is_managed, ..self.checks()? };
        let mut audit = Audit::run(Tree::Working(&root), &checks, None)?;
        if let Some(manifest) = &audit.manifest {
            problems.extend(self.check_controls(&root, &manifest.vault_uid, &request)?);
        }
        problems.extend(conflict_copies(ProblemKind::File, root.path(), &[path::MANIFEST]));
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

    fn check_lock(&self, root: &Root, request: &DoctorRequest) -> Result<Option<Problem>> {
        let Some(holder) = Holder::of(root) else { return Ok(None) };
        let problem = |advice| Problem::new(ProblemKind::Lock, &root.absolute(LOCK_FILE), holder.describe(), advice);
        Ok(match holder.life {
            Life::Alive if !holder.is_stuck(root, &self.cancel)? => None,
            Life::Dead => {
                Some(problem("Remove the lock.".into()).mended_by(request, || self.lock_clearing_dead(true).map(drop)))
            }
            Life::Alive | Life::Unknown => Some(problem(holder.advice(root))),
        })
    }

    fn check_leftovers(&self, root: &Root, request: &DoctorRequest) -> Result<Vec<Problem>> {
        let files = walk::temporary_files(root, limits::ENTRIES, &self.cancel)?;
        // While a writer is at work they may be its own.
        let files = files.into_iter().filter(|_| Holder::of(root).is_none_or(|it| it.life == Life::Dead));
        let problems = files.filter(|file| root.stat(file).is_ok()).map(|file| {
            Problem::new(ProblemKind::Leftover, &root.absolute(&file), "An interrupted write left this.", "Delete it.")
                .mended_by(request, || {
                    self.lock()?.remove_leftover(root, &file);
                    root.stat(&file).map_or(Ok(()), |_| Err(Error::input("it is in use, or cannot be deleted")))
                })
        });
        Ok(problems.collect())
    }

    fn check_controls(&self, root: &Root, vault_uid: &str, request: &DoctorRequest) -> Result<Vec<Problem>> {
        let copies = sidecar::copies_in(root)?;
        let problem = |copy: &str, message: String, remediation| {
            Problem::new(ProblemKind::Controls, &root.absolute(copy), message, remediation)
        };
        let unreadable = copies.iter().filter_map(|copy| {
            let message =
                format!("This conflict copy {}, so recall is off.", sidecar::fault_of(root, copy, vault_uid)?);
            Some(problem(copy, message, "Mend it, or move it away and forget again what only it had forgotten."))
        });
        let mut problems: Vec<_> = unreadable.collect();
        if !problems.is_empty() {
            return Ok(problems);
        }
        problems.extend(self.check_sidecar(root, vault_uid, request));
        let merge = || {
            let lock = self.lock()?;
            Sidecar::default().read(root, vault_uid)?.absorb_copies(&lock, root)
        };
        problems.extend(copies.iter().map(|copy| {
            let message = "It is a conflict copy of the record of what was forgotten. The forgets of both hold.";
            problem(copy, message.into(), "Merge the two.").mended_by(request, merge)
        }));
        Ok(problems)
    }

    fn check_sidecar(&self, root: &Root, vault_uid: &str, request: &DoctorRequest) -> Option<Problem> {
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
