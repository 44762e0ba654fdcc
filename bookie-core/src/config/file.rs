//! A TOML file that people edit too: read with errors that name the key, and changed without losing a comment.

use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;
use toml_edit::{DocumentMut, InlineTable, Item, Table};

use crate::error::{During, Error, ErrorCode, Result};
use crate::format::edit::{Edit, PathStep};
use crate::format::yaml::Mapping;
use crate::format::{secrets, unseen, version};
use crate::store::root::{self, ReadFailure};
use crate::store::{dangling, publish};

pub(super) const NAME: &str = "config.toml";
const MAX_BYTES: usize = 1 << 20;
const VERSION: u64 = 1;
const MAX_KEYS_IN_PATH: usize = 8;

pub(super) struct ConfigFile {
    pub path: PathBuf,
    document: DocumentMut,
    is_crlf: bool,
}

impl ConfigFile {
    /// A missing file reads as one with only a version. One that was typed without a version has the first.
    pub(super) fn read(folder: &Path) -> Result<Self> {
        // Dotfile managers link to it, and a write must go to the real file.
        let path = dunce::canonicalize(folder.join(NAME)).unwrap_or_else(|_| folder.join(NAME));
        let mut file = Self { path, document: DocumentMut::new(), is_crlf: false };
        let bytes = match root::read_any_file(&file.path, MAX_BYTES) {
            Ok(bytes) => bytes,
            Err(ReadFailure::Missing) => {
                dangling::refuse(folder)?;
                file.document["version"] = toml_edit::value(VERSION as i64);
                return Ok(file);
            }
            Err(ReadFailure::Io(cause)) => return Err(cause).during("read", &file.path),
            Err(_) => return Err(file.invalid("it is not a regular file of at most 1 MiB")),
        };
        let text = String::from_utf8(bytes).map_err(|_| file.invalid("it is not UTF-8; save it again as UTF-8"))?;
        file.is_crlf = text.contains("\r\n");
        // The parser's own rendering would quote the line, and the line may be a key.
        file.document = text.parse().map_err(|error: toml_edit::TomlError| {
            let at = error.span().map_or(0, |span| span.start);
            let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
            let unseen = unseen::near(&text, at).map(|cause| format!(". {cause}")).unwrap_or_default();
            file.invalid(format!("line {line}: {}{unseen}", error.message()))
        })?;
        let stated = file.document.get("version").and_then(|stated| stated.as_integer()?.try_into().ok());
        version::refuse_newer(&file.path, stated, VERSION).map(|()| file)
    }

    pub(super) fn invalid(&self, cause: impl AsRef<str>) -> Error {
        Error::new(ErrorCode::InvalidState, format!("{}: {}", self.path.display(), secrets::mask(cause.as_ref())))
    }

    pub(super) fn values(&self) -> Result<Mapping> {
        toml_edit::de::from_document(self.document.clone()).map_err(|error| self.invalid(error.message()))
    }

    /// One top-level table. Its unknown keys are added to `unknown`.
    pub(super) fn section<T: DeserializeOwned + Default>(&self, name: &str, unknown: &mut Vec<String>) -> Result<T> {
        let Some(value) = self.values()?.remove(name) else { return Ok(T::default()) };
        let mut note = |key: serde_ignored::Path| unknown.push(format!("{name}.{key}").replace(".?", ""));
        serde_path_to_error::deserialize(serde_ignored::Deserializer::new(value, &mut note)).map_err(|error| {
            let key = format!("{name}.{}", error.path());
            let cause = error.inner().to_string();
            // serde quotes the value that it refuses, before saying what it expected.
            let cause = match cause.rsplit_once(", expected ") {
                Some((_, "f64")) => "expected a number".to_owned(),
                Some((_, "u64")) => "expected a whole number, 0 or more".to_owned(),
                Some((_, expected)) => format!("expected {expected}"),
                None => cause,
            };
            self.invalid(format!("{}: {cause}", key.trim_end_matches('.')))
        })
    }

    pub(super) fn apply(&mut self, edit: &Edit) -> Result<()> {
        let keys: Option<Vec<&str>> = edit
            .path()
            .iter()
            .map(|step| if let PathStep::Key(key) = step { Some(key.as_str()) } else { None })
            .collect();
        let keys = keys.filter(|keys| keys.len() <= MAX_KEYS_IN_PATH).unwrap_or_default();
        let refusal = || Error::input(format!("`{}` is not a key that can hold this value", keys.join(".")));
        let (last, parents) = keys.split_last().ok_or_else(refusal)?;
        let mut item = self.document.as_item_mut();
        for key in parents {
            if matches!(edit, Edit::Remove { .. }) && item.get(key).is_none() {
                return Ok(());
            }
            item = child(item, key).ok_or_else(refusal)?;
        }
        match edit {
            Edit::Remove { .. } => drop(item.as_table_like_mut().ok_or_else(refusal)?.remove(last)),
            Edit::Set { value, .. } => assign(item, last, value).ok_or_else(refusal)?,
        }
        Ok(())
    }

    pub(super) fn write(&self) -> Result<()> {
        let text = self.document.to_string();
        let text = if self.is_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text };
        if text.len() > MAX_BYTES {
            return Err(Error::too_large("the configuration", MAX_BYTES, "bytes"));
        }
        let write = || {
            let (folder, name) = self
                .path
                .parent()
                .zip(self.path.file_name().and_then(|name| name.to_str()))
                .ok_or(io::ErrorKind::InvalidInput)?;
            publish::replace_file(&publish::create_root(folder, true)?, name, text.as_bytes())
        };
        write().during("write", &self.path)
    }
}

/// For a file that cannot be parsed.
pub(super) fn mentions(folder: &Path, word: &str) -> bool {
    let bytes = root::read_any_file(&folder.join(NAME), MAX_BYTES).unwrap_or_default();
    memchr::memmem::find(&bytes, word.as_bytes()).is_some()
}

/// The item at `key`, made an empty table if it is missing. Such a table gets no header line until it has a value.
fn child<'a>(parent: &'a mut Item, key: &str) -> Option<&'a mut Item> {
    let mut table = Table::new();
    table.set_implicit(true);
    // Inside an inline table, any other kind would be left out of the file.
    let empty = if parent.is_inline_table() { toml_edit::value(InlineTable::new()) } else { Item::Table(table) };
    Some(parent.as_table_like_mut()?.entry(key).or_insert(empty))
}

/// Goes key by key into a table, and keeps the comment beside a value.
fn assign(parent: &mut Item, key: &str, value: &Value) -> Option<()> {
    if let Value::Object(entries) = value {
        if parent.get(key).is_some_and(|old| !old.is_table_like()) {
            parent.as_table_like_mut()?.remove(key);
        }
        let item = child(parent, key)?;
        let table = item.as_table_like_mut()?;
        let dropped: Vec<String> =
            table.iter().map(|(key, _)| key.to_owned()).filter(|key| !entries.contains_key(key)).collect();
        dropped.iter().for_each(|key| drop(table.remove(key)));
        return entries.iter().try_for_each(|(key, value)| assign(item, key, value));
    }
    let item = child(parent, key)?;
    let mut new = serde::Serialize::serialize(value, toml_edit::ser::ValueSerializer::new()).ok()?;
    if let Some(old) = item.as_value() {
        *new.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(new);
    Some(())
}
