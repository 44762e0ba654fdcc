//! Notes in the root memory, which every folder recalls.

use std::fs;

use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, code, holds};
use crate::session_fixture::{AsModel, assert_refused, kept, model, reading, saving};
use crate::upkeep_fixture::{Dream, MEMORY_FILE, brief, dream_status, log, standing};

const PNPM: &str = "Install packages with pnpm and never with npm or yarn";

pub(crate) fn global(text: &str) -> RememberRequest {
    RememberRequest::new(text).global(true)
}

impl TestMemory {
    pub(crate) fn other_folder(&self, name: &str) -> Memory {
        fs::create_dir_all(self.scratch.path().join(name)).unwrap();
        Memory::open(MemoryOptions::folder(self.scratch.path().join(name)).home(self.home())).unwrap()
    }
}

pub(crate) fn scopes(memory: &Memory, request: impl Into<SearchRequest>) -> Vec<(String, String)> {
    let hits = memory.search(request).unwrap().results.into_iter();
    hits.map(|hit| (hit.info.scope.unwrap().to_string(), hit.info.title)).collect()
}

#[test]
fn a_global_note_is_searched_briefed_pinned_corrected_and_forgotten_from_any_folder() {
    let fx = TestMemory::new();
    let (saved, other) = (fx.memory.remember(global(PNPM)).unwrap(), fx.other_folder("other"));
    assert_eq!((fx.memory.vault_path(), other.vault_path()), (None, None));
    assert_eq!(scopes(&other, "which packages?"), [("global".into(), PNPM.into())]);
    assert!(brief(&other, "install the packages").recalled().contains(&format!("[global] {PNPM}")));
    assert!(brief(&other, BriefRequest::new("hello").titles(true)).standing().contains(PNPM));
    let session = other.session(reading()).unwrap();
    let found = session.ask("search", json!({ "query": "pnpm" }));
    assert!(found.text().contains(r#""scope":"global""#));
    assert_eq!(session.get("read", json!({ "id": saved.uid }))["text"], PNPM);

    assert_eq!(standing(&other), "");
    other.edit(EditRequest::new(&saved.uid).pinned(true)).unwrap();
    assert!(standing(&fx.memory).contains(PNPM));
    let corrected = other.remember(RememberRequest::new("Install packages with bun").replaces(&saved.uid)).unwrap();
    assert_eq!(scopes(&fx.memory, "packages"), [("global".into(), "Install packages with bun".into())]);

    fx.memory.forget(&corrected.uid).unwrap();
    assert_eq!((scopes(&other, "packages"), standing(&other)), (vec![], String::new()));
    assert_eq!(kept(&session, &[&found]), [false]);
    other.restore(&corrected.uid).unwrap();
    assert_eq!(other.read(&corrected.uid).unwrap().info.scope, Some(Scope::Global));
    other.forget(ForgetRequest::new(&corrected.uid).erase(true).everywhere(true)).unwrap();
    assert!(!holds(&fx.home(), "pnpm") && !holds(&fx.home(), "with bun"));
}

#[test]
fn a_forgotten_global_note_is_withheld_from_every_folders_journal_and_dream() {
    let fx = TestMemory::new();
    let saved = fx.other_folder("other").remember(global(PNPM)).unwrap();
    log(&fx.memory, PNPM);
    let dream = Dream::start(&fx.memory);
    fx.other_folder("other").forget(&saved.uid).unwrap();
    assert_eq!(dream.write("- pnpm it is").status, DreamOutcome::Failed);
    assert_eq!((standing(&fx.memory), dream_status(&fx.memory).dirty), (String::new(), false));
    assert!(fx.memory.lines().unwrap().passages[0].withheld);
    let session = fx.session(saving());
    assert_eq!(session.excerpts("pnpm"), [""; 0]);
    assert_refused(&session.ask("remember", json!({ "summary": PNPM })), "forgotten on purpose");
    let kinds: Vec<_> = fx.memory.about("pnpm").unwrap().passages.iter().map(|it| it.kind).collect();
    assert_eq!(kinds, [PassageKind::GlobalNote, PassageKind::Entry]);

    let twin = fx.memory.read(fx.memory.remember(PNPM).unwrap().uid).unwrap().file.unwrap();
    let erase =
        |everywhere| fx.other_folder("other").forget(ForgetRequest::new(&saved.uid).erase(true).everywhere(everywhere));
    assert!(erase(false).unwrap().quoted_in[0].contains("daily"));
    assert_eq!((erase(true).unwrap().quoted_in, fx.memory.lines().unwrap().passages), (vec![], vec![]));
    let again = fx.memory.remember(global(PNPM)).unwrap().uid;
    assert_eq!(fx.memory.forget(again).unwrap().elsewhere, [twin]);
}

#[test]
fn a_model_saves_and_corrects_a_global_note_only_where_that_is_allowed() {
    let fx = TestMemory::new();
    let offers = || fx.session(saving()).tools()[0].input_schema["properties"].get("global").is_some();
    let (session, old) = (fx.session(saving()), fx.memory.remember(global("Indent with tabs")).unwrap());
    let [new, correction] =
        [json!({ "summary": PNPM, "global": true }), json!({ "summary": "Indent with spaces", "replaces": old.uid })];
    assert!(!offers());
    assert_refused(&session.ask("remember", new.clone()), "only the user");
    assert_refused(&session.ask("remember", correction.clone()), "only the user");

    fx.configure("[memory]\npromoteRoot = true\n");
    assert!(offers());
    let saved = session.ask("remember", new);
    session.get("remember", correction);
    let other = fx.other_folder("other");
    assert_eq!(scopes(&other, "indent"), [("global".into(), "Indent with spaces".into())]);
    let uid = &other.search("pnpm").unwrap().results[0].info.uid;
    assert_eq!(kept(&session, &[&saved]), [true]);
    session.get("forget", json!({ "id": uid }));
    assert_eq!((scopes(&other, "pnpm"), kept(&session, &[&saved])), (vec![], vec![false]));

    let own = fx.memory.remember("The room is 4").unwrap().uid;
    let widening = json!({ "summary": "The room is 5", "global": true, "replaces": own });
    assert_refused(&session.ask("remember", widening), "its own scope");
    assert_eq!(code(fx.memory.remember(global("The room is 5").replaces(own))), ErrorCode::InvalidInput);
}

#[test]
fn a_local_global_note_reaches_only_a_local_model_and_no_keyed_memory() {
    let fx = TestMemory::new();
    fx.memory.remember(global(PNPM).sensitivity(Sensitivity::Local).pinned(true)).unwrap();
    assert_eq!((standing(&fx.memory), fx.session(reading()).excerpts("pnpm")), (String::new(), vec![]));
    let local = fx.session(reading().classes(["internal", "local"]));
    assert_eq!(local.excerpts("pnpm"), [PNPM]);
    assert!(local.status().was_shown_restricted);

    let keyed = Memory::open(MemoryOptions::key("user:42").home(fx.home())).unwrap();
    assert_eq!(keyed.search("pnpm").unwrap().results, []);
    assert_eq!(code(keyed.remember(global(PNPM))), ErrorCode::InvalidInput);
}

#[test]
fn the_root_page_is_found_by_a_search_but_never_by_the_folders_path() {
    let fx = TestMemory::new();
    fx.memory.edit(EditRequest::new("global/MEMORY.md").text("- Answer in Welsh")).unwrap();
    assert_eq!(scopes(&fx.memory, "welsh"), [("global".into(), "Memory".into())]);
    assert_eq!(code(fx.memory.forget(MEMORY_FILE)), ErrorCode::NotFound);
    assert!(standing(&fx.memory).contains("Welsh"));
}

#[test]
fn a_broken_root_memory_costs_only_its_own_notes() {
    let fx = TestMemory::new();
    fx.memory.remember(global(PNPM)).unwrap();
    fx.save("Packages are cached in the attic");
    fs::write(fx.home().join("root/vault/bookie-recall.json"), "{").unwrap();
    let found = fx.memory.search("packages").unwrap();
    assert_eq!((found.results.len(), found.complete), (1, false));
    assert!(found.warnings[0].contains("global notes are left out"));
    let session = fx.session(reading());
    assert!(session.brief("cached packages", &model()).unwrap().recalled().contains("attic"));
    assert_eq!(session.status().warnings, found.warnings);
}

#[test]
fn a_search_of_all_names_each_hits_folder_and_leaves_keyed_memories_alone() {
    let fx = TestMemory::new();
    fx.save("The kiln is electric");
    fx.memory.remember(global("Every kiln needs a timer")).unwrap();
    let keyed = Memory::open(MemoryOptions::key("user:42").home(fx.home())).unwrap();
    keyed.remember("The kiln is a secret").unwrap();
    // More than are searched at once.
    (0..103)
        .for_each(|number| drop(fx.other_folder(&format!("shed{number}")).remember(format!("Kiln {number} is out"))));

    let folders = |request: SearchRequest| {
        let found = fx.memory.search_all(request).unwrap();
        let name = |hit: &Hit| {
            hit.folder.as_ref().map(|folder| folder.rsplit(std::path::is_separator).next().unwrap().to_owned())
        };
        (found.matched_count, found.results.iter().map(name).collect::<Vec<_>>())
    };
    assert_eq!(folders("electric".into()), (1, vec![Some("project".into())]));
    assert_eq!(folders("timer".into()), (1, vec![None]));
    assert_eq!(folders("secret".into()), (0, vec![]));
    assert_eq!(folders(SearchRequest::new("kiln 99").limit(1)), (105, vec![Some("shed99".into())]));
    let pages = (0..3).flat_map(|page| folders(SearchRequest::recent().limit(50).offset(page * 50)).1);
    assert_eq!(pages.collect::<std::collections::BTreeSet<_>>().len(), 105);
    assert_eq!(fx.find("out"), [""; 0]);
    assert_eq!(code(keyed.search_all("kiln")), ErrorCode::InvalidInput);
}
