//! Finds the UIDs and paths of private records in other records.

use std::collections::HashSet;

use aho_corasick::AhoCorasick;
use serde_json::Value;

use super::concept::Concept;
use super::links;
use super::yaml::Mapping;
use crate::error::{Error, ErrorCode, Result};

pub(crate) struct PrivateNames {
    names: HashSet<String>,
    finder: AhoCorasick,
}

impl PrivateNames {
    pub(crate) fn new(names: impl IntoIterator<Item = String>) -> Result<Self> {
        let names: HashSet<String> = names.into_iter().collect();
        let finder = AhoCorasick::new(&names)
            .map_err(|_| Error::new(ErrorCode::TooLarge, "there are too many private records to check for"))?;
        Ok(Self { names, finder })
    }

    /// Looks at the path, the decoded keys and values, the body, and where its links lead.
    pub(crate) fn occur_in(&self, path: &str, concept: &Concept) -> bool {
        let is_linked = || {
            // Links that are nested too deeply to follow cannot be ruled out.
            links::local_links(concept.body(), path).map_or(true, |links| {
                links.into_iter().filter_map(|link| link.target).any(|target| self.names.contains(&target))
            })
        };
        !self.names.is_empty()
            && (self.in_text(path)
                || self.in_text(concept.body())
                || self.in_mapping(&concept.frontmatter)
                || is_linked())
    }

    pub(crate) fn in_text(&self, text: impl AsRef<[u8]>) -> bool {
        self.finder.is_match(text.as_ref())
    }

    fn in_mapping(&self, mapping: &Mapping) -> bool {
        mapping.iter().any(|(key, value)| self.in_text(key) || self.in_value(value))
    }

    fn in_value(&self, value: &Value) -> bool {
        match value {
            Value::String(text) => self.in_text(text),
            Value::Array(items) => items.iter().any(|item| self.in_value(item)),
            Value::Object(mapping) => self.in_mapping(mapping),
            _ => false,
        }
    }
}
