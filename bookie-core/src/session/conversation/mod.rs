//! For a host that can add text to a conversation but not take any back: it reports events, and is given only what is new.

mod arrivals;
mod changes;
mod stored;
mod turn;

use std::path::PathBuf;

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::changes::SeenNote;
use self::turn::{SAVE_REQUEST, Turn};
use super::brief::RECALLED_PREAMBLE;
use super::brief::layout::{Block, Section};
use super::brief::notes::Asked;
use super::{Session, Views};
use crate::config::destination::Destination;
use crate::format::digest::Digest;
use crate::format::uid::Uid;
use crate::guard::prose::{BriefPart, Briefing};
use crate::guard::refusal::Stop;
use crate::guard::release::{Provenance, Unreleased};
use crate::guard::source::Looker;
use crate::guard::{Ticket, output};
use crate::index::entry::text_key;
use crate::memory::activity::ActivityKind;
use crate::recall::policy::Policy;
use crate::vault::Vault;

/// What a prompt or a file may add, where the host could take more.
const PROMPT_BYTES: usize = 4_000;
const FILE_BYTES: usize = 2_000;
/// Older texts are withheld on replay.
const MAX_RELEASED: usize = 1_000;

named_enum! {
    /// What has happened in a conversation.
    pub enum EventKind {
        /// It starts, or is resumed.
        Start = "start",
        /// The model has lost what it was shown, because the history was compacted or cleared.
        Compaction = "compaction",
        /// The user has sent a message.
        Prompt = "prompt",
        /// The model has read files.
        Read = "read",
        /// The model has changed files. With no `files`, it counts for the turn and gives no text.
        Edit = "edit",
        /// The model has saved a note or a journal entry through another session.
        Save = "save",
        /// The model is about to end its turn.
        TurnEnd = "turn-end",
    }
}

/// Something that has happened in a conversation.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[setters(into)]
#[non_exhaustive]
pub struct ConversationEvent {
    /// What it was.
    #[setters(skip)]
    pub kind: EventKind,
    /// For `prompt`: the user's message. It is not stored.
    #[serde(default)]
    pub prompt: String,
    /// For `read` and `edit`: the files, absolute or from the session's `cwd`. The first 16 count.
    #[serde(default)]
    pub files: Vec<PathBuf>,
    /// For `save`: what the tool answered. The [activity](crate::Memory::activity) takes the note's UID from it.
    #[serde(default)]
    pub result: String,
}

impl ConversationEvent {
    /// An event with no prompt and no files.
    pub fn new(kind: EventKind) -> Self {
        Self { kind, prompt: String::new(), files: Vec::new(), result: String::new() }
    }

    /// Hosts wrap a result in their own ways, so it is searched and not parsed. A note's own UID comes first.
    fn saved(&self) -> Option<(ActivityKind, Option<Uid>)> {
        let mut words = self.result.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        words.find_map(|word| match word {
            "date" => Some((ActivityKind::Journaled, None)),
            _ => Some((ActivityKind::Saved, Some(Uid::parse(word)?))),
        })
    }
}

/// What a conversation was shown, as ids and digests.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Conversation {
    /// Of its file.
    version: u64,
    /// The model lacks the opening, so the next event that can carry text gives it.
    is_opening_owed: bool,
    /// False when its start was missed, as when memory was off then. A prompt makes up for that.
    has_started: bool,
    /// The key of each line that it has, of an opening or a page.
    lines: Vec<u64>,
    notes: Vec<SeenNote>,
    /// Stands for the records as they were when it was last told of every change to those notes.
    told_of: Option<u64>,
    /// Each text that it was given, oldest first.
    released: Vec<(Digest, Provenance)>,
    /// The teams' newest records, as far as it knows.
    team: Vec<Uid>,
    turn: Turn,
    /// The key of each warning that the user was given, and that still holds.
    warned: Vec<u64>,
}

impl Session {
    /// Reports an event, and gives the text to add for the model at `destination`: the standing brief at a start, the
    /// notes on a prompt or a file that it has not seen, corrections to those that it has, or a request to save.
    ///
    /// It cannot fail: the text is then empty, and [`status`](Self::status) has the cause.
    ///
    /// ```
    /// use bookie_core::{ConversationEvent, EventKind};
    /// # use bookie_core::{Destination, Memory, MemoryOptions, SessionOptions};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// # let model = Destination::opaque("my model");
    /// let session = memory.session(SessionOptions::new(&model))?;
    /// session.observe(ConversationEvent::new(EventKind::Start), &model);
    /// memory.remember("The workshop is in room 9")?;
    ///
    /// let asked = ConversationEvent::new(EventKind::Prompt).prompt("Which room is the workshop in?");
    /// assert!(session.observe(asked.clone(), &model).text().contains("room 9"));
    /// assert!(session.observe(asked, &model).text().is_empty(), "the model has that note already");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn observe(&self, event: ConversationEvent, destination: &Destination) -> Briefing {
        self.unasked(destination, |ticket| {
            if matches!(event.kind, EventKind::Start | EventKind::Compaction) {
                // Stored first, so that the opening still comes if the host gives up on this call.
                self.change_conversation(|conversation| {
                    conversation.owe_opening(event.kind == EventKind::Compaction);
                    Ok(())
                })?;
            }
            self.change_conversation(|conversation| self.follow(ticket, &event, conversation))
        })
    }

    fn follow(
        &self,
        ticket: Ticket,
        event: &ConversationEvent,
        conversation: &mut Conversation,
    ) -> Result<Briefing, Stop> {
        let vaults = |source| self.vault_of(source);
        // An opening lists titles, which are not read again as a hit is.
        let is_under_way = self.shared.keeps_conversation && conversation.has_started && !conversation.is_opening_owed;
        let look: Looker = if is_under_way { Vault::glance } else { Vault::view };
        let blocks = match event.kind {
            EventKind::Compaction => return Ok(Briefing::default()),
            EventKind::Save => {
                conversation.turn.note_save();
                self.log(event.saved());
                return Ok(Briefing::default());
            }
            // It only counts for the turn, as a subagent's edit does for its parent, who cannot be given text then.
            EventKind::Edit if event.files.is_empty() => {
                let mark = self.with_own_views(look, |views| Ok(turn::mark(views)))?;
                conversation.turn.note_edit(|| mark);
                return Ok(Briefing::default());
            }
            // Some hosts send the request back as if the user had typed it.
            EventKind::Prompt if event.prompt.contains(SAVE_REQUEST) => return Ok(Briefing::default()),
            EventKind::TurnEnd => {
                let may_save = self.memory().is_some() && self.check_summaries().is_ok();
                let asks =
                    may_save && conversation.turn.end(|| self.with_own_views(look, |views| Ok(turn::mark(views))))?;
                let text = if asks { SAVE_REQUEST } else { "" };
                return self.guard().release_briefing(ticket, &vaults, &Provenance::default(), text.into(), 0);
            }
            _ => self.with_views_for(&event.prompt, look, |views| self.news(views, event, conversation))?,
        };
        let mut provenance = Provenance::default();
        blocks.iter().for_each(|block| provenance.extend(&block.provenance()));
        let texts: Vec<String> = blocks.iter().map(Block::text).collect();
        let sections = blocks.iter().flat_map(|block| &block.sections);
        let recalled =
            sections.filter(|section| section.part == BriefPart::Recalled).map(|section| section.lines.len());
        self.log_local_text(provenance.is_restricted)?;
        let mut briefing =
            self.guard().release_briefing(ticket, &vaults, &provenance, texts.join("\n"), recalled.sum())?;
        self.log_shown(
            &blocks,
            if event.kind == EventKind::Prompt { ActivityKind::Prompt } else { ActivityKind::File },
        );
        if !texts.is_empty() {
            conversation.note_release(briefing.text(), provenance);
        }
        let warnings = self.shared.state.lock().warnings.clone();
        let before = std::mem::replace(&mut conversation.warned, warnings.iter().map(|it| text_key(it)).collect());
        briefing.warnings = warnings.into_iter().filter(|warning| !before.contains(&text_key(warning))).collect();
        Ok(briefing)
    }

    /// What the conversation lacks. It is then taken to have it.
    fn news(
        &self,
        views: &mut Views,
        event: &ConversationEvent,
        conversation: &mut Conversation,
    ) -> Result<Vec<Block>, Stop> {
        match event.kind {
            EventKind::Prompt => {
                if !conversation.has_started {
                    conversation.owe_opening(false);
                }
                conversation.turn.begin(turn::mark(views));
            }
            EventKind::Edit => conversation.turn.note_edit(|| turn::mark(views)),
            _ => {}
        }
        let whole = self.shared.host.max_text_bytes;
        let is_on_files = matches!(event.kind, EventKind::Read | EventKind::Edit);
        let most = if is_on_files { FILE_BYTES } else { PROMPT_BYTES };
        let is_opening_owed = std::mem::take(&mut conversation.is_opening_owed);
        let budget = most.min(if is_opening_owed { whole / 4 } else { whole });

        // Changes go first, so that a correction is told as one and does not pass for a new note.
        let files = if is_on_files { &event.files[..] } else { &[] };
        let about = self.about_files(views, files, &|doc| !conversation.has_text_of(doc));
        let changes = self.changes(views, conversation, is_on_files.then_some(&about), budget / 4 * 3);
        let changes = self.block(RECALLED_PREAMBLE, vec![changes], budget);
        let mut blocks = Vec::new();
        if is_opening_owed {
            let is_alone = event.kind == EventKind::Start && changes.sections.is_empty();
            let room = if is_alone { whole } else { whole - budget - "\n".len() };
            blocks.push(conversation.take_unseen(self.opening(views, room, true)?));
        }
        let room = budget.saturating_sub(changes.text().len() + "\n".len());
        let notes = match event.kind {
            EventKind::Prompt => {
                let (known, has_line) = (conversation.known(views), |key| conversation.lines.contains(&key));
                self.notes_for(
                    views,
                    &Asked { prompt: &event.prompt, files: &[] },
                    &Policy::brief(&known),
                    &has_line,
                    room,
                )?
            }
            EventKind::Start => Section::new(BriefPart::Recalled, []),
            _ => self.notes_for_files(views, &about, &|doc| !conversation.has_text_of(doc), room),
        };
        let looks = is_opening_owed || event.kind == EventKind::Prompt;
        // An opening has listed all that it had room for.
        let arrivals = looks.then(|| self.arrivals(views, conversation, &notes)).filter(|_| !is_opening_owed);
        let notes = self.block(RECALLED_PREAMBLE, [notes].into_iter().chain(arrivals).collect(), room);
        for (part, line) in notes.sections.iter().flat_map(|it| it.lines.iter().map(|line| (it.part, line))) {
            match &line.record {
                Some((_, doc)) if !doc.facets.role.is_page() => {
                    conversation.see(line, part == BriefPart::Recalled || line.is_whole);
                }
                _ => conversation.lines.push(line.key),
            }
        }
        blocks.extend([changes, notes]);
        blocks.retain(|block| block.lines().next().is_some());
        Ok(blocks)
    }

    /// Keeps a tool's result with the conversation. A failure costs only that result's replay in a later session.
    pub(super) fn note_result(&self, result: &Unreleased) {
        let noted = self.change_conversation(|conversation| {
            if self.shared.keeps_conversation {
                conversation.note_release(&output::render(&result.value), result.provenance.clone());
            }
            if result.has_written {
                conversation.turn.note_save();
            }
            Ok(())
        });
        noted.unwrap_or_else(|stop| drop(self.refuse(stop)));
    }

    /// Without the stored conversation its texts are merely withheld.
    pub(super) fn recollect_conversation(&self) {
        match self.stored_conversation() {
            Ok(stored) => stored.iter().for_each(|conversation| self.guard().recollect(&conversation.released)),
            Err(error) => drop(self.refuse(error.into())),
        }
    }
}

impl Conversation {
    fn owe_opening(&mut self, has_lost_all: bool) {
        (self.has_started, self.is_opening_owed) = (true, true);
        if has_lost_all {
            self.lines.clear();
            // The host's summary may repeat a note, so its correction or withdrawal must still be told.
            self.notes.iter_mut().for_each(|seen| seen.has_text = false);
        }
    }

    /// The opening without what the conversation has already, as it has when it is resumed.
    fn take_unseen(&mut self, mut opening: Block) -> Block {
        for section in &mut opening.sections {
            section.lines.retain(|line| {
                let is_known_note = line.record.as_ref().is_some_and(|(_, doc)| self.has_text_of(doc));
                !self.lines.contains(&line.key) && (section.part == BriefPart::OpenChoices || !is_known_note)
            });
        }
        opening.sections.retain(|section| !section.lines.is_empty());
        self.lines.extend(opening.lines().map(|line| line.key));
        for line in opening.lines() {
            if let Some((_, doc)) = line.record.as_ref().filter(|(_, doc)| !doc.facets.role.is_page()) {
                self.see(line, opening.whole_notes().any(|whole| whole.entry.key == doc.entry.key));
            }
        }
        opening
    }

    fn note_release(&mut self, text: &str, provenance: Provenance) {
        self.released.drain(..self.released.len().saturating_sub(MAX_RELEASED - 1));
        self.released.push((Digest::of(text), provenance));
    }
}
