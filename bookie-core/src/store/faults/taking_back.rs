//! Forgets and erases that touch several notes, pages or memories.

use std::fs;

use serde_json::json;

use super::disk::{Disk, Moment};
use super::image::Image;
use super::operations::{dream_of, line_with};
use super::power::{ERASED, assert_durable};
use super::several_files::{LongOperation, assert_holds, notes_of};
use super::world::{World, scratch_folder};
use crate::*;

const SECRET: &str = "The quokka code for the side door is 4";

/// A save, a forget and an entry that no operation here may disturb.
fn bystanders(world: &World) {
    world.memory.remember("Ink is black").unwrap();
    world.memory.forget(world.memory.remember("Sheets are A3").unwrap().uid).unwrap();
    world.memory.journal(JournalRequest::new("Cut the paper")).unwrap();
}

fn assert_bystanders(world: &World) {
    let notes = notes_of(&world.memory);
    assert!(notes.contains(&"Ink is black".into()) && !notes.contains(&"Sheets are A3".into()), "{notes:?}");
    line_with(world, "Cut the paper");
}

/// Names the target of [`take_back`], and leaves its words in the cache.
fn aim_at(world: &World, id: &str) {
    fs::write(world.folder.join("id"), id).unwrap();
    World::at(&world.folder).memory.search(ERASED).unwrap();
    assert!(Image::of(&world.folder).holding(ERASED).iter().any(|name| name.starts_with("home/cache")));
}

fn take_back(world: &World, erase: bool, everywhere: bool) -> Result<()> {
    let id = fs::read_to_string(world.folder.join("id")).unwrap();
    world.memory.forget(ForgetRequest::new(id).erase(erase).everywhere(everywhere)).map(drop)
}

/// Puts the text in `MEMORY.md` and in the dream's backup.
fn dream_of_secret(world: &World) {
    dream_of(world, json!({ "projectMemory": format!("- Ink is black\n- {SECRET}") })).unwrap();
    assert!(Image::of(&world.folder).holding(ERASED).iter().any(|name| name.ends_with("dream-backup.json")));
}

fn erasing(prepare: fn(&World), run: fn(&World) -> Result<()>) -> LongOperation {
    LongOperation {
        prepare,
        run,
        memory: |world| world.memory.clone(),
        earlier: assert_bystanders,
        prove: |world| assert_holds(world, &world.memory, &["Ink is black"]),
        erases: true,
        may_lag: None,
    }
}

fn with_a_copy(world: &World) -> String {
    bystanders(world);
    let first = world.memory.remember(SECRET).unwrap().uid;
    let copy = world.memory.remember(RememberRequest::new(SECRET).sensitivity(Sensitivity::Local)).unwrap();
    assert_eq!(copy.status, SaveStatus::Saved);
    first
}

#[test]
fn forget_with_a_copy() {
    let forget = erasing(|world| aim_at(world, &with_a_copy(world)), |world| take_back(world, false, false));
    LongOperation { erases: false, ..forget }.is_finished_by_a_second_run();
}

#[test]
fn erase() {
    let prepare = |world: &World| {
        bystanders(world);
        let old = world.memory.remember("The quokka code is 4").unwrap().uid;
        world.memory.remember(RememberRequest::new("The code is 9").replaces(&old)).unwrap();
        aim_at(world, &old);
    };
    LongOperation {
        prove: |world| assert_holds(world, &world.memory, &["Ink is black", "The code is 9"]),
        ..erasing(prepare, |world| take_back(world, true, false))
    }
    .is_finished_by_a_second_run();
}

#[test]
fn erase_everywhere() {
    let prepare = |world: &World| {
        let note = with_a_copy(world);
        world.memory.journal(JournalRequest::new(SECRET)).unwrap();
        dream_of_secret(world);
        aim_at(world, &note);
    };
    erasing(prepare, |world| take_back(world, true, true)).is_finished_by_a_second_run();
}

#[test]
fn erase_with_a_conflict_copy() {
    let prepare = |world: &World| {
        bystanders(world);
        let note = world.memory.remember(SECRET).unwrap();
        let file = world.memory.vault_path().unwrap().join(&note.path[1..]);
        fs::copy(&file, file.with_extension("sync-conflict-20310411-093000-ABCDEFG.md")).unwrap();
        aim_at(world, &note.uid);
    };
    erasing(prepare, |world| take_back(world, true, false)).is_finished_by_a_second_run();
}

#[test]
fn erase_a_line() {
    let prepare = |world: &World| {
        bystanders(world);
        dream_of_secret(world);
        aim_at(world, &line_with(world, ERASED));
    };
    erasing(prepare, |world| take_back(world, true, false)).is_finished_by_a_second_run();
}

#[test]
fn a_destroyed_memory_stays_gone_after_a_power_cut() {
    let scratch = scratch_folder();
    let world = World::at(scratch.path());
    aim_at(&world, &world.memory.remember(SECRET).unwrap().uid);
    let disk = Disk::resume(&Moment::at_rest(&world.folder), &world.folder);
    World::at(&world.folder).memory.destroy().unwrap();
    assert_durable(&disk.now(), true, None, "the call");
}
