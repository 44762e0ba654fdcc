//! Commands that take text out of recall, and bring it back.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;

use bookie_core::{Controlled, ForgetRequest, Memory, Passage, PassageKind, Passages, Sensitivity, Standing};
use clap::Args;
use serde::Serialize;

use crate::failure::Outcome;
use crate::input::{self, confirm};
use crate::output::{Output, counted, tell};
use crate::target::{Opened, Target};
use crate::terminal::one_line;

#[derive(Args)]
pub(crate) struct Forget {
    /// A note's or a line's id, its first 6 or more characters, or a path in the vault
    #[arg(required_unless_present = "about")]
    id: Option<String>,
    /// Find every note, version, entry and memory line with all these words, and ask which to forget
    #[arg(long, value_name = "QUERY", conflicts_with = "id")]
    about: Option<String>,
    /// Also remove its text, and end the last dream's undo. This cannot be undone
    #[arg(long)]
    erase: bool,
    /// With --erase: also erase its other versions and copies, and the lines that repeat it
    #[arg(long, requires = "erase", conflicts_with = "about")]
    everywhere: bool,
    /// With --about: take all that is found, without asking
    #[arg(long, requires = "about", conflicts_with = "id")]
    yes: bool,
}

#[derive(Serialize)]
struct Subject {
    passages: Vec<Passage>,
    forgotten: Vec<Controlled>,
}

impl Forget {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        if let Some(query) = &self.about {
            return self.forget_subject(&target.memory()?, query, output);
        }
        let (opened, id) = (target.open()?, self.id.as_deref().unwrap_or_default());
        let forgotten = opened.forget(ForgetRequest::new(id).erase(self.erase).everywhere(self.everywhere))?;
        output.result(&forgotten, |forgotten| self.describe(forgotten))?;
        if self.erase && !self.everywhere && !(forgotten.remaining.is_empty() && forgotten.quoted_in.is_empty()) {
            self.offer_the_rest(&opened, &forgotten, output)?;
        }
        Ok(())
    }

    fn offer_the_rest(&self, opened: &Opened, erased: &Controlled, output: &Output) -> Outcome {
        if !input::can_ask(output) {
            output.remark(&format!("To erase those too: bookie forget {} --erase --everywhere", erased.uid));
        } else if confirm("Erase its other versions and the lines that repeat it too?")? {
            let rest = opened.forget(ForgetRequest::new(&erased.uid).erase(true).everywhere(true))?;
            output.result(&rest, |rest| self.describe(rest))?;
        }
        Ok(())
    }

    fn forget_subject(&self, memory: &Memory, query: &str, output: &Output) -> Outcome {
        let mut passages = memory.about(query)?.passages;
        passages.retain(|passage| self.erase || passage.standing != Standing::Forgotten);
        let (verb, asks) = (if self.erase { "Erase" } else { "Forget" }, !self.yes && input::can_ask(output));
        let mut forgotten = Vec::new();
        if asks {
            tell(&listed(&passages));
        }
        let takes_all =
            self.yes || (asks && passages.len() > 1 && confirm(&format!("{verb} all {}?", passages.len()))?);
        for passage in &passages {
            if takes_all || (asks && confirm(&format!("{verb} \"{}\"?", start_of(&passage.text)))?) {
                let erases = self.erase && passage.kind != PassageKind::TeamRecord;
                forgotten.push(memory.forget(ForgetRequest::new(&passage.id).erase(erases))?);
            }
        }
        let subject = Subject { passages, forgotten };
        output.result(&subject, |Subject { passages, forgotten }| {
            let list = (!asks).then(|| listed(passages));
            let others = forgotten.iter().flat_map(|it| &it.remaining);
            let remaining: BTreeSet<_> = others.filter(|&uid| forgotten.iter().all(|it| it.uid != *uid)).collect();
            let lines = list.into_iter().chain(forgotten.iter().map(status_line));
            // A copy that was listed too has gone since, unless it is a team's.
            let copies =
                forgotten.iter().flat_map(|it| &it.elsewhere).filter(|file| self.erase && Path::new(file).exists());
            lines
                .chain(remaining.into_iter().map(remaining_line))
                .chain(copies.map(elsewhere_line))
                .chain(BTreeSet::from_iter(forgotten.iter().filter_map(|it| it.sync_notice.as_deref().map(one_line))))
                .collect::<Vec<_>>()
                .join("\n")
        })?;
        if subject.passages.is_empty() {
            output.remark("Nothing has all of those words.");
        } else if !asks && !self.yes {
            output.remark(&format!(
                "Found {}, and changed nothing. Add --yes to take all.",
                counted(subject.passages.len(), "passage")
            ));
        }
        Ok(())
    }

    fn describe(&self, forgotten: &Controlled) -> String {
        let finality = if self.erase { "; this cannot be undone" } else { "" };
        let along = forgotten.along.iter().map(|uid| format!("along with {uid}"));
        let remaining = forgotten.remaining.iter().map(remaining_line);
        let quotes = forgotten.quoted_in.iter().map(|file| format!("still quoted in {}", one_line(file)));
        [status_line(forgotten) + finality]
            .into_iter()
            .chain(along)
            .chain(remaining)
            .chain(quotes)
            .chain(forgotten.elsewhere.iter().map(elsewhere_line))
            .chain(forgotten.sync_notice.as_deref().map(one_line))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

#[derive(Args)]
pub(crate) struct Restore {
    /// A note's or a line's id, its first 6 or more characters, or a path in the vault
    id: String,
}

impl Restore {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        output.result(&target.open()?.restore(self.id)?, status_line)
    }
}

#[derive(Args)]
pub(crate) struct Lines {}

impl Lines {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let lines = target.memory()?.lines()?;
        output.result(&lines, |Passages { passages, .. }| listed(passages))?;
        if lines.passages.is_empty() {
            output.remark("The journal and MEMORY.md are empty.");
        }
        Ok(())
    }
}

fn status_line(controlled: &Controlled) -> String {
    format!("{} {}", controlled.status, controlled.uid)
}

fn elsewhere_line(file: impl AsRef<str>) -> String {
    format!("a copy that was not touched is in {}", one_line(file.as_ref()))
}

fn remaining_line(uid: impl Display) -> String {
    format!("another version or copy remains: {uid}")
}

fn listed(passages: &[Passage]) -> String {
    let describe = |passage: &Passage| {
        let state = match passage.standing {
            Standing::Current => passage.withheld.then(|| "withheld".to_owned()),
            other => Some(other.to_string()),
        };
        let class = (passage.sensitivity != Sensitivity::Internal).then(|| passage.sensitivity.to_string());
        let facts = [Some(passage.kind.to_string()), passage.date.clone(), Some(passage.id.clone()), class, state];
        format!("{}\n  {}", one_line(&passage.text), facts.into_iter().flatten().collect::<Vec<_>>().join("  "))
    };
    passages.iter().map(describe).collect::<Vec<_>>().join("\n")
}

fn start_of(text: &str) -> String {
    let line = one_line(text);
    line.char_indices().nth(70).map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}
