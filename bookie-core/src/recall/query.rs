//! A question as terms, and which of them are worth looking for.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::keep_first;
use crate::format::excerpt;
use crate::index::visible::Visible;
use crate::index::words;

const FRAGMENT_WEIGHT: f32 = 0.3;

const MAX_GUESSES: usize = 16;
const GUESS_WEIGHT: f32 = 0.5;
/// How much of a word its stem may lack, as `deploy` does of `deploymen`.
const MAX_ENDING_BYTES: usize = 4;
const MIN_STEM_BYTES: usize = 3;

/// A note's subject is taken from this much of its start.
const SUBJECT_BYTES: usize = 160;
const COMMON_TERM_HOLDERS: usize = 1_000;
const FEWEST_TELLING_TERMS: usize = 4;

/// Words that any prompt may have, whatever it is about.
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

    /// A repeated term keeps its greatest weight.
    fn of(mut terms: Vec<(String, f32)>) -> Self {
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
    /// What a prompt is about, without its small talk.
    Topic,
    /// What a note is about.
    Subject,
    /// A name, of which a record must have every term.
    Name,
}

impl Terms {
    /// Also returns how many of the terms a record must have.
    pub(super) fn of(self, text: &str, sources: &[Visible]) -> (Query, usize) {
        match self {
            Self::All => (Query::parse(text), 1),
            Self::Completed => (completed(text, sources), 1),
            Self::Topic => topic(text),
            Self::Subject => subject(text, sources),
            Self::Name => {
                let query = Query::parse(text);
                let needed = query.0.len();
                (query, needed)
            }
        }
    }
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

fn is_small_talk(term: &str) -> bool {
    SMALL_TALK.0.iter().any(|(common, _)| common == term)
}

fn topic(prompt: &str) -> (Query, usize) {
    let mut whole = Query::parse(prompt).0;
    whole.retain(|(term, weight)| is_word(term, *weight));
    let topic: Vec<_> = whole.iter().filter(|(term, _)| !is_small_talk(term)).cloned().collect();
    // One shared word says much about a short prompt, and nothing about a long one.
    let needed = match topic.len() {
        0 => whole.len().max(2),
        1..=3 => 1,
        4..=16 => 2,
        _ => 3,
    };
    (Query(if topic.is_empty() { whole } else { topic }), needed)
}

/// A long subject loses the terms that many records have, which cost the most and say the least.
fn subject(note: &str, sources: &[Visible]) -> (Query, usize) {
    let whole = Query::parse(excerpt::prefix(note, SUBJECT_BYTES)).0;
    let is_rare = |(term, _): &&(String, f32)| {
        let counts = sources.iter().map(|source| source.count_holders(term, COMMON_TERM_HOLDERS + 1));
        let most: usize = sources.iter().map(|source| source.most_holders(term)).sum();
        most <= COMMON_TERM_HOLDERS || counts.sum::<usize>() <= COMMON_TERM_HOLDERS
    };
    let rare: Vec<_> = whole.iter().filter(is_rare).cloned().collect();
    let terms = if rare.len() < FEWEST_TELLING_TERMS { whole } else { rare };
    // By number and not by weight: the word that a correction changes is the rare one.
    let needed = terms.len().div_ceil(2);
    (Query(terms), needed)
}
