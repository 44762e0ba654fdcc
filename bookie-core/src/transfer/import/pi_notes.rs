//! Turns pi-bookie's notes, which are checkpoints, into ours.

use foldhash::HashMap;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::haul::{Fault, Haul, Origin};
use super::outline::narrowness;
use crate::error::Result;
use crate::format::choice::{Guidance, Question};
use crate::format::concept::{Concept, Rules, plain_text};
use crate::format::digest::Digest;
use crate::format::record::{RecordType, RelationKind};
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::host::Host;
use crate::memory::new_note::NewNote;
use crate::memory::note::{Note, Purpose};

const OUTCOME: &str = "Outcome";
const DECISIONS: &str = "Decisions";
const EVIDENCE: &str = "Evidence";
const UNRESOLVED: &str = "Unresolved work";
const SECTIONS: [&str; 8] =
    [OUTCOME, "Changed artifacts", DECISIONS, EVIDENCE, "Validation", UNRESOLVED, "Next action", "Source session"];
const FILLERS: [&str; 3] = ["", "No additional information recorded.", "Omitted by sensitivity policy."];
const DELIVERED: &str = "Pi shared this resource with the user. ";
const ANSWER: &str = "choice_answer";
const RECLASSIFICATION: &str = "choice_classification";

/// A valid UID as it is, and for an invalid one always the same stand-in.
pub(super) fn mended_uid(text: &str) -> Uid {
    Uid::parse(text).unwrap_or_else(|| Uid::derived(RecordType::Activity.uid_prefix(), Digest::of(text)))
}

pub(super) fn take_all(concepts: Vec<(Origin, &str, Concept)>, haul: &mut Haul, host: &Host) -> Result<()> {
    let by_path: HashMap<&str, &Concept> = concepts.iter().map(|(_, path, concept)| (*path, concept)).collect();
    for (origin, path, concept) in &concepts {
        let asked = [ANSWER, RECLASSIFICATION].into_iter().find_map(|key| {
            let source = concept.bookie_value(key)?.get("source")?.as_str()?;
            by_path.get_key_value(format!("/{}", source.trim_start_matches('/')).as_str())
        });
        let asked = asked.map(|(path, concept)| (*path, *concept));
        // What settles a question repeats its note.
        if let Some((question, own)) = asked.and_then(|(_, asked)| uid_of(asked)).zip(uid_of(concept)) {
            haul.controls.extend_forget(question, own);
        }
        match converted(path, concept, asked, host) {
            Ok((wanted_path, concept)) => haul.take(origin.clone(), path, wanted_path, concept)?,
            Err(fault) => haul.skipped.push(origin.skipped(fault)),
        }
    }
    Ok(())
}

fn uid_of(concept: &Concept) -> Option<Uid> {
    concept.bookie_text("uid").map(mended_uid)
}

fn converted(
    path: &str,
    concept: &Concept,
    asked: Option<(&str, &Concept)>,
    host: &Host,
) -> Result<(String, Concept), Fault> {
    // Before the lines move.
    Fault::unless_clean(concept.secret(), concept.source())?;
    let Some(uid) = uid_of(concept).filter(|_| concept.record_type() == Some(RecordType::Activity)) else {
        return Ok((path.to_owned(), concept.clone()));
    };
    let mut fields = concept.frontmatter.clone();
    let (bookie, mut class) = (&mut fields["bookie"], Sensitivity::named(concept.class()));
    bookie["uid"] = json!(uid.to_string());
    let edges = bookie.get_mut("relations").and_then(Value::as_array_mut).into_iter().flatten();
    for target in edges.filter_map(|edge| edge.get_mut("target_uid")) {
        *target = json!(mended_uid(target.as_str().unwrap_or_default()).to_string());
    }
    let mut note = note_of(concept);
    if let Some((asked_path, asked)) = asked
        && let Some(settled) = settled(asked, concept)
    {
        note = settled;
        class = std::cmp::max_by_key(class, Sensitivity::named(asked.class()), |class| narrowness(*class));
        bookie["sensitivity"] = json!(class);
        bookie["relations"] = json!([{ "kind": RelationKind::Supersedes, "target": asked_path }]);
    }
    match &note.purpose {
        Purpose::Plain => {}
        Purpose::Choice(question) => bookie["open_choice"] = json!(question.text),
        Purpose::Answer { .. } => bookie["role"] = json!("answer"),
    }
    if let Some(url) = &note.url {
        bookie["delivered_url"] = json!(url);
    }
    if let Some(bookie) = bookie.as_object_mut() {
        bookie.retain(|key, _| key != ANSWER && key != RECLASSIFICATION);
    }
    let at = concept.dated_millis().and_then(|at| Timestamp::from_millisecond(at).ok()).unwrap_or(host.now());
    let wanted_path = NewNote { note: &note, class, replaced: None }.path(uid, host.local(at).date());
    let source = Concept::compose(&fields, &format!("{}\n", note.body()));
    Ok((wanted_path, Concept::parse(source.into_bytes(), path, Rules::LENIENT)?))
}

/// The sections that say something. A body that is no checkpoint is all outcome.
fn sections_of(concept: &Concept) -> Vec<(&'static str, String)> {
    let body = plain_text(concept.body());
    let Some(mut rest) = body.strip_prefix(&format!("# {OUTCOME}\n")) else { return vec![(OUTCOME, body)] };
    let mut sections = Vec::new();
    // From the end, because a summary may have such headings of its own.
    for name in SECTIONS[1..].iter().rev() {
        if let Some((before, text)) = rest.rsplit_once(&format!("\n# {name}\n")) {
            sections.push((*name, text.trim().to_owned()));
            rest = before;
        }
    }
    sections.push((OUTCOME, rest.trim().to_owned()));
    sections.into_iter().rev().filter(|(_, text)| !FILLERS.contains(&text.as_str())).collect()
}

fn note_of(concept: &Concept) -> Note {
    let mut sections = sections_of(concept);
    let mut take = |name: &str, is_wanted: &dyn Fn(&str) -> bool| {
        let at = sections.iter().position(|(found, text)| *found == name && is_wanted(text))?;
        Some(sections.remove(at).1)
    };
    let outcome = take(OUTCOME, &|_| true).unwrap_or_default();
    let is_url = |text: &str| text.starts_with("https://") && !text.contains(char::is_whitespace);
    let url = take(EVIDENCE, &|text| outcome.starts_with(DELIVERED) && is_url(text));
    let outcome = outcome.strip_prefix(DELIVERED).filter(|_| url.is_some()).unwrap_or(&outcome);
    let is_choice = concept.tags().any(|tag| tag == Purpose::CHOICE_TAG);
    let guidance = concept.bookie_value("choice_guidance").and_then(|value| Guidance::deserialize(value).ok());
    let question = take(UNRESOLVED, &|text| is_choice && Question::plain(text).is_some())
        .map(|text| Question { text, guidance: guidance.unwrap_or_default() })
        .or_else(|| Question::marked_in(outcome));
    let labelled =
        sections.iter().map(|(name, text)| format!("{name}:{}{text}", if text.contains('\n') { '\n' } else { ' ' }));
    let parts: Vec<String> = [outcome.to_owned()].into_iter().chain(labelled).collect();
    Note {
        summary: parts.join("\n\n").trim().to_owned(),
        title: concept.title().to_owned(),
        url,
        purpose: question.map_or(Purpose::Plain, Purpose::Choice),
        ..Note::default()
    }
}

/// The note of `asked` again, with its question answered or made plain context by `reply`.
fn settled(asked: &Concept, reply: &Concept) -> Option<Note> {
    let mut note = note_of(asked);
    let Purpose::Choice(Question { text: question, .. }) = std::mem::take(&mut note.purpose) else { return None };
    if reply.bookie_value(ANSWER).is_some() {
        let (_, decisions) = sections_of(reply).into_iter().find(|(name, _)| *name == DECISIONS)?;
        let answer = decisions.strip_prefix(&format!("Question: {question}\nAnswer: "))?.to_owned();
        note.purpose = Purpose::Answer { question, answer };
    } else if !note.summary.contains(&question) {
        note.summary = format!("{}\n\n{question}", note.summary);
    }
    Some(note)
}
