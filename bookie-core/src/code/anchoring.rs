//! Ties a note to the code as it is now.

use super::codebase::Codebase;
use super::usage::Usage;
use crate::error::{Error, Result};
use crate::format::anchor::{Anchor, Anchoring, MAX_ANCHORS, MAX_NAMES, Name, ends_in};
use crate::format::code_words::{Shape, names_in, paths_in, quoted_spans};
use crate::format::secrets;
use crate::index::english;

/// A pasted listing need not be looked up to its end.
const MAX_MENTIONS: usize = 64;
/// Each is looked for in each file.
const MAX_CANDIDATES: usize = 160;

impl Codebase {
    /// The paths that someone gave, as anchors spell them. One error serves for all that cannot be one.
    pub(crate) fn given(&self, files: &[String]) -> Result<Vec<String>> {
        if files.len() > MAX_ANCHORS {
            return Err(Error::too_large("the list of files", MAX_ANCHORS, "paths"));
        }
        let refusal = |file: &str| {
            let file = secrets::mask(crate::format::excerpt::prefix(file, 200));
            let rule = "give one below its top that exists, is behind no link, is not ignored by Git and has no `:`";
            Error::input(format!("{file} is no file or folder in the project; {rule}"))
        };
        files.iter().map(|file| self.existing(file).ok_or_else(|| refusal(file))).collect()
    }

    /// Anchors to `paths`, and to what `text` names besides. A name that fits one of `spent` is not looked up.
    pub(crate) fn anchoring(&self, text: &str, mut paths: Vec<String>, spent: &[&str]) -> Anchoring {
        // Only its quotes show where a path with blanks starts.
        let spans = text.lines().flat_map(quoted_spans).filter(|span| span.contains(' ') && paths_in(span).count() > 0);
        let mut text = text.to_owned();
        for (span, path) in spans.take(MAX_MENTIONS).filter_map(|span| Some((span, self.existing(span)?))) {
            text = text.replace(span, " ");
            paths.push(path);
        }
        let text = &*text;
        for mention in mentions(text) {
            if !paths.iter().map(String::as_str).chain(spent.iter().copied()).any(|path| ends_in(path, &mention)) {
                paths.extend(self.existing(&mention).or_else(|| self.only_file_ending_in(&mention)));
            }
        }
        // A file's own name is not something that it should have.
        let own: Vec<&str> =
            paths_in(text).filter(|it| paths.iter().any(|path| ends_in(path, &it.replace('\\', "/")))).collect();
        let prose = own.iter().fold(text.to_owned(), |text, mention| text.replace(mention, " \n"));
        let (mut names, mut anchors) = (names_in(&prose), Vec::<Anchor>::new());
        names.retain(|&(name, shape)| shape == Shape::Code || english::term(&name.to_ascii_lowercase()).is_some());
        names.truncate(MAX_CANDIDATES);
        for path in paths {
            if anchors.len() < MAX_ANCHORS && anchors.iter().all(|anchor| anchor.path != path) {
                anchors.extend(self.stat(&path).map(|_| Anchor { names: self.names_at(&path, &names), path }));
            }
        }
        let history = (!anchors.is_empty()).then(|| self.history()).flatten();
        Anchoring { anchors, commit: history.and_then(|history| Some(history.head()?.to_string())), globs: Vec::new() }
    }

    fn only_file_ending_in(&self, end: &str) -> Option<String> {
        // Such as `and/or` and `/usr/bin`, which are not worth a listing.
        if end.starts_with('/') || end.rsplit_once('/').is_some_and(|(_, name)| !name.contains('.')) {
            return None;
        }
        let listing = Some(self.listing()).filter(|listing| !listing.is_cut)?;
        let mut found = listing.files.iter().filter(|file| ends_in(file, end) && self.stat(file).is_some());
        found.next().filter(|_| found.next().is_none()).cloned()
    }

    /// A plain word counts only where the file defines a function or a type by it.
    fn names_at(&self, path: &str, candidates: &[(&str, Shape)]) -> Vec<Name> {
        let Some(source) = self.text(path) else { return Vec::new() };
        let found = candidates.iter().filter_map(|&(text, shape)| {
            let usage = Usage::of(text, &source);
            let least = if shape == Shape::Code { Usage::Mention } else { Usage::Definition };
            let is_defined = usage >= Usage::Variable;
            (usage >= least && secrets::find(text).is_none()).then(|| Name { text: text.into(), is_defined })
        });
        let mut names: Vec<Name> = found.take(MAX_NAMES).collect();
        names.sort_by_key(|name| !name.is_defined);
        names
    }
}

/// The paths in a text, with `/` between their segments.
pub(crate) fn mentions(text: &str) -> impl Iterator<Item = String> {
    paths_in(text).take(MAX_MENTIONS).map(|path| path.replace('\\', "/"))
}
