//! The small text grammars that field rules are built from.

use jiff::{Timestamp, civil, tz::TimeZone};

/// Whether `text` has the shape of `pattern`, in which `0` stands for any digit.
fn shaped(text: &str, pattern: &str) -> bool {
    text.len() == pattern.len()
        && text
            .bytes()
            .zip(pattern.bytes())
            .all(|(got, want)| if want == b'0' { got.is_ascii_digit() } else { got == want })
}

pub(crate) fn is_date(text: &str) -> bool {
    shaped(text, "0000-00-00") && text.parse::<civil::Date>().is_ok()
}

/// Milliseconds since the epoch. `jiff` alone would also take offsets, spaces and leap seconds.
pub(crate) fn timestamp_millis(text: &str) -> Option<i64> {
    let text = text.strip_suffix('Z')?;
    let (seconds, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let well_formed = shaped(seconds, "0000-00-00T00:00:00")
        && !seconds.ends_with("60")
        && !fraction.is_empty()
        && fraction.bytes().all(|byte| byte.is_ascii_digit());
    let time = well_formed.then(|| seconds.parse::<civil::DateTime>().ok())??;
    let millis = fraction.bytes().chain([b'0'; 2]).take(3).fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
    Some(time.duration_since(civil::date(1970, 1, 1).at(0, 0, 0, 0)).as_secs() * 1000 + millis)
}

pub(crate) fn is_timestamp(text: &str) -> bool {
    timestamp_millis(text).is_some()
}

/// Writes a time as JavaScript's `toISOString` does.
pub(crate) fn timestamp_text(millis: i64) -> String {
    let time = Timestamp::from_millisecond(millis).unwrap_or(Timestamp::MAX);
    format!("{:.3}Z", TimeZone::UTC.to_datetime(time))
}

pub(crate) fn is_actor(text: &str) -> bool {
    let named = |kind| text.strip_prefix(kind).is_some_and(|id: &str| !id.is_empty());
    let versioned = text
        .split_once('/')
        .is_some_and(|(producer, version)| !producer.is_empty() && !version.is_empty() && !version.contains('/'));
    !text.contains(char::is_whitespace) && (named("human:") || named("process:") || versioned)
}

pub(crate) fn is_media_type(text: &str) -> bool {
    let is_name = |name: &str| {
        name.len() <= 127
            && name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$&^_.+-".contains(&byte))
    };
    text.split_once('/').is_some_and(|(kind, subtype)| is_name(kind) && is_name(subtype))
}

/// Whether `word` is in the space-separated `list`, in any case.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|entry| entry.eq_ignore_ascii_case(word.as_bytes()))
}

/// For each `%`, whether two hex digits follow it.
pub(super) fn escapes(text: &str) -> impl Iterator<Item = bool> {
    text.split('%').skip(1).map(|rest| rest.len() >= 2 && rest.bytes().take(2).all(|byte| byte.is_ascii_hexdigit()))
}

pub(crate) fn has_sound_escapes(text: &str) -> bool {
    escapes(text).all(|is_sound| is_sound)
}

/// An absolute http(s) URI. The `url` crate repairs what browsers repair, so the spelling is checked first.
pub(crate) fn is_origin(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once("://") else { return false };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    (scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https"))
        && !authority.is_empty()
        && !authority.contains('@')
        && text.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"<>\\^`{|}".contains(&byte))
        && has_sound_escapes(text)
        && url::Url::parse(text).is_ok()
}

pub(crate) fn is_class_name(text: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit());
    text.len() <= 63 && !matches!(text, "unknown" | "unclassified") && text.split('-').all(is_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(rule: fn(&str) -> bool, good: &[&str], bad: &[&str]) {
        good.iter().for_each(|text| assert!(rule(text), "{text}"));
        bad.iter().for_each(|text| assert!(!rule(text), "{text}"));
    }

    #[test]
    fn dates_and_times() {
        holds(is_date, &["2032-02-29"], &["2031-02-29", "2031-1-01", "20310101", "2031-01-01T00:00:00Z"]);
        holds(
            is_timestamp,
            &["2031-01-01T23:59:59Z", "2031-01-01T00:00:00.1234567890123Z", "9999-12-31T23:59:59Z"],
            &[
                "2031-01-01T24:00:00Z",
                "2031-01-01T23:59:60Z",
                "2031-01-01 10:00:00Z",
                "2031-01-01T10:00Z",
                "2031-01-01T10:00:00+00:00",
                "2031-01-01T10:00:00.Z",
            ],
        );
        assert_eq!(timestamp_text(timestamp_millis("1969-07-20T20:17:40.5Z").unwrap()), "1969-07-20T20:17:40.500Z");
    }

    #[test]
    fn actors_media_types_and_origins() {
        holds(is_actor, &["human:a", "process:pi:1", "tool/1.0"], &["human:", "a", "a/b/c", "human:a b", "/1"]);
        holds(is_media_type, &["image/svg+xml"], &["text", "text/plain; charset=utf-8", "text/-x"]);
        holds(
            is_origin,
            &["HTTPS://example.com:443/a%20b?c#d", "http://[::1]/"],
            &[
                "ftp://example.com",
                "https:///a",
                "https://u@example.com",
                "https://example.com:65536",
                "https://example.com/%z",
                "https://example.com/a b",
            ],
        );
    }
}
