//! Leaves the outcome of the idle dream for `status`, since nobody reads a server's standard error.

use std::fs::DirBuilder;

use clap::ValueEnum;

use crate::hosts::Host;
use crate::hosts::activity::Work;

/// Clients add to their names, as in `codex-mcp-client`.
pub(super) fn host_named(client: &str) -> Option<Host> {
    // This one is Claude's desktop app, not Claude Code.
    let client = Some(client.to_ascii_lowercase()).filter(|client| client != "claude-ai")?;
    Host::value_variants().iter().copied().find(|host| client.contains(host.id()))
}

pub(super) fn leave(host: Host, failure: Option<String>) {
    // A server that was registered by hand has no folder from `setup`. The home itself is never made for this.
    if failure.is_some()
        && let Ok(record) = host.setup_record()
        && let Some(folder) = record.parent()
    {
        #[cfg_attr(not(unix), expect(unused_mut, reason = "only Unix has a mode to set"))]
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let _ = builder.create(folder);
    }
    host.note_run(Work::Dream, failure);
}
