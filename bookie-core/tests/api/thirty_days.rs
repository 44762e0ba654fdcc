use bookie_core::*;
use fastrand::Rng;
use serde_json::json;

use crate::fixture::TestMemory;
use crate::session_fixture::{AsModel, model, saving};
use crate::upkeep_fixture::*;

const BUDGET: usize = 2_000;

#[test]
fn a_month_of_restarts_and_failed_dreams_takes_in_every_entry_once() {
    let test = TestMemory::new();
    let restart = |day: usize, time: &str| {
        let options = test.options().now(format!("2031-03-{day:02}T{time}")).time_zone("-07:00");
        Memory::open(options).unwrap()
    };
    let start_if_due = |memory: &Memory| {
        let session = memory.session(saving()).unwrap();
        let request = session.request_dream(DreamRequest::default().only_if_due(true), &model()).request?;
        Some(Dream { session, request })
    };
    let mut marks = Vec::new();
    let mut work = |memory: &Memory, day: usize| {
        let mark = format!("sheet#{}#", marks.len());
        let entry = json!({ "summary": format!("Traced {mark} 海报"), "completed": ["inked the coast"] });
        let written = memory.session(saving()).unwrap().get("journal", entry);
        assert_eq!(written, json!({ "status": "saved", "date": format!("2031-03-{day:02}") }));
        marks.push(mark.clone());
        mark
    };
    let (mut rng, mut consolidated, mut days_cut) = (Rng::with_seed(5), 0, 0);
    let mut latest: Option<String> = None;

    for day in 1..=30 {
        let morning = brief(&restart(day, "09:00"), BriefRequest::new("Which sheet is next?").max_bytes(BUDGET));
        assert!(morning.standing().len() + morning.recalled().len() <= BUDGET, "day {day}");
        assert!(latest.as_ref().is_none_or(|mark| morning.standing().contains(mark)), "day {day}: {morning:?}");
        days_cut += usize::from(!morning.cut().is_empty());

        // The evening here is the next day in UTC.
        for hour in 18..rng.usize(19..22) {
            latest = Some(work(&restart(day, &format!("{hour}:00")), day));
        }
        assert!(start_if_due(&restart(day, "18:30")).is_none(), "day {day} dreamed while the user worked");

        let night = restart(day, "22:00");
        let dream = start_if_due(&night).unwrap();
        match day % 7 {
            1 => {
                let unreachable = ModelReply::failed(&dream.request, "timed out");
                assert_failed(dream.session.apply_dream(unreachable, &model()), "timed out");
            }
            2 => drop(dream),
            3 => assert_failed(dream.reply("I have updated the memory."), "JSON"),
            4 => {
                latest = Some(work(&restart(day, "22:01"), day));
                consolidated += dream.finish();
                assert_eq!(dream_status(&night).pending_entries, 1);
            }
            5 => {
                let newer = start_if_due(&restart(day, "22:30")).unwrap();
                assert_failed(dream.write(&dream.merged()), "newer dream");
                consolidated += newer.finish();
            }
            _ => consolidated += dream.finish(),
        }
    }
    let last_day = restart(31, "09:00");
    consolidated += start_if_due(&last_day).unwrap().finish();

    let text = test.memory_text();
    for mark in &marks {
        assert_eq!(text.matches(mark).count(), 1, "{mark} in {text}");
    }
    assert_eq!(consolidated, marks.len());
    let status = dream_status(&last_day);
    assert_eq!((status.phase, status.dirty, status.due_at), (DreamPhase::Ready, false, None));
    assert!(days_cut > 10, "the budget was tight on {days_cut} days only");
    test.assert_valid();
}

#[test]
fn with_no_auxiliary_model_monday_knows_of_friday() {
    let test = TestMemory::new();
    log(&test.at("2031-04-11T16:45:00Z"), "Proofed the harbour sheet");

    let monday = test.at("2031-04-14T08:00:00Z");
    assert!(standing(&monday).contains("- 2031-04-11 16:45 Summary: Proofed the harbour sheet\n"));
    assert!(monday.status().unwrap().auxiliary_problem.unwrap().contains("no auxiliary model"));
}
