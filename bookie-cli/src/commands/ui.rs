//! Opens the viewer.

use clap::Args;
use serde_json::json;

use crate::failure::Outcome;
use crate::output::{Output, tell};
use crate::target::Target;
use crate::ui::Server;

#[derive(Args)]
pub(crate) struct Ui {
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// The port on 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

impl Ui {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let server = Server::bind(target.vault_around(output)?, target.folder(), self.port.unwrap_or(0))?;
        let url = server.url();
        output.result(&json!({ "url": url }), |_| url.clone())?;
        output.remark("Whoever has this address can read and change your memories. Ctrl+C stops the viewer.");
        if !self.no_open
            && let Err(cause) = open::that_detached(&url)
        {
            tell(&format!("No browser could be started ({cause}); open the address yourself."));
        }
        Ok(server.serve()?)
    }
}
