//! How a command fails, and with which exit code.

use std::process::ExitCode;

use bookie_core::{Error, ErrorCode};
use clap::error::ErrorKind;

use crate::output::{Output, finding, tell};

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) enum Failure {
    Refused(Error),
    Usage(clap::Error),
    /// The result that says so was printed already.
    Reported,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl Failure {
    pub(crate) fn usage(message: &str) -> Self {
        Self::Usage(clap::Error::raw(ErrorKind::ArgumentConflict, message))
    }

    pub(crate) fn report(self, output: &Output) -> ExitCode {
        let (exit_code, text, error) = match self {
            Self::Refused(error) => (1, describe(&error), error),
            Self::Reported => return ExitCode::FAILURE,
            Self::Usage(usage) => {
                let text = usage.to_string().trim_end().to_owned();
                let error = Error::new(ErrorCode::InvalidInput, text.trim_start_matches("error: "));
                (2, text, error)
            }
        };
        if !output.json || output.json_line(&error).is_err() {
            tell(&text);
        }
        ExitCode::from(exit_code)
    }
}

fn describe(error: &Error) -> String {
    let mut lines = vec![format!("error: {error} [{}]", error.code())];
    // The message is the first finding.
    lines.extend(error.diagnostics().iter().skip(1).map(finding));
    lines.extend(error.changed_paths().iter().map(|path| format!("may have been written: {path}")));
    lines.join("\n")
}
