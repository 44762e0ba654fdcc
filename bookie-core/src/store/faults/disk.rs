//! A disk that keeps only what was synced: a file's bytes once that file was, and a name once its folder was.
//!
//! It learns of syncs from the calling thread alone, and reads everything else from the real files.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::File;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cap_std::fs::{Dir, MetadataExt as _};

use super::image::{Content, Id, Image, WRITTEN};
use crate::store::step::Step;

/// The scratch folder.
const TOP: Id = 0;

#[derive(Clone)]
struct Child {
    name: String,
    id: Id,
    is_folder: bool,
}

#[derive(Clone, Default)]
struct Synced {
    names: HashMap<Id, Rc<Vec<Child>>>,
    bytes: HashMap<Id, Content>,
}

/// The files as a process sees them, and how much of that is on the disk.
#[derive(Clone)]
pub(super) struct Moment {
    pub live: Image,
    synced: Synced,
}

impl Moment {
    /// The folder as it is now, after the system has had time to write all of it back.
    pub(super) fn at_rest(folder: &Path) -> Self {
        let (live, mut synced) = (Image::of(folder), Synced::default());
        for (path, &(id, ref content)) in &live.0 {
            let (parent, name) = path.rsplit_once('/').map_or((TOP, &**path), |(up, name)| (live.0[up].0, name));
            let child = Child { name: name.to_owned(), id, is_folder: *content == Content::Folder };
            Rc::make_mut(synced.names.entry(parent).or_default()).push(child);
            synced.bytes.insert(id, content.clone());
        }
        Self { live, synced }
    }

    /// What a power cut can leave.
    pub(super) fn cuts(&self) -> [(&'static str, Image); 2] {
        [("only what was synced", self.synced_names()), ("every name, but only synced bytes", self.live_names())]
    }

    fn entry(&self, id: Id, is_folder: bool) -> (Id, Content) {
        (id, if is_folder { Content::Folder } else { self.synced.bytes.get(&id).cloned().unwrap_or(Content::Blank) })
    }

    fn synced_names(&self) -> Image {
        let (mut image, mut pending) = (Image::default(), vec![(String::new(), TOP)]);
        while let Some((prefix, folder)) = pending.pop() {
            for child in self.synced.names.get(&folder).into_iter().flat_map(|children| children.iter()) {
                let path = format!("{prefix}{}", child.name);
                pending.extend(child.is_folder.then(|| (format!("{path}/"), child.id)));
                image.0.insert(path, self.entry(child.id, child.is_folder));
            }
        }
        image
    }

    fn live_names(&self) -> Image {
        let entries = self.live.0.iter();
        Image(entries.map(|(path, (id, it))| (path.clone(), self.entry(*id, *it == Content::Folder))).collect())
    }
}

struct State {
    folder: PathBuf,
    /// For the inodes that were made by restoring an image.
    ids: HashMap<u64, Id>,
    synced: Synced,
    /// `Some` while each step is noted.
    steps: Option<Vec<(Step, Moment)>>,
}

impl State {
    fn id(&self, inode: u64) -> Id {
        self.ids.get(&inode).copied().unwrap_or(inode)
    }

    fn now(&self) -> Moment {
        let mut live = Image::of(&self.folder);
        live.0.values_mut().for_each(|(id, _)| *id = self.id(*id));
        Moment { live, synced: self.synced.clone() }
    }
}

thread_local!(static STATE: RefCell<Option<State>> = const { RefCell::new(None) });

/// Follows this thread's syncs until it is dropped.
pub(super) struct Disk(());

impl Disk {
    /// Puts the files of `moment` in `folder`, as a process that was killed then would leave them.
    pub(super) fn resume(moment: &Moment, folder: &Path) -> Self {
        let mut ids = moment.live.restore(folder);
        ids.insert(folder.metadata().unwrap().ino(), TOP);
        STATE.set(Some(State { folder: folder.to_owned(), ids, synced: moment.synced.clone(), steps: None }));
        Self(())
    }

    pub(super) fn now(&self) -> Moment {
        STATE.with_borrow(|state| state.as_ref().unwrap().now())
    }

    /// Runs `work`, and returns the moment before each of its write steps.
    pub(super) fn steps_of(&self, work: impl FnOnce()) -> Vec<(Step, Moment)> {
        STATE.with_borrow_mut(|state| state.as_mut().unwrap().steps = Some(Vec::new()));
        work();
        STATE.with_borrow_mut(|state| state.as_mut().unwrap().steps.take().unwrap())
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        STATE.set(None);
    }
}

pub(crate) fn before(step: Step) {
    #[cfg(target_os = "linux")]
    if step == Step::Watch {
        return;
    }
    STATE.with_borrow_mut(|state| {
        if let Some(state) = state.as_mut().filter(|state| state.steps.is_some()) {
            let moment = state.now();
            state.steps.get_or_insert_default().push((step, moment));
        }
    });
}

/// `file`, which may be a folder, has just been synced.
pub(crate) fn synced(file: &File) {
    STATE.with_borrow_mut(|state| {
        let Some(state) = state else { return };
        let metadata = file.metadata().unwrap();
        let id = state.id(metadata.ino());
        if !metadata.is_dir() {
            let mut bytes = vec![0; metadata.len() as usize];
            file.read_exact_at(&mut bytes, 0).unwrap();
            state.synced.bytes.insert(id, Content::File(bytes.into()));
            return;
        }
        let entries = Dir::from_std_file(file.try_clone().unwrap()).entries().unwrap();
        // Above the scratch folder, other tests' entries come and go.
        let children = entries.flatten().filter_map(|entry| {
            let (name, metadata) = (entry.file_name().into_string().ok()?, entry.metadata().ok()?);
            let child = Child { name, id: state.id(metadata.ino()), is_folder: metadata.is_dir() };
            (id != TOP || WRITTEN.contains(&child.name.as_str())).then_some(child)
        });
        let children = Rc::new(children.collect());
        state.synced.names.insert(id, children);
    });
}

/// The bytes of every file have just been synced.
pub(crate) fn synced_files() {
    STATE.with_borrow_mut(|state| {
        let Some(state) = state else { return };
        let files = state.now().live.0.into_values().filter(|(_, content)| *content != Content::Folder);
        state.synced.bytes.extend(files);
    });
}
