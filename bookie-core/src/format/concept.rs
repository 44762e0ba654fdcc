//! A Markdown file with YAML frontmatter, kept byte for byte.

use std::ops::Range;

use serde_json::Value;

use super::diagnostic::{Diagnostic, DiagnosticCode};
use super::edit::{self, Edit};
use super::schema::Violation;
use super::secrets::{self, Secret};
use super::yaml::{self, Mapping};
use super::{limits, tidy, unseen};

const BOM: &str = "\u{feff}";

/// How a file is parsed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    /// Refuse a byte order mark and blanks after `---`, as the profile does, and take each field as it is written.
    pub strict: bool,
    pub max_bytes: usize,
    pub max_depth: usize,
}

impl Rules {
    pub(crate) const LENIENT: Self =
        Self { strict: false, max_bytes: limits::CONCEPT_BYTES, max_depth: limits::YAML_DEPTH };
}

#[derive(Clone, Debug)]
pub(crate) struct Concept {
    source: String,
    yaml: Range<usize>,
    body_start: usize,
    /// As it was meant, where a hand edit left the profile's form. See [`tidy`].
    pub frontmatter: Mapping,
    /// The fields as they are written and the edits that tidy them, when there are any.
    untidy: Option<Box<(Mapping, Vec<Edit>)>>,
}

impl Concept {
    /// Reports the first failure only. `file` is the name that a finding gets.
    pub(crate) fn parse(bytes: Vec<u8>, file: &str, rules: Rules) -> Result<Self, Box<Diagnostic>> {
        let source = markdown_text(bytes, file, rules.max_bytes)?;
        let (yaml, body_start) = envelope(&source, rules.strict).map_err(|code| envelope_fault(code, &source, file))?;
        match yaml::parse(&source[yaml.clone()], rules.max_depth) {
            Ok(frontmatter) => {
                let concept = Self { source, yaml, body_start, frontmatter, untidy: None };
                Ok(if rules.strict { concept } else { concept.tidied() })
            }
            Err(fault) => {
                let bytes = yaml.start + fault.bytes.start..yaml.start + fault.bytes.end;
                Err(Diagnostic::new(fault.code, file).because(fault.cause).at(&source, bytes).into())
            }
        }
    }

    fn tidied(mut self) -> Self {
        let edits = tidy::edits(&self);
        if !edits.is_empty() {
            let tidied = edit::applied(self.frontmatter.clone(), &edits);
            self.untidy = Some(Box::new((std::mem::replace(&mut self.frontmatter, tidied), edits)));
        }
        self
    }

    /// With each field as the file has it, for checks that hold to the profile.
    pub(crate) fn untidied(mut self) -> Self {
        if let Some(untidy) = self.untidy.take() {
            self.frontmatter = untidy.0;
        }
        self
    }

    /// The edits that would make the file say what `frontmatter` does.
    pub(crate) fn tidying(&self) -> &[Edit] {
        self.untidy.as_ref().map_or(&[], |untidy| &untidy.1)
    }

    /// What a strict parse would have refused.
    pub(crate) fn strict_fault(&self, file: &str) -> Option<Diagnostic> {
        let (opener, closer) = (&self.source[..self.yaml.start], &self.source[self.yaml.end..self.body_start]);
        if (opener, closer) == ("---\n", "---\n") {
            return None;
        }
        let code = match envelope(&self.source, true) {
            Ok((yaml, _)) if yaml == self.yaml => return None,
            Ok(_) => DiagnosticCode::FrontmatterClose,
            Err(code) => code,
        };
        Some(envelope_fault(code, &self.source, file))
    }

    /// The text of a new file.
    pub(crate) fn compose(frontmatter: &Mapping, body: &str) -> String {
        format!("---\n{}---\n{body}", yaml::emit(frontmatter))
    }

    /// The text of this file with other YAML, another body or both. The fence lines stay as they were written.
    pub(crate) fn recompose(&self, yaml: &str, body: Option<&str>) -> String {
        let closer = &self.source[self.yaml.end..self.body_start];
        let body = body.unwrap_or(self.body());
        let line_end = match (closer.ends_with('\n') || body.is_empty(), closer.ends_with('\r')) {
            (true, _) => "",
            (false, true) => "\n",
            (false, false) => self.line_end(),
        };
        [&self.source[..self.yaml.start], yaml, closer, line_end, body].concat()
    }

    fn line_end(&self) -> &'static str {
        if self.source[..self.yaml.start].ends_with("\r\n") { "\r\n" } else { "\n" }
    }

    pub(crate) fn source(&self) -> &str {
        &self.source
    }

    pub(crate) fn yaml(&self) -> &str {
        &self.source[self.yaml.clone()]
    }

    pub(crate) fn body(&self) -> &str {
        &self.source[self.body_start..]
    }

    pub(crate) fn body_start(&self) -> usize {
        self.body_start
    }

    /// The `bookie` mapping. A concept that has one is a record.
    pub(crate) fn bookie(&self) -> Option<&Mapping> {
        field(&self.frontmatter, "bookie")?.as_object()
    }

    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        field(&self.frontmatter, key)?.as_str()
    }

    pub(crate) fn bookie_value(&self, key: &str) -> Option<&Value> {
        field(self.bookie()?, key)
    }

    pub(crate) fn bookie_text(&self, key: &str) -> Option<&str> {
        self.bookie_value(key)?.as_str()
    }

    /// A secret anywhere in the file: comments, decoded values or body.
    pub(crate) fn secret(&self) -> Option<Secret> {
        let decoded =
            || secrets::find_in_mapping(&self.frontmatter).map(|kind| Secret { kind, bytes: self.yaml.clone() });
        secrets::find(&self.source).or_else(decoded)
    }

    /// Whether there is a secret in the file, or in its `path`.
    pub(crate) fn has_secret_at(&self, path: &str) -> bool {
        self.secret().or_else(|| secrets::find(path)).is_some()
    }

    /// Where the field at `pointer` is written.
    pub(crate) fn span_of(&self, pointer: &str) -> Option<Range<usize>> {
        yaml::spans(self.yaml(), [pointer])
            .remove(pointer)
            .map(|span| self.yaml.start + span.start..self.yaml.start + span.end)
    }

    /// Turns broken field rules into findings that point at their lines.
    pub(crate) fn locate(&self, violations: Vec<Violation>, file: &str) -> Vec<Diagnostic> {
        Violation::locate(violations, DiagnosticCode::ConceptSchema, file, &self.source, self.yaml.clone())
    }
}

/// Among the few keys of a record, looking at each is quicker than hashing one.
fn field<'a>(mapping: &'a Mapping, key: &str) -> Option<&'a Value> {
    if mapping.len() > 32 { mapping.get(key) } else { mapping.iter().find(|entry| entry.0 == key).map(|entry| entry.1) }
}

/// Checks the size and the encoding of any Markdown file.
pub(crate) fn markdown_text(bytes: Vec<u8>, file: &str, max_bytes: usize) -> Result<String, Box<Diagnostic>> {
    if bytes.len() > max_bytes {
        return Err(too_large(file, max_bytes).into());
    }
    String::from_utf8(bytes).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        let readable = String::from_utf8_lossy(&error.as_bytes()[..at]);
        Diagnostic::new(DiagnosticCode::ConceptUtf8, file).at(&readable, at..at).into()
    })
}

pub(crate) fn too_large(file: &str, max_bytes: usize) -> Diagnostic {
    Diagnostic::new(DiagnosticCode::ConceptSize, file).because(format!("The limit is {max_bytes} bytes."))
}

fn envelope_fault(code: DiagnosticCode, source: &str, file: &str) -> Diagnostic {
    let finding = Diagnostic::new(code, file);
    match envelope(source, false) {
        Ok(_) if source.starts_with(BOM) => {
            finding.because("A byte order mark comes first; save it as UTF-8 without one.").at(source, 0..0)
        }
        Ok((yaml, _)) => {
            let line = if code == DiagnosticCode::FrontmatterClose { yaml.end } else { 0 };
            finding.because("Blanks follow the three dashes.").at(source, line..line)
        }
        Err(DiagnosticCode::FrontmatterOpen) => {
            Diagnostic { detail: missed_opener(source).map(Into::into), ..finding }.at(source, 0..0)
        }
        Err(_) => finding.at(source, 0..0),
    }
}

/// Why a file that seems to open with three dashes does not.
fn missed_opener(source: &str) -> Option<&'static str> {
    let text = source.trim_start_matches(BOM);
    if text.starts_with("---\r") {
        Some("Its lines end in a carriage return alone; save it with LF or CRLF.")
    } else if text.starts_with(char::is_whitespace) && text.trim_start().starts_with("---") {
        Some("Blank space comes before the three dashes.")
    } else {
        unseen::near(text, 0).filter(|_| text.starts_with(['-', '\0']))
    }
}

/// The bytes of the YAML, and where the body starts.
fn envelope(source: &str, strict: bool) -> Result<(Range<usize>, usize), DiagnosticCode> {
    let is_fence = |line: &str| {
        let line = line.strip_suffix('\n').unwrap_or(line);
        let line = line.strip_suffix('\r').unwrap_or(line);
        line == "---" || (!strict && line.trim_end_matches([' ', '\t']) == "---")
    };
    let opener = source.split_inclusive('\n').next().unwrap_or_default();
    if !opener.ends_with('\n') || !is_fence(if strict { opener } else { opener.trim_start_matches(BOM) }) {
        return Err(DiagnosticCode::FrontmatterOpen);
    }
    for at in memchr::memmem::find_iter(source.as_bytes(), "\n---").map(|line_end| line_end + 1) {
        let line = source[at..].split_inclusive('\n').next().unwrap_or_default();
        if is_fence(line) {
            return Ok((opener.len()..at, at + line.len()));
        }
    }
    Err(DiagnosticCode::FrontmatterClose)
}

/// Text without what a copy from Windows or a pipe adds to it.
pub(crate) fn plain_text(text: &str) -> String {
    let lines = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').split('\n');
    lines.map(|line| line.trim_end_matches('\r')).collect::<Vec<_>>().join("\n")
}
