//! Where the journal and `MEMORY.md` repeat a note, in this memory and in the root memory.

use std::sync::Arc;

use super::Memory;
use super::note::{Note, one_line};
use crate::error::{During, Result};
use crate::format::sensitivity::Sensitivity;
use crate::format::{conflict_copy, excerpt, limits, path};
use crate::recall::quotes::Quotes;
use crate::store::lock::{WriteLock, is_transient};
use crate::store::publish;
use crate::store::walk::Walk;
use crate::vault::read::Opened;
use crate::vault::view::View;
use crate::vault::withdrawn::{hashes_of, up_to};

/// A journal cuts a long item short, so a quote is looked for by its start.
const QUOTE_BYTES: usize = 200;

pub(super) fn quotes_of<'a>(notes: impl IntoIterator<Item = &'a Opened>) -> Quotes {
    let mut quotes = Quotes::default();
    for note in notes {
        quotes.add(hashes_of(&note.concept).into_iter().chain(Note::key_of(&note.concept)), false);
    }
    quotes
}

/// Whether `text` has the start of the note at all. A short note's may be chance, so this only names files.
pub(super) fn mentions(note: &Opened) -> impl Fn(&str) -> bool {
    let plain = |text: &str| one_line(text).to_lowercase();
    let start = excerpt::prefix(&plain(&Note::summary_of(&note.concept)), QUOTE_BYTES)
        .trim_end_matches(['.', '!', '。'])
        .to_owned();
    move |text| !start.is_empty() && plain(text).contains(&start)
}

impl Memory {
    /// The absolute paths of the pages that repeat the note.
    pub(super) fn pages_quoting(&self, note: &Opened) -> Result<Vec<String>> {
        let (quotes, mentions, mut files) = (quotes_of([note]), mentions(note), Vec::new());
        for (_, view) in &mut self.sources_of_owner()?.views()? {
            let mut pages = view.all_pages()?;
            pages.retain(|page| page.doc.entry.uid != note.doc.entry.uid);
            pages.retain(|Opened { doc, concept, .. }| {
                mentions(concept.body()) || !quotes.screen(doc, concept.body()).withheld.is_empty()
            });
            files.extend(pages.iter().map(|page| view.root.absolute(&page.doc.path).to_string_lossy().into_owned()));
        }
        Ok(files)
    }

    /// What this memory and the root memory withhold together, from the models that see notes up to `internal` and up
    /// to `local`. The root memory adds nothing while it cannot be read.
    pub(crate) fn withheld_by_class(&self, own: Option<&mut View>) -> Result<[Quotes; 2]> {
        let of = |view: &mut View| -> Result<[Quotes; 2]> {
            Ok([view.withheld(&up_to(Sensitivity::Internal))?, view.withheld(&up_to(Sensitivity::Local))?])
        };
        let of_root = || of(&mut self.root()?.vault().ok()??.view().ok()?).ok();
        let (own, root) = (own.map(of).transpose()?.unwrap_or_default(), of_root().unwrap_or_default());
        Ok([own[0].joined(&root[0]), own[1].joined(&root[1])])
    }

    /// Deletes the lines that repeat these texts, here and in the root memory.
    pub(super) fn remove_quotes(&self, quotes: &Quotes) -> Result<()> {
        for memory in [self.clone()].into_iter().chain(self.root()) {
            let Some(vault) = memory.vault()? else { continue };
            let (lock, mut view) = vault.view_to_write()?;
            view.rewrite_pages(&lock, |page| quotes.screen(&page.doc, page.concept.body()).kept.into_owned())?;
        }
        Ok(())
    }
}

impl View<'_> {
    /// Whatever their class and standing.
    pub(super) fn all_pages(&mut self) -> Result<Vec<Opened>> {
        self.open_all(&|facets, _| facets.role.is_page())
    }

    /// Files such as `NAME.md.conflict1` and `NAME.md~` are no records. This deletes a sync tool's copies of the notes, and
    /// `is_everywhere` their backups too. It returns the absolute paths of the others that repeat one.
    pub(super) fn clear_side_files(
        &self,
        _: &WriteLock,
        notes: &[Opened],
        quotes: &Quotes,
        is_everywhere: bool,
    ) -> Result<Vec<String>> {
        let walk = Walk { root: &self.root, max_entries: limits::ENTRIES, cancel: self.cancel, prunes: &is_transient };
        let is_side_file = |name: &str| name.contains(".md") && !name.ends_with(".md");
        let mut named = Vec::new();
        for file in walk.run(|(file, _)| is_side_file(path::split(&file).1).then_some(file))? {
            let Ok(read) = self.root.read(&file, limits::CONCEPT_BYTES) else { continue };
            let (name, text) = (path::split(&file).1, String::from_utf8_lossy(&read.bytes));
            let names = || notes.iter().map(|note| path::split(&note.doc.path).1);
            // An erased note's file has been renamed, and its backup has not.
            let has_uid = |note: &Opened| {
                let field = format!("uid: {}", note.doc.entry.uid);
                text.lines().any(|line| line.trim() == field)
            };
            let is_own = names().any(|own| conflict_copy::is_variant(name, own)) || notes.iter().any(has_uid);
            if (is_own && is_everywhere) || names().any(|own| conflict_copy::is_copy(name, own)) {
                publish::remove_file(&self.root, &file).during("delete", self.root.absolute(&file))?;
            } else if is_own || quotes.are_in(&text) || notes.iter().any(|note| mentions(note)(&text)) {
                named.push(self.root.absolute(&file).to_string_lossy().into_owned());
            }
        }
        named.sort();
        Ok(named)
    }

    /// Gives each page the body that `keep` leaves it, and clears what went from the search index.
    pub(crate) fn rewrite_pages(&mut self, _: &WriteLock, keep: impl Fn(&Opened) -> String) -> Result<()> {
        let mut changed = Vec::new();
        for page in self.all_pages()? {
            let (body, file) = (keep(&page), &page.doc.path);
            if body != page.concept.body() {
                let source = [&page.concept.source()[..page.concept.body_start()], &body].concat();
                publish::replace_file(&self.root, file, source.as_bytes())
                    .during("update", self.root.absolute(file))?;
                changed.push(Arc::clone(file));
            }
        }
        self.purge_cache(changed)
    }
}
