//! Which folder a home's name means. A client's JSON has no shell, so `~` and variables arrive as they were typed.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};

const VARIABLE: &str = "BOOKIE_HOME";
/// A variable may hold `~` or another variable, or itself.
const MAX_EXPANSIONS: usize = 4;

/// `given`, else `BOOKIE_HOME`, else the platform's. It may be relative.
pub(crate) fn chosen(given: Option<&Path>) -> Result<PathBuf> {
    match (given, variable(VARIABLE)) {
        (Some(home), _) if home.as_os_str().is_empty() => {
            Err(Error::input("home is empty; give a folder or leave it out"))
        }
        (Some(home), _) => expanded("home", home),
        (None, Some(home)) => expanded(VARIABLE, home.as_ref()),
        (None, None) => dirs::data_local_dir()
            .map(|data| data.join("bookie"))
            .ok_or_else(|| Error::input("this user has no data folder; set BOOKIE_HOME or pass home")),
    }
}

/// For a process whose folder another program chose: a bare relative name must not start a home there.
pub(crate) fn check_meant() -> Result<()> {
    let home = chosen(None)?;
    let is_bare = matches!(home.components().next(), Some(Component::Normal(_)));
    let is_in_use = ["memories", "config.toml", "locks"].iter().any(|name| home.join(name).exists());
    let is_prepared = home.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    if is_bare && !is_in_use && !is_prepared {
        return Err(Error::input(format!(
            "{VARIABLE} is the relative path {home:?}, so a home would be made in whichever folder the client starts in; \
             give a full path, or start it with ./ if you mean that"
        )));
    }
    Ok(())
}

fn expanded(setting: &str, home: &Path) -> Result<PathBuf> {
    let refuse = |cause: &str| Error::input(format!("{setting} is {home:?}, but {cause}; give a full path"));
    let mut path = home.to_owned();
    for _ in 0..MAX_EXPANSIONS {
        match expand_start(&path).map_err(|cause| refuse(&cause))? {
            Some(next) => path = next,
            None if path == home || path.is_absolute() => return Ok(path),
            None => return Err(refuse("that expands to a relative path")),
        }
    }
    Err(refuse("its variable refers to itself"))
}

/// `None` for a path that starts with nothing to expand.
fn expand_start(path: &Path) -> Result<Option<PathBuf>, String> {
    let text = path.to_string_lossy();
    if text.starts_with(['"', '\'', '`', '“', '‘']) || text.ends_with('"') {
        return Err("it has stray quotes".into());
    }
    if text.starts_with(char::is_whitespace) {
        return Err("it starts with a space".into());
    }
    let Some((name, rest)) = leading_variable(&text)? else { return Ok(None) };
    if path.to_str().is_none() {
        return Err("only UTF-8 can be expanded".into());
    }
    let (name, fallback) = name.split_once(":-").map_or((name, None), |(name, fallback)| (name, Some(fallback)));
    let mut value = match name {
        "userHome" => None,
        name => variable(name),
    }
    // A client may withhold these, and they still have one meaning.
    .or_else(|| ["userHome", "HOME", "USERPROFILE"].contains(&name).then(std::env::home_dir)?.map(Into::into))
    .or_else(|| fallback.filter(|fallback| !fallback.is_empty()).map(Into::into))
    .ok_or_else(|| format!("the variable {name} is not set"))?;
    value.push(if cfg!(unix) && rest.starts_with('\\') { rest.replace('\\', "/") } else { rest.into() });
    Ok(Some(value.into()))
}

/// The variable's name, and the text after it.
fn leading_variable(text: &str) -> Result<Option<(&str, &str)>, &'static str> {
    if let Some(rest) = text.strip_prefix('~') {
        let is_own = rest.is_empty() || rest.starts_with(['/', '\\']);
        return if is_own { Ok(Some(("userHome", rest))) } else { Err("~ is expanded only for your own folder") };
    }
    if let Some(braced) = ["${env:", "{env:", "${"].iter().find_map(|opening| text.strip_prefix(opening)) {
        return braced.split_once('}').map(Some).ok_or("its { is not closed");
    }
    if let Some(bare) = text.strip_prefix("$env:").or_else(|| text.strip_prefix('$')) {
        let end = bare.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(bare.len());
        return if end > 0 { Ok(Some(bare.split_at(end))) } else { Err("no variable's name follows its $") };
    }
    text.strip_prefix('%').map(|rest| rest.split_once('%').ok_or("its % is not closed")).transpose()
}

fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
