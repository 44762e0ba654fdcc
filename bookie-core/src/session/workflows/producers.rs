//! The host's side of producer references: registering them, one at a time or a page at a time, and allowing their text.

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorCode, Result};
use crate::format::producer::ProducerRecord;
use crate::guard::audience::ProducerAuthority;
use crate::guard::refusal::Stop;
use crate::session::Session;
use crate::vault::registrations::{RegisterStatus, Registered};

const PAGE_SIZE: usize = 32;
const PAGES_A_RUN: usize = 8;

/// One page of a producer's list.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[setters(strip_option)]
#[non_exhaustive]
pub struct ReferencePage {
    /// The finished results, each verified by the producer.
    pub references: Vec<ProducerRecord>,
    /// How many entries of the page are still running.
    pub unfinished: usize,
    /// How many are absent or corrupt.
    pub unavailable: usize,
    /// Where the next page starts. Leave it out on the last.
    #[setters(into)]
    pub cursor: Option<String>,
    /// The producer did not answer. The next sync starts from the first page.
    pub failed: bool,
}

/// One turn of a sync.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[setters(strip_option)]
#[non_exhaustive]
pub struct SyncReferencesRequest {
    /// The page that the last turn asked for. Leave it out to start a run.
    pub page: Option<ReferencePage>,
}

/// The page to ask the producer for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PageRequest {
    /// The most entries to list.
    pub limit: usize,
    /// Where to start.
    pub cursor: Option<String>,
}

/// How far a run has come.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SyncProgress {
    /// What to fetch, or nothing once the run is over.
    pub next: Option<PageRequest>,
    /// Whether the end of the list was reached. If not, another run goes on from here.
    pub complete: bool,
    /// References stored in this run.
    pub registered: usize,
    /// References that were there already.
    pub reused: usize,
    /// Results that are still running.
    pub unfinished: usize,
    /// Results that could not be registered.
    pub unavailable: usize,
}

#[derive(Default)]
pub(super) struct Traversal {
    cursor: Option<String>,
    pages: usize,
    progress: SyncProgress,
}

impl Session {
    /// Stores a pointer to a result that its producer has verified. None of the result's text is stored.
    ///
    /// # Errors
    /// `denied` without the permission to capture references, or for a withdrawn result; `conflict` when the same
    /// result is registered differently.
    pub fn register_reference(&self, record: ProducerRecord) -> Result<Registered> {
        record.check()?;
        self.register(&[record])?.remove(0)
    }

    /// Registers what a producer lists, in runs of up to 8 pages of 32. Call it with no page, then with each page
    /// that it asks for, until it asks for none.
    ///
    /// # Errors
    /// As [`register_reference`](Self::register_reference); `invalid-input` for a page that was not asked for.
    pub fn sync_references(&self, request: SyncReferencesRequest) -> Result<SyncProgress> {
        self.reference_class()?;
        // Taken, so that any failure below starts the traversal over.
        let mut run = std::mem::take(&mut self.shared.state.lock().workflows.sync);
        let has_more = match request.page {
            None => {
                run = Traversal { cursor: run.cursor, ..Traversal::default() };
                true
            }
            Some(page) if run.progress.next.is_none() || page.references.len() > PAGE_SIZE => {
                return Err(Error::input(format!(
                    "give a page only when one is asked for, with at most {PAGE_SIZE} references"
                )));
            }
            Some(page) if page.failed => {
                run.cursor = None;
                false
            }
            Some(page) => {
                let progress = &mut run.progress;
                for outcome in self.register(&page.references)? {
                    match outcome.map(|registered| registered.status) {
                        Ok(RegisterStatus::Registered) => progress.registered += 1,
                        Ok(RegisterStatus::Reused) => progress.reused += 1,
                        Err(_) => progress.unavailable += 1,
                    }
                }
                progress.unfinished += page.unfinished.min(PAGE_SIZE);
                progress.unavailable += page.unavailable.min(PAGE_SIZE);
                progress.complete = page.cursor.is_none();
                (run.cursor, run.pages) = (page.cursor, run.pages + 1);
                !progress.complete && run.pages < PAGES_A_RUN
            }
        };
        run.progress.next = has_more.then(|| PageRequest { limit: PAGE_SIZE, cursor: run.cursor.clone() });
        let progress = run.progress.clone();
        self.shared.state.lock().workflows.sync = run;
        Ok(progress)
    }

    /// Lets the model read the text of one producer's results for one owner, until the grant ends.
    ///
    /// # Errors
    /// `denied` for a class that is not within the grant.
    pub fn allow_producer(&self, authority: ProducerAuthority) -> Result<()> {
        if !self.guard().may_disclose() || !self.guard().audience().classes.contains(&authority.sensitivity) {
            return Err(Error::new(ErrorCode::Denied, "that class is not within this session's grant"));
        }
        self.guard().allow_producer(authority);
        Ok(())
    }

    fn reference_class(&self) -> Result<&str> {
        let class = self.shared.capture.references.as_deref().filter(|_| self.guard().may_capture());
        class.ok_or_else(|| {
            Error::new(ErrorCode::Denied, "this session may not store references; open it with capture.references")
        })
    }

    fn register(&self, records: &[ProducerRecord]) -> Result<Vec<Result<Registered>>> {
        self.reference_class()?;
        if records.is_empty() {
            return Ok(Vec::new());
        }
        let vault = match &self.shared.store {
            crate::session::Store::Memory(memory) => memory.with_cancel(&self.cancel).vault_or_create()?,
            crate::session::Store::Vault(vault) => vault.with_cancel(&self.cancel),
        };
        let (lock, view) = vault.view_to_write()?;
        self.guard().check_binding(&view).map_err(for_owner)?;
        view.register(&lock, &self.guard().audience().project, self.reference_class()?, records)
    }
}

pub(crate) fn for_owner(stop: Stop) -> Error {
    stop.cause.unwrap_or_else(|| {
        Error::new(
            ErrorCode::Denied,
            "the vault or its Project has changed, so the grant has ended; open a new session",
        )
    })
}
