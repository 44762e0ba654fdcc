//! Splits text into folded words. Notes and questions go through the same steps, so they meet.

use std::ops::Range;

use caseless::Caseless;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

pub(crate) use super::english::term;

const MAX_WORD_BYTES: usize = 64;

/// Chinese characters that work like stop words when they stand alone.
const HAN_PARTICLES: &str = "的了是在我你他她它们們这這那和与與也都就吗嗎呢吧啊个個什么麼哪怎谁誰有不一";

pub(crate) struct Word<'a> {
    pub text: &'a str,
    /// Where it was written.
    pub bytes: Range<usize>,
    /// One character of a longer run of unspaced script: perhaps a word, perhaps half of one.
    pub is_fragment: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    /// Of a script that does not put spaces between words.
    Unspaced,
    /// Belongs to the character before it.
    Mark,
    Other,
}

#[inline]
fn class(c: char) -> Class {
    match c {
        _ if c.is_ascii() => {
            if c.is_ascii_alphanumeric() {
                Class::Letter
            } else {
                Class::Other
            }
        }
        // Hangul vowels and finals, half-width voicing marks, the soft hyphen and the joiners.
        '\u{1160}'..='\u{11ff}' | '\u{ff9e}' | '\u{ff9f}' | '\u{ad}' | '\u{200c}' | '\u{200d}' => Class::Mark,
        _ if is_combining_mark(c) => Class::Mark,
        _ if !c.is_alphanumeric() => Class::Other,
        // Thai, Lao, Myanmar, Khmer and kana.
        '\u{e00}'..='\u{eff}'
        | '\u{1000}'..='\u{109f}'
        | '\u{1780}'..='\u{17ff}'
        | '\u{3005}'..='\u{31ff}'
        | '\u{ff66}'..='\u{ffdc}' => Class::Unspaced,
        _ if is_han(c) || is_hangul(c) => Class::Unspaced,
        _ => Class::Letter,
    }
}

fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

fn is_hangul(c: char) -> bool {
    matches!(c, '\u{1100}'..='\u{115f}' | '\u{ac00}'..='\u{d7a3}')
}

/// Appends `text` without its case, accents or compatibility forms.
pub(super) fn fold_into(out: &mut String, text: &str) {
    if text.is_ascii() {
        return out.extend(text.chars().map(|c| c.to_ascii_lowercase()));
    }
    // Latin, Greek and Cyrillic accents, Hebrew points, Arabic vowels, and invisible characters.
    let is_dropped = |c: &char| {
        matches!(c, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5c7}' | '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{670}')
            || matches!(c, '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}')
    };
    for c in text.nfkd().default_case_fold().filter(|c| !is_dropped(c)).nfc() {
        // Letters with no decomposition, as people type them on a plain keyboard.
        match c {
            'æ' => out.push_str("ae"),
            'œ' => out.push_str("oe"),
            'ø' => out.push('o'),
            'ł' => out.push('l'),
            'đ' => out.push('d'),
            'ı' => out.push('i'),
            _ => out.push(c),
        }
    }
}

/// Calls `emit` for each word of `text`, stop words included.
///
/// `getUserId`, `get_user_id` and `get-user-id` give their parts and `getuserid`; `main.rs` and `1.2.3` give their
/// parts and themselves. Unspaced scripts give overlapping pairs of characters.
pub(crate) fn scan(text: &str, emit: impl FnMut(Word)) {
    let mut scanner = Scanner { text, at: 0, folded: String::new(), emit };
    while let Some(c) = scanner.peek(0) {
        match class(c) {
            Class::Letter if scanner.plain_word() => {}
            Class::Letter => scanner.dotted_name(),
            Class::Unspaced => scanner.unspaced_run(),
            Class::Mark | Class::Other => scanner.at += c.len_utf8(),
        }
    }
}

/// Whether a pair of characters straddles a particle, and so is no word.
pub(crate) fn has_particle(term: &str) -> bool {
    term.contains(|c| HAN_PARTICLES.contains(c))
}

/// The folded words of `text`, unstemmed.
pub(crate) fn distinct(text: &str) -> foldhash::HashSet<String> {
    let mut found = foldhash::HashSet::default();
    scan(text, |word| found.extend([word.text.to_owned()]));
    found
}

struct Scanner<'a, F> {
    text: &'a str,
    at: usize,
    /// The current name or run. Its parts are slices of it.
    folded: String,
    emit: F,
}

/// A place in the text and the same place in the folded copy.
type Start = (usize, usize);

impl<F: FnMut(Word)> Scanner<'_, F> {
    #[inline]
    fn peek(&self, ahead: usize) -> Option<char> {
        self.text[self.at..].chars().nth(ahead)
    }

    fn start(&self) -> Start {
        (self.at, self.folded.len())
    }

    fn emit_from(&mut self, (written, folded): Start, is_fragment: bool) {
        let text = &self.folded[folded..];
        let text = &text[..text.floor_char_boundary(MAX_WORD_BYTES)];
        if !text.is_empty() {
            (self.emit)(Word { text, bytes: written..self.at, is_fragment });
        }
    }

    /// Steps over one of `joiners` if a letter follows it.
    fn skip_joiner(&mut self, joiners: &[char]) -> bool {
        let joiner = self
            .peek(0)
            .filter(|c| joiners.contains(c) && self.peek(1).is_some_and(|next| class(next) == Class::Letter));
        self.at += joiner.map_or(0, char::len_utf8);
        joiner.is_some()
    }

    /// Takes a word of ASCII letters that stands by itself, as most do, without the steps that others need.
    fn plain_word(&mut self) -> bool {
        let rest = &self.text.as_bytes()[self.at..];
        let length = 1 + rest[1..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        let is_plain = rest[0].is_ascii_alphabetic()
            && matches!(rest[length..], [] | [b' ' | b'\n' | b',', ..] | [b'.', b' ' | b'\n', ..]);
        if is_plain {
            let start = self.at;
            self.at += length;
            if rest[0].is_ascii_lowercase() && length <= MAX_WORD_BYTES {
                (self.emit)(Word { text: &self.text[start..self.at], bytes: start..self.at, is_fragment: false });
            } else {
                self.folded.clear();
                self.folded.push_str(&self.text[start..self.at]);
                self.folded[..1].make_ascii_lowercase();
                self.emit_from((start, 0), false);
            }
            self.at += usize::from(rest.get(length) == Some(&b' '));
        }
        is_plain
    }

    fn dotted_name(&mut self) {
        self.folded.clear();
        let start = self.start();
        self.identifier();
        let first_end = self.at;
        while self.skip_joiner(&['.']) {
            self.folded.push('.');
            self.identifier();
        }
        if self.at > first_end {
            self.emit_from(start, false);
        }
    }

    fn identifier(&mut self) {
        let start = self.start();
        self.part();
        let first_end = self.at;
        while self.peek(0).is_some_and(|c| class(c) == Class::Letter) || self.skip_joiner(&['_', '-']) {
            self.part();
        }
        if self.at > first_end {
            self.emit_from(start, false);
        }
    }

    fn part(&mut self) {
        let start = self.start();
        self.letters();
        let ends_after = |scanner: &Self, ahead| scanner.peek(ahead).is_none_or(|c| class(c) != Class::Letter);
        let elides = matches!(&self.folded[start.1..], "l" | "d" | "qu" | "j" | "n" | "dell" | "all");
        if matches!(self.peek(0), Some('\'' | '’')) && !elides {
            // The possessive goes; any other contraction is one word.
            let is_possessive = matches!(self.peek(1), Some('s' | 'S')) && ends_after(self, 2);
            if self.skip_joiner(&['\'', '’']) {
                if is_possessive { self.at += 1 } else { self.letters() }
            }
        }
        // `C++` and `C#` are not `C`.
        if self.folded.len() == start.1 + 1
            && let Some(sign) = ["++", "#"].into_iter().find(|sign| self.text[self.at..].starts_with(sign))
        {
            self.folded.push_str(sign);
            self.at += sign.len();
        }
        self.emit_from(start, false);
        // `python3` is also `python`.
        let name = self.folded[start.1..].trim_end_matches(|c: char| c.is_ascii_digit());
        if (3..self.folded.len() - start.1).contains(&name.len())
            && name.len() <= MAX_WORD_BYTES
            && !name.contains(|c: char| c.is_ascii_digit())
        {
            (self.emit)(Word { text: name, bytes: start.0..self.at, is_fragment: false });
        }
    }

    /// Takes letters and digits up to a change of case that starts a new part.
    fn letters(&mut self) {
        let rest = &self.text[self.at..];
        let mut previous = ' ';
        let end = rest.char_indices().find(|&(at, c)| {
            let starts_part = at > 0 && c.is_uppercase() && {
                // `HTTPServer` splits before its `S`; `URLs` does not split.
                let mut following = rest[at..].chars().skip(1).take(2);
                previous.is_lowercase()
                    || (following.next().is_some_and(char::is_lowercase)
                        && following.next().is_some_and(char::is_lowercase))
            };
            let class = class(c);
            if class != Class::Mark {
                previous = c;
            }
            starts_part || !matches!(class, Class::Letter | Class::Mark)
        });
        let end = end.map_or(rest.len(), |(at, _)| at);
        fold_into(&mut self.folded, &rest[..end]);
        self.at += end;
    }

    fn unspaced_run(&mut self) {
        self.folded.clear();
        let mut previous: Option<Start> = None;
        let mut length = 0;
        let run_length = self.text[self.at..]
            .chars()
            .map(class)
            .filter(|&class| class != Class::Mark)
            .take(3)
            .take_while(|&class| class == Class::Unspaced)
            .count();
        while let Some(c) = self.peek(0).filter(|&c| class(c) == Class::Unspaced) {
            let start = self.start();
            self.at += c.len_utf8();
            while let Some(mark) = self.peek(0).filter(|&c| class(c) == Class::Mark) {
                self.at += mark.len_utf8();
            }
            fold_into(&mut self.folded, &self.text[start.0..self.at]);
            // Many Chinese words are one character, and a Korean one may be all that precedes its particle.
            let may_stand_alone = run_length == 1 || is_han(c) || (is_hangul(c) && length == 0);
            if may_stand_alone && !HAN_PARTICLES.contains(c) {
                self.emit_from(start, run_length > 1);
            }
            if let Some(previous) = previous.replace(start) {
                self.emit_from(previous, false);
            }
            length += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> String {
        let mut terms = Vec::new();
        scan(text, |word| terms.extend(term(word.text).map(String::from)));
        terms.join(" ")
    }

    #[test]
    fn text_becomes_terms() {
        for (text, expected) in [
            ("What workshop themes did I choose?", "workshop theme choos"),
            ("We chose the owl's maps, didn’t we", "choos owl map"),
            ("getUserId get_user_id", "get user id getuserid get user id getuserid"),
            ("C++ C# python3 a1b2", "c++ c# python3 python a1b2"),
            ("HTTPServer URLs", "http server httpserver url"),
            ("src/main.rs QA-731 v1.2", "src main rs main.rs qa 731 qa731 v1 2 v1.2"),
            ("Café CAFE\u{301} Straße Łódź ＡＢＣ l'atelier", "cafe cafe strass lodz abc l ateli"),
            ("Git的部署", "git 部 的部 署 部署"),
            ("지도를 ｶﾞｲﾄﾞ", "지 지도 도를 ガイ イド"),
            ("แผนที่", "แผ ผน นที่"),
            ("ΟΔΌΣ οδός", "οδοσ οδοσ"),
        ] {
            assert_eq!(terms(text), expected);
        }
    }
}
