//! `setup --dream`, with scripts in place of the agents.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use predicates::str::contains;
use serde_json::json;

use super::{BOOKIE, CODEX};
use crate::Sandbox;
use crate::mock_model::{COMPLETIONS, MockModel, Reply};

const CONFIG: &str = "home/config.toml";

fn with_agents(sandbox: Sandbox) -> Sandbox {
    for name in ["bin/claude", "bin/gemini"] {
        let answer = json!({"projectMemory": "Ask \u{fe6b}stores for chairs \u{1f469}\u{200d}\u{1f527}"});
        sandbox
            .put(name, format!("#!/bin/sh\n/bin/cat > \"$HOME/got\"; echo \"$@\" > \"$HOME/args\"; echo '{answer}'"));
        fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    sandbox
}

#[test]
fn one_command_makes_the_agent_dream() {
    let sandbox = with_agents(Sandbox::new());
    assert!(sandbox.text(&["setup", "claude", "--dream"]).contains("Claude Code does the dreaming"));
    sandbox.text(&["journal", "Mailed @stores"]);
    assert_eq!(sandbox.json(&["dream"])["status"], "applied");
    assert!(sandbox.get("user/got").contains("Mailed \u{fe6b}stores"));
    assert!(sandbox.text(&["lines"]).contains("Ask @stores for chairs \u{1f469}"));
}

#[test]
fn a_dry_run_and_a_second_run_change_nothing() {
    let sandbox = with_agents(Sandbox::new());
    let before = sandbox.tree("");
    assert!(sandbox.text(&["setup", "claude", "--dream", "--dry-run"]).contains("+auxiliary = \"setup_dream\""));
    assert_eq!(sandbox.tree(""), before);

    sandbox.text(&["setup", "claude", "--dream"]);
    let after = sandbox.tree("");
    for args in [&["setup", "claude", "--dream"][..], &["setup", "claude"], &["setup", "--remove", "--dry-run"]] {
        sandbox.text(args);
        assert_eq!(sandbox.tree(""), after, "{args:?}");
    }
}

#[test]
fn removing_it_gives_the_role_and_the_permissions_back() {
    let config = MockModel::replying(Reply::Never).config(COMPLETIONS);
    for removal in [&["setup", "--dream", "--remove"][..], &["setup", "gemini", "--remove"], &["setup", "--remove"]] {
        let sandbox = with_agents(Sandbox::with_config(&config));
        sandbox.text(&["allow"]);
        let before = sandbox.values(CONFIG);
        sandbox.text(&["setup", "claude", "--dream"]);
        sandbox.text(&["setup", "gemini", "--dream"]);
        assert_eq!(sandbox.values(CONFIG)["providers"]["setup_dream"]["command"], json!([BOOKIE, "ask", "gemini"]));
        assert_eq!(sandbox.json(&["allow", "--role", "primary"])["model"]["provider"], "Mock");

        assert!(sandbox.text(removal).contains("Gemini CLI no longer does the dreaming"));
        let after = sandbox.values(CONFIG);
        for table in ["providers", "provider_models", "available_models", "model_profile"] {
            assert_eq!(after[table], before[table], "{removal:?}");
        }
        assert_eq!(after["consent"]["destinations"], before["consent"]["destinations"]);
    }
}

#[test]
fn the_owners_arguments_reach_the_agent_once_they_are_allowed() {
    let sandbox = with_agents(Sandbox::new());
    sandbox.text(&["setup", "claude", "--dream"]);
    sandbox.put(CONFIG, sandbox.get(CONFIG).replace(r#""claude"]"#, r#""claude", "--", "--model", "haiku"]"#));
    sandbox.text(&["journal", "Counted the chairs"]);
    sandbox.bookie(&["dream"]).assert().code(1).stderr(contains("may not see this memory"));
    sandbox.text(&["setup", "claude", "--dream"]);
    sandbox.text(&["dream"]);
    assert!(sandbox.get("user/args").ends_with("--model haiku\n"));

    sandbox.put(CONFIG, sandbox.get(CONFIG).replace("haiku", "sonnet"));
    sandbox.text(&["allow"]);
    sandbox.text(&["setup", "--dream", "--remove"]);
    assert_eq!(sandbox.values(CONFIG)["consent"]["destinations"], json!([]));
}

#[test]
fn a_host_that_withholds_variables_is_told_the_names_of_the_login() {
    let sandbox = with_agents(Sandbox::new());
    let mut setup = sandbox.bookie(&["setup", "claude", "--dream"]);
    setup.env("ANTHROPIC_API_KEY", "made-up").env("OTHER_KEY", "made-up").assert().success();
    sandbox.text(&["setup", "codex"]);
    let passed = sandbox.values(CODEX)["mcp_servers"]["bookie"]["env_vars"].to_string();
    assert!(passed.contains("ANTHROPIC_API_KEY") && !passed.contains("OTHER_KEY"), "{passed}");
    assert!(!sandbox.tree("").values().any(|text| text.contains("made-up")));
}

#[test]
fn an_agent_that_cannot_dream_is_refused_before_anything_changes() {
    let sandbox = with_agents(Sandbox::new());
    let before = sandbox.tree("");
    for (hosts, reason) in [
        (&["codex"][..], "`codex` is not on PATH"),
        (&["cursor"], "cannot be used as a model"),
        (&["claude", "gemini"], "needs one agent"),
        (&[], "needs one agent"),
    ] {
        sandbox.bookie(&[&["setup", "--dream"], hosts].concat()).assert().failure().stderr(contains(reason));
    }
    assert_eq!(sandbox.tree(""), before);
}

#[test]
fn a_plain_setup_follows_a_moved_program_but_gives_no_permission_back() {
    for is_revoked in [false, true] {
        let sandbox = with_agents(Sandbox::new());
        sandbox.text(&["setup", "claude", "--dream"]);
        sandbox.put(CONFIG, sandbox.get(CONFIG).replace(BOOKIE, "/gone/bookie"));
        sandbox.text(if is_revoked { &["allow", "--revoke"] } else { &["allow"] });
        sandbox.text(&["setup", "claude"]);
        sandbox.text(&["journal", "Counted the chairs"]);
        sandbox.bookie(&["dream"]).assert().code(i32::from(is_revoked));
    }
}

#[test]
fn a_copied_configuration_can_be_taken_back_and_a_refused_removal_changes_nothing() {
    let first = with_agents(Sandbox::new());
    first.text(&["setup", "claude", "--dream"]);
    let second = Sandbox::with_config(&first.get(CONFIG));
    second.text(&["setup", "--dream", "--remove"]);
    assert!(!second.get(CONFIG).contains("setup_dream"));

    first.put(CONFIG, first.get(CONFIG) + "[provider_models.big]\nprovider = 'setup_dream'\nid = 'big'\n");
    let before = first.tree("");
    first.bookie(&["setup", "--remove"]).assert().code(1).stderr(contains("provider_models.big"));
    assert_eq!(first.tree(""), before);
}
