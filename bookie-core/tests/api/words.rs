//! What recall does with words, before any model.

use bookie_core::*;

use crate::fixture::*;
use crate::session_fixture::{AsModel, model, reading};

fn with_notes(notes: &[&str]) -> TestMemory {
    let fx = TestMemory::new();
    for (day, note) in (1..).zip(notes) {
        fx.save(RememberRequest::new(*note).at(format!("2031-01-{day:02}T12:00:00Z")));
    }
    fx
}

pub(crate) fn recalled(memory: &Memory, prompt: &str) -> String {
    memory.session(reading()).unwrap().brief(prompt, &model()).unwrap().recalled().to_owned()
}

#[test]
fn one_slip_anywhere_after_the_first_letter_is_undone() {
    let notes =
        ["The deployment needs a license", "Retention is thirty days", "Ibises nest here", "The lens is cracked"];
    let fx = with_notes(&notes);
    for (note, queries) in notes.iter().zip([
        "deploymnet dpeloyment deplyment deployyment deploymant licence LISENSE",
        "retentoin retension thrity",
        "ibis",
        "lenses",
    ]) {
        queries.split(' ').for_each(|query| assert_eq!(fx.find(query), [*note], "{query}"));
    }
    assert!(recalled(&fx.memory, "the retentoin period").contains("thirty days"));
    assert_eq!(recalled(&fx.memory, "nestt whitespace"), "");
    for query in ["employment", "rtentoin", "next", "dys"] {
        assert_eq!(fx.find(query), [""; 0], "{query}");
    }
}

#[test]
fn a_word_that_a_note_has_is_not_taken_for_a_slip() {
    let fx = with_notes(&["The trail is muddy"]);
    let hidden = RememberRequest::new("The trial is confidential").sensitivity(Sensitivity::Local);
    fx.save(hidden);
    assert_eq!(fx.find("trial"), ["The trial is confidential"]);
    assert_eq!(fx.session(reading()).excerpts("trial"), ["The trail is muddy"]);
    assert_eq!(fx.session(reading()).excerpts("confidentail"), [""; 0]);
}

#[test]
fn a_slip_still_finds_its_place_in_a_long_note() {
    let filler = "Tide tables were printed. ".repeat(100);
    let fx = with_notes(&[&format!("{filler}The migration runs at night. {filler}")]);
    assert!(fx.find("migartion")[0].contains("runs at night"));
}

#[test]
fn a_name_from_the_code_may_be_typed_in_part() {
    let fx = with_notes(&["Raise HARBOUR_LAMP_TIMEOUT first", "The harbour lamp is old"]);
    assert_eq!(fx.find("harbourLampTi")[0], "Raise HARBOUR_LAMP_TIMEOUT first");
}

#[test]
fn signs_and_capitals_count() {
    let pairs = [
        ("@acme/charts", "The dashboard draws all its graphs with @acme/charts", "Acme sent charts"),
        ("--force", "A push to that branch is never run with --force", "Force it"),
        (".env", "Local settings for the server go in .env", "The env is set"),
        ("db:reset", "To start from nothing, run db:reset twice", "Reset the db"),
        ("Where is IT?", "The IT desk is on floor two", "It is where it was"),
    ];
    let fx = with_notes(&pairs.iter().flat_map(|pair| [pair.1, pair.2]).collect::<Vec<_>>());
    for (query, literal, _) in pairs {
        assert_eq!(fx.find(query)[0], literal);
    }
    assert!(recalled(&fx.memory, "Where is IT?").contains("floor two"));
    assert_eq!([fx.find("Where is it?"), fx.find("WHERE IS IT")], [[""; 0]; 2]);
}

#[test]
fn other_languages_have_their_endings_and_their_stop_words() {
    let cases = [
        ("Die Verträge liegen im Schrank", "Vertrag"),
        ("Die Rechnung wird am Montag bezahlt", "Wo sind die Rechnungen?"),
        ("Резервные копии создаются ночью", "резервная копия"),
        ("Сервер стоит в новой комнате", "комнату"),
        ("Les factures sont envoyées chaque mois", "envoyer"),
        ("Las migraciones se ejecutan por la noche", "migración"),
        ("Laskut ovat kansiossa ja ne maksetaan", "kansiosta"),
    ];
    let fx = with_notes(&cases.map(|case| case.0));
    for (note, query) in cases {
        assert_eq!(fx.find(query), [note], "{query}");
        assert!(recalled(&fx.memory, query).contains(note), "{query}");
    }
    assert_eq!([fx.find("Wer ist die andere?"), fx.find("в")], [[""; 0]; 2]);

    let filler = "Das Wetter ist heute schön und mild. ".repeat(60);
    fx.save(format!("{filler}Die Häuser sind verkauft. {filler}"));
    assert!(fx.find("Haus")[0].contains("verkauft"));
}

#[test]
fn days_are_the_users() {
    let fx = TestMemory::new();
    let memory = Memory::open(fx.options().time_zone("Europe/Berlin").now("2031-04-13T00:10")).unwrap();
    for (day, what) in [(10, "the venue"), (11, "the menu"), (12, "the band")] {
        memory
            .remember(RememberRequest::new(format!("We settled on {what}")).at(format!("2031-04-{day}T00:30")))
            .unwrap();
    }
    memory.remember(RememberRequest::new("Nothing happened to the hall").at("2031-02-01")).unwrap();
    let found =
        |query: &str| memory.search(query).unwrap().results.into_iter().map(|hit| hit.excerpt).collect::<Vec<_>>();
    assert_eq!(found("What did we settle on 11 April?")[0], "We settled on the menu");
    assert_eq!(found("What happened yesterday?"), ["We settled on the band", "Nothing happened to the hall"]);
    assert_eq!(found("three days ago"), ["We settled on the venue"]);
    let brief = recalled(&memory, "What happened yesterday?");
    assert!(
        brief.contains("2031-04-12 We settled on the band")
            && brief.lines().filter(|line| line.starts_with('-')).count() == 1
    );
    assert!(recalled(&memory, "Summarize what we did yesterday.").contains("the band"));
    for prompt in ["Finish the work from yesterday", "How are you this week?", "Can you get this done this week?"] {
        assert_eq!(recalled(&memory, prompt), "", "{prompt}");
    }
    assert_eq!(found("news since 11 April"), ["We settled on the band", "We settled on the menu"]);
    assert_eq!(found("after 2031-04-11"), ["We settled on the band"]);
    assert_eq!(found("before yesterday").len(), 3);
}

#[test]
fn a_days_journal_answers_what_happened_then() {
    let fx = TestMemory::new();
    let on = |now: &str| Memory::open(fx.options().time_zone("America/Los_Angeles").now(now)).unwrap();
    for (now, entry) in [("2031-04-10T23:30", "Painted the pier"), ("2031-04-11T23:30", "Oiled the crane")] {
        on(now).journal(JournalRequest::new(entry)).unwrap();
    }
    let hits = on("2031-04-12T08:00").search("What happened yesterday?").unwrap().results;
    assert!(matches!(&hits[..], [hit] if hit.excerpt.contains("Oiled the crane")), "{hits:?}");
}

#[test]
fn a_slip_recalls_an_entry_that_the_opening_had_no_room_for() {
    let fx = TestMemory::new();
    let later = (0..30).map(|number| format!("Stacked crate {number} on the north pier"));
    for entry in ["Renewed the license for the kiosk".to_owned()].into_iter().chain(later) {
        fx.memory.journal(JournalRequest::new(entry)).unwrap();
    }
    for prompt in ["licence", "kisok"] {
        let brief = fx.session(reading()).brief(BriefRequest::new(prompt).max_bytes(1_200), &model()).unwrap();
        assert!(brief.recalled().contains("Renewed") && !brief.standing().contains("Renewed"), "{prompt}");
    }
}

pub(crate) fn stack_trace() -> String {
    let frames = (0..80).map(|line| format!("    at frame{line} (node_modules/runner/lib/step{line}.js:{line}:17)\n"));
    format!("TypeError: x is undefined\n{}", frames.collect::<String>())
}

#[test]
fn a_question_counts_before_or_after_what_was_pasted() {
    let fx = with_notes(&["The staging database is on host alder", "Invoices are sent monthly"]);
    let (trace, question) = (stack_trace(), "Which host has the staging database?");
    assert!(trace.len() > 4_500);
    for prompt in [
        format!("{trace}\n{question}\n"),
        format!("{question}\n{trace}"),
        format!("{trace}{question}\nThanks!"),
        format!("Hi,\r\n{question}\r\n{trace}"),
        format!("{trace}Tell me which host has the staging\ndatabase"),
        format!("It crashed\n{trace}{question}\nRegards, Kim"),
        format!("{} {question}", trace.replace('\n', " ")),
    ] {
        let brief = recalled(&fx.memory, &prompt);
        assert!(brief.contains("alder") && !brief.contains("Invoices"), "{brief}");
    }
    assert_eq!(recalled(&fx.memory, &trace), "");
}

#[test]
fn the_brief_speaks_and_keeps_quiet_with_one_note_or_thousands() {
    let fx = with_notes(&["The staging database is on host alder"]);
    let first = std::fs::read_to_string(fx.save("Filler stands here")).unwrap();
    let uid = &first[first.find("ACT-").unwrap()..][..30];
    let topics = ["invoice", "window", "parser", "module", "folder", "ticket", "report", "sensor", "button", "upload"];
    let mut count = 1;
    for size in [1, 5, 5_000] {
        for number in count..size {
            let text = format!("The {} {} has code {number}", topics[number % 10], topics[number / 10 % 10]);
            let note = first.replace(uid, &format!("ACT-{number:026}")).replace("Filler stands here", &text);
            std::fs::write(fx.file(&format!("/{number}.md")), note).unwrap();
        }
        count = size;
        for prompt in ["Which host has the staging database?", "staging", "connect to the stagign database"] {
            let brief = recalled(&fx.memory, prompt);
            assert!(brief.contains("alder") && !brief.contains("code"), "{size}: {prompt}");
        }
        for prompt in ["thanks", "fix the code", "Rename the second variable in the parser to something shorter"] {
            assert_eq!(recalled(&fx.memory, prompt), "", "{size}: {prompt}");
        }
    }
}

#[test]
fn the_brief_speaks_when_every_note_is_on_the_topic() {
    let notes: Vec<String> = (0..28).map(|number| format!("Lamp {number} needs oil")).collect();
    let fx = with_notes(&notes.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(recalled(&fx.memory, "What about the lamps?").matches("needs oil").count(), 4);
}
