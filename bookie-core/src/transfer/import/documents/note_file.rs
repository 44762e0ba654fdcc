//! The text of an imported note's file: what the source says, joined with what the owner has added.

use serde_json::{Value, json};

use super::changes::{Addition, Amendment, Step};
use super::document::Piece;
use crate::code::anchoring::mentions;
use crate::error::{Error, Result};
use crate::format::anchor::{Anchoring, ends_in};
use crate::format::concept::Concept;
use crate::format::edit;
use crate::format::expiry::Expiry;
use crate::format::grammar::timestamp_text;
use crate::format::imported::{self, Given, ImportedFrom};
use crate::format::record::{RecordType, RelationKind};
use crate::format::sensitivity::Sensitivity;
use crate::format::yaml::Mapping;
use crate::memory::home::PROJECT_PATH;
use crate::transfer::import::turns::edited;
use crate::vault::doubts::LazyCodebase;
use crate::vault::scaffold::{ACTOR, NewRecord};

const RETIRED: &str = "superseded";

impl Addition<'_> {
    /// `old` is the note that it replaces.
    pub(super) fn source(&self, old: Option<&Concept>, code: &LazyCodebase) -> String {
        let Self { piece, uid, class, .. } = *self;
        let record = NewRecord {
            kind: RecordType::Activity,
            uid,
            title: "",
            project: Some(PROJECT_PATH),
            class: Some(class.as_str()),
            actor: ACTOR,
            at: piece.at().as_millisecond(),
            generated_at: piece.document.modified.as_millisecond() + piece.number as i64,
        };
        let mut fields = record.frontmatter();
        old.and_then(Expiry::of).iter().for_each(|expiry| expiry.write_to(&mut fields));
        if self.inherits_pin || old.is_some_and(Concept::is_pinned) {
            fields["bookie"]["pinned"] = json!(true);
        }
        let gave = self.replaces.and_then(|note| Some(note.from.as_ref()?.gave.clone())).unwrap_or_default();
        piece.write_to(&mut fields, old, &gave);
        piece.anchor(&mut fields, old, &gave, code);
        if let Some(note) = self.replaces {
            fields["bookie"]["relations"] = json!([RelationKind::Supersedes.edge(&note.path, note.uid)]);
        }
        Concept::compose(&fields, &format!("{}\n", piece.draft.text))
    }
}

impl Amendment<'_> {
    pub(super) fn applied_to(&self, concept: &Concept, code: &LazyCodebase) -> Result<String> {
        let (mut fields, from) = (concept.frontmatter.clone(), self.note.from.as_deref());
        match self.step {
            Step::Follow(piece) => {
                let owners = || Given { pinned: piece.given().pinned, ..Given::default() };
                let gave = from.map_or_else(owners, |from| from.gave.clone());
                piece.write_to(&mut fields, Some(concept), &gave);
                let globs = Anchoring::of(concept).unwrap_or_default().globs;
                if (&gave.folder, &globs) != (&piece.document.fields.given.folder, &piece.document.fields.globs) {
                    piece.anchor(&mut fields, Some(concept), &gave, code);
                }
            }
            Step::Trace(piece) => {
                let moved = piece.zip(from).map(|(piece, from)| ImportedFrom {
                    digest: from.digest,
                    gave: from.gave.clone(),
                    ..piece.origin()
                });
                fields["bookie"][imported::FIELD] = json!(moved.as_ref().or(from));
            }
            Step::Leave => {
                (fields["bookie"][imported::FIELD], fields["bookie"]["state"]) = (json!(from), json!(RETIRED))
            }
            Step::Outlive => fields["bookie"][imported::FIELD]["outlived"] = json!(true),
            Step::Narrow => {}
        }
        if let Some(imported) = fields["bookie"].get_mut(imported::FIELD).and_then(Value::as_object_mut) {
            imported.insert("revision".into(), json!(from.map_or(0, |from| from.revision).saturating_add(1)));
        }
        let class = Sensitivity::named(concept.class());
        if self.class > class {
            // By this the guard withholds the lines that repeat it from the models that could see it.
            fields["bookie"]["saved_as"] = concept.bookie_value("saved_as").cloned().unwrap_or(json!(class));
            fields["bookie"]["sensitivity"] = json!(self.class);
        }
        edited(concept, &edit::towards(&concept.frontmatter, &fields), None).map_err(Error::input)
    }
}

impl Piece<'_> {
    /// `gave` is what the source gave `old`.
    fn write_to(&self, fields: &mut Mapping, old: Option<&Concept>, gave: &Given) {
        let (own, from) = (&self.document.fields, self.origin());
        let given = &from.gave;
        (fields["title"], fields["status"]) = (json!(self.title()), json!(own.status.field()));
        let had = Vec::from_iter(old.iter().flat_map(|old| old.tags()));
        let is_among = |tags: &[String], tag: &str| tags.iter().any(|other| other == tag);
        let kept = had.iter().copied().filter(|tag| is_among(&given.tags, tag) || !is_among(&gave.tags, tag));
        let new = given.tags.iter().map(String::as_str).filter(|tag| !had.contains(tag) && !is_among(&gave.tags, tag));
        set(fields, "tags", Some(Vec::from_iter(kept.chain(new))).filter(|tags| !tags.is_empty()));
        set(fields, "description", own.description.as_deref().filter(|_| self.number == 0));
        set(fields, "properties", (self.number == 0 && !own.properties.is_empty()).then(|| own.properties.clone()));
        if given.stale_after != gave.stale_after {
            set(fields, "stale_after", given.stale_after.as_deref());
        }
        let Some(bookie) = fields["bookie"].as_object_mut() else { return };
        if given.pinned != gave.pinned {
            set(bookie, "pinned", given.pinned.then_some(true));
        }
        if let Some((_, at)) = own.date {
            bookie["occurred_at"] = json!(timestamp_text(at.as_millisecond()));
        }
        set(bookie, "state", self.is_superseded().then_some(RETIRED));
        set(bookie, imported::FIELD, Some(json!(from)));
    }

    /// To its folder and its patterns, and to the files that the owner gave `old`. Without any, its text anchors it later.
    fn anchor(&self, fields: &mut Mapping, old: Option<&Concept>, gave: &Given, code: &LazyCodebase) {
        let own = &self.document.fields;
        let was_named = |path: &str| old.is_some_and(|old| mentions(old.body()).any(|mention| ends_in(path, &mention)));
        let before = old.and_then(Anchoring::of).unwrap_or_default().anchors.into_iter().map(|anchor| anchor.path);
        let owners = before.filter(|path| Some(path) != gave.folder.as_ref() && !was_named(path));
        let paths = Vec::from_iter(own.given.folder.clone().into_iter().chain(owners));
        let Some(bookie) = fields["bookie"].as_object_mut() else { return };
        bookie.retain(|key, _| !Anchoring::FIELDS.contains(&key.as_str()));
        if !paths.is_empty() || !own.globs.is_empty() {
            let anchoring = code.as_ref().as_ref().map(|code| code.anchoring(&self.draft.text, paths, &[]));
            let anchoring = Anchoring { globs: own.globs.clone(), ..anchoring.unwrap_or_default() };
            bookie.extend(anchoring.fields().map(|(key, value)| (key.to_owned(), value)));
        }
    }
}

/// A new field goes before Bookie's own, which nobody needs to read.
fn set(fields: &mut Mapping, key: &str, value: Option<impl Into<Value>>) {
    match (value, fields.keys().position(|known| known == key || known == "generated")) {
        (None, _) => drop(fields.shift_remove(key)),
        (Some(value), Some(place)) if !fields.contains_key(key) => {
            drop(fields.shift_insert(place, key.into(), value.into()))
        }
        (Some(value), _) => drop(fields.insert(key.into(), value.into())),
    }
}
