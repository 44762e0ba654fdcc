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
mod secret_lines;
mod split;

use std::path::{Path, PathBuf};

use cap_std::fs::Dir;
use foldhash::HashMap;
use jiff::Timestamp;
use regex::Regex;
use xxhash_rust::xxh3::xxh3_64;

use self::decisions::Claim;
use self::frontmatter::{Frontmatter, is_among};
pub(in crate::transfer::import) use self::graph::starts_graph;
use super::document::{Document, Draft, Fields};
use super::kind::{self, Kind};
use super::places::Places;
use crate::cancel::CancelToken;
use crate::code::codebase::key;
use crate::error::{Error, Result};
use crate::format::concept::{Concept, Rules};
use crate::format::sensitivity::Sensitivity;
use crate::format::yaml::mapping;
use crate::format::{path, secrets};
use crate::host::Host;
use crate::store::parallel;
use crate::store::root::{ReadFailure, open_any_file, read_opened};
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

/// Of the files' paths and bytes.
pub(super) fn digest_of(files: &[PathBuf], cancel: &CancelToken) -> Result<u64> {
    let shares = parallel::in_shares(files, |share| {
        let mut opener = Opener::default();
        share.iter().try_for_each(|file| cancel.check().map(|()| drop(opener.read(file)))).map(|()| opener.digest)
    });
    shares.into_iter().try_fold(0, |sum: u64, digest| Ok(sum.wrapping_add(digest?)))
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
        if let ([only], [_]) = (files, &all.claims[..]) {
            all.add_decisions_beside(only, places, host)?;
        }
        decisions::supersede(&mut all.documents, &all.claims);
        all.documents.truncate(files.len());
        all.leave_out_navigation();
        tell_apart(&mut all.documents);
        Ok(all)
    }

    /// A later record may be the only one to say that this one is superseded.
    fn add_decisions_beside(&mut self, file: &Path, places: &Places, host: &Host) -> Result<()> {
        let (siblings, named) = (files::children(file.parent().unwrap_or(file))?, self.skipped.len());
        for other in
            siblings.iter().filter(|it| *it != file && files::is_markdown(it) && decisions::number_of(it).is_some())
        {
            let _ =
                Opener::default().read(other).map(|(bytes, modified)| self.take(other, bytes, modified, places, host));
        }
        self.skipped.truncate(named);
        self.has_read_more = true;
        Ok(())
    }

    /// In an OKF bundle every file has a `type`, but for `index.md` and `log.md`, which only repeat the others.
    fn leave_out_navigation(&mut self) {
        let is_typed = |it: &Document| it.fields.properties.contains_key("type");
        let is_reserved = |it: &Document| path::is_reserved(&it.place.to_lowercase()) && !is_typed(it);
        let is_declared = self.documents.iter().any(|it| it.fields.properties.contains_key("okf_version"));
        let lists_links = |it: &Document| {
            let lines = it
                .drafts
                .iter()
                .flat_map(|draft| draft.text.lines())
                .filter(|line| !line.is_empty() && !line.starts_with('#'));
            lines.map(|line| if line.contains(".md)") || line.contains("/)") { 1 } else { -1 }).sum::<i64>() > 0
        };
        let is_bundle = self.documents.iter().any(is_typed)
            && self.documents.iter().all(|it| is_typed(it) || is_reserved(it))
            && self.documents.iter().any(|it| is_reserved(it) && lists_links(it));
        let mut reserved = self.documents.iter_mut().filter(|it| (is_declared || is_bundle) && is_reserved(it));
        let Some(first) = reserved.next() else { return };
        reserved.for_each(|it| it.drafts.clear());
        first.drafts.clear();
        self.skipped
            .push(Origin::file(&first.file).because("in an OKF bundle, each index.md and log.md is only navigation"));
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

/// Gives files of one name the part of their folders' paths in which those differ.
fn tell_apart(documents: &mut [Document]) {
    let mut by_name: HashMap<&str, Vec<(usize, Vec<&str>)>> = HashMap::default();
    let named =
        documents.iter().enumerate().filter(|(_, it)| !it.name.is_empty() && Kind::of(&it.file) != Kind::Instructions);
    named.for_each(|(at, it)| {
        by_name.entry(&it.name).or_default().push((at, path::split(&it.place).0.split('/').collect()))
    });
    let qualifiers = by_name.values().filter(|same| same.len() > 1).flat_map(|same| {
        let in_common =
            |(_, folders): &(usize, Vec<&str>)| folders.iter().zip(&same[0].1).take_while(|(a, b)| a == b).count();
        let shared = same.iter().map(in_common).min().unwrap_or_default();
        same.iter().map(move |(at, folders)| (*at, folders[shared..].join("/")))
    });
    for (at, folder) in Vec::from_iter(qualifiers) {
        documents[at].qualifier = Some(folder).filter(|folder| !folder.is_empty());
    }
}

/// Reads many files, keeping the last one's folder open for its siblings.
#[derive(Default)]
struct Opener<'a> {
    last_folder: Option<(&'a Path, Dir)>,
    digest: u64,
}

impl<'a> Opener<'a> {
    fn read(&mut self, file: &'a Path) -> Result<(Vec<u8>, Timestamp), ReadFailure> {
        let read = self.open_and_read(file);
        let bytes = read.as_ref().ok().map(|(bytes, _)| xxh3_64(bytes));
        self.digest = self.digest.wrapping_add(key((file.as_os_str(), bytes)));
        read
    }

    fn open_and_read(&mut self, file: &'a Path) -> Result<(Vec<u8>, Timestamp), ReadFailure> {
        let (folder, name) = file.parent().zip(file.file_name()).ok_or(ReadFailure::Unsafe)?;
        let dir = match &mut self.last_folder {
            Some((open, dir)) if open.as_os_str() == folder.as_os_str() => dir,
            last => &last.insert((folder, Dir::open_ambient_dir(folder, cap_std::ambient_authority())?)).1,
        };
        let (opened, metadata) = open_any_file(dir, name.as_ref())?;
        let modified = metadata.modified().ok().and_then(|time| Timestamp::try_from(time.into_std()).ok());
        Ok((read_opened(&opened, &metadata, MAX_FILE_BYTES)?.bytes, modified.unwrap_or(Timestamp::MAX)))
    }
}
