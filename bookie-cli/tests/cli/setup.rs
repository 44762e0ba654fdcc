//! `bookie setup`, in a user's folder of its own.

mod dream;
mod files;
mod servers;
mod state;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use predicates::str::contains;
use serde_json::{Value, json};

use crate::{Sandbox, THEME};

const BOOKIE: &str = env!("CARGO_BIN_EXE_bookie");
const SET_UP_ALL: &[&str] = &["setup", "claude", "codex", "gemini", "opencode", "cursor"];
const CLAUDE: &str = "user/.claude/settings.json";
const CLAUDE_STATE: &str = "user/.claude.json";
const CODEX: &str = "user/.codex/config.toml";
const CODEX_HOOKS: &str = "user/.codex/hooks.json";
const GEMINI: &str = "user/.gemini/settings.json";

impl Sandbox {
    fn put(&self, name: &str, text: impl ToString) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text.to_string()).unwrap();
    }

    fn get(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn values(&self, name: &str) -> Value {
        if name.ends_with(".toml") {
            toml_edit::de::from_str(&self.get(name)).unwrap()
        } else {
            serde_json::from_str(&self.get(name)).unwrap()
        }
    }

    fn change(&self, name: &str, change: impl FnOnce(&mut Value)) {
        let mut values = self.values(name);
        change(&mut values);
        self.put(name, format!("{values:#}"));
    }

    /// Every file and folder below `name`.
    fn tree(&self, name: &str) -> BTreeMap<PathBuf, String> {
        let (mut found, mut folders) = (BTreeMap::new(), vec![self.path(name)]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
                found.insert(path.clone(), fs::read_to_string(&path).unwrap_or_default());
                folders.push(path);
            }
        }
        found
    }

    /// Links to the command from `name`, as a package manager does.
    fn install(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        symlink(BOOKIE, self.path(name)).unwrap();
        self.path(name)
    }
}

fn plugin_file(name: &str) -> Value {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../plugin").join(name);
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn it_finds_hosts_by_their_program_or_their_folder() {
    let sandbox = Sandbox::new();
    sandbox.bookie(&["setup"]).assert().code(1).stderr(contains("no host was found; name one of claude, codex"));
    sandbox.bookie(&["setup", "emacs"]).assert().code(2);
    assert_eq!(sandbox.text(&["setup", "--remove"]), "No host is set up.\n");
    assert!(!sandbox.path("home").exists());

    sandbox.install("bin/codex");
    sandbox.put(GEMINI, "");
    let printed = sandbox.text(&["setup"]);
    for part in ["Codex: set up", "added hooks", "use in Codex or Gemini CLI", "trust Bookie's hooks", "worktrees"] {
        assert!(printed.contains(part), "{printed}");
    }
    assert!(!sandbox.path("user/.claude").exists() && !sandbox.get(CODEX).contains("trusted_hash"));
    assert_eq!(sandbox.values(GEMINI)["hooks"]["BeforeAgent"][0]["hooks"][0]["timeout"], 10_000);
    assert_eq!(sandbox.values("home/hosts/codex.json")["hooks"], true);
    assert_eq!(fs::metadata(sandbox.path("home/hosts/codex.json")).unwrap().permissions().mode() & 0o077, 0);
    assert!(sandbox.tree("project").is_empty());
}

#[test]
fn a_second_run_changes_nothing_and_removal_leaves_nothing() {
    let sandbox = Sandbox::new();
    sandbox.text(SET_UP_ALL);
    let after = sandbox.tree("");
    assert_eq!(sandbox.text(SET_UP_ALL).matches("already set up").count(), 5);
    assert_eq!(sandbox.tree(""), after);

    sandbox.text(&["setup", "--remove"]);
    assert!(sandbox.tree("user").is_empty() && sandbox.tree("home/hosts").is_empty());
    assert_eq!(sandbox.text(&["setup", "--remove", "codex"]), "Codex: was not set up\n");
}

#[test]
fn a_dry_run_shows_the_diff_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.put(CODEX, "token = \"hush\"\n");
    let before = sandbox.tree("");
    let printed = sandbox.text(&["setup", "--dry-run"]);
    assert!(printed.contains("\n+[mcp_servers.bookie]\n") && printed.contains("\n+scope = \"repository\"\n"));
    assert!(!printed.contains("hush"), "{printed}");
    assert_eq!(sandbox.tree(""), before);

    sandbox.text(&["setup"]);
    let before = sandbox.tree("");
    let printed = sandbox.text(&["setup", "--remove", "--dry-run"]);
    assert!(printed.contains("\n-[mcp_servers.bookie]\n") && printed.contains("\n-scope = \"repository\"\n"));
    assert_eq!(sandbox.tree(""), before);
}

#[test]
fn a_dry_run_shows_no_value_of_the_owners() {
    let sandbox = Sandbox::new();
    let entry = json!({"command": "/hush/bookie", "args": ["mcp"], "env": {"KEY": "hush"}, "env_vars": ["hush"]});
    let local = json!({"mcpServers": {"bookie": {"command": "/hush/bookie", "args": ["mcp"]}}});
    sandbox.put(CLAUDE_STATE, json!({"primaryApiKey": "hush", "projects": {"/work": local}}));
    sandbox.put(CLAUDE, "{\n  \"env\": {\"KEY\": \"hush\"}\n}\n");
    sandbox.put(GEMINI, json!({"mcpServers": {"bookie": entry}}));
    sandbox.put(CODEX, "[mcp_servers.bookie]\ncommand = 'bookie' # hush\nargs = ['mcp']\nenv = { KEY = 'hush' }\n");
    sandbox.put("home/config.toml", "memory = { enabled = true } # hush\n");
    let check = |args: &[&str], shown: &str| {
        for form in [&["--dry-run"][..], &["--dry-run", "--json"]] {
            let printed = sandbox.text(&[args, form].concat());
            assert!(printed.contains(shown) && !printed.contains("hush"), "{printed}");
        }
    };
    check(SET_UP_ALL, BOOKIE);

    sandbox.text(SET_UP_ALL);
    let script = "user/.config/opencode/plugins/bookie.js";
    sandbox.put(script, sandbox.get(script) + "// hush\n");
    sandbox.change(CLAUDE, |file| file["hooks"]["Stop"][0]["hooks"][0]["statusMessage"] = json!("hush"));
    check(SET_UP_ALL, "statusMessage");
    check(&["setup", "--remove"], BOOKIE);
}

#[test]
fn a_hook_works_with_odd_paths_and_never_fails() {
    let sandbox = Sandbox::new();
    let (program, home) = (sandbox.install("it's \"my\" $bin/bookie"), sandbox.path("a 'home' of $mine!"));
    let mut setup = Command::new(&program);
    setup.args(["setup", "claude", "opencode"]).env_clear().env("HOME", sandbox.path("user")).env("BOOKIE_HOME", &home);
    assert!(setup.output().unwrap().status.success());
    assert_eq!(sandbox.values(CLAUDE_STATE)["mcpServers"]["bookie"]["command"], json!(program));
    let script = sandbox.get("user/.config/opencode/plugins/bookie.js");
    assert!(script.contains(&json!(program).to_string()) && script.contains(&json!(home).to_string()));

    let command = sandbox.values(CLAUDE)["hooks"]["Stop"][0]["hooks"][0]["command"].as_str().unwrap().to_owned();
    let run = || assert_cmd::Command::new("/bin/sh").args(["-c", &command]).env_clear().assert().success();
    fs::remove_file(&program).unwrap();
    run();
    fs::write(&program, "#!/bin/sh\necho \"$BOOKIE_HOME: $*\"; exit 2").unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    run().stdout(format!("{}: hook claude\n", home.display()));
}

#[test]
fn the_hosts_variables_move_their_files() {
    let sandbox = Sandbox::new();
    let variables = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"];
    sandbox.put("moved/opencode/opencode.jsonc", "// mine\n{}\n");
    sandbox.bookie(&SET_UP_ALL[..5]).envs(variables.map(|name| (name, sandbox.path("moved")))).assert().success();
    for name in [".claude.json", "settings.json", "config.toml", ".gemini/settings.json", "opencode/opencode.jsonc"] {
        assert!(sandbox.get(&format!("moved/{name}")).contains("bookie"), "{name}");
    }
    assert!(sandbox.tree("user").is_empty() && !sandbox.path("moved/opencode/opencode.json").exists());

    // A second profile does not undo the first, and removal finds both.
    sandbox.text(&["setup", "claude"]);
    assert!(sandbox.get("moved/settings.json").contains("hook claude") && sandbox.get(CLAUDE).contains("hook claude"));
    sandbox.text(&["setup", "--remove"]);
    assert_eq!(sandbox.tree("moved").into_values().collect::<String>(), "// mine\n{}\n");
    assert!(sandbox.tree("user").is_empty());
}

#[test]
fn repository_scope_comes_with_the_first_host_and_goes_with_the_last() {
    let sandbox = Sandbox::new();
    assert!(Command::new("git").args(["init", "-q"]).arg(sandbox.path("project")).status().unwrap().success());
    fs::create_dir(sandbox.path("project/api")).unwrap();
    sandbox.remember(&[THEME]);
    let is_apart = || {
        for args in [&["-C", "api", "search", "maps"][..], &["-C", "api", "recent"]] {
            let hint = contains("No notes found.\nThere is a related memory, of ");
            sandbox.bookie(args).assert().success().stdout("").stderr(hint).stderr(contains("bookie link '"));
        }
    };
    is_apart();

    sandbox.text(&["setup", "claude"]);
    sandbox.text(&["setup", "codex"]);
    sandbox.text(&["setup", "--remove", "claude"]);
    assert!(sandbox.text(&["-C", "api", "search", "maps"]).contains(THEME));
    sandbox.bookie(&["-C", "api", "search", "volcano"]).assert().stderr("No notes found.\n");
    assert!(sandbox.text(&["setup", "--remove", "codex"]).contains("saved meanwhile"));
    is_apart();
}

#[test]
fn the_owners_scope_stays() {
    for scope in ["folder", "repository"] {
        let (sandbox, config) = (Sandbox::new(), format!("[memory]\nscope = \"{scope}\"\n"));
        sandbox.put("home/config.toml", &config);
        assert_eq!(sandbox.text(&["setup", "claude"]).contains("Your scope = \"folder\""), scope == "folder");
        sandbox.text(&["setup", "--remove"]);
        assert_eq!(sandbox.get("home/config.toml"), config);
    }
}

#[test]
fn the_plugin_has_the_hooks_that_setup_registers() {
    let sandbox = Sandbox::new();
    sandbox.text(&["setup", "claude", "codex"]);
    for file in [CLAUDE, CODEX_HOOKS] {
        let mut hooks = sandbox.values(file)["hooks"].take();
        for groups in hooks.as_object_mut().unwrap().values_mut() {
            groups[0]["hooks"][0]["command"] = json!("bookie hook plugin; exit 0");
        }
        assert_eq!(plugin_file("hooks/hooks.json"), json!({"hooks": hooks}));
    }
    assert_eq!(plugin_file(".claude-plugin/plugin.json")["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn an_enabled_plugin_takes_over_the_hooks_and_the_server() {
    let sandbox = Sandbox::new();
    sandbox.put(CLAUDE, json!({"enabledPlugins": {"bookie@bookie": false}}));
    sandbox.text(&["setup", "claude", "codex"]);
    sandbox.change(CLAUDE, |settings| settings["enabledPlugins"]["bookie@bookie"] = json!(true));
    let plugin = "[plugins.\"bookie@ours\"]\nenabled = true\n";
    sandbox.put(CODEX, format!("{plugin}{}", sandbox.get(CODEX)));
    assert_eq!(sandbox.text(&["status"]).matches("out of date").count(), 2);

    assert!(sandbox.text(&["setup"]).contains("Put `bookie` on PATH"));
    let enabled = json!({"bookie@bookie": true});
    let permissions = json!({"allow": ["mcp__plugin_bookie_bookie"]});
    assert_eq!(sandbox.values(CLAUDE), json!({"enabledPlugins": enabled, "permissions": permissions}));
    let approved = json!({"enabled": true, "mcp_servers": {"bookie": {"default_tools_approval_mode": "approve"}}});
    assert_eq!(sandbox.values(CODEX), json!({"plugins": {"bookie@ours": approved}}));
    assert!(!sandbox.path(CODEX_HOOKS).exists() && !sandbox.path(CLAUDE_STATE).exists());
    assert_eq!(sandbox.values("home/hosts/claude.json")["hooks"], false);
    assert_eq!(sandbox.text(&["setup"]).matches("already set up").count(), 2);

    assert!(sandbox.text(&["setup", "--remove"]).contains("Uninstall Bookie's plugin"));
    assert_eq!(sandbox.values(CLAUDE), json!({"enabledPlugins": enabled}));
    assert_eq!(sandbox.get(CODEX), plugin);
}
