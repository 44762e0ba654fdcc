//! Stored times in the zone that `--at` is read in, so a note is listed under the day that was typed.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::terminal::one_line;

pub(crate) fn day(at: &str) -> String {
    formatted(at, "%Y-%m-%d")
}

pub(crate) fn minute(at: &str) -> String {
    formatted(at, "%Y-%m-%d %H:%M")
}

fn formatted(at: &str, format: &str) -> String {
    let local = |at| TimeZone::system().to_datetime(at).strftime(format).to_string();
    at.parse::<Timestamp>().map_or_else(|_| one_line(at), local)
}
