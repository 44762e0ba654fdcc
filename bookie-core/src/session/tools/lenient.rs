//! Reads arguments by their schema: what is plainly meant is taken, and otherwise the parameter is named.

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::guard::parameter::Fault;
use crate::guard::refusal::Refusal;

/// `within` is the parameter that holds `value`, if it is not all of the arguments.
pub(crate) fn typed<T: DeserializeOwned>(mut value: Value, schema: &Value, within: Option<&str>) -> Result<T, Refusal> {
    fit(&mut value, schema);
    // The type has the last word, because it also takes older names that the schema leaves out.
    serde_path_to_error::deserialize(value).map_err(|error| {
        let (mut names, mut schema) = (Vec::from_iter(within), schema);
        for segment in error.path() {
            match segment {
                Segment::Map { key } => {
                    names.push(key);
                    schema = &schema["properties"][key];
                }
                _ => schema = &schema["items"],
            }
        }
        let message = error.inner().to_string();
        let quoted = |opening| Some(message.strip_prefix(opening)?.split_once('`')?.0);
        let fault = if let Some(name) = quoted("missing field `") {
            names.push(name);
            Fault::Missing
        } else if let Some(name) = quoted("unknown field `") {
            // A path stops short of the field inside a tagged enum.
            if !names.last().is_some_and(|last| last.starts_with(name)) {
                names.push(name);
            }
            Fault::Unknown
        } else {
            expected(schema)
        };
        Refusal::naming(&names.join("."), fault)
    })
}

fn expected(schema: &Value) -> Fault {
    match schema["type"].as_str() {
        _ if schema["enum"].is_array() => Fault::NotListed,
        _ if is_json_text(schema) => Fault::Malformed,
        Some("string") => Fault::NotText,
        Some("integer") => Fault::NotCount,
        Some("boolean") => Fault::NotBoolean,
        Some("array") => Fault::NotList,
        Some("object") => Fault::NotObject,
        _ => Fault::Malformed,
    }
}

/// Strict model APIs cannot describe a free-form value, so its schema asks for a string, and says so in these words.
fn is_json_text(schema: &Value) -> bool {
    schema["description"].as_str().is_some_and(|description| description.starts_with("JSON text"))
}

/// Leaves alone what it cannot make sense of.
pub(crate) fn fit(value: &mut Value, schema: &Value) {
    let kind = schema["type"].as_str().unwrap_or("string");
    if let Value::String(text) = value {
        let is_meant = |name: &&Value| name.as_str().is_some_and(|name| name.eq_ignore_ascii_case(text.trim()));
        let meant = match schema["enum"].as_array() {
            Some(names) => names.iter().find(is_meant).cloned(),
            None if kind != "string" || is_json_text(schema) => from_text(text, schema),
            None => None,
        };
        if let Some(meant) = meant {
            *value = meant;
        }
    }
    if kind == "array" && value.is_object() {
        *value = vec![value.take()].into();
    }
    match (kind, &mut *value) {
        ("integer", Value::Number(number)) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|float| float.fract() == 0.0 && *float >= 0.0) {
                *value = (whole as u64).into();
            }
        }
        ("array", Value::Array(items)) => items.iter_mut().for_each(|item| fit(item, &schema["items"])),
        ("object", Value::Object(fields)) => {
            fields.iter_mut().for_each(|(name, field)| fit(field, &schema["properties"][name]));
            // Strict APIs send a null for each field that is left out.
            fields.retain(|_, field| !field.is_null());
        }
        _ => {}
    }
}

/// What a string stands for where the schema wants something else.
fn from_text(text: &str, schema: &Value) -> Option<Value> {
    let trimmed = text.trim();
    let parsed = serde_json::from_str::<Value>(trimmed).ok();
    if trimmed.is_empty() || trimmed == "null" {
        return Some(Value::Null);
    }
    match schema["type"].as_str()? {
        "boolean" => trimmed.to_ascii_lowercase().parse().ok().map(Value::Bool),
        "array" if schema["items"]["type"] == "string" => match parsed {
            Some(list @ Value::Array(_)) => Some(list),
            // A list that is not JSON must not be saved as one odd item.
            _ if trimmed.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['"', '\''])) => None,
            _ => Some(vec![text].into()),
        },
        _ => parsed.filter(|parsed| !parsed.is_string()),
    }
}
