//! Reads the bytes of many files, and makes one digest of them all.

use std::path::{Path, PathBuf};

use cap_std::fs::Dir;
use jiff::Timestamp;
use xxhash_rust::xxh3::xxh3_64;

use super::MAX_FILE_BYTES;
use crate::cancel::CancelToken;
use crate::code::codebase::key;
use crate::error::Result;
use crate::store::parallel;
use crate::store::root::{ReadFailure, open_any_file, read_opened};

/// Of the files' paths and bytes.
pub(in super::super) fn digest_of(files: &[PathBuf], cancel: &CancelToken) -> Result<u64> {
    let shares = parallel::in_shares(files, |share| {
        let mut opener = Opener::default();
        share.iter().try_for_each(|file| cancel.check().map(|()| drop(opener.read(file)))).map(|()| opener.digest)
    });
    shares.into_iter().try_fold(0, |sum: u64, digest| Ok(sum.wrapping_add(digest?)))
}

/// It keeps the last file's folder open for its siblings.
#[derive(Default)]
pub(super) struct Opener<'a> {
    last_folder: Option<(&'a Path, Dir)>,
    pub digest: u64,
}

impl<'a> Opener<'a> {
    pub(super) fn read(&mut self, file: &'a Path) -> Result<(Vec<u8>, Timestamp), ReadFailure> {
        let read = self.open_and_read(file);
        let bytes = read.as_ref().ok().map(|(bytes, _)| xxh3_64(bytes));
        self.digest = self.digest.wrapping_add(key((file.as_os_str(), bytes)));
        read
    }

    fn open_and_read(&mut self, file: &'a Path) -> Result<(Vec<u8>, Timestamp), ReadFailure> {
        let (folder, name) = file.parent().zip(file.file_name()).ok_or(ReadFailure::Unsafe)?;
        let dir = match &mut self.last_folder {
            Some((open, dir)) if open.as_os_str() == folder.as_os_str() => dir,
            last => &last.insert((folder, Dir::open_ambient_dir(folder, cap_std::ambient_authority())?)).1,
        };
        let (opened, metadata) = open_any_file(dir, name.as_ref())?;
        let modified = metadata.modified().ok().and_then(|time| Timestamp::try_from(time.into_std()).ok());
        Ok((read_opened(&opened, &metadata, MAX_FILE_BYTES)?.bytes, modified.unwrap_or(Timestamp::MAX)))
    }
}
