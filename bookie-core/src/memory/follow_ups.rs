//! Which of the journal's follow-ups are still open.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::journal::JournalLine;
use crate::format::page::items_of;
use crate::recall::query::Query;

type Terms = BTreeSet<String>;

/// Each with its entry, oldest first. A later entry closes one with a completed item that has all of its words and
/// at most as many others, and takes it over by listing it again.
pub(crate) fn open_follow_ups(entries: &[JournalLine]) -> Vec<(&JournalLine, &str)> {
    let mut completed: HashMap<String, Vec<Rc<Terms>>> = HashMap::default();
    let (mut open, mut listed) = (Vec::new(), HashSet::default());
    for entry in entries.iter().rev() {
        for item in items_of(&entry.text, "Follow-ups").into_iter().rev() {
            let wanted = terms(item);
            let holders = wanted.iter().map(|term| completed.get(term).map_or(&[][..], Vec::as_slice));
            // One with no word of substance, such as "-", asks for nothing.
            let Some(fewest) = holders.min_by_key(|holders| holders.len()) else { continue };
            // "Wrote a plan to migrate the ledger next week" has not migrated it.
            if !fewest.iter().any(|done| wanted.is_subset(done) && done.len() <= 2 * wanted.len())
                && listed.insert(wanted)
            {
                open.push((entry, item));
            }
        }
        for done in items_of(&entry.text, "Completed").into_iter().map(|item| Rc::new(terms(item))) {
            done.iter().for_each(|term| completed.entry(term.clone()).or_default().push(Rc::clone(&done)));
        }
    }
    open.reverse();
    open
}

fn terms(text: &str) -> Terms {
    Query::parse(text).0.into_iter().map(|(term, _)| term).collect()
}
