//! Lists of notes and of choices, as a row shows them.

use bookie_core::wire::viewer;
use bookie_core::{Choice, Memory, Result, Scope, SearchRequest, SearchResult};
use serde::{Deserialize, Serialize};

use crate::target::Opened;

#[derive(Deserialize)]
pub(super) struct Request {
    search: SearchRequest,
    scope: Option<Scope>,
    /// In the memories of all folders.
    #[serde(default)]
    everywhere: bool,
}

pub(super) fn notes(opened: &Opened, Request { search, scope, everywhere }: Request) -> Result<SearchResult> {
    Ok(glimpsed(match opened {
        Opened::Memory(memory) if everywhere => memory.search_all(search)?,
        Opened::Memory(memory) => viewer::browse(memory, search, scope)?,
        Opened::Vault(vault) => vault.search(search)?,
    }))
}

/// Each excerpt becomes one line, without markup or what the title says already.
pub(super) fn glimpsed(mut found: SearchResult) -> SearchResult {
    for hit in &mut found.results {
        let mut lines = viewer::plain_lines(&hit.excerpt);
        lines.retain(|line| *line != hit.info.title && !line.starts_with(r#"{"schemaVersion""#));
        hit.excerpt = lines.join(" · ");
    }
    found
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ChoiceView {
    #[serde(flatten)]
    choice: Choice,
    /// False for the choice between two corrections, which no note asks and so none can ask again.
    can_reopen: bool,
}

pub(super) fn choices(memory: &Memory) -> Result<Vec<ChoiceView>> {
    let is_asked = |choice: &Choice| {
        memory.read(&choice.id).is_ok_and(|note| note.frontmatter["bookie"]["open_choice"] == *choice.question)
    };
    Ok(memory
        .choices()?
        .choices
        .into_iter()
        .map(|choice| ChoiceView { can_reopen: is_asked(&choice), choice })
        .collect())
}
