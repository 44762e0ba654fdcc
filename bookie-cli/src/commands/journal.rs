//! Adds a line to today's journal.

use bookie_core::JournalRequest;
use clap::Args;

use crate::failure::Outcome;
use crate::input::text_or_stdin;
use crate::output::Output;
use crate::target::Target;

#[derive(Args)]
pub(crate) struct Journal {
    /// What was done, or - to read it from standard input
    summary: String,
    /// Something that is finished; may be repeated
    #[arg(long, value_name = "TEXT")]
    completed: Vec<String>,
    /// Something that was decided; may be repeated
    #[arg(long = "decision", value_name = "TEXT")]
    decisions: Vec<String>,
    /// Something that is left to do; may be repeated
    #[arg(long = "follow-up", value_name = "TEXT")]
    follow_ups: Vec<String>,
    /// A fact worth keeping for good; may be repeated
    #[arg(long = "memory-candidate", value_name = "TEXT")]
    memory_candidates: Vec<String>,
    /// What backs the entry; may be repeated
    #[arg(long, value_name = "TEXT")]
    evidence: Vec<String>,
}

impl Journal {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let memory = target.memory()?;
        let request = JournalRequest::new(text_or_stdin(self.summary)?)
            .completed(self.completed)
            .decisions(self.decisions)
            .follow_ups(self.follow_ups)
            .memory_candidates(self.memory_candidates)
            .evidence(self.evidence);
        let entry = memory.journal(request)?;
        let status = if entry.skipped_reason.is_some() { "already in" } else { "added to" };
        output.result(&entry, |entry| format!("{status} {}", entry.path))?;
        if !entry.cut.is_empty() {
            output.remark(&format!("warning: cut short to fit: {}", entry.cut.join(", ")));
        }
        Ok(())
    }
}
