//! A `MEMORY.md` as a dream is shown it, and as the reply leaves it. What the model did not see stays.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::window::tokens;
use crate::format::page::bare;
use crate::memory::pages::PageState;
use crate::recall::query::Query;
use crate::recall::quotes::{Quotes, Screened};

/// A longer memory is sent in part, whatever the model's window.
pub(super) const MAX_SENT_BYTES: usize = 64_000;

pub(crate) struct SentPage {
    pub state: PageState,
    pub text: String,
    /// The lines that it may not be shown. They stay in the file, so that a restore brings them back.
    withheld: String,
    is_part: bool,
}

impl SentPage {
    pub(crate) fn new(state: PageState, withheld: &Quotes) -> Self {
        let parts = state.opened().map(|page| {
            let Screened { kept, withheld } = withheld.screen(&page.doc, page.concept.body());
            (kept.replace("\r\n", "\n"), withheld.iter().map(|line| format!("{}\n", line.trim_end())).collect())
        });
        let (text, withheld) = parts.unwrap_or_default();
        Self { state, text, withheld, is_part: false }
    }

    /// If it is over `room` tokens, keeps the facts that share the rarest words with `subject`, and then the newest.
    pub(crate) fn fitted(self, room: usize, subject: &str) -> Self {
        if self.text.len() <= MAX_SENT_BYTES && tokens(&self.text) <= room {
            return self;
        }
        let facts: Vec<&str> = facts(&self.text).into_iter().map(|bytes| &self.text[bytes]).collect();
        let scores = relevance(&facts, subject);
        let mut order: Vec<usize> = (0..facts.len()).collect();
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]).then(b.cmp(&a)));
        let mut left = (room, MAX_SENT_BYTES);
        order.retain(|&at| {
            let rest = left.0.checked_sub(tokens(facts[at]) + 1).zip(left.1.checked_sub(facts[at].len() + 1));
            rest.map(|rest| left = rest).is_some()
        });
        order.sort_unstable();
        let text = order.into_iter().map(|at| format!("{}\n", facts[at].trim_end())).collect();
        Self { text, is_part: true, ..self }
    }

    pub(super) fn body(&self) -> String {
        body_of(&self.state)
    }

    /// The page's body once `reply` has taken the place of what was sent.
    pub(super) fn after(&self, reply: &str) -> String {
        let reply = reply.replace("\r\n", "\n");
        if !self.is_part {
            return format!("{reply}\n{}", self.withheld);
        }
        // A line that the reply repeats stays under its heading.
        let [sent, repeated] = [&self.text, &reply].map(|text| text.lines().map(bare).collect::<HashSet<_>>());
        let body = self.body();
        let stays = |line: &&str| line.trim().is_empty() || !sent.contains(bare(line)) || repeated.contains(bare(line));
        let kept: Vec<&str> = body.lines().filter(stays).collect();
        let known: HashSet<&str> = kept.iter().copied().map(bare).collect();
        let new = reply.lines().filter(|line| is_fact(line) && !known.contains(bare(line)));
        kept.iter().copied().chain(new).map(|line| format!("{line}\n")).collect()
    }
}

pub(super) fn body_of(state: &PageState) -> String {
    state.opened().map(|page| page.concept.body().replace("\r\n", "\n")).unwrap_or_default()
}

fn is_fact(line: &str) -> bool {
    !line.trim().is_empty() && !line.starts_with('#')
}

/// Each line that says something, with the indented lines below it.
fn facts(text: &str) -> Vec<Range<usize>> {
    let (mut facts, mut start): (Vec<Range<usize>>, _) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        match facts.last_mut() {
            _ if !is_fact(line) => {}
            Some(last) if last.end == start && line.starts_with([' ', '\t']) => last.end = end,
            _ => facts.push(start..end),
        }
        start = end;
    }
    facts
}

fn relevance(facts: &[&str], subject: &str) -> Vec<f32> {
    let mut holders: HashMap<String, Vec<usize>> =
        Query::parse(subject).0.into_iter().map(|(term, _)| (term, Vec::new())).collect();
    for (at, fact) in facts.iter().enumerate() {
        for (term, _) in Query::parse(fact).0 {
            holders.entry(term).and_modify(|holders| holders.push(at));
        }
    }
    let mut scores = vec![0.0; facts.len()];
    for holders in holders.values() {
        holders.iter().for_each(|&at| scores[at] += 1.0 / holders.len() as f32);
    }
    scores
}
