//! Tells the memory's [activity log](crate::memory::activity) what the model was given and what it changed.

use super::Session;
use super::brief::layout::Block;
use crate::format::uid::Uid;
use crate::guard::prose::BriefPart;
use crate::memory::activity::ActivityKind;
use crate::memory::note::host_name;

impl Session {
    /// Call it once `blocks` are released. `recalled` is why their recalled notes were.
    pub(super) fn log_shown<'a>(&self, blocks: impl IntoIterator<Item = &'a Block>, recalled: ActivityKind) {
        let sections = blocks.into_iter().flat_map(|block| &block.sections);
        self.log(sections.flat_map(|section| {
            let docs = section.lines.iter().filter_map(|line| Some(&line.record.as_ref()?.1));
            docs.map(|doc| {
                let kind = match section.part {
                    BriefPart::Recalled => recalled,
                    BriefPart::Changes => ActivityKind::Change,
                    _ if section.lists_titles() && !doc.facets.is_pinned => ActivityKind::Titles,
                    _ => ActivityKind::Standing,
                };
                (kind, Some(doc.entry.uid))
            })
        }));
    }

    /// A note is logged once a session for each kind. A failure costs the owner a line of the log, and the turn nothing.
    pub(super) fn log(&self, uses: impl IntoIterator<Item = (ActivityKind, Option<Uid>)>) {
        let (Some(memory), Some(id), Some(name)) = (self.memory(), &self.shared.session_id, &self.shared.host.name)
        else {
            return;
        };
        let mut events: Vec<(ActivityKind, Vec<Uid>)> = Vec::new();
        let is_new = |&(kind, uid): &(_, Option<Uid>)| {
            let logged = &mut self.shared.state.lock().logged;
            // A host may read back what was just saved, which tells the model nothing.
            let is_own = kind == ActivityKind::Tool
                && uid.is_some_and(|uid| logged.contains(&(ActivityKind::Saved.as_str(), uid)));
            !is_own && uid.is_none_or(|uid| logged.insert((ActivityKind::as_str(kind), uid)))
        };
        for (kind, uid) in uses.into_iter().filter(is_new) {
            match events.iter_mut().find(|event| event.0 == kind) {
                Some((_, notes)) => notes.extend(uid),
                None => events.push((kind, Vec::from_iter(uid))),
            }
        }
        if !events.is_empty()
            && let Some(host) = host_name(name)
        {
            let _ = memory.log_activity(id, &host, events);
        }
    }
}
