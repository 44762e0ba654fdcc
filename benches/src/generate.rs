//! Writes a corpus as a vault.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use jiff::Timestamp;
use ulid::Ulid;

use crate::corpus::{Corpus, Note, PROJECTS, START, Slot};

pub const WORKSPACE: &str = "workspace";
const POLICY: &str = "\
allowed_concept_types: [Project, Task, Document, Research, Decision, Activity, Evidence, Person]
policy:
  evidence_roots: [references/files]
  exclude: [\"exports/**\"]
  sensitivity:
    classes: [internal, local, private]
    excluded_classes: [private]
  attachment_max_bytes: 10485760
";

pub fn vault(corpus: &Corpus, root: &Path) -> Result<()> {
    let uid = ulid(START, &mut Rng::with_seed(corpus.seed));
    write(root, "bookie.yaml", &format!("profile: \"1.0\"\nvault:\n  uid: VLT-{uid}\n  title: Benchmark\n{POLICY}"))?;
    write(root, "index.md", "---\nokf_version: \"0.2\"\n---\n")?;
    let rng = &mut Rng::with_seed(corpus.seed);
    for project in PROJECTS {
        let head = head("Project", project, START, &format!("PRJ-{}", ulid(START, rng)), "internal");
        write(root, &project_path(project), &format!("{head}  state: active\n  created_at: \"{START}\"\n---\n"))?;
    }
    notes(corpus, root, None, rng)
}

/// The notes alone, all in the one Project that a memory has.
pub fn notes_of_memory(corpus: &Corpus, root: &Path) -> Result<()> {
    notes(corpus, root, Some(WORKSPACE), &mut Rng::with_seed(corpus.seed))
}

fn notes(corpus: &Corpus, root: &Path, project: Option<&str>, rng: &mut Rng) -> Result<()> {
    for (id, slot) in corpus.slots.iter().enumerate() {
        write(root, &slot.path, &note_file(slot, &corpus.note(id), project.unwrap_or(slot.project), rng))?;
    }
    Ok(())
}

pub fn project_path(project: &str) -> String {
    format!("projects/{project}/project.md")
}

fn note_file(slot: &Slot, note: &Note, project: &str, rng: &mut Rng) -> String {
    let (kind, prefix, time_key) =
        if rng.u8(..5) == 0 { ("Document", "DOC", "created_at") } else { ("Activity", "ACT", "occurred_at") };
    let mut text = head(kind, &note.title, slot.at, &format!("{prefix}-{}", ulid(slot.at, rng)), slot.class);
    text += &format!("  project: /{}\n  {time_key}: \"{}\"\n", project_path(project), slot.at);
    if let Some(target) = &note.depends_on {
        text += &format!("  relations:\n    - kind: depends_on\n      target: /{target}\n");
    }
    if !note.tags.is_empty() {
        text += &format!("tags:\n  - {}\n", note.tags.join("\n  - "));
    }
    format!("{text}---\n{}", note.body)
}

/// The frontmatter that all records share. It ends inside the `bookie` mapping.
pub fn head(kind: &str, title: &str, at: Timestamp, uid: &str, class: &str) -> String {
    format!(
        "---\ntype: {kind}\ntitle: {title}\nstatus: stable\ngenerated:\n  by: process:benchmark\n  at: \"{at}\"\n\
         bookie:\n  profile: \"1.0\"\n  uid: {uid}\n  sensitivity: {class}\n"
    )
}

pub fn ulid(at: Timestamp, rng: &mut Rng) -> Ulid {
    Ulid::from_parts(at.as_millisecond().unsigned_abs(), rng.u128(..))
}

pub fn write(root: &Path, path: &str, text: &str) -> Result<()> {
    let file = root.join(path);
    fs::create_dir_all(file.parent().context("a file has a folder")?)?;
    fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))
}
