//! How a source file uses a name. It knows no language, only what definitions look like in most.

use memchr::{memmem, memrchr};

use crate::format::anchor::Name;
use crate::format::code_words::is_in_word;

const DEFINING: [&str; 16] = [
    "fn",
    "function",
    "def",
    "func",
    "fun",
    "sub",
    "class",
    "struct",
    "enum",
    "union",
    "trait",
    "interface",
    "type",
    "record",
    "#define",
    "macro_rules!",
];
const DECLARING: [&str; 5] = ["const", "let", "var", "val", "static"];
/// These start a line that calls a function.
const CALLING: [&str; 12] =
    ["if", "else", "for", "while", "switch", "match", "return", "await", "new", "throw", "yield", "with"];
/// A longer line was not written by a person.
const MAX_LINE_BYTES: usize = 400;

/// The later says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Usage {
    Absent,
    Mention,
    /// A call over several lines, or a method's signature that was wrapped.
    Unclear,
    Variable,
    Definition,
}

impl Usage {
    /// The most that any place in `source` says. Blanks in `name` stand for any blanks, line ends included.
    pub(super) fn of(name: &str, source: &[u8]) -> Self {
        let mut usage = Self::Absent;
        for (start, end) in places(name, source) {
            usage = usage.max(Self::at(source, start, end));
            if usage == Self::Definition {
                break;
            }
        }
        usage
    }

    fn at(source: &[u8], start: usize, end: usize) -> Self {
        let (before, after) = (&source[start.saturating_sub(MAX_LINE_BYTES)..start], &source[end..]);
        let before = String::from_utf8_lossy(&before[memrchr(b'\n', before).map_or(0, |at| at + 1)..]);
        let after = after[..after.len().min(MAX_LINE_BYTES)].split(|&byte| byte == b'\n').next().unwrap_or_default();
        let (before, after) = (before.trim_start(), after.trim_ascii_end());
        let mut words = before.split([' ', '\t', '*']).filter(|word| !word.is_empty());
        let is_aside = ["//", "/*", "* ", "# ", "import "].iter().any(|start| before.starts_with(start));
        // Before a method there are only its types and modifiers, or Go's receiver.
        let may_be_method = after.starts_with(b"(")
            && !words.clone().any(|word| CALLING.contains(&word))
            && (before.starts_with("func (")
                || before.bytes().all(|byte| is_in_word(byte) || b" \t*&<>[]#:".contains(&byte)))
            && !before.ends_with("::");
        match words.next_back().filter(|_| before.ends_with([' ', '\t', '*'])).unwrap_or_default() {
            _ if is_aside => Self::Mention,
            word if DEFINING.contains(&word) => Self::Definition,
            word if DECLARING.contains(&word) => Self::Variable,
            _ if may_be_method && opens_body(after) => Self::Definition,
            _ if may_be_method && !after.ends_with(b";") && !is_closed(after) => Self::Unclear,
            _ => Self::Mention,
        }
    }
}

fn is_closed(line: &[u8]) -> bool {
    let count = |sign| line.iter().filter(|&&byte| byte == sign).count();
    count(b'(') <= count(b')')
}

fn opens_body(line: &[u8]) -> bool {
    line.ends_with(b"{") && is_closed(line)
}

/// Where `name` stands, and is not part of a longer one.
fn places<'a>(name: &'a str, source: &'a [u8]) -> impl Iterator<Item = (usize, usize)> + 'a {
    let first = name.split_ascii_whitespace().next().unwrap_or(name);
    let goes_on = move |own: Option<u8>, next: Option<&u8>| {
        own.is_some_and(is_in_word)
            && next.is_some_and(|&next| is_in_word(next) || (next == b'-' && name.starts_with('-')))
    };
    memmem::find_iter(source, first).filter_map(move |start| {
        let mut pieces = name.split_ascii_whitespace();
        let rest =
            pieces.try_fold(&source[start..], |rest, piece| rest.trim_ascii_start().strip_prefix(piece.as_bytes()))?;
        let is_part =
            goes_on(name.bytes().next(), source[..start].last()) || goes_on(name.bytes().last(), rest.first());
        (!is_part).then_some((start, source.len() - rest.len()))
    })
}

impl Name {
    /// Whether `source` has it as the note's file did.
    pub(super) fn is_in(&self, source: &[u8]) -> bool {
        match self.is_defined {
            true => Usage::of(&self.text, source) >= Usage::Unclear,
            false => places(&self.text, source).next().is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Usage::{self, *};

    #[test]
    fn a_definition_is_told_from_a_use_in_common_languages() {
        for (source, usage) in [
            ("pub(crate) fn total<T>(a: T) {", Definition),
            ("export function* total() {\r\n", Definition),
            ("    def total(self):", Definition),
            ("func (c *Cart) total(n int) error {", Definition),
            ("  async total(a: number): Promise<void> {\r\n", Definition),
            ("static char *total(int a) {", Definition),
            ("export const total = () => 1;", Variable),
            ("  async total(\n    a,\n  ) {", Unclear),
            ("  if total(a) {", Mention),
            ("  total(a, () => {\n});", Unclear),
            ("  cart.total(a);\n  total(b)\n", Mention),
            ("// The function total is gone", Mention),
            ("import { type total } from './a';", Mention),
            ("fn subtotal() {} fn total_of() {} fn Total() {}", Absent),
        ] {
            assert_eq!(Usage::of("total", source.as_bytes()), usage, "{source}");
        }
    }

    #[test]
    fn a_span_may_be_wrapped_and_a_flag_must_be_whole() {
        assert_eq!(Usage::of("MAX = 3", b"x(MAX =\r\n  3)"), Mention);
        assert_eq!(Usage::of("MAX = 3", b"x(MAX = 30)"), Absent);
        assert_eq!(Usage::of("--dry", b"'--dry-run'"), Absent);
    }
}
