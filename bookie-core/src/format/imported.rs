//! Which file and section an imported note came from, as its frontmatter says. The next import goes by this.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::concept::Concept;

/// Under `bookie`.
pub(crate) const FIELD: &str = "imported";
/// What an erased note keeps of that: the hash of its [`slot`], and those by which a small edit of its text is known.
pub(crate) const SLOT_FIELD: &str = "imported_slot";
pub(crate) const NEAR_FIELD: &str = "imported_near";
pub(crate) const FIELDS: [&str; 3] = [FIELD, SLOT_FIELD, NEAR_FIELD];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Hash(#[serde(with = "hex")] [u8; 8]);

impl Hash {
    pub(crate) fn of(text: &str) -> Self {
        Self(xxh3_64(text.as_bytes()).to_be_bytes())
    }
}

/// The fields that the owner can change too. Each follows the source only when the source changes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Given {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub pinned: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stale_after: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ImportedFrom {
    /// From the top of the project, or from `~`, or absolute.
    pub file: String,
    /// The headings that it stands under.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub section: String,
    /// Whether it is one of a list of facts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub item: bool,
    /// Its file went with all others of its folder, and the note stayed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outlived: bool,
    /// Of its text, as the source had it.
    pub text: Hash,
    /// Of all that the source said about it.
    pub digest: Hash,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gave: Given,
    /// How often an import has changed this version. Of two homes' copies, the higher counts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub revision: u32,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl ImportedFrom {
    pub(crate) fn of(concept: &Concept) -> Option<Self> {
        Self::deserialize(concept.bookie_value(FIELD)?).ok()
    }

    /// For people and models.
    pub(crate) fn place(&self) -> String {
        if self.section.is_empty() { self.file.clone() } else { format!("{} › {}", self.file, self.section) }
    }

    pub(crate) fn slot(&self) -> Hash {
        slot(&self.file, &self.section, self.item)
    }

    /// "Likes tea" under another name is another fact, and so is "Run pnpm test" for another folder.
    pub(crate) fn is_about_another_than(&self, other: &Self) -> bool {
        (self.file == other.file && self.section != other.section)
            || self.gave.folder.as_ref().zip(other.gave.folder.as_ref()).is_some_and(|(own, others)| own != others)
    }
}

/// The place of a section's text, or that of all its items. Items have it whatever their file is called.
pub(crate) fn slot(file: &str, section: &str, is_item: bool) -> Hash {
    Hash::of(&format!("{}\n{section}", if is_item { "" } else { file }))
}

pub(crate) fn slot_of_erased(concept: &Concept) -> Option<Hash> {
    Hash::deserialize(concept.bookie_value(SLOT_FIELD)?).ok()
}
