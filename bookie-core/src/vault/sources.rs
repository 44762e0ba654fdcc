//! Several vaults that are read as one: a folder's memory, the root memory and the teams'.

use super::read::{Selector, ambiguous};
use super::view::View;
use crate::error::Result;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets};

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

/// Where an id leads, among the records that the asker sees.
pub(crate) struct Lead {
    /// Never the start of a UID.
    pub selector: Selector,
    /// The first source that has it, which is the owner's own if one of theirs does.
    pub first: usize,
    /// The source whose copy is recalled.
    pub recalled: usize,
    /// Whether a team has it besides the owner.
    pub is_shared: bool,
}

pub(crate) fn follow(views: &[(impl Asked, View)], selector: &Selector) -> Result<Option<Lead>> {
    let mut found = Vec::new();
    for (place, (source, view)) in views.iter().enumerate() {
        let named = view.named(selector, &|facets, standing| source.is_visible(facets, standing))?;
        let rank = |doc: &Doc, standing| (view.copies.leave_out(doc), standing != Standing::Current);
        found.extend(named.into_iter().map(|(doc, standing)| (place, doc.entry.uid, rank(doc, standing))));
    }
    let Some(&(first, uid, _)) = found.first() else { return Ok(None) };
    if let Selector::Path(_) = selector {
        return Ok(Some(Lead { selector: selector.clone(), first, recalled: first, is_shared: false }));
    }
    if found.iter().any(|&(_, other, _)| other != uid) {
        return Err(ambiguous(selector));
    }
    let recalled = found.iter().min_by_key(|(_, _, rank)| rank).map_or(first, |&(place, ..)| place);
    let is_shared = !views[first].0.is_team() && found.iter().any(|&(place, ..)| views[place].0.is_team());
    Ok(Some(Lead { selector: Selector::Uid(uid), first, recalled, is_shared }))
}

impl View<'_> {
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
