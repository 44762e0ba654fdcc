//! Measures Bookie beside its peers and the disk's floors, and prints Markdown tables.

mod corpus;
mod fixture;
mod floors;
mod generate;
mod job;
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
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand};

use fixture::Fixture;
use job::Job;
use parts::Part;

/// Measures Bookie beside its peers and the disk's floors.
#[derive(Parser)]
#[command(name = "benches/run")]
struct Arguments {
    /// The numbers of records to measure at.
    #[arg(long, value_delimiter = ',', default_value = "500,5000,50000", value_parser = clap::value_parser!(u32).range(100..))]
    sizes: Vec<u32>,
    /// Also scores recall on TASK/COLLECTION/{notes,questions}.jsonl in this folder.
    #[arg(long, value_name = "FOLDER")]
    recall: Option<PathBuf>,
    /// The parts to run. Given no value, none: use that to score recall alone.
    #[arg(long, value_delimiter = ',', num_args = 0.., default_value = "search,cold,save,validate,export,memory")]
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

fn benchmark(Arguments { sizes, recall, only, work, .. }: Arguments) -> Result<()> {
    if let Some(folder) = &recall {
        ensure!(folder.is_dir(), "--recall: {} is not a folder", folder.display());
    }
    fs::create_dir_all(&work)?;
    let work = work.canonicalize()?;
    println!("{}", machine::describe(&work)?);

    let mut tables = Vec::new();
    for size in sizes.into_iter().filter(|_| !only.is_empty()) {
        let fixture = Fixture::prepare(&work, size as usize)?;
        let mut rows = Vec::new();
        for part in &only {
            rows.extend(part.measure(&fixture)?);
        }
        let table = report::Table { size: fixture.size, rows };
        table.print();
        tables.push(table);
    }
    report::print_scaling(&tables);
    recall.map_or(Ok(()), |folder| recall::print(&folder, &work))
}
