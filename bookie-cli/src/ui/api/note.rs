//! One note with its other versions, and the handoffs that wait.

use bookie_core::wire::viewer;
use bookie_core::{
    Handoff, HandoffsRequest, RecordId, RecordInfo, Result, Standing, Vault, VaultOptions, WholeRecord, wire,
};
use serde::Serialize;

use crate::target::Opened;
use crate::ui::markdown::{self, Node};

/// In each direction. Relations that were edited by hand may form a ring.
const MAX_VERSIONS: usize = 50;
/// Each costs the reading of a record.
const MAX_LINKS: usize = 200;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct NoteView {
    record: WholeRecord,
    /// The text, the title and the question that a correction starts from. A title that was cut from the text is empty.
    text: String,
    own_title: String,
    question: Option<String>,
    relations: Vec<Relation>,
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

#[derive(Serialize)]
struct Relation {
    kind: String,
    id: String,
    title: String,
    state: Option<String>,
}

/// In a memory, two sources can have one path. In a vault, two files can have one UID.
fn id_of(info: &RecordInfo) -> String {
    if info.scope.is_some() { info.uid.clone() } else { info.source.path.clone() }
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
    let links = std::cell::Cell::new(0);
    let linked = |destination: &str| {
        let path = viewer::link_target(destination, &record.info.source.path)?;
        (links.replace(links.get() + 1) < MAX_LINKS).then(|| opened.read(RecordId::new(path)).ok())?
    };
    let edges = record.frontmatter["bookie"]["relations"].as_array().into_iter().flatten();
    let relations = edges.filter_map(|edge| {
        let WholeRecord { info, .. } = linked(edge["target"].as_str()?)?;
        let relation =
            Relation { kind: edge["kind"].as_str()?.into(), id: id_of(&info), title: info.title, state: info.state };
        // That one is among its versions.
        (record.replaces != Some(info.uid)).then_some(relation)
    });
    let (request, title) = (wire::as_request(&record)?, &record.info.title);
    Ok(NoteView {
        versions: versions.map(|WholeRecord { info, standing, .. }| Version { info, standing }).collect(),
        file: record.file.clone().unwrap_or_default(),
        own_title: if viewer::is_derived(title, &request.summary) { String::new() } else { title.clone() },
        text: request.summary,
        question: request.open_choice,
        relations: relations.collect(),
        is_erased: record.frontmatter["bookie"].get("erased").is_some(),
        body: markdown::render(&record.body_text, &|destination| Some(id_of(&linked(destination)?.info))),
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
