//! How providers really answer. The errors have the shapes that their documentation gives.

use serde_json::{Value, json};

use super::{MEMORY, assert_fails, ready};
use crate::mock_model::{COMPLETIONS, MockModel, Reply, key};

const RESPONSES: &str = "openai-responses";
const GEMINI: &str = "google-generative-ai";
const ANTHROPIC: &str = "anthropic-messages";

/// The bodies that it took to get a dream out of a provider that first gives `refusals`.
fn dream_after(api: &str, mut refusals: Vec<Reply>) -> Vec<Value> {
    refusals.push(Reply::memory(api, MEMORY));
    let mock = MockModel::in_turn(refusals);
    let sandbox = ready(&mock.config(api).replace("[available_models", "maxTokens = 900\n[available_models"));
    assert_eq!(sandbox.json(&["dream"])["status"], "applied");
    assert!(sandbox.json(&["status"])["dream"]["lastFailure"].is_null());
    mock.received().into_iter().map(|request| request.body).collect()
}

#[test]
fn json_is_asked_for_unless_the_server_refuses_that() {
    for (api, pointer) in [
        (COMPLETIONS, "/response_format/json_schema/schema"),
        (RESPONSES, "/text/format/schema"),
        (GEMINI, "/generationConfig/responseJsonSchema"),
        (ANTHROPIC, "/output_config/format/schema"),
    ] {
        let refusal = Reply::Json(400, json!({"error": {"message": "not supported here"}}));
        let [first, second] = &dream_after(api, vec![refusal])[..] else { panic!("{api}") };
        assert_eq!(first.pointer(pointer).unwrap()["properties"]["projectMemory"]["type"], "array", "{api}");
        assert_eq!(second.pointer(pointer), None, "{api}");
    }
}

#[test]
fn a_reasoning_model_under_any_name_gets_the_limit_that_it_knows() {
    let message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
    let refusal = Reply::Json(400, json!({"error": {"message": message, "param": "max_tokens"}}));
    let body = &dream_after(COMPLETIONS, vec![refusal])[1];
    assert_eq!((&body["max_completion_tokens"], body.get("max_tokens")), (&json!(900), None));
    assert!(body["response_format"].is_object());
}

#[test]
fn a_passing_failure_is_tried_again() {
    let retry_info = json!({"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "details": [{"retryDelay": "0s"}]}});
    let overloaded = json!({"type": "error", "error": {"type": "overloaded_error"}});
    for (api, refusal) in [
        (COMPLETIONS, Reply::Later("1")),
        (COMPLETIONS, Reply::Json(200, json!({"error": {"code": 502, "message": "upstream is down"}}))),
        (GEMINI, Reply::Json(429, retry_info)),
        (ANTHROPIC, Reply::Json(529, overloaded)),
    ] {
        assert_eq!(dream_after(api, vec![refusal]).len(), 2, "{api}");
    }
}

#[test]
fn tries_end_and_a_wait_past_the_time_limit_is_not_begun() {
    for (when, calls) in [("0", 4), ("3600", 1), ("Fri, 01 Jan 2100 00:00:00 GMT", 1)] {
        let mock = MockModel::replying(Reply::Later(when));
        assert_fails(&ready(&mock.config(COMPLETIONS)), &[], "rate limit");
        assert_eq!(mock.received().len(), calls, "{when}");
    }
}

#[test]
fn a_lasting_failure_is_named_and_not_tried_again() {
    let error = |mut error: Value| {
        error["echo"] = key().into();
        json!({ "error": error })
    };
    let filtered = json!({"id": "r", "status": "incomplete", "model": "m", "output": [],
        "incomplete_details": {"reason": "content_filter"}});
    for (api, status, body, reason) in [
        (GEMINI, 400, error(json!({"code": 400, "details": [{"reason": "API_KEY_INVALID"}]})), "check the key"),
        (GEMINI, 200, json!({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}), "content filter"),
        (GEMINI, 200, json!({"candidates": [{"finishReason": "SAFETY"}]}), "content filter"),
        (ANTHROPIC, 400, error(json!({"message": "Your credit balance is too low"})), "no credit"),
        (ANTHROPIC, 400, error(json!({"message": "prompt is too long: 9 tokens > 8"})), "contextWindow"),
        (ANTHROPIC, 200, json!({"content": [], "stop_reason": "refusal"}), "content filter"),
        (COMPLETIONS, 429, error(json!({"type": "insufficient_quota"})), "no credit"),
        (COMPLETIONS, 400, error(json!({"code": "content_filter", "param": "prompt"})), "content filter"),
        (COMPLETIONS, 200, error(json!({"code": 402})), "the answer is an error; the account has no credit"),
        (RESPONSES, 200, filtered, "content filter"),
    ] {
        let mock = MockModel::replying(Reply::Json(status, body));
        assert_fails(&ready(&mock.config(api)), &[], reason);
        assert_eq!(mock.received().len(), 1, "{api}: {reason}");
    }
}

#[test]
fn a_commentary_before_the_answer_is_passed_over() {
    let message = |phase, text: &str| json!({"type": "message", "role": "assistant", "phase": phase, "content": [{"type": "output_text", "text": text}]});
    let answer = json!({ "projectMemory": MEMORY }).to_string();
    let output = [message("commentary", "I will fill in {\"projectMemory\": \"\"}."), message("final_answer", &answer)];
    let body = json!({"id": "r", "status": "completed", "model": "m", "error": null, "output": output});
    let mock = MockModel::replying(Reply::Json(200, body));
    let sandbox = ready(&mock.config(RESPONSES));
    sandbox.text(&["dream"]);
    assert!(sandbox.text(&["brief"]).contains(MEMORY));
}

#[test]
fn a_socks_proxy_is_asked_for_the_connection() {
    use std::io::{Read, Write};

    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("socks5h://{}", proxy.local_addr().unwrap());
    let (sender, asked) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let (mut stream, mut bytes) = (proxy.accept().unwrap().0, [0; 64]);
        stream.read_exact(&mut bytes[..3]).unwrap();
        stream.write_all(&[5, 0]).unwrap();
        let length = stream.read(&mut bytes).unwrap();
        sender.send(String::from_utf8_lossy(&bytes[..length]).into_owned()).unwrap();
    });
    let mock = MockModel::replying(Reply::Never);
    let sandbox = ready(&mock.config(COMPLETIONS).replace("http://127.0.0.1", "https://localhost"));
    let proxies = [("HTTPS_PROXY", &*address), ("https_proxy", &address), ("NO_PROXY", ""), ("no_proxy", "")];
    sandbox.bookie(&["dream", "--timeout", "5"]).envs(proxies).assert().code(1);
    assert!(asked.try_recv().unwrap().contains("localhost"));
}
