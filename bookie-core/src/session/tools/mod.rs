//! The tools that a model is offered, and which of them a call names.

pub(super) mod arguments;
mod guidance;
pub(super) mod lenient;
mod notes;
mod recall;
pub(super) mod saving;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use self::arguments::schema;
use super::Session;
use super::workflows::{context, reference, validate, write};
use crate::format::yaml::Mapping;
use crate::guard::Ticket;
use crate::guard::output::Pending;
use crate::guard::refusal::{Refusal, Stop};
use crate::guard::release::Unreleased;
use crate::vault::Vault;

/// A tool to offer the model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Tool {
    /// Its name.
    pub name: String,
    /// What it does.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub input_schema: Mapping,
    /// What calling it can do, for a host that asks the user before some calls.
    pub effect: ToolEffect,
}

named_enum! {
    /// What calling a tool can do.
    pub enum ToolEffect {
        /// It changes nothing.
        Looks = "looks",
        /// Each call can add something.
        Adds = "adds",
        /// It adds something, and the same call again adds nothing more.
        Keeps = "keeps",
        /// It takes something out of recall, and the same call again takes nothing more.
        Removes = "removes",
        /// Each call can change what is stored.
        Changes = "changes",
    }
}

impl ToolEffect {
    /// Whether something that is stored can be changed or withdrawn.
    pub const fn is_destructive(self) -> bool {
        matches!(self, Self::Removes | Self::Changes)
    }

    /// Whether the same call a second time changes nothing more.
    pub const fn is_idempotent(self) -> bool {
        matches!(self, Self::Looks | Self::Keeps | Self::Removes)
    }
}

/// The end of a tool's work.
pub(crate) enum Reply {
    Done(Unreleased),
    /// With what the model is told if the host never answers.
    Waiting(Refusal, Pending),
}

pub(crate) type Outcome = Result<Reply, Stop>;

#[derive(Clone, Copy, PartialEq)]
enum Offered {
    InMemory,
    InVault,
}

struct Entry {
    name: &'static str,
    description: &'static str,
    offered: Offered,
    effect: ToolEffect,
    schema: fn() -> Mapping,
    run: fn(&Session, Ticket, Value) -> Outcome,
}

macro_rules! tools {
    ($($name:literal, $offered:ident, $effect:ident, $arguments:ty, $method:ident, $description:literal;)+) => {
        const TOOLS: &[Entry] = &[$(Entry {
            name: $name,
            description: $description,
            offered: Offered::$offered,
            effect: ToolEffect::$effect,
            schema: schema::<$arguments>,
            run: |session, ticket, arguments| session.$method(ticket, arguments::typed(arguments)?),
        }),+];
    };
}

tools! {
    "bookie_remember", InMemory, Keeps, notes::Remember, remember, "Save a decision or lasting fact for later sessions.";
    "bookie_search", InMemory, Looks, recall::SearchNotes, search_notes, "Search project memory with a question or keywords.";
    "bookie_read", InMemory, Looks, recall::Read, read, "Read one note in full, by uid.";
    "bookie_forget", InMemory, Removes, recall::Read, forget, "Forget a note, when the user asks.";
    "bookie_confirm", InMemory, Keeps, recall::Read, confirm, "Clear a note's changed, moved, gone or expired mark, if it still holds.";
    "bookie_journal", InMemory, Adds, notes::Journal, journal, "Log a finished stretch of work, once, near the end. Fill at least one list.";
    "bookie_search", InVault, Looks, recall::SearchRecords, search, "Search the project's records with a question or keywords.";
    "bookie_read", InVault, Looks, recall::Read, read, "Read one record's file by uid, with the sourceHash that an amend needs.";
    "bookie_validate", InVault, Looks, validate::Validate, validate, "Validate the vault. The verdict goes to the user only.";
    "bookie_write", InVault, Changes, write::Write, write, "Create or amend one record, with the user's approval.";
    "bookie_checkpoint", InVault, Adds, write::Checkpoint, checkpoint, "Record where the work stands, as an Activity.";
    "bookie_context_prepare", InVault, Looks, context::Prepare, prepare_context, "Pin exact excerpts of records, and get a bundleId for them.";
    "bookie_context_read", InVault, Looks, context::ReadBundle, read_context, "Read a prepared bundle, or check that it still holds.";
    "bookie_reference_read", InVault, Looks, reference::ReadReference, read_reference, "Read a registered result of another agent.";
    "bookie_export", InVault, Looks, context::Export, export, "Get whole records from a Git commit as canonical JSONL.";
}

impl Session {
    /// The tools to offer. They are the same for the whole session, unless that follows its memory.
    ///
    /// ```
    /// use bookie_core::Capture;
    /// # use bookie_core::{Destination, Memory, MemoryOptions, SessionOptions};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// # let model = Destination::opaque("my model");
    /// let reader = memory.session(SessionOptions::new(&model))?;
    /// let names: Vec<String> = reader.tools().into_iter().map(|tool| tool.name).collect();
    /// assert_eq!(names, ["bookie_search", "bookie_read"]);
    ///
    /// let writer = memory.session(SessionOptions::new(&model).capture(Capture::default().summaries(true)))?;
    /// assert!(writer.tools().iter().any(|tool| tool.name == "bookie_remember"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tools(&self) -> Vec<Tool> {
        let host = &self.shared.host;
        let may_write = self.offers_writes();
        let is_on = self.check_on().is_ok();
        let offered = self.known_tools().filter(|tool| is_on && (may_write || tool.effect == ToolEffect::Looks));
        let described = offered.map(|&Entry { name, description, effect, schema, .. }| {
            let mut input_schema = schema();
            if let Some(Value::Object(parameters)) = input_schema.get_mut("properties") {
                parameters.retain(|name, _| match name.as_str() {
                    "deliveryUrl" => host.sees_replies,
                    "timing" => host.sees_compaction,
                    "files" => self.standpoint().has_folder(),
                    "global" => self.may_save_globally(),
                    _ => true,
                });
            }
            Tool { name: name.into(), description: description.into(), input_schema, effect }
        });
        described.collect()
    }

    fn offers_writes(&self) -> bool {
        // Only a vault's writes can wait for an approval.
        self.shared.capture.summaries || (self.shared.host.approves && !self.guard().audience().is_managed)
    }

    fn known_tools(&self) -> impl Iterator<Item = &Entry> {
        TOOLS.iter().filter(|tool| (tool.offered == Offered::InVault) != self.guard().audience().is_managed)
    }

    pub(super) fn run_tool(&self, ticket: Ticket, name: &str, arguments: Value) -> Outcome {
        let tool = self.known_tools().find(|tool| tool.name == name).ok_or(Refusal::UnknownTool)?;
        if tool.offered == Offered::InMemory && tool.effect != ToolEffect::Looks {
            self.check_summaries()?;
        }
        (tool.run)(self, ticket, self.normalized(arguments)?)
    }

    pub(super) fn check_summaries(&self) -> Result<(), Refusal> {
        if self.shared.capture.summaries { self.guard().check_capture() } else { Err(Refusal::NoCapture) }
    }

    /// For a call that names something, which a memory with no vault cannot have.
    pub(super) fn existing_vault(&self) -> Result<Vault, Stop> {
        Ok(self.vault()?.ok_or(Refusal::NotFound)?)
    }
}
