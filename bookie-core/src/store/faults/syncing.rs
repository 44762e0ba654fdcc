//! A sync that takes in, erases and sends, stopped at each step.

use super::several_files::{LongOperation, assert_holds, notes_of};
use super::world::{NOW, World};
use crate::*;

fn other(world: &World) -> Memory {
    Memory::open(MemoryOptions::key("atlas").home(world.folder.join("other")).now(NOW).time_zone("UTC")).unwrap()
}

fn sync(memory: &Memory) -> Result<()> {
    let failure = memory.sync(SyncRequest::default())?.memories.pop().and_then(|own| own.failure);
    failure.map_or(Ok(()), |cause| Err(Error::new(ErrorCode::Io, cause)))
}

fn prepare(world: &World) {
    let (own, other) = (&world.memory, &other(world));
    for memory in [own, other] {
        memory.enrol(EnrolRequest::default().folder(world.folder.join("shared"))).unwrap();
    }
    let [forgotten, restored] = ["Sheets are A3", "Nibs are steel"].map(|text| other.remember(text).unwrap().uid);
    other.forget(&restored).unwrap();
    other.rewrite("- Proofs go out on Mondays").unwrap();
    sync(other).and_then(|()| sync(own)).unwrap();

    other.forget(forgotten).unwrap();
    other.restore(restored).unwrap();
    other.forget(other.remember("Sheets are A4").unwrap().uid).unwrap();
    other.remember("Sheets are A2").unwrap();
    other.rewrite("- Proofs go out on Fridays").unwrap();
    sync(other).unwrap();
    own.remember("Ink is black").unwrap();
}

#[test]
fn sync_of_two_machines() {
    let earlier = |world: &World| {
        let notes = notes_of(&world.memory);
        assert!(notes.contains(&"Ink is black".into()) && !notes.contains(&"Sheets are A4".into()), "{notes:?}");
    };
    let prove = |world: &World| {
        let other = other(world);
        let received = other.sync(SyncRequest::default()).unwrap().memories.remove(0).received;
        assert_eq!(
            SyncChanges { notes: 0, ..received },
            SyncChanges::default(),
            "an arrival was sent back as a change"
        );
        for memory in [&world.memory, &other] {
            assert_holds(world, memory, &["Ink is black", "Nibs are steel", "Sheets are A2"]);
            assert_eq!(memory.read("MEMORY.md").unwrap().body_text, "- Proofs go out on Fridays\n");
        }
    };
    let (run, memory) = (|world: &World| sync(&world.memory), |world: &World| world.memory.clone());
    LongOperation { prepare, run, memory, earlier, prove, erases: false, may_lag: None }.is_finished_by_a_second_run();
}
