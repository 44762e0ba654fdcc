//! Reads the two layouts of notes and questions into one shape.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::SignedDuration;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::corpus::START;

/// The kind of a prompt that needs no note.
pub const NEEDLESS: &str = "none";

#[derive(Clone, Deserialize)]
pub struct Note {
    pub id: String,
    #[serde(alias = "summary")]
    pub text: String,
    #[serde(default)]
    pub at: String,
}

impl Note {
    /// The time of the note at `place`, if each is two days after the one before. No two then share a sitting.
    pub fn spaced_time(place: usize) -> String {
        (START + SignedDuration::from_hours(48 * place as i64)).to_string()
    }
}

#[derive(Clone, Deserialize)]
pub struct Question {
    #[serde(alias = "question")]
    pub text: String,
    pub relevant: Vec<String>,
    #[serde(default)]
    pub kind: String,
}

/// What one memory holds and is asked.
#[derive(Clone, Default, Deserialize)]
pub struct Collection {
    pub notes: Vec<Note>,
    #[serde(rename = "queries")]
    pub questions: Vec<Question>,
}

impl Collection {
    /// Starts each id with `source`, so that collections can be joined.
    fn checked(mut self, source: &Path) -> Result<Self> {
        let source = source.display();
        for Question { text, relevant, kind } in &self.questions {
            let is_consistent = relevant.is_empty() == (kind == NEEDLESS);
            ensure!(is_consistent, "{source}: {text:?} must have either a relevant note or the kind `{NEEDLESS}`");
            for id in relevant {
                ensure!(self.notes.iter().any(|note| note.id == *id), "{source}: no note has the id {id}");
            }
        }
        let relevant = self.questions.iter_mut().flat_map(|question| &mut question.relevant);
        self.notes.iter_mut().map(|note| &mut note.id).chain(relevant).for_each(|id| *id = format!("{source}#{id}"));
        Ok(self)
    }
}

pub struct Task {
    pub name: String,
    pub collections: Vec<Collection>,
}

/// From `PROJECT.json`.
pub fn projects(folder: &Path) -> Result<Vec<Collection>> {
    let mut projects = Vec::new();
    for file in entries(folder, "PROJECT.json", |path| path.extension().is_some_and(|end| end == "json"))? {
        for mut project in values::<Collection>(&file)? {
            project.notes.iter_mut().enumerate().for_each(|(place, note)| note.at = Note::spaced_time(place));
            projects.push(project.checked(&file)?);
        }
    }
    Ok(projects)
}

/// From `TASK/COLLECTION/{notes,questions}.jsonl`.
pub fn conversations(folder: &Path) -> Result<Vec<Task>> {
    let subfolders = |folder: &Path| entries(folder, "TASK/COLLECTION/notes.jsonl", Path::is_dir);
    let collection = |path: &PathBuf| {
        let (notes, questions) = (values(&path.join("notes.jsonl"))?, values(&path.join("questions.jsonl"))?);
        Collection { notes, questions }.checked(path)
    };
    let task = |path: &PathBuf| {
        let collections = subfolders(path)?.iter().map(collection).collect::<Result<_>>()?;
        Ok(Task { name: path.strip_prefix(folder)?.display().to_string(), collections })
    };
    subfolders(folder)?.iter().map(task).collect()
}

fn values<T: DeserializeOwned>(file: &Path) -> Result<Vec<T>> {
    let context = || format!("cannot read {}", file.display());
    let text = fs::read_to_string(file).with_context(context)?;
    serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>().with_context(context)
}

fn entries(folder: &Path, layout: &str, is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = listing.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| is_wanted(path));
    ensure!(!paths.is_empty(), "{} has nothing to score; the layout is {layout}", folder.display());
    paths.sort();
    Ok(paths)
}
