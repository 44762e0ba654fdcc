//! The help, the completions and the man pages.

use std::fs;

use crate::Sandbox;

/// Each command's name and summary, as the help lists them.
fn listed(sandbox: &Sandbox) -> Vec<(String, String)> {
    let help = sandbox.text(&["--help"]);
    let lines = help.split("\nOptions:").next().unwrap().lines();
    let rows = lines.filter_map(|line| line.strip_prefix("  ")?.split_once(' '));
    rows.map(|(name, summary)| (name.into(), summary.trim().into())).collect()
}

#[test]
fn the_help_starts_with_the_everyday_commands_and_its_examples_run() {
    let sandbox = Sandbox::new();
    let help = sandbox.text(&["--help"]);
    assert!(help.contains("<COMMAND>\n\nEveryday commands:\n  setup "), "{help}");
    assert_eq!(help.lines().filter(|line| line.ends_with(':')).count(), 8, "{help}");
    assert_eq!(sandbox.text(&["help"]), help);

    let examples = help.lines().filter_map(|line| line.strip_prefix("  bookie ")?.split("  ").next());
    let run = |words: Vec<String>| sandbox.text(&Vec::from_iter(words.iter().map(String::as_str)));
    let printed = Vec::from_iter(examples.filter(|&it| it != "setup").filter_map(shlex::split).map(run));
    assert!(printed[1].starts_with("Deploys go out on Thursdays\n"), "{printed:?}");
}

#[test]
fn each_command_has_the_same_summary_in_its_own_help_and_a_man_page() {
    let sandbox = Sandbox::new();
    sandbox.text(&["man", "pages"]);
    let page = |name: &str| fs::read_to_string(sandbox.file(&format!("/pages/{name}.1"))).unwrap();
    for (name, summary) in listed(&sandbox) {
        assert_eq!(sandbox.text(&[&name, "-h"]).lines().next(), Some(&*summary));
        assert!(page("bookie").contains(&format!("bookie\\-{name}(1)")), "{name}");
        assert!(page(&format!("bookie-{name}")).contains(".SH SYNOPSIS"), "{name}");
    }
    assert!(page("bookie-remember").contains("\\-\\-replaces"));
}

#[test]
fn each_shell_is_told_the_commands_and_their_options() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = sandbox.text(&["completions", shell]);
        assert!(["remember", "replaces", "supersede"].iter().all(|word| script.contains(word)), "{shell}");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_an_option() {
    let script = Sandbox::new().text(&["completions", "bash"]);
    let press_tab = "COMP_WORDS=(bookie remember --gl) COMP_CWORD=2; _bookie bookie --gl remember; echo $COMPREPLY";
    let mut bash = assert_cmd::Command::new("bash");
    bash.write_stdin(format!("{script}\n{press_tab}\n")).assert().success().stdout("--global\n");
}
