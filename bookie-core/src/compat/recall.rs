//! pi-bookie-core's recall-state, producer and context functions. A failure's `reason` is that library's.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{Error, ErrorCode, Result};
use crate::format::digest::Digest;
use crate::format::jsonl;
use crate::format::limits::lowered;
use crate::format::producer::ProducerRecord;
use crate::format::recall_state::{Control, ControlTarget, Disposition, RecordVersion};
use crate::guard::audience::Audience;
use crate::guard::refusal::{Refusal, Stop};
use crate::index::catalog::Standing;
use crate::session::workflows::bundle::{Bundle, ContextRequest, ContextSelector};
use crate::session::workflows::selected_export;
use crate::vault::Vault;
use crate::vault::controls::{Controls, version_of};
use crate::vault::read::Selector;
use crate::vault::view::View;

const MAX_CONTEXT_BYTES: usize = 48_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    path: String,
    uid: Option<String>,
    source_hash: Option<String>,
}

#[derive(Default, Deserialize)]
struct Source {
    commit: Option<String>,
}

/// The fields of every request. Each function takes those that it needs.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    project: Option<Project>,
    expected_revision: Option<String>,
    target: Option<ControlTarget>,
    disposition: Option<Disposition>,
    replacement: Option<RecordVersion>,
    record: Option<ProducerRecord>,
    sensitivity: Option<String>,
    #[serde(alias = "allowedSensitivities")]
    classes: Option<Vec<String>>,
    #[serde(default)]
    selectors: Vec<ContextSelector>,
    #[serde(default)]
    source: Source,
    commit: Option<String>,
    #[serde(default)]
    binding: Value,
    max_input_bytes: Option<usize>,
    max_total_bytes: Option<usize>,
    max_bytes: Option<usize>,
    bundle: Option<Value>,
}

fn failure(code: ErrorCode, reason: &'static str) -> Error {
    Error::new(code, format!("the request was refused: {reason}")).for_reason(reason)
}

fn given<T>(field: Option<T>) -> Result<T> {
    field.ok_or_else(|| failure(ErrorCode::InvalidInput, "input"))
}

/// Runs the function that pi-bookie-core calls `name`, and gives its result less `ok`.
pub fn recall(vault: &Vault, name: &str, request: &str) -> Result<Value> {
    crate::wire::decode(request).and_then(|request| run(vault, name, request)).map_err(|error| {
        let reason = match error.code() {
            ErrorCode::InvalidInput | ErrorCode::SecretDetected => "input",
            ErrorCode::TooLarge => "bounds",
            ErrorCode::InvalidState => "invalid-state",
            ErrorCode::Conflict => "conflict",
            ErrorCode::Denied => "policy",
            ErrorCode::InvalidVault | ErrorCode::NotFound => "vault",
            _ => "io",
        };
        error.for_reason(reason)
    })
}

fn run(vault: &Vault, name: &str, mut request: Request) -> Result<Value> {
    match name {
        "inspectRecallScope" => {
            let mut view = vault.view_of_files()?;
            let audience = scope(&mut view, &mut request)?;
            let project = view.catalog().at_path(&audience.project).map(|(doc, _)| version_of(doc));
            let manifest = &view.manifest;
            Ok(
                json!({ "root": vault.root(), "vaultUid": manifest.vault_uid, "manifestHash": manifest.hash.to_string(), "project": project, "classes": audience.classes }),
            )
        }
        "readRecallState" => state(configured(&vault.view()?)?),
        "initializeRecallState" => {
            let (lock, view) = vault.view_to_write()?;
            view.controls()?.initialize(&lock, &view.root)?;
            drop(view);
            state(vault.view()?.controls()?)
        }
        "updateRecallControl" | "registerProducerReference" => {
            let (lock, mut view) = vault.view_to_write()?;
            if configured(&view)?.revision.map(|revision| revision.to_string())
                != Some(given(request.expected_revision.take())?)
            {
                return Err(failure(ErrorCode::Conflict, "conflict"));
            }
            let project = scope(&mut view, &mut request)?.project;
            let outcome =
                match (name == "registerProducerReference").then(|| given(request.record.take())).transpose()? {
                    Some(record) => {
                        let registered =
                            view.register(&lock, &project, &given(request.sensitivity)?, &[record])?.remove(0)?;
                        json!({ "outcome": registered.status, "registrationId": registered.registration_id })
                    }
                    None => {
                        let control = control(&mut view, &project, request)?;
                        let controls = view.controls()?;
                        let is_known = controls.state.controls.contains(&control);
                        if !is_known {
                            controls.update(&lock, &view.root, |state| state.controls.push(control))?;
                        }
                        json!({ "outcome": if is_known { "reused" } else { "updated" } })
                    }
                };
            drop(view);
            Ok(crate::format::yaml::joined(outcome, state(vault.view()?.controls()?)?))
        }
        "prepareContext" => {
            let context = ContextRequest {
                selectors: std::mem::take(&mut request.selectors),
                commit: request.source.commit.take(),
                max_input_bytes: lowered("maxInputBytes", request.max_input_bytes.or(Some(12_000)), MAX_CONTEXT_BYTES)?,
                max_total_bytes: lowered("maxTotalBytes", request.max_total_bytes.or(Some(24_000)), MAX_CONTEXT_BYTES)?,
            };
            Ok(json!({ "bundle": bundle(vault, &mut request, &context)? }))
        }
        "revalidateContext" => {
            let old = given(request.bundle.take())?;
            let context = given(ContextRequest::deserialize(&old["request"]).ok())?;
            request.project = Project::deserialize(&old["scope"]["project"]).ok();
            request.classes = request.classes.or_else(|| Deserialize::deserialize(&old["scope"]["classes"]).ok());
            if request.binding.is_null() {
                request.binding = old["binding"].clone();
            }
            let new = bundle(vault, &mut request, &context).map_err(|error| match error.reason() {
                Some("source-changed" | "scope") => failure(ErrorCode::Conflict, "stale"),
                _ => error,
            })?;
            if new == old { Ok(json!({ "bundle": new })) } else { Err(failure(ErrorCode::Conflict, "stale")) }
        }
        "prepareCanonicalExport" => {
            let mut view = vault.view()?;
            let audience = scope(&mut view, &mut request)?;
            let max_bytes = lowered("maxBytes", request.max_bytes.or(Some(24_000)), MAX_CONTEXT_BYTES)?;
            let commit = given(request.commit.or(request.source.commit))?;
            Ok(selected_export::export(vault, view, &audience, &request.selectors, &commit, max_bytes)
                .map_err(refused)?
                .0)
        }
        _ => Err(Error::input("there is no such function")),
    }
}

fn configured<'a>(view: &'a View) -> Result<&'a Controls> {
    Some(&**view.controls()?)
        .filter(|controls| controls.revision.is_some())
        .ok_or_else(|| failure(ErrorCode::NotFound, "not-configured"))
}

fn controls_revision(controls: &Controls) -> String {
    let state = json!(*controls.state);
    let covered = json!({ "kind": "bookie-recall-controls/v1", "schemaVersion": state["schemaVersion"], "vaultUid": state["vaultUid"], "controls": state["controls"] });
    Digest::of(jsonl::canonical(&covered)).to_string()
}

fn state(controls: &Controls) -> Result<Value> {
    Ok(
        json!({ "state": *controls.state, "revision": given(controls.revision)?.to_string(), "controlsRevision": controls_revision(controls) }),
    )
}

/// Confirms that the Project is the very one that the caller knows.
fn scope(view: &mut View, request: &mut Request) -> Result<Audience> {
    let Project { path, uid, source_hash } = given(request.project.take())?;
    let grantable =
        || view.manifest.classes.iter().filter(|class| !view.manifest.excludes(Some(class))).cloned().collect();
    // Without classes a call that gives no text may use any. One that gives text gets the open ones.
    let classes = request
        .classes
        .take()
        .or_else(|| (request.selectors.is_empty() && request.max_bytes.is_none()).then(grantable));
    let audience = Audience::of_project(view, &path, classes).map_err(|error| error.for_reason("scope"))?;
    let now = view.catalog().at_path(&audience.project).map(|(doc, _)| version_of(doc));
    let is_same = now.is_some_and(|now| {
        uid.is_none_or(|uid| uid == now.uid) && source_hash.is_none_or(|hash| hash == now.source_hash)
    });
    if is_same { Ok(audience) } else { Err(failure(ErrorCode::Conflict, "scope")) }
}

fn control(view: &mut View, project: &str, request: Request) -> Result<Control> {
    let (target, disposition) = (given(request.target)?, given(request.disposition)?);
    let mut member = |id: &str| {
        let opened = view.open(&Selector::parse(id)?, &|facets, _| !facets.is_excluded())?;
        opened
            .filter(|opened| *opened.doc.path == *project || opened.doc.facets.project.as_deref() == Some(project))
            .ok_or_else(|| failure(ErrorCode::Denied, "scope"))
    };
    if let ControlTarget::Concept { uid } = &target {
        member(uid)?;
    }
    match (&request.replacement, disposition) {
        (None, Disposition::Suppressed) => {}
        (Some(wanted), Disposition::Superseded) if target != (ControlTarget::Concept { uid: wanted.uid.clone() }) => {
            let replacement = member(&wanted.path)?;
            if replacement.standing == Standing::Forgotten {
                return Err(failure(ErrorCode::Denied, "suppressed"));
            }
            if version_of(&replacement.doc) != *wanted {
                return Err(failure(ErrorCode::Conflict, "source-changed"));
            }
        }
        _ => return Err(failure(ErrorCode::InvalidInput, "input")),
    }
    let project = given(view.catalog().at_path(project).map(|(doc, _)| version_of(doc)))?;
    if let ControlTarget::Producer { registration_id } = &target
        && !view
            .controls()?
            .state
            .registrations
            .iter()
            .any(|row| row.id == *registration_id && row.project.uid == project.uid)
    {
        return Err(failure(ErrorCode::Denied, "scope"));
    }
    Ok(Control { target, disposition, replacement: request.replacement, project })
}

fn bundle(vault: &Vault, request: &mut Request, context: &ContextRequest) -> Result<Value> {
    let mut view = vault.view()?;
    request.selectors.clone_from(&context.selectors);
    let audience = scope(&mut view, request)?;
    let binding = json!({ "controlRevision": controls_revision(configured(&view)?), "binding": request.binding });
    // The caller is the owner, who may be told what a model may not.
    let is_withdrawn = |selector: &ContextSelector| {
        view.catalog().at_path(&selector.path).is_some_and(|(_, standing)| standing > Standing::Corrected)
    };
    if context.selectors.iter().any(is_withdrawn) {
        return Err(failure(ErrorCode::Denied, "suppressed"));
    }
    Ok(Bundle::prepare(&mut view, &audience, context, &binding).map_err(refused)?.sealed)
}

fn refused(stop: Stop) -> Error {
    match stop.refusal {
        Refusal::Arguments => failure(ErrorCode::InvalidInput, "input"),
        Refusal::Incomplete => failure(ErrorCode::TooLarge, "bounds"),
        Refusal::Stale => failure(ErrorCode::Conflict, "source-changed"),
        Refusal::Denied => failure(ErrorCode::Denied, "policy"),
        Refusal::Unavailable => failure(ErrorCode::NotFound, "unavailable"),
        _ => stop.cause.unwrap_or_else(|| failure(ErrorCode::Io, "unavailable")),
    }
}
