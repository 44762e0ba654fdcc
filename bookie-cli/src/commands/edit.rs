//! Commands that change a note.

use bookie_core::{EditRequest, ErrorCode, Memory, Result, SaveStatus, Saved, Sensitivity, wire};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::notes::HOST;
use crate::editor::EditorFile;
use crate::failure::{Failure, Outcome};
use crate::input::text_or_stdin;
use crate::output::{Output, tell};
use crate::target::Target;

const PAGE: &str = "MEMORY.md";
const GLOBAL_PAGE: &str = "global/MEMORY.md";

#[derive(Args)]
pub(crate) struct Edit {
    /// A note's id, or its first 6 or more characters, or MEMORY.md
    id: String,
    /// The new text, or - to read it from standard input [default: opens $VISUAL or $EDITOR, unless an option changes something]
    #[arg(allow_hyphen_values = true, value_parser = not_an_option)]
    text: Option<String>,
    /// A new title
    #[arg(long)]
    title: Option<String>,
    /// A label to add; may be repeated
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// A label to take off; may be repeated
    #[arg(long = "untag", value_name = "TAG")]
    untags: Vec<String>,
    /// A new class
    #[arg(long, value_parser = PossibleValuesParser::new(["internal", "local", "private"]).try_map(|name| name.parse::<Sensitivity>()))]
    class: Option<Sensitivity>,
    /// With MEMORY.md: the one that every folder shares
    #[arg(long)]
    global: bool,
}

impl Edit {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        if self.global && self.id != PAGE {
            return Err(Failure::usage("--global goes with MEMORY.md; a global note needs only its id"));
        }
        let memory = target.memory()?;
        let shared = memory.read(&self.id).ok().filter(|note| note.info.shared.is_some()).map(|note| note.info.uid);
        let mut request = EditRequest::new(if self.global { GLOBAL_PAGE } else { &self.id }).host(HOST);
        request.text = self.text.map(text_or_stdin).transpose()?;
        (request.title, request.sensitivity) = (self.title, self.class);
        (request.add_tags, request.remove_tags) = (self.tags, self.untags);
        let is_bare = (&request.text, &request.title, self.class) == (&None, &None, None)
            && request.add_tags.is_empty()
            && request.remove_tags.is_empty();
        let saved = if is_bare { in_editor(&memory, request)? } else { memory.edit(request)? };
        output.result(&saved, |saved| outcome(saved, "saved"))?;
        match shared.filter(|_| saved.status == SaveStatus::Saved) {
            Some(_) if self.class.is_some_and(|class| class != Sensitivity::Internal) => {
                output.remark(
                    "Your team's vault still has the copy that you shared. Remove its file to take it from them.",
                );
            }
            Some(old) if old != saved.uid => {
                output.remark(&format!(
                    "Your team still has the earlier text. To correct it: bookie share {}",
                    saved.uid
                ));
            }
            _ => {}
        }
        Ok(())
    }
}

/// A list starts with a dash too, but a mistyped option must not become the note.
fn not_an_option(text: &str) -> std::result::Result<String, &'static str> {
    let is_option = text.len() > 1 && text.starts_with('-') && !text.contains(char::is_whitespace);
    if is_option { Err("there is no such option") } else { Ok(text.to_owned()) }
}

/// What was typed is kept if it cannot be saved.
pub(super) fn in_editor(memory: &Memory, mut request: EditRequest) -> Outcome<Saved> {
    let text = match memory.read(&request.id) {
        Err(error) if error.code() == ErrorCode::NotFound && [PAGE, GLOBAL_PAGE].contains(&&*request.id) => {
            String::new()
        }
        record => {
            let record = record?;
            // What cannot be edited is refused before anything is typed.
            memory.edit(request.clone())?;
            request.revision = Some(record.info.source.source_hash.clone());
            wire::as_request(&record)?.summary + "\n"
        }
    };
    let in_file =
        EditorFile::of(&text)?.ok_or_else(|| Failure::usage("give the new text, or set EDITOR to edit it there"))?;
    let save = |text: Result<String>| memory.edit(request.text(text?));
    Ok(save(in_file.edited())
        .inspect_err(|_| in_file.keep_if_changed().iter().for_each(|file| tell(&format!("Your text is in {file}"))))?)
}

#[derive(Args)]
pub(crate) struct Pin {
    /// A note's id, or its first 6 or more characters
    id: String,
}

impl Pin {
    pub(super) fn run(self, is_pinned: bool, target: &Target, output: &Output) -> Outcome {
        let saved = target.memory()?.edit(EditRequest::new(self.id).pinned(is_pinned))?;
        output.result(&saved, |saved| outcome(saved, if is_pinned { "pinned" } else { "unpinned" }))
    }
}

pub(super) fn outcome(saved: &Saved, done: &str) -> String {
    format!("{} {}", if saved.status == SaveStatus::Saved { done } else { "unchanged" }, saved.uid)
}
