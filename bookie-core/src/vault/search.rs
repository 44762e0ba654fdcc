//! Runs a search: the index proposes, and each hit's file is read and checked before it is returned.

use std::sync::Arc;

use super::Vault;
use super::info::RecordInfo;
use super::query::{Filters, Hit, MatchedField, Search, SearchMode, SearchRequest, SearchResult};
use super::view::{View, confirmed_source};
use crate::error::Result;
use crate::format::diagnostic::Diagnostic;
use crate::format::fields;
use crate::format::manifest::Classification;
use crate::format::{diagnostic, excerpt, limits, path};
use crate::index::catalog::{Catalog, Standing};
use crate::index::entry::{Doc, Facets, PathKey};
use crate::index::visible::Visibility;
use crate::index::words;
use crate::recall::policy::Policy;
use crate::recall::query::{Query, Terms};
use crate::recall::{self, Found, Ranking, Reasons, passage};
use crate::store::parallel;

/// How often a search starts over because a hit's file changed under it.
const RETRIES: usize = 3;

/// Other text for some records, to be searched in place of their files' own.
pub(crate) type Bodies = foldhash::HashMap<PathKey, Arc<str>>;

impl Vault {
    /// Searches the valid records, less those of excluded classes. It sees every edit that ended before it began.
    /// A broken file does not fail it, and is named in the result.
    ///
    /// # Errors
    /// `invalid-input` or `too-large` for the request, `invalid-vault` for a bad manifest, and `invalid-state` for
    /// a damaged record of what was forgotten.
    pub fn search(&self, request: impl Into<SearchRequest>) -> Result<SearchResult> {
        self.search_as_owner(&request.into().checked()?, &|_, _| true)
    }

    pub(crate) fn search_as_owner(&self, search: &Search, is_visible: Visibility) -> Result<SearchResult> {
        let mut view = self.view()?;
        let mut result = view.search(search, is_visible, &Bodies::default())?;
        for stray in view.index.strays.values().filter(|stray| !stray.is_excluded && !stray.findings.is_empty()) {
            result.rejected_concepts += 1;
            result.complete &= !stray.findings.iter().any(|finding| finding.incomplete);
            if result.diagnostics.len() <= limits::DIAGNOSTICS {
                result.diagnostics.extend_from_slice(&stray.findings);
            }
        }
        for copy in view.catalog().copies().filter(|copy| !copy.facets.is_excluded()).take(limits::DIAGNOSTICS) {
            result.diagnostics.push(Diagnostic::of_copy(&copy.path));
        }
        if self.shared.is_managed {
            let is_unclassed = |facets: &Facets, standing| {
                standing == Standing::Current
                    && !facets.is_excluded()
                    && facets.classification != Classification::Declared
            };
            let findings = view
                .catalog()
                .select(is_unclassed)
                .filter_map(|(doc, _)| fields::class_finding(doc.facets.class.as_deref(), &doc.path, &view.manifest));
            result.diagnostics.extend(findings.map(Diagnostic::into_warning));
        }
        result.diagnostics_truncated = diagnostic::sort_and_cap(&mut result.diagnostics, limits::DIAGNOSTICS);
        Ok(result)
    }
}

impl View<'_> {
    /// Nothing in the result depends on a record that is not visible.
    pub(crate) fn search(&mut self, search: &Search, is_visible: Visibility, bodies: &Bodies) -> Result<SearchResult> {
        let admits = |facets: &Facets, standing| {
            !facets.is_excluded() && search.standings.contains(&standing) && is_visible(facets, standing)
        };
        let mut retries = 0..RETRIES;
        loop {
            let (ranking, mut changed) = self.candidates(search, &admits, bodies)?;
            let mut result = SearchResult { matched_count: ranking.matched, ..SearchResult::empty() };
            let mut budget = search.total_bytes;
            let mut reader = self.root.reader();
            for found in ranking.top.iter().skip(search.offset) {
                match confirmed_source(&mut reader, &found.doc) {
                    Some(source) => {
                        let body = bodies.get(&found.doc.entry.key).map_or(body(&found.doc, &source), |body| body);
                        result.results.push(hit(found, body, search, &ranking.weighted, &mut budget));
                    }
                    None => changed.push(Arc::clone(&found.doc.path)),
                }
            }
            if changed.is_empty() || retries.next().is_none() {
                result.complete = changed.is_empty();
                result.results_truncated = result.matched_count > search.offset + result.results.len();
                result.output_truncated = result.results.iter().any(|hit| hit.title_truncated || hit.excerpt_truncated);
                return Ok(result);
            }
            self.reread(changed)?;
        }
    }

    /// The best matches, and the paths of any files that turned out to have changed.
    fn candidates(&self, search: &Search, admits: Visibility, bodies: &Bodies) -> Result<(Ranking, Vec<Arc<str>>)> {
        let keeps = |doc: &Doc| search.filters.keep(doc);
        let wanted = search.offset + search.limit;
        if search.mode == SearchMode::Ranked {
            let mut policy = Policy::search(wanted);
            policy.keeps = (search.filters != Filters::default()).then_some(&keeps);
            policy.terms = if search.is_partial { Terms::Completed } else { Terms::All };
            let replaced = bodies.iter().filter_map(|(&key, body)| Some((self.catalog().at(key)?, &**body)));
            let replaced = replaced.filter(|((doc, standing), _)| admits(&doc.facets, *standing));
            let stand_ins =
                (!bodies.is_empty()).then(|| Catalog::of_bodies(replaced.map(|((doc, _), body)| (doc, body))));
            let mut sources = vec![self.catalog().visible(admits).without(bodies.keys().copied())];
            sources.extend(stand_ins.iter().map(|catalog| catalog.visible(|_, _| true)));
            return Ok((recall::recall(&search.query, &sources, &policy), Vec::new()));
        }
        let mut docs: Vec<_> = self.catalog().select(admits).filter(|(doc, _)| keeps(doc)).collect();
        let mut changed = Vec::new();
        if search.mode != SearchMode::Recent {
            let sought = words::distinct(&search.query);
            let matches = |title: &str, body: &str| match search.mode {
                SearchMode::Exact => title.contains(&search.query) || body.contains(&search.query),
                _ => !sought.is_empty() && sought.is_subset(&words::distinct(&format!("{title}\n{body}"))),
            };
            docs.sort_unstable_by(|a, b| path::utf16_order(&a.0.path, &b.0.path));
            let mut verdicts = self.scan(&docs, bodies, matches)?.into_iter();
            docs.retain(|(doc, _)| {
                let verdict = verdicts.next().flatten();
                changed.extend(verdict.is_none().then(|| Arc::clone(&doc.path)));
                verdict == Some(true)
            });
        }
        let matched = docs.len();
        match search.mode {
            SearchMode::Exact => docs.truncate(wanted),
            _ => recall::keep_first(&mut docs, wanted, |a, b| recall::newest_first(a.0, b.0)),
        }
        let top = docs.into_iter().map(|(doc, standing)| Found {
            source: 0,
            doc: doc.clone(),
            standing,
            score: 0.0,
            reasons: Reasons::default(),
        });
        let weighted = if search.mode == SearchMode::Terms { Query::parse(&search.query) } else { Query::default() };
        Ok((Ranking { top: top.collect(), matched, weighted }, changed))
    }

    /// Whether each title and body match, or `None` if the file has changed. The index has stems, not text.
    fn scan(
        &self,
        docs: &[(&Doc, Standing)],
        bodies: &Bodies,
        matches: impl Fn(&str, &str) -> bool + Sync,
    ) -> Result<Vec<Option<bool>>> {
        let (root, cancel) = (&self.root, self.cancel);
        let shares = parallel::in_shares(docs, |share| {
            let mut reader = root.reader();
            let verdicts = share.iter().map(|(doc, _)| {
                cancel.check()?;
                let other = bodies.get(&doc.entry.key);
                let verdict = |source: String| matches(&doc.entry.title, other.map_or(body(doc, &source), |body| body));
                Ok(confirmed_source(&mut reader, doc).map(verdict))
            });
            verdicts.collect::<Result<Vec<_>>>()
        });
        Ok(shares.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }
}

pub(crate) fn body<'a>(doc: &Doc, source: &'a str) -> &'a str {
    source.get(doc.entry.body_start as usize..).unwrap_or_default()
}

/// `budget` is what is left for titles and excerpts.
fn hit(found: &Found, body: &str, search: &Search, weighted: &Query, budget: &mut usize) -> Hit {
    let mut info = RecordInfo::of(&found.doc);
    let title = &*found.doc.entry.title;
    info.title.truncate(excerpt::prefix(title, limits::EXCERPT_BYTES.min(*budget)).len());
    *budget -= info.title.len();
    let room = search.excerpt_bytes.min(*budget);

    let (matched_field, excerpt, excerpt_truncated) = if search.mode == SearchMode::Exact {
        let (field, text) =
            if title.contains(&search.query) { (MatchedField::Title, title) } else { (MatchedField::Body, body) };
        let start = text.find(&search.query).unwrap_or_default();
        let kept = excerpt::around(text, start..start + search.query.len(), room);
        (field, text[kept.clone()].to_owned(), kept.len() < text.len())
    } else {
        // The same note gives the same excerpt, whichever line ends its editor saved it with.
        let body = body.trim().replace("\r\n", "\n");
        let (field, text) =
            if body.is_empty() { (MatchedField::Title, title) } else { (MatchedField::Body, body.as_str()) };
        let focus = (text.len() > room).then(|| passage::best_match(text, weighted, room)).flatten();
        let kept = excerpt::whole_words_around(text, focus.unwrap_or_default(), room);
        (field, text[kept.clone()].to_owned(), kept.len() < text.len())
    };
    *budget -= excerpt.len();
    let title_truncated = info.title.len() < title.len();
    Hit {
        info,
        standing: found.standing,
        score: found.score,
        title_truncated,
        matched_field,
        excerpt,
        excerpt_truncated,
    }
}
