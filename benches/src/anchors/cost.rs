//! What anchors add to a brief, beside the same notes in a memory that has no code around it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::Path;
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use bookie_core::{BriefRequest, Destination, Memory, MemoryOptions, SessionOptions};

use super::git;
use super::replay::Noted;
use crate::timing;

const PROMPTS: usize = 40;
/// Long enough that the answer to a search is kept for the whole measurement.
const SETTLING: Duration = Duration::from_secs(10);

/// The seconds that a new session takes for its brief, and that brief.
pub fn brief(memory: &Memory, folder: &Path, request: BriefRequest) -> Result<(f64, String)> {
    let model = Destination::opaque("benchmark");
    let (session, mut text) = (memory.session(SessionOptions::new(&model).cwd(folder))?, String::new());
    let seconds = timing::once(|| {
        let brief = session.brief(request, &model)?;
        text = [brief.standing(), brief.recalled()].concat();
        Ok(())
    })?;
    Ok((seconds, text))
}

pub fn print_heading(title: &str) {
    println!("\n## {title}\n\n| A brief | With anchors | Without | Added |\n|---|--:|--:|--:|");
}

/// `request` is given the round. `memories` are the one with anchors, whose briefs must have `mark`, and the one without.
pub fn print_row(
    (what, mark): (&str, &str),
    memories: [&Memory; 2],
    folder: &Path,
    rounds: usize,
    request: impl Fn(usize) -> BriefRequest,
) -> Result<()> {
    let mut marked = 0;
    let times = timing::rounds(rounds, |round| {
        let (with, text) = brief(memories[0], folder, request(round))?;
        marked += usize::from(text.contains(mark));
        Ok([with, brief(memories[1], folder, request(round))?.0])
    })?;
    ensure!(marked > rounds / 2, "{what}: only {marked} of {rounds} briefs had {mark:?}");
    let [with, without] = times.map(|seconds| seconds * 1e3);
    println!("| {what} | {with:.2} ms | {without:.2} ms | {:.2} ms |", with - without);
    Ok(())
}

/// Searches twice, some time apart, as two prompts would.
pub fn settle(memory: &Memory) -> Result<()> {
    memory.review()?;
    thread::sleep(SETTLING);
    Ok(memory.review().map(drop)?)
}

pub fn print(noted: &Noted) -> Result<()> {
    let (folder, plain) = (noted.folder(), Memory::open(MemoryOptions::key("plain").home(noted.home()))?);
    noted.subjects.iter().try_for_each(|subject| plain.remember(&subject.text).map(drop))?;
    let asked: Vec<_> = noted.subjects.iter().step_by(noted.subjects.len().div_ceil(PROMPTS)).collect();
    let row = |what, request: &dyn Fn(usize) -> BriefRequest| {
        print_row(what, [&noted.memory, &plain], &folder, asked.len() * 5, |round| request(round % asked.len()))
    };
    let by_name = |round: usize| BriefRequest::new(format!("Why is {} written that way?", asked[round].name));
    print_heading(&format!("Checking anchors, with {} anchored notes", noted.subjects.len()));
    row(("For a prompt", "(ACT-"), &by_name)?;
    row(("For a prompt with a path", "(ACT-"), &|round| BriefRequest::new(format!("Tidy {}", asked[round].path)))?;
    row(("With the titles, as at a session's start", "(ACT-"), &|round| by_name(round).titles(true))?;
    let files: HashSet<_> = noted.subjects.iter().map(|subject| folder.join(&subject.path)).collect();
    let after_edits = |round| {
        let touch = |file| File::open(file).and_then(|file| file.set_modified(SystemTime::now()));
        files.iter().try_for_each(touch).expect("the clone is writable");
        by_name(round).titles(true)
    };
    row(("The same, after an edit of every file", "(ACT-"), &after_edits)?;
    for subject in &asked {
        let file = folder.join(&subject.path);
        fs::write(&file, fs::read_to_string(&file)?.replace(&subject.name, "other"))?;
    }
    print_row(
        ("For a prompt whose note has just lost a name", "[changed"),
        [&noted.memory, &plain],
        &folder,
        asked.len(),
        by_name,
    )?;
    settle(&noted.memory)?;
    row(("The same, later", "[changed"), &by_name)?;
    git(&folder, &["checkout", "--quiet", "."]).map(drop)
}
