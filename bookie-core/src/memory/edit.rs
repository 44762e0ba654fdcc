//! Changes a note or a page. New words make a new version of a note; a pin, tags and the class do not.

use derive_setters::Setters;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Memory;
use super::choices::question_of;
use super::note::{MAX_TAGS, Note, Purpose, RememberRequest, checked_tags, is_derived, is_undated, verbatim_title};
use super::pages::{Page, checked_page_text};
use super::remember::{SaveStatus, Saved, Writer, check_current};
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::choice::Question;
use crate::format::concept::{Concept, plain_text};
use crate::format::edit::{self, Edit};
use crate::format::imported::ImportedFrom;
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::format::sync_key::Key;
use crate::index::entry::{Doc, TITLE_DASH, TITLE_QUOTE};
use crate::store::lock::WriteLock;
use crate::store::publish;
use crate::vault::read::{Opened, Selector};
use crate::vault::view::View;

/// Changes to one note or page. What is left out stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct EditRequest {
    /// The id of a current note or of a line, or `MEMORY.md`, or `global/MEMORY.md`.
    #[setters(skip)]
    pub id: String,
    /// The whole new text.
    pub text: Option<String>,
    /// A new title.
    pub title: Option<String>,
    /// A question for the owner, in place of the note's question or its answer. An empty one takes the question off.
    pub open_choice: Option<String>,
    /// Whether it is in every brief.
    pub pinned: Option<bool>,
    /// Labels to add.
    #[serde(default)]
    pub add_tags: Vec<String>,
    /// Labels to take off.
    #[serde(default)]
    pub remove_tags: Vec<String>,
    /// A new class.
    pub sensitivity: Option<Sensitivity>,
    /// The `sourceHash` from when it was read. The edit is refused if the file has changed since.
    pub revision: Option<String>,
    /// The name of the program that saves a new version.
    pub host: Option<String>,
}

impl EditRequest {
    /// No change, so far, to what has this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    fn changes_only_text(&self) -> bool {
        (&self.title, &self.open_choice, self.pinned, self.sensitivity) == (&None, &None, None, None)
            && self.add_tags.is_empty()
            && self.remove_tags.is_empty()
    }

    fn tags_of(&self, Opened { concept, .. }: &Opened) -> Result<Vec<String>> {
        let (added, removed) = (checked_tags(&self.add_tags)?, checked_tags(&self.remove_tags)?);
        let mut tags: Vec<String> = concept.tags().map(str::to_owned).collect();
        let before = tags.len();
        tags.extend(added.into_iter().filter(|tag| !concept.tags().any(|known| known == tag)));
        tags.retain(|tag| !removed.contains(tag));
        if tags.len() > MAX_TAGS.max(before) {
            return Err(Error::too_large("the note's list of tags", MAX_TAGS, "tags"));
        }
        Ok(tags)
    }
}

impl Memory {
    /// Changes a folder's or a global note, a `MEMORY.md` or one line. A note's new text, title or question saves a correction, which has a new UID and
    /// keeps all else. Any other change is made in the note's own file. The status is `already saved` if nothing changed.
    ///
    /// ```
    /// use bookie_core::EditRequest;
    /// # use bookie_core::{Memory, MemoryOptions};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// let old = memory.remember("The workshop is in room 4")?;
    /// let new = memory.edit(EditRequest::new(old.uid.as_str()).text("The workshop is in room 9"))?;
    ///
    /// assert_eq!(memory.search("workshop")?.results[0].excerpt, "The workshop is in room 9");
    /// assert_eq!(memory.read(old.uid)?.replaced_by, Some(new.uid));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`remember`](Self::remember), `conflict` when the file has changed since `revision`, and `invalid-input` for a
    /// team's record.
    pub fn edit(&self, request: EditRequest) -> Result<Saved> {
        if let Some(line) = self.line_named(&request.id)? {
            let text = request.text.as_ref().filter(|_| request.changes_only_text());
            return self.edit_line(line, text.ok_or_else(|| Error::input("a line has only a text; give its new one"))?);
        }
        let located = self.locate(&request.id)?;
        let memory = located.own("change its file in their vault, or forget it and save a note of your own")?;
        let page = Page::memory(Sensitivity::Internal);
        let is_memory_page = matches!(&located.selector, Selector::Path(path) if *path == page.path);
        if let Some(text) = request.text.as_ref().filter(|_| is_memory_page && request.changes_only_text()) {
            return memory.write_memory_page(text, request.revision.as_deref());
        }
        let (vault, code) = (located.vault()?, memory.standpoint().codebase());
        let (lock, mut view) = vault.view_to_write()?;
        view.check_against(&code);
        let old = view.open_as_owner(&located.selector)?;
        check_current(&old)?;
        check_revision(request.revision.as_deref(), Some(&old))?;
        if old.doc.facets.role.is_page() {
            if !request.changes_only_text() {
                return Err(Error::input("only the text of a page can be edited"));
            }
            let text = checked_page_text(request.text.as_deref().unwrap_or(old.concept.body()))?;
            return Page::of(&old.doc).save(&lock, &mut view, Some(&old), &text);
        }
        match self.new_version(&mut view, &request, &old)? {
            Some(note) => {
                let mut writer = Writer { lock: &lock, view: &mut view, host: self.host(), is_visible: &|_, _| true };
                Ok(writer.save(&note, Some(&old))?.0)
            }
            None => view.relabel(&lock, &old, &request, Vec::new()),
        }
    }

    /// `None` when its words stay.
    fn new_version(&self, view: &mut View, request: &EditRequest, old: &Opened) -> Result<Option<Note>> {
        if request.text.is_none() && request.title.is_none() && request.open_choice.is_none() {
            return Ok(None);
        }
        let Opened { doc: Doc { entry, facets, .. }, concept, .. } = old;
        let summary = Note::summary_of(concept);
        let own_title = next_title(concept, &summary, request.text.as_deref().unwrap_or(&summary));
        let draft = RememberRequest {
            title: request.title.clone().or(own_title),
            open_choice: request.open_choice.clone(),
            pinned: request.pinned,
            sensitivity: request.sensitivity,
            host: request.host.clone(),
            ..RememberRequest::new(request.text.as_ref().unwrap_or(&summary))
        };
        let mut note = Note::checked(draft, concept.bookie_text("delivered_url").map(str::to_owned), self.host())?;
        let (purpose, marked) = (Purpose::of(concept), Question::marked_in(&summary));
        note.purpose = match (request.open_choice.is_some(), note.purpose, purpose.clone()) {
            (true, Purpose::Choice(asked), _) => Purpose::Choice(view.asked_before(old, asked)),
            (true, _, Purpose::Choice(_)) => Purpose::Plain,
            // A question that was a sentence of the old text goes with that sentence.
            (_, new, Purpose::Choice(question)) if marked.as_ref() == Some(&question) => new,
            // One that was taken off stays off.
            (_, Purpose::Choice(question), Purpose::Plain) if marked.as_ref() == Some(&question) => Purpose::Plain,
            (_, new, Purpose::Plain) => new,
            (_, _, kept) => kept,
        };
        if (&note.summary, &*note.title, &note.purpose) == (&summary, concept.title(), &purpose) {
            return Ok(None);
        }
        // No model may see a note whose class is unknown, nor its correction.
        note.class = note.class.or(Some(Sensitivity::named(facets.class.as_deref())));
        note.tags = request.tags_of(old)?;
        note.at = Timestamp::from_millisecond(entry.at).ok().filter(|_| !is_undated(entry.at, entry.generated_at));
        match purpose {
            Purpose::Choice(_) => note.tags.retain(|tag| tag != Purpose::CHOICE_TAG),
            Purpose::Answer { .. } => note.tags.retain(|tag| tag != Purpose::ANSWER_TAG),
            Purpose::Plain => {}
        }
        Ok(Some(note))
    }
}

/// `None` for one that was made from the text. An imported note's may end in words of its text, which go with those.
fn next_title(note: &Concept, old: &str, new: &str) -> Option<String> {
    let (title, start) = (note.title(), verbatim_title(old));
    match title.strip_suffix(&start).filter(|_| !old.starts_with('#')) {
        _ if old == plain_text(new) => Some(title.to_owned()),
        _ if is_derived(title, old) => None,
        Some(context) if context.ends_with(TITLE_DASH) => Some([context, &verbatim_title(&plain_text(new))].concat()),
        _ if ImportedFrom::of(note).is_some() => title.split(TITLE_QUOTE).next().map(str::to_owned),
        _ => Some(title.to_owned()),
    }
}

pub(super) fn check_revision(revision: Option<&str>, now: Option<&Opened>) -> Result<()> {
    if revision.is_none_or(|revision| now.is_some_and(|now| now.doc.entry.hash.to_string() == revision)) {
        return Ok(());
    }
    Err(Error::new(ErrorCode::Conflict, "it has changed since it was read; look at it again"))
}

impl View<'_> {
    /// With the options that it had, if this note or the one that it answers asked it.
    fn asked_before(&mut self, note: &Opened, question: Question) -> Question {
        let earlier = note.doc.entry.corrects.iter().flat_map(|target| self.catalog().find(**target));
        let earlier = earlier.map(|(doc, _)| Selector::Path(doc.path.to_string())).next();
        let earlier = earlier.and_then(|selector| self.open_as_owner(&selector).ok());
        let mut asked = [note].into_iter().chain(&earlier).filter_map(|version| question_of(&version.concept));
        asked.find(|asked| asked.text == question.text).unwrap_or(question)
    }

    /// Changes the pin, the tags and the class in the note's own file, and so keeps its UID, date, conversation and answer.
    /// `edits` are made with them.
    pub(super) fn relabel(
        &mut self,
        lock: &WriteLock,
        note: &Opened,
        request: &EditRequest,
        edits: Vec<Edit>,
    ) -> Result<Saved> {
        let (saved, uid) = (self.write_labels(lock, note, request, edits)?, note.doc.entry.uid);
        let tags = [(&request.add_tags, true), (&request.remove_tags, false)];
        let tags = tags.into_iter().flat_map(|(tags, is_on)| tags.iter().map(move |tag| (Key::tag(uid, tag), is_on)));
        let narrowed =
            request.sensitivity.filter(|&class| class != Sensitivity::Internal).map(|_| (Key::Note(uid), false));
        self.note_acts(lock, tags.chain(request.pinned.map(|is_on| (Key::Pin(uid), is_on))).chain(narrowed))
            .map(|()| saved)
    }

    /// The same for a change that was made on another machine.
    pub(crate) fn write_labels(
        &mut self,
        lock: &WriteLock,
        note: &Opened,
        request: &EditRequest,
        mut edits: Vec<Edit>,
    ) -> Result<Saved> {
        let Opened { doc, concept, .. } = note;
        let (tags, class) = (request.tags_of(note)?, Sensitivity::named(concept.class()));
        let new_class = request.sensitivity.filter(|new| concept.class() != Some(new.as_str()));
        match tags.is_empty() {
            _ if concept.tags().eq(&tags) => {}
            true => edits.push(Edit::remove(["tags"])),
            false => edits.push(Edit::set(["tags"], json!(tags))),
        }
        let pinned = request.pinned.filter(|&pinned| pinned != doc.facets.is_pinned);
        edits.extend(pinned.map(|pinned| Edit::set(["bookie", "pinned"], pinned)));
        edits.extend(new_class.map(|new| Edit::set(["bookie", "sensitivity"], new.as_str())));
        let is_narrowed = new_class.is_some_and(|new| new > class) && doc.facets.kind == RecordType::Activity;
        if is_narrowed {
            // By this the guard withholds the lines that repeat it from the models that could see it.
            edits.push(Edit::set(["bookie", "saved_as"], doc.facets.saved_as.unwrap_or(class).as_str()));
        }
        if edits.is_empty() {
            return Ok(Saved::of(SaveStatus::AlreadySaved, doc));
        }
        let source = edit::apply(concept, &edits, None).map_err(Error::input)?;
        if let Some(new) = new_class.filter(|_| is_narrowed) {
            // The copies go first: once the class has changed, the same call again would do nothing.
            let copies = self.copies_wider_than(new, note)?;
            if !copies.is_empty() {
                self.supersede(lock, &copies, &doc.path)?;
            }
        }
        publish::replace_file(&self.root, &doc.path, source.as_bytes())
            .during("update the note", self.root.absolute(&doc.path))?;
        if new_class == Some(Sensitivity::Private) {
            self.purge_cache(vec![doc.path.clone()])?;
        }
        Ok(Saved::of(SaveStatus::Saved, doc))
    }
}
