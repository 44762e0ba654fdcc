use std::fs;

use predicates::str::contains;
use serde_json::{Value, json};

use crate::Sandbox;
use crate::mock_model::{COMPLETIONS, MODEL, MockModel, Reply};

#[test]
fn allow_names_the_auxiliary_model_and_keeps_the_file_as_it_was() {
    let mock = MockModel::replying(Reply::Never);
    let sandbox = Sandbox::with_config(&mock.config(COMPLETIONS));
    let said = sandbox.text(&["allow"]);
    assert!(
        said.starts_with(&format!("allowed: the auxiliary model, {MODEL} at Mock ({}/base)\n", mock.url())),
        "{said}"
    );
    assert!(fs::read_to_string(sandbox.path("home/config.toml")).unwrap().starts_with(&mock.config(COMPLETIONS)));
    assert_eq!(sandbox.json(&["status"])["auxiliaryProblem"], Value::Null);
    assert_eq!(sandbox.json(&["allow", "--role", "primary"])["model"]["role"], "primary");

    assert!(sandbox.text(&["allow", "--revoke", "--role", "auxiliary"]).starts_with("withdrawn: the auxiliary model"));
    assert!(sandbox.text(&["status"]).contains("may not see this memory"));
    assert!(mock.received().is_empty());
}

#[test]
fn each_option_gives_or_withdraws_only_what_it_names() {
    let mock = MockModel::replying(Reply::Never);
    let sandbox = Sandbox::with_config(&mock.config(COMPLETIONS));
    let after = |options: &[&str]| {
        let consent = &sandbox.json(&[&["allow"], options].concat())["consent"];
        let count = |list: &str| consent[list].as_array().unwrap().len();
        json!([consent["anyModel"], consent["headless"], count("destinations"), count("local"), consent["declined"]])
    };
    assert_eq!(after(&["--headless"]), json!([false, true, 0, 0, false]));
    assert_eq!(after(&["--any-model"]), json!([true, true, 0, 0, false]));
    assert_eq!(after(&["--local"]), json!([true, true, 1, 1, false]));
    assert_eq!(after(&["--revoke", "--any-model"]), json!([false, true, 1, 1, false]));
    assert_eq!(after(&["--revoke"]), json!([false, false, 0, 0, true]));
    assert_eq!(after(&[]), json!([false, false, 1, 0, false]));
}

#[test]
fn allow_refuses_what_names_no_model() {
    let sandbox = Sandbox::new();
    sandbox.bookie(&["allow"]).assert().code(1).stderr(contains("no auxiliary model; run `bookie setup AGENT"));
    for options in [["--any-model", "--local"], ["--revoke", "--local"], ["--role", "chief"]] {
        sandbox.bookie(&["allow"]).args(options).assert().code(2);
    }
    assert!(!sandbox.path("home/config.toml").exists());
    assert_eq!(sandbox.json(&["allow", "--any-model", "--headless"])["consent"]["anyModel"], true);
}

#[test]
fn allow_ends_with_all_that_is_allowed() {
    let mock = MockModel::replying(Reply::Never);
    let sandbox = Sandbox::with_config(&mock.config(COMPLETIONS));
    let after = |options: &[&str]| sandbox.text(&[&["allow"], options].concat()).lines().last().unwrap().to_owned();
    assert_eq!(after(&["--local"]), "Allowed now: 1 named model. 1 named model may see `local` text.");
    assert_eq!(after(&["--revoke"]), "No model is allowed now.");
    assert_eq!(
        after(&["--any-model", "--headless"]),
        "Allowed now: any model that you select. Your answers also hold when no person is there."
    );
}
