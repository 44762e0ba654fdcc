//! Folds the journal into the memory, or takes that back.

use std::time::Duration;

use clap::{Args, value_parser};

use crate::dreaming::{self, DEFAULT_TIMEOUT_SECONDS, Ending, Report};
use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::target::Target;
use crate::terminal::one_line;

#[derive(Args)]
pub(crate) struct Dream {
    /// Put the memory back as it was before the last dream
    #[arg(long, conflicts_with_all = ["if_due", "timeout"])]
    undo: bool,
    /// Do nothing unless a dream is due, as a timer should
    #[arg(long)]
    if_due: bool,
    /// How long to wait for each reply of the model, retries included, up to 540
    // The core takes a run for abandoned after ten minutes.
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT_SECONDS, value_parser = value_parser!(u64).range(1..=540))]
    timeout: u64,
}

impl Dream {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let memory = target.memory()?;
        if self.undo {
            let undone = memory.undo_dream()?;
            return output.result(&undone, |undone| format!("undone; entries waiting again: {}", undone.pending_again));
        }
        let report = dreaming::dream(&memory, self.if_due, Duration::from_secs(self.timeout))?;
        output.result(&report, describe)?;
        if report.status == Ending::Failed {
            output.remark(&format!("error: {}", reason(&report)));
            return Err(Failure::Reported);
        }
        Ok(())
    }
}

fn describe(report: &Report) -> String {
    match report {
        Report { status: Ending::Skipped, .. } => format!("skipped: {}", reason(report)),
        Report { dreams: 0, .. } => String::new(),
        _ => format!("dreamed; entries taken in: {}, waiting: {}", report.consolidated, report.pending_entries),
    }
}

fn reason(report: &Report) -> String {
    one_line(report.reason.as_deref().unwrap_or_default())
}
