//! Attaches a team's vault to a memory, and detaches it.

use std::path::{Path, PathBuf};

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Attachment;
use super::status::Team;
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::record::RecordType;
use crate::guard::audience::Audience;
use crate::memory::Memory;
use crate::memory::owner::Owner;
use crate::vault::view::View;

const MAX_ATTACHED: usize = 8;

/// The vault to attach.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct AttachRequest {
    /// The folder that holds `bookie.yaml`. A relative path starts at the memory's folder.
    #[setters(skip)]
    pub root: PathBuf,
    /// The UID or path of the Project whose records are recalled. Default: the vault's only one.
    pub project: Option<String>,
}

impl AttachRequest {
    /// The vault at `root`.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), project: None }
    }
}

/// The vault to detach.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DetachRequest {
    /// As for attaching. It may be gone.
    pub root: PathBuf,
}

impl DetachRequest {
    /// The vault at `root`.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }
}

impl Memory {
    /// Has searches and sessions of this memory recall one Project's `public` and `internal` records too, at once.
    /// Call it only for what the owner chose. Attaching the same vault again changes its Project.
    ///
    /// # Errors
    /// `not-found` or `invalid-vault` for the vault, `invalid-input` when it has several Projects and none is named,
    /// and `denied` for a link in the repository that leads out of it.
    pub fn attach(&self, AttachRequest { root, project }: AttachRequest) -> Result<Team> {
        self.vault()?;
        let given = self.given_path(&root)?;
        let vault = self.open_team(&given)?.with_cancel(&self.cancel);
        let top = self.project_top();
        let inside = top.as_ref().and_then(|top| vault.root().strip_prefix(top).ok());
        if let Some(link) = top.as_ref().filter(|_| inside.is_none()).and_then(|top| link_in(top, &given)) {
            let (link, real) = (link.display(), vault.root().display());
            let message = format!("{link} is a link that leads out of the project; if you mean {real}, attach that");
            return Err(Error::new(ErrorCode::Denied, message));
        }
        let mut view = vault.view()?;
        let project = project.map_or_else(|| only_project(&view), Ok)?;
        let attachment = Attachment {
            root: inside.map_or_else(|| vault.root().to_owned(), with_slashes),
            project: Audience::of_project(&mut view, &project, None)?.project,
            repository: inside.and_then(|_| self.repository()),
            vault_uid: view.manifest.vault_uid.clone(),
        };
        drop(view);
        self.change_record(|record| {
            record.attached.retain(|other| self.root_of(other) != vault.root() || !self.is_meant(other));
            record.attached.push(attachment.clone());
            if record.attached.len() > MAX_ATTACHED {
                return Err(Error::new(
                    ErrorCode::TooLarge,
                    format!("a memory has at most {MAX_ATTACHED} vaults attached; detach one first"),
                ));
            }
            Ok(())
        })?;
        Ok(self.team(&attachment))
    }

    /// Ends that at once, in open sessions too. No file of the vault changes, and what was forgotten in it stays so.
    ///
    /// # Errors
    /// `not-found` when it is not attached.
    pub fn detach(&self, DetachRequest { root }: DetachRequest) -> Result<()> {
        let attachment = self.attachment_at(&root)?;
        self.change_record(|record| {
            record.attached.retain(|other| other.id() != attachment.id());
            Ok(())
        })?;
        self.shared.teams.lock().remove(&attachment.id());
        Ok(())
    }

    /// By the path that was attached, or by any other that leads there.
    pub(super) fn attachment_at(&self, root: &Path) -> Result<Attachment> {
        let given = self.given_path(root)?;
        let real = Owner::former_folder(&given).ok().and_then(|owner| owner.path().map(Path::to_owned));
        let attachments = self.attachments()?;
        let is_at = |attachment: &&Attachment| [Some(&given), real.as_ref()].contains(&Some(&self.root_of(attachment)));
        let found = attachments.iter().find(is_at).or_else(|| attachments.iter().find(|it| it.root == root));
        found.cloned().ok_or_else(|| {
            let message = format!("{} is not attached; `bookie status` lists the vaults that are", root.display());
            Error::new(ErrorCode::NotFound, message)
        })
    }

    fn given_path(&self, root: &Path) -> Result<PathBuf> {
        std::path::absolute(self.shared.opened_for.path().unwrap_or(Path::new(".")).join(root)).during("resolve", root)
    }
}

/// The link among the project's own files that `path` goes through.
fn link_in<'a>(top: &Path, path: &'a Path) -> Option<&'a Path> {
    let is_inside = |folder: &Path| dunce::canonicalize(folder).is_ok_and(|real| real.starts_with(top));
    // A trailing slash would have the link followed.
    path.components().as_path().ancestors().find(|step| step.is_symlink() && step.parent().is_some_and(is_inside))
}

/// The same on every system.
fn with_slashes(relative: &Path) -> PathBuf {
    let names: Vec<_> = relative.iter().map(|name| name.to_string_lossy()).collect();
    if names.is_empty() { ".".into() } else { names.join("/").into() }
}

fn only_project(view: &View) -> Result<String> {
    let projects = view.catalog().select(|facets, _| facets.kind == RecordType::Project && !facets.is_excluded());
    let mut paths: Vec<&str> = projects.map(|(doc, _)| &*doc.path).collect();
    paths.sort_unstable();
    match paths[..] {
        [only] => Ok(only.to_owned()),
        [] => Err(Error::input("the vault has no Project; add one first")),
        _ => Err(Error::input(format!(
            "the vault has several Projects; give the one to attach as the project option: {}",
            paths[..paths.len().min(20)].join(", ")
        ))),
    }
}
