//! One note with its other versions, and the handoffs that wait.

use bookie_core::{
    Handoff, HandoffsRequest, RecordId, RecordInfo, RememberRequest, Result, Standing, Vault, VaultOptions,
    WholeRecord, wire,
};
use serde::Serialize;

use crate::target::Opened;
use crate::ui::markdown::{self, Node};

/// In each direction. Relations that were edited by hand may form a ring.
const MAX_VERSIONS: usize = 50;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct NoteView {
    record: WholeRecord,
    /// What a correction starts from.
    request: RememberRequest,
    file: String,
    is_erased: bool,
    body: Vec<Node>,
    /// Newest first, this one among them.
    versions: Vec<Version>,
}

#[derive(Serialize)]
struct Version {
    #[serde(flatten)]
    info: RecordInfo,
    standing: Standing,
}

pub(super) fn view(opened: &Opened, id: RecordId) -> Result<NoteView> {
    let record = opened.read(id)?;
    let follow = |next: fn(&WholeRecord) -> Option<&String>| {
        let step = |record: &WholeRecord| opened.read(RecordId::new(next(record)?)).ok();
        let versions = std::iter::successors(step(&record), step).take(MAX_VERSIONS);
        versions.take_while(|other| other.info.uid != record.info.uid).collect::<Vec<_>>()
    };
    let (newer, older) = (follow(|record| record.replaced_by.as_ref()), follow(|record| record.replaces.as_ref()));
    let versions = newer.into_iter().rev().chain([record.clone()]).chain(older);
    Ok(NoteView {
        versions: versions.map(|WholeRecord { info, standing, .. }| Version { info, standing }).collect(),
        file: record.file.clone().unwrap_or_default(),
        request: wire::as_request(&record)?,
        is_erased: record.frontmatter["bookie"].get("erased").is_some(),
        body: markdown::render(&record.body_text),
        record,
    })
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct HandoffView {
    #[serde(flatten)]
    handoff: Handoff,
    /// Missing when the map names its task by something other than a record.
    task_title: Option<String>,
    map_title: Option<String>,
}

pub(super) fn handoffs(opened: &Opened) -> Result<Vec<HandoffView>> {
    let vault = match (opened, opened.vault_path()) {
        (Opened::Vault(vault), _) => vault.clone(),
        (_, Some(root)) => Vault::open(VaultOptions::new(root))?,
        (_, None) => return Ok(Vec::new()),
    };
    let title = |id: &str| vault.read(id).ok().map(|record| record.info.title);
    let ready = vault.handoffs(HandoffsRequest::default())?.ready_for_review.into_iter();
    Ok(ready.map(|it| HandoffView { task_title: title(&it.task), map_title: title(&it.map), handoff: it }).collect())
}
