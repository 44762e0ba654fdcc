//! Reads a JSONL export.

use std::path::Path;

use serde::Deserialize;

use super::haul::{Fault, Haul, Origin};
use super::{ImportSource, files};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::format::concept::{Concept, Rules};
use crate::format::yaml::Mapping;
use crate::format::{limits, path};
use crate::store::root::ReadFailure;

const VERSIONS: [&str; 2] = ["1.0", "working-tree/1.0"];
/// JSON can take six bytes for one.
const MAX_LINE_BYTES: usize = 6 * limits::CONCEPT_BYTES;
/// A file that starts with this many bad lines is something else.
const MAX_LEADING_FAULTS: usize = 100;

#[derive(Deserialize)]
struct Line {
    schema_version: String,
    path: String,
    frontmatter: Mapping,
    body_markdown: String,
}

pub(super) fn read(file: &Path, cancel: &CancelToken) -> Result<Haul> {
    if file.metadata().is_ok_and(|metadata| metadata.len() > files::MAX_SOURCE_BYTES as u64) {
        return Err(Error::too_large(&file.display().to_string(), files::MAX_SOURCE_BYTES, "bytes"));
    }
    let refusal = |line: Option<usize>, reason: &str| {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        Error::input(format!("{}{line}: {reason}", file.display()))
    };
    let (mut haul, mut has_records) = (Haul::new(ImportSource::Export), false);
    cancel.start_stage(files::lines(file)?.count());
    for (number, line) in (1..).zip(files::lines(file)?) {
        cancel.next_file()?;
        let line = &line.map_err(|fault| refusal(Some(number), &fault.reason))?;
        let origin = Origin { file: file.to_owned(), line: Some(number) };
        match record_in(line) {
            Ok((path, concept)) => {
                has_records = true;
                haul.take(origin, &path, path.clone(), concept)?;
            }
            Err(_) if line.trim().is_empty() => {}
            Err(_) if !has_records && haul.skipped.len() == MAX_LEADING_FAULTS => break,
            Err(fault) => haul.skipped.push(origin.skipped(fault)),
        }
    }
    match haul.skipped.first() {
        Some(first) if !has_records => Err(refusal(first.line, &first.reason)),
        _ => Ok(haul),
    }
}

fn record_in(line: &str) -> Result<(String, Concept), Fault> {
    if line.len() > MAX_LINE_BYTES {
        return Err(ReadFailure::TooLarge(MAX_LINE_BYTES).into());
    }
    // The parser's own message may quote the line.
    let line: Line = serde_json::from_str(line).map_err(|error| {
        Fault::new(if error.is_data() {
            "it is not a record of a Bookie export, with schema_version, path, frontmatter and body_markdown".into()
        } else {
            format!("it is not one whole JSON value (column {}); an export has one record a line", error.column())
        })
    })?;
    if !VERSIONS.contains(&line.schema_version.as_str()) {
        return Err(Fault::new("its schema_version is not one that this Bookie reads; upgrade Bookie"));
    }
    if !path::is_concept_path(&line.path) {
        return Err(Fault::new("its path is not one such as /projects/demo/task.md"));
    }
    let source = Concept::compose(&line.frontmatter, &line.body_markdown);
    Ok((line.path, Concept::parse(source.into_bytes(), "", Rules::LENIENT)?))
}
