//! Operations that pass through states of their own. Whatever stops one, running it again must finish it.

use std::{env, fs};

use super::inject::{Fault, KILLED, with_fault};
use super::world::{World, scratch_folder};
use super::{CHILD_FOLDER, CHILD_STEP, child, ended_with};
use crate::*;

fn is_finished_by_a_second_run(prepare: fn(&World), run: fn(&World) -> Result<()>, prove: fn(&World)) {
    if let (Some(folder), Ok(nth)) = (env::var_os(CHILD_FOLDER), env::var(CHILD_STEP)) {
        return with_fault(Fault::Kill, nth.parse().unwrap(), || run(&World::at(folder.as_ref()))).0.unwrap();
    }
    for fault in [Fault::Fail, Fault::Kill] {
        let struck = (0..).take_while(|&nth: &usize| {
            let scratch = scratch_folder();
            let world = World::at(scratch.path());
            prepare(&world);
            let was_struck = match fault {
                Fault::Kill => ended_with(KILLED, child(&world).env(CHILD_STEP, nth.to_string()).output().unwrap()),
                _ => with_fault(fault, nth, || run(&world)).1.is_some(),
            };
            run(&world).unwrap_or_else(|error| panic!("after {fault:?} at step {nth}: {error}"));
            prove(&world);
            was_struck
        });
        assert!(struck.count() >= 5);
    }
}

fn of_folder(world: &World, name: &str) -> Memory {
    fs::create_dir_all(world.folder.join(name)).unwrap();
    Memory::open(MemoryOptions::folder(world.folder.join(name)).home(world.home())).unwrap()
}

fn assert_holds(world: &World, memory: &Memory, expected: &[&str]) {
    let request = SearchRequest::recent().filters(Filters::default().kind(RecordType::Activity));
    let mut notes: Vec<_> = memory.search(request).unwrap().results.into_iter().map(|hit| hit.excerpt).collect();
    notes.sort();
    assert_eq!(notes, expected);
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

#[test]
fn erase() {
    is_finished_by_a_second_run(
        |world| {
            let old = world.memory.remember("The quokka code is 4").unwrap().uid;
            world.memory.remember(RememberRequest::new("The code is 9").replaces(&old)).unwrap();
            fs::write(world.folder.join("uid"), old).unwrap();
        },
        |world| {
            let uid = fs::read_to_string(world.folder.join("uid")).unwrap();
            world.memory.forget(ForgetRequest::new(uid).erase(true)).map(drop)
        },
        |world| {
            assert_holds(world, &world.memory, &["The code is 9"]);
            for name in world.entries() {
                let text = fs::read_to_string(world.folder.join(&name)).unwrap_or_default();
                assert!(!name.contains("quokka") && !text.contains("quokka"), "{name}");
            }
        },
    );
}

#[test]
fn import() {
    let run = |world: &World| {
        let source = of_folder(world, "side").vault_path().unwrap().parent().unwrap().to_owned();
        of_folder(world, "main").import(ImportRequest::new(source)).map(drop)
    };
    is_finished_by_a_second_run(two_folders, run, assert_merged);
}

#[test]
fn link() {
    let run = |world: &World| of_folder(world, "side").link(LinkRequest::new(world.folder.join("main"))).map(drop);
    is_finished_by_a_second_run(two_folders, run, |world| {
        assert_merged(world);
        assert_eq!(of_folder(world, "side").vault_path(), of_folder(world, "main").vault_path());
    });
}

#[test]
fn follow_a_rename() {
    is_finished_by_a_second_run(
        |world| {
            of_folder(world, "side").remember("Sheets are A2").unwrap();
            fs::rename(world.folder.join("side"), world.folder.join("renamed")).unwrap();
        },
        |world| of_folder(world, "side").remember("Ink is black").map(drop),
        |world| {
            assert_holds(world, &of_folder(world, "renamed"), &["Sheets are A2"]);
            assert_holds(world, &of_folder(world, "side"), &["Ink is black"]);
        },
    );
}
