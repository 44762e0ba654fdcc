//! Credentials that their own shape gives away.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::Secret;
use super::assignments::is_placeholder;

const URL_PASSWORD: &str = "a password in a URL";

/// Each pattern has one group, the secret itself. `α` stands for an ASCII letter or digit.
const TOKENS: &[(&str, &str)] = &[
    ("an AWS access key", r"((?:AKIA|ASIA)[A-Z0-9]{16})(?:[^α]|$)"),
    ("a GitHub token", r"(gh[pousr]_[α]{20,}|github_pat_[α_]{20,})"),
    ("a GitLab token", r"(gl(?:pat|dt|rt|ptt|cbt)-[α_-]{20,})"),
    ("a model provider's API key", r"(sk-[α_-]{20,}|(?:gsk_|xai-|pplx-|r8_|hf_)[α]{30,})"),
    ("a Slack token", r"((?:xox[baprse]|xapp)-[α-]{10,}|hooks\.slack\.com/services/T[α]+/B[α]+/[α]{20,})"),
    ("a Stripe key", r"([sr]k_(?:live|test)_[α]{16,}|whsec_[α]{24,})"),
    ("a Google credential", r"(AIza[α_-]{35})(?:[^α_-]|$)"),
    ("a Google credential", r"((?:ya29\.|GOCSPX-)[α_-]{24,})"),
    ("a package registry token", r"(npm_[α]{30,}|(?:pypi-AgE|dckr_pat_)[α_-]{24,})"),
    (
        "a service token",
        r"((?:dop_v1_|shp(?:at|ss|ca)_|lin_api_|sbp_|ntn_)[α]{30,}|hvs\.[α_-]{24,}|SG\.[α_-]{20,}\.[α_-]{20,})",
    ),
    ("a JSON Web Token", r"(eyJ[α_-]{8,}\.eyJ[α_-]{8,}\.[α_-]{8,})"),
    ("a bearer token", r"[Bb]earer +([α_.~+/-]*[0-9][α_.~+/-]{15,}=*)"),
    ("a private key", r"(AGE-SECRET-KEY-1[α]{50,})"),
];

/// These may follow any character.
const ANYWHERE: &[(&str, &str)] = &[
    (
        "a private key",
        r"(-----BEGIN (?:(?:(?:ENCRYPTED|RSA|EC|DSA|OPENSSH) )?PRIVATE KEY|PGP PRIVATE KEY BLOCK)-----(?:\s+[α+/=]{16,})*)",
    ),
    (URL_PASSWORD, r"[α]://[^\s/:@]*:([^\s/@]+)@"),
];

static SIGNATURES: LazyLock<Regex> = LazyLock::new(|| {
    let any_of = |table: &[(&str, &str)]| table.iter().map(|(_, pattern)| *pattern).collect::<Vec<_>>().join("|");
    let pattern = format!("(?:^|[^α])(?:{})|{}", any_of(TOKENS), any_of(ANYWHERE)).replace('α', "A-Za-z0-9");
    RegexBuilder::new(&pattern).unicode(false).build().expect("the signature table is a valid pattern")
});

pub(super) fn find_all(text: &[u8]) -> impl Iterator<Item = Secret> {
    let mut from = 0;
    let matches = std::iter::from_fn(move || {
        // Groups are slow to resolve and most text has no match.
        let start = SIGNATURES.find_at(text, from)?.start();
        let groups = SIGNATURES.captures_at(text, start)?;
        let kinds = TOKENS.iter().chain(ANYWHERE).map(|(kind, _)| *kind);
        let secret =
            kinds.zip(groups.iter().skip(1)).find_map(|(kind, group)| Some(Secret { kind, bytes: group?.range() }))?;
        from = secret.bytes.end;
        Some(secret)
    });
    matches.filter(|secret| {
        secret.kind != URL_PASSWORD || !is_placeholder(&String::from_utf8_lossy(&text[secret.bytes.clone()]))
    })
}
