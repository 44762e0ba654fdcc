//! Machines work at random, with wrong clocks, long absences and killed syncs, and must end with one memory.
//!
//! `SYNC_SEEDS=1..200` runs more. The seed decides the work; UIDs and the moment of a kill differ from run to run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use bookie_core::*;
use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::{bare_repository, files_in, git, machine, with_git};
use crate::Sandbox;

/// In every text that is saved as `local` or `private`.
const SECRET: &str = "hush";
const SKEWS: [i64; 6] = [0, 0, 40, -7 * 3600, 400 * 86_400, -90 * 86_400];

struct Machine {
    sandbox: Sandbox,
    skew: i64,
    zone: &'static str,
    away_until: usize,
    /// Of the notes that were forgotten here.
    has_forgotten: BTreeSet<String>,
}

/// What was acknowledged about a note or a line.
#[derive(Default)]
struct Fate {
    text: String,
    /// Corrected, narrowed or otherwise out of the simulation's sight.
    has_moved_on: bool,
    is_erased: bool,
    /// Since all machines last agreed: who forgot (true) or restored it.
    turns: Vec<(usize, bool)>,
    was_restored: bool,
    tags: BTreeSet<String>,
}

impl Fate {
    /// `None` where two machines disagreed without knowing it, and the clocks decide.
    fn is_forgotten(&self) -> Option<bool> {
        let Some(&(machine, last)) = self.turns.last() else { return Some(false) };
        let others = self.turns.iter().filter(|turn| ![machine, usize::MAX].contains(&turn.0));
        others.into_iter().all(|turn| turn.1 && last).then_some(last)
    }
}

struct World {
    rng: Rng,
    machines: Vec<Machine>,
    remote: Option<(Sandbox, PathBuf)>,
    step: usize,
    start: Timestamp,
    notes: BTreeMap<String, Fate>,
    entries: BTreeMap<String, Fate>,
    /// The words of the entries that some dream took in.
    dreamed: BTreeSet<String>,
    has_undone: bool,
    log: Vec<String>,
}

impl Drop for World {
    #[expect(clippy::print_stdout, reason = "shows what led to a failure")]
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}", self.log.join("\n"));
        }
    }
}

fn is_note(passage: &Passage, standing: Standing) -> bool {
    matches!(passage.kind, PassageKind::Note | PassageKind::GlobalNote)
        && (passage.standing, passage.sensitivity) == (standing, Sensitivity::Internal)
}

fn model() -> Destination {
    Destination::opaque("scripted")
}

impl World {
    fn new(seed: u64, uses_git: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let remote = uses_git.then(bare_repository);
        let new_machine = |_| Machine {
            sandbox: machine("git@example.com:team/app.git"),
            skew: SKEWS[rng.usize(..SKEWS.len())],
            zone: ["UTC", "+09:00", "-05:00"][rng.usize(..3)],
            away_until: 0,
            has_forgotten: BTreeSet::new(),
        };
        let machines = Vec::from_iter((0..3 + seed % 3).map(new_machine));
        let (notes, entries, log) = (BTreeMap::new(), BTreeMap::new(), vec![format!("seed {seed}")]);
        let world = Self {
            rng,
            machines,
            remote,
            step: 0,
            start: Timestamp::now(),
            notes,
            entries,
            dreamed: BTreeSet::new(),
            has_undone: false,
            log,
        };
        for (at, Machine { sandbox, .. }) in world.machines.iter().enumerate() {
            let remote = world.remote.as_ref().map(|(_, path)| path.to_str().unwrap());
            let folder = remote.is_none().then(|| sandbox.path("shared"));
            let request = folder.into_iter().fold(EnrolRequest::default(), EnrolRequest::folder);
            wire::enrol(&world.memory(at), request, remote, None).unwrap();
        }
        world
    }

    fn memory(&self, at: usize) -> Memory {
        let Machine { sandbox, skew, zone, .. } = &self.machines[at];
        let now = self.start + SignedDuration::from_secs(skew + 1_500 * self.step as i64);
        let options = MemoryOptions::folder(sandbox.path("project")).home(sandbox.path("home"));
        Memory::open(options.now(now.to_string()).time_zone(*zone)).unwrap()
    }

    fn pick<T>(&mut self, mut items: Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| items.swap_remove(self.rng.usize(..items.len())))
    }

    fn pick_note(&mut self, memory: &Memory, standing: Standing) -> Option<Passage> {
        let mut notes = memory.about("fact").unwrap().passages;
        notes.retain(|it| is_note(it, standing));
        notes.retain(|it| self.notes.contains_key(&it.id));
        notes.sort_by(|a, b| a.text.cmp(&b.text));
        self.pick(notes)
    }

    fn saved(&mut self, saved: Saved, text: &str) {
        self.notes.entry(saved.uid).or_default().text = text.to_owned();
    }

    fn work(&mut self, at: usize) -> Option<String> {
        let (memory, word) = (self.memory(at), format!("w{}x", self.step));
        let fact = format!("Fact {word} concerns the {}", ["kiln", "glaze", "wheel"][self.rng.usize(..3)]);
        let action = self.rng.usize(..30);
        match action {
            0..=4 => {
                let request = RememberRequest::new(&fact).global(action == 0).tags((action == 1).then_some("first"));
                self.saved(memory.remember(request).unwrap(), &fact);
            }
            5 => drop(memory.remember(format!("Both know of the number {}", self.rng.usize(..3))).unwrap()),
            6 => {
                let class = [Sensitivity::Local, Sensitivity::Private][self.rng.usize(..2)];
                let secret = memory
                    .remember(RememberRequest::new(format!("{SECRET} {word} stays")).tags([SECRET]).sensitivity(class))
                    .unwrap();
                let widened = RememberRequest::new(&fact).replaces(secret.uid).sensitivity(Sensitivity::Internal);
                self.rng.bool().then(|| self.saved(memory.remember(widened).unwrap(), &fact));
            }
            7..=9 => {
                memory.journal(JournalRequest::new(format!("Entry {word} records the firing"))).unwrap();
                self.entries.entry(word.clone()).or_default();
            }
            10..=12 => self.dream(&memory, &word)?,
            13 if self.rng.bool() => return None,
            13 => memory.undo_dream().ok().map(|_| self.has_undone = true)?,
            14 => {
                let mut lines = memory.lines().unwrap().passages;
                lines.retain(|line| line.kind == PassageKind::Entry);
                lines.sort_by(|a, b| a.text.cmp(&b.text));
                let (line, erases) = (self.pick(lines)?, self.rng.bool());
                let fate = self.entries.iter_mut().find(|(word, _)| line.text.contains(*word)).unwrap().1;
                let restores = line.standing == Standing::Forgotten && !erases;
                if restores {
                    memory.restore(&line.id)
                } else {
                    memory.forget(ForgetRequest::new(&line.id).erase(erases))
                }
                .unwrap();
                fate.is_erased |= erases;
                fate.turns.push((at, !restores));
                return Some(format!("line {} erases {erases} restores {restores}", line.text));
            }
            15 => {
                let choice = self.pick(memory.choices().unwrap().choices)?;
                let option = self.pick(choice.options)?;
                let saved = memory.answer(AnswerRequest::new(choice.id, &option)).unwrap();
                self.notes
                    .iter_mut()
                    .filter(|(uid, _)| choice.question.contains(*uid))
                    .for_each(|(_, fate)| fate.has_moved_on = true);
                // A `local` version, once chosen, stays `local`.
                let class = memory.read(&saved.uid).unwrap().info.sensitivity.value;
                (class.as_deref() == Some("internal")).then(|| self.saved(saved, &option[3..]));
                return Some(format!("answer {option}"));
            }
            16 | 17 => {
                let note = self.pick_note(&memory, Standing::Forgotten)?;
                memory.restore(&note.id).unwrap();
                let fate = self.notes.get_mut(&note.id)?;
                fate.turns.push((at, false));
                fate.was_restored = true;
                return Some(format!("restore {} {}", note.id, note.text));
            }
            _ => return self.change_note(at, action, &fact, &word),
        }
        Some(format!("action {action} {word}"))
    }

    fn change_note(&mut self, at: usize, action: usize, fact: &str, word: &str) -> Option<String> {
        let memory = self.memory(at);
        let Passage { id, text, .. } = self.pick_note(&memory, Standing::Current)?;
        let (edit, is_on) = (EditRequest::new(&id), self.rng.bool());
        // The versions that an answer makes have one text.
        let same = |fate: &&mut Fate| fate.text == text;
        self.notes
            .iter_mut()
            .filter(|(uid, _)| **uid != id)
            .map(|(_, fate)| fate)
            .filter(same)
            .for_each(|fate| fate.has_moved_on = true);
        let fate = self.notes.get_mut(&id)?;
        match action {
            18..=20 => {
                memory.forget(ForgetRequest::new(&id).erase(action == 20)).unwrap();
                fate.is_erased |= action == 20;
                fate.turns.push((at, true));
                self.machines[at].has_forgotten.insert(id.clone());
            }
            21 | 22 => {
                memory.edit(edit.add_tags(vec![word.to_owned()])).unwrap();
                fate.tags.insert(word.to_owned());
            }
            23 => drop(
                memory
                    .edit(edit.remove_tags(Vec::from_iter(fate.tags.pop_first().into_iter().chain(["first".into()]))))
                    .unwrap(),
            ),
            24 => drop(memory.edit(edit.pinned(is_on)).unwrap()),
            25 => {
                let edit = if is_on { edit.text(format!("{SECRET} {word} instead")) } else { edit };
                memory.edit(edit.sensitivity(Sensitivity::Local)).unwrap();
                fate.has_moved_on = true;
            }
            _ => {
                fate.has_moved_on = true;
                self.saved(memory.edit(edit.text(fact)).unwrap(), fact);
            }
        }
        Some(format!("action {action} ({is_on}) {word} on {id} {text}"))
    }

    /// A model that keeps each entry's word, under one of two headings, and rewords one old line.
    fn dream(&mut self, memory: &Memory, word: &str) -> Option<()> {
        let session =
            memory.session(SessionOptions::new(&model()).capture(Capture::default().summaries(true))).unwrap();
        let request = session.request_dream(DreamRequest::default(), &model()).request?;
        let section =
            |tag: &str| Some(request.prompt().split_once(&format!("<{tag}>\n"))?.1.split_once(&format!("</{tag}>"))?.0);
        let mut lines = Vec::from_iter(section("project_memory").unwrap_or_default().trim().lines().map(str::to_owned));
        if let Some(old) = self.pick(lines.iter_mut().filter(|line| line.starts_with("- ")).collect()) {
            old.push_str(&format!(" again{}", &word[1..]));
        }
        for entry in section("recent_daily").unwrap_or_default().split(' ').filter(|it| self.entries.contains_key(*it))
        {
            let heading = ["## Firing", "## Glazing"][self.rng.usize(..2)];
            let end = lines.iter().position(|line| line == heading).unwrap_or_else(|| {
                lines.extend([String::new(), heading.to_owned()]);
                lines.len() - 1
            });
            lines.insert(end + 1, format!("- Learned {entry}"));
        }
        let reply = json!({ "projectMemory": lines.join("\n") }).to_string();
        let is_applied =
            session.apply_dream(ModelReply::new(&request, reply), &model()).status == DreamOutcome::Applied;
        let taken = section("recent_daily").unwrap_or_default().split(' ').filter(|it| self.entries.contains_key(*it));
        is_applied.then(|| self.dreamed.extend(taken.map(str::to_owned)))
    }

    /// Returns whether anything came or went.
    fn sync(&mut self, at: usize, is_rough: bool) -> bool {
        let wait = is_rough
            .then(|| Duration::from_micros(self.rng.u64(..if self.remote.is_some() { 250_000 } else { 60_000 })));
        let sandbox = &self.machines[at].sandbox;
        if let Some((_, remote)) = &self.remote {
            let before = self.remote_state();
            let mut command = with_git(sandbox, &["--json", "sync"]);
            let Some(wait) = wait else {
                let output = command.output().unwrap();
                let report = String::from_utf8_lossy(&output.stdout);
                assert!(output.status.success() && report.matches(r#""skipped":[]"#).count() == 2, "{report}");
                return before != self.remote_state();
            };
            let mut child = command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(wait);
            // The remote's own process is in this group too. A real one would not be killed with its client.
            let _ = rustix::process::kill_process_group(
                rustix::process::Pid::from_child(&child),
                rustix::process::Signal::KILL,
            );
            child.wait().unwrap();
            let _ = fs::remove_file(remote.join("refs/heads/main.lock"));
            return true;
        }
        self.copy_folders_to(at, is_rough);
        let (memory, token) = (self.memory(at), CancelToken::new());
        let before = files_in(&self.machines[at].sandbox.path("shared"));
        let synced = std::thread::scope(|scope| {
            scope.spawn(|| wait.inspect(|&wait| std::thread::sleep(wait)).inspect(|_| token.cancel()));
            memory.with_cancel(&token).sync(SyncRequest::default())
        });
        if !is_rough {
            let synced = synced.unwrap();
            assert!(synced.memories.iter().all(|it| it.failure.is_none()), "{synced:?}");
        }
        before != files_in(&self.machines[at].sandbox.path("shared"))
    }

    fn remote_state(&self) -> String {
        git(&self.remote.as_ref().unwrap().1, &["for-each-ref"])
    }

    /// As a program would that copies files in no order, and has not finished when it `is_partial`.
    fn copy_folders_to(&mut self, at: usize, is_partial: bool) {
        let target = self.machines[at].sandbox.path("shared");
        for other in self.machines.iter().enumerate().filter(|other| other.0 != at).map(|other| &other.1.sandbox) {
            let Ok(own) = fs::read_to_string(other.path("home/sync/machine.json")) else { continue };
            let name = serde_json::from_str::<serde_json::Value>(&own).unwrap()["name"].as_str().unwrap().to_owned();
            let (from, to) = (files_in(&other.path("shared").join(&name)), target.join(&name));
            let mut is_done = || !is_partial || self.rng.usize(..4) > 0;
            for gone in files_in(&to).into_keys().filter(|file| !from.contains_key(file) && is_done()) {
                fs::remove_file(to.join(gone)).unwrap();
            }
            for (file, text) in from.iter().filter(|_| is_done()) {
                fs::create_dir_all(to.join(file).parent().unwrap()).unwrap();
                fs::write(to.join(file), text).unwrap();
            }
        }
    }

    fn run(mut self, steps: usize) {
        for step in 1..=steps {
            self.step = step;
            let at = self.rng.usize(..self.machines.len());
            let is_online = self.machines[at].away_until <= step;
            let done = match self.rng.usize(..40) {
                0..=9 if is_online => Some(format!("sync {}", self.sync(at, false))),
                10..=13 if is_online => Some(format!("rough sync {}", self.sync(at, true))),
                14 => {
                    self.machines[at].away_until = step + steps / 3;
                    None
                }
                _ => self.work(at),
            };
            self.log.extend(done.map(|done| format!("{step}: machine {at}: {done}")));
            let memory = self.memory(at);
            for uid in self.machines[at].has_forgotten.iter().filter(|uid| !self.notes[*uid].was_restored) {
                assert_eq!(memory.read(uid).unwrap().standing, Standing::Forgotten, "{uid} on machine {at}");
            }
            if step % (steps / 2) == 0 {
                self.agree();
            }
        }
    }

    fn agree(&mut self) {
        let count = self.machines.len();
        let rounds = (0..6).take_while(|_| (0..count).filter(|&at| self.sync(at, false)).count() > 0).count();
        self.log.push(format!("all synced in {rounds} rounds"));
        assert!(rounds < 6, "the machines keep answering each other");
        let first = Recall::of(&self.memory(0));
        for at in 1..count {
            assert_eq!(Recall::of(&self.memory(at)), first, "machine {at} and machine 0");
        }
        self.assert_acknowledged(&first);
        self.assert_nothing_leaked();
        for fate in self.notes.values_mut().chain(self.entries.values_mut()) {
            match fate.is_forgotten() {
                Some(is_forgotten) => fate.turns = vec![(usize::MAX, is_forgotten)],
                None => fate.has_moved_on = true,
            }
        }
    }

    fn assert_acknowledged(&self, recall: &Recall) {
        for (uid, fate) in &self.notes {
            let found = recall.notes.get(uid);
            match fate.is_forgotten() {
                _ if fate.is_erased => assert_eq!(found, None, "{uid} was erased"),
                _ if fate.has_moved_on => {}
                Some(true) => assert_eq!(found, None, "{uid} was forgotten"),
                // Two machines that give one answer make twins.
                Some(false) if found.is_none() => {
                    assert!(recall.notes.values().any(|it| it.0 == fate.text), "{uid} is lost")
                }
                _ => assert!(
                    found.is_none_or(|it| it.0 == fate.text && it.1.is_superset(&fate.tags)),
                    "{uid}: {found:?}"
                ),
            }
        }
        for (word, fate) in &self.entries {
            let is_shown = recall.entries.iter().any(|entry| entry.contains(word));
            match fate.is_forgotten() {
                _ if fate.is_erased => assert!(!is_shown, "{word} was erased"),
                Some(is_forgotten) if !fate.has_moved_on => assert_eq!(is_shown, !is_forgotten, "{word}"),
                _ => {}
            }
            let is_done = self.dreamed.contains(word) && !self.has_undone && fate.turns.iter().all(|turn| !turn.1);
            assert!(!is_done || !recall.waiting.contains(word), "{word} was dreamed, and waits again");
            let is_kept = recall.memory.contains(word) || recall.waiting.contains(word);
            assert!(is_kept || !is_shown, "{word} counts as dreamed, and MEMORY.md lacks it");
        }
    }

    fn assert_nothing_leaked(&self) {
        let mut current = String::new();
        if let Some((_, remote)) = &self.remote {
            let everything = git(remote, &["log", "--all", "--patch", "--text"]);
            assert!(everything.contains("concerns the") && !everything.to_lowercase().contains(SECRET));
            assert!(!everything.contains("<<<<<<<") && git(remote, &["rev-list", "--all", "--merges"]).is_empty());
            current = git(remote, &["grep", "--text", "", "main"]);
        }
        for Machine { sandbox, .. } in &self.machines {
            let shared = format!("{:?}", files_in(&sandbox.path("shared")));
            assert!(!shared.to_lowercase().contains(SECRET));
            current += &shared;
            current.extend(
                ["home/memories", "home/root", "home/cache"]
                    .map(|folder| format!("{:?}", files_in(&sandbox.path(folder)))),
            );
        }
        for fate in self.notes.values().filter(|fate| fate.is_erased) {
            let has_twin = self.notes.values().any(|other| other.text == fate.text && !other.is_erased);
            assert!(has_twin || !current.contains(&fate.text), "{} was erased, and its text is left", fate.text);
        }
    }
}

/// What a model that sees `internal` notes can learn.
#[derive(Debug, PartialEq)]
struct Recall {
    /// Each current note's text, tags and pin.
    notes: BTreeMap<String, (String, BTreeSet<String>, bool)>,
    choices: Vec<String>,
    entries: BTreeSet<String>,
    memory: String,
    /// The words of the entries that no dream has taken in.
    waiting: BTreeSet<String>,
}

impl Recall {
    fn of(memory: &Memory) -> Self {
        let all = ["fact", "both"].into_iter().flat_map(|word| memory.about(word).unwrap().passages);
        let current = all.filter(|it| is_note(it, Standing::Current));
        let notes = BTreeMap::from_iter(current.map(|note| {
            let fields = memory.read(&note.id).unwrap().frontmatter;
            let tags = fields
                .get("tags")
                .and_then(|tags| tags.as_array())
                .into_iter()
                .flatten()
                .map(|tag| tag.as_str().unwrap().to_owned());
            (note.id, (note.text, tags.collect(), fields["bookie"]["pinned"] == true))
        }));
        let mut lines = memory.lines().unwrap().passages;
        lines.retain(|line| line.standing == Standing::Current && !line.withheld);
        let (entries, facts): (Vec<_>, Vec<_>) = lines.into_iter().partition(|line| line.kind == PassageKind::Entry);
        let options = SessionOptions::new(&model()).host(HostAbilities::default().max_text_bytes(60_000usize));
        let brief = memory.session(options).unwrap().brief("", &model()).unwrap();
        let waiting = brief.standing().split("Entry ").skip(1).map(|rest| rest.split(' ').next().unwrap().to_owned());
        // The owner's own list has their `local` versions too.
        let asked = brief.standing().split("different ways, as ").skip(1);
        let mut choices = Vec::from_iter(asked.map(|rest| rest.split('.').next().unwrap().to_owned()));
        choices.sort();
        let vault = Vault::open(VaultOptions::new(memory.vault_path().unwrap()).home(home_of(memory))).unwrap();
        let verdict = vault.validate(ValidateRequest::default()).unwrap();
        assert!(verdict.valid, "{verdict:#?}");
        Self {
            notes,
            choices,
            entries: entries.into_iter().map(|line| format!("{:?} {}", line.date, line.text)).collect(),
            memory: Vec::from_iter(facts.into_iter().map(|line| line.text)).join("\n"),
            waiting: waiting.collect(),
        }
    }
}

fn home_of(memory: &Memory) -> PathBuf {
    memory.vault_path().unwrap().ancestors().nth(3).map(Path::to_owned).unwrap()
}

fn seeds(default: Range<u64>) -> Range<u64> {
    let given = std::env::var("SYNC_SEEDS").ok();
    given
        .as_ref()
        .and_then(|it| it.split_once(".."))
        .map_or(default, |(from, to)| from.parse().unwrap()..to.parse().unwrap())
}

#[test]
fn machines_that_share_a_half_copied_folder_end_with_one_memory() {
    seeds(0..3).for_each(|seed| World::new(seed, false).run(160));
}

#[test]
fn machines_that_share_a_git_remote_end_with_one_memory() {
    seeds(4..5).for_each(|seed| World::new(seed, true).run(160));
}
