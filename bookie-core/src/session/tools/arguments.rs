//! Tool arguments as model APIs really send them, and their schemas as those APIs accept them.

use std::path::PathBuf;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::lenient;
use crate::format::yaml::Mapping;
use crate::guard::refusal::{Refusal, Stop};
use crate::session::Session;
use crate::store::root;

const MAX_REQUEST_BYTES: usize = 2_000_000;

/// Plain JSON Schema, with no references, unions or formats: some providers refuse each of those.
pub(crate) fn schema<T: JsonSchema>() -> Mapping {
    let simplify = RecursiveTransform(|schema: &mut Schema| {
        if let Some(Value::Array(mut choices)) = schema.remove("anyOf") {
            choices.retain(|choice| choice["type"] != "null");
            schema
                .ensure_object()
                .extend(choices.pop().and_then(|choice| choice.as_object().cloned()).unwrap_or_default());
        }
        if let Some(Value::Array(types)) = schema.get("type").cloned() {
            schema.insert("type".into(), types[0].clone());
        }
        if let Some(Value::Array(choices)) = schema.remove("oneOf") {
            schema.insert("type".into(), "string".into());
            schema.insert("enum".into(), choices.iter().map(|choice| choice["const"].clone()).collect());
        }
        if let Some(Value::Array(names)) = schema.get_mut("enum") {
            names.retain(|name| !name.is_null());
        }
        ["title", "format", "default"].into_iter().for_each(|keyword| drop(schema.remove(keyword)));
    });
    let settings = SchemaSettings::draft07().with(|settings| {
        (settings.inline_subschemas, settings.meta_schema) = (true, None);
        settings.transforms = vec![Box::new(simplify)];
    });
    std::mem::take(settings.into_generator().into_root_schema_for::<T>().ensure_object())
}

pub(super) fn typed<T: DeserializeOwned + JsonSchema>(arguments: Value) -> Result<T, Refusal> {
    lenient::typed(arguments, &schema::<T>().into(), None)
}

/// An object, or a string that holds one.
fn object(value: Value) -> Option<Mapping> {
    match value {
        Value::Object(mapping) => Some(mapping),
        Value::String(text) if text.len() <= MAX_REQUEST_BYTES => serde_json::from_str(&text).ok(),
        _ => None,
    }
}

impl Session {
    /// Also takes pi-bookie's `vault`, `selector` and `value`.
    pub(super) fn normalized(&self, arguments: Value) -> Result<Value, Stop> {
        let is_empty = arguments.is_null() || arguments == "";
        let mut arguments = if is_empty { Mapping::new() } else { object(arguments).ok_or(Refusal::Arguments)? };
        arguments.retain(|_, value| !value.is_null());
        // Models also send `""` for what they leave out. Where that is the call's subject, its own refusal says more.
        arguments.retain(|name, value| value != "" || ["summary", "id", "query"].contains(&name.as_str()));
        if let Some(named) = arguments.remove("vault") {
            let named = named.as_str().and_then(|path| dunce::canonicalize(self.model_path(path)).ok());
            if named.is_none() || named.as_deref() != self.vault()?.as_ref().map(|vault| vault.root()) {
                return Err(Refusal::OtherVault.into());
            }
        }
        if !arguments.contains_key("id")
            && arguments.get("selector").is_some_and(|selector| selector == "path" || selector == "uid")
            && let Some(id) = arguments.remove("value")
        {
            arguments.remove("selector");
            arguments.insert("id".into(), id);
        }
        Ok(arguments.into())
    }

    fn model_path(&self, path: &str) -> PathBuf {
        self.shared.cwd.join(path.strip_prefix('@').unwrap_or(path))
    }

    /// A write's request, given inline or as a file. The file is read once, here, so approval is for these bytes.
    pub(crate) fn request(&self, inline: Option<Value>, file: Option<String>) -> Result<Mapping, Refusal> {
        let request = match (inline, file) {
            (Some(inline), None) => object(inline),
            (None, Some(file)) => {
                root::read_outside(&self.model_path(&file), MAX_REQUEST_BYTES).ok().and_then(|bytes| {
                    serde_json::from_str(str::from_utf8(&bytes).ok()?.trim_start_matches('\u{feff}')).ok()
                })
            }
            _ => None,
        };
        request.ok_or(Refusal::RequestFile)
    }
}
