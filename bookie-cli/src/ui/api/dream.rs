//! The last dream as a diff, and what keeps the next from running.

use std::time::Duration;

use bookie_core::{DreamChange, DreamStatus, ErrorCode, Memory, MemoryStatus, Result};
use serde::Serialize;
use similar::{ChangeTag, TextDiff};

const CONTEXT_LINES: usize = 3;
/// After this the diff is coarser, and still right.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DreamView {
    config_problems: Vec<String>,
    status: DreamStatus,
    obstacle: Option<Obstacle>,
    files: Vec<FileDiff>,
}

#[derive(Serialize)]
struct FileDiff {
    root: bool,
    hunks: Vec<Vec<Line>>,
}

#[derive(Serialize)]
struct Line {
    change: &'static str,
    text: String,
}

/// The page has its own words for all but the last, which point to its settings and not to the file.
#[derive(Serialize)]
#[serde(tag = "kind", content = "message", rename_all = "camelCase")]
enum Obstacle {
    MemoryOff,
    DreamsOff,
    NoModel,
    NoKey,
    NotAllowed,
    Other(String),
}

pub(super) fn view(memory: &Memory) -> Result<DreamView> {
    let MemoryStatus { dream: status, config_problems, no_dream_reason, settings, .. } = memory.status()?;
    let obstacle = no_dream_reason.map(|reason| match memory.auxiliary_model().map_err(|error| error.code()) {
        _ if !settings.enabled => Obstacle::MemoryOff,
        _ if memory.config().is_ok_and(|config| config.roles.is_empty()) => Obstacle::NoModel,
        Err(ErrorCode::NotFound) => Obstacle::NoKey,
        Err(ErrorCode::Denied) => Obstacle::NotAllowed,
        Ok(_) if !settings.auto_dream => Obstacle::DreamsOff,
        _ => Obstacle::Other(reason),
    });
    let files = memory.last_dream()?.changes.iter().map(diff).collect();
    Ok(DreamView { status, obstacle, config_problems, files })
}

fn diff(change: &DreamChange) -> FileDiff {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(&change.before, &change.after);
    let hunks = diff.grouped_ops(CONTEXT_LINES).into_iter().map(|hunk| {
        let lines = hunk.iter().flat_map(|op| diff.iter_changes(op)).map(|line| Line {
            change: match line.tag() {
                ChangeTag::Equal => "same",
                ChangeTag::Delete => "removed",
                ChangeTag::Insert => "added",
            },
            text: line.value().trim_end_matches('\n').to_owned(),
        });
        lines.collect()
    });
    FileDiff { root: change.root, hunks: hunks.collect() }
}
