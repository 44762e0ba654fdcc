//! Commands that add and link records, with no need to spell out UIDs, times or paths.

use bookie_core::{AddRequest, RecordType, RelateRequest, RelationKind, Result, SupersedeRequest};
use clap::Args;

use crate::failure::Outcome;
use crate::input::text_or_stdin;
use crate::output::Output;
use crate::target::Target;

// What a new record of any type may be given. As a doc comment, this would replace the commands' own summaries.
#[derive(Args)]
pub(super) struct Details {
    /// The body, or - to read it from standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
    /// Its Project; needed when the vault has several
    #[arg(long, value_name = "ID")]
    project: Option<String>,
    /// Its sensitivity class [default: that of the record it supersedes, else of its Project]
    #[arg(long)]
    class: Option<String>,
    /// Its author, such as human:ID [default: process:bookie]
    #[arg(long, value_name = "ACTOR")]
    author: Option<String>,
    /// The Decision, Activity or Evidence that it replaces
    #[arg(long, value_name = "ID")]
    supersedes: Option<String>,
}

impl Details {
    pub(super) fn request(self, kind: RecordType, title: String) -> Result<AddRequest> {
        let mut request = AddRequest::new(kind, title);
        request.body_text = self.body.map(text_or_stdin).transpose()?;
        request.project = self.project;
        request.sensitivity = self.class;
        request.author = self.author;
        request.supersedes = self.supersedes;
        Ok(request)
    }
}

#[derive(Args)]
pub(crate) struct New {
    /// project, task, document, research, decision, activity or person
    #[arg(value_name = "TYPE", value_parser = record_type)]
    kind: RecordType,
    /// Its title, which also names its file
    title: String,
    /// Its state [default: active for a Project, proposed for a Task or a Decision]
    #[arg(long)]
    state: Option<String>,
    #[command(flatten)]
    details: Details,
    /// Write nothing, and print the record as a request for `create`
    #[arg(long, conflicts_with = "dry_run")]
    draft: bool,
    #[command(flatten)]
    run: Run,
}

impl New {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let vault = target.vault()?;
        let mut request = self.details.request(self.kind, self.title)?.dry_run(self.run.dry_run);
        request.state = self.state;
        if self.draft {
            return Ok(output.json_line(&vault.draft(request)?)?);
        }
        output.result(&vault.add(request)?, |added| {
            let changes = self.run.describe(&added.changed_paths);
            if self.run.dry_run { changes } else { format!("{}\n{changes}", added.uid) }
        })
    }
}

fn record_type(name: &str) -> Result<RecordType> {
    let mut name = name.to_ascii_lowercase();
    if let Some(initial) = name.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    name.parse()
}

#[derive(Args)]
pub(crate) struct Relate {
    /// A UID, or a path in the vault
    from: String,
    /// part_of, depends_on, supports, owned_by, relates_to, blocks, blocked_by, supersedes or superseded_by
    kind: RelationKind,
    /// A UID, or a path in the vault
    to: String,
    #[command(flatten)]
    run: Run,
}

impl Relate {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let request = RelateRequest::new(self.from, self.kind, self.to).dry_run(self.run.dry_run);
        output.result(&target.vault()?.relate(request)?, |related| self.run.describe(&related.changed_paths))
    }
}

#[derive(Args)]
pub(crate) struct Supersede {
    /// The Decision that no longer holds
    id: String,
    /// The Decision that replaces it
    #[arg(long, value_name = "ID")]
    by: String,
    #[command(flatten)]
    run: Run,
}

impl Supersede {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let request = SupersedeRequest::new(self.id, self.by).dry_run(self.run.dry_run);
        output.result(&target.vault()?.supersede(request)?, |related| self.run.describe(&related.changed_paths))
    }
}

#[derive(Args)]
struct Run {
    /// Only list the files that would be written
    #[arg(long)]
    dry_run: bool,
}

impl Run {
    fn describe(&self, changed_paths: &[String]) -> String {
        if changed_paths.is_empty() {
            return "unchanged".into();
        }
        let verb = if self.dry_run { "would write" } else { "wrote" };
        changed_paths.iter().map(|path| format!("{verb} {path}\n")).collect()
    }
}
