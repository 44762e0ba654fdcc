//! Text that was forgotten, erased or narrowed, and the ways in which it could come back.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, code, holds, rewrite, snapshot};
use crate::session_fixture::*;
use crate::upkeep_fixture::*;

const KEY: &str = "The spare key is under the blue pot";

fn erase(id: &str) -> ForgetRequest {
    ForgetRequest::new(id).erase(true)
}

fn exported(fx: &TestMemory, request: ExportRequest) -> (String, ExportSummary) {
    let vault = Vault::open(VaultOptions::new(fx.memory.vault_path().unwrap()).home(fx.home())).unwrap();
    let (mut export, mut lines) = (vault.export(request).unwrap(), Vec::new());
    export.write_to(&mut lines).unwrap();
    (String::from_utf8(lines).unwrap(), export.summary().clone())
}

/// Whether a journal line stays in the brief once `note` is forgotten.
fn outlasts(line: &str, note: &str) -> bool {
    let fx = TestMemory::new();
    fx.memory.journal(JournalRequest::new("Walked the quay").decisions(vec![line.into()])).unwrap();
    fx.memory.forget(fx.memory.remember(note).unwrap().uid).unwrap();
    standing(&fx.memory).contains("Walked")
}

#[test]
fn a_line_that_repeats_a_forgotten_note_is_withheld_however_it_is_written() {
    let long = format!("{KEY} {}", "beside the green door of the old boathouse and ".repeat(9));
    for (line, note) in [
        ("we agreed: THE SPARE KEY is under the **blue** pot!", KEY),
        (KEY, "Visitors ring twice. The spare key is under the blue pot. Feed the cat."),
        (&long, &long),
        ("Codename Zebra", "codename zebra."),
        ("learned that Alice has lupus", "Alice has lupus"),
        ("DIE GROSSE STRASSE AM HAFEN IST GESPERRT", "Die große Straße am Hafen ist gesperrt"),
        ("set the PIN 4711 today", "PIN 4711"),
        ("我们说好备用钥匙放在蓝色花盆下面了", "备用钥匙放在蓝色花盆下面"),
    ] {
        assert!(!outlasts(line, note), "{line}");
    }
}

#[test]
fn a_notes_title_question_and_answer_are_withheld_like_its_text() {
    let fx = TestMemory::new();
    let [title, question, answer] =
        ["Dana leaves for Meerkat in June", "Should the quokka contract end early?", "Take the narwhal model instead"];
    let asked = fx.memory.remember(RememberRequest::new("See my desk").title(title).open_choice(question)).unwrap();
    fx.memory.answer(AnswerRequest::new(&asked.uid, answer)).unwrap();
    [title, question, answer, "Swept up"].iter().for_each(|text| drop(log(&fx.memory, &format!("Noted: {text}"))));
    fx.memory.forget(&asked.uid).unwrap();
    assert_eq!(standing(&fx.memory).matches("Noted").count(), 1);
    fx.memory.forget(erase(&asked.uid).everywhere(true)).unwrap();
    assert!(["Meerkat", "quokka", "narwhal"].iter().all(|word| !holds(&fx.home(), word)));
}

#[test]
fn a_line_that_is_only_the_note_is_withheld_under_any_markup() {
    let fx = TestMemory::new();
    fx.memory
        .rewrite("1. Use tabs\n- [ ] Use tabs\n- [x] Use tabs!\n- **Use tabs**\n## Use tabs\n- Use tabs in Make")
        .unwrap();
    fx.memory.forget(fx.memory.remember("Use tabs").unwrap().uid).unwrap();
    assert_eq!(standing(&fx.memory).matches("Use tabs").count(), 1);
    assert!(fx.session(saving()).ask("remember", json!({ "summary": "use tabs!" })).is_error());
}

#[test]
fn an_erase_covers_copies_that_differ_and_names_the_backups_that_it_leaves() {
    let fx = TestMemory::new();
    let other = "The garage code is written on the otter shelf";
    let (saved, day) = (fx.memory.remember(KEY).unwrap(), log(&fx.memory, KEY).path);
    log(&fx.memory, &format!("Learned: {other}"));
    let source = fs::read_to_string(fx.file(&saved.path)).unwrap();
    fs::write(fx.file(&saved.path.replace(".md", " 2.md")), source.replace(KEY, other)).unwrap();
    let [conflict, backup, of_day] = [(&saved.path, ".conflict1"), (&saved.path, "~"), (&day, ".conflict1")]
        .map(|(path, ending)| (fx.file(path), fx.file(&format!("{path}{ending}"))))
        .map(|(file, copy)| fs::copy(file, &copy).map(|_| copy).unwrap());

    let named = fx.memory.forget(erase(&saved.uid)).unwrap().quoted_in;
    assert!([&backup, &of_day].iter().all(|file| named.contains(&file.to_str().unwrap().to_owned())), "{named:?}");
    assert!(!conflict.exists() && !standing(&fx.memory).contains("otter"));

    fx.memory.forget(erase(&saved.uid).everywhere(true)).unwrap();
    assert!(!backup.exists() && of_day.exists());
}

#[test]
fn a_forgotten_day_takes_what_a_dream_copied_from_it() {
    let fx = TestMemory::new();
    let day = log(&fx.memory, KEY).path;
    assert_applied(Dream::start(&fx.memory).write(&format!("- {KEY}\n- Sheets are A2\n# Meerkat plans")));
    assert!(!fx.memory.forget(day.clone()).unwrap().quoted_in.iter().any(|file| file.ends_with(&day)));
    assert!(!standing(&fx.memory).contains("spare key") && standing(&fx.memory).contains("Sheets"));
    assert_eq!(fx.memory.about("meerkat").unwrap().passages.len(), 1);
}

#[test]
fn an_old_export_does_not_write_an_erased_line_again() {
    let fx = TestMemory::new();
    log(&fx.memory, "Fed the otter");
    let file = fx.scratch.path().join("export.jsonl");
    fs::write(&file, exported(&fx, ExportRequest::default()).0).unwrap();
    fx.memory.forget(erase(&fx.memory.about("otter").unwrap().passages[0].id)).unwrap();
    fx.memory.import(ImportRequest::new(file)).unwrap();
    assert!(!holds(&fx.home(), "otter"));
}

#[test]
fn a_short_or_common_note_hides_no_unrelated_line() {
    for (line, note) in [
        ("yes", "Yes"),
        ("run the tests", "Run the tests"),
        ("all tests pass now", "All tests pass"),
        ("moved the staging database to birch", "Staging database"),
        ("use pnpm workspaces for the docs", "Use pnpm"),
        ("the spare key is lost", KEY),
    ] {
        assert!(outlasts(line, note), "{line}");
    }
}

#[test]
fn a_note_that_a_model_could_never_see_hides_nothing_from_it() {
    let fx = TestMemory::new();
    log(&fx.memory, KEY);
    let own = fx.memory.remember(RememberRequest::new(KEY).title("Keys")).unwrap();
    for class in [Sensitivity::Local, Sensitivity::Private] {
        fx.memory.forget(fx.memory.remember(RememberRequest::new(KEY).sensitivity(class)).unwrap().uid).unwrap();
    }
    assert_eq!(fx.memory.read(&own.uid).unwrap().standing, Standing::Current);
    fs::remove_file(fx.file(&own.path)).unwrap();
    assert!(standing(&fx.memory).contains(KEY));
    assert!(!fx.session(seeing_local()).brief("", &model()).unwrap().standing().contains(KEY));
}

#[test]
fn a_withheld_line_comes_back_with_a_restore_or_a_new_save_even_after_a_dream() {
    let fx = TestMemory::new();
    for root in [false, true] {
        fx.memory
            .rewrite(RewriteRequest::new("- Tides are in metres\n- The spare key is\n  under the blue pot").root(root))
            .unwrap();
    }
    let uid = fx.memory.remember(KEY).unwrap().uid;
    fx.memory.forget(&uid).unwrap();
    assert!(!standing(&fx.memory).contains("pot") && standing(&fx.memory).matches("Tides").count() == 2);
    log(&fx.memory, "Mixed the ink");
    let dream = Dream::start(&fx.memory);
    assert!(!dream.request.prompt().contains("pot"));
    dream.finish();

    fx.memory.restore(&uid).unwrap();
    assert_eq!(standing(&fx.memory).matches("blue pot").count(), 2);
    fx.memory.forget(erase(&uid)).unwrap();
    assert!(!standing(&fx.memory).contains("pot"));
    fx.save(KEY);
    assert_eq!(standing(&fx.memory).matches("blue pot").count(), 2);
}

#[test]
fn what_a_correction_still_says_is_not_withheld_with_the_version_before() {
    let fx = TestMemory::new();
    let old = fx.memory.remember(format!("The boathouse opens at dawn daily. {KEY}.")).unwrap();
    fx.save(RememberRequest::new("The boathouse opens at dawn daily.").replaces(&old.uid));
    for line in ["Learned that the boathouse opens at dawn daily", KEY] {
        log(&fx.memory, line);
    }
    fx.memory.forget(erase(&old.uid)).unwrap();
    let text = standing(&fx.memory);
    assert!(text.contains("Learned") && !text.contains("pot"), "{text}");
}

#[test]
fn a_plain_erase_names_the_versions_that_remain_and_everywhere_takes_them() {
    let fx = TestMemory::new();
    let first = fx.memory.remember("The walrus sleeps in the cold shed").unwrap();
    let second =
        fx.memory.remember(RememberRequest::new("The walrus moved to the harbour").replaces(&first.uid)).unwrap();
    for line in ["Saw that the walrus sleeps in the cold shed", "Mixed the ink"] {
        log(&fx.memory, line);
    }
    fx.memory
        .rewrite(RewriteRequest::new("- The walrus moved to the harbour\n- Tides are in metres").root(true))
        .unwrap();

    assert_eq!(fx.memory.forget(erase(&second.uid)).unwrap().remaining, [first.uid.as_str()]);
    assert!(fx.file(&first.path).exists());
    assert!(!exported(&fx, ExportRequest::default()).0.contains("walrus"));
    assert_eq!(code(fx.memory.forget(ForgetRequest::new(&first.uid).everywhere(true))), ErrorCode::InvalidInput);

    let erased = fx.memory.forget(erase(&second.uid).everywhere(true)).unwrap();
    assert_eq!((erased.along, erased.remaining, erased.quoted_in), (vec![first.uid], vec![], vec![]));
    assert!(!holds(&fx.home(), "walrus") && !format!("{:?}", snapshot(&fx.home())).contains("walrus"));
    assert!(["Mixed the ink", "Tides"].iter().all(|kept| standing(&fx.memory).contains(kept)));
    fx.assert_valid();
}

#[test]
fn a_dream_is_sent_nothing_of_a_chain_that_ends_hidden() {
    type Hide = fn(&Memory, RememberRequest);
    let ways: [Hide; 3] = [
        |memory, last| drop(memory.forget(erase(&memory.remember(last).unwrap().uid)).unwrap()),
        |memory, last| drop(memory.forget(memory.remember(last).unwrap().uid).unwrap()),
        |memory, last| drop(memory.remember(last.sensitivity(Sensitivity::Local)).unwrap()),
    ];
    for hide in ways {
        let fx = TestMemory::new();
        fx.memory.rewrite("- Tides are in metres").unwrap();
        let first = fx.memory.remember("The spare key is in the shed").unwrap();
        let second = fx.memory.remember(RememberRequest::new(KEY).replaces(first.uid)).unwrap();
        hide(&fx.memory, RememberRequest::new(KEY).title("Keys").replaces(second.uid));
        assert!(!dream_status(&fx.memory).dirty);
        log(&fx.memory, "Mixed the ink");
        assert!(!Dream::start(&fx.memory).request.prompt().contains("spare key"));
    }
}

#[test]
fn a_question_takes_its_answer_along_and_brings_it_back() {
    let fx = TestMemory::new();
    let question = fx.memory.remember(RememberRequest::new("The walrus is ill").open_choice("Tell the team?")).unwrap();
    let answer = fx.memory.answer(AnswerRequest::new(&question.uid, "Yes")).unwrap();
    assert_eq!(fx.memory.forget(&question.uid).unwrap().along, [answer.uid]);
    assert_eq!(fx.find("walrus"), [""; 0]);
    fx.memory.restore(question.uid).unwrap();
    assert_eq!(fx.find("walrus").len(), 1);
}

#[test]
fn the_same_words_about_another_day_are_another_note() {
    let fx = TestMemory::new();
    let [first, _] = ["2031-03-01", "2031-04-01"]
        .map(|day| fx.memory.remember(RememberRequest::new("Ran the backup").at(day)).unwrap());
    assert_eq!((fx.memory.forget(first.uid).unwrap().along.len(), fx.find("backup").len()), (0, 1));
}

#[test]
fn one_line_can_be_listed_forgotten_restored_and_erased() {
    let fx = TestMemory::new();
    for day in ["2031-04-11", "2031-04-12"] {
        log(&fx.at(&format!("{day}T09:00Z")), "Fed the walrus its daily herring");
    }
    fx.memory.rewrite("# Memory\n\n- Quokkas bite\n- Tides are in metres").unwrap();
    fx.memory.rewrite(RewriteRequest::new("- I prefer wombats").root(true)).unwrap();
    let lines = fx.memory.lines().unwrap().passages;
    assert_eq!(lines.len(), 5);

    for (word, others) in [("walrus", 1), ("Quokkas", 0), ("wombats", 0)] {
        let id = &lines.iter().find(|line| line.text.contains(word)).unwrap().id;
        let shown = || standing(&fx.memory).matches(word).count();
        assert_eq!((fx.memory.forget(id).unwrap().status, shown()), (ControlStatus::Forgotten, others));
        assert_eq!(fx.memory.forget(id).unwrap().status, ControlStatus::AlreadyForgotten);
        let listed = fx.memory.lines().unwrap().passages.into_iter().find(|line| line.id == *id).unwrap();
        assert!(listed.withheld && listed.standing == Standing::Forgotten);
        assert_eq!((fx.memory.restore(id).unwrap().status, shown()), (ControlStatus::Restored, others + 1));

        assert_eq!((fx.memory.forget(erase(id)).unwrap().status, shown()), (ControlStatus::Erased, others));
        assert_eq!(holds(&fx.home(), &word[..5]), others > 0, "{word}");
        assert_eq!(code(fx.memory.restore(id)), ErrorCode::Conflict);
    }
    assert!(standing(&fx.memory).contains("Tides") && fx.memory.status().unwrap().notes == 0);
    assert_eq!(code(fx.memory.forget("LIN-00000000000000000000000000")), ErrorCode::NotFound);
    fx.assert_valid();
}

#[test]
fn a_subject_is_found_in_every_note_version_and_line_by_all_its_words() {
    let fx = TestMemory::new();
    let old = fx.memory.remember("The Zebra launch is in May").unwrap();
    fx.save(RememberRequest::new("It is in June now").title("Zebra launch").replaces(old.uid));
    fx.save(RememberRequest::new("zebra launch budget: 900").sensitivity(Sensitivity::Private));
    fx.save("The zebra crossing is wet");
    log(&fx.memory, "Agreed on launching Zebra before summer");
    log(&fx.memory, "Launched the ferry");
    fx.memory.rewrite("- Launches of zebra need a review").unwrap();
    let mut kinds: Vec<_> = fx.memory.about("zebra launch").unwrap().passages.iter().map(|found| found.kind).collect();
    kinds.sort();
    assert_eq!(
        kinds,
        [PassageKind::Note, PassageKind::Note, PassageKind::Note, PassageKind::Entry, PassageKind::MemoryLine]
    );
    assert_eq!(fx.memory.about("zebra not launch").unwrap().passages, []);
    assert_eq!(code(fx.memory.about(" ?! ")), ErrorCode::InvalidInput);
}

#[test]
fn a_line_that_is_deleted_by_hand_leaves_a_running_session() {
    let fx = TestMemory::new();
    let file = fx.memory.rewrite("- The patron is shy\n- Tides are in metres").unwrap().file;
    let session = fx.session(reading());
    let outputs =
        [session.ask("search", json!({ "query": "patron" })), session.ask("read", json!({ "id": MEMORY_FILE }))];
    assert!(session.brief("", &model()).unwrap().standing().contains("patron"));
    rewrite(file.as_ref(), |text| text + "- Ink is black\n");
    assert_eq!(kept(&session, &outputs.each_ref()), [true, true]);

    rewrite(file.as_ref(), |text| text.replace("- The patron is shy\n", ""));
    let text = session.brief("", &model()).unwrap().standing().to_owned();
    assert!(text.contains("Tides") && !text.contains("patron"), "{text}");
    assert_eq!(kept(&session, &outputs.each_ref()), [false, false]);
}

#[test]
fn a_withheld_line_moves_no_hit_of_a_search() {
    let found = |lines: &[&str]| {
        let fx = TestMemory::new();
        let memory = fx.at("2031-04-11T09:00Z");
        lines.iter().for_each(|line| drop(log(&memory, line)));
        ["A blue rope", "A spare lamp and a spare rope"]
            .into_iter()
            .for_each(|note| drop(memory.remember(note).unwrap()));
        memory.forget(memory.remember(KEY).unwrap().uid).unwrap();
        ["blue spare rope", "pot", "key ink"].map(|query| fx.session(reading()).excerpts(query))
    };
    assert_eq!(found(&["Mixed the ink"]), found(&["Mixed the ink", KEY, &format!("Again: {KEY}")]));
}

#[test]
fn an_erase_succeeds_beside_searches_and_keeps_the_rest_of_the_index() {
    let fx = TestMemory::new();
    let notes: Vec<Saved> =
        (0..40).map(|number| fx.memory.remember(format!("Locker {number} has walrus{number}tusk")).unwrap()).collect();
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                fx.reopen().search("locker").unwrap();
            }
        });
        let erased: Vec<_> = notes[..20].iter().map(|note| fx.reopen().forget(erase(&note.uid))).collect();
        is_done.store(true, Ordering::Relaxed);
        erased.into_iter().for_each(|result| drop(result.unwrap()));
    });
    fx.reopen().forget(erase(&notes[20].uid)).unwrap();
    assert!(holds(&fx.home().join("cache"), "walrus39tusk"));
    (0..=20).for_each(|number| assert!(!holds(&fx.home(), &format!("walrus{number}tusk")), "{number}"));
}

#[test]
fn an_export_says_that_it_has_local_text_and_can_leave_it_out() {
    let fx = TestMemory::new();
    let old = fx.memory.remember("The safe is downstairs").unwrap();
    fx.save(RememberRequest::new("The safe is upstairs").sensitivity(Sensitivity::Local).replaces(old.uid));
    fx.save("Tides are in metres");
    let (lines, summary) = exported(&fx, ExportRequest::default());
    assert!(lines.contains("upstairs") && summary.local_count == Some(1));
    let (lines, summary) = exported(&fx, ExportRequest::default().without_local(true));
    assert!(lines.contains("Tides") && !lines.contains("safe") && summary.local_count.is_none());
}

#[test]
fn a_conflict_copy_is_one_note_with_the_narrower_class_and_one_fate() {
    let fx = TestMemory::new();
    let saved = fx.memory.remember(KEY).unwrap();
    let file = fx.file(&saved.path);
    let copy = file.with_extension("sync-conflict-20310411-093000-ABCDEFG.md");
    fs::copy(&file, &copy).unwrap();
    let found = fx.memory.search("key").unwrap();
    assert_eq!(fx.find("key").len(), 1);
    assert!(matches!(&found.diagnostics[..], [warning] if warning.file.contains("sync-conflict")), "{found:?}");
    assert_eq!(fx.memory.read(&saved.uid).unwrap().info.source.path, saved.path);

    for narrowed in [&file, &copy] {
        rewrite(narrowed, |text| text.replace("internal", "private"));
        assert_eq!((fx.find("key").len(), fx.session(reading()).excerpts("key").len()), (0, 0));
        rewrite(narrowed, |text| text.replace("private", "internal"));
        assert_eq!(fx.find("key").len(), 1);
    }
    fx.memory.forget(&saved.uid).unwrap();
    assert_eq!(fx.find("key").len(), 0);
    fx.memory.forget(erase(&saved.uid)).unwrap();
    assert!(!holds(&fx.home(), "spare") && !format!("{:?}", snapshot(&fx.home())).contains("spare"));
    fx.assert_valid();
}
