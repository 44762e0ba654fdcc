use bookie_core::*;

use crate::fixture::*;

#[test]
fn any_text_is_a_query() {
    let fx = TestMemory::new();
    let cases = [
        ("QA-731", "Ticket QA-731 is open"),
        ("2031-08-17", "Due 2031-08-17"),
        ("maps:theme", "The theme is maps"),
        ("\"maps AND (theme", "The theme is maps"),
        ("海报", "下周确定海报颜色"),
        ("Git部署失败", "Git 的部署脚本今早失败过"),
        ("我的猫叫什么", "猫的名字是小白"),
        ("会議室", "来週の会議室は三階です"),
        ("지도는", "내일 지도를 가져오세요"),
        ("แผนที่", "หัวข้อคือแผนที่เก่า"),
        ("creme brulee", "Serve Crème Brûlée"),
        ("retry_count", "Raise maxRetryCount in src/net/pool.rs"),
        ("pool.rs", "Raise maxRetryCount in src/net/pool.rs"),
        ("Who chose the lamps?", "We will choose a lamp"),
    ];
    cases.iter().for_each(|(_, note)| drop(fx.save(*note)));
    ["Room 204 has WS gear", "Due 2031-09-03", "Old maps", "The pool is closed"]
        .into_iter()
        .for_each(|note| drop(fx.save(note)));
    for (query, note) in cases {
        assert_eq!(fx.find(query)[0], note, "{query}");
    }
    for query in ["?!", "what is the", " ", "workspace memory"] {
        assert!(fx.find(query).is_empty(), "{query}");
    }
}

#[test]
fn the_excerpt_is_where_the_words_meet() {
    let fx = TestMemory::new();
    let filler = "Tide tables were printed. ".repeat(100);
    fx.save(format!("The crane came. {filler}The crane nests by the pier. {filler}The pier is shut."));
    let hit = fx.memory.search("crane pier").unwrap().results.remove(0);
    assert!(hit.excerpt.contains("crane nests by the pier") && hit.excerpt.len() <= 1024 && hit.excerpt_truncated);
}

#[test]
fn a_vault_is_searched_exactly_and_by_filter() {
    let fx = TestMemory::new();
    let old = fx.memory.remember(RememberRequest::new("Quay Street, west end").title("B")).unwrap();
    fx.save(RememberRequest::new("the quay is wet").title("A").tags(["weather"]));
    let vault = Vault::open(VaultOptions::new(fx.memory.vault_path().unwrap()).home(fx.home())).unwrap();
    let titles = |request: SearchRequest| {
        vault.search(request).unwrap().results.into_iter().map(|hit| hit.info.title).collect::<Vec<_>>()
    };
    let exact = |query| SearchRequest::new(query).mode(SearchMode::Exact);

    assert_eq!(titles(exact("uay")), ["A", "B"]);
    assert_eq!(titles(exact("Quay St")), ["B"]);
    assert_eq!(titles(SearchRequest::new("quay").filters(Filters::default().tag("weather"))), ["A"]);
    assert_eq!(
        titles(SearchRequest::recent().filters(Filters::default().kind(RecordType::Project))),
        ["Workspace memory"]
    );
    vault.forget(&old.uid).unwrap();
    assert_eq!(titles(exact("uay")), ["A"]);
    assert_eq!(titles(SearchRequest::recent().standings([Standing::Forgotten])), ["B"]);

    std::fs::copy(fx.file(&old.path), fx.file("/copy.md")).unwrap();
    assert_eq!(code(vault.read(&old.uid)), ErrorCode::Ambiguous);
    assert_eq!(vault.read("/copy.md").unwrap().standing, Standing::Forgotten);
}

#[test]
fn a_note_is_read_with_its_sitting_but_must_match_by_itself() {
    let fx = TestMemory::new();
    let notes = [
        ("2031-04-11T09:00", "We picked the venue"),
        ("2031-04-11T09:05", "Its entrance is on the quay"),
        ("2031-04-11T09:06", "Lunch is at noon"),
        ("2031-04-12T09:00", "Depot entrance"),
    ];
    notes.iter().for_each(|(at, text)| drop(fx.save(RememberRequest::new(*text).at(*at))));
    assert_eq!(fx.find("venue entrance")[2..], ["Depot entrance"]);
}

#[test]
fn a_named_day_prefers_its_notes_and_a_statement_outranks_a_question() {
    let fx = TestMemory::new();
    for (at, text) in [
        ("2031-04-11T12:00Z", "Lamps are brass"),
        ("2031-06-02T12:00Z", "Lamps are steel"),
        ("2031-07-01T12:00Z", "Are lamps safe?"),
    ] {
        fx.save(RememberRequest::new(text).at(at));
    }
    assert_eq!(fx.find("lamps"), ["Lamps are steel", "Lamps are brass", "Are lamps safe?"]);
    assert_eq!(fx.find("What did we say about lamps on 11 April?")[0], "Lamps are brass");
}

#[test]
fn may_as_a_verb_prefers_no_month() {
    let fx = TestMemory::new();
    fx.save(RememberRequest::new("The shop sign is green").at("2031-05-14T12:00Z"));
    fx.save(RememberRequest::new("Sign in fails when the clock is wrong").at("2031-02-14T12:00Z"));
    assert_eq!(fx.find("why sign in may fail")[0], "Sign in fails when the clock is wrong");
}

#[test]
fn pages_follow_each_other_in_every_mode() {
    let fx = TestMemory::new();
    (0..5).for_each(|number| drop(fx.save(format!("Tide {number}"))));
    for mode in [SearchMode::Ranked, SearchMode::Exact, SearchMode::Terms, SearchMode::Recent] {
        let request = || SearchRequest::new("Tide").mode(mode);
        let pages = [0, 2, 4].map(|offset| fx.memory.search(request().offset(offset).limit(2)).unwrap());
        assert_eq!(pages.each_ref().map(|page| page.results_truncated), [true, true, false]);
        assert_eq!(pages.map(|page| page.results).concat(), fx.memory.search(request()).unwrap().results);
        assert_eq!(fx.find(request().offset(usize::MAX)), [""; 0]);
    }
}

#[test]
fn only_the_last_word_of_a_partial_query_may_be_unfinished() {
    let fx = TestMemory::new();
    fx.save("The lighthouse deployment");
    let count = |query: &str| fx.find(SearchRequest::new(query).partial(true)).len();
    assert_eq!(["l", "LIGHTH", "deploymen", "the lig", "lighth ", "lighth zzz"].map(count), [1, 1, 1, 1, 0, 0]);
    assert_eq!(fx.find("lighth").len(), 0);
}

#[test]
fn ranked_pages_of_one_sitting_show_each_match_once() {
    let (fx, mut rng) = (TestMemory::new(), fastrand::Rng::with_seed(1));
    for number in 0..90 {
        let words: Vec<_> = (0..3).map(|_| ["tide", "crane", "map", "lamp", "ink", "rope"][rng.usize(..6)]).collect();
        fx.save(format!("{} {number}{}", words.join(" "), if rng.bool() { "?" } else { "" }));
    }
    let uids = |offset, limit| {
        let found = fx.memory.search(SearchRequest::new("tide crane").offset(offset).limit(limit)).unwrap();
        found.results.into_iter().map(|hit| hit.info.uid)
    };
    let paged: Vec<_> = (0..10).flat_map(|page| uids(5 * page, 5)).collect();
    assert_eq!((paged.len(), &paged), (50, &uids(0, 50).collect()));
}

#[test]
fn a_score_is_explained_by_its_terms_its_day_and_its_sitting() {
    let fx = TestMemory::new();
    fx.save(RememberRequest::new("We picked the venue").at("2031-04-11T09:00Z"));
    fx.save(RememberRequest::new("Its entrance has no steps").at("2031-04-11T09:05Z"));
    fx.save(RememberRequest::new("The depot entrance is shut").at("2031-01-05T09:00Z"));
    let question = "venue entrance on 11 April";
    let explained = tuning::explain(&fx.memory, question, 10).unwrap();
    let searched = fx.memory.search(question).unwrap().results;
    assert!(explained.iter().map(|hit| hit.score).eq(searched.iter().map(|hit| hit.score)));

    let [_, steps, depot] = &explained[..] else { panic!("{explained:?}") };
    assert_eq!((steps.period, depot.period), (7.0, 1.0));
    assert!(steps.sitting > 1.5 && depot.sitting < 1.1, "{steps}\n{depot}");
    assert_eq!(depot.terms.iter().map(|(term, _)| term.as_str()).collect::<Vec<_>>(), ["entranc"]);
    assert!(depot.to_string().ends_with(": The depot entrance is shut"));
}
