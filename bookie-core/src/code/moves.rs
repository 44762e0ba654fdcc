//! Where a file or a definition went.
//!
//! It compares the worktree with the last commit that had the file. So a move is found whether it is committed, staged
//! or neither, and the cost does not grow with the history.

use std::cmp::Reverse;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::codebase::Codebase;
use super::history::{Content, Version};
use super::usage::Usage;
use crate::format::anchor::{Anchor, Name, ends_in, file_name};
use crate::store::root::EntryKind;

/// Of the files that could be the one, a search reads the nearest so many.
const MAX_CANDIDATES: usize = 2_000;
const MAX_READ_BYTES: u64 = 32 << 20;
/// Git's own bar for a rename.
const ALIKE: f32 = 0.5;
const FOLDER_SAMPLES: usize = 8;

impl Codebase {
    /// The new path of a file or folder that is missing.
    pub(super) fn renamed(&self, anchor: &Anchor, commit: Option<&str>) -> Option<String> {
        let Some(old) = self.history().and_then(|history| history.last_with(&anchor.path, commit)) else {
            return self.namesake(anchor);
        };
        let added = old.lacking(&self.listing().files);
        let of_file = self.most_alike(&old, &anchor.path, added.iter().copied());
        of_file.map(str::to_owned).or_else(|| self.new_folder(&old, anchor.path.trim_end_matches('/'), &added))
    }

    /// The one that most of a folder's first files went to. A single one may be boilerplate that any folder has.
    fn new_folder(&self, old: &Version, folder: &str, added: &[&str]) -> Option<String> {
        let samples = old.files_below(folder, FOLDER_SAMPLES);
        let each = samples.iter().filter_map(|file| {
            let candidates = added.iter().copied().filter(|other| other.len() > file.len() && ends_in(other, file));
            self.most_alike(old, &format!("{folder}/{file}"), candidates)?.strip_suffix(file)
        });
        let folders: Vec<&str> = each.collect();
        let has_most = |new: &&&str| 2 * folders.iter().filter(|other| other == new).count() > samples.len();
        folders.iter().find(has_most).map(ToString::to_string)
    }

    /// With no history to go by: the one file that has the same name and all of the note's names.
    fn namesake(&self, Anchor { path, names }: &Anchor) -> Option<String> {
        let files = self.listing().files.iter().filter(|file| !names.is_empty() && file_name(file) == file_name(path));
        let mut found = self
            .nearest(path, files.map(String::as_str))
            .filter(|(file, _)| self.text(file).is_some_and(|text| names.iter().all(|name| name.is_in(&text))));
        found.next().filter(|_| found.next().is_none()).map(|(file, _)| file.to_owned())
    }

    fn most_alike<'a>(&self, old: &Version, path: &str, files: impl Iterator<Item = &'a str>) -> Option<&'a str> {
        let content = old.content(path)?;
        let mut candidates = self.nearest(path, files);
        let lines = match &content {
            Content::Size(size) => return candidates.find(|(_, other)| other == size).map(|(file, _)| file),
            Content::Bytes(bytes) => Lines::of(bytes),
        };
        let mut best = None;
        for (file, _) in candidates {
            let likeness = self.bytes(file).map_or(0.0, |bytes| lines.likeness(&Lines::of(&bytes)));
            if likeness >= ALIKE && best.is_none_or(|(_, best)| likeness > best) {
                best = Some((file, likeness));
            }
            if likeness == 1.0 {
                break;
            }
        }
        best.map(|(file, _)| file)
    }

    /// The file that has taken over these names of `path`. One must be a definition, since anything may mention them.
    pub(super) fn heir(&self, path: &str, names: &[Name], commit: Option<&str>) -> Option<String> {
        let defined = &names.iter().find(|name| name.is_defined)?.text;
        let saved = self.history()?.at(commit?)?;
        let defines = |text: &[u8]| Usage::of(defined, text) >= Usage::Variable;
        let extension = |file| file_name(file).rsplit_once('.').map(|(_, extension)| extension);
        let files = self.listing().files.iter().map(String::as_str).filter(|file| extension(file) == extension(path));
        let mut heirs = self.nearest(path, files).filter(|(file, _)| {
            self.text(file).is_some_and(|text| defines(&text) && names.iter().all(|name| name.is_in(&text)))
                && !matches!(saved.content(file), Some(Content::Bytes(before)) if defines(&before))
        });
        heirs.next().map(|(file, _)| file.to_owned())
    }

    /// As many of `files` as one search may read, each with its size. Those with the name of `path` come first.
    fn nearest<'a>(&self, path: &str, files: impl Iterator<Item = &'a str>) -> impl Iterator<Item = (&'a str, u64)> {
        let shared = |file: &str| path.bytes().zip(file.bytes()).take_while(|(a, b)| a == b).count();
        let mut files: Vec<_> =
            files.map(|file| (file_name(file) != file_name(path), Reverse(shared(file)), file)).collect();
        if files.len() > MAX_CANDIDATES {
            files.select_nth_unstable(MAX_CANDIDATES);
            files.truncate(MAX_CANDIDATES);
        }
        files.sort_unstable();
        let sized = files.into_iter().filter_map(|(.., file)| {
            self.stat(file).filter(|stat| stat.kind == EntryKind::File).map(|stat| (file, stat.size))
        });
        sized.scan(MAX_READ_BYTES, |left, (file, size)| {
            *left = left.checked_sub(size.min(super::codebase::MAX_SOURCE_BYTES as u64))?;
            Some((file, size))
        })
    }
}

/// How many bytes a file has in each distinct line. Indentation and line ends do not count.
struct Lines(HashMap<u64, usize>);

impl Lines {
    fn of(bytes: &[u8]) -> Self {
        let mut sizes = HashMap::default();
        for line in bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
            *sizes.entry(xxh3_64(line)).or_default() += line.len();
        }
        Self(sizes)
    }

    /// From 0 to 1.
    fn likeness(&self, other: &Self) -> f32 {
        let shared: usize = self.0.iter().filter_map(|(line, size)| other.0.get(line).map(|it| it.min(size))).sum();
        (2 * shared) as f32 / self.0.values().chain(other.0.values()).sum::<usize>().max(1) as f32
    }
}
