//! Reads a Markdown file.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag};
use regex::{Captures, Regex};
use serde_json::Value;

use super::super::document::Document;
use super::super::kind::{self, Kind};
use super::drafts::{self, Cuts};
use super::frontmatter::{Frontmatter, is_among};
use super::split::{Layout, SECTION_BYTES};
use super::{Reading, dates, decisions, fields, pattern, secret_lines};
use crate::format::concept::plain_text;
use crate::format::{excerpt, grammar, path};
use crate::host::Host;
use crate::index::entry::{TITLE_DASH, TITLE_QUOTE};
use crate::memory::note::{MAX_SUMMARY_BYTES, MAX_TITLE_BYTES, one_line};
use crate::transfer::import::files;
use crate::transfer::import::haul::{Fault, UNKNOWN_CLASS, line_at};

pub(super) fn read(whole: &str, document: &mut Document, host: &Host, reading: &mut Reading) -> Result<(), Fault> {
    let (file, kind) = (document.file.clone(), Kind::of(&document.file));
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let mut front = Frontmatter::of(whole);
    let is_known = |value: &Value| value.is_null() || is_among(value, &["public", "internal", "local", "private"]);
    if !front.fields.get("sensitivity").is_none_or(is_known) {
        let line = front.written("sensitivity").map(|(byte, _)| line_at(whole, byte));
        reading.skip(&file, Fault { line, reason: UNKNOWN_CLASS.into() });
    }
    // Of the whole text, since the line that names a class may be one that goes.
    document.class = front.take_class(whole)?;
    let text = secret_lines::without(whole, |fault| reading.skip(&file, fault))?;
    let has_lost_lines = matches!(text, Cow::Owned(_));
    if has_lost_lines {
        front = Frontmatter::of(&text);
        front.take_class(&text)?;
    }
    let fields = fields::take(&mut front, (document, kind), host, |front, key, reason| {
        reading.skip(&file, Fault { line: front.written(key).map(|(byte, _)| line_at(&text, byte)), reason });
    });
    document.fields = fields;

    let written = plain_text(&text[front.body_start..]);
    let body = for_a_reader(&written, kind, &file);
    let layout = Layout::of(&body);
    document.name = name_of(&mut front, &layout, &stem);
    let is_index = body.len() < written.len() || stem.eq_ignore_ascii_case("memory");
    let only_headings = layout.headings.iter().map(|heading| body[heading.bytes.clone()].trim().len()).sum::<usize>()
        >= body.lines().map(|line| line.trim().len()).sum();
    let is_template =
        kind == Kind::Decision && stem.to_lowercase().contains("template") && decisions::number_of(&file) < Some(1);
    if is_template || (only_headings && (is_index || has_lost_lines) && front.fields.is_empty()) {
        return Ok(());
    }

    let in_front = front.text("status");
    let status = in_front.as_deref().or_else(|| decisions::stated("status", &body, &layout));
    let is_decision = status.is_some() && (kind == Kind::Decision || decisions::looks_like_one(&file, &layout));
    if let Some(status) = status.filter(|_| is_decision || in_front.is_some()) {
        document.fields.status = decisions::status_in(status, is_decision);
    }
    if is_decision {
        reading.claims.push((reading.documents.len(), decisions::claims(&front, &body)));
    }
    if let Some(date) = decisions::stated("date", &body, &layout).filter(|_| document.fields.date.is_none()) {
        document.fields.date = dates::parse(date, host);
        if document.fields.date.is_none() && is_decision {
            let line = text.find(date).map(|byte| line_at(&text, byte));
            reading.skip(&file, Fault { line, reason: fields::without_date("date") });
        }
    }
    let in_name = || dates::parse(stem.get(..10).filter(|day| grammar::is_date(day))?, host);
    document.fields.date = document.fields.date.take().or_else(in_name);

    let cuts = match kind {
        _ if is_decision => Cuts::Over(MAX_SUMMARY_BYTES),
        Kind::Rule => Cuts::Over(SECTION_BYTES),
        Kind::Instructions | Kind::MemoryBank => Cuts::AtEveryHeading,
        _ => Cuts::WhereNeeded,
    };
    let title = if kind == Kind::Instructions { title_of_instructions(document, &stem) } else { document.name.clone() };
    let body = if body.is_empty() { document.fields.description.clone().unwrap_or_default() } else { body };
    document.drafts = drafts::of(&body, &layout, &title, cuts);
    drafts::lead_with(&mut document.drafts, &title, &fields::said_by(&front.fields, body.is_empty()));
    document.fields.properties = front.fields;
    drafts::find_lines(&mut document.drafts, &text);
    // An excerpt of a long record would show its context, where the options that were turned down are.
    if let Some((first, outcome)) =
        document.drafts.first_mut().zip(is_decision.then(|| decisions::outcome(&body, &layout)).flatten())
    {
        let start = excerpt::prefix(&first.title, MAX_TITLE_BYTES / 2);
        first.title = format!("{start}{TITLE_QUOTE}{outcome}”");
    }
    if document.drafts.is_empty() && !is_index && !has_lost_lines {
        reading.skip(&file, Fault::new("it has no text"));
    }
    Ok(())
}

pub(super) fn name_of(front: &mut Frontmatter, layout: &Layout, stem: &str) -> String {
    let named = front.take_text("title").or_else(|| front.take_text("name"));
    let names = named.into_iter().chain(layout.top().map(|top| top.text.clone())).chain([one_line(stem)]);
    names.into_iter().find(|name| !name.is_empty()).unwrap_or_else(|| "Note".to_owned())
}

/// Its folder, since every such file has one of a few names. The file's name would anchor the note to the file.
fn title_of_instructions(Document { place, inside, name, .. }: &Document, stem: &str) -> String {
    let folder = kind::folder_ruled_by(inside.as_ref().unwrap_or(place)).trim_end_matches('/');
    let folder = if inside.is_some() { folder } else { path::split(folder).1.trim_start_matches('~') };
    let steps = [folder, name].into_iter().filter(|step| !step.is_empty() && *step != stem);
    Some(Vec::from_iter(steps).join(TITLE_DASH)).filter(|title| !title.is_empty()).unwrap_or("Instructions".into())
}

/// Without what is there for a host or a maintainer: an index's pointers, `@file` lines, comments, and the file's name as its heading.
fn for_a_reader(body: &str, kind: Kind, file: &Path) -> String {
    static POINTER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?im)^[-*+] +\[[^\]\n]*\]\(([^):\n]+\.md)\)(?: *[-–—:].*| *)(?:\n|\z)"));
    static FOR_A_HOST: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?im)\A# +[a-z.]+\.md *$|^@\S+\.md *$"));
    match kind {
        Kind::Instructions | Kind::Rule => plain_text(&FOR_A_HOST.replace_all(&without_comments(body), "")),
        _ if files::name(file).eq_ignore_ascii_case("memory.md") => {
            let kept = |pointer: &Captures| {
                if file.with_file_name(&pointer[1]).is_file() { "" } else { &pointer[0] }.to_owned()
            };
            plain_text(&POINTER.replace_all(body, kept))
        }
        _ => body.to_owned(),
    }
}

/// Claude Code keeps these from its model, so people write there what is not for one.
fn without_comments(body: &str) -> String {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<!--.*?-->"));
    let (mut kept, mut start) = (String::new(), 0);
    for (_, block) in Parser::new(body).into_offset_iter().filter(|(event, _)| *event == Event::Start(Tag::HtmlBlock)) {
        kept.extend([&body[start..block.start], &COMMENT.replace_all(&body[block.clone()], "")]);
        start = block.end;
    }
    plain_text(&(kept + &body[start..]))
}
