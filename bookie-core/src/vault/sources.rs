//! Several vaults that are read as one: a folder's memory, the root memory and the teams'.

use super::read::{Selector, ambiguous};
use super::view::View;
use crate::error::Result;
use crate::format::record::RecordType;
use crate::format::uid::Uid;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets, Target};

named_enum! {
    /// Whose a record is.
    pub enum Scope {
        /// One folder's.
        Folder = "folder",
        /// The owner's, in every folder.
        Global = "global",
        /// A team's, in a vault that is attached.
        Team = "team",
    }
}

/// One of the vaults, as the asker has it.
pub(crate) trait Asked {
    /// `None` for a vault that was opened by its path.
    fn scope(&self) -> Option<Scope>;

    fn is_visible(&self, facets: &Facets, standing: Standing) -> bool;

    /// The folder to name on each hit.
    fn folder(&self) -> Option<&str> {
        None
    }

    fn is_team(&self) -> bool {
        self.scope() == Some(Scope::Team)
    }
}

/// Of a note and its copy in a team's vault, leaves one out of recall. A copy that is hidden counts as absent.
///
/// The team's stands, since they may have edited or replaced it, unless the owner's says the same and adds a pin or a tag.
pub(crate) fn count_copies_as_one(views: &mut [(impl Asked, View)]) {
    for later in (0..views.len()).rev() {
        let [earlier @ .., (team, theirs)] = &mut views[..=later] else { continue };
        for (source, mine) in earlier.iter_mut().filter(|_| team.is_team()) {
            for uid in mine.catalog().uids_shared_with(theirs.catalog()).collect::<Vec<_>>() {
                let Some(((own, Standing::Current), (copy, standing))) =
                    mine.shown(source, uid).zip(theirs.shown(team, uid))
                else {
                    continue;
                };
                let says_the_same = standing == Standing::Current && own.entry.body_key == copy.entry.body_key;
                let adds = own.facets.is_pinned || own.entry.tags.iter().any(|tag| !copy.entry.tags.contains(tag));
                let (own, copy) = (own.entry.key, copy.entry.key);
                if says_the_same && adds {
                    theirs.left_out.insert(copy)
                } else {
                    mine.left_out.insert(own)
                };
            }
        }
    }
}

/// Where an id leads, among the records that the asker sees.
pub(crate) struct Lead {
    /// Never the start of a UID.
    pub selector: Selector,
    /// The first source that has it, which is the owner's own if one of theirs does.
    pub first: usize,
    /// The source whose copy is recalled.
    pub recalled: usize,
}

pub(crate) fn follow(views: &[(impl Asked, View)], selector: &Selector) -> Result<Option<Lead>> {
    let mut found = Vec::new();
    for (place, (source, view)) in views.iter().enumerate() {
        let named = view.named(selector, &|facets, standing| source.is_visible(facets, standing))?;
        let rank = |doc: &Doc, standing| (view.left_out.contains(&doc.entry.key), standing != Standing::Current);
        found.extend(named.into_iter().map(|(doc, standing)| (place, doc.entry.uid, rank(doc, standing))));
    }
    let Some(&(first, uid, _)) = found.first() else { return Ok(None) };
    if let Selector::Path(_) = selector {
        return Ok(Some(Lead { selector: selector.clone(), first, recalled: first }));
    }
    if found.iter().any(|&(_, other, _)| other != uid) {
        return Err(ambiguous(selector));
    }
    let recalled = found.iter().min_by_key(|(_, _, rank)| rank).map_or(first, |&(place, ..)| place);
    Ok(Some(Lead { selector: Selector::Uid(uid), first, recalled }))
}

impl View<'_> {
    /// The record with this UID, if it is current or the asker sees what replaced it.
    fn shown(&self, source: &impl Asked, uid: Uid) -> Option<(&Doc, Standing)> {
        let is_visible = |facets: &Facets| !facets.is_excluded() && source.is_visible(facets, Standing::Current);
        let found = self.catalog().find(Target::Uid(uid)).filter(|&(doc, standing)| {
            is_visible(&doc.facets)
                && matches!(standing, Standing::Current | Standing::Corrected)
                && (doc.facets.kind != RecordType::Activity || self.visible_end(doc, standing, &is_visible).is_some())
        });
        found.min_by_key(|(doc, _)| &doc.path)
    }

    /// For the owner, when files of a further source are passed over. Its paths would read as the folder's own.
    pub(crate) fn flaws(&self, source: &impl Asked) -> Option<String> {
        let broken = self.index.strays.values().filter(|stray| !stray.is_excluded && !stray.findings.is_empty());
        let conflicts = self.catalog().select(|facets, _| facets.has_conflict && source.is_team());
        let files = broken.map(|stray| &*stray.findings[0].file).chain(conflicts.map(|(doc, _)| &*doc.path));
        let (count, first) = files.fold((0, None), |(count, first), file| (count + 1, first.or(Some(file))));
        let first = self.root.absolute(first?);
        let others = if count > 1 { format!(", and so are {} more", count - 1) } else { String::new() };
        let file = crate::format::secrets::mask(&first.to_string_lossy()).into_owned();
        Some(format!("{file} is left out{others}: broken, or in the middle of a merge"))
    }
}
