//! What only the viewer asks of the core.

use std::path::PathBuf;

pub use crate::config::scoped::ScopedSettings;
use crate::format::choice::Question;
use crate::format::concept::plain_text;
use crate::format::links;
pub use crate::format::markup::{events, plain_lines};
use crate::*;

/// A search of one scope or all, which lists `MEMORY.md` and the journal only where they match a query.
pub fn browse(memory: &Memory, request: SearchRequest, scope: Option<Scope>) -> Result<SearchResult> {
    memory.browse(request, scope)
}

/// Opens a memory whose folder is gone, in the home of `beside`.
pub fn open_orphan(beside: &Memory, orphan: &MemorySummary) -> Result<Memory> {
    beside.orphan(orphan)
}

/// The question that a note with this text would ask.
pub fn question_in(text: &str) -> Option<String> {
    Question::marked_in(&plain_text(text)).map(|question| question.text)
}

/// Whether the title was made from this text.
pub fn is_derived(title: &str, text: &str) -> bool {
    memory::note::is_derived(title, text)
}

/// The path in the vault that a link in `file` leads to.
pub fn link_target(destination: &str, file: &str) -> Option<String> {
    links::resolve(destination, file)
}

/// The home's settings and this memory's.
pub fn scoped_settings(memory: &Memory) -> Result<ScopedSettings> {
    memory.located_config()?.scoped()
}

/// As [`Memory::edit_config`] for the keys of `[memory]`, whatever is wrong in other sections.
pub fn edit_settings(memory: &Memory, request: &EditConfigRequest) -> Result<ScopedSettings> {
    if request.this_memory {
        memory.vault_or_create()?;
    }
    memory.located_config()?.edit_settings(request)?;
    scoped_settings(memory)
}

/// Renames a `config.toml` that has a mistake, and returns its new path.
pub fn set_config_aside(memory: &Memory) -> Result<PathBuf> {
    memory.located_config()?.set_aside()
}
