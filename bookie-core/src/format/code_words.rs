//! What in a text may be a path or a name from the code.

use std::cmp::Ordering;

use super::anchor::{MAX_NAME_BYTES, MAX_PATH_BYTES};
use super::grammar::is_among;

const MIN_NAME_BYTES: usize = 3;
const MAX_EXTENSION_BYTES: usize = 10;
const QUOTES: [(char, char); 3] = [('`', '`'), ('"', '"'), ('“', '”')];
/// Files that people name in a sentence, and that have no extension to give them away.
const PLAIN_FILES: [&str; 6] = ["Makefile", "Dockerfile", "Gemfile", "Rakefile", "Justfile", "Jenkinsfile"];

/// Each word that has a `/` or an extension, without the quotes, line number or full stop around it.
pub(crate) fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "`'\"“”‘’<>,;!?*|—，。、：（）「」".contains(c));
    let words =
        words.filter(|word| word.len() <= MAX_PATH_BYTES && !word.contains("://")).flat_map(|word| word.split("]("));
    words.filter_map(|word| {
        let word = without_brackets(word.split([':', '#']).next()?.trim_end_matches('.')).trim_end_matches('.');
        let word = without_prose(word);
        let word = word.strip_prefix('@').filter(|_| has_extension(word)).unwrap_or(word).trim_start_matches("./");
        let is_path = word.contains(['/', '\\']) || has_extension(word) || PLAIN_FILES.contains(&word);
        (is_path && word.contains(char::is_alphabetic)).then_some(word)
    })
}

/// Those that belong to the path stay, as in `(shop)/[id].tsx`.
fn without_brackets(mut word: &str) -> &str {
    for (open, close) in [('(', ')'), ('[', ']')] {
        let surplus = word.matches(open).count().cmp(&word.matches(close).count());
        let wrapped = || word.strip_prefix(open)?.strip_suffix(close).filter(|inside| !inside.contains(close));
        word = match surplus {
            Ordering::Greater => {
                word.rsplit_once(open).filter(|_| !word.starts_with(open)).map_or(&word[1..], |it| it.1)
            }
            Ordering::Less => word.trim_end_matches(close),
            Ordering::Equal => wrapped().unwrap_or(word),
        };
    }
    word
}

/// Chinese and Japanese put no blank around a file's name. They may also be the name.
fn without_prose(word: &str) -> &str {
    let is_prose = |c: char| c >= '\u{2e80}';
    let after_extension = word
        .char_indices()
        .map(|(at, _)| at)
        .find(|&at| word[at..].starts_with(is_prose) && has_extension(&word[..at]));
    let word = after_extension.map_or(word, |end| &word[..end]);
    Some(word.trim_start_matches(is_prose))
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_alphanumeric()))
        .unwrap_or(word)
}

fn has_extension(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.len() <= MAX_EXTENSION_BYTES
            && extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && extension.bytes().all(is_in_word)
            && !is_among(word, "e.g i.e a.m p.m")
    })
}

/// Cheap enough to ask of every record that is indexed.
pub(crate) fn names_a_path(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_sign = |&at: &usize| bytes[at] != b'.' || bytes.get(at + 1).is_some_and(u8::is_ascii_alphabetic);
    let mut signs = memchr::memchr3_iter(b'.', b'/', b'\\', bytes).filter(is_sign);
    // Only the words with a sign of one are looked at, since every record that is indexed comes through here.
    let has_path = |mut signs: &mut dyn Iterator<Item = usize>| {
        let mut end = 0;
        (&mut signs).any(|at| {
            if at < end {
                return false;
            }
            let start = bytes[..at].iter().rposition(u8::is_ascii_whitespace).map_or(0, |blank| blank + 1);
            end = bytes[at..].iter().position(u8::is_ascii_whitespace).map_or(bytes.len(), |blank| at + blank);
            paths_in(&text[start..end]).next().is_some()
        })
    };
    has_path(&mut signs) || has_path(&mut text.match_indices("file").map(|(at, _)| at))
}

pub(crate) fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// How sure it is that a piece of text means something in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shape {
    /// It is quoted, or no word of a language: `round_half`, `roundHalf`, `round()`, `--dry-run`.
    Code,
    /// It may as well be prose.
    Word,
}

/// Every name that the text may hold, once, the surest first.
pub(crate) fn names_in(text: &str) -> Vec<(&str, Shape)> {
    let mut names: Vec<(&str, Shape)> = text.lines().flat_map(quoted_spans).map(|span| (span, Shape::Code)).collect();
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(start) = bytes[at..].iter().position(|&byte| is_in_word(byte)).map(|skipped| at + skipped) {
        let before = &text[..start];
        let is_flag = before.strip_suffix("--").is_some_and(|rest| !rest.bytes().next_back().is_some_and(is_in_word));
        at = start + bytes[start..].iter().take_while(|&&byte| is_in_word(byte) || (is_flag && byte == b'-')).count();
        let (word, after) = (&text[start..at], &text[at..]);
        let is_code = word.contains('_')
            || word.as_bytes().windows(2).any(|pair| !pair[0].is_ascii_uppercase() && pair[1].is_ascii_uppercase())
            || (after.starts_with('(') && !after.starts_with("(s)"))
            || after.starts_with("::")
            || before.ends_with("::");
        names.push(match () {
            () if is_flag => (text[start - "--".len()..at].trim_end_matches('-'), Shape::Code),
            () => (word, if is_code { Shape::Code } else { Shape::Word }),
        });
    }
    names.sort_by_key(|&(_, shape)| shape);
    let mut seen = foldhash::HashSet::default();
    names.retain(|&(name, shape)| {
        let shortest = if shape == Shape::Code { MIN_NAME_BYTES - 1 } else { MIN_NAME_BYTES };
        (shortest..=MAX_NAME_BYTES).contains(&name.len()) && name.contains(char::is_alphabetic) && seen.insert(name)
    });
    names
}

pub(crate) fn quoted_spans(line: &str) -> impl Iterator<Item = &str> {
    QUOTES.into_iter().flat_map(move |(open, close)| {
        let mut rest = line;
        std::iter::from_fn(move || {
            let (span, after) = rest.split_once(open)?.1.split_once(close)?;
            rest = after;
            // The call's name counts by itself.
            Some(span.trim().trim_end_matches("()"))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_lose_what_surrounds_them() {
        for (text, expected) in [
            ("See `src/a.ts:40`, (b.rs) and ./docs/.", "src/a.ts b.rs docs/"),
            ("Edit @src/a.ts#L3 or [it](app/(shop)/[id]/page.tsx).", "src/a.ts app/(shop)/[id]/page.tsx"),
            ("The Makefile reads .env and src\\b.cs's list", "Makefile .env src\\b.cs"),
            ("(auth)/login.tsx, [id].tsx (in app/[slug]) and a.ts—really", "(auth)/login.tsx [id].tsx app/[slug] a.ts"),
            ("在billing.ts里 文档/说明.md中 open(b.py)", "billing.ts 文档/说明.md"),
            ("Version 1.2, e.g. on 3/4 at https://a.example/b.html. Done...", ""),
        ] {
            assert_eq!(paths_in(text).collect::<Vec<_>>().join(" "), expected);
            assert_eq!(names_a_path(text), !expected.is_empty());
        }
    }

    #[test]
    fn names_are_told_from_prose() {
        let names =
            names_in("Run `MAX = 3` and “Not paid” by --dry-run: toCents, to_int, round(x), A1::b2, file(s) re--do");
        let code = names.iter().filter(|(_, shape)| *shape == Shape::Code).map(|(name, _)| *name);
        assert_eq!(code.collect::<Vec<_>>().join("|"), "MAX = 3|Not paid|--dry-run|toCents|to_int|round|A1|b2");
    }
}
