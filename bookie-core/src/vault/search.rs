//! Runs a search: the index proposes, and each hit's file is read and checked before it is returned.

use std::sync::Arc;

use super::Vault;
use super::info::RecordInfo;
use super::meaning::understood;
use super::query::{Filters, Hit, MatchedField, Search, SearchMode, SearchRequest, SearchResult};
use super::sources::{Asked, Scope};
use super::view::{View, confirmed_source};
use crate::error::Result;
use crate::format::diagnostic::Diagnostic;
use crate::format::fields;
use crate::format::manifest::Classification;
use crate::format::{diagnostic, excerpt, limits, path};
use crate::index::catalog::{Catalog, Standing};
use crate::index::entry::{Doc, Facets, PathKey};
use crate::index::words;
use crate::recall::policy::Policy;
use crate::recall::query::{Query, Terms};
use crate::recall::{self, Found, Question, Ranking, Reasons, passage};
use crate::store::parallel;

/// How often a search starts over because a hit's file changed under it.
const RETRIES: usize = 3;
/// What is left of a doubtful record's score. It yields to one that matches about as well, and not to a poor match.
const DOUBTED: f32 = 0.7;
const MAX_OVERTAKING: usize = 100;

/// Other text for some records, to be searched in place of their files' own.
pub(crate) type Bodies = foldhash::HashMap<PathKey, Arc<str>>;

impl Vault {
    /// Searches the valid records, less those of excluded classes. It sees every edit that ended before it began.
    /// A broken file does not fail it, and is named in the result.
    ///
    /// ```
    /// use bookie_core::{AddRequest, RecordType};
    /// # use bookie_core::{InitOptions, Vault};
    ///
    /// # let (folder, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
    /// # let vault = Vault::init(InitOptions::new(folder.path().join("team")).home(home.path()))?;
    /// let task = vault.add(AddRequest::new(RecordType::Task, "Book the hall"))?;
    /// vault.add(AddRequest::new(RecordType::Task, "Print the maps"))?;
    ///
    /// let found = vault.search("Who is booking the hall?")?;
    /// assert_eq!(found.results[0].info.uid, task.uid);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// `invalid-input` or `too-large` for the request, `invalid-vault` for a bad manifest, and `invalid-state` for
    /// a damaged record of what was forgotten.
    pub fn search(&self, request: impl Into<SearchRequest>) -> Result<SearchResult> {
        let checked = request.into().checked(self.host())?;
        let mut views = [(Whole, self.view()?)];
        let (mut result, _) = search(&mut views, &checked, &[])?;
        views[0].1.name_flaws(&mut result);
        Ok(result)
    }
}

struct Whole;

impl Asked for Whole {
    fn scope(&self) -> Option<Scope> {
        None
    }

    fn is_visible(&self, _: &Facets, _: Standing) -> bool {
        true
    }
}

/// Nothing in the result depends on a record that is not visible. Also gives what each hit was made from.
///
/// `bodies` is empty, or has an item for each view.
pub(crate) fn search(
    views: &mut [(impl Asked, View)],
    search: &Search,
    bodies: &[Bodies],
) -> Result<(SearchResult, Vec<Found>)> {
    let mut retries = 0..RETRIES;
    let is_ranked = search.mode == SearchMode::Ranked;
    let question = is_ranked.then(|| {
        let each = views.iter_mut().map(|(source, view)| (view, admitting(source, search)));
        understood(&search.query, &mut each.collect::<Vec<_>>())
    });
    loop {
        let mut changed = vec![Vec::new(); views.len()];
        let ranking = match &question {
            Some(question) => doubted_last(views, search, |count| ranked(question, views, search, bodies, count)),
            None => listed(views, search, bodies, &mut changed)?,
        };
        let mut result = SearchResult { matched_count: ranking.matched, ..SearchResult::empty() };
        let (mut budget, mut origins) = (search.total_bytes, Vec::new());
        let mut readers: Vec<_> = views.iter().map(|(_, view)| view.root.reader()).collect();
        for found in ranking.top.into_iter().skip(search.offset) {
            views[found.source].1.cancel.check()?;
            let Some(text) = confirmed_source(&mut readers[found.source], &found.doc) else {
                changed[found.source].push(Arc::clone(&found.doc.path));
                continue;
            };
            let other = bodies.get(found.source).and_then(|bodies| bodies.get(&found.doc.entry.key));
            let body = other.map_or(body(&found.doc, &text), |body| body);
            result.results.push(hit(&found, &views[found.source], body, search, &ranking.weighted, &mut budget));
            origins.push(found);
        }
        result.complete = changed.iter().all(Vec::is_empty);
        if result.complete || retries.next().is_none() {
            views.iter().try_for_each(|(_, view)| view.index.check_sound())?;
            result.note_cuts(search.offset);
            return Ok((result, origins));
        }
        drop(readers);
        views.iter_mut().zip(changed).try_for_each(|((_, view), changed)| view.reread(changed))?;
    }
}

fn admitting<'a>(source: &'a impl Asked, search: &'a Search) -> impl Fn(&Facets, Standing) -> bool + Copy + 'a {
    move |facets, standing| {
        !facets.is_excluded() && search.standings.contains(&standing) && source.is_visible(facets, standing)
    }
}

/// Lowers the scores of doubtful records. It ranks more than were asked for only while one of those could still overtake.
fn doubted_last(views: &[(impl Asked, View)], search: &Search, best: impl Fn(usize) -> Ranking) -> Ranking {
    let wanted = search.offset + search.limit;
    let mut count = wanted;
    loop {
        let mut ranking = best(count);
        let next_at_most =
            ranking.top.get(count - 1).map(|last| last.score).filter(|_| count < wanted + MAX_OVERTAKING);
        for found in ranking.top.iter_mut().filter(|found| views[found.source].1.is_doubtful(&found.doc)) {
            found.score *= DOUBTED;
        }
        ranking.top.sort_by(|a, b| b.score.total_cmp(&a.score));
        ranking.top.truncate(wanted);
        if ranking.top.last().zip(next_at_most).is_none_or(|(last, next)| last.score >= next) {
            return ranking;
        }
        count = (count * 2 + 8).min(wanted + MAX_OVERTAKING);
    }
}

fn ranked(
    question: &Question,
    views: &[(impl Asked, View)],
    search: &Search,
    bodies: &[Bodies],
    count: usize,
) -> Ranking {
    let keeps = |doc: &Doc| search.keeps(doc);
    let mut policy = Policy::search(count);
    policy.keeps = (search.filters != Filters::default()).then_some(&keeps);
    policy.terms = if search.is_partial { Terms::Completed } else { Terms::All };
    let stand_ins = views.iter().zip(bodies).enumerate().filter(|(_, (_, bodies))| !bodies.is_empty());
    let stand_ins = stand_ins.map(|(place, ((source, view), bodies))| {
        let replaced = bodies.iter().filter_map(|(&key, body)| Some((view.catalog().at(key)?, &**body)));
        let replaced = replaced.filter(|((doc, standing), _)| admitting(source, search)(&doc.facets, *standing));
        (place, Catalog::of_bodies(replaced.map(|((doc, _), body)| (doc, body))))
    });
    let stand_ins: Vec<(usize, Catalog)> = stand_ins.collect();
    let each = views.iter().enumerate().map(|(place, (source, view))| {
        view.visible(admitting(source, search)).without(bodies.get(place).into_iter().flat_map(Bodies::keys).copied())
    });
    let sources: Vec<_> = each.chain(stand_ins.iter().map(|(_, catalog)| catalog.visible(|_, _| true))).collect();
    let mut ranking = recall::recall(question, &sources, &policy);
    for found in ranking.top.iter_mut().filter(|found| found.source >= views.len()) {
        found.source = stand_ins[found.source - views.len()].0;
    }
    ranking
}

/// For the modes that do not rank. Adds to `changed` the files that turn out to have.
fn listed(
    views: &[(impl Asked, View)],
    search: &Search,
    bodies: &[Bodies],
    changed: &mut [Vec<Arc<str>>],
) -> Result<Ranking> {
    let sought = words::distinct(&search.query);
    let matches = |title: &str, body: &str| match search.mode {
        SearchMode::Exact => title.contains(&search.query) || body.contains(&search.query),
        _ => !sought.is_empty() && sought.is_subset(&words::distinct(&format!("{title}\n{body}"))),
    };
    let mut all = Vec::new();
    for (place, (source, view)) in views.iter().enumerate() {
        let mut docs: Vec<_> = view.select(admitting(source, search)).filter(|(doc, _)| search.keeps(doc)).collect();
        docs.retain(|(doc, _)| !search.only_doubted || doc.has_expired(view.host) || view.is_outgrown(doc));
        if search.mode != SearchMode::Recent {
            docs.sort_unstable_by(|a, b| path::utf16_order(&a.0.path, &b.0.path));
            let mut verdicts = view.scan(&docs, bodies.get(place), matches)?.into_iter();
            docs.retain(|(doc, _)| {
                let verdict = verdicts.next().flatten();
                changed[place].extend(verdict.is_none().then(|| Arc::clone(&doc.path)));
                verdict == Some(true)
            });
        }
        all.extend(docs.into_iter().map(|(doc, standing)| (doc, standing, place)));
    }
    let (matched, wanted) = (all.len(), search.offset + search.limit);
    match search.mode {
        SearchMode::Exact => all.truncate(wanted),
        _ => recall::keep_first(&mut all, wanted, |a, b| recall::newest_first(a.0, b.0).then(a.2.cmp(&b.2))),
    }
    let top = all.into_iter().map(|(doc, standing, source)| Found {
        source,
        doc: doc.clone(),
        standing,
        score: 0.0,
        reasons: Reasons::default(),
    });
    let weighted = if search.mode == SearchMode::Terms { Query::parse(&search.query) } else { Query::default() };
    Ok(Ranking { top: top.collect(), matched, weighted, ..Ranking::default() })
}

impl View<'_> {
    /// Tells the owner which files were passed over.
    pub(crate) fn name_flaws(&self, result: &mut SearchResult) {
        for stray in self.index.strays.values().filter(|stray| !stray.is_excluded && !stray.findings.is_empty()) {
            result.rejected_concepts += 1;
            result.complete &= !stray.findings.iter().any(|finding| finding.incomplete);
            if result.diagnostics.len() <= limits::DIAGNOSTICS {
                result.diagnostics.extend_from_slice(&stray.findings);
            }
        }
        for copy in self.catalog().copies().filter(|copy| !copy.facets.is_excluded()).take(limits::DIAGNOSTICS) {
            result.diagnostics.push(Diagnostic::of_copy(&copy.path));
        }
        let is_memory = self.catalog().merges_copies;
        let unclassed = self.catalog().select(|facets, standing| {
            is_memory
                && standing == Standing::Current
                && !facets.is_excluded()
                && facets.classification != Classification::Declared
        });
        let findings = unclassed
            .filter_map(|(doc, _)| fields::class_finding(doc.facets.class.as_deref(), &doc.path, &self.manifest));
        result.diagnostics.extend(findings.map(Diagnostic::into_warning));
        result.diagnostics_truncated = diagnostic::sort_and_cap(&mut result.diagnostics, limits::DIAGNOSTICS);
    }

    /// Whether each title and body match, or `None` if the file has changed. The index has stems, not text.
    fn scan(
        &self,
        docs: &[(&Doc, Standing)],
        bodies: Option<&Bodies>,
        matches: impl Fn(&str, &str) -> bool + Sync,
    ) -> Result<Vec<Option<bool>>> {
        let (root, cancel) = (&self.root, self.cancel);
        let shares = parallel::in_shares(docs, |share| {
            let mut reader = root.reader();
            let verdicts = share.iter().map(|(doc, _)| {
                cancel.check()?;
                let other = bodies.and_then(|bodies| bodies.get(&doc.entry.key));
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
fn hit(
    found: &Found,
    (source, view): &(impl Asked, View),
    body: &str,
    search: &Search,
    weighted: &Query,
    budget: &mut usize,
) -> Hit {
    let mut info = RecordInfo::of(&found.doc, source.scope(), view);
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
        let kept = passage::best(text, weighted, found.reasons.part, room);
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
        folder: source.folder().map(str::to_owned),
    }
}
