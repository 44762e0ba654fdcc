//! Finds text that is shaped like a credential. A finding has a kind and a place, never the value.

mod assignments;
mod signatures;

use std::{borrow::Cow, ops::Range};

use serde_json::Value;

use super::diagnostic::{Diagnostic, DiagnosticCode};
use super::yaml::Mapping;
use crate::{Error, ErrorCode, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Secret {
    /// Such as "a GitHub token".
    pub kind: &'static str,
    pub bytes: Range<usize>,
}

pub(crate) fn find(text: impl AsRef<[u8]>) -> Option<Secret> {
    find_all(text.as_ref()).next()
}

fn find_all(text: &[u8]) -> impl Iterator<Item = Secret> {
    signatures::find_all(text).chain(assignments::find_all(text))
}

impl Secret {
    /// A finding that points into `source` without quoting it.
    pub(crate) fn diagnostic(&self, file: &str, source: &str) -> Diagnostic {
        finding(self.kind, file).at(source, self.bytes.clone())
    }
}

pub(crate) fn finding(kind: &str, file: &str) -> Diagnostic {
    Diagnostic::new(DiagnosticCode::WriteSecret, file).because(format!("It looks like {kind}."))
}

/// Scans bytes that arrive in chunks.
#[derive(Default)]
pub(crate) struct Scanner {
    window: Vec<u8>,
    /// A match that starts before this was judged with the last chunk, in its full context.
    judged: usize,
    found: Option<&'static str>,
}

impl Scanner {
    /// More than any rule looks ahead or behind.
    const CONTEXT: usize = 2_048;

    pub(crate) fn feed(&mut self, chunk: &[u8]) {
        self.window.extend_from_slice(chunk);
        if self.window.len() > 8 * Self::CONTEXT {
            self.judge(self.window.len() - Self::CONTEXT);
            self.window.drain(..self.window.len() - 2 * Self::CONTEXT);
            self.judged = Self::CONTEXT;
        }
    }

    /// The kind of the first secret.
    pub(crate) fn finish(mut self) -> Option<&'static str> {
        self.judge(self.window.len());
        self.found
    }

    fn judge(&mut self, until: usize) {
        let first = || find_all(&self.window).find(|secret| (self.judged..until).contains(&secret.bytes.start));
        self.found = self.found.or_else(|| first().map(|secret| secret.kind));
    }
}

/// The kind of the first secret among decoded keys and values, which escapes in the file could hide from [`find`].
pub(crate) fn find_in_mapping(mapping: &Mapping) -> Option<&'static str> {
    in_mapping(mapping, None)
}

pub(crate) fn find_in_value(value: &Value) -> Option<&'static str> {
    in_value(value, None)
}

fn in_mapping(mapping: &Mapping, under: Option<assignments::Key>) -> Option<&'static str> {
    mapping.iter().find_map(|(key, value)| {
        find(key).map(|secret| secret.kind).or_else(|| in_value(value, assignments::Key::classify(key).max(under)))
    })
}

fn in_value(value: &Value, under: Option<assignments::Key>) -> Option<&'static str> {
    match value {
        Value::String(text) if under.is_some_and(|key| key.holds_secret(text, assignments::Written::Quoted)) => {
            Some(assignments::KIND)
        }
        Value::String(text) => find(text).map(|secret| secret.kind),
        Value::Array(items) => items.iter().find_map(|item| in_value(item, under)),
        Value::Object(mapping) => in_mapping(mapping, under),
        _ => None,
    }
}

/// Refuses `text` if it holds a secret, naming `field`, the kind and the line.
pub(crate) fn refuse(field: &str, text: &str) -> Result<()> {
    let Some(secret) = find(text) else { return Ok(()) };
    let line = 1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..secret.bytes.start]).count();
    let message = format!(
        "line {line} of the {field} holds what looks like {}; nothing was saved. Remove it, and say where it is kept instead",
        secret.kind
    );
    Err(Error::new(ErrorCode::SecretDetected, message))
}

/// `text` with every secret overwritten by asterisks.
pub(crate) fn mask(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for secret in find_all(text.as_bytes()) {
        let bytes = text.floor_char_boundary(secret.bytes.start)..text.ceil_char_boundary(secret.bytes.end);
        masked.to_mut().replace_range(bytes.clone(), &"*".repeat(bytes.len()));
    }
    masked
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// `@N` stands for N mixed characters, so that this file holds nothing a scanner would flag.
    fn expand(template: &str) -> String {
        regex::Regex::new(r"@(\d+)")
            .unwrap()
            .replace_all(template, |found: &regex::Captures| {
                "Q7R2K9X4M1".chars().cycle().take(found[1].parse().unwrap()).collect::<String>()
            })
            .replace('^', "")
    }

    #[test]
    fn credentials_are_found_and_masked() {
        for template in [
            "key AKIA@16.",
            "(ghp_@36)",
            "github_pat_@40",
            "sk-ant-api03-@40",
            "xoxb-@12",
            "sk_live_@24",
            "AIza@35",
            "glpat-@20",
            "npm_@36",
            "hf_@34",
            "MY_ghp_@36",
            "eyJ@12.eyJ@20.@20",
            "Authorization: Bearer @30",
            "-----BEGIN RSA PRIVATE^ KEY-----",
            "postgres://app:@8^@db.example/x",
            "password: hunter2",
            "DB_PASSWORD=letmein",
            "**Password**: @8 for now",
            "**Password:** @8",
            "api key (prod): @12",
            "{\"clientSecret\": \"open sesame\"}",
            "AWS_SECRET_ACCESS_KEY=@40",
            "token_prod = @24",
            "the wifi password: 48213377",
            "secret: swordfish",
            "password：@8",
            "apikey=abc123",
        ] {
            let text = expand(template);
            assert!(find(&text).is_some(), "{template}");
            assert_eq!(find(&*mask(&text)), None, "{template}");
            assert!(!mask(&text).contains("Q7R2K9"), "{template}");
        }
    }

    #[test]
    fn engineering_prose_is_not_a_secret() {
        for template in [
            "max_tokens: 100",
            "maxTokens = 128_000",
            "tokens: 128k",
            "Rotate the password monthly",
            "password: <your password>",
            "password: ${DB_PASSWORD}",
            "token: expires after an hour",
            "Password: must be 12 characters or more",
            "password: string",
            "api_key = os.environ[\"KEY\"]",
            "apiKey: process.env.ACME_KEY",
            "apiKeyEnv = \"ACME_KEY\"",
            "token_type: bearer",
            "password_min_length: 12",
            "credentials: \"include\"",
            "secret: true",
            "let token = lexer.next();",
            "The secret: add salt",
            "if token == expected",
            "Token::Eof",
            "private_key: ~/.ssh/id_ed25519",
            "API key: stored in 1Password",
            "token: OAuth2",
            "task-runner-configuration-for-builds",
            "AKIA@17",
            "xghp_@36",
            "redis://:${PW}^@cache",
            "https://example.com:8080/a^@b",
            "tokenizer: cl100k_base",
            "design tokens: primary-color-500",
            "pwd: /srv/app",
            "password: `DB_PASSWORD`",
            "Passwords: argon2id",
            "DATABASE_URL=postgres://localhost/app",
            "password:\nnext line",
            "Bearer token authentication is required",
            "token: 15min",
        ] {
            assert_eq!(find(expand(template)), None, "{template}");
        }
    }

    #[test]
    fn a_chunk_boundary_neither_hides_nor_invents_a_secret() {
        let scan = |text: &str, cut: usize| {
            let mut scanner = Scanner::default();
            [&text[..cut], &text[cut..]].iter().for_each(|chunk| scanner.feed(chunk.as_bytes()));
            scanner.finish().is_some()
        };
        let padding = ". ".repeat(9_000);
        for shift in (0..40).flat_map(|shift| [shift, shift + Scanner::CONTEXT, shift + 2 * Scanner::CONTEXT]) {
            assert!(scan(&expand(&format!("{padding}ghp_@36{padding}")), padding.len() + shift));
            assert!(!scan(&expand(&format!("{padding}xghp_@36 AKIA@17{padding}")), padding.len() + shift + 22));
        }
    }

    #[test]
    fn any_text_below_a_credential_key_is_a_secret() {
        let found = |value: Value| find_in_mapping(value.as_object().unwrap()).is_some();
        assert!(found(json!({"db": {"password": {"old": ["tulip"]}}})));
        assert!(found(json!({"a": {expand("ghp_@36"): 1}})));
        assert!(!found(json!({"password": "<redacted>", "max_tokens": "100", "token_type": "refresh"})));
    }
}
