//! `bookie meaning`.

#[cfg(feature = "meaning")]
mod download;
#[cfg(feature = "meaning")]
mod mock_hub;
#[cfg(feature = "meaning")]
mod real_model;

use crate::Sandbox;

#[test]
fn it_starts_off_and_asking_makes_no_memory() {
    let sandbox = Sandbox::new();
    let advice = if cfg!(feature = "meaning") { "`bookie meaning on` turns it on" } else { "this build has no model" };
    assert!(sandbox.text(&["meaning", "status"]).starts_with(&format!("Recall by meaning is off; {advice}")));
    assert!(sandbox.text(&["status"]).contains(&format!("\nmeaning          off; {advice}")));
    assert_eq!(sandbox.json(&["status"])["meaning"]["state"], "off");
    assert_eq!(sandbox.json(&["meaning", "off"])["state"], "off");
    assert_eq!(sandbox.text(&["list"]), "");
}

#[cfg(unix)]
#[test]
fn setup_mentions_it_if_the_build_has_it() {
    let mentions = |args: &[&str]| {
        let said = Sandbox::new().bookie(args).assert().success().get_output().stderr.clone();
        String::from_utf8(said).unwrap().contains("`bookie meaning on`")
    };
    assert_eq!(mentions(&["setup", "codex"]), cfg!(feature = "meaning"));
    assert!(!mentions(&["setup", "--remove"]));
}

#[cfg(not(feature = "meaning"))]
#[test]
fn a_build_without_the_feature_says_so() {
    let says_so = predicates::str::contains("this build has no model");
    Sandbox::new().bookie(&["meaning", "on"]).assert().code(1).stderr(says_so);
}
