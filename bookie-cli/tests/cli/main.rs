//! Runs the built command, each call in a new process.

mod allow;
mod doctor;
mod dream;
#[cfg(unix)]
mod editing;
mod erase;
mod export;
#[cfg(unix)]
mod git;
#[cfg(unix)]
mod home;
mod hook;
mod import;
mod keeping_up;
mod manual;
mod meaning;
mod memories;
mod mock_model;
mod notes;
mod output;
mod refusals;
#[cfg(unix)]
mod review;
#[cfg(unix)]
mod setup;
#[cfg(unix)]
mod sync;
mod systems;
mod team;
#[cfg(unix)]
mod terminal;
mod validate;
mod writes;

use std::path::PathBuf;
use std::{fs, process};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

const THEME: &str = "The theme for the community workshop is old maps";

fn token() -> String {
    ["ghp", &"a1B2c3".repeat(6)].join("_")
}

/// Two empty folders, `project` and `sibling`, and a `home` that does not exist yet.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        fs::create_dir(sandbox.path("project")).unwrap();
        fs::create_dir(sandbox.path("sibling")).unwrap();
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn process(&self, args: &[&str]) -> process::Command {
        let mut command = process::Command::new(env!("CARGO_BIN_EXE_bookie"));
        command.args(args).current_dir(self.path("project")).env("BOOKIE_HOME", self.path("home")).env("TZ", "UTC");
        // The hosts of whoever runs the tests must be neither seen nor changed.
        command.env("HOME", self.path("user")).env("USERPROFILE", self.path("user")).env("PATH", self.path("bin"));
        for variable in ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "PI_CODING_AGENT_DIR", "XDG_CONFIG_HOME"]
        {
            command.env_remove(variable);
        }
        command
    }

    fn bookie(&self, args: &[&str]) -> Command {
        self.process(args).into()
    }

    fn text(&self, args: &[&str]) -> String {
        String::from_utf8(self.bookie(args).assert().success().get_output().stdout.clone()).unwrap()
    }

    fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[&["--json"], args].concat())).unwrap()
    }

    /// Saves a note and returns its UID.
    fn remember(&self, args: &[&str]) -> String {
        self.json(&[&["remember"], args].concat())["uid"].as_str().unwrap().to_owned()
    }

    /// The `project` folder is a vault.
    fn with_vault() -> Self {
        let sandbox = Self::new();
        sandbox.text(&["init", "."]);
        sandbox
    }

    /// Adds a record and returns its path in the vault.
    fn add(&self, args: &[&str]) -> String {
        self.json(&[&["new"], args].concat())["path"].as_str().unwrap().to_owned()
    }

    fn record(&self, id: &str) -> Value {
        self.json(&["--vault", ".", "read", id])
    }

    /// Where a path that starts at the `project` folder is on disk.
    fn file(&self, path: &str) -> PathBuf {
        self.path(&format!("project{path}"))
    }

    fn edit(&self, path: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.file(path)).unwrap();
        assert!(text.contains(from), "{text}");
        fs::write(self.file(path), text.replacen(from, to, 1)).unwrap();
    }

    fn vault(&self) -> PathBuf {
        let options = bookie_core::MemoryOptions::folder(self.path("project")).home(self.path("home"));
        bookie_core::Memory::open(options).unwrap().vault_path().unwrap()
    }
}
