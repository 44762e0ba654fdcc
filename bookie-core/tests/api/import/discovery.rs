//! An import without a path.

use std::fs;

use bookie_core::*;
use serde_json::json;

use super::{counts, skips};
use crate::fixture::TestMemory;

impl TestMemory {
    fn import_found(&self, dry_run: bool) -> FoundImported {
        let request = ImportFoundRequest::default().user_folder(self.scratch.path().join("user"));
        self.memory.import_found(request.dry_run(dry_run)).unwrap()
    }
}

#[test]
fn it_finds_what_agents_keep_and_leaves_out_what_their_hosts_always_send() {
    let test = TestMemory::new();
    let top = dunce::canonicalize(test.scratch.path()).unwrap();
    let project = top.join("project").to_string_lossy().into_owned();
    let claudes =
        format!("user/.claude/projects/{}/memory", project.replace(|c: char| !c.is_ascii_alphanumeric(), "-"));
    test.source("user/.gemini/projects.json", json!({ "projects": { project: "shop" } }).to_string());
    test.source("project/.gitignore", ".serena/\nvendor/\n");
    test.source("project/wiki/.obsidian/app.json", "{}");
    test.source("project/kb/index.md", "---\nokf_version: \"0.2\"\n---\n");
    test.source("project/memory.jsonl", r#"{"type":"relation","from":"taken","to":"graph","relationType":"is"}"#);
    let (always, for_files) = ("---\nalwaysApply: true\n---\n", "---\npaths: src/**\n---\n");
    // Each file, what starts it, and the path that it is listed under.
    let taken = [
        ("project/.claude/memory/a.md", "", "project/.claude/memory"),
        ("project/.claude/rules/api.md", for_files, ""),
        ("project/.cursor/rules/style.mdc", "", ""),
        ("project/.serena/memories/a.md", "", "project/.serena/memories"),
        ("project/docs/adr/0001-a.md", "", "project/docs/adr"),
        ("project/kb/a.md", "---\ntype: Table\n---\n", "project/kb"),
        ("project/memory-bank/progress.md", "", "project/memory-bank"),
        ("project/web/AGENTS.md", "", ""),
        ("project/wiki/a.md", "", "project/wiki"),
        (&format!("{claudes}/a.md"), "", &claudes),
        ("user/.gemini/tmp/shop/memory/MEMORY.md", "", ""),
    ];
    let left_out = [
        ("project/.claude/CLAUDE.md", "", ""),
        ("project/.claude/rules/all.md", "", ""),
        ("project/.cursor/rules/all.mdc", always, ""),
        ("project/.cursorrules", "", ""),
        ("project/AGENTS.md", "", ""),
        ("user/.claude/CLAUDE.md", "", ""),
        ("user/.codex/memories/a.md", "", "user/.codex/memories"),
    ];
    let unseen = "project/README.md project/docs/index.md project/vendor/x/CLAUDE.md project/node_modules/x/AGENTS.md \
        project/.claude/worktrees/b/web/AGENTS.md user/.claude/projects/-other/memory/a.md outside/rules/a.md";
    for (number, (file, start, _)) in taken.iter().enumerate() {
        test.source(file, format!("{start}Sheet {number} is taken"));
    }
    let others = left_out.iter().map(|it| (it.0, it.1)).chain(unseen.split_whitespace().map(|file| (file, "")));
    others.for_each(|(file, start)| drop(test.source(file, format!("{start}Not wanted"))));
    #[cfg(unix)]
    std::os::unix::fs::symlink(top.join("outside/rules"), top.join("project/.clinerules")).unwrap();

    let foreseen = test.import_found(true);
    assert!(!test.home().exists());
    let listed = |is_left_out: bool| {
        let found = foreseen.found.iter().filter(|it| it.left_out.is_some() == is_left_out);
        Vec::from_iter(
            found.map(|it| it.path[top.as_os_str().len() + 1..].replace('\\', "/")).filter(|it| !it.ends_with("jsonl")),
        )
    };
    assert_eq!(listed(false), taken.map(|(file, _, folder)| if folder.is_empty() { file } else { folder }));
    assert_eq!(listed(true), left_out.map(|(file, _, folder)| if folder.is_empty() { file } else { folder }));
    assert_eq!(test.import_found(false), foreseen);
    assert_eq!(test.texts().iter().filter(|text| text.contains("taken")).count(), 12);
    assert_eq!(counts(&foreseen.imported), [12, 0, 0]);
}

#[test]
fn it_keeps_what_it_found_current_and_leaves_other_imports_alone() {
    let test = TestMemory::new();
    let by_path = [test.source("project/notes.md", "Ink is black"), test.source("project/CLAUDE.md", "Use tabs")];
    by_path.iter().for_each(|file| drop(test.import(file)));
    let file = test.source("project/web/CLAUDE.md", "Pages load lazily");
    test.source("project/api/AGENTS.md", "Routes have versions");
    let bank = test.source("project/memory-bank/progress.md", "The cart is done");
    assert_eq!(counts(&test.import_found(false).imported), [3, 0, 0]);
    fs::write(&file, "Pages load eagerly").unwrap();
    assert_eq!(counts(&test.import_found(false).imported), [0, 1, 0]);
    // Whoever deletes all of a tool's files has moved on from that tool.
    by_path.iter().chain([&file, &bank]).for_each(|file| fs::remove_file(file).unwrap());
    let imported = test.import_found(false).imported;
    assert_eq!((counts(&imported), skips(&imported)), ([0, 0, 1], vec![("progress.md", None)]));
    assert_eq!(test.texts(), ["Ink is black", "Routes have versions", "The cart is done", "Use tabs"]);
}
