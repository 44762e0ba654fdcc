//! Reads Markdown files as notes.

use std::path::Path;

use jiff::Timestamp;
use pulldown_cmark::HeadingLevel;
use serde_json::json;

use super::files::{self, Listing};
use super::frontmatter::{Frontmatter, is_among};
use super::haul::{Fault, Haul, Origin};
use super::pages::SourcePage;
use super::{ImportSource, locate, split, stored};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::format::concept::{Concept, Rules, plain_text};
use crate::format::digest::Digest;
use crate::format::record::RecordType;
use crate::format::uid::Uid;
use crate::format::{excerpt, grammar, path, secrets};
use crate::host::Host;
use crate::memory::home::PROJECT_PATH;
use crate::memory::new_note::NewNote;
use crate::memory::note::{MAX_TAG_BYTES, MAX_TAGS, MAX_TITLE_BYTES, Note, one_line};
use crate::vault::scaffold::{ACTOR, NewRecord};

const MAX_FILE_BYTES: usize = 8 << 20;
const DATE_KEYS: [&str; 5] = ["date", "created", "created_at", "date created", "at"];

pub(super) fn read(path: &Path, host: &Host, cancel: &CancelToken) -> Result<Haul> {
    let mut haul = Haul::new(ImportSource::Markdown);
    let found = if path.is_dir() { markdown_below(path, &mut haul, cancel)? } else { vec![path.to_owned()] };
    let vault = path.ancestors().skip(1).find(|folder| locate::is_vault(folder));
    cancel.start_stage(found.len());
    for file in &found {
        cancel.next_file()?;
        // Alone, a record does not say whether it was corrected or forgotten.
        let notes = match vault.filter(|_| stored::concept_at(file).is_ok()) {
            Some(vault) => Err(Fault::new(format!("it is a record of the vault {}; import that", vault.display()))),
            None => notes_in(file, host, &mut haul),
        };
        match notes {
            Ok(notes) => notes
                .into_iter()
                .try_for_each(|(path, note)| haul.take(Origin::file(file), &path, path.clone(), note))?,
            Err(fault) => haul.skip(file, fault),
        }
    }
    Ok(haul)
}

fn markdown_below(folder: &Path, haul: &mut Haul, cancel: &CancelToken) -> Result<Vec<std::path::PathBuf>> {
    let is_hidden = |path: &str| path::split(path).1.starts_with('.') || path.ends_with("/node_modules");
    let listing = Listing::of_source(folder, is_hidden, cancel)?;
    let vaults: Vec<&str> = listing.files.iter().filter_map(|file| file.strip_suffix(path::MANIFEST)).collect();
    for vault in &vaults {
        haul.skip(&files::below(folder, vault), Fault::new("it is a Bookie vault; import it by itself"));
    }
    let plain = listing.files.iter().filter(|file| !vaults.iter().any(|vault| path::is_below(file, vault)));
    let (markdown, others): (Vec<_>, Vec<_>) = plain.partition(|file| files::is_markdown(file));
    match others[..] {
        [] => {}
        [only] => haul.skip(&files::below(folder, only), Fault::new("it is not Markdown")),
        [first, ..] => haul.skip(
            folder,
            Fault::new(format!("{} files in it are not Markdown, such as {}", others.len(), &first[1..])),
        ),
    }
    for (path, fault) in listing.refused {
        haul.skip(&files::below(folder, &path), fault);
    }
    Ok(markdown.into_iter().map(|file| files::below(folder, file)).collect())
}

/// Each with its path. A journal's day, and fields that cannot be used, go straight to `haul`.
fn notes_in(file: &Path, host: &Host, haul: &mut Haul) -> Result<Vec<(String, Concept)>, Fault> {
    let text = files::text(file, MAX_FILE_BYTES)?;
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    if let Some(day) = SourcePage::of_plain_day(file, &stem, &text) {
        haul.pages.push(day);
        return Ok(Vec::new());
    }
    // The whole file, because a cut could hide a credential from the scan.
    Fault::unless_clean(secrets::find_new(&text, String::new), &text)?;
    let mut front = Frontmatter::of(&text);
    let is_known =
        |value: &serde_json::Value| value.is_null() || is_among(value, &["public", "internal", "local", "private"]);
    let names_unknown_class = !front.fields.get("sensitivity").is_none_or(is_known);
    let class = front.take_class(&text)?;
    let description = front.take_text("description");
    let written = Some(plain_text(&text[front.body_start..])).filter(|body| !body.is_empty());
    let body = written.or(description.clone()).ok_or_else(|| Fault::new("it has no text"))?;
    if stem == "MEMORY" && ["# Memory", "# Project Memory"].contains(&body.as_str()) {
        return Ok(Vec::new());
    }

    let headings = split::headings(&body);
    let is_only_top = headings.iter().filter(|heading| heading.level == HeadingLevel::H1).count() == 1;
    let top = headings.first().filter(|first| first.bytes.start == 0 && first.level == HeadingLevel::H1 && is_only_top);
    let named = front.take_text("title").or_else(|| front.take_text("name"));
    let titles = named.into_iter().chain(top.map(|top| one_line(&top.text))).chain([one_line(&stem)]);
    let title = titles.into_iter().find(|title| !title.is_empty()).unwrap_or_else(|| "Note".to_owned());

    let mut leave_out = |key: &str, front: &Frontmatter, reason: String| {
        let line = front.written(key).map(|(byte, _)| super::haul::line_at(&text, byte));
        haul.skip(file, Fault { line, reason });
    };
    if names_unknown_class {
        let reason = "the note was taken as private, which no search shows, because a memory has no such class";
        leave_out("sensitivity", &front, reason.to_owned());
    }
    let mut tags = front.take_tags();
    front.keep_numbers_as_written();
    if tags.len() > MAX_TAGS || tags.iter().any(|tag| tag.len() > MAX_TAG_BYTES) {
        leave_out("tags", &front, format!("the note was taken with at most {MAX_TAGS} tags of {MAX_TAG_BYTES} bytes"));
        tags = tags.into_iter().filter(|tag| tag.len() <= MAX_TAG_BYTES).take(MAX_TAGS).collect();
    }
    let stated: Vec<_> = DATE_KEYS.into_iter().filter_map(|key| Some((key, front.text(key)?))).collect();
    let stated = stated.into_iter().find_map(|(key, date)| match host.parse_time(key, &iso_spelling(&date)) {
        Ok(at) => front.fields.shift_remove(key).map(|_| (date, at)),
        Err(_) => {
            let reason = format!("the note was taken without this {key}, which is not written like 2031-04-11");
            leave_out(key, &front, reason);
            None
        }
    });
    let in_name = stem.get(..10).filter(|day| grammar::is_date(day));
    let date = stated.or_else(|| Some((in_name?.to_owned(), host.parse_time("date", in_name?).ok()?)));
    let modified = file.metadata().and_then(|metadata| metadata.modified()).ok();
    let modified = modified.and_then(|time| Timestamp::try_from(time).ok()).unwrap_or(Timestamp::MAX);
    let modified = modified.max(Timestamp::UNIX_EPOCH).min(host.now());
    let at = date.as_ref().map_or(modified, |(_, at)| *at);
    let is_pinned = front.fields.shift_remove("pinned").is_some_and(|value| is_among(&value, &["true", "yes", "on"]));

    let mut notes = Vec::new();
    for (index, part) in (0..).zip(split::parts(&body, &headings)) {
        let heading = part.heading.map(one_line).filter(|heading| !heading.is_empty() && *heading != title);
        // Not a colon, which would make a credential of "Password" and "Rotation2031".
        let own_title = heading.map_or(title.clone(), |heading| format!("{title} — {heading}"));
        let number = if part.number > 1 { format!(" ({})", part.number) } else { String::new() };
        let own_title = format!("{}{number}", excerpt::prefix(&own_title, MAX_TITLE_BYTES - number.len()));
        let note = Note { summary: plain_text(part.text), title: own_title, ..Note::default() };
        // Nothing of the file's place or time, so that a copy of it is the same note on any machine.
        let identity = json!(["markdown", note.title, note.summary, date.as_ref().map(|(written, _)| written)]);
        let uid = Uid::derived(RecordType::Activity.uid_prefix(), Digest::of(identity.to_string()));
        let record = NewRecord {
            kind: RecordType::Activity,
            uid,
            title: &note.title,
            project: Some(PROJECT_PATH),
            class: Some(class.as_str()),
            actor: ACTOR,
            at: at.as_millisecond(),
            generated_at: modified.as_millisecond() + index,
        };
        let mut fields = record.frontmatter();
        if !tags.is_empty() {
            fields.shift_insert(2, "tags".into(), json!(tags));
        }
        if index == 0 {
            fields.extend(description.iter().map(|text| ("description".into(), json!(text))));
            fields.extend((!front.fields.is_empty()).then(|| ("properties".into(), json!(front.fields))));
            if is_pinned {
                fields["bookie"]["pinned"] = json!(true);
            }
        }
        let path = NewNote { note: &note, class, replaced: None }.path(uid, host.local(at).date());
        let source = Concept::compose(&fields, &format!("{}\n", note.summary));
        let concept = Concept::parse(source.into_bytes(), &path, Rules::LENIENT)
            .map_err(|finding| Fault { line: None, ..finding.into() })?;
        if let Some(secret) = concept.secret() {
            return Err(Fault::secret(secret.kind));
        }
        notes.push((path, concept));
    }
    Ok(notes)
}

/// Also takes `2031/04/11`, a link to a daily note, and a space before the offset.
fn iso_spelling(date: &str) -> String {
    let date = date.trim_matches(['[', ']']).replace(" +", "+").replace(" -", "-");
    let (day, time) = date.split_at(date.floor_char_boundary(10));
    format!("{}{time}", day.replace(['/', '.'], "-"))
}
