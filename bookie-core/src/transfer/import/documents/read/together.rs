//! What a file's notes owe to the files around it.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::super::document::Document;
use super::super::kind::Kind;
use super::super::places::Places;
use super::opener::Opener;
use super::{Reading, decisions};
use crate::error::Result;
use crate::format::path;
use crate::host::Host;
use crate::transfer::import::files;
use crate::transfer::import::haul::Origin;

impl Reading {
    /// Once all of `files` are read.
    pub(super) fn relate(&mut self, files: &[PathBuf], places: &Places, host: &Host) -> Result<()> {
        if let ([only], [_]) = (files, &self.claims[..]) {
            self.add_decisions_beside(only, places, host)?;
        }
        decisions::supersede(&mut self.documents, &self.claims);
        self.documents.truncate(files.len());
        self.leave_out_navigation();
        tell_apart(&mut self.documents);
        Ok(())
    }

    /// A later record may be the only one to say that this one is superseded.
    fn add_decisions_beside(&mut self, file: &Path, places: &Places, host: &Host) -> Result<()> {
        let (siblings, named) = (files::children(file.parent().unwrap_or(file))?, self.skipped.len());
        for other in
            siblings.iter().filter(|it| *it != file && files::is_markdown(it) && decisions::number_of(it).is_some())
        {
            let _ =
                Opener::default().read(other).map(|(bytes, modified)| self.take(other, bytes, modified, places, host));
        }
        self.skipped.truncate(named);
        self.has_read_more = true;
        Ok(())
    }

    /// In an OKF bundle every file has a `type`, but for `index.md` and `log.md`, which only repeat the others.
    fn leave_out_navigation(&mut self) {
        let is_typed = |it: &Document| it.fields.properties.contains_key("type");
        let is_reserved = |it: &Document| path::is_reserved(&it.place.to_lowercase()) && !is_typed(it);
        let is_declared = self.documents.iter().any(|it| it.fields.properties.contains_key("okf_version"));
        let lists_links = |it: &Document| {
            let lines = it
                .drafts
                .iter()
                .flat_map(|draft| draft.text.lines())
                .filter(|line| !line.is_empty() && !line.starts_with('#'));
            lines.map(|line| if line.contains(".md)") || line.contains("/)") { 1 } else { -1 }).sum::<i64>() > 0
        };
        let is_bundle = self.documents.iter().any(is_typed)
            && self.documents.iter().all(|it| is_typed(it) || is_reserved(it))
            && self.documents.iter().any(|it| is_reserved(it) && lists_links(it));
        let mut reserved = self.documents.iter_mut().filter(|it| (is_declared || is_bundle) && is_reserved(it));
        let Some(first) = reserved.next() else { return };
        reserved.for_each(|it| it.drafts.clear());
        first.drafts.clear();
        self.skipped
            .push(Origin::file(&first.file).because("in an OKF bundle, each index.md and log.md is only navigation"));
    }
}

/// Gives files of one name the part of their folders' paths in which those differ.
fn tell_apart(documents: &mut [Document]) {
    let mut by_name: HashMap<&str, Vec<(usize, Vec<&str>)>> = HashMap::default();
    let named =
        documents.iter().enumerate().filter(|(_, it)| !it.name.is_empty() && Kind::of(&it.file) != Kind::Instructions);
    named.for_each(|(at, it)| {
        by_name.entry(&it.name).or_default().push((at, path::split(&it.place).0.split('/').collect()))
    });
    let qualifiers = by_name.values().filter(|same| same.len() > 1).flat_map(|same| {
        let in_common =
            |(_, folders): &(usize, Vec<&str>)| folders.iter().zip(&same[0].1).take_while(|(a, b)| a == b).count();
        let shared = same.iter().map(in_common).min().unwrap_or_default();
        same.iter().map(move |(at, folders)| (*at, folders[shared..].join("/")))
    });
    for (at, folder) in Vec::from_iter(qualifiers) {
        documents[at].qualifier = Some(folder).filter(|folder| !folder.is_empty());
    }
}
