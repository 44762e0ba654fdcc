//! What speaks against a record: the code has outgrown it, its time is up, or it is deprecated.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::search::body;
use super::view::{View, confirmed_source};
use crate::code::codebase::{Codebase, key};
use crate::code::findings::Findings;
use crate::code::stamps::Stamps;
use crate::code::state::{AnchoredFile, Glance};
use crate::format::anchor::{Anchor, Anchoring};
use crate::format::path;
use crate::index::catalog::Standing;
use crate::index::entry::{Anchored, Doc, Facets, Target};

/// The asker's worktree. Most calls never look at it, and so do not open it.
pub(crate) type LazyCodebase = Rc<LazyCell<Option<Codebase>, Box<dyn FnOnce() -> Option<Codebase>>>>;

/// What one view's records are checked against.
pub(super) struct Checking {
    code: LazyCodebase,
    findings: Findings,
    stamps: Stamps,
}

/// Tells one doubt about a record from another, and holds no text. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Doubt {
    pub is_expired: bool,
    pub of_code: Option<u64>,
}

impl View<'_> {
    /// Without this, no record has anchors.
    pub(crate) fn check_against(&mut self, code: &LazyCodebase) {
        let [findings, stamps, _] = self.index.side_shelves();
        self.checking =
            Some(Checking { code: Rc::clone(code), findings: Findings::new(findings), stamps: Stamps::new(stamps) });
    }

    pub(crate) fn codebase(&self) -> Option<&Codebase> {
        self.checking.as_ref()?.code.as_ref().as_ref()
    }

    fn checked(&self) -> Option<(&Codebase, &Findings)> {
        self.codebase().zip(self.checking.as_ref().map(|checking| &checking.findings))
    }

    /// Those in its file, or else those that it gets from its text.
    pub(crate) fn anchoring<'d>(&self, doc: &'d Doc) -> Option<Cow<'d, Anchoring>> {
        let text =
            || Some(format!("{}\n{}", doc.entry.title, body(doc, &confirmed_source(&mut self.root.reader(), doc)?)));
        match doc.facets.anchored {
            Anchored::ByText => {
                self.checked().and_then(|(code, findings)| findings.adopt(code, doc, text)).map(Cow::Owned)
            }
            _ => self.known_anchoring(doc),
        }
    }

    /// As [`anchoring`](Self::anchoring), where that takes no look at the record's file.
    pub(crate) fn known_anchoring<'d>(&self, doc: &'d Doc) -> Option<Cow<'d, Anchoring>> {
        match doc.facets.anchored {
            Anchored::Not => None,
            Anchored::ByText => self.checked().and_then(|(code, findings)| findings.adopted(code, doc)).map(Cow::Owned),
            Anchored::ByField => self.codebase().and(doc.entry.anchoring.as_deref()).map(Cow::Borrowed),
        }
    }

    /// Each anchor that an admitted record has got from its text so far.
    pub(crate) fn adopted_anchors(&self, is_visible: impl Fn(&Facets, Standing) -> bool) -> Vec<(Anchor, &Doc)> {
        let adopted = self.checked().map(|(code, findings)| findings.all_adopted(code)).unwrap_or_default();
        let admits = |facets: &Facets, now| facets.anchored == Anchored::ByText && is_visible(facets, now);
        let each = adopted.iter().flat_map(|(uid, body_key, anchors)| {
            let docs = self.catalog().with_body(*body_key, admits).map(|(doc, _)| doc);
            let docs = docs.filter(|doc| doc.entry.uid == *uid && !self.copies.leave_out(doc));
            docs.flat_map(move |doc| anchors.iter().map(move |anchor| (anchor.clone(), doc)))
        });
        each.collect()
    }

    pub(crate) fn files(&self, doc: &Doc) -> Vec<AnchoredFile> {
        let each = self.anchoring(doc).and_then(|anchoring| {
            let (Anchoring { anchors, commit, .. }, (code, findings)) = (&*anchoring, self.checked()?);
            Some(anchors.iter().map(|anchor| code.check(anchor, commit.as_deref(), findings)).collect())
        });
        each.unwrap_or_default()
    }

    /// Those of `paths` at which there is nothing. A folder that has not changed has lost no entry.
    pub(crate) fn missing_paths<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Vec<&'p str> {
        let mut missing = Vec::new();
        let Some((code, Checking { stamps, .. })) = self.codebase().zip(self.checking.as_ref()) else { return missing };
        let mut paths = Vec::from_iter(paths.map(|path| (path::split(path.trim_end_matches('/')).0, path)));
        paths.sort();
        for siblings in paths.chunk_by(|a, b| a.0 == b.0) {
            let absent = || siblings.iter().map(|&(_, path)| path).filter(|path| !code.has_entry(path));
            if !stamps.passes(code, siblings[0].0, siblings, || absent().next().is_none()) {
                missing.extend(absent());
            }
        }
        missing
    }

    /// Where the file of one of its anchors went.
    pub(crate) fn new_path(&self, doc: &Doc, old: &str) -> Option<String> {
        let (anchoring, (code, findings)) = (self.known_anchoring(doc)?, self.checked()?);
        let anchor = anchoring.anchors.iter().find(|anchor| anchor.path == old)?;
        code.check(anchor, anchoring.commit.as_deref(), findings).moved_to
    }

    /// As [`doubt`](Self::doubt), for one of many records: a file that bore it out and has not changed is not read.
    pub(crate) fn doubt_in_list(&self, doc: &Doc) -> Doubt {
        let holds = |anchor: &Anchor| {
            self.codebase().zip(self.checking.as_ref()).is_none_or(|(code, Checking { stamps, .. })| {
                stamps.passes(code, &anchor.path, anchor, || code.glance(anchor) == Glance::Holds)
            })
        };
        match self.anchoring(doc).is_none_or(|anchoring| anchoring.anchors.iter().all(holds)) {
            true => Doubt { is_expired: doc.has_expired(self.host), of_code: None },
            false => self.doubt(doc),
        }
    }

    pub(crate) fn doubt(&self, doc: &Doc) -> Doubt {
        let of_code = self.is_outgrown(doc).then(|| key(doubt_text(&self.files(doc))));
        Doubt { is_expired: doc.has_expired(self.host), of_code }
    }

    /// It takes no search for what has moved.
    pub(super) fn is_outgrown(&self, doc: &Doc) -> bool {
        let holds = |anchor: &Anchor| self.codebase().is_none_or(|code| code.glance(anchor) == Glance::Holds);
        self.anchoring(doc).is_some_and(|anchoring| !anchoring.anchors.iter().all(holds))
    }

    pub(crate) fn is_doubtful(&self, doc: &Doc) -> bool {
        doc.is_outdated(self.host) || self.is_outgrown(doc)
    }

    pub(super) fn keep_findings(&self) {
        let Some(Checking { findings, .. }) = self.checking.as_ref().filter(|_| !self.catalog().is_damaged()) else {
            return;
        };
        findings.keep(|uid, body_key, holds_text| {
            self.catalog().find(Target::Uid(uid)).any(|(doc, _)| {
                (doc.facets.anchored, doc.entry.body_key) == (Anchored::ByText, body_key)
                    && (!holds_text || confirmed_source(&mut self.root.reader(), doc).is_some())
            })
        });
    }
}

/// What is amiss with a record's files, in a few words.
pub(crate) fn doubt_text(files: &[AnchoredFile]) -> Option<String> {
    const MAX_TOLD: usize = 3;
    let mut doubts: Vec<String> = files.iter().filter_map(AnchoredFile::doubt).collect();
    if doubts.len() > MAX_TOLD {
        let rest = doubts.split_off(MAX_TOLD).len();
        doubts.push(format!("{rest} more"));
    }
    (!doubts.is_empty()).then(|| doubts.join("; "))
}
