//! Folders made for a write, and removed again if it leaves them empty.

use std::fs;
use std::path::{Path, PathBuf};

use bookie_core::{Error, ErrorCode, Result, Vault};

#[derive(Default)]
pub(crate) struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    /// Makes the missing folders above `path`, which is relative to the vault.
    pub(crate) fn make_above(&mut self, vault: &Vault, path: &str) -> Result<()> {
        // Refuses a path that no write may use.
        vault.write_target(path)?;
        let mut folder = vault.root().to_owned();
        for name in Path::new(path).parent().into_iter().flatten() {
            folder.push(name);
            match folder.symlink_metadata() {
                Ok(found) if found.is_dir() => {}
                // A link must not be followed. The write itself refuses it, and says why.
                Ok(_) => break,
                Err(_) => {
                    fs::create_dir(&folder).map_err(|cause| {
                        Error::new(ErrorCode::Io, format!("cannot create a folder in the vault: {cause}"))
                    })?;
                    self.0.push(folder.clone());
                }
            }
        }
        Ok(())
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in self.0.iter().rev() {
            // Fails, as it should, for a folder that now holds something.
            let _ = fs::remove_dir(folder);
        }
    }
}
