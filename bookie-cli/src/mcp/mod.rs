//! The MCP server. Standard output carries the protocol, so all else goes to standard error.

mod dream_report;
mod envelope;
mod grant;
mod idle_dream;
mod idle_sync;
mod incoming;
mod lanes;
mod server;
mod stdio;
mod switch;

use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use bookie_core::{Error, ErrorCode, Result};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

pub(crate) use self::grant::Grant;
use self::idle_dream::IdleDream;
use self::idle_sync::IdleSync;
use self::server::Server;
use self::stdio::Stdio;

/// How long a cancelled call gets to release its lock at the end.
const WIND_DOWN: Duration = Duration::from_secs(1);

/// Returns when standard input has closed and its requests are answered.
pub(crate) fn serve(grant: Grant, folder: &Path, may_dream: bool) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(lanes::THREADS)
        .enable_all()
        .build()
        .map_err(stopped)?;
    let idle_sync = grant.memory().map(|memory| IdleSync::start(memory.clone(), folder.to_owned()));
    let dreamer = grant.memory().filter(|_| may_dream).cloned().zip(idle_sync.clone());
    let idle_dream = dreamer.map(|(memory, sync)| IdleDream::start(memory, sync));
    let ending = runtime.block_on(async {
        match Server::new(grant, idle_dream, idle_sync).serve(Stdio::start()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(stopped),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(stopped(cause)),
        }
    });
    runtime.shutdown_timeout(WIND_DOWN);
    ending
}

fn stopped(cause: impl Display) -> Error {
    Error::new(ErrorCode::Io, format!("the MCP server stopped: {cause}"))
}
