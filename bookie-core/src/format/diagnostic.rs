//! Findings about a vault. Their texts never quote its content.

use std::{borrow::Cow, fmt, ops::Range};

use schemars::JsonSchema;
use serde::Serialize;

use super::path::utf16_order;

macro_rules! diagnostic_codes {
    ($($variant:ident = $name:literal, $message:literal, $remediation:literal;)+) => {
        named_enum! {
            /// The rule that a [`Diagnostic`] reports.
            pub enum DiagnosticCode { $(#[doc = $message] $variant = $name,)+ }
        }

        impl DiagnosticCode {
            const fn texts(self) -> (&'static str, &'static str) {
                match self { $(Self::$variant => ($message, $remediation),)+ }
            }
        }
    };
}

diagnostic_codes! {
    ConceptSize = "CONCEPT-SIZE", "The Markdown file is over the size limit.", "Split it, or store it as evidence.";
    ConceptUtf8 = "CONCEPT-UTF8", "The file is not valid UTF-8.", "Save it again as UTF-8.";
    FrontmatterOpen = "FRONTMATTER-OPEN", "The file does not open with frontmatter.", "Make its first line exactly three dashes.";
    FrontmatterClose = "FRONTMATTER-CLOSE", "The frontmatter is not closed.", "End it with a line of exactly three dashes.";
    YamlSyntax = "YAML-SYNTAX", "The frontmatter is not valid YAML.", "Check indents and repeated keys, and quote text that holds a colon.";
    YamlUnsupported = "YAML-UNSUPPORTED", "The frontmatter uses YAML that the profile leaves out.", "Write the value out plainly, or quote it.";
    YamlRoot = "YAML-ROOT", "The frontmatter is not a mapping.", "Write it as `key: value` lines.";
    VaultRoot = "VAULT-ROOT", "The vault root is not a readable folder.", "Check the path and its permissions.";
    VaultIo = "VAULT-IO", "The entry cannot be read safely.", "Replace it with a readable regular file, or exclude it in bookie.yaml.";
    VaultBounds = "VAULT-BOUNDS", "The vault is over a size limit.", "Exclude folders in bookie.yaml, or split the vault.";
    ManifestMissing = "MANIFEST-MISSING", "The vault has no readable bookie.yaml.", "Check the path, or restore it from a backup. Only an empty folder needs `bookie init`. For an OKF bundle or other notes, run `bookie import FOLDER` without --vault.";
    ManifestSize = "MANIFEST-SIZE", "The manifest is over the size limit.", "Shorten it.";
    ManifestSyntax = "MANIFEST-SYNTAX", "The manifest is not supported YAML in UTF-8.", "Correct it at the place shown.";
    ManifestSchema = "MANIFEST-SCHEMA", "The manifest breaks the profile.", "Correct the field shown.";
    ConceptPath = "CONCEPT-PATH", "A concept may not be stored at this path.", "Move it out of the evidence roots, to a name without \\ : % ? or #.";
    ConceptSchema = "CONCEPT-SCHEMA", "The frontmatter breaks the profile.", "Correct the field shown.";
    MarkdownLink = "MARKDOWN-LINK", "A local link does not lead to a file in the vault.", "Correct the link or add the file.";
    DiagnosticsTruncated = "DIAGNOSTICS-TRUNCATED", "There are more findings than can be listed.", "Fix these and validate again.";
    TypeAllowed = "TYPE-ALLOWED", "The manifest does not allow this type.", "Change the type, or add it to allowed_concept_types.";
    UidUnique = "UID-UNIQUE", "Another record has the same UID.", "If one is a sync tool's copy of the other, delete it. Otherwise give one of them a new UID.";
    ProjectTarget = "PROJECT-TARGET", "The project path does not lead to the right Project.", "Point bookie.project at a valid Project record.";
    RelationTarget = "RELATION-TARGET", "A relation has a target that it may not have.", "Correct or remove the relation.";
    RelationInverse = "RELATION-INVERSE", "A paired relation lacks its one matching edge back.", "Give the target exactly one inverse relation to this record.";
    DecisionSupersession = "DECISION-SUPERSESSION", "The Decision breaks the supersession rules.", "Keep every Decision, and replace one with `bookie new --supersedes`.";
    EvidenceResource = "EVIDENCE-RESOURCE", "The evidence file is missing, misplaced, changed or too large.", "Keep it unchanged, as a regular file below an evidence root.";
    EvidenceDigest = "EVIDENCE-DIGEST", "The evidence file does not match its digest.", "Restore the original bytes, or capture new Evidence.";
    EvidenceSupport = "EVIDENCE-SUPPORT", "A supports path does not lead to the right record.", "Point it at a valid record.";
    GitBase = "GIT-BASE", "The vault cannot be compared with the Git base.", "Deal with the cause shown. The base must be a local commit, and every vault file staged.";
    ActivityImmutable = "ACTIVITY-IMMUTABLE", "An Activity of the base was changed, moved or removed.", "Restore it, and add a new Activity that supersedes it.";
    EvidenceImmutable = "EVIDENCE-IMMUTABLE", "Evidence of the base was changed, moved or removed.", "Restore it, and add new Evidence that supersedes it.";
    InspectInput = "INSPECT-INPUT", "The id is neither a UID nor a concept path.", "Use the uid or the path that a save or a search returned.";
    InspectNotFound = "INSPECT-NOT-FOUND", "No record has this id.", "Search for the record to get its id.";
    InspectAmbiguous = "INSPECT-AMBIGUOUS", "More than one record has this UID.", "Name the record by its path, and give the copies new UIDs.";
    ExportSource = "EXPORT-SOURCE", "The Git commit cannot be exported.", "Deal with the cause shown, or export the working tree.";
    ExportSensitivity = "EXPORT-SENSITIVITY", "A record has no declared class, or mentions one that must stay private.", "Give every record a declared class, and remove mentions of excluded or forgotten records.";
    ExportSecret = "EXPORT-SECRET", "The export would hold something shaped like a credential.", "Find it with `bookie validate --secrets` and remove it.";
    ExportOutput = "EXPORT-OUTPUT", "The output could not be written.", "Discard what was written and export again.";
    MutationInput = "MUTATION-INPUT", "The request is malformed.", "Correct the request.";
    MutationPath = "MUTATION-PATH", "A record may not be written at this path.", "Use a vault-relative .md path in a folder that exists.";
    MutationTarget = "MUTATION-TARGET", "The target is not in the state that the write needs.", "Create at a free path; amend or capture only a regular file that exists.";
    MutationIdentity = "MUTATION-IDENTITY", "The edit would change the type, profile or UID.", "Create a new record instead.";
    MutationConflict = "MUTATION-CONFLICT", "The file changed since it was read.", "Read it again and repeat the write.";
    MutationBounds = "MUTATION-BOUNDS", "The write is over a limit.", "Make it smaller.";
    MutationIo = "MUTATION-IO", "The write failed.", "Check the disk and the permissions, look at any changed paths, and try again.";
    MutationLocked = "MUTATION-LOCKED", "Another writer holds the vault's lock.", "Try again when the lock is free.";
    WriteSecret = "WRITE-SECRET", "The text holds something shaped like a credential.", "Remove it, and say where the credential is kept instead.";
}

named_enum! {
    /// Whether a finding makes the vault invalid.
    pub enum Severity {
        /// It does.
        Error = "error",
        /// It does not.
        Warning = "warning",
    }
}

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Position {
    /// From 0.
    pub byte_offset: usize,
    /// From 1.
    pub line: usize,
    /// From 1, in code points.
    pub column: usize,
}

impl Position {
    const START: Self = Self { byte_offset: 0, line: 1, column: 1 };

    fn advanced_to(self, text: &str, offset: usize) -> Self {
        let byte_offset = text.floor_char_boundary(offset.max(self.byte_offset));
        let passed = &text[self.byte_offset..byte_offset];
        let column = match passed.rsplit_once('\n') {
            Some((_, last_line)) => 1 + last_line.chars().count(),
            None => self.column + passed.chars().count(),
        };
        Self { byte_offset, line: self.line + memchr::memchr_iter(b'\n', passed.as_bytes()).count(), column }
    }
}

/// A stretch of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SourceRange {
    /// Its first character.
    pub start: Position,
    /// Just past its last character.
    pub end: Position,
}

/// One finding. It displays as `file:line:column: CODE message detail`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diagnostic {
    /// The rule.
    pub code: DiagnosticCode,
    /// Whether it makes the vault invalid.
    pub severity: Severity,
    /// The vault path, or a stand-in such as `<excluded>` when the path must stay private.
    pub file: String,
    /// What is wrong. Fixed for each code.
    pub message: &'static str,
    /// What to do. Fixed for each code.
    pub remediation: &'static str,
    /// The cause in this case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Cow<'static, str>>,
    /// Where in the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<SourceRange>,
    /// The field, as a JSON Pointer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance_path: Option<String>,
    /// The JSON Schema keyword that the field breaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keyword: Option<&'static str>,
    /// Whether the finding kept something from being checked.
    #[serde(skip)]
    pub(crate) incomplete: bool,
}

pub(crate) const COPY_REMEDIATION: &str =
    "The file is there twice, as a sync tool may leave it. Keep the one that is right, and delete the other.";

impl Diagnostic {
    /// For a memory's file that has another's UID.
    pub(crate) fn of_copy(file: &str) -> Self {
        Self {
            severity: Severity::Warning,
            remediation: COPY_REMEDIATION,
            ..Self::new(DiagnosticCode::UidUnique, file)
        }
    }

    pub(crate) fn new(code: DiagnosticCode, file: &str) -> Self {
        use DiagnosticCode::*;
        let (message, remediation) = code.texts();
        Self {
            code,
            severity: Severity::Error,
            file: super::secrets::mask(file).replace(char::is_control, "\u{fffd}"),
            message,
            remediation,
            detail: None,
            range: None,
            instance_path: None,
            keyword: None,
            incomplete: matches!(
                code,
                ConceptSize
                    | YamlUnsupported
                    | VaultRoot
                    | VaultBounds
                    | ManifestMissing
                    | ManifestSize
                    | ManifestSyntax
                    | ManifestSchema
                    | DiagnosticsTruncated
                    | GitBase
            ),
        }
    }

    pub(crate) fn because(mut self, detail: impl Into<Cow<'static, str>>) -> Self {
        self.detail = Some(detail.into());
        self
    }

    pub(crate) fn at(mut self, text: &str, bytes: Range<usize>) -> Self {
        let start = Position::START.advanced_to(text, bytes.start);
        self.range = Some(SourceRange { start, end: start.advanced_to(text, bytes.end) });
        self
    }

    pub(crate) fn about(mut self, pointer: impl Into<String>) -> Self {
        self.instance_path = Some(pointer.into());
        self
    }

    pub(crate) fn into_warning(mut self) -> Self {
        (self.severity, self.incomplete) = (Severity::Warning, false);
        self
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub(crate) fn incomplete(mut self) -> Self {
        self.incomplete = true;
        self
    }

    /// Keeps the finding but not the name of its file.
    pub(crate) fn hide_file(&mut self, stand_in: &str) {
        stand_in.clone_into(&mut self.file);
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some(SourceRange { start, .. }) = self.range {
            write!(f, ":{}:{}", start.line, start.column)?;
        }
        write!(f, ": {} {}", self.code, self.message)?;
        self.detail.iter().try_for_each(|detail| write!(f, " {detail}"))
    }
}

/// The fixed order of findings.
pub(crate) fn order(a: &Diagnostic, b: &Diagnostic) -> std::cmp::Ordering {
    let offset = |diagnostic: &Diagnostic| diagnostic.range.map(|range| range.start.byte_offset);
    utf16_order(&a.file, &b.file)
        .then_with(|| a.code.as_str().cmp(b.code.as_str()))
        .then_with(|| a.instance_path.cmp(&b.instance_path))
        .then_with(|| offset(a).cmp(&offset(b)))
}

/// Sorts findings and keeps at most `limit`. Returns whether any were dropped.
pub(crate) fn sort_and_cap(diagnostics: &mut Vec<Diagnostic>, limit: usize) -> bool {
    diagnostics.sort_by(order);
    let truncated = diagnostics.len() > limit;
    if truncated {
        diagnostics.truncate(limit - 1);
        diagnostics.push(Diagnostic::new(DiagnosticCode::DiagnosticsTruncated, "/"));
    }
    truncated
}
