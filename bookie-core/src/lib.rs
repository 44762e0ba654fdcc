//! Private project memory for AI agents.
//!
//! Notes are Markdown files that the user owns. [`Memory`] is one folder's private memory, and [`Vault`] is the
//! owner's access to any vault. A [`Session`] is one model's guarded access to either.
//! There is no daemon and no network, and no thread outlives a call.
//!
//! ```
//! use bookie_core::{Memory, MemoryOptions};
//!
//! # let (folder, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
//! let memory = Memory::open(MemoryOptions::folder(folder.path()).home(home.path()))?;
//! memory.remember("The theme for the community workshop is old maps")?;
//!
//! let found = memory.search("What workshop theme did I choose?")?;
//! assert!(found.results[0].excerpt.contains("old maps"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![deny(clippy::print_stdout, clippy::print_stderr)]

#[macro_use]
mod macros;

mod cancel;
mod error;
mod home_path;
mod host;

mod code;
mod config;
mod format;
mod guard;
mod index;
mod memory;
mod recall;
mod session;
mod store;
mod transfer;
mod vault;

#[cfg(test)]
mod oracle;

#[doc(hidden)]
pub mod compat;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
#[doc(hidden)]
pub mod tuning;
#[doc(hidden)]
pub mod wire;

pub use cancel::CancelToken;
pub use code::state::{AnchoredFile, FileState};
pub use config::consent::{AllowRequest, Consent, ConsentAnswer, ConsentRequest, ConsentStatus};
pub use config::destination::Destination;
pub use config::models::{
    Api, AvailableModel, CredentialSource, CredentialStatus, KeyFrom, Provider, ProviderKind, ProviderModel,
    ResolveModelRequest, ResolvedModel, Role,
};
pub use config::{Config, EditConfigRequest, MemoryScope, Settings};
pub use error::{Error, ErrorCode, Result};
pub use format::choice::Recommendation;
pub use format::diagnostic::{Diagnostic, DiagnosticCode, Position, Severity, SourceRange};
pub use format::edit::{Edit, PathStep};
pub use format::limits::Limits;
pub use format::manifest::Classification;
pub use format::producer::{ProducerOwner, ProducerRecord, ProducerReference, ResultPart};
pub use format::record::{RecordType, RelationKind};
pub use format::sensitivity::Sensitivity;
pub use guard::audience::ProducerAuthority;
pub use guard::output::{Pending, PendingRead, PendingWrite, ToolOutput};
pub use guard::prose::{Brief, BriefPart, Briefing, Cut, ModelRequest, TextsToEmbed};
pub use index::catalog::Standing;
pub use memory::activity::{Activity, ActivityEvent, ActivityKind, ActivityRequest, ConversationActivity};
pub use memory::choices::{AnswerRequest, Choice, Choices};
pub use memory::dream::apply::{DreamChange, LastDream, Undone};
pub use memory::dream::status::{DreamFailure, DreamPhase, DreamStatus, MemoryStatus};
pub use memory::edit::EditRequest;
pub use memory::enrolment::{SyncFailure, SyncStatus};
pub use memory::erase::Erasure;
pub use memory::journal::{JournalRequest, Journaled};
pub use memory::list::{ListRequest, Memories, MemorySummary};
pub use memory::meaning::{EmbedRequest, MeaningRequest, MeaningState, MeaningStatus};
pub use memory::note::RememberRequest;
pub use memory::pages::{RewriteRequest, Rewritten};
pub use memory::passages::{AboutRequest, Passage, PassageKind, Passages};
pub use memory::related::RelatedMemory;
pub use memory::remember::{NoteLink, SaveStatus, Saved};
pub use memory::review::ConfirmRequest;
pub use memory::team::attach::{AttachRequest, DetachRequest};
pub use memory::team::share::{ShareRequest, SharedNote};
pub use memory::team::status::{Team, Teams};
pub use memory::titles::{RenameSessionRequest, SessionSummary, Sessions, TitleEvent, TitleSource};
pub use memory::{Memory, MemoryOptions};
pub use session::auxiliary::{ModelReply, PreparedRequest};
pub use session::brief::BriefRequest;
pub use session::conversation::{ConversationEvent, EventKind};
pub use session::deliveries::{Cited, Deliveries, Delivery, FinishedReply, Research};
pub use session::dream::{DreamOutcome, DreamRequest, Dreamed};
pub use session::open::{Capture, HostAbilities, SessionOptions};
pub use session::replay::{EarlierResult, Replay, ReplayRequest, Replayed, ScreenRequest, Screening};
pub use session::title::{TitleRequest, Titled};
pub use session::tools::{Tool, ToolEffect};
pub use session::vectors::{VectorsReply, VectorsRequest};
pub use session::workflows::bundle::{BundleManifest, ContextRequest, ContextSelector};
pub use session::workflows::producers::{PageRequest, ReferencePage, SyncProgress, SyncReferencesRequest};
pub use session::workflows::reference::{ProducerFailure, ProducerResult};
pub use session::workflows::steps::ResumeRequest;
pub use session::{Permission, Session, SessionStatus};
pub use transfer::import::{
    FoundImported, ImportFoundRequest, ImportRequest, ImportSource, Importable, Imported, Skipped,
};
pub use transfer::link::{LinkRequest, Linked, ShareRelatedRequest};
pub use transfer::sync::SyncRequest;
pub use transfer::sync::enrol::{EnrolRequest, Enrolled, EnrolledMemory, Unenrolled};
pub use transfer::sync::report::{SyncChanges, Synced, SyncedMemory};
pub use transfer::unlink::{UnlinkRequest, Unlinked};
pub use vault::add::{AddRequest, Added};
pub use vault::checkpoint::{
    CheckpointFragment, CheckpointMetadata, CheckpointMetadataRequest, CheckpointPreview, CheckpointRequest,
    CheckpointSection, Generated, PreparedCheckpoint, checkpoint_metadata,
};
pub use vault::doctor::{Checkup, DoctorRequest, Problem, ProblemKind, Repair};
pub use vault::evidence::CaptureEvidenceRequest;
pub use vault::export::{Export, ExportRequest, ExportSummary, SecretPolicy, SourceManifest};
pub use vault::forget::{ControlStatus, Controlled, ForgetRequest};
pub use vault::handoffs::{
    FinishedResult, Handoff, Handoffs, HandoffsRequest, LinkHandoffRequest, LinkHandoffStatus, LinkedHandoff, Review,
    ReviewHandoffRequest,
};
pub use vault::info::{RecordInfo, RecordSensitivity, Source, SourceState, Verification};
pub use vault::init::InitOptions;
pub use vault::mutation::WriteOptions;
pub use vault::query::{Filters, Hit, MatchedField, SearchMode, SearchRequest, SearchResult};
pub use vault::read::{RecordId, WholeRecord};
pub use vault::receipt::{Receipt, RedactedReceipt, WriteOperation, WriteOutcome, Written};
pub use vault::registrations::{RegisterStatus, Registered};
pub use vault::relate::{RelateRequest, RelationsChanged, SupersedeRequest};
pub use vault::sources::Scope;
pub use vault::validate::{ValidateRequest, Validation};
pub use vault::write::{AmendRequest, CreateRequest};
pub use vault::{Vault, VaultOptions};

#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct ManualExamples;
