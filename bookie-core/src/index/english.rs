//! English stop words and stems. Words of other languages pass through, at worst with a suffix trimmed on both
//! sides of a match.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;
use frostem::{Algorithm, Stemmer};

/// Words that say nothing about a topic, question words included. Apostrophes are gone by now.
const STOP_WORDS: &str = "a about after again all also am an and any are arent as at be because been before being both but by \
    can cant could couldnt did didnt do does doesnt doing dont during each for from had hadnt has hasnt have havent having \
    he her here hers herself him himself his how i if im in into is isnt it its itself ive just me more most my myself \
    nor not of on or other our ours ourselves she should shouldnt so some such than that the their theirs them \
    themselves then there these they theyre theyve this those to too very was wasnt we were werent weve what when where \
    which while who whom whose why will with wont would wouldnt you youd youll your youre yours yourself youve";

/// Forms that no suffix rule reaches, after their base: "What did we choose?" must find "We chose maps".
const IRREGULAR_FORMS: &str = "become became,begin began begun,bend bent,blow blew blown,break broke broken,bring brought,\
    build built,buy bought,catch caught,child children,choose chose chosen,come came,deal dealt,dig dug,draw drew drawn,\
    drink drank drunk,drive drove driven,eat ate eaten,fall fell fallen,feed fed,feel felt,fight fought,find found,\
    fly flew flown,foot feet,forbid forbade forbidden,forget forgot forgotten,freeze froze frozen,get got gotten,\
    give gave given,go went gone goes,grow grew grown,hang hung,hear heard,hide hid hidden,hold held,index indices,keep kept,\
    know knew known,lead led,learn learnt,leave left,lend lent,lose lost,make made,man men,mean meant,meet met,mouse mice,\
    override overrode overridden,overwrite overwrote overwritten,pay paid,rebuild rebuilt,rewrite rewrote rewritten,\
    ride rode ridden,run ran,say said,see saw seen,seek sought,sell sold,send sent,shake shook shaken,shoot shot,show shown,\
    sing sang sung,sit sat,sleep slept,speak spoke spoken,spend spent,stand stood,steal stole stolen,stick stuck,\
    swim swam swum,take took taken,teach taught,tell told,think thought,throw threw thrown,tooth teeth,\
    understand understood,wake woke woken,wear wore worn,win won,woman women,write wrote written";

/// A stop word maps to `None`, an irregular form to its base.
static SPECIAL: LazyLock<HashMap<&str, Option<&str>>> = LazyLock::new(|| {
    let irregular = IRREGULAR_FORMS.split(',').flat_map(|family| {
        let mut words = family.split(' ');
        let base = words.next();
        words.map(move |form| (form, base))
    });
    STOP_WORDS.split(' ').map(|word| (word, None)).chain(irregular).collect()
});

/// Tells which words could have one of some terms as theirs. That is much cheaper than finding out.
pub(crate) struct Sieve<'a> {
    /// What such a word starts with.
    starts: Vec<&'a [u8]>,
    first_bytes: [bool; 256],
}

impl<'a> Sieve<'a> {
    pub(crate) fn new(terms: impl Iterator<Item = &'a str>) -> Self {
        static FORMS_BY_TERM: LazyLock<HashMap<String, Vec<&str>>> = LazyLock::new(|| {
            let families = IRREGULAR_FORMS.split(',').filter_map(|family| family.split_once(' '));
            families.filter_map(|(base, forms)| Some((term(base)?.into_owned(), forms.split(' ').collect()))).collect()
        });
        let (mut starts, mut first_bytes) = (Vec::new(), [false; 256]);
        for term in terms.filter(|term| !term.is_empty()) {
            // A stem is its word's start but for its last two letters, which may differ: `dying` gives `die`.
            starts.push(&term.as_bytes()[..term.len().saturating_sub(2).max(1)]);
            starts.extend(FORMS_BY_TERM.get(term).into_iter().flatten().map(|form| form.as_bytes()));
        }
        starts.iter().for_each(|start| first_bytes[usize::from(start[0])] = true);
        Self { starts, first_bytes }
    }

    #[inline]
    pub(crate) fn passes(&self, word: &str) -> bool {
        let is_start = |start: &&[u8]| word.len() >= start.len() && word.bytes().zip(*start).all(|(a, &b)| a == b);
        word.bytes().next().is_some_and(|first| self.first_bytes[usize::from(first)])
            && self.starts.iter().any(is_start)
    }
}

/// The term under which a folded word is indexed, or `None` for a stop word.
pub(crate) fn term(word: &str) -> Option<Cow<'_, str>> {
    if !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Some(word.into());
    }
    let base = SPECIAL.get(word).copied().unwrap_or(Some(word))?;
    Some(Stemmer::new(Algorithm::English).stem(base))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sieve_passes_every_word_of_its_terms() {
        let bases =
            "d sk happ vis poss relat organ hop gener commun new id ugl ear on sing agre proceed cr t ab anal nation";
        let endings = " s es ies ied ying y ies ing ed e eed edly ingly ibility ibly ility ational tional ization izer enci anci \
            ently ly ousness fulness iveness ivity alism ality icate ative alize icity ical ement ogy ogist lessly fully";
        let regular = bases.split(' ').flat_map(|base| endings.split(' ').map(move |ending| format!("{base}{ending}")));
        for word in regular.chain(IRREGULAR_FORMS.split([' ', ',']).map(String::from)) {
            let own = term(&word);
            assert!(
                own.as_deref().is_none_or(|own| Sieve::new([own].into_iter()).passes(&word)),
                "{word} gives {own:?}"
            );
        }
        assert!(!Sieve::new(["harbour", "choos"].into_iter()).passes("hardly"));
    }
}
