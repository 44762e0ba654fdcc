//! The text of a page, less its withheld lines. A handle reads each version of a page once, however long the journal.

use std::borrow::Cow;
use std::sync::Arc;

use super::read::Selector;
use super::search::body;
use super::view::{View, confirmed_source};
use crate::error::Result;
use crate::index::entry::Doc;
use crate::index::freshness::KeptPage;
use crate::recall::quotes::Quotes;

pub(crate) struct PageText {
    pub text: Arc<str>,
    pub has_lost_lines: bool,
}

impl View<'_> {
    /// `None` if the page has just gone, or changed its class.
    pub(crate) fn page_text(&mut self, page: &Doc, withheld: &Quotes) -> Result<Option<PageText>> {
        let (key, hash) = (page.entry.key, page.entry.hash);
        let known = self.index.pages.remove(&key).filter(|kept| kept.hash == hash);
        let Some(mut kept) = known.map_or_else(|| self.read_page(page), |kept| Ok(Some(kept)))? else {
            return Ok(None);
        };
        let screen = || match withheld.screen(page, &kept.body).kept {
            Cow::Owned(rest) => Some(rest.into()),
            Cow::Borrowed(_) => None,
        };
        let rest = kept.screened.entry(withheld.revision()).or_insert_with(screen).clone();
        let text = PageText { has_lost_lines: rest.is_some(), text: rest.unwrap_or_else(|| Arc::clone(&kept.body)) };
        self.index.pages.insert(key, kept);
        Ok(Some(text))
    }

    fn read_page(&mut self, page: &Doc) -> Result<Option<KeptPage>> {
        let kept =
            |doc: &Doc, body: &str| KeptPage { hash: doc.entry.hash, body: body.into(), screened: <_>::default() };
        if let Some(source) = confirmed_source(&mut self.root.reader(), page) {
            return Ok(Some(kept(page, body(page, &source))));
        }
        let changed = self.open(&Selector::Path(page.path.to_string()), &|facets, _| *facets == *page.facets)?;
        Ok(changed.map(|now| kept(&now.doc, now.concept.body())))
    }
}
