use bookie_core::*;
use serde_json::{Value, json};

use crate::fixture::TestMemory;
use crate::vault_fixture::{PROJECT, TestVault};

pub(crate) fn model() -> Destination {
    Destination::endpoint("acme", "large", "chat", "https://models.example/v1")
}

pub(crate) fn reading() -> SessionOptions {
    SessionOptions::new(&model())
}

pub(crate) fn saving() -> SessionOptions {
    reading().capture(Capture::default().summaries(true))
}

impl TestMemory {
    pub(crate) fn session(&self, options: SessionOptions) -> Session {
        self.memory.session(options).unwrap()
    }
}

impl TestVault {
    pub(crate) fn session(&self, options: SessionOptions) -> Session {
        self.vault.session(options.project(PROJECT).cwd(self.scratch.path())).unwrap()
    }

    pub(crate) fn head(&self) -> String {
        self.git("rev-parse HEAD")
    }
}

/// A session, as its own model uses it.
pub(crate) trait AsModel {
    fn ask(&self, tool: &str, arguments: Value) -> ToolOutput;

    #[track_caller]
    fn get(&self, tool: &str, arguments: Value) -> Value {
        parsed(&self.ask(tool, arguments))
    }

    #[track_caller]
    fn excerpts(&self, query: &str) -> Vec<String> {
        let found = self.get("search", json!({ "query": query }));
        found["results"].as_array().unwrap().iter().map(|hit| hit["excerpt"].as_str().unwrap().to_owned()).collect()
    }
}

impl AsModel for Session {
    fn ask(&self, tool: &str, arguments: Value) -> ToolOutput {
        self.call(&format!("bookie_{tool}"), arguments, &model())
    }
}

#[track_caller]
pub(crate) fn parsed(output: &ToolOutput) -> Value {
    assert!(!output.is_error(), "{output:?}");
    serde_json::from_str(output.text()).unwrap()
}

#[track_caller]
pub(crate) fn assert_refused(output: &ToolOutput, words: &str) {
    assert!(output.is_error() && output.text().contains(words), "expected {words:?} in {output:?}");
}

pub(crate) fn kept(session: &Session, outputs: &[&ToolOutput]) -> Vec<bool> {
    let replay = session.replay(ReplayRequest::new(outputs.iter().map(|output| output.text())), &model());
    for (result, output) in replay.results.iter().zip(outputs) {
        assert!(if result.kept { result.text == output.text() } else { result.text.starts_with("withheld:") });
    }
    replay.results.iter().map(|result| result.kept).collect()
}

pub(crate) fn sha256(text: &str) -> String {
    compat::source_hash(text.as_bytes()).replace("sha256:", "")
}
