//! Every operation of a handle, declared once. `scripts/generate` writes the bindings from this table.
//!
//! - `reads` promises to change no stored file but a cache, and the scenarios hold it to that. `writes` may change any.
//! - `= {}` lets a Node caller leave the request out.
//! - `for destination` passes the model that the result is for.
//! - `by` names a function to call where the method does not take the request as it is.

use std::path::PathBuf;

use super::dispatch::{Operation, Operations, Parameter, Signature, Type, operations, reply};
use super::{WriteTargetRequest, decode};
use crate::*;

operations! {
    Memory;

    /// Saves a note. Saving the same note again changes nothing.
    writes remember(request: RememberRequest) -> Saved;
    /// Changes a note's text, title, question, pin, tags or class, or the text of a `MEMORY.md` or of one line.
    writes edit(request: EditRequest) -> Saved;
    /// Finds the folder's notes, global notes and the teams' records: by rank, by exact text, or the most recent.
    reads search(request: SearchRequest) -> SearchResult;
    /// Searches the memories of all folders too, and names each hit's. Never for a model.
    reads search_all(request: SearchRequest) -> SearchResult;
    /// Reads one note in full, by UID or path.
    reads read(request: RecordId) -> WholeRecord;
    /// The notes that have expired, or whose files have changed, moved or gone.
    reads review() -> SearchResult;
    /// Says that a note still holds, and anchors it to the code as it is now.
    writes confirm(request: ConfirmRequest) -> Saved;
    /// Takes a note or a line out of recall. With `erase`, removes its text for good.
    writes forget(request: ForgetRequest) -> Controlled;
    /// Which notes an erase of this one would take, and which would keep their text.
    reads erasure(request: RecordId) -> Erasure;
    /// Brings a forgotten note or line back.
    writes restore(request: RecordId) -> Controlled;
    /// Every journal entry and every line of `MEMORY.md`, each with the id by which it can be forgotten.
    reads lines() -> Passages;
    /// Every note, version, entry and memory line that has all the words of a query. Never for a model.
    reads about(request: AboutRequest) -> Passages;
    /// The current `private` notes, which no search finds. Never for a model.
    reads private_notes() -> Passages;
    /// The questions that wait for the owner.
    reads choices() -> Choices;
    /// Records the owner's answer. Call it only for what a person chose.
    writes answer(request: AnswerRequest) -> Saved;

    /// Adds a line to today's journal.
    writes journal(request: JournalRequest) -> Journaled;
    /// Replaces the text of `MEMORY.md`.
    writes rewrite(request: RewriteRequest) -> Rewritten;
    /// How the memory is doing, and when a dream is due.
    reads status() -> MemoryStatus;
    /// What an undo would take back. For the owner: it may hold `local` text.
    reads last_dream() -> LastDream;
    /// Puts the memory back as it was before the last dream.
    writes undo_dream() -> Undone;
    /// Gives a session the owner's title. No model replaces it.
    writes rename_session(request: RenameSessionRequest) -> TitleEvent;
    /// The sessions that have a title or another event.
    reads sessions() -> Sessions;
    /// Which host was shown which notes and why, and what it saved. Never for a model.
    reads activity(request: ActivityRequest = {}) -> Activity;

    /// Reads the configuration.
    reads config() -> Config;
    /// This memory's settings, even when a provider or a model is configured wrongly.
    reads settings() -> Settings;
    /// Changes `config.toml`, and keeps its comments.
    writes edit_config(request: EditConfigRequest) -> Config;
    /// A configured model, with its key.
    reads resolve_model(request: ResolveModelRequest) -> ResolvedModel;
    /// The auxiliary model, if it has a key and the owner has allowed it.
    reads auxiliary_model() -> ResolvedModel;
    /// Stores the owner's consent, for every memory of the home.
    writes allow(request: AllowRequest) -> Consent;
    /// What the stored consent says about a model.
    reads consent(request: ConsentRequest) -> ConsentAnswer;

    /// Turns recall by meaning on with the model in a folder, or off, for the whole home.
    writes set_meaning(request: MeaningRequest) -> MeaningStatus;
    /// Whether a model is turned on and runs, and how many notes wait for it.
    reads meaning_status() -> MeaningStatus;
    /// Gives every note that waits its vectors, with the model that is turned on.
    reads embed_notes(request: EmbedRequest = {}) -> MeaningStatus;

    /// Makes this folder and another use one memory. Sessions of the memory that moved must be opened again.
    writes link(request: LinkRequest) -> Linked;
    /// Ends a link. The notes stay with the folder whose memory it is.
    writes unlink(request: UnlinkRequest = {}) -> Unlinked;
    /// Has a team's vault recalled with this memory. Call it only for what a person chose.
    writes attach(request: AttachRequest) -> Team;
    /// Ends that. No file of the vault changes.
    writes detach(request: DetachRequest) -> ();
    /// The attached vaults and what is wrong with them, and the project's other vaults.
    reads teams() -> Teams;
    /// Copies a note into an attached vault, for the user to commit. Call it only for what a person chose.
    writes share(request: ShareRequest) -> SharedNote;
    /// The nearest other memory that this folder could share.
    reads related() -> Option<RelatedMemory>;
    /// Stores the owner's answer about that memory, and links on a yes.
    writes share_related(request: ShareRelatedRequest) -> RelatedMemory;
    /// Brings notes in from a path. Importing again brings what has changed there.
    writes import(request: ImportRequest) -> Imported;
    /// Brings in what agents and other tools keep about this project. A dry run lists it.
    writes import_found(request: ImportFoundRequest = {}) -> FoundImported;
    /// Has this memory and the global notes synced through a folder. Call it only for what a person chose.
    writes enrol(request: EnrolRequest) -> Enrolled;
    /// Stops syncing this memory. What was sent stays where it is.
    writes unenrol(request: SyncRequest = {}) -> Unenrolled;
    /// Takes in what the other machines have put in that folder, and puts this one's changes there.
    writes sync(request: SyncRequest = {}) -> Synced;
    /// Says what is wrong and how to mend it. A problem is a result, not a failure.
    writes doctor(request: DoctorRequest = {}) -> Checkup;
    /// Deletes all files of a memory that was opened by key. In C, the handle must still be freed.
    writes destroy() -> ();
}

operations! {
    Vault;

    /// Finds records: by rank, by exact text, or the most recent.
    reads search(request: SearchRequest) -> SearchResult;
    /// Reads one record in full, by UID or path.
    reads read(request: RecordId) -> WholeRecord;
    /// Takes a record out of recall and keeps its file.
    writes forget(request: ForgetRequest) -> Controlled;
    /// Brings a forgotten record back.
    writes restore(request: RecordId) -> Controlled;
    /// Checks every file. An invalid vault is a result, not a failure.
    reads validate(request: ValidateRequest = {}) -> Validation;
    /// Says what is wrong and how to mend it. A problem is a result, not a failure.
    writes doctor(request: DoctorRequest = {}) -> Checkup;

    /// Writes a new record.
    writes create(request: CreateRequest) -> Written;
    /// Changes a record, and keeps the bytes that the edits do not name.
    writes amend(request: AmendRequest) -> Written;
    /// Copies a file into the vault and writes its record.
    writes capture_evidence(request: CaptureEvidenceRequest) -> Written;
    /// Checks a checkpoint and writes nothing.
    reads prepare_checkpoint(request: CheckpointRequest) -> PreparedCheckpoint;
    /// Prepares a checkpoint and writes it.
    writes checkpoint(request: CheckpointRequest) -> Written;
    /// Writes a record from a type and a title.
    writes add(request: AddRequest) -> Added;
    /// The record that `add` would write.
    reads draft(request: AddRequest) -> CreateRequest;
    /// Adds a relation and any inverse.
    writes relate(request: RelateRequest) -> RelationsChanged;
    /// Replaces one Decision with another.
    writes supersede(request: SupersedeRequest) -> RelationsChanged;
    /// The absolute path that a write to `path` would change, for a host that queues writes.
    reads write_target(request: WriteTargetRequest) -> PathBuf, by write_target;

    /// Links a finished result to a task of the selected plan.
    writes link_handoff(request: LinkHandoffRequest) -> LinkedHandoff;
    /// Lists the linked results that are ready for review.
    reads handoffs(request: HandoffsRequest = {}) -> Handoffs;
    /// Gives back a result's text if it is exactly what was linked. Approves nothing.
    reads review_handoff(request: ReviewHandoffRequest) -> Review;
}

operations! {
    Session;

    /// Answers a pending step, once.
    writes resume(answer: ResumeRequest) for destination -> ToolOutput;
    /// Says which earlier tool results may be sent again.
    reads replay(request: ReplayRequest) for destination -> Replay;
    /// Says which texts that the model wrote, such as earlier arguments, repeat nothing that was taken back.
    reads screen(request: ScreenRequest) for destination -> Screening;
    /// Call it before compaction. Asks for approval of the checkpoint that the model staged, if there is one.
    reads staged_checkpoint() for destination -> Option<ToolOutput>;
    /// What to tell the model before it answers a prompt.
    writes brief(request: BriefRequest) for destination -> Brief;
    /// Reports an event of the conversation, and gives what the model should be told after it and has not been.
    writes observe(event: ConversationEvent) for destination -> Briefing;
    /// Call it when a run ends, to save the links that its reply shows.
    writes finish_reply(reply: FinishedReply) for destination -> Deliveries;

    /// Starts a dream with this session's model. Applying the reply ends it.
    writes request_dream(request: DreamRequest) for destination -> PreparedRequest;
    /// Checks a dream's reply and writes it.
    writes apply_dream(reply: ModelReply) for destination -> Dreamed;
    /// Asks this session's model for a title.
    writes request_title(request: TitleRequest) for destination -> PreparedRequest;
    /// Cleans up a title and logs it.
    writes apply_title(reply: ModelReply) for destination -> Titled;
    /// The texts for the host's own embedder: some questions, and parts of the notes that have no vector from it yet.
    reads request_vectors(request: VectorsRequest) for destination -> TextsToEmbed;
    /// Takes their vectors. Searches, briefs and saves with those questions then go by meaning too.
    reads apply_vectors(reply: VectorsReply) for destination -> ();

    /// Stores a pointer to a result that its producer has verified. None of the result's text is stored.
    writes register_reference(record: ProducerRecord) -> Registered;
    /// One turn of registering what a producer lists.
    writes sync_references(request: SyncReferencesRequest) -> SyncProgress;
    /// Lets the model read the text of one producer's results for one owner, until the grant ends.
    reads allow_producer(authority: ProducerAuthority) -> ();
}

fn write_target(vault: &Vault, request: WriteTargetRequest) -> Result<PathBuf> {
    vault.write_target(&request.path)
}
