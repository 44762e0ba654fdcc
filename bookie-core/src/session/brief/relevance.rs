//! Which notes a prompt is about. Nobody asked for these, so the bar is higher than a search's.

use std::sync::LazyLock;

use crate::index::catalog::Catalog;
use crate::index::entry::Doc;
use crate::index::rank::{Hints, Query, Scored};
use crate::index::words;
use crate::vault::search::Scope;

const MAX_NOTES: usize = 4;
const CANDIDATES: usize = 12;

/// Words that any prompt may have, whatever it is about.
static SMALL_TALK: LazyLock<Query> = LazyLock::new(|| {
    Query::parse(
        "hi hello hey thanks thank please ok okay yes no sure good great nice morning bye sorry continue go ahead proceed next \
         now today run test fix build check try use make get need want let help look see show tell give know think remember say \
         add change update start stop finish work thing way one up out like well really right file code bug error commit push \
         你好 谢谢 继续 好的 运行 测试",
    )
});

/// The notes that are not `shown` already, best first, and the question weighted for finding their excerpts.
pub(super) fn matching(catalog: &Catalog, prompt: &str, scope: Scope, shown: &[Doc]) -> (Vec<Scored>, Query) {
    let mut whole = Query::parse(prompt);
    whole.0.retain(|(term, weight)| *weight >= 1.0 && !words::has_particle(term));
    let is_topic = |(term, _): &&(String, f32)| !SMALL_TALK.0.iter().any(|(common, _)| common == term);
    let topic = Query(whole.0.iter().filter(is_topic).cloned().collect());
    // One shared word says much about a short prompt, and nothing about a long one.
    let (query, needed) = match topic.0.len() {
        0 => (&whole, whole.0.len().max(2)),
        1..=3 => (&topic, 1),
        4..=16 => (&topic, 2),
        _ => (&topic, 3),
    };
    let mut ranking = catalog.rank(query, scope, Hints::default(), CANDIDATES + shown.len());
    ranking.top.retain(|found| found.shared_terms >= needed && !shown.iter().any(|note| note.path == found.doc.path));
    let best = ranking.top.first().map_or(0.0, |found| found.score);
    // A plan that came without its delivery would read as still to do.
    ranking.top.retain(|found| 2.0 * found.score >= best || found.doc.facets.is_delivery);
    ranking.top.truncate(MAX_NOTES);
    (ranking.top, ranking.weighted)
}
