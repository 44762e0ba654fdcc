//! Everything that a model can be told about a failure. The texts are fixed, so no stored text can travel in one.

use std::borrow::Cow;

use super::parameter::{BadParameter, Fault};
use crate::error::{Error, ErrorCode};
use crate::format::diagnostic::DiagnosticCode;

const WRITE_FAILED: &str = "refused: nothing was written. The rule: ";

macro_rules! refusals {
    ($($variant:ident = $text:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Refusal {
            $($variant,)+
            Write(DiagnosticCode),
            Parameter(BadParameter),
        }

        impl Refusal {
            const TEXTS: &[&str] = &[$($text),+];

            pub(crate) fn text(self) -> Cow<'static, str> {
                match self {
                    $(Self::$variant => $text.into(),)+
                    Self::Write(rule) => format!("{WRITE_FAILED}{rule}").into(),
                    Self::Parameter(parameter) => parameter.to_string().into(),
                }
            }
        }
    };
}

refusals! {
    NoDisclosure = "denied: memory is not available to this model now. History is unknown, which is not the same as empty.",
    Destination = "denied: memory was not granted to this model. History is unknown, which is not the same as empty.",
    TurnedOff = "denied: memory is turned off, or its configuration cannot be read. Nothing was read or written.",
    NoCapture = "denied: saving is turned off. Nothing was written.",
    Storage = "unavailable: memory could not be used just now; the user can see why. History is unknown, which is not the same as empty.",
    Busy = "unavailable: another writer is busy. Nothing was written; try again.",
    Cancelled = "cancelled: the call was stopped. History is unknown.",
    Changed = "stale: what may be shown changed during the call, so the result is withheld. History is unknown; ask again.",
    Uncertain = "withheld: the result cannot be confirmed, and local state may have changed. Inspect before retrying.",
    UnknownTool = "invalid: this session has no such tool.",
    Arguments = "invalid: the arguments do not fit the tool's schema. Check names, types and limits; unknown parameters are refused.",
    OtherVault = "denied: that is not the selected vault. Leave out `vault`.",
    NotFound = "unavailable: no record with that id can be shown. Use an id from a search.",
    Ambiguous = "unavailable: more than one record has that id. Use its whole uid, or its path.",
    NoteShape = "invalid: nothing was saved. A note needs a summary of 1 to 2,000 characters, and may have a title of up to 120 and up to 32 short tags.",
    Files = "invalid: nothing was saved. `files` takes up to 32 files or folders that exist in this project, are not ignored by Git and are behind no link. A global note takes none.",
    ChoiceShape = "invalid: nothing was saved. openChoice is one real question of up to 240 characters. It may have up to 8 distinct options of up to 120, and a recommendation that names one and quotes the summary as evidence.",
    DeliveryUrl = "invalid: nothing was staged. deliveryUrl must be a plainly public https URL with no port, query, fragment, escape or token-like part, and a reply has at most 16.",
    NoReplies = "invalid: deliveryUrl does not work in this host. Nothing was written. Put the link in the summary, and call again without deliveryUrl.",
    NoCompaction = "invalid: timing does not work in this host, or anywhere over MCP. Nothing was written. Call again without it.",
    JournalShape = "invalid: nothing was written. An entry needs a summary that says what was done, and from 1 to 40 items.",
    JournalOff = "denied: the journal is turned off. Nothing was written.",
    Secret = "refused: the text looks like it holds a credential. Nothing was written. Say where the credential is kept instead.",
    Forgotten = "refused: this was forgotten on purpose. Nothing was saved; do not save it again.",
    NotCurrent = "refused: that note was replaced already. Nothing was saved. Search for the current note and replace that.",
    NotANote = "refused: only a note can be replaced or forgotten.",
    NoGlobal = "denied: only the user may save or correct a note for all projects, with `bookie remember --global`. Nothing was written.",
    OtherScope = "refused: nothing was saved. A note replaces only one of its own scope, and never a team's record. Save it without `replaces`.",
    TeamsRecord = "refused: only the team can confirm its record, in its own file. Nothing was written.",
    NeedsApproval = "denied: this write needs the user's approval, which was not given. Nothing was written.",
    Expired = "stale: that step was answered already, or has expired. Nothing was written.",
    RequestFile = "invalid: give either `request`, or a `requestPath` to a regular UTF-8 JSON file of at most 2,000,000 bytes. Nothing was written.",
    PathHint = "refused: nothing was written (MUTATION-PATH). A request's path is relative to the vault, like projects/demo/task.md, in a folder that exists. Ids and references inside frontmatter start with a slash, like /projects/demo/project.md.",
    StateHint = "refused: nothing was written (CONCEPT-SCHEMA). bookie.state is not valid for the type. A Task is proposed, ready, in_progress, blocked, done or cancelled; `status` is a different field.",
    CheckpointInput = "refused: nothing was written. A checkpoint needs complete Activity metadata with a valid actor and an ACT- ULID, and a fragment for each of outcome, changed-artifacts, decisions, evidence, validation, unresolved-work and next-action.",
    CheckpointBounds = "refused: nothing was written. A checkpoint has at most 128 fragments and 24,000 bytes.",
    CheckpointVault = "refused: nothing was written. A checkpoint's path is relative to the vault, in a plain folder that exists.",
    CheckpointClass = "refused: nothing was written. Every label must be a declared class, and the Activity's must not be an excluded one. Never relabel text just to pass.",
    SlotTaken = "refused: a checkpoint is staged already. Nothing was written.",
    Stale = "stale: a source, the controls or the grant has changed. Prepare the context again.",
    Denied = "denied: this text may not be shown.",
    Missing = "missing: nothing is known by that handle.",
    Incomplete = "incomplete: the request is over its budget, asks for a part that does not exist, or does not have exactly one of selectors and fromBundleId.",
    Budget = "incomplete: `maxBytes` must be from 1 to 24,000.",
    Unavailable = "unavailable: the source cannot be used, and the cause is unknown.",
}

impl Refusal {
    /// A name that is not safe to repeat is left out.
    pub(crate) fn naming(parameter: &str, fault: Fault) -> Self {
        BadParameter::new(parameter, fault).map_or(Self::Arguments, Self::Parameter)
    }

    pub(crate) fn is_fixed_text(text: &str) -> bool {
        Self::TEXTS.contains(&text)
            || BadParameter::is_text(text)
            || text.strip_prefix(WRITE_FAILED).is_some_and(|rule| rule.parse::<DiagnosticCode>().is_ok())
    }
}

/// Why a call ended early: what the model is told, and what only the owner may be told.
#[derive(Debug)]
pub(crate) struct Stop {
    pub refusal: Refusal,
    pub cause: Option<Error>,
}

impl Stop {
    /// Gives `refusal` for a failure that is about the request, and the usual text for one that is not.
    pub(crate) fn or(refusal: Refusal) -> impl Fn(Error) -> Self {
        move |error| match Self::from(error) {
            stop @ Self { refusal: Refusal::Secret | Refusal::Busy | Refusal::Cancelled, .. } => stop,
            Self { cause, .. } => Self { refusal, cause },
        }
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self { refusal, cause: None }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        let refusal = match error.code() {
            ErrorCode::SecretDetected => Refusal::Secret,
            ErrorCode::Locked => Refusal::Busy,
            ErrorCode::Cancelled => Refusal::Cancelled,
            ErrorCode::Ambiguous => Refusal::Ambiguous,
            _ => Refusal::Storage,
        };
        Self { refusal, cause: Some(error) }
    }
}
