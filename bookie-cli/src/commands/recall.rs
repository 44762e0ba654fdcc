//! Commands that find and show notes.

use std::mem::ManuallyDrop;

use bookie_core::{Filters, Hit, Scope, SearchMode, SearchRequest, Standing};
use clap::Args;

use super::status::how_to_share;
use crate::failure::Outcome;
use crate::local_time;
use crate::output::Output;
use crate::target::{Opened, Target};
use crate::terminal::{one_line, quoted};

#[derive(Args)]
pub(crate) struct Search {
    /// Any words, or a question
    #[arg(required = true)]
    query: Vec<String>,
    /// Match the text exactly as typed
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    listing: Listing,
}

impl Search {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let mode = if self.exact { SearchMode::Exact } else { SearchMode::Ranked };
        self.listing.show(SearchRequest::new(self.query.join(" ")).mode(mode), target, output)
    }
}

#[derive(Args)]
pub(crate) struct Recent {
    #[command(flatten)]
    listing: Listing,
}

impl Recent {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        self.listing.show(SearchRequest::recent(), target, output)
    }
}

#[derive(Args)]
pub(crate) struct Read {
    /// A UID, its first 6 or more characters, or a path in the vault
    id: String,
}

impl Read {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let record = target.open()?.read(self.id)?;
        if record.standing != Standing::Current {
            output.remark(&format!("This note was {}, so searches leave it out.", record.standing));
        }
        let (info, status) = (&record.info, &record.info.status);
        let marks =
            [(status == "deprecated").then_some(&**status), info.expired.map(|_| "expired"), info.doubt.as_deref()];
        marks.into_iter().flatten().for_each(|mark| output.remark(&format!("! {}", one_line(mark))));
        if record.info.scope == Some(Scope::Team) {
            output.remark(&format!(
                "This is the team's record, in {}",
                one_line(record.file.as_deref().unwrap_or_default())
            ));
        }
        output.result(&record, |record| record.source_text.clone())
    }
}

#[derive(Args)]
struct Listing {
    /// How many notes to show, from 1 to 50 [default: 10]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Look in the memories of all folders
    #[arg(long)]
    all: bool,
    /// Only notes with this label
    #[arg(long)]
    tag: Option<String>,
    /// Only notes from this date or time on, such as 2031-04-11
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
    /// Only notes from before this date or time
    #[arg(long, value_name = "TIME")]
    before: Option<String>,
}

impl Listing {
    fn show(self, mut request: SearchRequest, target: &Target, output: &Output) -> Outcome {
        let mut filters = Filters::default();
        (filters.tag, filters.since, filters.before) = (self.tag, self.since, self.before);
        (request.limit, request.filters) = (self.limit, Some(filters));
        // The process is about to end, and freeing a large index takes a tenth of its time.
        let opened = ManuallyDrop::new(if self.all { Opened::Memory(target.memory()?) } else { target.open()? });
        let found = match &*opened {
            Opened::Memory(memory) if self.all => memory.search_all(request)?,
            _ => opened.search(request)?,
        };
        output.warnings(&found.diagnostics);
        output.warn(&found.warnings);
        output.result(&found, |found| found.results.iter().map(describe).collect::<Vec<_>>().join("\n\n"))?;
        if found.results.is_empty() {
            output.remark("No notes found.");
            if let (Opened::Memory(_), Some(root), false) = (&*opened, target.vault_root_around(), self.all) {
                let root = one_line(&quoted(&root.to_string_lossy()));
                output.remark(&format!("This folder is in a vault. To look there, use --vault {root} with no -C."));
            }
            if let Opened::Memory(memory) = &*opened
                && let Ok(Some(related)) = memory.related()
            {
                output.remark(&format!("There is a related memory, of {}", one_line(&how_to_share(&related))));
            }
        } else if found.results_truncated {
            output.remark(&format!("\nShowing {} of {}.", found.results.len(), found.matched_count));
        }
        Ok(())
    }
}

pub(super) fn describe(hit: &Hit) -> String {
    let (info, title, excerpt) = (&hit.info, one_line(&hit.info.title), one_line(&hit.excerpt));
    let tags = info.tags.iter().map(|tag| format!("#{}", one_line(tag)));
    let facts: Vec<String> = [local_time::day(&info.at), info.uid.clone()]
        .into_iter()
        .chain(info.scope.filter(|&scope| scope != Scope::Folder).map(|scope| scope.to_string()))
        .chain(info.shared.map(|_| "shared".into()))
        .chain(info.state.as_deref().map(|state| format!("{} {}", one_line(state), info.kind)))
        .chain((info.status != "stable").then(|| info.status.clone()))
        .chain(info.expired.map(|_| "expired".into()))
        .chain(info.pinned.then(|| "pinned".into()))
        .chain(info.sensitivity.value.clone().filter(|class| class == "local"))
        .chain(tags)
        .chain(hit.folder.as_deref().map(|folder| format!("in {}", one_line(folder))))
        .collect();

    let mut lines = vec![title.clone()];
    // A short note is its own title, markup aside.
    if excerpt != title && !excerpt.is_empty() && bookie_core::wire::viewer::plain_lines(&excerpt) != [&*title] {
        lines.push(format!("  {excerpt}{}", if hit.excerpt_truncated { " …" } else { "" }));
    }
    lines.extend(info.doubt.as_deref().map(|doubt| format!("  ! {}", one_line(doubt))));
    lines.push(format!("  {}", facts.join("  ")));
    lines.join("\n")
}
