//! The notes that 0.1.0 makes of a file. They do not say where they came from, so they are known by their UIDs.

use std::path::Path;

use super::super::document::{Draft, first_uid};
use super::fields::FIRST_DATE_KEYS;
use super::frontmatter::Frontmatter;
use super::split::{self, Layout, SECTION_BYTES};
use super::{MAX_FILE_BYTES, dates, drafts, markdown};
use crate::format::concept::plain_text;
use crate::format::grammar;
use crate::format::uid::Uid;
use crate::host::Host;
use crate::index::entry::TITLE_DASH;
use crate::transfer::import::files;

pub(in super::super) struct FirstNotes {
    /// As it was written.
    pub date: Option<String>,
    pub notes: Vec<(Uid, Draft)>,
}

pub(in super::super) fn notes_of(file: &Path, host: &Host) -> Option<FirstNotes> {
    let (text, stem) = (files::text(file, MAX_FILE_BYTES).ok()?, file.file_stem()?.to_string_lossy());
    let mut front = Frontmatter::of(&text);
    let body = Some(plain_text(&text[front.body_start..])).filter(|body| !body.is_empty());
    let body = body.or_else(|| front.text("description"))?;
    let layout = Layout::of(&body);
    let name = markdown::name_of(&mut front, &layout, &stem);
    let mut stated = FIRST_DATE_KEYS.into_iter().filter_map(|key| front.text(key));
    let date = stated.find(|date| host.parse_time("date", &dates::iso_spelling(date)).is_ok());
    let date = date.or_else(|| stem.get(..10).filter(|day| grammar::is_date(day)).map(str::to_owned));

    let mut notes = Vec::new();
    for section in split::sections(&body, &layout.headings, &|bytes, _| bytes.len() > SECTION_BYTES) {
        let own = section.path.last().map(|heading| &heading.text).filter(|own| !own.is_empty() && **own != name);
        let title = own.map_or_else(|| name.clone(), |own| [&name, TITLE_DASH, own].concat());
        for (piece, number) in split::pieces(&body[section.bytes.clone()]) {
            let draft = drafts::numbered(&drafts::name_of(&section, &layout), &title, piece, &number);
            notes.push((first_uid(&draft.title, &draft.text, date.as_deref()), draft));
        }
    }
    Some(FirstNotes { date, notes })
}
