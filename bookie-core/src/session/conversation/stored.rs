//! A conversation's file in the home. It belongs to no memory, has a lock of its own, and expires.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::Conversation;
use crate::error::{During, Result};
use crate::format::digest::Digest;
use crate::format::version;
use crate::guard::refusal::Stop;
use crate::session::{Session, Store};
use crate::store::publish::Staged;
use crate::store::root::{self, ReadFailure, Root};
use crate::store::{lock, step};

const VERSION: u64 = 1;
const MAX_BYTES: usize = 16 << 20;
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 3_600);
/// A file that has not changed is written again only so that it does not expire.
const RENEWED_AFTER: Duration = Duration::from_secs(3_600);
const FILE: &str = "shown.json";

impl Session {
    /// Runs `change` with other calls and processes kept out, and keeps its work only if it succeeds.
    pub(super) fn change_conversation<T>(
        &self,
        change: impl FnOnce(&mut Conversation) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let Some(folder) = self.conversation_folder()? else {
            let mut kept = self.shared.conversation.lock();
            let mut conversation = kept.clone();
            return change(&mut conversation).inspect(|_| *kept = conversation);
        };
        if !folder.exists() {
            folder.parent().into_iter().for_each(remove_expired);
        }
        let _lock = lock::hold(&folder.join("lock"), &self.cancel)?;
        let (mut conversation, bytes) = read(&folder)?;
        let result = change(&mut conversation)?;
        write(&folder, conversation, &bytes).during("write the conversation in", &folder)?;
        Ok(result)
    }

    pub(super) fn stored_conversation(&self) -> Result<Option<Conversation>> {
        self.conversation_folder()?.map(|folder| Ok(read(&folder)?.0)).transpose()
    }

    /// Named by the memory's owner too, so that one id in two projects is two conversations.
    fn conversation_folder(&self) -> Result<Option<PathBuf>> {
        let Some(id) = self.shared.session_id.as_ref().filter(|_| self.shared.keeps_conversation) else {
            return Ok(None);
        };
        let owner = match &self.shared.store {
            Store::Memory(memory) => memory.vault().map(|_| memory.owner().name())?,
            Store::Vault(vault) => format!("{}{}", vault.root().display(), self.guard().audience().project),
        };
        let name = Digest::of(json!([owner, id]).to_string()).hex();
        Ok(Some(self.host().home.join("conversations").join(&name[..32])))
    }
}

/// With the file's bytes. One that is damaged or expired starts again, which at worst sends a note twice.
fn read(folder: &Path) -> Result<(Conversation, Vec<u8>)> {
    let file = folder.join(FILE);
    let bytes = match root::read_any_file(&file, MAX_BYTES) {
        Ok(bytes) if !is_older(&file, LIFETIME) => bytes,
        Err(ReadFailure::Io(cause)) => return Err(cause).during("read", &file),
        _ => Vec::new(),
    };
    let conversation = serde_json::from_slice::<Conversation>(&bytes).ok();
    let of_another_shape = || serde_json::from_slice::<Value>(&bytes).ok()?["version"].as_u64();
    version::refuse_newer(&file, conversation.as_ref().map(|it| it.version).or_else(of_another_shape), VERSION)?;
    Ok((conversation.unwrap_or_default(), bytes))
}

/// Not synced: every prompt waits for this, and a lost write does no harm.
fn write(folder: &Path, conversation: Conversation, before: &[u8]) -> std::io::Result<()> {
    let bytes = serde_json::to_vec(&Conversation { version: VERSION, ..conversation })?;
    if bytes == before && !is_older(&folder.join(FILE), RENEWED_AFTER) {
        return Ok(());
    }
    let mut staged = Staged::create(Root::open(folder, true)?.folder("")?, true)?;
    step::write(&staged.file, &bytes)?;
    staged.rename_over(FILE)
}

fn is_older(path: &Path, than: Duration) -> bool {
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|modified| modified.elapsed().is_ok_and(|age| age > than))
}

fn remove_expired(conversations: &Path) {
    for folder in conversations.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if is_older(&folder, LIFETIME) {
            // The next new conversation tries again.
            let _ = fs::remove_dir_all(folder);
        }
    }
}
