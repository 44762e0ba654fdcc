//! Forgets, restores and erases one line of the journal or of `MEMORY.md`.
//!
//! A forgotten line stays in its file. It is withheld by a record like an erased note's, which has only hashes of it,
//! so that links, imports and older versions of Bookie carry it along as they do any forgotten note.

use serde_json::json;

use super::Memory;
use super::erase::mark_erased;
use super::home::PROJECT_PATH;
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::concept::Concept;
use crate::format::digest::Digest;
use crate::format::page::{bare, lines_and_headings_of, parts_of};
use crate::format::path;
use crate::format::record::RecordType;
use crate::format::uid::Uid;
use crate::index::entry::{Doc, RecordRole, Target, text_key};
use crate::recall::quotes;
use crate::store::lock::WriteLock;
use crate::store::publish;
use crate::vault::Vault;
use crate::vault::forget::{ControlStatus, Controlled};
use crate::vault::read::{Opened, Selector};
use crate::vault::scaffold::{ACTOR, NewRecord};
use crate::vault::view::View;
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

    pub(super) fn parse(id: &str) -> Option<Self> {
        Uid::parse(id.trim()).filter(|uid| uid.prefix() == PREFIX).map(Self)
    }

    /// The UID of the record that says that it is forgotten.
    pub(crate) fn record(self) -> Uid {
        self.0.with_prefix(RecordType::Activity.uid_prefix())
    }
}

struct Located {
    vault: Vault,
    is_root: bool,
    /// The page and the line. `None` when only its record is left.
    line: Option<(Doc, String)>,
}

impl Memory {
    pub(super) fn forget_line(&self, id: LineId, erases: bool, is_everywhere: bool) -> Result<Controlled> {
        let Located { vault, is_root, line } = self.locate_line(id)?;
        let (lock, mut view) = vault.view_to_write()?;
        let was_forgotten = view.controls()?.forgets(id.record()) && view.holds_uid(id.record());
        if let Some((page, text)) = line.as_ref().filter(|_| !was_forgotten) {
            self.write_line_record(&lock, &view, id, page, text)?;
        }
        let done = |status| Controlled::new(status, id.0, line.as_ref().map_or("", |(page, _)| &page.path));
        if !erases {
            return Ok(done(if was_forgotten { ControlStatus::AlreadyForgotten } else { ControlStatus::Forgotten }));
        }
        view.rewrite_pages(&lock, |Opened { doc, concept, .. }| {
            concept.body().split_inclusive('\n').filter(|other| LineId::of(doc, is_root, bare(other)) != id).collect()
        })?;
        drop((view, lock));

        if let Some(own) = self.vault()? {
            self.remove_dream_backup(&own.lock()?)?;
        }
        let record = vault.view()?.open_as_owner(&Selector::Uid(id.record()))?;
        if is_everywhere {
            self.remove_quotes(&super::quoting::quotes_of([&record]))?;
        }
        let holder = if is_root { self.root().unwrap_or_else(|| self.clone()) } else { self.clone() };
        Ok(Controlled { quoted_in: holder.pages_quoting(&mut vault.view()?, &record)?, ..done(ControlStatus::Erased) })
    }

    pub(super) fn restore_line(&self, id: LineId) -> Result<Controlled> {
        let Located { vault, line, .. } = self.locate_line(id)?;
        let gone = || Error::new(ErrorCode::Conflict, "the line was erased, so there is no text to restore");
        let (page, _) = line.ok_or_else(gone)?;
        let (lock, view) = vault.view_to_write()?;
        if !view.controls()?.forgets(id.record()) {
            return Ok(Controlled::new(ControlStatus::NotForgotten, id.0, &page.path));
        }
        // The record goes first: without its control it would be recalled as a note.
        for (record, _) in view.catalog().find(Target::Uid(id.record())) {
            publish::remove_file(&view.root, &record.path).during("delete", view.root.absolute(&record.path))?;
        }
        view.remove_forgets(&lock, &[id.record()])?;
        Ok(Controlled::new(ControlStatus::Restored, id.0, &page.path))
    }

    fn locate_line(&self, id: LineId) -> Result<Located> {
        for (memory, is_root) in [(self.clone(), false)].into_iter().chain(self.root().map(|root| (root, true))) {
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
                return Ok(Located { vault, is_root, line });
            }
        }
        Err(Error::new(ErrorCode::NotFound, format!("no line has the id {}; an edit gives a line a new one", id.0)))
    }

    /// The control goes first, so that the record is never current.
    fn write_line_record(&self, lock: &WriteLock, view: &View, id: LineId, page: &Doc, text: &str) -> Result<()> {
        let (uid, now) = (id.record(), self.host().now().as_millisecond());
        if !view.controls()?.forgets(uid) {
            view.add_controls(lock, vec![view.control(uid, &page.facets, None)?])?;
        }
        let record = NewRecord {
            kind: RecordType::Activity,
            uid,
            title: "Forgotten line",
            project: Some(PROJECT_PATH),
            class: page.facets.class.as_deref(),
            actor: ACTOR,
            at: now,
            generated_at: now,
        };
        let mut frontmatter = record.frontmatter();
        let hashes: Vec<u64> =
            parts_of(text).into_iter().flat_map(quotes::of_text).chain([quotes::of_line(page, text)]).collect();
        // Not the text's own key, by which an import would take a note with the same words for erased.
        mark_erased(&mut frontmatter, text_key(&uid.to_string()), &hashes);
        if page.facets.role == RecordRole::Journal {
            frontmatter["bookie"]["role"] = json!(ENTRY_ROLE);
        }
        let folder = format!("{}/forgotten", path::split(PROJECT_PATH).0);
        let file = format!("{folder}/{}.md", id.0.to_string().to_lowercase());
        publish::create_folders(&view.root, &folder)
            .and_then(|()| publish::replace_file(&view.root, &file, Concept::compose(&frontmatter, "").as_bytes()))
            .during("write", view.root.absolute(&file))
    }
}
