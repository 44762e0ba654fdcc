//! The notes and queries that a seed stands for.

use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::vocabulary::Vocabulary;

pub const PROJECTS: [&str; 5] = ["atlas", "beacon", "cedar", "delta", "ember"];
/// 2024-01-01, in UTC.
pub const START: Timestamp = Timestamp::constant(1_704_067_200, 0);
const SPAN_SECONDS: i64 = 730 * 86_400;
const EXCLUDED_CLASS: &str = "private";
const QUERY_WORDS: usize = 5;

/// What is known of a note without writing its text.
pub struct Slot {
    pub at: Timestamp,
    pub project: &'static str,
    pub class: &'static str,
    pub path: String,
    seed: u64,
}

impl Slot {
    pub fn is_searchable(&self) -> bool {
        self.class != EXCLUDED_CLASS
    }
}

#[derive(Serialize)]
pub struct Note {
    pub id: usize,
    pub title: String,
    pub tags: Vec<String>,
    pub body: String,
    /// The path of a note that this one depends on.
    #[serde(skip)]
    pub depends_on: Option<String>,
}

pub struct Corpus {
    pub seed: u64,
    pub slots: Vec<Slot>,
    vocabulary: Vocabulary,
}

impl Corpus {
    pub fn new(seed: u64, size: usize) -> Self {
        let mut rng = Rng::with_seed(seed);
        let vocabulary = Vocabulary::new(&mut rng);
        let mut slots = Vec::with_capacity(size);
        while slots.len() < size {
            // A sitting: a few notes of one project, minutes apart.
            let mut at = START + SignedDuration::from_secs(rng.i64(0..SPAN_SECONDS));
            let project = PROJECTS[rng.usize(..PROJECTS.len())];
            for _ in 0..rng.usize(1..=12).min(size - slots.len()) {
                at += SignedDuration::from_secs(rng.i64(20..600));
                let class = match rng.u8(..100) {
                    0..5 => EXCLUDED_CLASS,
                    5..20 => "local",
                    _ => "internal",
                };
                let name = format!("{}-{}-{}", at.strftime("%F"), vocabulary.content_word(&mut rng), slots.len());
                let path = format!("projects/{project}/notes/{}/{name}.md", at.strftime("%Y-%m"));
                slots.push(Slot { at, project, class, path, seed: rng.u64(..) });
            }
        }
        Self { seed, slots, vocabulary }
    }

    pub fn note(&self, id: usize) -> Note {
        let rng = &mut Rng::with_seed(self.slots[id].seed);
        let title = (0..rng.usize(3..=6)).map(|_| self.vocabulary.content_word(rng)).collect::<Vec<_>>().join(" ");
        let mut tags: Vec<String> = (0..rng.usize(..=3)).map(|_| self.vocabulary.content_word(rng).into()).collect();
        tags.sort();
        tags.dedup();
        let mut body = self.prose(rng);
        if let Some(path) = self.earlier_path(id, rng) {
            body += &format!("\n[{}](/{path})\n", self.vocabulary.content_word(rng));
        }
        Note { id, title, tags, body, depends_on: self.earlier_path(id, rng).map(String::from) }
    }

    /// About 1 KB of sentences.
    pub fn prose(&self, rng: &mut Rng) -> String {
        let length = rng.usize(500..1_400);
        let mut text = String::new();
        while text.len() < length {
            let words: Vec<_> = (0..rng.usize(6..=18)).map(|_| self.vocabulary.any_word(rng)).collect();
            let mut sentence = words.join(" ");
            sentence[..1].make_ascii_uppercase();
            text.extend([sentence.as_str(), if rng.u8(..4) == 0 { ".\n\n" } else { ". " }]);
        }
        format!("{}\n", text.trim_end())
    }

    /// A target for about a third of the notes. An export refuses a record that names an excluded one.
    fn earlier_path(&self, id: usize, rng: &mut Rng) -> Option<&str> {
        let target = (id > 0 && rng.u8(..3) == 0).then(|| &self.slots[rng.usize(..id)])?;
        target.is_searchable().then_some(&target.path)
    }

    pub fn searchable_ids(&self) -> impl Iterator<Item = usize> {
        (0..self.slots.len()).filter(|&id| self.slots[id].is_searchable())
    }

    /// Each is five words of one note. None is a stop word, since only Bookie would be spared the work on those.
    pub fn queries(&self, count: usize) -> Vec<String> {
        let mut rng = Rng::with_seed(!self.seed);
        let ids: Vec<_> = self.searchable_ids().collect();
        let query = |_| {
            let body = self.note(ids[rng.usize(..ids.len())]).body.to_lowercase();
            let mut words: Vec<_> = body.split_whitespace().map(|word| word.trim_end_matches('.')).collect();
            words.retain(|word| !word.starts_with('[') && !self.vocabulary.is_stop_word(word));
            five_words(words, &mut rng)
        };
        (0..count).map(query).collect()
    }
}

/// Different ones, if there are that many.
pub fn five_words(mut words: Vec<&str>, rng: &mut Rng) -> String {
    rng.shuffle(&mut words);
    let mut chosen = Vec::new();
    for word in words {
        if chosen.len() < QUERY_WORDS && !chosen.contains(&word) {
            chosen.push(word);
        }
    }
    chosen.join(" ")
}
