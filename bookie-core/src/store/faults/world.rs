//! A home and a vault in a scratch folder, and what their files say.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::store::lock::LOCK_NAME;
use crate::store::publish::is_temporary;
use crate::*;

pub(super) const NOW: &str = "2031-04-11T09:30:00Z";

/// In memory on Linux: waiting for a disk's syncs would take most of the time, and the power cuts use a model of one.
pub(super) fn scratch_folder() -> tempfile::TempDir {
    if cfg!(target_os = "linux") { tempfile::tempdir_in("/dev/shm") } else { tempfile::tempdir() }.unwrap()
}

/// Its handles stay open, so a repeated call meets whatever a failed one left in them.
pub(super) struct World {
    pub folder: PathBuf,
    pub memory: Memory,
    vault: OnceCell<Vault>,
}

/// Paths and texts, with what differs from run to run masked.
pub(super) type Files = Vec<(String, String)>;

impl World {
    pub(super) fn at(folder: &Path) -> Self {
        let options = MemoryOptions::key("atlas").home(folder.join("home")).now(NOW).time_zone("UTC");
        Self { folder: folder.to_owned(), memory: Memory::open(options).unwrap(), vault: OnceCell::new() }
    }

    pub(super) fn home(&self) -> PathBuf {
        self.folder.join("home")
    }

    pub(super) fn vault_root(&self) -> PathBuf {
        self.folder.join("team/vault")
    }

    pub(super) fn open(&self, root: PathBuf) -> Vault {
        Vault::open(VaultOptions::new(root).home(self.home()).now(NOW).time_zone("UTC")).unwrap()
    }

    /// The vault that was chosen by hand.
    pub(super) fn vault(&self) -> &Vault {
        self.vault.get_or_init(|| self.open(self.vault_root()))
    }

    /// Every file and folder but the caches and turnstiles, parents first and relative to the scratch folder.
    pub(super) fn entries(&self) -> Vec<String> {
        let (mut entries, mut pending) = (Vec::new(), vec![self.folder.clone()]);
        while let Some(folder) = pending.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                let name = path.strip_prefix(&self.folder).unwrap().to_str().unwrap().to_owned();
                if !["home/cache", "home/locks"].contains(&name.as_str()) {
                    entries.push(name);
                    pending.extend(path.is_dir().then_some(path));
                }
            }
        }
        entries
    }

    pub(super) fn copy_to(&self, folder: &Path) -> Self {
        for name in self.entries() {
            let (from, to) = (self.folder.join(&name), folder.join(&name));
            if from.is_dir() { fs::create_dir(to) } else { fs::copy(from, to).map(drop) }.unwrap();
        }
        Self::at(folder)
    }

    /// Every published file.
    pub(super) fn files(&self) -> Files {
        let is_published = |name: &String| {
            self.folder.join(name).is_file() && !name.split('/').any(|part| part == LOCK_NAME || is_temporary(part))
        };
        let mut files: Files = (self.entries().into_iter().filter(is_published))
            .filter_map(|name| {
                let text = String::from_utf8_lossy(&fs::read(self.folder.join(&name)).unwrap()).into_owned();
                let text = if name.ends_with("dream-state.json") { dreamed_lines(&text)? } else { text };
                // Evidence is long, and has nothing to mask.
                Some((masked(&name), if name.ends_with(".txt") { text } else { masked(&text) }))
            })
            .collect();
        files.sort();
        files
    }
}

/// The rest of a dream's state is times and failures, which a fault rightly changes.
fn dreamed_lines(state: &str) -> Option<String> {
    let state: Value = serde_json::from_str(state).unwrap();
    let days = state["consolidated"]["lines"].as_object().unwrap();
    let lines: Vec<_> = days.values().flat_map(|keys| keys.as_array().unwrap()).collect();
    (!lines.is_empty()).then(|| serde_json::to_string(&lines).unwrap())
}

/// Hides UIDs, hashes, and the part of a UID that ends a note's name.
fn masked(text: &str) -> String {
    static RANDOM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[0-9A-Z]{26}|[0-9a-f]{64}|[0-9a-f-]{36}|-[0-9a-z]{6}\.md").unwrap());
    RANDOM.replace_all(text, "*").into_owned()
}
