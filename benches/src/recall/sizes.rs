//! Makes smaller and larger memories out of the projects.

use fastrand::Rng;

use super::data::{Collection, NEEDLESS, Note, Question};
use crate::corpus::Corpus;
use crate::fixture::SEED;

/// Deals each project's notes into memories of `size`. Each is asked what its own notes answer, and every needless prompt.
pub fn split(projects: &[Collection], size: usize) -> Vec<Collection> {
    let parts = |project: &Collection| {
        let part = |notes: &[Note]| {
            let mut questions = project.questions.clone();
            questions.retain_mut(|Question { relevant, kind, .. }| {
                relevant.retain(|id| notes.iter().any(|note| note.id == *id));
                !relevant.is_empty() || kind == NEEDLESS
            });
            Collection { notes: notes.to_vec(), questions }
        };
        project.notes.chunks(size).map(part).collect::<Vec<_>>()
    };
    projects.iter().flat_map(parts).collect()
}

/// One memory with every project. It is filled up to `size` with `padding`, and then with generated notes.
pub fn joined<'a>(projects: &[Collection], padding: impl Iterator<Item = &'a Note>, size: usize) -> Collection {
    let mut notes: Vec<Note> = projects.iter().flat_map(|project| project.notes.clone()).collect();
    notes.iter_mut().enumerate().for_each(|(place, note)| note.at = Note::spaced_time(place));
    notes.extend(padding.cloned().chain(generated()).take(size.saturating_sub(notes.len())));
    Collection { notes, questions: projects.iter().flat_map(|project| project.questions.clone()).collect() }
}

/// Notes of one sentence of made-up words, in the vocabulary of the generated vaults.
pub fn generated() -> impl Iterator<Item = Note> {
    let (corpus, mut rng) = (Corpus::new(SEED, 0), Rng::with_seed(SEED));
    (0..).map(move |number| {
        let text = corpus.prose(&mut rng).split_inclusive('.').take(1).collect();
        Note { id: format!("generated#{number}"), text, at: Note::spaced_time(rng.usize(..365)) }
    })
}
