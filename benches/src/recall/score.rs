//! Asks an engine every question, and averages how well it answered.

use std::path::Path;

use anyhow::Result;

use super::data::{Collection, NEEDLESS, Question};
use super::engine::{Engine, Index};

/// Shown by itself and left out of totals, since the default model knows only English.
pub const CROSSLINGUAL: &str = "crosslingual";

pub struct Answer {
    pub kind: String,
    relevant: usize,
    /// For each note that was given, in order.
    are_relevant: Vec<bool>,
}

impl Answer {
    pub fn new(question: &Question, given: &[&String]) -> Self {
        let are_relevant = given.iter().map(|id| question.relevant.contains(id)).collect();
        Self { kind: question.kind.clone(), relevant: question.relevant.len(), are_relevant }
    }

    pub fn recall_at(&self, rank: usize) -> f64 {
        self.are_relevant.iter().take(rank).filter(|&&is| is).count() as f64 / self.relevant as f64
    }

    pub fn recall(&self) -> f64 {
        self.recall_at(usize::MAX)
    }

    pub fn reciprocal_rank(&self) -> f64 {
        self.are_relevant.iter().position(|&is| is).map_or(0.0, |place| 1.0 / (place + 1) as f64)
    }
}

/// Every figure is a mean over all collections' answers together, and is `None` when there is nothing to average.
#[derive(Default)]
pub struct Answers(pub Vec<Answer>);

/// [`Index::search`] or [`Index::brief`].
pub type Way = fn(&dyn Index, &str) -> Result<Vec<usize>>;
pub const SEARCH: Way = |index, query| index.search(query);
pub const BRIEF: Way = |index, prompt| index.brief(prompt);

pub fn ask<const N: usize>(
    engine: Engine,
    collections: &[Collection],
    ways: [Way; N],
    work: &Path,
) -> Result<[Answers; N]> {
    let mut answers = ways.map(|_| Answers::default());
    for Collection { notes, questions } in collections {
        let index = engine.index(notes, work)?;
        for (way, answers) in ways.iter().zip(&mut answers) {
            for question in questions {
                let given: Vec<_> = way(&*index, &question.text)?.into_iter().map(|place| &notes[place].id).collect();
                answers.0.push(Answer::new(question, &given));
            }
        }
    }
    Ok(answers)
}

impl Answers {
    pub fn of_kind(&self, kind: &str, metric: impl Fn(&Answer) -> f64) -> Option<f64> {
        mean(self.0.iter().filter(|answer| answer.kind == kind).map(metric))
    }

    pub fn total(&self, metric: impl Fn(&Answer) -> f64) -> Option<f64> {
        mean(self.counted().filter(|answer| answer.kind != NEEDLESS).map(metric))
    }

    /// The share of the prompts that need no note and got some.
    pub fn needless(&self) -> Option<f64> {
        self.of_kind(NEEDLESS, |answer| f64::from(!answer.are_relevant.is_empty()))
    }

    /// The share of all given notes that were relevant, those for needless prompts included.
    pub fn precision(&self) -> Option<f64> {
        mean(self.counted().flat_map(|answer| &answer.are_relevant).map(|&is| f64::from(is)))
    }

    fn counted(&self) -> impl Iterator<Item = &Answer> {
        self.0.iter().filter(|answer| answer.kind != CROSSLINGUAL)
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
