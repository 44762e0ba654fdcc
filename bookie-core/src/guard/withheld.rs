//! The one rule on text that was taken back: no line of a page that repeats it reaches a model, by any route.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;

use super::source::GrantedSource;
use crate::error::Result;
use crate::format::digest::Digest;
use crate::index::entry::{Doc, Facets};
use crate::recall::quotes::Quotes;
use crate::vault::read::Selector;
use crate::vault::search::Bodies;
use crate::vault::view::View;

/// What one source withholds from one audience. It is kept until a note is withdrawn or comes back.
#[derive(Default)]
pub(crate) struct Withheld {
    revision: u64,
    pub quotes: Quotes,
    /// By a page's hash: what is left of it, if it loses a line.
    screened: Mutex<HashMap<Digest, Option<Arc<str>>>>,
}

impl GrantedSource {
    pub(crate) fn withheld(&self, view: &mut View) -> Result<Arc<Withheld>> {
        let withdrawn = view.withdrawn(&|facets| self.audience.covers(facets));
        let (revision, kept) = (withdrawn.revision(), &mut *self.withheld.lock());
        if kept.revision != revision {
            *kept = Withheld { revision, quotes: view.quotes_of(&withdrawn)?, screened: Mutex::default() }.into();
        }
        Ok(Arc::clone(kept))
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
        let mut screened = withheld.screened.lock();
        for page in pages.iter().filter(|_| !withheld.quotes.is_empty()) {
            let kept = match screened.get(&page.entry.hash) {
                Some(known) => known.clone(),
                None => {
                    let Some(now) = view.open(&Selector::Path(page.path.to_string()), &is_page)? else { continue };
                    let kept = withheld.quotes.screen(&now.doc, now.concept.body()).kept;
                    screened
                        .entry(now.doc.entry.hash)
                        .or_insert(matches!(kept, Cow::Owned(_)).then(|| kept.into()))
                        .clone()
                }
            };
            bodies.extend(kept.map(|body| (page.entry.key, body)));
        }
        Ok(bodies)
    }
}
