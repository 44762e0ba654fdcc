//! A conversation that is followed by its events, with a new session for each, as a hook has.

use std::fs;
use std::time::{Duration, SystemTime};

use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, code, holds, rewrite, snapshot};
use crate::session_fixture::*;
use crate::upkeep_fixture::log;

const BUDGET: usize = 9_000;

struct Talk<'a> {
    fx: &'a TestMemory,
    id: &'a str,
}

impl Talk<'_> {
    fn session(&self) -> Session {
        let host = HostAbilities::default().wraps_text(true).max_text_bytes(BUDGET);
        let options = saving().host(host).session_id(self.id).keep_conversation(true).cwd("/work/shop");
        self.fx.reopen().session(options).unwrap()
    }

    #[track_caller]
    fn observe(&self, event: ConversationEvent) -> String {
        let session = self.session();
        let text = session.observe(event, &model()).text().to_owned();
        assert!(session.status().last_failure.is_none(), "{:?}", session.status().last_failure);
        assert!(text.len() <= BUDGET && !text.contains("<system-reminder"), "{text}");
        text
    }

    fn on(&self, kind: EventKind) -> String {
        self.observe(ConversationEvent::new(kind))
    }

    fn prompt(&self, prompt: &str) -> String {
        self.observe(ConversationEvent::new(EventKind::Prompt).prompt(prompt))
    }

    fn read(&self, file: &str) -> String {
        self.observe(ConversationEvent::new(EventKind::Read).files([file.into()]))
    }

    /// Whether a turn with these events ends in a request to save.
    fn is_asked_after(&self, kinds: &[EventKind]) -> bool {
        self.prompt("go on");
        kinds.iter().for_each(|&kind| drop(self.on(kind)));
        self.on(EventKind::TurnEnd).contains("bookie_remember")
    }
}

fn titled(title: &str, text: &str) -> RememberRequest {
    RememberRequest::new(text).title(title)
}

#[test]
fn a_note_is_given_once_and_again_after_compaction() {
    let fx = TestMemory::new();
    fx.save(titled("Kiln", "The kiln fires at cone six"));
    fx.save(RememberRequest::new("Glaze is celadon").pinned(true));
    fx.save("Clay is stoneware");
    let talk = Talk { fx: &fx, id: "one" };

    let opening = talk.on(EventKind::Start);
    assert!(
        ["- Kiln (ACT-", "celadon", "stoneware"].iter().all(|text| opening.matches(text).count() == 1),
        "{opening}"
    );
    assert!(!opening.contains("cone six"));
    assert_eq!(talk.prompt("Which glaze?") + &talk.prompt("Which clay?"), "");
    assert!(talk.prompt("How hot is the kiln?").contains("cone six"));
    assert_eq!(talk.prompt("How hot is the kiln?"), "");
    assert!(Talk { fx: &fx, id: "two" }.prompt("How hot is the kiln?").contains("cone six"));

    assert_eq!(talk.on(EventKind::Compaction), "");
    let after = talk.prompt("How hot is the kiln?");
    assert!(after.starts_with(&opening) && after.contains("cone six"), "{after}");
    assert_eq!(talk.prompt("How hot is the kiln?"), "");
}

#[test]
fn a_note_that_was_forgotten_just_before_a_compaction_is_still_withdrawn() {
    let fx = TestMemory::new();
    let (uid, talk) = (fx.memory.remember("Glaze is celadon").unwrap().uid, Talk { fx: &fx, id: "one" });
    talk.on(EventKind::Start);
    fx.memory.forget(&uid).unwrap();
    talk.on(EventKind::Compaction);
    assert!(talk.on(EventKind::Start).contains(&format!("{uid} was withdrawn")));
}

#[test]
fn a_conversation_that_began_with_memory_off_gets_the_brief_with_its_next_prompt() {
    let fx = TestMemory::new();
    fx.save(RememberRequest::new("Glaze is celadon").pinned(true));
    let talk = Talk { fx: &fx, id: "one" };
    fx.configure("[memory]\nenabled = false");
    talk.on(EventKind::Start);
    fx.configure("");
    assert!(talk.prompt("go on").contains("celadon"));
    assert_eq!(talk.prompt("go on"), "");
}

#[test]
fn a_resumed_conversation_gets_only_what_is_new() {
    let fx = TestMemory::new();
    fx.save(RememberRequest::new("Glaze is celadon").pinned(true));
    log(&fx.memory, "Mixed the first glaze");
    let talk = Talk { fx: &fx, id: "one" };
    assert!(talk.on(EventKind::Start).contains("Mixed"));
    assert_eq!(talk.on(EventKind::Start), "");

    log(&fx.memory, "Fired the test tiles");
    let news = talk.on(EventKind::Start);
    assert!(news.contains("test tiles") && !news.contains("Mixed") && !news.contains("celadon"), "{news}");
}

#[test]
fn a_correction_or_a_withdrawal_follows_the_note_once() {
    let fx = TestMemory::new();
    let [cone, glaze, clay, _] =
        ["The kiln fires at cone six", "Glaze is celadon", "Clay is stoneware", "Shelves are pine"]
            .map(|text| fx.memory.remember(text).unwrap());
    let talk = Talk { fx: &fx, id: "one" };
    talk.on(EventKind::Start);

    let middle = fx.memory.remember(RememberRequest::new("The kiln fires at cone eight").replaces(&cone.uid)).unwrap();
    fx.save(RememberRequest::new("The kiln fires at cone ten").replaces(middle.uid));
    fx.memory.forget(&glaze.uid).unwrap();
    rewrite(&fx.file(&clay.path), |text| text.replace("\nClay is stoneware", "\nClay is porcelain"));
    let changes = talk.prompt("How hot is the kiln?");
    assert!(changes.contains(&format!("Replaces {}", cone.uid)) && changes.matches("cone").count() == 1, "{changes}");
    assert!(changes.contains("cone ten") && changes.contains("porcelain") && !changes.contains("pine"), "{changes}");
    assert!(changes.contains(&format!("{} was withdrawn", glaze.uid)) && !changes.contains("celadon"), "{changes}");
    assert_eq!(talk.prompt("How hot is the kiln?"), "");
}

#[test]
fn a_note_that_is_hidden_in_any_way_reads_as_withdrawn() {
    let hidden_by = |hide: &dyn Fn(&TestMemory, &Saved)| {
        let fx = TestMemory::new();
        let (saved, talk) = (fx.memory.remember("Glaze is celadon").unwrap(), Talk { fx: &fx, id: "one" });
        talk.on(EventKind::Start);
        hide(&fx, &saved);
        talk.prompt("Which glaze?").replace(&saved.uid, "UID")
    };
    let forgotten = hidden_by(&|fx, saved| drop(fx.memory.forget(&saved.uid).unwrap()));
    assert!(forgotten.contains("UID was withdrawn"));
    assert_eq!(forgotten, hidden_by(&|fx, saved| fs::remove_file(fx.file(&saved.path)).unwrap()));
    assert_eq!(forgotten, hidden_by(&|fx, saved| drop(fx.memory.forget(ForgetRequest::new(&saved.uid).erase(true)))));
    let local =
        |saved: &Saved| RememberRequest::new("Glaze is tenmoku").replaces(&saved.uid).sensitivity(Sensitivity::Local);
    assert_eq!(forgotten, hidden_by(&|fx, saved| drop(fx.save(local(saved)))));
}

#[test]
fn changes_that_do_not_fit_wait_for_the_next_event() {
    let fx = TestMemory::new();
    let notes: Vec<Saved> =
        (0..12).map(|number| fx.memory.remember(format!("Shelf {number} is pine")).unwrap()).collect();
    let talk = Talk { fx: &fx, id: "one" };
    talk.on(EventKind::Start);
    for (number, old) in notes.iter().enumerate() {
        fx.save(
            RememberRequest::new(format!("Shelf {number} is oak. {}", "Oiled twice. ".repeat(50))).replaces(&old.uid),
        );
    }
    let first = talk.prompt("thanks");
    assert!(first.matches("Replaces").count() < notes.len());
    let all = first + &talk.prompt("shelf oak") + &talk.prompt("thanks") + &talk.prompt("thanks");
    assert!(notes.iter().all(|old| all.matches(&format!("Replaces {}", old.uid)).count() == 1), "{all}");
}

#[test]
fn a_file_calls_up_the_notes_that_name_it_once() {
    let fx = TestMemory::new();
    fx.save("Totals in `src/billing.ts:40` are in cents.");
    fx.save("Never reorder the cases of billing.ts.");
    fx.save("The mock is test/billing.ts");
    fx.save("Billing is written in TS");
    let talk = Talk { fx: &fx, id: "one" };
    assert_eq!(talk.read("src/prebilling.ts"), "");
    let notes = talk.read("src/billing.ts");
    assert!(notes.contains("cents") && notes.contains("reorder") && notes.matches("(ACT-").count() == 2, "{notes}");
    assert_eq!(talk.read("/work/shop/src/billing.ts"), "");
}

#[test]
fn a_save_is_asked_for_after_edits_alone_and_rarely() {
    use EventKind::{Edit, Read, Save, TurnEnd};
    let fx = TestMemory::new();
    let talk = Talk { fx: &fx, id: "one" };
    assert!(!talk.is_asked_after(&[]) && !talk.is_asked_after(&[Read]) && !talk.is_asked_after(&[Edit, Save]));

    // Another process saves, before the edit.
    talk.prompt("go on");
    fx.save("Glaze is celadon");
    talk.on(Edit);
    assert_eq!(talk.on(TurnEnd), "");

    // A save that this model cannot see tells it nothing.
    talk.prompt("go on");
    talk.on(Edit);
    fx.save(RememberRequest::new("The safe is upstairs").sensitivity(Sensitivity::Local));
    let request = talk.on(TurnEnd);
    assert!(request.contains("bookie_remember"));
    assert_eq!(talk.prompt(&request) + &talk.on(Edit) + &talk.on(TurnEnd), "");
    assert_eq!([0; 5].map(|_| talk.is_asked_after(&[Edit])), [false, false, false, false, true]);
}

#[test]
fn a_large_memory_fits_with_its_newest_entries_its_choices_and_a_count() {
    let fx = TestMemory::new();
    fx.save(RememberRequest::new("Two rooms are free").open_choice("Which room?"));
    (0..70).for_each(|number| drop(log(&fx.memory, &format!("Entry {number} {}", "about the kiln ".repeat(14)))));
    (0..300).for_each(|number| drop(fx.save(titled(&format!("Shelf {number}"), "It is pine"))));
    fx.save(RememberRequest::new("The safe is upstairs").sensitivity(Sensitivity::Local));
    let opening = Talk { fx: &fx, id: "one" }.on(EventKind::Start);
    assert!(["Entry 69", "Which room?", "Shelf 299"].iter().all(|text| opening.contains(text)), "{opening}");
    let listed = opening.matches("- Shelf").count();
    assert!(opening.len() > BUDGET - 300 && opening.contains(&format!("[{} older notes", 300 - listed)), "{opening}");

    let session = fx.session(reading());
    assert!(!session.brief("", &model()).unwrap().standing().contains("Shelf"));
    assert!(session.brief(BriefRequest::new("").titles(true), &model()).unwrap().standing().contains("Shelf 299"));
}

#[test]
fn a_model_that_sees_less_is_not_told_what_the_one_before_it_saw() {
    let fx = TestMemory::new();
    fx.save(RememberRequest::new("The safe is upstairs").sensitivity(Sensitivity::Local));
    let wider = fx.session(saving().session_id("one").keep_conversation(true).classes(["internal", "local"]));
    assert!(wider.observe(ConversationEvent::new(EventKind::Start), &model()).text().contains("safe"));
    let talk = Talk { fx: &fx, id: "one" };
    let told = talk.prompt("go on") + &talk.on(EventKind::Compaction) + &talk.on(EventKind::Start);
    assert!(!told.contains("ACT-") && !told.contains("withdrawn"), "{told}");
}

#[test]
fn a_stored_conversation_replays_what_is_still_permitted() {
    let fx = TestMemory::new();
    let uid = fx.memory.remember("Glaze is celadon").unwrap().uid;
    let talk = Talk { fx: &fx, id: "one" };
    let (found, opening) = (talk.session().ask("search", json!({ "query": "glaze" })), talk.on(EventKind::Start));
    let kept = |session: Session| {
        let replay = session.replay(ReplayRequest::new([found.text(), &opening]), &model());
        replay.results.iter().map(|result| result.kept).collect::<Vec<_>>()
    };
    assert_eq!(kept(talk.session()), [true, true]);
    assert_eq!(kept(fx.session(saving().session_id("one"))), [false, false]);
    assert_eq!(kept(fx.session(saving().session_id("one").keep_conversation(true).classes(["local"]))), [false, false]);
    fx.memory.forget(uid).unwrap();
    assert_eq!(kept(talk.session()), [false, false]);
}

#[test]
fn a_conversation_holds_no_text_makes_no_memory_and_expires() {
    let fx = TestMemory::new();
    let (talk, folder) = (Talk { fx: &fx, id: "tenmoku" }, fx.home().join("conversations"));
    assert_eq!(talk.on(EventKind::Start), "");
    assert_eq!(fx.memory.vault_path(), None);
    fx.save("Glaze is celadon");
    assert!(talk.prompt("Which glaze, roughly?").contains("celadon"));
    assert!(["glaze", "celadon", "roughly", "tenmoku"].iter().all(|word| !holds(&folder, word)));

    let (file, _) = snapshot(&folder).pop().unwrap();
    fs::write(&file, "{ torn").unwrap();
    assert!(talk.prompt("Which glaze?").contains("celadon"));
    fs::write(&file, r#"{"version":2}"#).unwrap();
    let session = talk.session();
    assert_eq!(session.observe(ConversationEvent::new(EventKind::Start), &model()).text(), "");
    assert!(session.status().last_failure.unwrap().to_string().contains("upgrade Bookie"));

    let long_ago = SystemTime::now() - Duration::from_secs(31 * 24 * 3_600);
    crate::fixture::set_modified(file.parent().unwrap(), long_ago);
    Talk { fx: &fx, id: "two" }.on(EventKind::Start);
    assert!(!file.exists());
}

#[test]
fn events_at_once_give_a_note_once() {
    let fx = TestMemory::new();
    fx.save("Totals in billing.ts are in cents");
    let read = || Talk { fx: &fx, id: "one" }.read("billing.ts");
    let all: String =
        std::thread::scope(|scope| [0; 6].map(|_| scope.spawn(read)).map(|it| it.join().unwrap()).concat());
    assert_eq!(all.matches("cents").count(), 1);
}

#[test]
fn nothing_is_given_while_memory_is_off_or_to_another_model() {
    let fx = TestMemory::new();
    fx.save("Glaze is celadon");
    let (talk, start) = (Talk { fx: &fx, id: "one" }, ConversationEvent::new(EventKind::Start));
    assert_eq!(talk.session().observe(start, &Destination::opaque("another")).text(), "");
    fx.configure("[memory]\nenabled = false");
    assert_eq!(talk.on(EventKind::Start) + &talk.prompt("Which glaze?"), "");
    assert!(!talk.is_asked_after(&[EventKind::Edit]) && !fx.home().join("conversations").exists());
    assert_eq!(code(fx.memory.session(reading().keep_conversation(true))), ErrorCode::InvalidInput);
}

#[test]
fn forgetting_a_correction_after_the_note_that_it_replaced_withholds_its_lines_too() {
    const NOW: &str = "The spare key lies under the green watering can";
    let fx = TestMemory::new();
    let old = fx.memory.remember("The spare key lies under the blue flowerpot").unwrap().uid;
    let new = fx.memory.remember(RememberRequest::new(NOW).replaces(&old)).unwrap().uid;
    log(&fx.memory, NOW);
    (0..50).for_each(|round| drop(log(&fx.memory, &format!("Round {round}: {}", "swept the yard ".repeat(20)))));
    let [first, second] = ["one", "two"].map(|id| Talk { fx: &fx, id });
    [&first, &second].iter().for_each(|talk| drop(talk.on(EventKind::Start)));

    fx.memory.forget(old).unwrap();
    assert!(first.prompt("Where is the watering can?").contains(&format!("Summary: {NOW}")));
    fx.memory.forget(new).unwrap();
    assert!(!second.prompt("Where is the watering can?").contains("watering"));
}
