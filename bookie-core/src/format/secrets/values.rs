//! What a value looks like, whatever its label says.

pub(super) use crate::format::grammar::is_among;

pub(super) fn has_digit(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
}

/// Holds a stretch of letters and digits that a generator made.
pub(super) fn is_random(value: &str) -> bool {
    let is_hex = value.len() >= 32 && value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    is_hex && has_digit(value) || value.split(|c: char| !c.is_ascii_alphanumeric()).any(is_choppy)
}

/// Like [`is_random`], for a generator that also uses symbols. Code can look like this too.
pub(super) fn is_scrambled(value: &str) -> bool {
    let has_both_cases = value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    has_both_cases && has_digit(value) && value.is_ascii() && value.split([' ', '.', '_', '-', '\\']).any(is_choppy)
}

/// Changes between letters, digits, symbols and capitals more often than words and names do.
fn is_choppy(text: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_lowercase(), byte.is_ascii_uppercase(), byte.is_ascii_digit());
    let bytes = text.as_bytes();
    // One capital belongs to the word that it starts.
    let is_initial = |at: usize| bytes[at].is_ascii_uppercase() && (at == 0 || !bytes[at - 1].is_ascii_uppercase());
    let starts_run = |&at: &usize| {
        class(bytes[at - 1]) != class(bytes[at]) && !(bytes[at].is_ascii_lowercase() && is_initial(at - 1))
    };
    let runs = || 1 + (1..bytes.len()).filter(starts_run).count();
    // Five runs are more than a name with a number in it has.
    text.len() >= 8 && runs() >= (2 * text.len() / if has_digit(text) { 7 } else { 5 } + 1).max(5)
}

/// Stands for a credential anywhere, even in a URL.
pub(super) fn is_placeholder(value: &str) -> bool {
    const WORDS: &str = "redacted masked placeholder example sample changeme change-me not-a-secret notasecret dummy fake none null undefined";
    let between = |open: &str, close: &str| value.strip_prefix(open)?.strip_suffix(close);
    let names_credential = |inner: &str| {
        let name = inner.to_ascii_lowercase().replace([' ', '_', '-'], "");
        is_among(name.trim_start_matches("your"), "password secret token apikey")
    };
    let bracketed = between("<", ">").or_else(|| between("[", "]"));
    value.chars().all(|c| "*xX-".contains(c))
        || between("${", "}").or_else(|| between("{{", "}}")).is_some()
        || is_among(bracketed.unwrap_or(value), WORDS)
        || bracketed.is_some_and(names_credential)
}

/// A template slot, a variable, an option or a value cut short.
pub(super) fn is_stand_in(value: &str) -> bool {
    let is_capitals = value.contains('_')
        && value.split('_').all(|word| !word.starts_with(|c: char| c.is_ascii_digit()))
        && value.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    is_capitals
        || value.starts_with(['<', '[', '{', '(', '$', '%', '&', '•'])
        || value.strip_prefix(['!', '@', '*']).is_some_and(|tag| tag.chars().all(char::is_alphabetic))
        || ["--", "your", "Your"].iter().any(|start| value.starts_with(start))
        || ["...", "…", "xxx", "***"].iter().any(|gap| value.contains(gap))
}

/// A path, a file name or an address: it says where the credential is.
pub(super) fn is_location(value: &str) -> bool {
    const EXTENSIONS: &str = "json yaml yml toml txt env pem key crt p8 p12 pfx jks gpg db md ini conf";
    value.contains("://")
        || value.starts_with("arn:")
        || value.starts_with(['/', '~', '.']) && !is_random(value)
        || value.contains(['/', '\\']) && !is_scrambled(value) && !is_random(value)
        || value.rsplit_once('.').is_some_and(|(_, extension)| is_among(extension, EXTENSIONS))
}

/// A call, an index, a generic type or a dotted name.
pub(super) fn is_code(value: &str) -> bool {
    let (callee, arguments) = value.split_at(value.find(['(', '[', '<']).unwrap_or(value.len()));
    let is_name = callee.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && callee.replace("->", ".").bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.:?!".contains(&byte));
    let is_member = |(_, last): (&str, &str)| last.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    is_name
        && match arguments {
            "" => callee.rsplit_once(['.', ':', '>']).is_some_and(is_member),
            _ => arguments.contains([')', ']', '>', '"', '\'']) || !is_scrambled(value),
        }
}

/// A colour, or words and small numbers with dots between them: `color.primary.500`, `v2.1`, `ops@example.com`.
pub(super) fn is_name(value: &str) -> bool {
    let is_colour = |hex: &str| matches!(hex.len(), 6 | 8) && hex.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_part =
        |part: &str| part.bytes().all(|byte| byte.is_ascii_alphabetic() || (part.len() <= 4 && byte.is_ascii_digit()));
    value.strip_prefix('#').is_some_and(is_colour)
        || (value.contains('.') && value.split(['.', '-', '_', '@']).all(is_part))
}

/// Words joined by hyphens or underscores.
pub(super) fn is_compound(value: &str) -> bool {
    value.contains(['-', '_']) && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// A number or a date, perhaps with a unit.
pub(super) fn is_quantity(value: &str) -> bool {
    let unit = value.trim_start_matches(|c: char| c.is_ascii_digit() || "#~_,.-/+%".contains(c));
    unit.len() < value.len()
        && value.len() - unit.len() <= 11
        && unit.len() <= 7
        && unit.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-')
}

/// Types, switches, algorithms and the words that people use about credentials.
pub(super) fn is_vocabulary(value: &str) -> bool {
    const WORDS: &str = "true false yes no on off nil n/a tbd todo str string text varchar bytes int number bool boolean any \
        unknown required optional default empty blank unset missing hidden enabled disabled encrypted hashed rotated \
        expired revoked invalid valid changed unchanged updated reset removed generated random stored include omit \
        inherit input value password token secret bearer basic jwt oauth oauth2 base64 bcrypt scrypt \
        argon2 argon2id pbkdf2 env environment vault keychain keyring 1password bitwarden";
    // These take a size, as in `AES-256`.
    const SIZED: &str = "aes rsa sha hs rs es ed secp ecdsa hmac pkcs uint";
    let family = value.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    is_among(value, WORDS) || is_among(family, SIZED)
}
