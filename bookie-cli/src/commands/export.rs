//! The command that writes canonical JSON lines.

use std::io;
use std::path::{Path, PathBuf};

use bookie_core::{Error, ErrorCode, ExportRequest, Result, SecretPolicy};
use clap::Args;

use crate::failure::Outcome;
use crate::output::{Output, counted, print_export, tell};
use crate::progress::with_progress;
use crate::target::Target;
use crate::terminal::one_line;

#[derive(Args)]
pub(crate) struct Export {
    /// Export this commit: a ref name or a full commit ID [default: the files as they are]
    #[arg(long = "ref", value_name = "REF")]
    source_ref: Option<String>,
    /// Write to this file, which appears only when it is complete, and print a summary
    #[arg(long = "output", value_name = "FILE")]
    file: Option<PathBuf>,
    /// Do not look for credentials
    #[arg(long)]
    allow_unchecked: bool,
    /// Leave out a memory's `local` text
    #[arg(long)]
    without_local: bool,
}

impl Export {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let mut request = ExportRequest::default();
        request.source_ref = self.source_ref;
        request.secret_policy = self.allow_unchecked.then_some(SecretPolicy::AllowUnchecked);
        request.without_local = self.without_local;
        let vault = target.vault_or_memory(output)?;
        let mut export = with_progress(|token| vault.with_cancel(token).export(request))?;
        if let Some(count) = export.summary().local_count {
            // With --json too: the lines on standard output have no room to say so.
            tell(&format!("This export has {}; --without-local leaves them out.", counted(count, "local record")));
        }
        let Some(file) = self.file else { return Ok(print_export(&mut export)?) };
        save(&mut export, &file)?;
        output.result(export.summary(), |summary| {
            format!(
                "exported: records {}, bytes {}, {}",
                summary.record_count, summary.byte_length, summary.output_hash
            )
        })
    }
}

fn save(export: &mut bookie_core::Export, file: &Path) -> Result<()> {
    let failed = |cause: io::Error| {
        Error::new(ErrorCode::Io, one_line(&format!("cannot write {}: {cause}", file.to_string_lossy())))
    };
    // The rename would put a regular file in the place of a device or a link.
    if file.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return Err(failed(io::Error::other("it is a link, a folder or a special file")));
    }
    let mut staged = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file)).map_err(failed)?;
    export.write_to(&mut staged)?;
    staged.as_file().sync_all().map_err(failed)?;
    staged.persist(file).map_err(|failure| failed(failure.error))?;
    Ok(())
}
