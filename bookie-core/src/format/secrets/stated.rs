//! Credentials that a sentence gives away: "The staging password is …".
//!
//! Most such sentences say something about the credential instead, such as where it is kept, so the value must be
//! one that no description has.

use std::ops::Range;

use super::assignments::{Key, OPEN_KEYS};
use super::sentence::{MAX_VALUE_BYTES, Word, quoted, words_of};
use super::values::{self, has_digit, is_among};
use super::{Secret, defaults};

const KIND: &str = "a password or key stated in a sentence";
/// As in "the password for the staging database is".
const MAX_QUALIFIER_WORDS: usize = 5;
const MIN_VALUE_BYTES: usize = 6;

const COPULAS: &str = "is was are were be been remains stays becomes became";
const FILLERS: &str = "now still currently just simply always actually also literally will has have had should must";
const CHANGES: &str = "set reset change changed rotate rotated update updated defaults";
const PREPOSITIONS: &str = "for of to on in at";
const CONJUNCTIONS: &str = "and or but if when because so that which where while since unless it";
const FUNCTION_WORDS: &str = "a an the this no not none never one our my your their its his her same as by from with per \
    only under behind inside via out off up too very much quite rather anyway";
/// Keys and tokens that name something and unlock nothing, besides [`OPEN_KEYS`].
const NAMING: &str =
    "map hash config json yaml lock unique composite index shard message translation shortcut redis s3";
/// What is said of a password, where no ending gives the word away.
const DESCRIPTIONS: &str = "absent ancient broken chosen common complex compulsory current different elsewhere enough \
    forgotten frozen incorrect correct inconsistent insecure insufficient irrelevant important known longer mandatory \
    necessary unnecessary obsolete outdated overdue overkill permanent plaintext cleartext present private public \
    readonly redundant secure shorter similar simple static dynamic strict strong stronger stolen sufficient temporary \
    unique unsafe unusual weaker written trivial critical crucial essential identical personal internal external global \
    confidential numeric alphanumeric lowercase uppercase automatic manual legacy standard separate custom online offline \
    somewhere nowhere anything whatever something nothing everywhere theirs better easier harder tricky strings secrets hashes \
    characters chars letters digits words symbols bytes bits long short minimum maximum time use case single";
const ENDINGS: [&str; 9] = ["ed", "ing", "able", "ible", "ive", "ous", "ly", "ful", "less"];

pub(super) fn find_all(text: &str) -> impl Iterator<Item = Secret> {
    let lines = text.split_inclusive('\n').scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)));
    let found = lines.filter(|(_, line)| may_be_label(line)).flat_map(|(at, line)| {
        let words = words_of(line, at);
        (0..words.len()).filter_map(move |place| stated_at(&words, place))
    });
    let found = found.chain(in_chinese(text));
    found.filter(|bytes| !defaults::is_local_default(text.as_bytes(), bytes)).map(|bytes| Secret { kind: KIND, bytes })
}

fn may_be_label(text: &str) -> bool {
    super::assignments::may_match(text.as_bytes()) || text.contains("PIN") || text.contains("pw")
}

fn label(previous: &str, word: &str) -> Option<Key> {
    if word == "PIN" || is_among(word, "passcode pw") {
        return Some(Key::Password);
    }
    let ends_in_key = word.rsplit(['_', '-']).next().is_some_and(|last| is_among(last, "key"));
    let qualifier = word.rsplit(['_', '-']).nth(1).unwrap_or(previous);
    match Key::classify(&format!("{previous} {word}")) {
        _ if is_among(qualifier, NAMING) && ends_in_key => None,
        Some(Key::Mention) | None => (ends_in_key && !is_among(qualifier, OPEN_KEYS)).then_some(Key::Token),
        key => key,
    }
}

/// The value that the sentence gives the word at `place`, if that names a credential.
fn stated_at(words: &[Word], place: usize) -> Option<Range<usize>> {
    let word = words[place];
    let name = word.text.trim_end_matches("'s").trim_end_matches("’s");
    if !may_be_label(name) {
        return None;
    }
    let (before, after) = (&words[place.saturating_sub(MAX_QUALIFIER_WORDS)..place], &words[place + 1..]);
    let key = label(before.last().filter(|last| !last.ends_clause).map_or("", |last| last.text), name)?;
    let is_head = word.ends_clause || after.first().is_some_and(|next| next.is(PREPOSITIONS));

    // "Use … as the password"
    let article = before.iter().rposition(|word| word.is("the our my")).filter(|_| is_head && key > Key::Token);
    if let Some([.., value, joint]) = article.map(|article| &before[..article])
        && joint.is("is was as")
        && is_made_up(value.text)
    {
        return Some(value.bytes());
    }
    let next = after.first().filter(|_| !word.ends_clause)?;
    // "Log in with password …"
    let is_last = next.ends_clause && !next.rest.starts_with('(');
    let is_listed = before.iter().rev().take(2).any(|word| word.is("with and using use") || word.ends_clause);
    if key > Key::Token && (is_listed || is_last) && is_made_up(next.text) {
        return Some(next.bytes());
    }
    let value = if name == word.text { value_after(before, after)? } else { after };
    // In "the owner of the password is Martha", the sentence is about something else.
    let is_subject = !before.iter().rev().take(3).any(|word| word.is("of for")) && name == word.text;
    judged(key, name, value, is_subject)
}

/// The words after the "is", "changed to" or colon that belongs to a label.
fn value_after<'a, 'b>(before: &[Word], after: &'a [Word<'b>]) -> Option<&'a [Word<'b>]> {
    let is_aside = after.first()?.rest.starts_with('(');
    let after = if is_aside {
        &after[1 + after.iter().take(MAX_QUALIFIER_WORDS).position(|word| word.ends_clause)?..]
    } else {
        after
    };
    let is_qualified = after.first().is_some_and(|first| first.is(PREPOSITIONS) || first.is("i we you they used"));
    let (mut is_changed, mut is_joined) = (before.iter().any(|word| word.is(CHANGES)), false);
    for (place, word) in after.iter().enumerate().take(2 * MAX_QUALIFIER_WORDS) {
        match () {
            () if word.is(COPULAS) || (is_changed && word.is("to")) => is_joined = true,
            () if word.is(CHANGES) => (is_changed, is_joined) = (true, false),
            () if word.is(FILLERS) => {}
            () if is_joined => return Some(&after[place..]),
            () if is_qualified && place < MAX_QUALIFIER_WORDS && !word.is(CONJUNCTIONS) => is_joined = word.has_colon,
            () => return None,
        }
        if word.ends_clause {
            return None;
        }
    }
    None
}

/// `words` start with the value.
fn judged(key: Key, name: &str, words: &[Word], is_subject: bool) -> Option<Range<usize>> {
    let first = words.first()?;
    if let Some((bytes, value, is_code)) = quoted(first) {
        let names_credential = Key::classify(value).is_some() && !has_digit(value);
        let is_chosen = key > Key::Token && !names_credential && !is_exempt(value);
        let is_name = is_code && (value.contains(' ') || key != Key::Password && values::is_compound(value));
        return (is_made_up(value) && !value.contains(' ') || is_chosen && !is_name && value.len() >= 4)
            .then_some(bytes);
    }
    let value = first.text;
    if value.bytes().all(|byte| byte.is_ascii_digit()) {
        let is_size = !first.ends_clause && words.get(1).is_some_and(|next| next.is(DESCRIPTIONS));
        let shortest = if key == Key::Password { 4 } else { MIN_VALUE_BYTES };
        return (value.len() >= shortest && !is_size).then(|| first.bytes());
    }
    let is_pair = is_among(name, "credentials") && value.split_once('/').is_some_and(|(_, it)| is_made_up(it));
    if is_pair || is_made_up(value) {
        return Some(first.bytes());
    }
    if key != Key::Password || is_exempt(value) || !value.is_ascii() {
        return None;
    }
    let parts: Vec<&str> = value.split(['-', '_']).collect();
    if has_digit(value) || value.contains(['!', '@', '#', '$', '%', '^', '&', '*', '+']) {
        return (value.len() > 4 && !parts.iter().any(|part| is_description(part))).then(|| first.bytes());
    }
    // Plain words count only if they are all that is left of the clause.
    let stands_alone = match words {
        [_, next, now, ..] => next.is("and") || (next.is("for") && now.is("now")),
        _ => false,
    };
    let last = words.iter().take(12).position(|word| stands_alone || word.ends_clause).filter(|_| is_subject)?;
    let phrase: Vec<&str> = words[..=last].iter().flat_map(|word| word.text.split('-')).collect();
    let is_secret = match phrase[..] {
        [word] => word.len() >= MIN_VALUE_BYTES && !is_description(word),
        [_, _] => false,
        // One word of a long phrase may be anything, but a description has more.
        _ => {
            let is_long = phrase.len() > 3 || last == 0 || name.to_lowercase().ends_with("passphrase");
            let descriptions = phrase.iter().filter(|word| is_description(word)).count();
            let is_grammar = |word: &&str| is_function_word(word) || word.ends_with("ed");
            is_long && descriptions <= phrase.len() / 4 && !phrase.iter().any(is_grammar)
        }
    };
    let is_plain = phrase.iter().all(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic()));
    (is_secret && is_plain).then(|| first.at..words[last].bytes().end)
}

/// Has a run of letters and digits that is no word, name or size.
fn is_made_up(value: &str) -> bool {
    let is_mixed = |part: &str| {
        part.len() >= MIN_VALUE_BYTES
            && has_digit(part)
            && part.contains(|c: char| c.is_ascii_alphabetic())
            && !is_technical(part)
    };
    let is_described = value.rsplit_once('-').is_some_and(|(_, last)| is_description(last));
    value.is_ascii()
        && !is_exempt(value)
        && (values::is_random(value)
            || !is_described && value.split(|c: char| !c.is_ascii_alphanumeric()).any(is_mixed))
}

fn is_exempt(value: &str) -> bool {
    let rules = [values::is_placeholder, values::is_stand_in, values::is_location, values::is_code, is_technical];
    rules.iter().any(|rule| rule(value))
}

/// A type, an encoding or a size: `float32`, `UTF-16`, `3600s`.
fn is_technical(value: &str) -> bool {
    const FAMILIES: &str = "float uuid uuidv base utf bcrypt x gpio erc";
    const UNITS: &str =
        "ms s sec secs min mins h hr hrs hours d days k kb mb bit bits byte bytes char chars digit digits";
    let family = value.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let unit = value.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    let is_size = is_among(unit, UNITS) || (unit.is_empty() && !value.bytes().all(|byte| byte.is_ascii_digit()));
    values::is_vocabulary(value)
        || (is_among(family, FAMILIES) && !values::is_random(value))
        || (is_size && values::is_quantity(value))
}

fn is_function_word(word: &str) -> bool {
    [FUNCTION_WORDS, PREPOSITIONS, CONJUNCTIONS, COPULAS].iter().any(|list| is_among(word, list))
}

fn is_description(word: &str) -> bool {
    is_among(word, DESCRIPTIONS) || is_among(word, "character digit") || ENDINGS.iter().any(|end| word.ends_with(end))
}

/// "密码是 …". A value in Latin letters stands out there by itself.
fn in_chinese(text: &str) -> impl Iterator<Item = Range<usize>> {
    let labels = ["密码", "密碼", "口令", "密钥", "令牌"].into_iter().flat_map(|label| text.match_indices(label));
    labels.filter_map(|(at, label)| {
        let after = &text[at + label.len()..];
        let after = &after[..after.floor_char_boundary(MAX_VALUE_BYTES)];
        let rest = after.trim_start_matches(['是', '为', '為', '改', '成', '：', ':', ' ']);
        let value = rest.split(|c: char| !c.is_ascii_graphic()).next()?;
        let start = at + label.len() + after.len() - rest.len();
        let is_number = value.len() >= MIN_VALUE_BYTES && value.bytes().all(|byte| byte.is_ascii_digit());
        (rest.len() < after.trim_start().len() && (is_number || is_made_up(value))).then(|| start..start + value.len())
    })
}
