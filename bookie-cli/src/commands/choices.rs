//! Commands for the questions that wait for the owner.

use bookie_core::{AnswerRequest, Choice, Recommendation};
use clap::Args;

use crate::failure::Outcome;
use crate::local_time;
use crate::output::Output;
use crate::target::Target;
use crate::terminal::one_line;

#[derive(Args)]
pub(crate) struct Choices {}

impl Choices {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let open = target.memory()?.choices()?;
        output.result(&open, |open| open.choices.iter().map(describe).collect::<Vec<_>>().join("\n\n"))?;
        if open.choices.is_empty() {
            output.remark("No open choices.");
        }
        Ok(())
    }
}

#[derive(Args)]
pub(crate) struct Answer {
    /// The choice's id, as `bookie choices` lists it
    id: String,
    /// One of its options, or any other line of text
    text: String,
}

impl Answer {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let saved = target.memory()?.answer(AnswerRequest::new(self.id, self.text))?;
        output.result(&saved, |saved| format!("{} {}", saved.status, saved.uid))
    }
}

fn describe(choice: &Choice) -> String {
    let mut lines = vec![one_line(&choice.question)];
    lines.extend(choice.options.iter().map(|option| format!("  - {}", one_line(option))));
    lines.extend(choice.recommendation.iter().map(|Recommendation { option, reason, evidence, .. }| {
        format!("  recommended: {}", one_line(&format!("{option}: {reason} (\"{evidence}\")")))
    }));
    let mark = choice.expired.map_or("", |_| "  expired");
    lines.push(format!("  {}  {}{mark}", local_time::day(&choice.at), choice.id));
    lines.join("\n")
}
