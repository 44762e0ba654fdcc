use super::*;

/// A Wednesday, when it is still Tuesday in UTC.
const NOW: &str = "2031-04-16T01:30[+02:00]";

fn named(question: &str) -> Option<Period> {
    let period = Period::named_in(question, &NOW.parse().unwrap());
    assert_eq!(period.is_some(), Period::is_named_in(question), "{question}");
    period
}

/// Where it starts and ends in 2031, unless it has a year of its own.
fn range(question: &str) -> String {
    let Some(period) = named(question) else { return String::new() };
    let range = period.ranges_near("2031-06-01".parse().unwrap()).next().unwrap();
    format!("{}..{}", range.start, range.end).replace("T00:00:00", "").replace(":00..", "..").replace("2031-", "")
}

fn millis(time: &str) -> i64 {
    time.parse::<Timestamp>().unwrap().as_millisecond()
}

#[test]
fn a_date_is_read_however_it_is_written() {
    for text in [
        "on 11 April, 2031?",
        "April 11th 2031",
        "the 11th of april 2031",
        "2031-04-11",
        "2031年4月11日",
        "as of Apr 11, 2031",
        "what broke last week, as told on 11 April?",
    ] {
        assert_eq!(range(text), "04-11..04-12", "{text}");
    }
    assert_eq!(range("March 2029 plans"), "2029-03-01..2029-04-01");
    assert_eq!(range("What broke in September?"), "09-01..10-01");
    for text in ["May I see the plan?", "What did April say?", "in marching order", "2031-13-01", "room 12"] {
        assert_eq!(range(text), "", "{text}");
    }
}

#[test]
fn may_and_march_are_no_months_when_they_are_verbs() {
    for text in [
        "why sign in may fail",
        "Why Sign In May Fail",
        "the opt-in may not be shown",
        "running late may cost a slot",
        "step 2 may time out",
        "the 3rd may be skipped",
        "May 20 users share a seat?",
        "can we march 10 miles",
        "rows that come in march through the queue",
    ] {
        assert_eq!(range(text), "", "{text}");
    }
    for text in ["What broke in May?", "what broke in may", "in may we moved", "in May builds broke", "may 2031 plans"]
    {
        assert_eq!(range(text), "05-01..06-01", "{text}");
    }
    for text in ["on 3 may builds broke", "3 may", "May 3 release notes", "the 3rd of may outage", "what broke may 3?"]
    {
        assert_eq!(range(text), "05-03..05-04", "{text}");
    }
    assert_eq!(range("in march builds broke"), "03-01..04-01");
    assert_eq!(range("why sign in may fail in june"), "06-01..07-01");
}

#[test]
fn a_relative_time_is_counted_from_the_users_day() {
    for (text, expected) in [
        ("Today", "04-16..04-17"),
        ("yesterday's build.", "04-15..04-16"),
        ("the day before yesterday", "04-14..04-15"),
        ("this morning", "04-16..04-16T12:00:00"),
        ("yesterday afternoon", "04-15T12:00..04-15T18:00:00"),
        ("last night", "04-15T17:00..04-16T05:00:00"),
        ("this week", "04-14..04-21"),
        ("last week", "04-07..04-14"),
        ("the week before last", "03-31..04-07"),
        ("last weekend", "04-12..04-14"),
        ("last month", "03-01..04-01"),
        ("last quarter", "01-01..04-01"),
        ("last year", "2030-01-01..01-01"),
        ("in the last week", "04-09..04-17"),
        ("the past 3 days", "04-13..04-17"),
        ("the last couple of days", "04-13..04-17"),
        ("the last 24 hours", "04-15T01:30..04-17"),
        ("3 days ago", "04-13..04-14"),
        ("a few days ago", "04-10..04-15"),
        ("two weeks ago", "03-30..04-06"),
        ("a month ago", "03-01..04-01"),
        ("last Tuesday", "04-15..04-16"),
        ("last Wednesday", "04-09..04-10"),
        ("Tuesday last week", "04-08..04-09"),
        ("this Monday", "04-14..04-15"),
        ("What did we ship on Friday?", "04-11..04-12"),
        ("since Monday", "04-14..04-17"),
        ("since last week", "04-07..04-17"),
        ("昨天的海报", "04-15..04-16"),
        ("一昨日", "04-14..04-15"),
        ("上周做了什么", "04-07..04-14"),
    ] {
        assert_eq!(range(text), expected, "{text}");
    }
    for text in [
        "Do we ship on Friday?",
        "the last week of the trial",
        "the last commit",
        "this page",
        "long ago",
        "99999999999 years ago",
        "call Date.today() or last_week",
        "目前天气",
    ] {
        assert_eq!(range(text), "", "{text}");
    }
}

#[test]
fn a_day_starts_and_ends_at_the_users_midnight() {
    let times = ["2031-04-10T21:59Z", "2031-04-10T22:00Z", "2031-04-11T21:59Z", "2031-04-11T22:00Z"].map(millis);
    for question in ["on 11 April", "2031-04-11", "five days ago"] {
        let period = named(question).unwrap();
        assert_eq!(times.map(|at| period.contains(at)), [false, true, true, false], "{question}");
        assert_eq!(times.map(|at| period.closeness(at)), [0.5, 1.0, 1.0, 0.875], "{question}");
        assert!(!period.contains(i64::MAX) && period.closeness(i64::MIN) == 0.0);
    }
}

#[test]
fn a_day_on_which_the_clocks_change_is_whole() {
    let zone = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
    let now = "2031-10-27T09:00Z".parse::<Timestamp>().unwrap().to_zoned_datetime(zone);
    let yesterday = Period::named_in("yesterday", &now).unwrap();
    let times = ["2031-10-25T21:59Z", "2031-10-25T22:00Z", "2031-10-26T22:59Z", "2031-10-26T23:00Z"];
    assert_eq!(times.map(|at| yesterday.contains(millis(at))), [false, true, true, false]);
}

#[test]
fn closeness_fades_over_the_week_after() {
    let december = named("in December").unwrap();
    let at = |day| december.closeness(millis(&format!("{day}T12:00Z")));
    assert_eq!(["2030-11-20", "2030-12-31", "2031-01-04", "2031-01-09"].map(at), [0.0, 1.0, 0.5, 0.0]);
}

#[test]
fn a_question_may_be_about_a_time_and_nothing_else() {
    let is_all = |question| named(question).unwrap().is_all_that_is_asked(question);
    for question in [
        "What happened yesterday?",
        "what did we do last week",
        "today",
        "What did we settle on 11 April?",
        "Show me yesterday's notes, please",
        "What's new since Monday?",
        "What were we working on two days ago?",
        "我们昨天做了什么？",
    ] {
        assert!(is_all(question), "{question}");
    }
    for question in ["What happened to the kiln yesterday?", "last week's invoices", "昨天的海报"] {
        assert!(!is_all(question), "{question}");
    }
}
