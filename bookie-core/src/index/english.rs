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

/// Whether `word` could have one of `terms` as its term. It is much cheaper than finding out.
pub(crate) fn may_match<'a>(word: &str, mut terms: impl Iterator<Item = &'a str>) -> bool {
    // A stem keeps its word's first letter, and but for a few short words such as `dying` its second.
    let start = &word.as_bytes()[..if word.len() <= 6 { 1 } else { 2 }];
    terms.any(|term| term.as_bytes().starts_with(start)) || SPECIAL.get(word).is_some_and(Option::is_some)
}

/// The term under which a folded word is indexed, or `None` for a stop word.
pub(crate) fn term(word: &str) -> Option<Cow<'_, str>> {
    if !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Some(word.into());
    }
    let base = SPECIAL.get(word).copied().unwrap_or(Some(word))?;
    Some(Stemmer::new(Algorithm::English).stem(base))
}
