//! Reads files as documents.

mod dates;
mod decisions;
mod drafts;
mod facts;
mod fields;
pub(super) mod first_release;
mod frontmatter;
mod globs;
mod graph;
mod markdown;
mod opener;
mod secret_lines;
mod split;
mod together;

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use regex::Regex;

use self::decisions::Claim;
use self::frontmatter::{Frontmatter, is_among};
pub(in crate::transfer::import) use self::graph::starts_graph;
use self::opener::Opener;
pub(super) use self::opener::digest_of;
use super::document::{Document, Draft, Fields};
use super::kind;
use super::places::Places;
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::format::concept::{Concept, Rules};
use crate::format::secrets;
use crate::format::sensitivity::Sensitivity;
use crate::format::yaml::mapping;
use crate::host::Host;
use crate::store::parallel;
use crate::transfer::import::haul::{Fault, MAX_RECORDS, Origin};
use crate::transfer::import::pages::SourcePage;
use crate::transfer::import::{Skipped, files};

const MAX_FILE_BYTES: usize = 8 << 20;
const MAX_FIELDS_BYTES: usize = 256 << 10;

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

#[derive(Default)]
pub(super) struct Reading {
    pub documents: Vec<Document>,
    /// Days of Scorel's journal.
    pub pages: Vec<SourcePage>,
    pub skipped: Vec<Skipped>,
    /// As [`digest_of`] gives it for the same files.
    pub digest: u64,
    /// The result depends on other files than those.
    pub has_read_more: bool,
    claims: Vec<(usize, Vec<Claim>)>,
}

/// Whether its host sends this rule with every request. Cursor does so if it is told to, and others unless it has `paths`.
pub(super) fn always_applies(rule: &Path, place: &str) -> bool {
    let text = files::text(rule, MAX_FILE_BYTES).unwrap_or_default();
    let fields = Frontmatter::of(&text).fields;
    match kind::above(place, kind::RULE_FOLDERS[0]) {
        Some(above) => above.is_empty() && fields.get("alwaysapply").is_some_and(|value| is_among(value, &["true"])),
        None => !fields.contains_key("paths"),
    }
}

pub(super) fn declares_bundle(index: &Path) -> bool {
    files::text(index, MAX_FILE_BYTES).is_ok_and(|text| Frontmatter::of(&text).fields.contains_key("okf_version"))
}

impl Reading {
    pub(super) fn of(files: &[PathBuf], places: &Places, host: &Host, cancel: &CancelToken) -> Result<Self> {
        cancel.start_stage(files.len());
        let shares = parallel::in_shares(files, |share| {
            let (mut reading, mut opener, mut notes) = (Self::default(), Opener::default(), 0);
            for file in share {
                cancel.next_file()?;
                let read = opener.read(file).map_err(Fault::from);
                match read.and_then(|(bytes, modified)| reading.take(file, bytes, modified, places, host)) {
                    Ok(count) => notes += count,
                    Err(fault) => reading.skip(file, fault),
                }
                within_limit(notes)?;
            }
            Ok::<_, Error>(Self { digest: opener.digest, ..reading })
        });
        let mut all = Self::default();
        for share in shares {
            let (share, first) = (share?, all.documents.len());
            all.claims.extend(share.claims.into_iter().map(|(at, claims)| (first + at, claims)));
            all.documents = parallel::joined(all.documents, share.documents);
            all.pages.extend(share.pages);
            all.skipped.extend(share.skipped);
            all.digest = all.digest.wrapping_add(share.digest);
        }
        within_limit(all.documents.iter().map(|document| document.drafts.len()).sum())?;
        all.relate(files, places, host)?;
        Ok(all)
    }

    fn skip(&mut self, file: &Path, fault: Fault) {
        self.skipped.push(Origin::file(file).skipped(fault));
    }

    /// Returns how many notes it has.
    fn take(
        &mut self,
        file: &Path,
        bytes: Vec<u8>,
        modified: Timestamp,
        places: &Places,
        host: &Host,
    ) -> Result<usize, Fault> {
        let (text, stem) = (files::decoded(bytes)?, file.file_stem().unwrap_or_default().to_string_lossy());
        if let Some(day) = SourcePage::of_plain_day(file, &stem, &text) {
            self.pages.push(day);
            return Ok(0);
        }
        let mut document = Document {
            file: file.to_owned(),
            place: places.name(file),
            inside: places.inside(file),
            name: String::new(),
            qualifier: None,
            class: Sensitivity::Internal,
            modified: modified.max(Timestamp::UNIX_EPOCH).min(host.now()),
            fields: Fields::default(),
            is_partial: false,
            drafts: Vec::new(),
        };
        let is_graph = || text.trim_start().lines().next().is_some_and(starts_graph);
        if !files::is_markdown(file) && (files::has_extension(file, &["json", "jsonl"]) || is_graph()) {
            graph::read(&text, &mut document, self);
        } else {
            markdown::read(&text, &mut document, host, self)?;
        }
        if let Err(fault) = check_fields(&document) {
            self.claims.pop_if(|(at, _)| *at == self.documents.len());
            return Err(fault);
        }
        // A cut, or a title's steps side by side, can read as a credential that the whole did not have.
        let whole = text.trim();
        document.drafts.retain(|Draft { title, text, section, tags, .. }| {
            let parts = [title, text, section].into_iter().chain(tags);
            let secret = parts.filter(|part| *part != whole).find_map(secrets::find);
            secret.map(|secret| self.skip(file, Fault::secret(secret.kind))).is_none()
        });
        document.drafts.shrink_to_fit();
        Ok(self.documents.push_mut(document).drafts.len())
    }
}

fn within_limit(notes: usize) -> Result<()> {
    if notes > MAX_RECORDS { Err(Error::too_large("the source", MAX_RECORDS, "notes")) } else { Ok(()) }
}

/// Whether they can be stored, and would not hide their note.
fn check_fields(Document { place, fields, .. }: &Document) -> Result<(), Fault> {
    secrets::find(place).map_or(Ok(()), |secret| Err(Fault::secret(secret.kind)))?;
    let Fields { description, properties, given, .. } = fields;
    if description.is_none() && properties.is_empty() && given.tags.is_empty() {
        return Ok(());
    }
    let fields = serde_json::json!({ "description": description, "tags": given.tags, "properties": properties });
    let rules = Rules { max_bytes: MAX_FIELDS_BYTES, ..Rules::LENIENT };
    let stored = Concept::parse(Concept::compose(&mapping(fields), "").into_bytes(), "", rules);
    let secret = stored.map_err(|finding| Fault { line: None, ..finding.into() })?.secret();
    secret.map_or(Ok(()), |secret| Err(Fault::secret(secret.kind)))
}
