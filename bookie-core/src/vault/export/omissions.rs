//! What an export of a memory leaves out besides excluded and forgotten records, so that no import brings it back.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use crate::error::Result;
use crate::format::manifest::Classification;
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::index::catalog::Standing;
use crate::index::entry::Facets;
use crate::vault::view::View;
use crate::vault::withdrawn::up_to;

#[derive(Default)]
pub(crate) struct Omissions {
    pub paths: HashSet<String>,
    /// The pages that lose lines, by path, with what is left of each.
    pub bodies: HashMap<String, String>,
    /// How many `local` records go out.
    pub local_count: usize,
}

impl Omissions {
    pub(super) fn of(view: &mut View, narrowest: Sensitivity) -> Result<Self> {
        let (mut omissions, admits) = (Self::default(), up_to(narrowest));
        let class = |facets: &Facets| Sensitivity::named(facets.class.as_deref());
        // A record with an unknown class is not passed over: it stops the export.
        let known = |facets: &Facets, _| facets.classification != Classification::Undeclared && facets.class.is_some();
        for (doc, standing) in view.catalog().select(known) {
            // Without the note that took its place, an earlier version would be current elsewhere.
            let mut versions = view.versions_from(doc, standing).filter(|_| doc.facets.kind == RecordType::Activity);
            let has_gap = versions.any(|(doc, standing)| standing > Standing::Corrected || !admits(&doc.facets));
            if has_gap || !admits(&doc.facets) {
                omissions.paths.insert(doc.path.to_string());
            } else if class(&doc.facets) == Sensitivity::Local && standing != Standing::Forgotten {
                omissions.local_count += 1;
            }
        }
        let in_local = view.withheld(&admits)?;
        let in_internal = view.withheld(&up_to(Sensitivity::Internal))?.joined(&in_local);
        for page in view.open_all(&|facets, _| facets.role.is_page() && !in_internal.is_empty())? {
            let withheld = if class(&page.doc.facets) == Sensitivity::Internal { &in_internal } else { &in_local };
            if let Cow::Owned(kept) = withheld.screen(&page.doc, page.concept.body()).kept {
                omissions.bodies.insert(page.doc.path.to_string(), kept);
            }
        }
        Ok(omissions)
    }
}
