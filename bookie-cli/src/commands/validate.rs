//! The command that checks a whole vault.

use bookie_core::{Severity, ValidateRequest, Validation};
use clap::Args;

use crate::failure::{Failure, Outcome};
use crate::output::{Output, counted, finding};
use crate::progress::with_progress;
use crate::target::Target;

#[derive(Args)]
pub(crate) struct Validate {
    /// Also check that the history in this commit still stands: a ref name or a full commit ID
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Fail when the base is itself invalid
    #[arg(long, requires = "base")]
    strict_base: bool,
    /// Also look for credentials
    #[arg(long)]
    secrets: bool,
}

impl Validate {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let mut request = ValidateRequest::default().strict_base(self.strict_base).secrets(self.secrets);
        request.base_ref = self.base;
        let vault = target.vault_or_memory(output)?;
        let validation = with_progress(|token| vault.with_cancel(token).validate(request))?;
        output.result(&validation, describe)?;
        if validation.valid { Ok(()) } else { Err(Failure::Reported) }
    }
}

fn describe(validation: &Validation) -> String {
    let findings = &validation.diagnostics;
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let counts = [(validation.record_count, "record"), (errors, "error"), (findings.len() - errors, "warning")];
    let counts = counts.map(|(count, noun)| counted(count, noun));

    let mut verdict = format!("{}: {}", if validation.valid { "valid" } else { "invalid" }, counts.join(", "));
    if validation.diagnostics_truncated {
        verdict.push_str("; more findings are not listed");
    } else if !validation.complete {
        verdict.push_str("; not everything could be checked");
    }
    findings.iter().map(finding).chain([verdict]).collect::<Vec<_>>().join("\n")
}
