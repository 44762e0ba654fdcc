//! What a session does in a vault beyond looking: approved writes, prepared context, selected export and the results
//! of other agents. The everyday path of a memory needs none of it.

pub(crate) mod bundle;
pub(super) mod context;
pub(crate) mod producers;
pub(crate) mod reference;
mod request;
pub(crate) mod selected_export;
pub(crate) mod steps;
pub(super) mod validate;
pub(super) mod write;

use self::bundle::{BundleManifest, Bundles};
use crate::vault::validate::Validation;

/// What the workflows keep from one call to the next.
#[derive(Default)]
pub(super) struct Progress {
    steps: steps::Steps,
    sync: producers::Traversal,
    pub bundles: Bundles,
    pub last_validation: Option<Validation>,
}

impl Progress {
    pub(super) fn remembering(bundles: Vec<BundleManifest>) -> Self {
        Self { bundles: Bundles::remembering(bundles), ..Self::default() }
    }
}
