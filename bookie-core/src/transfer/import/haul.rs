//! What was read from a source, in one shape for every kind of source.

use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::controls::SourceControls;
use super::outline::Outline;
use super::pages::SourcePage;
use super::sessions::SourceLog;
use super::turns::edited;
use super::{ImportSource, Skipped};
use crate::error::{Error, Result};
use crate::format::concept::{Concept, Rules, plain_text};
use crate::format::diagnostic::Diagnostic;
use crate::format::digest::Digest;
use crate::format::edit::Edit;
use crate::format::record::RecordType;
use crate::format::secrets::{self, Secret};
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::memory::home::PROJECT_PATH;
use crate::store::root::ReadFailure;

pub(in crate::transfer) const MAX_RECORDS: usize = 200_000;
pub(super) const UNKNOWN_CLASS: &str =
    "it was taken as private, which no search shows, because its class is none of public, internal, local and private";

/// Why something is left out.
pub(in crate::transfer) struct Fault {
    pub line: Option<usize>,
    pub reason: String,
}

impl Fault {
    pub(in crate::transfer) fn new(reason: impl Into<String>) -> Self {
        Self { line: None, reason: reason.into() }
    }

    pub(super) fn at(self, text: &str, byte: usize) -> Self {
        Self { line: Some(line_at(text, byte)), ..self }
    }

    pub(in crate::transfer) fn of_file(self, file: &Path) -> Skipped {
        Origin::file(file).skipped(self)
    }

    pub(in crate::transfer) fn secret(kind: &str) -> Self {
        Self::new(format!("it holds what looks like {kind}; remove that, and try again"))
    }

    pub(super) fn unless_clean(found: Option<Secret>, text: &str) -> Result<(), Self> {
        found.map_or(Ok(()), |secret| Err(Self::secret(secret.kind).at(text, secret.bytes.start)))
    }
}

pub(super) fn line_at(text: &str, byte: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..byte]).count()
}

impl From<Diagnostic> for Fault {
    fn from(finding: Diagnostic) -> Self {
        let words = [Some(finding.message), finding.detail.as_deref(), Some(finding.remediation)];
        let reason = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Self { line: finding.range.map(|range| range.start.line), reason }
    }
}

impl From<Box<Diagnostic>> for Fault {
    fn from(finding: Box<Diagnostic>) -> Self {
        (*finding).into()
    }
}

impl From<ReadFailure> for Fault {
    fn from(failure: ReadFailure) -> Self {
        Self::new(match failure {
            ReadFailure::Missing | ReadFailure::Changed => "it is missing".into(),
            ReadFailure::Unsafe => "it is a symlink or a special file; import what it leads to".into(),
            ReadFailure::TooLarge(limit) => format!("it is over the limit of {limit} bytes; split it"),
            ReadFailure::Io(cause) => format!("it cannot be read: {cause}"),
        })
    }
}

/// Where something came from.
#[derive(Clone)]
pub(super) struct Origin {
    pub file: PathBuf,
    /// The line of an export. It stands for every line of its record.
    pub line: Option<usize>,
}

impl Origin {
    pub(super) fn file(file: &Path) -> Self {
        Self { file: file.to_owned(), line: None }
    }

    pub(super) fn skipped(&self, fault: Fault) -> Skipped {
        let file = secrets::mask(&self.file.to_string_lossy()).into_owned();
        Skipped { file, line: self.line.or(fault.line), reason: secrets::mask(&fault.reason).into_owned() }
    }

    pub(super) fn because(&self, reason: impl Into<String>) -> Skipped {
        self.skipped(Fault::new(reason))
    }
}

/// A valid record without a secret.
pub(super) struct Incoming {
    pub origin: Origin,
    /// Where its text is in [`Haul::sources`].
    source: Range<usize>,
    /// Whether it can be written as it is, wherever the other records go.
    pub is_ready: bool,
    /// Its path is the one that the source's other records know it by.
    pub outline: Outline,
    pub wanted_path: String,
}

/// Of a text that [`Haul::source_of`] gave.
pub(super) fn parsed(source: &str) -> Concept {
    Concept::parse(source.as_bytes().to_vec(), "", Rules::LENIENT).expect("it was parsed before")
}

pub(super) struct Haul {
    pub source: ImportSource,
    /// Where the files of its Evidence are.
    pub vault: Option<PathBuf>,
    pub vault_uid: Option<String>,
    pub excluded_classes: Vec<String>,
    /// Otherwise every record joins the memory's Project, which is the one that its sessions read.
    pub keeps_projects: bool,
    /// The source is deleted afterwards, so what only resembles something here must come too.
    pub is_final: bool,
    /// For a sync, which goes by UIDs alone and knows each record to be the later version: the hashes of the files here that give way.
    pub outdated: Option<HashMap<Uid, Digest>>,
    pub records: Vec<Incoming>,
    /// Their texts. Parsed, they would take several times the memory, and in many small blocks that would stay with the process.
    sources: String,
    pub pages: Vec<SourcePage>,
    pub controls: SourceControls,
    pub logs: Vec<SourceLog>,
    pub skipped: Vec<Skipped>,
}

impl Haul {
    pub(super) fn new(source: ImportSource) -> Self {
        Self {
            source,
            vault: None,
            vault_uid: None,
            excluded_classes: Vec::new(),
            keeps_projects: false,
            is_final: false,
            outdated: None,
            records: Vec::new(),
            sources: String::new(),
            pages: Vec::new(),
            controls: SourceControls::default(),
            logs: Vec::new(),
            skipped: Vec::new(),
        }
    }

    pub(super) fn source_of(&self, record: &Incoming) -> &str {
        &self.sources[record.source.clone()]
    }

    pub(super) fn skip(&mut self, file: &Path, fault: impl Into<Fault>) {
        self.skipped.push(fault.into().of_file(file));
    }

    /// What a record needs here, whatever becomes of the others.
    fn own_edits(&self, concept: &Concept, class: Sensitivity) -> Vec<Edit> {
        let project = concept.bookie_text("project").map(|own| if self.keeps_projects { own } else { PROJECT_PATH });
        // Its UID proves this only in the vault where it was saved.
        let saved_as = self.vault_uid.as_ref().and_then(|uid| concept.saved_as(uid)).map(Sensitivity::as_str);
        let wanted = [("sensitivity", Some(class.as_str())), ("saved_as", saved_as), ("project", project)];
        let changed = wanted.into_iter().filter(|&(key, value)| concept.bookie_text(key) != value);
        changed.map(|(key, value)| Edit::set(["bookie", key], value)).collect()
    }

    /// Takes a record as a note or as a page, or says why not.
    pub(super) fn take(&mut self, origin: Origin, path: &str, wanted_path: String, concept: Concept) -> Result<()> {
        if self.records.len() == MAX_RECORDS {
            return Err(Error::too_large("the source", MAX_RECORDS, "notes"));
        }
        let mut outline = match Outline::of(path, &concept) {
            Ok(outline) => outline,
            Err(fault) => {
                self.skipped.push(origin.skipped(fault));
                return Ok(());
            }
        };
        let is_excluded = self.excluded_classes.iter().any(|class| concept.class() == Some(class));
        if is_excluded {
            outline.class = Sensitivity::Private;
        }
        if let Some(page) = SourcePage::of(&origin, &outline, &concept) {
            self.pages.push(page);
        } else if let Err(fault) = Fault::unless_clean(concept.secret(), concept.source()) {
            self.skipped.push(origin.skipped(fault));
        } else if outline.kind != RecordType::Project || path != PROJECT_PATH {
            // A merge that is refused for what it skips would otherwise never go through.
            if concept.class() != Some(outline.class.as_str())
                && outline.class == Sensitivity::Private
                && !is_excluded
                && !self.is_final
            {
                self.skipped.push(origin.because(UNKNOWN_CLASS));
            }
            match edited(&concept, &self.own_edits(&concept, outline.class), None) {
                Ok(text) => {
                    let is_ready = ["relations", "supports"].iter().all(|key| concept.bookie_value(key).is_none())
                        && !(self.keeps_projects
                            && concept.bookie_text("project").is_some_and(|it| it != PROJECT_PATH));
                    let source = self.sources.len()..self.sources.len() + text.len();
                    self.sources.push_str(&text);
                    self.records.push(Incoming { origin, source, is_ready, outline, wanted_path });
                }
                Err(cause) => self.skipped.push(origin.because(cause)),
            }
        } else if !["", "# Workspace memory"].contains(&plain_text(concept.body()).as_str()) {
            self.skipped.push(origin.because("a memory keeps its own Project record; save this text as a note"));
        }
        Ok(())
    }
}
