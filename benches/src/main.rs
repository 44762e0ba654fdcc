//! Measures Bookie beside its peers and the disk's floors, and prints Markdown tables.

mod anchors;
mod corpus;
mod fixture;
mod floors;
mod generate;
mod job;
mod lived;
mod machine;
mod parts;
#[cfg(feature = "peers")]
mod peers;
mod process;
mod recall;
mod report;
#[cfg(test)]
mod tests;
mod timing;
mod vocabulary;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Parser, Subcommand};

use fixture::{Fixture, Shape};
use job::Job;
use parts::Part;
use report::Table;

/// Measures Bookie beside its peers and the disk's floors.
#[derive(Parser)]
#[command(name = "benches/run")]
struct Arguments {
    /// The numbers of records to measure at.
    #[arg(long, value_delimiter = ',', default_value = "500,5000,50000", value_parser = clap::value_parser!(u32).range(100..))]
    sizes: Vec<u32>,
    /// What the notes are like.
    #[arg(long, value_delimiter = ',', default_value = "generated,lived")]
    shapes: Vec<Shape>,
    /// How many times to measure each part. The tables have the medians.
    #[arg(long, default_value = "1", value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Also scores recall on TASK/COLLECTION/{notes,questions}.jsonl in this folder.
    #[arg(long, value_name = "FOLDER")]
    recall: Option<PathBuf>,
    /// Also scores search and the brief on each PROJECT.json in this folder.
    #[arg(long, value_name = "FOLDER")]
    agent_recall: Option<PathBuf>,
    /// Also scores the brief on those projects at 1, 5 and 5,000 notes. The notes of --recall pad the last.
    #[arg(long, requires = "agent_recall")]
    gate: bool,
    /// The embedding model, for its rows in the recall tables and for the parts `meaning` and `embed`.
    #[arg(long, value_name = "FOLDER")]
    model: Option<PathBuf>,
    /// Also saves notes about this repository's code at each of these commits, and scores their states at later ones.
    #[arg(long, value_name = "COMMITS", value_delimiter = ',')]
    anchors: Vec<String>,
    /// The parts to run. Given no value, none: use that to score recall alone.
    #[arg(long, value_delimiter = ',', num_args = 0.., default_value = "hooks,search,cold,save,validate,export,memory")]
    only: Vec<Part>,
    /// Where generated vaults and indexes are kept for the next run.
    #[arg(long, value_name = "DIR", default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/target/work"))]
    work: PathBuf,
    #[command(subcommand)]
    child: Option<Child>,
}

/// What the benchmark starts itself for, to measure a whole process.
#[derive(Subcommand)]
enum Child {
    #[command(hide = true)]
    Sweep { root: PathBuf },
    #[command(hide = true)]
    Peak { job: Job, root: PathBuf, home: PathBuf, queries: Vec<String> },
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    match arguments.child {
        Some(Child::Sweep { root }) => floors::stat_sweep(&root),
        Some(Child::Peak { job, root, home, queries }) => {
            job.run(&root, &home, &queries)?;
            println!("{}", machine::peak_resident_mib()?);
            Ok(())
        }
        None => benchmark(arguments),
    }
}

fn benchmark(arguments: Arguments) -> Result<()> {
    let Arguments { sizes, shapes, runs, recall, agent_recall, gate, model, anchors, only, work, .. } = arguments;
    // Read first, so that a mistake in them does not cost a whole run.
    let tasks = recall.as_deref().map(recall::data::conversations).transpose()?.unwrap_or_default();
    let projects = agent_recall.as_deref().map(recall::data::projects).transpose()?;
    let model = model.as_deref();
    model.map(bookie_embed::files).transpose()?;
    fs::create_dir_all(&work)?;
    let work = dunce::canonicalize(work)?;
    println!("{}", machine::describe(&work)?);

    for shape in shapes.into_iter().filter(|_| !only.is_empty()) {
        let fixtures = sizes.iter().map(|&size| Fixture::prepare(&work, shape, size as usize));
        let tables = measure(&fixtures.collect::<Result<Vec<_>>>()?, &only, runs, model)?;
        tables.iter().for_each(Table::print);
        tables.array_windows().for_each(|[small, large]| large.print_growth_from(small));
    }
    if !anchors.is_empty() {
        anchors::print(&anchors, &work)?;
    }
    if let Some(projects) = &projects {
        recall::print_projects(projects, model, &work)?;
        if gate {
            recall::print_gate(projects, &tasks, model, &work)?;
        }
    }
    recall::print_conversations(&tasks, model, &work)
}

/// The sizes take turns at each part, so that a busy minute is not taken for growth.
fn measure(fixtures: &[Fixture], parts: &[Part], runs: u8, model: Option<&Path>) -> Result<Vec<Table>> {
    let empty = |&Fixture { shape, size, .. }| Table { shape, size, runs: vec![Vec::new(); runs.into()] };
    let mut tables = Vec::from_iter(fixtures.iter().map(empty));
    for (run, part) in (0..runs.into()).flat_map(|run| parts.iter().map(move |part| (run, part))) {
        for (fixture, table) in fixtures.iter().zip(&mut tables) {
            table.runs[run].extend(part.measure(fixture, model)?);
        }
    }
    Ok(tables)
}
