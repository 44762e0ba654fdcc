//! Handoffs: a child agent's finished result, linked to its task for the owner to review. Nothing here accepts one.

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Vault;
use super::read::Selector;
use super::relate::Plan;
use super::search::body;
use super::view::confirmed_source;
use crate::error::{Error, ErrorCode, Result};
use crate::format::digest::Digest;
use crate::format::producer::MAX_BODY_BYTES;
use crate::format::record::{RecordType, items};
use crate::format::work_map::{self, WorkMap};
use crate::format::yaml::joined;
use crate::index::catalog::Standing;

const KIND: &str = "retained-handoff";
const OUTPUT: &str = "handoff";
const DEFAULT_PRODUCER: &str = "pi-daddy";

/// A finished result, by its ids and hashes. Its fields are those of the work map's format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase")]
#[setters(into)]
#[non_exhaustive]
pub struct FinishedResult {
    /// The piece of work.
    pub operation_id: String,
    /// The run of that work.
    pub execution_id: String,
    /// The SHA-256 of its manifest, in bare hex.
    pub manifest_sha256: String,
    /// The SHA-256 of its final text, in bare hex. An unfinished result has none.
    pub final_sha256: String,
}

/// A result to link to its task.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct LinkHandoffRequest {
    /// The UID or path of the work map.
    pub map: String,
    /// The selected plan, as the map names it.
    pub plan: String,
    /// A task of that plan, as the map names it.
    pub task: String,
    /// The result.
    pub result: FinishedResult,
    /// Who keeps the result. Default: `pi-daddy`.
    pub producer: Option<String>,
}

impl LinkHandoffRequest {
    /// Links `result` to `task`, which must be in `plan`.
    pub fn new(
        map: impl Into<String>,
        plan: impl Into<String>,
        task: impl Into<String>,
        result: FinishedResult,
    ) -> Self {
        Self { map: map.into(), plan: plan.into(), task: task.into(), result, producer: None }
    }
}

named_enum! {
    /// What linking a result did.
    pub enum LinkHandoffStatus {
        /// The map now has it.
        Linked = "linked",
        /// It had it already.
        AlreadyLinked = "already linked",
    }
}

/// The outcome of linking a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LinkedHandoff {
    /// Whether the map changed.
    pub status: LinkHandoffStatus,
    /// The task's output that holds the result.
    pub output_id: String,
}

/// Which handoffs to list.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct HandoffsRequest {
    /// The UID or path of a work map. Default: every map.
    pub map: Option<String>,
    /// A plan, as the map names it. Default: every plan.
    pub plan: Option<String>,
}

/// A linked result that nobody has judged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Handoff {
    /// The path of its map.
    pub map: String,
    /// Its task.
    pub task: String,
    /// The task's output that holds it.
    pub output_id: String,
    /// Who keeps its text.
    pub producer: String,
    /// What to ask that producer for.
    pub result: FinishedResult,
}

/// The handoffs that are ready for review.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Handoffs {
    /// By map, then in the map's order.
    pub ready_for_review: Vec<Handoff>,
    /// The plans of the map that the request named, as that map names them.
    pub plans: Vec<String>,
}

/// A handoff's text, as the host fetched it from the producer.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ReviewHandoffRequest {
    /// The UID or path of the work map.
    pub map: String,
    /// The task, as the list of handoffs names it.
    pub task: String,
    /// The final text, up to 4 MiB.
    pub text: String,
}

impl ReviewHandoffRequest {
    /// Checks `text` against the handoff of `task`.
    pub fn new(map: impl Into<String>, task: impl Into<String>, text: impl Into<String>) -> Self {
        Self { map: map.into(), task: task.into(), text: text.into() }
    }
}

/// A handoff's text, for the owner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Review {
    /// The handoff. It stays ready for review.
    pub handoff: Handoff,
    /// The text that was linked. A model wrote it: escape it for display.
    pub text: String,
    /// Always false: reading a result approves nothing.
    pub approval: bool,
}

impl Vault {
    /// Links a finished result to a task of the selected plan, in its output `handoff` or its only output.
    ///
    /// # Errors
    /// `not-found` when the plan does not have the task, and `conflict` when the output holds another result.
    pub fn link_handoff(&self, request: LinkHandoffRequest) -> Result<LinkedHandoff> {
        let result = &request.result;
        let is_id = |id: &String| (1..=512).contains(&id.len()) && !id.contains(char::is_control);
        let has_hashes =
            [&result.manifest_sha256, &result.final_sha256].iter().all(|hash| Digest::from_hex(hash).is_some());
        if !has_hashes || ![&result.operation_id, &result.execution_id].into_iter().chain(&request.producer).all(is_id)
        {
            return Err(Error::input(
                "a finished result needs both its ids, and the SHA-256 of its manifest and its final text",
            ));
        }
        let selector = Selector::parse(&request.map)?;
        let (mut plan, lock, mut view) = Plan::start(self)?;
        let record = view.open_as_owner(&selector)?;
        let mut map = WorkMap::parse(record.concept.body())?;
        let in_plan = map.tasks_of(Some(&request.plan)).unwrap_or_default();
        let index =
            in_plan.into_iter().find(|&index| work_map::names(&map.graph["tasks"][index]["concept"], &request.task));
        let task = &mut map.graph["tasks"]
            [index.ok_or_else(|| Error::new(ErrorCode::NotFound, "the selected plan does not have that task"))?];

        let outputs: Vec<&str> =
            items(task.get("requiredOutputs")).filter_map(|output| output["id"].as_str()).collect();
        let output_id = match outputs[..] {
            _ if outputs.contains(&OUTPUT) => OUTPUT.to_owned(),
            [only] => only.to_owned(),
            _ => {
                return Err(Error::input(format!(
                    "the task needs exactly one required output, or one with the id {OUTPUT}"
                )));
            }
        };
        let retained = joined(json!({ "kind": KIND }), json!(result));
        let link = json!({ "outputId": output_id, "reference": { "owner": request.producer.as_deref().unwrap_or(DEFAULT_PRODUCER), "reference": retained } });
        let mut links: Vec<Value> = items(task.get("outputRefs")).cloned().collect();
        match links.iter().find(|known| known["outputId"] == output_id) {
            Some(known) if *known == link => {
                return Ok(LinkedHandoff { status: LinkHandoffStatus::AlreadyLinked, output_id });
            }
            Some(_) => return Err(Error::new(ErrorCode::Conflict, "the task's output holds another result already")),
            None => links.push(link),
        }
        task["outputRefs"] = links.into();

        plan.replace_body(&record, &map.write_into(record.concept.body())?)?;
        plan.carry_out(&lock, false)?;
        Ok(LinkedHandoff { status: LinkHandoffStatus::Linked, output_id })
    }

    /// Lists the linked results that have no judgment.
    pub fn handoffs(&self, request: HandoffsRequest) -> Result<Handoffs> {
        let mut view = self.view()?;
        let mut maps = Vec::new();
        if let Some(id) = &request.map {
            let record = view.open_as_owner(&Selector::parse(id)?)?;
            maps.push((record.doc.path, WorkMap::parse(record.concept.body())?));
        } else {
            let mut reader = view.root.reader();
            for (doc, _) in view
                .catalog()
                .select(|facets, standing| facets.kind == RecordType::Document && standing == Standing::Current)
            {
                let source = confirmed_source(&mut reader, doc).filter(|source| source.contains(work_map::FENCE_TAG));
                maps.extend(
                    source
                        .and_then(|source| WorkMap::parse(body(doc, &source)).ok())
                        .map(|map| (doc.path.clone(), map)),
                );
            }
            maps.sort_by(|a, b| a.0.cmp(&b.0));
        }
        let named = maps.iter().filter(|_| request.map.is_some());
        let plans = named.flat_map(|(_, map)| map.plans()).map(str::to_owned).collect();
        let tasks = maps.iter().flat_map(|(path, map)| {
            map.tasks_of(request.plan.as_deref())
                .into_iter()
                .flatten()
                .map(move |index| (path, &map.graph["tasks"][index]))
        });
        Ok(Handoffs { plans, ready_for_review: tasks.flat_map(|(path, task)| unjudged(path, task)).collect() })
    }

    /// Gives back `text` if it is exactly what was linked. Changes nothing.
    ///
    /// # Errors
    /// `not-found` when the task has no handoff to review, and `conflict` when the text has another hash.
    pub fn review_handoff(&self, ReviewHandoffRequest { map, task, text }: ReviewHandoffRequest) -> Result<Review> {
        if text.len() > MAX_BODY_BYTES {
            return Err(Error::too_large("the text", MAX_BODY_BYTES, "bytes"));
        }
        let mut ready = self.handoffs(HandoffsRequest::default().map(map))?.ready_for_review;
        ready.retain(|handoff| handoff.task == task);
        if ready.is_empty() {
            return Err(Error::new(ErrorCode::NotFound, "that task has no handoff to review"));
        }
        let hash = Digest::of(&text).hex();
        let handoff = ready.into_iter().find(|handoff| handoff.result.final_sha256 == hash);
        let handoff = handoff
            .ok_or_else(|| Error::new(ErrorCode::Conflict, "the producer's text is not the one that was linked"))?;
        Ok(Review { handoff, text, approval: false })
    }
}

fn unjudged<'a>(map: &'a str, task: &'a Value) -> impl Iterator<Item = Handoff> + 'a {
    items(task.get("outputRefs")).filter_map(move |link| {
        let (output_id, retained) = (link["outputId"].as_str()?, &link["reference"]["reference"]);
        let is_judged = items(task.get("judgments")).any(|judgment| judgment["outputId"] == output_id);
        (retained["kind"] == KIND && !is_judged).then_some(Handoff {
            map: map.to_owned(),
            task: work_map::name_of(&task["concept"]).to_owned(),
            output_id: output_id.to_owned(),
            producer: link["reference"]["owner"].as_str()?.to_owned(),
            result: FinishedResult::deserialize(retained).ok()?,
        })
    })
}
