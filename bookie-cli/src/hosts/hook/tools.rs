//! What a finished tool call did: read files, changed them, or saved to memory.

use std::path::{Path, PathBuf};
use std::{env, mem};

use bookie_core::{ConversationEvent, EventKind};

use super::payload::Payload;

const PATH_KEYS: [&str; 4] = ["file_path", "filePath", "notebook_path", "path"];
const PATCH_HEADERS: [&str; 4] = ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];
/// Each word costs a look at the disk, and a command may hold a whole script.
const MAX_WORDS: usize = 200;

pub(super) fn event(payload: &Payload, project: &Path, cwd: &Path) -> Option<ConversationEvent> {
    let (input, response) = (&payload.tool_input, &payload.tool_response);
    if response["isError"] == true || response["error"].is_object() {
        return None;
    }
    let text = |keys: &[&str]| keys.iter().find_map(|key| input[key].as_str());
    let named = || text(&PATH_KEYS).map(PathBuf::from).into_iter().collect();
    let (kind, files): (_, Vec<PathBuf>) = match payload.tool_name.as_deref()?.to_ascii_lowercase().as_str() {
        "read" | "read_file" => (EventKind::Read, named()),
        "edit" | "multiedit" | "notebookedit" | "write" | "write_file" | "replace" | "delete" => {
            (EventKind::Edit, named())
        }
        "apply_patch" => (EventKind::Edit, patched_files(text(&["command", "patchText"])?)),
        "bash" | "powershell" | "shell" | "run_shell_command" => {
            let folder = cwd.join(text(&["workdir", "dir_path", "working_directory"]).unwrap_or_default());
            let paths = words(text(&["command"])?).into_iter().map(|word| folder.join(word));
            (EventKind::Read, paths.filter(|path| path.is_file()).collect())
        }
        // Each host puts a prefix of its own before the name.
        name if name.ends_with("bookie_remember") || name.ends_with("bookie_journal") => {
            return Some(ConversationEvent::new(EventKind::Save).result(format!("{response} {}", payload.tool_output)));
        }
        _ => return None,
    };
    // A plan or a scratch file elsewhere is no work on the project, though a note may still name it.
    let is_elsewhere = kind == EventKind::Edit && !has_file_of(project, cwd, &files);
    let kind = if is_elsewhere { EventKind::Read } else { kind };
    (kind != EventKind::Read || !files.is_empty()).then(|| ConversationEvent::new(kind).files(files))
}

/// Whether any of `files` is below the project's folder, or in the work tree around that.
fn has_file_of(project: &Path, cwd: &Path, files: &[PathBuf]) -> bool {
    let Ok(project) = dunce::canonicalize(project) else { return false };
    // The user's home folder is too far above everything to count, even when it is a repository.
    let user_home = env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
    let mut above = project.ancestors().take_while(|&folder| Some(folder) != user_home.as_deref());
    let top = above.find(|folder| folder.join(".git").exists()).unwrap_or(&project);
    // The file may have been deleted, and its folder with it.
    let folder_of =
        |file: &PathBuf| cwd.join(file).ancestors().skip(1).find_map(|folder| dunce::canonicalize(folder).ok());
    files.iter().filter_map(folder_of).any(|folder| folder.starts_with(top))
}

fn patched_files(patch: &str) -> Vec<PathBuf> {
    let paths = patch.lines().filter_map(|line| PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header)));
    paths.map(|path| path.trim().into()).collect()
}

/// Splits as a shell would, and expands nothing.
fn words(command: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    let mut characters = command.chars().chain([' ']);
    while let Some(character) = characters.next().filter(|_| words.len() < MAX_WORDS) {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (None, '\'' | '"') => quote = Some(character),
            (None, '\\') if cfg!(unix) => word.extend(characters.next()),
            (None, _) if character.is_whitespace() || ";|&<>()".contains(character) => {
                words.extend(Some(mem::take(&mut word)).filter(|word| !word.is_empty()));
            }
            _ => word.push(character),
        }
    }
    words
}
