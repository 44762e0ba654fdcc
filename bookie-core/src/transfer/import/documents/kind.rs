//! Whose file this is, by its name and its folders.

use std::path::Path;

const INSTRUCTIONS: [&str; 7] =
    ["claude.md", "claude.local.md", "agents.md", "agents.override.md", "gemini.md", ".cursorrules", ".clinerules"];
/// Each with all below it.
pub(super) const RULE_FOLDERS: [&str; 3] = [".cursor/rules", ".claude/rules", ".clinerules"];
pub(super) const MEMORY_FOLDERS: [(&str, &str); 4] = [
    (".claude/memory", "Claude Code's memory"),
    (".claude/agent-memory", "Claude Code's memory"),
    (".serena/memories", "Serena's memories"),
    (MEMORY_BANK, "Cline's memory bank"),
];
const MEMORY_BANK: &str = "memory-bank";
const DECISION_FOLDERS: [&str; 5] = ["adr", "adrs", "decisions", "decision-records", "architecture-decisions"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// For an agent that works in its folder.
    Instructions,
    /// For an agent that works on certain files.
    Rule,
    MemoryBank,
    /// In a folder of decision records.
    Decision,
    /// The MCP memory server's.
    Graph,
    Plain,
}

impl Kind {
    pub(super) fn of(file: &Path) -> Self {
        let path = file.to_string_lossy().to_lowercase().replace('\\', "/");
        let mut names = path.rsplit('/');
        match (names.next().unwrap_or_default(), names.next().unwrap_or_default()) {
            (name, _) if name.ends_with(".mdc") => Self::Rule,
            ("memory.jsonl", _) => Self::Graph,
            (name, _) if INSTRUCTIONS.contains(&name) => Self::Instructions,
            _ if RULE_FOLDERS.iter().any(|folder| above(&path, folder).is_some()) => Self::Rule,
            (_, MEMORY_BANK) => Self::MemoryBank,
            (_, folder) if DECISION_FOLDERS.contains(&folder) => Self::Decision,
            _ => Self::Plain,
        }
    }
}

/// The part of `path` before the folder `known`, with its last slash.
pub(super) fn above<'a>(path: &'a str, known: &str) -> Option<&'a str> {
    let lower = path.to_ascii_lowercase();
    let is_whole = |at: usize| (at == 0 || path[..at].ends_with('/')) && path[at + known.len()..].starts_with('/');
    lower.match_indices(known).map(|(at, _)| at).find(|&at| is_whole(at)).map(|at| &path[..at])
}

/// The folder that an instruction file or a rule is for, with its last slash. Empty for the top.
pub(super) fn folder_ruled_by(place: &str) -> &str {
    let own = &place[..place.rfind('/').map_or(0, |at| at + 1)];
    let hosts = [".claude/", ".gemini/", ".codex/"].iter().find_map(|folder| own.strip_suffix(folder));
    RULE_FOLDERS.iter().find_map(|folder| above(place, folder)).or(hosts).unwrap_or(own)
}
