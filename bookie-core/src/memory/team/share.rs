//! Copies a note into a team's vault, under its own UID, so that the two count as one.

use std::borrow::Cow;
use std::path::PathBuf;

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Attachment;
use crate::error::{Error, ErrorCode, Result};
use crate::format::concept::plain_text;
use crate::format::grammar::timestamp_text;
use crate::format::links;
use crate::format::manifest::Classification;
use crate::format::record::{RecordType, RelationKind};
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::index::catalog::Standing;
use crate::index::entry::{RecordRole, Target};
use crate::memory::Memory;
use crate::memory::anchors::Conditions;
use crate::memory::remember::SaveStatus;
use crate::store::root::Root;
use crate::vault::add::AddRequest;
use crate::vault::read::Opened;
use crate::vault::view::View;

/// Ends a chain of corrections that was edited into a loop.
const MAX_VERSIONS: usize = 1_000;

/// The note to share.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct ShareRequest {
    /// The id of a current `internal` note.
    #[setters(skip)]
    pub id: String,
    /// The root of the vault to copy it to. Default: the only one that is attached.
    pub to: Option<PathBuf>,
}

impl ShareRequest {
    /// Shares the note with this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), to: None }
    }
}

from_text!(ShareRequest);

/// A note that a team's vault has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SharedNote {
    /// Whether the file was written now.
    pub status: SaveStatus,
    /// The UID of both the note and its copy.
    pub uid: String,
    /// The absolute path of the copy, for the user to commit.
    pub file: String,
}

impl Memory {
    /// Copies a note's title, text, tags, date, anchors and expiry into an attached vault. It commits nothing. If the vault has an earlier
    /// version of the note, the copy corrects that. Call it only for what the owner chose.
    ///
    /// # Errors
    /// `denied` for a `local` or `private` note, `conflict` for one that is not current, `not-found` when no vault is
    /// attached, and `invalid-input` for a link that would be broken there; otherwise as [`Vault::create`](crate::Vault::create).
    pub fn share(&self, request: impl Into<ShareRequest>) -> Result<SharedNote> {
        let ShareRequest { id, to } = request.into();
        let attachment = to.map_or_else(|| self.only_attachment(), |root| self.attachment_at(&root))?;
        let located = self.locate(&id)?;
        let (note, earlier, anchoring) = {
            let vault = located.own_vault("there is nothing to share")?;
            let code = located.holder.as_ref().map(Self::standpoint).unwrap_or_default().codebase();
            let mut view = vault.view()?;
            view.check_against(&code);
            let note = view.open_as_owner(&located.selector)?;
            let earlier = earlier_versions(&view, &note);
            let anchoring = view.anchoring(&note.doc).map(Cow::into_owned);
            (note, earlier, anchoring)
        };
        check_shareable(&note)?;

        let (team, entry, class) =
            (self.team_vault(&attachment, None)?, &note.doc.entry, Sensitivity::Internal.as_str());
        let shared = |status, path: &str| {
            let file = crate::store::root::below(team.root(), path).to_string_lossy().into_owned();
            SharedNote { status, uid: entry.uid.to_string(), file }
        };
        let mut request =
            AddRequest::new(RecordType::Activity, &*entry.title).project(&attachment.project).sensitivity(class);
        request.body_text = Some(format!("{}\n", plain_text(note.concept.body())));
        let view = team.view()?;
        if let Some((there, _)) = view.catalog().find(Target::Uid(entry.uid)).next() {
            return Ok(shared(SaveStatus::AlreadySaved, &there.path));
        }
        if view.manifest.classify(Some(class)) != Classification::Declared {
            let message = "the vault has no class `internal`, and no text is moved to a wider one";
            return Err(Error::new(ErrorCode::Denied, message));
        }
        let (root, correction) = (team.open_root()?, correction_in(&view, &attachment.project, &earlier));
        drop(view);

        let mut copy = team.draft(request)?;
        check_links(&root, &copy.body_text, &format!("/{}", copy.path))?;
        let bookie = &mut copy.frontmatter["bookie"];
        (bookie["uid"], bookie["occurred_at"]) = (json!(entry.uid.to_string()), json!(timestamp_text(entry.at)));
        if let Some(edge) = correction {
            bookie["relations"] = json!([edge]);
        }
        Conditions { anchoring, expiry: entry.expiry.as_deref().cloned() }.write_to(&mut copy.frontmatter);
        if !entry.tags.is_empty() {
            copy.frontmatter.shift_insert(2, "tags".into(), json!(entry.tags));
        }
        let done = shared(SaveStatus::Saved, &copy.path);
        team.create(copy).map(|_| done)
    }

    fn only_attachment(&self) -> Result<Attachment> {
        match &self.attachments()?[..] {
            [only] => Ok(only.clone()),
            [] => Err(Error::new(ErrorCode::NotFound, "no team's vault is attached; run `bookie attach ROOT` first")),
            _ => Err(Error::input("several vaults are attached; give the one to share with as the `to` option")),
        }
    }
}

fn check_shareable(Opened { doc, standing, concept }: &Opened) -> Result<()> {
    let class = Sensitivity::named(concept.class());
    let (code, cause) = match doc.facets.role {
        _ if doc.facets.kind != RecordType::Activity => (ErrorCode::InvalidInput, "it is not a note".into()),
        _ if class != Sensitivity::Internal => {
            (ErrorCode::Denied, format!("it is {class}, and so stays on this machine"))
        }
        _ if *standing != Standing::Current => (ErrorCode::Conflict, format!("it was {standing}")),
        RecordRole::Choice => (ErrorCode::Conflict, "it has an open question; answer that first".into()),
        _ => return Ok(()),
    };
    Err(Error::new(code, format!("{} was not shared: {cause}", doc.entry.uid)))
}

/// The latest first.
fn earlier_versions(view: &View, note: &Opened) -> Vec<Uid> {
    let versions = std::iter::successors(Some(&note.doc), |doc| {
        Some(view.catalog().find(**doc.entry.corrects.as_ref()?).next()?.0)
    });
    versions.skip(1).take(MAX_VERSIONS).map(|doc| doc.entry.uid).collect()
}

/// The relation to the latest of these versions that the team has, unless they have corrected that themselves.
fn correction_in(team: &View, project: &str, versions: &[Uid]) -> Option<Value> {
    let mut there = versions.iter().flat_map(|&uid| team.catalog().find(Target::Uid(uid))).map(|(doc, _)| doc);
    let latest = there.find(|doc| doc.facets.project.as_deref() == Some(project))?;
    let is_corrected = team.catalog().corrections_of(latest).next().is_some();
    (!is_corrected).then(|| RelationKind::Supersedes.edge(&latest.path, latest.entry.uid))
}

/// A note may link to the project's files, but a link that leaves a vault fails its validation.
fn check_links(team: &Root, body: &str, file: &str) -> Result<()> {
    let leads_nowhere = |link: &links::Link| link.target.as_ref().is_none_or(|target| team.stat(target).is_err());
    let Some(link) = links::local_links(body, file).unwrap_or_default().into_iter().find(leads_nowhere) else {
        return Ok(());
    };
    Err(Error::input(format!(
        "the link {} would lead nowhere in the team's vault; edit the note to name the file in plain text",
        &body[link.bytes]
    )))
}
