//! Notes that the code has outgrown, from the terminal.

use std::fs::{self, File};
use std::io::Write;

use predicates::str::contains;

use crate::Sandbox;
use crate::terminal::read_until;

#[test]
fn the_manuals_example_prints_what_it_shows() {
    let sandbox = Sandbox::new();
    let page = include_str!("../../../docs/code.md");
    let blocks = page.split("```console\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let lines: Vec<&str> = blocks.flat_map(str::lines).collect();
    let script: Vec<&str> = lines.iter().filter_map(|line| line.strip_prefix("$ ")).collect();
    let functions = "export function roundCents(n) { return n; }\nexport function taxOf(n) { return n / 5; }\n";
    fs::create_dir(sandbox.path("project/src")).unwrap();
    fs::write(sandbox.path("project/src/billing.ts"), functions).unwrap();
    sandbox.shell("git init -q; git add -A; git commit -qm Start").success();

    let shown_id = lines.iter().find_map(|line| line.strip_prefix("saved ")).unwrap();
    let id = sandbox.shell(script[0]).success().get_output().stdout.clone();
    let id = str::from_utf8(&id).unwrap().trim().strip_prefix("saved ").unwrap();
    let rest = script[1..].join("\n").replace(&shown_id[..10], &id[..10]);
    let printed = sandbox.shell(&format!("exec 2>&1\n{rest}")).success().get_output().stdout.clone();
    let undated = |line: &str| line.split(' ').filter(|word| !word.starts_with("20")).collect::<Vec<_>>().join(" ");
    let printed: Vec<_> = str::from_utf8(&printed).unwrap().replace(id, shown_id).lines().map(undated).collect();
    let shown: Vec<_> = lines.iter().filter(|line| !line.starts_with("$ ")).skip(1).map(|line| undated(line)).collect();
    assert_eq!(printed, shown);
}

#[test]
fn a_doubt_shows_wherever_the_note_does_and_a_bad_path_is_named() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("project/a\u{202e}.ts"), "").unwrap();
    let uid = sandbox.remember(&["Totals are in cents", "--file", "a\u{202e}.ts", "--expires", "2001-01-01"]);
    assert!(sandbox.text(&["brief", "--file", "a\u{202e}.ts"]).contains("[expired] Totals"));
    fs::remove_file(sandbox.path("project/a\u{202e}.ts")).unwrap();
    let listed = sandbox.text(&["review"]);
    assert!(listed.contains("! gone: a") && !listed.contains('\u{202e}'), "{listed}");
    sandbox.bookie(&["read", &uid]).assert().success().stderr(contains("! expired\n! gone: a"));
    sandbox.bookie(&["doctor"]).assert().success().stderr(contains("1 note may be out of date"));
    sandbox.bookie(&["confirm", &uid, "--file", "b.ts"]).assert().code(1).stderr(contains("b.ts is no file"));
    sandbox.text(&["confirm", &uid, "--expires", "2099-01-01"]);
    assert_eq!(sandbox.json(&["read", &uid])["staleAfter"], "2099-01-01");
}

#[test]
fn on_a_terminal_a_review_confirms_edits_forgets_and_skips() {
    let sandbox = Sandbox::new();
    for text in ["Left alone", "Skipped", "Forgotten", "Edited", "Confirmed"] {
        sandbox.remember(&[text, "--expires", "2001-01-01"]);
    }
    fs::write(sandbox.path("editor"), "echo Rewritten >\"$1\"").unwrap();
    let terminal = rustix_openpty::openpty(None, None).unwrap();
    let (mut screen, user) = (File::from(terminal.controller), || terminal.user.try_clone().unwrap());
    screen.write_all(b"what\nc\ne\nF\n\nq\n").unwrap();
    let mut review = sandbox.process(&["review"]);
    review.env_remove("VISUAL").env("EDITOR", format!("/bin/sh '{}'", sandbox.path("editor").display()));
    let mut child = review.stdin(user()).stdout(user()).stderr(user()).spawn().unwrap();
    assert!(read_until(&mut screen, "5 of 5: Left alone").contains("1 of 5: Confirmed"));
    assert!(child.wait().unwrap().success());

    let titles = |command| {
        let hits = sandbox.json(&[command])["results"].as_array().unwrap().clone();
        hits.iter().map(|hit| hit["title"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(titles("review"), ["Skipped", "Left alone"]);
    assert_eq!(titles("recent"), ["Rewritten", "Confirmed", "Skipped", "Left alone"]);
}
