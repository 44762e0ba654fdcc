use std::fs;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;

use bookie_core::*;

use crate::fixture::*;

#[test]
fn any_title_reads_back_as_the_same_text() {
    let fx = TestMemory::new();
    for title in [
        "Step: part 3",
        "2031-04-11",
        "007",
        "no",
        "null",
        "# 1",
        "🧭",
        "- a",
        "it's \"so\"",
        "a\\b",
        "---",
        "../../x",
        "[a]",
    ] {
        let saved = fx.memory.remember(RememberRequest::new("text").title(title).tags([title])).unwrap();
        let read = fx.reopen().read(&saved.path).unwrap().info;
        assert_eq!((read.title.as_str(), read.tags, read.uid), (title, vec![title.to_owned()], saved.uid));
    }
    let two_lines = || fx.memory.remember(RememberRequest::new("text").title("Open day\nroom list")).unwrap();
    assert_eq!(fx.memory.read(two_lines().uid).unwrap().info.title, "Open day room list");
    assert_eq!(two_lines().status, SaveStatus::AlreadySaved);
}

#[test]
fn already_saved_means_recallable_now() {
    let fx = TestMemory::new();
    let first = fx.memory.remember("Room number 4").unwrap();
    let correct = || fx.memory.remember(RememberRequest::new("Room number 9").replaces(&first.uid)).unwrap();
    let second = correct();
    assert_eq!((correct().status, fx.find("room")), (SaveStatus::AlreadySaved, vec!["Room number 9".into()]));
    assert_eq!(
        code(fx.memory.remember(RememberRequest::new("Room number 5").replaces(&first.uid))),
        ErrorCode::Conflict
    );

    fx.memory.forget(&second.uid).unwrap();
    assert!(fx.find("room").is_empty(), "forgetting a replacement revives nothing");

    fs::remove_file(fx.file(&first.path)).unwrap();
    let again = fx.memory.remember("Room number 4").unwrap();
    assert_eq!((again.status, fx.find("room")), (SaveStatus::Saved, vec!["Room number 4".into()]));

    rewrite(&fx.file(&again.path), |text| text.replace("title: ", "title: broken: "));
    assert_eq!(fx.memory.remember("Room number 4").unwrap().status, SaveStatus::Saved);
    assert_eq!(fx.find("room"), ["Room number 4"]);
}

#[test]
fn a_repeated_save_keeps_new_labels_and_hand_written_fields() {
    let fx = TestMemory::new();
    let file = fx.save(RememberRequest::new("Lamps are brass").tags(["decor"]));
    rewrite(&file, |text| text.replace("status: stable\n", "status: stable # checked\ncitekey: atlas31\n"));
    let saved = fx.memory.remember(RememberRequest::new("Lamps are brass\r\n").tags(["light"]).pinned(true)).unwrap();
    let read = fx.memory.read(&saved.uid).unwrap();
    assert_eq!(
        (saved.status, read.info.tags, read.info.pinned),
        (SaveStatus::AlreadySaved, vec!["decor".into(), "light".into()], true)
    );
    assert!(read.source_text.contains("status: stable # checked\ncitekey: atlas31\n"));
}

#[test]
fn a_correction_keeps_the_class_and_the_pin() {
    let fx = TestMemory::new();
    let old =
        fx.memory.remember(RememberRequest::new("Door is red").sensitivity(Sensitivity::Local).pinned(true)).unwrap();
    let new = fx.memory.remember(RememberRequest::new("Door is blue").replaces(old.path)).unwrap();
    let info = fx.memory.read(new.uid).unwrap().info;
    assert_eq!((info.sensitivity.value.as_deref(), info.pinned), (Some("local"), true));
}

#[test]
fn a_save_names_notes_on_the_same_subject() {
    let fx = TestMemory::new();
    let room = fx.memory.remember("The workshop room number 4").unwrap();
    fx.save("The workshop needs six lamps and a long table");
    let similar = fx.memory.remember("The workshop room number 9").unwrap().similar;
    assert_eq!(similar.into_iter().map(|note| note.uid).collect::<Vec<_>>(), [room.uid]);
}

#[test]
fn notes_are_filed_by_local_day_and_keep_their_order_under_a_stopped_clock() {
    let fx = TestMemory::new();
    let memory = Memory::open(fx.options().time_zone("-07:00").now("2031-07-06T00:30:00Z")).unwrap();
    let texts = ["tide", "anchor", "mast", "buoy"];
    let paths = texts.map(|text| memory.remember(text).unwrap().path);
    assert!(paths[0].starts_with("/projects/workspace/notes/2031-07/2031-07-05-tide-"), "{}", paths[0]);
    fs::remove_dir_all(fx.home().join("cache")).unwrap();
    assert_eq!(fx.find(SearchRequest::recent()), ["buoy", "mast", "anchor", "tide"]);
}

#[cfg(unix)]
#[test]
fn folders_and_keys_that_look_alike_are_separate() {
    let fx = TestMemory::new();
    let folders = ["a-b", "a/b", "x/a-b", "海报", "厨房"].map(|name| fx.scratch.path().join(name));
    folders.iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
    let keys = ["user:42", "user-42", "USER:42", folders[0].to_str().unwrap()].map(MemoryOptions::key);
    for options in folders.iter().map(MemoryOptions::folder).chain(keys) {
        let memory = Memory::open(options.home(fx.home())).unwrap();
        assert_eq!(memory.remember("crane").unwrap().status, SaveStatus::Saved);
    }
    let link = fx.scratch.path().join("link");
    std::os::unix::fs::symlink(&folders[0], &link).unwrap();
    let through_link = Memory::open(MemoryOptions::folder(link).home(fx.home())).unwrap();
    assert_eq!(through_link.remember("crane").unwrap().status, SaveStatus::AlreadySaved);
}

#[cfg(unix)]
#[test]
fn the_home_is_for_its_owner_alone() {
    let fx = TestMemory::new();
    fx.save("crane");
    for (file, _) in snapshot(&fx.home()) {
        let mode = |path: &std::path::Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        assert_eq!(mode(&file), 0o600, "{file:?}");
        file.ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(fx.home()))
            .for_each(|folder| assert_eq!(mode(folder), 0o700));
    }
}

#[test]
fn racing_first_saves_make_one_memory_and_lose_nothing() {
    let fx = TestMemory::new();
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let memory = fx.reopen();
            scope.spawn(move || {
                (0..8)
                    .flat_map(|n| [format!("crane {writer} {n}"), "shared crane".into()])
                    .for_each(|text| drop(memory.remember(text).unwrap()))
            });
        }
    });
    assert_eq!(fx.memory.search("crane").unwrap().matched_count, 33);
    assert_eq!(fs::read_dir(fx.home().join("memories")).unwrap().count(), 1);
}

#[test]
fn a_damaged_sidecar_stops_recall_and_is_never_recreated() {
    let fx = TestMemory::new();
    let uid = fx.memory.remember("crane").unwrap().uid;
    fx.memory.forget(&uid).unwrap();
    for name in ["/bookie-recall.json", "/.bookie-recall-initialized"] {
        let (file, good) = (fx.file(name), fs::read_to_string(fx.file(name)).unwrap());
        let damaged = [
            "{",
            &good.replace("Version\":1", "Version\":2"),
            &good.replace("VLT-0", "VLT-7"),
            &good.replacen('{', "{\"x\":1,", 1),
        ];
        for text in damaged.into_iter().map(Some).chain([None]) {
            text.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
            let codes =
                [code(fx.memory.search("crane")), code(fx.memory.remember("stork")), code(fx.reopen().restore(&uid))];
            assert_eq!(codes, [ErrorCode::InvalidState; 3]);
            assert_eq!(fs::read_to_string(&file).ok().as_deref(), text);
        }
        fs::write(&file, good).unwrap();
        assert!(fx.find("crane").is_empty());
    }
}

#[test]
fn words_that_most_notes_have_do_not_make_a_note_similar() {
    let fx = TestMemory::new();
    let filler = "Weekly status report about routine project work";
    let first = fx.save(filler);
    let (source, uid) =
        (std::fs::read_to_string(&first).unwrap(), fx.memory.search(filler).unwrap().results[0].info.uid.clone());
    for copy in 0..1_000 {
        std::fs::write(first.with_file_name(format!("{copy}.md")), source.replace(&uid, &format!("ACT-{copy:026}")))
            .unwrap();
    }
    let ferry = fx.memory.remember("The harbour ferry leaves at dawn").unwrap();

    let similar = fx.memory.remember(format!("{filler}: the harbour ferry leaves at noon")).unwrap().similar;
    assert_eq!(similar.into_iter().map(|note| note.uid).collect::<Vec<_>>(), [ferry.uid]);
}

#[test]
fn an_undated_note_is_not_taken_for_a_dated_correction() {
    let fx = TestMemory::new();
    let old = fx.memory.remember("The backup is due").unwrap().uid;
    fx.save(RememberRequest::new("The backup was run").at("2020-01-01").replaces(old));
    assert_eq!(fx.memory.remember("The backup was run").unwrap().status, SaveStatus::Saved);
}
