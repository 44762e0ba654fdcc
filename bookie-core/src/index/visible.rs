//! The catalog as one asker sees it. Recall reads the index only through this, so no hidden record can move a score.

use std::sync::Arc;

use super::bits::{Bits, WORD};
use super::catalog::{Catalog, Group, Part, Standing};
use super::entry::{Doc, Facets, PathKey};
use super::languages::Language;
use super::meaning::store::Vectors;
use super::segment::moment_of;
use super::terms::{List, Term};

/// Which records exist as far as an asker knows.
pub(crate) type Visibility<'a> = &'a dyn Fn(&Facets, Standing) -> bool;

/// Records go by numbers, which hold for as long as this does.
pub(crate) struct Visible<'a> {
    pub(super) catalog: &'a Catalog,
    /// For each group of the catalog.
    admitted: Vec<bool>,
    /// Single records of those groups that are left out.
    left_out: Vec<u32>,
    members: Arc<Bits>,
    pub(super) vectors: Option<&'a Vectors>,
}

/// The visible records that have a term, in any of its forms.
pub(crate) struct Holders {
    pub ids: Bits,
    /// Each with the number of its segment's first record.
    lists: Vec<(u32, Arc<List>)>,
}

impl Holders {
    /// How often a record has the commonest form.
    #[inline]
    pub(crate) fn frequency(&self, id: u32) -> u8 {
        let (word, mut most) = (id as usize / WORD, 0);
        let open = self.ids.0.get(word).map_or(0, |holding| holding & 1 << (id as usize % WORD));
        if open != 0 {
            self.frequencies(word, open, |_, frequency| most = frequency.max(most));
        }
        most
    }

    /// Gives `visit` the place and the frequency of each of the `open` records of one word of [`Bits`], for each form.
    #[inline(always)]
    pub(crate) fn frequencies(&self, word: usize, open: u64, mut visit: impl FnMut(usize, u8)) {
        for (first, list) in &self.lists {
            list.counts_in(word.wrapping_sub(*first as usize / WORD), open, &mut visit);
        }
    }

    /// No record has it more often. Hidden ones count here, so it may only save work.
    pub(crate) fn most_often(&self) -> u8 {
        self.lists.iter().map(|(_, list)| list.most_often).fold(0, u8::max)
    }
}

impl Catalog {
    pub(crate) fn visible(&self, is_visible: impl Fn(&Facets, Standing) -> bool) -> Visible<'_> {
        let admitted = self.admitted_groups(is_visible);
        Visible { catalog: self, members: self.members_of(&admitted), admitted, left_out: Vec::new(), vectors: None }
    }
}

impl<'a> Visible<'a> {
    pub(crate) fn with_vectors(self, vectors: &'a Vectors) -> Self {
        Self { vectors: Some(vectors), ..self }
    }

    /// Leaves out these records, which another source stands in for.
    pub(crate) fn without(mut self, records: impl Iterator<Item = PathKey>) -> Self {
        for id in records.filter_map(|key| self.catalog.id_at(key)) {
            if self.members.has(id) {
                Arc::make_mut(&mut self.members).set(id, false);
                self.left_out.push(id);
            }
        }
        self
    }

    /// How many records there are, and how many terms they have in all.
    pub(crate) fn totals(&self) -> (u32, u64) {
        let add = |sum: (u32, u64), (_, it): (_, &Group)| (sum.0 + it.count, sum.1 + it.total_length);
        let less = |sum: (u32, u64), &id| (sum.0 - 1, sum.1.saturating_sub(self.length(id).into()));
        self.left_out.iter().fold(self.groups().fold((0, 0), add), less)
    }

    /// Those that some record is written in, perhaps more than once.
    pub(crate) fn languages(&self) -> impl Iterator<Item = Language> {
        let group_of = &self.catalog.state.group_of;
        let left_out = |number| self.left_out.iter().filter(|&&id| group_of[id as usize] == number).count();
        self.groups()
            .filter_map(move |(number, it)| it.facets.language.filter(|_| it.count as usize > left_out(number)))
    }

    pub(crate) fn ids(&self) -> &Bits {
        &self.members
    }

    /// Those of its records whose facets pass.
    pub(crate) fn ids_with(&self, passes: impl Fn(&Facets) -> bool) -> Bits {
        let mut ids = Bits::clone(&self.members);
        if !self.groups().all(|(_, group)| passes(&group.facets)) {
            let passing = self.catalog.members_of(&self.catalog.admitted_groups(|facets, _| passes(facets)));
            ids.join(&passing, |own, passing| own & passing);
        }
        ids
    }

    /// `None` for a record that is not visible.
    pub(crate) fn get(&self, id: u32) -> Option<(&'a Doc, Standing)> {
        self.members.has(id).then(|| self.catalog.get(id))?
    }

    pub(crate) fn doc(&self, id: u32) -> Option<&'a Doc> {
        self.get(id).map(|(doc, _)| doc)
    }

    /// In terms.
    #[inline]
    pub(crate) fn length(&self, id: u32) -> u32 {
        self.catalog.place_of(id).map_or(0, |(segment, id)| segment.length(id))
    }

    /// A record's `at`, without reading the record.
    #[inline]
    pub(crate) fn time(&self, id: u32) -> i64 {
        self.catalog.place_of(id).map_or(0, |(segment, id)| segment.time(id))
    }

    /// The newest `most` of `ids`, and any that are as new as one of those, in no particular order.
    pub(crate) fn newest(&self, ids: &Bits, most: usize) -> impl Iterator<Item = &'a Doc> + use<'a> {
        let mut times = Vec::from_iter(ids.iter().map(|id| (std::cmp::Reverse(self.time(id)), id)));
        if times.len() > most {
            let (_, &mut (next, _), _) = times.select_nth_unstable(most);
            times.retain(|&(time, _)| time <= next);
        }
        let catalog = self.catalog;
        times.into_iter().filter_map(|(_, id)| Some(catalog.get(id)?.0))
    }

    pub(crate) fn holders(&self, forms: &[impl AsRef<str>]) -> Holders {
        let terms = forms.iter().flat_map(|form| self.terms(form.as_ref()));
        let lists = terms.filter_map(|(Part { first, segment, .. }, term)| {
            Some((*first, segment.head.terms.list(&segment.tail, term, segment.len())?))
        });
        let mut holders = Holders { ids: Bits(vec![0; self.members.0.len()]), lists: lists.collect() };
        for (first, list) in &holders.lists {
            let words = holders.ids.0.iter_mut().zip(&self.members.0).skip(*first as usize / WORD);
            words.zip(&list.bits.0).for_each(|((word, visible), holding)| *word |= visible & holding);
        }
        holders
    }

    /// No fewer than have `term`. It costs nothing, and counts hidden records too.
    pub(crate) fn most_holders(&self, term: &str) -> usize {
        self.terms(term).map(|(_, term)| term.most).sum()
    }

    pub(crate) fn has_holder(&self, term: &str) -> bool {
        self.terms(term).any(|(Part { first, segment, .. }, term)| {
            segment.head.terms.any(&segment.tail, term, segment.len(), |id| self.members.has(first + id))
        })
    }

    /// The terms that start so, once for each segment, with about how many records have them there.
    ///
    /// Unlike all else here this draws on hidden records too. Unless the owner asks, check who holds a term before using it.
    pub(crate) fn indexed_terms(&self, start: &str) -> impl Iterator<Item = (&'a str, usize)> {
        let segments = self.catalog.parts.iter().map(|part| &part.segment);
        segments.flat_map(move |it| it.head.terms.starting_with(&it.tail, start)).map(|term| (term.text, term.most))
    }

    /// Up to `reach` Activities of the same Project on each side of `id` in time, each within `gap` milliseconds of
    /// the next. Returns them in order with `id` among them, and its place.
    pub(crate) fn run_around(&self, id: u32, doc: &Doc, reach: usize, gap: u64) -> (Vec<u32>, usize) {
        let (catalog, here) = (self.catalog, moment_of(&doc.entry));
        let [mut before, mut after] = [const { Vec::new() }; 2];
        for part @ Part { segment, .. } in &catalog.parts {
            let side = |rows: &mut dyn Iterator<Item = [u64; 4]>, found: &mut Vec<_>| {
                let near = rows.take_while(|row| row[0].abs_diff(here[0]) <= reach as u64 * gap);
                let others = near.filter_map(|[moment @ .., other]| Some((moment, catalog.id_in(part, other)?)));
                let is_beside = |&(_, other): &(_, u32)| {
                    other != id
                        && self.admitted.get(catalog.state.group_of[other as usize] as usize) == Some(&true)
                        && catalog.group_of(other).is_some_and(|group| group.facets.owner == doc.facets.owner)
                };
                found.extend(others.filter(is_beside).take(reach));
            };
            let (timeline, tail) = (&segment.head.timeline, &segment.tail);
            let place = timeline.place_of(tail, &here);
            side(&mut timeline.at(tail, 0..place).rev(), &mut before);
            side(&mut timeline.at(tail, place..timeline.rows.len()), &mut after);
        }
        before.sort_unstable_by(|a, b| b.cmp(a));
        after.sort_unstable();
        let [mut run, after] = [before, after].map(|side| {
            let mut last = here[0];
            let unbroken =
                side.into_iter().take_while(|([at, ..], _)| at.abs_diff(std::mem::replace(&mut last, *at)) <= gap);
            Vec::from_iter(unbroken.take(reach).map(|(_, other)| other))
        });
        let place = run.len();
        run.reverse();
        run.push(id);
        run.extend(after);
        (run, place)
    }

    fn terms(&self, text: &str) -> impl Iterator<Item = (&'a Part, Term<'a>)> {
        let parts = self.catalog.parts.iter();
        parts.filter_map(move |part| Some((part, part.segment.head.terms.get(&part.segment.tail, text)?)))
    }

    /// Each with its number.
    fn groups(&self) -> impl Iterator<Item = (u32, &'a Group)> {
        (1..).zip(&self.catalog.state.groups).filter(|&(number, _)| self.admitted[number as usize])
    }
}
