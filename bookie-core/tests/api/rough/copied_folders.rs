//! A copy of a memory's folder, left in the home.

use std::fs;

use bookie_core::*;

use super::{checked, cp, notes};
use crate::fixture::TestMemory;

fn listed(fx: &TestMemory) -> usize {
    Memory::list(ListRequest::default().home(fx.home())).unwrap().memories.len()
}

#[test]
fn a_stale_copy_wins_no_rename_link_list_or_import() {
    for pattern in ["X.bak", "X (conflicted copy)", "X-2", "Copy of X", "a-X", "backup"] {
        let fx = TestMemory::new();
        fx.save("Before");
        fx.beside("annex").link(fx.link_to("project")).unwrap();
        let name = pattern.replace('X', fx.place().file_name().unwrap().to_str().unwrap());
        cp("-r", &fx.place(), &fx.place().with_file_name(&name));
        fx.save("Since");
        let other = TestMemory::new();
        other.memory.import(ImportRequest::new(fx.home())).unwrap();
        fs::rename(fx.scratch.path().join("project"), fx.scratch.path().join("renamed")).unwrap();

        for memory in [fx.beside("renamed"), fx.beside("annex"), other.reopen()] {
            assert_eq!(notes(&memory), ["Before", "Since"], "{pattern}");
        }
        assert_eq!(listed(&fx), 1);
        assert_eq!(checked(&fx.beside("renamed"), true), [(name, Repair::Manual)]);
    }
}

#[test]
fn a_copy_that_comes_back_under_a_former_name_is_no_links_target() {
    let fx = TestMemory::new();
    fx.save("Before");
    fx.beside("annex").link(fx.link_to("project")).unwrap();
    let (former, backup) = (fx.place(), fx.scratch.path().join("backup"));
    cp("-a", &former, &backup);
    fs::rename(fx.scratch.path().join("project"), fx.scratch.path().join("renamed")).unwrap();
    fx.beside("renamed").remember("Since").unwrap();
    cp("-a", &backup, &former);
    assert_eq!(notes(&fx.beside("annex")), ["Before", "Since"]);
    assert_eq!((listed(&fx), checked(&fx.beside("annex"), false).len()), (1, 1));
}

#[test]
fn the_doctor_that_a_broken_link_points_to_names_the_damaged_record() {
    let fx = TestMemory::new();
    fx.save("Before");
    fx.beside("annex").link(fx.link_to("project")).unwrap();
    fs::write(fx.place().join("memory.json"), "").unwrap();
    assert!(fx.beside("annex").search("before").unwrap_err().to_string().contains("doctor"));
    for folder in ["annex", "elsewhere", "project"] {
        assert!(checked(&fx.beside(folder), false).iter().any(|(name, _)| name == "memory.json"), "{folder}");
    }
}
