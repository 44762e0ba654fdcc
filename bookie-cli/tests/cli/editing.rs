//! Changing a note from the terminal.

use std::fs;

use assert_cmd::assert::Assert;
use predicates::str::contains;

use crate::erase::answering;
use crate::{Sandbox, THEME, token};

/// Runs `edit` with an editor that runs `script` on the file.
fn in_editor(sandbox: &Sandbox, args: &[&str], script: &str) -> Assert {
    fs::write(sandbox.path("my editor"), script).unwrap();
    let editor = format!("/bin/sh '{}'", sandbox.path("my editor").display());
    let mut command = sandbox.bookie(&[&["edit"], args].concat());
    command.env_remove("VISUAL").env("EDITOR", editor).env("TMPDIR", sandbox.path("sibling")).assert()
}

#[test]
fn a_note_is_changed_by_the_start_of_its_id() {
    let sandbox = Sandbox::new();
    let uid = sandbox.remember(&[THEME, "--tag", "plans", "--at", "2031-04-11"]);
    assert_eq!(sandbox.text(&["pin", &uid[..8]]), format!("pinned {uid}\n"));
    assert_eq!(sandbox.text(&["pin", &uid[..8]]), format!("unchanged {uid}\n"));
    sandbox.text(&["edit", &uid[4..10], "--tag", "art", "--untag", "plans", "--class", "local"]);
    assert!(sandbox.text(&["search", "theme", "--tag", "art"]).ends_with(&format!("{uid}  pinned  local  #art\n")));
    assert_eq!(sandbox.text(&["search", "theme", "--tag", "plans"]), "");
    assert_eq!(sandbox.text(&["recent", "--since", "2031-04-12"]), "");
    assert_eq!(sandbox.text(&["unpin", &uid]), format!("unpinned {uid}\n"));
    sandbox.bookie(&["edit", &uid, "--pinn"]).assert().code(2);
    sandbox.bookie(&["edit", &uid, "--global", "Everywhere"]).assert().code(2);
    let new = sandbox.json(&["edit", &uid, "The theme is bridges"])["uid"].as_str().unwrap().to_owned();
    assert!(sandbox.text(&["recent", "--before", "2031-04-12"]).starts_with("The theme is bridges\n"));
    assert!(sandbox.text(&["read", &new]).contains("host: bookie-cli"));
}

#[test]
fn the_editor_gets_the_text_and_what_cannot_be_saved_is_kept() {
    let sandbox = Sandbox::new();
    let (uid, drafts) = (sandbox.remember(&[THEME]), || fs::read_dir(sandbox.path("sibling")).unwrap().count());
    sandbox
        .bookie(&["edit", &uid])
        .env_remove("VISUAL")
        .env_remove("EDITOR")
        .assert()
        .code(2)
        .stderr(contains("EDITOR"));
    in_editor(&sandbox, &[&uid], "true").success().stdout(format!("unchanged {uid}\n"));
    in_editor(&sandbox, &[&uid], "exit 1").failure().stderr(contains("nothing was saved"));
    assert_eq!(drafts(), 0);
    in_editor(&sandbox, &[&uid], &format!("echo {} >>\"$1\"", token())).failure().stderr(contains("Your text is in"));
    assert_eq!(drafts(), 1);
    in_editor(&sandbox, &[&uid], "echo and bridges >>\"$1\"").success();
    assert_eq!(sandbox.json(&["recent"])["results"][0]["excerpt"], format!("{THEME}\nand bridges"));
    in_editor(&sandbox, &[&uid], "echo late >>\"$1\"").failure().stderr(contains("replaced already"));
    assert_eq!(drafts(), 1);

    for (args, line) in [(&["MEMORY.md"][..], "- Cone 6"), (&["MEMORY.md", "--global"], "- Answer in Welsh")] {
        in_editor(&sandbox, args, &format!("echo '{line}' >>\"$1\"")).success();
        in_editor(&sandbox, args, "echo '- More' >>\"$1\"").success();
        assert!(sandbox.text(&["brief"]).contains(&format!("{line}\n- More")));
    }
    let meanwhile = format!("'{}' edit MEMORY.md '- Dreamed'; echo '- Typed' >>\"$1\"", env!("CARGO_BIN_EXE_bookie"));
    in_editor(&sandbox, &["MEMORY.md"], &meanwhile).failure().stderr(contains("has changed since"));
    assert!(sandbox.text(&["read", "MEMORY.md"]).contains("Dreamed") && drafts() == 2);
}

#[test]
fn on_a_terminal_a_save_that_looks_like_a_correction_offers_to_replace() {
    let sandbox = Sandbox::new();
    let count = || sandbox.json(&["search", "deploys"])["matchedCount"].clone();
    let old = sandbox.remember(&["Deploys go out on Tuesdays"]);
    assert!(
        answering(&sandbox, &["remember", "Deploys go out on Thursdays"], "y\n").contains(&format!("replaced {old}"))
    );
    assert_eq!(count(), 1);
    answering(&sandbox, &["remember", "Deploys go out on Fridays"], "\n");
    assert_eq!(count(), 2);
}
