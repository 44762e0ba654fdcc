//! The last dream, as a diff.

use std::time::Duration;

use bookie_core::{DreamChange, DreamStatus, Memory, MemoryStatus, Result};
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
    no_dream_reason: Option<String>,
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

pub(super) fn view(memory: &Memory) -> Result<DreamView> {
    let MemoryStatus { dream: status, config_problems, no_dream_reason, .. } = memory.status()?;
    let files = memory.last_dream()?.changes.iter().map(diff).collect();
    Ok(DreamView { status, no_dream_reason, config_problems, files })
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
