//! The one error type.

use std::{fmt, io, path::Path};

use schemars::JsonSchema;
use serde::Serialize;

use crate::format::diagnostic::{Diagnostic, DiagnosticCode};

/// The result of a Bookie call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

named_enum! {
    /// Why a call failed. The names are stable, so programs may match on them.
    pub enum ErrorCode {
        /// The request is malformed.
        InvalidInput = "invalid-input",
        /// A documented limit was passed.
        TooLarge = "too-large",
        /// The text holds something shaped like a credential.
        SecretDetected = "secret-detected",
        /// Nothing has that id or path.
        NotFound = "not-found",
        /// More than one record has that UID.
        Ambiguous = "ambiguous",
        /// The target exists already, or changed since it was read.
        Conflict = "conflict",
        /// Another writer held the vault's lock for the whole wait.
        Locked = "locked",
        /// The vault, or the record asked for, breaks the vault format.
        InvalidVault = "invalid-vault",
        /// A state file is damaged or half missing, and Bookie will not guess what it held.
        InvalidState = "invalid-state",
        /// A policy or a missing permission forbids it.
        Denied = "denied",
        /// The operating system refused a read or a write.
        Io = "io",
        /// The call's [`CancelToken`](crate::CancelToken) was triggered.
        Cancelled = "cancelled",
        /// The handle was closed.
        Closed = "closed",
        /// A bug in Bookie.
        Internal = "internal",
    }
}

/// A failed call: a stable code, and a message for the owner that says what to do.
///
/// The message may name files, so it is not meant for a model.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<ErrorInfo>);

/// A failed call.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ErrorInfo {
    code: ErrorCode,
    message: String,
    /// A finer cause, where the call's documentation lists them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    /// The findings behind the failure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    diagnostics: Vec<Diagnostic>,
    /// Files that may have been written before the failure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    changed_paths: Vec<String>,
}

impl Error {
    /// Builds an error, for hosts that report their own failures in Bookie's shape.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self(Box::new(ErrorInfo {
            code,
            message: message.into(),
            reason: None,
            diagnostics: Vec::new(),
            changed_paths: Vec::new(),
        }))
    }

    /// The kind of failure.
    pub fn code(&self) -> ErrorCode {
        self.0.code
    }

    /// A finer cause, where the call's documentation lists them.
    pub fn reason(&self) -> Option<&'static str> {
        self.0.reason
    }

    /// The findings behind the failure, when it is about the content of a vault.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// Files that may have been written before the failure.
    pub fn changed_paths(&self) -> &[String] {
        &self.0.changed_paths
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidInput, message)
    }

    pub(crate) fn too_large(what: &str, limit: impl fmt::Display, unit: &str) -> Self {
        Self::new(ErrorCode::TooLarge, format!("{what} is over the limit of {limit} {unit}; shorten or split it"))
    }

    /// An error whose message is the first finding, with its fix.
    pub(crate) fn diagnosed(code: ErrorCode, diagnostics: Vec<Diagnostic>) -> Self {
        let message = diagnostics.first().map(|first| format!("{first} {}", first.remediation)).unwrap_or_default();
        Self::new(code, message).with_diagnostics(diagnostics)
    }

    /// Keeps a reason that was set closer to the cause.
    pub(crate) fn for_reason(mut self, reason: &'static str) -> Self {
        self.0.reason.get_or_insert(reason);
        self
    }

    pub(crate) fn with_diagnostics(mut self, diagnostics: Vec<Diagnostic>) -> Self {
        self.0.diagnostics = diagnostics;
        self
    }

    pub(crate) fn with_changed_paths(mut self, paths: Vec<String>) -> Self {
        self.0.changed_paths = paths;
        self
    }
}

impl From<Diagnostic> for Error {
    fn from(finding: Diagnostic) -> Self {
        use DiagnosticCode::*;
        let code = match finding.code {
            ConceptSize | VaultBounds | MutationBounds => ErrorCode::TooLarge,
            MutationConflict | MutationTarget | UidUnique => ErrorCode::Conflict,
            MutationLocked => ErrorCode::Locked,
            MutationIo | VaultIo | ExportOutput => ErrorCode::Io,
            WriteSecret | ExportSecret => ErrorCode::SecretDetected,
            ExportSensitivity => ErrorCode::Denied,
            _ => ErrorCode::InvalidInput,
        };
        Self::diagnosed(code, vec![finding])
    }
}

/// Adds the step and the file to an I/O failure.
pub(crate) trait During<T> {
    fn during(self, step: &str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> During<T> for io::Result<T> {
    fn during(self, step: &str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| Error::new(ErrorCode::Io, format!("cannot {step} {}: {cause}", path.as_ref().display())))
    }
}
