//! Takes in records that a sync knows to be the later versions. Only the files that they touch are read.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashMap;

use super::haul::{Haul, Origin};
use super::here::Here;
use super::{ImportSource, Skipped};
use crate::error::Result;
use crate::format::concept::Concept;
use crate::index::entry::{Doc, Target};
use crate::memory::Memory;
use crate::vault::view::View;

pub(in crate::transfer) struct Settled {
    haul: Haul,
    /// The files here that the records replace, name or would be written over.
    touched: BTreeSet<String>,
}

impl Settled {
    pub(in crate::transfer) fn new() -> Self {
        let mut haul = Haul::new(ImportSource::Memory);
        haul.outdated = Some(HashMap::default());
        Self { haul, touched: BTreeSet::new() }
    }

    /// `concept` comes from `file`, and goes to `path` or in the place of `old`.
    pub(in crate::transfer) fn add(
        &mut self,
        view: &View,
        file: &Path,
        path: String,
        concept: Concept,
        old: Option<&Doc>,
    ) -> Result<()> {
        let named = concept.relations().filter_map(|edge| view.catalog().find(Target::Uid(edge.target_uid?)).next());
        self.touched.extend(named.map(|(doc, _)| doc).chain(old).map(|doc| doc.path.to_string()));
        if view.catalog().at_path(&path).is_some() || view.index.strays.contains_key(&*path) {
            self.touched.insert(path.clone());
        }
        self.haul.outdated.get_or_insert_default().extend(old.map(|old| (old.entry.uid, old.entry.hash)));
        self.haul.take(Origin::file(file), &path.clone(), path, concept)
    }

    pub(in crate::transfer) fn take_into(self, memory: &Memory) -> Result<Vec<Skipped>> {
        if self.haul.records.is_empty() {
            return Ok(self.haul.skipped);
        }
        let here = Here::among(&Vec::from_iter(self.touched), &memory.vault_or_create()?)?;
        Ok(memory.take_in_beside(self.haul, here, false)?.skipped)
    }
}
