//! The catalog as one asker sees it. Recall reads the index only through this, so no hidden record can move a score.

use super::catalog::{Catalog, Group, Moment, Standing, moment_of};
use super::entry::{Doc, Facets, PathKey};
use super::languages::Language;
use super::meaning::store::{Vectors, has_vectors};
use super::postings::Postings;
use crate::format::vector::{Centre, Meaning};

/// Which records exist as far as an asker knows.
pub(crate) type Visibility<'a> = &'a dyn Fn(&Facets, Standing) -> bool;

/// Records go by numbers, which hold for as long as this does.
pub(crate) struct Visible<'a> {
    catalog: &'a Catalog,
    /// For each group of the catalog.
    admitted: Vec<bool>,
    /// Single records of those groups that are left out.
    left_out: Vec<u32>,
    vectors: Option<&'a Vectors>,
}

impl Catalog {
    pub(crate) fn visible(&self, is_visible: impl Fn(&Facets, Standing) -> bool) -> Visible<'_> {
        Visible { catalog: self, admitted: self.admitted_groups(is_visible), left_out: Vec::new(), vectors: None }
    }
}

impl<'a> Visible<'a> {
    pub(crate) fn with_vectors(self, vectors: &'a Vectors) -> Self {
        Self { vectors: Some(vectors), ..self }
    }

    /// Leaves out these records, which another source stands in for.
    pub(crate) fn without(mut self, records: impl Iterator<Item = PathKey>) -> Self {
        let ids = records.filter_map(|key| self.catalog.id_at(key));
        let ids: Vec<u32> = ids.filter(|&id| self.admits(&self.catalog.norms, id)).collect();
        self.left_out.extend(ids);
        self.left_out.sort_unstable();
        self.left_out.dedup();
        self
    }

    /// How many records there are, and how many terms they have in all.
    pub(crate) fn totals(&self) -> (u32, u64) {
        let all = self.groups().fold((0, 0), |sum, group| (sum.0 + group.count, sum.1 + group.total_length));
        self.left_out.iter().fold(all, |sum, &id| (sum.0 - 1, sum.1 - u64::from(self.length(id))))
    }

    /// Those that some record is written in, perhaps more than once.
    pub(crate) fn languages(&self) -> impl Iterator<Item = Language> {
        let left_out = |number| self.left_out.iter().filter(|&&id| self.catalog.norms[id as usize].0 == number).count();
        let groups = (0..).zip(&self.catalog.groups).filter(|&(number, _)| self.admitted[number as usize]);
        groups.filter_map(move |(number, group)| {
            group.facets.language.filter(|_| group.count as usize > left_out(number))
        })
    }

    /// Every record, with its number.
    pub(crate) fn records(&self) -> impl Iterator<Item = (u32, &'a Doc)> {
        (0..self.number_limit() as u32).filter(|&id| self.has(id)).filter_map(|id| Some((id, self.doc(id)?)))
    }

    /// For each vector: its record's number, the part's, and its cosine with `meaning`.
    pub(crate) fn cosines(&self, meaning: &Meaning) -> impl Iterator<Item = (u32, u8, f32)> {
        self.vectors.into_iter().flat_map(|vectors| vectors.like(meaning)).filter_map(|(part, scale, bytes)| {
            let id = part.id_in(self.catalog).filter(|&id| self.has(id))?;
            Some((id, part.number, meaning.vector.cosine_with(bytes, scale)))
        })
    }

    /// Adds the first vector of about one in `stride` records.
    pub(crate) fn add_to_centre(&self, centre: &mut Centre, meaning: &Meaning, stride: u32) {
        // Two processes may each have stored it.
        let mut is_added = vec![false; self.number_limit()];
        for (part, scale, bytes) in self.vectors.into_iter().flat_map(|vectors| vectors.like(meaning)) {
            let is_sampled = part.number == 0 && part.key.short().is_multiple_of(stride.into());
            if let Some(id) = is_sampled.then(|| part.id_in(self.catalog)).flatten().filter(|&id| self.has(id))
                && !std::mem::replace(&mut is_added[id as usize], true)
            {
                centre.add(bytes, scale);
            }
        }
    }

    /// Each record that should have vectors, with a bit for each part that has none yet.
    pub(crate) fn missing_vectors(&self) -> impl Iterator<Item = (&'a Doc, u128)> {
        let missing = self.vectors.map(|vectors| vectors.missing(self.catalog)).unwrap_or_default();
        let records = self.records().filter(|(_, doc)| has_vectors(&doc.facets));
        records.map(move |(id, doc)| (doc, missing.get(id as usize).copied().unwrap_or(u128::MAX)))
    }

    /// Above every record's number.
    pub(crate) fn number_limit(&self) -> usize {
        self.catalog.norms.len()
    }

    pub(crate) fn get(&self, id: u32) -> Option<(&'a Doc, Standing)> {
        self.catalog.get(id)
    }

    pub(crate) fn doc(&self, id: u32) -> Option<&'a Doc> {
        self.catalog.slot(id).map(|slot| &slot.doc)
    }

    /// In terms.
    #[inline]
    pub(crate) fn length(&self, id: u32) -> u32 {
        self.catalog.norms[id as usize].1
    }

    /// Each record that has `term` and how often, by rising number.
    pub(crate) fn holders(&self, term: &str) -> Vec<(u32, u32)> {
        let mut holders = Vec::new();
        for (first, norms, postings) in self.postings(term) {
            let mut length = holders.len();
            holders.resize(length + postings.most(), (0, 0));
            // Without a branch: which records are admitted is as good as random.
            for (doc, frequency) in postings {
                holders[length] = (doc.wrapping_add(first), frequency);
                length += usize::from(self.admits(norms, doc));
            }
            holders.truncate(length);
        }
        if !self.left_out.is_empty() {
            holders.retain(|(id, _)| self.left_out.binary_search(id).is_err());
        }
        holders
    }

    /// No fewer than have `term`. It costs nothing, and counts hidden records too.
    pub(crate) fn most_holders(&self, term: &str) -> usize {
        self.postings(term).map(|(_, _, postings)| postings.most()).sum()
    }

    /// How many records have `term`, counting no further than `enough`.
    pub(crate) fn count_holders(&self, term: &str, enough: usize) -> usize {
        let each = self.postings(term).flat_map(|(first, norms, postings)| {
            postings
                .map(move |(doc, _)| self.admits(norms, doc) && self.left_out.binary_search(&(first + doc)).is_err())
        });
        each.filter(|&is_admitted| is_admitted).take(enough).count()
    }

    /// The terms that start so, once for each segment, with about how many records have them there.
    ///
    /// Unlike all else here this draws on hidden records too. Unless the owner asks, check who holds a term before using it.
    pub(crate) fn indexed_terms(&self, start: &str) -> impl Iterator<Item = (&'a str, usize)> {
        let rows = self.catalog.parts.iter().flat_map(move |part| part.segment.terms.starting_with(start));
        rows.map(|(term, postings)| (term, postings.most()))
    }

    /// Up to `reach` Activities of the same Project on each side of `id` in time, each within `gap` milliseconds of
    /// the next. Returns them in order with `id` among them, and its place.
    pub(crate) fn run_around(&self, id: u32, doc: &Doc, reach: usize, gap: u64) -> (Vec<u32>, usize) {
        let (catalog, here) = (self.catalog, (moment_of(doc), id));
        let side = |moments: &mut dyn Iterator<Item = &(Moment, u32)>| {
            let (mut found, mut last_at) = (Vec::with_capacity(2 * reach + 1), doc.entry.at);
            for &((at, ..), other) in moments {
                if at.abs_diff(last_at) > gap || found.len() == reach {
                    break;
                }
                let group = catalog.norms[other as usize].0 as usize;
                if self.admitted[group] && catalog.groups[group].facets.owner == doc.facets.owner {
                    found.push(other);
                    last_at = at;
                }
            }
            found
        };
        let mut run = side(&mut catalog.timeline.range(..here).rev());
        let place = run.len();
        run.reverse();
        run.push(id);
        run.extend(side(&mut catalog.timeline.range(here..).skip(1)));
        (run, place)
    }

    /// For each segment that has `term`: the number of its first record, its records' norms, and the postings.
    fn postings(&self, term: &str) -> impl Iterator<Item = (u32, &'a [(u32, u32)], Postings<'a>)> {
        let catalog = self.catalog;
        catalog.parts.iter().filter_map(move |part| {
            Some((part.first as u32, &catalog.norms[part.first..][..part.length], part.segment.terms.get(term)?))
        })
    }

    fn groups(&self) -> impl Iterator<Item = &'a Group> {
        self.catalog.groups.iter().zip(&self.admitted).filter_map(|(group, &admitted)| admitted.then_some(group))
    }

    fn has(&self, id: u32) -> bool {
        self.admits(&self.catalog.norms, id) && self.left_out.binary_search(&id).is_err()
    }

    #[inline]
    fn admits(&self, norms: &[(u32, u32)], doc: u32) -> bool {
        norms.get(doc as usize).is_some_and(|norm| self.admitted.get(norm.0 as usize) == Some(&true))
    }
}
