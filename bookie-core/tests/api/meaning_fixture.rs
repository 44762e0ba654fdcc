use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use bookie_core::*;

use crate::fixture::snapshot;

/// The words of each group mean the same to the toy model.
const SYNONYMS: [&str; 6] = [
    "deploy release ship rollout",
    "friday weekend",
    "invoice bill payment",
    "postgres database storage",
    "crane hoist",
    "maps atlas charts",
];
const DIMENSIONS: usize = 256;

/// A model that knows a few synonyms, and takes little notice of other words.
pub(crate) fn toy_vector(text: &str) -> Vec<f32> {
    let mut vector = vec![0.0; DIMENSIONS];
    for word in text.to_lowercase().split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 3) {
        let mut hasher = DefaultHasher::new();
        word.hash(&mut hasher);
        match SYNONYMS.iter().position(|group| group.split(' ').any(|known| word.starts_with(known))) {
            Some(group) => vector[group] += 4.0,
            None => vector[SYNONYMS.len() + hasher.finish() as usize % (DIMENSIONS - SYNONYMS.len())] = 1.0,
        }
    }
    vector
}

/// Embeds `question` and every note that waits, and returns all texts that the embedder was given.
pub(crate) fn embed_with(
    session: &Session,
    to: &Destination,
    question: &str,
    embed: fn(&str) -> Vec<f32>,
) -> Vec<String> {
    let (mut request, mut given) = (VectorsRequest::new(question), Vec::new());
    loop {
        let texts = session.request_vectors(std::mem::take(&mut request), to).unwrap();
        let vectors = texts.texts().iter().map(|text| embed(text)).collect();
        session.apply_vectors(VectorsReply::new(&texts, vectors), to).unwrap();
        given.extend_from_slice(texts.texts());
        if texts.waiting() == 0 {
            return given;
        }
    }
}

pub(crate) fn vector_files(home: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = snapshot(home);
    files.retain(|(path, _)| path.starts_with(home.join("cache/vectors-2")));
    files
}

#[cfg(feature = "meaning")]
pub(crate) fn real_model() -> PathBuf {
    std::env::var_os("BOOKIE_TEST_MODEL").expect("set BOOKIE_TEST_MODEL to what scripts/test-model prints").into()
}
