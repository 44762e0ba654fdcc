//! Shows what a model would be told.

use std::path::PathBuf;

use bookie_core::{BriefRequest, Destination, SessionOptions};
use clap::Args;

use crate::failure::Outcome;
use crate::input::text_or_stdin;
use crate::output::Output;
use crate::target::Target;

#[derive(Args)]
pub(crate) struct Brief {
    /// A message whose matching notes to add, or - to read it from standard input
    prompt: Vec<String>,
    /// A file whose notes to add; may be repeated
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,
    /// The size of the brief, from 1000 to 200000 [default: 16000]
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,
}

impl Brief {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        // The text may be piped to any model, so it holds nothing `local`.
        let destination = Destination::opaque("bookie brief");
        let session = target.memory()?.session(SessionOptions::new(&destination).classes(["internal"]))?;
        let mut request = BriefRequest::new(text_or_stdin(self.prompt.join(" "))?).files(self.files);
        request.max_bytes = self.max_bytes;
        let brief = session.brief(request, &destination)?;
        // A model gets an empty brief when memory cannot be read. The owner is told why.
        let status = session.status();
        if let Some(cause) = status.last_failure {
            return Err(cause.into());
        }
        output.warn(&status.warnings);
        output.result(&brief, |brief| [brief.standing(), brief.recalled()].join("\n").trim().to_owned())
    }
}
