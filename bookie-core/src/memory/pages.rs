//! The Documents that a memory keeps up by itself: `MEMORY.md` and the journal's days. Each class has its own.

use serde_json::json;

use super::Memory;
use super::edit::check_revision;
use super::home::PROJECT_PATH;
use super::remember::{SaveStatus, Saved};
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::concept::{Concept, plain_text};
use crate::format::digest::Digest;
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::format::{limits, path, secrets};
use crate::host::Host;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, RecordRole};
use crate::store::lock::WriteLock;
use crate::store::publish::{self, Staged};
use crate::vault::read::{Opened, Selector};
use crate::vault::scaffold::{ACTOR, NewRecord};
use crate::vault::view::View;

/// A day's file is left for the next well before the format's limit.
const FULL_DAY_BYTES: usize = 512 << 10;

pub(crate) struct Page {
    pub path: String,
    pub title: String,
    pub role: RecordRole,
    pub class: Sensitivity,
    /// For a new day of the journal: the minutes by which its times are ahead of UTC.
    utc_offset: Option<i16>,
}

pub(crate) enum PageState {
    Absent,
    Present(Box<Opened>),
    /// Something is at the path that is broken, forgotten, of another class, or holds a secret.
    Unusable,
}

impl PageState {
    pub(crate) fn opened(&self) -> Option<&Opened> {
        if let Self::Present(opened) = self { Some(opened) } else { None }
    }

    pub(crate) fn hash(&self) -> Option<Digest> {
        self.opened().map(|opened| opened.doc.entry.hash)
    }
}

impl Page {
    pub(crate) fn named(stem: &str, title: &str, role: RecordRole, class: Sensitivity) -> Self {
        let suffix = if class == Sensitivity::Internal { String::new() } else { format!(".{class}") };
        Self {
            path: format!("{}/{stem}{suffix}.md", path::split(PROJECT_PATH).0),
            title: title.to_owned(),
            role,
            class,
            utc_offset: None,
        }
    }

    pub(crate) fn memory(class: Sensitivity) -> Self {
        Self::named("MEMORY", "Memory", RecordRole::Memory, class)
    }

    pub(super) fn of(Doc { path, facets, entry }: &Doc) -> Self {
        let (class, title) = (Sensitivity::named(facets.class.as_deref()), entry.title.to_string());
        Self { path: path.to_string(), title, role: facets.role, class, utc_offset: entry.utc_offset }
    }

    /// As [`write`](Self::write), for a text of the owner's.
    pub(super) fn save(&self, lock: &WriteLock, view: &mut View, old: Option<&Opened>, body: &str) -> Result<Saved> {
        if let Some(old) = old.filter(|old| plain_text(old.concept.body()) == plain_text(body)) {
            return Ok(Saved::of(SaveStatus::AlreadySaved, &old.doc));
        }
        self.write(lock, view, view.host, old, body)?;
        view.reread(vec![self.path.as_str().into()])?;
        Ok(Saved::of(SaveStatus::Saved, &view.open_as_owner(&Selector::Path(self.path.clone()))?.doc))
    }

    /// A day's file that cannot be added to must not block an entry, so the day goes on in another. It does so
    /// in another time zone too, so that the times of one file compare.
    pub(crate) fn day_with_room(
        view: &mut View,
        date: &str,
        utc_offset: Option<i16>,
        class: Sensitivity,
        bytes: usize,
    ) -> Result<(Self, PageState)> {
        let (mut stem, mut part) = (format!("daily/{date}"), 1);
        loop {
            let page = Self { utc_offset, ..Self::named(&stem, date, RecordRole::Journal, class) };
            match page.look(view)? {
                PageState::Unusable => {}
                PageState::Present(day) if day.concept.source().len() + bytes > FULL_DAY_BYTES => {}
                PageState::Present(day) if day.doc.entry.utc_offset.zip(utc_offset).is_some_and(|(a, b)| a != b) => {}
                state => return Ok((page, state)),
            }
            part += 1;
            stem = format!("daily/{date}-{part}");
        }
    }

    pub(crate) fn look(&self, view: &mut View) -> Result<PageState> {
        Ok(match view.open(&Selector::Path(self.path.clone()), &|_, _| true)? {
            Some(opened) => {
                let facets = &opened.doc.facets;
                let is_ours = facets.role == self.role
                    && facets.class.as_deref() == Some(self.class.as_str())
                    && facets.project.as_deref() == Some(PROJECT_PATH);
                if is_ours && self.gives_way(opened.standing) {
                    PageState::Absent
                } else if is_ours && opened.standing == Standing::Current && !facets.has_secret && !facets.is_excluded()
                {
                    PageState::Present(opened.into())
                } else {
                    PageState::Unusable
                }
            }
            None if view.root.stat(&self.path).is_ok() => PageState::Unusable,
            None => PageState::Absent,
        })
    }

    /// A forgotten `MEMORY.md` leaves its name to a new one. It stays forgotten under another, since that goes by its UID.
    fn gives_way(&self, standing: Standing) -> bool {
        self.role == RecordRole::Memory && standing == Standing::Forgotten
    }

    /// As [`look`](Self::look), for a write that would replace the whole text.
    pub(crate) fn usable(&self, view: &mut View) -> Result<PageState> {
        match self.look(view)? {
            PageState::Unusable => {
                let file = view.root.absolute(&self.path);
                let message = format!(
                    "{} is broken, of another class or holds a credential; mend it or move it away",
                    file.display()
                );
                Err(Error::new(ErrorCode::Conflict, message))
            }
            state => Ok(state),
        }
    }

    /// Gives the page this body, unless someone has edited it since `old` was read. Returns the file's hash.
    pub(crate) fn write(
        &self,
        _: &WriteLock,
        view: &View,
        host: &Host,
        old: Option<&Opened>,
        body: &str,
    ) -> Result<Digest> {
        let source = match old {
            Some(Opened { concept, .. }) if concept.yaml().contains("\r\n") => {
                concept.recompose(concept.yaml(), Some(&body.replace("\r\n", "\n").replace('\n', "\r\n")))
            }
            Some(Opened { concept, .. }) => concept.recompose(concept.yaml(), Some(body)),
            None => self.first_source(host, body),
        };
        if source.len() > limits::CONCEPT_BYTES {
            return Err(Error::too_large(&self.path, limits::CONCEPT_BYTES, "bytes"));
        }
        // Parts that are harmless alone can read as a credential once joined, and that would hide the whole page.
        secrets::refuse("text", body)?;
        let (root, file) = (&view.root, self.path.as_str());
        let staged = publish::create_folders(root, path::split(file).0)
            .and_then(|()| Staged::write(root, file, source.as_bytes()));
        let mut staged = staged.during("write", root.absolute(file))?;
        if view.catalog().at_path(file).is_some_and(|(_, standing)| self.gives_way(standing)) {
            let aside = root.free_path(&format!("{}-forgotten.md", file.trim_end_matches(".md")));
            publish::rename(root, file, &aside).during("rename", root.absolute(file))?;
        }
        // Editors take no lock, so look once more.
        if root.read(file, limits::CONCEPT_BYTES).ok().map(|now| Digest::of(now.bytes))
            != old.map(|old| old.doc.entry.hash)
        {
            return Err(Error::new(
                ErrorCode::Conflict,
                format!("{} was edited just now; try again", root.absolute(file).display()),
            ));
        }
        let renamed = if old.is_some() { staged.rename_over(file) } else { staged.rename_new(file) };
        renamed.and_then(|()| staged.commit()).during("write", root.absolute(file))?;
        Ok(Digest::of(source))
    }

    fn first_source(&self, host: &Host, body: &str) -> String {
        let now = host.now();
        let record = NewRecord {
            kind: RecordType::Document,
            uid: Uid::random(RecordType::Document.uid_prefix(), now),
            title: &self.title,
            project: Some(PROJECT_PATH),
            class: Some(self.class.as_str()),
            actor: ACTOR,
            at: now.as_millisecond(),
            generated_at: now.as_millisecond(),
        };
        let mut frontmatter = record.frontmatter();
        frontmatter["bookie"]["role"] = json!(if self.role == RecordRole::Journal { "journal" } else { "memory" });
        if let Some(minutes) = self.utc_offset {
            frontmatter["bookie"]["utc_offset"] = json!(minutes);
        }
        Concept::compose(&frontmatter, body)
    }
}

/// New text for a `MEMORY.md`.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize, schemars::JsonSchema, derive_setters::Setters)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RewriteRequest {
    /// The whole body.
    #[setters(skip)]
    pub text: String,
    /// Writes the root memory, which every folder's sessions see.
    #[serde(default)]
    pub root: bool,
}

impl RewriteRequest {
    /// This text for the memory's own file.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), root: false }
    }
}

from_text!(RewriteRequest);

/// A `MEMORY.md` that was written.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Rewritten {
    /// Its absolute path, for editing by hand.
    pub file: String,
}

impl Memory {
    /// Replaces the text of `MEMORY.md`, which every brief starts with, or makes the file.
    ///
    /// # Errors
    /// `secret-detected` or `too-large` for the text, and `conflict` when the file is broken or of another class.
    pub fn rewrite(&self, request: impl Into<RewriteRequest>) -> Result<Rewritten> {
        let RewriteRequest { text, root } = request.into();
        self.vault()?;
        let memory = if root { self.root_or_refuse()? } else { self.clone() };
        let Saved { path, .. } = memory.write_memory_page(&text, None)?;
        Ok(Rewritten {
            file: crate::store::root::below(memory.vault_or_create()?.root(), &path).to_string_lossy().into_owned(),
        })
    }

    pub(super) fn write_memory_page(&self, text: &str, revision: Option<&str>) -> Result<Saved> {
        let text = checked_page_text(text)?;
        let (vault, page) = (self.vault_or_create()?, Page::memory(Sensitivity::Internal));
        let (lock, mut view) = vault.view_to_write()?;
        let state = page.usable(&mut view)?;
        check_revision(revision, state.opened())?;
        page.save(&lock, &mut view, state.opened(), &text)
    }
}

pub(super) fn checked_page_text(text: &str) -> Result<String> {
    if text.len() > limits::CONCEPT_BYTES / 2 {
        return Err(Error::too_large("the text", limits::CONCEPT_BYTES / 2, "bytes"));
    }
    secrets::refuse_new("text", text).map(|()| format!("{}\n", text.trim_start_matches('\u{feff}').trim()))
}
