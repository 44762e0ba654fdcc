//! Two stores with the same visible files, and different hidden ones, must give a model the same text.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use bookie_core::*;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{rewrite, token};
use crate::meaning_fixture::{embed_with, toy_vector};
use crate::session_fixture::{AsModel, model, reading, saving};
use crate::upkeep_fixture::{Dream, log, seeing_local};
use crate::vault_fixture::PROJECT;

const WORDS: [&str; 10] = ["crane", "maps", "linen", "ink", "harbour", "north", "press", "tide", "copper", "atlas"];
/// In every hidden record, and in no visible one.
const MARK: &str = "nightjar";
/// Questions and hidden records have these too: slips, a part of a name, another language, and words that mean the same.
const ODD_WORDS: [&str; 9] =
    ["harbuor", "copepr", "nightjra", "north_pr", "die Karten und der", "die Karte", "hoist", "charts", "IT"];
const OTHER_PROJECT: &str = "/other.md";
/// Records below this number are visible. The rest are hidden or absent.
const VISIBLE: usize = 12;
const RECORDS: usize = 40;
const NOW: &str = "2031-04-11T09:30:00Z";

/// One random call, to be made in both worlds. To cover another, write one and add it to a list below.
type Call = fn(&mut Rng, &mut World) -> String;

const IN_VAULT: &[(&str, Call)] = &[("search", search), ("search", search), ("read", read), ("context", context)];
const IN_MEMORY: &[(&str, Call)] = &[("search", search), ("search", search), ("read", read), ("remember", remember)];

const IN_THREE: &[(&str, Call)] =
    &[("search", search), ("read", read), ("start", read_by_start), ("brief", brief), ("remember", remember)];

fn search(rng: &mut Rng, world: &mut World) -> String {
    let query = if rng.u8(..10) == 0 { MARK.to_owned() } else { question(rng) };
    let embedded = world.embed(&query);
    let mode = pick(rng, &["ranked", "ranked", "ranked", "exact", "recent"]);
    let mut arguments = json!({ "query": query, "mode": mode, "limit": pick(rng, &[1, 3, 10, 50]) });
    match rng.u8(..12) {
        0 => arguments["type"] = json!(pick(rng, &["Task", "Activity", "Project"])),
        1 => arguments["project"] = json!(pick(rng, &[world.sources[0].project.as_str(), OTHER_PROJECT])),
        2 => arguments["status"] = json!(pick(rng, &["stable", "draft"])),
        3 => arguments["state"] = json!(pick(rng, &["ready", "superseded"])),
        4 => arguments["sensitivity"] = json!(pick(rng, &["internal", world.sources[0].other_class, "private"])),
        5 => arguments["tag"] = json!(pick(rng, &WORDS)),
        _ => {}
    }
    embedded + &world.text("search", arguments)
}

fn read(rng: &mut Rng, world: &mut World) -> String {
    world.text("read", json!({ "id": any_id(rng) }))
}

fn context(rng: &mut Rng, world: &mut World) -> String {
    let selectors: Vec<Value> = (0..rng.usize(1..3)).map(|_| json!({ "path": path(any_number(rng)) })).collect();
    let prepared = world.text("context_prepare", json!({ "selectors": selectors }));
    if let Ok(prepared) = serde_json::from_str::<Value>(&prepared) {
        world.handles.push(prepared["bundleId"].as_str().unwrap().to_owned());
    }
    let Some(id) = rng.choice(&world.handles) else { return prepared };
    let arguments = match rng.u8(..4) {
        0 => return prepared + &world.text("context_prepare", json!({ "fromBundleId": id })),
        1 => json!({ "bundleId": id, "inputIds": [uid(any_number(rng))] }),
        2 => json!({ "bundleId": id, "action": "revalidate" }),
        _ => json!({ "bundleId": id, "maxBytes": rng.usize(1..900) }),
    };
    prepared + &world.text("context_read", arguments)
}

fn read_by_start(rng: &mut Rng, world: &mut World) -> String {
    world.text("read", json!({ "id": uid(any_number(rng))[..pick(rng, &[29, 30, 30, 30])].to_lowercase() }))
}

fn brief(rng: &mut Rng, world: &mut World) -> String {
    let prompt = if rng.u8(..4) == 0 { MARK.to_owned() } else { question(rng) };
    let embedded = world.embed(&prompt);
    // A session keeps its opening for as long as this size stays.
    let request = BriefRequest::new(prompt).titles(rng.bool()).max_bytes(rng.usize(1_000..4_000));
    let brief = world.session.brief(request, &model()).unwrap();
    json!([embedded, brief, (!brief.recalled().is_empty()).then_some("uid")]).to_string()
}

fn remember(rng: &mut Rng, world: &mut World) -> String {
    let replaces = (rng.u8(..4) == 0).then(|| any_id(rng));
    let summary = words(rng, 1..4);
    world.embed(&summary) + &world.text("remember", json!({ "summary": summary, "replaces": replaces }))
}

struct World {
    /// The session's own comes first.
    sources: Vec<Source>,
    session: Session,
    /// Opaque, and so different in each world.
    handles: Vec<String>,
    embedder: Embedder,
}

enum Embedder {
    None,
    /// The host's own. It also has a session that sees more, so hidden records get vectors too.
    Toy,
    #[cfg(feature = "meaning")]
    Real(Memory),
}

struct Source {
    vault: Vault,
    project: String,
    /// Declared, and not granted.
    other_class: &'static str,
    is_memory: bool,
}

impl World {
    fn vault(folder: &Path) -> Self {
        let source = Source::new(folder, &folder.join("vault"), "public");
        let session = source.vault.session(reading().project(PROJECT).classes(["internal"])).unwrap();
        Self { sources: vec![source], session, handles: Vec::new(), embedder: Embedder::None }
    }

    fn memory(folder: &Path) -> Self {
        let memory = open_memory(folder);
        let sources = vec![Source::new(folder, &memory.vault_path().unwrap(), "local")];
        Self { sources, session: memory.session(saving()).unwrap(), handles: Vec::new(), embedder: Embedder::None }
    }

    /// The folder is the same in both worlds, and each has its own home and its own copy of the team's vault.
    fn three(folder: &Path) -> Self {
        let memory = open_folder(folder);
        memory.attach(AttachRequest::new(folder.join("vault"))).unwrap();
        let roots = [memory.vault_path().unwrap(), folder.join("home/root/vault"), folder.join("vault")];
        let sources = roots.iter().map(|root| Source::new(folder, root, "local")).collect();
        Self { sources, session: memory.session(saving()).unwrap(), handles: Vec::new(), embedder: Embedder::None }
    }

    fn text(&self, tool: &str, arguments: Value) -> String {
        self.session.ask(tool, arguments).text().to_owned()
    }

    /// Returns what the session's own model was given to embed.
    fn embed(&self, question: &str) -> String {
        match &self.embedder {
            Embedder::None => String::new(),
            Embedder::Toy => {
                let given = embed_with(&self.session, &model(), question, toy_vector);
                for source in &self.sources {
                    let wider = reading().project(&*source.project).classes(["internal", source.other_class]);
                    embed_with(&source.vault.session(wider).unwrap(), &model(), "", toy_vector);
                }
                given.join("\n").replace(question, "QUESTION")
            }
            #[cfg(feature = "meaning")]
            Embedder::Real(memory) => memory.embed_notes(EmbedRequest::default()).unwrap().state.to_string(),
        }
    }

    fn masked(&self, text: String) -> String {
        self.handles.iter().fold(text, |text, handle| text.replace(handle, "HANDLE"))
    }

    fn change_hidden(&self, rng: &mut Rng) {
        let place = if self.sources.len() == 1 { 0 } else { rng.usize(..self.sources.len()) };
        self.sources[place].change_hidden(rng, &|number| number % self.sources.len() == place);
    }
}

impl Source {
    fn new(folder: &Path, root: &Path, other_class: &'static str) -> Self {
        let vault = Vault::open(VaultOptions::new(root).home(folder.join("home"))).unwrap();
        let is_memory = root.with_file_name("memory.json").exists();
        let project = if is_memory { "/projects/workspace/project.md".into() } else { format!("/{PROJECT}") };
        let source = Self { vault, project, other_class, is_memory };
        let project = json!({ "profile": "1.0", "uid": format!("PRJ-{:026}", 1), "state": "active", "created_at": NOW, "sensitivity": "internal" });
        source.put(OTHER_PROJECT, &file("Project", MARK, "maps", project, MARK));
        source
    }

    fn put(&self, path: &str, text: &str) {
        fs::write(self.vault.root().join(&path[1..]), text).unwrap();
    }

    /// Writes, rewrites or deletes one hidden record.
    fn change_hidden(&self, rng: &mut Rng, is_here: &dyn Fn(usize) -> bool) {
        let number = rng.usize(VISIBLE..RECORDS);
        let twin_or_self = if rng.u8(..3) == 0 { rng.usize(..VISIBLE) } else { number };
        let (own, way) = (self.project.as_str(), rng.u8(..10));
        // In a memory a narrower twin is a copy of the note, and hides it.
        let own_twin_or_self = if self.is_memory && is_here(twin_or_self) { number } else { twin_or_self };
        let text = match way {
            0 | 1 => record(rng, twin_or_self, OTHER_PROJECT, "internal", MARK),
            2 => record(rng, own_twin_or_self, own, self.other_class, MARK),
            3 => record(rng, own_twin_or_self, own, "private", MARK),
            4 => record(rng, own_twin_or_self, own, "undeclared", MARK),
            // A control names a UID and a Project, so it would hide a visible twin too.
            5 => record(rng, number, own, "internal", MARK),
            6 => record(rng, twin_or_self, own, "internal", &format!("{MARK} {}", token())),
            7 => record(rng, twin_or_self, own, "internal", MARK).replace("\"1.0\"", "\"broken\""),
            8 => format!("---\ntitle: [{MARK} {}\n", words(rng, 1..9)),
            _ => {
                self.put(&path(number), "");
                return fs::remove_file(self.vault.root().join(&path(number)[1..])).unwrap();
            }
        };
        self.put(&path(number), &text);
        // What the owner forgets by UID is meant to hide a team's copy too.
        if way == 5 || (way == 1 && (twin_or_self == number || is_here(twin_or_self) || !self.is_memory)) {
            self.vault.forget(path(number)).unwrap();
        }
    }
}

fn open_memory(folder: &Path) -> Memory {
    Memory::open(MemoryOptions::key("test").home(folder.join("home")).now(NOW)).unwrap()
}

fn open_folder(folder: &Path) -> Memory {
    Memory::open(MemoryOptions::folder(folder.with_file_name("project")).home(folder.join("home")).now(NOW)).unwrap()
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    *rng.choice(choices).unwrap()
}

fn words(rng: &mut Rng, count: std::ops::Range<usize>) -> String {
    (0..rng.usize(count)).map(|_| pick(rng, &WORDS)).collect::<Vec<_>>().join(" ")
}

fn question(rng: &mut Rng) -> String {
    match rng.u8(..4) {
        0 => pick(rng, &ODD_WORDS).to_owned(),
        1 => format!("{} {}", words(rng, 1..3), pick(rng, &ODD_WORDS)),
        _ => words(rng, 1..4),
    }
}

fn is_task(number: usize) -> bool {
    number.is_multiple_of(4)
}

fn uid(number: usize) -> String {
    format!("{}-{number:026}", if is_task(number) { "TSK" } else { "ACT" })
}

/// Hidden paths sort both before and after visible ones.
fn path(number: usize) -> String {
    format!("/record-{}-{number:02}.md", number % 5)
}

fn any_number(rng: &mut Rng) -> usize {
    if rng.bool() { rng.usize(..VISIBLE) } else { rng.usize(..RECORDS) }
}

fn any_id(rng: &mut Rng) -> String {
    if rng.bool() { uid(any_number(rng)) } else { path(any_number(rng)) }
}

fn record(rng: &mut Rng, number: usize, project: &str, class: &str, extra: &str) -> String {
    let mut bookie = json!({ "profile": "1.0", "uid": uid(number), "project": project, "sensitivity": class });
    let (kind, time_field) = if is_task(number) { ("Task", "created_at") } else { ("Activity", "occurred_at") };
    bookie[time_field] = json!(format!("2031-03-{:02}T08:00:00Z", rng.u8(1..9)));
    if is_task(number) {
        bookie["state"] = json!("ready");
    }
    let odd = if extra.is_empty() { "" } else { pick(rng, &ODD_WORDS) };
    file(kind, &words(rng, 1..3), pick(rng, &WORDS), bookie, &format!("{} {extra} {odd}", words(rng, 1..12)))
}

fn file(kind: &str, title: &str, tag: &str, bookie: Value, body: &str) -> String {
    let generated = json!({ "by": "process:test", "at": NOW });
    let fields = json!({ "type": kind, "title": title, "tags": [tag], "status": "stable", "generated": generated, "bookie": bookie });
    format!("---\n{fields}\n---\n{body}\n")
}

fn compare(create: fn(&Path), open: fn(&Path) -> World, calls: &[(&str, Call)]) {
    // For each kind of call, how many showed a record and how many showed none.
    let mut tally: BTreeMap<&str, [usize; 2]> = calls.iter().map(|(name, _)| (*name, [0, 0])).collect();
    for seed in 0..4 {
        let scratch = tempfile::tempdir().unwrap();
        let folders = ["left", "right"].map(|name| scratch.path().join(name));
        create(&folders[0]);
        assert!(Command::new("cp").arg("-Rp").args(&folders).status().unwrap().success());
        let mut worlds = folders.map(|folder| open(&folder));
        for world in worlds.iter_mut().filter(|world| seed % 2 == 1 && matches!(world.embedder, Embedder::None)) {
            world.embedder = Embedder::Toy;
        }
        let mut rng = Rng::with_seed(seed);
        for number in 0..VISIBLE {
            let place = number % worlds[0].sources.len();
            let text = record(&mut rng, number, &worlds[0].sources[place].project, "internal", "");
            for world in &worlds {
                world.sources[place].put(&path(number), &text);
                world.session.get("read", json!({ "id": uid(number) }));
            }
        }
        (0..RECORDS).for_each(|_| worlds[1].change_hidden(&mut rng));

        for step in 0..120 {
            worlds[rng.usize(..2)].change_hidden(&mut rng);
            let ((name, call), call_seed) = (pick(&mut rng, calls), rng.u64(..));
            let [left, right] = worlds.each_mut().map(|world| {
                let text = call(&mut Rng::with_seed(call_seed), world);
                world.masked(text)
            });
            assert_eq!(left, right, "the worlds differ: seed {seed}, step {step}, {name}");
            assert!(!left.contains(MARK), "hidden text was shown: seed {seed}, step {step}, {name}: {left}");
            tally.get_mut(name).unwrap()[usize::from(!left.contains("\"uid\""))] += 1;
        }
    }
    assert!(tally.values().all(|[shown, empty]| *shown >= 30 && *empty >= 5), "the run proves little: {tally:?}");
}

#[test]
fn a_vault_tells_nothing_of_what_its_grant_hides() {
    let create = |folder: &Path| {
        Vault::init(InitOptions::new(folder.join("vault")).home(folder.join("home")).title("Atlas")).unwrap();
    };
    compare(create, World::vault, IN_VAULT);
}

#[test]
fn a_memory_tells_nothing_of_what_its_grant_hides() {
    compare(|folder| drop(open_memory(folder).remember("first").unwrap()), World::memory, IN_MEMORY);
}

fn create_three(folder: &Path) {
    fs::create_dir(folder.with_file_name("project")).unwrap();
    let memory = open_folder(folder);
    memory.remember("first").unwrap();
    memory.remember(RememberRequest::new("second").global(true)).unwrap();
    Vault::init(InitOptions::new(folder.join("vault")).home(folder.join("home")).title("Atlas")).unwrap();
    rewrite(&folder.join("vault/bookie.yaml"), |text| text.replace("- public", "- public\n      - local"));
}

#[test]
fn a_record_that_is_hidden_in_one_source_changes_nothing_that_is_drawn_from_another() {
    compare(create_three, World::three, IN_THREE);
}

#[cfg(feature = "meaning")]
#[test]
#[ignore = "needs the model that scripts/test-model fetches"]
fn the_local_model_tells_nothing_of_what_is_hidden() {
    let open = |folder: &Path| {
        let memory = open_folder(folder);
        memory.set_meaning(MeaningRequest::on(crate::meaning_fixture::real_model())).unwrap();
        World { embedder: Embedder::Real(memory), ..World::three(folder) }
    };
    compare(create_three, open, IN_THREE);
}

/// `similar` drops the words that over 1,000 notes have. Hidden notes must not count towards that.
#[test]
fn a_word_is_common_only_among_the_visible_notes() {
    let similar_beside = |class: Option<&str>| {
        let scratch = tempfile::tempdir().unwrap();
        open_memory(scratch.path()).remember("crane maps linen ink").unwrap();
        let world = World::memory(scratch.path());
        for (number, class) in (100..1_101).zip(class.into_iter().cycle()) {
            let bookie = json!({ "profile": "1.0", "uid": format!("ACT-{number:026}"), "project": world.sources[0].project, "sensitivity": class, "occurred_at": NOW });
            world.sources[0].put(&path(number), &file("Activity", "crane maps", "linen", bookie, "ink"));
        }
        let saved = world.session.get("remember", json!({ "summary": "crane maps linen ink north press tide copper" }));
        saved["similar"].as_array().into_iter().flatten().map(|note| note["title"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(similar_beside(None), ["crane maps linen ink"]);
    assert_eq!(similar_beside(Some("local")), ["crane maps linen ink"]);
    assert_eq!(similar_beside(Some("internal")), [""; 0], "the run proves little: the words never became common");
}

/// Work that the ordinary model must never learn of: local entries, notes, corrections and dreams.
fn work_locally(memory: &Memory, rng: &mut Rng) {
    let text = format!("{} {MARK} {}", words(rng, 1..9), rng.u32(..));
    let local = saving().classes(["local"]);
    memory.session(local.clone()).unwrap().get("journal", json!({ "summary": text, "completed": [MARK] }));
    let class = pick(rng, &[Sensitivity::Local, Sensitivity::Private]);
    let note = RememberRequest::new(&text).sensitivity(class).pinned(rng.bool()).open_choice(format!("{MARK}?"));
    let saved = memory.remember(note).unwrap();
    match rng.u8(..3) {
        0 => drop(memory.answer(AnswerRequest::new(saved.uid, MARK)).unwrap()),
        1 => drop(Dream::start_as(memory, local).finish()),
        _ => {}
    }
}

#[test]
fn a_brief_and_a_dream_tell_nothing_of_what_is_hidden() {
    let scratch = tempfile::tempdir().unwrap();
    let folders = ["left", "right"].map(|name| scratch.path().join(name));
    let first = open_memory(&folders[0]).remember("first").unwrap();
    assert!(Command::new("cp").arg("-Rp").args(&folders).status().unwrap().success());
    let worlds = folders.each_ref().map(|folder| World::memory(folder));
    let (mut rng, mut latest, mut all_shown) = (Rng::with_seed(7), first.uid, String::new());

    for step in 0..24 {
        let now = format!("2031-04-{:02}T09:{step:02}:00Z", 11 + step / 5);
        let options = |folder: &PathBuf| MemoryOptions::key("test").home(folder.join("home")).now(&now);
        let memories = folders.each_ref().map(|folder| Memory::open(options(folder)).unwrap());
        let side = usize::from(step < 8 || rng.bool());
        work_locally(&memories[side], &mut rng);
        (0..3).for_each(|_| worlds[side].change_hidden(&mut rng));

        let text = format!("{} {step}", words(&mut rng, 2..20));
        let mut note = RememberRequest::new(&text).pinned(step % 5 == 0);
        note.replaces = (step % 4 == 1).then(|| latest.clone());
        note.open_choice = (step % 6 == 2).then(|| format!("Keep {step}?"));
        let request = BriefRequest::new(words(&mut rng, 1..4)).max_bytes(pick(&mut rng, &[1_000, 2_000, 16_000]));
        let [left, right] = memories.each_ref().map(|memory| {
            latest = memory.remember(note.clone()).unwrap().uid;
            log(memory, &text);
            let brief = memory.session(reading()).unwrap().brief(request.clone(), &model()).unwrap();
            // A model that may see local text must not get it in the dream of the internal memory either.
            let dream = Dream::start_as(memory, if step % 2 == 0 { saving() } else { seeing_local() });
            if step % 3 == 2 {
                dream.finish();
            }
            json!([brief, dream.request.system(), dream.request.prompt()]).to_string()
        });
        assert_eq!(left, right, "the worlds differ: step {step}");
        all_shown += &left;
    }
    assert!(!all_shown.contains(MARK));
    for part in ["## Project memory", "## Pinned", "## Recent", "## Open", "## Notes", "cut to fit", "<corrections>"] {
        assert!(all_shown.contains(part), "the run proves little: no {part}");
    }
    assert!(worlds[1].sources[0].vault.root().join("projects/workspace/MEMORY.local.md").exists());
}
