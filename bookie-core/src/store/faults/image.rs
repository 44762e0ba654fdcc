//! The files of a scratch folder as a value, which can be put back in their place.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::rc::Rc;
use std::time::UNIX_EPOCH;

use crate::store::lock::LOCK_NAME;
use crate::store::publish::is_temporary;

/// What Bookie writes to. Project folders stay where they are, because a memory knows its folder by the inode.
pub(super) const WRITTEN: [&str; 2] = ["home", "team"];

/// A file or folder, whatever its name. It is the first inode number, which scratch filesystems do not use again.
pub(super) type Id = u64;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Content {
    Folder,
    File(Rc<[u8]>),
    /// A file whose bytes never reached the disk.
    Blank,
}

/// By path, so parents come first.
#[derive(Clone, Default)]
pub(super) struct Image(pub BTreeMap<String, (Id, Content)>);

impl Image {
    pub(super) fn of(folder: &Path) -> Self {
        let (mut image, mut pending) = (Self::default(), WRITTEN.map(str::to_owned).to_vec());
        while let Some(name) = pending.pop() {
            let path = folder.join(&name);
            let Ok(metadata) = path.symlink_metadata() else { continue };
            let content = if metadata.is_dir() {
                let children = fs::read_dir(path).unwrap().map(|child| child.unwrap().file_name());
                pending.extend(children.map(|child| format!("{name}/{}", child.display())));
                Content::Folder
            } else {
                Content::File(fs::read(path).unwrap().into())
            };
            image.0.insert(name, (metadata.ino(), content));
        }
        image
    }

    /// Returns the id that each new inode stands for.
    pub(super) fn restore(&self, folder: &Path) -> HashMap<u64, Id> {
        for top in WRITTEN.map(|top| folder.join(top)).iter().filter(|top| top.exists()) {
            fs::remove_dir_all(top).unwrap();
        }
        let write = |(name, (id, content)): (&String, &(Id, Content))| {
            let path = folder.join(name);
            match content {
                Content::Folder => fs::create_dir(&path),
                Content::File(bytes) => fs::write(&path, bytes),
                // The machine has started since.
                Content::Blank => File::create(&path).and_then(|file| file.set_modified(UNIX_EPOCH)),
            }
            .unwrap();
            (path.metadata().unwrap().ino(), *id)
        };
        self.0.iter().map(write).collect()
    }

    /// The entries that must outlast a power cut.
    pub(super) fn published(&self) -> Vec<(String, Content)> {
        let kept = self.0.iter().filter(|(name, _)| !is_disposable(name) && !name.split('/').any(is_transient));
        kept.map(|(name, (_, content))| (name.clone(), content.clone())).collect()
    }

    /// Each folder that has a lock or a temporary entry, and whether that is a lock.
    pub(super) fn litter(&self) -> Vec<(String, bool)> {
        let names = self.0.keys().filter(|name| !is_disposable(name)).filter_map(|name| name.rsplit_once('/'));
        let litter = names.filter(|(_, name)| is_transient(name));
        litter.map(|(folder, name)| (folder.to_owned(), name == LOCK_NAME)).collect()
    }

    /// The paths that have `word` in their name or their bytes, caches and temporary files included.
    pub(super) fn holding(&self, word: &str) -> Vec<&str> {
        let has_word = |content: &Content| match content {
            Content::File(bytes) => memchr::memmem::find(bytes, word.as_bytes()).is_some(),
            _ => false,
        };
        let found = self.0.iter().filter(|(name, (_, content))| name.contains(word) || has_word(content));
        found.map(|(name, _)| name.as_str()).collect()
    }
}

fn is_transient(name: &str) -> bool {
    name == LOCK_NAME || is_temporary(name)
}

/// The home itself is, for as long as it has nothing else in it.
fn is_disposable(name: &str) -> bool {
    name == "home" || name.starts_with("home/cache") || name.starts_with("home/locks")
}
