//! Dates, as people and their tools write them.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::Date;
use regex::Regex;

use super::pattern;
use crate::host::Host;

/// None has slashes and the year last, since nobody can tell whether the day or the month comes first.
const SPELLINGS: [&str; 7] = ["%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d.%m.%Y", "%Y年%m月%d日"];

/// In ISO 8601, and as a time.
pub(super) fn parse(written: &str, host: &Host) -> Option<(String, Timestamp)> {
    let written = written.trim_matches(['[', ']', '*', '_', '`', '|', '"', ' ', '.']);
    let timed = |iso: String| host.parse_time("date", &iso).ok().map(|at| (iso, at));
    // The end may be a remark, as in "9 March 2031 (revised)".
    let start = written.split(" (").next().unwrap_or(written);
    day(start).map(|day| day.to_string()).and_then(timed).or_else(|| timed(iso_spelling(start)))
}

fn day(written: &str) -> Option<Date> {
    static TRIMMINGS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(\d)(?:st|nd|rd|th)(?: of)?\b|\b(sep)t\b")
    });
    let is_dotted = written.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') && written.find('.') <= Some(2);
    let bare = TRIMMINGS.replace_all(written, "$1$2");
    let words = bare.split([' ', ',', '-', '/', '.']).filter(|word| !word.is_empty());
    let spaced = if is_dotted { written.to_owned() } else { Vec::from_iter(words).join(" ") };
    SPELLINGS.iter().filter_map(|spelling| Date::strptime(spelling, &spaced).ok()).find(|day| day.year() >= 1000)
}

/// Also takes `2031/04/11 09:30`, and a space before the offset.
pub(in super::super) fn iso_spelling(date: &str) -> String {
    let date = date.trim_matches(['[', ']']).replace(" +", "+").replace(" -", "-");
    let (day, time) = date.split_at(date.floor_char_boundary(10));
    format!("{}{time}", day.replace(['/', '.'], "-"))
}
