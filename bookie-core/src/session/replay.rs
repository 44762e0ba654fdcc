//! Which earlier tool results and arguments may be sent to the model again.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Session;
use crate::config::destination::Destination;
use crate::error::{Error, ErrorCode};
use crate::guard::refusal::Stop;
use crate::guard::release::Verdict;
use crate::guard::withheld::withheld_in;
use crate::recall::quotes::Quotes;
use crate::vault::Vault;

const WITHHELD: &str = "withheld: this earlier result can no longer be shown. Call the tool again if you need it.";

/// A tool result from the conversation so far. Other fields are ignored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct EarlierResult {
    /// Its text, exactly as the call gave it.
    pub text: String,
}

/// The results of Bookie's tools that the next request to the model would hold.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ReplayRequest {
    /// In any order.
    pub results: Vec<EarlierResult>,
}

impl ReplayRequest {
    /// Results with these texts.
    pub fn new(texts: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { results: texts.into_iter().map(|text| EarlierResult { text: text.into() }).collect() }
    }
}

/// What to send in the place of one earlier result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Replayed {
    /// Whether it is the same text.
    pub kept: bool,
    /// That text, or a fixed notice.
    pub text: String,
}

/// The earlier results, filtered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Replay {
    /// One for each result of the request, in its order.
    pub results: Vec<Replayed>,
}

/// Texts that the model wrote itself, such as the strings in one call's arguments, a line each.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ScreenRequest {
    /// In any order.
    pub texts: Vec<String>,
}

impl ScreenRequest {
    /// Asks about these texts.
    pub fn new(texts: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { texts: texts.into_iter().map(Into::into).collect() }
    }
}

/// Which texts may be sent again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Screening {
    /// One for each text of the request, in its order.
    pub kept: Vec<bool>,
}

impl Session {
    /// Says which texts repeat no note or line that was taken back from `destination`. After any failure, none is kept.
    ///
    /// ```
    /// use bookie_core::ScreenRequest;
    /// # use bookie_core::{Destination, Memory, MemoryOptions, SessionOptions};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// # let model = Destination::opaque("my model");
    /// let note = memory.remember("The spare key is under the blue pot")?;
    /// let session = memory.session(SessionOptions::new(&model))?;
    /// memory.forget(note.uid)?;
    ///
    /// let arguments = ["The spare key is under the blue pot", "workshop theme"];
    /// assert_eq!(session.screen(ScreenRequest::new(arguments), &model).kept, [false, true]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn screen(&self, request: ScreenRequest, destination: &Destination) -> Screening {
        let withheld = self.withheld_from(destination).ok();
        let is_kept = |text: &String| withheld.as_ref().is_some_and(|it| !it.are_repeated_by(text));
        Screening { kept: request.texts.iter().map(is_kept).collect() }
    }

    /// What all of the sources withhold together.
    fn withheld_from(&self, destination: &Destination) -> Result<Quotes, Stop> {
        self.guard().admit(destination)?;
        self.with_own_views(Vault::view, |views| Ok(withheld_in(views)?))
    }

    /// Call it before each request to the model, and before compaction. A result is kept only if this session, or its stored
    /// conversation, gave it, it is unaltered, and everything in it may still be shown to `destination`.
    ///
    /// ```
    /// use bookie_core::ReplayRequest;
    /// # use bookie_core::{Destination, Memory, MemoryOptions, SessionOptions};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// # let model = Destination::opaque("my model");
    /// let note = memory.remember("The workshop is in room 9")?;
    /// let session = memory.session(SessionOptions::new(&model))?;
    /// let earlier = session.call("bookie_search", r#"{"query": "workshop"}"#, &model);
    /// assert!(session.replay(ReplayRequest::new([earlier.text()]), &model).results[0].kept);
    ///
    /// memory.forget(note.uid)?;
    /// let replay = session.replay(ReplayRequest::new([earlier.text()]), &model);
    /// assert!(replay.results[0].text.starts_with("withheld:"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn replay(&self, request: ReplayRequest, destination: &Destination) -> Replay {
        let texts: Vec<&str> = request.results.iter().map(|result| result.text.as_str()).collect();
        self.recollect_conversation();
        let vaults = |source| match self.check_on() {
            Ok(()) => self.vault_of(source),
            Err(_) => Err(Error::new(ErrorCode::Denied, "memory is turned off")),
        };
        let verdicts = self.guard().judge_replay(destination, &vaults, &texts);
        let results =
            request.results.into_iter().zip(verdicts).map(|(EarlierResult { text }, verdict)| match verdict {
                Verdict::Keep => Replayed { kept: true, text },
                Verdict::Strip(None) => Replayed { kept: false, text: WITHHELD.into() },
                Verdict::Strip(Some(handle)) => {
                    Replayed { kept: false, text: format!("{WITHHELD} Its handle was {handle}.") }
                }
            });
        Replay { results: results.collect() }
    }
}
