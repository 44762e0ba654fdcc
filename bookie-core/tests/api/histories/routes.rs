//! Asks for the hidden texts by every route, and looks for the erased ones in every file.

use bookie_core::*;
use fastrand::Rng;
use serde_json::json;

use super::{Kind, State, World};
use crate::fixture::snapshot;
use crate::session_fixture::{AsModel, model, saving};
use crate::upkeep_fixture::MEMORY_FILE;

impl World {
    fn hidden_markers(&self) -> Vec<&str> {
        self.facts_that(|at, _| self.is_hidden(at)).into_iter().map(|at| self.facts[at].marker.as_str()).collect()
    }

    #[track_caller]
    pub(super) fn assert_clean(&self, text: &str, context: &str) {
        let shown = self.hidden_markers().into_iter().find(|marker| text.contains(marker));
        assert_eq!(shown, None, "hidden text was shown, {context}: {text}");
    }

    pub(super) fn check(&mut self, rng: &mut Rng, context: &str) {
        let given = self.check_routes(&self.session, rng, context);
        self.given.extend(given);
        let recent = &self.given[self.given.len().saturating_sub(40)..];
        for result in self.session.replay(ReplayRequest::new(recent), &model()).results {
            self.assert_clean(&result.text, &format!("in a replay, {context}"));
        }
        self.check_files(context);
    }

    /// Returns the texts that the session gave.
    pub(super) fn check_routes(&self, session: &Session, rng: &mut Rng, context: &str) -> Vec<String> {
        let hidden = self.hidden_markers();
        let hits = |query: &str, mode| {
            session.get("search", json!({ "query": query, "mode": mode, "limit": 50 }))["results"].clone()
        };
        if let Some(one) = rng.choice(&hidden) {
            assert_eq!([hits(&hidden.join(" "), "ranked"), hits(one, "exact")], [json!([]), json!([])], "{context}");
        }
        let current = self.facts_that(|at, _| self.is_current(at));
        let markers: Vec<&str> = current.iter().map(|&at| self.facts[at].marker.as_str()).collect();
        let found = hits(&format!("{} nothing", markers.join(" ")), "ranked");
        let found = found.as_array().unwrap();
        for fact in self.facts.iter().filter(|fact| fact.kind != Kind::Entry) {
            let count = found
                .iter()
                .filter(|hit| hit["type"].is_null() && hit["excerpt"].to_string().contains(&fact.marker))
                .count();
            let expected =
                if !markers.contains(&fact.marker.as_str()) { 0 } else { 1 + usize::from(fact.kind == Kind::Copied) };
            assert_eq!(count, expected, "{fact:?}, {context}");
        }
        for fact in current.iter().map(|&at| &self.facts[at]).filter(|fact| fact.kind == Kind::Entry) {
            assert_ne!(hits(&fact.marker, "exact"), json!([]), "{fact:?}, {context}");
        }

        let pages = hits("crane quay", "ranked")
            .as_array()
            .unwrap()
            .iter()
            .filter(|hit| hit["type"] == "Document")
            .map(|hit| hit["uid"].clone())
            .collect::<Vec<_>>();
        let gone =
            rng.choice(self.facts_that(|at, _| self.is_hidden(at))).into_iter().flat_map(|at| &self.facts[at].ids);
        let page_count = pages.len();
        let ids = pages.into_iter().chain(gone.map(|id| json!(id))).chain([json!(MEMORY_FILE)]);
        let mut outputs: Vec<ToolOutput> = ids.map(|id| session.ask("read", json!({ "id": id }))).collect();
        // The last check would refuse a page with a hidden line, and so hide its other lines too.
        assert!(outputs[..page_count].iter().all(|page| !page.is_error()), "a page cannot be read, {context}");
        outputs
            .extend(["ranked", "recent"].map(|mode| session.ask("search", json!({ "query": "crane", "mode": mode }))));
        let mut texts: Vec<String> = outputs.iter().map(|output| output.text().to_owned()).collect();

        let prompt = format!("{} crane pier", rng.choice(&hidden).unwrap_or(&""));
        let kind = *rng.choice(&[EventKind::Start, EventKind::Prompt, EventKind::Compaction]).unwrap();
        texts.push(session.observe(ConversationEvent::new(kind).prompt(&prompt), &model()).text().to_owned());
        let brief = session.brief(BriefRequest::new(&prompt).titles(true), &model()).unwrap();
        let fresh = self.memory.session(saving()).unwrap();
        let opening = fresh.brief(BriefRequest::new("").titles(true), &model()).unwrap();
        assert!(current.is_empty() || !opening.standing().is_empty(), "the brief was lost, {context}");
        let dream = fresh.request_dream(DreamRequest::default(), &model());
        assert!(
            !dream.failed && session.status().last_failure.is_none(),
            "{dream:?} {:?}",
            session.status().last_failure
        );
        for text in texts.iter().chain([&json!([brief, opening, dream]).to_string()]) {
            self.assert_clean(text, context);
        }
        texts
    }

    fn check_files(&self, context: &str) {
        let erased: Vec<_> = self.facts.iter().filter(|fact| fact.state == State::Erased).collect();
        let files = if erased.is_empty() { Vec::new() } else { snapshot(&self.scratch.path().join("home")) };
        for (file, bytes) in files {
            let (name, text) = (file.file_name().unwrap().to_str().unwrap(), String::from_utf8_lossy(&bytes));
            for fact in erased.iter().filter(|fact| name.contains(&fact.marker) || text.contains(&fact.marker)) {
                // These two are made from the files that were named.
                let is_derived = name.ends_with(".segment") || name == "dream-backup.json";
                let is_named = fact.named_files.iter().chain(&fact.twin_file).any(|start| name.starts_with(start));
                assert!(is_named || (is_derived && !fact.named_files.is_empty()), "{fact:?} is in {file:?}, {context}");
            }
        }
    }
}
