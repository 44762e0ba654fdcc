//! Runs other programs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// The standard output of a command that must succeed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{} ended with {}: {complaint}", command.get_program().display(), output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// A file that `benches/run` built beside this program.
pub fn built(name: &str) -> Result<PathBuf> {
    Ok(env::current_exe()?.with_file_name(name))
}

/// The seconds that a script in `node/` reports.
pub fn node(script: &str, input: &Value) -> Result<f64> {
    let mut node = Command::new("node");
    node.arg("--max-old-space-size=8192").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("node").join(script));
    Ok(output(node.arg(input.to_string()).env("BOOKIE_ADDON", built("bookie.node")?))?.trim().parse()?)
}
