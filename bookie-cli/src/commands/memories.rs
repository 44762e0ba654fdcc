//! Commands about which folder has which memory.

use std::path::PathBuf;

use bookie_core::{LinkRequest, ListRequest, Memory, MemorySummary, UnlinkRequest};
use clap::Args;

use crate::failure::Outcome;
use crate::output::{Output, counted};
use crate::target::Target;
use crate::terminal::{one_line, quoted};

#[derive(Args)]
pub(crate) struct List {}

impl List {
    pub(super) fn run(self, output: &Output) -> Outcome {
        let listed = Memory::list(ListRequest::default())?;
        output.result(&listed, |listed| listed.memories.iter().map(describe).collect())?;
        if listed.memories.is_empty() {
            output.remark("No memories yet.");
        }
        Ok(())
    }
}

fn describe(memory: &MemorySummary) -> String {
    let owner = match (&memory.folder, &memory.key) {
        (Some(folder), _) if memory.orphaned => format!("{}  (folder is gone)", one_line(folder)),
        (Some(folder), _) => one_line(folder),
        (None, Some(key)) => format!("key {}", one_line(key)),
        (None, None) => "unknown: its memory.json is damaged".into(),
    };
    let links: String =
        memory.linked_folders.iter().map(|folder| format!("  linked  {}\n", one_line(folder))).collect();
    format!("{owner}\n{links}  vault   {}\n", one_line(&memory.vault_path))
}

#[derive(Args)]
pub(crate) struct Link {
    /// The other folder. It may be gone, if it has a memory. Merging two memories cannot be undone
    #[arg(value_name = "FOLDER")]
    other: PathBuf,
}

impl Link {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let memory = target.memory()?;
        let linked = memory.link(LinkRequest::new(self.other))?;
        output.result(&linked, |linked| {
            format!("linked; {} merged into {}", counted(linked.added, "note"), one_line(&linked.vault_path))
        })?;
        super::meaning::catch_up(&memory, output);
        Ok(())
    }
}

#[derive(Args)]
pub(crate) struct Unlink {
    /// The linked folder, if the memory is this folder's own
    #[arg(value_name = "FOLDER")]
    other: Option<PathBuf>,
}

impl Unlink {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let mut request = UnlinkRequest::default();
        request.folder = self.other;
        let unlinked = target.memory()?.unlink(request)?;
        output.result(&unlinked, |unlinked| format!("unlinked; {} starts empty", one_line(&unlinked.folder)))?;
        output.remark(&format!("To copy the notes, run there: bookie import {}", quoted(&unlinked.vault_path)));
        Ok(())
    }
}
