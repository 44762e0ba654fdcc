//! The fuzz targets. Each takes any bytes, panics if a promise is broken, and says whether the input was accepted.
//!
//! Only `fuzz/run` and the unit tests build this module.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use crate::format::concept::{Concept, Rules};
use crate::format::digest::Digest;
use crate::format::manifest::Manifest;
use crate::format::recall_state::RecallState;
use crate::format::{edit, limits, links, secrets};
use crate::guard::refusal::Refusal;
use crate::index::cache::{self, Cache};
use crate::index::intake;
use crate::index::shelf::PREAMBLE_BYTES;
use crate::recall::policy::Policy;
use crate::recall::query::Query;
use crate::recall::{Question, passage, recall};
use crate::*;

/// Takes one input.
pub type Target = fn(&[u8]) -> bool;

/// Each name is also a folder of `fuzz/seeds`.
pub const TARGETS: [(&str, Target); 5] =
    [("note", note), ("edit", edits), ("cache", cache_file), ("sidecar", sidecar), ("tool", tool_call)];

macro_rules! files {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../../fuzz/vault/", $name)))),+] };
}

const FILES: [(&str, &str); 7] =
    files!["bookie.yaml", "index.md", "project.md", "ferry.md", "quay.md", "lamp.md", "private.md"];
const MANIFEST: &str = FILES[0].1;
const VAULT_UID: &str = "VLT-00000000000000000000000001";
/// Only the private note has it.
const PRIVATE_WORD: &str = "periwinkle";
const QUESTION: &str = "Which quay does the ferry leave from on 11 April 2031? lamp 码头";

thread_local! {
    static PARSED_MANIFEST: Manifest = Manifest::parse(MANIFEST.as_bytes(), limits::YAML_DEPTH).unwrap();
    static SCRATCH: Scratch = Scratch::new();
    static SESSIONS: RefCell<Option<Sessions>> = const { RefCell::new(None) };
}

/// The input is a manifest, or a Markdown file.
fn note(input: &[u8]) -> bool {
    let is_manifest = Manifest::parse(input, limits::YAML_DEPTH).map(|manifest| manifest.prunes("/a/b.md")).is_ok();
    let strict = Concept::parse(input.to_vec(), "/a.md", Rules { strict: true, ..Rules::LENIENT });
    let Ok(concept) = Concept::parse(input.to_vec(), "/a.md", Rules::LENIENT) else { return is_manifest };
    let concept = concept.untidied();
    assert!(strict.is_ok() || concept.strict_fault("/a.md").is_some());
    assert_eq!(concept.recompose(concept.yaml(), None).as_bytes(), input);

    let written = Concept::compose(&concept.frontmatter, concept.body());
    // YAML allows a longer key after `?`, which is not how keys are written.
    let is_short = |step: Option<&PathStep>| !matches!(step, Some(PathStep::Key(key)) if key.len() > 150);
    if places(&concept.frontmatter.clone().into(), Vec::new()).iter().all(|(path, _)| is_short(path.last())) {
        let read = Concept::parse(written.into(), "/a.md", Rules::LENIENT).unwrap().untidied();
        assert_eq!((&read.frontmatter, read.body()), (&concept.frontmatter, concept.body()));
    }

    let body = concept.body();
    assert!(links::local_links(body, "/a.md").iter().flatten().all(|link| body.get(link.bytes.clone()).is_some()));
    assert!([None, Some(1)].iter().all(|&part| body.get(passage::best(body, &Query::parse(body), part, 40)).is_some()));
    assert!(secrets::find(body).is_none() || secrets::mask(body) != body);
    PARSED_MANIFEST.with(|manifest| intake::parse_record("/a.md", input.to_vec(), Digest::of(input), manifest).is_ok())
}

/// A Markdown file, then up to four edits, each after a `§`: a byte that picks a place, then `-` to remove it,
/// `+KEY=VALUE` to add to it, or a value to put there. A value that is not JSON is a string.
fn edits(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let mut parts = text.split('§');
    let Ok(concept) = Concept::parse(parts.next().unwrap().into(), "/a.md", Rules::LENIENT) else { return false };
    let concept = concept.untidied();
    let before = Value::Object(concept.frontmatter.clone());
    let places = places(&before, Vec::new());
    let parsed = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
    let edits = parts.take(4).filter_map(|part| {
        let (path, old) = places[usize::from(*part.as_bytes().first()?) % places.len()].clone();
        let change = part.get(1..)?;
        Some(match (change.strip_prefix('+').and_then(|added| added.split_once('=')), old) {
            _ if change == "-" => Edit::remove(path),
            (Some((_, new)), Value::Array(items)) => Edit::set(path, [&items[..], &[parsed(new)]].concat()),
            (Some((key, new)), _) => Edit::set(path.into_iter().chain([key.into()]), parsed(new)),
            (None, _) => Edit::set(path, parsed(change)),
        })
    });
    let edits: Vec<Edit> = edits.collect();
    let Ok(text) = edit::apply(&concept, &edits, None) else { return false };
    let after = Concept::parse(text.into(), "/a.md", Rules::LENIENT).unwrap().untidied();
    assert_eq!(after.body(), concept.body());
    assert_eq!(Some(floats(after.frontmatter.into())), intended(&before, &[], &edits).map(floats));
    true
}

/// `value` and everything in it, with their paths.
fn places(value: &Value, path: Vec<PathStep>) -> Vec<(Vec<PathStep>, &Value)> {
    let below = children(value).into_iter().flat_map(|(step, child)| places(child, [&path[..], &[step]].concat()));
    [(path.clone(), value)].into_iter().chain(below).collect()
}

fn children(value: &Value) -> Vec<(PathStep, &Value)> {
    match value {
        Value::Object(mapping) => mapping.iter().map(|(key, child)| (key.as_str().into(), child)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, child)| (index.into(), child)).collect(),
        _ => Vec::new(),
    }
}

/// What `edits` should make of the value at `path`, worked out without any text. `None` when it is removed.
fn intended(value: &Value, path: &[PathStep], edits: &[Edit]) -> Option<Value> {
    if let Some(edit) = edits.iter().find(|edit| edit.path() == path) {
        return if let Edit::Set { value, .. } = edit { Some(value.clone()) } else { None };
    }
    let child = |step: PathStep, child: &Value| intended(child, &[path, &[step]].concat(), edits);
    Some(match value {
        Value::Array(items) => items.iter().enumerate().filter_map(|(at, item)| child(at.into(), item)).collect(),
        Value::Object(mapping) => {
            let added = edits.iter().filter_map(|edit| match edit.path().strip_prefix(path) {
                Some([PathStep::Key(key)]) => Some((key, &Value::Null)),
                _ => None,
            });
            let entries = mapping.iter().chain(added);
            entries.filter_map(|(key, value)| Some((key.clone(), child(key.as_str().into(), value)?))).collect()
        }
        other => other.clone(),
    })
}

/// The profile does not tell `1` from `1.0`.
fn floats(value: Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.into_iter().map(floats).collect(),
        Value::Object(mapping) => mapping.into_iter().map(|(key, value)| (key, floats(value))).collect(),
        other => other,
    }
}

/// Two bytes for the length of the tail, then a head and the tail. The file gets a true checksum.
fn cache_file(input: &[u8]) -> bool {
    let Some(file) = sealed(input) else { return false };
    SCRATCH.with(|scratch| {
        let folder = scratch.emptied_cache();
        fs::write(folder.join("input.segment"), file).unwrap();
        let mut catalog = Default::default();
        Cache::new(folder, Digest::of(MANIFEST)).load(&mut catalog);
        let sources = [catalog.visible(|_, _| true)];
        recall(&Question::in_words(QUESTION), &sources, &Policy::similar(&[]));
        // Only a file with hits is worth a whole search, which also checks it against the vault and merges it.
        !recall(&Question::in_words(QUESTION), &sources, &Policy::search(3)).top.is_empty()
            && scratch.open().search(QUESTION).is_ok()
    })
}

fn sealed(input: &[u8]) -> Option<Vec<u8>> {
    let (tail_length, content) = input.split_first_chunk()?;
    let (head, tail) = content.split_at(content.len().checked_sub(u16::from_le_bytes(*tail_length).into())?);
    let preamble = Cache::new(PathBuf::new(), Digest::of(MANIFEST)).shelf.preamble(head, tail);
    Some([preamble.as_flattened(), content].concat())
}

/// The sample vault's real cache, as an input. It is made afresh so that it cannot fall behind the layout.
pub fn sound_cache() -> Vec<u8> {
    let scratch = Scratch::new();
    let folder = scratch.emptied_cache();
    scratch.open().search(QUESTION).unwrap();
    let mut files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let file = fs::read(files.find(|file| file.extension() == Some("segment".as_ref())).unwrap()).unwrap();
    let content = &file[PREAMBLE_BYTES..];
    let tail_length = content.len() as u64 - u64::from_le_bytes(*file.first_chunk().unwrap());
    let input = [&(tail_length as u16).to_le_bytes(), content].concat();
    assert_eq!(sealed(&input), Some(file), "the cache's layout has changed");
    input
}

/// The input is the sidecar, or its marker.
fn sidecar(input: &[u8]) -> bool {
    let is_marker = RecallState::check_marker(input, VAULT_UID).is_ok();
    let Ok(state) = RecallState::parse(input, VAULT_UID) else { return is_marker };
    assert_eq!(serde_json::from_slice::<RecallState>(&state.to_bytes()).unwrap(), state);
    let scratch = Scratch::new();
    fs::write(scratch.root().join("bookie-recall.json"), input).unwrap();
    fs::write(scratch.root().join(".bookie-recall-initialized"), state.marker_bytes()).unwrap();
    let was_forgotten = scratch.open().forget("/lamp.md").is_ok();
    let found = scratch.open().search("lamp").expect("a forget must leave the sidecar readable");
    assert!(!was_forgotten || found.results.is_empty());
    true
}

/// A tool's name without `bookie_`, a space and its arguments. Both kinds of session get it, and a write is approved.
fn tool_call(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let Some((name, arguments)) = text.split_once(' ') else { return false };
    let arguments = serde_json::from_str(arguments).unwrap_or_else(|_| Value::from(arguments));
    if names_an_outside_file(&arguments) {
        return false;
    }
    let sessions = SESSIONS.take().unwrap_or_else(Sessions::new);
    let mut is_accepted = false;
    for session in &sessions.both {
        let mut output = session.call(&format!("bookie_{name}"), arguments.clone(), &model());
        if let Some(Pending::Approval(write)) = output.pending() {
            output = session.resume(ResumeRequest::approve(&write.id), &model());
        }
        assert!(!output.is_error() || Refusal::is_fixed_text(output.text()), "{output:?}");
        assert!(!output.text().contains(PRIVATE_WORD) || text.contains(PRIVATE_WORD), "{output:?}");
        is_accepted |= !output.is_error();
    }
    // After a change, the next input starts anew, so that each can be replayed alone.
    if is_accepted && !matches!(name, "search" | "read" | "validate") {
        for found in [sessions.memory.search(QUESTION), sessions.scratch.open().search(QUESTION)] {
            assert_eq!(found.unwrap().diagnostics, [], "a write left a file that cannot be read");
        }
    } else {
        SESSIONS.set(Some(sessions));
    }
    is_accepted
}

/// Keeps the fuzzer inside its own folder.
fn names_an_outside_file(arguments: &Value) -> bool {
    let inner = arguments.as_str().and_then(|text| serde_json::from_str(text).ok());
    let arguments = inner.as_ref().unwrap_or(arguments);
    ["requestPath", "vault"].iter().filter_map(|key| arguments[key].as_str()).any(|path| path.contains(['/', '\\']))
}

fn model() -> Destination {
    Destination::endpoint("acme", "large", "chat", "https://models.example/v1")
}

struct Sessions {
    both: [Session; 2],
    memory: Memory,
    scratch: Scratch,
}

impl Sessions {
    fn new() -> Self {
        let scratch = Scratch::new();
        let memory = Memory::open(MemoryOptions::key("fuzz").home(scratch.home()).now("2031-04-12T10:00:00Z")).unwrap();
        memory.remember("The ferry leaves from the north quay").unwrap();
        let options = SessionOptions::new(&model()).capture(Capture::default().summaries(true)).cwd(scratch.root());
        let in_vault = scratch.open().session(options.clone().project("/project.md")).unwrap();
        Self { both: [memory.session(options).unwrap(), in_vault], memory, scratch }
    }
}

/// A copy of the sample vault, and a home.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        fs::create_dir(scratch.root()).unwrap();
        FILES.iter().for_each(|(name, text)| fs::write(scratch.root().join(name), text).unwrap());
        scratch
    }

    fn root(&self) -> PathBuf {
        self.0.path().join("vault")
    }

    fn home(&self) -> PathBuf {
        self.0.path().join("home")
    }

    fn open(&self) -> Vault {
        Vault::open(VaultOptions::new(self.root()).home(self.home()).time_zone("UTC")).unwrap()
    }

    fn emptied_cache(&self) -> PathBuf {
        let caches = self.home().join("cache").join(cache::FORMAT);
        if !caches.exists() {
            self.open().search(QUESTION).unwrap();
        }
        let folder = first_in(&caches);
        fs::remove_dir_all(&folder).and_then(|()| fs::create_dir(&folder)).unwrap();
        folder
    }
}

fn first_in(folder: &Path) -> PathBuf {
    fs::read_dir(folder).unwrap().next().unwrap().unwrap().path()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_seed_is_accepted_or_refused_as_its_name_says() {
        for (name, target) in TARGETS {
            for seed in fs::read_dir(format!("{}/../fuzz/seeds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
                let seed = seed.unwrap();
                let is_refused = seed.file_name().to_string_lossy().starts_with("refused-");
                assert_eq!(target(&fs::read(seed.path()).unwrap()), !is_refused, "{:?}", seed.path());
            }
        }
    }

    #[test]
    fn a_cache_with_a_true_checksum_and_any_one_wrong_byte_causes_no_panic() {
        let sound = sound_cache();
        assert!(cache_file(&sound));
        for at in 0..sound.len() {
            let mut input = sound.clone();
            input[at] ^= [0x01, 0x40, 0x80][at % 3];
            cache_file(&input);
        }
    }
}
