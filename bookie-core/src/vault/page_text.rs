//! The text of a page, less its withheld lines. A handle reads each version of a page once, however long the journal.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;

use super::read::Selector;
use super::search::body;
use super::view::{View, confirmed_source};
use crate::error::Result;
use crate::index::entry::{Doc, PathKey};
use crate::index::freshness::KeptPage;
use crate::recall::quotes::Quotes;
use crate::store::parallel;

const PAGES_A_THREAD: usize = 12;

pub(crate) struct PageText {
    pub text: Arc<str>,
    pub has_lost_lines: bool,
}

impl KeptPage {
    fn of(page: &Doc, body: &str) -> Self {
        Self { hash: page.entry.hash, body: body.into(), screened: <_>::default() }
    }

    fn text(&mut self, page: &Doc, withheld: &Quotes) -> PageText {
        let screen = || match withheld.screen(page, &self.body).kept {
            Cow::Owned(rest) => Some(rest.into()),
            Cow::Borrowed(_) => None,
        };
        let rest = self.screened.entry(withheld.revision()).or_insert_with(screen).clone();
        PageText { has_lost_lines: rest.is_some(), text: rest.unwrap_or_else(|| Arc::clone(&self.body)) }
    }
}

impl View<'_> {
    /// `None` if the page has just gone, or changed its class.
    pub(crate) fn page_text(&mut self, page: &Doc, withheld: &Quotes) -> Result<Option<PageText>> {
        let (key, hash) = (page.entry.key, page.entry.hash);
        let known = self.index.pages.remove(&key).filter(|kept| kept.hash == hash);
        let Some(mut kept) = known.map_or_else(|| self.read_page(page), |kept| Ok(Some(kept)))? else {
            return Ok(None);
        };
        let text = kept.text(page, withheld);
        self.index.pages.insert(key, kept);
        Ok(Some(text))
    }

    /// What `work` makes of the texts of many pages, on several threads. It leaves out those whose files have just changed.
    pub(crate) fn map_pages<T: Send>(
        &mut self,
        pages: &[&Doc],
        withheld: &Quotes,
        work: impl Fn(&Doc, &str) -> T + Sync,
    ) -> HashMap<PathKey, T> {
        let (root, known) = (&self.root, &self.index.pages);
        let each = parallel::each(PAGES_A_THREAD, pages, |page| {
            let read = || Some(KeptPage::of(page, body(page, &confirmed_source(&mut root.reader(), page)?)));
            let mut kept =
                known.get(&page.entry.key).filter(|kept| kept.hash == page.entry.hash).cloned().or_else(read)?;
            Some((page.entry.key, work(page, &kept.text(page, withheld).text), kept))
        });
        let mut results = HashMap::default();
        for (key, result, kept) in each.into_iter().flatten() {
            self.index.pages.insert(key, kept);
            results.insert(key, result);
        }
        results
    }

    fn read_page(&mut self, page: &Doc) -> Result<Option<KeptPage>> {
        if let Some(source) = confirmed_source(&mut self.root.reader(), page) {
            return Ok(Some(KeptPage::of(page, body(page, &source))));
        }
        let changed = self.open(&Selector::Path(page.path.to_string()), &|facets, _| *facets == *page.facets)?;
        Ok(changed.map(|now| KeptPage::of(&now.doc, now.concept.body())))
    }
}
