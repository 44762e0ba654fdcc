//! The ranked top 10 with excerpts, on an open handle.

use anyhow::{Result, ensure};
use bookie_core::{Destination, SessionOptions, Vault, VaultOptions};
use serde_json::json;

use crate::corpus::PROJECTS;
use crate::fixture::Fixture;
use crate::report::{Rival, Row, Target};
use crate::{generate, job, process, timing};

pub fn measure(fixture: &Fixture) -> Result<Vec<Row>> {
    let (home, queries) = (fixture.indexed_home()?, &fixture.queries);
    let vault = Vault::open(VaultOptions::new(&fixture.vault).home(&home))?;
    let direct = timing::per_query(queries, |query| job::search(&vault, query))?;

    let (project, model) = (generate::project_path(PROJECTS[0]), Destination::opaque("benchmark"));
    let session = vault.session(SessionOptions::new(&model).project(project.as_str()))?;
    let call = |query: &str| {
        let output = session.call("bookie_search", json!({ "query": query }), &model);
        ensure!(!output.is_error(), "the session refused: {}", output.text());
        Ok(())
    };
    let input = json!({ "root": fixture.vault, "home": home, "project": project, "queries": queries });
    let round = |_| Ok([timing::per_query(queries, call)?, process::node("session.mjs", &input)?]);
    let [from_rust, from_node] = timing::rounds(2 * fixture.runs() + 1, round)?;
    vault.close();

    #[cfg(feature = "peers")]
    let rivals = crate::peers::measure(fixture)?;
    #[cfg(not(feature = "peers"))]
    let rivals = Vec::new();
    let rust_call = Rival::new("Session from Rust", from_rust, Target::Overhead(0.3));
    Ok(vec![
        Row::Time { what: "Warm search", seconds: direct, rivals },
        Row::Time { what: "Session from Node", seconds: from_node, rivals: vec![rust_call] },
    ])
}
