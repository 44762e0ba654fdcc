//! Which memory a folder has, after renames, copies and links.

use std::fs;
use std::path::PathBuf;

use bookie_core::*;
use tempfile::TempDir;

use crate::fixture::{code, holds, snapshot};
use crate::upkeep_fixture::{MEMORY_FILE, log};
use crate::vault_fixture::git;

struct Disk(TempDir);

impl Disk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        dunce::canonicalize(self.0.path()).unwrap().join(name)
    }

    fn open(&self, name: &str) -> Memory {
        fs::create_dir_all(self.path(name)).unwrap();
        Memory::open(MemoryOptions::folder(self.path(name)).home(self.path("home"))).unwrap()
    }

    fn save(&self, name: &str, text: &str) {
        self.open(name).remember(text).unwrap();
    }

    fn notes(&self, name: &str) -> Vec<String> {
        let found = self.open(name).search(SearchRequest::recent().limit(50_usize)).unwrap().results;
        let notes = found.into_iter().filter(|hit| hit.info.uid.starts_with("ACT"));
        let mut notes: Vec<_> = notes.map(|hit| hit.excerpt).collect();
        notes.sort();
        notes
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    fn link(&self, name: &str, other: &str) -> Result<Linked> {
        self.open(name).link(LinkRequest::new(self.path(other)))
    }

    fn list(&self) -> Vec<MemorySummary> {
        Memory::list(ListRequest::default().home(self.path("home"))).unwrap().memories
    }
}

const NONE: [&str; 0] = [];

#[test]
fn a_memory_follows_its_folder_whichever_name_is_opened_first() {
    for opens_old_name_first in [false, true] {
        let disk = Disk::new();
        disk.save("kiln", "Fire at cone six");
        disk.rename("kiln", "kiln-2");
        if opens_old_name_first {
            assert_eq!(disk.notes("kiln"), NONE);
        }
        assert_eq!(disk.notes("kiln-2"), ["Fire at cone six"]);
        assert_eq!(disk.notes("kiln"), NONE);
        assert_eq!(disk.list()[0].folder.as_deref(), disk.path("kiln-2").to_str());
    }
}

#[test]
fn a_memory_follows_a_moved_parent_and_a_swap_of_names() {
    let disk = Disk::new();
    disk.save("work/a", "First");
    disk.save("work/b", "Second");
    disk.rename("work", "archive");
    assert_eq!((disk.notes("archive/a"), disk.notes("archive/b")), (vec!["First".into()], vec!["Second".into()]));

    [("a", "spare"), ("b", "a"), ("spare", "b")]
        .iter()
        .for_each(|(from, to)| disk.rename(&format!("archive/{from}"), &format!("archive/{to}")));
    assert_eq!((disk.notes("archive/a"), disk.notes("archive/b")), (vec!["Second".into()], vec!["First".into()]));
    assert_eq!(disk.list().len(), 2);
}

#[test]
fn a_folder_made_again_keeps_the_memory_of_its_path() {
    let disk = Disk::new();
    disk.save("kiln", "Fire at cone six");
    fs::remove_dir(disk.path("kiln")).unwrap();
    assert_eq!(disk.notes("other"), NONE, "a new folder may get the freed inode");
    assert_eq!(disk.notes("kiln"), ["Fire at cone six"]);
    disk.rename("kiln", "later");
    assert_eq!(disk.notes("later"), ["Fire at cone six"]);
}

#[test]
fn an_open_handle_keeps_a_memory_that_another_one_moved_or_linked() {
    let disk = Disk::new();
    let handle = disk.open("kiln");
    handle.remember("One").unwrap();
    disk.rename("kiln", "moved");
    disk.save("moved", "Two");
    handle.remember("Three").unwrap();
    disk.save("main", "Four");
    disk.link("moved", "main").unwrap();
    handle.remember("Five").unwrap();
    assert_eq!(disk.notes("main"), ["Five", "Four", "One", "Three", "Two"]);
    assert_eq!(disk.list().len(), 1);
}

#[test]
fn a_link_merges_both_memories_and_leaves_one_copy() {
    let disk = Disk::new();
    disk.save("main", "Glaze is celadon");
    let side = disk.open("side");
    side.remember("Clay is stoneware").unwrap();
    side.forget(side.remember("Clay is porcelain").unwrap().uid).unwrap();
    log(&side, "Wedged forty pounds of reclaimed clay");
    let old_place = side.vault_path().unwrap().parent().unwrap().to_owned();

    assert_eq!(disk.link("side", "main").unwrap().added, 2);
    assert_eq!(disk.link("main", "side").unwrap().added, 0);
    disk.save("side", "Shelf is silicon carbide");
    assert_eq!(disk.notes("main"), ["Clay is stoneware", "Glaze is celadon", "Shelf is silicon carbide"]);
    assert_eq!(disk.open("main").status().unwrap().dream.pending_entries, 1);
    assert_eq!(snapshot(&old_place).len(), 1);
    assert_eq!(disk.list()[0].linked_folders, [disk.path("side").to_str().unwrap()]);

    disk.rename("main", "main-2");
    disk.rename("side", "side-2");
    assert_eq!((disk.notes("main-2").len(), disk.notes("side-2").len()), (3, 3));
    fs::remove_dir_all(disk.open("main-2").vault_path().unwrap().parent().unwrap()).unwrap();
    disk.save("side-2", "Starting over");
    assert_eq!(disk.notes("side-2"), ["Starting over"]);
}

#[test]
fn a_link_that_would_lose_a_file_changes_nothing() {
    let disk = Disk::new();
    disk.save("main", "Glaze is celadon");
    disk.save("side", "Clay is stoneware");
    fs::write(disk.open("side").vault_path().unwrap().join("torn.md"), "---\ntitle: a: b\n---\nKeep me").unwrap();
    let before = snapshot(&disk.path("home/memories"));

    let error = disk.link("side", "main").unwrap_err();
    assert!(error.code() == ErrorCode::Conflict && error.to_string().contains("torn.md"), "{error}");
    assert_eq!(snapshot(&disk.path("home/memories")), before);
    assert_eq!(code(disk.link("side", "nowhere")), ErrorCode::NotFound);
}

#[test]
fn worktrees_and_subfolders_are_named_but_joined_only_on_a_yes() {
    let disk = Disk::new();
    disk.save("repo", "Glaze is celadon");
    disk.save("", "A folder above the repository");
    for command in ["init", "commit --allow-empty -m first", "worktree add ../branch"] {
        git(&disk.path("repo"), command);
    }
    let related = |name| disk.open(name).status().unwrap().related.map(|it| (PathBuf::from(it.folder), it.share));
    assert_eq!(related("repo"), None);
    for name in ["repo/docs", "branch", "branch/docs"] {
        assert_eq!((related(name), disk.notes(name)), (Some((disk.path("repo"), None)), vec![]));
    }

    disk.open("repo/docs").share_related(ShareRelatedRequest::new(false)).unwrap();
    assert_eq!((related("branch"), disk.notes("repo/docs")), (Some((disk.path("repo"), Some(false))), vec![]));
    disk.open("branch").share_related(ShareRelatedRequest::new(true)).unwrap();
    assert_eq!((related("branch"), disk.notes("branch").len()), (None, 1));
    assert_eq!((related("repo/docs"), disk.notes("repo/docs")), (Some((disk.path("repo"), Some(true))), vec![]));
}

#[test]
fn a_worktree_finds_the_related_memory_in_a_repository_that_libgit2_cannot_open() {
    for is_reftable in [false, true] {
        let disk = Disk::new();
        disk.save("repo", "Glaze is celadon");
        let init = if is_reftable { "init" } else { "init --object-format=sha256" };
        for command in [init, "commit --allow-empty -m first", "worktree add ../branch"] {
            git(&disk.path("repo"), command);
        }
        if is_reftable {
            // Declared by hand, because only Git 2.45 and later can make one.
            let declared = "[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = reftable\n";
            fs::write(disk.path("repo/.git/config"), declared).unwrap();
        }
        let related = disk.open("branch").related().unwrap().unwrap();
        assert_eq!(PathBuf::from(related.folder), disk.path("repo"));
    }
}

const REPOSITORY_SCOPE: &str = "[memory]\nscope = \"repository\"\n";

impl Disk {
    /// `repo` with its worktree `branch`.
    fn with_repository() -> Self {
        let disk = Self::new();
        fs::create_dir_all(disk.path("repo")).unwrap();
        fs::create_dir_all(disk.path("home")).unwrap();
        for command in ["init", "commit --allow-empty -m first", "worktree add ../branch"] {
            git(&disk.path("repo"), command);
        }
        disk
    }

    fn configure(&self, text: &str) {
        fs::write(self.path("home/config.toml"), text).unwrap();
    }
}

#[test]
fn with_repository_scope_only_a_folder_that_has_no_memory_uses_the_main_worktrees() {
    let disk = Disk::with_repository();
    disk.save("repo/old", "Kept apart");
    let opened_before = disk.open("branch/docs");
    assert!(opened_before.search("celadon").unwrap().results.is_empty());
    disk.configure(REPOSITORY_SCOPE);

    opened_before.remember("Glaze is celadon").unwrap();
    for name in ["repo", "repo/src/deep", "branch", "branch/docs"] {
        assert_eq!(disk.notes(name), ["Glaze is celadon"]);
        assert_eq!(disk.open(name).related().unwrap(), None);
    }
    assert_eq!(disk.list().len(), 2);
    assert_eq!(disk.notes("plain/folder"), NONE);
    fs::create_dir(disk.path("repo/nested")).unwrap();
    git(&disk.path("repo/nested"), "init");
    assert_eq!(disk.notes("repo/nested/src"), NONE);

    assert_eq!(disk.notes("repo/old"), ["Kept apart"]);
    disk.link("repo/old", "branch").unwrap();
    assert_eq!(disk.notes("branch"), ["Glaze is celadon", "Kept apart"]);
}

#[test]
fn the_worktrees_of_a_bare_repository_share_one_memory() {
    let disk = Disk::with_repository();
    disk.configure(REPOSITORY_SCOPE);
    git(&disk.path(""), "clone --bare repo bare.git");
    for name in ["one", "two"] {
        git(&disk.path("bare.git"), &format!("worktree add ../{name}"));
    }
    disk.save("one", "Glaze is celadon");
    assert_eq!((disk.notes("two").len(), disk.notes("repo").len()), (1, 0));
}

#[test]
fn repositories_of_every_format_have_a_scope_and_share_none() {
    let disk = Disk::with_repository();
    disk.configure(REPOSITORY_SCOPE);
    fs::create_dir(disk.path("stores")).unwrap();
    let kinds = ["--separate-git-dir stores/one", "--separate-git-dir stores/two", "--object-format=sha256"];
    for (number, options) in kinds.iter().enumerate() {
        let (main, branch) = (format!("main{number}"), format!("branch{number}"));
        git(&disk.path(""), &format!("init {options} {main}"));
        git(&disk.path(&main), "commit --allow-empty -m first");
        git(&disk.path(&main), &format!("worktree add ../{branch}"));
        disk.save(&format!("{branch}/src"), options);
        assert_eq!(disk.notes(&branch), [*options]);
    }
    assert_eq!(disk.notes("main2/src"), [kinds[2]]);
}

#[test]
fn a_folder_cannot_claim_to_be_another_repositorys_worktree() {
    let disk = Disk::with_repository();
    disk.configure(REPOSITORY_SCOPE);
    disk.save("repo", "Glaze is celadon");
    fs::create_dir(disk.path("copy")).unwrap();
    fs::copy(disk.path("branch/.git"), disk.path("copy/.git")).unwrap();
    git(&disk.path(""), "init pointing");
    git(&disk.path("pointing"), "config core.worktree ../../repo");
    assert_eq!(["copy", "pointing", "branch"].map(|name| disk.notes(name).len()), [0, 0, 1]);
}

#[test]
fn a_repository_that_the_owner_kept_apart_stays_so() {
    let by_answer = |disk: &Disk| drop(disk.open("branch").share_related(ShareRelatedRequest::new(false)).unwrap());
    let by_setting = |disk: &Disk| {
        let edit = EditConfigRequest::new([Edit::set(["memory", "scope"], "folder")]).this_memory(true);
        disk.open("repo").edit_config(edit).unwrap();
    };
    for keep_apart in [by_answer, by_setting] {
        let disk = Disk::with_repository();
        disk.save("repo", "Glaze is celadon");
        keep_apart(&disk);
        disk.configure(REPOSITORY_SCOPE);
        assert_eq!(disk.notes("branch"), NONE);
    }
}

#[test]
fn a_broken_configuration_never_splits_a_repositorys_memory() {
    let disk = Disk::with_repository();
    disk.configure(&format!("{REPOSITORY_SCOPE}daily = "));
    disk.save("repo", "Glaze is celadon");
    let error = disk.open("branch").remember("Clay is stoneware").unwrap_err();
    assert!(error.to_string().contains("config.toml: line 3"), "{error}");
    assert!(!disk.open("branch").doctor(DoctorRequest::default()).unwrap().healthy);

    disk.configure("[memory]\ndaily = ");
    disk.save("branch", "Clay is stoneware");
}

#[test]
fn the_memory_of_a_removed_folder_is_listed_and_can_be_attached() {
    let disk = Disk::new();
    fs::create_dir(disk.path("main")).unwrap();
    disk.save("branch", "Clay is stoneware");
    fs::remove_dir(disk.path("branch")).unwrap();
    assert!(disk.list()[0].orphaned);
    let checkup = disk.open("main").doctor(DoctorRequest::default().fix(true)).unwrap();
    assert_eq!((checkup.healthy, checkup.problems[0].kind), (false, ProblemKind::Orphan));

    disk.link("main", "branch").unwrap();
    assert_eq!(disk.notes("main"), ["Clay is stoneware"]);
    assert_eq!(disk.list().iter().map(|memory| memory.orphaned).collect::<Vec<_>>(), [false]);
}

#[test]
fn only_a_memory_with_a_key_can_be_destroyed() {
    let disk = Disk::new();
    let open = || Memory::open(MemoryOptions::key("user:42").home(disk.path("home"))).unwrap();
    open().remember("Prefers celadon").unwrap();
    let memory = open();
    memory.search("celadon").unwrap();
    assert!(holds(&disk.path("home/cache"), "celadon"));

    memory.destroy().unwrap();
    assert!(!holds(&disk.path("home"), "celadon") && memory.vault_path().is_none());
    assert_eq!(memory.remember("Prefers tenmoku").unwrap().status, SaveStatus::Saved);
    assert_eq!(code(disk.open("kiln").destroy()), ErrorCode::InvalidInput);
}

#[test]
fn two_opposite_links_at_once_lose_nothing() {
    for _ in 0..6 {
        let disk = &Disk::new();
        disk.save("a", "First");
        disk.save("b", "Second");
        std::thread::scope(|scope| {
            for (from, to) in [("a", "b"), ("b", "a")] {
                scope.spawn(move || disk.link(from, to).unwrap());
            }
        });
        assert_eq!([disk.notes("a"), disk.notes("b")], [["First", "Second"]; 2]);
    }
}

#[test]
fn a_folder_renamed_onto_a_deleted_one_keeps_its_memory_and_orphans_the_other() {
    let disk = Disk::new();
    disk.save("new", "Kept");
    disk.save("old", "Left over");
    fs::remove_dir(disk.path("old")).unwrap();
    disk.rename("new", "old");
    assert_eq!((disk.notes("old"), disk.notes("new")), (vec!["Kept".into()], vec![]));
    let problems = disk.open("old").doctor(DoctorRequest::default()).unwrap().problems;
    disk.open("new").import(ImportRequest::new(&problems[0].file)).unwrap();
    assert_eq!(disk.notes("new"), ["Left over"]);
}

#[test]
fn a_link_outlives_a_rewritten_record_and_never_takes_a_third_memory_along() {
    let disk = Disk::new();
    disk.save("main", "Glaze is celadon");
    disk.save("other", "Pears ripen late");
    disk.link("side", "main").unwrap();
    assert_eq!(code(disk.link("side", "other")), ErrorCode::Conflict);

    fs::write(disk.open("main").vault_path().unwrap().with_file_name("memory.json"), "{").unwrap();
    assert_eq!(code(disk.open("side").search("glaze")), ErrorCode::InvalidState);
    disk.open("main").doctor(DoctorRequest::default().fix(true)).unwrap();
    assert_eq!(disk.notes("side"), ["Glaze is celadon"]);
}

#[test]
fn a_link_keeps_what_only_resembles_something_in_the_other_memory() {
    for (from, to) in [("shed", "kiln"), ("kiln", "shed")] {
        let disk = Disk::new();
        let (kiln, shed) = (disk.open("kiln"), disk.open("shed"));
        kiln.forget(ForgetRequest::new(kiln.remember("Fire at cone six").unwrap().uid).erase(true)).unwrap();
        shed.remember("Fire at cone six").unwrap();
        kiln.rewrite("## Glaze\n### Rules\n- Stir first\n\n## Wheel\n- Wipe after").unwrap();
        shed.rewrite("## Slip\n### Rules\n- Stir first\n\n## Wheel\n- Wipe after").unwrap();

        disk.link(from, to).unwrap();
        assert_eq!(disk.notes("kiln"), ["Fire at cone six"]);
        let text = kiln.read(MEMORY_FILE).unwrap().body_text;
        let counts = ["Glaze\n### Rules\n- Stir", "Slip\n### Rules\n- Stir", "Wipe"].map(|it| text.matches(it).count());
        assert_eq!(counts, [1; 3], "{text}");
        assert_eq!(kiln.remember("Fire at cone six").unwrap().status, SaveStatus::AlreadySaved);
    }
}

#[test]
fn a_link_does_not_bring_back_a_line_that_was_removed_after_an_import() {
    let disk = Disk::new();
    let (kiln, shed) = (disk.open("kiln"), disk.open("shed"));
    shed.rewrite("## Firing\n- Cone four").unwrap();
    kiln.import(ImportRequest::new(shed.vault_path().unwrap().parent().unwrap())).unwrap();
    kiln.rewrite("## Firing\n- Cone six").unwrap();
    disk.link("shed", "kiln").unwrap();
    assert_eq!(kiln.read(MEMORY_FILE).unwrap().body_text.trim(), "## Firing\n- Cone six");
}

#[test]
fn saves_follow_a_link_that_is_in_progress() {
    let disk = Disk::new();
    disk.save("kiln", "Fire at cone six");
    disk.save("shed", "Sweep the floor");
    let shed = disk.open("shed");
    let saved = std::thread::scope(|threads| {
        let link = threads.spawn(|| disk.link("shed", "kiln").unwrap());
        let saves = (0..).map(|shelf| {
            std::thread::sleep(std::time::Duration::from_millis(2));
            shed.remember(format!("Shelf {shelf} is full")).unwrap().uid
        });
        saves.take_while(|_| !link.is_finished()).collect::<Vec<_>>()
    });
    let kiln = disk.open("kiln");
    assert!(saved.into_iter().all(|uid| kiln.read(uid).is_ok()));
}

#[test]
fn the_doctor_names_a_link_to_a_deleted_memory() {
    let disk = Disk::new();
    disk.save("kiln", "Fire at cone six");
    let vault = PathBuf::from(disk.link("shed", "kiln").unwrap().vault_path);
    fs::remove_dir_all(vault.parent().unwrap()).unwrap();
    let kinds = || -> Vec<_> {
        let checkup = disk.open("shed").doctor(DoctorRequest::default()).unwrap();
        checkup.problems.into_iter().map(|problem| problem.kind).collect()
    };
    assert_eq!(kinds(), [ProblemKind::Orphan]);
    disk.save("shed", "Sweep the floor");
    assert_eq!(kinds(), []);
}
