//! When a note stops being true by itself.

use jiff::{Timestamp, civil};
use serde_json::json;

use super::concept::Concept;
use super::edit::Edit;
use super::grammar::{timestamp_millis, timestamp_text};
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
    /// In milliseconds, if it ends before that day does.
    at: Option<i64>,
}

impl Expiry {
    pub(crate) fn parse(text: &str, host: &Host) -> Result<Self> {
        let time = host.parse_time("expires", text)?;
        let day = host.local(time).date();
        let is_whole_day = !text.trim().contains(['T', 't', ' ']);
        Ok(Self { day: day.to_string(), at: (!is_whole_day).then(|| time.as_millisecond()) })
    }

    pub(crate) fn of(concept: &Concept) -> Option<Self> {
        let day = concept.text(DAY_FIELD)?.to_owned();
        Some(Self { day, at: concept.bookie_text(TIME_FIELD).and_then(timestamp_millis) })
    }

    /// The day has the last word, since it is what people edit.
    pub(crate) fn has_passed(&self, host: &Host) -> bool {
        let day_of = |time| civil::Date::to_string(&host.local(time).date());
        let at = self.at.and_then(|at| Timestamp::from_millisecond(at).ok()).filter(|&at| day_of(at) == self.day);
        self.day < day_of(host.now()) || at.is_some_and(|at| at <= host.now())
    }

    pub(crate) fn write_to(&self, frontmatter: &mut Mapping) {
        let place = frontmatter.keys().position(|key| key == "bookie").unwrap_or_default();
        frontmatter.shift_insert(place, DAY_FIELD.into(), json!(self.day));
        if let Some(at) = self.at {
            frontmatter["bookie"][TIME_FIELD] = json!(timestamp_text(at));
        }
    }

    /// What gives `concept` this expiry, or none.
    pub(crate) fn edits(wanted: Option<&Self>, concept: &Concept) -> Vec<Edit> {
        if wanted == Self::of(concept).as_ref() {
            return Vec::new();
        }
        let day = wanted.map_or_else(|| Edit::remove([DAY_FIELD]), |wanted| Edit::set([DAY_FIELD], &*wanted.day));
        let time = match wanted.and_then(|wanted| wanted.at) {
            Some(at) => Some(Edit::set(["bookie", TIME_FIELD], timestamp_text(at))),
            None => concept.bookie_value(TIME_FIELD).map(|_| Edit::remove(["bookie", TIME_FIELD])),
        };
        [day].into_iter().chain(time).collect()
    }
}
