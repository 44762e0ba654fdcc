//! Stems and stop words for the languages besides English.
//!
//! Every word is indexed as if it were English. A record in another language also gets that language's stems, as terms of
//! their own. So a wrong guess at a short note's language loses nothing, and a question need not be told apart at all.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;
use frostem::Stemmer;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use whatlang::{Detector, Lang};

use super::words::{self, Word};
use crate::format::excerpt;

/// Each language that Snowball stems, and its name for the detector, which does not know three of them.
#[rustfmt::skip]
const LANGUAGES: [(&str, Option<Lang>); 35] = {
    use Lang::*;
    [
        ("en", Some(Eng)), ("ar", Some(Ara)), ("ca", Some(Cat)), ("cs", Some(Ces)), ("da", Some(Dan)), ("de", Some(Deu)),
        ("el", Some(Ell)), ("eo", Some(Epo)), ("es", Some(Spa)), ("et", Some(Est)), ("eu", None), ("fa", Some(Pes)),
        ("fi", Some(Fin)), ("fr", Some(Fra)), ("ga", None), ("hi", Some(Hin)), ("hu", Some(Hun)), ("hy", Some(Hye)),
        ("id", Some(Ind)), ("it", Some(Ita)), ("lt", Some(Lit)), ("ne", Some(Nep)), ("nl", Some(Nld)), ("no", Some(Nob)),
        ("pl", Some(Pol)), ("pt", Some(Por)), ("ro", Some(Ron)), ("ru", Some(Rus)), ("sr", Some(Srp)), ("st", None),
        ("sv", Some(Swe)), ("ta", Some(Tam)), ("tr", Some(Tur)), ("uk", Some(Ukr)), ("yi", Some(Yid)),
    ]
};
const ENGLISH: usize = 0;
/// A text's language is told from this many of its first words.
const SAMPLE_WORDS: usize = 48;
const SAMPLE_BYTES: usize = 400;
/// One stop word of another language may be chance: `ci`, `os` and `die` all are.
const TELLING_VOTES: usize = 2;

/// For each stop word, a bit for each language that has it.
static STOP_WORDS: LazyLock<HashMap<&str, u64>> = LazyLock::new(|| {
    let mut all = HashMap::with_capacity_and_hasher(10_000, Default::default());
    for (place, (code, _)) in LANGUAGES.iter().enumerate() {
        for &word in stop_words::lookup(code).unwrap_or_default() {
            *all.entry(word).or_default() |= 1 << place;
        }
    }
    all
});

/// A language other than English.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Language(u8);

impl Language {
    /// Any that has no stemmer and a script of its own, such as Chinese.
    const UNSTEMMED: Self = Self(u8::MAX);

    pub(super) fn of(text: &str) -> Option<Self> {
        Self::with_stemmer(text).or_else(|| {
            let start = Some(excerpt::prefix(text, SAMPLE_BYTES)).filter(|start| !start.is_ascii())?;
            let letters = start.chars().filter(|c| c.is_alphabetic());
            let (all, other) = letters.fold((0, 0), |(all, other), c| (all + 1, other + usize::from(c >= '\u{370}')));
            (4 * other > all).then_some(Self::UNSTEMMED)
        })
    }

    /// Stop words say which languages `text` may be in, and the detector picks among those.
    fn with_stemmer(text: &str) -> Option<Self> {
        let spaced = text.split(|c: char| c.is_whitespace() || matches!(c, '\'' | '’'));
        let bare = spaced.map(|word| {
            word.trim_matches(|c: char| {
                c.is_ascii_punctuation() || matches!(c, '„' | '“' | '”' | '«' | '»' | '¿' | '¡')
            })
        });
        let is_prose =
            |word: &&str| !word.is_empty() && !word.contains(|c: char| c.is_ascii() && !c.is_ascii_alphabetic());
        let mut sample: Vec<Cow<str>> = bare.filter(is_prose).take(SAMPLE_WORDS).map(lowered).collect();
        // Names from the code stand among the words of any language.
        if sample.iter().any(|word| is_in_other_alphabet(word)) {
            sample.retain(|word| is_in_other_alphabet(word));
        }
        let votes = votes(sample.iter().map(AsRef::as_ref));
        let most = votes.into_iter().max().unwrap_or_default();
        let is_english = votes[ENGLISH] == most;
        if is_english && (most >= TELLING_VOTES || sample.iter().all(|word| word.is_ascii())) {
            return None;
        }
        // A language without a list of stop words can have no votes.
        let is_likely = |&place: &usize| votes[place] == most || stop_words::lookup(LANGUAGES[place].0).is_none();
        let likely: Vec<usize> = (0..LANGUAGES.len()).filter(is_likely).collect();
        let known = likely.iter().filter_map(|&place| LANGUAGES[place].1);
        let place = match votes.iter().filter(|&&count| count == most).count() {
            1 if most >= votes[ENGLISH] + TELLING_VOTES && sample.iter().all(|word| !is_in_other_alphabet(word)) => {
                votes.iter().position(|&count| count == most)?
            }
            _ => {
                let detector = Detector::with_allowlist(known.chain([Lang::Eng]).collect());
                let detected = detector.detect_lang(&sample.join(" "))?;
                LANGUAGES.iter().position(|&(_, lang)| lang == Some(detected))?
            }
        };
        (place != ENGLISH).then_some(Self(place as u8))
    }

    fn code(self) -> Option<&'static str> {
        LANGUAGES.get(usize::from(self.0)).map(|language| language.0)
    }

    /// The language that gave this term.
    pub(crate) fn of_term(term: &str) -> Option<Self> {
        let (code, _) = term.strip_prefix('~')?.split_once(':')?;
        LANGUAGES.iter().position(|language| language.0 == code).map(|place| Self(place as u8))
    }

    /// The term that `word` of `text` has in this language. A name with signs or digits has none.
    pub(crate) fn term(self, text: &str, word: &Word) -> Option<String> {
        let (code, written) = (self.code()?, &text[word.bytes.clone()]);
        if word.is_fragment || written.contains(|c: char| c.is_ascii() && !c.is_ascii_alphabetic()) {
            return None;
        }
        // Stemmers go by accents, so those are dropped afterwards.
        let (written, mut term) = (lowered(written), format!("~{code}:"));
        words::fold_into(&mut term, &Stemmer::try_from_name(code).ok()?.stem(&written));
        Some(term)
    }
}

/// A few keywords are not.
pub(crate) fn is_plainly_english(text: &str) -> bool {
    let mut has_stop_word = false;
    words::scan(text, |word| has_stop_word |= words::term(word.text).is_none());
    has_stop_word && Language::of(text).is_none()
}

/// `question` with spaces for its stop words, if it is in one of `languages`.
pub(crate) fn without_stop_words<'a>(question: &'a str, languages: &[Language]) -> Cow<'a, str> {
    if languages.iter().all(|language| language.code().is_none()) {
        return question.into();
    }
    let mut found = Vec::new();
    words::scan(question, |word| found.push((lowered(&question[word.bytes.clone()]), word.bytes)));
    let votes = votes(found.iter().map(|(word, _)| &**word));
    let is_spoken = |place: usize| votes[place] >= TELLING_VOTES && votes[place] > votes[ENGLISH];
    let mut kept = question.to_owned();
    for (word, bytes) in found {
        let stands_alone =
            |neighbour: Option<char>| neighbour.is_none_or(|c| !c.is_alphanumeric() && !"_-/".contains(c));
        let places = languages.iter().map(|language| usize::from(language.0)).filter(|&place| place < LANGUAGES.len());
        if places.filter(|&place| is_spoken(place) || !word.is_ascii()).any(|place| stop_bits(&word) >> place & 1 == 1)
            && stands_alone(question[..bytes.start].chars().next_back())
            && stands_alone(question[bytes.end..].chars().next())
        {
            kept.replace_range(bytes.clone(), &" ".repeat(bytes.len()));
        }
    }
    kept.into()
}

fn stop_bits(word: &str) -> u64 {
    STOP_WORDS.get(word).copied().unwrap_or_default()
}

fn votes<'a>(words: impl Iterator<Item = &'a str>) -> [usize; LANGUAGES.len()] {
    let mut votes = [0; LANGUAGES.len()];
    for bits in words.map(stop_bits).filter(|&bits| bits != 0) {
        (0..).zip(&mut votes).for_each(|(place, count)| *count += (bits >> place & 1) as usize);
    }
    votes
}

fn lowered(word: &str) -> Cow<'_, str> {
    match word {
        _ if word.bytes().all(|byte| byte.is_ascii_lowercase()) => word.into(),
        _ if word.is_ascii() => word.to_ascii_lowercase().into(),
        _ => String::from_iter(word.to_lowercase().nfc()).into(),
    }
}

/// From Greek to Tamil.
fn is_in_other_alphabet(word: &str) -> bool {
    !word.is_ascii() && word.chars().filter(|c| ('\u{370}'..'\u{c00}').contains(c)).count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_a_stemmer() {
        assert!(LANGUAGES.iter().all(|(code, _)| Stemmer::try_from_name(code).is_ok()));
    }

    #[test]
    fn short_notes_are_told_apart() {
        for (text, expected) in [
            ("The staging database is on host alder", None),
            ("Use pnpm, never npm", None),
            ("We met at the café on Tuesday", None),
            ("Git 的部署脚本今早失败过", Some("other")),
            ("Die Rechnungen liegen im Ordner `invoices/2031`", Some("de")),
            ("Verträge werden jährlich geprüft", Some("de")),
            ("Les factures sont envoyées à l'équipe chaque mois", Some("fr")),
            ("Las facturas se guardan en la carpeta del equipo", Some("es")),
            ("De facturen staan in een map van het team", Some("nl")),
            ("Резервные копии базы PostgreSQL создаются ночью", Some("ru")),
            ("Τα τιμολόγια στέλνονται κάθε μήνα", Some("el")),
        ] {
            assert_eq!(Language::of(text).map(|language| language.code().unwrap_or("other")), expected, "{text}");
        }
    }
}
