//! The tools that give exact, pinned text: prepared context and selected export.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::bundle::{Bundle, BundleManifest, ContextRequest, ContextSelector, Input};
use super::selected_export;
use crate::format::excerpt;
use crate::guard::parameter::Fault;
use crate::guard::refusal::{Refusal, Stop};
use crate::guard::release::{Provenance, Unreleased};
use crate::guard::{Ticket, output};
use crate::session::Session;
use crate::session::tools::{Outcome, Reply};
use crate::vault::view::View;

const DEFAULT_BYTES: usize = 12_000;
pub(super) const MAX_BYTES: usize = 24_000;
const MAX_RESULT_BYTES: usize = 40_000;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum SourceMode {
    WorkingTree,
    Committed,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Source {
    mode: SourceMode,
    /// A full commit ID, for mode committed.
    commit: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Prepare {
    #[schemars(length(min = 1, max = 16))]
    selectors: Option<Vec<ContextSelector>>,
    /// Prepares an earlier bundle again, in place of `selectors`.
    from_bundle_id: Option<String>,
    source: Option<Source>,
    #[schemars(range(min = 1, max = MAX_BYTES))]
    max_bytes: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    #[default]
    Read,
    Revalidate,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct ReadBundle {
    bundle_id: String,
    /// The UIDs to read. Default: all.
    #[schemars(length(min = 1, max = 16))]
    input_ids: Option<Vec<String>>,
    #[serde(default)]
    action: Action,
    #[schemars(range(min = 1, max = MAX_BYTES))]
    max_bytes: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Export {
    #[schemars(length(min = 1, max = 16))]
    selectors: Vec<ContextSelector>,
    /// A full commit ID.
    commit: String,
    #[schemars(range(min = 1, max = MAX_BYTES))]
    max_bytes: Option<usize>,
}

pub(super) fn budget(wanted: Option<usize>) -> Result<usize, Refusal> {
    Some(wanted.unwrap_or(DEFAULT_BYTES)).filter(|bytes| (1..=MAX_BYTES).contains(bytes)).ok_or(Refusal::Budget)
}

pub(super) fn bounded(value: Value, provenance: Provenance) -> Outcome {
    if output::render(&value).len() > MAX_RESULT_BYTES {
        Err(Refusal::Incomplete.into())
    } else {
        Ok(Reply::Done(Unreleased::shown(value, provenance)))
    }
}

impl Session {
    pub(crate) fn prepare_context(&self, _: Ticket, arguments: Prepare) -> Outcome {
        let max_bytes = budget(arguments.max_bytes)?;
        let vault = self.existing_vault()?;
        let bundle = match (arguments.selectors, arguments.from_bundle_id) {
            (Some(selectors), None) => {
                let commit = match arguments.source {
                    Some(Source { mode, commit }) if (mode == SourceMode::Committed) != commit.is_some() => {
                        let fault = if commit.is_some() { Fault::Malformed } else { Fault::Missing };
                        return Err(Refusal::naming("source.commit", fault).into());
                    }
                    source => source.and_then(|source| source.commit),
                };
                let request =
                    ContextRequest { selectors, commit, max_input_bytes: max_bytes, max_total_bytes: max_bytes };
                self.bundle(&mut self.guard().view(&vault)?, &request)?
            }
            (None, Some(id)) => {
                let mut earlier = self.shared.state.lock().workflows.bundles.remembered(&id)?;
                let max_bytes = budget(arguments.max_bytes.or(Some(earlier.request.max_total_bytes)))?;
                (earlier.request.max_input_bytes, earlier.request.max_total_bytes) = (max_bytes, max_bytes);
                self.bundle_again(&mut self.guard().view(&vault)?, &earlier)?
            }
            _ => return Err(Refusal::Incomplete.into()),
        };
        let value = json!({ "status": "prepared", "bundleId": bundle.manifest.bundle_id, "references": self.references(&bundle, &bundle.inputs) });
        let reply = bounded(value, provenance(&bundle))?;
        self.shared.state.lock().workflows.bundles.add(bundle.manifest);
        Ok(reply)
    }

    /// No text is kept: each read prepares the bundle again, and must get the same digest.
    pub(crate) fn read_context(&self, _: Ticket, arguments: ReadBundle) -> Outcome {
        let manifest = self.shared.state.lock().workflows.bundles.live(&arguments.bundle_id)?;
        let max_bytes = budget(arguments.max_bytes)?;
        let vault = self.existing_vault()?;
        let bundle = self.bundle_again(&mut self.guard().view(&vault)?, &manifest)?;
        if bundle.manifest.bundle_id != manifest.bundle_id {
            return Err(Refusal::Stale.into());
        }
        let inputs: Vec<Input> = match &arguments.input_ids {
            None => bundle.inputs.clone(),
            Some(ids) if ids.is_empty() || ids.len() > bundle.inputs.len() => return Err(Refusal::Missing.into()),
            Some(ids) => ids
                .iter()
                .map(|id| bundle.inputs.iter().find(|input| input.uid == *id).cloned().ok_or(Refusal::Missing))
                .collect::<Result<_, _>>()?,
        };
        let mut value =
            json!({ "untrusted": true, "status": "resolved", "references": self.references(&bundle, &inputs) });
        if arguments.action == Action::Read {
            let whole = inputs.iter().map(|input| input.text.as_str()).collect::<Vec<_>>().join("\n\n");
            let text = excerpt::prefix(&whole, max_bytes);
            let is_truncated = text.len() < whole.len() || inputs.iter().any(|input| input.truncated);
            (value["excerpt"], value["complete"], value["truncated"]) =
                (json!(text), json!(!is_truncated), json!(is_truncated));
        }
        bounded(value, provenance(&bundle))
    }

    pub(crate) fn export(&self, _: Ticket, arguments: Export) -> Outcome {
        let max_bytes = budget(arguments.max_bytes.or(Some(MAX_BYTES)))?;
        let vault = self.existing_vault()?;
        let view = self.guard().view(&vault)?;
        let (value, docs) = selected_export::export(
            &vault,
            view,
            self.guard().audience(),
            &arguments.selectors,
            &arguments.commit,
            max_bytes,
        )?;
        bounded(value, Provenance::of_current(&docs, false))
    }

    /// The controls' revision is left out of the digest: forgetting a hidden record must not make a bundle stale.
    fn bundle(&self, view: &mut View, request: &ContextRequest) -> Result<Bundle, Stop> {
        let guard = self.guard();
        let binding =
            json!({ "binding": { "policyRevision": guard.id, "destination": guard.destination().to_string() } });
        Bundle::prepare(view, guard.audience(), request, &binding)
    }

    fn bundle_again(&self, view: &mut View, earlier: &BundleManifest) -> Result<Bundle, Stop> {
        let bundle = self.bundle(view, &earlier.request).map_err(|stop| match stop.refusal {
            // The model knew these inputs, and is not told whether one was deleted, hidden or forgotten.
            Refusal::Unavailable => Stop { refusal: Refusal::Stale, ..stop },
            _ => stop,
        })?;
        let is_same_scope =
            (&bundle.manifest.vault_uid, &bundle.manifest.project_uid) == (&earlier.vault_uid, &earlier.project_uid);
        if is_same_scope { Ok(bundle) } else { Err(Refusal::Stale.into()) }
    }

    /// A commit's text has no fields, so what speaks against a record today is said here.
    fn references(&self, bundle: &Bundle, inputs: &[Input]) -> Value {
        let reference = |input: &Input| {
            let mut reference = json!({ "path": input.path, "uid": input.uid, "sourceHash": input.source_hash, "byteLength": input.text.len(), "truncated": input.truncated });
            let Some(doc) = bundle.docs.iter().find(|doc| doc.entry.uid.to_string() == input.uid) else {
                return reference;
            };
            if doc.has_expired(self.host()) {
                reference["expired"] = json!(true);
            }
            if doc.facets.status == "deprecated" {
                reference["status"] = json!(doc.facets.status);
            }
            reference
        };
        inputs.iter().map(reference).collect()
    }
}

fn provenance(bundle: &Bundle) -> Provenance {
    let mut provenance = Provenance::of_current(&bundle.docs, bundle.manifest.request.commit.is_none());
    provenance.handle = Some(bundle.manifest.bundle_id.clone());
    provenance
}
