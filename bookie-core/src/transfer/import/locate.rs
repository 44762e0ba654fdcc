//! Tells what is at a path, and finds this memory's counterpart in another home.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{ImportSource, documents, files, pi_store};
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::path::MANIFEST;
use crate::memory::home::Place;
use crate::memory::owner::Owner;
use crate::vault::{MEMORY_RECORD_FILE, MEMORY_VAULT_FOLDER};

const MAX_LISTED: usize = 20;
const MAX_SNIFFED_BYTES: u64 = 1 << 20;

/// Each holds a real path.
pub(super) enum Source {
    Documents(PathBuf, ImportSource),
    Export(PathBuf),
    /// A memory's folder in a home.
    Memory(PathBuf),
    Vault(PathBuf),
    /// The vault of a ledger.
    PiBookie(PathBuf),
}

pub(super) fn source_at(path: &Path, owner: &Owner) -> Result<Source> {
    let path = match dunce::canonicalize(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            return Err(Error::new(ErrorCode::NotFound, format!("{} does not exist; check the path", path.display())));
        }
        real => real.during("open", path)?,
    };
    if !path.is_dir() {
        return file_source(path);
    }
    let parent = path.parent().unwrap_or(&path);
    let inner_vault = path.join(MEMORY_VAULT_FOLDER);
    if is_memory(&path) {
        return linked_target(&path).map(Source::Memory);
    }
    if path.ends_with(MEMORY_VAULT_FOLDER) && is_memory(parent) {
        return Ok(Source::Memory(parent.to_owned()));
    }
    if let Some(vault) = [&path, &inner_vault].into_iter().find(|vault| pi_store::is_ledger_vault(vault)) {
        return Ok(Source::PiBookie(vault.clone()));
    }
    if is_vault(&path) {
        return Ok(Source::Vault(path));
    }
    if let Some(store) = pi_store::store_in(&path) {
        return Ok(Source::PiBookie(pi_store::ledger_of(&store, owner)?.join(MEMORY_VAULT_FOLDER)));
    }
    let memories = memories_in(&if path.ends_with("memories") { path.clone() } else { path.join("memories") })?;
    if memories.is_empty() {
        return Ok(Source::Documents(path, ImportSource::Markdown));
    }
    counterpart(&path, &memories, owner).map(Source::Memory)
}

fn file_source(file: PathBuf) -> Result<Source> {
    if file.is_file() && files::is_markdown(&file) {
        return Ok(Source::Documents(file, ImportSource::Markdown));
    }
    let mut start = Vec::new();
    if file.is_file() {
        let opened = std::fs::File::open(&file);
        opened.and_then(|opened| opened.take(MAX_SNIFFED_BYTES).read_to_end(&mut start)).during("read", &file)?;
        let start = String::from_utf8_lossy(&start);
        let first = start.trim_start_matches('\u{feff}').trim_start().lines().next();
        // The server leaves an empty file once it has forgotten everything.
        if first.map_or(files::name(&file).starts_with("memory.json"), documents::starts_graph) {
            return Ok(Source::Documents(file, ImportSource::KnowledgeGraph));
        }
        if first.is_some_and(|line| line.starts_with("{\"")) || files::has_extension(&file, &["jsonl", "ndjson"]) {
            return Ok(Source::Export(file));
        }
        if file.extension().is_none() || files::has_extension(&file, &["txt"]) {
            return Ok(Source::Documents(file, ImportSource::Markdown));
        }
    }
    Err(Error::input(format!("{} is not a Markdown file, a JSONL export or a folder", file.display())))
}

pub(super) fn is_vault(folder: &Path) -> bool {
    files::below(folder, MANIFEST).is_file()
}

/// Other tools have a `memory.json` too.
fn is_memory(folder: &Path) -> bool {
    let record = folder.join(MEMORY_RECORD_FILE);
    record.is_file() && (is_vault(&folder.join(MEMORY_VAULT_FOLDER)) || !files::json(&record)["linkedTo"].is_null())
}

fn record_of(memory: &Path) -> Value {
    files::json(&memory.join(MEMORY_RECORD_FILE))
}

/// Copies of a memory's folder count only where there is nothing else.
fn memories_in(folder: &Path) -> Result<Vec<(PathBuf, Value)>> {
    let memories = files::children(folder)?.into_iter().filter(|child| !files::name(child).starts_with('.'));
    let places = memories.filter(|child| is_memory(child)).map(|folder| Place { folder });
    let (named, copies): (Vec<_>, Vec<_>) =
        places.partition(|place| place.has_given_name(place.record().ok().flatten().as_ref()));
    let memories = if named.is_empty() { copies } else { named };
    Ok(memories.into_iter().map(|Place { folder }| (folder.clone(), record_of(&folder))).collect())
}

/// The memory that holds the notes of this one.
fn linked_target(memory: &Path) -> Result<PathBuf> {
    let mut current = (memory.to_owned(), record_of(memory));
    if current.1["linkedTo"].is_null() {
        return Ok(current.0);
    }
    let mut others = memories_in(memory.parent().unwrap_or(memory))?;
    while !current.1["linkedTo"].is_null() {
        let target = others.iter().position(|(_, record)| record["id"] == current.1["linkedTo"]).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("{} is linked to a memory that is not beside it", memory.display()))
        })?;
        current = others.swap_remove(target);
    }
    Ok(current.0)
}

fn counterpart(home: &Path, memories: &[(PathBuf, Value)], owner: &Owner) -> Result<PathBuf> {
    let matching = |is_match: &dyn Fn(&Value) -> bool| {
        let found = memories.iter().filter(|(_, record)| is_match(record)).map(|(folder, _)| linked_target(folder));
        let mut found = found.collect::<Result<Vec<_>>>()?;
        found.sort();
        found.dedup();
        Ok::<_, Error>(found)
    };
    let found = match owner {
        Owner::Key(key) => matching(&|record| record["key"] == **key)?,
        Owner::Root => Vec::new(),
        Owner::Folder(folder) => match matching(&|record| record["folder"] == *folder.to_string_lossy())? {
            // The other machine may write its paths the other way.
            same if same.is_empty() => matching(&|record| {
                record["folder"].as_str().and_then(|path| path.rsplit(['/', '\\']).next()) == Some(files::name(folder))
            })?,
            same => same,
        },
    };
    let (code, problem) = match &found[..] {
        [only] => return Ok(only.clone()),
        [] => (ErrorCode::NotFound, "no memory"),
        _ => (ErrorCode::Ambiguous, "several memories"),
    };
    let candidates = memories.iter().filter(|(folder, _)| found.is_empty() || found.contains(folder));
    let candidates = candidates.map(|(folder, record)| {
        let whose = record["folder"].as_str().or(record["key"].as_str()).unwrap_or("an unknown folder");
        format!("{} (for {whose:?})", folder.display())
    });
    let message = format!("{} has {problem} like this one; import one of: {}", home.display(), listed(candidates));
    Err(Error::new(code, message))
}

pub(super) fn listed(mut items: impl Iterator<Item = String>) -> String {
    let shown = items.by_ref().take(MAX_LISTED).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown}, and {more} more"),
    }
}
