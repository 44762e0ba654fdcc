//! `bookie hook claude`, in a new process for each event of one conversation.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::fixture::{self, Fixture};
use crate::lived::file_without_note;
use crate::report::{Rival, Row};
use crate::{process, timing};

const ROUNDS: usize = 41;
/// The model's time grows with the prompt, so a query of five words alone would flatter it.
const ORDER: &str = "Add a retry to the upload job, and keep to what we decided about";

pub(super) struct Conversation {
    home: PathBuf,
    project: PathBuf,
    id: String,
}

impl Conversation {
    /// One that has had its start.
    pub(super) fn started(fixture: &Fixture) -> Result<Self> {
        // The first look builds the index, and a second finds that no file was too new to trust.
        for _ in 0..2 {
            fixture.memory()?.search(fixture.queries[0].as_str())?;
            fixture::settle(&fixture.folder)?;
        }
        let conversation = Self { home: fixture.memory_home(), project: fixture.project()?, id: String::new() };
        fs::create_dir_all(conversation.home.join("user/.claude"))?;
        process::output(conversation.bookie()?.args(["setup", "claude"]))?;
        conversation.restarted()
    }

    fn restarted(&self) -> Result<Self> {
        let id = Timestamp::now().as_nanosecond().to_string();
        let conversation = Self { home: self.home.clone(), project: self.project.clone(), id };
        ensure!(conversation.send(json!({ "hook_event_name": "SessionStart" }))?, "the start gave no brief");
        Ok(conversation)
    }

    fn bookie(&self) -> Result<Command> {
        let mut command = Command::new(process::built("bookie")?);
        command.env_clear().env("BOOKIE_HOME", &self.home).env("HOME", self.home.join("user"));
        command.current_dir(&self.project);
        Ok(command)
    }

    /// Whether the hook gave any text.
    fn send(&self, mut event: Value) -> Result<bool> {
        (event["session_id"], event["cwd"]) = (json!(self.id), json!(self.project));
        let mut hook = self.bookie()?.args(["hook", "claude"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        hook.stdin.take().context("the hook has no input")?.write_all(event.to_string().as_bytes())?;
        Ok(!hook.wait_with_output()?.stdout.is_empty())
    }

    /// A hook that fails is silent, and would count as a fast one.
    fn timed(&self, event: Value) -> Result<(f64, bool)> {
        let mut has_text = false;
        let seconds = timing::once(|| self.send(event).map(|text| has_text = text))?;
        let last: Value = serde_json::from_slice(&fs::read(self.home.join("hosts/claude.last-hook.json"))?)?;
        ensure!(last["failure"].is_null(), "the hook failed: {last}");
        Ok((seconds, has_text))
    }

    fn prompt(&self, query: &str) -> Result<(f64, bool)> {
        self.timed(json!({ "hook_event_name": "UserPromptSubmit", "prompt": format!("{ORDER} {query}") }))
    }

    /// The median time of a prompt, and the rivals. Not every prompt passes the gate, whose bar rises with the memory.
    pub(super) fn prompts(&self, fixture: &Fixture, goal: Option<f64>) -> Result<(f64, Vec<Rival>)> {
        let mut answered = 0;
        let measured = beside_node(goal, |round| {
            self.prompt(&fixture.queries[round])
                .map(|(seconds, has_text)| (answered += usize::from(has_text), seconds).1)
        })?;
        let fewest = if fixture.size < fixture::HUGE { ROUNDS / 5 } else { 0 };
        ensure!(answered > fewest, "only {answered} prompts brought a note");
        Ok(measured)
    }
}

fn beside_node(goal: Option<f64>, mut time: impl FnMut(usize) -> Result<f64>) -> Result<(f64, Vec<Rival>)> {
    let [seconds, node, bare_node] = timing::rounds(ROUNDS, |round| {
        let node = |node: &mut Command| timing::once(|| process::output(node.args(["-e", "0"])).map(drop));
        // Node reads the certificates that this variable names as it starts, which can take longer than all the rest.
        let bare_node = node(Command::new("node").env_remove("NODE_EXTRA_CA_CERTS"))?;
        Ok([time(round)?, node(&mut Command::new("node"))?, bare_node])
    })?;
    let nodes = [("`node -e 0`", node), ("the same without `NODE_EXTRA_CA_CERTS`", bare_node)];
    Ok((seconds, nodes.map(|(name, seconds)| Rival::within(name, seconds, goal)).into()))
}

pub fn measure(fixture: &Fixture) -> Result<Vec<Row>> {
    let conversation = Conversation::started(fixture)?;
    let row = |what, (seconds, rivals)| Row::Time { what, seconds, rivals };
    let of_prompt = conversation.prompts(fixture, fixture.goal(&[(500, 0.08), (50_000, 0.25)]))?;
    let of_file = beside_node(fixture.goal(&[(50_000, 0.06)]), |round| {
        let input = json!({ "file_path": conversation.project.join(file_without_note(round)) });
        let (seconds, has_text) = conversation
            .timed(json!({ "hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": input }))?;
        ensure!(!has_text, "a file with no note brought one");
        Ok(seconds)
    })?;

    let (memory, mut saved) = (fixture.memory()?, Vec::new());
    let [start, after_save] = timing::rounds(9, |round| {
        let start = timing::once(|| conversation.restarted().map(drop))?;
        saved.push(memory.remember(format!("The upload job was last retried at {}", Timestamp::now()))?.path);
        Ok([start, conversation.prompt(&fixture.queries[ROUNDS + round])?.0])
    })?;
    super::save::remove_notes(&memory, &saved)?;
    Ok(vec![
        row("A prompt's hook", of_prompt),
        row("A file's hook with no note", of_file),
        row("A prompt's hook just after a save", (after_save, Vec::new())),
        row("A session's start", (start, Vec::new())),
    ])
}
