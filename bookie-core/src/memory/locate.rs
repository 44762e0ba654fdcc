//! Which memory a folder has: that of its path, unless a rename or a link says otherwise.

use std::path::Path;

use super::home::{Place, discard};
use super::owner::{Owner, OwnerRecord, identity_of};
use super::survey::Survey;
use crate::cancel::CancelToken;
use crate::error::{During, Error, ErrorCode, Result};
use crate::host::Host;
use crate::store::lock;

pub(crate) struct Locator<'a> {
    pub host: &'a Host,
    pub cancel: &'a CancelToken,
}

impl Locator<'_> {
    /// Keeps other processes from moving places and rewriting their records.
    pub(crate) fn lock(&self) -> Result<lock::Turnstile> {
        lock::hold(&self.host.home.join("locks").join("places"), self.cancel)
    }

    /// The owner's own place, if it has one. That may be a link. Looking for a rename reads every record of the home.
    pub(crate) fn own_place(&self, owner: &Owner, looks_for_rename: bool) -> Result<Option<Place>> {
        let place = Place::of(owner, self.host);
        let Some((folder, identity)) = owner.path().and_then(|folder| Some((folder, identity_of(folder)?))) else {
            return Ok(place.exists()?.then_some(place));
        };
        let is_settled = |record: OwnerRecord| {
            record.identity.as_ref() == Some(&identity) && record.folder.as_deref() == Some(&folder.to_string_lossy())
        };
        let found = match place.exists()? {
            true if place.record()?.is_none_or(is_settled) => return Ok(Some(place)),
            true if renamed_to(&place, folder, &identity)?.is_none() => {
                self.left_behind(folder, &identity)?.or(Some(place.clone()))
            }
            false if !looks_for_rename => return Ok(None),
            false => match self.left_behind(folder, &identity)? {
                None => return Ok(None),
                found => found,
            },
            true => self.left_behind(folder, &identity)?,
        };
        match self.settle(&place, folder, &identity) {
            // A home that cannot be written can still be read, as long as that mixes up no two folders.
            Err(error) if error.code() == ErrorCode::Io && found.is_some() => Ok(found),
            settled => settled,
        }
    }

    /// Gives `place` the memory of the folder that is at its path now.
    fn settle(&self, place: &Place, folder: &Path, identity: &str) -> Result<Option<Place>> {
        let _lock = self.lock()?;
        let aside = place.aside();
        if let Some(sibling) = renamed_to(place, folder, identity)? {
            let theirs = Place::of(&Owner::Folder(sibling.clone()), self.host);
            // Two folders may have swapped names. This one's memory then waits until it is opened.
            self.reassign(place, if theirs.exists()? { &aside } else { &theirs }, &sibling)?;
        }
        let from = match self.left_behind(folder, identity)? {
            // It was renamed onto the path of a deleted folder, whose memory is then an orphan.
            Some(proven) if proven != *place && place.exists()? => {
                place.move_to(&aside).during("move", &place.folder)?;
                Some(proven)
            }
            None if place.exists()? => Some(place.clone()),
            proven => proven,
        };
        from.map(|from| self.reassign(&from, place, folder).map(|()| place.clone())).transpose()
    }

    /// The name decides, so a crash between the two steps leaves only the record to mend.
    fn reassign(&self, from: &Place, to: &Place, folder: &Path) -> Result<()> {
        if from != to {
            from.move_to(to).during("move", &from.folder)?;
        }
        to.record()?.map_or(Ok(()), |record| to.write_record(&record.of_folder(folder)))
    }

    /// The place that this very folder had under another name.
    fn left_behind(&self, folder: &Path, identity: &str) -> Result<Option<Place>> {
        let was_here = |(_, record): &(Place, OwnerRecord)| {
            // With a bind mount the old path still is this folder, and nothing was renamed.
            let has_left = |old: &Path| old == folder || identity_of(old).as_deref() != Some(identity);
            record.identity.as_deref() == Some(identity)
                && record.folder.as_ref().is_some_and(|old| has_left(old.as_ref()))
        };
        let places = Survey::of(self.host)?.known.into_iter().filter(was_here).map(|(place, _)| place);
        Ok(places.max_by_key(|place| place.folder.metadata().and_then(|metadata| metadata.modified()).ok()))
    }

    /// The place that holds the notes of `place`. `None` for a link to a memory that was deleted.
    pub(crate) fn follow(&self, place: Place) -> Result<Option<Place>> {
        match place.record()?.and_then(|record| record.linked_to) {
            Some(id) => self.by_id(&id),
            None => Ok(Some(place)),
        }
    }

    /// Frees the place of a folder whose linked memory was deleted, so that it can have its own again.
    pub(super) fn undo_dead_link(&self, place: &Place) -> Result<()> {
        let _lock = self.lock()?;
        match place.record()? {
            Some(_) if self.follow(place.clone())?.is_some() => Ok(()),
            Some(mut record) if place.vault().exists() => {
                record.linked_to = None;
                place.write_record(&record)
            }
            Some(_) => discard(&place.folder, &self.host.memories()),
            None => Ok(()),
        }
    }

    pub(super) fn by_id(&self, id: &str) -> Result<Option<Place>> {
        let survey = Survey::of(self.host)?;
        if let Some(index) = end_of_links(&survey.known, id) {
            return Ok(Some(survey.known[index].0.clone()));
        }
        // It may be one that cannot be reached or read, and then the link must not pass for a dead one.
        match survey.whole()?.unread.first() {
            Some(unread) => {
                unread.record()?;
                let folder = unread.folder.display();
                let message = format!(
                    "this folder is linked to a memory that cannot be found, and {folder} has a damaged record; run `bookie doctor --fix` in the folder that it belongs to"
                );
                Err(Error::new(ErrorCode::InvalidState, message))
            }
            None => Ok(None),
        }
    }
}

/// Where in `all` the memory is that `id` leads to.
pub(super) fn end_of_links(all: &[(Place, OwnerRecord)], id: &str) -> Option<usize> {
    let find = |id: &str| all.iter().position(|(_, record)| record.id == id);
    let steps = std::iter::successors(find(id), |&at| find(all[at].1.linked_to.as_ref()?));
    steps.take(all.len()).find(|&at| all[at].1.linked_to.is_none())
}

/// The sibling that the folder of `place` has become, when another folder has taken its path.
fn renamed_to(place: &Place, folder: &Path, identity: &str) -> Result<Option<std::path::PathBuf>> {
    let Some(former) = place.record()?.and_then(|record| record.identity).filter(|former| former != identity) else {
        return Ok(None);
    };
    let siblings = folder.parent().and_then(|parent| parent.read_dir().ok()).into_iter().flatten().flatten();
    Ok(siblings.map(|entry| entry.path()).find(|sibling| identity_of(sibling).as_ref() == Some(&former)))
}
