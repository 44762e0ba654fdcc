//! Links that lead nowhere, and backups made of hard links.

use std::fs;
use std::os::unix::fs::symlink;

use bookie_core::*;

use super::{checked, cp, notes};
use crate::fixture::{TestMemory, holds, snapshot};
use crate::upkeep_fixture::{Dream, log, standing};
use crate::vault_fixture::TestVault;

#[test]
fn a_link_to_a_disk_that_is_not_mounted_is_an_error() {
    for levels_up in 0..3 {
        let fx = TestMemory::new();
        fx.save("Crane");
        fx.beside("annex").link(fx.link_to("project")).unwrap();
        let link = fx.place().ancestors().nth(levels_up).unwrap().to_owned();
        let [disk, unmounted] = ["disk", "unmounted"].map(|name| fx.scratch.path().join(name));
        fs::rename(&link, &unmounted).unwrap();
        symlink(&disk, &link).unwrap();

        for memory in [fx.memory.clone(), fx.reopen(), fx.beside("annex")] {
            let errors = [
                memory.search("crane").err(),
                memory.status().err(),
                memory.remember("Stork").err(),
                memory.doctor(DoctorRequest::default().fix(true)).err(),
                Memory::list(ListRequest::default().home(fx.home().join(""))).err(),
            ];
            for error in errors {
                assert!(error.unwrap().to_string().contains(&format!("{} is a link to", link.display())));
            }
        }
        if levels_up == 0 {
            fx.beside("unrelated").remember("Heron").unwrap();
            assert!(!checked(&fx.beside("unrelated"), false).is_empty());
        }
        fs::rename(&unmounted, &disk).unwrap();
        assert_eq!(notes(&fx.beside("annex")), ["Crane"]);
    }
}

#[test]
fn a_memory_goes_on_working_and_its_hard_linked_backup_keeps_its_bytes() {
    let fx = TestMemory::new();
    fx.configure("[memory]\n");
    let [otter, heron, _] = ["Otter", "Heron", "Stork"].map(|text| fx.memory.remember(text).unwrap().uid);
    fx.beside("annex").link(fx.link_to("project")).unwrap();
    log(&fx.memory, "Wedged the clay");
    Dream::start(&fx.memory).finish();
    log(&fx.memory, "Fired the kiln");
    let backup = fx.scratch.path().join("backup");
    cp("-al", &fx.home(), &backup);
    let before = snapshot(&backup);

    assert_eq!(fx.find("otter heron stork").len(), 3);
    assert_eq!(checked(&fx.memory, true), []);
    assert!(standing(&fx.beside("annex")).contains("Fired the kiln") && fx.export().unwrap().contains("Stork"));
    fx.save(RememberRequest::new("Stork").tags(["bird"]));
    fx.save("Crane");
    log(&fx.memory, "Glazed the pots");
    Dream::start(&fx.memory).finish();
    fx.memory.edit_config(EditConfigRequest::new([Edit::set(["memory", "scope"], "folder")])).unwrap();
    fx.memory.forget(otter).unwrap();
    fx.memory.forget(ForgetRequest::new(heron).erase(true)).unwrap();
    assert_eq!(fx.find("otter heron stork crane").len(), 2);
    assert!(!holds(&fx.home(), "heron"));
    assert!(snapshot(&backup) == before);
}

#[test]
fn a_vault_names_hard_links_as_the_cause() {
    let fx = TestVault::filled();
    cp("-al", fx.vault.root(), &fx.outside("backup"));
    let error = fx.open(fx.vault.root()).unwrap().search("ink").unwrap_err().to_string();
    let problem = &fx.vault.doctor(DoctorRequest::default()).unwrap().problems[0];
    for text in [error, format!("{} {}", problem.message, problem.remediation)] {
        assert!(text.contains("hard links") && !text.contains("bookie init"), "{text}");
    }
}
