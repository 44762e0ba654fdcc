//! Carries over the file that an Evidence record describes.

use std::path::PathBuf;

use super::files;
use super::haul::{Fault, Haul, Incoming, parsed};
use super::here::Here;
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::digest::Digest;
use crate::format::{path, secrets};
use crate::store::publish;
use crate::store::root::Root;

const DEFAULT_FOLDER: &str = "/references/files";
const MAX_BYTES: usize = 10 << 20;

pub(super) struct Attachment {
    vault: PathBuf,
    from: String,
    digest: Option<Digest>,
    pub to: String,
}

pub(super) fn check(record: &Incoming, haul: &Haul, here: &Here) -> Result<(), Fault> {
    let attachment = Attachment::of(record, haul, here)
        .ok_or_else(|| Fault::new("an export does not hold the file of Evidence; import the vault itself"))?;
    let bytes = attachment.bytes().map_err(|fault| Fault::new(format!("{}: {}", attachment.from, fault.reason)))?;
    if here.vault.as_ref().is_some_and(|(_, manifest)| bytes.len() as u64 > manifest.attachment_max_bytes) {
        return Err(Fault::new("its file is larger than this memory's attachment_max_bytes"));
    }
    secrets::find(&bytes).map_or(Ok(()), |secret| Err(Fault::secret(secret.kind)))
}

impl Attachment {
    /// The digest is in its new name, so that it takes no other file's place.
    pub(super) fn of(record: &Incoming, haul: &Haul, here: &Here) -> Option<Self> {
        let concept = parsed(haul.source_of(record));
        let (from, digest) = (concept.text("resource")?, concept.bookie_text("sha256")?);
        let folder = here.vault.as_ref().and_then(|(_, manifest)| manifest.evidence_roots.first());
        let to = format!("{}/{}/{}", folder.map_or(DEFAULT_FOLDER, String::as_str), &digest[..16], path::split(from).1);
        Some(Self { vault: haul.vault.clone()?, from: from.to_owned(), digest: Digest::from_hex(digest), to })
    }

    fn bytes(&self) -> Result<Vec<u8>, Fault> {
        // No folder on the way may be a link out of the vault.
        Root::open(&self.vault, true)
            .and_then(|root| root.folder(path::split(&self.from).0))
            .map_err(crate::store::root::ReadFailure::from)?;
        let bytes = files::bytes(&files::below(&self.vault, &self.from), MAX_BYTES)?;
        (Some(Digest::of(&bytes)) == self.digest)
            .then_some(bytes)
            .ok_or_else(|| Fault::new("it changed after its capture"))
    }

    pub(super) fn copy(&self, root: &Root) -> Result<()> {
        if root.read(&self.to, MAX_BYTES).is_ok_and(|there| Some(Digest::of(there.bytes)) == self.digest) {
            return Ok(());
        }
        let bytes = self.bytes().map_err(|fault| {
            Error::new(
                ErrorCode::Conflict,
                format!("{}: {}", files::below(&self.vault, &self.from).display(), fault.reason),
            )
        })?;
        publish::create_folders(root, path::split(&self.to).0)
            .and_then(|()| publish::create_file(root, &self.to, &bytes))
            .during("write", root.absolute(&self.to))
    }
}
