//! Scores how often a question finds the notes that answer it.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bookie_core::{Memory, MemoryOptions, RememberRequest, SearchRequest};
use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Deserialize)]
struct Note {
    id: String,
    text: String,
    at: String,
}

#[derive(Deserialize)]
struct Question {
    question: String,
    relevant: HashSet<String>,
}

pub fn print(folder: &Path, work: &Path) -> Result<()> {
    println!("\n## Recall\n\n| Task | Questions | recall@5 | recall@10 | MRR@10 |\n|---|--:|--:|--:|--:|");
    for task in subfolders(folder)? {
        let mut scores = Vec::new();
        for collection in subfolders(&task)? {
            scores.extend(score(&collection, work).with_context(|| format!("in {}", collection.display()))?);
        }
        let mean = |metric: usize| scores.iter().map(|score| score[metric]).sum::<f64>() / scores.len() as f64;
        let name = task.strip_prefix(folder)?.display();
        println!("| {name} | {} | {:.3} | {:.3} | {:.3} |", scores.len(), mean(0), mean(1), mean(2));
    }
    Ok(())
}

/// Recall at 5 and at 10 and the reciprocal rank, for each question.
fn score(collection: &Path, work: &Path) -> Result<Vec<[f64; 3]>> {
    let home = tempfile::tempdir_in(work)?;
    let memory = Memory::open(MemoryOptions::key("recall").home(home.path()).time_zone("UTC"))?;
    let mut uids = HashMap::new();
    for note in lines::<Note>(&collection.join("notes.jsonl"))? {
        let saved = memory.remember(RememberRequest::new(note.text).at(note.at));
        let uid = saved.with_context(|| format!("cannot save the note {}", note.id))?.uid;
        uids.insert(note.id, uid);
    }
    let ask = |Question { question, relevant }| {
        ensure!(!relevant.is_empty(), "no note is relevant to {question:?}");
        let hits = memory.search(SearchRequest::new(question).limit(10))?.results;
        let mut ranks = Vec::new();
        for id in &relevant {
            let uid = uids.get(id).with_context(|| format!("no note has the id {id}"))?;
            ranks.extend(hits.iter().position(|hit| hit.info.uid == *uid));
        }
        let recall = |k| ranks.iter().filter(|&&rank| rank < k).count() as f64 / relevant.len() as f64;
        Ok([recall(5), recall(10), ranks.iter().min().map_or(0.0, |&rank| 1.0 / (rank + 1) as f64)])
    };
    lines(&collection.join("questions.jsonl"))?.into_iter().map(ask).collect()
}

fn lines<T: DeserializeOwned>(file: &Path) -> Result<Vec<T>> {
    let context = || format!("cannot read {}", file.display());
    let text = fs::read_to_string(file).with_context(context)?;
    serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>().with_context(context)
}

fn subfolders(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.is_dir());
    ensure!(!paths.is_empty(), "{} has no subfolder; the layout is TASK/COLLECTION/notes.jsonl", folder.display());
    paths.sort();
    Ok(paths)
}
