//! Changing one's mind: short ids, edits, pins, tags, classes and unlinking.

use std::fs;

use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, code, holds, rewrite, snapshot, token};
use crate::global_notes::global;
use crate::session_fixture::{AsModel, assert_refused, reading, saving};
use crate::upkeep_fixture::{brief, log, standing};

const KILN: &str = "The kiln cools overnight before anyone opens its door";

fn tags(names: &[&str]) -> Vec<String> {
    names.iter().map(ToString::to_string).collect()
}

#[test]
fn six_characters_name_a_record_if_they_start_no_other_that_the_asker_sees() {
    let fx = TestMemory::new();
    let notes = [
        (RememberRequest::new("First"), "ACT-1ABCDE0"),
        (global("Second"), "ACT-1ABCDF0"),
        (RememberRequest::new("Hidden").sensitivity(Sensitivity::Local), "ACT-1ABCDE1"),
    ];
    for (request, start) in notes {
        let note = fx.memory.read(fx.memory.remember(request).unwrap().uid).unwrap();
        rewrite(note.file.unwrap().as_ref(), |text| text.replace(&note.info.uid, &format!("{start:0<30}")));
    }
    let title = |id: &str| fx.memory.read(id).map(|note| note.info.title).map_err(|error| error.code());
    assert_eq!(["ACT-1ABCDE0", "act-1abcdf", "1abcdf"].map(|id| title(id).unwrap()), ["First", "Second", "Second"]);
    let refused = ["ACT-1ABCD", "ACT-1ABCDE", "DSN-1ABCDF", "1ABCD", "ACT-1"].map(|id| title(id).unwrap_err());
    use ErrorCode::{Ambiguous, InvalidInput, NotFound};
    assert_eq!(refused, [Ambiguous, Ambiguous, NotFound, InvalidInput, InvalidInput]);

    let session = fx.session(saving());
    assert_eq!(session.get("read", json!({ "id": "ACT-1ABCDE" }))["text"], "First");
    assert_refused(&session.ask("forget", json!({ "id": "ACT-1ABCD" })), "more than one");
    fx.memory.remember(RememberRequest::new("Third").replaces("1ABCDF")).unwrap();
    log(&fx.memory, KILN);
    let line = &fx.memory.lines().unwrap().passages[0].id;
    assert_eq!(&fx.memory.forget(line[..9].to_lowercase()).unwrap().uid, line);
}

#[test]
fn a_pin_and_tags_make_no_version_and_keep_the_date_the_conversation_and_the_answer() {
    let fx = TestMemory::new();
    let then = fx.at("2031-03-01T10:00:00Z");
    let asked = json!({ "summary": KILN, "openChoice": "Which shelf?", "tags": ["clay"] });
    let question = then.session(saving().session_id("chat-7")).unwrap().get("remember", asked);
    let question = question["uid"].as_str().unwrap();
    let change = |id: &str| EditRequest::new(id).pinned(true).add_tags(tags(&["heat"])).remove_tags(tags(&["clay"]));
    let files = snapshot(&fx.memory.vault_path().unwrap()).len();
    assert_eq!(fx.memory.edit(change(question)).unwrap().uid, question);
    let after = fx.memory.read(question).unwrap();
    assert_eq!((after.info.pinned, &*after.info.at), (true, "2031-03-01T10:00:00.000Z"));
    assert_eq!(
        (after.info.tags, &after.frontmatter["bookie"]["session_id"]),
        (tags(&["open-choice", "heat"]), &json!("chat-7"))
    );
    assert_eq!(
        (snapshot(&fx.memory.vault_path().unwrap()).len(), fx.memory.choices().unwrap().choices.len()),
        (files, 1)
    );
    assert_eq!(fx.memory.edit(change(question)).unwrap().status, SaveStatus::AlreadySaved);

    let answer = then.answer(AnswerRequest::new(&question[..10], "The top one")).unwrap().uid;
    assert_eq!(fx.memory.edit(EditRequest::new(&answer).pinned(false)).unwrap().uid, answer);
    assert!(standing(&fx.memory).is_empty() && fx.find("shelf")[0].contains("Answer: The top one"));
    fx.memory.edit(EditRequest::new(&answer).text("The kiln cools for a day")).unwrap();
    assert!(
        fx.find("shelf")[0].starts_with("The kiln cools for a day") && fx.find("shelf")[0].ends_with("The top one")
    );
    assert_eq!(code(fx.memory.edit(EditRequest::new(&answer).pinned(true))), ErrorCode::Conflict);
    fx.assert_valid();
}

#[test]
fn new_words_make_a_correction_that_keeps_all_else() {
    let fx = TestMemory::new();
    let request = RememberRequest::new(KILN).title("Cooling").tags(["clay"]).at("2030-02-03T00:00:00Z");
    let old = fx.memory.remember(request.pinned(true).sensitivity(Sensitivity::Local)).unwrap().uid;
    let same = fx.memory.edit(EditRequest::new(&old).text(format!("\u{feff}{KILN}\r\n"))).unwrap();
    assert_eq!((same.status, &same.uid), (SaveStatus::AlreadySaved, &old));
    let before = snapshot(&fx.memory.vault_path().unwrap());
    assert_eq!(code(fx.memory.edit(EditRequest::new(&old).text(" "))), ErrorCode::InvalidInput);
    assert_eq!(code(fx.memory.edit(EditRequest::new(&old).text(token()))), ErrorCode::SecretDetected);
    assert_eq!(code(fx.memory.edit(EditRequest::new(&old).text("Late").revision("sha256:0"))), ErrorCode::Conflict);
    assert_eq!(snapshot(&fx.memory.vault_path().unwrap()), before);

    let new = fx.memory.edit(EditRequest::new(&old).text("It cools for a day").host("my-agent")).unwrap().uid;
    let WholeRecord { info, replaces, frontmatter, .. } = fx.memory.read(new).unwrap();
    assert_eq!(
        (&*info.title, &*info.at, info.pinned, info.tags),
        ("Cooling", "2030-02-03T00:00:00.000Z", true, tags(&["clay"]))
    );
    assert_eq!((info.sensitivity.value.as_deref(), replaces), (Some("local"), Some(old)));
    assert_eq!(frontmatter["bookie"]["host"], "my-agent");

    let plain = fx.memory.remember("The room is 4").unwrap().uid;
    let moved = fx.memory.edit(EditRequest::new(plain).text("The room is 5")).unwrap().uid;
    assert_eq!(fx.memory.read(moved).unwrap().info.title, "The room is 5");
}

#[test]
fn a_narrower_class_takes_the_text_from_every_route_and_a_wider_one_gives_it_back() {
    let fx = TestMemory::new();
    let uid = fx.memory.remember(RememberRequest::new(KILN).pinned(true)).unwrap().uid;
    fx.memory.remember(RememberRequest::new(KILN).title("A copy")).unwrap();
    log(&fx.memory, KILN);
    let class = |class| assert_eq!(fx.memory.edit(EditRequest::new(&uid).sensitivity(class)).unwrap().uid, uid);
    for narrower in [Sensitivity::Local, Sensitivity::Private] {
        class(narrower);
        assert_eq!((standing(&fx.memory), fx.session(reading()).excerpts("kiln")), (String::new(), vec![]));
    }
    assert_eq!(fx.session(reading().classes(["internal", "local"])).excerpts("kiln"), [""; 0]);
    class(Sensitivity::Internal);
    assert_eq!(standing(&fx.memory).matches(KILN).count(), 2);

    let alone = fx.memory.remember("Glaze with nightjar feathers").unwrap().uid;
    assert!(fx.find("nightjar").len() == 1 && holds(&fx.home().join("cache"), "nightjar"));
    fx.memory.edit(EditRequest::new(alone).sensitivity(Sensitivity::Private)).unwrap();
    assert!(!holds(&fx.home().join("cache"), "nightjar"));
}

#[test]
fn a_page_is_edited_unless_it_has_changed_since_it_was_read() {
    let fx = TestMemory::new();
    let edit = |text: &str| EditRequest::new("MEMORY.md").text(text);
    let page = fx.memory.edit(edit("- Cone 6")).unwrap().uid;
    let revision = fx.memory.read("MEMORY.md").unwrap().info.source.source_hash;
    fx.memory.edit(EditRequest::new(&page).text("- Cone 8").revision(&revision)).unwrap();
    assert_eq!(code(fx.memory.edit(edit("- Cone 10").revision(revision))), ErrorCode::Conflict);
    assert_eq!(code(fx.memory.edit(edit("- Cone 10").pinned(true))), ErrorCode::InvalidInput);
    assert_eq!(fx.memory.edit(edit("- Cone 8\r\n")).unwrap().status, SaveStatus::AlreadySaved);
    assert_eq!(fx.memory_text(), "- Cone 8\n");
}

#[test]
fn since_and_before_are_days_in_the_users_zone() {
    let fx = TestMemory::new();
    let memory = Memory::open(fx.options().time_zone("Asia/Tokyo")).unwrap();
    for day in 10..13 {
        memory.remember(RememberRequest::new(format!("Kiln {day}")).at(format!("2031-04-{day}T00:30"))).unwrap();
    }
    let filters = Filters::default().since("2031-04-11").before("2031-04-12");
    for request in [SearchRequest::new("kiln"), SearchRequest::recent()] {
        let found = memory.search(request.filters(filters.clone())).unwrap();
        assert_eq!((found.matched_count, &*found.results[0].excerpt), (1, "Kiln 11"));
    }
    let error = memory.search(SearchRequest::recent().filters(Filters::default().since("soon"))).unwrap_err();
    assert!(error.to_string().starts_with("since is not a time"));
}

#[test]
fn of_two_close_notes_the_newer_comes_first() {
    let fx = TestMemory::new();
    for (day, at) in [("Thursdays", "2031-04-12"), ("Tuesdays", "2031-04-10")] {
        fx.save(RememberRequest::new(format!("Deploys go out on {day}")).at(at));
        fx.save(RememberRequest::new(format!("Backups run on {day}")).at(at).pinned(true));
    }
    let [plain, titled] = [false, true].map(|titles| brief(&fx.memory, BriefRequest::new("deploys").titles(titles)));
    for text in [plain.recalled(), plain.standing(), titled.standing().split_once("## Notes by title").unwrap().1] {
        assert!(text.find("Thursdays").unwrap() < text.find("Tuesdays").unwrap(), "{text}");
    }
}

#[test]
fn a_note_records_its_host_whatever_that_calls_itself() {
    let fx = TestMemory::new();
    let recorded = |name: &str| {
        let session = fx.session(saving().host(HostAbilities::default().name(name)));
        let saved = session.get("remember", json!({ "summary": format!("Note {}", name.len()) }));
        fx.memory.read(saved["uid"].as_str().unwrap()).unwrap().frontmatter["bookie"].get("host").cloned()
    };
    assert_eq!([recorded("my\nagent"), recorded(&token())], [Some(json!("my agent")), None]);
    assert_eq!(recorded(&"x".repeat(9_000)), Some(json!("x".repeat(64))));
}

#[test]
fn an_unlinked_folder_starts_empty_and_the_others_keep_the_memory() {
    let fx = TestMemory::new();
    fs::create_dir(fx.scratch.path().join("project/.git")).unwrap();
    fs::write(fx.scratch.path().join("project/.git/HEAD"), "ref: refs/heads/main\n").unwrap();
    let [inner, annex, shed] = ["project/inner", "annex", "shed"].map(|name| fx.other_folder(name));
    let folder = |name| fx.scratch.path().join(name);
    fx.save(KILN);
    inner.remember("The wheel is here").unwrap();
    annex.link(LinkRequest::new(folder("project/inner"))).unwrap();
    inner.share_related(ShareRelatedRequest::new(true)).unwrap();
    fx.configure("[memory]\nscope = \"repository\"\n");
    let counts =
        || [&fx.memory, &inner, &annex].map(|memory| memory.search(SearchRequest::recent()).unwrap().matched_count);
    assert_eq!(counts(), [2, 2, 2]);

    let of = |name| UnlinkRequest::default().folder(folder(name));
    for refused in [fx.memory.unlink(UnlinkRequest::default()), inner.unlink(of("shed")), shed.unlink(of("annex"))] {
        assert_eq!(code(refused), ErrorCode::NotFound);
    }
    inner.unlink(UnlinkRequest::default()).unwrap();
    assert_eq!((counts(), inner.related().unwrap()), ([2, 0, 2], None));
    let unlinked = fx.memory.unlink(of("annex")).unwrap();
    assert_eq!(counts(), [2, 0, 0]);
    assert_eq!(annex.import(ImportRequest::new(unlinked.vault_path)).unwrap().added, 2);
    assert!(fx.memory.doctor(DoctorRequest::default()).unwrap().healthy);
}

#[test]
fn a_derived_title_has_no_markup_and_one_that_has_is_still_the_same_note() {
    let fx = TestMemory::new();
    for (text, title) in [
        ("```sh\nrm build/*.o src/*.o\n```", "rm build/*.o src/*.o"),
        ("> - **Fire** the `kiln` [slowly](https://example.com)\nand cool it", "Fire the kiln slowly"),
        ("__init__.py is empty", "__init__.py is empty"),
    ] {
        assert_eq!(fx.memory.read(fx.memory.remember(text).unwrap().uid).unwrap().info.title, title);
    }
    // As Bookie 0.1.0 titled it.
    let old = fx.memory.remember(RememberRequest::new("Use `pnpm` here").title("Use `pnpm` here")).unwrap();
    assert_eq!(fx.memory.remember("Use `pnpm` here").unwrap().uid, old.uid);
    assert_eq!(fx.memory.edit(EditRequest::new(&old.uid).text("Use `pnpm` here")).unwrap().uid, old.uid);
    let new = fx.memory.edit(EditRequest::new(&old.uid).text("Use `yarn` here")).unwrap();
    assert_eq!(fx.memory.read(new.uid).unwrap().info.title, "Use yarn here");
}
