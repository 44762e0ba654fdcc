//! Credentials that only their label gives away, such as a password after `password:`.
//!
//! Engineers write `token:` and `secret =` all day, so the value must also look like a credential and not like a
//! count, a type, a reference to where the credential is kept, or the start of a sentence.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::Secret;

pub(super) const KIND: &str = "a password or key after its label";
const MAX_LABEL_BYTES: usize = 64;
const MAX_VALUE_BYTES: usize = 512;

/// The end of a label that may name a credential, up to where its value starts.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"((?:passw|passphrase|pwd|secret|token|credential|bearer|key|url|string)[a-z0-9_.-]{0,40})["'`*]{0,3}(?: ?\([^()\n]{0,40}\))?\*{0,2}[ \t]{0,8}(?::=|=>|[:=]|\xEF\xBC\x9A)(?:\*\*[ \t])?[ \t]*"#;
    RegexBuilder::new(pattern).unicode(false).case_insensitive(true).build().expect("the label pattern is valid")
});

/// How surely a label announces a credential.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    /// `token_prod`, `max_tokens`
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
}

impl Key {
    pub(super) fn classify(label: &str) -> Option<Self> {
        let mut words = String::with_capacity(label.len() + 4);
        let mut after_lower = false;
        for c in label.chars() {
            if after_lower && c.is_ascii_uppercase() {
                words.push(' ');
            }
            after_lower = c.is_ascii_lowercase();
            words.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
        }
        let words: Vec<&str> = words.split_ascii_whitespace().collect();
        let ending_at = |at: usize| match (at.checked_sub(1).map_or("", |before| words[before]), words[at]) {
            (_, "password" | "passwd" | "pwd" | "passphrase" | "pgpassword") => Some(Self::Password),
            (
                _,
                "secret" | "secretkey" | "apikey" | "accesskey" | "clientsecret" | "privatekey" | "awssecretaccesskey",
            )
            | ("api" | "private" | "access" | "auth" | "secret", "key")
            | ("access" | "auth" | "api" | "bearer" | "session" | "refresh", "token")
            | (_, "accesstoken" | "authtoken" | "bearertoken" | "awssessiontoken") => Some(Self::Secret),
            (
                _,
                "token" | "credential" | "credentials" | "bearer" | "passwords" | "secrets" | "apikeys"
                | "awsaccesskeyid",
            )
            | (_, "databaseurl" | "connectionstring")
            | ("api", "keys")
            | ("database", "url")
            | ("connection", "string") => Some(Self::Token),
            (_, "tokens") => Some(Self::Mention),
            _ => None,
        };
        let last = words.len().checked_sub(1)?;
        ending_at(last).or_else(|| (0..last).find_map(ending_at).map(|_| Self::Mention))
    }

    pub(super) fn holds_secret(self, value: &str, written: Written) -> bool {
        let value = value.trim();
        if is_placeholder(value) || is_reference(value) || is_vocabulary(value) {
            return false;
        }
        let length = value.chars().count();
        let has_digit = value.contains(|c: char| c.is_ascii_digit());
        let is_random = value.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| {
            run.len() >= 16 && run.contains(|c: char| c.is_ascii_digit()) && run.contains(char::is_alphabetic)
        });
        let is_mixed = length >= 6
            && value.is_ascii()
            && (has_digit || value.contains(['!', '@', '#', '$', '%', '^', '&', '*', '+']));
        // Unspaced scripts put a whole sentence in one word.
        let is_lone_word = written == Written::Alone && value.is_ascii();
        match self {
            _ if is_random => true,
            Self::Mention => false,
            Self::Password if value.bytes().all(|byte| byte.is_ascii_digit()) => length >= 4,
            _ if is_quantity(value) => false,
            _ if written == Written::Quoted || is_mixed => true,
            Self::Password => is_lone_word && length >= 4,
            Self::Secret => is_lone_word && length >= 8,
            Self::Token => is_lone_word && length >= 16,
        }
    }
}

pub(super) fn find_all(text: &[u8]) -> impl Iterator<Item = Secret> {
    LABEL.find_iter(text).filter_map(|found| {
        let label_end = LABEL.captures_at(text, found.start())?.get(1)?.end();
        let before = &text[found.start().saturating_sub(MAX_LABEL_BYTES)..found.start()];
        // One space is let through, for `api key`.
        let mut spaces = usize::from(before.last() != Some(&b' '));
        let in_label = |byte: &&u8| {
            spaces += usize::from(**byte == b' ');
            spaces <= 1 && (byte.is_ascii_alphanumeric() || b" _-".contains(byte))
        };
        let label_start = found.start() - before.iter().rev().take_while(in_label).count();
        let key = Key::classify(&String::from_utf8_lossy(&text[label_start..label_end]))?;

        let rest = &text[found.end()..text.len().min(found.end() + MAX_VALUE_BYTES)];
        let (offset, value, written) = value_at(rest.utf8_chunks().next()?.valid())?;
        let start = found.end() + offset;
        key.holds_secret(value, written).then_some(Secret { kind: KIND, bytes: start..start + value.len() })
    })
}

/// The value that `rest` starts with, and its offset.
fn value_at(rest: &str) -> Option<(usize, &str, Written)> {
    let line = rest.lines().next()?;
    match line.chars().next()? {
        // `==` and `::` compare and qualify.
        '=' | ':' => None,
        quote @ ('"' | '\'' | '`') => Some((1, line[1..].split(quote).next()?, Written::Quoted)),
        _ => {
            let word = line.split([' ', '\t', '，', '。']).next()?;
            let value = word.trim_end_matches(['.', ',', ';', ')', '"', '\'', '`', '}']);
            let after = line[word.len()..].trim_start();
            let is_alone = value.len() < word.len() || !after.starts_with(char::is_alphanumeric);
            Some((0, value, if is_alone { Written::Alone } else { Written::InSentence }))
        }
    }
}

pub(super) fn is_placeholder(value: &str) -> bool {
    const WORDS: &str = "redacted masked placeholder example sample changeme change-me not-a-secret notasecret dummy fake none null undefined";
    let value = value.trim();
    let is_variable = value.strip_prefix(['$', '%']).is_some_and(|name| {
        name.starts_with(['{', '('])
            || name.bytes().all(|byte| byte.is_ascii_uppercase() || b"_%0123456789".contains(&byte))
    });
    value.chars().all(|c| "*xX-.…•".contains(c))
        || is_variable
        || value.starts_with(['<', '[', '{'])
        || WORDS.split(' ').any(|word| value.eq_ignore_ascii_case(word))
        || value.to_ascii_lowercase().starts_with("your") && value[4..].starts_with(['-', '_', ' '])
}

/// Code or a location: it says where the credential is, not what it is.
fn is_reference(value: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let head = value.trim_start_matches(['&', '$']);
    let callee = head.split(['(', '[', '<']).next().unwrap_or_default();
    let is_code = (callee.len() < head.len()
        || callee.contains(['.', ':']) && !callee.contains(|c: char| c.is_ascii_digit()))
        && callee.replace("::", ".").split('.').all(is_name);
    let is_variable_name =
        value.contains('_') && value.bytes().all(|byte| byte.is_ascii_uppercase() || b"_0123456789".contains(&byte));
    // `password=password` passes a variable on.
    let is_passed_on = is_name(value)
        && !value.contains(|c: char| c.is_ascii_digit())
        && Key::classify(value).is_some_and(|_| value.contains(|c: char| c == '_' || c.is_ascii_uppercase()));
    let is_path = ["~/", "./", "../"].iter().any(|start| value.starts_with(start))
        || value.starts_with('/') && !value.contains(|c: char| c.is_ascii_uppercase() || c == '+');
    is_code || is_variable_name || is_passed_on || is_path || value.contains("://")
}

/// A number, perhaps with a unit.
fn is_quantity(value: &str) -> bool {
    let unit = value.trim_start_matches(|c: char| c.is_ascii_digit() || "~_,.-/".contains(c));
    unit.len() < value.len()
        && value.len() - unit.len() <= 11
        && unit.len() <= 7
        && unit.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-')
}

/// Types, switches and the words that people use about credentials.
fn is_vocabulary(value: &str) -> bool {
    const WORDS: &str = "true false yes no on off nil n/a tbd todo str &str string text varchar bytes int number bool boolean any \
        unknown secretstr required optional default empty blank unset missing hidden enabled disabled encrypted hashed rotated \
        expired revoked invalid valid changed unchanged updated reset removed generated random stored include omit same-origin \
        inherit password token secret bearer basic jwt oauth oauth2 rs256 hs256 es256 ed25519 base64 sha256 sha-256 bcrypt scrypt \
        argon2 argon2id pbkdf2 env environment vault keychain keyring 1password bitwarden";
    WORDS.split(' ').any(|word| value.eq_ignore_ascii_case(word))
}
