//! A memory shaped like one that has been used for years: short English notes, some about files, some corrected or
//! forgotten, and a journal that no dream has taken in.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use bookie_core::{JournalRequest, Memory, MemoryOptions};
use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};

use crate::corpus::{START, five_words};
use crate::generate::{self, WORKSPACE};

/// Debian's `wordnet-base`. Its definitions and examples are some 117,000 sentences of English.
const WORDNET: [&str; 4] = ["noun", "verb", "adj", "adv"];
const DAYS: usize = 3 * 365;
/// A memory of this size has a journal for all of those days.
const FULL_SIZE: usize = 50_000;
const ENTRIES_A_DAY: i64 = 4;
const MAX_FILES: usize = 3_000;
const FILES_A_FOLDER: usize = 15;
const MAX_FORGOTTEN: usize = 500;
const PINNED: usize = 5;
/// Those of English, which a query leaves out as one for a generated vault does.
const SHORT_WORD: usize = 4;

pub struct Lived {
    size: usize,
    sentences: Vec<String>,
}

impl Lived {
    pub fn new(size: usize) -> Result<Self> {
        let mut sentences = Vec::new();
        for part in WORDNET {
            let file = format!("/usr/share/wordnet/data.{part}");
            let text = fs::read_to_string(&file).with_context(|| format!("cannot read {file}"))?;
            let glosses = text.lines().filter_map(|line| Some(line.split_once(" | ")?.1));
            sentences.extend(glosses.map(|gloss| gloss.trim().replace(['"', '`', ':', '#'], "")));
        }
        Ok(Self::of(sentences, size))
    }

    pub fn of(mut sentences: Vec<String>, size: usize) -> Self {
        sentences.retain(|sentence| sentence.len() >= 30 && sentence.starts_with(char::is_lowercase));
        Rng::with_seed(1).shuffle(&mut sentences);
        Self { size, sentences }
    }

    fn sentence(&self, rng: &mut Rng) -> &str {
        &self.sentences[rng.usize(..self.sentences.len())]
    }

    fn files(&self) -> usize {
        (self.size / 10).min(MAX_FILES)
    }

    /// Three notes in ten are about one.
    fn file_of(&self, id: usize) -> Option<usize> {
        (id % 10 < 3).then(|| Rng::with_seed(!id as u64).usize(..self.files()))
    }

    /// One or two sentences.
    pub fn text(&self, id: usize) -> String {
        let rng = &mut Rng::with_seed(id as u64);
        let lead = self.file_of(id).map(|file| format!("`{}` in {} is ", function(file), source_file(file)));
        let more = if rng.bool() { format!(" It is {}.", self.sentence(rng)) } else { String::new() };
        format!("{}{}.{more}", lead.unwrap_or_default(), self.sentence(rng))
    }

    pub fn class(id: usize) -> &'static str {
        match id % 100 {
            50 | 51 => "private",
            60..65 => "local",
            _ => "internal",
        }
    }

    /// Seven notes in a hundred correct an earlier one.
    fn corrected_by(id: usize) -> Option<usize> {
        (id % 100 >= 93).then(|| id - 10)
    }

    /// Each is five words of one note.
    pub fn queries(&self, count: usize) -> Vec<String> {
        let rng = &mut Rng::with_seed(2);
        let query = |_| {
            let text = self.text(rng.usize(..self.size / 100) * 100 + rng.usize(10..50)).to_lowercase();
            let words = text.split(|c: char| !c.is_ascii_lowercase()).filter(|word| word.len() > SHORT_WORD);
            Some(five_words(words.collect(), rng)).filter(|query| query.split(' ').count() == 5)
        };
        (0..).filter_map(query).take(count).collect()
    }

    /// The code that the notes are about, and some that none is.
    pub fn write_project(&self, folder: &Path) -> Result<()> {
        let named = (0..self.files()).map(|file| (source_file(file), function(file)));
        for (path, function) in named.chain((0..100).map(|file| (file_without_note(file), "help".into()))) {
            generate::write(folder, &path, &format!("pub fn {function}() {{}}\n").repeat(20))?;
        }
        Ok(())
    }

    pub fn fill(&self, options: &MemoryOptions) -> Result<()> {
        let (rng, days) = (&mut Rng::with_seed(3), (DAYS * self.size / FULL_SIZE).clamp(1, DAYS));
        for entry in 0..days as i64 * ENTRIES_A_DAY {
            let now = START + SignedDuration::from_hours(1 + entry * 24 / ENTRIES_A_DAY);
            let request = JournalRequest::new(self.sentence(rng)).completed(vec![self.sentence(rng).into()]);
            Memory::open(options.clone().now(now.to_string()))?.journal(request)?;
        }
        let memory = Memory::open(options.clone())?;
        let root = memory.vault_path().context("the memory has no vault")?;
        let mut written: Vec<(String, String)> = Vec::new();
        for id in 0..self.size {
            // In sittings of five, minutes apart.
            let seconds = (id - id % 5) * DAYS * 86_400 / self.size + id % 5 * 90;
            let corrected = Self::corrected_by(id).map(|older| &written[older]);
            written.push(self.write_note(&root, id, START + SignedDuration::from_secs(seconds as i64), corrected)?);
        }
        for (uid, _) in written.iter().skip(70).step_by(100).take(MAX_FORGOTTEN) {
            memory.forget(uid)?;
        }
        Ok(())
    }

    /// As a save would have. Returns its UID and its path.
    fn write_note(
        &self,
        root: &Path,
        id: usize,
        at: Timestamp,
        corrected: Option<&(String, String)>,
    ) -> Result<(String, String)> {
        let (text, uid) = (self.text(id), format!("ACT-{}", generate::ulid(at, &mut Rng::with_seed(id as u64))));
        let title = text.replace('`', "");
        let title = title[..title.floor_char_boundary(80)].trim_end();
        let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let slug = Vec::from_iter(words.take(7)).join("-").to_lowercase();
        let path = format!("projects/{WORKSPACE}/notes/{}/{}-{slug}-{id}.md", at.strftime("%Y-%m"), at.strftime("%F"));
        let mut head = generate::head("Activity", &format!("{title:?}"), at, &uid, Self::class(id));
        head += &format!("  project: /{}\n  occurred_at: \"{at}\"\n", generate::project_path(WORKSPACE));
        if (10..10 + PINNED).contains(&id) {
            head += "  pinned: true\n";
        }
        if let Some((path, name)) = self.file_of(id).map(|file| (source_file(file), function(file))) {
            head += &format!("  files:\n    - path: {path}\n      defines:\n        - {name}\n");
        }
        if let Some((uid, path)) = corrected {
            head += &format!("  relations:\n    - kind: supersedes\n      target: /{path}\n      target_uid: {uid}\n");
        }
        generate::write(root, &path, &format!("{head}---\n{text}\n"))?;
        Ok((uid, path))
    }
}

fn source_file(number: usize) -> String {
    format!("src/area{}/unit{number}.rs", number / FILES_A_FOLDER)
}

fn function(number: usize) -> String {
    format!("handle_case{number}")
}

pub fn file_without_note(number: usize) -> String {
    format!("src/plain/helper{number}.rs")
}
