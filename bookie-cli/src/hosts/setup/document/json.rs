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

/// JavaScript writes half an emoji as an escape such as `\ud83d`, which the parser refuses. While such a file is in
/// memory, each `\ud` is spelled with a noncharacter in it.
const MASKS: [(&str, &str); 2] = [(r"\ud", r"\ufdd0d"), (r"\uD", r"\ufdd0D")];

pub(super) struct Json {
    root: CstRootNode,
    is_masked: bool,
}

impl Json {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let mut parsed = CstRootNode::parse(text, &OPTIONS);
        let is_masked = parsed.is_err() && !MASKS.iter().any(|(_, mask)| text.contains(mask));
        if is_masked {
            let masked = MASKS.iter().fold(text.to_owned(), |text, (escape, mask)| text.replace(escape, mask));
            parsed = CstRootNode::parse(&masked, &OPTIONS);
        }
        let root = parsed.map_err(|error| format!("it is not valid JSON: {error}"))?;
        if root.value().is_some() && root.object_value().is_none() {
            return Err("it is not a JSON object".into());
        }
        Ok(Self { root, is_masked })
    }
}

impl Syntax for Json {
    fn value(&self) -> Result<Value, String> {
        Ok(self.root.to_serde_value().unwrap_or(json!({})))
    }

    fn put(&mut self, path: &[String], value: Option<&Value>) -> Result<(), String> {
        let misfit = || format!("`{}` cannot be changed", path.join("."));
        let (last, parents) = path.split_last().ok_or_else(misfit)?;
        let mut node = CstNode::from(self.root.object_value_or_set());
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
        let masks = MASKS.iter().filter(|_| self.is_masked);
        masks.fold(self.root.to_string(), |text, (escape, mask)| text.replace(mask, escape))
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
