//! The command that keeps a file as Evidence.

use std::path::PathBuf;

use bookie_core::{CaptureEvidenceRequest, Classification, RecordInfo, RecordType, Result};
use clap::Args;

use super::records::Details;
use super::requests::describe;
use crate::failure::Outcome;
use crate::output::Output;
use crate::target::Target;

#[derive(Args)]
pub(crate) struct Capture {
    /// The file to copy
    file: PathBuf,
    /// A record that it backs; may be repeated
    #[arg(long, value_name = "ID", required = true)]
    supports: Vec<String>,
    /// The title of the Evidence record
    #[arg(long)]
    title: String,
    /// Where the copy goes, below an evidence root [default: references/files/ and the file's name]
    #[arg(long, value_name = "PATH")]
    to: Option<String>,
    /// Such as text/csv [default: by the file's extension]
    #[arg(long, value_name = "TYPE")]
    media_type: Option<String>,
    #[command(flatten)]
    details: Details,
}

impl Capture {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let vault = target.vault()?;
        let supported: Vec<_> = self.supports.iter().map(|id| Ok(vault.read(id)?.info)).collect::<Result<_>>()?;
        let mut wanted = self.details.request(RecordType::Evidence, self.title)?;
        wanted.project = wanted.project.or_else(|| supported.iter().find_map(project_of));
        // Evidence names what it supports, so it must not be less private than an excluded record.
        wanted.sensitivity = wanted.sensitivity.or_else(|| supported.iter().find_map(excluded_class));

        let mut draft = vault.draft(wanted)?;
        let media_type =
            self.media_type.unwrap_or_else(|| mime_guess::from_path(&self.file).first_or_octet_stream().to_string());
        draft.frontmatter["bookie"]["mime_type"] = media_type.into();
        draft.frontmatter["bookie"]["supports"] = supported.into_iter().map(|info| info.source.path).collect();
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let copy = self.to.unwrap_or_else(|| format!("references/files/{name}"));

        let request = CaptureEvidenceRequest::new(self.file, copy, draft.path, draft.frontmatter)
            .body_text(draft.body_text)
            .options(draft.options);
        output.result(&vault.capture_evidence(request)?, describe)
    }
}

fn project_of(record: &RecordInfo) -> Option<String> {
    if record.kind == RecordType::Project { Some(record.source.path.clone()) } else { record.project.clone() }
}

fn excluded_class(record: &RecordInfo) -> Option<String> {
    record.sensitivity.value.clone().filter(|_| record.sensitivity.classification == Classification::Excluded)
}
