//! Scores how often a question finds the notes that answer it, and how well a brief keeps quiet.

pub mod bookie;
mod cosine;
pub mod data;
pub mod engine;
mod score;
pub mod sizes;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::Result;

use data::{Collection, NEEDLESS, Task};
use engine::Engine;
use score::{Answer, Answers, BRIEF, CROSSLINGUAL, SEARCH};

const LARGE_MEMORY: usize = 5_000;

pub fn print_conversations(tasks: &[Task], model: Option<&Path>, work: &Path) -> Result<()> {
    for Task { name, collections } in tasks {
        let count: usize = collections.iter().map(|collection| collection.questions.len()).sum();
        print_head(&format!("Recall on {name}, {count} questions"), &["recall@5", "recall@10", "MRR@10"]);
        for engine in Engine::all(model) {
            let [found] = score::ask(engine, collections, [SEARCH], work)?;
            let metrics = [recall_at_5, Answer::recall, Answer::reciprocal_rank];
            print_row(engine.name(), metrics.map(|metric| found.total(metric)));
        }
    }
    Ok(())
}

pub fn print_projects(projects: &[Collection], model: Option<&Path>, work: &Path) -> Result<()> {
    let ask = |engine: Engine| Ok((engine.name(), score::ask(engine, projects, [SEARCH, BRIEF], work)?));
    let rows = Engine::all(model).into_iter().map(ask).collect::<Result<Vec<_>>>()?;
    let mut kinds: Vec<&str> =
        projects.iter().flat_map(|project| &project.questions).map(|asked| &*asked.kind).collect();
    kinds.retain(|&kind| kind != NEEDLESS);
    kinds.sort_by_key(|&kind| (kind == CROSSLINGUAL, kind));
    kinds.dedup();
    let by_kind = |answers: &Answers, metric: fn(&Answer) -> f64| -> Vec<_> {
        [answers.total(metric)].into_iter().chain(kinds.iter().map(|kind| answers.of_kind(kind, metric))).collect()
    };

    for (title, metric) in [("recall@5", recall_at_5 as fn(&Answer) -> f64), ("MRR@10", Answer::reciprocal_rank)] {
        print_head(&format!("Search on the projects, {title}"), &[&["Total"], &*kinds].concat());
        rows.iter().for_each(|(name, [found, _])| print_row(name, by_kind(found, metric)));
    }
    print_head("The brief on the projects", &[&["Needless", "Precision", "Needed"], &*kinds].concat());
    for (name, [_, briefs]) in &rows {
        print_row(name, [briefs.needless(), briefs.precision()].into_iter().chain(by_kind(briefs, Answer::recall)));
    }
    Ok(())
}

/// The notes of `tasks` pad the largest memory.
pub fn print_gate(projects: &[Collection], tasks: &[Task], model: Option<&Path>, work: &Path) -> Result<()> {
    let padding = tasks.iter().flat_map(|task| &task.collections).flat_map(|collection| &collection.notes);
    let memories = [
        sizes::split(projects, 1),
        sizes::split(projects, 5),
        projects.to_vec(),
        vec![sizes::joined(projects, padding, LARGE_MEMORY)],
    ];
    print_head("The brief by the size of the memory", &["Needed", "Needless", "Precision"]);
    for engine in Engine::of_bookie(model) {
        for collections in &memories {
            let [briefs] = score::ask(engine, collections, [BRIEF], work)?;
            let size = collections.iter().map(|collection| collection.notes.len()).max().unwrap_or_default();
            let figures = [briefs.total(Answer::recall), briefs.needless(), briefs.precision()];
            print_row(&format!("{}, up to {size} notes", engine.name()), figures);
        }
    }
    Ok(())
}

fn recall_at_5(answer: &Answer) -> f64 {
    answer.recall_at(5)
}

fn print_head(title: &str, columns: &[&str]) {
    println!("\n## {title}\n\n| | {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len()));
}

fn print_row(name: &str, figures: impl IntoIterator<Item = Option<f64>>) {
    let cell = |figure: Option<f64>| figure.map_or(String::new(), |figure| format!("{figure:.3}"));
    println!("| {name} | {} |", figures.into_iter().map(cell).collect::<Vec<_>>().join(" | "));
}
