//! The command that saves a note.

use bookie_core::{RememberRequest, Sensitivity};
use clap::Args;

use crate::failure::Outcome;
use crate::input::{can_ask, confirm, text_or_stdin};
use crate::output::Output;
use crate::target::Target;
use crate::terminal::one_line;

/// What the notes that a person saves at the terminal record as their host.
pub(super) const HOST: &str = "bookie-cli";

#[derive(Args)]
pub(crate) struct Remember {
    /// The note, or - to read it from standard input
    text: String,
    /// A title [default: the start of the text]
    #[arg(long)]
    title: Option<String>,
    /// A label to find it by; may be repeated
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// When it happened, such as 2031-04-11 or 2031-04-11T09:30:00Z [default: now]
    #[arg(long, value_name = "TIME")]
    at: Option<String>,
    /// A file or folder that it is about; may be repeated. Those that the text names count too
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<String>,
    /// The last day on which it holds, or a time
    #[arg(long, value_name = "TIME")]
    expires: Option<String>,
    /// The note that this one corrects
    #[arg(long, value_name = "ID")]
    replaces: Option<String>,
    /// Put it in every brief
    #[arg(long)]
    pin: bool,
    /// Give it the class `local`
    #[arg(long)]
    local: bool,
    /// Recall it in every folder
    #[arg(long)]
    global: bool,
    /// A question that stays open until you answer it
    #[arg(long, value_name = "QUESTION")]
    choice: Option<String>,
    /// An answer to offer for it; may be repeated
    #[arg(long = "option", value_name = "OPTION", requires = "choice")]
    options: Vec<String>,
}

impl Remember {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let memory = target.memory()?;
        let mut request = RememberRequest::new(text_or_stdin(self.text)?).tags(self.tags).files(self.files);
        request.title = self.title;
        request.at = self.at;
        request.expires = self.expires;
        request.replaces = self.replaces;
        request.pinned = self.pin.then_some(true);
        request.sensitivity = self.local.then_some(Sensitivity::Local);
        request.open_choice = self.choice;
        request.choice_options = self.options;
        (request.global, request.host) = (self.global, Some(HOST.into()));

        let saved = memory.remember(request.clone())?;
        output.result(&saved, |saved| format!("{} {}", saved.status, saved.uid))?;
        for note in &saved.similar {
            output.remark(&format!("similar: {}  {}", note.uid, one_line(&note.title)));
        }
        let closest = saved.similar.first().filter(|_| request.replaces.is_none() && can_ask(output));
        if let Some(older) = closest
            && confirm(&format!("Does it replace \"{}\"?", one_line(&older.title)))?
        {
            let corrected = memory.remember(request.replaces(&older.uid))?;
            output.result(&corrected, |corrected| format!("replaced {} with {}", older.uid, corrected.uid))?;
        }
        Ok(())
    }
}
