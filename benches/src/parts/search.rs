//! The ranked top 10 with excerpts, on an open handle.

use anyhow::{Result, ensure};
use bookie_core::{Destination, SessionOptions, Vault, VaultOptions};
use serde_json::json;

use crate::corpus::PROJECTS;
use crate::fixture::{Fixture, Shape};
use crate::report::{Rival, Row, Target};
use crate::{generate, job, process, timing};

fn opened(fixture: &Fixture) -> Result<Vault> {
    Ok(Vault::open(VaultOptions::new(&fixture.vault).home(fixture.indexed_home()?))?)
}

pub fn measure(fixture: &Fixture) -> Result<Vec<Row>> {
    let vault = opened(fixture)?;
    let ours = || timing::per_query(&fixture.queries, |query| job::search(&vault, query));
    #[cfg(feature = "peers")]
    let (seconds, rivals) = {
        let [seconds, tantivy] = timing::rounds(3, |_| Ok([ours()?, crate::peers::tantivy::measure(fixture)?]))?;
        (seconds, vec![Rival::within("tantivy", tantivy, fixture.goal(&[(50_000, 0.7), (500_000, 1.0)]))])
    };
    #[cfg(not(feature = "peers"))]
    let (seconds, rivals) = (ours()?, Vec::new());
    Ok(vec![Row::Time { what: "Warm search", seconds, rivals }])
}

/// Beside the slower engines, and through a session from Node.
pub fn measure_others(fixture: &Fixture) -> Result<Vec<Row>> {
    ensure!(fixture.shape == Shape::Generated, "the part `others` needs --shapes generated");
    let (vault, queries) = (opened(fixture)?, &fixture.queries);
    let direct = timing::per_query(queries, |query| job::search(&vault, query))?;

    let (project, model) = (generate::project_path(PROJECTS[0]), Destination::opaque("benchmark"));
    let session = vault.session(SessionOptions::new(&model).project(project.as_str()))?;
    let call = |query: &str| {
        let output = session.call("bookie_search", json!({ "query": query }), &model);
        ensure!(!output.is_error(), "the session refused: {}", output.text());
        Ok(())
    };
    let input =
        json!({ "root": fixture.vault, "home": fixture.indexed_home()?, "project": project, "queries": queries });
    let round = |_| Ok([timing::per_query(queries, call)?, process::node("session.mjs", &input)?]);
    let [from_rust, from_node] = timing::rounds(fixture.runs(), round)?;
    vault.close();

    #[cfg(feature = "peers")]
    let rivals = crate::peers::on_words(fixture)?;
    #[cfg(not(feature = "peers"))]
    let rivals = Vec::new();
    let rust_call = Rival::new("Session from Rust", from_rust, Target::Overhead(0.3));
    Ok(vec![
        Row::Time { what: "Warm search, beside others", seconds: direct, rivals },
        Row::Time { what: "Session from Node", seconds: from_node, rivals: vec![rust_call] },
    ])
}
