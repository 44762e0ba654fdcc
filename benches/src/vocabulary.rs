//! Made-up words with the frequencies of a natural language.

use std::collections::HashSet;

use fastrand::Rng;

const WORDS: usize = 50_000;
const STOP_WORD_SHARE: f64 = 0.4;
const STOP_WORDS: &str = "the of and to a in is that for it was on with as we be at by this from or an are but not";
const ONSETS: &str = "b br ch d dr f fl g gr h j k l m n p pl r s sh st t tr v w z";
const VOWELS: &str = "a e i o u a e i o u ai ou";
const ENDINGS: [&str; 12] = ["", "", "", "k", "l", "m", "n", "r", "t", "s", "ned", "ling"];

/// Words whose frequency is inversely proportional to their rank.
struct Zipf {
    words: Vec<String>,
    cumulative: Vec<f64>,
}

impl Zipf {
    fn new(words: Vec<String>) -> Self {
        let mut total = 0.0;
        let cumulative = (1..=words.len())
            .map(|rank| {
                total += 1.0 / rank as f64;
                total
            })
            .collect();
        Self { words, cumulative }
    }

    fn draw(&self, rng: &mut Rng) -> &str {
        let point = rng.f64() * self.cumulative[self.words.len() - 1];
        &self.words[self.cumulative.partition_point(|&sum| sum < point)]
    }
}

pub struct Vocabulary {
    content: Zipf,
    stop: Zipf,
}

impl Vocabulary {
    pub fn new(rng: &mut Rng) -> Self {
        let [onsets, vowels] = [ONSETS, VOWELS].map(|list| list.split(' ').collect::<Vec<_>>());
        let mut seen = HashSet::new();
        let mut words = Vec::new();
        while words.len() < WORDS {
            // Common words are short.
            let syllables = if words.len() < 2_000 { 2 } else { rng.usize(2..=3) };
            let mut word = String::new();
            for _ in 0..syllables {
                word.extend([onsets[rng.usize(..onsets.len())], vowels[rng.usize(..vowels.len())]]);
            }
            word.push_str(ENDINGS[rng.usize(..ENDINGS.len())]);
            if seen.insert(word.clone()) {
                words.push(word);
            }
        }
        Self { content: Zipf::new(words), stop: Zipf::new(STOP_WORDS.split(' ').map(String::from).collect()) }
    }

    pub fn content_word(&self, rng: &mut Rng) -> &str {
        self.content.draw(rng)
    }

    pub fn any_word(&self, rng: &mut Rng) -> &str {
        if rng.f64() < STOP_WORD_SHARE { self.stop.draw(rng) } else { self.content.draw(rng) }
    }

    pub fn is_stop_word(&self, word: &str) -> bool {
        self.stop.words.iter().any(|stop| stop == word)
    }
}
