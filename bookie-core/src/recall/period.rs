//! A day or a month that a question names. "What did we settle on 11 April?" is about the notes of that day.

use std::sync::LazyLock;

use jiff::civil::{Date, date};
use regex::Regex;

const DAY_MILLIS: i64 = 86_400_000;
/// People write about a day for some days after it.
const AFTERGLOW_DAYS: f32 = 7.0;
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Period {
    /// Any year, if none is named.
    year: Option<i16>,
    month: i8,
    day: Option<i8>,
}

impl Period {
    /// The first that `question` names: in English words, as ISO 8601, or as Chinese, Japanese and Korean write it.
    pub(super) fn named_in(question: &str) -> Option<Self> {
        let question = question.to_ascii_lowercase();
        // Most questions have neither, and then the pattern need not be compiled.
        let is_month =
            |word: &str| word.len() <= "september".len() && MONTHS.iter().any(|month| word.starts_with(month));
        if !question.contains(|c: char| c.is_ascii_digit()) && !question.split(' ').any(is_month) {
            return None;
        }
        let text = NAMED.find(&question)?.as_str();
        let numbers = || text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let mut small = numbers().filter(|digits| digits.len() <= 2).filter_map(|digits| digits.parse().ok());
        let by_name = (1..).zip(MONTHS).find(|(_, name)| text.contains(name)).map(|(month, _)| month);
        let period = Self {
            year: numbers().find(|digits| digits.len() == 4).and_then(|digits| digits.parse().ok()),
            month: by_name.or_else(|| small.next())?,
            day: small.next(),
        };
        Date::new(period.year.unwrap_or(2000), period.month, period.day.unwrap_or(1)).is_ok().then_some(period)
    }

    /// 1 for a time within the period, falling to 0 over the week after it. Days are UTC, with a day's grace before.
    pub(super) fn closeness(self, at: i64) -> f32 {
        let epoch = date(1970, 1, 1);
        let day = at.div_euclid(DAY_MILLIS);
        let Ok(written) = epoch.checked_add(jiff::SignedDuration::from_hours(day * 24)) else { return 0.0 };
        let years = self.year.map_or([written.year(), written.year() - 1], |year| [year; 2]);
        let each = years.into_iter().filter_map(|year| {
            let first = Date::new(year, self.month, self.day.unwrap_or(1)).ok()?;
            let last = if self.day.is_some() { first } else { first.last_of_month() };
            let days_after = |from: Date| written.duration_since(from).as_hours() / 24;
            Some(match (days_after(first), days_after(last)) {
                (..-1, _) => 0.0,
                (-1, _) => 0.5,
                (_, ..=0) => 1.0,
                (_, late) => (1.0 - late as f32 / (AFTERGLOW_DAYS + 1.0)).max(0.0),
            })
        });
        each.fold(0.0, f32::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_needs_more_than_a_word_that_is_also_a_month() {
        let named = |text| Period::named_in(text).map(|period| (period.year, period.month, period.day));
        for text in [
            "on 11 April, 2031?",
            "April 11th 2031",
            "the 11th of april 2031",
            "2031-04-11",
            "2031年4月11日",
            "as of Apr 11, 2031",
        ] {
            assert_eq!(named(text), Some((Some(2031), 4, Some(11))), "{text}");
        }
        assert_eq!(named("What broke in May?"), Some((None, 5, None)));
        assert_eq!(named("March 2031 plans"), Some((Some(2031), 3, None)));
        for text in ["May I see the plan?", "What did April say?", "in marching order", "2031-13-01", "room 12"] {
            assert_eq!(named(text), None, "{text}");
        }
    }

    #[test]
    fn closeness_fades_over_the_week_after() {
        let december = Period::named_in("in December").unwrap();
        let at = |time: &str| december.closeness(time.parse::<jiff::Timestamp>().unwrap().as_millisecond());
        assert_eq!(
            ["2030-11-20", "2030-12-31", "2031-01-04", "2031-01-09"].map(|day| at(&format!("{day}T12:00Z"))),
            [0.0, 1.0, 0.5, 0.0]
        );
    }
}
