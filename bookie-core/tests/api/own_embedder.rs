//! Recall by meaning, with vectors that the host supplies.

use std::fs;

use bookie_core::*;

use crate::fixture::*;
use crate::meaning_fixture::*;
use crate::session_fixture::{AsModel, reading};
use crate::words::{recalled, stack_trace};

const NOTES: [&str; 3] = ["Never deploy on a Friday", "Invoices go out monthly", "Postgres runs on host alder"];

fn embedder() -> Destination {
    Destination::opaque("toy embedder")
}

fn session_of(memory: &Memory) -> Session {
    memory.session(SessionOptions::new(&embedder())).unwrap()
}

fn embed(memory: &Memory, question: &str) -> Vec<String> {
    embed_with(&session_of(memory), &embedder(), question, toy_vector)
}

fn found(memory: &Memory, question: &str) -> Vec<String> {
    memory.search(question).unwrap().results.into_iter().map(|hit| hit.excerpt).collect()
}

fn with_notes() -> TestMemory {
    let fx = TestMemory::new();
    NOTES.into_iter().for_each(|note| drop(fx.save(note)));
    fx
}

#[test]
fn a_search_a_tool_and_a_brief_find_a_note_in_other_words() {
    let (fx, question) = (with_notes(), "Can we ship before the weekend?");
    assert_eq!(found(&fx.memory, question), [""; 0]);
    embed(&fx.memory, question);
    assert_eq!(found(&fx.memory, question), [NOTES[0]]);
    assert_eq!(fx.session(reading()).excerpts(question), [NOTES[0]]);
    let brief = recalled(&fx.memory, question);
    assert!(brief.contains(NOTES[0]) && !brief.contains(NOTES[1]));

    let after_trace = format!("{}\n{question}", stack_trace());
    let other = fx.reopen();
    assert!(embed(&other, &after_trace).iter().all(|text| !NOTES.contains(&&**text)), "the notes' vectors are stored");
    assert!(recalled(&other, &after_trace).contains(NOTES[0]));
    embed(&other, "Tidy the garden shed");
    assert_eq!(
        (found(&other, "Tidy the garden shed"), recalled(&other, "Tidy the garden shed")),
        (vec![], String::new())
    );
}

#[test]
fn a_contradiction_in_other_words_is_offered_as_similar() {
    let (fx, new) = (with_notes(), "Releases are fine right up to the weekend");
    embed(&fx.memory, new);
    let similar = fx.memory.remember(new).unwrap().similar;
    assert_eq!(similar.iter().map(|note| &*note.title).collect::<Vec<_>>(), [NOTES[0]]);
}

#[test]
fn a_long_note_is_found_by_one_part_and_shows_that_part() {
    let fx = with_notes();
    let filler: String = (0..90).map(|number| format!("Shelf {number} holds old ledgers.\r\n")).collect();
    fx.save(format!("{filler}The hoist is serviced each spring. {filler}"));
    assert!(embed(&fx.memory, "crane").len() > 20);
    assert!(found(&fx.memory, "crane")[0].contains("serviced each spring"));
    assert!(recalled(&fx.memory, "crane").contains("serviced each spring"));
}

#[test]
fn a_note_with_no_vector_and_a_journal_entry_are_found_by_their_words() {
    let fx = with_notes();
    embed(&fx.memory, "rollout checklist");
    fx.save("The rollout checklist is in the wiki");
    fx.memory.journal(JournalRequest::new("Shortened the checklist")).unwrap();
    let hits = found(&fx.memory, "rollout checklist");
    assert!(hits.len() == 3 && hits[..2].iter().any(|hit| hit.contains("wiki")), "{hits:?}");
    assert!(recalled(&fx.memory, "rollout checklist").contains("wiki"));
}

#[test]
fn an_embedder_is_given_only_what_its_session_may_see() {
    let fx = with_notes();
    fx.save(RememberRequest::new("The local budget").sensitivity(Sensitivity::Local));
    fx.save(RememberRequest::new("The private diary").sensitivity(Sensitivity::Private));
    fx.memory.forget(fx.memory.remember("The forgotten plan").unwrap().uid).unwrap();
    rewrite(&fx.save("The edited key"), |text| format!("{text}{}", token()));
    let given = embed(&fx.memory, &format!("Is {} valid?", token())).join("\n");
    assert!(NOTES.iter().all(|note| given.contains(note)) && given.contains("valid"));
    assert!(
        ["budget", "diary", "forgotten", "edited", &token()].iter().all(|hidden| !given.contains(hidden)),
        "{given}"
    );

    let session = session_of(&fx.memory);
    assert_eq!(code(session.request_vectors("crane", &Destination::opaque("another"))), ErrorCode::Denied);
    session.revoke();
    assert_eq!(code(session.request_vectors("crane", &embedder())), ErrorCode::Denied);

    fx.save("A note that waits");
    let off = EditConfigRequest::new([Edit::set(["memory", "enabled"], false)]);
    fx.memory.edit_config(off).unwrap();
    assert_eq!(embed(&fx.memory, "crane"), ["crane"]);
}

#[test]
fn no_piece_of_a_credential_reaches_an_embedder() {
    let (fx, value) = (with_notes(), "Zx81kQp0vLm3Tt9w");
    let cut_before_the_host = format!("{}postgres://app:{value}@db.example/shop\nWhy?", "word ".repeat(73));
    for prompt in [
        format!("{}\npassword:\n  {value}", "word ".repeat(90)),
        format!("The staging password is {value}, so why does the login fail?"),
        cut_before_the_host.replace("postgres", "myxpostgresql"),
        cut_before_the_host,
    ] {
        let given = embed(&fx.memory, &prompt).join("\n");
        assert!(!given.contains(&value[..6]) && given.contains(&prompt[..8]), "{given}");
    }
}

#[test]
fn vectors_that_do_not_fit_are_refused_and_the_request_stays_open() {
    let fx = with_notes();
    let session = session_of(&fx.memory);
    let texts = session.request_vectors(VectorsRequest::default(), &embedder()).unwrap();
    let apply = |vectors: Vec<Vec<f32>>| session.apply_vectors(VectorsReply::new(&texts, vectors), &embedder());
    let (good, uneven) = (vec![vec![1.0, 0.0]; 3], vec![vec![1.0], vec![1.0], vec![1.0, 2.0]]);
    for bad in [vec![vec![1.0]], vec![vec![]; 3], vec![vec![f32::NAN]; 3], uneven] {
        assert_eq!(code(apply(bad)), ErrorCode::InvalidInput);
    }
    assert_eq!(code(apply(vec![vec![1.0; 5_000]; 3])), ErrorCode::TooLarge);
    apply(good.clone()).unwrap();
    assert_eq!(code(apply(good)), ErrorCode::NotFound);

    let texts = session.request_vectors("crane", &embedder()).unwrap();
    let other_size = VectorsReply::new(&texts, vec![vec![1.0; 3]; texts.texts().len()]);
    assert!(
        session.apply_vectors(other_size, &embedder()).unwrap_err().to_string().contains("of 2 and of 3 dimensions")
    );
}

#[test]
fn a_model_that_finds_everything_alike_is_held_to_the_same_bars() {
    fn crowded(text: &str) -> Vec<f32> {
        let vector = toy_vector(text);
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        vector.into_iter().map(|value| value / length).chain([1.8]).collect()
    }
    let fx = with_notes();
    for (prompt, notes) in [("Can we ship before the weekend?", 1), ("Tidy the garden shed", 0)] {
        embed_with(&session_of(&fx.memory), &embedder(), prompt, crowded);
        assert_eq!(
            (found(&fx.memory, prompt).len(), recalled(&fx.memory, prompt).matches("ACT-").count()),
            (notes, notes)
        );
    }
}

#[test]
fn an_edited_note_loses_its_old_meaning_and_a_damaged_file_only_costs_work() {
    let fx = with_notes();
    let file = fx.save("The hoist is new");
    embed(&fx.memory, "crane");
    rewrite(&file, |text| text.replace("hoist", "kettle"));
    assert_eq!(found(&fx.memory, "crane"), [""; 0]);
    assert_eq!(embed(&fx.memory, "storage"), ["storage", "The kettle is new"]);

    vector_files(&fx.home()).into_iter().for_each(|(path, bytes)| fs::write(path, &bytes[..bytes.len() - 1]).unwrap());
    let other = fx.reopen();
    assert!(embed(&other, "storage").contains(&NOTES[2].to_owned()));
    assert_eq!(found(&other, "storage"), [NOTES[2]]);
}

#[test]
fn one_note_at_a_time_leaves_few_files() {
    let fx = TestMemory::new();
    for number in 0..40 {
        fx.save(format!("Invoice {number} is paid"));
        assert_eq!(embed(&fx.memory, "").len(), 1);
    }
    assert!(vector_files(&fx.home()).len() <= 4);
    embed(&fx.memory, "bills");
    assert_eq!(fx.memory.search("bills").unwrap().matched_count, 40);
}

/// As it is stored, the vector of the note about the hoist is a run that nothing else has.
fn marked(text: &str) -> Vec<f32> {
    if text.contains("hoist") { vec![1.0; 256] } else { toy_vector(text) }
}

fn has_marked_vector(fx: &TestMemory) -> bool {
    snapshot(&fx.home()).iter().any(|(_, bytes)| bytes.windows(256).any(|run| run == [127; 256]))
}

#[test]
fn an_erase_leaves_no_vector_of_any_model_and_keeps_the_others() {
    let fx = with_notes();
    let uid = fx.memory.remember("The hoist is new").unwrap().uid;
    for to in [embedder(), Destination::opaque("second embedder")] {
        embed_with(&fx.memory.session(SessionOptions::new(&to)).unwrap(), &to, "", marked);
    }
    assert!(has_marked_vector(&fx));
    fx.reopen().forget(ForgetRequest::new(uid).erase(true)).unwrap();
    assert!(!has_marked_vector(&fx));
    fx.save("The hall is booked");
    assert_eq!(embed(&fx.memory, ""), ["The hall is booked"]);
    assert!(!has_marked_vector(&fx));
}

#[test]
fn a_vector_that_comes_back_after_the_erase_is_not_stored() {
    let fx = with_notes();
    let (uid, session) = (fx.memory.remember("The hoist is new").unwrap().uid, session_of(&fx.memory));
    let texts = session.request_vectors(VectorsRequest::default(), &embedder()).unwrap();
    fx.reopen().forget(ForgetRequest::new(uid).erase(true)).unwrap();
    let vectors = texts.texts().iter().map(|text| marked(text)).collect();
    session.apply_vectors(VectorsReply::new(&texts, vectors), &embedder()).unwrap();
    assert!(!has_marked_vector(&fx) && embed(&fx.memory, "").is_empty());
}

#[test]
fn a_deleted_file_and_a_destroyed_memory_leave_no_vector() {
    let fx = with_notes();
    let file = fx.save("The hoist is new");
    embed_with(&session_of(&fx.memory), &embedder(), "", marked);
    fs::remove_file(file).unwrap();
    fx.find("anything");
    assert!(!has_marked_vector(&fx));

    let keyed = Memory::open(MemoryOptions::key("user:1").home(fx.home())).unwrap();
    keyed.remember("The hoist is new").unwrap();
    embed_with(&session_of(&keyed), &embedder(), "", marked);
    assert!(has_marked_vector(&fx));
    keyed.destroy().unwrap();
    assert!(!has_marked_vector(&fx));
}
