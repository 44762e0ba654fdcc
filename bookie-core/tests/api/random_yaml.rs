//! Random frontmatter in many styles, with a record of which bytes belong to which value.

use std::ops::Range;

use bookie_core::PathStep;
use fastrand::Rng;
use serde_json::{Map, Value, json};

/// The bytes that each kind of edit to one value may touch.
pub(crate) struct Place {
    pub path: Vec<PathStep>,
    pub value: Value,
    pub set: Range<usize>,
    pub remove: Range<usize>,
    pub grow: Range<usize>,
    pub is_in_flow: bool,
}

pub(crate) struct Document {
    pub text: String,
    pub fields: Map<String, Value>,
    pub places: Vec<Place>,
    /// Each with the path of its line's value. One on a line of its own has its collection's path and `#`.
    pub comments: Vec<(Vec<PathStep>, String)>,
    pub is_json: bool,
    pub newline: &'static str,
    rng: Rng,
}

const TEXTS: [&str; 20] = [
    "map",
    "two words",
    "",
    " pad ",
    "it's",
    "\"q\"",
    "a: b",
    "a #b",
    "- x",
    "[x], {y}",
    "no",
    "017",
    "~",
    "海报🧭",
    "a\nb\n",
    "a\n\n  b",
    "\n",
    "---",
    "a\\b\t\u{7f}\r",
    "/a/b.md",
];

pub(crate) fn random_value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 5 } else { 8 }) {
        0 => rng.choice([json!(null), json!(true), json!(-7), json!(0.25), json!(1e-7)]).unwrap(),
        1..5 => json!(rng.choice(TEXTS)),
        5 => (0..rng.usize(..3)).map(|_| random_value(rng, depth - 1)).collect(),
        _ => (0..rng.usize(..3)).map(|_| (rng.choice(TEXTS).unwrap(), random_value(rng, depth - 1))).collect(),
    }
}

fn child(path: &[PathStep], step: impl Into<PathStep>) -> Vec<PathStep> {
    [path, &[step.into()]].concat()
}

fn collect(is_list: bool, entries: Vec<(String, Value)>) -> Value {
    if is_list { entries.into_iter().map(|(_, value)| value).collect() } else { entries.into_iter().collect() }
}

impl Document {
    /// `record` holds the fields that make it valid. The random ones go below `extra`.
    pub(crate) fn new(seed: u64, record: &Map<String, Value>) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (newline, is_json) = (if rng.u8(..4) == 0 { "\r\n" } else { "\n" }, rng.u8(..6) == 0);
        let text = if rng.u8(..6) == 0 { "\u{feff}" } else { "" }.to_owned();
        let mut doc = Self { text, fields: record.clone(), places: vec![], comments: vec![], is_json, newline, rng };
        let path = ["extra".into()];
        doc.put("---\n");
        let extra = if is_json {
            doc.put(&format!("{},\"extra\":", json!(record).to_string().strip_suffix('}').unwrap()));
            let start = doc.text.len();
            let (value, grow) = doc.flow(&path, 0, 3);
            doc.place(&path, &value, start, start, grow, true);
            doc.put("}\n");
            value
        } else {
            record.iter().take(3).for_each(|(key, value)| doc.put(&format!("{key}: {value}\n")));
            let start = doc.text.len();
            doc.put("extra:");
            let value = doc.block_value(&path, start, 0, 3);
            doc.filler(&[], 0);
            record.iter().skip(3).for_each(|(key, value)| doc.put(&format!("{key}:   {value}\n")));
            value
        };
        doc.fields.insert("extra".into(), extra);
        let ending = doc.rng.choice(["---", "---\n", "---\n\n# Body\n---\nextra: no\n"]).unwrap();
        doc.put(ending);
        doc
    }

    fn put(&mut self, text: &str) {
        self.text += &text.replace('\n', self.newline);
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn place(&mut self, path: &[PathStep], value: &Value, entry: usize, from: usize, grow: usize, is_in_flow: bool) {
        let end = self.text.len();
        let (path, value) = (path.to_vec(), value.clone());
        self.places.push(Place { path, value, set: from..end, remove: entry..end, grow: grow..end, is_in_flow });
    }

    fn comment(&mut self, owner: Vec<PathStep>) {
        let comment = format!("# note {}: é, [x]", self.comments.len());
        self.put(&comment);
        self.comments.push((owner, comment));
    }

    fn end_line(&mut self, owner: &[PathStep]) {
        if self.one_in(3) {
            self.put("  ");
            self.comment(owner.to_vec());
        }
        self.put("\n");
    }

    fn filler(&mut self, collection: &[PathStep], indent: usize) {
        if self.one_in(6) {
            self.put("\n");
        }
        if self.one_in(4) {
            self.put(&" ".repeat(indent));
            self.comment(child(collection, "#"));
            self.put("\n");
        }
    }

    fn key(&mut self, index: usize) -> String {
        let name = self.rng.choice(["k", "two words", "ü", ""]).unwrap().to_owned() + &index.to_string();
        let quote = if self.is_json { "\"" } else { self.rng.choice(["", "", "'", "\""]).unwrap() };
        self.put(&format!("{quote}{name}{quote}:"));
        name
    }

    fn scalar(&mut self) -> Value {
        let text = self.rng.choice(TEXTS).unwrap();
        let (written, value) = match self.rng.u8(..if self.is_json { 2 } else { 9 }) {
            0 => ("12".into(), json!(12)),
            2 if !text.contains(char::is_control) => (format!("'{}'", text.replace('\'', "''")), json!(text)),
            3 => ("0x1F".into(), json!(31)),
            4 => ("!!str 5".into(), json!("5")),
            5 => ("&mark north".into(), json!("north")),
            6.. => ("old map#2".into(), json!("old map#2")),
            _ => (json!(text).to_string().replace('\u{7f}', "\\u007f"), json!(text)),
        };
        self.put(&written);
        value
    }

    /// Also returns where the last item ends.
    fn flow(&mut self, path: &[PathStep], indent: usize, depth: usize) -> (Value, usize) {
        if depth == 0 || self.one_in(4) {
            return (self.scalar(), 0);
        }
        let (is_list, is_tall) = (self.rng.bool(), !self.is_json && self.one_in(3));
        let gap = if self.is_json { "" } else { " " };
        self.put(if is_list { "[" } else { "{" });
        let (mut entries, mut last_end, mut last): (_, _, Option<usize>) = (Vec::new(), self.text.len(), None);
        let count = self.rng.usize(..4);
        for index in 0..=count {
            if index > 0 && (index < count || (is_tall && self.rng.bool())) {
                self.put(",");
            }
            if is_tall {
                self.end_line(&last.map_or(child(path, "#"), |last| self.places[last].path.clone()));
                self.put(&" ".repeat(indent + 2));
            } else if (1..count).contains(&index) {
                self.put(gap);
            }
            if let Some(last) = last {
                self.places[last].remove.end = self.text.len();
            }
            if index < count {
                let key = if is_list { String::new() } else { self.key(index) };
                self.put(if is_list { "" } else { gap });
                let (inner, start) = (if is_list { child(path, index) } else { child(path, &*key) }, self.text.len());
                let (value, grow) = self.flow(&inner, indent + 2, depth - 1);
                // Removing the last items also takes the comma before them.
                self.place(&inner, &value, last_end, start, grow, true);
                (last_end, last) = (self.text.len(), Some(self.places.len() - 1));
                entries.push((key, value));
            }
        }
        self.put(if is_list { "]" } else { "}" });
        (collect(is_list, entries), last_end)
    }

    /// What follows the `key:` or the dash at column `indent`.
    fn block_value(&mut self, path: &[PathStep], entry: usize, indent: usize, depth: usize) -> Value {
        let (from, pad) = (self.text.len(), " ".repeat(indent + 2));
        let is_item = matches!(path.last(), Some(PathStep::Index(_)));
        let (value, grow) = match self.rng.usize(if depth == 3 { 3 } else { 0 }..if depth == 0 { 5 } else { 11 }) {
            0 => {
                self.end_line(path);
                (json!(null), 0)
            }
            1 => {
                let styles = [("|", "a\n# b\n"), ("|-", "a\n# b"), (">", "a # b\n"), (">2-", "a # b")];
                let (header, value) = self.rng.choice(styles).unwrap();
                self.put(&format!(" {header}"));
                self.end_line(path);
                self.put(&format!("{pad}a\n{pad}# b\n"));
                (json!(value), 0)
            }
            2 => {
                let quote = self.rng.choice(["", "\""]).unwrap();
                self.put(&format!(" {quote}folded\n{pad}line{quote}"));
                self.end_line(path);
                (json!("folded line"), 0)
            }
            3 | 4 => {
                self.put(" ");
                let flow = self.flow(path, indent, depth.min(2));
                self.end_line(path);
                flow
            }
            _ => {
                let (is_list, is_compact) = (self.rng.bool(), is_item && !self.one_in(4));
                let least = if is_list && !is_item { 0 } else { 2 };
                let inner = indent + if is_compact { 2 } else { self.rng.choice([least, 2, 4]).unwrap() };
                if !is_compact {
                    let anchor = if self.one_in(6) { " &group" } else { "" };
                    self.put(anchor);
                    self.end_line(path);
                }
                let mut entries = Vec::new();
                for index in 0..self.rng.usize(1..4) {
                    let shares_line = is_compact && index == 0;
                    if !shares_line {
                        self.filler(path, inner);
                    }
                    let start = self.text.len();
                    self.put(&" ".repeat(if shares_line { 1 } else { inner }));
                    self.put(if is_list { "-" } else { "" });
                    let key = if is_list { String::new() } else { self.key(index) };
                    let path = if is_list { child(path, index) } else { child(path, &*key) };
                    entries.push((key, self.block_value(&path, start, inner, depth - 1)));
                }
                (collect(is_list, entries), self.text.len())
            }
        };
        self.place(path, &value, entry, from, grow, false);
        value
    }
}
