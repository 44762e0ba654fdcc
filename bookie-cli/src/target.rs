//! Which memory or vault a command works on.

use std::path::{Path, PathBuf};

use bookie_core::{
    Controlled, Error, ErrorCode, ForgetRequest, Memory, MemoryOptions, RecordId, SearchRequest, SearchResult, Vault,
    VaultOptions, WholeRecord,
};
use clap::Args;

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::terminal::one_line;

const MANIFEST: &str = "bookie.yaml";

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Target {
    /// The folder whose memory or vault to use [default: the current folder]
    #[arg(short = 'C', global = true, value_name = "FOLDER")]
    folder: Option<PathBuf>,
    /// Use the vault in this folder instead of a memory
    #[arg(long, global = true, value_name = "ROOT")]
    vault: Option<PathBuf>,
}

#[derive(Clone)]
pub(crate) enum Opened {
    Memory(Memory),
    Vault(Vault),
}

/// Defines methods that a memory and a vault both have.
macro_rules! on_either {
    ($($method:ident($request:ty) -> $reply:ty;)+) => {$(
        pub(crate) fn $method(&self, request: impl Into<$request>) -> Result<$reply, Error> {
            match self {
                Self::Memory(memory) => memory.$method(request),
                Self::Vault(vault) => vault.$method(request),
            }
        }
    )+};
}

impl Opened {
    on_either! {
        search(SearchRequest) -> SearchResult;
        read(RecordId) -> WholeRecord;
        forget(ForgetRequest) -> Controlled;
        restore(RecordId) -> Controlled;
    }

    pub(crate) fn vault_path(&self) -> Option<PathBuf> {
        match self {
            Self::Memory(memory) => memory.vault_path(),
            Self::Vault(vault) => Some(vault.root().to_owned()),
        }
    }
}

impl Target {
    pub(crate) fn open(&self) -> Outcome<Opened> {
        // clap's `conflicts_with` misses global options on opposite sides of the command's name.
        Ok(match (&self.folder, &self.vault) {
            (Some(_), Some(_)) => return Err(Failure::usage("give either -C or --vault, not both")),
            (None, Some(root)) => Opened::Vault(Vault::open(VaultOptions::new(root))?),
            (_, None) => Opened::Memory(Memory::open(MemoryOptions::folder(self.folder()))?),
        })
    }

    pub(crate) fn memory(&self) -> Outcome<Memory> {
        if self.vault.is_none()
            && let Opened::Memory(memory) = self.open()?
        {
            return Ok(memory);
        }
        Err(Failure::usage("this command works on a folder's memory; leave out --vault"))
    }

    pub(crate) fn vault(&self) -> Outcome<Vault> {
        self.chosen_vault()?.ok_or_else(|| {
            Failure::usage("this command needs a vault; give --vault ROOT, or start one with `bookie init ROOT`")
        })
    }

    /// As `open`, but a folder that has a manifest counts as a vault.
    pub(crate) fn vault_first(&self, output: &Output) -> Outcome<Opened> {
        let Some(vault) = self.chosen_vault()? else { return self.open() };
        if self.vault.is_none() {
            output.remark(&format!("Using the vault in {}", shown(vault.root())));
        }
        Ok(Opened::Vault(vault))
    }

    /// As `vault_first`, from any folder inside the vault too.
    pub(crate) fn vault_around(&self, output: &Output) -> Outcome<Opened> {
        match self.vault_root_around() {
            Some(root) => Self { folder: Some(root), vault: None }.vault_first(output),
            None => self.open(),
        }
    }

    /// The vault that the folder is in, unless `--vault` has named one.
    pub(crate) fn vault_root_around(&self) -> Option<PathBuf> {
        let folder = dunce::canonicalize(self.folder()).ok().filter(|_| self.vault.is_none())?;
        folder.ancestors().find(|above| above.join(MANIFEST).is_file()).map(Path::to_owned)
    }

    /// Falls back on the vault of the folder's memory, and says which it took.
    pub(crate) fn vault_or_memory(&self, output: &Output) -> Outcome<Vault> {
        let memory = match self.vault_first(output)? {
            Opened::Vault(vault) => return Ok(vault),
            Opened::Memory(memory) => memory,
        };
        let Some(root) = memory.vault_path() else {
            // A memory that is out of reach has no path either, and a search says why.
            memory.search(SearchRequest::recent())?;
            let message = "the folder has neither a bookie.yaml nor a memory; give --vault ROOT";
            return Err(Error::new(ErrorCode::NotFound, message).into());
        };
        output.remark(&format!("Using the folder's memory, in {}", shown(&root)));
        Ok(Vault::open(VaultOptions::new(root))?)
    }

    pub(crate) fn is_given(&self) -> bool {
        self.folder.is_some() || self.vault.is_some()
    }

    /// The one that `--vault` names, else the folder if it has a manifest.
    fn chosen_vault(&self) -> Outcome<Option<Vault>> {
        if self.vault.is_some()
            && let Opened::Vault(vault) = self.open()?
        {
            return Ok(Some(vault));
        }
        // A manifest that is a broken link still marks a vault, and validation will name it.
        let has_manifest = self.folder().join(MANIFEST).symlink_metadata().is_ok();
        Ok(has_manifest.then(|| Vault::open(VaultOptions::new(self.folder()))).transpose()?)
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.as_deref().unwrap_or(".".as_ref())
    }
}

fn shown(path: &Path) -> String {
    one_line(&path.to_string_lossy())
}
