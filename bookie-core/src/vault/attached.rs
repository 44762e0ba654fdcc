//! A team's vault as one reader has it: tied to what they attached, and without what they forgot.

use std::sync::Arc;
use std::time::Instant;

use super::Vault;
use crate::error::{Error, ErrorCode, Result};
use crate::format::manifest::Manifest;
use crate::format::record::RecordType;
use crate::index::catalog::{Catalog, ControlledUids, Standing};

pub(crate) struct Reading {
    pub vault_uid: String,
    pub project: String,
    /// Those of the reader's own memories.
    pub controls: Vec<Arc<ControlledUids>>,
    /// When to give up on the index, for this call.
    pub deadline: Option<Instant>,
}

impl Vault {
    /// The same vault, with views that fail unless it is what was attached.
    pub(crate) fn read_as(&self, reading: Reading) -> Self {
        Self { reading: Some(reading.into()), ..self.clone() }
    }
}

impl Reading {
    pub(super) fn check_manifest(&self, manifest: &Manifest) -> Result<()> {
        if manifest.vault_uid == self.vault_uid {
            return Ok(());
        }
        Err(Error::new(ErrorCode::Denied, "another vault is there now; attach it again if you trust that one"))
    }

    /// A Project that cannot be read may be one that was made private.
    pub(super) fn check_project(&self, catalog: &Catalog) -> Result<()> {
        match catalog.at_path(&self.project) {
            Some((doc, Standing::Current)) if doc.facets.kind == RecordType::Project && !doc.facets.is_excluded() => {
                Ok(())
            }
            _ => {
                let message = format!("its Project, {}, is missing, broken or excluded", self.project);
                Err(Error::new(ErrorCode::InvalidVault, message))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{AddRequest, InitOptions, VaultOptions};

    #[test]
    fn an_index_that_runs_out_of_time_is_carried_on_by_the_next_process() {
        let scratch = tempfile::tempdir().unwrap();
        let (root, home) = (scratch.path().join("team"), scratch.path().join("home"));
        let vault = Vault::init(InitOptions::new(&root).home(&home)).unwrap();
        let first = vault.add(AddRequest::new(RecordType::Task, "Book the hall")).unwrap();
        let text = std::fs::read_to_string(root.join(&first.path[1..])).unwrap();
        for number in 0..4_100 {
            let copy = text.replace(&first.uid, &format!("TSK-{number:026}"));
            std::fs::write(root.join(format!("{number}.md")), copy).unwrap();
        }
        // Until then, a file is read again however it was cached.
        std::thread::sleep(std::time::Duration::from_millis(2_100));
        let vault_uid = vault.manifest(&vault.open_root().unwrap()).unwrap().vault_uid.clone();
        let records = || {
            let (project, deadline) = ("/projects/team/project.md".into(), Some(Instant::now()));
            let reading = Reading { vault_uid: vault_uid.clone(), project, controls: Vec::new(), deadline };
            let vault = Vault::open(VaultOptions::new(&root).home(&home)).unwrap().read_as(reading);
            vault.view().map(|view| view.catalog().select(|_, _| true).count()).map_err(|error| error.code())
        };
        assert_eq!(
            [records(), records(), records()],
            [Err(ErrorCode::Cancelled), Err(ErrorCode::Cancelled), Ok(4_102)]
        );
    }
}
