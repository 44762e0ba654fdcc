//! Which records travel, and in what form.

use serde_json::{Value as Json, json};

use super::fact::Value;
use crate::format::concept::{Concept, Rules, plain_text};
use crate::format::edit::{self, Edit};
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::format::sync_key::Mark;
use crate::format::uid::Uid;
use crate::format::{jsonl, path};
use crate::host::Host;
use crate::index::catalog::Catalog;
use crate::index::entry::Doc;
use crate::memory::home::PROJECT_PATH;
use crate::memory::new_note::note_path;
use crate::memory::stand_in::key_of_stand_in;

/// The `bookie` fields that have keys of their own, or differ between two machines' copies.
const UNMARKED: [&str; 4] = ["pinned", "relations", "sensitivity", "saved_as"];

/// What a record's file says, as the value of its key.
pub(super) fn value_of(concept: &Concept) -> Value {
    let class = Sensitivity::named(concept.class());
    let may_travel = concept.bookie_text("project") == Some(PROJECT_PATH)
        && !matches!(concept.record_type(), None | Some(RecordType::Evidence | RecordType::Project))
        && !matches!(concept.bookie_text("role"), Some("memory" | "journal"));
    match concept.erased_key() {
        _ if !may_travel => Value::Withheld,
        Some(key) if concept.uid().map(key_of_stand_in) != Some(key) => Value::Erased,
        _ if class != Sensitivity::Internal => Value::Narrowed(class),
        Some(_) => Value::StandIn,
        None => {
            let mut fields = concept.frontmatter.clone();
            fields.shift_remove("tags");
            if let Some(own) = fields.get_mut("bookie").and_then(Json::as_object_mut) {
                own.retain(|key, _| !UNMARKED.contains(&key.as_str()));
            }
            Value::Text(Mark::of(jsonl::canonical(&json!([fields, plain_text(concept.body())]))))
        }
    }
}

/// Where a note that arrives goes in the vault.
pub(super) fn path_for(title: &str, uid: Uid, at: i64, host: &Host) -> String {
    note_path(title, uid, host.local(jiff::Timestamp::from_millisecond(at).unwrap_or_default()).date())
}

/// Its name in the vault is not used, since that may have words which the note no longer has. A month is split by the
/// UID's last character, because Git sends and checks all of a folder's list when one name in it changes.
pub(super) fn file_of(Doc { entry, .. }: &Doc, host: &Host) -> Box<str> {
    let in_vault = path_for(&entry.title, entry.uid, entry.at, host);
    let (month, name) = path::split(&in_vault[path::split(PROJECT_PATH).0.len()..]);
    format!("{month}/{}/{name}", name.trim_end_matches(".md").chars().next_back().unwrap_or('0')).into()
}

/// The note's file with each relation by UID alone: a path has words of its target's title, and that may be `local`.
pub(super) fn text_to_send(concept: &Concept, catalog: &Catalog) -> Option<String> {
    let by_uid = concept.relations().filter_map(|edge| {
        if edge.target == PROJECT_PATH {
            return Some(json!({ "kind": edge.kind, "target": PROJECT_PATH }));
        }
        let uid = edge.target_uid.or_else(|| Some(catalog.at_path(&edge.target)?.0.entry.uid))?;
        Some(edge.kind.edge(&nameless_path(uid), uid))
    });
    let relations =
        concept.bookie_value("relations").map(|_| Edit::set(["bookie", "relations"], Vec::from_iter(by_uid)));
    let saved_as = concept.bookie_value("saved_as").map(|_| Edit::remove(["bookie", "saved_as"]));
    match Vec::from_iter(relations.into_iter().chain(saved_as)) {
        edits if edits.is_empty() => Some(concept.source().to_owned()),
        edits => edit::apply(concept, &edits, None).ok(),
    }
}

pub(super) fn nameless_path(uid: Uid) -> String {
    format!("{}/notes/{}.md", path::split(PROJECT_PATH).0, uid.to_string().to_lowercase())
}

/// `None` unless the bytes are that note with that value.
pub(super) fn parsed_as(bytes: Vec<u8>, uid: Uid, value: Value) -> Option<Concept> {
    let concept = Concept::parse(bytes, "", Rules::LENIENT).ok()?;
    let is_internal = Sensitivity::named(concept.class()) == Sensitivity::Internal;
    (is_internal && concept.uid() == Some(uid) && value_of(&concept) == value).then_some(concept)
}
