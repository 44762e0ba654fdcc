//! Gives a linked folder a memory of its own again.

use std::path::{Path, PathBuf};

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorCode, Result};
use crate::memory::Memory;
use crate::memory::home::discard;
use crate::memory::owner::{Owner, OwnerRecord};
use crate::memory::survey::Survey;
use crate::store::lock;

/// Which link to end.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct UnlinkRequest {
    /// The other folder of the two. Needed only when the memory is this folder's.
    pub folder: Option<PathBuf>,
}

/// The outcome of an unlink.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Unlinked {
    /// The folder that has an empty memory of its own now.
    pub folder: String,
    /// Where the notes stay. `import` copies them from there.
    pub vault_path: String,
}

impl Memory {
    /// Ends a [link](Self::link). The notes stay with the folder whose memory it is, and the other starts empty.
    ///
    /// # Errors
    /// `not-found` when neither folder is linked to this memory.
    pub fn unlink(&self, UnlinkRequest { folder }: UnlinkRequest) -> Result<Unlinked> {
        let _turn = lock::hold(&self.host().home.join("locks").join("link"), &self.cancel)?;
        let (vault, locator) = (self.vault()?, self.locator());
        let other = folder.as_deref().map(Owner::former_folder).transpose()?;
        let mut links = Vec::new();
        for owner in other.into_iter().chain([self.owner()]) {
            let place = locator.own_place(&owner, true)?;
            let used = place.clone().map(|place| locator.follow(place)).transpose()?.flatten();
            if used != Some(self.place()) {
                links.clear();
                break;
            }
            let record = place.as_ref().map(|place| place.record()).transpose()?.flatten();
            links.extend(place.zip(record.filter(|record| record.linked_to.is_some())).map(|link| (owner, link)));
        }
        let (Some(vault), Some((owner, (place, link)))) = (vault, links.into_iter().next()) else {
            let message = "name a folder that is linked to this memory, or run unlink there; `bookie list` shows them";
            return Err(Error::new(ErrorCode::NotFound, message));
        };
        if place.vault().exists() {
            return Err(Error::new(
                ErrorCode::Conflict,
                "linking was interrupted; run the same `bookie link` again first",
            ));
        }
        let _lock = locator.lock()?;
        // The folders that reach the memory through this link keep it.
        for (other, mut record) in Survey::of(self.host())?.known {
            if record.linked_to.as_ref() == Some(&link.id) {
                record.linked_to.clone_from(&link.linked_to);
                other.write_record(&record)?;
            }
        }
        discard(&place.folder, &self.host().memories())?;
        // With no memory, a folder would fall back on its repository's.
        let mut record = OwnerRecord::new(&owner, self.host());
        record.unlinked = true;
        place.create(&record, self.host())?;
        let text = |path: &Path| path.to_string_lossy().into_owned();
        Ok(Unlinked { folder: owner.path().map(text).unwrap_or_default(), vault_path: text(vault.root()) })
    }
}
