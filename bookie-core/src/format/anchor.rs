//! Which of the project's files a note is about, as its frontmatter says.

use gix_ignore::glob::wildmatch;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::concept::Concept;
use super::record::texts;
use super::yaml::mapping;
use super::{path, secrets};

pub(crate) const MAX_ANCHORS: usize = 32;
pub(crate) const MAX_NAMES: usize = 24;
pub(crate) const MAX_NAME_BYTES: usize = 80;
pub(super) const MAX_PATH_BYTES: usize = 512;
const MAX_STARS: usize = 8;

/// A word or a quoted span of the note that its file had.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Name {
    pub text: String,
    /// A call or a comment that stays behind is then not enough.
    pub is_defined: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Anchor {
    /// From the top of the project. A folder's ends in `/`.
    pub path: String,
    /// Those that are defined come first.
    pub names: Vec<Name>,
}

impl Anchor {
    /// `value` is a path, or a mapping with one. A name that was edited out of `text` no longer counts.
    fn parse(value: &Value, text: [&str; 2]) -> Option<Self> {
        let written = value.as_str().or(value["path"].as_str())?.trim().replace('\\', "/");
        let path = Some(written.trim_start_matches("./")).filter(|path| is_anchorable(path))?.to_owned();
        let listed = |key, is_defined| texts(value.get(key)).map(move |name| (name, is_defined));
        let names = listed("defines", true).chain(listed("mentions", false)).take(MAX_NAMES).filter(|(name, _)| {
            (1..=MAX_NAME_BYTES).contains(&name.trim().len()) && text.iter().any(|text| text.contains(name))
        });
        Some(Self { path, names: names.map(|(name, is_defined)| Name { text: name.into(), is_defined }).collect() })
    }

    fn to_value(&self) -> Value {
        let names = |is_defined| -> Value {
            self.names.iter().filter(|name| name.is_defined == is_defined).map(|name| &*name.text).collect()
        };
        let mut fields = mapping(json!({ "path": self.path, "defines": names(true), "mentions": names(false) }));
        fields.retain(|_, field| *field != json!([]));
        fields.into()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Anchoring {
    pub anchors: Vec<Anchor>,
    /// What was checked out when they were made.
    pub commit: Option<String>,
    /// Patterns for the paths of further files that call the note up. They have no state.
    pub globs: Vec<String>,
}

impl Anchoring {
    /// The keys that it has under `bookie`.
    pub(crate) const FIELDS: [&str; 3] = ["files", "commit", "globs"];

    /// `None` for a record without `files`. Anyone may have written them, so what is no path in a project is left out.
    pub(crate) fn of(concept: &Concept) -> Option<Self> {
        let files = concept.bookie_value("files")?;
        let files = files.as_array().map_or(std::slice::from_ref(files), Vec::as_slice);
        let anchors = files.iter().filter_map(|file| Anchor::parse(file, [concept.title(), concept.body()]));
        let commit = concept.bookie_text("commit").filter(|id| id.len() <= 64).map(str::to_owned);
        let globs = texts(concept.bookie_value("globs")).filter(|glob| is_glob(glob)).take(MAX_ANCHORS);
        Some(Self { anchors: anchors.take(MAX_ANCHORS).collect(), commit, globs: globs.map(str::to_owned).collect() })
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = (&'static str, Value)> {
        let commit = self.commit.as_ref().filter(|_| !self.anchors.is_empty()).map(|id| ("commit", json!(id)));
        let globs = (!self.globs.is_empty()).then(|| ("globs", json!(self.globs)));
        [("files", self.anchors.iter().map(Anchor::to_value).collect())].into_iter().chain(commit).chain(globs)
    }
}

/// Whether `path` stays below the top on every system, and is safe to store and to show.
pub(crate) fn is_anchorable(path: &str) -> bool {
    let is_plain = |name: &str| !matches!(name, "" | "." | "..") && !name.eq_ignore_ascii_case(".git");
    path.len() <= MAX_PATH_BYTES
        && path.strip_suffix('/').unwrap_or(path).split('/').all(is_plain)
        && !path.contains(|c: char| c.is_control() || matches!(c, '\\' | ':'))
        && secrets::find(path).is_none()
}

/// Matching takes longer with each star.
pub(crate) fn is_glob(pattern: &str) -> bool {
    is_anchorable(pattern) && pattern.matches('*').count() <= MAX_STARS
}

/// As in `.gitignore`, from the top of the project.
pub(crate) fn glob_has(pattern: &str, path: &str) -> bool {
    wildmatch(pattern.into(), path.into(), wildmatch::Mode::NO_MATCH_SLASH_LITERAL)
}

/// Whether `end` is `path`, or its last segments. Either may be a folder's.
pub(crate) fn ends_in(path: &str, end: &str) -> bool {
    let before = path.trim_end_matches('/').strip_suffix(end.trim_end_matches('/'));
    before.is_some_and(|before| before.is_empty() || before.ends_with('/'))
}

pub(crate) fn file_name(path: &str) -> &str {
    path::split(path.trim_end_matches('/')).1
}
