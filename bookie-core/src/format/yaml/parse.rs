//! Builds a JSON value from the parser's events, refusing what the profile leaves out.

use std::collections::{HashMap, HashSet};
use std::{borrow::Cow, ops::Range};

use granit_parser::{ErrorKind, Event, Options, Parser, ScalarStyle, Span, StrInput, Tag};
use serde_json::Value;

use super::{Mapping, plain, pointer_to, scalar};
use crate::format::diagnostic::DiagnosticCode;
use crate::format::{limits, unseen};

pub(crate) const TOO_DEEP: &str = "It is nested too deeply.";

#[derive(Debug)]
pub(crate) struct Fault {
    pub code: DiagnosticCode,
    pub cause: Cow<'static, str>,
    pub bytes: Range<usize>,
}

/// Parses one document whose root is a mapping.
pub(crate) fn parse(text: &str, max_depth: usize) -> Result<Mapping, Fault> {
    plain::parse(text, max_depth).map_or_else(|| in_full(text, max_depth), Ok)
}

pub(super) fn in_full(text: &str, max_depth: usize) -> Result<Mapping, Fault> {
    Reader::new(text, max_depth).document().map_err(|fault| {
        match unseen::near(text, fault.bytes.start).filter(|_| fault.code == DiagnosticCode::YamlSyntax) {
            Some(unseen) => Fault { cause: format!("{} {unseen}", fault.cause).into(), ..fault },
            None => fault,
        }
    })
}

/// Where the `wanted` fields are written, by JSON Pointer: at the key, or at the item itself in a list.
///
/// Other fields get no pointer: a long key above a long list would be copied once for each item.
pub(crate) fn spans<'a>(text: &str, wanted: impl IntoIterator<Item = &'a str>) -> HashMap<String, Range<usize>> {
    let and_parents = |pointer: &'a str| pointer.match_indices('/').map(|(at, _)| &pointer[..at]).chain([pointer]);
    let mut reader = Reader::new(text, limits::YAML_DEPTH);
    reader.wanted = wanted.into_iter().flat_map(and_parents).map(str::to_owned).collect();
    // Fields before a fault are still worth pointing at.
    let _ = reader.document();
    reader.spans
}

pub(super) fn events(text: &str) -> Parser<'_, StrInput<'_>> {
    let mut options = Options::default();
    options.strict_indentation = true;
    options.emit_unresolved_aliases = true;
    options.set_emit_comments(false);
    Parser::new_from_str_with_options(text, options)
}

struct Reader<'a> {
    events: Parser<'a, StrInput<'a>>,
    max_depth: usize,
    /// Reported last, because a syntax error further on outranks it.
    unsupported: Option<Fault>,
    wanted: HashSet<String>,
    spans: HashMap<String, Range<usize>>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, max_depth: usize) -> Self {
        Self { events: events(text), max_depth, unsupported: None, wanted: HashSet::new(), spans: HashMap::new() }
    }

    fn document(&mut self) -> Result<Mapping, Fault> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => break,
                (Event::DocumentStart { .. }, bytes) if root.is_some() => {
                    return Err(syntax("A second document begins.", bytes));
                }
                (Event::DocumentStart { version: Some(version), .. }, bytes)
                    if (version.major, version.minor) != (1, 2) =>
                {
                    self.refuse("Only YAML 1.2 is supported.", bytes);
                }
                (Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. }, _) => {}
                (event, bytes) => root = Some(self.node(event, bytes, 1, self.wanted.contains("").then_some(""))?),
            }
        }
        match (root, self.unsupported.take()) {
            (Some(Value::Object(root)), None) => Ok(root),
            (Some(Value::Object(_)), Some(fault)) => Err(fault),
            _ => Err(Fault {
                code: DiagnosticCode::YamlRoot,
                cause: "It is empty, a list or a single value.".into(),
                bytes: 0..0,
            }),
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, Range<usize>), Fault> {
        match self.events.next() {
            Some(Ok((event, span))) => Ok((event, byte_range(span))),
            Some(Err(error)) => {
                let at = error.marker().byte_offset().unwrap_or_default();
                Err(match error.kind() {
                    ErrorKind::RecursionLimitExceeded => unsupported(TOO_DEEP, at..at),
                    ErrorKind::UnsupportedYamlMajorVersion => unsupported("Only YAML 1.2 is supported.", at..at),
                    // The parser's own text would quote the character.
                    ErrorKind::UnexpectedCharacter { .. } => syntax("This character is not allowed here.", at..at),
                    _ => syntax(format!("The parser says: {}.", error.info()), at..at),
                })
            }
            None => Err(syntax("It ends early.", 0..0)),
        }
    }

    fn refuse(&mut self, cause: &'static str, bytes: Range<usize>) {
        self.unsupported.get_or_insert(unsupported(cause, bytes));
    }

    fn check_tag(&mut self, tag: Option<&Tag>, expected: &[&str], bytes: &Range<usize>) {
        if tag.is_some_and(|tag| !tag.core_suffix().is_some_and(|name| expected.contains(&name))) {
            self.refuse("The tag is not one of the core schema's, or does not fit its value.", bytes.clone());
        }
    }

    /// Records where a child is written and returns its pointer, if it is wanted.
    fn mark(&mut self, parent: Option<&str>, name: impl ToString, bytes: &Range<usize>) -> Option<String> {
        let pointer = self.wanted.take(&pointer_to(parent?, &name.to_string()))?;
        self.spans.insert(pointer.clone(), bytes.clone());
        Some(pointer)
    }

    /// Recursion is bounded by the parser's own nesting limits.
    fn node(
        &mut self,
        event: Event<'a>,
        bytes: Range<usize>,
        depth: usize,
        pointer: Option<&str>,
    ) -> Result<Value, Fault> {
        if depth > self.max_depth && matches!(event, Event::SequenceStart { .. } | Event::MappingStart { .. }) {
            return Err(unsupported(TOO_DEEP, bytes));
        }
        match event {
            Event::Scalar { value, style, tag, .. } => Ok(self.scalar(value, style, tag.as_deref(), bytes)),
            Event::SequenceStart { tag, .. } => {
                self.check_tag(tag.as_deref(), &["seq"], &bytes);
                self.sequence(depth, pointer).map(Value::Array)
            }
            Event::MappingStart { tag, .. } => {
                self.check_tag(tag.as_deref(), &["map"], &bytes);
                self.mapping(depth, pointer).map(Value::Object)
            }
            _ => {
                self.refuse("Aliases are not supported.", bytes);
                Ok(Value::Null)
            }
        }
    }

    fn sequence(&mut self, depth: usize, pointer: Option<&str>) -> Result<Vec<Value>, Fault> {
        let mut items = Vec::new();
        loop {
            let (event, bytes) = self.next()?;
            if matches!(event, Event::SequenceEnd { .. }) {
                return Ok(items);
            }
            let pointer = self.mark(pointer, items.len(), &bytes);
            items.push(self.node(event, bytes, depth + 1, pointer.as_deref())?);
        }
    }

    fn mapping(&mut self, depth: usize, pointer: Option<&str>) -> Result<Mapping, Fault> {
        // Room for a record's usual fields. Giving it to every mapping would let a file of `{}` take 300 times its size.
        let mut entries = Mapping::with_capacity(if depth <= 2 { 7 } else { 0 });
        loop {
            let (key, key_bytes) = match self.next()? {
                (Event::MappingEnd { .. }, _) => return Ok(entries),
                (Event::Scalar { value, tag, .. }, bytes) => {
                    self.check_tag(tag.as_deref(), &["str", "int", "float", "bool", "null"], &bytes);
                    (if bytes.is_empty() { String::new() } else { value.into_owned() }, bytes)
                }
                (_, bytes) => return Err(syntax("A key must be plain text.", bytes)),
            };
            let pointer = self.mark(pointer, &key, &key_bytes);
            let (event, bytes) = self.next()?;
            let value = self.node(event, bytes, depth + 1, pointer.as_deref())?;
            if entries.insert(key, value).is_some() {
                return Err(syntax("A key is repeated.", key_bytes));
            }
        }
    }

    fn scalar(&mut self, text: Cow<'a, str>, style: ScalarStyle, tag: Option<&Tag>, bytes: Range<usize>) -> Value {
        let is_plain = matches!(style, ScalarStyle::Plain { .. });
        if tag.map_or(!is_plain, |tag| tag.core_suffix() == Some("str")) {
            // An omitted value arrives as `~` with nothing written.
            return Value::String(if is_plain && bytes.is_empty() { String::new() } else { text.into_owned() });
        }
        let value = match scalar::resolve(&text) {
            Ok(typed) => typed.unwrap_or_else(|| Value::String(text.into_owned())),
            Err(cause) => {
                self.refuse(cause, bytes.clone());
                Value::Null
            }
        };
        let fitting: &[&str] = match &value {
            Value::Null => &["null"],
            Value::Bool(_) => &["bool"],
            Value::Number(number) if number.is_i64() => &["int", "float"],
            Value::Number(_) => &["float"],
            _ => &[],
        };
        self.check_tag(tag, fitting, &bytes);
        value
    }
}

pub(super) fn byte_range(span: Span) -> Range<usize> {
    span.start.byte_offset().unwrap_or_default()..span.end.byte_offset().unwrap_or_default()
}

fn syntax(cause: impl Into<Cow<'static, str>>, bytes: Range<usize>) -> Fault {
    Fault { code: DiagnosticCode::YamlSyntax, cause: cause.into(), bytes }
}

fn unsupported(cause: &'static str, bytes: Range<usize>) -> Fault {
    Fault { code: DiagnosticCode::YamlUnsupported, cause: cause.into(), bytes }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use DiagnosticCode::*;

    #[test]
    fn scalars_follow_the_core_schema() {
        let text = "a: yes\nb: 1_000\nc: 2031-04-11\nd: 017\ne: 0x1F\nf: 0o17\ng: 0.1\nh: 1.0\ni:\n1: !!str 2\n<<: &x 1e3\nj: !!str\nk: -inf";
        let expected = json!({"a": "yes", "b": "1_000", "c": "2031-04-11", "d": 17, "e": 31, "f": 15, "g": 0.1, "h": 1,
            "i": null, "1": "2", "<<": 1000, "j": "", "k": "-inf"});
        assert_eq!(Value::Object(parse(text, 64).unwrap()), expected);
    }

    #[test]
    fn each_refusal_has_its_code() {
        let nested = |depth| format!("a: {}{}", "[".repeat(depth), "]".repeat(depth));
        assert!(parse(&nested(63), 64).is_ok());
        let cases = [
            (
                YamlSyntax,
                vec!["a: b: c", "a: 1\na: 2", "1: a\n'1': b", "[a]: b", "a: 1\n---\nb: 2", "a: *x\nb: [", "a:\n\tb: 1"],
            ),
            (YamlRoot, vec!["", "# only\n", "- a", "text", "- !x a"]),
            (
                YamlUnsupported,
                vec!["a: &x 1\nb: *x", "a: !x 1", "a: ! 1", "a: !!binary AA==", "a: !!int x", "a: .inf", "a: .nan"],
            ),
            (
                YamlUnsupported,
                vec!["a: 9007199254740992", "a: 9007199254740990.9", "a: 1e999", "a: 1e-999", "%YAML 1.1\n---\na: 1"],
            ),
        ];
        for (code, texts) in cases {
            texts.iter().for_each(|text| assert_eq!(parse(text, 64).unwrap_err().code, code, "{text}"));
        }
        for depth in [64, 100_000] {
            assert_eq!(parse(&nested(depth), 64).unwrap_err().code, YamlUnsupported);
        }
    }
}
