//! The one rule on text that was taken back: no line of a page that repeats it reaches a model, by any route.

use std::sync::Arc;

use super::source::GrantedSource;
use crate::error::Result;
use crate::index::entry::{Doc, Facets};
use crate::recall::quotes::Quotes;
use crate::vault::search::Bodies;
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

    /// What is left of each visible page that loses a line. A search must not match what it may not show.
    pub(crate) fn screened_pages(&self, view: &mut View) -> Result<Bodies> {
        let is_page = |facets: &Facets, standing| facets.role.is_page() && self.audience.may_see(facets, standing);
        let pages: Vec<Doc> = view.catalog().select(is_page).map(|(doc, _)| doc.clone()).collect();
        let mut bodies = Bodies::default();
        if pages.is_empty() {
            return Ok(bodies);
        }
        let withheld = self.withheld(view)?;
        for page in pages.iter().filter(|_| !withheld.is_empty()) {
            let rest = view.page_text(page, &withheld)?.filter(|rest| rest.has_lost_lines);
            bodies.extend(rest.map(|rest| (page.entry.key, rest.text)));
        }
        Ok(bodies)
    }
}
