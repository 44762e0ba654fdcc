//! Edits, forgets, restores and erases one line of the journal or of `MEMORY.md`.
//!
//! A forgotten line stays in its file, and is withheld by a [stand-in](super::stand_in).

use serde_json::json;

use super::Memory;
use super::note::{MAX_SUMMARY_BYTES, one_line};
use super::pages::Page;
use super::remember::{Saved, check_current};
use super::stand_in::StandIn;
use crate::error::{Error, ErrorCode, Result};
use crate::format::digest::Digest;
use crate::format::page::{bare, lines_and_headings_of, parts_of};
use crate::format::record::RecordType;
use crate::format::secrets;
use crate::format::sync_key::{Day, Key, Mark};
use crate::format::uid::{Uid, UidStart};
use crate::index::entry::{Doc, RecordRole};
use crate::recall::quotes;
use crate::vault::Vault;
use crate::vault::forget::{ControlStatus, Controlled};
use crate::vault::read::{Opened, Selector, ambiguous};
use crate::vault::withdrawn::ENTRY_ROLE;

const PREFIX: [u8; 3] = *b"LIN";

/// Follows from a line's text and its page, so it holds wherever in the page the line is moved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct LineId(pub Uid);

impl LineId {
    pub(super) fn of(page: &Doc, is_root: bool, line: &str) -> Self {
        Self::on_page(is_root, page.facets.class.as_deref(), &page.entry.title, line)
    }

    pub(crate) fn on_page(is_root: bool, class: Option<&str>, title: &str, line: &str) -> Self {
        let identity = json!([is_root, class, title, line]);
        Self(Uid::derived(PREFIX, Digest::of(identity.to_string())))
    }

    /// The UID of the record that says that it is forgotten.
    pub(crate) fn record(self) -> Uid {
        self.0.with_prefix(RecordType::Activity.uid_prefix())
    }
}

struct LocatedLine {
    vault: Vault,
    is_root: bool,
    /// The page and the line. `None` when only its record is left.
    line: Option<(Doc, String)>,
}

impl Memory {
    /// The result names the line by its new id.
    pub(super) fn edit_line(&self, id: LineId, text: &str) -> Result<Saved> {
        if text.len() > MAX_SUMMARY_BYTES {
            return Err(Error::too_large("the line", MAX_SUMMARY_BYTES, "bytes"));
        }
        secrets::refuse_new("text", text)?;
        let text = one_line(text);
        let LocatedLine { vault, is_root, line } = self.locate_line(id)?;
        let (lock, mut view) = vault.view_to_write()?;
        let is_forgotten = view.controls()?.forgets(id.record());
        let (page, old) = match line.filter(|_| !is_forgotten) {
            _ if text.is_empty() => {
                return Err(Error::input("the text is empty; to remove a line, forget or erase it"));
            }
            None => return Err(Error::new(ErrorCode::Conflict, "the line is forgotten; restore it first")),
            Some(line) => line,
        };
        let opened = view.open_as_owner(&Selector::Path(page.path.to_string()))?;
        check_current(&opened)?;
        let (new, lines) = (bare(&text), opened.concept.body().split_inclusive('\n'));
        if !lines.clone().any(|line| bare(line) == old) {
            return Err(Error::new(ErrorCode::Conflict, "the line has changed since it was read; look at it again"));
        }
        if new != old && lines.clone().any(|line| bare(line) == new) {
            return Err(Error::new(ErrorCode::Conflict, "the page has that line already"));
        }
        let edited = |line: &str| match line.rsplit_once(&old).filter(|_| bare(line) == old) {
            Some((marker, end)) => [marker, new, end].concat(),
            None => line.to_owned(),
        };
        let saved = Page::of(&page).save(&lock, &mut view, Some(&opened), &String::from_iter(lines.map(edited)))?;
        Ok(Saved { uid: LineId::of(&page, is_root, new).0.to_string(), ..saved })
    }

    pub(super) fn forget_line(&self, id: LineId, erases: bool, is_everywhere: bool) -> Result<Controlled> {
        let LocatedLine { vault, is_root, line } = self.locate_line(id)?;
        let (lock, mut view) = vault.view_to_write()?;
        let was_forgotten = view.controls()?.forgets(id.record()) && view.holds_uid(id.record());
        if let Some((page, text)) = &line {
            view.write_stand_in(&lock, &stand_in(id, page, text))?;
        }
        let done = |status| Controlled::new(status, id.0, line.as_ref().map_or("", |(page, _)| &page.path));
        if !erases {
            return Ok(done(if was_forgotten { ControlStatus::AlreadyForgotten } else { ControlStatus::Forgotten }));
        }
        view.rewrite_pages(&lock, |Opened { doc, concept, .. }| {
            concept.body().split_inclusive('\n').filter(|other| LineId::of(doc, is_root, bare(other)) != id).collect()
        })?;
        let key_of = |(page, text): &(Doc, String)| Key::Line(Day::starting(&page.entry.title), Mark::of(text));
        view.note_acts(&lock, line.iter().map(|line| (key_of(line), false)))?;
        drop((view, lock));

        if let Some(own) = self.vault()? {
            self.remove_dream_backup(&own.lock()?)?;
        }
        let record = vault.view()?.open_as_owner(&Selector::Uid(id.record()))?;
        if is_everywhere {
            self.remove_quotes(&super::quoting::quotes_of([&record]))?;
        }
        let sync_notice = self.root().filter(|_| is_root).as_ref().unwrap_or(self).sync_notice();
        Ok(Controlled { quoted_in: self.pages_quoting(&record)?, sync_notice, ..done(ControlStatus::Erased) })
    }

    pub(super) fn restore_line(&self, id: LineId) -> Result<Controlled> {
        let LocatedLine { vault, line, .. } = self.locate_line(id)?;
        let gone = || Error::new(ErrorCode::Conflict, "the line was erased, so there is no text to restore");
        let (page, _) = line.ok_or_else(gone)?;
        let (lock, view) = vault.view_to_write()?;
        let was_forgotten = view.remove_stand_in(&lock, id.record())?;
        let status = if was_forgotten { ControlStatus::Restored } else { ControlStatus::NotForgotten };
        Ok(Controlled::new(status, id.0, &page.path))
    }

    /// `None` for an id that does not start with `LIN-`.
    pub(super) fn line_named(&self, id: &str) -> Result<Option<LineId>> {
        let (id, is_line) = (id.trim(), |start: &str| start.eq_ignore_ascii_case("LIN-"));
        let Some(start) = UidStart::parse(id).filter(|_| id.get(..4).is_some_and(is_line)) else { return Ok(None) };
        if let Some(whole) = Uid::parse(id) {
            return Ok(Some(LineId(whole)));
        }
        let ids = self.lines()?.passages.into_iter().filter_map(|line| Uid::parse(&line.id));
        match ids.filter(|&id| start.starts(id)).collect::<Vec<_>>()[..] {
            [only] => Ok(Some(LineId(only))),
            [] => Err(Selector::Start(start).not_found()),
            _ => Err(ambiguous(&Selector::Start(start))),
        }
    }

    fn locate_line(&self, id: LineId) -> Result<LocatedLine> {
        for (memory, is_root) in self.and_root() {
            let Some(vault) = memory.vault()? else { continue };
            let mut view = vault.view()?;
            let line = view.all_pages()?.into_iter().find_map(|Opened { doc, concept, .. }| {
                let text = lines_and_headings_of(concept.body())
                    .find(|line| LineId::of(&doc, is_root, line) == id)?
                    .to_owned();
                Some((doc, text))
            });
            if line.is_some() || view.holds_uid(id.record()) {
                drop(view);
                return Ok(LocatedLine { vault, is_root, line });
            }
        }
        Err(Error::new(ErrorCode::NotFound, format!("no line has the id {}; an edit gives a line a new one", id.0)))
    }
}

fn stand_in<'a>(id: LineId, page: &'a Doc, text: &str) -> StandIn<'a> {
    StandIn {
        uid: id.record(),
        of: id.0,
        title: "Forgotten line",
        class: page.facets.class.as_deref(),
        role: (page.facets.role == RecordRole::Journal).then_some(ENTRY_ROLE),
        hashes: parts_of(text).into_iter().flat_map(quotes::of_text).chain([quotes::of_line(page, text)]).collect(),
    }
}
