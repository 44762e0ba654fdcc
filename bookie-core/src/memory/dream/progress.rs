//! What dreams have taken in, by identity. Times would go wrong with a second machine or a wrong clock.
//!
//! It is all kept in `lines`, which Bookie 0.1.0 carries along whatever is in it. That version would drop a new field.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::index::catalog::Catalog;
use crate::index::entry::Doc;
use crate::memory::journal::line_key;

/// The key in `lines` of the UIDs of the corrections that were told.
const TOLD: &str = "corrections";
/// Before the hash of a day's file of which every line was taken in, so that it need not be read again.
const DONE: &str = "done:";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Progress {
    /// By the UID of a day's file: the key of each line that was taken in, or `KEY+BYTES` for the start of a long one.
    pub lines: BTreeMap<String, BTreeSet<String>>,
    /// For Bookie 0.1.0: the `generated.at` of the newest correction that was told, by class.
    pub corrections: BTreeMap<String, i64>,
}

impl Progress {
    /// Where the part of this line starts that still waits, if one does.
    pub(crate) fn waiting_from(&self, day: &Doc, line: &str) -> Option<usize> {
        let Some(keys) = self.keys_of(day) else { return Some(0) };
        let key = line_key(line);
        let rests = keys.range(key.clone()..).map_while(|other| other.strip_prefix(&key));
        let ends = rests.map(|rest| rest.strip_prefix('+').and_then(|end| end.parse().ok()).unwrap_or(line.len()));
        Some(line.floor_char_boundary(ends.max().unwrap_or(0))).filter(|&taken| taken < line.len())
    }

    pub(crate) fn take(&mut self, day: &Doc, line: &str, end: usize) {
        let key = if end < line.len() { format!("{}+{end}", line_key(line)) } else { line_key(line) };
        self.lines.entry(day.entry.uid.to_string()).or_default().insert(key);
    }

    pub(crate) fn is_done(&self, day: &Doc) -> bool {
        self.keys_of(day).is_some_and(|keys| keys.contains(&done_mark(day)))
    }

    /// Does nothing for a day of which no line was taken in.
    pub(super) fn mark_done(&mut self, day: &Doc) {
        self.lines.entry(day.entry.uid.to_string()).and_modify(|keys| keys.extend([done_mark(day)]));
    }

    pub(crate) fn has_told(&self, correction: &Doc, now: i64) -> bool {
        match self.lines.get(TOLD) {
            Some(told) => told.contains(&correction.entry.uid.to_string()),
            None => {
                let until = correction.facets.class.as_ref().and_then(|class| self.corrections.get(class));
                until.is_some_and(|&until| (correction.entry.generated_at..=now).contains(&until))
            }
        }
    }

    pub(crate) fn tell(&mut self, correction: &Doc) {
        self.lines.entry(TOLD.into()).or_default().insert(correction.entry.uid.to_string());
    }

    /// Whether all that it knows of corrections is the time that Bookie 0.1.0 left.
    pub(crate) fn goes_by_time(&self) -> bool {
        !self.corrections.is_empty() && !self.lines.contains_key(TOLD)
    }

    /// Names the corrections that such a time stands for, before an older one can arrive.
    pub(crate) fn name_told(&mut self, catalog: &Catalog, now: i64) {
        if self.goes_by_time() {
            let all = catalog.select(|_, _| true).map(|(doc, _)| doc);
            let told = all.filter(|doc| doc.entry.corrects.is_some() && self.has_told(doc, now));
            let told = told.map(|doc| doc.entry.uid.to_string()).collect();
            self.lines.insert(TOLD.into(), told);
        }
    }

    pub(crate) fn add(&mut self, other: &Self) {
        other.lines.iter().for_each(|(day, keys)| self.lines.entry(day.clone()).or_default().extend(keys.clone()));
    }

    pub(crate) fn take_back(&mut self, undone: &Self) {
        for (day, keys) in &undone.lines {
            let is_kept = |key: &String| !keys.contains(key) && !key.starts_with(DONE);
            self.lines.entry(day.clone()).or_default().retain(is_kept);
        }
        self.corrections.clone_from(&undone.corrections);
    }

    pub(super) fn whole_lines(&self) -> usize {
        let keys = self.lines.iter().filter(|(day, _)| *day != TOLD).flat_map(|(_, keys)| keys);
        keys.filter(|key| !key.contains('+') && !key.starts_with(DONE)).count()
    }

    fn keys_of(&self, day: &Doc) -> Option<&BTreeSet<String>> {
        self.lines.get(&day.entry.uid.to_string())
    }
}

fn done_mark(day: &Doc) -> String {
    format!("{DONE}{}", day.entry.hash.hex())
}
