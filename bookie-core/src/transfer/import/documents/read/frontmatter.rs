//! The frontmatter of other tools' Markdown, which is often not quite YAML.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::pattern;
use crate::format::limits;
use crate::format::sensitivity::Sensitivity;
use crate::format::yaml::{self, Mapping};
use crate::memory::note::one_line;
use crate::transfer::import::haul::Fault;

static BLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?ms)\A\s*^---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$"));
static KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^["']?(\w[\w .-]*)["']?:"#));
static CLASS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?im)(?:^[ \t]*|[{,] *)"?(?:sensitivity"? *[:=] *["']?(?:private|local)\b|private *[:=] *true\b)"#)
});

/// Whether the value is spelled like one of these words, in any case.
pub(super) fn is_among(value: &Value, words: &[&str]) -> bool {
    let spelled = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    words.iter().any(|word| spelled.eq_ignore_ascii_case(word))
}

/// What may have been meant as frontmatter: all before any code, if it has a fence or starts like fields.
fn start_if_fenced(text: &str) -> &str {
    static FIELDS: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\A\s*(?:\{|"?\w+"? *[:=])|(?m)^\s*[-+—–]{2,}\s*$"#));
    let start = text.split("```").next().unwrap_or(text);
    if start.contains([':', '=']) && FIELDS.is_match(start) { start } else { "" }
}

/// The fields that are not used yet, with the top-level keys in lower case.
#[derive(Default)]
pub(super) struct Frontmatter<'a> {
    yaml: &'a str,
    yaml_start: usize,
    pub fields: Mapping,
    pub body_start: usize,
}

impl<'a> Frontmatter<'a> {
    /// Text between two rules that has no fields is part of the body.
    pub(super) fn of(text: &'a str) -> Self {
        let found = BLOCK.captures(text).and_then(|block| {
            let yaml = block.get(1)?;
            let fields =
                yaml::parse(yaml.as_str(), limits::YAML_DEPTH - 2).ok().or_else(|| key_by_key(yaml.as_str()))?;
            let fields = fields.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect();
            Some(Self { yaml: yaml.as_str(), yaml_start: yaml.start(), fields, body_start: block.get(0)?.end() })
        });
        found.unwrap_or_default()
    }

    /// Where the key is in the file, and the rest of its line.
    pub(super) fn written(&self, key: &str) -> Option<(usize, &'a str)> {
        let found = KEY.captures_iter(self.yaml).find(|found| found[1].eq_ignore_ascii_case(key))?.get(0)?;
        Some((self.yaml_start + found.start(), self.yaml[found.end()..].lines().next()?.trim()))
    }

    /// A number is taken as it is written, so that `007` stays `007`.
    pub(super) fn text(&self, key: &str) -> Option<String> {
        let text = match self.fields.get(key)? {
            Value::String(text) => text,
            Value::Number(_) | Value::Bool(_) => self.written(key)?.1.split(" #").next()?,
            _ => return None,
        };
        Some(one_line(text)).filter(|text| !text.is_empty())
    }

    /// A postcode or a version would otherwise lose a zero.
    pub(super) fn keep_numbers_as_written(&mut self) {
        if !self.fields.values().any(Value::is_number) {
            return;
        }
        let respelled = KEY.captures_iter(self.yaml).filter_map(|found| {
            let key = found[1].to_lowercase();
            let canonical = self.fields.get(&key).filter(|value| value.is_number())?.to_string();
            let written = self.yaml[found.get(0)?.end()..].lines().next()?.split(" #").next()?.trim();
            (written != canonical && !written.is_empty()).then(|| (key, written.into()))
        });
        self.fields.extend(respelled.collect::<Vec<_>>());
    }

    pub(super) fn take_text(&mut self, key: &str) -> Option<String> {
        self.text(key).inspect(|_| drop(self.fields.shift_remove(key)))
    }

    pub(super) fn take_tags(&mut self) -> Vec<String> {
        let mut tags = Vec::new();
        for value in ["tags", "tag"].into_iter().filter_map(|key| self.fields.shift_remove(key)) {
            let spelled = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            match &value {
                Value::Array(items) => tags.extend(items.iter().filter(|item| !item.is_null()).map(spelled)),
                Value::String(text) if text.contains(',') => tags.extend(text.split(',').map(str::to_owned)),
                Value::String(text) => tags.extend(text.split_whitespace().map(str::to_owned)),
                Value::Null => {}
                other => tags.push(spelled(other)),
            }
        }
        let bare = |tag: &String| one_line(tag.trim_matches([' ', '[', ']', '"', '\'']).trim_start_matches('#'));
        let mut seen = foldhash::HashSet::default();
        tags.iter().map(bare).filter(|tag| !tag.is_empty() && seen.insert(tag.clone())).collect()
    }

    /// `text` is the whole file.
    pub(super) fn take_class(&mut self, text: &str) -> Result<Sensitivity, Fault> {
        let named = |value: &Value| Sensitivity::named(value.as_str().map(str::to_lowercase).as_deref());
        let record = self.fields.shift_remove("bookie").map(|bookie| named(&bookie["sensitivity"]));
        let stated = self.fields.shift_remove("sensitivity").filter(|value| !value.is_null()).as_ref().map(named);
        let is_on = |value: &Value| !value.is_null() && !is_among(value, &["false", "no", "off", "0"]);
        let private = self.fields.shift_remove("private").filter(is_on).map(|_| Sensitivity::Private);
        let class = [record, stated, private].into_iter().flatten().max();
        // Frontmatter with a broken fence reads as text, and what it hides must not reach a model.
        let unread = if self.body_start == 0 { start_if_fenced(text) } else { self.yaml };
        match (class, CLASS.find(unread)) {
            (None, Some(found)) => Err(Fault::new(
                "it seems to name a class outside readable frontmatter; put `sensitivity: CLASS` between two `---` lines at the top",
            )
            .at(text, self.yaml_start + found.start())),
            _ => Ok(class.unwrap_or(Sensitivity::Internal)),
        }
    }
}

/// A value that is no YAML, such as `Step: part 3`, is taken as text.
fn key_by_key(yaml: &str) -> Option<Mapping> {
    let keys: Vec<_> = KEY.captures_iter(yaml).filter_map(|found| Some((found.get(0)?, found.get(1)?))).collect();
    let is_part_of_a_field =
        |line: &str| line.is_empty() || line.starts_with([' ', '\t', '#', '-']) || KEY.is_match(line);
    let lead = &yaml[..keys.first().map_or(yaml.len(), |(key, _)| key.start())];
    let is_lead_empty = lead.lines().all(|line| line.trim().is_empty() || (line.starts_with('#') && !keys.is_empty()));
    if !is_lead_empty || !yaml.lines().all(is_part_of_a_field) {
        return None;
    }
    let ends = keys.iter().skip(1).map(|(key, _)| key.start()).chain([yaml.len()]);
    let mut fields = Mapping::new();
    for ((key, name), end) in keys.iter().zip(ends) {
        let value = &yaml[key.end()..end];
        let parsed = yaml::parse(&format!("value: {}", value.replace('\t', "  ")), limits::YAML_DEPTH - 2).ok();
        let value = parsed.and_then(|mut one| one.remove("value")).unwrap_or_else(|| value.trim().into());
        // Of a repeated key both values are kept, and a class that is stated twice is then unknown.
        let value = match fields.shift_remove(name.as_str().trim()) {
            Some(Value::Array(earlier)) => earlier.into_iter().chain([value]).collect(),
            Some(earlier) => Value::Array(vec![earlier, value]),
            None => value,
        };
        fields.insert(name.as_str().trim().to_owned(), value);
    }
    Some(fields)
}
