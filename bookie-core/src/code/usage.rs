//! How a source file uses a name. It knows no language, only what definitions look like in most.

use memchr::{memmem, memrchr};

use crate::format::anchor::Name;
use crate::format::code_words::is_in_word;
use crate::format::grammar::is_among;

const DEFINING: &str =
    "fn function def func fun sub class struct enum union trait interface type record #define macro_rules!";
const DECLARING: &str = "const let var val static";
/// All that may stand before one of those, so that a sentence about "the function that" defines nothing.
const MODIFYING: &str = "pub pub(crate) pub(super) export default declare async unsafe extern \"C\" const static abstract \
    public private protected internal open final sealed override suspend inline data partial local typedef";
/// These start a line that calls a function.
const CALLING: &str = "if else for while switch match return await new throw yield with";
/// A longer line, or list of parameters, was not written by a person.
const REACH: usize = 1_000;

/// The later says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Usage {
    Absent,
    Mention,
    /// Such as a line of Go's `const (…)`, which looks like any assignment.
    Unclear,
    Variable,
    Definition,
}

impl Usage {
    /// The most that any place in `source` says. Blanks in `name` stand for any blanks, line ends included.
    pub(super) fn of(name: &str, source: &[u8]) -> Self {
        Self::up_to(Self::Definition, name, source)
    }

    fn up_to(enough: Self, name: &str, source: &[u8]) -> Self {
        let mut usage = Self::Absent;
        for (start, end) in places(name, source) {
            let before = &source[start.saturating_sub(REACH)..start];
            let before = String::from_utf8_lossy(&before[memrchr(b'\n', before).map_or(0, |at| at + 1)..]);
            let after = &source[end..source.len().min(end + REACH)];
            usage = usage.max(Self::between(before.trim_start_matches('\u{feff}'), after));
            if usage >= enough {
                break;
            }
        }
        usage
    }

    /// `before` is the start of the name's line.
    fn between(before: &str, after: &[u8]) -> Self {
        let mut words: Vec<&str> = before.split([' ', '\t', '*']).filter(|word| !word.is_empty()).collect();
        let rest = line_of(after);
        let is_assigned = rest.starts_with(b"=") && !rest.starts_with(b"==") && !rest.starts_with(b"=>");
        let is_typed = rest.starts_with(b":") && !rest.starts_with(b"::");
        let is_indented = before.starts_with([' ', '\t']);
        let is_method = is_signature(before, &words, after);
        let lead = words.iter().position(|word| !is_among(word, MODIFYING)).unwrap_or(words.len());
        let is_unpacked = words[..words.len().min(lead + 1)].iter().any(|word| is_among(word, DECLARING))
            && words.get(lead).into_iter().chain(words.get(lead + 1)).any(|word| word.starts_with(['{', '[', '(']))
            && !before.contains('=');
        let keyword = words.pop().filter(|_| before.ends_with([' ', '\t', '*']) && lead >= words.len());
        let looks_like_code = rest.is_empty() || rest.iter().any(|byte| b"(<{[:=;".contains(byte));
        match keyword.unwrap_or_default() {
            _ if before.trim_start().starts_with("* ") => Self::Mention,
            "#define" => Self::Definition,
            word if is_among(word, DEFINING) && looks_like_code => Self::Definition,
            _ if is_method => Self::Definition,
            // A function's own variable is not what a note is about, and any other function may have one of that name.
            "let" | "var" | "val" if is_indented => Self::Mention,
            word if is_among(word, DECLARING) && looks_like_code && is_indented => Self::Unclear,
            word if is_among(word, DECLARING) && looks_like_code => Self::Variable,
            _ if before.is_empty() && (is_assigned || (is_typed && rest.contains(&b'='))) => Self::Variable,
            _ if is_unpacked && !is_indented => Self::Unclear,
            _ if before.trim().is_empty() && (is_assigned || rest.first().is_some_and(u8::is_ascii_alphabetic)) => {
                Self::Unclear
            }
            _ => Self::Mention,
        }
    }
}

fn line_of(text: &[u8]) -> &[u8] {
    text.split(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii()
}

/// A function without a keyword has only types and modifiers before it, or Go's receiver, and a body after its parameters.
fn is_signature(before: &str, words: &[&str], after: &[u8]) -> bool {
    let is_head = before.bytes().all(|byte| is_in_word(byte) || b" \t*&<>[]#:".contains(&byte))
        && !words.iter().any(|word| is_among(word, CALLING))
        && !before.trim_start().starts_with("# ");
    let opens_body = |rest: &[u8]| {
        let line = line_of(rest);
        let may_be_result = line.first().is_some_and(|&byte| is_in_word(byte) || b":-*([".contains(&byte));
        rest.trim_ascii_start().starts_with(b"{") || (may_be_result && line.contains(&b'{'))
    };
    let after = after.trim_ascii_start();
    (is_head || before.starts_with("func ("))
        && past_pair(past_pair(after, b"<>").unwrap_or(after), b"()").is_some_and(opens_body)
}

/// What follows the brackets that `text` starts with.
fn past_pair<'a>(text: &'a [u8], &[open, close]: &[u8; 2]) -> Option<&'a [u8]> {
    let (inside, mut depth) = (text.strip_prefix(&[open])?, 1);
    let end = inside.iter().position(|&byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    })?;
    Some(&inside[end + 1..])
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
        let enough = if self.is_defined { Usage::Unclear } else { Usage::Mention };
        Usage::up_to(enough, &self.text, source) >= enough
    }
}

#[cfg(test)]
mod tests {
    use super::Usage::{self, *};

    #[test]
    fn a_definition_is_told_from_a_use_in_common_languages() {
        let definitions = [
            "pub(crate) const fn total<T>(a: T) {",
            "\u{feff}export function* total() {\r\n",
            "    def total(self):",
            "func (c *Cart) total(n int) (int, error) {",
            "  async total<T>(a: number): Promise<void> { // net\r\n",
            "  async total(\n    a = f(),\n  ) {",
            "  total() { return 1; }",
            "static char *total(int a)\n{",
            "int Cart::total() const {",
            "#define total 3",
        ];
        let variables = ["export const total = () => 1;", "total = 3", "total: int = 3"];
        let unclear =
            ["const (\n\ttotal = 5\n)", "type (\n\ttotal struct {", "const { a, total } = get();", "let [total] = a"];
        let mentions = [
            "  if total(a) {",
            "  total(a, () => {\n});",
            "  total({\n id: 1,\n })\n  if (a) {",
            "  total(a).then(() => {",
            "  cart.total(a);\n  total(b)\n",
            "const sum = total(a);",
            "    let total = 3;",
            "log(1); // the function total (gone)",
            " * function total() {",
            "Each record total: a type and an id.",
            "function total is the sum.",
            "import { type total } from './a';",
        ];
        let absent = ["fn subtotal() {} fn total_of() {} fn Total() {}"];
        let all: [(&[&str], _); 5] = [
            (&definitions, Definition),
            (&variables, Variable),
            (&unclear, Unclear),
            (&mentions, Mention),
            (&absent, Absent),
        ];
        for (sources, usage) in all {
            sources.iter().for_each(|source| assert_eq!(Usage::of("total", source.as_bytes()), usage, "{source}"));
        }
    }

    #[test]
    fn a_span_may_be_wrapped_and_a_flag_must_be_whole() {
        assert_eq!(Usage::of("MAX = 3", b"x(MAX =\r\n  3)"), Mention);
        assert_eq!(Usage::of("MAX = 3", b"x(MAX = 30)"), Absent);
        assert_eq!(Usage::of("--dry", b"'--dry-run'"), Absent);
    }
}
