//! What the host supplies: the home folder, the time, the zone, and what its embedder made of some questions.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::{Timestamp, civil, fmt::temporal::DateTimeParser, tz::TimeZone};
use parking_lot::Mutex;

use crate::error::{During, Error, Result};
use crate::format::vector::{Calibration, Meaning, ModelId};
use crate::home_path;

const KEPT_QUESTIONS: usize = 1_024;

#[derive(Clone, Debug)]
pub(crate) struct Host {
    pub home: PathBuf,
    zone: Option<TimeZone>,
    fixed_now: Option<Timestamp>,
    /// By a hash of each question, the latest first.
    meanings: Arc<Mutex<VecDeque<(u64, Meaning)>>>,
}

impl Host {
    pub(crate) fn new(home: Option<&Path>, time_zone: Option<&str>, now: Option<&str>) -> Result<Self> {
        let home = home_path::chosen(home)?;
        let zone = time_zone.map(|name| DateTimeParser::new().parse_time_zone(name)).transpose().map_err(|_| {
            Error::input("timeZone is not a known zone; use a name such as Europe/Lisbon or an offset such as -07:00")
        })?;
        let home = std::path::absolute(&home).during("resolve the home", &home)?;
        let mut host = Self { home, zone, fixed_now: None, meanings: Arc::default() };
        host.fixed_now = now.map(|now| host.parse_time("now", now)).transpose()?;
        Ok(host)
    }

    /// The folder that has one folder for each memory.
    pub(crate) fn memories(&self) -> PathBuf {
        self.home.join("memories")
    }

    pub(crate) fn caches(&self) -> PathBuf {
        self.home.join("cache")
    }

    pub(crate) fn keep_meaning(&self, question: u64, meaning: Meaning) {
        let mut kept = self.meanings.lock();
        kept.truncate(KEPT_QUESTIONS - 1);
        kept.push_front((question, meaning));
    }

    pub(crate) fn meaning_of(&self, question: u64) -> Option<Meaning> {
        self.meanings.lock().iter().find(|kept| kept.0 == question).map(|kept| kept.1.clone())
    }

    pub(crate) fn calibration_of(&self, model: ModelId) -> Option<Calibration> {
        self.meanings.lock().iter().find(|kept| kept.1.model == model).map(|kept| kept.1.calibration)
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.fixed_now.unwrap_or_else(Timestamp::now)
    }

    /// Looked up on use: loading the system's zone costs more than a search.
    fn zone(&self) -> TimeZone {
        self.zone.clone().unwrap_or_else(system_zone)
    }

    pub(crate) fn local_now(&self) -> jiff::ZonedDateTime {
        self.now().to_zoned_datetime(self.zone())
    }

    pub(crate) fn local(&self, time: Timestamp) -> civil::DateTime {
        self.zone().to_datetime(time)
    }

    /// A time as it is shown: with the user's day, and the offset that keeps it exact.
    pub(crate) fn local_text(&self, millis: i64) -> String {
        in_zone(Timestamp::from_millisecond(millis).unwrap_or(Timestamp::MAX), &self.zone(), 3)
    }

    /// In minutes.
    pub(crate) fn utc_offset(&self, time: Timestamp) -> i16 {
        (self.zone().to_offset(time).seconds() / 60) as i16
    }

    /// Reads an ISO 8601 date or time. One without an offset is in the host's zone.
    pub(crate) fn parse_time(&self, field: &str, text: &str) -> Result<Timestamp> {
        let text = text.trim();
        text.parse::<Timestamp>()
            .or_else(|_| text.parse::<civil::DateTime>().and_then(|local| self.zone().to_timestamp(local)))
            .ok()
            .filter(|time| TimeZone::UTC.to_datetime(*time).year() >= 1)
            .ok_or_else(|| {
                Error::input(format!("{field} is not a time; write it like 2031-04-11 or 2031-04-11T09:30:00Z"))
            })
    }
}

/// RFC 3339 with the zone's offset, or with `Z` if it has none.
pub(crate) fn in_zone(time: Timestamp, zone: &TimeZone, decimals: usize) -> String {
    format!("{:.decimals$}", time.display_with_offset(zone.to_offset(time))).replace("+00:00", "Z")
}

/// `TimeZone::system` first lists every zone that the system has, which takes a millisecond of a hook's five.
fn system_zone() -> TimeZone {
    const TRUSTED_FOR: Duration = Duration::from_secs(300);
    static LAST: Mutex<Option<(Instant, TimeZone)>> = Mutex::new(None);
    let of_file = || TimeZone::tzif("Local", &std::fs::read("/etc/localtime").ok()?).ok();
    let look =
        || (cfg!(unix) && std::env::var_os("TZ").is_none()).then(of_file).flatten().unwrap_or_else(TimeZone::system);
    let mut last = LAST.lock();
    last.take_if(|(at, _)| at.elapsed() > TRUSTED_FOR);
    last.get_or_insert_with(|| (Instant::now(), look())).1.clone()
}
