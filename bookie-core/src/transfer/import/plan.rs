//! Everything that an import will write. A dry run is this alone.

use serde_json::{Value, json};

use super::controls::NewControls;
use super::evidence::Attachment;
use super::haul::{Haul, Incoming};
use super::here::Here;
use super::matching::{Matches, Place};
use super::outline::narrowness;
use super::pages::NewLines;
use super::sessions::{self, SourceLog};
use super::{ImportSource, Imported, Skipped};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::format::concept::{Concept, Rules};
use crate::format::edit::{self, Edit};
use crate::format::record::{RecordType, Relation, RelationKind, texts};
use crate::format::uid::Uid;
use crate::memory::home::PROJECT_PATH;

pub(super) struct NewFile {
    pub uid: Uid,
    pub path: String,
    pub source: String,
    pub attachment: Option<Attachment>,
}

/// What a record that is here gains from its copy in the source.
pub(super) struct Gain {
    pub path: String,
    pub tags: Vec<String>,
    pub pin: bool,
    pub correction: Option<Value>,
}

pub(super) struct Plan {
    pub controls: NewControls,
    pub files: Vec<NewFile>,
    pub gains: Vec<Gain>,
    pub lines: NewLines,
    pub logs: Vec<SourceLog>,
    /// The notes with text here that the source has erased.
    pub erased: Vec<Uid>,
    pub report: Imported,
}

impl Plan {
    pub(super) fn new(mut haul: Haul, here: &Here, cancel: &CancelToken) -> Result<Self> {
        let mut skipped = std::mem::take(&mut haul.skipped);
        let logs = sessions::with_news(std::mem::take(&mut haul.logs), here, &mut skipped);
        let mut matches = Matches::new(&haul, here, cancel)?;
        skipped.append(&mut matches.skipped);
        let (mut files, mut gains, mut added, mut already_present) = (Vec::new(), Vec::new(), 0, matches.repeated);
        let mut planner = Planner { haul: &haul, here, matches: &matches, skipped: &mut skipped };
        for (record, place) in &matches.placed {
            cancel.check()?;
            let notes = usize::from(!record.outline.is_erased);
            if !place.is_new {
                already_present += notes;
                gains.extend(planner.gain(record, place));
            } else if let Some(file) = planner.new_file(record, place) {
                added += notes;
                files.push(file);
            }
        }
        let controls = NewControls::plan(&haul, here, &matches);
        let lines = NewLines::plan(&haul, here, &mut skipped);
        skipped.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        skipped.dedup();
        let (journal_entries, forgotten) = (lines.journal_entries, controls.forgotten);
        let erased = matches.to_erase.len();
        let report =
            Imported { source: haul.source, added, already_present, journal_entries, forgotten, erased, skipped };
        Ok(Self { controls, files, gains, lines, logs, erased: matches.to_erase.into_iter().collect(), report })
    }

    pub(super) fn changes_anything(&self) -> bool {
        let is_idle = self.files.is_empty() && self.gains.is_empty() && self.logs.is_empty();
        !(is_idle && self.controls.is_empty() && self.lines.pages.is_empty())
    }
}

struct Planner<'a> {
    haul: &'a Haul,
    here: &'a Here,
    matches: &'a Matches<'a>,
    skipped: &'a mut Vec<Skipped>,
}

impl Planner<'_> {
    fn new_file(&mut self, record: &Incoming, place: &Place) -> Option<NewFile> {
        let concept = &record.concept;
        let path_here = |path: &str| self.matches.place_at(path).map_or(PROJECT_PATH.to_owned(), |place| place.path);
        let project = concept.bookie_text("project").map(|path| match self.haul.keeps_projects {
            true => path_here(path),
            false => PROJECT_PATH.to_owned(),
        });
        let supports =
            concept.bookie_value("supports").map(|list| texts(Some(list)).map(path_here).collect::<Vec<_>>());
        let relations = concept.bookie_value("relations").map(|_| self.edges(record, place));
        let wanted = [
            ("sensitivity", Some(json!(record.outline.class))),
            // Its UID proves this only in the vault where it was saved.
            ("saved_as", self.haul.vault_uid.as_ref().and_then(|uid| concept.saved_as(uid)).map(|class| json!(class))),
            ("project", project.map(Value::from)),
            ("supports", supports.map(Value::from)),
            ("relations", relations.map(Value::from)),
        ];
        let changed = wanted.into_iter().filter(|(key, value)| concept.bookie_value(key) != value.as_ref());
        let mut edits: Vec<Edit> = changed.map(|(key, value)| Edit::set(["bookie", key], value)).collect();
        let is_evidence = record.outline.kind == RecordType::Evidence;
        let attachment = is_evidence.then(|| Attachment::of(record, self.haul, self.here)).flatten();
        edits.extend(attachment.iter().map(|attachment| Edit::set(["resource"], attachment.to.as_str())));
        match edited(concept, &edits) {
            Ok(source) => Some(NewFile { uid: place.uid, path: place.path.clone(), source, attachment }),
            Err(cause) => {
                self.skipped.push(record.origin.because(cause));
                None
            }
        }
    }

    /// The relations of a new record, pointed at where their targets are here. One whose target is nowhere goes.
    fn edges(&mut self, record: &Incoming, place: &Place) -> Vec<Value> {
        let mut edges: Vec<Value> = Vec::new();
        for edge in &record.outline.edges {
            let mut written = record.concept.bookie_value("relations").map_or(json!({}), |all| all[edge.index].clone());
            let inverse = edge.kind.inverse(Some(record.outline.kind));
            if edge.target == PROJECT_PATH && inverse.is_none() && !edge.kind.is_supersession() {
                edges.push(json!({ "kind": edge.kind, "target": PROJECT_PATH }));
                continue;
            }
            let Some(target) = self.matches.target_of(edge) else { continue };
            let leads_back = |back: &Relation| match target.is_new {
                true => self.matches.target_of(back).is_some_and(|found| found.uid == place.uid),
                false => back.target == place.path,
            };
            let is_paired = inverse
                .is_none_or(|kind| target.outline.edges.iter().any(|back| back.kind == kind && leads_back(back)));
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

    fn gain(&mut self, record: &Incoming, place: &Place) -> Option<Gain> {
        let (theirs, ours) = (&record.outline, place.outline);
        if theirs.is_erased || ours.is_erased {
            return None;
        }
        if narrowness(theirs.class) > narrowness(ours.class) {
            let reason =
                format!("it is {} there and {} here, at {}; change it by hand", theirs.class, ours.class, ours.path);
            self.skipped.push(record.origin.because(reason));
            return None;
        }
        // The UID of a note from Markdown stands for its text, so a difference is an edit that was made here.
        if theirs.fingerprint != ours.fingerprint && self.haul.source != ImportSource::Markdown {
            let reason =
                format!("it differs from {} here, which has its UID and was kept; merge them by hand", ours.path);
            self.skipped.push(record.origin.because(reason));
        }
        let mut correction = None;
        for edge in &theirs.edges {
            let Some(target) = self.matches.target_of(edge) else { continue };
            let is_same = |own: &Relation| own.target == target.path || own.target_uid == Some(target.uid);
            if ours.edges.iter().any(|own| own.kind == edge.kind && is_same(own)) {
                continue;
            }
            // Its target was left out of an earlier import.
            if theirs.correction() == Some(edge) && ours.correction().is_none() && target.outline.kind == ours.kind {
                correction = Some(edge.kind.edge(&target.path, target.uid)).filter(|_| target.uid != ours.uid);
            } else {
                self.skipped.push(record.origin.because(unrelated(edge.kind, &target)));
            }
        }
        let tags: Vec<String> = theirs.tags.iter().filter(|tag| !ours.tags.contains(tag)).cloned().collect();
        let pin = theirs.pinned == Some(true) && ours.pinned.is_none();
        (pin || !tags.is_empty() || correction.is_some()).then(|| Gain {
            path: ours.path.clone(),
            tags,
            pin,
            correction,
        })
    }
}

fn unrelated(kind: RelationKind, target: &Place) -> String {
    format!("it is here without its relation `{kind}` to {}; relate the two by hand", target.path)
}

/// Keeps comments and spacing, and mends what reading accepts but a strict validation refuses.
fn edited(concept: &Concept, edits: &[Edit]) -> Result<String, String> {
    let tidying = concept.tidying().iter().filter(|tidy| edits.iter().all(|edit| edit.path() != tidy.path()));
    let edits: Vec<Edit> = tidying.chain(edits).cloned().collect();
    let source = edit::apply(concept, &edits, None)?;
    if edits.is_empty() && concept.strict_fault("").is_none() {
        return Ok(source);
    }
    let concept = Concept::parse(source.into_bytes(), "", Rules::LENIENT).map_err(|finding| finding.message)?;
    Ok(match concept.strict_fault("") {
        Some(_) => format!("---\n{}---\n{}", concept.yaml(), concept.body()),
        None => concept.source().to_owned(),
    })
}
