//! A team's records that came after the opening, as by a `git pull`. The opening would have listed them, whatever the prompt.

use super::Conversation;
use crate::session::brief::layout::{Line, Section};
use crate::session::{Session, Views};
use crate::vault::sources::Scope;

/// A record that is dated before this many others is found only by a prompt's words.
const NEWEST: usize = 50;
const MAX_LINES: usize = 3;
const MAX_REMEMBERED: usize = 1_000;

impl Session {
    /// The titles of the newest records that were not there at the last look. `recalled` has some of them in full.
    pub(super) fn arrivals(&self, views: &Views, conversation: &mut Conversation, recalled: &Section) -> Section {
        let uid = |line: &Line| line.record.as_ref().map(|(_, doc)| doc.entry.uid);
        let mut section = self.titles_in(Scope::Team, views, NEWEST, usize::MAX, true);
        section.lines.retain(|line| uid(line).is_some_and(|uid| !conversation.team.contains(&uid)));
        conversation.team.extend(section.lines.iter().filter_map(uid));
        conversation.team.drain(..conversation.team.len().saturating_sub(MAX_REMEMBERED));
        section.lines.retain(|line| {
            !uid(line).is_some_and(|uid| conversation.has_seen(uid))
                && recalled.lines.iter().all(|it| uid(it) != uid(line))
        });
        section.dropped = section.lines.drain(..section.lines.len().saturating_sub(MAX_LINES)).count();
        section
    }
}
