//! What `status` and `doctor` say of the hosts.

use super::*;

#[test]
fn a_host_that_is_not_set_up_is_no_problem() {
    let sandbox = Sandbox::new();
    sandbox.put(CLAUDE, "not JSON");
    assert_eq!(sandbox.text(&["doctor"]), "Claude Code: not set up\nhealthy\n");
    assert!(sandbox.text(&["status"]).ends_with("\nClaude Code      not set up\n"));
    let status = sandbox.json(&["status"]);
    assert_eq!((&status["notes"], &status["hosts"][0]["installed"]), (&json!(0), &json!(true)));
    assert_eq!(status["hosts"][0]["setUp"], false);
}

#[test]
fn they_tell_of_the_last_hook_and_a_failed_dream() {
    let sandbox = Sandbox::new();
    sandbox.text(&["setup", "codex"]);
    assert!(sandbox.text(&["status"]).contains("set up; hook has not run yet, and will not until you trust it"));
    sandbox.put("home/hosts/codex.last-hook.json", json!({"at": "2031-04-11T09:30:00Z"}));
    assert_eq!(sandbox.text(&["doctor"]), "Codex: set up; hook last ran 2031-04-11 09:30\nhealthy\n");
    assert_eq!(sandbox.text(&["setup"]), "Codex: already set up\n");

    sandbox.put("home/hosts/codex.last-hook.json", json!({"at": "2031-04-11T09:30:00Z", "failure": "busy"}));
    sandbox.put("home/hosts/codex.last-dream.json", json!({"at": "2031-04-12T10:00:00Z", "failure": "no key"}));
    let line = "set up; hook failed 2031-04-11 09:30: busy; could not dream 2031-04-12 10:00: no key\n";
    assert!(sandbox.text(&["status"]).ends_with(line) && sandbox.text(&["doctor"]).contains(line));
    assert_eq!(sandbox.json(&["doctor"])["hosts"][1]["lastDream"]["failure"], "no key");
}

#[test]
fn they_notice_another_program_or_one_that_is_gone() {
    let sandbox = Sandbox::new();
    let link = sandbox.install("bin/bookie");
    sandbox.text(&["setup", "opencode"]);
    fs::remove_file(&link).unwrap();
    let gone = format!("it runs {}, which is gone\n  fix: Run `bookie setup opencode`.\n1 problem\n", link.display());
    sandbox.bookie(&["doctor"]).assert().code(1).stdout(contains(gone));
    sandbox.bookie(&["--json", "doctor"]).assert().code(1).stdout(contains(r#""healthy":false"#));
    sandbox.put("bin/bookie", "an older one");
    assert!(sandbox.text(&["doctor"]).ends_with("which is not this program\nhealthy\n"));
    sandbox.text(&["setup"]);
    assert_eq!(sandbox.text(&["doctor"]), "OpenCode: set up; hook has not run yet\nhealthy\n");
}

#[test]
fn they_notice_another_home_and_a_lost_hook() {
    let sandbox = Sandbox::new();
    sandbox.text(&["setup", "gemini"]);
    let other = format!("it uses the home {}, which is not this one", sandbox.path("home").display());
    sandbox.bookie(&["doctor"]).env("BOOKIE_HOME", sandbox.path("other")).assert().success().stdout(contains(other));

    fs::rename(sandbox.path("home"), sandbox.path("moved")).unwrap();
    let status = sandbox.bookie(&["status"]).env("BOOKIE_HOME", sandbox.path("moved")).assert();
    status.success().stdout(contains("home, which is gone: run `bookie setup gemini`"));

    fs::rename(sandbox.path("moved"), sandbox.path("home")).unwrap();
    sandbox.change(GEMINI, |settings| settings["hooks"] = json!({}));
    sandbox.bookie(&["doctor"]).assert().code(1).stdout(contains("settings.json has lost Bookie's hooks"));
}
