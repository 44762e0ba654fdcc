//! Finds a folder's ledger in pi-bookie's store.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{files, locate};
use crate::error::{Error, ErrorCode, Result};
use crate::format::digest::Digest;
use crate::format::limits;
use crate::memory::home::PROJECT_PATH;
use crate::memory::owner::Owner;
use crate::store::platform;
use crate::store::root::Root;

const STORE: &str = "bookie-project-memory";

pub(super) fn is_ledger_vault(vault: &Path) -> bool {
    let project = || files::text(&files::below(vault, PROJECT_PATH), limits::CONCEPT_BYTES).unwrap_or_default();
    locate::is_vault(vault) && (vault.with_file_name("binding").is_file() || project().contains("process:pi-bookie"))
}

/// The store, if `folder` is one or is Pi's agent folder, whose prompts and skills must not pass for notes.
pub(super) fn store_in(folder: &Path) -> Option<PathBuf> {
    let has = |name| folder.join(name).exists();
    let is_ledger = |child: &PathBuf| files::name(child).starts_with("ledger-") && child.join("binding").is_file();
    let signs = [has("auth.json"), has("settings.json"), folder.ends_with("agent") || has("sessions")];
    if has(STORE) || folder.ends_with(".pi/agent") || signs.into_iter().filter(|&sign| sign).count() > 1 {
        return Some(folder.join(STORE));
    }
    (folder.ends_with(STORE) || files::children(folder).is_ok_and(|children| children.iter().any(is_ledger)))
        .then(|| folder.to_owned())
}

pub(super) fn ledger_of(store: &Path, owner: &Owner) -> Result<PathBuf> {
    let mut ledgers = files::children(store)?;
    ledgers.retain(|child| files::name(child).starts_with("ledger-"));
    let mut found: Vec<&PathBuf> = Vec::new();
    if let Owner::Folder(folder) = owner {
        let workspace = |ledger: &Path| files::json(&ledger.join("workspace.json"));
        if let Some(key) = key_of(folder) {
            let binding = files::json(&store.join(format!("{key}.json")));
            found.extend(ledgers.iter().find(|ledger| binding[1] == files::name(ledger)));
            if found.is_empty() {
                found.extend(ledgers.iter().filter(|ledger| workspace(ledger)["key"] == key));
            }
        }
        if found.is_empty() {
            found.extend(ledgers.iter().filter(|ledger| workspace(ledger)["path"] == *folder.to_string_lossy()));
        }
    }
    match found[..] {
        [only] => Ok(only.clone()),
        [] => Err(Error::new(
            ErrorCode::NotFound,
            format!(
                "{} has no pi-bookie memory for this folder. If the folder was moved or cloned again, give its ledger-… folder directly",
                store.display()
            ),
        )),
        _ => Err(Error::new(
            ErrorCode::Ambiguous,
            format!(
                "pi-bookie has several memories for this folder; import each of: {}",
                locate::listed(found.iter().map(|ledger| ledger.display().to_string()))
            ),
        )),
    }
}

fn key_of(folder: &Path) -> Option<String> {
    let (device, inode) = Root::open(folder, true).ok()?.identity().ok()?;
    let born = platform::birth(folder)?;
    Some(key(folder.to_str()?, &format!("{device}:{inode}:{born}")))
}

fn key(path: &str, identity: &str) -> String {
    Digest::of(json!([1, path, identity]).to_string()).hex()
}
