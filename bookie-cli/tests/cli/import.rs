use std::fs;

use predicates::str::contains;

use crate::{Sandbox, THEME};

#[cfg(unix)]
#[test]
fn an_import_reports_what_it_skipped_and_still_succeeds() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("sibling/theme.md"), THEME).unwrap();
    fs::write(sandbox.path("sibling/deploy\u{1b}[2J.md"), format!("# Deploy\n{}\n", crate::token())).unwrap();

    assert!(sandbox.text(&["import", "../sibling", "--dry-run"]).ends_with("\nwould add 1 note, 1 skipped\n"));
    assert_eq!(sandbox.text(&["recent"]), "");
    let said = sandbox.text(&["import", "../sibling"]);
    assert!(said.contains(r"/deploy\u001b[2J.md:2: skipped: ") && !said.contains(&crate::token()), "{said}");
    assert!(said.ends_with("\nadded 1 note, 1 skipped\n"), "{said}");
    assert!(sandbox.text(&["search", "maps"]).contains(THEME));
    assert!(sandbox.text(&["import", "../sibling"]).ends_with("\nadded 0 notes, 1 already here, 1 skipped\n"));
    assert_eq!(sandbox.json(&["import", "../sibling"])["alreadyPresent"], 1);
}

#[test]
fn an_import_that_cannot_run_fails() {
    let sandbox = Sandbox::new();
    sandbox.bookie(&["import", "nowhere"]).assert().code(1).stderr(contains("nowhere"));
    sandbox.bookie(&["--vault", ".", "import", "../sibling"]).assert().code(2);
}

fn with_agents_files() -> Sandbox {
    let sandbox = Sandbox::new();
    let project = dunce::canonicalize(sandbox.path("project")).unwrap();
    let claudes = project.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let files =
        [("project/CLAUDE.md", "Use tabs"), (&format!("user/.claude/projects/{claudes}/memory/theme.md"), THEME)];
    for (file, text) in files {
        fs::create_dir_all(sandbox.path(file).parent().unwrap()).unwrap();
        fs::write(sandbox.path(file), text).unwrap();
    }
    sandbox
}

#[test]
fn without_a_path_it_lists_what_it_found_and_takes_nothing_unasked() {
    assert!(Sandbox::new().text(&["import"]).starts_with("Found nothing"));
    let sandbox = with_agents_files();
    sandbox.bookie(&["setup", "codex"]).assert().success().stderr(contains("run `bookie import`"));
    let listed = sandbox.bookie(&["import"]).assert().success().stderr(contains("bookie import --yes"));
    let listed = listed.stdout(contains("memory (Claude Code's memory)\nLeft out, because its host sends it"));
    listed.stdout(contains("CLAUDE.md (instructions)\n")).stdout(contains("would add 1 note"));
    sandbox
        .bookie(&["import"])
        .env("CLAUDE_CONFIG_DIR", sandbox.path("sibling"))
        .assert()
        .stdout(contains("add 0 notes"));
    sandbox.text(&["import", "--yes", "--dry-run"]);
    assert_eq!(sandbox.text(&["recent"]), "");

    assert_eq!(sandbox.json(&["import", "--yes"])["imported"]["added"], 1);
    let note = &sandbox.json(&["recent"])["results"][0];
    let from = &sandbox.json(&["read", note["uid"].as_str().unwrap()])["frontmatter"]["bookie"]["imported"];
    assert!(from["file"].as_str().unwrap().starts_with("~/.claude/projects/"), "{from}");
}

#[cfg(unix)]
#[test]
fn on_a_terminal_it_asks() {
    use std::fs::File;
    use std::io::Write;

    use crate::terminal::read_until;

    let sandbox = with_agents_files();
    for (answer, is_taken) in [("\n", false), ("y\n", true)] {
        let terminal = rustix_openpty::openpty(None, None).unwrap();
        let (mut screen, user) = (File::from(terminal.controller), || terminal.user.try_clone().unwrap());
        let mut child = sandbox.process(&["import"]).stdin(user()).stdout(user()).stderr(user()).spawn().unwrap();
        assert!(read_until(&mut screen, "Import these? [y/N]").contains("would add 1 note"));
        screen.write_all(answer.as_bytes()).unwrap();
        assert!(child.wait().unwrap().success());
        assert_eq!(sandbox.text(&["recent"]).contains(THEME), is_taken);
    }
}
