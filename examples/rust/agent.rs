//! An agent saves a decision. A second session recalls it, and then forgets it.

use bookie_core::{Capture, Destination, Memory, MemoryOptions, ReplayRequest, Result, SessionOptions};
use serde_json::{Value, json};

/// Stands in for a model: prints its request, and answers with a tool call, or with none when it is done.
fn ask_model(request: &Value) -> Option<(&'static str, Value)> {
    println!("{request}");
    match (request["prompt"].as_str()?, request["results"].as_array()?.as_slice()) {
        ("Let's make the theme old maps.", []) => {
            Some(("bookie_remember", json!({ "summary": "The workshop theme is old maps" })))
        }
        (_, []) => Some(("bookie_search", json!({ "query": "workshop theme" }))),
        ("Which theme did we pick? Then forget it.", [found]) => {
            let found: Value = serde_json::from_str(found.as_str()?).ok()?;
            Some(("bookie_forget", json!({ "id": found["results"][0]["uid"] })))
        }
        _ => None,
    }
}

fn converse(memory: &Memory, prompt: &str) -> Result<()> {
    let model = Destination::opaque("scripted model");
    let session = memory.session(SessionOptions::new(&model).capture(Capture::default().summaries(true)))?;
    let (system, tools) = (session.instructions(), session.tools());
    let mut history: Vec<String> = Vec::new();
    loop {
        // Before every request: what was fit to show a turn ago may have been forgotten since.
        let replay = session.replay(ReplayRequest::new(&history), &model);
        let results: Vec<String> = replay.results.into_iter().map(|result| result.text).collect();
        let request = json!({ "system": system, "tools": tools, "prompt": prompt, "results": results });
        let Some((tool, arguments)) = ask_model(&request) else { return Ok(()) };
        history.push(session.call(tool, arguments, &model).text().to_owned());
    }
}

fn main() -> Result<()> {
    let memory = Memory::open(MemoryOptions::key("example:rust"))?;
    converse(&memory, "Let's make the theme old maps.")?;
    converse(&memory, "Which theme did we pick? Then forget it.")
}
