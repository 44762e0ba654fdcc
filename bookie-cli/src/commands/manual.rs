//! What a shell and `man` know about the command.

use std::path::PathBuf;

use bookie_core::{Error, ErrorCode};
use clap::Args;
use clap_complete::Shell;

use crate::failure::Outcome;
use crate::help;
use crate::output::Output;

#[derive(Args)]
#[command(after_help = "Example:\n  echo 'source <(bookie completions bash)' >> ~/.bashrc")]
pub(crate) struct Completions {
    /// The shell that is to load the script
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self, output: &Output) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut help::command(), "bookie", &mut script);
        output.result(&String::from_utf8_lossy(&script), ToString::to_string)
    }
}

#[derive(Args)]
#[command(after_help = "Example:\n  bookie man ~/.local/share/man/man1")]
pub(crate) struct Man {
    /// Where to write bookie.1, and a page for each command
    #[arg(value_name = "FOLDER")]
    into: PathBuf,
}

impl Man {
    pub(super) fn run(self, output: &Output) -> Outcome {
        let folder = self.into;
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(help::command(), &folder))
            .map_err(|cause| Error::new(ErrorCode::Io, format!("cannot write to {}: {cause}", folder.display())))?;
        output.result(&folder.to_string_lossy(), |folder| format!("wrote the man pages to {folder}"))
    }
}
