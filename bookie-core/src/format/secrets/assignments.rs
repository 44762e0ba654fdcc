//! Credentials that only their label gives away, such as a password after `password:`.
//!
//! Engineers write `token:` and `secret =` all day, so the vaguer the label, the more the value must look like a
//! credential and not like a count, a name, a reference to where the credential is kept, or the start of a sentence.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use regex::bytes::{Regex, RegexBuilder};

use super::values::{self, has_digit, is_among};
use super::{Secret, defaults};

pub(super) const KIND: &str = "a password or key after its label";
const MAX_LABEL_BYTES: usize = 64;
const MAX_VALUE_BYTES: usize = 512;
/// The start of a value shows what it is, and reading no further keeps a text full of labels quick.
const JUDGED_BYTES: usize = 96;
/// No match of [`LABEL`] is longer.
const MAX_MATCH_BYTES: usize = 320;
/// How much text one finding can depend on.
pub(super) const REACH: usize = MAX_LABEL_BYTES + MAX_MATCH_BYTES + MAX_VALUE_BYTES;

/// Every label that may name a credential has one of these.
const STEMS: [&str; 10] = ["pass", "pwd", "secret", "token", "credential", "bearer", "key", "url", "string", "auth"];
static HAS_STEM: LazyLock<AhoCorasick> =
    LazyLock::new(|| AhoCorasick::builder().ascii_case_insensitive(true).build(STEMS).expect("ten short words fit"));

/// The end of a label that may name a credential, up to where its value starts.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let name = format!("(?:{})[a-z0-9_.-]{{0,40}}", STEMS.join("|"));
    let closing = r#"[\\"'`*\]]{0,4}(?: ?\([^()\n]{0,40}\))?\*{0,2}"#;
    let annotation = r"(?:: ?&?(?:str|string|secretstr|final) ?=)";
    let sign = format!(r"␣{{0,40}}(?:{annotation}|:=|=>|[:=]|\xEF\xBC\x9A)(?:\*\*␣)?(?:\r?\n␣)?␣{{0,40}}");
    let gap = r"(?:>|␣{1,40}(?:(?:is|was|to|\|)␣{1,8})?)";
    let pattern = format!("{name}{closing}(?:{sign}|{gap})").replace('␣', r"(?:[ \t]|\xC2\xA0)");
    RegexBuilder::new(&pattern).unicode(false).case_insensitive(true).build().expect("the label pattern is valid")
});

/// How surely a label announces a credential.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    /// `token_prod`, `APP_KEY`, `reset password`
    Mention,
    /// `token`, `credentials`
    Token,
    /// `secret`, `api_key`
    Secret,
    Password,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Written {
    Quoted,
    /// One word, with nothing after it in its clause.
    Alone,
    /// The first of several words.
    InSentence,
    /// With no `:` or `=` before it on its line, as in `--password …` and `the password is …`.
    Nearby,
}

impl Key {
    pub(super) fn classify(label: &str) -> Option<Self> {
        HAS_STEM.find(label)?;
        let mut words = String::with_capacity(label.len() + 4);
        let mut after_lower = false;
        for c in label.replace("1Password", "").chars() {
            if after_lower && c.is_ascii_uppercase() {
                words.push(' ');
            }
            after_lower = c.is_ascii_lowercase();
            words.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
        }
        let words: Vec<&str> = words.split_ascii_whitespace().collect();
        let ending_at = |at: usize| Self::ending_in(at.checked_sub(1).map_or("", |before| words[before]), words[at]);
        let last = words.len().checked_sub(1)?;
        let is_identifier = !label.contains(' ') || label.contains('_');
        ending_at(last).or_else(|| {
            let is_mention = match words[last] {
                "key" => last > 0 && is_identifier && !is_among(words[last - 1], OPEN_KEYS),
                "auth" | "pass" => true,
                word => !is_among(word, OPEN_FACTS) && (0..last).any(|at| ending_at(at).is_some()),
            };
            is_mention.then_some(Self::Mention)
        })
    }

    fn ending_in(before: &str, word: &str) -> Option<Self> {
        let ends = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
        Some(match (before, word) {
            ("page" | "next" | "continuation", "token") => return None,
            (_, "token") if is_among(before, OPEN_TOKENS) => Self::Mention,
            ("forgot" | "reset" | "change" | "show" | "hide", "password")
            | ("pull" | "existing", "secret" | "secrets")
            | ("encryption" | "signing" | "master" | "license", "key")
            | (_, "tokens") => Self::Mention,
            ("db" | "smtp" | "mail" | "admin" | "user" | "redis" | "mysql" | "ftp", "pass") => Self::Password,
            _ if ends(&["password", "passwd", "pwd", "passphrase"]) => Self::Password,
            ("the" | "my" | "his" | "her" | "our" | "their", "secret") => Self::Token,
            ("api" | "private" | "access" | "auth" | "secret", "key")
            | ("access" | "auth" | "api" | "bearer" | "session" | "refresh", "token")
            | (_, "accesstoken" | "authtoken" | "bearertoken" | "awssessiontoken") => Self::Secret,
            _ if ends(&["secret", "secretkey", "apikey", "accesskey", "privatekey"]) => Self::Secret,
            (_, "token" | "credential" | "credentials" | "bearer" | "passwords" | "secrets" | "apikeys")
            | (_, "awsaccesskeyid" | "databaseurl" | "connectionstring")
            | ("api", "keys")
            | ("database", "url")
            | ("connection", "string") => Self::Token,
            _ => return None,
        })
    }

    pub(super) fn holds_secret(self, value: &str, written: Written) -> bool {
        let value = value.trim();
        let value = &value[..value.floor_char_boundary(JUDGED_BYTES)];
        if self == Self::Mention || written == Written::Nearby {
            // A commit hash often follows a word such as `token` in a sentence.
            let is_hex = value.bytes().all(|byte| byte.is_ascii_hexdigit());
            let shortest = if self == Self::Mention || is_hex { 16 } else { 10 };
            return value.len() >= shortest && self.is_generated(value, written);
        }
        if self.is_generated(value, written) {
            return true;
        }
        let is_code = written != Written::Quoted && values::is_code(value);
        let is_exempt = [values::is_placeholder, values::is_stand_in, values::is_location, values::is_vocabulary];
        // People do choose `summer.2031` as a password.
        let is_name = self != Self::Password && values::is_name(value);
        !is_code && !is_name && self.is_chosen(value, written) && !is_exempt.iter().any(|rule| rule(value))
    }

    fn is_generated(self, value: &str, written: Written) -> bool {
        let is_scrambled = || values::is_scrambled(value) && (written == Written::Quoted || !values::is_code(value));
        (values::is_random(value) || self > Self::Token && is_scrambled())
            && !values::is_location(value)
            && !values::is_placeholder(value)
    }

    /// Whether a person could have made `value` up as this kind of credential.
    fn is_chosen(self, value: &str, written: Written) -> bool {
        let is_quoted = written == Written::Quoted;
        // Unspaced scripts put a whole sentence in one word.
        let is_whole = is_quoted || written == Written::Alone && value.is_ascii();
        let is_mixed = value.len() >= 6
            && value.is_ascii()
            && !value.contains([' ', '='])
            && (has_digit(value) || value.contains(['!', '@', '#', '$', '%', '^', '&', '*', '+']));
        // `password=new_password` passes a variable on, and "Password is required" is a message.
        let names_credential = || {
            let lowercase = value.to_lowercase();
            ["passw", "pw", "token", "secret", "key"].iter().any(|word| lowercase.contains(word))
        };
        let is_name = value.contains('_') || value.contains(char::is_uppercase) && !is_quoted;
        match self {
            Self::Password if value.bytes().all(|byte| byte.is_ascii_digit()) => value.len() >= 4,
            _ if values::is_quantity(value) => false,
            _ if !is_mixed && (is_name || value.contains(' ')) && names_credential() => false,
            Self::Password if values::is_compound(value) => {
                is_quoted || is_mixed || is_whole && value.split(['-', '_']).count() > 2
            }
            Self::Password => is_mixed || is_quoted || is_whole && value.len() >= 4,
            Self::Secret if values::is_compound(value) => is_mixed && is_whole,
            Self::Secret => is_mixed || is_quoted || is_whole && value.len() >= 8,
            Self::Token | Self::Mention => is_mixed && !values::is_compound(value),
        }
    }
}

/// Keys that unlock nothing, as in `cache_key`.
pub(super) const OPEN_KEYS: &str = "public pub publishable host cache primary foreign partition sort row object idempotency \
    dedupe dedup lookup routing issue project source external";
/// Tokens of a design, a parser or a language model.
const OPEN_TOKENS: &str =
    "design color colour theme css style spacing typography lexer parser unexpected eos bos pad stop";
/// What may be told about a credential, as in `token_id`.
const OPEN_FACTS: &str = "id address name hash digest sha fingerprint version commit path file url arn";

pub(super) fn may_match(text: &[u8]) -> bool {
    first_stem(text).is_some()
}

pub(super) fn find_all(text: &[u8]) -> impl Iterator<Item = Secret> {
    let mut from = first_stem(text);
    std::iter::from_fn(move || {
        loop {
            let found = from.and_then(|from| LABEL.find_at(text, from))?;
            let secret = secret_after(text, found);
            from = Some(secret.as_ref().map_or(found.end(), |secret| secret.bytes.end));
            if secret.is_some() {
                return secret;
            }
        }
    })
}

/// Most texts have no stem, and an exact search of a lower-case copy is many times quicker than [`LABEL`].
fn first_stem(text: &[u8]) -> Option<usize> {
    static LOWER_CASE: LazyLock<Regex> = LazyLock::new(|| Regex::new(&STEMS.join("|")).expect("words are a pattern"));
    match text.len() {
        ..64 => HAS_STEM.is_match(text).then_some(0),
        _ => Some(LOWER_CASE.find(&text.to_ascii_lowercase())?.start()),
    }
}

fn secret_after(text: &[u8], found: regex::bytes::Match) -> Option<Secret> {
    let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    let (name, joint) = found.as_bytes().split_at(found.as_bytes().iter().take_while(in_name).count());
    let is_assigned = joint.iter().any(|byte| b":=\xEF".contains(byte)) && !joint.contains(&b'\n');
    let rest = &text[found.end()..text.len().min(found.end() + MAX_VALUE_BYTES)];
    // Most labels are plain words in a sentence: a short word after one, or the end of one, settles it.
    let next_word = rest.iter().take(10).take_while(|byte| !byte.is_ascii_whitespace());
    if !is_assigned && (next_word.count() < 10 || name.ends_with(b".")) {
        return None;
    }

    let before = &text[found.start().saturating_sub(MAX_LABEL_BYTES)..found.start()];
    // One space is let through, for `api key`.
    let mut spaces = 0;
    let in_label = |byte: &&u8| {
        spaces += usize::from(**byte == b' ');
        spaces <= 1 && (byte.is_ascii_alphanumeric() || b" _-".contains(byte))
    };
    let label_start = found.start() - before.iter().rev().take_while(in_label).count();
    let key = Key::classify(&String::from_utf8_lossy(&text[label_start..found.start() + name.len()]))?;

    let (offset, value, written) = value_at(rest.utf8_chunks().next()?.valid())?;
    let start = found.end() + offset;
    let bytes = start..start + value.len();
    let is_secret = key.holds_secret(value, if is_assigned { written } else { Written::Nearby });
    (is_secret && !defaults::is_local_default(text, &bytes)).then_some(Secret { kind: KIND, bytes })
}

/// The value that `rest` starts with, and its offset.
fn value_at(rest: &str) -> Option<(usize, &str, Written)> {
    let line = rest.lines().next()?;
    // A quote may open a list, be escaped, or have a string prefix.
    let opened = line.strip_prefix(['[', '\\', 'b', 'r']).unwrap_or(line);
    if let Some(quote) = opened.chars().next().filter(|c| ['"', '\''].contains(c)) {
        let value = opened[1..].split(quote).next()?.trim_end_matches('\\');
        return Some((line.len() - opened.len() + 1, value, Written::Quoted));
    }
    match line.chars().next()? {
        // `==` and `::` compare and qualify.
        '=' | ':' => None,
        // Backticks hold code, and several words in them are a command.
        '`' => line[1..].split('`').next().filter(|code| !code.contains(' ')).map(|code| (1, code, Written::Alone)),
        _ => {
            let word = line.split(' ').next()?;
            let word = word.split(['\t', '，', '。']).next()?;
            let value = word.split("</").next()?.trim_end_matches(['.', ',', ';', ':', ')', '"', '\'', '`', '}']);
            let after = line[word.len()..].trim_start();
            let is_alone = value.len() < word.len() || !after.starts_with(char::is_alphanumeric);
            Some((0, value, if is_alone { Written::Alone } else { Written::InSentence }))
        }
    }
}
