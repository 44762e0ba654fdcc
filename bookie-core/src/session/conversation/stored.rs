//! A conversation's file in the home. It belongs to no memory, has a lock of its own, and expires.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::Conversation;
use crate::error::{During, Result};
use crate::format::digest::Digest;
use crate::format::version;
use crate::format::yaml::joined;
use crate::guard::refusal::Stop;
use crate::session::{Session, Store};
use crate::store::publish::Staged;
use crate::store::root::{self, ReadFailure, Root};
use crate::store::{lock, step};

const VERSION: u64 = 1;
const MAX_BYTES: usize = 16 << 20;
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 3_600);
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
        let mut conversation = read(&folder)?;
        let result = change(&mut conversation)?;
        write(&folder, &conversation).during("write the conversation in", &folder)?;
        Ok(result)
    }

    pub(super) fn stored_conversation(&self) -> Result<Option<Conversation>> {
        self.conversation_folder()?.map(|folder| read(&folder)).transpose()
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

/// One that is damaged or expired starts again, which at worst sends a note twice.
fn read(folder: &Path) -> Result<Conversation> {
    let file = folder.join(FILE);
    let value: Value = match root::read_any_file(&file, MAX_BYTES) {
        Ok(bytes) if !has_expired(&file) => serde_json::from_slice(&bytes).unwrap_or_default(),
        Err(ReadFailure::Io(cause)) => return Err(cause).during("read", &file),
        _ => Value::Null,
    };
    version::refuse_newer(&file, value["version"].as_u64(), VERSION)?;
    Ok(serde_json::from_value(value).unwrap_or_default())
}

/// Not synced: every prompt waits for this, and a lost write does no harm.
fn write(folder: &Path, conversation: &Conversation) -> std::io::Result<()> {
    let text = joined(json!({ "version": VERSION }), json!(conversation)).to_string();
    let mut staged = Staged::create(Root::open(folder, true)?.folder("")?, true)?;
    step::write(&staged.file, text.as_bytes())?;
    staged.rename_over(FILE)
}

fn has_expired(path: &Path) -> bool {
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|modified| modified.elapsed().is_ok_and(|age| age > LIFETIME))
}

fn remove_expired(conversations: &Path) {
    for folder in conversations.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if has_expired(&folder) {
            // The next new conversation tries again.
            let _ = fs::remove_dir_all(folder);
        }
    }
}
