//! What a checkout defines, according to Universal Ctags, which shares nothing with Bookie's own reading of code.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;

use crate::process;

const KINDS: [&str; 9] = ["function", "method", "struct", "enum", "class", "interface", "typedef", "alias", "macro"];

#[derive(Deserialize)]
pub struct Definition {
    pub name: String,
    pub path: String,
    line: usize,
    kind: String,
}

/// By name, and of every kind, so that a function that became a constant still exists.
pub fn in_checkout(folder: &Path) -> Result<BTreeMap<String, Vec<Definition>>> {
    let options = ["-R", "--output-format=json", "--fields=+n", "--languages=Rust,TypeScript,JavaScript,C"];
    let lines = process::output(
        Command::new("ctags").args(options).args(["--map-JavaScript=+.mjs", "-f", "-"]).current_dir(folder),
    )?;
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for line in lines.lines() {
        let definition: Definition = serde_json::from_str(line)?;
        // Ctags makes up names for anonymous functions, and takes each `impl` and each field for a definition.
        let is_named = !definition.name.to_lowercase().trim_start_matches('_').starts_with("anon");
        if is_named && (definition.is_subject() || ["constant", "variable"].contains(&&*definition.kind)) {
            all.entry(definition.name.clone()).or_default().push(definition);
        }
    }
    Ok(all)
}

impl Definition {
    pub fn is_subject(&self) -> bool {
        KINDS.contains(&&*self.kind)
    }

    /// A note about it, and the path to give with that. `number` picks how the two are named. The definition's own
    /// comment is the rest of the note, since that has the other names and the prose that a real one would.
    pub fn note(&self, number: usize, source: &str) -> (String, Option<&str>) {
        let above: Vec<&str> =
            source.lines().take(self.line - 1).map(str::trim).filter(|it| !it.starts_with("#[")).collect();
        let comment =
            above.iter().rposition(|line| !line.starts_with(['/', '*'])).map_or(&above[..], |at| &above[at + 1..]);
        let comment = comment.iter().map(|line| line.trim_matches(['/', '*', '!', ' '])).collect::<Vec<_>>().join(" ");
        let Self { name, path, .. } = self;
        match number % 3 {
            0 => (format!("Take care with `{name}`. {comment}"), Some(path)),
            1 => (format!("We changed `{name}` in `{path}` on purpose. {comment}"), None),
            _ => (format!("In {path}, {name} should stay as it is. {comment}"), None),
        }
    }
}
