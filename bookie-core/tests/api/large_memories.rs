//! Memories so large that their cache is read in part, and that a hook goes by their folders.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bookie_core::*;
use jiff::{SignedDuration, Timestamp};

use crate::fixture::{TestMemory, holds, rewrite, snapshot};
use crate::meaning_fixture::embed_with;
use crate::session_fixture::{model, saving};
use crate::upkeep_fixture::log;

const NOTES: &str = "/projects/workspace/notes";

/// Writes `count` notes into three folders, each with a word of its own.
fn fill(fx: &TestMemory, count: usize, class_of: impl Fn(usize) -> Option<&'static str>) {
    fx.save("The first note makes the vault");
    for (number, class) in (0..count).filter_map(|number| Some((number, class_of(number)?))) {
        let at = Timestamp::UNIX_EPOCH + SignedDuration::from_hours(number as i64);
        let source = format!(
            "---\ntype: Activity\ntitle: Drawer\nstatus: stable\ngenerated:\n  by: process:test\n  at: \"{at}\"\nbookie:\n  \
             profile: \"1.0\"\n  uid: ACT-{number:026}\n  project: /projects/workspace/project.md\n  occurred_at: \"{at}\"\n  \
             sensitivity: {class}\n---\nIt holds the chart{number} of bay {}\n",
            number % 7
        );
        let file = file_of(fx, number);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, source).unwrap();
    }
}

fn file_of(fx: &TestMemory, number: usize) -> PathBuf {
    fx.file(&format!("{NOTES}/shelf{}/drawer{number}.md", number % 3))
}

fn uid(number: usize) -> String {
    format!("ACT-{number:026}")
}

/// Until a file's or a folder's time can be trusted.
fn settle() {
    std::thread::sleep(Duration::from_millis(2_100));
}

fn large() -> TestMemory {
    let fx = TestMemory::new();
    fill(&fx, 1_100, |_| Some("internal"));
    fx
}

/// What a new process gives for one event, `minutes` from now.
fn hook(fx: &TestMemory, event: ConversationEvent, minutes: i64) -> String {
    let now = Timestamp::now() + SignedDuration::from_mins(minutes);
    let memory = Memory::open(fx.options().now(now.to_string())).unwrap();
    let session = memory.session(saving().session_id("one").keep_conversation(true)).unwrap();
    let text = session.observe(event, &model()).text().to_owned();
    assert!(session.status().last_failure.is_none(), "{:?}", session.status().last_failure);
    text
}

fn start(fx: &TestMemory) {
    settle();
    assert!(!hook(fx, ConversationEvent::new(EventKind::Start), 0).is_empty());
}

fn prompt(fx: &TestMemory, prompt: &str, minutes: i64) -> String {
    hook(fx, ConversationEvent::new(EventKind::Prompt).prompt(prompt), minutes)
}

#[test]
fn a_hook_sees_every_change_at_once_but_an_edit_in_place() {
    let fx = large();
    start(&fx);
    rewrite(&file_of(&fx, 0), |text| text.replace("chart0", "sextant"));
    assert_eq!(prompt(&fx, "Where is the sextant?", 9), "");
    assert!(prompt(&fx, "Where is the sextant?", 11).contains("sextant"));

    let ask = |text| prompt(&fx, text, 12);
    settle();
    assert_eq!(ask("go on"), "");
    rewrite(&file_of(&fx, 3), |text| text.replace("chart3", "astrolabe"));
    assert_eq!(ask("Where is the astrolabe?"), "");
    assert_eq!(fx.reopen().search("astrolabe").unwrap().matched_count, 1, "a search sees it");
    assert!(ask("Where is the astrolabe?").contains("astrolabe"), "and then a hook does");

    fx.reopen().remember("The lantern is in the loft").unwrap();
    assert!(ask("Where is the lantern?").contains("loft"));
    assert!(["chart1", "chart2", "chart4", "chart5"].iter().all(|word| ask(word).contains(word)));
    fx.reopen().remember(RememberRequest::new("That chart has moved").replaces(uid(1))).unwrap();
    fx.reopen().forget(uid(2)).unwrap();
    fx.reopen().edit(EditRequest::new(uid(4)).sensitivity(Sensitivity::Private)).unwrap();
    fs::remove_file(file_of(&fx, 5)).unwrap();
    let told = ask("go on");
    assert!(told.contains("has moved") && told.matches("was withdrawn").count() == 3, "{told}");
}

#[test]
fn a_hit_that_was_edited_in_place_is_not_shown_as_it_was_and_ends_the_wait() {
    let fx = large();
    start(&fx);
    rewrite(&file_of(&fx, 6), |text| text.replace("internal", "private"));
    rewrite(&file_of(&fx, 9), |text| text.replace("chart9", "sextant"));
    assert_eq!(prompt(&fx, "chart6", 0), "");
    assert!(prompt(&fx, "Where is the sextant?", 0).contains("sextant"));
}

#[test]
fn the_cache_names_no_private_file_and_a_hook_still_withholds_what_one_says() {
    let fx = large();
    const TEXT: &str = "The spare wombat key lies under the blue flowerpot";
    let narrowed = fx.memory.remember(TEXT).unwrap();
    log(&fx.memory, "Oiled the flowerpot shelf");
    log(&fx.memory, TEXT);
    let later = |number| format!("Swept the yard on round {number}, {}", "and the lane behind it ".repeat(15));
    (0..50).for_each(|number| drop(log(&fx.memory, &later(number))));
    fx.memory.edit(EditRequest::new(narrowed.uid).sensitivity(Sensitivity::Private)).unwrap();
    let hidden = fx.file(&format!("{NOTES}/numbat/quokka.md"));
    fs::create_dir(hidden.parent().unwrap()).unwrap();
    fs::rename(file_of(&fx, 0), &hidden).unwrap();
    rewrite(&hidden, |text| text.replace("internal", "private"));
    start(&fx);

    fs::remove_dir_all(fx.home().join("cache/withheld-v1")).ok();
    let told = prompt(&fx, "What about the flowerpot?", 0);
    assert!(told.contains("Oiled") && !told.contains("wombat"), "{told}");
    assert_eq!(prompt(&fx, "Where is the spare wombat key?", 0), "", "with what the last hook has cached");
    let cache = fx.home().join("cache");
    assert!(holds(&cache, "drawer1.md") && !["numbat", "quokka", "spare-wombat"].iter().any(|it| holds(&cache, it)));

    // The folder has no name in the cache, and is not passed over for that.
    fs::write(hidden.with_extension("new"), fs::read_to_string(&hidden).unwrap().replace("private", "internal"))
        .unwrap();
    fs::rename(hidden.with_extension("new"), &hidden).unwrap();
    assert!(prompt(&fx, "chart0", 0).contains("chart0"));
}

fn largest_file(folder: &Path) -> (PathBuf, Vec<u8>) {
    snapshot(folder).into_iter().max_by_key(|(_, bytes)| bytes.len()).unwrap()
}

#[test]
fn damage_anywhere_in_a_large_cache_file_changes_no_result() {
    let fx = large();
    start(&fx);
    let cache = fx.home().join("cache");
    let answers = |memory: &Memory| ["chart7 bay", "drawer"].map(|query| memory.search(query).unwrap());
    let expected = answers(&fx.memory);
    for eighth in 0..8 {
        let (open, (file, mut bytes)) = (fx.reopen(), largest_file(&cache));
        assert!(bytes.len() > 256 << 10, "it is read whole");
        open.search("lamp").unwrap();
        let size = bytes.len() / 8;
        bytes[eighth * size..][..size].iter_mut().step_by(64).for_each(|byte| *byte ^= 1);
        fs::write(&file, &bytes).unwrap();
        let word = format!("chart{}", 100 + eighth);
        assert!(prompt(&fx, &word, 0).contains(&word), "a hook, eighth {eighth}");
        assert_eq!((answers(&open), answers(&fx.reopen())), (expected.clone(), expected.clone()), "eighth {eighth}");
        assert!(!file.exists());
    }
    let open = fx.reopen();
    open.search("lamp").unwrap();
    fs::remove_dir_all(&cache).unwrap();
    assert_eq!(answers(&open), expected);
}

/// Texts that differ a little get vectors that do, in every dimension.
fn smooth_vector(text: &str) -> Vec<f32> {
    let mut vector = vec![0.0; 128];
    for pair in text.as_bytes().windows(3) {
        let mut rng = fastrand::Rng::with_seed(pair.iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte)));
        let weight = if pair.iter().any(u8::is_ascii_digit) { 3.0 } else { 1.0 };
        vector.iter_mut().for_each(|value| *value += weight * (rng.f32() - 0.5));
    }
    vector
}

#[test]
fn the_shortlist_of_vectors_finds_the_closest_note_and_hidden_ones_take_no_place_in_it() {
    let found = |has_hidden: bool| {
        let fx = TestMemory::new();
        fill(&fx, 4_400, |number| if number % 2 == 0 { Some("internal") } else { has_hidden.then_some("local") });
        fs::remove_file(fx.file(&fx.memory.search("vault").unwrap().results[0].info.source.path)).unwrap();
        let sees_all = fx.memory.session(saving().classes(["internal", "local"])).unwrap();
        let session = fx.memory.session(saving()).unwrap();
        ["art1234 o", "art2468 o", "rt40"].map(|query| {
            [&sees_all, &session].iter().for_each(|it| drop(embed_with(it, &model(), query, smooth_vector)));
            session.call("bookie_search", serde_json::json!({ "query": query }), &model()).text().to_owned()
        })
    };
    let alone = found(false);
    assert!(alone[0].contains("chart1234 ") && alone[1].contains("chart2468 "), "{alone:?}");
    assert_eq!(alone, found(true));
}
