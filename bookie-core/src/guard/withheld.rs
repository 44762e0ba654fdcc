//! The one rule on text that was taken back: no line of a page that repeats it reaches a model, by any route.

use std::sync::Arc;

use super::source::{GrantedSource, Views};
use crate::error::Result;
use crate::index::entry::{Doc, Facets};
use crate::recall::quotes::Quotes;
use crate::vault::search::Bodies;
use crate::vault::sources::Asked;
use crate::vault::view::View;

/// What one source withholds from one audience. It is kept until a note is withdrawn or comes back.
#[derive(Default)]
pub(crate) struct Withheld {
    revision: u64,
    quotes: Arc<Quotes>,
}

impl GrantedSource {
    pub(crate) fn withheld(&self, view: &mut View) -> Result<Arc<Quotes>> {
        let withdrawn = view.withdrawn(&|facets| self.audience.covers(facets));
        let (revision, kept) = (withdrawn.revision(), &mut *self.withheld.lock());
        if kept.revision != revision {
            *kept = Withheld { revision, quotes: view.quotes_of(&withdrawn)?.into() };
        }
        Ok(Arc::clone(&kept.quotes))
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
