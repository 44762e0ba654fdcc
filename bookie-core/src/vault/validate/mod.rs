//! Checks a whole vault against the profile.

pub(crate) mod audit;
mod base;
mod evidence;
pub(crate) mod facts;
mod references;
mod report;

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::audit::{Audit, Checks};
use super::Vault;
use crate::error::Result;
use crate::format::diagnostic::Diagnostic;
use crate::format::limits::Limits;
use crate::store::tree::Tree;

/// What to check beyond the profile.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct ValidateRequest {
    /// A full commit ID or a ref name. What that commit's Activities, Evidence and Decisions said must still stand.
    pub base_ref: Option<String>,
    /// Fail when the base is itself invalid. By default that is a warning, so that the change that mends it can pass.
    #[serde(default)]
    pub strict_base: bool,
    /// Also look for credentials, in Markdown and in evidence files.
    #[serde(default)]
    pub secrets: bool,
    /// Lower limits.
    #[serde(default)]
    pub limits: Limits,
}

/// The verdict on a vault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Validation {
    /// Whether everything was checked and nothing is an error.
    pub valid: bool,
    /// The real path of the vault.
    pub root: String,
    /// False when something could not be checked.
    pub complete: bool,
    /// How many records were read.
    pub record_count: usize,
    /// The findings, by file.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether there were too many to list.
    pub diagnostics_truncated: bool,
    /// The commit that `baseRef` named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_commit: Option<String>,
}

impl Vault {
    /// Reads every file and checks it. An invalid vault is a result, not an error.
    ///
    /// ```
    /// use bookie_core::ValidateRequest;
    /// # use bookie_core::{InitOptions, Vault};
    ///
    /// # let (folder, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
    /// # let vault = Vault::init(InitOptions::new(folder.path().join("team")).home(home.path()))?;
    /// assert!(vault.validate(ValidateRequest::default())?.valid);
    ///
    /// std::fs::write(vault.root().join("projects/team/broken.md"), "No frontmatter")?;
    /// let verdict = vault.validate(ValidateRequest::default())?;
    /// assert!(!verdict.valid && !verdict.diagnostics.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// `invalid-input` for a limit out of range, and `not-found` or `io` when the root has gone.
    pub fn validate(&self, request: ValidateRequest) -> Result<Validation> {
        let root = self.open_root()?;
        let checks = Checks { bounds: request.limits.checked()?, secrets: request.secrets, ..self.checks()? };
        let mut audit = Audit::run(Tree::Working(&root), &checks, None)?;
        let base_commit = match &request.base_ref {
            Some(name) => base::compare(&mut audit, &root, name, request.strict_base, &checks)?,
            None => None,
        };
        let report = audit.report(&checks);
        Ok(Validation {
            valid: report.is_valid(),
            root: self.root().to_string_lossy().into_owned(),
            complete: report.is_complete,
            record_count: audit.records.len(),
            diagnostics: report.diagnostics,
            diagnostics_truncated: report.is_truncated,
            base_commit,
        })
    }

    /// The checks of a plain validation.
    pub(crate) fn checks(&self) -> Result<Checks<'_>> {
        let bounds = Limits::default().checked()?;
        Ok(Checks {
            bounds,
            strict: true,
            secrets: false,
            needs_class: false,
            links_only_warn: self.shared.is_managed,
            cancel: &self.cancel,
            on_record: None,
        })
    }

    /// The audit of a tree that has no errors.
    pub(crate) fn audit_valid<'a>(&self, tree: Tree<'a>, checks: &Checks) -> Result<Audit<'a>> {
        let mut audit = Audit::run(tree, checks, None)?;
        let mut report = audit.report(checks);
        if report.is_valid() {
            return Ok(audit);
        }
        report.diagnostics.retain(Diagnostic::is_error);
        Err(self.invalid(report.diagnostics).for_reason(if report.is_complete {
            "invalid-vault"
        } else {
            "incomplete"
        }))
    }
}
