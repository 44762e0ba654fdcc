//! Whole operations on a vault, from opening it to closing it. Each fails unless it did its work.

use std::io;
use std::path::Path;

use anyhow::{Result, ensure};
use bookie_core::{ExportRequest, ValidateRequest, Vault, VaultOptions};
use clap::ValueEnum;

#[derive(Clone, Copy, ValueEnum)]
pub enum Job {
    /// Every query.
    Search,
    /// One query, which builds the index if the home has none.
    Build,
    Validate,
    Export,
}

impl Job {
    pub fn run(self, root: &Path, home: &Path, queries: &[String]) -> Result<()> {
        let vault = Vault::open(VaultOptions::new(root).home(home))?;
        match self {
            Self::Search => queries.iter().try_for_each(|query| search(&vault, query))?,
            Self::Build => search(&vault, &queries[0])?,
            Self::Validate => {
                let validation = vault.validate(ValidateRequest::default())?;
                ensure!(validation.valid, "the vault is invalid: {:?}", validation.diagnostics.first());
            }
            Self::Export => {
                let mut export = vault.export(ExportRequest::default().source_ref("HEAD"))?;
                ensure!(export.summary().record_count > 0, "the export is empty");
                export.write_to(io::sink())?;
            }
        }
        vault.close();
        Ok(())
    }
}

pub fn search(vault: &Vault, query: &str) -> Result<()> {
    let found = vault.search(query)?;
    ensure!(found.complete && found.rejected_concepts == 0, "files were passed over: {:?}", found.diagnostics.first());
    ensure!(!found.results.is_empty(), "Bookie found nothing for {query:?}");
    Ok(())
}
