//! Everything that an import will write. A dry run is this alone.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::controls::NewControls;
use super::evidence::Attachment;
use super::gain::Gain;
use super::haul::{Haul, Incoming, parsed};
use super::here::Here;
use super::matching::{Matches, Place};
use super::pages::NewLines;
use super::sessions::{self, SourceLog};
use super::turns::edited;
use super::{Imported, Skipped};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::format::digest::Digest;
use crate::format::edit::Edit;
use crate::format::record::{RecordType, Relation, RelationKind, texts};
use crate::format::uid::Uid;
use crate::memory::home::PROJECT_PATH;

pub(super) struct NewFile<'a> {
    pub uid: Uid,
    pub path: String,
    pub source: Cow<'a, str>,
    pub attachment: Option<Box<Attachment>>,
    /// The hash of the file whose place it takes.
    pub replaces: Option<Digest>,
}

pub(super) struct Plan<'a> {
    pub controls: NewControls,
    pub files: Vec<NewFile<'a>>,
    pub gains: Vec<Gain<'a>>,
    pub lines: NewLines,
    pub logs: Vec<SourceLog>,
    /// The notes with text here that the source has erased.
    erased: Vec<Uid>,
    report: Imported,
}

impl<'a> Plan<'a> {
    pub(super) fn new(haul: &'a mut Haul, here: &Here, cancel: &CancelToken) -> Result<Self> {
        let mut skipped = std::mem::take(&mut haul.skipped);
        let logs = sessions::with_news(std::mem::take(&mut haul.logs), here, &mut skipped);
        let haul = &*haul;
        let mut matches = Matches::new(haul, here, cancel)?;
        let mut report = Imported { already_present: matches.repeated, ..Imported::nothing(haul.source) };
        let mut lines = NewLines::plan(haul, here, &mut skipped);
        skipped.append(&mut matches.skipped);
        let (mut files, mut gains) = (Vec::new(), Vec::new());
        let mut planner = Planner { haul, here, matches: &matches, skipped: &mut skipped };
        for (record, place) in &matches.placed {
            cancel.check()?;
            let (theirs, notes) = (&record.outline, usize::from(!record.outline.is_erased));
            let mut is_level = place.outline.fingerprint == theirs.fingerprint;
            if !place.is_new && haul.outdated.is_none() {
                let gain = planner.gain(record, place);
                let is_updated = gain.as_ref().is_some_and(Gain::is_update);
                *(if is_updated { &mut report.updated } else { &mut report.already_present }) += notes;
                is_level |= gain.as_ref().is_some_and(|gain| gain.newer.is_some());
                gains.extend(gain);
            } else if let Some(file) = planner.new_file(record, place) {
                report.added += notes;
                files.push(file);
            }
            if is_level
                && haul.outdated.is_none()
                && !theirs.kind.is_immutable()
                && !here.was_level_at(place.uid, theirs.fingerprint)
            {
                lines.history.records.insert(place.uid.to_string(), theirs.fingerprint.hex());
            }
        }
        let controls = NewControls::plan(haul, here, &matches);
        (report.journal_entries, report.forgotten) = (lines.journal_entries, controls.forgotten);
        report.erased = matches.to_erase.len();
        report.skip(skipped);
        Ok(Self { controls, files, gains, lines, logs, erased: matches.to_erase.into_iter().collect(), report })
    }

    /// The notes to erase, and the report.
    pub(super) fn into_outcome(self) -> (Vec<Uid>, Imported) {
        (self.erased, self.report)
    }

    pub(super) fn changes_anything(&self) -> bool {
        let is_idle = self.files.is_empty() && self.gains.is_empty() && self.logs.is_empty();
        !(is_idle && self.controls.is_empty() && self.lines.pages.is_empty() && self.lines.history.records.is_empty())
    }
}

pub(super) struct Planner<'source, 'a> {
    pub haul: &'source Haul,
    pub here: &'a Here,
    pub matches: &'a Matches<'a, 'a>,
    pub skipped: &'a mut Vec<Skipped>,
}

impl<'source> Planner<'source, '_> {
    fn new_file(&mut self, record: &Incoming, place: &Place) -> Option<NewFile<'source>> {
        let replaces = if place.is_new { None } else { Some(*self.haul.outdated.as_ref()?.get(&place.uid)?) };
        let file =
            |source, attachment| NewFile { uid: place.uid, path: place.path.clone(), source, attachment, replaces };
        if record.is_ready {
            return Some(file(Cow::from(self.haul.source_of(record)), None));
        }
        let concept = &parsed(self.haul.source_of(record));
        let path_here = |path: &str| self.matches.place_at(path).map_or(PROJECT_PATH.to_owned(), |place| place.path);
        let project = concept.bookie_text("project").map(path_here);
        let supports =
            concept.bookie_value("supports").map(|list| texts(Some(list)).map(path_here).collect::<Vec<_>>());
        let relations = concept.bookie_value("relations").map(|written| self.edges(record, written, place));
        let wanted = [
            ("project", project.map(Value::from)),
            ("supports", supports.map(Value::from)),
            ("relations", relations.map(Value::from)),
        ];
        let changed = wanted.into_iter().filter(|(key, value)| concept.bookie_value(key) != value.as_ref());
        let mut edits: Vec<Edit> = changed.map(|(key, value)| Edit::set(["bookie", key], value)).collect();
        let is_evidence = record.outline.kind == RecordType::Evidence;
        let attachment = is_evidence.then(|| Attachment::of(record, self.haul, self.here)).flatten();
        edits.extend(attachment.iter().map(|attachment| Edit::set(["resource"], attachment.to.as_str())));
        match edited(concept, &edits, None) {
            Ok(source) => Some(file(source.into(), attachment.map(Box::new))),
            Err(cause) => {
                self.skipped.push(record.origin.because(cause));
                None
            }
        }
    }

    /// The relations of a new record, pointed at where their targets are here. One whose target is nowhere goes.
    fn edges(&mut self, record: &Incoming, all: &Value, place: &Place) -> Vec<Value> {
        let mut edges: Vec<Value> = Vec::new();
        for edge in &record.outline.edges {
            let mut written = all[edge.index].clone();
            let inverse = edge.kind.inverse(Some(record.outline.kind));
            if edge.target == PROJECT_PATH && inverse.is_none() && !edge.kind.is_supersession() {
                edges.push(json!({ "kind": edge.kind, "target": PROJECT_PATH }));
                continue;
            }
            let Some(target) = self.matches.target_of(edge) else { continue };
            let leader = self.matches.leader_of(&target).filter(|_| edge.kind.is_supersession());
            let leads_back = |back: &Relation| match target.is_new || leader.is_some() {
                true => self.matches.target_of(back).is_some_and(|found| found.uid == place.uid),
                false => back.target == place.path,
            };
            let backs = &leader.unwrap_or(target.outline).edges;
            let is_paired = inverse.is_none_or(|kind| backs.iter().any(|back| back.kind == kind && leads_back(back)));
            let is_correction = record.outline.correction() == Some(edge);
            let may_supersede = target.uid != place.uid
                && target.outline.kind == record.outline.kind
                && (is_correction || record.outline.kind == RecordType::Decision);
            if !is_paired || (edge.kind.is_supersession() && !may_supersede) {
                self.skipped.push(record.origin.because(unrelated(edge.kind, &target)));
            } else if !edges.iter().any(|known| known["kind"] == written["kind"] && known["target"] == target.path) {
                written["target"] = json!(target.path);
                written["target_uid"] = json!(target.uid.to_string());
                edges.push(written);
            }
        }
        edges
    }
}

pub(super) fn unrelated(kind: RelationKind, target: &Place) -> String {
    format!("it is here without its relation `{kind}` to {}; relate the two by hand", target.path)
}
