//! Lists and reads a source's files, and leaves no trace in it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::haul::Fault;
use crate::cancel::CancelToken;
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::concept::markdown_text;
pub(super) use crate::store::root::below;
use crate::store::root::{self, EntryKind, ReadFailure, Root, Stat};
use crate::store::walk::Walk;

const MAX_ENTRIES: usize = 500_000;
pub(super) const MAX_SOURCE_BYTES: usize = 256 << 20;

/// Whether to pass over a path and all below it.
type Prunes<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// What is below a folder, by paths that start with `/`.
pub(super) struct Listing {
    markdown_bytes: u64,
    /// Sorted.
    pub files: Vec<String>,
    pub refused: Vec<(String, Fault)>,
}

impl Listing {
    pub(super) fn of_source(root: &Path, prunes: Prunes, cancel: &CancelToken) -> Result<Self> {
        let too_large = |limit, unit| Error::too_large(&root.display().to_string(), limit, unit);
        match Self::new(root, prunes, MAX_ENTRIES, cancel) {
            Err(error) if error.code() == ErrorCode::TooLarge => Err(too_large(MAX_ENTRIES, "files and folders")),
            Ok(all) if all.markdown_bytes > MAX_SOURCE_BYTES as u64 => {
                Err(too_large(MAX_SOURCE_BYTES, "bytes of Markdown"))
            }
            listed => listed,
        }
    }

    pub(super) fn new(root: &Path, prunes: Prunes, max_entries: usize, cancel: &CancelToken) -> Result<Self> {
        let mut listing = Self { markdown_bytes: 0, files: Vec::new(), refused: Vec::new() };
        let opened = Root::open(root, true).during("open", root)?;
        for (path, stat) in (Walk { root: &opened, max_entries, cancel, prunes }).all()? {
            let path = path.to_string();
            match stat {
                Ok(Stat { kind: EntryKind::Folder, .. }) => {}
                Ok(stat) if stat.kind == EntryKind::File => {
                    listing.markdown_bytes += if is_markdown(&path) { stat.size } else { 0 };
                    listing.files.push(path);
                }
                Ok(_) => listing.refused.push((path, ReadFailure::Unsafe.into())),
                Err(failure) => listing.refused.push((path, failure.into())),
            }
        }
        Ok(listing)
    }
}

pub(super) fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    path.as_ref().extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

pub(super) fn is_markdown(path: impl AsRef<Path>) -> bool {
    has_extension(path, &["md", "markdown", "mdc"])
}

pub(super) fn bytes(file: &Path, max_bytes: usize) -> Result<Vec<u8>, ReadFailure> {
    root::read_any_file(file, max_bytes)
}

/// Without a byte order mark, and with `\n` for every line end.
pub(super) fn text(file: &Path, max_bytes: usize) -> Result<String, Fault> {
    decoded(bytes(file, max_bytes)?)
}

/// As [`text`].
pub(super) fn decoded(bytes: Vec<u8>) -> Result<String, Fault> {
    const ADVICE: &str = "it is not UTF-8 text; save it as UTF-8";
    let text =
        markdown_text(bytes, "", usize::MAX).map_err(|finding| Fault { reason: ADVICE.into(), ..(*finding).into() })?;
    match text.find('\0') {
        Some(at) => Err(Fault::new(ADVICE).at(&text, at)),
        None if !text.starts_with('\u{feff}') && !text.contains('\r') => Ok(text),
        None => Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")),
    }
}

/// The lines of the file's [`text`], without holding all of it.
pub(super) fn lines(file: &Path) -> Result<impl Iterator<Item = Result<String, Fault>>> {
    let pieces = BufReader::new(File::open(file).during("read", file)?).split(b'\n');
    let mut has_failed = false;
    let pieces = pieces.take_while(move |piece| !std::mem::replace(&mut has_failed, piece.is_err()));
    Ok(pieces.flat_map(|piece| match piece.map_err(|cause| ReadFailure::from(cause).into()).and_then(decoded) {
        Ok(text) => text.trim_end_matches('\n').split('\n').map(|line| Ok(line.to_owned())).collect(),
        Err(fault) => vec![Err(fault)],
    }))
}

/// A small state file. `Null` when it is missing or damaged.
pub(super) fn json(file: &Path) -> serde_json::Value {
    text(file, 64 << 20).ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

/// What is directly in `folder`, sorted and without litter. A folder that is not there has nothing.
pub(super) fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut children: Vec<PathBuf> = listed.during("list", folder)?;
    children.retain(|child| !crate::format::path::is_litter(name(child)));
    children.sort();
    Ok(children)
}

pub(super) fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
