//! How does an agent use it?

mod activity;
pub(crate) mod auxiliary;
pub(crate) mod brief;
pub(crate) mod conversation;
pub(crate) mod deliveries;
pub(crate) mod dream;
pub(crate) mod open;
pub(crate) mod replay;
mod sources;
pub(crate) mod title;
pub(crate) mod tools;
pub(crate) mod vectors;
pub(crate) mod workflows;

#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use self::open::{Capture, HostAbilities};
use self::tools::Reply;
use self::workflows::bundle::BundleManifest;
use crate::cancel::CancelToken;
use crate::config::destination::Destination;
use crate::error::{Error, Result};
use crate::format::uid::Uid;
use crate::guard::output::ToolOutput;
use crate::guard::refusal::{Refusal, Stop};
use crate::guard::source::Views;
use crate::guard::{Guard, Ticket};
use crate::host::Host;
use crate::memory::Memory;
use crate::memory::activity::ActivityKind;
use crate::vault::Vault;
use crate::vault::validate::Validation;

named_enum! {
    /// One of a session's two permissions.
    pub enum Permission {
        /// Showing stored text to the model.
        Disclosure = "disclosure",
        /// Saving without asking the user.
        Capture = "capture",
    }
}

/// One model's guarded access: the only way to text that is meant for a model. Clones are the same session.
///
/// ```
/// use bookie_core::{Destination, Memory, MemoryOptions, RememberRequest, Sensitivity, SessionOptions};
///
/// # let home = tempfile::tempdir()?;
/// let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
/// memory.remember("The budget is reviewed in May")?;
/// memory.remember(RememberRequest::new("The budget is 900 euros").sensitivity(Sensitivity::Local))?;
///
/// let model = Destination::endpoint("acme", "large", "openai-completions", "https://llm.example/v1");
/// let session = memory.session(SessionOptions::new(&model))?;
/// let output = session.call("bookie_search", r#"{"query": "budget"}"#, &model);
/// assert!(output.text().contains("in May") && !output.text().contains("euros"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Session {
    shared: Arc<Shared>,
    cancel: CancelToken,
}

struct Shared {
    guard: Guard,
    store: Store,
    capture: Capture,
    host: HostAbilities,
    session_id: Option<String>,
    cwd: PathBuf,
    has_file_queue: bool,
    follows_memory: bool,
    keeps_conversation: bool,
    /// Stands in for the stored one when none is kept. Taken before any view.
    conversation: Mutex<conversation::Conversation>,
    /// Never held while a view is taken.
    state: Mutex<State>,
}

enum Store {
    Memory(Memory),
    Vault(Vault),
}

#[derive(Default)]
struct State {
    opening: Option<brief::KeptOpening>,
    deliveries: deliveries::Staged,
    dream: Option<dream::Run>,
    /// The latest first.
    vectors: Vec<vectors::OpenRequest>,
    has_logged_local: bool,
    /// What the activity log has from this session.
    logged: foldhash::HashSet<(&'static str, Uid)>,
    last_failure: Option<Error>,
    warnings: Vec<String>,
    workflows: workflows::Progress,
}

/// A session as its owner sees it. Not for a model.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SessionStatus {
    /// Whether stored text may still be shown.
    pub disclosure: bool,
    /// Whether the model may still save without asking.
    pub capture: bool,
    /// The path of the Project.
    pub project: String,
    /// The classes that may be shown.
    pub classes: Vec<String>,
    /// Whether the model has seen a class other than `public` and `internal`. A memory then saves as `local`.
    pub was_shown_restricted: bool,
    /// The real cause behind the latest refusal that had one.
    #[schemars(with = "Option<crate::error::ErrorInfo>")]
    pub last_failure: Option<Error>,
    /// What the latest recall had to leave out of the root memory or a team's vault, and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The verdict of the latest `bookie_validate`, which the model is not told.
    pub last_validation: Option<Validation>,
    /// The prepared contexts, without their text. Pass them to a later session as `bundles`.
    pub bundles: Vec<BundleManifest>,
}

impl Session {
    /// Runs a tool for the model at `destination`. `arguments` is an object, or a string that holds one.
    ///
    /// It cannot fail: a failure is an output with a fixed text, and [`status`](Self::status) has the cause.
    ///
    /// ```
    /// # use bookie_core::{Destination, Memory, MemoryOptions, SessionOptions};
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// # let model = Destination::opaque("my model");
    /// memory.remember("The workshop is in room 9")?;
    /// let session = memory.session(SessionOptions::new(&model))?;
    ///
    /// let output = session.call("bookie_search", serde_json::json!({ "query": "workshop" }), &model);
    /// assert!(output.text().contains("room 9"));
    ///
    /// let another = Destination::opaque("another model");
    /// assert!(session.call("bookie_search", r#"{"query": "workshop"}"#, &another).is_error());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn call(&self, name: &str, arguments: impl Into<Value>, destination: &Destination) -> ToolOutput {
        self.guarded(destination, |ticket| self.run_tool(ticket, name, arguments.into()))
    }

    /// Ends both permissions, for good. A call that is under way, on any thread, gives no text.
    pub fn revoke(&self) {
        self.revoke_only(Permission::Disclosure);
        self.revoke_only(Permission::Capture);
    }

    /// Ends one permission, for good.
    pub fn revoke_only(&self, permission: Permission) {
        match permission {
            Permission::Disclosure => self.guard().revoke_disclosure(),
            Permission::Capture => self.guard().revoke_capture(),
        }
    }

    /// What the owner may want to know.
    ///
    /// ```
    /// # use bookie_core::{Destination, Memory, MemoryOptions, SessionOptions};
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// # let model = Destination::opaque("my model");
    /// let session = memory.session(SessionOptions::new(&model))?;
    /// assert!(session.status().disclosure);
    /// session.revoke();
    /// assert!(!session.status().disclosure);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn status(&self) -> SessionStatus {
        let (guard, state) = (self.guard(), self.shared.state.lock());
        SessionStatus {
            disclosure: guard.may_disclose(),
            capture: guard.may_capture(),
            project: guard.audience().project.clone(),
            classes: guard.audience().classes.clone(),
            was_shown_restricted: guard.was_shown_restricted(),
            last_failure: state.last_failure.clone(),
            warnings: state.warnings.clone(),
            last_validation: state.workflows.last_validation.clone(),
            bundles: state.workflows.bundles.manifests(),
        }
    }

    /// The same session, with calls that stop once `cancel` is triggered.
    pub fn with_cancel(&self, cancel: &CancelToken) -> Self {
        Self { shared: Arc::clone(&self.shared), cancel: cancel.clone() }
    }

    fn guard(&self) -> &Guard {
        &self.shared.guard
    }

    fn memory(&self) -> Option<Memory> {
        match &self.shared.store {
            Store::Memory(memory) => Some(memory.with_cancel(&self.cancel)),
            Store::Vault(_) => None,
        }
    }

    fn guarded(&self, destination: &Destination, work: impl FnOnce(Ticket) -> Result<Reply, Stop>) -> ToolOutput {
        let admitted =
            self.guard().admit(destination).map_err(Stop::from).and_then(|ticket| self.check_on().map(|()| ticket));
        let output = admitted.and_then(|ticket| match work(ticket) {
            Ok(Reply::Done(result)) => {
                let logged = self.log_local_text(result.provenance.is_restricted);
                // It can wait for a lock too, so it also comes before the last check.
                self.note_result(&result);
                let shown = Vec::from_iter(result.provenance.uids().map(|uid| (ActivityKind::Tool, Some(uid))));
                let vaults = |source| logged.clone().and_then(|()| self.vault_of(source));
                self.guard().release(ticket, &vaults, result).inspect(|_| self.log(shown))
            }
            Ok(Reply::Waiting(refusal, pending)) => {
                Ok(self.guard().check(ticket).map(|()| ToolOutput::waiting(refusal, pending))?)
            }
            // Even which refusal it is says something about the vault.
            Err(stop) if stop.refusal == Refusal::Uncertain => Err(stop),
            Err(stop) => Err(self.guard().check(ticket).map_or_else(Stop::from, |()| stop)),
        });
        output.unwrap_or_else(|stop| self.refuse(stop))
    }

    /// Only a session that follows its memory loses its tools when that is turned off.
    fn check_on(&self) -> Result<(), Stop> {
        match self.shared.follows_memory.then(|| self.is_enabled()) {
            None | Some(Ok(true)) => Ok(()),
            Some(off) => Err(Stop { refusal: Refusal::TurnedOff, cause: off.err() }),
        }
    }

    fn is_enabled(&self) -> Result<bool> {
        self.memory().map_or(Ok(true), |memory| Ok(memory.settings()?.enabled))
    }

    fn host(&self) -> &Host {
        match &self.shared.store {
            Store::Memory(memory) => memory.host(),
            Store::Vault(vault) => vault.host(),
        }
    }

    fn refuse(&self, Stop { refusal, cause }: Stop) -> ToolOutput {
        if cause.is_some() {
            self.shared.state.lock().last_failure = cause;
        }
        refusal.into()
    }

    /// Comes before local text is handed over, so that the session is still known to have it when it is resumed.
    /// It can wait seconds for the lock, so it also comes before the last check.
    fn log_local_text(&self, is_about_to_show: bool) -> Result<()> {
        if is_about_to_show {
            self.guard().mark_shown_restricted();
        }
        if let (true, Some(memory), Some(id)) =
            (self.guard().was_shown_restricted(), self.memory(), &self.shared.session_id)
            && !self.shared.state.lock().has_logged_local
        {
            memory.session_log(id).mark_shown_local()?;
            self.shared.state.lock().has_logged_local = true;
        }
        Ok(())
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Session").field("audience", &self.guard().audience()).finish_non_exhaustive()
    }
}
