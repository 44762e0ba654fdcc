//! A model provider on loopback, and a configuration that points at it.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::{fs, thread};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use crate::Sandbox;

pub(crate) const COMPLETIONS: &str = "openai-completions";
/// Its ending could be mistaken for a reasoning effort.
pub(crate) const MODEL: &str = "small-max";

pub(crate) fn key() -> String {
    ["mock", "credential"].join("-")
}

pub(crate) struct Received {
    pub url: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
}

pub(crate) enum Reply {
    Json(u16, Value),
    Redirect(String),
    /// A 429 with this `Retry-After`.
    Later(&'static str),
    Never,
}

impl Reply {
    /// A dream's answer, in the shape of `api`.
    pub(crate) fn memory(api: &str, memory: &str) -> Self {
        let text = json!({ "projectMemory": memory }).to_string();
        let body = match api {
            COMPLETIONS => json!({ "choices": [{ "message": { "content": text }, "finish_reason": "stop" }] }),
            "openai-responses" => json!({
                "id": "r", "status": "completed", "model": MODEL,
                "output": [{ "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": text }] }],
            }),
            "google-generative-ai" => {
                json!({ "candidates": [{ "content": { "parts": [{ "text": text }] }, "finishReason": "STOP" }] })
            }
            _ => json!({ "content": [{ "type": "text", "text": text }], "stop_reason": "end_turn" }),
        };
        Self::Json(200, body)
    }
}

pub(crate) struct MockModel {
    server: Arc<Server>,
    received: Receiver<Received>,
}

impl MockModel {
    pub(crate) fn replying(reply: Reply) -> Self {
        Self::in_turn(vec![reply])
    }

    /// The last reply is repeated.
    pub(crate) fn in_turn(replies: Vec<Reply>) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let (record, received) = mpsc::channel();
        let serving = Arc::clone(&server);
        thread::spawn(move || {
            let mut unanswered = Vec::new();
            for (turn, mut request) in serving.incoming_requests().enumerate() {
                let headers =
                    request.headers().iter().map(|it| (it.field.to_string().to_lowercase(), it.value.to_string()));
                let (url, headers) = (request.url().to_owned(), headers.collect());
                let body = serde_json::from_reader(request.as_reader()).unwrap_or_default();
                record.send(Received { url, headers, body }).unwrap();
                let (status, body, name, value) = match &replies[turn.min(replies.len() - 1)] {
                    Reply::Json(status, body) => (*status, body.to_string(), "Content-Type", "application/json"),
                    Reply::Redirect(url) => (307, String::new(), "Location", url.as_str()),
                    Reply::Later(when) => (429, String::new(), "Retry-After", *when),
                    Reply::Never => {
                        unanswered.push(request);
                        continue;
                    }
                };
                let header = Header::from_bytes(name, value).unwrap();
                request.respond(Response::from_string(body).with_status_code(status).with_header(header)).unwrap();
            }
        });
        Self { server, received }
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    /// The requests since this was last called.
    pub(crate) fn received(&self) -> Vec<Received> {
        self.received.try_iter().collect()
    }

    pub(crate) fn config(&self, api: &str) -> String {
        let (url, key) = (self.url(), key());
        format!(
            "# Mine.\n[providers.mock]\ntype = 'custom'\nprovider = 'Mock'\napi = '{api}'\nbaseUrl = '{url}/base'\napiKey = '{key}'\n\
             [provider_models.small]\nprovider = 'mock'\nid = '{MODEL}'\n[available_models.small]\nmodel = 'small'\n"
        )
    }
}

impl Drop for MockModel {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Sandbox {
    pub(crate) fn with_config(config: &str) -> Self {
        let sandbox = Self::new();
        fs::create_dir(sandbox.path("home")).unwrap();
        fs::write(sandbox.path("home/config.toml"), config).unwrap();
        sandbox
    }
}
