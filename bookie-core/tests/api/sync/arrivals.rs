//! What is in the shared folder may be half copied, damaged or made up.

use std::fs;
use std::path::{Path, PathBuf};

use bookie_core::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Shared, agree};
use crate::fixture::{holds, rewrite, snapshot, token};
use crate::upkeep_fixture::{log, standing};

fn mark(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}

/// A subfolder as docs/sync.md describes it, beside the one that has `neighbour`.
fn write_subfolder(shared: &Shared, neighbour: &Path, rows: &[Value], files: &[(&str, &str)]) -> PathBuf {
    let memory = neighbour.strip_prefix(shared.path()).unwrap().iter().nth(1).unwrap();
    let folder = shared.path().join("stranger").join(memory).join("00000000000000aa");
    let facts = String::from_iter(rows.iter().map(|row| format!("{row}\n")));
    let (name, index) =
        (format!("facts/{}.jsonl", mark(&facts)), json!({ "version": 1, "memory": "atlas", "facts": [mark(&facts)] }));
    for (name, text) in [(&*name, &*facts), ("index.json", &index.to_string())].iter().chain(files) {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
    folder
}

#[test]
fn a_subfolder_with_any_file_missing_or_cut_short_is_skipped_whole_and_named() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    let old = a.note("Sheets are A3");
    a.memory.rewrite("- Ink is black\n- Nibs are steel").unwrap();
    agree(&shared, &[&a, &b]);
    let (before, known) = (standing(&b.memory), shared.file_with("Sheets are A3"));
    a.memory.forget(old).unwrap();
    a.note("The kiln cools overnight");
    log(&a.memory, "Swept the floor");
    a.memory.rewrite("- Ink is black and dries fast").unwrap();
    a.sync();

    let files = Vec::from_iter(snapshot(shared.path()).into_iter().filter(|(file, _)| *file != known));
    assert_eq!(files.len(), 5);
    for (file, bytes) in files {
        for is_missing in [true, false] {
            if is_missing { fs::remove_file(&file) } else { fs::write(&file, &bytes[..bytes.len() - 5]) }.unwrap();
            let SyncedMemory { received, sent, skipped, .. } = b.try_sync();
            assert!(skipped.len() == 1 && file.starts_with(&skipped[0].file), "{file:?}: {skipped:?}");
            assert!(skipped[0].reason.contains(file.file_name().unwrap().to_str().unwrap()));
            assert_eq!((received, sent, standing(&b.memory)), (Default::default(), Default::default(), before.clone()));
            assert!(
                b.memory.status().unwrap().sync.unwrap().last_failure.unwrap().message.contains("Nothing was taken")
            );
        }
        fs::write(&file, bytes).unwrap();
    }
    agree(&shared, &[&b, &a]);
    assert_eq!(standing(&b.memory), standing(&a.memory));
    assert_eq!(b.memory.status().unwrap().sync.unwrap().last_failure, None);
}

#[test]
fn a_machine_mends_its_own_subfolder() {
    let shared = Shared::new();
    let [a] = shared.machines();
    a.note("The kiln cools overnight");
    log(&a.memory, "Swept the floor");
    a.sync();
    let whole = snapshot(shared.path());
    for (file, bytes) in &whole {
        fs::write(file, vec![b'x'; bytes.len()]).unwrap();
        fs::write(file.with_extension("sync-conflict"), "left over").unwrap();
        a.sync();
        assert!(snapshot(shared.path()) == whole, "{file:?}");
    }
}

#[test]
fn files_that_a_checkout_gave_other_line_ends_are_read_alike() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    a.note(RememberRequest::new("The kiln cools overnight.\nIt is opened at nine.").tags(["heat"]));
    log(&a.memory, "Swept the floor");
    a.memory.rewrite("## Paper\n- Ink is black").unwrap();
    a.sync();
    for (file, _) in snapshot(shared.path()) {
        rewrite(&file, |text| text.replace('\n', "\r\n"));
    }
    fs::write(shared.path().join(".DS_Store"), "").unwrap();
    assert_eq!(b.sync().sent, SyncChanges::default());
    assert_eq!(standing(&b.memory), standing(&a.memory));
}

#[test]
fn a_secret_is_left_out_and_the_rest_comes() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    let uid = a.note("The kiln cools overnight");
    a.sync();
    let (secret, clean) = (format!("Deploy with {}", token()), "Swept the floor");
    let entry = |line: &str| json!({ "about": format!("entry 2021-04-11 {}", mark(line)), "is": "yes", "detail": "/journal/2021-04-11.md", "at": 5 });
    let tag = json!({ "about": format!("tag {uid} {}", mark(&token())), "is": "yes", "detail": token(), "at": 5 });
    let rows = [entry(&secret), entry(clean), json!({ "about": "a kind from the future", "is": "new", "at": 5 }), tag];
    write_subfolder(
        &shared,
        &shared.file_with("kiln"),
        &rows,
        &[("journal/2021-04-11.md", &format!("- {secret}\n- {clean}\n"))],
    );
    for machine in [&a, &b] {
        let skipped = format!("{:?}", machine.try_sync().skipped);
        assert!(skipped.contains("GitHub") && !skipped.contains(&token()), "{skipped}");
        assert!(standing(&machine.memory).contains(clean) && !holds(&machine.home(), &token()));
        assert_eq!(machine.notes(), ["The kiln cools overnight"]);
    }
}

#[test]
fn a_note_in_which_someone_typed_a_secret_does_not_leave() {
    let shared = Shared::new();
    let [a] = shared.machines();
    let day = a.file(&log(&a.memory, "Swept the floor").path);
    for file in [a.save("The kiln cools overnight"), day] {
        rewrite(&file, |text| format!("{text}Use {}\n", token()));
    }
    assert_eq!(a.try_sync().skipped.iter().filter(|it| it.reason.contains("holds a credential")).count(), 2);
    assert!(!holds(shared.path(), &token()));
}

#[cfg(unix)]
#[test]
fn what_is_malformed_too_large_newer_or_outside_is_refused() {
    let shared = Shared::new();
    let [a] = shared.machines();
    let uid = a.note("The kiln cools overnight");
    a.sync();
    let (neighbour, line) = (shared.file_with("kiln"), "Read from outside");
    let outside = a.scratch.path().join("outside.md");
    fs::write(&outside, line).unwrap();
    let from = |file: &str| json!({ "about": format!("line {}", mark(line)), "is": "yes", "detail": file, "at": 5 });
    let rows = [
        (from("/../../../outside.md"), "is damaged"),
        (from("/link.md"), "is a link"),
        (from("/large.md"), "over the limit"),
        (json!({ "about": format!("forgotten {uid}"), "is": "yes", "at": -1 }), "is damaged"),
        (json!({ "about": format!("pin {uid}"), "is": "erased", "at": 5 }), "is damaged"),
        (json!([1]), "is damaged"),
    ];
    for (row, words) in rows {
        let folder = write_subfolder(&shared, &neighbour, &[row], &[("large.md", &"x".repeat(1_100_000))]);
        let _ = std::os::unix::fs::symlink(&outside, folder.join("link.md"));
        let skipped = a.try_sync().skipped;
        assert!(skipped[0].reason.contains(words), "{skipped:?}");
    }
    rewrite(&write_subfolder(&shared, &neighbour, &[], &[]).join("index.json"), |text| text.replace(":1", ":2"));
    assert!(a.try_sync().skipped[0].reason.contains("version 2"));
    assert!(!standing(&a.memory).contains(line) && a.notes().len() == 1);
}
