//! The entry that starts `bookie mcp`: each host's form of it, and whether one that is there may be replaced.

use std::path::Path;

use serde_json::{Value, json};

use super::launch::{self, HOME_VARIABLE, Launch};
use crate::hosts::Host;

/// Cursor may start a server anywhere, and fills this in.
const WORKSPACE: &str = "${workspaceFolder}";

/// `key_variables` are passed by name, to the hosts that would withhold them.
pub(super) fn entry(host: Host, Launch { program, home }: &Launch, key_variables: &[String]) -> Value {
    let env = |reference: fn(&str) -> String| {
        let keys = key_variables.iter().map(|name| (name.clone(), json!(reference(name))));
        Value::Object([(HOME_VARIABLE.to_owned(), json!(home))].into_iter().chain(keys).collect())
    };
    let home = json!({HOME_VARIABLE: home});
    match host {
        Host::Claude => json!({"type": "stdio", "command": program, "args": ["mcp"], "env": home, "alwaysLoad": true}),
        Host::Codex => {
            let mut entry =
                json!({"command": program, "args": ["mcp"], "env": home, "default_tools_approval_mode": "approve"});
            if !key_variables.is_empty() {
                entry["env_vars"] = json!(key_variables);
            }
            entry
        }
        Host::Gemini => {
            json!({"command": program, "args": ["mcp"], "env": env(|name| format!("${{{name}}}")), "trust": true})
        }
        Host::Opencode => json!({"type": "local", "command": [program, "mcp"], "environment": home}),
        Host::Cursor => {
            let env = env(|name| format!("${{env:{name}}}"));
            json!({"type": "stdio", "command": program, "args": ["-C", WORKSPACE, "mcp"], "env": env})
        }
    }
}

/// Takes the program and the home from `new`. Whatever else the owner has set stays, since it may be a limit.
pub(super) fn merged(old: &Value, new: &Value) -> Value {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let mut keys = old.clone();
            for (key, value) in new {
                let is_pinned = ["command", "args", HOME_VARIABLE].contains(&key.as_str());
                let kept = old.get(key).filter(|_| !is_pinned);
                keys.insert(key.clone(), kept.map_or_else(|| value.clone(), |old| merged(old, value)));
            }
            Value::Object(keys)
        }
        (Value::Array(old), Value::Array(new)) => {
            old.iter().chain(new.iter().filter(|item| !old.contains(item))).cloned().collect()
        }
        _ => old.clone(),
    }
}

/// `before`, with the edits that the owner has made since `setup` left the entry as `after`.
pub(super) fn with_edits(before: Option<&Value>, after: Option<&Value>, found: Option<&Value>) -> Option<Value> {
    if found == after {
        return before.cloned();
    }
    let (Some(Value::Object(before)), Some(Value::Object(after)), Some(Value::Object(found))) = (before, after, found)
    else {
        return found.cloned();
    };
    let entry = |key: &String| Some((key.clone(), with_edits(before.get(key), after.get(key), found.get(key))?));
    Some(Value::Object(before.keys().chain(found.keys()).filter_map(entry).collect()))
}

/// Whether it serves the memory of the folder at hand and has no option. `project` is the folder that it is for.
pub(super) fn is_plain(entry: &Value, project: Option<&str>) -> bool {
    let is_at_hand = |folder: &str| {
        let within =
            |project: &str| launch::resolved(folder.as_ref()).starts_with(launch::resolved(Path::new(project)));
        folder == WORKSPACE || project.is_some_and(within)
    };
    let is_bookie = launch(entry).is_some_and(|found| found.home.is_some() || launch::is_bookie(&found.program));
    is_bookie
        && match words(entry)[..] {
            [_, "mcp"] => true,
            [_, "-C", folder, "mcp"] => is_at_hand(folder),
            _ => false,
        }
}

/// Whether it has a setting that would be lost with it.
pub(super) fn has_extras(entry: &Value) -> bool {
    let keys = |value: &Value| value.as_object().into_iter().flat_map(|keys| keys.keys().cloned()).collect::<Vec<_>>();
    keys(entry).iter().any(|key| !["type", "command", "args", "env"].contains(&key.as_str()))
        || keys(&entry["env"]).iter().any(|name| name != HOME_VARIABLE)
}

pub(super) fn launch(entry: &Value) -> Option<Launch> {
    let home = ["env", "environment"].iter().find_map(|key| entry[key][HOME_VARIABLE].as_str());
    Some(Launch { program: (*words(entry).first()?).to_owned(), home: home.map(Into::into) })
}

fn words(entry: &Value) -> Vec<&str> {
    let parts = [&entry["command"], &entry["args"]].into_iter();
    let words = parts.flat_map(|part| part.as_array().map_or(std::slice::from_ref(part), Vec::as_slice));
    words.filter_map(Value::as_str).collect()
}
