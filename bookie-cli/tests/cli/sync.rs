//! `bookie sync` with the real `git` and a bare repository.

mod simulation;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Sandbox;

const NAME: &str = "example.com/team/app";

fn git(folder: &Path, args: &[&str]) -> String {
    let mut command = Command::new("git");
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1").env_remove("GIT_DIR");
    let output = command
        .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
        .args(args)
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

fn bare_repository() -> (Sandbox, PathBuf) {
    let server = Sandbox::new();
    git(&server.path(""), &["init", "--quiet", "--bare", "notes.git"]);
    let path = server.path("notes.git");
    (server, path)
}

/// Its project is a clone with this origin, which is never reached.
fn machine(origin: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("user")).unwrap();
    git(&sandbox.path("project"), &["init", "--quiet"]);
    git(&sandbox.path("project"), &["remote", "add", "origin", origin]);
    sandbox
}

fn with_git(sandbox: &Sandbox, args: &[&str]) -> Command {
    let mut command = sandbox.process(args);
    command
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env_remove("GIT_CONFIG_GLOBAL");
    command
}

/// Whether it succeeded, and what it printed on both outputs.
fn try_sync(sandbox: &Sandbox, args: &[&str]) -> (bool, String) {
    let output = with_git(sandbox, &[&["sync"], args].concat()).output().unwrap();
    (output.status.success(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

#[track_caller]
fn sync(sandbox: &Sandbox, args: &[&str]) -> String {
    let (has_succeeded, printed) = try_sync(sandbox, args);
    assert!(has_succeeded, "{printed}");
    printed
}

fn files_in(folder: &Path) -> BTreeMap<PathBuf, String> {
    let (mut files, mut waiting) = (BTreeMap::new(), vec![folder.to_owned()]);
    while let Some(path) = waiting.pop() {
        waiting.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        let text = fs::read(&path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        files.extend(text.map(|text| (path.strip_prefix(folder).unwrap().to_owned(), text)));
    }
    files
}

fn script(file: &Path, text: &str) {
    fs::write(file, format!("#!/bin/sh\n{text}\n")).unwrap();
    fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
}

struct Pair {
    _server: Sandbox,
    remote: PathBuf,
    desktop: Sandbox,
    laptop: Sandbox,
}

impl Pair {
    fn enrolled() -> Self {
        let (_server, remote) = bare_repository();
        let [desktop, laptop] = ["git@example.com:team/app.git", "https://example.com/Team/app"].map(machine);
        for sandbox in [&desktop, &laptop] {
            sync(sandbox, &["--remote", remote.to_str().unwrap()]);
        }
        Self { _server, remote, desktop, laptop }
    }

    fn commits(&self) -> usize {
        git(&self.remote, &["rev-list", "--all"]).lines().count()
    }
}

#[test]
fn what_either_machine_learns_the_other_knows() {
    let (_server, remote) = bare_repository();
    let [desktop, laptop] = ["git@example.com:team/app.git", "https://example.com/Team/app"].map(machine);
    let url = remote.to_str().unwrap();
    let release = desktop.remember(&["Releases go out on Tuesdays"]);
    desktop.remember(&["I prefer tabs", "--global"]);
    desktop.remember(&["The door code is 4417", "--local"]);

    let first = sync(&desktop, &["--remote", url]);
    for words in
        [url, "global: 1 note\n", "app: 1 note (and 1 local or private, which stay here)", "Keep that place private"]
    {
        assert!(first.contains(words), "{first}");
    }
    assert!(first.ends_with(&format!("global: sent 1 note\n{NAME}: sent 1 note\n")), "{first}");
    assert!(
        sync(&laptop, &["--remote", url]).ends_with(&format!("global: received 1 note\n{NAME}: received 1 note\n"))
    );
    assert!(laptop.text(&["brief", "when do releases go out?"]).contains("Tuesdays"));
    assert!(laptop.text(&["search", "tabs"]).contains("I prefer tabs"));

    laptop.remember(&["Releases go out on Thursdays", "--replaces", &release]);
    laptop.text(&["journal", "Moved the release day"]);
    assert_eq!(sync(&laptop, &[]), format!("global: nothing new\n{NAME}: sent 1 note, 1 journal entry\n"));
    assert_eq!(sync(&desktop, &[]), format!("global: nothing new\n{NAME}: received 1 note, 1 journal entry\n"));
    let brief = desktop.text(&["brief", "when do releases go out?"]);
    assert!(
        brief.contains("Thursdays") && brief.contains("Moved the release day") && !brief.contains("Tuesdays"),
        "{brief}"
    );

    let commits = git(&remote, &["rev-list", "--all"]);
    for sandbox in [&desktop, &laptop] {
        assert_eq!(sync(sandbox, &["--remote", url]), format!("global: nothing new\n{NAME}: nothing new\n"));
    }
    assert_eq!((git(&remote, &["rev-list", "--all"]), commits.lines().count()), (commits.clone(), 2));
    let history = git(&remote, &["log", "--all", "--patch"]);
    assert!(history.contains("+Releases go out on Tuesdays") && !history.to_lowercase().contains("door"));
    assert_eq!(git(&desktop.path("project"), &["status", "--porcelain", "--ignored"]), "");
    let status = desktop.text(&["status"]);
    assert!(status.contains(&format!("as {NAME}, with {url}")) && status.contains("last sync        20"), "{status}");
}

#[test]
fn a_push_that_lost_a_race_is_made_again_on_top_of_the_winner() {
    let pair = Pair::enrolled();
    pair.desktop.remember(&["The kiln cools overnight"]);
    pair.laptop.remember(&["The glaze is celadon"]);
    // The laptop's whole sync runs between the desktop's fetch and its first push.
    let bin = pair.desktop.path("bin");
    fs::create_dir(&bin).unwrap();
    let (path, bookie) = (std::env::var("PATH").unwrap(), env!("CARGO_BIN_EXE_bookie"));
    let [home, project, once] = ["home", "project", "once"].map(|name| pair.laptop.path(name).display().to_string());
    let rival = format!("BOOKIE_HOME='{home}' '{bookie}' -C '{project}' sync >/dev/null");
    script(
        &bin.join("git"),
        &format!(
            "PATH='{path}'\ncase \"$*\" in *' push '*) mkdir '{once}' 2>/dev/null && {rival};; esac\nexec git \"$@\""
        ),
    );
    let printed =
        String::from_utf8(with_git(&pair.desktop, &["sync"]).env("PATH", &bin).output().unwrap().stdout).unwrap();
    assert!(printed.ends_with("received 1 note; sent 1 note\n"), "{printed}");
    assert!(sync(&pair.laptop, &[]).ends_with("received 1 note\n"));
    assert_eq!(pair.commits(), 2);
}

#[test]
fn offline_or_refused_it_says_so_and_catches_up_later() {
    let pair = Pair::enrolled();
    let slip = pair.desktop.remember(&["The customer is called Quillfeather"]);
    pair.desktop.remember(&["The kiln cools overnight"]);
    let away = pair.remote.with_extension("away");
    fs::rename(&pair.remote, &away).unwrap();
    let (has_succeeded, printed) = try_sync(&pair.desktop, &[]);
    assert!(
        !has_succeeded && printed.contains("not synced: git fetch failed") && printed.contains("catches up"),
        "{printed}"
    );
    assert!(pair.desktop.text(&["status"]).contains("git fetch failed"));

    fs::rename(&away, &pair.remote).unwrap();
    fs::create_dir_all(pair.remote.join("hooks")).unwrap();
    script(&pair.remote.join("hooks/pre-receive"), "echo 'read only today' >&2; exit 1");
    let (has_succeeded, printed) = try_sync(&pair.desktop, &[]);
    assert!(!has_succeeded && printed.contains("read only today") && !printed.contains("sent"), "{printed}");
    let erased = pair.desktop.text(&["forget", &slip, "--erase"]);
    assert!(erased.contains("Git's history keeps it"), "{erased}");

    fs::remove_file(pair.remote.join("hooks/pre-receive")).unwrap();
    assert!(sync(&pair.desktop, &[]).ends_with("sent 1 note, 1 erasure\n"));
    assert!(!pair.desktop.text(&["status"]).contains("sync problem"));
    assert!(
        !git(&pair.remote, &["log", "--all", "--patch"]).to_lowercase().contains("quillfeather"),
        "a commit that never left is not sent later"
    );
    sync(&pair.laptop, &[]);
    assert!(pair.laptop.text(&["search", "kiln"]).contains("overnight"));
}

#[test]
fn a_damaged_clone_and_a_remote_that_was_wiped_are_made_again() {
    let pair = Pair::enrolled();
    pair.desktop.remember(&["The kiln cools overnight"]);
    sync(&pair.desktop, &[]);
    sync(&pair.laptop, &[]);
    let clones = pair.laptop.path("home/sync");
    for file in
        files_in(&clones).into_keys().filter(|file| file.iter().any(|name| name == "objects" || name == "index"))
    {
        fs::remove_file(clones.join(&file)).unwrap();
        fs::write(clones.join(file), "").unwrap();
    }
    pair.laptop.remember(&["The glaze is celadon"]);
    assert!(try_sync(&pair.laptop, &[]).1.ends_with("sent 1 note\n"));

    git(&pair.remote, &["update-ref", "-d", "refs/heads/main"]);
    assert!(sync(&pair.laptop, &[]).ends_with("sent 2 notes\n"));
    let third = machine("ssh://git@example.com/team/app");
    assert!(sync(&third, &["--remote", pair.remote.to_str().unwrap()]).ends_with("received 2 notes\n"));
}

#[test]
fn the_users_git_settings_and_the_remotes_own_files_change_nothing() {
    let pair = Pair::enrolled();
    let hooks = pair.laptop.path("hooks");
    fs::create_dir(&hooks).unwrap();
    for hook in ["pre-push", "post-index-change"] {
        script(&hooks.join(hook), "exit 1");
    }
    let settings = format!(
        "[core]\nautocrlf = true\nhooksPath = {}\n[commit]\ngpgSign = true\n[filter \"shout\"]\nsmudge = tr a-z A-Z\nclean = tr a-z A-Z\n",
        hooks.display()
    );
    fs::write(pair.laptop.path("user/.gitconfig"), settings).unwrap();
    let by_hand = pair.desktop.path("sibling");
    git(&by_hand, &["init", "--quiet"]);
    for (name, text) in
        [(".gitattributes", "* filter=shout eol=crlf\n"), (".gitignore", "*\n"), ("README.md", "Mine\n")]
    {
        fs::write(by_hand.join(name), text).unwrap();
    }
    git(&by_hand, &["add", "--force", "."]);
    git(&by_hand, &["commit", "--quiet", "-m", "Start"]);
    git(&by_hand, &["push", "--quiet", pair.remote.to_str().unwrap(), "HEAD:refs/heads/main"]);

    pair.desktop.remember(&["The kiln cools overnight"]);
    pair.laptop.remember(&["The glaze is celadon"]);
    sync(&pair.desktop, &[]);
    assert!(sync(&pair.laptop, &[]).ends_with("received 1 note; sent 1 note\n"));
    assert!(sync(&pair.desktop, &[]).ends_with("received 1 note\n"));
    assert_eq!(git(&pair.remote, &["show", "main:README.md"]), "Mine");
}

#[test]
fn all_enrols_every_memory_but_those_that_were_taken_out() {
    let [desktop, laptop] = ["git@example.com:team/app.git"; 2].map(machine);
    let shared = desktop.path("shared").display().to_string();
    for sandbox in [&desktop, &laptop] {
        fs::create_dir(sandbox.path("user/diary")).unwrap();
    }
    let [diary, other_diary] = [&desktop, &laptop].map(|sandbox| sandbox.path("user/diary").display().to_string());
    desktop.remember(&["The kiln cools overnight"]);
    desktop.remember(&["-C", &diary, "The tomatoes need stakes"]);
    let (_, refusal) = try_sync(&desktop, &[]);
    assert!(refusal.contains("this memory is not synced") && refusal.contains("--remote URL"), "{refusal}");
    assert!(sync(&desktop, &["--all", "--folder", &shared]).contains("~/diary: sent 1 note"));
    assert!(sync(&laptop, &["-C", &other_diary, "--folder", &shared]).ends_with("~/diary: received 1 note\n"));
    assert!(try_sync(&laptop, &[]).1.contains(&format!("bookie sync --folder {shared}")));

    assert!(sync(&desktop, &["-C", &diary, "--off"]).starts_with("~/diary: no longer synced"));
    desktop.remember(&["-C", &diary, "The beans need water"]);
    assert_eq!(sync(&desktop, &["--all"]), format!("global: nothing new\n{NAME}: nothing new\n"));
    assert!(!format!("{:?}", files_in(shared.as_ref())).contains("beans"));
    assert_eq!(sync(&desktop, &["--off"]).lines().count(), 2, "the global notes go with the last");
    assert!(sync(&desktop, &["-C", &diary, "--folder", &shared]).ends_with("~/diary: sent 1 note\n"));
}

#[test]
fn a_bad_place_is_refused_and_a_password_is_never_shown() {
    let sandbox = machine("git@example.com:team/app.git");
    for (args, words) in [
        (["--remote", "https://example.com/team/app"], "a project's own repository"),
        (["--remote", "."], "a project's own repository"),
        (["--folder", "notes"], "inside the project's repository"),
        (["--remote", " "], "no Git address"),
        (["--folder", "no/such/folder"], "is no folder"),
        (["--name", "global"], "is not `global`"),
    ] {
        let (has_succeeded, printed) = try_sync(&sandbox, &args);
        assert!(!has_succeeded && printed.contains(words), "{printed}");
    }
    assert!(!sandbox.path("home/memories").exists());
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let (_, printed) = try_sync(&sandbox, &["--remote", &format!("http://me:made-up-password@{closed}/notes.git")]);
    let shown = printed + &sandbox.text(&["status"]) + &sandbox.text(&["--json", "status"]);
    assert!(shown.contains(&format!("http://{closed}/notes.git")) && !shown.contains("made-up-password"), "{shown}");
}

#[test]
fn a_missing_git_is_named() {
    let sandbox = machine("git@example.com:team/app.git");
    let without_git = sandbox.process(&["sync", "--remote"]).arg(sandbox.path("notes.git")).output().unwrap();
    assert!(String::from_utf8_lossy(&without_git.stdout).contains("git is not installed"), "{without_git:?}");
}
