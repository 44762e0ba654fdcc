//! Architecture decision records, in Nygard's style and in MADR's: their status, and what supersedes what.

use std::path::Path;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;
use serde_json::Value;

use super::super::document::{Document, Status};
use super::frontmatter::Frontmatter;
use super::pattern;
use super::split::Layout;
use crate::format::record::items;
use crate::format::{excerpt, grammar};
use crate::memory::note::one_line;

/// A field of the text stands near its top.
const HEAD_BYTES: usize = 1_000;

/// Such as `Date: …`, `* **Status:** …` or a table's row.
static FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?im)^[ \t>*_+|-]*(date|status)[*_ ]*[:|][*_ ]*(\S.*)$"));
/// adr-tools has written it with a c.
static SUPERSESSION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?im)(?:^|[,;.(] *)[ \t>*_+-]*super[sc]ede(s|d[ _-]?by)\b(.*)$"));
/// Such as `ADR-7`, `[7. Title]`, `0007-title.md` or a bare `7`, and no day of a month.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)adr[-_ ]?(\d{1,8})\b|\[(\d{1,8})[.:\]]|\b(\d{1,8})[-_][^\s)]*\.md|^[\s:*_#]*(\d{1,8})(?:[.:]|\s*$)")
});
/// A shorter record is shown whole.
const SHOWN_BYTES: usize = 700;
const MAX_OUTCOME_BYTES: usize = 120;

/// The value of such a field, or else the section with that heading.
pub(super) fn stated<'a>(name: &str, body: &'a str, layout: &Layout) -> Option<&'a str> {
    let head = &body[..body.floor_char_boundary(HEAD_BYTES)];
    let lines = head.lines().filter(|line| line.contains([':', '|']));
    let field = lines.filter_map(|line| FIELD.captures(line)).find(|field| field[1].eq_ignore_ascii_case(name));
    field.and_then(|field| Some(field.get(2)?.as_str())).or_else(|| {
        let at = layout.headings.iter().position(|it| it.text.trim_end_matches(':').eq_ignore_ascii_case(name))?;
        let (start, next) = (layout.headings[at].bytes.end, layout.headings.get(at + 1));
        Some(body[start..next.map_or(body.len(), |next| next.bytes.start)].trim())
    })
}

/// The start of what a long record says under "Decision".
pub(super) fn outcome(body: &str, layout: &Layout) -> Option<String> {
    let mut names = ["decision outcome", "decision"].into_iter().filter(|_| body.len() > SHOWN_BYTES);
    let first = one_line(names.find_map(|name| stated(name, body, layout))?.split("\n\n").next()?);
    let kept = &first[excerpt::whole_words_around(&first, 0..0, MAX_OUTCOME_BYTES)];
    (!kept.is_empty()).then(|| [kept, if kept.len() < first.len() { "…" } else { "" }].concat())
}

/// The number that a file's name starts with, as in `0007-…` or `ADR-7-…`.
pub(super) fn number_of(file: &Path) -> Option<u32> {
    let stem = file.file_stem()?.to_str()?.to_lowercase();
    let start = stem.trim_start_matches("adr").trim_start_matches(['-', '_', ' ']);
    let digits = start.split(['-', '_', ' ', '.']).next();
    digits.filter(|_| !stem.get(..10).is_some_and(grammar::is_date))?.parse().ok()
}

/// For a file outside a folder of decisions, which has a status.
pub(super) fn looks_like_one(file: &Path, layout: &Layout) -> bool {
    let has_heading = |start: &str| layout.headings.iter().any(|it| it.text.to_lowercase().starts_with(start));
    has_heading("decision") && (has_heading("context") || number_of(file).is_some())
}

/// A note of any kind can be a draft or deprecated, but "rejected" may be said of a job application.
pub(super) fn status_in(written: &str, is_decision: bool) -> Status {
    // What is struck through is over.
    let written = &String::from_iter(written.split("~~").step_by(2));
    let first = written.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default();
    match &*first.to_lowercase() {
        "superseded" | "superceded" if !written.to_lowercase().contains("in part") => Status::Superseded,
        _ if SUPERSESSION.captures_iter(written).any(|found| found[1].len() > 1) => Status::Superseded,
        "draft" => Status::Draft,
        "proposed" if is_decision => Status::Draft,
        "deprecated" => Status::Deprecated,
        "rejected" | "withdrawn" | "obsolete" if is_decision => Status::Deprecated,
        _ => Status::Stable,
    }
}

/// The words after a "supersedes", or after a "superseded by".
pub(super) struct Claim {
    is_newer: bool,
    other: String,
}

pub(super) fn claims(front: &Frontmatter, body: &str) -> Vec<Claim> {
    let fields = front.fields.iter().filter(|(key, _)| key.starts_with("super") || *key == "status");
    let spelled = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let values = fields.flat_map(|(key, value)| items(Some(value)).chain([value]).map(move |it| (key, spelled(it))));
    let lines = values.map(|(key, value)| if key == "status" { value + "\n" } else { format!("{key}: {value}\n") });
    let text = String::from_iter(lines.chain([body.to_owned()])).to_lowercase();
    SUPERSESSION.captures_iter(&text).map(|it| Claim { is_newer: it[1].len() == 1, other: it[2].to_owned() }).collect()
}

/// It is enough that one of the two says so. `claims` are by a document's place among `documents`.
pub(super) fn supersede(documents: &mut [Document], claims: &[(usize, Vec<Claim>)]) {
    let key = |file: &Path, number: u32| (file.parent().map(Path::to_owned), number);
    let numbered =
        claims.iter().filter_map(|&(at, _)| Some((key(&documents[at].file, number_of(&documents[at].file)?), at)));
    let numbered: HashMap<_, usize> = numbered.collect();
    for (own, Claim { is_newer, other }) in claims.iter().flat_map(|(at, all)| all.iter().map(move |it| (*at, it))) {
        let numbers = NUMBER
            .captures_iter(other)
            .filter_map(|found| found.iter().skip(1).flatten().next()?.as_str().parse().ok());
        let others = Vec::from_iter(numbers.filter_map(|number| numbered.get(&key(&documents[own].file, number))));
        for &other in others.into_iter().filter(|&&other| other != own) {
            let (newer, older) = if *is_newer { (own, other) } else { (other, own) };
            // A proposal supersedes nothing yet, and one that was turned down never did.
            if !is_newer || matches!(documents[newer].fields.status, Status::Stable | Status::Superseded) {
                documents[older].fields.status = Status::Superseded;
                for (from, field, to) in [(older, "superseded_by", newer), (newer, "supersedes", older)] {
                    let name = documents[to].name.clone();
                    documents[from].fields.properties.entry(field).or_insert(name.into());
                }
            }
        }
    }
}
