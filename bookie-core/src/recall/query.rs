//! A question as terms, and which of them are worth looking for.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::forms::{Term, guesses, in_languages};
use super::keep_first;
use crate::format::excerpt;
use crate::index::visible::Visible;
use crate::index::{languages, literals, words};

const FRAGMENT_WEIGHT: f32 = 0.3;
const SMALL_TALK_WEIGHT: f32 = 0.5;

const MAX_GUESSES: usize = 16;
const GUESS_WEIGHT: f32 = 0.5;
/// How much of a word its stem may lack, as `deploy` does of `deploymen`.
const MAX_ENDING_BYTES: usize = 4;
const MIN_STEM_BYTES: usize = 3;

/// A note's subject is taken from this much of its start.
const SUBJECT_BYTES: usize = 160;
const COMMON_TERM_HOLDERS: usize = 1_000;
const FEWEST_TELLING_TERMS: usize = 4;

/// Words that any prompt may have, whatever it is about. They are rare in notes, so no statistic can stand in for the list.
static SMALL_TALK: LazyLock<Query> = LazyLock::new(|| {
    Query::parse(
        "hi hello hey thanks thank please ok okay yes no sure good great nice morning bye sorry continue go ahead proceed next \
         now today run test fix build check try use make get need want let help look see show tell give know think remember say \
         add change update start stop finish work thing way one up out like well really right file code bug error commit push \
         你好 谢谢 继续 好的 运行 测试",
    )
});

/// A question as distinct terms, each with its weight, in sorted order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Query(pub Vec<(String, f32)>);

impl Query {
    pub(crate) fn parse(text: &str) -> Self {
        let mut terms: Vec<(String, f32)> = Vec::new();
        words::scan(text, |word| {
            let weight = if word.is_fragment { FRAGMENT_WEIGHT } else { 1.0 };
            terms.extend(words::term(word.text).map(|term| (term.into_owned(), weight)));
        });
        Self::of(terms)
    }

    /// The place of a folded word's term.
    pub(super) fn place_of(&self, word: &str) -> Option<usize> {
        self.place_of_term(&words::term(word)?)
    }

    pub(super) fn place_of_term(&self, term: &str) -> Option<usize> {
        self.0.binary_search_by(|(known, _)| known.as_str().cmp(term)).ok()
    }

    /// A repeated term keeps its greatest weight.
    pub(super) fn of(mut terms: Vec<(String, f32)>) -> Self {
        terms.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        terms.dedup_by(|next, kept| next.0 == kept.0);
        Self(terms)
    }
}

/// How a text becomes a query.
#[derive(Clone, Copy)]
pub(crate) enum Terms {
    All,
    /// With guesses at the word that is being typed. They draw on hidden records, so this is for the owner alone.
    Completed,
    /// The whole words of a prompt.
    Topic,
    /// What a note is about.
    Subject,
    /// A name, of which a record must have every term.
    Name,
}

/// What to look for.
pub(super) struct Sought {
    /// Those that were typed come first.
    pub terms: Vec<Term>,
    /// How many were.
    pub typed: usize,
    /// How many terms a record must have, if nothing but its words speaks for it.
    pub needed: usize,
}

impl Sought {
    /// How much the question says: the weight of what was typed, and at least 1.
    pub(super) fn size(&self) -> f32 {
        self.terms[..self.typed].iter().map(|term| term.weight).sum::<f32>().max(1.0)
    }
}

impl Terms {
    pub(super) fn of(self, text: &str, sources: &[Visible]) -> Sought {
        let text = if let Self::Subject = self { excerpt::prefix(text, SUBJECT_BYTES) } else { text };
        let mut spoken: Vec<_> = sources.iter().flat_map(Visible::languages).collect();
        spoken.retain(|_| !matches!(self, Self::Name));
        spoken.sort_unstable();
        spoken.dedup();
        let text = &*languages::without_stop_words(text, &spoken);
        let (mut query, needed) = match self {
            Self::All => (Query::parse(text), 1),
            Self::Completed => (completed(text, sources), 1),
            Self::Topic => topic(text),
            Self::Subject => subject(text, sources),
            Self::Name => {
                let query = Query::parse(text);
                let needed = query.0.len();
                (query, needed)
            }
        };
        let is_asked = !matches!(self, Self::Subject | Self::Name);
        if is_asked {
            query.0.iter_mut().for_each(damp_small_talk);
        }
        let mut terms = in_languages(&query, text, &spoken);
        let typed = terms.len();
        if is_asked {
            let mut guessed = guesses(&query, &terms, text, sources);
            guessed.iter_mut().for_each(damp_small_talk);
            let further = Query::of(guessed.into_iter().chain(literals_of(text)).collect()).0;
            terms.extend(further.into_iter().filter(|(term, _)| query.place_of_term(term).is_none()).map(Term::new));
        }
        Sought { terms, typed, needed }
    }
}

fn damp_small_talk((term, weight): &mut (String, f32)) {
    *weight *= if is_small_talk(term) { SMALL_TALK_WEIGHT } else { 1.0 };
}

fn literals_of(text: &str) -> Vec<(String, f32)> {
    // Capitals mean nothing in a sentence that has no other letters.
    let is_shouted = text.trim().contains(' ') && !text.contains(char::is_lowercase);
    let mut terms = Vec::new();
    literals::scan(text, |term| {
        terms.extend((!is_shouted || !literals::is_abbreviation(&term)).then_some((term, 1.0)))
    });
    terms
}

/// The terms of `text`, and the commonest that its last word could become.
fn completed(text: &str, sources: &[Visible]) -> Query {
    let mut last = String::new();
    words::scan(text, |word| {
        if word.bytes.end == text.len() {
            word.text.clone_into(&mut last);
        }
    });
    let sources = if last.is_empty() { &[] } else { sources };
    let mut sizes: HashMap<&str, usize> = HashMap::default();
    for (term, holders) in sources.iter().flat_map(|source| source.indexed_terms(&last)) {
        *sizes.entry(term).or_default() += holders;
    }
    let mut guesses: Vec<_> = sizes.into_iter().collect();
    keep_first(&mut guesses, MAX_GUESSES, |a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
    let ends = (last.len().saturating_sub(MAX_ENDING_BYTES).max(MIN_STEM_BYTES)..last.len()).rev();
    let mut stems = ends.filter_map(|end| last.get(..end)).filter(|_| guesses.is_empty());
    let stem = stems.find(|&stem| sources.iter().any(|source| source.indexed_terms(stem).any(|row| row.0 == stem)));
    let guessed = guesses.iter().map(|guess| guess.0).chain(stem).map(|term| (term.to_owned(), GUESS_WEIGHT));
    Query::of(Query::parse(text).0.into_iter().chain(guessed).collect())
}

/// The terms that say what a text is about.
pub(crate) fn topic_terms(text: &str) -> impl Iterator<Item = String> {
    let terms =
        Query::parse(text).0.into_iter().filter(|(term, weight)| is_word(term, *weight) && !is_small_talk(term));
    terms.map(|(term, _)| term)
}

fn is_word(term: &str, weight: f32) -> bool {
    weight >= 1.0 && !words::has_particle(term)
}

pub(crate) fn is_small_talk(term: &str) -> bool {
    SMALL_TALK.place_of_term(term).is_some()
}

/// Small talk alone, such as "run the tests", calls up only a note that has all of it, and one word of it none.
fn topic(prompt: &str) -> (Query, usize) {
    let mut terms = Query::parse(prompt).0;
    terms.retain(|(term, weight)| is_word(term, *weight));
    let has_topic = terms.is_empty() || terms.iter().any(|(term, _)| !is_small_talk(term));
    let needed = if has_topic { 1 } else { terms.len().max(2) };
    (Query(terms), needed)
}

/// A long subject loses the terms that many records have, which cost the most and say the least.
fn subject(note: &str, sources: &[Visible]) -> (Query, usize) {
    let whole = Query::parse(note).0;
    let is_rare = |(term, _): &&(String, f32)| {
        let counts = sources.iter().map(|source| source.holders(&[term]).ids.count());
        let most: usize = sources.iter().map(|source| source.most_holders(term)).sum();
        most <= COMMON_TERM_HOLDERS || counts.sum::<usize>() <= COMMON_TERM_HOLDERS
    };
    let rare: Vec<_> = whole.iter().filter(is_rare).cloned().collect();
    let terms = if rare.len() < FEWEST_TELLING_TERMS { whole } else { rare };
    // By number and not by weight: the word that a correction changes is the rare one.
    let needed = terms.len().div_ceil(2);
    (Query(terms), needed)
}
