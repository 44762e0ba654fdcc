//! Checks the index against a scorer that has no index, through random edits, restarts and damaged caches.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use fastrand::Rng;

use crate::index::words;
use crate::recall::query::Query;
use crate::{SearchRequest, Vault, VaultOptions};

const VOCABULARY: &str =
    "map maps crane stork the of chose choose room workshop Café cafe loadUserId user_id 海报 颜色 tide QA-731 lamp";

#[derive(Clone)]
struct Note {
    title: String,
    tag: String,
    body: String,
    is_private: bool,
    is_forgotten: bool,
}

fn text(rng: &mut Rng, most: usize) -> String {
    let words: Vec<_> = VOCABULARY.split(' ').collect();
    (0..rng.usize(1..=most))
        .map(|_| words[rng.usize(..words.len()).min(rng.usize(..words.len()))])
        .collect::<Vec<_>>()
        .join(" ")
}

fn write(root: &Path, number: usize, Note { title, tag, body, is_private, .. }: &Note) {
    let class = if *is_private { "private" } else { "internal" };
    let at = crate::format::grammar::timestamp_text(minute(number) * 60_000);
    let source = format!(
        "---\n{{type: Activity, title: {title}, tags: [{tag}], status: stable, generated: {{by: 'human:a', at: '2031-01-01T00:00:00Z'}},\n \
         bookie: {{profile: '1.0', uid: ACT-{number:026}, project: /p.md, occurred_at: '{at}', sensitivity: {class}}}}}\n---\n| {body}"
    );
    fs::create_dir_all(root.join(format!("f{}", number % 5))).unwrap();
    fs::write(root.join(&path(number)[1..]), source).unwrap();
}

fn path(number: usize) -> String {
    format!("/f{}/{number}.md", number % 5)
}

/// 25 minutes apart, so that two missing notes in a row end a sitting.
fn minute(number: usize) -> i64 {
    25 * number as i64
}

/// A match's score by its own words, and in its sitting; and the paths within its reach.
struct Expected {
    own: f64,
    score: f64,
    reach: Vec<String>,
}

fn brute_force(notes: &BTreeMap<usize, Note>, question: &str) -> BTreeMap<String, Expected> {
    let terms = |text: String| {
        let mut terms = Vec::new();
        words::scan(&text, |word| terms.extend(words::term(word.text).map(String::from)));
        terms
    };
    let visible = notes.iter().filter(|(_, note)| !note.is_private && !note.is_forgotten);
    let docs: Vec<_> = visible
        .map(|(&number, note)| (number, terms(format!("{0} {0} {1} {1} {2}", note.title, note.tag, note.body))))
        .collect();
    // The Project counts too, with its title's one word twice.
    let count = docs.len() as f64 + 1.0;
    let mean_length = (docs.iter().map(|(_, terms)| terms.len()).sum::<usize>() + 2) as f64 / count;
    let frequency = |at: usize, term: &String| docs[at].1.iter().filter(|known| *known == term).count() as f64;
    let weights = Query::parse(question).0.into_iter().map(|(term, weight)| {
        let holders = docs.iter().filter(|(_, terms)| terms.contains(&term)).count() as f64;
        (term, f64::from(weight) * (1.0 + (count - holders + 0.5) / (holders + 0.5)).ln())
    });
    let weights: Vec<_> = weights.collect();

    let mut expected = BTreeMap::new();
    for (at, (number, terms)) in docs.iter().enumerate() {
        let is_same_sitting = |other: usize| {
            (at.min(other)..at.max(other)).all(|step| minute(docs[step + 1].0) - minute(docs[step].0) <= 60)
        };
        let window = [(-2, 0.175), (-1, 0.35), (0, 1.0), (1, 0.2), (2, 0.1)].into_iter();
        let window = window.filter_map(|(offset, share)| {
            Some((at.checked_add_signed(offset).filter(|&other| other < docs.len() && is_same_sitting(other))?, share))
        });
        let window: Vec<(usize, f64)> = window.collect();
        let saturated =
            |frequency: f64| frequency * 1.6 / (frequency + 0.6 * (0.85 + 0.15 * terms.len() as f64 / mean_length));
        let total =
            |part: &dyn Fn(&String) -> f64| weights.iter().map(|(term, weight)| weight * part(term)).sum::<f64>();
        let own = total(&|term| saturated(frequency(at, term)));
        let borrowed =
            total(&|term| saturated(window.iter().map(|&(other, share)| share * frequency(other, term)).sum()));
        let own_share = total(&|term| frequency(at, term).min(1.0)) / total(&|_| 1.0);
        let reach = window.iter().map(|&(other, _)| path(docs[other].0)).collect();
        expected.extend(
            (own > 0.0).then(|| (path(*number), Expected { own, score: borrowed * (1.0 + 0.2 * own_share), reach })),
        );
    }
    expected
}

fn damage_cache(home: &Path, rng: &mut Rng) {
    let folders = fs::read_dir(home.join("cache").join(crate::index::cache::FORMAT)).into_iter().flatten();
    for file in folders.flat_map(|folder| fs::read_dir(folder.unwrap().path()).unwrap()) {
        let file = file.unwrap().path();
        let mut bytes = fs::read(&file).unwrap();
        let at = rng.usize(..bytes.len().max(1));
        match rng.u8(..4) {
            0 => bytes.truncate(at),
            1 => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1 << rng.u8(..8)),
            _ => continue,
        }
        fs::write(file, bytes).unwrap();
    }
}

#[test]
fn ranking_equals_brute_force() {
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let (root, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (root, home) = (root.path(), home.path());
        let store = crate::store::root::Root::open(root, false).unwrap();
        let (classes, now) = (["public", "internal", "private"], jiff::Timestamp::UNIX_EPOCH);
        crate::vault::scaffold::NewVault { title: "Harbour", project_path: "/p.md", classes, now }
            .write(&store)
            .unwrap();
        let open = || Vault::open(VaultOptions::new(root).home(home)).unwrap();
        let mut handles = [open(), open()];
        let mut notes: BTreeMap<usize, Note> = BTreeMap::new();

        for step in 0..120 {
            let handle = rng.usize(..2);
            let existing = rng.choice(notes.keys().copied().collect::<Vec<_>>());
            match (rng.u8(..10), existing) {
                (0, Some(number)) if !notes[&number].is_forgotten => {
                    notes.remove(&number);
                    fs::remove_file(root.join(&path(number)[1..])).unwrap();
                }
                (1, Some(number)) => {
                    let note = notes.get_mut(&number).unwrap();
                    note.is_forgotten ^= true;
                    if note.is_forgotten {
                        handles[handle].forget(path(number))
                    } else {
                        handles[handle].restore(path(number))
                    }
                    .unwrap();
                }
                (2, _) => handles[handle] = open(),
                (3, _) => damage_cache(home, &mut rng),
                (size, _) => {
                    for _ in 0..if size == 4 { 20 } else { 1 } {
                        let number = rng.usize(..80);
                        let is_forgotten = notes.get(&number).is_some_and(|note| note.is_forgotten);
                        let (title, tag, body) = (text(&mut rng, 3), text(&mut rng, 1), text(&mut rng, 20));
                        notes.insert(number, Note { title, tag, body, is_private: rng.u8(..8) == 0, is_forgotten });
                        write(root, number, &notes[&number]);
                    }
                }
            }

            let question = text(&mut rng, 4);
            let expected = brute_force(&notes, &question);
            let found = handles[handle].search(SearchRequest::new(&question).limit(7)).unwrap();
            let context = format!("seed {seed}, step {step}, {question}");
            assert_eq!(
                (found.matched_count, found.results.len()),
                (expected.len(), expected.len().min(7)),
                "{context}"
            );
            assert!(found.results.is_sorted_by(|a, b| a.score >= b.score), "{context}");
            for hit in &found.results {
                assert!((f64::from(hit.score) - expected[&hit.info.source.path].score).abs() < 1e-4, "{context}");
            }
            // Nothing better was left out among the 24 best by their own words, or within reach of those.
            let mut own: Vec<f64> = expected.values().map(|expected| expected.own).collect();
            own.sort_by(|a, b| b.total_cmp(a));
            let seeds = expected.values().filter(|seed| own.get(24).is_none_or(|next| seed.own > next + 1e-4));
            let worst = found.results.last().map_or(0.0, |hit| f64::from(hit.score));
            for path in seeds
                .flat_map(|seed| &seed.reach)
                .filter(|path| expected.get(*path).is_some_and(|near| near.score > worst + 1e-4))
            {
                assert!(found.results.iter().any(|hit| hit.info.source.path == *path), "{context}");
            }
        }
    }
}
