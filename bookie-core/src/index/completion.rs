//! Guesses the word that is being typed, from the terms that the index has.
//!
//! The guesses draw on every indexed record, visible or not, so this is for the owner's searches alone.

use foldhash::HashMap;

use super::catalog::Catalog;
use super::rank::Query;
use super::words;

const MAX_GUESSES: usize = 16;
const GUESS_WEIGHT: f32 = 0.5;
/// How much of a word its stem may lack, as `deploy` does of `deploymen`.
const MAX_ENDING_BYTES: usize = 4;
const MIN_STEM_BYTES: usize = 3;

impl Catalog {
    /// The terms of `text`, and the commonest that its last word could become.
    pub(crate) fn completed(&self, text: &str) -> Query {
        let mut last = String::new();
        words::scan(text, |word| {
            if word.bytes.end == text.len() {
                word.text.clone_into(&mut last);
            }
        });
        let tables = || self.parts.iter().map(|part| &part.segment.terms).filter(|_| !last.is_empty());
        let mut sizes: HashMap<&str, usize> = HashMap::default();
        for (term, postings) in tables().flat_map(|table| table.starting_with(&last)) {
            *sizes.entry(term).or_default() += postings.most();
        }
        let mut guesses: Vec<_> = sizes.into_iter().collect();
        super::rank::keep_first(&mut guesses, MAX_GUESSES, |a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
        let ends = (last.len().saturating_sub(MAX_ENDING_BYTES).max(MIN_STEM_BYTES)..last.len()).rev();
        let mut stems = ends.filter_map(|end| last.get(..end)).filter(|_| guesses.is_empty());
        let stem = stems.find(|stem| tables().any(|table| table.get(stem).is_some()));
        let guessed = guesses.iter().map(|guess| guess.0).chain(stem).map(|term| (term.to_owned(), GUESS_WEIGHT));
        Query::of(Query::parse(text).0.into_iter().chain(guessed).collect())
    }
}
