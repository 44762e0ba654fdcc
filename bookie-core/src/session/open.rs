//! Opening a session. Doing so is the host's consent: nothing that a model or a note says can give it.

use std::path::PathBuf;

use derive_setters::Setters;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::workflows::bundle::BundleManifest;
use super::workflows::{self, producers};
use super::{Session, Shared, State, Store, brief};
use crate::cancel::CancelToken;
use crate::config::consent::ConsentRequest;
use crate::config::destination::Destination;
use crate::error::{During, Error, Result};
use crate::format::manifest::Classification;
use crate::format::sensitivity::Sensitivity;
use crate::guard::Guard;
use crate::guard::audience::Audience;
use crate::guard::source::{GrantedSource, SourceId};
use crate::memory::home::PROJECT_PATH;
use crate::memory::{Memory, session_log};
use crate::vault::Vault;

/// What may be saved without asking the user.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Capture {
    /// In a memory, the model's notes. In a vault, checkpoints that are `public` or `internal` throughout.
    #[serde(default)]
    pub summaries: bool,
    /// Producer references, stored under this class.
    pub references: Option<String>,
}

/// What the host can do. The tools, the guidance and the brief are fitted to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct HostAbilities {
    /// It can ask the user to approve a write. With neither that nor `capture.summaries`, the tools only look.
    /// Default: true.
    pub approves: bool,
    /// It passes on the model's finished replies, which a delivery waits for. Default: true.
    pub sees_replies: bool,
    /// It knows when a conversation is about to be compacted, which a staged checkpoint waits for. Default: true.
    pub sees_compaction: bool,
    /// It marks added text as its own, so a brief needs no `<system-reminder>` around it. Default: false.
    pub wraps_text: bool,
    /// The most text that it can add at once, from 1,000 to 200,000 bytes. Default: 16,000.
    pub max_text_bytes: usize,
    /// Its name, such as `my-agent`, which the notes that it saves record. With a `sessionId`, its activity is logged too.
    #[setters(into, strip_option)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

impl Default for HostAbilities {
    fn default() -> Self {
        Self {
            approves: true,
            sees_replies: true,
            sees_compaction: true,
            wraps_text: false,
            max_text_bytes: 16_000,
            name: None,
        }
    }
}

/// Who a session is for, and what it permits.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct SessionOptions {
    /// The one model that may be shown stored text.
    #[setters(skip)]
    pub destination: Destination,
    /// Default: nothing.
    #[serde(default)]
    pub capture: Capture,
    /// Default: it can do everything.
    #[serde(default)]
    pub host: HostAbilities,
    /// The classes that it may see. Default: `internal`; in a vault `public` too, and in a memory `local` too if
    /// the owner has marked the destination so. Naming `local` is such a mark.
    #[setters(skip)]
    pub classes: Option<Vec<String>>,
    /// The UID or path of the Project. Needed for a vault, and not taken for a memory.
    pub project: Option<String>,
    /// The host's name for the conversation. Give the same one when it is resumed.
    pub session_id: Option<String>,
    /// Stores what the model is shown, without the text, so that a later session with this `sessionId` goes on from there.
    #[serde(default)]
    pub keep_conversation: bool,
    /// For a memory's session that outlives the owner's changes. It goes on after a link or a restored backup, and has no
    /// tools while `enabled` is false.
    #[serde(default)]
    pub follow_memory: bool,
    /// What a model's relative file paths start from. Default: the process's folder.
    pub cwd: Option<PathBuf>,
    /// Makes each permitted write to a vault a pending step, so that the host can run it in its own file queue.
    #[serde(default)]
    pub file_queue: bool,
    /// Prepared contexts of an earlier session, which the model may prepare again by `fromBundleId`. They grant nothing.
    #[serde(default)]
    pub bundles: Vec<BundleManifest>,
}

impl SessionOptions {
    /// Lets `destination` see the default classes, and save nothing.
    pub fn new(destination: &Destination) -> Self {
        let destination = destination.clone();
        Self {
            destination,
            capture: Capture::default(),
            host: HostAbilities::default(),
            classes: None,
            project: None,
            session_id: None,
            keep_conversation: false,
            follow_memory: false,
            cwd: None,
            file_queue: false,
            bundles: Vec::new(),
        }
    }

    /// Sets the classes that the model may see.
    #[must_use]
    pub fn classes(mut self, classes: impl IntoIterator<Item: Into<String>>) -> Self {
        self.classes = Some(classes.into_iter().map(Into::into).collect());
        self
    }
}

impl Memory {
    /// Grants one model this memory, now or once it has a first note, with the global notes and the attached vaults. This creates nothing.
    ///
    /// ```
    /// use bookie_core::{Capture, Destination, SessionOptions};
    /// # use bookie_core::{Memory, MemoryOptions};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// let model = Destination::opaque("my model");
    /// let may_save = Capture::default().summaries(true);
    /// let session = memory.session(SessionOptions::new(&model).capture(may_save))?;
    ///
    /// session.call("bookie_remember", r#"{"summary": "The workshop is in room 9"}"#, &model);
    /// assert_eq!(memory.search("workshop")?.results.len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// `invalid-input` for a malformed destination, or a class other than `internal` and `local`.
    pub fn session(&self, mut options: SessionOptions) -> Result<Session> {
        let grantable = [Sensitivity::Internal, Sensitivity::Local].map(Sensitivity::as_str);
        let classes = options.classes.take().unwrap_or_else(|| {
            // A configuration that cannot be read marks nothing as local.
            let stored = self.consent(ConsentRequest::default().destination(options.destination.clone()));
            let is_local = stored.is_ok_and(|answer| answer.classes.contains(&Sensitivity::Local));
            grantable[..1 + usize::from(is_local)].iter().map(ToString::to_string).collect()
        });
        if classes.is_empty()
            || !classes.iter().chain(&options.capture.references).all(|class| grantable.contains(&class.as_str()))
        {
            return Err(Error::input("a memory's classes are internal and local; private is for no model"));
        }
        if options.project.is_some() {
            return Err(Error::input("a memory has one Project; leave out project"));
        }
        // A closed handle fails here, and not at the model's first call.
        self.vault()?;
        let was_shown_local =
            options.session_id.as_deref().map(|id| self.session_log(id).was_shown_local()).transpose()?;
        let audience = Audience::new(PROJECT_PATH, classes, true);
        let own = if options.follow_memory { GrantedSource::unbound } else { GrantedSource::bound };
        let session = Session::new(Store::Memory(self.clone()), own(SourceId::Own, audience), options)?;
        if was_shown_local == Some(true) {
            session.guard().mark_shown_restricted();
        }
        Ok(session)
    }
}

impl Vault {
    /// Grants one model one Project. The grant ends if the manifest or the Project's record changes.
    ///
    /// # Errors
    /// `invalid-input` for a malformed destination or a class that is undeclared or excluded, `not-found` or `denied`
    /// for the Project, and `invalid-state` for a damaged record of what was forgotten.
    pub fn session(&self, mut options: SessionOptions) -> Result<Session> {
        let project = options
            .project
            .take()
            .ok_or_else(|| Error::input("a vault's session needs project: a Project's UID or path"))?;
        let mut view = self.view()?;
        let audience = Audience::of_project(&mut view, &project, options.classes.take())?;
        if options
            .capture
            .references
            .as_deref()
            .is_some_and(|class| view.manifest.classify(Some(class)) != Classification::Declared)
        {
            return Err(Error::input(
                "capture.references must be a class that the vault declares and does not exclude",
            ));
        }
        let session = Session::new(Store::Vault(self.clone()), GrantedSource::bound(SourceId::Own, audience), options)?;
        session.guard().check_binding(&view).map_err(producers::for_owner)?;
        Ok(session)
    }
}

impl Session {
    fn new(store: Store, own: GrantedSource, options: SessionOptions) -> Result<Self> {
        let SessionOptions { destination, capture, host, session_id, cwd, file_queue, bundles, .. } = options;
        session_id.as_deref().map(session_log::check_id).transpose()?;
        brief::checked_budget("host.maxTextBytes", host.max_text_bytes)?;
        if options.keep_conversation && session_id.is_none() {
            return Err(Error::input("keepConversation needs a sessionId"));
        }
        let cwd = cwd.unwrap_or_else(|| ".".into());
        let shared = Shared {
            guard: Guard::new(&destination, own, capture != Capture::default())?,
            store,
            capture,
            host,
            session_id,
            keeps_conversation: options.keep_conversation,
            follows_memory: options.follow_memory,
            conversation: Mutex::default(),
            cwd: std::path::absolute(&cwd).during("resolve", &cwd)?,
            has_file_queue: file_queue,
            state: State { workflows: workflows::Progress::remembering(bundles), ..State::default() }.into(),
        };
        Ok(Self { shared: shared.into(), cancel: CancelToken::new() })
    }
}
