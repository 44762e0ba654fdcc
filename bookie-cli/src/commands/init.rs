//! The command that starts a vault.

use std::path::PathBuf;

use bookie_core::{InitOptions, Vault};
use clap::Args;
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::target::Target;
use crate::terminal::one_line;

#[derive(Args)]
pub(crate) struct Init {
    /// The vault's folder; it is created if need be
    root: PathBuf,
    /// The title of the vault and of its first Project [default: the folder's name]
    #[arg(long)]
    title: Option<String>,
}

#[derive(Serialize)]
struct Started {
    root: String,
}

impl Init {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        if target.is_given() {
            return Err(Failure::usage("init takes its folder as ROOT; leave out -C and --vault"));
        }
        let mut options = InitOptions::new(self.root);
        options.title = self.title;
        let root = Vault::init(options)?.root().to_string_lossy().into_owned();
        output.result(&Started { root }, |started| format!("started a vault in {}", one_line(&started.root)))
    }
}
