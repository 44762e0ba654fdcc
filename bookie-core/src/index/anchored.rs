//! The records by the paths and patterns in their `files` and `globs`. It is made when it is first needed.

use foldhash::HashMap;

use super::catalog::{Catalog, Standing};
use super::entry::Doc;

/// The records that have one path or pattern.
pub(crate) struct Holders {
    pub path: Box<str>,
    ids: Vec<u32>,
}

pub(crate) struct AnchorTable {
    pub paths: Vec<Holders>,
    pub globs: Vec<Holders>,
}

impl Catalog {
    pub(crate) fn anchor_table(&self) -> &AnchorTable {
        self.anchor_table.get_or_init(|| {
            let [mut paths, mut globs] = [(); 2].map(|()| HashMap::<&str, Vec<u32>>::default());
            let each = (0..)
                .zip(&self.slots)
                .filter_map(|(id, slot)| Some((id, slot.as_ref()?.doc.entry.anchoring.as_ref()?)));
            for (id, anchoring) in each {
                anchoring.anchors.iter().for_each(|anchor| paths.entry(&anchor.path).or_default().push(id));
                anchoring.globs.iter().for_each(|glob| globs.entry(glob).or_default().push(id));
            }
            let [paths, globs] = [paths, globs].map(|all| {
                let mut all = Vec::from_iter(all.into_iter().map(|(path, ids)| Holders { path: path.into(), ids }));
                all.sort_unstable_by(|a, b| a.path.cmp(&b.path));
                all
            });
            AnchorTable { paths, globs }
        })
    }

    pub(crate) fn records_of<'a>(&'a self, holders: &'a Holders) -> impl Iterator<Item = (&'a Doc, Standing)> {
        holders.ids.iter().filter_map(|&id| self.get(id))
    }
}
