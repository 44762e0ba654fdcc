//! The owner's search over the memories of all their folders.

use std::path::Path;

use super::Memory;
use super::anchors::Standpoint;
use super::list::summaries;
use super::sources::{Source, Sources, folder_warning};
use super::survey::Survey;
use crate::error::{Error, Result};
use crate::vault::Vault;
use crate::vault::query::{SearchMode, SearchRequest, SearchResult};
use crate::vault::sources::Scope;

/// Each keeps a file open while it is searched, and macOS allows a process 256.
const MEMORIES_AT_ONCE: usize = 100;

impl Memory {
    /// As [`search`](Self::search), over the memories of all the home's folders too. Each of their hits names its folder.
    /// For the owner: never for a model.
    ///
    /// # Errors
    /// Also `invalid-input` for a memory that was opened by key. Such memories are never searched this way.
    pub fn search_all(&self, request: impl Into<SearchRequest>) -> Result<SearchResult> {
        let mut request = request.into().checked(self.host())?;
        if self.shared.opened_for.path().is_none() {
            return Err(Error::input("a memory opened by key cannot search the others"));
        }
        let mut first = self.sources()?;
        let own = first.found.first().filter(|own| own.scope == Scope::Folder).map(|own| own.vault.root().to_owned());
        let mut others = Vec::new();
        for memory in summaries(&Survey::of(self.host())?, self.host()).into_iter().filter(|it| it.key.is_none()) {
            let folder = memory.folder.unwrap_or_else(|| memory.vault_path.clone());
            match Vault::at(Path::new(&memory.vault_path), self.host().clone()) {
                Ok(vault) if Some(vault.root()) == own.as_deref() => first.found[0].folder = Some(folder),
                Ok(vault) => {
                    let mut source = Source::of_memory(Scope::Folder, vault.with_cancel(&self.cancel));
                    (source.elsewhere, source.folder) = (Some(Standpoint::in_folder(&folder)), Some(folder));
                    others.push(source);
                }
                Err(cause) => first.warnings.push(folder_warning(&folder, &cause)),
            }
        }
        first.found.extend(others.drain(..others.len().min(MEMORIES_AT_ONCE)));
        if others.is_empty() {
            return first.search(&request);
        }
        // Each batch is ranked by its own statistics, and the page is cut from all of them.
        let (offset, limit) = (std::mem::take(&mut request.offset), request.limit);
        request.limit += offset;
        let mut all = first.search(&request)?;
        while !others.is_empty() {
            let found = others.drain(..others.len().min(MEMORIES_AT_ONCE)).collect();
            let more = Sources { found, ..Sources::default() }.search(&request)?;
            (all.matched_count, all.complete) = (all.matched_count + more.matched_count, all.complete && more.complete);
            all.results.extend(more.results);
            all.warnings.extend(more.warnings);
        }
        if request.mode != SearchMode::Exact {
            all.results.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| b.info.at.cmp(&a.info.at)));
        }
        all.results = all.results.into_iter().skip(offset).take(limit).collect();
        all.note_cuts(offset);
        Ok(all)
    }
}
