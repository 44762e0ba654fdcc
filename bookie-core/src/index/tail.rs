//! The bulk of a cache file, which is read a chunk at a time. Each chunk has a checksum of its own.

use std::borrow::Cow;
use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use cap_std::fs::Metadata;
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

use crate::store::platform;
use crate::store::root::Stat;

pub(super) const CHECKSUM_BYTES: usize = 4;
const VERIFIED_AT_ONCE: usize = 128 << 10;

/// Adds what `write` gives to `tail` as a chunk, and returns where that ends.
pub(super) fn push_chunk(tail: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) -> u64 {
    let start = tail.len();
    write(tail);
    let checksum = checksum_of(&tail[start..], start as u64);
    tail.extend(checksum);
    tail.len() as u64
}

fn checksum_of(chunk: &[u8], start: u64) -> [u8; CHECKSUM_BYTES] {
    (xxh3_64_with_seed(chunk, start) as u32).to_le_bytes()
}

pub(super) struct Tail {
    /// All of it, once it is held in memory.
    bytes: Vec<u8>,
    on_disk: Option<OnDisk>,
    is_damaged: AtomicBool,
}

pub(super) struct OnDisk {
    pub path: PathBuf,
    pub stamp: u64,
    /// Open only during a call.
    pub file: Option<File>,
    pub bytes: Range<u64>,
    pub checksum: u64,
}

impl OnDisk {
    fn length(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    fn read(&self, span: Range<u64>) -> Option<Vec<u8>> {
        let length = span.end.checked_sub(span.start).filter(|_| span.end <= self.length())?;
        let mut bytes = room_for(length)?;
        platform::read_at(self.file.as_ref()?, &mut bytes, self.bytes.start + span.start).ok().map(|()| bytes)
    }
}

/// A damaged file can be of any size, and running out of memory for it must not end the process.
pub(super) fn room_for(length: u64) -> Option<Vec<u8>> {
    let length = length.try_into().ok()?;
    Vec::<u8>::new().try_reserve_exact(length).ok()?;
    Some(vec![0; length])
}

impl Tail {
    pub(super) fn in_memory(bytes: Vec<u8>) -> Self {
        Self { bytes, on_disk: None, is_damaged: false.into() }
    }

    pub(super) fn on_disk(on_disk: OnDisk) -> Self {
        Self { on_disk: Some(on_disk), ..Self::in_memory(Vec::new()) }
    }

    pub(super) fn len(&self) -> u64 {
        self.on_disk.as_ref().map_or(self.bytes.len() as u64, OnDisk::length)
    }

    pub(super) fn is_on_disk(&self) -> bool {
        self.on_disk.is_some()
    }

    /// Empty while it is on the disk.
    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// `None` if it is damaged.
    pub(super) fn into_bytes(self) -> Option<Vec<u8>> {
        let Some(on_disk) = self.on_disk else { return Some(self.bytes) };
        on_disk.read(0..on_disk.length()).filter(|bytes| xxh3_64(bytes) == on_disk.checksum)
    }

    /// The chunk that `span` holds. If there is none, the file counts as damaged from here on.
    pub(super) fn chunk(&self, span: Range<u64>) -> Option<Cow<'_, [u8]>> {
        let read = || match &self.on_disk {
            None => {
                let chunk = self.bytes.get(span.start.try_into().ok()?..span.end.try_into().ok()?)?;
                Some(chunk.split_last_chunk::<CHECKSUM_BYTES>()?.0.into())
            }
            Some(on_disk) => {
                let mut bytes = on_disk.read(span.clone())?;
                let (chunk, &checksum) = bytes.split_last_chunk()?;
                let length = (checksum_of(chunk, span.start) == checksum).then_some(chunk.len())?;
                bytes.truncate(length);
                Some(bytes.into())
            }
        };
        self.or_damaged(read())
    }

    pub(super) fn or_damaged<T>(&self, read: Option<T>) -> Option<T> {
        if read.is_none() {
            self.is_damaged.store(true, Ordering::Relaxed);
        }
        read
    }

    pub(super) fn is_damaged(&self) -> bool {
        self.is_damaged.load(Ordering::Relaxed)
    }

    /// Finds any damage now, and not in the middle of a call. It keeps nothing in memory.
    pub(super) fn verify(&self) {
        let Some(on_disk @ OnDisk { file: Some(file), bytes, .. }) = &self.on_disk else { return };
        let (mut hasher, mut buffer) = (Xxh3::new(), vec![0; VERIFIED_AT_ONCE]);
        let read = bytes.clone().step_by(VERIFIED_AT_ONCE).try_for_each(|start| {
            let buffer = &mut buffer[..(bytes.end - start).min(VERIFIED_AT_ONCE as u64) as usize];
            platform::read_at(file, buffer, start).map(|()| hasher.update(buffer))
        });
        self.or_damaged(read.ok().filter(|()| hasher.digest() == on_disk.checksum));
    }

    pub(super) fn close(&mut self) {
        self.on_disk.iter_mut().for_each(|on_disk| on_disk.file = None);
    }

    /// False if the file has changed or gone since it was first opened.
    pub(super) fn reopen(&mut self) -> bool {
        self.on_disk.as_mut().is_none_or(|on_disk| {
            let is_same = |file: &File| Metadata::from_file(file).is_ok_and(|it| Stat::of(&it).stamp == on_disk.stamp);
            on_disk.file = File::open(&on_disk.path).ok().filter(is_same);
            on_disk.file.is_some()
        })
    }
}
