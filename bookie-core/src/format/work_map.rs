//! A work map: a Document whose body holds a task graph as one block of JSON. Only its handoffs are interpreted, and
//! the rest is carried along.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use serde_json::Value;

use super::record::items;
use crate::error::{Error, Result};

pub(crate) const FENCE_TAG: &str = "bookie-work-map-v1";
const MAX_BYTES: usize = 32 << 10;

pub(crate) struct WorkMap {
    pub graph: Value,
    /// Where the JSON is in the body.
    bytes: Range<usize>,
}

impl WorkMap {
    pub(crate) fn parse(body: &str) -> Result<Self> {
        let invalid = || {
            Error::input(format!(
                "the record is not a work map: it needs one {FENCE_TAG} block of JSON with schemaVersion 1"
            ))
        };
        let mut blocks = Parser::new(body).into_offset_iter().filter_map(|(event, bytes)| match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info)))
                if info.split_whitespace().any(|word| word == FENCE_TAG) =>
            {
                Some(bytes)
            }
            _ => None,
        });
        let (Some(block), None) = (blocks.next(), blocks.next()) else { return Err(invalid()) };
        let fenced = &body[block.clone()];
        let start = fenced.find('\n').ok_or_else(invalid)? + 1;
        let json = fenced[start..].trim_end().trim_end_matches(['`', '~']).trim_end();
        if json.len() > MAX_BYTES {
            return Err(Error::too_large("the work map", MAX_BYTES, "bytes"));
        }
        let graph: Value =
            serde_json::from_str(json).ok().filter(|graph: &Value| graph["schemaVersion"] == 1).ok_or_else(invalid)?;
        Ok(Self { graph, bytes: block.start + start..block.start + start + json.len() })
    }

    /// `body` with the graph as it is now, on one line if it was before.
    pub(crate) fn write_into(&self, body: &str) -> Result<String> {
        let old = &body[self.bytes.clone()];
        let json = if old.contains('\n') { format!("{:#}", self.graph) } else { self.graph.to_string() };
        if json.len() > MAX_BYTES {
            return Err(Error::too_large("the work map", MAX_BYTES, "bytes"));
        }
        let json = if old.contains("\r\n") { json.replace('\n', "\r\n") } else { json };
        Ok([&body[..self.bytes.start], &json, &body[self.bytes.end..]].concat())
    }

    /// Each plan by its path, which says more to a person, or else by its UID.
    pub(crate) fn plans(&self) -> impl Iterator<Item = &str> {
        let documents = items(self.graph.get("plans")).map(|plan| &plan["document"]);
        documents.map(|plan| plan["path"].as_str().unwrap_or_else(|| name_of(plan))).filter(|name| !name.is_empty())
    }

    /// The places in `tasks` of a plan's tasks, or of all tasks. `None` for a plan that the map does not have.
    pub(crate) fn tasks_of(&self, plan: Option<&str>) -> Option<Vec<usize>> {
        let plan = plan
            .map(|id| items(self.graph.get("plans")).find(|plan| names(&plan["document"], id)).ok_or(()))
            .transpose()
            .ok()?;
        let is_in_plan = |task: &Value| {
            plan.is_none_or(|plan| super::record::texts(plan.get("taskIds")).any(|id| names(&task["concept"], id)))
        };
        Some(
            items(self.graph.get("tasks"))
                .enumerate()
                .filter(|(_, task)| is_in_plan(task))
                .map(|(index, _)| index)
                .collect(),
        )
    }
}

/// A map refers to a record by a UID, by a path, or by an object with both.
pub(crate) fn names(reference: &Value, id: &str) -> bool {
    [reference, &reference["uid"], &reference["path"]].into_iter().any(|name| name == id)
}

pub(crate) fn name_of(reference: &Value) -> &str {
    [reference, &reference["uid"], &reference["path"]].into_iter().find_map(Value::as_str).unwrap_or_default()
}
