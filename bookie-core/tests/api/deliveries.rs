use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, token};
use crate::session_fixture::{AsModel, assert_refused, model, saving};
use crate::upkeep_fixture::brief;

const URL: &str = "https://maps.example.org/atlas";

fn stage(session: &Session, url: &str) {
    let staged = session.get("remember", json!({ "summary": "The sea atlas is online", "deliveryUrl": url }));
    assert_eq!(staged["status"], "pending final reply");
}

fn finish(session: &Session, reply: impl Into<FinishedReply>) -> Vec<String> {
    session.finish_reply(reply, &model()).saved.into_iter().map(|delivery| delivery.url).collect()
}

#[test]
fn a_link_is_saved_only_when_the_reply_shows_it() {
    let test = TestMemory::new();
    let session = test.session(saving());
    let delivers = |reply: &str| {
        stage(&session, URL);
        finish(&session, reply.replace("URL", URL)) == [URL]
    };
    let crowded = format!("URL {}", "*".repeat(513));
    for reply in [
        "I will send it",
        "`URL`",
        "```\nURL\n```",
        "    URL",
        "![map](URL)",
        "<b>x</b> URL",
        "<!-- URL -->",
        "[unused]: URL",
        "URL/more",
        "URL?page=2",
        "[URL](https://other.example.org)",
        &crowded,
    ] {
        assert!(!delivers(reply), "{reply}");
    }
    assert_eq!(test.memory.vault_path(), None);
    for reply in ["See URL.", "[it](URL)", "[it][1]\n\n[1]: URL", "# URL", "<URL>", "- **URL**", "海报：URL。", "(URL)"]
    {
        assert!(delivers(reply), "{reply}");
    }
    assert_eq!(test.memory.status().unwrap().notes, 1);
    test.assert_valid();
}

#[test]
fn a_staged_link_does_not_outlive_its_run() {
    let test = TestMemory::new();
    let endings: [fn(&Session); 5] = [
        |session| drop(finish(session, FinishedReply::new(URL).interrupted(true))),
        |session| drop(finish(session, "Later")),
        |session| drop(session.brief("Never mind", &model())),
        |session| drop(session.brief("Find the atlas", &Destination::opaque("another"))),
        |session| session.revoke_only(Permission::Capture),
    ];
    for end in endings {
        let session = test.session(saving());
        session.brief("Find the atlas", &model()).unwrap();
        stage(&session, URL);
        end(&session);
        assert!(finish(&session, URL).is_empty());
    }
    assert_eq!(test.memory.vault_path(), None);
}

#[test]
fn a_url_that_is_not_plainly_public_is_refused() {
    let test = TestMemory::new();
    let session = test.session(saving());
    let hosts = ["me@example.org", "example.org:8443", "wiki", "wiki.corp", "192.0.2.1", "auth.example.org", "a..org"];
    let ids =
        ["ab12".repeat(6), "xy9z".repeat(6), ["0a1b2c3d", "0a1b", "0a1b", "0a1b", "0a1b2c3d4e5f"].join("-"), token()];
    let paths = ["?q=1", "#top", "a%20b", "a//b", ".git", "Invite/x", "海报"].map(String::from).into_iter().chain(ids);
    let urls =
        hosts.map(|host| format!("https://{host}/")).into_iter().chain(paths.map(|path| format!("{URL}/{path}")));
    for url in urls.chain([URL.replace("https", "http"), format!("{URL}/{}", "z".repeat(2_048))]) {
        assert_refused(&session.ask("remember", json!({ "summary": "A link", "deliveryUrl": url })), "deliveryUrl");
    }
    (0..16).for_each(|page| stage(&session, &format!("{URL}/{page}")));
    assert_refused(&session.ask("remember", json!({ "summary": "A link", "deliveryUrl": URL })), "at most 16");
}

#[test]
fn a_cited_page_counts_when_the_research_is_complete_and_read_it() {
    let test = TestMemory::new();
    let session = test.session(saving());
    let delivers = |complete, hash, reply| {
        let research = Research::default().complete(complete).sources(vec![Cited::new(URL, "h1")]);
        finish(&session, FinishedReply::new(reply).research(vec![research.citations(vec![Cited::new(URL, hash)])]))
            == [URL]
    };
    assert!(!delivers(false, "h1", URL) && !delivers(true, "h2", URL) && !delivers(true, "h1", "Found it"));
    assert!(delivers(true, "h1", URL));
    assert_eq!(test.memory.search("atlas").unwrap().results.len(), 1);
}

#[test]
fn recall_tells_a_plan_from_a_delivery() {
    let test = TestMemory::new();
    let session = test.session(saving());
    session.get("remember", json!({ "summary": format!("The sea atlas is online; send {URL}") }));
    stage(&session, URL);
    finish(&session, URL);

    let brief = brief(&test.memory, "Did you send the sea atlas?");
    for texts in [session.excerpts("sea atlas").join("\n"), brief.recalled().to_owned()] {
        assert_eq!((texts.matches(URL).count(), texts.matches("shared this resource").count()), (2, 1), "{texts}");
    }
}

#[test]
fn one_open_choice_line_beside_one_link_sets_the_question() {
    for (lines, question, options) in [
        ("**Open choice:** Which scale?", "Which scale?", 0),
        ("Open choice: Which edition?", "Which edition?", 2),
        ("> Open choice: Which scale?", "Which edition?", 2),
        ("Open choice: Which scale?\nOpen choice: Which ink?", "Which edition?", 2),
        ("https://example.org/second\n\nOpen choice: Which scale?", "Which edition?", 2),
    ] {
        let test = TestMemory::new();
        let session = test.session(saving());
        let note = json!({ "summary": "Atlas", "deliveryUrl": URL, "openChoice": "Which edition?", "choiceOptions": ["1", "2"] });
        session.get("remember", note);
        stage(&session, "https://example.org/second");
        finish(&session, format!("{URL}\n\n{lines}"));

        let [choice] = &test.memory.choices().unwrap().choices[..] else { panic!("{lines}") };
        assert_eq!((choice.question.as_str(), choice.options.len()), (question, options), "{lines}");
        let answer = test.memory.answer(AnswerRequest::new(&choice.id, "1")).unwrap();
        assert_eq!(test.memory.read(answer.uid).unwrap().body_text.matches(URL).count(), 1);
        test.assert_valid();
    }
}

#[test]
fn erasing_one_delivery_spares_the_same_words_with_another_link() {
    let (here, there) = (TestMemory::new(), TestMemory::new());
    for (test, url) in [(&here, URL), (&there, "https://maps.example.org/tides")] {
        let session = test.session(saving());
        stage(&session, url);
        assert_eq!(finish(&session, url), [url]);
    }
    let id = there.memory.search("atlas").unwrap().results.remove(0).info.uid;
    there.memory.forget(ForgetRequest::new(id).erase(true)).unwrap();
    here.memory.import(ImportRequest::new(there.home())).unwrap();
    assert_eq!(here.find("atlas").len(), 1);
}
