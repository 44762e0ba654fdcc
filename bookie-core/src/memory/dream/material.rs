//! What one dream is given. It is all of one class, so that no text can move to a wider one.

use super::state::Progress;
use crate::error::{Error, Result};
use crate::format::sensitivity::Sensitivity;
use crate::index::catalog::Standing;
use crate::index::entry::{Facets, Target};
use crate::index::visible::Visibility;
use crate::memory::journal::JournalLine;
use crate::memory::pages::{Page, PageState};
use crate::recall::quotes::{Quotes, Screened};
use crate::vault::read::{Opened, Selector};
use crate::vault::view::View;
use crate::vault::withdrawn::up_to;

/// A longer memory is not sent in part, because the reply replaces all of it.
pub(super) const MAX_MEMORY_BYTES: usize = 64_000;
/// What does not fit waits for the next dream.
const MAX_JOURNAL_BYTES: usize = 48_000;
const MAX_CORRECTIONS: usize = 32;

pub(crate) struct Correction {
    /// `None` when the old text may not be shown.
    pub old: Option<Opened>,
    pub new: Opened,
}

pub(crate) struct Material {
    pub page: Page,
    pub memory: SentPage,
    pub lines: Vec<JournalLine>,
    pub corrections: Vec<Correction>,
}

/// A `MEMORY.md` as a dream is shown it.
pub(crate) struct SentPage {
    pub state: PageState,
    pub text: String,
    /// The lines that it is not shown. They stay in the file, so that a restore brings them back.
    pub withheld: String,
}

impl SentPage {
    pub(crate) fn new(state: PageState, withheld: &Quotes) -> Self {
        let parts = state.opened().map(|page| {
            let Screened { kept, withheld } = withheld.screen(&page.doc, page.concept.body());
            (kept.replace("\r\n", "\n"), withheld.iter().map(|line| format!("{}\n", line.trim_end())).collect())
        });
        let (text, withheld) = parts.unwrap_or_default();
        Self { state, text, withheld }
    }
}

impl View<'_> {
    /// The journal lines that no dream has taken in, oldest first.
    pub(crate) fn pending_lines(
        &mut self,
        progress: &Progress,
        is_visible: Visibility,
        withheld: &Quotes,
    ) -> Result<Vec<JournalLine>> {
        let mut lines = self.journal_lines(is_visible, withheld)?;
        lines.retain(|line| progress.is_pending(line));
        Ok(lines)
    }

    /// The corrections of `class` that no dream was told of, in the order they were saved.
    pub(super) fn pending_corrections(
        &self,
        progress: &Progress,
        class: Sensitivity,
        is_visible: Visibility,
    ) -> Vec<(i64, String)> {
        let told_until = progress.corrections.get(class.as_str()).copied().unwrap_or(i64::MIN);
        let notes = self.catalog().select(|facets, standing| {
            is_of(class, facets)
                && matches!(standing, Standing::Current | Standing::Corrected)
                && is_visible(facets, standing)
        });
        // The reply is kept for every model of the class, so the latest version must be one that they all may see.
        let untold = notes.filter(|&(doc, standing)| {
            doc.entry.corrects.is_some()
                && doc.entry.generated_at > told_until
                && self.visible_end(doc, standing, &up_to(class)).is_some()
        });
        let mut untold: Vec<_> = untold.map(|(doc, _)| (doc.entry.generated_at, doc.path.to_string())).collect();
        untold.sort_unstable();
        untold
    }
}

pub(super) fn is_of(class: Sensitivity, facets: &Facets) -> bool {
    facets.class.as_deref() == Some(class.as_str()) && !facets.has_secret
}

impl Material {
    /// `None` when this class has nothing to dream about.
    pub(crate) fn gather(
        view: &mut View,
        progress: &Progress,
        class: Sensitivity,
        is_visible: Visibility,
        withheld: &Quotes,
    ) -> Result<Option<Self>> {
        let in_class: Visibility = &|facets, standing| is_of(class, facets) && is_visible(facets, standing);
        let mut lines = view.pending_lines(progress, in_class, withheld)?;
        let untold = view.pending_corrections(progress, class, is_visible);
        let page = Page::memory(class);
        // With no memory yet, a correction alone has nothing to correct.
        if lines.is_empty() && (untold.is_empty() || page.look(view)?.opened().is_none()) {
            return Ok(None);
        }
        let memory = page.usable(view)?;
        if memory.opened().is_some_and(|memory| memory.concept.body().len() > MAX_MEMORY_BYTES) {
            return Err(Error::too_large(
                &view.root.absolute(&page.path).to_string_lossy(),
                MAX_MEMORY_BYTES,
                "bytes for a dream",
            ));
        }
        let mut size = 0;
        lines.retain(|line| {
            let has_room = size < MAX_JOURNAL_BYTES;
            size += line.text.len();
            has_room
        });

        let mut corrections = Vec::new();
        for (_, path) in untold.into_iter().take(MAX_CORRECTIONS) {
            let Some(new) = view.open(&Selector::Path(path), in_class)? else { continue };
            let target: Option<Target> = new.doc.entry.corrects.as_deref().copied();
            let old = target.and_then(|target| {
                view.catalog().find(target).find(|(doc, standing)| in_class(&doc.facets, *standing))
            });
            let old = old.map(|(doc, _)| Selector::Path(doc.path.to_string()));
            corrections.push(Correction { old: old.map(|old| view.open(&old, in_class)).transpose()?.flatten(), new });
        }
        Ok(Some(Self { page, memory: SentPage::new(memory, withheld), lines, corrections }))
    }
}
