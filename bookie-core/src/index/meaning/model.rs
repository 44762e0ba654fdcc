//! The model that the owner has turned on for a home, which runs in this process.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::calibration::{UNRELATED_TEXTS, calibrated};
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::vector::{Calibration, ModelId, Vector};
use crate::store::root::Stat;
use crate::store::{parallel, publish, state_file};

const FILE: &str = "/meaning.json";

/// A process that serves many folders loads the model once. A failure is kept too, until the files change.
static LOADED: Mutex<Option<(Setting, Result<Arc<Model>>)>> = Mutex::new(None);

#[derive(Serialize, Deserialize)]
struct Stored {
    model: Option<Setting>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setting {
    /// From the home, if it is in it, so that the home can be moved.
    folder: PathBuf,
    /// A hash of the model's files.
    #[serde(with = "hex::serde")]
    digest: [u8; 8],
    /// While the files have this stamp, they are not hashed again.
    #[serde(with = "hex::serde")]
    stamp: [u8; 8],
    #[serde(flatten)]
    calibration: Calibration,
}

impl Setting {
    pub(crate) fn read(home: &Path) -> Result<Option<Self>> {
        let file = home.join(&FILE[1..]);
        let damaged = || Error::new(ErrorCode::InvalidState, format!("{} is damaged", file.display()));
        if file.exists() { Ok(state_file::read::<Stored>(home, FILE)?.ok_or_else(damaged)?.model) } else { Ok(None) }
    }

    /// Returns the setting that was there, unless it was damaged.
    pub(crate) fn replace(home: &Path, model: Option<Self>) -> Result<Option<Self>> {
        let before = state_file::read::<Stored>(home, FILE)?;
        if model.is_some() || home.join(&FILE[1..]).exists() {
            publish::create_root(home, true).during("create", home)?;
            state_file::replace(home, FILE, &Stored { model })?;
        }
        Ok(before.and_then(|stored| stored.model))
    }

    /// For the model that is in `folder` now, if it runs.
    pub(crate) fn of(home: &Path, folder: &Path) -> Result<Self> {
        let folder = std::path::absolute(folder).during("resolve", folder)?;
        let files = runtime::files(&folder)?;
        let (stamp, digest) = (stamp_of(&files)?, digest_of(&files)?);
        let embed = runtime::load(&folder)?;
        let vectors = UNRELATED_TEXTS.iter().map(|text| Vector::new(&embed(text)?)).collect::<Result<Vec<_>>>()?;
        let folder = folder.strip_prefix(home).unwrap_or(&folder).to_owned();
        Ok(Self { folder, digest, stamp, calibration: calibrated(&vectors) })
    }

    pub(crate) fn folder(&self, home: &Path) -> PathBuf {
        home.join(&self.folder)
    }

    pub(crate) fn id(&self) -> ModelId {
        ModelId(u64::from_be_bytes(self.digest))
    }

    pub(crate) fn load(&self, home: &Path) -> Result<Arc<Model>> {
        let folder = self.folder(home);
        let files = runtime::files(&folder)?;
        let now = Self { folder, stamp: stamp_of(&files)?, ..*self };
        let load = || {
            if now.stamp != self.stamp && digest_of(&files)? != self.digest {
                let cause = format!("the files in {} are damaged, or are another model's", now.folder.display());
                return Err(Error::new(ErrorCode::InvalidState, cause));
            }
            Ok(Arc::new(Model {
                id: self.id(),
                calibration: self.calibration,
                embed: runtime::load(&now.folder)?,
                last: Mutex::default(),
            }))
        };
        let mut loaded = LOADED.lock();
        loaded.take_if(|(setting, _)| *setting != now);
        loaded.get_or_insert_with(|| (now.clone(), load())).1.clone()
    }
}

type Embed = Box<dyn Fn(&str) -> Result<Vec<f32>> + Send + Sync>;

pub(crate) struct Model {
    pub id: ModelId,
    pub calibration: Calibration,
    embed: Embed,
    /// By a hash of its text. A save asks for the same one twice: to find similar notes, and to store it.
    last: Mutex<Option<(u128, Vector)>>,
}

impl Model {
    /// `None` when none is turned on, and when it cannot be used.
    pub(crate) fn of(home: &Path) -> Option<Arc<Self>> {
        Setting::read(home).ok()??.load(home).ok()
    }

    /// Runs `work`, and meanwhile loads the home's model if this process has not yet.
    pub(crate) fn loading_beside<T>(home: &Path, work: impl FnOnce() -> T) -> T {
        let is_due =
            LOADED.try_lock().is_some_and(|loaded| loaded.is_none()) && matches!(Setting::read(home), Ok(Some(_)));
        if is_due { parallel::beside(work, || drop(Self::of(home))).0 } else { work() }
    }

    pub(crate) fn embed(&self, text: &str) -> Result<Vector> {
        let hash = xxh3_128(text.as_bytes());
        if let Some((_, vector)) = self.last.lock().take_if(|last| last.0 == hash) {
            return Ok(vector);
        }
        let vector = Vector::new(&(self.embed)(text)?)?;
        *self.last.lock() = Some((hash, vector.clone()));
        Ok(vector)
    }
}

fn stamp_of(files: &[PathBuf]) -> Result<[u8; 8]> {
    let mut hasher = Xxh3::new();
    for file in files {
        let opened = cap_std::fs::File::open_ambient(file, cap_std::ambient_authority());
        hasher
            .update(&Stat::of(&opened.and_then(|opened| opened.metadata()).during("read", file)?).stamp.to_le_bytes());
    }
    Ok(hasher.digest().to_be_bytes())
}

fn digest_of(files: &[PathBuf]) -> Result<[u8; 8]> {
    let mut hasher = Xxh3::new();
    for file in files {
        std::fs::File::open(file)
            .and_then(|mut opened| std::io::copy(&mut opened, &mut hasher))
            .during("read", file)?;
    }
    Ok(hasher.digest().to_be_bytes())
}

#[cfg(feature = "meaning")]
mod runtime {
    use super::{Embed, Error, ErrorCode, Path, PathBuf, Result};

    fn unusable(cause: bookie_embed::Error) -> Error {
        Error::new(ErrorCode::InvalidState, format!("the model cannot be used: {cause}"))
    }

    pub(super) fn files(folder: &Path) -> Result<Vec<PathBuf>> {
        bookie_embed::files(folder).map_err(unusable)
    }

    pub(super) fn load(folder: &Path) -> Result<Embed> {
        let model = bookie_embed::Model::load(folder).map_err(unusable)?;
        Ok(Box::new(move |text| model.embed(text).map_err(unusable)))
    }
}

#[cfg(not(feature = "meaning"))]
mod runtime {
    use super::{Embed, Error, ErrorCode, Path, PathBuf, Result};

    fn left_out() -> Error {
        Error::new(ErrorCode::InvalidState, "this build of Bookie runs no model; it lacks the cargo feature `meaning`")
    }

    pub(super) fn files(_: &Path) -> Result<Vec<PathBuf>> {
        Err(left_out())
    }

    pub(super) fn load(_: &Path) -> Result<Embed> {
        Err(left_out())
    }
}
