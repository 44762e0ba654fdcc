use bookie_core::*;

use super::{Machine, Shared, agree};
use crate::fixture::{TestMemory, code, holds, rewrite};
use crate::upkeep_fixture::standing;

const KILN: &str = "The kiln cools overnight";

fn labels(machine: &Machine, uid: &str) -> (Vec<String>, bool) {
    let fields = machine.memory.read(uid).unwrap().frontmatter;
    let mut tags: Vec<String> =
        fields.get("tags").map(|tags| serde_json::from_value(tags.clone()).unwrap()).unwrap_or_default();
    tags.sort();
    (tags, fields["bookie"]["pinned"] == true)
}

#[test]
fn nothing_is_synced_before_the_owner_says_so() {
    let (test, shared) = (TestMemory::new(), Shared::new());
    test.save(KILN);
    test.save(RememberRequest::new("The door code is 4417").sensitivity(Sensitivity::Private));
    let enrolled = test.memory.enrol(EnrolRequest::default().folder(shared.path()).dry_run(true)).unwrap();
    assert_eq!(Vec::from_iter(enrolled.memories.iter().map(|it| (it.notes, it.kept_back))), [(0, 0), (1, 1)]);
    assert_eq!(code(test.memory.sync(SyncRequest::default())), ErrorCode::InvalidState);
    assert_eq!(test.memory.sync(SyncRequest::default().all(true)).unwrap().memories, []);
    assert_eq!((test.memory.status().unwrap().sync, shared.path().read_dir().unwrap().count()), (None, 0));
}

#[test]
fn labels_that_two_machines_change_at_once_all_hold() {
    let shared = Shared::new();
    let [a, b, late] = shared.machines();
    let uid = a.note(RememberRequest::new(KILN).tags(["old", "clay"]).pinned(true));
    agree(&shared, &[&a, &b]);
    a.memory.edit(EditRequest::new(&uid).remove_tags(vec!["old".into()]).add_tags(vec!["heat".into()])).unwrap();
    b.memory.edit(EditRequest::new(&uid).pinned(false).add_tags(vec!["night".into()])).unwrap();
    assert_eq!((a.sync().sent.labels, b.sync().received.labels), (2, 2));
    agree(&shared, &[&a, &b, &late]);
    for machine in [&a, &b, &late] {
        assert_eq!(labels(machine, &uid), (["clay", "heat", "night"].map(String::from).into(), false));
    }
}

#[test]
fn the_later_of_a_forget_and_a_restore_wins_whichever_is_synced_first() {
    for (restored_at, is_recalled) in [("2021-04-12T10:00:00Z", false), ("2021-04-12T12:00:00Z", true)] {
        for is_reversed in [false, true] {
            let shared = Shared::new();
            let [a, b] = shared.machines();
            let uid = a.at("2021-04-11T09:00:00Z").remember(KILN).unwrap().uid;
            a.at("2021-04-11T10:00:00Z").forget(&uid).unwrap();
            agree(&shared, &[&a, &b]);
            a.at(restored_at).restore(&uid).unwrap();
            // This leaves the files as they were.
            b.at("2021-04-12T09:00:00Z").restore(&uid).unwrap();
            b.at("2021-04-12T11:00:00Z").forget(&uid).unwrap();
            agree(&shared, &if is_reversed { [&b, &a] } else { [&a, &b] });
            assert_eq!([a.notes().len(), b.notes().len()], [usize::from(is_recalled); 2]);
        }
    }
}

#[test]
fn a_wrong_clock_neither_revives_a_note_nor_holds_back_a_restore() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    let uid = a.note(KILN);
    agree(&shared, &[&a, &b]);
    let ahead = a.at("2190-01-01T00:00:00Z");
    ahead.forget(&uid).unwrap();
    ahead.restore(&uid).unwrap();
    b.memory.forget(&uid).unwrap();
    agree(&shared, &[&a, &b]);
    assert_eq!([a.notes().len(), b.notes().len()], [0, 0]);

    b.at("1999-01-01T00:00:00Z").restore(&uid).unwrap();
    agree(&shared, &[&a, &b]);
    assert_eq!([a.notes(), b.notes()], [[KILN]; 2]);
}

#[test]
fn an_erase_beats_a_later_restore_and_leaves_no_text_anywhere() {
    let shared = Shared::new();
    let [a, b, c, late] = shared.machines();
    let uid = a.note(RememberRequest::new("The customer is called Quillfeather").tags(["marmalade"]));
    a.memory.forget(&uid).unwrap();
    agree(&shared, &[&a, &b, &c]);
    let erased = b.memory.forget(ForgetRequest::new(&uid).erase(true)).unwrap();
    assert!(erased.sync_notice.unwrap().contains("next sync"));
    c.memory.restore(&uid).unwrap();
    c.memory.edit(EditRequest::new(&uid).pinned(true)).unwrap();
    assert_eq!(b.sync().sent.erased, 1);
    assert_eq!(c.sync().received.erased, 1);
    agree(&shared, &[&late, &a, &b, &c]);
    for folder in [a.home(), b.home(), c.home(), late.home(), shared.path().into()] {
        assert!(!holds(&folder, "quillfeather") && !holds(&folder, "marmalade"), "{folder:?}");
    }
    assert_eq!(code(late.memory.restore(&uid)), ErrorCode::Conflict);
}

#[test]
fn two_corrections_of_one_note_become_a_choice_that_either_machine_settles() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    let uid = a.note("Releases go out on Tuesdays");
    agree(&shared, &[&a, &b]);
    let texts = ["Releases go out on Fridays", "Releases go out on Mondays"];
    a.note(RememberRequest::new(texts[0]).replaces(&uid));
    b.note(RememberRequest::new(texts[1]).replaces(&uid));
    agree(&shared, &[&a, &b]);
    let choice = a.memory.choices().unwrap().choices.pop().unwrap();
    assert_eq!(choice.options, [format!("1: {}", texts[0]), format!("2: {}", texts[1])]);
    assert_eq!(
        (b.memory.choices().unwrap().choices, b.memory.status().unwrap().open_choices),
        (vec![choice.clone()], 1)
    );
    assert!(standing(&b.memory).contains("corrected in different ways"));
    assert_eq!([a.notes(), b.notes()], [texts; 2]);

    // Opposite answers lose neither text.
    a.memory.answer(AnswerRequest::new(&choice.id, "1")).unwrap();
    b.memory.answer(AnswerRequest::new(&choice.id, &choice.options[1])).unwrap();
    assert_eq!([a.notes(), b.notes()], [[texts[0]], [texts[1]]]);
    agree(&shared, &[&a, &b]);
    assert_eq!([a.notes(), b.notes()], [texts; 2]);
    let again = b.memory.choices().unwrap().choices.pop().unwrap();
    b.memory.answer(AnswerRequest::new(again.id, "Releases go out when ready")).unwrap();
    agree(&shared, &[&a, &b]);
    assert_eq!([a.notes(), b.notes()], [["Releases go out when ready"]; 2]);
    assert_eq!(a.memory.choices().unwrap().choices, []);
}

#[test]
fn a_question_and_its_answer_travel() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    let uid = a.note(RememberRequest::new("Two glazes were tested").open_choice("Which glaze?"));
    agree(&shared, &[&a, &b]);
    b.memory.answer(AnswerRequest::new(uid, "Celadon")).unwrap();
    agree(&shared, &[&a, &b]);
    assert_eq!(a.memory.choices().unwrap().choices, []);
    assert!(a.notes()[0].contains("Answer: Celadon"));
}

#[test]
fn the_same_words_from_two_machines_are_one_note_with_one_fate() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    a.note(RememberRequest::new(KILN).tags(["heat"]));
    b.note(RememberRequest::new(KILN).pinned(true));
    a.memory.forget(a.note("The glaze is blue")).unwrap();
    a.note(RememberRequest::new("Sheets are A2").replaces(a.note("Sheets are A3")));
    b.note("The glaze is blue");
    b.note("Sheets are A3");
    agree(&shared, &[&a, &b]);
    assert_eq!([a.notes(), b.notes()], [["Sheets are A2", KILN]; 2]);
    let uid = a.memory.search("kiln").unwrap().results[0].info.uid.clone();
    assert_eq!([labels(&a, &uid), labels(&b, &uid)], [(vec!["heat".into()], true), (vec!["heat".into()], true)]);

    // Said again by someone who knows that it was forgotten, it holds.
    b.note("The glaze is blue");
    agree(&shared, &[&a, &b]);
    assert_eq!(a.notes(), ["Sheets are A2", "The glaze is blue", KILN]);
}

#[test]
fn local_text_stays_and_what_becomes_local_is_taken_back() {
    let shared = Shared::new();
    let [a, b, late] = shared.machines();
    let local = |text| RememberRequest::new(text).sensitivity(Sensitivity::Local);
    let hidden = a.note(local("Marzipan is the code name").tags(["nougat"]));
    a.note(RememberRequest::new("The project has a code name").replaces(hidden).sensitivity(Sensitivity::Internal));
    let (narrowed, corrected) = (a.note("The supplier charges 4417 a pallet"), a.note("The landlord is Brambleworth"));
    a.memory.journal(JournalRequest::new("The supplier charges 4417 a pallet")).unwrap();
    agree(&shared, &[&a, &b]);

    a.memory.edit(EditRequest::new(&narrowed).sensitivity(Sensitivity::Local)).unwrap();
    a.note(local("The landlord is Thistledown").replaces(corrected));
    b.memory.confirm(ConfirmRequest::new(&narrowed).expires("2199-01-01")).unwrap();
    agree(&shared, &[&a, &b, &late]);
    for word in ["marzipan", "nougat", "pallet", "brambleworth", "thistledown"] {
        assert!(!holds(shared.path(), word) && !holds(&late.home(), word), "{word}");
        assert!(!standing(&b.memory).to_lowercase().contains(word), "{word}");
    }
    assert_eq!(late.notes(), ["The project has a code name"]);
    assert_eq!(b.notes(), ["The project has a code name", "The supplier charges 4417 a pallet"]);

    a.memory.edit(EditRequest::new(&narrowed).sensitivity(Sensitivity::Internal)).unwrap();
    agree(&shared, &[&a, &b, &late]);
    assert!([&b, &late].iter().all(|machine| standing(&machine.memory).contains("Summary: The supplier charges 4417")));
}

#[test]
fn an_edit_by_hand_travels_and_of_two_neither_is_lost() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    let uid = a.note(RememberRequest::new(KILN).title("Kiln"));
    agree(&shared, &[&a, &b]);
    let file = |machine: &Machine| machine.file(&machine.memory.read(&uid).unwrap().info.source.path);
    rewrite(&file(&b), |text| text.replace("overnight", "slowly"));
    agree(&shared, &[&a, &b]);
    assert_eq!(a.notes(), ["The kiln cools slowly"]);

    rewrite(&file(&a), |text| text.replace("slowly", "in a day"));
    rewrite(&file(&b), |text| text.replace("slowly", "in a week"));
    a.sync();
    b.sync();
    let kept = a.try_sync().skipped.pop().unwrap();
    assert!(kept.reason.contains("edited by hand on two machines"));
    assert!(std::fs::read_to_string(kept.file).unwrap().contains("in a day"));
    agree(&shared, &[&a, &b]);
    assert_eq!([a.notes(), b.notes()], [["The kiln cools in a week"]; 2]);
}

#[test]
fn a_file_that_is_deleted_or_broken_here_takes_nothing_from_the_others() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    let deleted = a.save(RememberRequest::new(KILN).tags(["heat"]));
    let broken = a.save(RememberRequest::new("Sheets are A2").pinned(true));
    agree(&shared, &[&a, &b]);
    std::fs::remove_file(&deleted).unwrap();
    let sound = std::fs::read_to_string(&broken).unwrap();
    rewrite(&broken, |text| text.replace("status: ", "status: x"));
    assert_eq!((a.sync().sent, b.sync().received), Default::default());
    assert_eq!((a.notes(), b.notes().len()), (vec![KILN.to_owned()], 2));
    std::fs::write(&broken, sound).unwrap();
    agree(&shared, &[&a, &b]);
    assert_eq!(a.notes(), b.notes());
}

#[test]
fn a_synced_memory_is_not_linked_away_unasked() {
    let shared = Shared::new();
    let [a] = shared.machines();
    a.note(KILN);
    a.sync();
    let other = a.scratch.path().join("other");
    std::fs::create_dir(&other).unwrap();
    Memory::open(MemoryOptions::folder(&other).home(a.home())).unwrap().remember("Sheets are A2").unwrap();
    assert_eq!(code(a.memory.link(LinkRequest::new(&other))), ErrorCode::Conflict);
    a.memory.unenrol(SyncRequest::default()).unwrap();
    assert_eq!(a.memory.link(LinkRequest::new(&other)).unwrap().added, 1);
}

#[test]
fn what_is_done_to_a_twin_that_was_joined_elsewhere_is_done_to_the_one_that_stayed() {
    // Which of two twins stays depends on their UIDs.
    for round in 0..12 {
        let shared = Shared::new();
        let [a, b] = shared.machines();
        let uid = a.note(KILN);
        b.note(KILN);
        a.sync();
        b.sync();
        match round % 3 {
            0 => drop(a.note(RememberRequest::new("The kiln cools in a day").replaces(uid))),
            erases => drop(a.memory.forget(ForgetRequest::new(uid).erase(erases == 1)).unwrap()),
        }
        agree(&shared, &[&a, &b]);
        let expected = Vec::from_iter((round % 3 == 0).then_some("The kiln cools in a day"));
        assert_eq!([a.notes(), b.notes()], [expected.clone(), expected]);
        assert_eq!([a.home(), b.home(), shared.path().into()].map(|it| holds(&it, "overnight")), [round % 3 != 1; 3]);
    }
}

#[test]
fn a_third_answer_to_a_choice_that_was_answered_twice_keeps_its_question() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    let uid = a.note(RememberRequest::new("Two glazes were tested").open_choice("Which glaze?"));
    agree(&shared, &[&a, &b]);
    a.memory.answer(AnswerRequest::new(&uid, "Celadon")).unwrap();
    b.memory.answer(AnswerRequest::new(&uid, "Tenmoku")).unwrap();
    agree(&shared, &[&a, &b]);
    let choice = a.memory.choices().unwrap().choices.pop().unwrap();
    assert_eq!(choice.options, ["1: Which glaze? Celadon", "2: Which glaze? Tenmoku"]);
    a.memory.answer(AnswerRequest::new(choice.id, "Shino")).unwrap();
    agree(&shared, &[&a, &b]);
    assert!(matches!(&b.notes()[..], [only] if only.ends_with("Question: Which glaze?\nAnswer: Shino")));
}

#[test]
fn an_older_record_of_what_was_forgotten_restores_nothing() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    let uid = a.note(KILN);
    let backup = std::fs::read(a.file("/bookie-recall.json")).unwrap();
    a.memory.forget(uid).unwrap();
    agree(&shared, &[&a, &b]);
    std::fs::write(a.file("/bookie-recall.json"), backup).unwrap();
    agree(&shared, &[&a, &b]);
    assert_eq!([a.notes().len(), b.notes().len()], [0, 0]);
}

#[test]
fn what_is_taken_back_just_after_it_came_stays_so_although_that_sync_was_never_recorded() {
    let shared = Shared::new();
    let [a, b] = shared.machines();
    let uid = a.note(KILN);
    let class = |machine: &Machine, class| machine.memory.edit(EditRequest::new(&uid).sensitivity(class)).unwrap();
    agree(&shared, &[&a, &b]);
    class(&a, Sensitivity::Local);
    agree(&shared, &[&a, &b]);
    class(&a, Sensitivity::Internal);
    a.memory.journal(JournalRequest::new("Quillfeather pays late")).unwrap();
    a.sync();
    let ledger = b.memory.vault_path().unwrap().with_file_name("sync/ledger");
    let before = std::fs::read(&ledger).unwrap();
    b.sync();
    std::fs::write(ledger, before).unwrap();

    class(&b, Sensitivity::Local);
    b.memory.forget(ForgetRequest::new(&b.memory.lines().unwrap().passages[0].id).erase(true)).unwrap();
    assert_eq!(b.sync().sent.withdrawn, 2);
    agree(&shared, &[&b, &a]);
    assert!(!holds(shared.path(), "kiln") && !standing(&a.memory).contains("Quillfeather"));
}
