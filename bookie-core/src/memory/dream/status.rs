//! How a memory is doing, and when its next dream is due.

use schemars::JsonSchema;
use serde::Serialize;

use super::apply::Backup;
use super::material::is_of;
use super::state::BACKUP_FILE;
use super::window;
use crate::config::Settings;
use crate::error::Result;
use crate::format::grammar::timestamp_text;
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::index::catalog::Standing;
use crate::index::entry::{Facets, RecordRole};
use crate::memory::Memory;
use crate::memory::enrolment::SyncStatus;
use crate::memory::pages::Page;
use crate::memory::related::RelatedMemory;

const MINUTE: i64 = 60_000;
/// A run that has not answered by then belonged to a host that is gone.
const RUN_PATIENCE: i64 = 10 * MINUTE;
/// Keeps a host with no idle time from retrying without a pause.
const RETRY_PAUSE: i64 = 5 * MINUTE;
/// The longest that failures put a dream off. A stored time that is further ahead came from a wrong clock.
const DAY: i64 = 24 * 60 * MINUTE;

named_enum! {
    /// Where a memory's dreaming stands.
    pub enum DreamPhase {
        /// A model is at work.
        Dreaming = "dreaming",
        /// The last attempt failed.
        Failed = "failed",
        /// Something waits for a dream.
        Scheduled = "scheduled",
        /// All is taken in.
        Ready = "ready",
        /// There has been nothing to dream about.
        Idle = "idle",
    }
}

/// Why a dream did not happen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DreamFailure {
    /// When, in UTC.
    pub at: String,
    /// The cause, for the owner.
    pub message: String,
}

/// A memory's dreams. Times are in UTC.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DreamStatus {
    /// Where it stands.
    pub phase: DreamPhase,
    /// Whether a journal line or a correction waits for a dream.
    pub dirty: bool,
    /// How many journal lines wait.
    pub pending_entries: usize,
    /// When the host should dream; it may be past. Missing when nothing waits, or dreams are turned off.
    pub due_at: Option<String>,
    /// The last journal entry.
    pub last_append_at: Option<String>,
    /// The last dream that was kept.
    pub last_success_at: Option<String>,
    /// The last failure, unless a dream was kept since.
    pub last_failure: Option<DreamFailure>,
    /// Whether there is a dream to undo.
    pub can_undo: bool,
}

/// A memory as its owner sees it. Not for a model.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MemoryStatus {
    /// The folder that holds the notes, once there is one.
    pub vault_path: Option<String>,
    /// Another memory that this folder could share.
    pub related: Option<RelatedMemory>,
    /// How many notes are current.
    pub notes: usize,
    /// How many choices are open.
    pub open_choices: usize,
    /// The settings in force; the defaults when the configuration cannot be read.
    pub settings: Settings,
    /// Its dreams.
    pub dream: DreamStatus,
    /// Why the configured auxiliary model cannot be used: there is none, it has no key, or it is not allowed.
    pub auxiliary_problem: Option<String>,
    /// Why no dream will run by itself: a setting, or the configured model. A host with a model of its own goes by `dueAt`.
    pub no_dream_reason: Option<String>,
    /// What is wrong with the configuration, unknown keys included.
    pub config_problems: Vec<String>,
    /// Missing unless it is synced with other machines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sync: Option<SyncStatus>,
}

impl Memory {
    /// How the memory is doing. A host reads `dream.dueAt` when it starts and after each turn, and sets its own timer.
    ///
    /// ```
    /// # use bookie_core::{Memory, MemoryOptions};
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// memory.remember("The workshop is in room 9")?;
    /// let status = memory.status()?;
    /// assert_eq!(status.notes, 1);
    /// assert_eq!(status.dream.pending_entries, 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn status(&self) -> Result<MemoryStatus> {
        let (mut notes, mut open_choices) = (0, 0);
        if let Some(vault) = self.vault()? {
            let view = vault.view()?;
            let current =
                |facets: &Facets, standing| facets.kind == RecordType::Activity && standing == Standing::Current;
            for (doc, _) in view.catalog().select(current) {
                notes += 1;
                open_choices += usize::from(doc.facets.role == RecordRole::Choice);
            }
            let rivals = view.rivals(&|facets, _| !facets.is_excluded());
            open_choices += rivals.iter().filter(|rivals| rivals.newest().facets.role != RecordRole::Choice).count();
        }
        let config_problems = match self.config() {
            Ok(config) => {
                config.unknown_keys.iter().map(|key| format!("{key} is not a key that this version knows")).collect()
            }
            Err(error) => vec![error.to_string()],
        };
        Ok(MemoryStatus {
            vault_path: self.vault_path().map(|path| path.to_string_lossy().into_owned()),
            related: self.related()?,
            notes,
            open_choices,
            settings: self.settings().unwrap_or_default(),
            dream: self.dream_status()?.0,
            auxiliary_problem: self.auxiliary_model().err().map(|error| error.to_string()),
            no_dream_reason: self.no_dream_reason(),
            config_problems,
            sync: self.sync_status()?,
        })
    }

    fn no_dream_reason(&self) -> Option<String> {
        match self.settings() {
            Err(error) => Some(error.to_string()),
            Ok(Settings { enabled: false, .. }) => Some("memory is turned off".into()),
            Ok(Settings { auto_dream: false, .. }) => Some("autoDream is off".into()),
            Ok(_) => {
                let model = self.config_files().usable_auxiliary();
                model.and_then(|model| window::check(model.context_window)).err().map(|error| error.to_string())
            }
        }
    }

    /// Also says whether a dream is due now.
    pub(crate) fn dream_status(&self) -> Result<(DreamStatus, bool)> {
        let (state, now) = (self.dream_state()?, self.host().now().as_millisecond());
        let (mut pending_entries, mut corrections) = (0, Vec::new());
        if let Some(vault) = self.vault()? {
            let mut view = vault.view()?;
            // A line that some model is not shown must not keep a dream due for good.
            let [internal, local] = self.withheld_by_class(Some(&mut view))?;
            let withheld = internal.joined(&local);
            for class in [Sensitivity::Internal, Sensitivity::Local] {
                pending_entries +=
                    view.pending_lines(&state.consolidated, &|facets, _| is_of(class, facets), &withheld)?.len();
                let untold = view.pending_corrections(&state.consolidated, now, class, &|_, _| true);
                if !untold.is_empty() && Page::memory(class).look(&mut view)?.opened().is_some() {
                    corrections.extend(untold.iter().map(|doc| doc.entry.generated_at));
                }
            }
        }
        let dirty = pending_entries > 0 || !corrections.is_empty();
        let is_credible = |at: &i64| *at < now + DAY;
        let attempt = state.last_attempt_at.filter(is_credible);
        let run_ends = state.running.as_ref().and(attempt).map(|at| at + RUN_PATIENCE);
        let due =
            self.settings().ok().filter(|settings| dirty && settings.enabled && settings.auto_dream).map(|settings| {
                let idle = (settings.dream_idle_minutes * MINUTE as f64) as i64;
                let changes = corrections.iter().copied().chain(state.last_daily_append_at);
                let quiet = changes.filter(is_credible).max().map(|at| at + idle);
                let unsuccessful = attempt.filter(|&at| state.running.is_none() && Some(at) > state.last_success_at);
                let failure = state.last_failure.as_ref().filter(|failure| is_credible(&failure.at));
                // Each further failure doubles the pause, since a request that fails may still be paid for.
                let pause = idle.max(RETRY_PAUSE);
                let pause = (pause << failure.map_or(0, |failure| failure.earlier.min(9))).min(pause.max(DAY));
                let retry = unsuccessful.max(failure.map(|failure| failure.at)).map(|at| at + pause);
                quiet.max(retry).max(run_ends).unwrap_or(now)
            });
        let phase = match () {
            () if run_ends.is_some_and(|end| now < end) => DreamPhase::Dreaming,
            () if state.last_failure.is_some() => DreamPhase::Failed,
            () if dirty => DreamPhase::Scheduled,
            () if state.last_success_at.is_some() => DreamPhase::Ready,
            () => DreamPhase::Idle,
        };
        let status = DreamStatus {
            phase,
            dirty,
            pending_entries,
            due_at: due.map(timestamp_text),
            last_append_at: state.last_daily_append_at.map(timestamp_text),
            last_success_at: state.last_success_at.map(timestamp_text),
            last_failure: state
                .last_failure
                .map(|failure| DreamFailure { at: timestamp_text(failure.at), message: failure.message }),
            can_undo: self.read_state::<Backup>(BACKUP_FILE)?.is_some(),
        };
        Ok((status, due.is_some_and(|due| due <= now)))
    }
}
