//! A team's vault, attached to a memory.

use std::fs;

use bookie_core::*;
use serde_json::json;

use crate::fixture::{code, holds, rewrite, snapshot};
use crate::global_notes::{global, scopes};
use crate::session_fixture::{AsModel, assert_refused, kept, model, reading, saving};
use crate::upkeep_fixture::{brief, log, standing};
use crate::vault_fixture::{PROJECT, TestVault};

const ROOT: &str = "notes/vault";
const TUESDAYS: &str = "Deploys go out on Tuesdays after the standup";

impl TestVault {
    fn memory_of(&self, folder: &str) -> Memory {
        Memory::open(MemoryOptions::folder(self.outside(folder)).home(self.outside("home")).time_zone("UTC")).unwrap()
    }

    fn decide(&self, title: &str, state: &str) -> Added {
        self.vault.add(AddRequest::new(RecordType::Decision, title).state(state).project(PROJECT)).unwrap()
    }
}

fn attached() -> (TestVault, Memory) {
    let fx = TestVault::new();
    let memory = fx.memory_of("repo");
    memory.attach(AttachRequest::new(ROOT)).unwrap();
    (fx, memory)
}

fn prompt(session: &Session, text: &str) -> Briefing {
    session.observe(ConversationEvent::new(EventKind::Prompt).prompt(text), &model())
}

#[test]
fn a_vault_in_the_repository_is_pointed_out_and_shown_only_once_it_is_attached() {
    let fx = TestVault::new();
    let (memory, decision) = (fx.memory_of("repo"), fx.decide(TUESDAYS, "accepted"));
    let session = memory.session(reading()).unwrap();
    assert_eq!(memory.teams().unwrap().unattached, [fx.vault.root().to_str().unwrap()]);
    assert_eq!((scopes(&memory, "deploys"), session.excerpts("deploys")), (vec![], vec![]));

    assert_eq!(memory.attach(AttachRequest::new(ROOT)).unwrap().records, 1);
    assert_eq!(memory.teams().unwrap().unattached, [""; 0]);
    let found = session.ask("search", json!({ "query": "deploys" }));
    assert!(found.text().contains(r#""scope":"team","type":"Decision""#) && found.text().contains("accepted"));
    assert_eq!(session.get("read", json!({ "id": decision.uid }))["untrusted"], true);
    assert_eq!(memory.read(&decision.uid).unwrap().file.unwrap(), fx.file(&decision.path).to_str().unwrap());

    fx.memory_of("repo").detach(DetachRequest::new(ROOT)).unwrap();
    assert_eq!((kept(&session, &[&found]), session.excerpts("deploys")), (vec![false], vec![]));
    assert_eq!(code(memory.detach(DetachRequest::new(ROOT))), ErrorCode::NotFound);
}

#[test]
fn only_the_projects_open_records_are_shown_and_none_passes_for_the_owners() {
    let fx = TestVault::new();
    fx.replace("bookie.yaml", "- public", "- public\n      - local");
    let other = fx.vault.add(AddRequest::new(RecordType::Project, "Crane elsewhere")).unwrap();
    let add = |title: &str, project: &str, class: &str| {
        fx.vault.add(AddRequest::new(RecordType::Document, title).project(project).sensitivity(class)).unwrap()
    };
    let hidden = [
        add("Crane of another", &other.path, "internal"),
        add("Crane private", PROJECT, "private"),
        add("Crane local", PROJECT, "local"),
        add("Crane page", PROJECT, "internal"),
    ];
    fx.set(&hidden[3].path, "bookie.role", "memory").unwrap();
    add("Crane public", PROJECT, "public");
    let answer = fx.vault.add(AddRequest::new(RecordType::Activity, "Crane answer").project(PROJECT)).unwrap();
    fx.replace(&answer.path, "bookie:\n", "bookie:\n  role: answer\n");
    let memory = fx.memory_of("repo");
    assert!(memory.attach(AttachRequest::new(ROOT)).unwrap_err().to_string().contains(&other.path));
    memory.attach(AttachRequest::new(ROOT).project(PROJECT)).unwrap();

    let session = memory.session(reading().classes(["internal", "local"])).unwrap();
    let mut seen = session.excerpts("crane");
    seen.sort();
    assert_eq!((seen, scopes(&memory, "crane").len()), (vec!["Crane answer".into(), "Crane public".into()], 2));
    assert_eq!(session.get("read", json!({ "id": answer.uid })).get("choice"), None);
    hidden.iter().for_each(|it| assert_refused(&session.ask("read", json!({ "id": it.uid })), "no record"));
    assert_eq!(memory.session(reading().classes(["local"])).unwrap().excerpts("crane"), [""; 0]);
}

#[test]
fn notes_that_disagree_are_shown_with_scope_date_and_state_the_newer_first() {
    let (fx, memory) = attached();
    fx.decide(TUESDAYS, "accepted");
    fx.decide("Deploys go out on Sundays", "rejected");
    let stale = fx.decide("Deploys go out at night", "proposed");
    fx.set(&stale.path, "stale_after", "2001-01-01").unwrap();
    fx.set(&stale.path, "status", "deprecated").unwrap();
    memory.remember(RememberRequest::new("Deploys go out on Thursdays").at("2031-05-01")).unwrap();
    let recalled = brief(&memory, "When do deploys go out?").recalled().to_owned();
    let places = [
        "- 2031-05-01 [folder] Deploys go out on Thursdays",
        "- 2031-04-11 [team, accepted Decision] Deploys go out on Tuesdays",
        "[team, rejected Decision] Deploys go out on Sundays",
        "[team, proposed Decision, deprecated, expired] Deploys go out at night",
    ];
    let places = places.map(|line| recalled.find(line).unwrap_or_else(|| panic!("no {line} in {recalled}")));
    assert!(places[0] < places[1]);
    assert!(brief(&memory, BriefRequest::default().titles(true)).standing().contains("rejected Decision"));
}

#[test]
fn a_conversation_is_told_of_a_decision_that_arrives_and_of_what_becomes_of_it() {
    let (fx, memory) = attached();
    let session = memory.session(reading()).unwrap();
    assert_eq!(prompt(&session, "When do deploys go out?").text(), "");
    let decision = fx.decide(TUESDAYS, "proposed");
    assert!(prompt(&session, "When do deploys go out?").text().contains("[team, proposed Decision]"));
    assert_eq!(prompt(&session, "When do deploys go out?").text(), "");
    fx.set(&decision.path, "bookie.state", "rejected").unwrap();
    assert!(prompt(&session, "thanks").text().contains("[team, rejected Decision]"));
    fx.decide("Lint with Biome", "accepted");
    assert!(prompt(&session, "fix the build").text().contains("[team, accepted Decision] Lint with Biome"));
    assert_eq!(prompt(&session, "fix the build").text(), "");
    let manifest = fx.text("bookie.yaml");
    fx.remove("bookie.yaml");
    assert_eq!(prompt(&session, "thanks").text(), "", "what is out of reach was not withdrawn");
    fx.put("bookie.yaml", manifest);
    fx.remove(&decision.path);
    assert!(prompt(&session, "thanks").text().contains(&format!("{} was withdrawn", decision.uid)));
}

#[test]
fn forgetting_a_teams_record_hides_it_for_the_owner_alone() {
    let (fx, memory) = attached();
    let (decision, task) = (fx.decide(TUESDAYS, "accepted"), fx.add(RecordType::Task, "Deploy the kiln"));
    // Vaults that are written by hand number each type from 1.
    fx.replace(&task, &fx.vault.read(&task).unwrap().info.uid, &decision.uid.replace("DSN", "TSK"));
    log(&memory, TUESDAYS);
    let (before, session) = (snapshot(fx.vault.root()), memory.session(saving()).unwrap());
    let found = session.ask("read", json!({ "id": decision.uid }));
    assert_eq!(session.get("forget", json!({ "id": decision.uid }))["status"], "forgotten");

    assert_eq!((session.excerpts("deploy"), kept(&session, &[&found])), (vec!["Deploy the kiln".into()], vec![false]));
    assert_eq!(standing(&fx.memory_of("repo")), "");
    assert_refused(&session.ask("remember", json!({ "summary": TUESDAYS })), "forgotten on purpose");
    assert_eq!(memory.forget(&decision.uid).unwrap().status, ControlStatus::AlreadyForgotten);
    assert_eq!(code(memory.forget(ForgetRequest::new(&decision.uid).erase(true))), ErrorCode::InvalidInput);
    assert_eq!(code(memory.edit(EditRequest::new(&decision.uid).pinned(true))), ErrorCode::InvalidInput);
    let correction = json!({ "summary": "No", "replaces": decision.uid.replace("DSN", "TSK") });
    assert_refused(&session.ask("remember", correction), "never a team's");
    assert_eq!(fx.vault.search("tuesdays").unwrap().results.len(), 1);

    memory.detach(DetachRequest::new(ROOT)).unwrap();
    memory.attach(AttachRequest::new(ROOT)).unwrap();
    assert_eq!(memory.read(&decision.uid).unwrap().standing, Standing::Forgotten);
    assert_eq!(memory.restore(&decision.uid).unwrap().status, ControlStatus::Restored);
    assert!(standing(&memory).contains(TUESDAYS) && session.excerpts("tuesdays").len() == 2);
    assert_eq!(snapshot(fx.vault.root()), before);
}

#[test]
fn what_a_team_forgets_hides_nothing_of_the_owners() {
    let (fx, memory) = attached();
    let note = memory.remember(TUESDAYS).unwrap();
    log(&memory, TUESDAYS);
    memory.share(&note.uid).unwrap();
    fx.vault.forget(&note.uid).unwrap();
    assert_eq!(memory.session(reading()).unwrap().excerpts("tuesdays").len(), 2);
}

#[test]
fn a_shared_note_and_its_copy_count_as_one() {
    let (fx, memory) = attached();
    let session = memory.session(saving().session_id("chat-7")).unwrap();
    let uid =
        session.get("remember", json!({ "summary": TUESDAYS, "tags": ["ops"] }))["uid"].as_str().unwrap().to_owned();
    assert!(prompt(&session, "deploys").text().contains(TUESDAYS));
    let shared = memory.share(&uid[..12]).unwrap();
    fx.assert_valid();
    assert_eq!((&shared.uid, memory.share(&uid).unwrap().status), (&uid, SaveStatus::AlreadySaved));
    assert!(!holds(fx.vault.root(), "chat-7") && fx.vault.read(&uid).unwrap().info.tags == ["ops"]);
    assert_eq!(scopes(&memory, "deploys"), [("folder".into(), TUESDAYS.into())]);
    assert_eq!(
        [memory.search("deploys").unwrap().results[0].info.shared, memory.read(&uid).unwrap().info.shared],
        [Some(true); 2]
    );
    assert_eq!((scopes(&memory, SearchRequest::recent()).len(), session.excerpts("deploys").len()), (1, 1));
    assert_eq!(brief(&memory, BriefRequest::new("deploys").titles(true)).standing().matches(TUESDAYS).count(), 1);
    assert_eq!(prompt(&session, "deploys").text(), "");

    memory.edit(EditRequest::new(&uid).pinned(true)).unwrap();
    assert_eq!((standing(&memory).matches(TUESDAYS).count(), scopes(&memory, "deploys").len()), (1, 1));
    memory.forget(&uid).unwrap();
    assert_eq!(session.excerpts("deploys"), [""; 0]);
    memory.restore(&uid).unwrap();

    let fridays = AddRequest::new(RecordType::Activity, "Deploys moved to Fridays").supersedes(&uid);
    fx.vault.add(fridays).unwrap();
    assert_eq!(scopes(&memory, "deploys").len(), 2, "a pin outlasts the team's correction");
    memory.edit(EditRequest::new(&uid).pinned(false)).unwrap();
    assert_eq!(scopes(&memory, "deploys"), [("team".into(), "Deploys moved to Fridays".into())]);
    assert!(prompt(&session, "thanks").text().contains(&format!("Replaces {uid}: 2031-04-11 [team] Deploys moved")));
    memory.detach(DetachRequest::new(ROOT)).unwrap();
    assert_eq!(scopes(&memory, "deploys"), [("folder".into(), TUESDAYS.into())]);
}

#[test]
fn sharing_a_correction_corrects_the_teams_copy_and_an_erase_names_it() {
    let (fx, memory) = attached();
    let old = memory.remember(global(TUESDAYS)).unwrap();
    memory.share(&old.uid).unwrap();
    let new = memory.edit(EditRequest::new(&old.uid).text("Deploys go out on Fridays")).unwrap();
    assert_eq!(scopes(&memory, "deploys").len(), 2);
    let file = memory.share(&new.uid).unwrap().file;
    fx.assert_valid();
    assert_eq!(scopes(&memory, "deploys"), [("global".into(), "Deploys go out on Fridays".into())]);

    assert_eq!(memory.forget(ForgetRequest::new(&new.uid).erase(true)).unwrap().elsewhere, [file]);
    let session = memory.session(reading()).unwrap();
    assert_eq!(session.excerpts("deploys"), [""; 0]);
    assert_refused(&session.ask("read", json!({ "id": old.uid })), "no record");
}

#[test]
fn a_copy_that_the_team_has_reworded_is_shown_beside_the_owners_note() {
    let (fx, memory) = attached();
    let uid = memory.remember(TUESDAYS).unwrap().uid;
    let file = memory.share(&uid).unwrap().file;
    rewrite(file.as_ref(), |text| text.replace("Tuesdays", "Fridays"));
    let recalled = brief(&memory, "deploys").recalled().to_owned();
    assert!(
        recalled.contains(&format!("[folder] {TUESDAYS}")) && recalled.contains("[team] Deploys go out on Fridays")
    );
    assert_eq!(memory.read(&uid).unwrap().body_text.trim(), TUESDAYS);
    memory.edit(EditRequest::new(&uid).text(fx.vault.read(&uid).unwrap().body_text)).unwrap();
    assert_eq!(scopes(&memory, "deploys").len(), 1);
}

#[test]
fn what_the_owner_takes_back_does_not_return_through_the_teams_copy() {
    let ways: [fn(&Memory, &str); 4] = [
        |memory, uid| drop(memory.edit(EditRequest::new(uid).sensitivity(Sensitivity::Local)).unwrap()),
        |memory, uid| drop(memory.edit(EditRequest::new(uid).text("Never").sensitivity(Sensitivity::Private)).unwrap()),
        |memory, uid| drop(memory.forget(memory.edit(EditRequest::new(uid).text("Never")).unwrap().uid).unwrap()),
        |memory, uid| drop(memory.forget(ForgetRequest::new(uid).erase(true)).unwrap()),
    ];
    for (way, is_global) in ways.into_iter().flat_map(|way| [(way, false), (way, true)]) {
        let (_fx, memory) = attached();
        let uid = memory.remember(RememberRequest::new(TUESDAYS).global(is_global)).unwrap().uid;
        // With other words the team's copy is a hit of its own.
        rewrite(memory.share(&uid).unwrap().file.as_ref(), |text| text + "It is the rule.\n");
        let session = memory.session(reading()).unwrap();
        let found = session.ask("search", json!({ "query": "rule" }));
        assert_eq!(memory.about("standup").unwrap().passages.len(), 1);
        assert!(found.text().contains("team") && kept(&session, &[&found]) == [true]);
        way(&memory, &uid);
        assert_eq!((session.excerpts("deploys"), kept(&session, &[&found])), (vec![], vec![false]));
        assert_refused(&session.ask("read", json!({ "id": uid })), "no record");
        assert!(!brief(&memory, BriefRequest::new("deploys").titles(true)).standing().contains("Deploys"));
    }
}

#[test]
fn what_may_not_be_shared_is_refused_and_nothing_is_written() {
    let (fx, memory) = attached();
    let save = |request: RememberRequest| memory.remember(request).unwrap().uid;
    let forgotten = save("Gone".into());
    memory.forget(&forgotten).unwrap();
    let refused = [
        (save(RememberRequest::new("Mine").sensitivity(Sensitivity::Local)), ErrorCode::Denied),
        (save(RememberRequest::new("Secret").sensitivity(Sensitivity::Private)), ErrorCode::Denied),
        (save(RememberRequest::new("Asked").open_choice("Which room?")), ErrorCode::Conflict),
        (save("See [the code](src/main.rs)".into()), ErrorCode::InvalidInput),
        (forgotten, ErrorCode::Conflict),
        (fx.decide(TUESDAYS, "accepted").uid, ErrorCode::InvalidInput),
    ];
    let before = snapshot(fx.vault.root());
    refused.into_iter().for_each(|(uid, expected)| assert_eq!(code(memory.share(&uid)), expected, "{uid}"));
    assert_eq!(snapshot(fx.vault.root()), before);

    let second = Vault::init(InitOptions::new(fx.outside("company")).home(fx.outside("home"))).unwrap();
    memory.attach(AttachRequest::new(second.root())).unwrap();
    let uid = save("Plain".into());
    assert_eq!(code(memory.share(&uid)), ErrorCode::InvalidInput);
    memory.share(ShareRequest::new(&uid).to(second.root())).unwrap();
    memory.share(ShareRequest::new(&uid).to(ROOT)).unwrap();
    assert_eq!(scopes(&memory, "plain").len(), 1);
}

#[test]
fn each_worktree_sees_its_own_branch() {
    let (fx, memory) = attached();
    memory.edit_config(EditConfigRequest::new([Edit::set(["memory", "scope"], "repository")])).unwrap();
    fx.commit();
    fx.git("worktree add -q ../branch");
    fx.decide(TUESDAYS, "accepted");
    let branch = fx.open(&fx.outside("branch/notes/vault")).unwrap();
    branch.add(AddRequest::new(RecordType::Decision, "Deploys stop in August")).unwrap();
    assert_eq!(scopes(&fx.memory_of("repo/notes"), "deploys"), [("team".into(), TUESDAYS.into())]);
    assert_eq!(scopes(&fx.memory_of("branch/notes"), "deploys"), [("team".into(), "Deploys stop in August".into())]);
}

#[test]
fn a_vault_in_trouble_costs_only_its_own_hits_and_the_owner_is_told() {
    const MERGE: &str = "<<<<<<< HEAD\nTuesdays\n=======\nFridays\n>>>>>>> main\n";
    type Cause = fn(&TestVault, &str);
    let troubles: [(&str, Cause); 7] = [
        ("cannot be opened", |fx, _| fs::remove_dir_all(fx.vault.root()).unwrap()),
        ("MANIFEST", |fx, _| fx.append("bookie.yaml", MERGE)),
        ("bookie-recall.json", |fx, _| fx.put("bookie-recall.json", MERGE)),
        ("its Project", |fx, _| fx.put(PROJECT, MERGE)),
        ("middle of a merge", |fx, record| fx.append(record, MERGE)),
        ("middle of a merge", |fx, record| fx.replace(record, "title:", &format!("{MERGE}title:"))),
        ("another vault", |fx, _| fx.replace("bookie.yaml", "VLT-0", "VLT-1")),
    ];
    for (words, cause) in troubles {
        let (fx, memory) = attached();
        memory.remember("Deploys need a green build").unwrap();
        memory.remember(global("Deploys are never done by hand")).unwrap();
        let ask = |session: &Session| (session.excerpts("deploys"), prompt(session, "deploys").text().to_owned());
        let without = ask(&memory.session(reading()).unwrap());
        cause(&fx, &fx.decide(TUESDAYS, "accepted").path);

        let session = memory.session(reading()).unwrap();
        assert_eq!(ask(&session), without, "{words}");
        assert!(session.status().last_failure.is_none());
        let told = [
            session.status().warnings.concat(),
            prompt(&memory.session(reading()).unwrap(), "hello").warnings().concat(),
            memory.search("deploys").unwrap().warnings.concat(),
            memory.teams().unwrap().attached[0].problem.clone().unwrap_or_default(),
            memory.doctor(DoctorRequest::default()).unwrap().problems[0].message.clone(),
        ];
        assert!(told.iter().all(|text| text.contains(words)), "{words}: {told:#?}");
        assert_eq!(prompt(&session, "again").warnings(), [""; 0]);
        memory.detach(DetachRequest::new(ROOT)).unwrap();
    }
}

#[test]
fn a_large_vault_leaves_the_owners_titles_their_room() {
    let (fx, memory) = attached();
    memory.remember(RememberRequest::new("An old note of mine").at("2001-01-01")).unwrap();
    memory.remember(global("An old preference").at("2001-01-01")).unwrap();
    let first = fx.decide("Filler", "accepted");
    fx.set(&first.path, "bookie.pinned", true).unwrap();
    let text = fx.text(&first.path);
    (0..300).for_each(|it| fx.put(&format!("{it}.md"), text.replace(&first.uid, &format!("DSN-{it:026}"))));
    let opening = brief(&memory, BriefRequest::default().titles(true).max_bytes(2_000)).standing().to_owned();
    assert!(
        ["old note of mine", "old preference", "Filler", "not listed"].iter().all(|it| opening.contains(it)),
        "{opening}"
    );
}

#[cfg(unix)]
#[test]
fn a_repository_cannot_point_a_vault_outside_itself() {
    use std::os::unix::fs::symlink;
    let (fx, memory) = attached();
    fx.decide(TUESDAYS, "accepted");
    let (session, outside) = (memory.session(reading()).unwrap(), fx.outside("outside"));
    assert_eq!(session.excerpts("deploys").len(), 1);
    fs::rename(fx.outside("repo/notes"), &outside).unwrap();
    symlink(&outside, fx.outside("repo/notes")).unwrap();
    assert_eq!(session.excerpts("deploys"), [""; 0]);
    assert!(session.status().warnings[0].contains("through a link"));
    memory.detach(DetachRequest::new(ROOT)).unwrap();

    symlink(outside.join("vault"), fx.outside("repo/team")).unwrap();
    for root in [ROOT, "team", "team/"] {
        assert_eq!(code(memory.attach(AttachRequest::new(root))), ErrorCode::Denied, "{root}");
    }
    assert_eq!(memory.teams().unwrap(), Teams::default());
    let other = fx.memory_of("outside");
    other.remember("Mine alone").unwrap();
    assert_eq!(code(memory.attach(AttachRequest::new(other.vault_path().unwrap()))), ErrorCode::InvalidInput);
    assert_eq!(memory.attach(AttachRequest::new(outside.join("vault"))).unwrap().records, 1);
}

#[test]
fn a_link_keeps_what_is_attached_and_what_was_forgotten_in_it() {
    let (fx, memory) = attached();
    fx.decide("Deploys stop in August", "accepted");
    memory.forget(fx.decide(TUESDAYS, "accepted").uid).unwrap();
    fs::create_dir(fx.outside("annex")).unwrap();
    fx.memory_of("annex").remember("The wheel is here").unwrap();
    memory.link(LinkRequest::new(fx.outside("annex"))).unwrap();
    let annex = fx.memory_of("annex");
    assert_eq!((annex.teams().unwrap(), annex.search("deploys").unwrap().warnings), (Teams::default(), vec![]));

    let theirs = Vault::init(InitOptions::new(fx.outside("annex").join(ROOT)).home(fx.outside("home"))).unwrap();
    theirs.add(AddRequest::new(RecordType::Decision, "Deploys are weekly")).unwrap();
    assert_eq!(scopes(&annex, "deploys"), []);
    annex.attach(AttachRequest::new(ROOT)).unwrap();
    assert_eq!(scopes(&annex, "deploys"), [("team".into(), "Deploys are weekly".into())]);
    assert_eq!(scopes(&memory, "deploys"), [("team".into(), "Deploys stop in August".into())]);
}
