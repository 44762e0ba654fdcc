//! What is already in a host's files survives.

use super::*;

#[test]
fn removal_gives_back_every_byte() {
    let json = "{\n\t// mine\n\t\"z\": 1.50, /* beside */\n\t\"cut\": \"\\ud83d\",\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t\
                { \"hooks\": [{ \"command\": \"say done\" }] }\n\t\t]\n\t},\n\t\"mcpServers\": {}\n}\n";
    let toml =
        "# mine\nmodel = 'x'  # beside\n\n[mcp_servers.other]\ncommand = \"o\"\n\n[tui]\nat = 2031-04-11\n# end\n";
    let dresses: [fn(&str) -> String; 3] =
        [str::to_owned, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")), |_| String::new()];
    for dress in dresses {
        let sandbox = Sandbox::new();
        let files = [CLAUDE, CLAUDE_STATE, CODEX_HOOKS, GEMINI, "user/.config/opencode/opencode.jsonc"];
        files.iter().for_each(|file| sandbox.put(file, dress(json)));
        sandbox.put(CODEX, dress(toml));
        let before = sandbox.tree("user");

        sandbox.text(SET_UP_ALL);
        for file in files.into_iter().chain([CODEX]) {
            let (old, new) = (&before[&sandbox.path(file)], sandbox.get(file));
            assert!(new.contains("bookie"), "{new}");
            for mark in ["mine", "beside", "\u{feff}", "1.50", "\\ud83d"] {
                assert_eq!(new.contains(mark), old.contains(mark), "{mark} in {new}");
            }
            assert!(!old.contains('\r') || !new.replace("\r\n", "").contains('\n'), "{new:?}");
            assert!(!old.contains('\t') || !new.contains("\n "), "{new:?}");
        }
        sandbox.text(&["setup", "--remove"]);
        assert_eq!(sandbox.tree("user"), before);
    }
}

#[test]
fn every_way_to_write_a_toml_table_works() {
    for toml in
        ["mcp_servers = { other = { command = \"o\" } }\n", "mcp_servers.other.command = \"o\"\n", "[mcp_servers]\n"]
    {
        let sandbox = Sandbox::new();
        sandbox.put(CODEX, toml);
        let before = sandbox.values(CODEX);
        sandbox.text(&["setup"]);
        assert_eq!(sandbox.values(CODEX)["mcp_servers"]["bookie"]["args"], json!(["mcp"]));
        sandbox.text(&["setup", "--remove"]);
        assert_eq!(sandbox.values(CODEX), before);
    }
}

#[test]
fn links_and_permissions_survive() {
    let sandbox = Sandbox::new();
    sandbox.put("dotfiles/claude.json", "{}\n");
    fs::set_permissions(sandbox.path("dotfiles/claude.json"), fs::Permissions::from_mode(0o640)).unwrap();
    fs::create_dir_all(sandbox.path("user/.claude")).unwrap();
    symlink("../../dotfiles/claude.json", sandbox.path(CLAUDE)).unwrap();
    symlink("../dotfiles/not-yet.json", sandbox.path(CLAUDE_STATE)).unwrap();

    sandbox.text(&["setup"]);
    assert!(sandbox.get("dotfiles/claude.json").contains("hook claude"));
    assert!(sandbox.get("dotfiles/not-yet.json").contains("alwaysLoad"));
    sandbox.text(&["setup", "--remove"]);
    assert!(sandbox.path(CLAUDE).is_symlink() && sandbox.path(CLAUDE_STATE).is_symlink());
    assert_eq!(fs::metadata(sandbox.path(CLAUDE)).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn one_bad_file_leaves_its_host_alone_and_not_the_others() {
    let cases = [
        ("claude", CLAUDE, "{\n\"a\": 1 \"b\": 2}", "not valid JSON"),
        ("claude", CLAUDE_STATE, "[]", "not a JSON object"),
        ("claude", CLAUDE, r#"{"hooks": []}"#, "`hooks` should hold keys"),
        ("claude", CLAUDE, r#"{"permissions": {"allow": "all"}}"#, "`permissions.allow` should be a list"),
        ("claude", CLAUDE, r#"{"hooks": {}, "hooks": {}}"#, "the key `hooks` twice"),
        ("codex", CODEX, "a = 1\nkey = hush\n", "on line 2"),
        ("opencode", "user/.config/opencode/plugins/bookie.js", "// mine", "did not write this plugin"),
        ("codex", "home/hosts/codex.json", r#"{"version": 2}"#, "a newer Bookie"),
    ];
    for (host, file, text, cause) in cases {
        let sandbox = Sandbox::new();
        sandbox.put(file, text);
        let before = sandbox.tree("");
        sandbox.bookie(&["setup", host]).assert().code(1).stderr(contains(file)).stderr(contains(cause));
        assert_eq!(sandbox.tree(""), before);
        sandbox.bookie(&["setup", host, "gemini"]).assert().code(1).stdout(contains("Gemini CLI: set up"));
    }
}

#[test]
fn a_read_only_file_is_refused_but_its_diff_is_shown() {
    let sandbox = Sandbox::new();
    sandbox.put(CLAUDE_STATE, "{}");
    fs::set_permissions(sandbox.path(CLAUDE_STATE), fs::Permissions::from_mode(0o444)).unwrap();
    sandbox.bookie(&["setup", "claude"]).assert().code(1).stderr(contains(".claude.json is read-only"));
    assert!(!sandbox.path(CLAUDE).exists());
    assert!(sandbox.text(&["setup", "claude", "--dry-run"]).contains("alwaysLoad"));
}

#[test]
fn what_the_owner_had_or_has_added_since_stays() {
    let sandbox = Sandbox::new();
    sandbox.put(CLAUDE, json!({"permissions": {"allow": ["mcp__bookie"]}}));
    sandbox.text(&["setup", "claude", "cursor"]);
    let mine = json!({"command": "say done"});
    sandbox.change(CLAUDE, |file| file["hooks"]["Stop"][0]["hooks"].as_array_mut().unwrap().push(mine.clone()));
    sandbox.change("user/.cursor/hooks.json", |file| file["hooks"]["stop"].as_array_mut().unwrap().push(mine.clone()));
    assert_eq!(sandbox.text(&["setup"]).matches("already set up").count(), 2);

    sandbox.text(&["setup", "--remove"]);
    let expected = json!({"permissions": {"allow": ["mcp__bookie"]}, "hooks": {"Stop": [{"hooks": [mine]}]}});
    assert_eq!(sandbox.values(CLAUDE), expected);
    assert_eq!(sandbox.values("user/.cursor/hooks.json"), json!({"version": 1, "hooks": {"stop": [mine]}}));
}

#[test]
fn no_hook_changes_its_place_in_codex() {
    let sandbox = Sandbox::new();
    let [first, last] = ["first", "last"].map(|command| json!({"hooks": [{"type": "command", "command": command}]}));
    sandbox.put(CODEX_HOOKS, json!({"hooks": {"Stop": [first]}}));
    sandbox.text(&["setup"]);
    sandbox.change(CODEX_HOOKS, |file| file["hooks"]["Stop"].as_array_mut().unwrap().push(last.clone()));

    let moved = sandbox.install("bin/bookie");
    sandbox.text(&["setup"]);
    let stop = sandbox.values(CODEX_HOOKS)["hooks"]["Stop"].take();
    assert!(stop[1].to_string().contains(moved.to_str().unwrap()) && stop[2] == last, "{stop}");
    sandbox.text(&["setup", "--remove"]);
    assert_eq!(sandbox.values(CODEX_HOOKS), json!({"hooks": {"Stop": [first, {"hooks": []}, last]}}));
}

#[test]
fn a_lost_record_is_made_again() {
    let sandbox = Sandbox::new();
    sandbox.text(&["setup", "gemini"]);
    let after = sandbox.get(GEMINI);
    fs::remove_dir_all(sandbox.path("home")).unwrap();
    sandbox.text(&["setup"]);
    assert_eq!(sandbox.get(GEMINI), after);
    sandbox.text(&["setup", "--remove"]);
    assert!(!sandbox.get(GEMINI).contains("bookie"));
}
