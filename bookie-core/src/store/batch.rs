//! Publishes many files of a private vault, under its lock, with few syncs. Each still appears whole or not at all.

use std::collections::{BTreeSet, VecDeque};
use std::io;

use cap_std::fs::Dir;

use super::root::Root;
use super::step::{self, Step};
use super::{platform, publish};
use crate::error::{During, Result};
use crate::format::path;

/// Syncing a whole filesystem also waits for other programs' files, which pays only for many of ours.
const FEWEST_AT_ONCE: usize = if cfg!(test) { 2 } else { 64 };

struct Waiting {
    target: String,
    temporary_name: String,
    replaces: bool,
}

/// What is not published is removed.
pub(crate) struct Batch<'a> {
    root: &'a Root,
    syncs_at_once: bool,
    last_folder: Option<(String, Dir)>,
    waiting: VecDeque<Waiting>,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(root: &'a Root, expected_files: usize) -> Self {
        // A filesystem that is served from elsewhere need not pass such a sync on.
        let syncs_at_once = expected_files >= FEWEST_AT_ONCE && platform::is_local(root.path());
        Self { root, syncs_at_once, last_folder: None, waiting: VecDeque::new() }
    }

    /// Unless it `replaces`, a file that is at `target` stays.
    pub(crate) fn add(&mut self, target: &str, bytes: &[u8], replaces: bool) -> Result<()> {
        let mut stage = || {
            let (file, temporary_name) = publish::create_temporary(self.folder_of(target)?, true)?;
            self.waiting.push_back(Waiting { target: target.to_owned(), temporary_name, replaces });
            step::write(&file, bytes)?;
            if self.syncs_at_once { Ok(()) } else { step::sync(&file) }
        };
        stage().during("write", self.root.absolute(target))
    }

    fn folder_of(&mut self, target: &str) -> io::Result<&Dir> {
        let folder = path::split(target).0;
        let open = match self.last_folder.take() {
            Some(last) if last.0 == folder => last,
            _ => {
                let created = |_| publish::create_folders(self.root, folder).and_then(|()| self.root.folder(folder));
                (folder.to_owned(), self.root.folder(folder).or_else(created)?)
            }
        };
        Ok(&self.last_folder.insert(open).1)
    }

    /// Returns the targets that were taken.
    pub(crate) fn publish(mut self) -> Result<Vec<String>> {
        let (root, mut taken, mut folders) = (self.root, Vec::new(), BTreeSet::new());
        if self.syncs_at_once {
            root.folder("").and_then(|top| step::sync_filesystem(&top)).during("sync", root.path())?;
        }
        while let Some(file) = self.waiting.pop_front() {
            folders.insert(path::split(&file.target).0.to_owned());
            match self.rename(&file) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => taken.push(file.target),
                renamed => renamed.during("write", root.absolute(&file.target))?,
            }
        }
        for folder in folders {
            root.folder(&folder).and_then(|dir| platform::sync_folder(&dir)).during("sync", root.absolute(&folder))?;
        }
        Ok(taken)
    }

    fn rename(&mut self, Waiting { target, temporary_name, replaces }: &Waiting) -> io::Result<()> {
        let (folder, name) = (self.folder_of(target)?, path::split(target).1);
        let renamed = Step::Rename.begin().and_then(|()| match replaces {
            true => publish::rename_over(folder, temporary_name, name),
            false => platform::rename_new(folder, temporary_name, name),
        });
        renamed.inspect_err(|_| drop(folder.remove_file(temporary_name)))
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        while let Some(Waiting { target, temporary_name, .. }) = self.waiting.pop_front() {
            let _ = self.folder_of(&target).and_then(|folder| folder.remove_file(temporary_name));
        }
    }
}
