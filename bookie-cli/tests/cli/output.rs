use predicates::str::contains;

use crate::{Sandbox, THEME};

const HOSTILE: &str = "alarm \u{1b}[2J \u{9b}31m \u{7} \u{7f} \u{202e}txt.exe \u{2066} a\rb";

#[test]
fn stored_text_cannot_act_on_the_terminal() {
    let sandbox = Sandbox::new();
    let uid = sandbox.remember(&[HOSTILE, "--tag", "\u{202e}gat"]);

    for command in [&["search", "alarm"][..], &["recent"], &["read", &uid], &["--json", "read", &uid]] {
        let shown = sandbox.text(command);
        assert!(shown.contains(r"\u001b[2J") && shown.contains(r"\u202etxt.exe"), "{shown:?}");
        assert!(shown.chars().all(|c| c == '\n' || c == ' ' || c.is_ascii_graphic()), "{shown:?}");
    }
}

#[test]
fn json_keeps_the_text_exactly() {
    let sandbox = Sandbox::new();
    let uid = sandbox.remember(&[HOSTILE]);
    assert_eq!(sandbox.json(&["read", &uid])["bodyText"].as_str().unwrap().trim(), HOSTILE);
}

#[test]
fn a_list_shows_the_local_date_and_json_keeps_utc() {
    let sandbox = Sandbox::new();
    // POSIX rules for Tokyo and Honolulu, which need no zone database.
    let (east, west) = ("JST-9", "HST10");
    sandbox.bookie(&["remember", THEME, "--at", "2031-04-11"]).env("TZ", east).assert().success();

    for (zone, day) in [(east, "2031-04-11"), (west, "2031-04-10")] {
        for command in [&["recent"][..], &["search", "maps"]] {
            sandbox.bookie(command).env("TZ", zone).assert().success().stdout(contains(format!("\n  {day}  ")));
        }
    }
    sandbox.bookie(&["--json", "recent"]).env("TZ", east).assert().success().stdout(contains("2031-04-10T15:00:00"));
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let sandbox = Sandbox::new();
    sandbox.remember(&[THEME]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);

    let output = sandbox.process(&["recent"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
