use std::fs;

use predicates::str::contains;

use super::mock_hub::{Answer, MockHub, real_file, real_model};
use crate::{Sandbox, THEME};

const CAR: &str = "The car needs new tyres before winter";
/// It has no word of `CAR`.
const PARAPHRASE: &str = "replace vehicle wheels";
const WEIGHTS: &str = "home/models/all-MiniLM-L6-v2/onnx/model_quantized.onnx";

fn with_notes() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.remember(&[CAR]);
    sandbox.remember(&[THEME]);
    sandbox
}

fn finds_the_car(sandbox: &Sandbox, query: &str) -> bool {
    sandbox.json(&["search", query])["results"][0]["excerpt"] == CAR
}

#[test]
#[ignore = "needs the model that scripts/test-model fetches"]
fn on_damaged_repaired_and_off() {
    let (sandbox, hub) = (with_notes(), MockHub::with_real_model());
    assert!(!finds_the_car(&sandbox, PARAPHRASE));
    hub.turn_on(&sandbox, &[]).assert().success().stdout(contains("is on: 2 notes embedded, with "));
    assert_eq!(hub.requests().len(), 2);
    assert!(finds_the_car(&sandbox, PARAPHRASE));
    assert!(sandbox.text(&["status"]).contains("\nmeaning          on: 2 notes embedded"));

    fs::File::options().write(true).open(sandbox.path(WEIGHTS)).unwrap().set_len(1 << 20).unwrap();
    assert!(finds_the_car(&sandbox, "tyres") && !finds_the_car(&sandbox, PARAPHRASE));
    let status = sandbox.text(&["status"]);
    assert!(status.contains("only words count") && status.contains("damaged"), "{status}");
    assert_eq!(sandbox.json(&["status"])["meaning"]["state"], "unavailable");

    hub.turn_on(&sandbox, &[]).assert().success();
    assert_eq!(hub.requests().len(), 1);
    assert!(finds_the_car(&sandbox, PARAPHRASE));

    assert_eq!(sandbox.json(&["meaning", "off"])["state"], "off");
    assert!(!finds_the_car(&sandbox, PARAPHRASE));
    hub.turn_on(&sandbox, &[]).env("HF_HUB_OFFLINE", "1").assert().success();
    assert!(finds_the_car(&sandbox, PARAPHRASE));
}

#[test]
#[ignore = "needs the model that scripts/test-model fetches"]
fn a_cut_download_is_finished_by_the_next_run() {
    let sandbox = with_notes();
    let cutting =
        MockHub::new(|path| if path.ends_with(".onnx") { Answer::Cut } else { Answer::Whole }(real_file(path)));
    cutting.turn_on(&sandbox, &[]).assert().code(1).stderr(contains("was cut"));
    assert!(!sandbox.path(WEIGHTS).exists() && finds_the_car(&sandbox, "tyres"));

    let hub = MockHub::with_real_model();
    let mut both = [(); 2].map(|()| hub.process(&sandbox, &[]).stdout(std::process::Stdio::null()).spawn().unwrap());
    assert!(both.iter_mut().all(|child| child.wait().unwrap().success()));
    assert_eq!(hub.requests().len(), 1);
    assert!(finds_the_car(&sandbox, PARAPHRASE));
}

#[test]
#[ignore = "needs the model that scripts/test-model fetches"]
fn a_folder_stays_in_use_through_a_failed_change() {
    let (sandbox, hub) = (with_notes(), MockHub::new(|_| Answer::Status(503)));
    hub.turn_on(&sandbox, &["--model", real_model().to_str().unwrap()]).assert().success();
    let before = sandbox.json(&["meaning", "status"]);
    hub.turn_on(&sandbox, &["--model", "multilingual"]).assert().code(1);
    hub.turn_on(&sandbox, &[]).assert().success();
    assert_eq!(sandbox.json(&["meaning", "status"]), before);
    assert!(finds_the_car(&sandbox, PARAPHRASE));
}

#[test]
#[ignore = "needs the model that scripts/test-model fetches"]
fn the_hubs_cache_spares_the_download_and_no_memory_is_made() {
    let (sandbox, hub) = (Sandbox::new(), MockHub::new(|_| Answer::Status(404)));
    let snapshot = sandbox.path("hf/hub/models--Xenova--all-MiniLM-L6-v2/snapshots/any");
    fs::create_dir_all(snapshot.join("onnx")).unwrap();
    for file in ["tokenizer.json", "onnx/model_quantized.onnx"] {
        fs::copy(real_model().join(file), snapshot.join(file)).unwrap();
    }
    hub.turn_on(&sandbox, &[]).env("HF_HOME", sandbox.path("hf")).assert().success().stdout(contains("is on: 0 notes"));
    assert!(hub.requests().is_empty());
    assert_eq!(sandbox.text(&["list"]), "");
}

#[test]
#[ignore = "needs the model that scripts/test-model fetches"]
fn notes_that_come_in_bulk_are_embedded() {
    let sandbox = Sandbox::new();
    sandbox.text(&["init", "../team"]);
    sandbox.text(&["--vault", "../team", "new", "task", "Print the maps"]);
    sandbox.remember(&["-C", "../sibling", THEME]);
    fs::write(sandbox.path("car.md"), CAR).unwrap();
    sandbox.text(&["meaning", "on", "--model", real_model().to_str().unwrap()]);

    let mut embedded = 0;
    for command in [["import", "../car.md"], ["link", "../sibling"], ["attach", "../team"]] {
        sandbox.text(&command);
        let status = sandbox.json(&["meaning", "status"]);
        let before = std::mem::replace(&mut embedded, status["embedded"].as_u64().unwrap());
        assert!(embedded > before && status["waiting"] == 0, "{command:?}: {status}");
    }
}
