//! The files to read at a path, and what is passed over there.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::kind::{Kind, MEMORY_FOLDERS, RULE_FOLDERS};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::format::path;
use crate::transfer::import::files::{self, Listing};
use crate::transfer::import::haul::Origin;
use crate::transfer::import::{Skipped, locate, stored};

#[derive(Default)]
pub(super) struct Gathered {
    pub files: Vec<PathBuf>,
    pub skipped: Vec<Skipped>,
}

impl Gathered {
    pub(super) fn at(path: &Path, cancel: &CancelToken) -> Result<Self> {
        let mut gathered = Self::default();
        if path.is_dir() {
            gathered.add_below(path, cancel)?;
        } else {
            gathered.files.push(path.to_owned());
        }
        // Alone, a record does not say whether it was corrected or forgotten.
        if let Some(vault) = path.ancestors().skip(1).find(|folder| locate::is_vault(folder)) {
            for record in Vec::from_iter(gathered.files.extract_if(.., |file| stored::concept_at(file).is_ok())) {
                gathered.skip(&record, format!("it is a record of the vault {}; import that", vault.display()));
            }
        }
        Ok(gathered)
    }

    fn add_below(&mut self, folder: &Path, cancel: &CancelToken) -> Result<()> {
        let hidden = Mutex::new(Vec::new());
        let prunes = |path: &str| {
            let is_hidden = path::split(path).1.starts_with('.');
            if is_hidden {
                hidden.lock().push(files::below(folder, path));
            }
            is_hidden || path.ends_with("/node_modules")
        };
        let listing = Listing::of_source(folder, &prunes, cancel)?;
        for known in hidden.into_inner().iter().flat_map(|entry| known_at(entry)) {
            self.skip(&known, "it is hidden, so it comes in only by its own path, or with `bookie import` and no path");
        }
        let vaults: Vec<&str> = listing.files.iter().filter_map(|file| file.strip_suffix(path::MANIFEST)).collect();
        for vault in &vaults {
            self.skip(&files::below(folder, vault), "it is a Bookie vault; import it by itself");
        }
        let plain = listing.files.iter().filter(|file| !vaults.iter().any(|vault| path::is_below(file, vault)));
        let (wanted, others): (Vec<_>, Vec<_>) =
            plain.partition(|file| files::is_markdown(file) || Kind::of(file.as_ref()) == Kind::Graph);
        match others[..] {
            [] => {}
            [only] => self.skip(&files::below(folder, only), "it is not Markdown"),
            [first, ..] => {
                self.skip(folder, format!("{} files in it are not Markdown, such as {}", others.len(), &first[1..]))
            }
        }
        self.files.extend(wanted.into_iter().map(|file| files::below(folder, file)));
        for (path, fault) in listing.refused {
            self.skipped.push(Origin::file(&files::below(folder, &path)).skipped(fault));
        }
        Ok(())
    }

    fn skip(&mut self, file: &Path, reason: impl Into<String>) {
        self.skipped.push(Origin::file(file).because(reason));
    }
}

/// What agents keep at or in a hidden entry.
fn known_at(entry: &Path) -> Vec<PathBuf> {
    let known = MEMORY_FOLDERS.iter().map(|it| it.0).chain(RULE_FOLDERS).chain([".claude/CLAUDE.md", ".cursorrules"]);
    let there = known.map(|known| entry.with_file_name(known)).filter(|path| path.starts_with(entry) && path.exists());
    there.collect()
}
