//! A time that is counted from now, such as "yesterday", "last week" or "three days ago".

use std::ops::Range;

use jiff::civil::{DateTime, Weekday};
use jiff::{Span, ToSpan};

use super::{LocalRange, is_among};

const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
/// With none of these, nor a word in "-ed", "on Friday" is a habit or a plan.
const PAST_VERBS: &str =
    "did didn was wasn were weren had went said told made got broke wrote chose came took found ran";

/// Chinese, Japanese and Korean, each with its English. An empty one keeps "目前天气" from having "前天" in it.
const UNSPACED: [(&str, &str); 13] = [
    ("", "目前 当前 之前 以前 提前 如今 以上 马上 过去"),
    ("today", "今天 今日 오늘"),
    ("yesterday", "昨天 昨日 어제"),
    ("day before yesterday", "前天 一昨日 그저께"),
    ("this morning", "今早 今朝 今天上午 今天早上"),
    ("last night", "昨晚 昨夜 어젯밤"),
    ("this week", "本周 这周 本週 這週 今週 这个星期 이번주"),
    ("last week", "上周 上週 先週 上个星期 지난주"),
    ("this month", "本月 这个月 這個月 今月 이번달"),
    ("last month", "上个月 上個月 先月 지난달"),
    ("this year", "今年 올해"),
    ("last year", "去年 昨年 작년"),
    ("last weekend", "上周末 先週末 지난주말"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Unit {
    Hour,
    Day,
    /// From Monday.
    Week,
    Month,
    Quarter,
    Year,
}

#[derive(Clone, Copy, Debug)]
enum Phrase {
    /// A whole unit of the calendar, so many before the present one.
    Whole(Unit, i32),
    /// From the first number of units ago to the second.
    Ago(Unit, i32, i32),
    /// So many units, up to now.
    Past(Unit, i32),
    /// So many days back, from one hour to another, which may be the next day's.
    Hours(i32, i32, i32),
    /// The latest that is at least so many days back.
    Latest(Weekday, i32),
    /// That day of the week so many before the present one.
    InWeek(Weekday, i32),
    /// The latest that has begun, or that has ended.
    Weekend { has_ended: bool },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Relative {
    phrase: Phrase,
    /// "Since yesterday".
    lasts_until_now: bool,
}

/// The first, and where it is written.
pub(super) fn find(question: &str) -> Option<(Relative, Range<usize>)> {
    in_english(question).or_else(|| in_unspaced(question))
}

fn in_english(question: &str) -> Option<(Relative, Range<usize>)> {
    let lower = question.to_ascii_lowercase();
    let (mut words, mut places, mut at) = (Vec::new(), Vec::new(), 0);
    for piece in lower.split_inclusive(|c: char| !is_in_word(c)) {
        // What is joined, as in `last_week` or `Date.today()`, is a name and stays one word.
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        if !word.is_empty() {
            words.push(word);
            places.push(at..at + word.len());
        }
        at += piece.len();
    }
    let is_past =
        words.iter().any(|word| is_among(word, PAST_VERBS) || (word.ends_with("ed") && !word.ends_with("eed")));
    (0..words.len()).find_map(|first| {
        let previous = first.checked_sub(1).map_or("", |before| words[before]);
        let (phrase, length) = phrase_at(previous, &words[first..], is_past)?;
        let mut written = places[first].start..places[first + length - 1].end;
        // "The last week of the trial" is counted from something else.
        let is_part = matches!(words[first], "last" | "previous") && words.get(first + length) == Some(&"of");
        written.end +=
            ["'s", "’s"].iter().find(|end| lower[written.end..].starts_with(*end)).map_or(0, |end| end.len());
        (!is_part).then_some((Relative { phrase, lasts_until_now: previous == "since" }, written))
    })
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '/')
}

fn in_unspaced(question: &str) -> Option<(Relative, Range<usize>)> {
    let mut from = if question.is_ascii() { question.len() } else { 0 };
    while let Some(c) = question[from..].chars().next() {
        let all = UNSPACED.iter().flat_map(|(english, forms)| forms.split(' ').map(move |form| (*english, form)));
        let found = all.filter(|(_, form)| question[from..].starts_with(form)).max_by_key(|(_, form)| form.len());
        let end = from + found.map_or(c.len_utf8(), |(_, form)| form.len());
        if let Some((relative, _)) = found.and_then(|(english, _)| in_english(english)) {
            return Some((relative, from..end));
        }
        from = end;
    }
    None
}

/// The phrase that `words` start with, and how many of them it has.
fn phrase_at(previous: &str, words: &[&str], is_past: bool) -> Option<(Phrase, usize)> {
    let part_of_day = |back, word: &str| match word {
        "morning" => Some(Phrase::Hours(back, 0, 12)),
        "afternoon" => Some(Phrase::Hours(back, 12, 18)),
        "evening" | "night" => Some(Phrase::Hours(back, 17, 29)),
        _ => None,
    };
    let second = words.get(1).copied().unwrap_or_default();
    let of_two = |phrase: Option<Phrase>| phrase.map(|phrase| (phrase, 2));
    match *words {
        ["today", ..] => Some((Phrase::Whole(Unit::Day, 0), 1)),
        ["tonight", ..] => Some((part_of_day(0, "night")?, 1)),
        ["yesterday", ..] => of_two(part_of_day(1, second)).or(Some((Phrase::Whole(Unit::Day, 1), 1))),
        ["day", "before", "yesterday", ..] => Some((Phrase::Whole(Unit::Day, 2), 3)),
        [name, "before", "last", ..] => Some((Phrase::Whole(unit(name)?, 2), 3)),
        ["this" | "last" | "past", "weekend", ..] => Some((Phrase::Weekend { has_ended: words[0] != "this" }, 2)),
        ["last", "night", ..] => of_two(part_of_day(1, second)),
        ["this", ..] => of_two(
            part_of_day(0, second)
                .or_else(|| weekday(second).map(|day| Phrase::InWeek(day, 0)))
                .or_else(|| unit(second).map(|unit| Phrase::Whole(unit, 0))),
        ),
        ["last" | "past" | "previous", ..] => {
            if let Some(day) = weekday(second) {
                return Some((Phrase::Latest(day, 1), 2));
            }
            let Some(((_, most), length)) = count(&words[1..]) else {
                // "The last week" is the seven days up to now.
                let is_rolling = words[0] == "past" || (words[0] == "last" && previous == "the");
                let unit = unit(second).filter(|_| !second.ends_with('s'))?;
                return Some((if is_rolling { Phrase::Past(unit, 1) } else { Phrase::Whole(unit, 1) }, 2));
            };
            Some((Phrase::Past(unit(words.get(1 + length)?)?, most), length + 2))
        }
        [name, ref rest @ ..] => match (weekday(name), rest) {
            (Some(day), ["last", "week", ..]) => Some((Phrase::InWeek(day, 1), 3)),
            (Some(day), _) if previous == "since" => Some((Phrase::Latest(day, 1), 1)),
            (Some(day), _) => is_past.then_some((Phrase::Latest(day, 0), 1)).filter(|_| is_among(previous, "on from")),
            (None, _) => {
                let ((least, most), length) = count(words)?;
                let [name, "ago", ..] = words[length..] else { return None };
                Some((Phrase::Ago(unit(name)?, most, least), length + 2))
            }
        },
        [] => None,
    }
}

/// The least and the most that the first words may mean, and how many words that takes.
fn count(words: &[&str]) -> Option<((i32, i32), usize)> {
    match *words {
        ["a", "couple" | "few", ..] => count(&words[1..]).map(|(range, length)| (range, length + 1)),
        ["couple", ..] => Some(((2, 3), if words.get(1) == Some(&"of") { 2 } else { 1 })),
        ["few" | "several", ..] => Some(((2, 6), 1)),
        ["a" | "an", ..] => Some(((1, 1), 1)),
        [word, ..] => {
            let spelled = (1..).zip(NUMBERS).find(|(_, name)| *name == word).map(|(number, _)| number);
            let number = spelled.or_else(|| word.parse().ok()).filter(|number| (1..1_000).contains(number))?;
            Some(((number, number), 1))
        }
        [] => None,
    }
}

fn unit(word: &str) -> Option<Unit> {
    Some(match word.strip_suffix('s').unwrap_or(word) {
        "hour" => Unit::Hour,
        "day" => Unit::Day,
        "week" => Unit::Week,
        "month" => Unit::Month,
        "quarter" => Unit::Quarter,
        "year" => Unit::Year,
        _ => return None,
    })
}

fn weekday(word: &str) -> Option<Weekday> {
    Weekday::Monday.cycle_forward().zip(WEEKDAYS).find(|(_, name)| *name == word).map(|(day, _)| day)
}

impl Unit {
    fn times(self, count: i32) -> Span {
        match self {
            Self::Hour => count.hours(),
            Self::Day => count.days(),
            Self::Week => count.weeks(),
            Self::Month => count.months(),
            Self::Quarter => (3 * count).months(),
            Self::Year => count.years(),
        }
    }

    /// The one that holds the time `back` of them before `now`.
    fn whole(self, back: i32, now: DateTime) -> Option<LocalRange> {
        let then = now.checked_sub(self.times(back)).ok()?;
        let day = then.start_of_day();
        let start = match self {
            Self::Hour => day.checked_add(then.hour().hours()),
            Self::Day => Ok(day),
            Self::Week => day.checked_sub(day.weekday().to_monday_zero_offset().days()),
            Self::Month => Ok(day.first_of_month()),
            Self::Quarter => day.first_of_month().checked_sub(((day.month() - 1) % 3).months()),
            Self::Year => Ok(day.first_of_year()),
        };
        start.and_then(|start| Ok(start..start.checked_add(self.times(1))?)).ok()
    }
}

impl Relative {
    /// `None` when it is outside the calendar.
    pub(super) fn seen_from(self, now: DateTime) -> Option<LocalRange> {
        let day = |back: i32| Unit::Day.whole(back, now);
        let days_since = |weekday, least: i32| least + (i32::from(now.weekday().since(weekday)) - least).rem_euclid(7);
        let range = match self.phrase {
            Phrase::Whole(unit, back) => unit.whole(back, now)?,
            // Nobody who says "two weeks ago" or "an hour ago" means it exactly, nor a week of the calendar.
            Phrase::Ago(Unit::Week, most, least) => day(7 * most + 3)?.start..day(7 * least - 3)?.end,
            Phrase::Ago(Unit::Hour, most, least) => {
                now.checked_sub((most + 1).hours()).ok()?..now.checked_sub((least - 1).hours()).ok()?
            }
            Phrase::Ago(unit, most, least) => unit.whole(most, now)?.start..unit.whole(least, now)?.end,
            Phrase::Past(unit, count) => {
                let start = now.checked_sub(unit.times(count)).ok()?;
                (if unit == Unit::Hour { start } else { start.start_of_day() })..day(0)?.end
            }
            Phrase::Hours(back, from, to) => {
                let midnight = day(back)?.start;
                midnight.checked_add(from.hours()).ok()?..midnight.checked_add(to.hours()).ok()?
            }
            Phrase::Latest(weekday, least) => day(days_since(weekday, least))?,
            Phrase::InWeek(weekday, back) => {
                day(7 * back + i32::from(now.weekday().to_monday_zero_offset() - weekday.to_monday_zero_offset()))?
            }
            Phrase::Weekend { has_ended } => {
                let saturday = days_since(Weekday::Saturday, if has_ended { 2 } else { 0 });
                day(saturday)?.start..day(saturday - 1)?.end
            }
        };
        Some(if self.lasts_until_now { range.start..day(0)?.end } else { range })
    }
}
