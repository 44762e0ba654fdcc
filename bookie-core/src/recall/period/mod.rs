//! The time that a question names. "What did we settle on 11 April?" is about the notes of that day, in the user's zone.

mod absolute;
mod relative;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use self::absolute::Absolute;
use super::query::Query;

/// People write about a day for some days after it.
const AFTERGLOW_DAYS: f32 = 7.0;

/// Words that ask about a time and name no topic.
static ASKING: LazyLock<Query> = LazyLock::new(|| {
    Query::parse(
        "happen occur go going on done do work get make new news change decide decision settle agree discuss talk learn \
         accomplish achieve finish complete progress activity save remember record write note entry journal memory \
         say tell show list give remind summary summarize summarise recap catch up what whats anything everything \
         something thing stuff else please us far back earlier around over since",
    )
});
/// The same in scripts that put no spaces between words, or join endings to them.
const UNSPACED_ASKING: &str = "发生 發生 我们 我們 什么 什麼 哪些 事情 决定 決定 总结 一下 工作 做 干 了 都 有 我 的 些 啥 事 吗 呢 \
    ありました しました あった した 何 が を は に か 무슨 있었어 있었나요 했어 했나요 일이 뭐 에";

/// With one of these, a prompt that names only a time wants to be told about it. "Can you finish this today?" does not.
const RECAP_WORDS: &str = "what whats which anything happened recap summary summarize summarise remind catch list";
const UNSPACED_RECAP_WORDS: &str = "什么 什麼 哪些 啥 总结 何 무슨 뭐";

/// Times on the user's clock. The end is not part of it.
type LocalRange = Range<DateTime>;

#[derive(Clone, Debug)]
enum Extent {
    Once(LocalRange),
    /// A day or a month with no year.
    Yearly(Absolute),
}

#[derive(Clone, Debug)]
pub(crate) struct Period {
    extent: Extent,
    zone: TimeZone,
    /// Where the question names it.
    written: Range<usize>,
}

impl Period {
    /// Needs no clock, so that a caller can put off loading the zone, which costs more than a search.
    pub(crate) fn is_named_in(question: &str) -> bool {
        absolute::find(question).is_some() || relative::find(question).is_some()
    }

    /// The first date in `question`, or else the first time that it counts from `now`.
    pub(crate) fn named_in(question: &str, now: &ZonedDateTime) -> Option<Self> {
        // In "the week before 6 May", the date is what the rest counts from.
        let (extent, written) = match absolute::find(question) {
            Some((date, written)) => {
                (date.year.and_then(|year| date.in_year(year)).map_or(Extent::Yearly(date), Extent::Once), written)
            }
            None => {
                let (time, written) = relative::find(question)?;
                (Extent::Once(time.seen_from(now.datetime())?), written)
            }
        };
        Some(Self { extent, zone: now.time_zone().clone(), written })
    }

    /// 1 for a time within the period, falling to 0 over the week after it. The day before counts half.
    pub(crate) fn closeness(&self, at: i64) -> f32 {
        let Some(at) = self.local(at) else { return 0.0 };
        let each = self.ranges_near(at).map(|range| {
            let days_after = |from: DateTime| at.date().duration_since(from.date()).as_hours() / 24;
            if at < range.start {
                if days_after(range.start) < -1 { 0.0 } else { 0.5 }
            } else if at < range.end {
                1.0
            } else {
                let late = days_after(range.end) + i64::from(range.end.time() == Time::MIN);
                1.0 - late.max(1) as f32 / (AFTERGLOW_DAYS + 1.0)
            }
        });
        each.fold(0.0, f32::max)
    }

    /// A date with no year is in every year.
    pub(crate) fn contains(&self, at: i64) -> bool {
        self.local(at).is_some_and(|at| self.ranges_near(at).any(|range| range.contains(&at)))
    }

    /// Whether `question`, in which the period was found, has no topic besides: "What happened yesterday?"
    pub(crate) fn is_all_that_is_asked(&self, question: &str) -> bool {
        let Some((before, after)) = question.get(..self.written.start).zip(question.get(self.written.end..)) else {
            return false;
        };
        let rest = UNSPACED_ASKING.split(' ').fold(format!("{before} {after}"), |rest, word| rest.replace(word, " "));
        Query::parse(&rest).0.iter().all(|(term, _)| ASKING.0.iter().any(|(asking, _)| asking == term))
    }

    /// "Since", "after" or "before" just before the period make it the stretch of time on that side.
    pub(crate) fn with_its_preposition(self, question: &str, now: DateTime) -> Self {
        let before = question.get(..self.written.start).unwrap_or_default();
        let latest = self.ranges_near(now).find(|range| range.start <= now);
        let range = match (before.split_whitespace().next_back(), latest) {
            (Some(word), Some(range)) if is_among(word, "since") => range.start..DateTime::MAX,
            (Some(word), Some(range)) if is_among(word, "after") => range.end..DateTime::MAX,
            (Some(word), Some(range)) if is_among(word, "before") => DateTime::MIN..range.start,
            _ => return self,
        };
        Self { extent: Extent::Once(range), ..self }
    }

    pub(crate) fn may_be_recapped_in(prompt: &str) -> bool {
        prompt.split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, RECAP_WORDS))
            || UNSPACED_RECAP_WORDS.split(' ').any(|word| prompt.contains(word))
    }

    fn local(&self, at: i64) -> Option<DateTime> {
        Timestamp::from_millisecond(at).ok().map(|at| self.zone.to_datetime(at))
    }

    fn ranges_near(&self, at: DateTime) -> impl Iterator<Item = LocalRange> {
        let ranges = match &self.extent {
            Extent::Once(range) => [Some(range.clone()), None],
            Extent::Yearly(date) => [at.year(), at.year() - 1].map(|year| date.in_year(year)),
        };
        ranges.into_iter().flatten()
    }
}

/// Whether `word` is in `list`, which has spaces between its words.
fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word))
}
