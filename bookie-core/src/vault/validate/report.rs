//! Turns an audit's findings into what the caller sees: placed, in order, bounded, and silent about private paths.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::audit::{Audit, Checks, Found};
use super::facts::Facts;
use crate::format::concept::Concept;
use crate::format::diagnostic::{self, Diagnostic};
use crate::format::path;

const EXCLUDED: &str = "<excluded>";

pub(crate) struct Report {
    pub diagnostics: Vec<Diagnostic>,
    pub is_complete: bool,
    pub is_truncated: bool,
}

impl Report {
    pub(crate) fn is_valid(&self) -> bool {
        self.is_complete && !self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

impl Audit<'_> {
    pub(crate) fn report(&mut self, checks: &Checks) -> Report {
        self.report_hiding(true, checks)
    }

    /// Names private files too.
    pub(crate) fn report_to_owner(&mut self, checks: &Checks) -> Report {
        self.report_hiding(false, checks)
    }

    fn report_hiding(&mut self, hides_private: bool, checks: &Checks) -> Report {
        let limit = checks.bounds.diagnostics;
        let mut found = std::mem::take(&mut self.found);
        let is_complete = !found.iter().any(|found| found.finding.incomplete);
        let errors = found.iter().filter(|found| found.finding.is_error()).count();
        let is_truncated = found.len() > limit;
        // Warnings give way to errors, and never make a vault invalid by their number.
        found.sort_by(|a, b| {
            a.finding.severity.cmp(&b.finding.severity).then_with(|| diagnostic::order(&a.finding, &b.finding))
        });
        found.truncate(if errors > limit { limit + 1 } else { limit });

        let private = LazyCell::new(|| PrivatePaths::of(&self.records));
        let mut reader = self.tree.reader();
        for found in &mut found {
            if let (None, Some(pointer)) = (found.finding.range, &found.finding.instance_path)
                && let Some(bytes) =
                    self.listing.get(&found.path).and_then(|entry| reader.read(entry, checks.bounds.concept_bytes).ok())
                && let Ok(concept) = Concept::parse(bytes, &found.path, checks.bounds.rules(false))
                && let Some(span) = concept.span_of(pointer)
            {
                found.finding = found.finding.clone().at(concept.source(), span);
            }
            if hides_private {
                private.hide(found);
            }
        }
        let mut diagnostics = found.into_iter().map(|found| found.finding).collect();
        let has_unlisted_errors = diagnostic::sort_and_cap(&mut diagnostics, limit);
        Report { diagnostics, is_complete: is_complete && !has_unlisted_errors, is_truncated }
    }
}

/// Excluded records, every path that they refer to, and all that is above or below those.
pub(super) struct PrivatePaths<'a> {
    named: HashSet<&'a str>,
    folders_above: HashSet<&'a str>,
}

impl<'a> PrivatePaths<'a> {
    pub(super) fn of(records: &'a [Facts]) -> Self {
        let mut named = HashSet::new();
        for record in records.iter().filter(|record| record.is_excluded) {
            named.extend(record.references().map(|(path, ..)| path));
            named.extend(record.links.iter().chain(&record.resource).map(String::as_str).chain([&*record.path]));
        }
        Self { folders_above: named.iter().flat_map(|named| path::ancestors(named)).collect(), named }
    }

    pub(super) fn hide(&self, Found { path, finding }: &mut Found) {
        let path = &**path;
        if self.named.contains(path)
            || self.folders_above.contains(path)
            || path::ancestors(path).any(|folder| self.named.contains(folder))
        {
            finding.hide_file(EXCLUDED);
        }
    }
}
