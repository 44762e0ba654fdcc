//! When a note stops being true by itself.

use jiff::Timestamp;
use serde_json::json;

use super::concept::Concept;
use super::edit::Edit;
use super::yaml::Mapping;
use crate::error::Result;
use crate::host::Host;

const DAY_FIELD: &str = "stale_after";
/// Under `bookie`. The profile's own field holds only a day.
const TIME_FIELD: &str = "expires_at";

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Expiry {
    /// The last on which it holds.
    pub day: String,
    /// The time on that day, with its offset, if one was given.
    at: Option<String>,
}

impl Expiry {
    pub(crate) fn parse(text: &str, host: &Host) -> Result<Self> {
        let time = host.parse_time("expires", text)?;
        let day = host.local(time).date();
        let is_whole_day = !text.trim().contains(['T', 't', ' ']);
        Ok(Self { day: day.to_string(), at: (!is_whole_day).then(|| host.local_text(time.as_millisecond())) })
    }

    pub(crate) fn of(concept: &Concept) -> Option<Self> {
        let day = concept.text(DAY_FIELD)?.to_owned();
        // The day has the last word, since it is what people edit.
        Some(Self { at: concept.bookie_text(TIME_FIELD).filter(|at| at.starts_with(&day)).map(str::to_owned), day })
    }

    pub(crate) fn has_passed(&self, host: &Host) -> bool {
        match self.at.as_ref().and_then(|at| at.parse::<Timestamp>().ok()) {
            Some(at) => at <= host.now(),
            None => self.day < host.local(host.now()).date().to_string(),
        }
    }

    pub(crate) fn write_to(&self, frontmatter: &mut Mapping) {
        let place = frontmatter.keys().position(|key| key == "bookie").unwrap_or_default();
        frontmatter.shift_insert(place, DAY_FIELD.into(), json!(self.day));
        if let Some(at) = &self.at {
            frontmatter["bookie"][TIME_FIELD] = json!(at);
        }
    }

    /// What gives `concept` this expiry, or none.
    pub(crate) fn edits(wanted: Option<&Self>, concept: &Concept) -> Vec<Edit> {
        if wanted == Self::of(concept).as_ref() {
            return Vec::new();
        }
        let day = wanted.map_or_else(|| Edit::remove([DAY_FIELD]), |wanted| Edit::set([DAY_FIELD], &*wanted.day));
        let time = match wanted.and_then(|wanted| wanted.at.as_deref()) {
            Some(at) => Some(Edit::set(["bookie", TIME_FIELD], at)),
            None => concept.bookie_value(TIME_FIELD).map(|_| Edit::remove(["bookie", TIME_FIELD])),
        };
        [day].into_iter().chain(time).collect()
    }
}
