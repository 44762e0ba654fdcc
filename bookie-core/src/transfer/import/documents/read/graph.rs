//! The MCP memory server's file: an entity or a relation on each line. Each observation and each relation is a note.

use serde::Deserialize;

use super::super::document::{Document, Draft};
use super::Reading;
use crate::format::concept::plain_text;
use crate::format::excerpt;
use crate::format::secrets;
use crate::memory::note::{MAX_SUMMARY_BYTES, MAX_TAG_BYTES, MAX_TITLE_BYTES, one_line};
use crate::transfer::import::haul::Fault;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Line {
    Entity {
        name: String,
        #[serde(default)]
        entity_type: String,
        #[serde(default)]
        observations: Vec<String>,
    },
    Relation {
        from: String,
        to: String,
        relation_type: String,
    },
}

/// By its first line, which in an export has other fields.
pub(in crate::transfer::import) fn starts_graph(line: &str) -> bool {
    serde_json::from_str::<Line>(line).is_ok()
}

pub(super) fn read(text: &str, document: &mut Document, reading: &mut Reading) {
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let mut skip = |fault| reading.skip(&document.file, Fault { line: Some(number), ..fault });
        let (name, kind, facts) = match serde_json::from_str(line) {
            Ok(Line::Entity { name, entity_type, observations }) if observations.is_empty() => {
                (name.clone(), entity_type.clone(), vec![format!("{name} ({entity_type})")])
            }
            Ok(Line::Entity { name, entity_type, observations }) => (name, entity_type, observations),
            Ok(Line::Relation { from, to, relation_type }) => {
                (from.clone(), String::new(), vec![format!("{from} {} {to}", relation_type.replace('_', " "))])
            }
            // The parser's own message may quote the line.
            Err(_) => {
                document.is_partial = true;
                skip(Fault::new("it is no entity or relation of the MCP memory server; mend it, and import again"));
                continue;
            }
        };
        let name = one_line(excerpt::prefix(&name, MAX_TITLE_BYTES));
        let tags = Vec::from_iter(Some(one_line(&kind)).filter(|tag| (1..=MAX_TAG_BYTES).contains(&tag.len())));
        for fact in facts.iter().map(|fact| plain_text(&fact.replace('\0', " "))).filter(|fact| !fact.is_empty()) {
            match secrets::find_new(&fact, String::new) {
                Some(secret) => skip(Fault::secret(secret.kind)),
                None if fact.len() > MAX_SUMMARY_BYTES => {
                    skip(Fault::new(format!("an observation is over {MAX_SUMMARY_BYTES} bytes; split it")));
                }
                None => document.drafts.push(Draft {
                    tags: tags.clone(),
                    line: Some(number),
                    ..Draft::item(name.clone(), &name, fact)
                }),
            }
        }
    }
}
