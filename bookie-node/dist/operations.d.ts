import { type CallOptions } from "./call.js";
import type { NativeMemory, NativeSession, NativeVault } from "./native.js";
import type * as types from "./types.js";
export declare abstract class MemoryOperations {
    #private;
    constructor(native: NativeMemory);
    /** Saves a note. Saving the same note again changes nothing. */
    remember(request: types.RememberRequest, options?: CallOptions): Promise<types.Saved>;
    /** Changes a note's text, title, question, pin, tags or class, or the text of a `MEMORY.md` or of one line. */
    edit(request: types.EditRequest, options?: CallOptions): Promise<types.Saved>;
    /** Finds the folder's notes, global notes and the teams' records: by rank, by exact text, or the most recent. */
    search(request: types.SearchRequest, options?: CallOptions): Promise<types.SearchResult>;
    /** Searches the memories of all folders too, and names each hit's. Never for a model. */
    searchAll(request: types.SearchRequest, options?: CallOptions): Promise<types.SearchResult>;
    /** Reads one note in full, by UID or path. */
    read(request: types.RecordId, options?: CallOptions): Promise<types.WholeRecord>;
    /** The notes that have expired, or whose files have changed, moved or gone. */
    review(options?: CallOptions): Promise<types.SearchResult>;
    /** Says that a note still holds, and anchors it to the code as it is now. */
    confirm(request: types.ConfirmRequest, options?: CallOptions): Promise<types.Saved>;
    /** Takes a note or a line out of recall. With `erase`, removes its text for good. */
    forget(request: types.ForgetRequest, options?: CallOptions): Promise<types.Controlled>;
    /** Which notes an erase of this one would take, and which would keep their text. */
    erasure(request: types.RecordId, options?: CallOptions): Promise<types.Erasure>;
    /** Brings a forgotten note or line back. */
    restore(request: types.RecordId, options?: CallOptions): Promise<types.Controlled>;
    /** Every journal entry and every line of `MEMORY.md`, each with the id by which it can be forgotten. */
    lines(options?: CallOptions): Promise<types.Passages>;
    /** Every note, version, entry and memory line that has all the words of a query. Never for a model. */
    about(request: types.AboutRequest, options?: CallOptions): Promise<types.Passages>;
    /** The current `private` notes, which no search finds. Never for a model. */
    privateNotes(options?: CallOptions): Promise<types.Passages>;
    /** The questions that wait for the owner. */
    choices(options?: CallOptions): Promise<types.Choices>;
    /** Records the owner's answer. Call it only for what a person chose. */
    answer(request: types.AnswerRequest, options?: CallOptions): Promise<types.Saved>;
    /** Adds a line to today's journal. */
    journal(request: types.JournalRequest, options?: CallOptions): Promise<types.Journaled>;
    /** Replaces the text of `MEMORY.md`. */
    rewrite(request: types.RewriteRequest, options?: CallOptions): Promise<types.Rewritten>;
    /** How the memory is doing, and when a dream is due. */
    status(options?: CallOptions): Promise<types.MemoryStatus>;
    /** What an undo would take back. For the owner: it may hold `local` text. */
    lastDream(options?: CallOptions): Promise<types.LastDream>;
    /** Puts the memory back as it was before the last dream. */
    undoDream(options?: CallOptions): Promise<types.Undone>;
    /** Gives a session the owner's title. No model replaces it. */
    renameSession(request: types.RenameSessionRequest, options?: CallOptions): Promise<types.TitleEvent>;
    /** The sessions that have a title or another event. */
    sessions(options?: CallOptions): Promise<types.Sessions>;
    /** Which host was shown which notes and why, and what it saved. Never for a model. */
    activity(request?: types.ActivityRequest, options?: CallOptions): Promise<types.Activity>;
    /** Reads the configuration. */
    config(options?: CallOptions): Promise<types.Config>;
    /** This memory's settings, even when a provider or a model is configured wrongly. */
    settings(options?: CallOptions): Promise<types.Settings>;
    /** Changes `config.toml`, and keeps its comments. */
    editConfig(request: types.EditConfigRequest, options?: CallOptions): Promise<types.Config>;
    /** A configured model, with its key. */
    resolveModel(request: types.ResolveModelRequest, options?: CallOptions): Promise<types.ResolvedModel>;
    /** The auxiliary model, if it has a key and the owner has allowed it. */
    auxiliaryModel(options?: CallOptions): Promise<types.ResolvedModel>;
    /** Stores the owner's consent, for every memory of the home. */
    allow(request: types.AllowRequest, options?: CallOptions): Promise<types.Consent>;
    /** What the stored consent says about a model. */
    consent(request: types.ConsentRequest, options?: CallOptions): Promise<types.ConsentAnswer>;
    /** Turns recall by meaning on with the model in a folder, or off, for the whole home. */
    setMeaning(request: types.MeaningRequest, options?: CallOptions): Promise<types.MeaningStatus>;
    /** Whether a model is turned on and runs, and how many notes wait for it. */
    meaningStatus(options?: CallOptions): Promise<types.MeaningStatus>;
    /** Gives every note that waits its vectors, with the model that is turned on. */
    embedNotes(request?: types.EmbedRequest, options?: CallOptions): Promise<types.MeaningStatus>;
    /** Makes this folder and another use one memory. Sessions of the memory that moved must be opened again. */
    link(request: types.LinkRequest, options?: CallOptions): Promise<types.Linked>;
    /** Ends a link. The notes stay with the folder whose memory it is. */
    unlink(request?: types.UnlinkRequest, options?: CallOptions): Promise<types.Unlinked>;
    /** Has a team's vault recalled with this memory. Call it only for what a person chose. */
    attach(request: types.AttachRequest, options?: CallOptions): Promise<types.Team>;
    /** Ends that. No file of the vault changes. */
    detach(request: types.DetachRequest, options?: CallOptions): Promise<void>;
    /** The attached vaults and what is wrong with them, and the project's other vaults. */
    teams(options?: CallOptions): Promise<types.Teams>;
    /** Copies a note into an attached vault, for the user to commit. Call it only for what a person chose. */
    share(request: types.ShareRequest, options?: CallOptions): Promise<types.SharedNote>;
    /** The nearest other memory that this folder could share. */
    related(options?: CallOptions): Promise<types.RelatedMemory | null>;
    /** Stores the owner's answer about that memory, and links on a yes. */
    shareRelated(request: types.ShareRelatedRequest, options?: CallOptions): Promise<types.RelatedMemory>;
    /** Brings notes in from a path. Importing again brings what has changed there. */
    import(request: types.ImportRequest, options?: CallOptions): Promise<types.Imported>;
    /** Brings in what agents and other tools keep about this project. A dry run lists it. */
    importFound(request?: types.ImportFoundRequest, options?: CallOptions): Promise<types.FoundImported>;
    /** Has this memory and the global notes synced through a folder. Call it only for what a person chose. */
    enrol(request: types.EnrolRequest, options?: CallOptions): Promise<types.Enrolled>;
    /** Stops syncing this memory. What was sent stays where it is. */
    unenrol(request?: types.SyncRequest, options?: CallOptions): Promise<types.Unenrolled>;
    /** Takes in what the other machines have put in that folder, and puts this one's changes there. */
    sync(request?: types.SyncRequest, options?: CallOptions): Promise<types.Synced>;
    /** Says what is wrong and how to mend it. A problem is a result, not a failure. */
    doctor(request?: types.DoctorRequest, options?: CallOptions): Promise<types.Checkup>;
    /** Deletes all files of a memory that was opened by key. In C, the handle must still be freed. */
    destroy(options?: CallOptions): Promise<void>;
}
export declare abstract class VaultOperations {
    #private;
    constructor(native: NativeVault);
    /** Finds records: by rank, by exact text, or the most recent. */
    search(request: types.SearchRequest, options?: CallOptions): Promise<types.SearchResult>;
    /** Reads one record in full, by UID or path. */
    read(request: types.RecordId, options?: CallOptions): Promise<types.WholeRecord>;
    /** Takes a record out of recall and keeps its file. */
    forget(request: types.ForgetRequest, options?: CallOptions): Promise<types.Controlled>;
    /** Brings a forgotten record back. */
    restore(request: types.RecordId, options?: CallOptions): Promise<types.Controlled>;
    /** Checks every file. An invalid vault is a result, not a failure. */
    validate(request?: types.ValidateRequest, options?: CallOptions): Promise<types.Validation>;
    /** Says what is wrong and how to mend it. A problem is a result, not a failure. */
    doctor(request?: types.DoctorRequest, options?: CallOptions): Promise<types.Checkup>;
    /** Checks a checkpoint and writes nothing. */
    prepareCheckpoint(request: types.CheckpointRequest, options?: CallOptions): Promise<types.PreparedCheckpoint>;
    /** The record that `add` would write. */
    draft(request: types.AddRequest, options?: CallOptions): Promise<types.CreateRequest>;
    /** The absolute path that a write to `path` would change, for a host that queues writes. */
    writeTarget(request: types.WriteTargetRequest, options?: CallOptions): Promise<string>;
    /** Links a finished result to a task of the selected plan. */
    linkHandoff(request: types.LinkHandoffRequest, options?: CallOptions): Promise<types.LinkedHandoff>;
    /** Lists the linked results that are ready for review. */
    handoffs(request?: types.HandoffsRequest, options?: CallOptions): Promise<types.Handoffs>;
    /** Gives back a result's text if it is exactly what was linked. Approves nothing. */
    reviewHandoff(request: types.ReviewHandoffRequest, options?: CallOptions): Promise<types.Review>;
}
export declare abstract class SessionOperations {
    #private;
    constructor(native: NativeSession);
    /** Says which texts that the model wrote, such as earlier arguments, repeat nothing that was taken back. */
    screen(request: types.ScreenRequest, destination: types.Destination, options?: CallOptions): Promise<types.Screening>;
    /** Starts a dream with this session's model. Applying the reply ends it. */
    requestDream(request: types.DreamRequest, destination: types.Destination, options?: CallOptions): Promise<types.PreparedRequest>;
    /** The texts for the host's own embedder: some questions, and parts of the notes that have no vector from it yet. */
    requestVectors(request: types.VectorsRequest, destination: types.Destination, options?: CallOptions): Promise<types.TextsToEmbed>;
    /** Takes their vectors. Searches, briefs and saves with those questions then go by meaning too. */
    applyVectors(reply: types.VectorsReply, destination: types.Destination, options?: CallOptions): Promise<void>;
    /** Stores a pointer to a result that its producer has verified. None of the result's text is stored. */
    registerReference(record: types.ProducerRecord, options?: CallOptions): Promise<types.Registered>;
    /** Lets the model read the text of one producer's results for one owner, until the grant ends. */
    allowProducer(authority: types.ProducerAuthority, options?: CallOptions): Promise<void>;
}
