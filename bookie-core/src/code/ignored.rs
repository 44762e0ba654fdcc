//! Git's rules for what to ignore.
//!
//! libgit2 could apply them, but it reads them again for each path, and cannot open every kind of repository.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;
use git2::{Config, ConfigLevel, Repository};
use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::{Pattern, wildmatch};

use crate::format::path;
use crate::store::root::{ReadFailure, Root, read_any_file};
use crate::store::worktree::Worktree;

const MAX_RULES_BYTES: usize = 1 << 20;

type Rules = Rc<[Pattern]>;

pub(super) struct Ignored {
    /// The user's and the repository's own, which every `.gitignore` outranks.
    general: Rules,
    case: Case,
    /// By folder. `None` for one that is ignored itself.
    folders: RefCell<HashMap<String, Option<Rules>>>,
}

impl Ignored {
    /// `repository` is slow to open, and is needed only for settings that depend on it.
    pub(super) fn new<'a>(worktree: Option<&Worktree>, repository: impl FnOnce() -> Option<&'a Repository>) -> Self {
        let common = worktree.map(|worktree| &*worktree.common);
        let plain = Config::open_default().ok().and_then(|mut config| {
            common.into_iter().for_each(|git| drop(config.add_file(&git.join("config"), ConfigLevel::Local, true)));
            config.snapshot().ok()
        });
        let is_whole = plain.as_ref().and_then(|config| config.entries(None).ok()).is_some_and(|entries| {
            let mut has_more = false;
            let leads_on = |name: &[u8]| name.starts_with(b"includeif.") || name == b"extensions.worktreeconfig";
            entries.for_each(|entry| has_more |= leads_on(entry.name_bytes())).is_ok() && !has_more
        });
        let config = (!is_whole).then(|| repository()?.config().ok()).flatten().or(plain);
        let users = config.as_ref().and_then(|config| config.get_path("core.excludesFile").ok()).or_else(users_default);
        let general = users.into_iter().flat_map(rules_at).chain(common.into_iter().flat_map(of_repository)).collect();
        let folds = config.is_some_and(|config| config.get_bool("core.ignoreCase") == Ok(true));
        // Without Git to say so, the usual disks of these systems decide.
        let folds = folds || (common.is_none() && cfg!(any(windows, target_os = "macos")));
        Self { general, case: if folds { Case::Fold } else { Case::Sensitive }, folders: RefCell::default() }
    }

    /// `path` has no `/` at either end.
    pub(super) fn has(&self, root: &Root, path: &str, is_folder: bool) -> bool {
        let mut verdict = self.verdict(&self.general, path, is_folder);
        for folder in [""].into_iter().chain(path::ancestors(path)) {
            let Some(rules) = self.rules_in(root, folder) else { return true };
            verdict = self.verdict(&rules, path[folder.len()..].trim_start_matches('/'), is_folder).or(verdict);
        }
        verdict == Some(true)
    }

    fn rules_in(&self, root: &Root, folder: &str) -> Option<Rules> {
        if let Some(known) = self.folders.borrow().get(folder) {
            return known.clone();
        }
        let read = || {
            // A submodule or a clone inside the project has rules of its own.
            let nested = (!folder.is_empty() && root.stat(&format!("{folder}/.git")).is_ok())
                .then(|| Worktree::around(&root.absolute(folder)))
                .flatten();
            let listed = rules(root.read(&format!("{folder}/.gitignore"), MAX_RULES_BYTES).map(|file| file.bytes));
            nested.iter().flat_map(|it| of_repository(&it.common)).chain(listed).collect()
        };
        let found = (folder.is_empty() || !self.has(root, folder, true)).then(read);
        self.folders.borrow_mut().entry(folder.to_owned()).or_insert(found).clone()
    }

    /// The last rule that matches decides.
    fn verdict(&self, rules: &[Pattern], path: &str, is_folder: bool) -> Option<bool> {
        let (name_start, mode) = (path.rfind('/').map(|at| at + 1), wildmatch::Mode::NO_MATCH_SLASH_LITERAL);
        let matches = |rule: &&Pattern| {
            rule.matches_repo_relative_path(path.into(), name_start, Some(is_folder), self.case, mode)
        };
        rules.iter().rfind(matches).map(|rule| !rule.is_negative())
    }
}

fn of_repository(common: &Path) -> Vec<Pattern> {
    rules_at(common.join("info/exclude"))
}

/// People keep these files as links into their dotfiles.
fn rules_at(file: PathBuf) -> Vec<Pattern> {
    rules(read_any_file(&file, MAX_RULES_BYTES).or_else(|failure| match failure {
        ReadFailure::Missing => Err(failure),
        _ => read_any_file(&dunce::canonicalize(file)?, MAX_RULES_BYTES),
    }))
}

/// Rules that cannot be read might cover anything.
fn rules(file: Result<Vec<u8>, ReadFailure>) -> Vec<Pattern> {
    let bytes = match file {
        Ok(bytes) => bytes,
        Err(ReadFailure::Missing | ReadFailure::Unsafe) => Vec::new(),
        Err(_) => b"*".into(),
    };
    gix_ignore::parse(&bytes, false).map(|(rule, ..)| rule).collect()
}

fn users_default() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    Some(chosen.or_else(|| Some(std::env::home_dir()?.join(".config")))?.join("git/ignore"))
}
