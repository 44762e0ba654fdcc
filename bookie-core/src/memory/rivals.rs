//! Two machines can each correct one note. Both corrections are recalled, and the owner is asked which holds.
//!
//! The question follows from the notes and is not stored, so it holds no copy of a text that is forgotten later.

use foldhash::HashSet;
use jiff::Timestamp;

use super::note::{Note, Purpose, derived_title, is_undated, one_line};
use super::remember::{Saved, Writer};
use crate::error::Result;
use crate::format::choice::{Guidance, Question};
use crate::format::excerpt;
use crate::format::sensitivity::Sensitivity;
use crate::index::catalog::Standing;
use crate::index::entry::Doc;
use crate::index::visible::Visibility;
use crate::store::lock::WriteLock;
use crate::vault::read::{Opened, Selector};
use crate::vault::view::View;

const OPTION_CHARS: usize = 110;

/// The current versions of one note, at least two, oldest first. The last one's UID is the choice's id.
pub(crate) struct Rivals(pub Vec<Doc>);

impl Rivals {
    pub(super) fn newest(&self) -> &Doc {
        &self.0[self.0.len() - 1]
    }

    /// It quotes none of them, so it can go to a model with the newest as its only source.
    pub(super) fn question(&self) -> Question {
        let ids = Vec::from_iter(self.0.iter().map(|doc| doc.entry.uid.to_string())).join(" and ");
        Question {
            text: format!("One note was corrected in different ways, as {ids}. Which holds?"),
            guidance: Guidance::default(),
        }
    }
}

impl View<'_> {
    pub(super) fn rivals(&self, is_visible: Visibility) -> Vec<Rivals> {
        let catalog = self.catalog();
        let current_from = |first: &Doc| {
            let (mut found, mut seen) = (Vec::new(), HashSet::default());
            let mut waiting = Vec::from_iter(catalog.corrections_of(first));
            while let Some(doc) = waiting.pop() {
                let is_current = catalog.at(doc.entry.key).is_some_and(|(_, standing)| standing == Standing::Current);
                found.extend((is_current && is_visible(&doc.facets, Standing::Current)).then(|| doc.clone()));
                waiting.extend(catalog.corrections_of(doc).filter(|newer| seen.insert(newer.entry.key)));
            }
            found.sort_by_key(|doc| (doc.entry.generated_at, doc.entry.uid));
            found
        };
        // A team settles its own.
        let forks = catalog.corrected_twice().filter(|_| catalog.merges_copies);
        let mut all = Vec::from_iter(forks.map(current_from).filter(|found| found.len() > 1));
        // A fork further down has some of the same versions.
        all.sort_by_key(|found| (std::cmp::Reverse(found.len()), found[0].entry.uid));
        let mut asked = HashSet::default();
        all.retain(|found| found.iter().all(|doc| asked.insert(doc.entry.uid)));
        all.into_iter().map(Rivals).collect()
    }

    fn open_each(&mut self, rivals: &Rivals) -> Result<Vec<Opened>> {
        rivals.0.iter().map(|doc| self.open_as_owner(&Selector::Path(doc.path.to_string()))).collect()
    }

    /// Numbered, and each from shortly before the texts differ.
    pub(super) fn options_for(&mut self, rivals: &Rivals) -> Result<Vec<String>> {
        let said = |Opened { concept, .. }: &Opened| match Purpose::of(concept) {
            Purpose::Answer { question, answer } => format!("{question} {answer}"),
            _ => one_line(concept.body()),
        };
        let texts = Vec::from_iter(self.open_each(rivals)?.iter().map(said));
        let shared = |text: &String| text.chars().zip(texts[0].chars()).take_while(|(own, first)| own == first).count();
        let is_short = texts.iter().all(|text| excerpt::fits(text, OPTION_CHARS));
        let skipped =
            texts.iter().map(shared).min().filter(|_| !is_short).unwrap_or(0).saturating_sub(OPTION_CHARS / 3);
        let option = |(number, text): (usize, &String)| {
            let rest: String = text.chars().skip(skipped).collect();
            let shown = excerpt::prefix_in_chars(&rest, OPTION_CHARS).trim_end();
            let [before, after] = [skipped > 0, shown.len() < rest.len()].map(|is_cut| if is_cut { "…" } else { "" });
            format!("{number}: {before}{shown}{after}")
        };
        Ok((1..).zip(&texts).map(option).collect())
    }

    /// The choice is saved as a new version. Had it only set the others aside, opposite answers on two machines would leave none.
    pub(super) fn settle(&mut self, lock: &WriteLock, rivals: &Rivals, answer: &str) -> Result<Saved> {
        let is_chosen = |option: &String| option == answer || option.split(':').next() == Some(answer);
        let (chosen, mut others) = (self.options_for(rivals)?.iter().position(is_chosen), self.open_each(rivals)?);
        let class = others.iter().map(|note| Sensitivity::named(note.concept.class())).max();
        let old = others.remove(chosen.unwrap_or(others.len() - 1));
        let Opened { doc: Doc { entry, .. }, concept, .. } = &old;
        let tags = concept.tags().map(str::to_owned);
        let purpose = match (chosen, Purpose::of(concept)) {
            (Some(_), purpose) => Some(purpose),
            (None, Purpose::Answer { question, .. }) => Some(Purpose::Answer { question, answer: answer.to_owned() }),
            (None, _) => None,
        };
        let note = match purpose {
            Some(purpose) => Note {
                summary: Note::summary_of(concept),
                title: concept.title().to_owned(),
                tags: tags.collect(),
                at: Timestamp::from_millisecond(entry.at).ok().filter(|_| !is_undated(entry.at, entry.generated_at)),
                url: concept.bookie_text("delivered_url").map(str::to_owned),
                purpose,
                ..Note::default()
            },
            None => Note {
                summary: answer.to_owned(),
                title: derived_title(answer),
                tags: tags.filter(|tag| ![Purpose::CHOICE_TAG, Purpose::ANSWER_TAG].contains(&tag.as_str())).collect(),
                class,
                ..Note::default()
            },
        };
        let host = self.host;
        let (saved, _) = Writer { lock, view: self, host, is_visible: &|_, _| true }.save(&note, Some(&old))?;
        self.reread(vec![saved.path.as_str().into()])?;
        self.supersede(lock, &Vec::from_iter(others.into_iter().map(|other| other.doc)), &saved.path)?;
        Ok(Saved { similar: Vec::new(), ..saved })
    }
}
