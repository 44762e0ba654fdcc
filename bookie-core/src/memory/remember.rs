//! Saves a note once, however often it is asked to.

use schemars::JsonSchema;
use serde::Serialize;

use super::Memory;
use super::new_note::NewNote;
use super::note::{MAX_TITLE_BYTES, Note, RememberRequest, SAVING_MILLIS};
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::grammar::timestamp_text;
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::format::{excerpt, path};
use crate::host::Host;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets};
use crate::index::visible::Visibility;
use crate::recall::policy::Policy;
use crate::recall::recall;
use crate::store::lock::WriteLock;
use crate::store::{parallel, publish};
use crate::vault::meaning::understood;
use crate::vault::read::Opened;
use crate::vault::sources::Scope;
use crate::vault::view::View;

const MAX_SIMILAR: usize = 3;

named_enum! {
    /// What a save did.
    pub enum SaveStatus {
        /// A new note was written.
        Saved = "saved",
        /// A current note says the same. Any new tags, pin, files or expiry were added to it.
        AlreadySaved = "already saved",
    }
}

/// Another note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct NoteLink {
    /// Its UID.
    pub uid: String,
    /// Its title.
    pub title: String,
    /// Its time, in UTC.
    pub at: String,
}

impl NoteLink {
    pub(crate) fn of(Doc { entry, .. }: &Doc) -> Self {
        let title = excerpt::prefix(&entry.title, MAX_TITLE_BYTES).to_owned();
        Self { uid: entry.uid.to_string(), title, at: timestamp_text(entry.at) }
    }
}

/// The outcome of a save.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Saved {
    /// Whether a note was written.
    pub status: SaveStatus,
    /// The note's UID.
    pub uid: String,
    /// The note's path in the vault.
    pub path: String,
    /// Up to three current notes on the same subject, in case one of them is now out of date.
    pub similar: Vec<NoteLink>,
}

impl Saved {
    pub(super) fn of(status: SaveStatus, doc: &Doc) -> Self {
        Self { status, uid: doc.entry.uid.to_string(), path: doc.path.to_string(), similar: Vec::new() }
    }
}

impl Memory {
    /// Saves a note durably. Saving the same note again writes no second one.
    ///
    /// ```
    /// use bookie_core::RememberRequest;
    /// # use bookie_core::{Memory, MemoryOptions};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// let old = memory.remember("The workshop is in room 4")?;
    /// let new = memory.remember(RememberRequest::new("The workshop is in room 9").replaces(old.uid))?;
    ///
    /// let found = memory.search("workshop")?;
    /// assert_eq!(found.results.len(), 1);
    /// assert_eq!(found.results[0].info.uid, new.uid);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// `invalid-input`, `too-large` or `secret-detected` for the request; `not-found` or `conflict` when `replaces`
    /// names no current note; `locked`; `io`. In each case nothing is saved.
    pub fn remember(&self, request: impl Into<RememberRequest>) -> Result<Saved> {
        let request = request.into();
        let (is_global, replaces, files) = (request.global, request.replaces.clone(), request.files.clone());
        let mut note = Note::checked(request, None, self.host())?;
        self.vault()?;
        let replaces = replaces.map(|id| self.locate(&id)).transpose()?;
        let memory = match &replaces {
            Some(old) => {
                let holder = old.own("save your note without replaces, and both are recalled")?;
                old.vault().map(|_| holder.clone())?
            }
            None if is_global => self.root_or_refuse()?,
            None => self.clone(),
        };
        if is_global && memory.scope() != Scope::Global {
            return Err(Error::input(
                "a global note cannot replace a folder's; save it without replaces, then forget that one",
            ));
        }
        let standpoint = memory.standpoint();
        note.files = standpoint.given(&files)?;
        memory.saving(|lock, view| {
            view.check_against(&standpoint.clone().codebase());
            let replaced = replaces.as_ref().map(|old| view.open_as_owner(&old.selector)).transpose()?;
            let mut writer = Writer { lock, view, host: self.host(), is_visible: &|_, _| true };
            Ok(writer.save(&note, replaced.as_ref())?.0)
        })
    }
}

pub(crate) struct Writer<'a, 'v> {
    pub lock: &'a WriteLock,
    pub view: &'a mut View<'v>,
    pub host: &'a Host,
    /// The notes that the caller may know of.
    pub is_visible: Visibility<'a>,
}

impl Writer<'_, '_> {
    /// Also returns the similar notes as the catalog has them.
    pub(crate) fn save(&mut self, note: &Note, replaced: Option<&Opened>) -> Result<(Saved, Vec<Doc>)> {
        self.view.controls()?;
        let inherited = replaced.and_then(|old| old.doc.facets.class.as_deref()?.parse().ok());
        let class = note.class.or(inherited).unwrap_or(Sensitivity::Internal);
        let new = NewNote { note, class, replaced: replaced.map(|old| &old.doc) };

        let first_try = self.first_try(&new)?;
        let (mut saved, mut similar) = self.write_once(&new, replaced, first_try.as_ref())?;
        similar.retain(|doc| first_try.as_ref().is_none_or(|first| first.path != doc.path));
        similar.truncate(MAX_SIMILAR);
        // These would pass for current here, and need no correction.
        similar.retain(|doc| !doc.is_outdated(self.host));
        saved.similar = similar.iter().map(NoteLink::of).collect();
        let narrowed = self.wider_copies(&new, replaced)?;
        if !narrowed.is_empty() {
            let copies: Vec<Doc> =
                first_try.into_iter().filter(|first| !narrowed.iter().any(|copy| copy.path == first.path)).collect();
            self.view.supersede(self.lock, &[copies, narrowed].concat(), &saved.path)?;
        } else if let Some(first) = first_try {
            // The correction is safe. Without this its text is merely recalled twice.
            let _ = self.view.supersede(self.lock, &[first], &saved.path);
        }
        self.view.embed_saved(&saved.path, self.is_visible);
        Ok((saved, similar))
    }

    /// When a correction moves a note's text to a narrower class, the copies that would keep it in the wider one.
    fn wider_copies(&mut self, new: &NewNote, replaced: Option<&Opened>) -> Result<Vec<Doc>> {
        let is_wider = |doc: &Doc| Sensitivity::named(doc.facets.class.as_deref()) < new.class;
        let key = Note::key(&new.note.summary, new.note.url.as_deref());
        let Some(old) = replaced.filter(|old| is_wider(&old.doc) && Note::key_of(&old.concept) == Some(key)) else {
            return Ok(Vec::new());
        };
        let mut copies = self.view.copies_wider_than(new.class, old)?;
        copies.retain(|copy| (self.is_visible)(&copy.facets, Standing::Current));
        Ok(copies)
    }

    /// With the notes that are similar, if it writes one.
    fn write_once(
        &mut self,
        new: &NewNote,
        replaced: Option<&Opened>,
        first_try: Option<&Doc>,
    ) -> Result<(Saved, Vec<Doc>)> {
        let (note, mut attempt) = (new.note, 0);
        let uid = loop {
            let uid = new.uid(&self.view.manifest.vault_uid, attempt);
            if let Some(existing) = self.same_note(uid, new)? {
                return Ok((self.repeat(&existing, note)?, Vec::new()));
            }
            if !self.view.catalog().is_retired(uid) && !self.view.holds_uid(uid) {
                break uid;
            }
            attempt += 1;
        };
        if let Some(twin) = self.twin(new, first_try)? {
            return Ok((self.repeat(&twin, note)?, Vec::new()));
        }
        // Only now, so that repeating a correction is `already saved` and not a conflict.
        replaced.map(check_replaceable).transpose()?;

        let now = self.host.now();
        let at = note.at.unwrap_or(now);
        let latest = self.view.catalog().latest_generated_at(now.as_millisecond() + SAVING_MILLIS / 2);
        let generated_at = now.as_millisecond().max(latest + 1);
        // A file that was broken by hand may sit there, with a UID that can no longer be read.
        let path = self.view.root.free_path(&new.path(uid, self.host.local(at).date()));
        let source = new.source(uid, at.as_millisecond(), generated_at, &self.view.conditions_for(note, replaced));
        // Parts that are harmless alone can read as a credential once joined, which would hide the note.
        crate::format::secrets::refuse("note", &note.body())?;
        let admits = offers(self.is_visible);
        let question = understood(&note.summary, &mut [(&mut *self.view, &admits)]);
        let (root, sources) = (&self.view.root, [self.view.visible(admits)]);
        let write = || {
            publish::create_folders(root, path::split(&path).0)?;
            publish::create_file(root, &path, source.as_bytes())
        };
        let known = new.replaced.map_or(&[][..], std::slice::from_ref);
        // The search takes about as long as the wait for the disk.
        let (written, ranking) = parallel::beside(write, || recall(&question, &sources, &Policy::similar(known)));
        written.during("save the note", root.absolute(&path))?;
        let saved = Saved { status: SaveStatus::Saved, uid: uid.to_string(), path, similar: Vec::new() };
        Ok((saved, ranking.top.into_iter().map(|found| found.doc).collect()))
    }
}

/// Admits the notes that a new one may be a repeat or a correction of.
pub(super) fn offers(is_visible: Visibility<'_>) -> impl Fn(&Facets, Standing) -> bool {
    move |facets, standing| {
        standing == Standing::Current
            && facets.kind == RecordType::Activity
            && !facets.is_excluded()
            && is_visible(facets, standing)
    }
}

fn check_replaceable(old: &Opened) -> Result<()> {
    let uid = old.doc.entry.uid;
    if old.doc.facets.kind != RecordType::Activity
        || old.doc.facets.project.as_deref() != Some(super::home::PROJECT_PATH)
    {
        return Err(Error::input(format!("{uid} is not a note, so a note cannot replace it")));
    }
    check_current(old)
}

pub(super) fn check_current(old: &Opened) -> Result<()> {
    let uid = old.doc.entry.uid;
    match old.standing {
        Standing::Current => Ok(()),
        Standing::Corrected | Standing::Superseded => Err(Error::new(
            ErrorCode::Conflict,
            format!("{uid} was replaced already; search for the current note and change that"),
        )),
        Standing::Forgotten => {
            Err(Error::new(ErrorCode::Conflict, format!("{uid} is forgotten; restore it first, or save a new note")))
        }
    }
}
