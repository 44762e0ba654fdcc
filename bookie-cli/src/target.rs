//! Which memory or vault a command works on.

use std::path::PathBuf;

use bookie_core::{Memory, MemoryOptions, Vault, VaultOptions};
use clap::Args;

use crate::failure::{Failure, Outcome};

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Target {
    /// Use the memory of this folder [default: the current folder]
    #[arg(short = 'C', global = true, value_name = "FOLDER")]
    folder: Option<PathBuf>,
    /// Use the vault in this folder instead of a memory
    #[arg(long, global = true, value_name = "ROOT")]
    vault: Option<PathBuf>,
}

pub(crate) enum Opened {
    Memory(Memory),
    Vault(Vault),
}

impl Target {
    pub(crate) fn open(&self) -> Outcome<Opened> {
        // clap's `conflicts_with` misses global options on opposite sides of the command's name.
        Ok(match (&self.folder, &self.vault) {
            (Some(_), Some(_)) => return Err(Failure::usage("give either -C or --vault, not both")),
            (None, Some(root)) => Opened::Vault(Vault::open(VaultOptions::new(root))?),
            (folder, None) => {
                Opened::Memory(Memory::open(MemoryOptions::folder(folder.as_deref().unwrap_or(".".as_ref())))?)
            }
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
}

/// Calls a method that a memory and a vault both have, on whichever the options name.
macro_rules! on_target {
    ($target:expr, $method:ident($request:expr)) => {
        match $target.open()? {
            $crate::target::Opened::Memory(memory) => memory.$method($request),
            $crate::target::Opened::Vault(vault) => vault.$method($request),
        }
    };
}

pub(crate) use on_target;
