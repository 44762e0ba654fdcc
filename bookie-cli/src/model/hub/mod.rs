//! Installs an embedding model from the Hugging Face hub. No note goes with the request.

mod choices;
mod download;
mod environment;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use bookie_core::{Error, ErrorCode, Result};
use sha2::{Digest, Sha256};

use self::choices::Pinned;
pub(crate) use self::choices::{CHOICES, Choice};

impl Choice {
    pub(crate) fn folder(&self, home: &Path) -> PathBuf {
        home.join("models").join(self.title())
    }

    /// Puts in place each file that is absent or damaged, and counts the bytes in `done`.
    ///
    /// A file gets its name only when its checksum is right, so a failure never harms what was there.
    pub(crate) fn install(&self, home: &Path, done: &AtomicU64) -> Result<PathBuf> {
        let folder = self.folder(home);
        let _only_installer = lock(&folder)
            .map_err(|cause| Error::new(ErrorCode::Io, format!("cannot write in {}: {cause}", folder.display())))?;
        for file in self.files {
            let (target, partial) = (folder.join(file.path), folder.join("download.partial"));
            let before = done.load(Ordering::Relaxed);
            if !file.is_at(&target) {
                self.fetch(file, &partial, done).and_then(|()| publish(&partial, &target)).map_err(|cause| {
                    let _ = fs::remove_file(&partial);
                    let remedy = "Run the command again, or give --model the folder of a copy";
                    let message = format!("cannot fetch {} of {}: {cause}. {remedy}", file.path, self.repository);
                    Error::new(ErrorCode::Io, message)
                })?;
            }
            done.store(before + file.bytes, Ordering::Relaxed);
        }
        Ok(folder)
    }

    fn fetch(&self, file: &Pinned, partial: &Path, done: &AtomicU64) -> Result<(), String> {
        let mut to = File::create(partial).map_err(unsaved)?;
        match self.cached(file) {
            Some(cached) => {
                File::open(cached).and_then(|mut from| io::copy(&mut from, &mut to)).map_err(unsaved)?;
            }
            None => download::download(self, file, &mut to, |bytes| _ = done.fetch_add(bytes, Ordering::Relaxed))?,
        }
        to.sync_all().map_err(unsaved)?;
        if !file.is_at(partial) {
            return Err("what arrived has the wrong checksum, and was thrown away".into());
        }
        Ok(())
    }

    fn cached(&self, file: &Pinned) -> Option<PathBuf> {
        let repository = environment::cache()?.join(format!("models--{}", self.repository.replace('/', "--")));
        let snapshots = fs::read_dir(repository.join("snapshots")).ok()?;
        snapshots.flatten().map(|snapshot| snapshot.path().join(file.path)).find(|path| file.is_at(path))
    }
}

impl Pinned {
    fn is_at(&self, path: &Path) -> bool {
        path.metadata().is_ok_and(|found| found.len() == self.bytes) && sha256(path).is_ok_and(|sum| sum == self.sha256)
    }
}

fn sha256(path: &Path) -> io::Result<String> {
    let (mut file, mut digest, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(digest.finalize())),
            read => digest.update(&buffer[..read]),
        }
    }
}

/// With one installer at a time, the partial file can have a fixed name, so that a killed run leaves no pile of them.
fn lock(folder: &Path) -> io::Result<File> {
    create_private(folder)?;
    let lock = File::create(folder.join(".lock"))?;
    lock.lock().map(|()| lock)
}

fn publish(partial: &Path, target: &Path) -> Result<(), String> {
    target.parent().map_or(Ok(()), create_private).and_then(|()| fs::rename(partial, target)).map_err(unsaved)
}

/// This may be what makes the home.
fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

fn unsaved(cause: io::Error) -> String {
    format!("cannot save it: {cause}")
}
