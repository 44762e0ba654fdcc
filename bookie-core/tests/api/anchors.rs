//! Notes that know their code. tests/scenarios/anchors.json has each kind of change to a file.

use std::fs;
use std::path::PathBuf;

use bookie_core::*;
use serde_json::json;

use crate::fixture::{code, holds, rewrite, snapshot};
use crate::session_fixture::*;
use crate::vault_fixture::TestVault;

const ROUND: &str = "export function roundCents(amount) {\n  return Math.round(amount * 100) / 100;\n}\n";
const TAX: &str =
    "export function taxOf(amount) {\n  return roundCents(amount * 0.2);\n}\nexport const CURRENCY = 'EUR';\n";
const NOTE: &str = "roundCents in billing.ts rounds half up";

struct Shop {
    fx: TestVault,
    memory: Memory,
}

impl Shop {
    fn new() -> Self {
        let fx = TestVault::new();
        let shop = Self { memory: Memory::open(options(&fx)).unwrap(), fx };
        shop.write("src/billing.ts", &[ROUND, TAX].concat());
        shop.commit();
        shop
    }

    fn path(&self, file: &str) -> PathBuf {
        self.fx.outside("repo").join(file)
    }

    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    fn commit(&self) {
        self.fx.commit();
    }

    fn save(&self, request: impl Into<RememberRequest>) -> String {
        self.memory.remember(request).unwrap().uid
    }

    /// Changes a note's file by hand.
    fn rewrite(&self, uid: &str, change: impl FnOnce(String) -> String) {
        rewrite(self.memory.read(uid).unwrap().file.unwrap().as_ref(), change);
    }

    /// As 0.1.0 would have saved it.
    fn save_unanchored(&self, text: &str) -> String {
        let uid = self.save(RememberRequest::new("To be replaced").title("Old"));
        self.rewrite(&uid, |source| source.replace("To be replaced", text));
        uid
    }

    /// Each anchor's path and state, and then the doubt.
    fn state(&self, uid: &str) -> String {
        let RecordInfo { files, doubt, .. } = self.memory.read(uid).unwrap().info;
        files.iter().map(|file| format!("{} {}", file.path, file.state)).chain(doubt).collect::<Vec<_>>().join(" | ")
    }

    fn session(&self) -> Session {
        self.memory.session(saving().cwd(self.path(""))).unwrap()
    }
}

fn options(fx: &TestVault) -> MemoryOptions {
    MemoryOptions::folder(fx.outside("repo")).home(fx.outside("home")).time_zone("UTC")
}

fn on(session: &Session, kind: EventKind, file: &str) -> String {
    session.observe(ConversationEvent::new(kind).files([file.into()]), &model()).text().to_owned()
}

fn prompt(session: &Session, text: &str) -> String {
    session.observe(ConversationEvent::new(EventKind::Prompt).prompt(text), &model()).text().to_owned()
}

#[test]
fn a_call_that_stays_behind_does_not_stand_for_a_definition_and_one_that_moved_is_followed() {
    let shop = Shop::new();
    shop.write("src/mock.ts", ROUND);
    shop.commit();
    let uid = shop.save(NOTE);
    shop.write("src/billing.ts", TAX);
    assert_eq!(shop.state(&uid), "src/billing.ts changed | changed: src/billing.ts has lost `roundCents`");
    shop.write("lib/money.ts", ROUND);
    assert_eq!(shop.state(&uid), "src/billing.ts moved | moved: `roundCents` went from src/billing.ts to lib/money.ts");
    shop.memory.confirm(&uid).unwrap();
    assert_eq!(shop.state(&uid), "lib/money.ts current");
}

#[test]
fn flags_values_and_quoted_words_are_names_and_prose_is_not() {
    let shop = Shop::new();
    let source = "const retries = 3;\nflag('--dry-run'); // amount\nfail('Card was declined');\n";
    shop.write("cli.js", source);
    let uid = shop.save("In cli.js, --dry-run skips the amount, `retries = 3`, and it says \"Card was declined\"");
    for (from, to, lost) in [
        ("--dry-run", "--dry", "`--dry-run`"),
        ("= 3", "= 5", "`retries = 3`"),
        ("was declined", "failed", "`Card was declined`"),
        ("amount", "sum", "cli.js current"),
    ] {
        shop.write("cli.js", &source.replace(from, to));
        assert!(shop.state(&uid).ends_with(lost), "{}", shop.state(&uid));
    }
}

#[test]
fn a_file_that_was_new_at_the_save_is_followed_through_two_moves() {
    let shop = Shop::new();
    shop.write("src/cart.ts", "export const items = [];\nexport const limit = 9;\n");
    let uid = shop.save("cart.ts holds nine things");
    for step in ["add .", "mv src/cart.ts src/basket.ts", "mv src/basket.ts bag.ts"] {
        shop.fx.git(step);
        shop.commit();
    }
    assert_eq!(shop.state(&uid), "src/cart.ts moved | moved: src/cart.ts is now bag.ts");
}

#[test]
fn a_folder_is_an_anchor_for_every_file_below_it_and_can_move() {
    let shop = Shop::new();
    let uid = shop.save(RememberRequest::new("Money is in cents").files(["./src"]));
    shop.save(NOTE);
    assert!(on(&shop.session(), EventKind::Read, "src/deep/new.ts").contains("in cents"));
    assert_eq!(on(&shop.session(), EventKind::Read, "srcs/new.ts"), "");
    shop.fx.git("mv src app");
    assert_eq!(shop.state(&uid), "src/ moved | moved: src/ is now app/");
    assert_eq!(on(&shop.session(), EventKind::Read, "app/billing.ts").matches("(ACT-").count(), 2);
}

#[test]
fn paths_start_from_the_askers_folder_or_the_top_however_they_are_spelled() {
    let shop = Shop::new();
    let below = Memory::open(MemoryOptions::folder(shop.path("src")).home(shop.fx.outside("home"))).unwrap();
    let absolute = shop.path("src/billing.ts");
    for given in ["billing.ts", "src/billing.ts", "..\\src\\billing.ts", absolute.to_str().unwrap()] {
        let saved = below.remember(RememberRequest::new(format!("Note {}", given.len())).files([given])).unwrap();
        assert_eq!(below.read(saved.uid).unwrap().info.files[0].path, "src/billing.ts", "{given}");
    }
    assert_eq!(below.search("billing.ts").unwrap().results.len(), 4);
    let with_file = || RememberRequest::new("Cents").files(["src/billing.ts"]);
    let keyed = Memory::open(MemoryOptions::key("a").home(shop.fx.outside("home"))).unwrap();
    assert_eq!(code(keyed.remember(with_file())), ErrorCode::InvalidInput);
    assert_eq!(code(shop.memory.remember(with_file().global(true))), ErrorCode::InvalidInput);
    assert_eq!(code(shop.memory.remember(with_file().files(["src"; 33]))), ErrorCode::TooLarge);
    assert_eq!(shop.state(&shop.save(RememberRequest::new(NOTE).global(true))), "");
}

#[test]
fn an_older_note_is_anchored_by_its_text_without_a_change_to_its_file() {
    let shop = Shop::new();
    let uid = shop.save_unanchored("roundCents in billing.ts, unlike Node.js and absent.ts, rounds half up");
    let before = snapshot(&shop.memory.vault_path().unwrap());
    assert_eq!(shop.state(&uid), "src/billing.ts current");
    shop.fx.git("mv src/billing.ts src/payments.ts");
    let later = Memory::open(options(&shop.fx)).unwrap().session(saving().cwd(shop.path(""))).unwrap();
    assert!(on(&later, EventKind::Read, "src/payments.ts").contains("[moved: src/billing.ts is now src/payments.ts]"));
    assert_eq!(snapshot(&shop.memory.vault_path().unwrap()), before);

    fs::remove_file(shop.path("src/payments.ts")).unwrap();
    shop.memory.confirm(&uid).unwrap();
    assert_eq!(shop.state(&uid), "");
}

#[test]
fn an_erase_leaves_no_anchor_in_the_home() {
    let shop = Shop::new();
    let uids = [shop.save(NOTE), shop.save_unanchored("billing.ts has roundCents")];
    assert!(uids.iter().all(|uid| shop.state(uid) == "src/billing.ts current"));
    for uid in uids {
        shop.memory.forget(ForgetRequest::new(uid).erase(true)).unwrap();
    }
    assert!(!holds(&shop.fx.outside("home"), "roundCents") && !holds(&shop.fx.outside("home"), "billing"));
}

#[test]
fn a_shared_note_keeps_its_anchors_and_expiry_and_is_the_teams_to_confirm() {
    let shop = Shop::new();
    shop.memory.attach(AttachRequest::new("notes/vault")).unwrap();
    let uid =
        shop.save(RememberRequest::new("`roundCents` rounds half up").files(["src/billing.ts"]).expires("2099-01-01"));
    shop.memory.share(&uid).unwrap();
    assert!(shop.fx.vault.validate(ValidateRequest::default()).unwrap().valid);
    assert_eq!(shop.memory.search("rounds").unwrap().results.len(), 1);

    let teammate = Memory::open(options(&shop.fx).home(shop.fx.outside("other"))).unwrap();
    teammate.attach(AttachRequest::new("notes/vault")).unwrap();
    shop.write("src/billing.ts", "");
    let [hit] = &teammate.review().unwrap().results[..] else { panic!() };
    assert_eq!((hit.info.files[0].state, hit.info.stale_after.as_deref()), (FileState::Changed, Some("2099-01-01")));
    assert_eq!(code(teammate.confirm(&uid)), ErrorCode::InvalidInput);
    assert_refused(&teammate.session(saving()).unwrap().ask("confirm", json!({ "id": uid })), "only the team");
}

#[cfg(unix)]
#[test]
fn an_anchor_that_was_written_by_hand_tells_nothing_of_a_hidden_file() {
    let shop = Shop::new();
    shop.write(".gitignore", "*.env\n!open.env\nout/\n");
    shop.write("src/.gitignore", "\u{feff}own.ts\r\n");
    shop.write(".git/info/exclude", "mine.ts\n");
    let hidden = ["a.env", "out/open.env", "src/own.ts", "mine.ts"];
    hidden.iter().chain(&["open.env"]).for_each(|file| shop.write(file, ROUND));
    shop.write("../outside/money.ts", ROUND);
    std::os::unix::fs::symlink("../outside", shop.path("door")).unwrap();
    let uid = shop.save(RememberRequest::new("`roundCents` rounds").files(["open.env"]));
    fs::remove_file(shop.path("open.env")).unwrap();
    let mut last = "open.env";
    for path in hidden.into_iter().chain(["door/money.ts", "absent.ts"]) {
        shop.rewrite(&uid, |text| {
            text.replace(std::mem::replace(&mut last, path), path).replace("defines", "mentions")
        });
        assert_eq!(shop.state(&uid), format!("{path} gone | gone: {path}"));
    }
    shop.rewrite(&uid, |text| text.replace(last, "../repo/src/billing.ts"));
    assert_eq!(shop.state(&uid), "");

    let moved = shop.save(NOTE);
    fs::rename(shop.path("src/billing.ts"), shop.path("src/own.ts")).unwrap();
    assert_eq!(shop.state(&moved), "src/billing.ts gone | gone: src/billing.ts");
}

#[test]
fn a_doubtful_note_ranks_lower_on_any_page_and_is_still_found() {
    let shop = Shop::new();
    let save = |at: &str| shop.save(RememberRequest::new("The till rounds half down for cash").at(at));
    let sound = ["2020-01-01", "2021-01-01"].map(save);
    let doubted = shop.save(RememberRequest::new("Rounds half").files(["src/billing.ts"]));
    let at = |offset| {
        let found = shop.memory.search(SearchRequest::new("rounds half").limit(1).offset(offset)).unwrap();
        found.results[0].info.uid.clone()
    };
    assert_eq!(at(0), doubted);
    fs::remove_file(shop.path("src/billing.ts")).unwrap();
    assert!(sound.contains(&at(0)) && sound.contains(&at(1)) && at(0) != at(1));
    assert_eq!(at(2), doubted);
}

#[test]
fn reading_never_confirms_but_a_correction_and_a_repeated_save_do() {
    let shop = Shop::new();
    let uid = shop.save(RememberRequest::new("`roundCents` rounds half up").files(["src/billing.ts"]));
    shop.write("src/billing.ts", "export function toCents() {}\n");
    let session = shop.session();
    session.get("read", json!({ "id": uid }));
    on(&session, EventKind::Edit, "src/billing.ts");
    shop.memory.edit(EditRequest::new(&uid).pinned(true)).unwrap();
    let retitled = shop.memory.edit(EditRequest::new(&uid).title("Rounding")).unwrap().uid;
    assert!(shop.state(&retitled).contains("has lost `roundCents`"));

    let saved =
        session.get("remember", json!({ "summary": "toCents rounds half up", "replaces": retitled, "files": [""] }));
    let corrected = saved["uid"].as_str().unwrap();
    assert_eq!(shop.state(corrected), "src/billing.ts current");
    shop.write("src/billing.ts", "");
    assert!(shop.state(corrected).contains("has lost `toCents`"));

    let plain = shop.save("Cash is rounded");
    assert_eq!(shop.save(RememberRequest::new("Cash is rounded").files(["src"]).expires("2001-01-01")), plain);
    assert_eq!(
        (shop.state(&plain), shop.memory.read(&plain).unwrap().info.expired),
        ("src/ current".into(), Some(true))
    );
    shop.save("Cash is rounded");
    assert_eq!(shop.memory.read(&plain).unwrap().info.stale_after, None);
}

#[test]
fn a_name_that_is_edited_out_of_the_note_no_longer_counts() {
    let shop = Shop::new();
    let uid = shop.save(NOTE);
    shop.write("src/billing.ts", "");
    shop.rewrite(&uid, |text| text.replace("roundCents in", "The code in"));
    assert_eq!(shop.state(&uid), "src/billing.ts current");
}

#[test]
fn a_conversation_is_told_once_when_a_note_that_it_has_falls_into_doubt() {
    let shop = Shop::new();
    shop.save(NOTE);
    let session = shop.session();
    assert!(on(&session, EventKind::Start, "").contains(NOTE));
    shop.write("src/billing.ts", TAX);
    assert_eq!(on(&session, EventKind::Edit, "src/other.ts"), "");
    assert!(
        on(&session, EventKind::Edit, "src/billing.ts").contains("[changed: src/billing.ts has lost `roundCents`]")
    );
    assert_eq!(on(&session, EventKind::Read, "src/billing.ts") + &prompt(&session, "go on"), "");
    shop.fx.git("checkout .");
    let told = prompt(&session, "go on");
    assert!(told.contains("As it stands now") && told.contains(NOTE) && !told.contains("[changed"), "{told}");
    shop.write("src/billing.ts", TAX);
    assert!(on(&shop.session(), EventKind::Start, "").contains("- [changed: "));
}

#[test]
fn a_files_notes_are_few_and_short_and_hidden_ones_take_no_place() {
    let shop = Shop::new();
    let about = |text: String| RememberRequest::new(text).files(["src/billing.ts"]);
    (0..5).for_each(|number| drop(shop.save(about(format!("Rule {number}: {}", "mind the cents. ".repeat(200))))));
    (0..3).for_each(|number| drop(shop.save(about(format!("Hidden {number}")).sensitivity(Sensitivity::Local))));
    shop.memory.forget(shop.save(about("Hidden too".into()))).unwrap();
    let told = on(&shop.session(), EventKind::Read, "src/billing.ts");
    assert!(told.len() <= 2_000 && told.matches("(ACT-").count() == 3 && !told.contains("Hidden"), "{told}");
    let recalled = |prompt| shop.session().brief(prompt, &model()).unwrap().recalled().to_owned();
    assert!(recalled("Please tidy @src/billing.ts:12 and the rest of the folder today").contains("Rule 4"));
    assert_eq!(recalled("Please tidy Node.js"), "");
}

#[test]
fn what_has_expired_or_is_deprecated_is_marked_in_every_part_of_a_brief_and_is_not_similar() {
    let shop = Shop::new();
    let over = |text: &str| RememberRequest::new(text).expires("2001-01-01");
    shop.save(over("Deploys are frozen").pinned(true));
    shop.save(over("Refunds are paused").title("Refunds"));
    shop.save(over("The venue is open").open_choice("Which venue?"));
    let deprecated = shop.save("Parcels go by barge");
    shop.rewrite(&deprecated, |text| text.replace("status: stable", "status: deprecated"));
    let brief = shop.session().brief(BriefRequest::new("Are refunds paused?").titles(true), &model()).unwrap();
    for line in ["[expired] Deploys", "[expired] Refunds", "[expired] Which venue?", "[deprecated] Parcels"] {
        assert!(brief.standing().contains(line), "{line} in {}", brief.standing());
    }
    assert!(brief.recalled().contains("[expired] Refunds"));
    assert_eq!(shop.memory.choices().unwrap().choices[0].expired, Some(true));
    for text in ["Refunds are paused no more", "Parcels go by barge and van"] {
        assert_eq!(shop.memory.remember(text).unwrap().similar, []);
    }
}

#[test]
fn a_note_that_expires_during_a_session_does_not_stay_current() {
    let shop = Shop::new();
    let uid = shop.save(RememberRequest::new("Deploys are frozen").expires("2099-01-01"));
    let (session, talk) = (shop.session(), shop.session());
    let standing = || session.brief(BriefRequest::default().titles(true), &model()).unwrap().standing().to_owned();
    assert!(standing().contains("- Deploys") && prompt(&talk, "hello").contains("- Deploys"));
    shop.rewrite(&uid, |text| text.replace("2099", "2001"));
    assert!(standing().contains("[expired] Deploys") && prompt(&talk, "hello").contains("[expired] Deploys"));
    shop.rewrite(&uid, |text| text.replace("status: stable", "status: deprecated"));
    assert!([standing(), prompt(&talk, "hello")].iter().all(|text| text.contains("[deprecated, expired] Deploys")));

    let edited = shop.memory.edit(EditRequest::new(uid).text("Deploys are free")).unwrap();
    assert_eq!(shop.memory.read(edited.uid).unwrap().info.stale_after, None);
}

#[test]
fn a_model_confirms_only_what_it_may_see_and_change() {
    let shop = Shop::new();
    let over = |text: &str| RememberRequest::new(text).expires("2001-01-01");
    let [own, local, global] =
        [over("Own"), over("Local").sensitivity(Sensitivity::Local), over("Global").global(true)]
            .map(|it| shop.save(it));
    let confirm = |session: Session, id: &str| session.ask("confirm", json!({ "id": id }));
    assert_refused(&confirm(shop.session(), &local), "no record with that id");
    assert_refused(&confirm(shop.session(), &global), "only the user");
    assert_refused(&confirm(shop.memory.session(reading()).unwrap(), &own), "saving is turned off");
    assert_eq!(shop.memory.review().unwrap().results.len(), 3);
    assert!(!confirm(shop.session(), &own).is_error());
    assert_eq!(shop.memory.review().unwrap().results.len(), 2);
    assert_refused(&shop.session().ask("remember", json!({ "summary": "A", "expires": "Friday" })), "expires");
}

#[test]
fn a_search_of_all_folders_judges_each_note_by_its_own_folder() {
    let shop = Shop::new();
    shop.save(NOTE);
    fs::create_dir(shop.fx.outside("elsewhere")).unwrap();
    let elsewhere = Memory::open(MemoryOptions::folder(shop.fx.outside("elsewhere")).home(shop.fx.outside("home")));
    assert_eq!(elsewhere.unwrap().search_all("rounds").unwrap().results[0].info.files[0].state, FileState::Current);
}

#[test]
fn a_repository_that_libgit2_cannot_open_still_has_its_ignore_rules() {
    let shop = Shop::new();
    shop.write(".git/info/exclude", "mine.ts\n");
    shop.write("mine.ts", ROUND);
    shop.write(".git/config", "[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = reftable\n");
    assert_eq!(code(shop.memory.remember(RememberRequest::new("A").files(["mine.ts"]))), ErrorCode::InvalidInput);
    let uid = shop.save(NOTE);
    shop.write("src/billing.ts", "");
    assert!(shop.state(&uid).starts_with("src/billing.ts changed"));
}

#[test]
fn a_correction_keeps_the_expiry_and_the_anchors_unless_it_names_other_files() {
    let shop = Shop::new();
    shop.write("my docs/read me.md", "");
    shop.write("me.md", "");
    let first = shop.save(RememberRequest::new(NOTE).expires("2099-01-01"));
    let second = shop.save(RememberRequest::new("roundCents rounds half down").replaces(first));
    assert_eq!(shop.state(&second), "src/billing.ts current");
    assert_eq!(shop.memory.read(&second).unwrap().info.stale_after.unwrap(), "2099-01-01");
    let third = shop.save(RememberRequest::new("billing.ts has the rule").replaces(second));
    let fourth = shop.save(RememberRequest::new("`my docs/read me.md` has the rule").replaces(third));
    assert_eq!(shop.state(&fourth), "my docs/read me.md current");
}

#[test]
fn a_time_of_expiry_is_the_same_in_every_zone() {
    let fx = TestVault::new();
    let at = |zone: &str, now: &str| Memory::open(options(&fx).time_zone(zone).now(now)).unwrap();
    for zone in ["+14:00", "-11:00"] {
        let request = RememberRequest::new(zone).expires("2031-04-11T10:30:00Z");
        let uid = at(zone, "2031-04-01").remember(request).unwrap().uid;
        let expired = |now| at("UTC", now).read(&uid).unwrap().info.expired;
        assert_eq!((expired("2031-04-11T10:29:00Z"), expired("2031-04-11T10:30:00Z")), (None, Some(true)), "{zone}");
    }
}

#[test]
fn git_ignores_no_tracked_file_and_a_clone_inside_has_its_own_rules() {
    let shop = Shop::new();
    let uid = shop.save(NOTE);
    shop.write(".gitignore", "src/\n");
    assert_eq!(shop.state(&uid), "src/billing.ts current");
    shop.fx.git("init --quiet vendor");
    shop.write("vendor/.git/info/exclude", "local.env\n");
    for (file, is_anchored) in [("vendor/local.env", false), ("src/new.ts", false), ("vendor/lib.ts", true)] {
        shop.write(file, "");
        assert_eq!(shop.memory.remember(RememberRequest::new("A").files([file])).is_ok(), is_anchored, "{file}");
    }
}

#[test]
fn a_deleted_folder_is_not_taken_for_one_with_the_same_boilerplate() {
    let shop = Shop::new();
    shop.write("src/package.json", "{ \"version\": \"1.0.0\" }");
    shop.commit();
    let uid = shop.save(RememberRequest::new("Money is in cents").files(["src"]));
    fs::remove_dir_all(shop.path("src")).unwrap();
    shop.write("charts/package.json", "{ \"version\": \"1.0.0\" }");
    assert_eq!(shop.state(&uid), "src/ gone | gone: src/");
}

#[test]
fn a_conversation_hears_of_a_change_to_a_file_that_had_moved() {
    let shop = Shop::new();
    shop.save(NOTE);
    shop.fx.git("mv src/billing.ts src/pay.ts");
    let session = shop.session();
    assert!(on(&session, EventKind::Read, "src/pay.ts").contains("[moved"));
    shop.write("src/pay.ts", TAX);
    assert!(on(&session, EventKind::Edit, "src/pay.ts").contains("has lost `roundCents`"));
}

#[test]
fn a_check_that_was_remembered_misses_no_later_edit_or_move() {
    let shop = Shop::new();
    shop.write("web/cart.ts", "export function addItem() {}\n");
    shop.commit();
    shop.save(NOTE);
    shop.save(RememberRequest::new("Nobody may call addItem twice").files(["web/cart.ts"]));
    let titles = || shop.session().brief(BriefRequest::new("").titles(true), &model()).unwrap().standing().to_owned();
    // Only the check of a file that is two seconds old is remembered.
    std::thread::sleep(std::time::Duration::from_millis(2_100));
    assert!(!titles().contains('['), "{}", titles());
    assert!(on(&shop.session(), EventKind::Read, "web/cart.ts").contains("addItem"));
    assert!(snapshot(&shop.fx.outside("home")).iter().any(|(file, _)| file.to_string_lossy().ends_with(".stamps")));

    rewrite(&shop.path("src/billing.ts"), |source| source.replace("roundCents", "roundPence"));
    fs::rename(shop.path("web/cart.ts"), shop.path("src/basket.ts")).unwrap();
    for mark in ["[changed: src/billing.ts has lost `roundCents`]", "[moved: web/cart.ts is now src/basket.ts]"] {
        assert!(titles().contains(mark), "{mark} in {}", titles());
    }
    assert!(prompt(&shop.session(), "Tidy src/basket.ts").contains("addItem"));
    assert!(on(&shop.session(), EventKind::Read, "src/basket.ts").contains("addItem"));
}

#[test]
fn ignore_rules_count_whether_the_settings_name_them_outright_or_for_this_repository_alone() {
    for is_conditional in [false, true] {
        let shop = Shop::new();
        let (rules, settings) = (shop.fx.outside("rules"), shop.fx.outside("settings"));
        let excluding = format!("[core]\nexcludesFile = {}\n", rules.display()).replace('\\', "/");
        fs::write(rules, "*.env\n").unwrap();
        fs::write(&settings, &excluding).unwrap();
        let including = format!("[includeIf \"gitdir:repo/\"]\npath = {}\n", settings.display()).replace('\\', "/");
        shop.write("deploy.env", "REGION=eu");
        let save = |text: &str| shop.memory.remember(RememberRequest::new(text).files(["deploy.env"]));
        save("The region is set once").unwrap();
        rewrite(&shop.path(".git/config"), |old| old + if is_conditional { &including } else { &excluding });
        assert_eq!(code(save("The region is in Europe")), ErrorCode::InvalidInput);
    }
}
