//! What recall by meaning costs: in a hook, in a search, and in the step that compares vectors.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use bookie_core::{EmbedRequest, MeaningRequest, MeaningState, Memory, tuning};

use super::hooks::Conversation;
use crate::fixture::Fixture;
use crate::report::Row;
use crate::timing;

const TOP: usize = 10;

pub fn measure(fixture: &Fixture, model: &Path) -> Result<Vec<Row>> {
    let memory = fixture.memory()?;
    memory.set_meaning(MeaningRequest::on(model))?;
    let rows = with_model(fixture, &memory, model);
    // Turning it off would delete the vectors, which the next run needs.
    fs::remove_file(fixture.memory_home().join("meaning.json"))?;
    rows
}

fn with_model(fixture: &Fixture, memory: &Memory, model: &Path) -> Result<Vec<Row>> {
    let status = memory.embed_notes(EmbedRequest::default())?;
    ensure!(status.state == MeaningState::On && status.waiting == 0, "notes lack their vectors: {status:?}");
    let (queries, goal) = (&fixture.queries, fixture.goal(&[(500, 0.5), (50_000, 0.8)]));
    let (hook, beside_hook) = Conversation::started(fixture)?.prompts(fixture, goal)?;
    let warm = timing::per_query(queries, |query| Ok(memory.search(query).map(drop)?))?;

    let embedder = bookie_embed::Model::load(model)?;
    let vectors = queries.iter().map(|query| embedder.embed(query)).collect::<Result<Vec<_>, _>>()?;
    let closest = |query: &str, is_exact| {
        let vector = &vectors[queries.iter().position(|it| it == query).unwrap_or_default()];
        tuning::closest(memory, vector, TOP, is_exact)
    };
    let step = timing::per_query(queries, |query| Ok(closest(query, false).map(drop)?))?;
    let mut found = 0;
    for query in queries {
        let exact = closest(query, true)?;
        found += closest(query, false)?.iter().filter(|uid| exact.contains(uid)).count();
    }
    #[cfg(feature = "peers")]
    let rivals = crate::peers::on_vectors(status.embedded, vectors[0].len(), fixture.goal(&[(50_000, 0.5)]))?;
    #[cfg(not(feature = "peers"))]
    let rivals = Vec::new();
    Ok(vec![
        Row::Time { what: "A prompt's hook with meaning on", seconds: hook, rivals: beside_hook },
        Row::Time { what: "Warm search with meaning on", seconds: warm, rivals: Vec::new() },
        Row::Time { what: "The vector step", seconds: step, rivals },
        Row::Share {
            what: "Its share of the exact top 10",
            share: found as f64 / (TOP * queries.len()) as f64,
            least: 0.99,
        },
    ])
}
