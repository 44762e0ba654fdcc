//! A day or a month of the calendar: in English words, as ISO 8601, or as Chinese, Japanese and Korean write it.

use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;

use super::{LocalRange, is_among};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    let name = "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
    let day = "[0-9]{1,2}(?:st|nd|rd|th)?";
    let year = "(?:,? [0-9]{4})";
    // A month's name alone could be a verb or a person, so it needs a number or a preposition.
    let words = format!(
        r"(?-u:\b)(?:(?:{day} (?:of )?{name}|{name} {day}(?-u:\b)){year}?|{name}{year}|(?:in|of|during|last|early|late) {name}(?: {day}(?-u:\b))?{year}?)(?-u:\b)"
    );
    Regex::new(&format!("{words}|[0-9]{{4}}-[0-9]{{2}}(?:-[0-9]{{2}})?|(?:[0-9]{{4}}[年년] ?)?[0-9]{{1,2}}[月월](?: ?[0-9]{{1,2}}[日号일])?")).expect("the pattern is valid")
});

/// The verb "may" has another verb or an adverb after it, and none of these.
const AFTER_A_MONTH: &str = "a an the this that these those i we you he she it they there our my your their and or but about \
    regarding concerning after before at by for from in into of on to until with when what which who why how where while \
    because if than last did does is are was were has had";
const BEFORE_A_DATE: &str = "on since from until till by before after";
const SUBJECTS: &str = "i we you they who will would can could should must not";
const DIRECTIONS: &str = "through forward forwards ahead onward toward towards across along down past into";

#[derive(Clone, Copy, Debug)]
pub(super) struct Absolute {
    pub year: Option<i16>,
    month: i8,
    day: Option<i8>,
}

impl Absolute {
    fn parse(text: &str) -> Option<Self> {
        let numbers = || text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let mut small = numbers().filter(|digits| digits.len() <= 2).filter_map(|digits| digits.parse().ok());
        let by_name = (1..).zip(MONTHS).find(|(_, name)| text.contains(&name[..3])).map(|(month, _)| month);
        let date = Self {
            year: numbers().find(|digits| digits.len() == 4).and_then(|digits| digits.parse().ok()),
            month: by_name.or_else(|| small.next())?,
            day: small.next(),
        };
        date.in_year(date.year.unwrap_or(2000)).map(|_| date)
    }

    /// `None` when that year has no such day.
    pub(super) fn in_year(self, year: i16) -> Option<LocalRange> {
        let first = Date::new(year, self.month, self.day.unwrap_or(1)).ok()?;
        let last = if self.day.is_some() { first } else { first.last_of_month() };
        Some(first.into()..last.tomorrow().ok()?.into())
    }
}

/// The first, and where it is written.
pub(super) fn find(question: &str) -> Option<(Absolute, Range<usize>)> {
    let lower = question.to_ascii_lowercase();
    // Most questions have neither, and then the pattern need not be compiled.
    let is_month = |word: &str| word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(word));
    if !lower.contains(|c: char| c.is_ascii_digit()) && !lower.split(|c: char| !c.is_ascii_alphabetic()).any(is_month) {
        return None;
    }
    let mut dates = NAMED.find_iter(&lower).filter(|found| !has_verb(question, found.range()));
    dates.find_map(|found| Some((Absolute::parse(found.as_str())?, found.range())))
}

/// Whether what looks like a date has "may" or "march" as a verb: "why sign in may fail".
fn has_verb(question: &str, found: Range<usize>) -> bool {
    let (before, after) = (question[..found.start].trim_end(), &question[found.end..]);
    let words: Vec<&str> = question[found].split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let Some(place) = words.iter().position(|word| is_among(word, "may march")) else { return false };
    let (name, ends_in_name) = (words[place], place + 1 == words.len());
    let previous = before.rsplit(' ').next().unwrap_or_default();
    // Empty at the end of a clause.
    let next =
        after.strip_prefix(' ').unwrap_or_default().split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();

    let starts_sentence = place == 0 && (before.is_empty() || before.ends_with(['.', '?', '!', ':']));
    // In a heading or a shout, every word has a capital.
    let is_proper_name = !starts_sentence && name.starts_with('M') && !next.starts_with(char::is_uppercase);
    let has_day = words.iter().any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    if is_proper_name || (has_day && (words.len() > 2 || is_among(previous, BEFORE_A_DATE))) {
        return false;
    }
    if name.eq_ignore_ascii_case("march") {
        (place == 0 && is_among(previous, SUBJECTS)) || (ends_in_name && is_among(next, DIRECTIONS))
    } else if ends_in_name {
        !next.is_empty() && !is_among(next, AFTER_A_MONTH)
    } else {
        // "May 20 users share a seat?"
        let is_count = words[place + 1].bytes().all(|byte| byte.is_ascii_digit()) && next.ends_with('s');
        let has_predicate = after.split_whitespace().nth(1).is_some() && after.contains('?');
        is_count && has_predicate && (starts_sentence || is_among(previous, "why when how where"))
    }
}
