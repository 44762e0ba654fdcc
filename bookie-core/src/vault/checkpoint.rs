//! A checkpoint: an Activity that says where work stands, built from labelled fragments.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Vault;
use super::mutation::{Mutation, WriteOptions};
use super::receipt::Written;
use super::write::CreateRequest;
use crate::error::{Error, ErrorCode, Result};
use crate::format::diagnostic::DiagnosticCode;
use crate::format::grammar::{is_actor, timestamp_text};
use crate::format::manifest::Classification;
use crate::format::record::RecordType;
use crate::format::secrets;
use crate::format::uid::Uid;
use crate::format::yaml::Mapping;

const MAX_FRAGMENTS: usize = 128;
const MAX_BODY_BYTES: usize = 24_000;
const OMITTED: &str = "Omitted by sensitivity policy.";

named_enum! {
    /// A part of a checkpoint. All but the last need a fragment.
    pub enum CheckpointSection {
        /// What was reached.
        Outcome = "outcome",
        /// What was changed.
        ChangedArtifacts = "changed-artifacts",
        /// What was decided.
        Decisions = "decisions",
        /// What backs it.
        Evidence = "evidence",
        /// How it was checked.
        Validation = "validation",
        /// What is left.
        UnresolvedWork = "unresolved-work",
        /// What comes next.
        NextAction = "next-action",
        /// Where it came from.
        SourceSession = "source-session",
    }
}

const HEADINGS: [(CheckpointSection, &str); 8] = [
    (CheckpointSection::Outcome, "# Outcome"),
    (CheckpointSection::ChangedArtifacts, "# Changed artifacts"),
    (CheckpointSection::Decisions, "# Decisions"),
    (CheckpointSection::Evidence, "# Evidence"),
    (CheckpointSection::Validation, "# Validation"),
    (CheckpointSection::UnresolvedWork, "# Unresolved work"),
    (CheckpointSection::NextAction, "# Next action"),
    (CheckpointSection::SourceSession, "# Source session"),
];

/// Text for one section, with its own class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckpointFragment {
    /// Where it goes.
    pub section: CheckpointSection,
    /// A class that the manifest declares. An excluded one drops the fragment.
    pub sensitivity: String,
    /// The text.
    pub text: String,
}

impl CheckpointFragment {
    /// A fragment with these parts.
    pub fn new(section: CheckpointSection, sensitivity: impl Into<String>, text: impl Into<String>) -> Self {
        Self { section, sensitivity: sensitivity.into(), text: text.into() }
    }
}

/// A checkpoint to write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckpointRequest {
    /// Relative to the vault, with no leading `/`.
    pub path: String,
    /// A complete Activity whose class is declared and not excluded.
    pub frontmatter: Mapping,
    /// Up to 128, making a body of up to 24,000 bytes.
    pub fragments: Vec<CheckpointFragment>,
}

impl CheckpointRequest {
    /// A checkpoint with these parts.
    pub fn new(path: impl Into<String>, frontmatter: Mapping, fragments: impl Into<Vec<CheckpointFragment>>) -> Self {
        Self { path: path.into(), frontmatter, fragments: fragments.into() }
    }
}

/// What a checkpoint will say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CheckpointPreview {
    /// The exact body.
    pub body_text: String,
    /// How many fragments are in it.
    pub included_fragments: usize,
}

/// A checkpoint that has passed its checks and is not written yet.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PreparedCheckpoint {
    /// The request without its dropped fragments.
    pub prepared_input: CheckpointRequest,
    /// What to show for approval.
    pub preview: CheckpointPreview,
    /// Pass it to `create` to write the checkpoint.
    pub publication: CreateRequest,
}

impl Vault {
    /// Checks a checkpoint and builds its body. Writes nothing.
    ///
    /// # Errors
    /// [`Error::reason`] is `input`, `bounds`, `vault`, `manifest`, `sensitivity-policy` or `secret-policy`.
    pub fn prepare_checkpoint(&self, request: CheckpointRequest) -> Result<PreparedCheckpoint> {
        self.prepare(request).map_err(|error| {
            let reason = match (error.code(), error.diagnostics().first().map(|finding| finding.code)) {
                (ErrorCode::Cancelled | ErrorCode::Closed, _) => return error,
                (ErrorCode::SecretDetected, _) => "secret-policy",
                (ErrorCode::Denied, _) => "sensitivity-policy",
                (ErrorCode::TooLarge, _) => "bounds",
                (ErrorCode::InvalidVault, _) => "manifest",
                (ErrorCode::InvalidInput, rule) if rule != Some(DiagnosticCode::MutationPath) => "input",
                _ => "vault",
            };
            error.for_reason(reason)
        })
    }

    /// Prepares a checkpoint and writes it.
    pub fn checkpoint(&self, request: CheckpointRequest) -> Result<Written> {
        self.create(self.prepare_checkpoint(request)?.publication)
    }

    fn prepare(&self, mut request: CheckpointRequest) -> Result<PreparedCheckpoint> {
        let fragments = &mut request.fragments;
        if fragments.len() > MAX_FRAGMENTS {
            return Err(Error::too_large("the checkpoint", MAX_FRAGMENTS, "fragments"));
        }
        if fragments.iter().any(|fragment| fragment.text.is_empty() || fragment.sensitivity.is_empty()) {
            return Err(Error::input("a fragment has no text or no class"));
        }
        let is_given = |section| fragments.iter().any(|fragment| fragment.section == section);
        let sections: Vec<_> = HEADINGS
            .into_iter()
            .filter(|&(section, _)| section != CheckpointSection::SourceSession || is_given(section))
            .collect();
        if let Some((section, _)) = sections.iter().find(|(section, _)| !is_given(*section)) {
            return Err(Error::input(format!("the checkpoint needs a fragment for {section}")));
        }
        fragments
            .iter()
            .try_for_each(|fragment| secrets::refuse_new(&format!("{} fragment", fragment.section), &fragment.text))?;

        let mutation = Mutation::start(self, &WriteOptions::default())?;
        let manifest = &mutation.manifest;
        if fragments.iter().any(|fragment| !manifest.classes.contains(&fragment.sensitivity)) {
            return Err(Error::new(ErrorCode::Denied, "a fragment has a class that bookie.yaml does not declare"));
        }
        fragments.retain(|fragment| !manifest.excludes(Some(&fragment.sensitivity)));
        let mut parts = Vec::new();
        for (section, heading) in sections {
            let texts: Vec<&str> = fragments
                .iter()
                .filter(|fragment| fragment.section == section)
                .map(|fragment| &*fragment.text)
                .collect();
            parts.push(heading);
            parts.extend(if texts.is_empty() { vec![OMITTED] } else { texts });
        }
        let body_text = parts.join("\n\n") + "\n";
        if body_text.len() > MAX_BODY_BYTES {
            return Err(Error::too_large("the checkpoint's body", MAX_BODY_BYTES, "bytes"));
        }

        let file = mutation.record_path(&request.path)?;
        let concept = mutation.compose(&file, &request.frontmatter, &body_text)?;
        if concept.record_type() != Some(RecordType::Activity) {
            return Err(Error::input("a checkpoint's type is Activity"));
        }
        if manifest.classify(concept.class()) != Classification::Declared {
            return Err(Error::new(
                ErrorCode::Denied,
                "a checkpoint needs a class that bookie.yaml declares and does not exclude",
            ));
        }
        let options = WriteOptions::default().basis(mutation.basis_of(&file)?);
        Ok(PreparedCheckpoint {
            publication: CreateRequest::new(&request.path, request.frontmatter.clone(), &body_text).options(options),
            preview: CheckpointPreview { body_text, included_fragments: request.fragments.len() },
            prepared_input: request,
        })
    }
}

/// Asks for a checkpoint's identity.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, derive_setters::Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct CheckpointMetadataRequest {
    /// The agent session, without whitespace.
    pub session_id: String,
    /// An ISO 8601 time with an offset. Default: now.
    pub now: Option<String>,
    /// The UID's ten random bytes. Default: fresh ones.
    pub entropy: Option<[u8; 10]>,
}

impl CheckpointMetadataRequest {
    /// For this session, now.
    pub fn new(session_id: impl Into<String>) -> Self {
        Self { session_id: session_id.into(), now: None, entropy: None }
    }
}

from_text!(CheckpointMetadataRequest);

/// A record's `generated` field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Generated {
    /// Who wrote it.
    pub by: String,
    /// When.
    pub at: String,
}

/// The fields that identify a checkpoint, under their frontmatter names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CheckpointMetadata {
    /// For `bookie.uid`.
    pub uid: String,
    /// For `generated`.
    pub generated: Generated,
    /// For `bookie.occurred_at`.
    pub occurred_at: String,
}

/// Makes a checkpoint's UID and times. Keep the result, and use it again if the write is retried.
///
/// # Errors
/// `invalid-input` for an empty session id, one with whitespace, or a time that cannot be read.
pub fn checkpoint_metadata(request: impl Into<CheckpointMetadataRequest>) -> Result<CheckpointMetadata> {
    let CheckpointMetadataRequest { session_id, now, entropy } = request.into();
    let by = format!("process:pi:{session_id}");
    if session_id.is_empty() || !is_actor(&by) || by.contains(char::is_control) {
        return Err(Error::input("sessionId must be text without whitespace"));
    }
    let now = now.map_or(Ok(jiff::Timestamp::now()), |now| now.parse()).ok().filter(|now| now.as_millisecond() >= 0);
    let now = now.ok_or_else(|| Error::input("now must be a time after 1970, such as 2031-04-11T09:30:00Z"))?;
    let prefix = RecordType::Activity.uid_prefix();
    let uid = match entropy {
        Some(bytes) => Uid::timed(prefix, now, bytes.into_iter().fold(0, |sum, byte| sum << 8 | u128::from(byte))),
        None => Uid::random(prefix, now),
    };
    let at = timestamp_text(now.as_millisecond());
    Ok(CheckpointMetadata { uid: uid.to_string(), generated: Generated { by, at: at.clone() }, occurred_at: at })
}
