//! Serves a memory or a vault to an MCP client.

use clap::Args;

use crate::failure::{Failure, Outcome};
use crate::mcp::{self, Grant};
use crate::model::command;
use crate::target::{Opened, Target};

const VAULT_CLASSES: [&str; 2] = ["public", "internal"];

#[derive(Args)]
pub(crate) struct Mcp {
    /// Let the model look, but not save, forget or dream
    #[arg(long)]
    read_only: bool,
    /// Do not dream when idle
    #[arg(long)]
    no_dream: bool,
    /// With --vault: the Project to serve
    #[arg(long, value_name = "ID")]
    project: Option<String>,
    /// With --vault: show only this class [default: both]
    #[arg(long, value_name = "CLASS", value_parser = VAULT_CLASSES)]
    class: Option<String>,
}

impl Mcp {
    pub(super) fn run(self, target: &Target) -> Outcome {
        if command::is_inside() {
            return Err(Failure::usage("the program that answers a dream gets no memory tools"));
        }
        bookie_core::wire::check_home_is_meant()?;
        let grant = match (target.open()?, self.project, self.class) {
            (Opened::Memory(memory), None, None) => Grant::of_memory(memory, self.read_only)?,
            (Opened::Memory(_), ..) => return Err(Failure::usage("--project and --class need --vault ROOT")),
            (Opened::Vault(_), None, _) => return Err(Failure::usage("--vault needs --project ID")),
            (Opened::Vault(vault), Some(project), class) => {
                Grant::of_vault(&vault, project, class.as_deref(), self.read_only)?
            }
        };
        Ok(mcp::serve(grant, target.folder(), !(self.no_dream || self.read_only))?)
    }
}
