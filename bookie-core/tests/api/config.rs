use std::fs;

use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, code};
use crate::session_fixture::{AsModel, model, reading, saving};
use crate::upkeep_fixture::*;

const KEY: &str = "marmalade";
const MODELS: &str = r#"# Our models
[providers.mill]
type = "custom"
provider = "Mill"
api = "openai-completions"
baseUrl = "https://mill.example/v1/"
apiKey = "marmalade" # from the drawer

[provider_models]
one = { provider = "mill", id = "tiny-1" }
two = { provider = "mill", id = "huge-2", contextWindow = 9000 }

[available_models]
big = { model = "two" }
small = { model = "one" }

[model_profile.roles]
auxiliary = "small"

[memory]
# Long lunches
dreamIdleMinutes = 90 # minutes
"#;

fn configured(text: &str) -> TestMemory {
    let test = TestMemory::new();
    test.configure(text);
    test
}

fn edit(test: &TestMemory, edit: Edit) -> Result<Config> {
    test.memory.edit_config(EditConfigRequest::new([edit]))
}

fn text(test: &TestMemory) -> String {
    fs::read_to_string(test.config_file()).unwrap()
}

#[test]
fn each_role_resolves_and_no_listing_has_the_key() {
    let test = configured(MODELS);
    let [primary, standard, auxiliary] =
        [Role::Primary, Role::Standard, Role::Auxiliary].map(|role| test.memory.resolve_model(role).unwrap());
    assert_eq!((primary.model.as_str(), primary.context_window, &standard), ("huge-2", 9_000, &primary));
    assert_eq!((auxiliary.model.as_str(), auxiliary.context_window), ("tiny-1", 200_000));
    assert_eq!((auxiliary.base_url.as_deref(), auxiliary.api_key.as_str()), (Some("https://mill.example/v1"), KEY));

    let config = test.memory.config().unwrap();
    assert_eq!(config.providers["mill"].credential_source, CredentialSource::Direct);
    assert!(!format!("{} {auxiliary:?} {:?}", json!(config), test.memory.status()).contains(KEY));
    assert!(TestMemory::new().memory.config().unwrap().roles.is_empty());
}

#[test]
fn an_edit_keeps_comments_line_ends_and_unknown_keys() {
    let original = format!("{MODELS}moonPhase = 3\n\n[later]\nthing = true\n");
    for (mark, line_end) in [("", "\n"), ("", "\r\n"), ("\u{feff}", "\r\n")] {
        let original = original.replace('\n', line_end);
        let test = configured(&format!("{mark}{original}"));
        let config = edit(&test, Edit::set(["memory", "dreamIdleMinutes"], 5)).unwrap();
        assert_eq!(text(&test).trim_start_matches(mark), original.replace("= 90 ", "= 5 "));
        assert_eq!(config.unknown_keys, ["later", "memory.moonPhase"]);
        assert_eq!(test.memory.status().unwrap().config_problems.len(), 2);
    }
}

#[test]
fn an_edit_reaches_into_inline_tables() {
    let test = configured("providers = { a = { type = \"builtin\", provider = \"openai\" } }\nmodel_profile = {}\n");
    let edits = [
        Edit::set(["providers", "b"], json!({ "type": "builtin", "provider": "google" })),
        Edit::set(["provider_models", "m"], json!({ "provider": "b", "id": "tiny-1" })),
        Edit::set(["available_models", "first", "model"], "m"),
        Edit::set(["available_models", "second", "model"], "m"),
        Edit::set(["model_profile", "roles", "auxiliary"], "second"),
        Edit::remove(["providers", "absent", "apiKey"]),
    ];
    let config = test.memory.edit_config(EditConfigRequest::new(edits)).unwrap();
    assert_eq!((config.providers.len(), config.roles["auxiliary"].as_str()), (2, "second"));
}

#[test]
fn an_error_names_the_key_or_line_and_blocks_no_save_or_search() {
    for (from, to, named) in [
        ("\"marmalade\"", "[\"marmalade\"]", "providers.mill.apiKey"),
        ("\"marmalade\"", "marmalade", "line 7"),
        ("\"marmalade\"", "\"marmalade", "line 7"),
        ("openai-completions", KEY, "providers.mill.api"),
        ("v1/", "v1?key=marmalade", "providers.mill.baseUrl"),
        ("provider = \"mill\", id = \"tiny", "provider = \"gone\", id = \"tiny", "provider_models.one.provider"),
        ("model = \"two\"", "model = \"gone\"", "available_models.big.model"),
        ("auxiliary = \"small\"", "auxiliary = \"gone\"", "model_profile.roles.auxiliary"),
        ("= 90 ", "= -1 ", "memory.dreamIdleMinutes"),
        ("= 90 ", "= \"90\" ", "memory.dreamIdleMinutes: expected a number"),
        ("id = \"tiny", "contextWindow = 1.5, id = \"tiny", "contextWindow: expected a whole number"),
        ("[memory]", "[model]", "[model]"),
        ("[memory]", "[models.old]", "[models]"),
    ] {
        let test = configured(&MODELS.replace(from, to));
        let error = test.memory.config().unwrap_err().to_string();
        assert!(error.contains(named) && !error.contains(KEY), "{error}");
        assert_eq!(test.memory.status().unwrap().config_problems, [error]);

        let session = test.session(saving());
        session.get("remember", json!({ "summary": "Sheets are A2" }));
        session.get("journal", json!({ "summary": "Set type", "completed": ["page 1"] }));
        assert_eq!(session.excerpts("sheets"), ["Sheets are A2"]);
    }
}

#[test]
fn an_edit_that_would_break_the_file_changes_nothing() {
    let test = configured(MODELS);
    for bad in [Edit::remove(["providers", "mill"]), Edit::set(["memory", "daily"], "yes"), Edit::set(["memory"], 1)] {
        assert_eq!(code(edit(&test, bad)), ErrorCode::InvalidInput);
    }
    assert_eq!(text(&test), MODELS);
}

#[test]
fn unselecting_a_model_moves_its_roles() {
    let test = configured(MODELS);
    assert_eq!(edit(&test, Edit::remove(["available_models", "small"])).unwrap().roles["auxiliary"], "big");
    assert!(edit(&test, Edit::remove(["available_models", "big"])).unwrap().roles.is_empty());
    assert!(!text(&test).contains("roles"));
}

#[test]
fn a_memory_overrides_the_homes_settings_for_itself() {
    let test = configured(MODELS);
    let own = |edit| test.memory.edit_config(EditConfigRequest::new([edit]).this_memory(true));
    let settings = own(Edit::set(["memory", "autoDream"], false)).unwrap().memory;
    assert_eq!((settings.auto_dream, settings.dream_idle_minutes), (false, 90.0));
    assert_eq!(code(own(Edit::set(["consent", "anyModel"], true))), ErrorCode::InvalidInput);

    let other = Memory::open(MemoryOptions::key("other").home(test.home())).unwrap();
    assert!(other.config().unwrap().memory.auto_dream && text(&test) == MODELS);
}

#[test]
fn status_says_why_the_auxiliary_model_cannot_be_used() {
    let test = configured(&MODELS.replace("apiKey = \"marmalade\"", "apiKeyEnv = \"BOOKIE_TEST_UNSET\""));
    let problem = || test.memory.status().unwrap().auxiliary_problem;
    assert!(problem().unwrap().contains("has no key"));
    edit(&test, Edit::set(["providers", "mill", "apiKey"], KEY)).unwrap();

    test.memory.allow(AllowRequest::default().role(Role::Primary)).unwrap();
    assert!(problem().unwrap().contains("bookie allow"));
    assert_eq!(code(test.memory.auxiliary_model()), ErrorCode::Denied);
    test.memory.allow(AllowRequest::default().role(Role::Auxiliary)).unwrap();
    assert_eq!(problem(), None);
    edit(&test, Edit::set(["providers", "mill", "baseUrl"], "https://elsewhere.example")).unwrap();
    assert_eq!(code(test.memory.auxiliary_model()), ErrorCode::Denied);
}

#[test]
fn consent_is_kept_by_digest_and_can_be_withdrawn() {
    let test = TestMemory::new();
    let allow = |request| drop(test.memory.allow(request).unwrap());
    let status = |destination, headless| {
        test.reopen().consent(ConsentRequest::default().destination(destination).headless(headless)).unwrap().status
    };
    assert_eq!(status(model(), false), ConsentStatus::Unasked);

    allow(AllowRequest::default().destination(model()).local(true));
    assert_eq!([status(model(), false), status(model(), true)], [ConsentStatus::Allowed, ConsentStatus::Declined]);
    assert_eq!(status(Destination::opaque("another"), false), ConsentStatus::Unasked);
    assert!(!text(&test).contains("models.example"));
    test.save(RememberRequest::new("The patron is shy").pinned(true).sensitivity(Sensitivity::Local));
    assert!(standing(&test.memory).contains("patron"));

    allow(AllowRequest::default().any_model(true).headless(true));
    assert_eq!(status(Destination::opaque("another"), true), ConsentStatus::Allowed);
    allow(AllowRequest::default().revoke(true));
    assert_eq!(status(model(), false), ConsentStatus::Declined);
    assert_eq!(test.session(reading()).status().classes, ["internal"]);
}

#[test]
fn allowing_the_auxiliary_role_leaves_the_first_question_open() {
    let test = configured(MODELS);
    let is_open_after = |request| {
        test.memory.allow(request).unwrap();
        test.memory.consent(ConsentRequest::default()).unwrap().is_unanswered
    };
    let auxiliary = || AllowRequest::default().role(Role::Auxiliary);
    let requests = [
        auxiliary(),
        AllowRequest::default().headless(true),
        AllowRequest::default().destination(model()),
        auxiliary(),
    ];
    assert_eq!(requests.map(is_open_after), [true, true, false, false]);
}

#[test]
fn a_configured_model_answers_the_first_question_only_for_an_agent() {
    let test = configured(MODELS);
    let destination = test.memory.resolve_model(Role::Auxiliary).unwrap().destination;
    let is_open_after = |for_agent| {
        test.memory.allow(AllowRequest::default().destination(destination.clone()).for_agent(for_agent)).unwrap();
        test.memory.consent(ConsentRequest::default()).unwrap().is_unanswered
    };
    assert_eq!([false, true].map(is_open_after), [true, false]);
}

#[test]
fn a_role_names_the_destination_that_its_host_uses() {
    let hosted = MODELS
        .replace("\"custom\"", "\"builtin\"")
        .replace("api = \"openai-completions\"", "hostApi = \"mill-stream\"");
    let test = configured(&hosted);
    let destination = Destination::endpoint("Mill", "tiny-1", "mill-stream", "https://mill.example/v1");
    test.memory.allow(AllowRequest::default().destination(destination)).unwrap();
    assert!(
        test.memory.allow(AllowRequest::default().role(Role::Auxiliary).revoke(true)).unwrap().destinations.is_empty()
    );
    assert_eq!(test.memory.resolve_model(Role::Auxiliary).unwrap().api, None);
}

#[test]
fn the_home_option_is_expanded_like_the_variable() {
    let open = |home: &str| Memory::open(MemoryOptions::key("test").home(home));
    let config = open("${CARGO_MANIFEST_DIR}/absent").unwrap().config().unwrap();
    assert_eq!(
        std::path::Path::new(&config.path),
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("absent/config.toml")
    );
    assert!(open("~other/home").unwrap_err().to_string().contains("only for your own folder"));
}

#[test]
fn dreams_stay_with_their_model_when_another_is_selected() {
    let select = |id: &str| {
        EditConfigRequest::new([
            Edit::set(["provider_models", id], json!({ "provider": "p", "id": id })),
            Edit::set(["available_models", id, "model"], id),
        ])
    };
    let test = TestMemory::new();
    test.configure(&small_model(4_096));
    assert_eq!(test.memory.edit_config(select("cloud")).unwrap().roles["auxiliary"], "small");

    test.configure(&small_model(4_096));
    test.memory.allow(AllowRequest::default().any_model(true)).unwrap();
    let by_hand = "[provider_models.a]\nprovider = 'p'\nid = 'a'\n[available_models.a]\nmodel = 'a'\n";
    test.configure(&(fs::read_to_string(test.config_file()).unwrap() + by_hand));
    assert_eq!(test.memory.config().unwrap().roles["auxiliary"], "small");
}

#[test]
fn allowing_a_configured_model_does_not_answer_for_agents() {
    let test = TestMemory::new();
    test.configure(&small_model(4_096).replace("[available_models.small]\nmodel = 'm'\n", ""));
    let destination = test.memory.config().unwrap().destinations["m"].clone();
    test.memory.allow(AllowRequest::default().destination(destination)).unwrap();
    assert!(test.memory.consent(ConsentRequest::default()).unwrap().is_unanswered);
}

#[test]
fn only_the_homes_file_names_a_command_and_a_changed_one_needs_consent_again() {
    let test = TestMemory::new();
    test.save("Sheets are A2");
    fs::write(test.memory.vault_path().unwrap().with_file_name("config.toml"), small_model(4_096)).unwrap();
    assert_eq!(code(test.memory.resolve_model(Role::Auxiliary)), ErrorCode::NotFound);

    test.configure(&small_model(4_096));
    test.memory.allow(AllowRequest::default().role(Role::Auxiliary)).unwrap();
    assert_eq!(test.memory.auxiliary_model().unwrap().command.unwrap(), ["small"]);
    let command = |words| EditConfigRequest::new([Edit::set(["providers", "p", "command"], words)]);
    test.memory.edit_config(command(json!(["small", "--cloud"]))).unwrap();
    assert_eq!(code(test.memory.auxiliary_model()), ErrorCode::Denied);
    for words in [json!([]), json!(["./small"]), json!("small")] {
        assert_eq!(code(test.memory.edit_config(command(words))), ErrorCode::InvalidInput);
    }
}

#[test]
fn key_from_passes_over_a_stored_key_and_a_new_model_takes_no_role() {
    let test = configured(MODELS);
    let key = || test.memory.resolve_model(Role::Auxiliary).map(|model| model.api_key).map_err(|error| error.code());
    for (from, expected) in [("none", Ok(String::new())), ("env", Err(ErrorCode::NotFound))] {
        edit(&test, Edit::set(["providers", "mill", "keyFrom"], from)).unwrap();
        assert_eq!(key(), expected);
    }
    let before = edit(&test, Edit::remove(["providers", "mill", "keyFrom"])).unwrap();
    assert_eq!(key(), Ok(KEY.into()));
    let after = edit(&test, Edit::set(["available_models", "another"], json!({ "model": "one" }))).unwrap();
    assert_eq!(after.roles, before.roles);
}
