use std::fs::{self, File};
use std::path::Path;
use std::time::UNIX_EPOCH;

use bookie_core::*;

use crate::fixture::*;
use crate::vault_fixture::TestVault;

const LEFTOVER: &str = ".bookie-00000000-0000-4000-8000-000000000000.tmp";

fn fix() -> DoctorRequest {
    DoctorRequest::default().fix(true)
}

fn summary(checkup: &Checkup) -> Vec<(&str, Option<usize>, Repair)> {
    let name = |problem| Path::new::<String>(problem).file_name().unwrap().to_str().unwrap();
    let mut rows: Vec<_> = checkup.problems.iter().map(|it| (name(&it.file), it.line, it.repair)).collect();
    rows.sort_by_key(|row| row.0);
    rows
}

#[test]
fn a_sound_or_missing_memory_is_healthy_and_stays_untouched() {
    let fx = TestMemory::new();
    assert!(fx.memory.doctor(fix()).unwrap().problems.is_empty() && !fx.home().exists());
    let note = fx.save("See [the plan](docs/plan.md)");
    rewrite(&note, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(fx.memory.doctor(fix()).unwrap().problems, []);
}

#[cfg(unix)]
#[test]
fn each_bad_file_is_named_with_its_line_and_never_changed() {
    let fx = TestMemory::new();
    let private = fx.save(RememberRequest::new("Badge number").sensitivity(Sensitivity::Private));
    let hidden = private.with_file_name("private.md");
    fs::rename(private, &hidden).unwrap();
    rewrite(&hidden, |text| text.replace("status: stable", "status: done"));
    let leaky = fx.file("/leaky.md");
    fs::rename(fx.save("Deploy notes"), &leaky).unwrap();
    rewrite(&leaky, |text| text + &token());
    let last_line = fs::read_to_string(&leaky).unwrap().lines().count();
    fs::write(fx.file("/torn.md"), "---\ntype: Activity\ntitle: Step: two\n---\n").unwrap();
    fs::write(fx.file("/jottings.md"), "Buy clay\n").unwrap();
    std::os::unix::fs::symlink(&leaky, fx.file("/alias.md")).unwrap();
    fs::write(fx.file("/../dream-state.json"), "{").unwrap();
    fx.configure("[memory\n");
    let before = snapshot(&fx.home());

    let checkup = fx.memory.doctor(fix()).unwrap();
    let expected = [
        ("alias.md", None),
        ("config.toml", None),
        ("dream-state.json", None),
        ("jottings.md", Some(1)),
        ("leaky.md", Some(last_line)),
        ("private.md", Some(4)),
        ("torn.md", Some(3)),
    ];
    assert_eq!(summary(&checkup), expected.map(|(name, line)| (name, line, Repair::Manual)));
    let text = format!("{checkup:?}");
    assert!(!checkup.healthy && text.contains("bookie import") && !text.contains(&token()));
    assert_eq!(snapshot(&fx.home()), before);
}

#[test]
fn what_holds_nothing_of_the_owner_is_mended_on_request() {
    let fx = TestMemory::new();
    fx.memory.forget(fx.memory.remember("An old plan").unwrap().uid).unwrap();
    fs::remove_file(fx.file("/.bookie-recall-initialized")).unwrap();
    fs::write(fx.file("/../memory.json"), "").unwrap();
    fs::write(fx.file("/projects").join(LEFTOVER), "half a note").unwrap();
    let (old_draft, new_draft) = (fx.home().join("memories").join(LEFTOVER), fx.home().join(LEFTOVER));
    fs::create_dir(&old_draft).unwrap();
    set_modified(&old_draft, UNIX_EPOCH);
    fs::write(&new_draft, "").unwrap();

    let names = [LEFTOVER, LEFTOVER, ".bookie-recall-initialized", "memory.json"];
    for (request, repair) in [(DoctorRequest::default(), Repair::Fixable), (fix(), Repair::Fixed)] {
        let checkup = fx.memory.doctor(request).unwrap();
        assert_eq!(summary(&checkup), names.map(|name| (name, None, repair)));
        assert_eq!(checkup.healthy, repair == Repair::Fixed);
    }
    assert_eq!(fx.memory.doctor(fix()).unwrap().problems, []);
    assert!(fx.find("plan").is_empty() && new_draft.exists());

    fs::write(fx.file("/bookie-recall.json"), "{\n").unwrap();
    assert_eq!(summary(&fx.memory.doctor(fix()).unwrap()), [("bookie-recall.json", None, Repair::Manual)]);
    assert_eq!(code(fx.memory.search("plan")), ErrorCode::InvalidState);
}

#[test]
fn only_a_dead_writers_lock_is_cleared() {
    let fx = TestVault::filled();
    let (lock, host) = (fx.file(".bookie-write.lock"), gethostname::gethostname());
    let theirs = format!(r#"{{"schema":1,"token":"t","pid":1,"host":{host:?},"startedAt":"2031-01-01T00:00:00Z"}}"#);
    let repairs = || fx.vault.doctor(fix()).unwrap().problems.iter().map(|it| it.repair).collect::<Vec<_>>();

    fs::write(&lock, &theirs).unwrap();
    assert_eq!((repairs(), lock.exists()), (vec![Repair::Manual], true));
    fs::write(&lock, theirs.replace('}', r#","osLock":1}"#)).unwrap();
    let writer = File::open(&lock).unwrap();
    writer.lock().unwrap();
    assert_eq!((repairs(), lock.exists()), (vec![], true));
    drop(writer);
    assert_eq!((repairs(), lock.exists()), (vec![Repair::Fixed], false));
}
