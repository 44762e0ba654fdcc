//! Prepared context: exact excerpts, pinned to their sources and to the grant that they were made under.

use std::collections::{HashSet, VecDeque};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::Result;
use crate::format::digest::Digest;
use crate::format::manifest::Manifest;
use crate::format::mentions::PrivateNames;
use crate::format::record::RecordType;
use crate::format::yaml::joined;
use crate::format::{excerpt, jsonl, limits, path};
use crate::guard::audience::Audience;
use crate::guard::refusal::{Refusal, Stop};
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets, Target};
use crate::index::intake;
use crate::store::git::Commit;
use crate::store::tree::Tree;
use crate::vault::read::{Opened, Selector};
use crate::vault::view::View;

const MAX_INPUTS: usize = 16;
const MAX_LIVE: usize = 16;
const MAX_REMEMBERED: usize = 256;

/// One record to take.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ContextSelector {
    /// Starts with a slash.
    pub path: String,
    /// The hash that its file must have.
    pub source_hash: Option<String>,
}

/// What a bundle is made from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ContextRequest {
    /// From 1 to 16 distinct records.
    pub selectors: Vec<ContextSelector>,
    /// The full ID of the commit to take their bodies from. Without it, whole files come from the working tree.
    pub commit: Option<String>,
    /// A longer text is cut to this.
    pub max_input_bytes: usize,
    /// A larger total is refused.
    pub max_total_bytes: usize,
}

/// A prepared context without its text, safe to keep in a conversation's log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct BundleManifest {
    /// The version of this shape: 1.
    pub schema: u32,
    /// The handle that the model knows.
    pub bundle_id: String,
    /// The vault's UID.
    pub vault_uid: String,
    /// The Project's UID.
    pub project_uid: String,
    /// With every hash pinned.
    pub request: ContextRequest,
}

/// The bundles of a session, newest first.
#[derive(Default)]
pub(crate) struct Bundles {
    live: VecDeque<BundleManifest>,
    /// These cannot be read, only prepared again.
    remembered: VecDeque<BundleManifest>,
}

impl Bundles {
    pub(super) fn remembering(manifests: Vec<BundleManifest>) -> Self {
        Self {
            live: VecDeque::new(),
            remembered: manifests
                .into_iter()
                .rev()
                .filter(|manifest| manifest.schema == 1)
                .take(MAX_REMEMBERED)
                .collect(),
        }
    }

    pub(super) fn add(&mut self, manifest: BundleManifest) {
        for (list, limit) in [(&mut self.live, MAX_LIVE), (&mut self.remembered, MAX_REMEMBERED)] {
            list.retain(|known| known.bundle_id != manifest.bundle_id);
            list.truncate(limit - 1);
            list.push_front(manifest.clone());
        }
    }

    pub(super) fn remembered(&self, id: &str) -> Result<BundleManifest, Refusal> {
        self.remembered.iter().find(|manifest| manifest.bundle_id == id).cloned().ok_or(Refusal::Missing)
    }

    pub(super) fn live(&self, id: &str) -> Result<BundleManifest, Refusal> {
        let manifest = self.remembered(id)?;
        if self.live.contains(&manifest) { Ok(manifest) } else { Err(Refusal::Stale) }
    }

    /// Oldest first.
    pub(crate) fn manifests(&self) -> Vec<BundleManifest> {
        self.remembered.iter().rev().cloned().collect()
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Input {
    pub path: String,
    pub uid: String,
    pub source_hash: String,
    pub sensitivity: Option<String>,
    pub text: String,
    pub text_hash: String,
    pub full_byte_length: usize,
    pub truncated: bool,
}

pub(crate) struct Bundle {
    pub manifest: BundleManifest,
    pub inputs: Vec<Input>,
    /// The records as they are now, which for a commit are not the files that the text came from.
    pub docs: Vec<Doc>,
    /// All of it, with its digest.
    pub sealed: Value,
}

impl Bundle {
    /// `binding` is whatever else the digest must cover.
    pub(crate) fn prepare(
        view: &mut View,
        audience: &Audience,
        request: &ContextRequest,
        binding: &Value,
    ) -> Result<Self, Stop> {
        let selected = select(view, audience, &request.selectors, request.commit.as_deref())?;
        let inputs: Vec<Input> = selected
            .iter()
            .map(|Selected { source, .. }| {
                let whole = if request.commit.is_some() { source.concept.body() } else { source.concept.source() };
                let text = excerpt::prefix(whole, request.max_input_bytes);
                Input {
                    path: source.doc.path.to_string(),
                    uid: source.doc.entry.uid.to_string(),
                    source_hash: source.doc.entry.hash.to_string(),
                    sensitivity: source.doc.facets.class.clone(),
                    text: text.to_owned(),
                    text_hash: Digest::of(text).to_string(),
                    full_byte_length: whole.len(),
                    truncated: text.len() < whole.len(),
                }
            })
            .collect();
        if inputs.iter().map(|input| input.text.len()).sum::<usize>() > request.max_total_bytes {
            return Err(Refusal::Incomplete.into());
        }

        let pinned = inputs
            .iter()
            .map(|input| ContextSelector { path: input.path.clone(), source_hash: Some(input.source_hash.clone()) });
        let request = ContextRequest { selectors: pinned.collect(), ..request.clone() };
        let (project, _) = view.catalog().at_path(&audience.project).ok_or(Refusal::Unavailable)?;
        let (mode, representation) = if request.commit.is_some() {
            ("committed", "canonical-jsonl-body/v1")
        } else {
            ("working-tree", "utf8-source/v1")
        };
        let mut sealed = json!({
            "schemaVersion": 1,
            "representation": "bookie-context-excerpts/v1",
            "scope": { "vaultUid": view.manifest.vault_uid, "project": crate::vault::controls::version_of(project), "classes": audience.classes },
            "source": { "mode": mode, "commit": request.commit, "representation": representation },
            "request": request,
            "inputs": inputs,
            "untrusted": true,
        });
        sealed = joined(sealed, binding.clone());
        let bundle_id = Digest::of(jsonl::canonical(&sealed)).to_string();
        sealed["digest"] = json!(bundle_id);
        let (vault_uid, project_uid) = (view.manifest.vault_uid.clone(), project.entry.uid.to_string());
        let manifest = BundleManifest { schema: 1, bundle_id, vault_uid, project_uid, request };
        Ok(Self { manifest, inputs, docs: selected.into_iter().map(|selected| selected.now).collect(), sealed })
    }
}

pub(crate) struct Selected {
    /// The version that was asked for.
    pub source: Opened,
    pub now: Doc,
}

/// The records that `selectors` name. Today's grant and controls govern a commit's old bytes too.
pub(crate) fn select(
    view: &mut View,
    audience: &Audience,
    selectors: &[ContextSelector],
    commit: Option<&str>,
) -> Result<Vec<Selected>, Stop> {
    let paths: HashSet<&str> = selectors.iter().map(|selector| selector.path.as_str()).collect();
    let is_path = |path: &&str| path.len() <= limits::QUERY_BYTES && path::is_concept_path(path);
    if !(1..=MAX_INPUTS).contains(&selectors.len()) || paths.len() < selectors.len() || !paths.iter().all(is_path) {
        return Err(Refusal::Arguments.into());
    }
    let commit = commit.map(|id| pinned_commit(view, id)).transpose()?;
    let private = private_names(view, audience)?;
    let mut selected = Vec::new();
    for ContextSelector { path, source_hash } in selectors {
        let found = match &commit {
            Some((commit, manifest)) => committed(view, audience, commit, manifest, path),
            None => audience
                .open(view, &Selector::Path(path.clone()))?
                .map(|source| Selected { now: source.doc.clone(), source }),
        };
        let found = found.ok_or(Refusal::Unavailable)?;
        let Opened { doc, standing, concept } = &found.source;
        if source_hash.as_ref().is_some_and(|hash| *hash != doc.entry.hash.to_string()) {
            return Err(Refusal::Stale.into());
        }
        if *standing != Standing::Current || private.occur_in(path, concept) || private.in_text(concept.source()) {
            return Err(Refusal::Denied.into());
        }
        selected.push(found);
    }
    Ok(selected)
}

/// A name could come to mean another commit, so only a full ID is taken.
pub(crate) fn pinned_commit(view: &View, id: &str) -> Result<(Commit, Manifest), Stop> {
    if ![40, 64].contains(&id.len()) || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(Refusal::Arguments.into());
    }
    let commit = crate::vault::export::commit_of(view.root.path(), id).map_err(Stop::or(Refusal::Unavailable))?;
    let manifest = Tree::Commit(&commit).read_path(path::MANIFEST, limits::MANIFEST_BYTES).ok();
    let manifest = manifest.and_then(|bytes| Manifest::parse(&bytes, limits::YAML_DEPTH).ok());
    Ok((commit, manifest.filter(|old| old.vault_uid == view.manifest.vault_uid).ok_or(Refusal::Unavailable)?))
}

fn committed(view: &View, audience: &Audience, commit: &Commit, manifest: &Manifest, path: &str) -> Option<Selected> {
    let bytes = Tree::Commit(commit).read_path(path, limits::CONCEPT_BYTES).ok()?;
    let hash = Digest::of(&bytes);
    let (doc, concept) =
        intake::parse_record(path, bytes, hash, manifest).ok().filter(|(doc, _)| audience.admits(&doc.facets))?;
    let is_same = |now: &Facets| now.class == doc.facets.class && now.kind == doc.facets.kind;
    let (now, standing) = view
        .catalog()
        .find(Target::Uid(doc.entry.uid))
        .find(|(now, standing)| audience.may_see(&now.facets, *standing) && is_same(&now.facets))?;
    Some(Selected { now: now.clone(), source: Opened { doc, standing, concept } })
}

/// The UIDs, paths and evidence files of every excluded or forgotten record.
fn private_names(view: &mut View, audience: &Audience) -> Result<PrivateNames> {
    let private: Vec<Doc> = view
        .catalog()
        .select(|facets, standing| facets.is_excluded() || standing == Standing::Forgotten)
        .map(|(doc, _)| doc.clone())
        .collect();
    let mut names = Vec::new();
    for doc in private {
        if doc.facets.kind == RecordType::Evidence {
            let opened = view.open(&Selector::Path(doc.path.to_string()), &|_, _| true)?;
            names.extend(opened.and_then(|opened| opened.concept.text("resource").map(str::to_owned)));
        }
        // A UID that a visible record has too is no secret, and refusing it would betray the hidden twin.
        let mut holders = view.catalog().find(Target::Uid(doc.entry.uid));
        if !holders.any(|(holder, standing)| audience.may_see(&holder.facets, standing)) {
            names.push(doc.entry.uid.to_string());
        }
        names.push(doc.path.to_string());
    }
    PrivateNames::new(names)
}
