//! The least that the disk asks for each kind of work, on one thread.

use std::fs::{self, DirEntry, File};
use std::hint::black_box;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::Result;
use sha2::{Digest, Sha256};

pub fn walk(folder: &Path, visit: &mut impl FnMut(&DirEntry) -> Result<()>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_type()?.is_dir() {
            visit(&entry)?;
        } else if entry.file_name() != ".git" {
            walk(&entry.path(), visit)?;
        }
    }
    Ok(())
}

pub fn stat_sweep(root: &Path) -> Result<()> {
    walk(root, &mut |entry| {
        black_box(entry.metadata()?);
        Ok(())
    })
}

pub fn read_and_hash(root: &Path) -> Result<()> {
    let mut bytes = Vec::new();
    walk(root, &mut |entry| {
        bytes.clear();
        File::open(entry.path())?.read_to_end(&mut bytes)?;
        black_box(Sha256::digest(&bytes));
        Ok(())
    })
}

pub fn durable_write(folder: &Path, name: &str, text: &str) -> Result<()> {
    let staged = folder.join("staged");
    let mut file = File::create(&staged)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    fs::rename(staged, folder.join(name))?;
    Ok(File::open(folder)?.sync_all()?)
}
