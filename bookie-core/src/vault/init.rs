//! Starts a vault.

use std::path::PathBuf;

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Vault;
use super::scaffold::NewVault;
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::{path, secrets};
use crate::host::Host;
use crate::store::publish;

const MAX_TITLE_BYTES: usize = 1_024;

/// Where to start a vault.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct InitOptions {
    /// The vault's folder. It is created if need be.
    #[setters(skip)]
    pub root: PathBuf,
    /// The title of the vault and of its first Project. Default: the folder's name.
    pub title: Option<String>,
    /// Where Bookie keeps its own files. Default: `BOOKIE_HOME`, else the platform's data folder.
    pub home: Option<PathBuf>,
    /// An IANA name or an offset. Default: the system's zone.
    pub time_zone: Option<String>,
    /// Holds the clock at this time, for tests and simulations.
    pub now: Option<String>,
}

impl InitOptions {
    /// A vault at `root`, with every default.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), title: None, home: None, time_zone: None, now: None }
    }
}

impl Vault {
    /// Writes a manifest, an index and one Project, and opens the vault. If that is interrupted, the same call
    /// finishes it.
    ///
    /// ```
    /// use bookie_core::{InitOptions, Vault};
    ///
    /// # let (folder, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
    /// let vault = Vault::init(InitOptions::new(folder.path().join("team")).title("Events").home(home.path()))?;
    /// assert!(vault.root().join("bookie.yaml").is_file());
    /// assert!(vault.root().join("projects/events/project.md").is_file());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// `conflict` when the folder has a vault, or other files under those names; none is ever replaced.
    pub fn init(options: InitOptions) -> Result<Self> {
        let host = Host::new(options.home.as_deref(), options.time_zone.as_deref(), options.now.as_deref())?;
        let folder = dunce::canonicalize(&options.root)
            .or_else(|_| std::path::absolute(&options.root))
            .during("resolve", &options.root)?;
        let title =
            options.title.unwrap_or_else(|| folder.file_name().unwrap_or_default().to_string_lossy().into_owned());
        if title.trim().is_empty() || title.len() > MAX_TITLE_BYTES {
            return Err(Error::input(format!("the title must have from 1 to {MAX_TITLE_BYTES} bytes")));
        }
        secrets::refuse("title", &title)?;
        // ASCII, so that the index can link to it without escapes.
        let slug = path::name_from(&title).filter(|slug| slug.is_ascii());
        let project_path = format!("/projects/{}/project.md", slug.as_deref().unwrap_or("main"));

        let root = publish::create_root(&folder, false).during("create", &folder)?;
        let vault = NewVault {
            title: title.trim(),
            project_path: &project_path,
            classes: ["public", "internal", "private"],
            now: host.now(),
        };
        if let Some(taken) = vault.obstacle(&root) {
            return Err(Error::new(
                ErrorCode::Conflict,
                format!("{} exists already; choose another folder", root.absolute(taken).display()),
            ));
        }
        vault.write(&root).during("start a vault in", &folder)?;
        Self::at(&folder, host)
    }
}
