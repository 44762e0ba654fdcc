//! Says why a note ranks where it does, for tests and for tuning. Not a stable interface.

use std::fmt;

use crate::error::Result;
use crate::format::limits;
use crate::format::vector::{Meaning, Vector};
use crate::index::catalog::Standing;
use crate::index::entry::Facets;
use crate::index::meaning::model::Model;
use crate::memory::{Memory, is_remembered};
use crate::recall::policy::Policy;
use crate::recall::{Found, Question, likeness, recall};
use crate::vault::meaning::understood;

/// A hit's score by words is the sum of `terms`, times `period`, times `sitting`.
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
    /// How close it is in meaning, when that went into `score` too.
    pub likeness: Option<f32>,
}

/// The best `limit` hits of a ranked search, explained.
pub fn explain(memory: &Memory, question: &str, limit: usize) -> Result<Vec<Explanation>> {
    let Some(vault) = memory.vault()? else { return Ok(Vec::new()) };
    let mut view = vault.view()?;
    let question = understood(question, &mut [(&mut view, admits)]);
    let sources = [view.visible(admits)];
    let ranking = recall(&question, &sources, &Policy::search(limit));
    let by_words = recall(&Question { meaning: None, ..question }, &sources, &Policy::search(limits::CONCEPTS)).top;
    let explained = ranking.top.iter().map(|Found { doc, score, reasons, .. }| {
        let terms = ranking.terms.iter().cloned().zip(reasons.terms.iter().copied());
        let words = by_words.iter().find(|found| found.doc.path == doc.path);
        Explanation {
            title: doc.entry.title.to_string(),
            score: *score,
            terms: terms.filter(|&(_, part)| part > 0.0).collect(),
            period: reasons.period,
            sitting: words.map_or(1.0, |words| words.score / (reasons.words() * reasons.period)),
            likeness: reasons.likeness,
        }
    });
    Ok(explained.collect())
}

/// The UIDs of the `limit` notes that are closest to a `vector` of the home's model, which is one step of a search.
/// `is_exact` compares every vector in full.
pub fn closest(memory: &Memory, vector: &[f32], limit: usize, is_exact: bool) -> Result<Vec<String>> {
    let Some((vault, model)) = memory.vault()?.zip(Model::of(&memory.host().home)) else { return Ok(Vec::new()) };
    let mut view = vault.view()?;
    view.load_vectors(model.id);
    let meaning = Meaning { model: model.id, calibration: model.calibration, vector: Vector::new(vector)? };
    let question = Question { meaning: Some(meaning), ..Question::in_words("") };
    let docs = likeness::closest(&question, &view.visible(admits), limit, is_exact);
    Ok(docs.into_iter().map(|doc| doc.entry.uid.to_string()).collect())
}

fn admits(facets: &Facets, standing: Standing) -> bool {
    standing == Standing::Current && !facets.is_excluded() && is_remembered(facets, standing)
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { title, score, terms, period, sitting, likeness } = self;
        let terms: Vec<String> = terms.iter().map(|(term, part)| format!("{term} {part:.2}")).collect();
        let meaning = likeness.map(|likeness| format!("likeness {likeness:.2} with ")).unwrap_or_default();
        write!(f, "{score:.2} = {meaning}({}) × period {period:.2} × sitting {sitting:.2}: {title}", terms.join(" + "))
    }
}
