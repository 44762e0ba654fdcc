//! Looks for what agents and other tools keep about a project: in it, and in the hosts' own folders.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::gather::Gathered;
use super::kind::{self, Kind, MEMORY_FOLDERS, RULE_FOLDERS};
use super::places::Places;
use super::read;
use crate::error::Result;
use crate::format::{path, secrets};
use crate::memory::Memory;
use crate::transfer::import::{files, locate, pi_store};
use crate::vault::MEMORY_VAULT_FOLDER;

const ALWAYS_SENT: &str = "its host sends it with every request, so the model would get it twice";
const FOR_ALL_PROJECTS: &str = "it is about all of your projects, not this one alone";

/// Something that can be imported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Importable {
    /// The absolute path of the file or the folder.
    pub path: String,
    /// What it is, in words for a person, such as `Cursor rule`.
    pub what: String,
    /// Why it is left out, if it is. An `import` of its path takes it all the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<String>,
}

/// By their real paths, each with what it is and why it is left out.
#[derive(Default)]
pub(super) struct Discovery {
    found: BTreeMap<PathBuf, (&'static str, Option<&'static str>)>,
    /// The vault of this folder's ledger in pi-bookie.
    pub pi_bookie: Option<PathBuf>,
}

impl Discovery {
    /// With a `user_folder`, no variable moves a host's folder.
    pub(super) fn of(memory: &Memory, user_folder: Option<&Path>) -> Result<Self> {
        let (mut discovery, standpoint) = (Self::default(), memory.standpoint());
        let project = standpoint.project();
        if let Some(((top, _), code)) = project.as_ref().zip(standpoint.codebase().as_ref().as_ref()) {
            discovery.look_in_project(top, &code.listing().files, memory)?;
        }
        let Some(user) = user_folder.map(Path::to_owned).or_else(std::env::home_dir) else { return Ok(discovery) };
        let moved =
            |variable| env::var_os(variable).filter(|it| !it.is_empty() && user_folder.is_none()).map(PathBuf::from);
        let claude = moved("CLAUDE_CONFIG_DIR").unwrap_or(user.join(".claude"));
        let codex = moved("CODEX_HOME").unwrap_or(user.join(".codex"));
        let gemini = moved("GEMINI_CLI_HOME").unwrap_or(user.clone()).join(".gemini");
        let pi = moved("PI_CODING_AGENT_DIR").unwrap_or(user.join(".pi/agent"));
        // Claude Code keeps one memory for all worktrees of a repository.
        let tops = project.into_iter().flat_map(|(top, worktree)| [Some(top), worktree.and_then(|it| it.main)]);
        for folder in tops.flatten().chain(memory.owner().path().map(Path::to_owned)) {
            let folder = folder.to_string_lossy();
            let slug = String::from_iter(
                folder
                    .encode_utf16()
                    .map(|unit| char::from_u32(unit.into()).filter(char::is_ascii_alphanumeric).unwrap_or('-')),
            );
            discovery.add(&claude.join("projects").join(slug).join("memory"), "Claude Code's memory", None);
            if let Some(name) = files::json(&gemini.join("projects.json"))["projects"][&*folder].as_str() {
                discovery.add(&gemini.join("tmp").join(name).join("memory/MEMORY.md"), "Gemini CLI's memory", None);
            }
        }
        for file in [claude.join("CLAUDE.md"), codex.join("AGENTS.md"), gemini.join("GEMINI.md")] {
            discovery.add(&file, "instructions", Some(ALWAYS_SENT));
        }
        discovery.add(&codex.join("memories"), "Codex's memories", Some(FOR_ALL_PROJECTS));
        discovery.add(&user.join(".serena/memories/global"), "Serena's memories", Some(FOR_ALL_PROJECTS));
        discovery.add(&user.join("basic-memory"), "basic-memory", Some(FOR_ALL_PROJECTS));
        let ledger = pi_store::store_in(&pi).and_then(|store| pi_store::ledger_of(&store, &memory.owner()).ok());
        discovery.pi_bookie = ledger.and_then(|ledger| dunce::canonicalize(ledger.join(MEMORY_VAULT_FOLDER)).ok());
        Ok(discovery)
    }

    /// `listed` has no file of an ignored folder, and Git often ignores those that agents keep.
    fn look_in_project(&mut self, top: &Path, listed: &[String], memory: &Memory) -> Result<()> {
        let mut places = listed.to_vec();
        let own =
            MEMORY_FOLDERS.iter().map(|it| it.0).chain(RULE_FOLDERS).chain([".claude/CLAUDE.md", ".gemini/GEMINI.md"]);
        for path in own.map(|known| top.join(known)).filter(|path| is_real(path)) {
            let below = Gathered::at(&path, &memory.cancel)?.files;
            places.extend(
                below.iter().filter_map(|file| Some(file.strip_prefix(top).ok()?.to_str()?.replace('\\', "/"))),
            );
        }
        for place in &places {
            memory.cancel.check()?;
            let Some((source, what)) = found_for(place) else { continue };
            let (file, source) = (top.join(place), top.join(source));
            let left_out = match Kind::of(place.as_ref()) {
                _ if is_for_all_requests(place) => Some(ALWAYS_SENT),
                Kind::Rule if read::always_applies(&file, place) => Some(ALWAYS_SENT),
                _ => None,
            };
            let is_bundle = || read::declares_bundle(&file) && !source.ancestors().any(locate::is_vault);
            if (what != BUNDLE || is_bundle()) && is_real(&source) {
                self.found.insert(source.components().collect(), (what, left_out));
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, what: &'static str, left_out: Option<&'static str>) {
        let has_content = |path: &PathBuf| path.is_file() || path.read_dir().is_ok_and(|mut it| it.next().is_some());
        self.found.extend(dunce::canonicalize(path).ok().filter(has_content).map(|path| (path, (what, left_out))));
    }

    /// The paths that are taken.
    pub(super) fn wanted(&self) -> impl Iterator<Item = &Path> {
        self.found.iter().filter(|(_, (_, left_out))| left_out.is_none()).map(|(path, _)| &**path)
    }

    /// What a file is or was, if it is of a kind that is taken.
    pub(super) fn source_of(&self, file: &Path, places: &Places) -> Option<&'static str> {
        let inside = places.inside(file).unwrap_or_default();
        let by_name = found_for(&inside).map(|(_, what)| what).filter(|&what| what != BUNDLE);
        let by_folder =
            || file.ancestors().find_map(|path| self.found.get(path)).filter(|it| it.1.is_none()).map(|it| it.0);
        by_name.or_else(by_folder).filter(|_| !is_for_all_requests(&inside))
    }

    pub(super) fn leaves_out(&self, file: &Path) -> bool {
        self.found.get(file).is_some_and(|(_, left_out)| left_out.is_some())
    }

    pub(super) fn listed(&self) -> Vec<Importable> {
        let of_pi = self.pi_bookie.iter().map(|vault| (vault, &("pi-bookie's memory", None)));
        let each = self.found.iter().chain(of_pi).map(|(path, (what, left_out))| Importable {
            path: secrets::mask(&path.to_string_lossy()).into_owned(),
            what: (*what).into(),
            left_out: left_out.map(Into::into),
        });
        each.collect()
    }
}

const BUNDLE: &str = "OKF bundle";

/// Hosts load the instructions of a folder below the top only once the agent works there.
fn is_for_all_requests(place: &str) -> bool {
    Kind::of(place.as_ref()) == Kind::Instructions && kind::folder_ruled_by(place).is_empty()
}

/// A link in a project that someone else wrote could lead to any of the user's files.
fn is_real(path: &Path) -> bool {
    dunce::canonicalize(path).is_ok_and(|real| real == path)
}

/// The file or folder to import for the file at `place` in a project, and what that is.
fn found_for(place: &str) -> Option<(&str, &'static str)> {
    let known = |folder: &str| kind::above(place, folder).map(|above| (above, &place[..above.len() + folder.len()]));
    let (folder, name) = path::split(place);
    let memory = MEMORY_FOLDERS.iter().find_map(|&(folder, what)| known(folder).map(|(above, it)| (above, it, what)));
    let (above, source, what) = match Kind::of(place.as_ref()) {
        Kind::Instructions => (kind::folder_ruled_by(place), place, "instructions"),
        Kind::Rule if !files::is_markdown(place) => return None,
        Kind::Rule if known(RULE_FOLDERS[0]).is_some() => (kind::folder_ruled_by(place), place, "Cursor rule"),
        Kind::Rule => (RULE_FOLDERS.iter().find_map(|folder| known(folder))?.0, place, "rule"),
        Kind::Graph => (folder, place, "the MCP memory server's file"),
        Kind::Decision if files::is_markdown(place) => (folder, folder, "decision records"),
        _ if name.eq_ignore_ascii_case("index.md") && memory.is_none() => (folder, folder, BUNDLE),
        _ => memory.or_else(|| known(".obsidian").map(|(above, _)| (above, above, "Obsidian vault")))?,
    };
    // Such as a worktree in `.claude/`, which has a copy of everything.
    let is_foreign = |name: &str| name.starts_with('.') || name == "node_modules";
    (!above.split('/').any(is_foreign)).then_some((source, what))
}
