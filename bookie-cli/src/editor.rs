//! Lets a person change a text in their own editor.

use std::fs;
use std::io::{self, Write};
use std::process::Command;

use bookie_core::{Error, ErrorCode, Result};
use tempfile::{NamedTempFile, TempPath};

use crate::input;

/// A file that only its owner can read, deleted on drop.
pub(crate) struct EditorFile {
    file: TempPath,
    text: String,
    editor: Vec<String>,
}

impl EditorFile {
    /// `None` when no editor is set.
    pub(crate) fn of(text: &str) -> Result<Option<Self>> {
        let set = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| std::env::var(name).ok());
        let mut editors =
            set.filter_map(|line| if which::which(&line).is_ok() { Some(vec![line]) } else { shlex::split(&line) });
        let Some(editor) = editors.find(|words| !words.is_empty()) else { return Ok(None) };
        let write = || -> io::Result<TempPath> {
            let mut file = NamedTempFile::with_suffix(".md")?;
            file.write_all(text.as_bytes()).map(|()| file.into_temp_path())
        };
        let file =
            write().map_err(|cause| Error::new(ErrorCode::Io, format!("cannot make a file to edit: {cause}")))?;
        Ok(Some(Self { file, text: text.to_owned(), editor }))
    }

    /// Waits for the editor to end.
    pub(crate) fn edited(&self) -> Result<String> {
        let editor = &self.editor[0];
        // Windows would not find `code.cmd` by itself.
        let program = which::which(editor).unwrap_or_else(|_| editor.into());
        match Command::new(program).args(&self.editor[1..]).arg(&self.file).status() {
            Ok(status) if status.success() => input::read("the edited text", fs::File::open(&self.file)),
            Ok(status) => {
                Err(Error::new(ErrorCode::Cancelled, format!("{editor} ended with {status}, so nothing was saved")))
            }
            Err(cause) => Err(Error::new(ErrorCode::Io, format!("cannot start the editor {editor}: {cause}"))),
        }
    }

    /// Returns the file's path, if it has anything to lose.
    pub(crate) fn keep_if_changed(self) -> Option<String> {
        let is_changed =
            fs::read(&self.file).is_ok_and(|now| now != self.text.as_bytes() && !now.trim_ascii().is_empty());
        Some(is_changed.then(|| self.file.keep())?.ok()?.to_string_lossy().into_owned())
    }
}
