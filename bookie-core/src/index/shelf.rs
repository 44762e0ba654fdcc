//! A folder of the cache, which any number of processes share without a lock.
//!
//! A file is written once and appears by rename. It has a head that serde reads, and a [`Tail`] that may be read in
//! part. Any process may add or delete files at any time, so a file that cannot be read is merely absent.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::tail::{OnDisk, Tail, room_for};
use crate::store::publish::{self, Staged};
use crate::store::root::{Root, Stat};
use crate::store::{platform, settle, step};

/// The length and the checksum of the head and of the tail.
pub(crate) const PREAMBLE_BYTES: usize = 32;
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

pub(crate) struct Shelf {
    /// `<cache>/<format>/<vault>`.
    folder: PathBuf,
    /// Files that were written with another seed read as damaged.
    seed: u64,
}

impl Shelf {
    pub(crate) fn new(folder: PathBuf, seed: u64) -> Self {
        Self { folder, seed }
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// The largest first, without those that another process is still writing.
    pub(crate) fn names(&self) -> Vec<String> {
        let files = self.folder.read_dir().into_iter().flatten().filter_map(|entry| {
            let (entry, metadata) = entry.and_then(|entry| entry.metadata().map(|metadata| (entry, metadata))).ok()?;
            let name = entry.file_name().into_string().ok()?;
            let is_abandoned =
                || metadata.modified().is_ok_and(|at| at.elapsed().is_ok_and(|age| age > ABANDONED_AFTER));
            (!publish::is_temporary(&name) || is_abandoned()).then_some((metadata.len(), name))
        });
        let mut files: Vec<_> = files.collect();
        files.sort_unstable_by(|a, b| b.cmp(a));
        files.into_iter().map(|(_, name)| name).collect()
    }

    /// The file's head, and its tail to read from.
    pub(super) fn open<T: DeserializeOwned>(&self, name: &str) -> Option<(T, Tail)> {
        let (file, metadata) = Root::open(&self.folder, true).ok()?.reader().open(name).ok()?;
        let (mut file, mut preamble) = (file.into_std(), [[0; 8]; 4]);
        file.read_exact(preamble.as_flattened_mut()).ok()?;
        let [head_length, tail_length, checksum, head_checksum] = preamble.map(u64::from_le_bytes);
        let start = head_length.checked_add(PREAMBLE_BYTES as u64)?;
        let bytes = start..start.checked_add(tail_length).filter(|&end| end == metadata.len())?;
        let mut head = room_for(head_length)?;
        file.read_exact(&mut head).ok().filter(|()| self.checksum_of(&head, checksum) == head_checksum)?;
        let on_disk =
            OnDisk { path: self.path(name), stamp: Stat::of(&metadata).stamp, file: Some(file), bytes, checksum };
        Some((postcard::from_bytes(&head).ok()?, Tail::on_disk(on_disk)))
    }

    /// As [`open`](Self::open), but a tail of up to `most` bytes is read now, and its file is not needed again.
    pub(super) fn open_holding<T: DeserializeOwned>(&self, name: &str, most: u64) -> Option<(T, Tail)> {
        let (head, tail) = self.open(name)?;
        Some((head, if tail.len() <= most { Tail::in_memory(tail.into_bytes()?) } else { tail }))
    }

    pub(crate) fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        Some(self.open(name)?.0)
    }

    fn checksum_of(&self, head: &[u8], of_tail: u64) -> u64 {
        xxh3_64_with_seed(head, self.seed ^ of_tail)
    }

    pub(crate) fn preamble(&self, head: &[u8], tail: &[u8]) -> [[u8; 8]; 4] {
        let checksum = xxh3_64(tail);
        [head.len() as u64, tail.len() as u64, checksum, self.checksum_of(head, checksum)].map(u64::to_le_bytes)
    }

    /// Returns the new file's name, which ends in `suffix`.
    pub(crate) fn store(&self, head: &impl Serialize, tail: &[u8], suffix: &str) -> io::Result<String> {
        let head = postcard::to_stdvec(head).map_err(io::Error::other)?;
        let preamble = self.preamble(&head, tail);
        platform::create_private_folders(&self.folder)?;
        let mut staged = Staged::create(Root::open(&self.folder, true)?.folder("")?, true)?;
        [preamble.as_flattened(), &head, tail].into_iter().try_for_each(|part| step::write(&staged.file, part))?;
        let name = format!("{}{suffix}", uuid::Uuid::new_v4().simple());
        staged.rename_new(&name)?;
        Ok(name)
    }

    pub(crate) fn remove(&self, name: &str) {
        let _ = std::fs::remove_file(self.path(name));
    }

    /// Removes the vault's files in every format, since those of other processes and of other versions of Bookie may hold
    /// text that must now go.
    ///
    /// Folders stay, because a reader may be putting a file there just now.
    pub(crate) fn remove_all_but(&self, kept: &[PathBuf]) -> io::Result<()> {
        let (formats, name) = (self.folder.ancestors().nth(2), self.folder.file_name().unwrap_or_default());
        let folders =
            formats.into_iter().flat_map(Path::read_dir).flatten().flatten().map(|format| format.path().join(name));
        let folders: Vec<_> = folders.filter(|folder| folder.is_dir()).collect();
        let files = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten().map(|file| file.path());
        let failures = files.filter(|file| !kept.contains(file)).filter_map(|file| std::fs::remove_file(file).err());
        failures.filter(|cause| cause.kind() != io::ErrorKind::NotFound).last().map_or(Ok(()), Err)?;
        // Or a power cut would bring back these files, and those that a merge removed earlier.
        let mut failures = folders.iter().filter_map(|folder| settle::folder(folder).err());
        failures.find(|cause| cause.kind() != io::ErrorKind::NotFound).map_or(Ok(()), Err)
    }
}
