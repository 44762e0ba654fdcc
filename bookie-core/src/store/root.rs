//! Reading below a root without ever leaving it or following a link.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, File, Metadata, OpenOptions};
use sha2::{Digest as _, Sha256};
use xxhash_rust::xxh3::xxh3_64;

use super::platform::{self, Inode};
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};
use crate::format::digest::Digest;
use crate::format::{concept, path};

/// The coarsest file clocks tick every two seconds.
const CLOCK_TICK: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EntryKind {
    File,
    Folder,
    /// A symlink, a special file, or a hard link where the root is not Bookie's own.
    Unsafe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stat {
    pub kind: EntryKind,
    pub size: u64,
    /// Differs after any change to the file, provided that the file [`is_settled`](Contents::is_settled).
    pub stamp: u64,
}

impl Stat {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let inode = platform::inode(metadata);
        let kind = if metadata.is_dir() {
            EntryKind::Folder
        } else if metadata.is_file() && inode.links <= 1 {
            EntryKind::File
        } else {
            EntryKind::Unsafe
        };
        Self { kind, size: metadata.len(), stamp: stamp_of(&inode, metadata.len()) }
    }
}

pub(crate) struct Contents {
    pub bytes: Vec<u8>,
    pub stamp: u64,
    /// False when the file changed so recently that a further change could leave its stamp as it is.
    pub is_settled: bool,
}

#[derive(Debug)]
pub(crate) enum ReadFailure {
    Missing,
    Unsafe,
    TooLarge(usize),
    /// It is not the file that was listed a moment ago.
    Changed,
    Io(io::Error),
}

impl ReadFailure {
    pub(crate) fn diagnostic(&self, file: &str) -> Diagnostic {
        let unreadable = || Diagnostic::new(DiagnosticCode::VaultIo, file);
        match self {
            Self::Missing => unreadable().because("It went away during the scan.").incomplete(),
            Self::Changed => unreadable().because("It changed during the scan.").incomplete(),
            Self::Unsafe => unreadable().because("It is a symlink, a hard link or a special file."),
            Self::TooLarge(limit) => concept::too_large(file, *limit),
            Self::Io(cause) => unreadable().because(format!("The system says: {cause}.")).incomplete(),
        }
    }
}

impl From<io::Error> for ReadFailure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Io(error),
        }
    }
}

/// An open folder. It is held for one call only, so that idle handles use no file descriptors.
#[derive(Debug)]
pub(crate) struct Root {
    path: PathBuf,
    dir: Dir,
    /// Whether it is Bookie's own. New files and folders are then for the owner alone, and a file may have other hard
    /// links, as backup tools make them: nobody else puts files here, and none is ever written in place.
    pub is_private: bool,
}

impl Root {
    pub(crate) fn open(path: &Path, is_private: bool) -> io::Result<Self> {
        Ok(Self { path: path.to_owned(), dir: platform::open_root(path)?, is_private })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn absolute(&self, path: &str) -> PathBuf {
        below(&self.path, path)
    }

    pub(crate) fn identity(&self) -> io::Result<(u64, u64)> {
        Ok(platform::identity(&self.dir.dir_metadata()?))
    }

    pub(crate) fn folder(&self, folder: &str) -> io::Result<Dir> {
        let below = Some(folder.trim_start_matches('/')).filter(|below| !below.is_empty() && !below.contains(".."));
        if let Some(dir) = below.and_then(|below| platform::open_folder_at_once(&self.dir, below)) {
            return Ok(dir);
        }
        // One segment at a time, because no-follow covers only the last one of a path.
        let mut names = folder.split('/').filter(|name| !name.is_empty());
        let first = names.next().map_or_else(|| self.dir.try_clone(), |name| self.dir.open_dir_nofollow(name))?;
        names.try_fold(first, |dir, name| dir.open_dir_nofollow(name))
    }

    pub(crate) fn stat(&self, file: &str) -> io::Result<Stat> {
        let metadata = match path::split(file) {
            ("", name) => self.dir.symlink_metadata(name),
            (folder, name) => self.folder(folder)?.symlink_metadata(name),
        };
        Ok(self.stat_of(&metadata?))
    }

    /// The stamp of what is at `path`, if any change since `time` has altered it. To take one system call, it follows links on the way.
    pub(crate) fn settled_stamp(&self, path: &str, time: SystemTime) -> Option<u64> {
        let (inode, size) = platform::inode_at(&self.dir, path).ok()?;
        was_settled_at(time, &inode).then(|| stamp_of(&inode, size))
    }

    pub(crate) fn stat_of(&self, metadata: &Metadata) -> Stat {
        let stat = Stat::of(metadata);
        if self.is_private && metadata.is_file() { Stat { kind: EntryKind::File, ..stat } } else { stat }
    }

    /// The names directly below the root that pass `is_wanted`, as sorted paths.
    pub(crate) fn children(&self, is_wanted: impl Fn(&str) -> bool) -> io::Result<Vec<String>> {
        let mut paths = self.children_of("", is_wanted)?;
        paths.sort();
        Ok(paths)
    }

    /// Those below `folder`, in no particular order.
    pub(crate) fn children_of(&self, folder: &str, is_wanted: impl Fn(&str) -> bool) -> io::Result<Vec<String>> {
        let mut paths = Vec::new();
        for entry in self.folder(folder)?.entries()? {
            let name = entry?.file_name();
            paths.extend(name.to_str().filter(|name| is_wanted(name)).map(|name| format!("{folder}/{name}")));
        }
        Ok(paths)
    }

    /// `wanted`, or the first numbered variant of it that no entry has.
    pub(crate) fn free_path(&self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{}-{number}.md", wanted.trim_end_matches(".md")));
        [wanted.to_owned()].into_iter().chain(numbered).find(|path| self.stat(path).is_err()).unwrap_or_default()
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader { root: self, last_folder: None }
    }

    pub(crate) fn read(&self, file: &str, max_bytes: usize) -> Result<Contents, ReadFailure> {
        self.reader().read(file, max_bytes)
    }
}

/// `path` is as in a vault. The result has the system's own separators.
pub(crate) fn below(folder: &Path, path: &str) -> PathBuf {
    folder.join(path.trim_start_matches('/').replace('/', std::path::MAIN_SEPARATOR_STR))
}

/// Reads many files, keeping the last one's folder open for its siblings.
pub(crate) struct Reader<'a> {
    root: &'a Root,
    last_folder: Option<(String, Dir)>,
}

impl Reader<'_> {
    pub(crate) fn open(&mut self, file: &str) -> Result<(File, Metadata), ReadFailure> {
        let below = Some(file.trim_start_matches('/')).filter(|below| !below.contains(".."));
        if let Some(opened) = below.and_then(|below| platform::open_file_at_once(&self.root.dir, below))
            && let Some(metadata) = opened.metadata().ok().filter(|it| self.root.stat_of(it).kind == EntryKind::File)
        {
            return Ok((opened, metadata));
        }
        // This way also tells why a file cannot be opened.
        let (folder, name) = path::split(file);
        let dir = match &mut self.last_folder {
            Some((open, dir)) if open == folder => dir,
            last => &last.insert((folder.to_owned(), self.root.folder(folder)?)).1,
        };
        if self.root.is_private { open_any_file(dir, name.as_ref()) } else { open_regular(dir, name.as_ref()) }
    }

    pub(crate) fn read(&mut self, file: &str, max_bytes: usize) -> Result<Contents, ReadFailure> {
        let (file, metadata) = self.open(file)?;
        read_opened(&file, &metadata, max_bytes)
    }
}

/// Opens without following a link or blocking on a FIFO.
fn open_regular(dir: &Dir, name: &Path) -> Result<(File, Metadata), ReadFailure> {
    open_unless(dir, name, |metadata| Stat::of(metadata).kind != EntryKind::File)
}

/// As [`open_regular`], but it may have other hard links.
pub(crate) fn open_any_file(dir: &Dir, name: &Path) -> Result<(File, Metadata), ReadFailure> {
    open_unless(dir, name, |metadata| !metadata.is_file())
}

/// As [`open_any_file`], and for writing if that is allowed, because NFS gives an exclusive OS lock on no other file.
pub(super) fn open_to_lock(dir: &Dir, name: &Path) -> Result<(File, Metadata), ReadFailure> {
    let readable = open_any_file(dir, name)?;
    let writable =
        dir.open_with(name, OpenOptions::new().read(true).write(true).follow(FollowSymlinks::No).nonblock(true));
    let writable = writable.and_then(|file| file.metadata().map(|metadata| (file, metadata)));
    Ok(writable.ok().filter(|(_, metadata)| metadata.is_file()).unwrap_or(readable))
}

/// A file that the caller names, outside any vault. Only its last segment must not be a symlink.
pub(crate) fn open_outside(path: &Path) -> Result<(File, Metadata), ReadFailure> {
    let path = std::path::absolute(path)?;
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(ReadFailure::Unsafe)?;
    open_any_file(&Dir::open_ambient_dir(folder, cap_std::ambient_authority())?, name.as_ref())
}

/// The bytes of such a file, if it has one link and does not change while it is read.
pub(crate) fn read_outside(path: &Path, max_bytes: usize) -> Result<Vec<u8>, ReadFailure> {
    let (file, metadata) = open_outside(path)?;
    let contents = read_opened(&file, &metadata, max_bytes)?;
    match Stat::of(&file.metadata()?) {
        Stat { kind: EntryKind::File, stamp, .. } if stamp == contents.stamp => Ok(contents.bytes),
        Stat { kind: EntryKind::File, .. } => Err(ReadFailure::Changed),
        _ => Err(ReadFailure::Unsafe),
    }
}

/// The bytes of such a file, however many links it has.
pub(crate) fn read_any_file(path: &Path, max_bytes: usize) -> Result<Vec<u8>, ReadFailure> {
    let (file, metadata) = open_outside(path)?;
    Ok(read_opened(&file, &metadata, max_bytes)?.bytes)
}

fn open_unless(dir: &Dir, name: &Path, is_unsafe: fn(&Metadata) -> bool) -> Result<(File, Metadata), ReadFailure> {
    match dir.open_with(name, OpenOptions::new().read(true).follow(FollowSymlinks::No).nonblock(true)) {
        Ok(file) => {
            let metadata = file.metadata()?;
            if is_unsafe(&metadata) { Err(ReadFailure::Unsafe) } else { Ok((file, metadata)) }
        }
        Err(_) if dir.symlink_metadata(name).is_ok_and(|metadata| is_unsafe(&metadata)) => Err(ReadFailure::Unsafe),
        Err(error) => Err(error.into()),
    }
}

/// Hands `source` to `sink` a chunk at a time, and returns its digest and size.
pub(crate) fn stream(
    mut source: impl Read,
    max_bytes: u64,
    mut sink: impl FnMut(&[u8]) -> io::Result<()>,
) -> Result<(Digest, u64), ReadFailure> {
    let (mut hasher, mut size, mut buffer) = (Sha256::new(), 0, vec![0; 64 << 10]);
    loop {
        let chunk = match source.read(&mut buffer) {
            Ok(0) => return Ok((Digest(hasher.finalize().into()), size)),
            Ok(length) => &buffer[..length],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(ReadFailure::Io(error)),
        };
        size += chunk.len() as u64;
        if size > max_bytes {
            return Err(ReadFailure::TooLarge(max_bytes as usize));
        }
        hasher.update(chunk);
        sink(chunk).map_err(ReadFailure::Io)?;
    }
}

/// Whether any change after `time` gives the file another stamp.
fn was_settled_at(time: SystemTime, inode: &Inode) -> bool {
    time.duration_since(inode.changed()).is_ok_and(|age| age > CLOCK_TICK)
}

fn stamp_of(inode: &Inode, size: u64) -> u64 {
    xxh3_64([inode.number, size, inode.changed_nanos, inode.modified_nanos].map(u64::to_le_bytes).as_flattened())
}

pub(crate) fn read_opened(mut file: &File, metadata: &Metadata, max_bytes: usize) -> Result<Contents, ReadFailure> {
    if metadata.len() > max_bytes as u64 {
        return Err(ReadFailure::TooLarge(max_bytes));
    }
    let is_settled = was_settled_at(SystemTime::now(), &platform::inode(metadata));
    let mut bytes = vec![0; metadata.len() as usize + 1];
    let length = platform::patiently(|| file.read(&mut bytes)).unwrap_or_default();
    bytes.truncate(length);
    // Having asked for more than the file's size and got just that, it is at the end.
    if (length == 0 || length as u64 != metadata.len())
        && length + file.take((max_bytes as u64).saturating_add(1) - length as u64).read_to_end(&mut bytes)? > max_bytes
    {
        return Err(ReadFailure::TooLarge(max_bytes));
    }
    Ok(Contents { bytes, stamp: Stat::of(metadata).stamp, is_settled })
}
