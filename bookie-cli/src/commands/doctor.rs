//! The command that says what is wrong and how to mend it.

use bookie_core::{Checkup, DoctorRequest, Problem, Repair};
use clap::Args;

use crate::failure::{Failure, Outcome};
use crate::hosts::setup::state::{HostState, WithHosts};
use crate::output::{Output, counted, place};
use crate::progress::with_progress;
use crate::target::{Opened, Target};
use crate::terminal::one_line;

#[derive(Args)]
pub(crate) struct Doctor {
    /// Mend what is safe to mend. No note is changed or deleted
    #[arg(long)]
    fix: bool,
}

impl Doctor {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let (opened, request) = (target.vault_first(output)?, DoctorRequest::default().fix(self.fix));
        let hosts = match &opened {
            Opened::Memory(memory) => HostState::of_all(memory),
            Opened::Vault(_) => Vec::new(),
        };
        let mut checkup = with_progress(|token| match &opened {
            Opened::Memory(memory) => memory.with_cancel(token).doctor(request),
            Opened::Vault(vault) => vault.with_cancel(token).doctor(request),
        })?;
        checkup.healthy &= hosts.iter().all(|state| state.problem.is_none());
        let checkup = WithHosts { result: checkup, hosts };
        output.result(&checkup, describe)?;
        // They are no fault of the files, and so do not change the exit code.
        if let Opened::Memory(memory) = &opened
            && let Ok(count @ 1..) = memory.review().map(|found| found.matched_count)
        {
            output.remark(&format!("{} may be out of date. `bookie review` shows why.", counted(count, "note")));
        }
        if checkup.result.healthy { Ok(()) } else { Err(Failure::Reported) }
    }
}

fn describe(WithHosts { result: checkup, hosts }: &WithHosts<Checkup>) -> String {
    let count = |repair| checkup.problems.iter().filter(|problem| problem.repair == repair).count();
    let (fixed, fixable) = (count(Repair::Fixed), count(Repair::Fixable));
    let left = checkup.problems.len() - fixed + hosts.iter().filter(|state| state.problem.is_some()).count();
    let mut verdict = if checkup.healthy { "healthy".into() } else { counted(left, "problem") };
    if fixed > 0 {
        verdict.push_str(&format!("; {fixed} fixed"));
    }
    if fixable > 0 {
        verdict.push_str(&format!("; --fix mends {fixable}"));
    }
    let lines = hosts.iter().filter_map(describe_host).chain(checkup.problems.iter().map(with_fix));
    lines.chain([verdict]).collect::<Vec<_>>().join("\n")
}

fn describe_host(state: &HostState) -> Option<String> {
    let problem =
        state.problem.as_ref().map(|problem| format!("; {}\n  fix: Run `{}`.", one_line(problem), state.fix()));
    Some(format!("{}: {}{}", state.host.name(), one_line(&state.summary()?), problem.unwrap_or_default()))
}

fn with_fix(problem: &Problem) -> String {
    let remediation = one_line(&problem.remediation);
    let fix = match problem.repair {
        Repair::Fixed => "fixed".into(),
        Repair::Fixable => format!("fix: {remediation} --fix does that."),
        _ => format!("fix: {remediation}"),
    };
    format!("{}: {}\n  {fix}", place(&problem.file, problem.line), one_line(&problem.message))
}
