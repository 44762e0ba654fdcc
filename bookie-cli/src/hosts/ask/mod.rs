//! Uses a coding agent as a plain model: text in, text out, with no tools, servers or hooks, and no conversation kept.
//!
//! The flags are here and not in `config.toml`, so that an upgrade of Bookie keeps them in step with the agents.

mod codex;
mod gemini;

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use bookie_core::{Error, ErrorCode, Result};

use super::Host;

/// In place of the agent's own, which are about coding and run to thousands of tokens.
const INSTRUCTIONS: &str = "Do what the message asks, and answer in the form that it names.";
/// Even with no tools, agents attach the file that `@path` names, and Codex the skill that `$name` does. So they get
/// signs that only look the same.
const LOOK_ALIKES: [(&str, &str); 2] = [("@", "\u{fe6b}"), ("$", "\u{fe69}")];
const PROXY_VARIABLES: [&str; 4] = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY"];

const HOSTS: [Host; 3] = [Host::Claude, Host::Codex, Host::Gemini];

impl Host {
    /// The agent's answer to `text`. Its standard error is this process's.
    pub(crate) fn ask(self, text: &str, own_args: &[String]) -> Result<String> {
        let program = self.plain_program()?;
        let failed = |cause: io::Error| Error::new(ErrorCode::Io, format!("cannot run {}: {cause}", self.name()));
        let scratch = tempfile::tempdir().map_err(failed)?;
        let [folder, instructions, message] = ["work", "instructions.md", "message"].map(|it| scratch.path().join(it));
        fs::create_dir(&folder).map_err(failed)?;
        fs::write(&instructions, INSTRUCTIONS).map_err(failed)?;
        let text = LOOK_ALIKES.iter().fold(text.to_owned(), |text, (sign, alike)| text.replace(sign, alike));
        fs::write(&message, text).map_err(failed)?;

        let mut command = Command::new(&program);
        command.current_dir(&folder).env("PWD", &folder);
        match self {
            Self::Codex => codex::prepare(&mut command, scratch.path(), &instructions)?,
            Self::Gemini => gemini::prepare(&mut command, scratch.path(), &instructions)?,
            _ => prepare_claude(&mut command),
        }
        let input = File::open(&message).map_err(failed)?;
        let output = command.args(own_args).stdin(input).stderr(Stdio::inherit()).output().map_err(failed)?;
        let reply = String::from_utf8_lossy(&output.stdout).into_owned();
        let reply = LOOK_ALIKES.iter().fold(reply, |reply, (sign, alike)| reply.replace(alike, sign));
        if !output.status.success() {
            // Claude Code says there that it is not logged in.
            let message = format!("{} ended with {}. {}", self.name(), output.status, reply.trim());
            return Err(Error::new(ErrorCode::Io, message.trim_end()));
        }
        Ok(reply)
    }

    pub(crate) fn plain_program(self) -> Result<std::path::PathBuf> {
        if !HOSTS.contains(&self) {
            let message = format!("{} cannot be used as a model; claude, codex and gemini can", self.name());
            return Err(Error::new(ErrorCode::InvalidInput, message));
        }
        let missing = |_| Error::new(ErrorCode::NotFound, format!("`{}` is not on PATH", self.id()));
        which::which(self.id()).map_err(missing)
    }

    /// The variables that are set now, and that the agent may need to reach its model.
    pub(crate) fn login_variables(self) -> Result<Vec<String>> {
        let starts: &[&str] = match self {
            Self::Codex => &["CODEX_HOME", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN", "OPENAI_"],
            Self::Gemini => &["GEMINI_API_KEY", "GEMINI_CLI_HOME", "GOOGLE_"],
            _ => &["ANTHROPIC_", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_USE_", "CLAUDE_CODE_OAUTH_TOKEN"],
        };
        let configured = if self == Self::Codex { codex::key_variables()? } else { Vec::new() };
        let is_needed = |name: &String| {
            starts.iter().any(|start| name.starts_with(start))
                || PROXY_VARIABLES.contains(&name.to_ascii_uppercase().as_str())
                || configured.contains(name)
        };
        let mut names: Vec<String> = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).collect();
        names.retain(is_needed);
        names.sort();
        Ok(names)
    }
}

/// `--bare` would also leave out the subscription's login.
fn prepare_claude(command: &mut Command) {
    command.args(["-p", "--safe-mode", "--strict-mcp-config", "--no-session-persistence", "--tools", ""]);
    command.args(["--system-prompt", INSTRUCTIONS]).env_remove("CLAUDECODE");
}

fn write(file: &Path, text: &str) -> Result<()> {
    fs::write(file, text)
        .map_err(|cause| Error::new(ErrorCode::Io, format!("cannot write {}: {cause}", file.display())))
}
