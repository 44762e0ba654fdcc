//! Lossless edits to a concept: everything that an edit does not name keeps its bytes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::concept::Concept;
use super::yaml::{self, Change, Mapping};

/// One step of a path into the frontmatter.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a key or a list index")]
#[non_exhaustive]
pub enum PathStep {
    /// A key of a mapping.
    Key(String),
    /// A place in a list, from 0.
    Index(usize),
}

impl From<&str> for PathStep {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for PathStep {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl PathStep {
    pub(super) fn select_mut<'a>(&self, value: &'a mut Value) -> Option<&'a mut Value> {
        match self {
            Self::Key(key) => value.get_mut(key),
            Self::Index(index) => value.get_mut(index),
        }
    }
}

/// One change to the frontmatter. Paths refer to the document as it was before any edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Edit {
    /// Replaces a value, or adds a key to a mapping that exists.
    #[non_exhaustive]
    Set {
        /// Where.
        path: Vec<PathStep>,
        /// The new value.
        value: Value,
    },
    /// Removes a value that exists.
    #[non_exhaustive]
    Remove {
        /// Where.
        path: Vec<PathStep>,
    },
}

impl Edit {
    /// An edit that sets the value at `path`.
    pub fn set(path: impl IntoIterator<Item: Into<PathStep>>, value: impl Into<Value>) -> Self {
        Self::Set { path: path.into_iter().map(Into::into).collect(), value: value.into() }
    }

    /// An edit that removes the value at `path`.
    pub fn remove(path: impl IntoIterator<Item: Into<PathStep>>) -> Self {
        Self::Remove { path: path.into_iter().map(Into::into).collect() }
    }

    pub(crate) fn path(&self) -> &[PathStep] {
        match self {
            Self::Set { path, .. } | Self::Remove { path } => path,
        }
    }
}

/// The text of `concept` after `edits`, with `body` in place of its own if given. On failure, says why.
pub(crate) fn apply(concept: &Concept, edits: &[Edit], body: Option<&str>) -> Result<String, String> {
    let mut ordered: Vec<(usize, &Edit)> = edits.iter().enumerate().collect();
    ordered.sort_by_key(|(_, edit)| edit.path());
    if let Some(pair) = ordered.windows(2).find(|pair| pair[1].1.path().starts_with(pair[0].1.path())) {
        return Err(format!("Edits {} and {} overlap.", pair[0].0, pair[1].0));
    }
    // Removals go last, and from the back, so that no edit shifts the list index that another names.
    let removals = ordered.into_iter().rev().filter(|(_, edit)| matches!(edit, Edit::Remove { .. }));
    let sets = edits.iter().enumerate().filter(|(_, edit)| matches!(edit, Edit::Set { .. }));
    let mut text = concept.yaml().to_owned();
    for (number, edit) in sets.chain(removals) {
        let change = match edit {
            Edit::Set { value, .. } => Change::Set(value),
            Edit::Remove { .. } => Change::Remove,
        };
        text = yaml::apply(&text, edit.path(), change).ok_or_else(|| {
            format!(
                "Edit {number} names a place that does not exist, or a value that the profile's YAML cannot hold there."
            )
        })?;
    }
    Ok(concept.recompose(&text, body))
}

/// The edits that make `now` into `wanted`. Under `bookie` they go key by key.
pub(crate) fn towards(now: &Mapping, wanted: &Mapping) -> Vec<Edit> {
    fn below(above: &[&str], now: &Mapping, wanted: &Mapping) -> Vec<Edit> {
        let path = |key: &str| Vec::from_iter(above.iter().chain([&key]).map(|&step| PathStep::from(step)));
        let mut edits =
            Vec::from_iter(now.keys().filter(|key| !wanted.contains_key(*key)).map(|key| Edit::remove(path(key))));
        for (key, value) in wanted.iter().filter(|(key, value)| now.get(*key) != Some(value)) {
            match (above, key.as_str(), now.get(key), value) {
                ([], "bookie", Some(Value::Object(now)), Value::Object(wanted)) => {
                    edits.extend(below(&[key], now, wanted))
                }
                _ => edits.push(Edit::set(path(key), value.clone())),
            }
        }
        edits
    }
    below(&[], now, wanted)
}

/// The fields after `edits`, with no text to keep.
pub(crate) fn applied(fields: Mapping, edits: &[Edit]) -> Mapping {
    let mut fields = Value::Object(fields);
    for edit in edits {
        apply_to_value(&mut fields, edit);
    }
    fields.as_object_mut().map(std::mem::take).unwrap_or_default()
}

fn apply_to_value(fields: &mut Value, edit: &Edit) -> Option<()> {
    let (last, parents) = edit.path().split_last()?;
    let parent = parents.iter().try_fold(fields, |value, step| step.select_mut(value))?;
    match (edit, last) {
        (Edit::Set { value, .. }, PathStep::Key(key)) => {
            drop(parent.as_object_mut()?.insert(key.clone(), value.clone()))
        }
        (Edit::Set { value, .. }, _) => *last.select_mut(parent)? = value.clone(),
        (Edit::Remove { .. }, PathStep::Key(key)) => drop(parent.as_object_mut()?.shift_remove(key)),
        (Edit::Remove { .. }, _) => return None,
    }
    Some(())
}
