//! Which memories are synced. Each takes part only once its owner has said so.

use std::path::{Path, PathBuf};

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::machine::{self, Machine};
use super::{SyncRequest, name};
use crate::error::{During, Error, Result};
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::memory::Memory;
use crate::memory::enrolment::{Enrolment, SyncPlace};
use crate::memory::list::summaries;
use crate::memory::note::one_line;
use crate::memory::owner::Owner;
use crate::memory::related::is_project_folder;
use crate::memory::survey::Survey;
use crate::store::publish;
use crate::store::worktree::Worktree;

const MAX_NAME_BYTES: usize = 1_024;

/// Where to sync.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct EnrolRequest {
    /// A folder that each machine has a copy of. It is made if its parent exists. Default: where this memory, or else the
    /// root memory, is synced already.
    pub folder: Option<PathBuf>,
    /// What to match this memory by, in place of its repository's `origin` or its path.
    pub name: Option<String>,
    /// Enrols every memory of the home, but for those that were taken out.
    #[serde(default)]
    pub all: bool,
    /// Says what would leave the machine, and changes nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// A memory that joins, and what will leave the machine with it. Its journal and its `MEMORY.md` do too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EnrolledMemory {
    /// What it is matched by. The root memory's is `global`.
    pub name: String,
    /// How many notes leave, earlier versions and forgotten ones included.
    pub notes: usize,
    /// How many `local` and `private` notes stay.
    pub kept_back: usize,
}

/// The outcome of an enrolment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Enrolled {
    /// The folder, or the Git address without its password.
    pub place: String,
    /// Without those that were synced there already.
    pub memories: Vec<EnrolledMemory>,
}

/// The memories that were taken out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Unenrolled {
    /// What each was matched by.
    pub names: Vec<String>,
}

impl Memory {
    /// Has this memory and the global notes [synced](Self::sync) through a folder. Call it only for what a person chose,
    /// and show them a dry run first: whoever can read the folder can read the notes. Nothing is sent yet.
    ///
    /// # Errors
    /// `invalid-input` without a folder, and `io` when it cannot be made.
    pub fn enrol(&self, request: EnrolRequest) -> Result<Enrolled> {
        self.enrol_by(request, None, None)
    }

    /// As the command does it, which may give a Git address.
    pub(crate) fn enrol_by(
        &self,
        request: EnrolRequest,
        remote: Option<&str>,
        command: Option<PathBuf>,
    ) -> Result<Enrolled> {
        let EnrolRequest { folder, name, all, dry_run } = request;
        let name = name.map(|name| one_line(&name));
        if name
            .as_ref()
            .is_some_and(|name| all || !(1..=MAX_NAME_BYTES).contains(&name.len()) || *name == name::of(&Owner::Root))
        {
            return Err(Error::input(format!(
                "a name is for one memory, has 1 to {MAX_NAME_BYTES} bytes, and is not `global`"
            )));
        }
        let place_of = |memory: &Self| memory.enrolment().map(|it| it.filter(|it| it.is_on).map(|it| it.place));
        let (own, of_root) = (place_of(self)?, self.root().as_ref().map_or(Ok(None), place_of)?);
        let given = remote.map(checked_remote).or(folder.map(checked_folder)).transpose()?;
        let place = given.clone().or(own.clone()).or(of_root.clone());
        let place = place.ok_or_else(|| {
            Error::input("nothing is synced yet; say where, as with `bookie sync --remote URL` or `--folder PATH`")
        })?;

        let mut joining = Vec::new();
        // Global notes have one place, and leave it only with the last memory there.
        let root = if all { Some(self.home_root()) } else { self.root() };
        let is_last =
            || self.places_in_use().map(|places| places.iter().filter(|&it| Some(it) == of_root.as_ref()).count() == 1);
        let moves_root =
            of_root.is_none() || (given.is_some() && (all || (of_root == own && (own == given || is_last()?))));
        for memory in
            root.filter(|_| moves_root).into_iter().chain(if all { self.all_in_home()? } else { vec![self.clone()] })
        {
            let (old, is_root) = (memory.enrolment()?, matches!(memory.owner(), Owner::Root));
            if all && !is_root && old.as_ref().is_some_and(|old| !old.is_on || given.is_none()) {
                continue;
            }
            let chosen = name.clone().filter(|_| !is_root).or(old.as_ref().map(|old| old.name.clone()));
            let name = chosen.map_or_else(|| memory.name_for_sync(), Ok)?;
            memory.refuse_unfit(&place)?;
            let is_new = old.as_ref().is_none_or(|old| (old.is_on, &old.place, &old.name) != (true, &place, &name));
            let command = command.clone().or(old.and_then(|old| old.command));
            joining.push((memory, Enrolment { name, place: place.clone(), command, is_on: true }, is_new));
        }
        if let (SyncPlace::Folder(folder), false) = (&place, dry_run) {
            let subfolder = folder.join(Machine::this(self.host())?.name);
            publish::create_root(&subfolder, true).during("create", subfolder)?;
        }
        let mut memories = Vec::new();
        for (memory, enrolment, is_new) in joining {
            memories.extend(is_new.then(|| memory.what_leaves(&enrolment.name)).transpose()?);
            (!dry_run).then(|| memory.write_enrolment(&enrolment)).transpose()?;
        }
        if !dry_run && !memories.is_empty() {
            self.remove_unused_clones()?;
        }
        Ok(Enrolled { place: place.shown(), memories })
    }

    /// Stops syncing this memory, and the global notes with the last one. What was sent stays where it is.
    pub fn unenrol(&self, request: SyncRequest) -> Result<Unenrolled> {
        let mut names = Vec::new();
        let mut take_out = |memory: &Self| {
            let Some(enrolment) = memory.enrolment()?.filter(|it| it.is_on) else { return Ok(()) };
            names.push(enrolment.name.clone());
            memory.write_enrolment(&Enrolment { is_on: false, ..enrolment })
        };
        let all = self.all_in_home()?;
        if request.all { all.iter().try_for_each(&mut take_out) } else { take_out(self) }?;
        if !all.iter().any(|memory| memory.root().is_some() && memory.sync_status().is_ok_and(|it| it.is_some())) {
            take_out(&self.home_root())?;
        }
        self.remove_unused_clones().map(|()| Unenrolled { names })
    }

    /// One for each memory that is synced, the root memory aside.
    fn places_in_use(&self) -> Result<Vec<SyncPlace>> {
        let enrolments = self.all_in_home()?.into_iter().filter_map(|memory| memory.enrolment().ok()?);
        Ok(enrolments.filter(|it| it.is_on).map(|it| it.place).collect())
    }

    fn remove_unused_clones(&self) -> Result<()> {
        let of_root = self.home_root().enrolment()?.filter(|it| it.is_on).map(|it| it.place);
        let places = self.places_in_use()?.into_iter().chain(of_root);
        let remotes =
            places.filter_map(|place| if let SyncPlace::Remote(remote) = place { Some(remote) } else { None });
        machine::remove_clones_but(&Vec::from_iter(remotes), self.host());
        Ok(())
    }

    pub(super) fn home_root(&self) -> Self {
        self.root().unwrap_or_else(|| Self::of(Owner::Root, self.host().clone()).with_cancel(&self.cancel))
    }

    /// Without the root memory, and those whose folder has gone.
    pub(super) fn all_in_home(&self) -> Result<Vec<Self>> {
        let owners =
            summaries(&Survey::of(self.host())?, self.host()).into_iter().filter(|it| !it.orphaned).filter_map(|it| {
                let folder =
                    it.folder.into_iter().chain(it.linked_folders).map(PathBuf::from).find(|folder| folder.is_dir());
                folder.map(Owner::Folder).or(it.key.map(Owner::Key))
            });
        Ok(owners.map(|owner| Self::of(owner, self.host().clone()).with_cancel(&self.cancel)).collect())
    }

    /// A linked folder goes by the one whose memory it uses.
    fn name_for_sync(&self) -> Result<String> {
        let recorded = self.vault()?.and_then(|_| self.place().record().ok()??.folder).map(PathBuf::from);
        Ok(name::of(&recorded.filter(|folder| folder.is_dir()).map_or_else(|| self.owner(), Owner::Folder)))
    }

    fn refuse_unfit(&self, place: &SyncPlace) -> Result<()> {
        let worktree = self.owner().path().and_then(Worktree::around);
        let cause = match (place, &worktree) {
            (SyncPlace::Remote(remote), Some(worktree)) => {
                let own = [name::origin_of(worktree), Some(name::normalised(".", &worktree.top))];
                own.contains(&Some(name::normalised(remote, &worktree.top)))
                    .then_some("is a project's own repository, which others read")
            }
            (SyncPlace::Folder(folder), _) => {
                let real = |path: &Path| Owner::former_folder(path).ok()?.path().map(Path::to_owned);
                let is_in =
                    |outer: &Path| real(folder).zip(real(outer)).is_some_and(|(inner, outer)| inner.starts_with(outer));
                let top = worktree.map(|it| it.top).filter(|top| is_project_folder(top));
                (is_in(&self.host().home) || top.is_some_and(|top| is_in(&top)))
                    .then_some("is inside the project's repository or Bookie's home")
            }
            _ => None,
        };
        cause.map_or(Ok(()), |cause| {
            Err(Error::input(format!("{} {cause}; choose a private place that is for your notes alone", place.shown())))
        })
    }

    fn what_leaves(&self, name: &str) -> Result<EnrolledMemory> {
        let mut leaving = EnrolledMemory { name: name.to_owned(), notes: 0, kept_back: 0 };
        if let Some(vault) = self.vault()? {
            let view = vault.view()?;
            for (doc, _) in
                view.catalog().select(|facets, _| facets.kind != RecordType::Project && !facets.role.is_page())
            {
                let stays = Sensitivity::named(doc.facets.class.as_deref()) != Sensitivity::Internal;
                *(if stays { &mut leaving.kept_back } else { &mut leaving.notes }) += 1;
            }
        }
        Ok(leaving)
    }
}

fn checked_folder(folder: PathBuf) -> Result<SyncPlace> {
    let whole = std::path::absolute(&folder).during("resolve", &folder)?;
    // A mistyped path, or a disk that is not mounted, must not pass for an empty shared folder.
    match whole.parent().is_some_and(|parent| parent.is_dir()) && !whole.is_file() {
        true => Ok(SyncPlace::Folder(whole.components().collect())),
        false => Err(Error::input(format!("{} is no folder and cannot be made; check the path", whole.display()))),
    }
}

fn checked_remote(address: &str) -> Result<SyncPlace> {
    let address = address.trim();
    if address.is_empty() || address.starts_with('-') || address.contains(char::is_control) {
        return Err(Error::input("the remote is no Git address; write it like git@host:you/notes.git"));
    }
    // Git runs in another folder.
    let is_path = address.split_once(':').is_none_or(|(host, _)| host.contains('/'));
    let whole = is_path.then(|| std::path::absolute(address).during("resolve", address)).transpose()?;
    Ok(SyncPlace::Remote(whole.map_or_else(|| address.to_owned(), |path| path.to_string_lossy().into_owned())))
}
