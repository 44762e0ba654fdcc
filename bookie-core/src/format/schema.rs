//! A small rule language for frontmatter and the manifest. Findings use JSON Schema's pointers and keywords.

use std::{collections::HashSet, fmt, ops::Range};

use serde_json::Value;

use super::diagnostic::{Diagnostic, DiagnosticCode};
use super::limits;
use super::yaml::{self, Mapping};

pub(crate) enum Rule {
    Text,
    FilledText,
    /// Text that passes the test; the words say what that is.
    Pattern(fn(&str) -> bool, &'static str),
    /// As `Pattern`, for dates and times.
    Format(fn(&str) -> bool, &'static str),
    OneOf(&'static [&'static str]),
    IntegerFrom(i64),
    List {
        item: &'static Rule,
        filled: bool,
        distinct: bool,
    },
    Object {
        fields: &'static [Field],
        closed: bool,
    },
    /// One value, or a non-empty list of them.
    OneOrMany(&'static Rule),
}

pub(crate) struct Field {
    name: &'static str,
    required: bool,
    rule: Rule,
}

pub(crate) const fn required(name: &'static str, rule: Rule) -> Field {
    Field { name, required: true, rule }
}

pub(crate) const fn optional(name: &'static str, rule: Rule) -> Field {
    Field { name, required: false, rule }
}

#[derive(Debug)]
pub(crate) struct Violation {
    pub pointer: String,
    pub keyword: &'static str,
    pub detail: String,
}

impl Violation {
    pub(crate) fn new(pointer: impl fmt::Display, keyword: &'static str, demand: impl fmt::Display) -> Self {
        let pointer = pointer.to_string();
        let detail = match pointer.strip_prefix('/') {
            Some(field) => format!("`{}` {demand}.", field.replace('/', ".")),
            None => format!("The top level {demand}."),
        };
        Self { pointer, keyword, detail }
    }

    pub(crate) fn missing(parent: impl fmt::Display, name: &str) -> Self {
        Self::new(parent, "required", format_args!("needs `{name}`"))
    }

    /// `yaml` is the part of `source` that the violations are about.
    pub(crate) fn locate(
        all: Vec<Self>,
        code: DiagnosticCode,
        file: &str,
        source: &str,
        yaml: Range<usize>,
    ) -> Vec<Diagnostic> {
        if all.is_empty() {
            return Vec::new();
        }
        let spans = yaml::spans(&source[yaml.clone()], all.iter().map(|violation| violation.pointer.as_str()));
        let located = all.into_iter().map(|violation| {
            let span = spans.get(&violation.pointer).cloned().unwrap_or_default();
            let mut finding = Diagnostic::new(code, file)
                .because(violation.detail)
                .at(source, yaml.start + span.start..yaml.start + span.end);
            finding.instance_path = Some(violation.pointer);
            finding.keyword = Some(violation.keyword);
            finding
        });
        located.collect()
    }
}

/// A JSON Pointer that is only written out when a rule is broken.
#[derive(Clone, Copy)]
enum Place<'a> {
    Root,
    Key(&'a Place<'a>, &'static str),
    Item(&'a Place<'a>, usize),
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Key(parent, key) => write!(f, "{parent}/{key}"),
            Self::Item(parent, index) => write!(f, "{parent}/{index}"),
        }
    }
}

pub(crate) fn check(mapping: &Mapping, fields: &[Field], closed: bool) -> Vec<Violation> {
    let mut found = Vec::new();
    check_object(mapping, fields, closed, &Place::Root, &mut found);
    found
}

fn check_object(mapping: &Mapping, fields: &[Field], closed: bool, place: &Place, found: &mut Vec<Violation>) {
    let mut present = 0_u64;
    for (key, value) in mapping {
        match fields.iter().enumerate().find(|(_, field)| field.name == key) {
            Some((index, field)) => {
                present |= 1 << index;
                check_value(value, &field.rule, &Place::Key(place, field.name), found);
            }
            None if closed => {
                let known = fields.iter().map(|field| field.name).collect::<Vec<_>>().join(", ");
                found.push(Violation::new(place, "additionalProperties", format_args!("takes no keys but {known}")));
            }
            None => {}
        }
    }
    let absent = fields.iter().enumerate().filter(|(index, field)| field.required && present >> index & 1 == 0);
    found.extend(absent.map(|(_, field)| Violation::missing(place, field.name)));
}

fn check_value(value: &Value, rule: &Rule, place: &Place, found: &mut Vec<Violation>) {
    if found.len() > limits::DIAGNOSTICS {
        return;
    }
    let mut demand = |holds: bool, keyword, demand: fmt::Arguments| {
        if !holds {
            found.push(Violation::new(place, keyword, demand));
        }
    };
    match (rule, value) {
        (Rule::Text, Value::String(_)) => {}
        (Rule::FilledText, Value::String(text)) => {
            demand(!text.is_empty(), "minLength", format_args!("may not be empty"))
        }
        (Rule::Pattern(test, what), Value::String(text)) => {
            demand(test(text), "pattern", format_args!("must be {what}"))
        }
        (Rule::Format(test, what), Value::String(text)) => demand(test(text), "format", format_args!("must be {what}")),
        (Rule::OneOf([only]), _) => demand(value == only, "const", format_args!("must be the text \"{only}\"")),
        (Rule::OneOf(names), _) => {
            if !names.iter().any(|name| value == name) {
                demand(false, "enum", format_args!("must be one of {}", names.join(", ")));
            }
        }
        (Rule::IntegerFrom(least), _) => match value.as_i64() {
            Some(number) => demand(number >= *least, "minimum", format_args!("must be {least} or more")),
            None => demand(false, "type", format_args!("must be a whole number")),
        },
        (Rule::List { item, filled, distinct }, Value::Array(items)) => {
            demand(!filled || !items.is_empty(), "minItems", format_args!("needs at least one item"));
            let unique = !distinct || items.len() < 2 || items.iter().collect::<HashSet<_>>().len() == items.len();
            demand(unique, "uniqueItems", format_args!("repeats an item"));
            for (index, value) in items.iter().enumerate() {
                check_value(value, item, &Place::Item(place, index), found);
            }
        }
        (Rule::Object { fields, closed }, Value::Object(mapping)) => {
            check_object(mapping, fields, *closed, place, found)
        }
        (Rule::OneOrMany(item), Value::Array(_)) => {
            check_value(value, &Rule::List { item, filled: true, distinct: false }, place, found);
        }
        (Rule::OneOrMany(item), _) => check_value(value, item, place, found),
        (Rule::List { .. }, _) => demand(false, "type", format_args!("must be a list")),
        (Rule::Object { .. }, _) => demand(false, "type", format_args!("must be a mapping")),
        (_, Value::Null) => demand(false, "type", format_args!("has no value")),
        (Rule::Text | Rule::FilledText | Rule::Pattern(..) | Rule::Format(..), _) => {
            demand(false, "type", format_args!("must be text; put it in quotes"));
        }
    }
}
