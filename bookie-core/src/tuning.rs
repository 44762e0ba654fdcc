//! Says why a note ranks where it does, for tests and for tuning. Not a stable interface.

use std::fmt;

use crate::error::Result;
use crate::index::catalog::Standing;
use crate::memory::{Memory, is_remembered};
use crate::recall::policy::Policy;
use crate::recall::recall;

/// A hit's score, which is the sum of `terms`, times `period`, times `sitting`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The note's title.
    pub title: String,
    /// As a search gives it.
    pub score: f32,
    /// What each term that it shares with the question gave.
    pub terms: Vec<(String, f32)>,
    /// The gain for being from the day or month that the question names.
    pub period: f32,
    /// What reading it with the notes around it changed.
    pub sitting: f32,
}

/// The best `limit` hits of a ranked search, explained.
pub fn explain(memory: &Memory, question: &str, limit: usize) -> Result<Vec<Explanation>> {
    let Some(vault) = memory.vault()? else { return Ok(Vec::new()) };
    let view = vault.view()?;
    let visible = view.catalog().visible(|facets, standing| {
        standing == Standing::Current && !facets.is_excluded() && is_remembered(facets, standing)
    });
    let ranking = recall(question, &[visible], &Policy::search(limit));
    let explained = ranking.top.iter().map(|found| {
        let (parts, period) = (&found.reasons.terms, found.reasons.period);
        let terms = ranking.weighted.0.iter().zip(parts).map(|((term, _), &part)| (term.clone(), part));
        Explanation {
            title: found.doc.entry.title.to_string(),
            score: found.score,
            terms: terms.filter(|&(_, part)| part > 0.0).collect(),
            period,
            sitting: found.score / (parts.iter().sum::<f32>() * period),
        }
    });
    Ok(explained.collect())
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { title, score, terms, period, sitting } = self;
        let terms: Vec<String> = terms.iter().map(|(term, part)| format!("{term} {part:.2}")).collect();
        write!(f, "{score:.2} = ({}) × period {period:.2} × sitting {sitting:.2}: {title}", terms.join(" + "))
    }
}
