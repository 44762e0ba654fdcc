//! The one rule on text that was taken back: no line of a page that repeats it reaches a model, by any route.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::audience::Audience;
use super::source::{GrantedSource, Views};
use crate::code::codebase::key;
use crate::error::Result;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets};
use crate::recall::quotes::Quotes;
use crate::vault::search::Bodies;
use crate::vault::sources::Asked;
use crate::vault::view::View;

/// Of the audiences that read one vault.
const MAX_CACHED: usize = 4;

/// What one source withholds from one audience. It is kept until a note is withdrawn or comes back.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Withheld {
    /// Stands for all the notes, so that it takes no look at any while none has changed.
    notes: Option<u64>,
    /// Stands for those that are withdrawn.
    revision: u64,
    quotes: Arc<Quotes>,
}

impl GrantedSource {
    pub(crate) fn withheld(&self, view: &mut View) -> Result<Arc<Quotes>> {
        let (kept, notes) = (&mut *self.withheld.lock(), self.notes_digest(view)?);
        if kept.notes == Some(notes) {
            return Ok(Arc::clone(&kept.quotes));
        }
        // Finding out takes a look at each note that was ever corrected or forgotten, which a hook cannot afford.
        let shelf = view.index.is_short_lived().then(|| view.index.side_shelves()).map(|[.., shelf]| shelf);
        let cached = |part: String| {
            let shelf = shelf.as_ref()?;
            shelf.read(shelf.names().iter().find(|name| name.contains(&part))?)
        };
        if let Some(withheld) = cached(format!(".notes-{notes:x}.")) {
            *kept = withheld;
            return Ok(Arc::clone(&kept.quotes));
        }
        let withdrawn = view.withdrawn(&|facets| self.audience.covers(facets));
        let revision = withdrawn.revision();
        let same = || cached(format!(".withdrawn-{revision:x}.")).map(|it: Withheld| it.quotes);
        let same = (kept.revision == revision).then(|| Arc::clone(&kept.quotes)).or_else(same);
        let quotes = same.map_or_else(|| view.quotes_of(&withdrawn).map(Arc::new), Ok)?;
        view.index.check_sound()?;
        *kept = Withheld { notes: Some(notes), revision, quotes };
        // Reading those notes may have shown that one has changed.
        if let Some(shelf) = shelf.filter(|_| self.notes_digest(view).is_ok_and(|now| now == notes)) {
            let older = Some(shelf.names()).filter(|names| names.len() >= MAX_CACHED).unwrap_or_default();
            if shelf.store(kept, &[], &format!(".notes-{notes:x}.withdrawn-{revision:x}.quotes")).is_ok() {
                older.iter().for_each(|name| shelf.remove(name));
            }
        }
        Ok(Arc::clone(&kept.quotes))
    }

    /// Of all that decides what is withheld. A current page does not, and one changes with every turn.
    fn notes_digest(&self, view: &View) -> Result<u64> {
        let records = view.catalog().digest_of(|facets, now| !facets.role.is_page() || now != Standing::Current);
        let replacements =
            view.controls()?.controlled.replacements.iter().map(|(old, new)| old.key() ^ new.key().rotate_left(1));
        let (Audience { project_key, classes, .. }, manifest) = (&self.audience, view.manifest.hash);
        Ok(key((records, replacements.fold(0, u64::wrapping_add), project_key, classes, manifest.0)))
    }
}

/// What the owner's memories withhold together. A team's controls hide only the team's records.
pub(crate) fn withheld_in(views: &mut Views) -> Result<Quotes> {
    let mut all = Quotes::default();
    for (source, view) in views.iter_mut().filter(|(source, _)| !source.is_team()) {
        all = source.or_absent(source.withheld(view).map(Some))?.iter().fold(all, |all, more| all.joined(more));
    }
    Ok(all)
}

/// For each view, what is left of each visible page that loses a line. A search must not match what it may not show.
pub(crate) fn screened_pages(views: &mut Views) -> Result<Vec<Bodies>> {
    let pages = views.iter().map(|(source, view)| {
        let is_page = |facets: &Facets, standing| facets.role.is_page() && source.audience.may_see(facets, standing);
        view.catalog().select(is_page).map(|(doc, _)| doc.clone()).collect()
    });
    let pages: Vec<Vec<Doc>> = pages.collect();
    let withheld = if pages.iter().all(Vec::is_empty) { Quotes::default() } else { withheld_in(views)? };
    let each = views.iter_mut().zip(pages).map(|((_, view), pages)| {
        let mut bodies = Bodies::default();
        for page in pages.iter().filter(|_| !withheld.is_empty()) {
            let rest = view.page_text(page, &withheld)?.filter(|rest| rest.has_lost_lines);
            bodies.extend(rest.map(|rest| (page.entry.key, rest.text)));
        }
        Ok(bodies)
    });
    each.collect()
}
