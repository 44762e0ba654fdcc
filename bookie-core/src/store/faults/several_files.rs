//! Operations that pass through states of their own. Whatever stops one, running it again must finish it.

use std::fs;

use super::image::Image;
use super::inject::{Fault, with_fault};
use super::power::{ERASED, Recovery, survives_cuts_and_kills};
use super::world::{World, scratch_folder};
use crate::*;

pub(super) struct LongOperation {
    pub prepare: fn(&World),
    pub run: fn(&World) -> Result<()>,
    /// The memory that it writes to.
    pub memory: fn(&World) -> Memory,
    /// Checks what `prepare` saved and forgot, which must hold wherever `run` is stopped.
    pub earlier: fn(&World),
    /// Checks the finished work.
    pub prove: fn(&World),
    pub erases: bool,
    pub may_lag: Option<&'static str>,
}

impl LongOperation {
    pub(super) fn is_finished_by_a_second_run(&self) {
        let scratch = scratch_folder();
        (self.prepare)(&World::at(scratch.path()));
        let prepared = Image::of(scratch.path());
        let struck = (0..).take_while(|&nth: &usize| {
            prepared.restore(scratch.path());
            let world = World::at(scratch.path());
            let was_struck = with_fault(Fault::Fail, nth, || (self.run)(&world)).1.is_some();
            self.finish(&world, &format!("a failure at step {nth}"), &|| {});
            was_struck
        });
        assert!(struck.count() >= 5);
        prepared.restore(scratch.path());
        survives_cuts_and_kills(self, scratch.path());
    }

    fn finish(&self, world: &World, case: &str, acknowledged: &dyn Fn()) {
        (self.run)(world).unwrap_or_else(|error| panic!("after {case}: {error}"));
        acknowledged();
        (self.prove)(world);
        assert!(!self.erases || Image::of(&world.folder).holding(ERASED).is_empty(), "the text is left after {case}");
    }
}

impl Recovery for LongOperation {
    fn run(&self, world: &World) {
        (self.run)(world).unwrap();
    }

    #[expect(clippy::print_stdout, reason = "names the case when one of the checks fails")]
    fn recover(&self, world: &World, case: &str, acknowledged: &dyn Fn()) {
        println!("{case}");
        (self.earlier)(world);
        self.finish(world, case, acknowledged);
        (self.memory)(world).journal(JournalRequest::new("Swept the floor")).unwrap();
    }

    fn erases(&self) -> bool {
        self.erases
    }

    fn may_lag(&self) -> Option<&str> {
        self.may_lag
    }
}

fn of_folder(world: &World, name: &str) -> Memory {
    fs::create_dir_all(world.folder.join(name)).unwrap();
    Memory::open(MemoryOptions::folder(world.folder.join(name)).home(world.home())).unwrap()
}

pub(super) fn notes_of(memory: &Memory) -> Vec<String> {
    let request = SearchRequest::recent().filters(Filters::default().kind(RecordType::Activity));
    let mut notes: Vec<_> = memory.search(request).unwrap().results.into_iter().map(|hit| hit.excerpt).collect();
    notes.sort();
    notes
}

pub(super) fn assert_holds(world: &World, memory: &Memory, expected: &[&str]) {
    assert_eq!(notes_of(memory), expected);
    let verdict = world.open(memory.vault_path().unwrap()).validate(ValidateRequest::default()).unwrap();
    assert!(verdict.valid, "{verdict:#?}");
}

fn two_folders(world: &World) {
    of_folder(world, "main").remember("Ink is black").unwrap();
    let side = of_folder(world, "side");
    side.remember("Sheets are A2").unwrap();
    side.forget(side.remember("Sheets are A3").unwrap().uid).unwrap();
    side.journal(JournalRequest::new("Cut the paper")).unwrap();
}

fn assert_merged(world: &World) {
    let main = of_folder(world, "main");
    assert_holds(world, &main, &["Ink is black", "Sheets are A2"]);
    assert_eq!(main.status().unwrap().dream.pending_entries, 1);
}

fn merging(run: fn(&World) -> Result<()>, prove: fn(&World)) -> LongOperation {
    let earlier = |world: &World| {
        for (folder, own) in [("main", "Ink is black"), ("side", "Sheets are A2")] {
            let notes = notes_of(&of_folder(world, folder));
            assert!(notes.contains(&own.into()) && !notes.contains(&"Sheets are A3".into()), "{folder}: {notes:?}");
        }
    };
    LongOperation {
        prepare: two_folders,
        run,
        memory: |world| of_folder(world, "main"),
        earlier,
        prove,
        erases: false,
        may_lag: None,
    }
}

#[test]
fn import() {
    let run = |world: &World| {
        let source = of_folder(world, "side").vault_path().unwrap().parent().unwrap().to_owned();
        of_folder(world, "main").import(ImportRequest::new(source)).map(drop)
    };
    merging(run, assert_merged).is_finished_by_a_second_run();
}

#[test]
fn import_changed_files() {
    fn import(world: &World) -> Result<()> {
        of_folder(world, "main").import(ImportRequest::new(world.folder.join("main"))).map(drop)
    }
    LongOperation {
        prepare: |world| {
            let (memory, file) = (of_folder(world, "main"), world.folder.join("main/print.md"));
            fs::write(&file, "- Ink is black\n- The sheets are A3\n- Doors are red\n- Fonts have serifs\n").unwrap();
            import(world).unwrap();
            memory.forget(&*memory.search("serifs").unwrap().results[0].info.uid).unwrap();
            fs::remove_file(&file).unwrap();
            let edited = "- Ink is black\n- The sheets are A2\n- Maps are folded\n- Fonts have serifs\n";
            fs::write(file.with_file_name("paper.md"), edited).unwrap();
        },
        run: import,
        memory: |world| of_folder(world, "main"),
        earlier: |world| {
            let notes = notes_of(&of_folder(world, "main")).concat();
            assert!(notes.contains("Ink") && notes.contains("sheets") && !notes.contains("serifs"), "{notes}");
        },
        prove: |world| {
            assert_holds(world, &of_folder(world, "main"), &["Ink is black", "Maps are folded", "The sheets are A2"])
        },
        erases: false,
        may_lag: None,
    }
    .is_finished_by_a_second_run();
}

#[test]
fn link() {
    let run = |world: &World| of_folder(world, "side").link(LinkRequest::new(world.folder.join("main"))).map(drop);
    let prove = |world: &World| {
        assert_merged(world);
        assert_eq!(of_folder(world, "side").vault_path(), of_folder(world, "main").vault_path());
    };
    merging(run, prove).is_finished_by_a_second_run();
}

#[test]
fn follow_a_rename() {
    LongOperation {
        prepare: |world| {
            of_folder(world, "side").remember("Sheets are A2").unwrap();
            fs::rename(world.folder.join("side"), world.folder.join("renamed")).unwrap();
        },
        run: |world| of_folder(world, "side").remember("Ink is black").map(drop),
        memory: |world| of_folder(world, "renamed"),
        // Opening the renamed folder's memory would finish the move.
        earlier: |world| assert!(!Image::of(&world.folder).holding("Sheets are A2").is_empty()),
        prove: |world| {
            assert_holds(world, &of_folder(world, "renamed"), &["Sheets are A2"]);
            assert_holds(world, &of_folder(world, "side"), &["Ink is black"]);
        },
        erases: false,
        may_lag: Some("memory.json"),
    }
    .is_finished_by_a_second_run();
}

#[test]
fn attaching_sharing_and_forgetting_a_teams_record() {
    fn titles(world: &World) -> Vec<String> {
        world.memory.search(SearchRequest::recent()).unwrap().results.into_iter().map(|hit| hit.info.title).collect()
    }
    LongOperation {
        prepare: |world| {
            Vault::init(InitOptions::new(world.vault_root()).home(world.home()).title("Atlas")).unwrap();
            world.vault().add(AddRequest::new(RecordType::Decision, "Linen")).unwrap();
            world.memory.remember("Sheets are A2").unwrap();
        },
        run: |world| {
            world.memory.attach(AttachRequest::new(world.vault_root()))?;
            world.memory.forget("/projects/atlas/decisions/linen.md")?;
            // A vault that was opened by its path leaves a dead writer's lock to its owner.
            world.vault().doctor(DoctorRequest::default().fix(true))?;
            world.memory.share(world.memory.remember("Sheets are A2")?.uid).map(drop)
        },
        memory: |world| world.memory.clone(),
        earlier: |world| assert!(titles(world).contains(&"Sheets are A2".into())),
        prove: |world| {
            assert_eq!(titles(world), ["Sheets are A2"]);
            assert_eq!(world.vault().search("sheets").unwrap().matched_count, 1);
        },
        erases: false,
        may_lag: None,
    }
    .is_finished_by_a_second_run();
}
