//! A scripted auxiliary model, and shorthands for the journal and the brief.

use std::path::PathBuf;

use bookie_core::*;
use serde_json::json;

use crate::fixture::TestMemory;
use crate::session_fixture::{model, reading, saving};

pub(crate) const MEMORY_FILE: &str = "/projects/workspace/MEMORY.md";

impl TestMemory {
    /// A restart at this time.
    pub(crate) fn at(&self, now: &str) -> Memory {
        Memory::open(self.options().now(now).time_zone("UTC")).unwrap()
    }

    pub(crate) fn config_file(&self) -> PathBuf {
        self.home().join("config.toml")
    }

    pub(crate) fn configure(&self, text: &str) {
        std::fs::create_dir_all(self.home()).unwrap();
        std::fs::write(self.config_file(), text).unwrap();
    }

    pub(crate) fn memory_text(&self) -> String {
        self.memory.read(MEMORY_FILE).unwrap().body_text
    }

    /// Checks the root memory too, if there is one.
    #[track_caller]
    pub(crate) fn assert_valid(&self) {
        let root = Some(self.home().join("root/vault")).filter(|root| root.exists());
        for folder in root.into_iter().chain([self.memory.vault_path().unwrap()]) {
            let vault = Vault::open(VaultOptions::new(folder).home(self.home())).unwrap();
            let verdict = vault.validate(ValidateRequest::default()).unwrap();
            assert!(verdict.valid, "{verdict:#?}");
        }
    }
}

pub(crate) fn seeing_local() -> SessionOptions {
    saving().classes(["internal", "local"])
}

pub(crate) fn log(memory: &Memory, summary: &str) -> Journaled {
    memory.journal(JournalRequest::new(summary)).unwrap()
}

pub(crate) fn dream_status(memory: &Memory) -> DreamStatus {
    memory.status().unwrap().dream
}

/// What a new session is told.
pub(crate) fn brief(memory: &Memory, request: impl Into<BriefRequest>) -> Brief {
    memory.session(reading()).unwrap().brief(request, &model()).unwrap()
}

pub(crate) fn standing(memory: &Memory) -> String {
    brief(memory, "").standing().to_owned()
}

/// A dream that waits for its reply.
pub(crate) struct Dream {
    pub session: Session,
    pub request: ModelRequest,
}

impl Dream {
    #[track_caller]
    pub(crate) fn start(memory: &Memory) -> Self {
        Self::start_as(memory, saving())
    }

    #[track_caller]
    pub(crate) fn start_as(memory: &Memory, options: SessionOptions) -> Self {
        let session = memory.session(options).unwrap();
        let prepared = session.request_dream(DreamRequest::default(), &model());
        assert_eq!(prepared.skipped, None);
        Self { session, request: prepared.request.unwrap() }
    }

    #[track_caller]
    pub(crate) fn section(&self, tag: &str) -> &str {
        let (_, rest) = self.request.prompt().split_once(&format!("<{tag}>\n")).unwrap();
        rest.split_once(&format!("\n</{tag}>")).unwrap().0
    }

    /// The memory with every journal line added, as a faithful model would answer.
    pub(crate) fn merged(&self) -> String {
        format!("{}\n{}", self.section("project_memory"), self.section("recent_daily"))
    }

    pub(crate) fn reply(&self, text: impl Into<String>) -> Dreamed {
        self.session.apply_dream(ModelReply::new(&self.request, text), &model())
    }

    pub(crate) fn write(&self, memory: &str) -> Dreamed {
        self.reply(json!({ "projectMemory": memory }).to_string())
    }

    /// Answers faithfully, and returns how many lines were taken in.
    #[track_caller]
    pub(crate) fn finish(&self) -> usize {
        assert_applied(self.write(&self.merged()))
    }
}

#[track_caller]
pub(crate) fn assert_applied(dreamed: Dreamed) -> usize {
    assert_eq!((dreamed.status, dreamed.reason), (DreamOutcome::Applied, None));
    dreamed.consolidated
}

#[track_caller]
pub(crate) fn assert_failed(dreamed: Dreamed, words: &str) {
    let has_words = dreamed.reason.as_ref().is_some_and(|reason| reason.contains(words));
    assert!(dreamed.status == DreamOutcome::Failed && has_words, "expected {words:?} in {dreamed:?}");
}

/// A configuration whose one model is a command with this window.
pub(crate) fn small_model(window: u64) -> String {
    format!(
        "[providers.p]\ntype = 'builtin'\nprovider = 'Small'\ncommand = ['small']\n\
         [provider_models.m]\nprovider = 'p'\nid = 'small'\ncontextWindow = {window}\n\
         [available_models.small]\nmodel = 'm'\n"
    )
}
