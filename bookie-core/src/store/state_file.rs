//! The small JSON files of the home, such as those beside a memory's vault that say how far some work has come.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::{During, Result};
use crate::format::version;
use crate::format::yaml::joined;
use crate::store::lock::WriteLock;
use crate::store::publish;
use crate::store::root::{ReadFailure, Root};

const VERSION: u64 = 1;
const MAX_BYTES: usize = 64 << 20;

/// A file that cannot be parsed reads as none, which at worst has some work done again.
pub(crate) fn read<T: DeserializeOwned>(folder: &Path, file: &str) -> Result<Option<T>> {
    let path = folder.join(&file[1..]);
    let value: Value =
        match Root::open(folder, true).map_err(ReadFailure::from).and_then(|root| root.read(file, MAX_BYTES)) {
            Ok(contents) => serde_json::from_slice(&contents.bytes).unwrap_or_default(),
            Err(ReadFailure::Io(cause)) => return Err(cause).during("read", path),
            Err(_) => Value::Null,
        };
    version::refuse_newer(&path, value["version"].as_u64(), VERSION)?;
    Ok(serde_json::from_value(value).ok())
}

pub(crate) fn write(_: &WriteLock, folder: &Path, file: &str, state: &impl Serialize) -> Result<()> {
    replace(folder, file, state)
}

/// For a file that is never read in order to change it, and so needs no lock.
pub(crate) fn replace(folder: &Path, file: &str, state: &impl Serialize) -> Result<()> {
    let text = format!("{:#}\n", joined(json!({ "version": VERSION }), json!(state)));
    Root::open(folder, true)
        .and_then(|root| publish::replace_file(&root, file, text.as_bytes()))
        .during("write", folder.join(&file[1..]))
}
