use std::fs;
use std::path::{Path, PathBuf};

use bookie_core::{ErrorCode, Memory, MemoryOptions, RememberRequest, Result, SearchRequest};
use tempfile::TempDir;

pub(crate) struct TestMemory {
    pub scratch: TempDir,
    pub memory: Memory,
}

impl TestMemory {
    pub(crate) fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        fs::create_dir(scratch.path().join("project")).unwrap();
        let memory = Memory::open(options(scratch.path())).unwrap();
        Self { scratch, memory }
    }

    pub(crate) fn options(&self) -> MemoryOptions {
        options(self.scratch.path())
    }

    pub(crate) fn reopen(&self) -> Memory {
        Memory::open(self.options()).unwrap()
    }

    pub(crate) fn home(&self) -> PathBuf {
        self.scratch.path().join("home")
    }

    /// Saves a note and returns its file.
    pub(crate) fn save(&self, request: impl Into<RememberRequest>) -> PathBuf {
        let saved = self.memory.remember(request).unwrap();
        self.file(&saved.path)
    }

    pub(crate) fn file(&self, path: &str) -> PathBuf {
        self.memory.vault_path().unwrap().join(&path[1..]).components().collect()
    }

    /// The excerpts that a search finds. A new handle must find the same.
    pub(crate) fn find(&self, request: impl Into<SearchRequest>) -> Vec<String> {
        let request = request.into();
        let found = self.memory.search(request.clone()).unwrap();
        assert_eq!(found, self.reopen().search(request).unwrap());
        found.results.into_iter().map(|hit| hit.excerpt).collect()
    }
}

fn options(scratch: &Path) -> MemoryOptions {
    MemoryOptions::folder(scratch.join("project")).home(scratch.join("home"))
}

pub(crate) fn code<T: std::fmt::Debug>(result: Result<T>) -> ErrorCode {
    result.unwrap_err().code()
}

pub(crate) fn rewrite(file: &Path, change: impl FnOnce(String) -> String) {
    fs::write(file, change(fs::read_to_string(file).unwrap())).unwrap();
}

/// Every regular file below `folder`, with its bytes.
pub(crate) fn snapshot(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        match entry.file_type().unwrap() {
            kind if kind.is_dir() => files.extend(snapshot(&entry.path())),
            kind if kind.is_file() => files.push((entry.path(), fs::read(entry.path()).unwrap())),
            _ => {}
        }
    }
    files.sort();
    files
}

pub(crate) fn holds(folder: &Path, text: &str) -> bool {
    snapshot(folder)
        .iter()
        .any(|(_, bytes)| String::from_utf8_lossy(bytes).to_lowercase().contains(&text.to_lowercase()))
}

pub(crate) fn token() -> String {
    format!("ghp_{}", "Zq7".repeat(12))
}

/// Also for a folder, which Windows does not open as a file.
pub(crate) fn set_modified(path: &Path, time: std::time::SystemTime) {
    let parent = cap_std::fs::Dir::open_ambient_dir(path.parent().unwrap(), cap_std::ambient_authority()).unwrap();
    let time = cap_fs_ext::SystemTimeSpec::Absolute(cap_std::time::SystemTime::from_std(time));
    cap_fs_ext::DirExt::set_mtime(&parent, path.file_name().unwrap(), time).unwrap();
}
