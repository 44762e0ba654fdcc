//! The sizes past which a vault or a request is refused.

pub(crate) const MANIFEST_BYTES: usize = 65_536;
pub(crate) const CONCEPT_BYTES: usize = 1 << 20;
pub(crate) const YAML_DEPTH: usize = 64;
pub(crate) const ENTRIES: usize = 2_000_000;
pub(crate) const CONCEPTS: usize = 1_000_000;
pub(crate) const DIAGNOSTICS: usize = 1_000;
pub(crate) const QUERY_BYTES: usize = 4_096;
pub(crate) const RESULTS: usize = 50;
pub(crate) const EXCERPT_BYTES: usize = 1_024;
pub(crate) const TOTAL_TEXT_BYTES: usize = 32_768;
pub(crate) const RECALL_STATE_BYTES: usize = 256 << 20;

/// An option that may lower a limit but not raise it.
pub(crate) fn lowered(name: &str, wanted: Option<usize>, ceiling: usize) -> crate::Result<usize> {
    let value = wanted.unwrap_or(ceiling);
    (1..=ceiling)
        .contains(&value)
        .then_some(value)
        .ok_or_else(|| crate::Error::input(format!("{name} must be from 1 to {ceiling}")))
}
