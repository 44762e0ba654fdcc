//! JSON, with the comments and trailing commas that some hosts allow.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Value, json};

use super::Syntax;

/// No host reads the parser's other extensions, so a file that needs them is broken.
const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) struct Json(CstRootNode);

impl Json {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let root = CstRootNode::parse(text, &OPTIONS).map_err(|error| format!("it is not valid JSON: {error}"))?;
        if root.value().is_some() && root.object_value().is_none() {
            return Err("it is not a JSON object".into());
        }
        Ok(Self(root))
    }
}

impl Syntax for Json {
    fn value(&self) -> Result<Value, String> {
        Ok(self.0.value().map_or(json!({}), |node| plain(&node)))
    }

    fn put(&mut self, path: &[String], value: Option<&Value>) -> Result<(), String> {
        let misfit = || format!("`{}` cannot be changed", path.join("."));
        let (last, parents) = path.split_last().ok_or_else(misfit)?;
        let mut node = CstNode::from(self.0.object_value_or_set());
        for key in parents {
            let child = match node.as_object() {
                Some(object) => property(&object, key)?.and_then(|property| property.value()),
                None => element(&node, key),
            };
            node = child.ok_or_else(misfit)?;
        }
        if let Some(object) = node.as_object() {
            match (property(&object, last)?, value) {
                (Some(property), Some(value)) => property.set_value(input(value)),
                (Some(property), None) => property.remove(),
                (None, Some(value)) => drop(object.append(last, input(value))),
                (None, None) => {}
            }
            return Ok(());
        }
        let (array, index) = node.as_array().zip(last.parse().ok()).ok_or_else(misfit)?;
        let old = element(&node, last);
        if let Some(value) = value {
            array.insert(index, input(value));
        }
        old.into_iter().for_each(CstNode::remove);
        Ok(())
    }

    fn text(&self) -> String {
        self.0.to_string()
    }
}

fn property(object: &CstObject, key: &str) -> Result<Option<CstObjectProp>, String> {
    let mut named = object.properties().into_iter().filter(|property| property.decoded_name().as_deref() == Some(key));
    match (named.next(), named.next()) {
        (first, None) => Ok(first),
        _ => Err(format!("it has the key `{key}` twice")),
    }
}

fn element(array: &CstNode, index: &str) -> Option<CstNode> {
    array.as_array()?.elements().into_iter().nth(index.parse().ok()?)
}

/// JavaScript writes strings that Rust cannot hold, such as half an emoji. They read as null, and keep their place.
fn plain(node: &CstNode) -> Value {
    if let Some(object) = node.as_object() {
        let entry = |property: &CstObjectProp| Some((property.decoded_name()?, plain(&property.value()?)));
        Value::Object(object.properties().iter().filter_map(entry).collect())
    } else if let Some(array) = node.as_array() {
        array.elements().iter().map(plain).collect()
    } else {
        node.to_serde_value().unwrap_or_default()
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(keys) => {
            CstInputValue::Object(keys.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}
