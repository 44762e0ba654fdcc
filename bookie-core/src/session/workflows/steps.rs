//! Calls that wait for the host. The core never calls out; it hands over a step, and the host resumes it.

use std::collections::VecDeque;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reference::{ProducerResult, ReadPlan};
use super::write::WritePlan;
use crate::config::destination::Destination;
use crate::guard::Ticket;
use crate::guard::output::ToolOutput;
use crate::guard::refusal::Refusal;
use crate::session::Session;

const MAX_WAITING: usize = 16;

/// The host's answer to a pending step.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ResumeRequest {
    /// The step's id.
    pub id: String,
    /// For an approval or a queue step: whether to write.
    #[serde(default)]
    pub approved: bool,
    /// For a producer step: what the producer said. Leave it out if there is no producer.
    pub result: Option<ProducerResult>,
}

impl ResumeRequest {
    /// Makes the write.
    pub fn approve(id: impl Into<String>) -> Self {
        Self { approved: true, ..Self::decline(id) }
    }

    /// Drops the step.
    pub fn decline(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    /// Gives the producer's reply.
    pub fn produced(id: impl Into<String>, result: ProducerResult) -> Self {
        Self { result: Some(result), ..Self::decline(id) }
    }
}

pub(super) enum Step {
    Write(Box<WritePlan>),
    Read(ReadPlan),
}

#[derive(Default)]
pub(super) struct Steps {
    waiting: VecDeque<(String, Ticket, Step)>,
    /// The checkpoint that waits for compaction.
    pub staged: Option<Box<WritePlan>>,
}

impl Session {
    /// Answers a pending step, once, and gives the call's real output. Every permission is checked again.
    pub fn resume(&self, answer: ResumeRequest, destination: &Destination) -> ToolOutput {
        let step = {
            let waiting = &mut self.shared.state.lock().workflows.steps.waiting;
            waiting.iter().position(|(id, ..)| *id == answer.id).and_then(|at| waiting.remove(at))
        };
        self.guarded(destination, |_| {
            let (_, ticket, step) = step.ok_or(Refusal::Expired)?;
            self.guard().check(ticket)?;
            match step {
                Step::Write(plan) if answer.approved => self.carry_out(ticket, &plan),
                Step::Write(_) => Err(Refusal::NeedsApproval.into()),
                Step::Read(plan) => self.finish_read(&plan, answer.result),
            }
        })
    }

    /// Call it before compaction. If the model staged a checkpoint, this frees the slot and gives an output whose
    /// pending step asks for approval. Compaction need not wait for the answer.
    pub fn staged_checkpoint(&self, destination: &Destination) -> Option<ToolOutput> {
        let plan = self.shared.state.lock().workflows.steps.staged.take()?;
        Some(self.guarded(destination, |ticket| Ok(self.ask(ticket, plan))))
    }

    /// Returns the step's id. The oldest step gives way.
    pub(super) fn wait(&self, ticket: Ticket, step: Step) -> String {
        let id = uuid::Uuid::new_v4().to_string();
        let waiting = &mut self.shared.state.lock().workflows.steps.waiting;
        waiting.truncate(MAX_WAITING - 1);
        waiting.push_front((id.clone(), ticket, step));
        id
    }
}
