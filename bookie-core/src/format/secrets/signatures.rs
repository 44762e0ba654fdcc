//! Credentials that their own shape gives away.

use std::sync::LazyLock;

use aho_corasick::packed::Searcher;
use regex::bytes::{Regex, RegexBuilder};

use super::values::{is_placeholder, is_random};
use super::{Secret, defaults};

const URL_PASSWORD: &str = "a password in a URL";
const AUTHORIZATION: &str = "an authorization token";
const ARGUMENT: &str = "a password in a command";
const URL_TOKEN: &str = "a token in a URL";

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
    ("a service token", r"((?:ATATT3|sb_secret_|tskey-)[α_-]{30,}|dapi[0-9a-f]{32}|[0-9]{8,10}:AA[α_-]{33,})"),
    (URL_TOKEN, r"(?:discord\.com/api/webhooks/[0-9]+/|sig=)([α_%-]{40,})"),
    // With `-` or `_` in the first part, every `-eyJ` in a long run would be read to its end.
    ("a JSON Web Token", r"(eyJ[α]{8,}\.eyJ[α_-]{8,}\.[α_-]{8,})"),
    (AUTHORIZATION, r"(?:[Bb]earer|Basic) +([α_.~+/-]{16,}=*)"),
    (ARGUMENT, r#"(?:(?:-u|--user) ["']?[α_.@-]+:|-u ?[α_]+ -p)([^\s"']{8,})"#),
    ("a private key", r"(AGE-SECRET-KEY-1[α]{50,})"),
];

/// These may follow any character.
const ANYWHERE: &[(&str, &str)] = &[
    (
        "a private key",
        r"(-----BEGIN (?:(?:(?:ENCRYPTED|RSA|EC|DSA|OPENSSH) )?PRIVATE KEY|PGP PRIVATE KEY BLOCK)-----(?:\s+[α+/=]{16,})*)",
    ),
    // A password may hold a slash, unless what comes before it could be a port.
    (URL_PASSWORD, r"[α]://[^\s/:@]*:([^\s/@]+|[0-9]*[A-Za-z+][α+]*/[α+/=]*)@"),
    (URL_TOKEN, r"[α]://([α]{40,})@"),
];

/// Every match has one of these. Most texts have none, and a short process then need not compile the patterns.
const MARKS: &str = "AKIA|ASIA|ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|gldt-|glrt-|glptt-|glcbt-|sk-|gsk_|xai-|pplx-|r8_|hf_|\
    xox|xapp-|hooks.slack|k_live_|k_test_|whsec_|AIza|ya29.|GOCSPX-|npm_|pypi-AgE|dckr_pat_|dop_v1_|shp|lin_api_|sbp_|ntn_|hvs.|\
    SG.|ATATT3|sb_secret_|tskey-|dapi|:AA|.com/api/webhooks/|sig=|eyJ|earer |Basic |-u |--user | -p|AGE-SECRET|BEGIN |://";

/// `None` on a processor without the instructions for it.
static MARKED: LazyLock<Option<Searcher>> = LazyLock::new(|| Searcher::new(MARKS.split('|')));

fn has_mark(text: &[u8]) -> bool {
    MARKED.as_ref().is_none_or(|marks| marks.find(text).is_some())
}

static SIGNATURES: LazyLock<Regex> = LazyLock::new(|| {
    let any_of = |table: &[(&str, &str)]| table.iter().map(|(_, pattern)| *pattern).collect::<Vec<_>>().join("|");
    // An escape such as `\n` or `%3D` ends in a letter or digit, yet separates.
    let pattern = format!(r"(?:^|[^α]|\\[nrt]|%[0-9A-F][0-9A-F])(?:{})|{}", any_of(TOKENS), any_of(ANYWHERE))
        .replace('α', "A-Za-z0-9");
    RegexBuilder::new(&pattern).unicode(false).build().expect("the signature table is a valid pattern")
});

pub(super) fn may_match(text: &[u8]) -> bool {
    has_mark(text) && SIGNATURES.is_match(text)
}

pub(super) fn find_all(text: &[u8]) -> impl Iterator<Item = Secret> {
    let mut from = has_mark(text).then_some(0);
    let matches = std::iter::from_fn(move || {
        // Groups are slow to resolve and most text has no match.
        let start = from.and_then(|from| SIGNATURES.find_at(text, from))?.start();
        let groups = SIGNATURES.captures_at(text, start)?;
        let kinds = TOKENS.iter().chain(ANYWHERE).map(|(kind, _)| *kind);
        let secret =
            kinds.zip(groups.iter().skip(1)).find_map(|(kind, group)| Some(Secret { kind, bytes: group?.range() }))?;
        from = Some(secret.bytes.end);
        Some(secret)
    });
    matches.filter(|secret| is_real(secret, text))
}

fn is_real(Secret { kind, bytes }: &Secret, text: &[u8]) -> bool {
    let value = &*String::from_utf8_lossy(&text[bytes.clone()]);
    match *kind {
        URL_PASSWORD => !is_placeholder(value) && !defaults::is_in_local_url(text, bytes),
        AUTHORIZATION | ARGUMENT | URL_TOKEN => is_random(value),
        _ => !is_crossed_out(value),
    }
}

/// A prefix and then nothing but `x`, as manuals write a token.
fn is_crossed_out(token: &str) -> bool {
    let prefix = token.trim_end_matches(['x', 'X', '-', '_']);
    let is_prefix = prefix.len() <= "sk-ant-api03".len() && token[prefix.len()..].starts_with(['-', '_']);
    (is_prefix || prefix.len() <= "AKIA".len()) && token.ends_with(['x', 'X']) && !is_random(prefix)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use regex_syntax::hir::{Class, Hir, HirKind};

    use super::*;

    fn add_sample(pattern: &Hir, rng: &mut Rng, text: &mut Vec<u8>) {
        match pattern.kind() {
            HirKind::Literal(literal) => text.extend(&*literal.0),
            HirKind::Class(Class::Bytes(class)) => {
                let range = rng.choice(class.ranges()).unwrap();
                text.push(rng.u8(range.start()..=range.end()));
            }
            HirKind::Repetition(it) => {
                (0..rng.u32(it.min..=it.max.unwrap_or(it.min + 2))).for_each(|_| add_sample(&it.sub, rng, text))
            }
            HirKind::Capture(group) => add_sample(&group.sub, rng, text),
            HirKind::Concat(parts) => parts.iter().for_each(|part| add_sample(part, rng, text)),
            HirKind::Alternation(choices) => add_sample(rng.choice(choices).unwrap(), rng, text),
            _ => {}
        }
    }

    #[test]
    fn every_match_has_a_mark() {
        let mut parser = regex_syntax::ParserBuilder::new();
        let (pattern, mut rng) =
            (parser.unicode(false).utf8(false).build().parse(SIGNATURES.as_str()).unwrap(), Rng::with_seed(1));
        for _ in 0..10_000 {
            let mut text = Vec::new();
            add_sample(&pattern, &mut rng, &mut text);
            let has_one = MARKS.split('|').any(|mark| memchr::memmem::find(&text, mark.as_bytes()).is_some());
            assert!(SIGNATURES.is_match(&text) && has_one && has_mark(&text), "{}", text.escape_ascii());
        }
    }
}
