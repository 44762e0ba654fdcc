//! The home in `tests/fixtures/home-0.1` was written by version 0.1. Every later version must open it as it is.

use std::fs;
use std::path::{Path, PathBuf};

use bookie_core::*;
use serde_json::json;
use tempfile::TempDir;

use crate::fixture::{TestMemory, rewrite, snapshot};
use crate::upkeep_fixture::{Dream, MEMORY_FILE, dream_status, log, standing};

mod of_0_2;

struct ReleasedHome(TempDir);

impl ReleasedHome {
    fn copy() -> Self {
        Self::of("0.1")
    }

    fn of(version: &str) -> Self {
        let released = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../tests/fixtures/home-{version}"));
        let home = Self(tempfile::tempdir().unwrap());
        for (file, bytes) in snapshot(&released) {
            let copy = home.path().join(file.strip_prefix(&released).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::write(copy, bytes).unwrap();
        }
        home
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("home")
    }

    fn open(&self, options: MemoryOptions) -> Result<Memory> {
        Memory::open(options.home(self.path()).now("2026-04-12T12:00Z").time_zone("UTC"))
    }

    fn keyed(&self) -> Result<Memory> {
        self.open(MemoryOptions::key("user:42"))
    }

    /// The file of the keyed memory whose path holds `part`.
    fn file(&self, part: &str) -> PathBuf {
        let wanted = |file: &PathBuf| {
            ["user-42", part].iter().all(|part| file.to_string_lossy().replace('\\', "/").contains(part))
        };
        snapshot(&self.path()).into_iter().map(|(file, _)| file).find(wanted).unwrap()
    }

    fn assert_valid(&self) {
        let files = snapshot(&self.path()).into_iter().map(|(file, _)| file);
        let manifests: Vec<_> = files.filter(|file| file.ends_with("bookie.yaml")).collect();
        assert_eq!(manifests.len(), 3);
        for manifest in manifests {
            let vault = Vault::open(VaultOptions::new(manifest.parent().unwrap()).home(self.path())).unwrap();
            let verdict = vault.validate(ValidateRequest::default()).unwrap();
            assert!(verdict.valid, "{verdict:#?}");
        }
    }
}

fn found(memory: &Memory, query: &str) -> Vec<String> {
    memory.search(query).unwrap().results.into_iter().map(|hit| hit.excerpt).collect()
}

fn uid_in(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    text[text.find("ACT-").unwrap()..][..30].to_owned()
}

#[test]
fn every_part_is_read() {
    let home = ReleasedHome::copy();
    let memory = home.keyed().unwrap();
    home.assert_valid();
    let problems = memory.doctor(DoctorRequest::default()).unwrap().problems;
    assert_eq!(problems.iter().map(|problem| problem.kind).collect::<Vec<_>>(), [ProblemKind::Orphan]);

    assert_eq!(found(&memory, "design"), ["The theme is old maps"]);
    assert_eq!(found(&memory, "patron"), ["The patron is shy"]);
    assert_eq!(found(&memory, "room"), ["The room is 4"]);
    assert!(found(&memory, "ledger caterer bell").is_empty());
    assert!(memory.read(uid_in(&home.file("the-fee")).as_str()).unwrap().body_text.contains("blue ledger"));
    assert!(memory.read(uid_in(&home.file("erased-")).as_str()).unwrap().frontmatter["bookie"]["erased"].is_string());
    assert!(found(&memory, "canvas")[0].contains("What covers the atlas?"));

    let told = standing(&memory);
    for part in ["old maps", "When is the launch?", "The ink is mixed", "Cut the paper"] {
        assert!(told.contains(part), "{part} is not in {told}");
    }
    assert!(!told.contains("patron") && !told.contains("What covers"));
    let dream = dream_status(&memory);
    assert_eq!((dream.pending_entries, dream.can_undo), (1, true));
    assert_eq!(memory.sessions().unwrap().sessions[0].title, "Plan the atlas");

    let config = memory.config().unwrap();
    assert!(config.memory.dream_idle_minutes == 15.0 && config.unknown_keys.is_empty());
    assert_eq!(config.roles["auxiliary"], "small");
    assert_eq!(json!(config)["providers"]["mill"]["apiKeyEnv"], "MILL_KEY");
    let consent = memory.consent(ConsentRequest::default().destination(Destination::opaque("fixture model"))).unwrap();
    assert_eq!(json!([consent.status, consent.classes]), json!(["allowed", ["internal", "local"]]));
}

#[test]
fn every_part_can_be_written() {
    let home = ReleasedHome::copy();
    let memory = home.keyed().unwrap();
    let again = RememberRequest::new("The patron is shy").sensitivity(Sensitivity::Local);
    assert_eq!(memory.remember(again).unwrap().status, SaveStatus::AlreadySaved);
    memory.remember(RememberRequest::new("The room is 5").replaces(uid_in(&home.file("room-is-4")))).unwrap();
    memory.restore(uid_in(&home.file("caterer")).as_str()).unwrap();
    memory.answer(AnswerRequest::new(&memory.choices().unwrap().choices[0].id, "June")).unwrap();
    assert_eq!([found(&memory, "room"), found(&memory, "caterer")], [["The room is 5"], ["The caterer is late"]]);
    assert_eq!(memory.rename_session(RenameSessionRequest::new("first", "Bind the atlas")).unwrap().seq, 2);

    assert_eq!(memory.undo_dream().unwrap().pending_again, 1);
    log(&memory, "Dried the prints");
    assert_eq!(Dream::start(&memory).finish(), 3);

    // Only imports.json knows that this line was imported once.
    memory.rewrite("# Project Memory\n- Start again\n").unwrap();
    import_line(&memory, "Sheets are A2").unwrap();
    assert!(!memory.read(MEMORY_FILE).unwrap().body_text.contains("A2"));

    home.assert_valid();
}

#[cfg(unix)]
#[test]
fn the_memory_of_a_folder_that_is_gone_can_be_linked() {
    let home = ReleasedHome::copy();
    let folder = home.0.path().join("atlas");
    fs::create_dir(&folder).unwrap();
    let moved = home.open(MemoryOptions::folder(folder)).unwrap();
    moved.link(LinkRequest::new("/srv/atlas")).unwrap();
    assert!(["metric units", "frames are measured"].iter().all(|part| standing(&moved).contains(part)));
    moved.remember("The press is oiled").unwrap();
    assert_eq!(found(&moved, "press").len(), 2);
    home.assert_valid();
}

fn import_line(memory: &Memory, line: &str) -> Result<()> {
    let source = TestMemory::new();
    source.memory.rewrite(format!("# Project Memory\n- {line}\n")).unwrap();
    memory.import(ImportRequest::new(source.memory.vault_path().unwrap().parent().unwrap())).map(drop)
}

/// Raises the first version that the file states.
fn make_newer(file: &Path) {
    rewrite(file, |text| {
        let key = ["ersion", "profile"].iter().filter_map(|key| text.find(key)).min().unwrap();
        format!("{}{}", &text[..key], text[key..].replacen('1', "2", 1))
    });
}

#[track_caller]
fn assert_names(refusal: &str, file: &Path) {
    let name = file.file_name().unwrap().to_str().unwrap();
    assert!([name, "has version 2", "reads version 1"].iter().all(|part| refusal.contains(part)), "{name}: {refusal}");
}

#[test]
fn a_newer_file_is_refused_by_name_and_kept() {
    type Use = fn(Memory) -> Result<()>;
    let save: Use = |memory| memory.remember("The glue is dry").map(drop);
    let configure: Use = |memory| memory.config().map(drop);
    let cases: [(Option<&str>, Use); 10] = [
        (Some("memory.json"), save),
        (Some("bookie.yaml"), save),
        (Some("bookie-recall.json"), save),
        (Some(".bookie-recall-initialized"), save),
        (Some("dream-state.json"), |memory| memory.status().map(drop)),
        (Some("dream-backup.json"), |memory| memory.undo_dream().map(drop)),
        (Some("sessions/"), |memory| memory.rename_session(RenameSessionRequest::new("first", "Bind")).map(drop)),
        (Some("imports.json"), |memory| import_line(&memory, "Thread is waxed")),
        (Some("config.toml"), configure),
        (None, configure),
    ];
    for (part, using) in cases {
        let home = ReleasedHome::copy();
        let file = part.map_or(home.path().join("config.toml"), |part| home.file(part));
        make_newer(&file);
        let before = fs::read(&file).unwrap();
        let refusal = home.keyed().and_then(using).expect_err(file.to_str().unwrap());
        assert_names(&refusal.to_string(), &file);
        assert_eq!(fs::read(&file).unwrap(), before);
    }
}

#[test]
fn a_newer_note_is_named_and_hides_no_other() {
    let home = ReleasedHome::copy();
    let file = home.file("old-maps");
    make_newer(&file);
    let result = home.keyed().unwrap().search("theme room").unwrap();
    assert_eq!(result.results.len(), 1);
    assert_names(&json!(result.diagnostics).to_string(), &file);
}

#[test]
fn an_import_leaves_a_newer_session_log_behind() {
    let home = ReleasedHome::copy();
    let file = home.file("sessions/");
    make_newer(&file);
    let other = home.open(MemoryOptions::key("other")).unwrap();
    let imported = other.import(ImportRequest::new(home.file("memory.json").parent().unwrap())).unwrap();
    assert_names(&json!(imported.skipped).to_string(), &file);
}

#[test]
fn a_new_configuration_states_its_version() {
    let home = ReleasedHome(tempfile::tempdir().unwrap());
    for this_memory in [false, true] {
        let request = EditConfigRequest::new([Edit::set(["memory", "daily"], false)]).this_memory(this_memory);
        home.keyed().unwrap().edit_config(request).unwrap();
    }
    for file in [home.path().join("config.toml"), home.file("config.toml")] {
        assert!(fs::read_to_string(file).unwrap().starts_with("version = 1\n"));
    }
}
