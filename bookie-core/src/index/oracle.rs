//! Checks the index against a scorer that has no index, through random edits, restarts and damaged caches.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use fastrand::Rng;

use super::rank::Query;
use super::words;
use crate::{SearchRequest, Vault, VaultOptions};

const VOCABULARY: &str =
    "map maps heron egret the of chose choose room workshop Café cafe getUserId user_id 地图 主题 tide WS-204 lamp";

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
    let source = format!(
        "---\n{{type: Activity, title: {title}, tags: [{tag}], status: stable, generated: {{by: 'human:a', at: '2031-01-01T00:00:00Z'}},\n \
         bookie: {{profile: '1.0', uid: ACT-{number:026}, project: /p.md, occurred_at: '2031-01-01T00:00:00Z', sensitivity: {class}}}}}\n---\n> {body}"
    );
    fs::create_dir_all(root.join(format!("f{}", number % 5))).unwrap();
    fs::write(root.join(&path(number)[1..]), source).unwrap();
}

fn path(number: usize) -> String {
    format!("/f{}/{number}.md", number % 5)
}

fn brute_force(notes: &BTreeMap<usize, Note>, question: &str) -> BTreeMap<String, f64> {
    let terms = |text: String| {
        let mut terms = Vec::new();
        words::scan(&text, |word| terms.extend(words::term(word.text).map(String::from)));
        terms
    };
    let visible = notes.iter().filter(|(_, note)| !note.is_private && !note.is_forgotten);
    let mut docs: Vec<_> = visible
        .map(|(&number, note)| (path(number), terms(format!("{0} {0} {1} {1} {2}", note.title, note.tag, note.body))))
        .collect();
    docs.push(("/p.md".into(), terms("Harbour Harbour".into())));
    let mean_length = docs.iter().map(|(_, terms)| terms.len()).sum::<usize>() as f64 / docs.len() as f64;
    let mut scores = BTreeMap::new();
    for (term, weight) in Query::parse(question).0 {
        let holders = docs.iter().filter(|(_, terms)| terms.contains(&term));
        let holder_count = holders.clone().count() as f64;
        let rarity = (1.0 + (docs.len() as f64 - holder_count + 0.5) / (holder_count + 0.5)).ln();
        for (path, terms) in holders {
            let frequency = terms.iter().filter(|known| **known == term).count() as f64;
            let saturated = frequency * 1.9 / (frequency + 0.9 * (0.6 + 0.4 * terms.len() as f64 / mean_length));
            *scores.entry(path.clone()).or_default() += f64::from(weight) * rarity * saturated;
        }
    }
    scores
}

fn damage_cache(home: &Path, rng: &mut Rng) {
    let folders = fs::read_dir(home.join("cache").join(super::cache::FORMAT)).into_iter().flatten();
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
            let mut best: Vec<f64> = expected.values().copied().collect();
            best.sort_by(|a, b| b.total_cmp(a));
            for (hit, best) in found.results.iter().zip(best) {
                let score = f64::from(hit.score);
                assert!(
                    (score - expected[&hit.info.source.path]).abs() < 1e-4 && (score - best).abs() < 1e-4,
                    "{context}"
                );
            }
        }
    }
}
