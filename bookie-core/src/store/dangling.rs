//! Tells a path that is not there from one behind a link that leads nowhere, such as to a disk that is not mounted.

use std::path::Path;

use crate::error::{Error, ErrorCode, Result};

/// Fails when `path`, or a folder above it, is such a link.
pub(crate) fn refuse(path: &Path) -> Result<()> {
    // Taken apart first, since a trailing slash would make the system follow the link.
    let path = path.components().as_path();
    let nearest = path.ancestors().find(|above| above.symlink_metadata().is_ok());
    let Some((link, Ok(target))) = nearest.filter(|it| !it.exists()).map(|link| (link, link.read_link())) else {
        return Ok(());
    };
    let (link, target) = (link.display(), target.display());
    let message = format!("{link} is a link to {target}, which does not exist; mount that disk, or correct the link");
    Err(Error::new(ErrorCode::Io, message))
}
