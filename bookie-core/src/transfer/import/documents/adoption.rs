//! Works out which file and section each note that 0.1.0 imported came from.

use foldhash::{HashMap, HashSet};

use super::document::{Document, Draft, first_uid};
use super::known::{Known, Note};
use super::read::first_release::{self, FirstNotes};
use super::resemblance::{Overlap, words_of};
use crate::format::imported::{Given, Hash, ImportedFrom};
use crate::host::Host;
use crate::index::entry::TITLE_DASH;

/// Many files have one title, such as README, so the title alone does not make a note this file's.
const LEAST_LIKENESS: f32 = 0.4;
const MAX_CANDIDATES: usize = 16;

impl Known {
    pub(super) fn adopt(&mut self, documents: &[Document], host: &Host) {
        let (mut by_title, mut by_text) =
            (HashMap::<Hash, Vec<usize>>::default(), HashMap::<Hash, Vec<usize>>::default());
        let (mut names, mut may_be_of_any_file, mut followed) = (HashSet::default(), false, HashSet::default());
        for (at, note) in self.notes.iter().enumerate().filter(|(_, note)| !note.is_outdated) {
            if let Some(from) = &note.from {
                followed.insert(Hash::of(&from.file));
                continue;
            }
            by_title.entry(Hash::of(&note.title)).or_default().push(at);
            by_text.entry(note.text).or_default().push(at);
            names.insert(first_step(&note.title));
            // An erased note has no title to go by, and a file may have been renamed.
            may_be_of_any_file |= note.is_erased || note.has_first_uid;
        }
        // It reads each of these again, which a memory that never imported with 0.1.0 is spared.
        let likely = documents.iter().filter(|it| may_be_of_any_file || names.contains(first_step(&it.name)));
        let likely = Vec::from_iter(likely.filter_map(|it| Some((it, first_release::notes_of(&it.file, host)?))));

        let mut unknown = Vec::new();
        for (document, FirstNotes { date, notes }) in &likely {
            for (uid, draft) in notes {
                match self.find(*uid) {
                    Some(at) => self.notes[at].adopt(document, draft, draft.text.clone()),
                    None if followed.contains(&Hash::of(&document.place)) => {}
                    None => unknown.push((document, draft, date.as_deref())),
                }
            }
        }
        // The file was renamed or edited since. Its note has the same text or title, and a UID which shows that it was imported.
        for (document, draft, date) in unknown {
            let same = [by_text.get(&Hash::of(&draft.text)), by_title.get(&Hash::of(&draft.title))];
            let each = same.into_iter().flatten().flatten().filter(|&&at| self.notes[at].from.is_none());
            let each = each.take(MAX_CANDIDATES).map(|&at| (at, self.text(&self.notes[at])));
            let each = each.filter(|(at, text)| first_uid(&self.notes[*at].title, text, date) == self.notes[*at].uid);
            let each =
                each.map(|(at, text)| (Overlap::of(&words_of(&draft.text), &words_of(&text)).likeness(), at, text));
            if let Some((_, at, text)) = each.filter(|it| it.0 >= LEAST_LIKENESS).max_by(|a, b| a.0.total_cmp(&b.0)) {
                self.notes[at].adopt(document, draft, text);
            }
        }
    }
}

impl Note {
    fn adopt(&mut self, document: &Document, draft: &Draft, text: String) {
        if self.from.is_some() || self.is_outdated {
            return;
        }
        let from = ImportedFrom {
            file: document.place.clone(),
            section: draft.section.clone(),
            text: Hash::of(&text),
            gave: Given { pinned: document.fields.given.pinned, ..Given::default() },
            ..ImportedFrom::default()
        };
        (self.from, self.is_adopted) = (Some(from.into()), true);
        self.first_text = self.is_owners().then_some(text);
    }
}

/// What a title has in common with the name of its file.
fn first_step(title: &str) -> &str {
    title.split(TITLE_DASH).next().and_then(|step| step.split(" (").next()).unwrap_or(title)
}
