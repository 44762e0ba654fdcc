//! How a host starts Bookie: which program, with which home.

use std::env;
use std::path::{self, Component, Path, PathBuf};

use bookie_core::{Error, ErrorCode, Result, wire};

pub(super) const HOME_VARIABLE: &str = "BOOKIE_HOME";

#[derive(Clone)]
pub(super) struct Launch {
    pub program: String,
    /// Missing only in an entry that `setup` did not write.
    pub home: Option<String>,
}

impl Launch {
    /// This program and this home, by paths that hold in any folder and with any `PATH`.
    pub(super) fn current() -> Result<Self> {
        let program = program()
            .map_err(|cause| Error::new(ErrorCode::Io, format!("cannot find where this program is: {cause}")))?;
        Ok(Self { program: text(program)?, home: Some(text(wire::default_home()?)?) })
    }

    /// Any other program may be a wrapper that sets limits. `recorded` are those that `setup` has named.
    pub(super) fn is_bookie(&self, recorded: &[String]) -> bool {
        is_named_bookie(&self.program)
            || env::current_exe().is_ok_and(|running| is_same(&self.program, running))
            || recorded.iter().any(|program| is_same(&self.program, program))
    }

    /// Its home, if it names one that is not `other`'s.
    pub(super) fn home_unlike(&self, other: &Self) -> Option<&str> {
        self.home.as_deref().filter(|home| !other.home.as_deref().is_some_and(|other| is_same(home, other)))
    }
}

pub(super) fn is_named_bookie(program: &str) -> bool {
    Path::new(program).file_name().is_some_and(|name| name == "bookie" || name == "bookie.exe")
}

pub(super) fn is_same(one: impl AsRef<Path>, other: impl AsRef<Path>) -> bool {
    resolved(one.as_ref()) == resolved(other.as_ref())
}

fn resolved(path: &Path) -> PathBuf {
    let below_user = path.strip_prefix("~").ok().and_then(|rest| Some(env::home_dir()?.join(rest)));
    let path = below_user.unwrap_or_else(|| path.to_owned());
    dunce::canonicalize(&path).unwrap_or(path)
}

/// A package manager's link outlives an upgrade, and the versioned file behind it does not.
pub(crate) fn program() -> std::io::Result<PathBuf> {
    let running = env::current_exe()?;
    let names = ["bookie".into()].into_iter().chain(env::args_os().next());
    let mut found = names.filter_map(|name| path::absolute(which::which(name).ok()?).ok());
    let is_direct = |path: &Path| !path.components().any(|part| part == Component::ParentDir);
    Ok(found.find(|path| is_direct(path) && is_same(path, &running)).unwrap_or(running))
}

fn text(path: PathBuf) -> Result<String> {
    path.into_os_string().into_string().map_err(|path| {
        Error::new(ErrorCode::InvalidInput, format!("{} is not UTF-8, so a host's file cannot name it", path.display()))
    })
}
