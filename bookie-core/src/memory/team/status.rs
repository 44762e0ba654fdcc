//! Tells the owner how the attached vaults are doing, and which others the project has.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::Attachment;
use crate::error::Result;
use crate::format::path::MANIFEST;
use crate::index::catalog::Standing;
use crate::memory::Memory;
use crate::memory::related::is_project_folder;
use crate::memory::sources::Source;
use crate::vault::sources::Asked;

/// The look for vaults goes this deep and no further, so that it is quick in any repository.
const MAX_DEPTH: usize = 4;
const MAX_FOLDERS: usize = 5_000;
const MAX_FOUND: usize = 3;
const SKIPPED: [&str; 6] = [".git", "node_modules", "target", "vendor", ".venv", "fixtures"];

/// A vault that is attached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Team {
    /// Its absolute path, in this worktree.
    pub root: String,
    /// The path of the Project whose records are recalled.
    pub project: String,
    /// How many records are recalled.
    pub records: usize,
    /// Why it, or some of its records, cannot be recalled.
    pub problem: Option<String>,
}

/// A memory's team vaults.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Teams {
    /// Those that are attached.
    pub attached: Vec<Team>,
    /// The absolute paths of up to three vaults in the project that are not. Nothing of them is read.
    pub unattached: Vec<String>,
}

impl Memory {
    /// The attached vaults, with their indexes brought up to date, and those that the project has besides.
    pub fn teams(&self) -> Result<Teams> {
        let attached = self.attached_teams()?;
        let top = self.project_top().filter(|top| is_project_folder(top));
        let found = top.map(|top| vaults_below(&top, &self.host().home)).unwrap_or_default();
        let found = found.iter().map(|root| root.to_string_lossy().into_owned());
        let unattached = found.filter(|root| attached.iter().all(|team| team.root != *root)).take(MAX_FOUND).collect();
        Ok(Teams { attached, unattached })
    }

    pub(crate) fn attached_teams(&self) -> Result<Vec<Team>> {
        Ok(self.attachments()?.iter().map(|attachment| self.team(attachment)).collect())
    }

    pub(super) fn team(&self, attachment: &Attachment) -> Team {
        let look = || {
            let source = Source::of_team(self, attachment)?;
            let view = source.vault.view()?;
            let recalled = view.select(|facets, now| now == Standing::Current && (&source).is_visible(facets, now));
            Ok((recalled.count(), view.flaws(&&source)))
        };
        let (records, problem) = look().unwrap_or_else(|cause| (0, Some(attachment.warning(&cause))));
        let root = self.root_of(attachment).to_string_lossy().into_owned();
        Team { root, project: attachment.project.clone(), records, problem }
    }
}

/// The nearest first. It follows no link.
fn vaults_below(top: &Path, home: &Path) -> Vec<PathBuf> {
    let (mut found, mut waiting) = (Vec::new(), VecDeque::from([(top.to_owned(), 0)]));
    for _ in 0..MAX_FOLDERS {
        let Some((folder, depth)) = waiting.pop_front() else { break };
        if folder.join(&MANIFEST[1..]).is_file() {
            found.push(folder);
        } else if depth < MAX_DEPTH && folder != home {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            let mut folders: Vec<_> = folders.map(|entry| entry.path()).collect();
            folders.retain(|folder| !SKIPPED.iter().any(|name| folder.ends_with(name)));
            folders.sort();
            waiting.extend(folders.into_iter().map(|folder| (folder, depth + 1)));
        }
    }
    found
}
