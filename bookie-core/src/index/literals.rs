//! What is lost when text is split into words: the signs in a name, and the capitals of an abbreviation.
//!
//! These terms come on top of the words, so `@acme/charts` finds "Acme sent charts" too, but second.

use super::english;

/// Sets these terms apart from words.
const MARK: char = '=';
const MAX_BYTES: usize = 96;

/// Calls `emit` with a term for each `a/b`, `a::b`, `a:b`, `@a`, `$a`, `#a`, `.a` and `--a`, and for each stop word that is
/// written as an abbreviation, such as `IT`.
pub(crate) fn scan(text: &str, mut emit: impl FnMut(String)) {
    // Not `any`: without an early exit, many bytes are compared at once.
    let may_have_one = |line: &&str| {
        let pairs = line.bytes().zip(line.as_bytes().get(1..).unwrap_or_default());
        pairs.fold(false, |has_one, (byte, &next)| {
            let is_sign =
                (byte == b'/') | (byte == b':') | (byte == b'@') | (byte == b'$') | (byte == b'#') | (byte == b'.');
            let is_flag = (byte == b'-') & (next == b'-');
            has_one | (is_sign & (next > b' ')) | is_flag | (byte.is_ascii_uppercase() & next.is_ascii_uppercase())
        })
    };
    text.split('\n').filter(may_have_one).for_each(|line| scan_line(line, &mut emit));
}

fn scan_line(text: &str, mut emit: impl FnMut(String)) {
    let bytes = text.as_bytes();
    let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
    let (mut at, mut before) = (0, None);
    while let Some(skipped) = bytes[at..].iter().position(u8::is_ascii_alphanumeric) {
        let (gap, start) = (&text[at..at + skipped], at + skipped);
        let run = bytes[start..].iter().take_while(|&&byte| is_in_name(byte)).count();
        let name = text[start..start + run].trim_end_matches(['-', '.']);
        at = start + name.len();
        let from = match (gap, before.replace(start)) {
            ("/" | "::" | ":", Some(before)) => Some(before),
            (" ", _) => None,
            (_, before) => sigil(gap, before.is_none()).map(|sigil| start - sigil.len()),
        };
        if let Some(literal) = from.map(|from| &text[from..at]).filter(|literal| literal.len() <= MAX_BYTES) {
            emit(format!("{MARK}{}", literal.to_ascii_lowercase()));
        }
        let is_capitals = matches!(name.len(), 2 | 3) && name.bytes().all(|byte| byte.is_ascii_uppercase());
        if is_capitals && english::term(&name.to_ascii_lowercase()).is_none() {
            emit(format!("{MARK}{name}"));
        }
    }
}

/// The sign at the end of `gap`, if it starts the name after it and does not follow a word.
fn sigil(gap: &str, is_first: bool) -> Option<&'static str> {
    ["--", "@", "$", "#", "."].into_iter().find(|sigil| {
        let rest = gap.strip_suffix(sigil);
        rest.is_some_and(|rest| {
            rest.ends_with([' ', '\n', '\t', '`', '"', '\'', '(', '/']) || (is_first && rest.is_empty())
        })
    })
}

pub(crate) fn is_abbreviation(term: &str) -> bool {
    term.strip_prefix(MARK).is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_uppercase()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn signs_and_capitals_become_terms() {
        for (text, expected) in [
            ("@acme/Charts is pinned.", "=@acme =acme/charts"),
            ("Run `db:reset --no-seed`, with $HOME in .env.local", "=db:reset =--no-seed =$home =.env.local"),
            ("See std::fs::read and src/main.rs.", "=std::fs =fs::read =src/main.rs"),
            ("The IT desk, the WHO office and the API", "=IT =WHO"),
            ("Plain words. Mail a@b.example -- or wait...then call: now, é.g", ""),
        ] {
            let mut terms = Vec::new();
            super::scan(text, |term| terms.push(term));
            assert_eq!(terms.join(" "), expected);
        }
    }
}
