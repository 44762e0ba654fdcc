//! Breaks every write at every step, and compares the files with those of a run that had no fault.

pub(super) mod disk;
mod image;
pub(super) mod inject;
mod operations;
mod power;
mod several_files;
mod syncing;
mod taking_back;
#[cfg(target_os = "linux")]
mod watches;
mod world;

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Output};
use std::time::Duration;
use std::{env, fs};

use self::inject::{Fault, with_fault};
use self::operations::{Again, Operation};
use self::power::{Recovery, survives_cuts_and_kills};
use self::world::{Files, World, scratch_folder};
use super::lock::{LOCK_NAME, LockRequest, WriteLock};
use super::publish::is_temporary;
use super::root::Root;
use crate::*;

/// Set in a child process: its scratch folder.
const CHILD_FOLDER: &str = "BOOKIE_TEST_FOLDER";
/// The exit code of a child whose operation was refused.
const REFUSED: i32 = 78;
const NOBODY: u32 = 65_534;

fn survives_every_fault(operation: &Operation) {
    if let Some(folder) = env::var_os(CHILD_FOLDER) {
        return run_as_child(operation, folder.as_ref());
    }
    let (template, finished) = (scratch_folder(), scratch_folder());
    let template = World::at(template.path());
    (operation.prepare)(&template).unwrap();
    let finished = template.copy_to(finished.path());
    (operation.run)(&finished).unwrap();
    let trial = Trial { operation, before: template.files(), after: finished.files() };
    assert_ne!(trial.before, trial.after, "the operation writes nothing");

    for fault in [Fault::Fail, Fault::FullDisk] {
        let struck = (0..).take_while(|&nth| {
            let scratch = scratch_folder();
            trial.strike(&template.copy_to(scratch.path()), fault, nth)
        });
        assert!(struck.count() >= 5, "a file takes five steps to publish, so one of them has no fail point");
    }
    let scratch = scratch_folder();
    trial.read_only(&template.copy_to(scratch.path()));
    survives_cuts_and_kills(&trial, &template.folder);
}

fn run_as_child(operation: &Operation, folder: &Path) {
    let world = World::at(folder);
    assert!(fs::write(world.home().join("probe"), "").is_err(), "the home is still writable");
    let outcome = (operation.run)(&world);
    world.memory.search("sheets").unwrap();
    if let Err(error) = outcome {
        assert!(error.code() == ErrorCode::Io && error.to_string().contains("ermission denied"), "{error}");
        std::process::exit(REFUSED);
    }
}

/// The running test again, in a process of its own.
fn child(world: &World) -> Command {
    // Another user may not be able to reach the program by its path.
    let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe().unwrap() };
    let mut child = Command::new(program);
    child.args(["--exact", std::thread::current().name().unwrap()]).env(CHILD_FOLDER, &world.folder);
    child
}

/// Whether the child ended with `code`. Otherwise it must have passed.
fn ended_with(code: i32, Output { status, stdout, .. }: Output) -> bool {
    let said = String::from_utf8_lossy(&stdout);
    assert!(status.code() == Some(code) || (status.success() && said.contains("1 passed")), "{status}: {said}");
    !status.success()
}

struct Trial<'a> {
    operation: &'a Operation,
    before: Files,
    after: Files,
}

impl Trial<'_> {
    /// Returns false when the operation has fewer steps.
    fn strike(&self, world: &World, fault: Fault, nth: usize) -> bool {
        let (outcome, step) = with_fault(fault, nth, || (self.operation.run)(world));
        if step.is_none() {
            outcome.unwrap();
            return false;
        }
        let case = format!("{fault:?} at step {nth} ({step:?}), which gave {outcome:?}");
        match outcome {
            Ok(()) => self.assert_finished(world, &format!("acknowledged, after {case}")),
            Err(error) => {
                assert!(error.code() == ErrorCode::Io && error.to_string().contains("os error"), "{case}");
                // On a full disk there may be no room to put the earlier text back.
                assert!(fault == Fault::FullDisk || world.files() != self.after, "written all the same: {case}");
            }
        }
        self.recover(world, &case, &|| {});
        true
    }

    fn read_only(&self, world: &World) {
        let change = |program: &str, how: &str, folder: &Path| {
            assert!(Command::new(program).args(["-R", how]).arg(folder).status().unwrap().success());
        };
        fs::create_dir_all(world.home()).unwrap();
        let mut child = child(world);
        // Permissions do not bind root.
        if world.folder.metadata().unwrap().uid() == 0 {
            change("chown", &NOBODY.to_string(), &world.folder);
            child.uid(NOBODY).gid(NOBODY);
        }
        change("chmod", "a-w", &world.home());
        let output = child.output();
        change("chmod", "u+w", &world.home());

        let is_refused = ended_with(REFUSED, output.unwrap());
        let writes_in_home = self.after.iter().any(|file| file.0.starts_with("home/") && !self.before.contains(file));
        assert_eq!(is_refused, writes_in_home, "a vault outside the home stays writable");
        assert_eq!(&world.files(), if is_refused { &self.before } else { &self.after });
        self.recover(world, "a read-only home", &|| {});
    }

    fn assert_finished(&self, world: &World, case: &str) {
        let settled = |files: &Files| -> Files {
            let varies = |name: &str| self.operation.varies.iter().any(|end| name.ends_with(end));
            files.iter().map(|(name, text)| (name.clone(), if varies(name) { "" } else { text }.to_owned())).collect()
        };
        assert_eq!(settled(&world.files()), settled(&self.after), "{case}");
    }
}

impl Recovery for Trial<'_> {
    fn erases(&self) -> bool {
        false
    }

    fn may_lag(&self) -> Option<&str> {
        self.operation.may_lag
    }

    fn run(&self, world: &World) {
        (self.operation.run)(world).unwrap();
    }

    fn recover(&self, world: &World, case: &str, acknowledged: &dyn Fn()) {
        let files = world.files();
        let has = |files: &Files, wanted: &str| files.iter().any(|(name, _)| name == wanted);
        for (name, _) in &self.before {
            assert!(has(&files, name) || !has(&self.after, name), "{name} is lost: {case}");
        }
        for file @ (name, text) in &files {
            // A state file may be written twice in one call.
            let is_whole_state = name.ends_with(".json") && serde_json::from_str::<serde_json::Value>(text).is_ok();
            let is_whole = self.before.contains(file) || self.after.contains(file) || is_whole_state;
            assert!(is_whole, "{name} is neither old nor new: {case}\n{text}");
        }

        clear_dead_lock(world);
        match (self.operation.again, files == self.after) {
            (Again::AddsAnother, true) => {}
            (Again::IsRefused(code), true) => {
                assert_eq!((self.operation.run)(world).unwrap_err().code(), code, "{case}")
            }
            _ => {
                (self.operation.run)(world).unwrap_or_else(|error| panic!("the next call failed: {error}: {case}"));
                acknowledged();
            }
        }
        self.assert_finished(world, &format!("run again, after {case}"));
        assert_sound(world, case);
    }
}

/// A vault that was chosen by hand leaves this to its owner. The lock must be provably dead all the same.
fn clear_dead_lock(world: &World) {
    if world.vault_root().join(LOCK_NAME).exists() {
        let (turnstile, cancel) = (&world.home().join("locks/owner"), &CancelToken::new());
        let request = LockRequest { turnstile, clears_dead: true, patience: Duration::from_secs(5), cancel };
        WriteLock::acquire(&Root::open(&world.vault_root(), false).unwrap(), &request).unwrap();
    }
}

/// Another write works, every vault is valid, and nothing of the interrupted write is left.
fn assert_sound(world: &World, case: &str) {
    let mut roots = Vec::new();
    if let Some(root) = world.memory.vault_path() {
        world.memory.journal(JournalRequest::new("Swept the floor")).unwrap();
        roots.push(root);
    }
    if world.vault_root().exists() {
        world.vault().add(AddRequest::new(RecordType::Task, "Sweep")).unwrap();
        roots.push(world.vault_root());
    }
    for root in roots {
        let verdict = world.open(root).validate(ValidateRequest::default()).unwrap();
        assert!(verdict.valid, "{case}: {verdict:#?}");
    }
    let is_left = |name: &String| (is_temporary(name) || name.ends_with(LOCK_NAME)) && !is_in_draft(name);
    assert_eq!(world.entries().into_iter().find(is_left), None, "{case}");
}

/// A memory that was never finished holds no note. Nothing tells it from one that another process is still making.
fn is_in_draft(name: &str) -> bool {
    name.strip_prefix("home/memories/").and_then(|rest| rest.split('/').next()).is_some_and(is_temporary)
}

#[test]
fn an_open_handle_removes_what_a_dead_writer_left() {
    let scratch = scratch_folder();
    let world = World::at(scratch.path());
    world.memory.remember("Sheets are A2").unwrap();
    world.memory.search("sheets").unwrap();
    let leftover = world.memory.vault_path().unwrap().join(super::publish::temporary_name());
    fs::write(&leftover, "half a no").unwrap();
    world.memory.search("sheets").unwrap();
    world.memory.remember("The launch is in May").unwrap();
    assert!(!leftover.exists());
}

#[test]
fn init_takes_over_only_its_own_files() {
    for (file, addition) in
        [("index.md", "- Mine\n"), ("projects/atlas/project.md", "Mine\n"), ("bookie-recall.json", "")]
    {
        let scratch = scratch_folder();
        let world = World::at(scratch.path());
        let init = || Vault::init(InitOptions::new(world.vault_root()).home(world.home()).title("Atlas"));
        init().unwrap();
        fs::remove_file(world.vault_root().join("bookie.yaml")).unwrap();
        init().unwrap();
        fs::remove_file(world.vault_root().join("bookie.yaml")).unwrap();
        let file = world.vault_root().join(file);
        fs::write(&file, fs::read_to_string(&file).unwrap_or_default() + addition).unwrap();
        let before = world.files();
        assert_eq!((init().unwrap_err().code(), world.files()), (ErrorCode::Conflict, before));
    }
}
