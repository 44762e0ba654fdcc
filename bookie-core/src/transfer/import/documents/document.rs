//! A file that another tool or a person keeps, as the notes that it stands for.

use std::path::PathBuf;

use jiff::Timestamp;
use serde_json::json;

use crate::format::digest::Digest;
use crate::format::excerpt;
use crate::format::imported::{Given, Hash, ImportedFrom};
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::format::yaml::Mapping;
use crate::index::entry::{TITLE_DASH, TITLE_QUOTE};
use crate::memory::note::{MAX_TAGS, MAX_TITLE_BYTES, one_line, verbatim_title};
use crate::transfer::import::Skipped;
use crate::transfer::import::haul::{Fault, Origin};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Status {
    #[default]
    Stable,
    Draft,
    Deprecated,
    /// Deprecated, and out of recall.
    Superseded,
}

impl Status {
    pub(super) fn field(self) -> &'static str {
        match self {
            Self::Stable => "stable",
            Self::Draft => "draft",
            Self::Deprecated | Self::Superseded => "deprecated",
        }
    }
}

/// What a file says about itself. Most say nothing.
#[derive(Default)]
pub(super) struct Fields {
    /// In ISO 8601, and as a time.
    pub date: Option<(String, Timestamp)>,
    pub status: Status,
    pub given: Given,
    pub globs: Vec<String>,
    pub description: Option<String>,
    pub properties: Mapping,
}

pub(super) struct Document {
    pub file: PathBuf,
    /// See [`ImportedFrom::file`].
    pub place: String,
    /// Its path from the top of the project, if it is in that.
    pub inside: Option<String>,
    /// What the file calls itself. 0.1.0 began its notes' titles with this.
    pub name: String,
    /// Its folder, if a file in another has the same name.
    pub qualifier: Option<String>,
    pub class: Sensitivity,
    pub modified: Timestamp,
    pub fields: Fields,
    /// Some of it could not be read, so what seems to have left it may not have.
    pub is_partial: bool,
    pub drafts: Vec<Draft>,
}

pub(super) struct Draft {
    pub section: String,
    pub is_item: bool,
    pub title: String,
    pub text: String,
    /// Where it starts in its file, as far as that is known.
    pub line: Option<usize>,
    pub tags: Vec<String>,
}

impl Draft {
    /// One fact. Its title says what it stands under, which it may need to be understood.
    pub(super) fn item(section: String, context: &str, text: String) -> Self {
        let start = verbatim_title(&text);
        let context = excerpt::prefix(context, MAX_TITLE_BYTES - TITLE_DASH.len() - start.len());
        Self {
            section,
            is_item: true,
            title: [context, TITLE_DASH, &start].concat(),
            text,
            line: None,
            tags: Vec::new(),
        }
    }

    /// Takes the quote off its title, if the text has lost that.
    pub(super) fn drop_quote(&mut self) {
        let is_lost = |quote: &str| !one_line(&self.text).contains(quote.trim_end_matches(['”', '…']));
        if let Some((start, _)) = self.title.split_once(TITLE_QUOTE).filter(|(_, quote)| is_lost(quote)) {
            self.title.truncate(start.len());
        }
    }
}

/// One draft in its document.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub document: &'a Document,
    pub draft: &'a Draft,
    pub number: usize,
    pub text: Hash,
    pub digest: Hash,
}

impl Document {
    pub(super) fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.drafts.iter().enumerate().map(|(number, draft)| {
            let (text, Fields { date, status, globs, description, properties, .. }) =
                (Hash::of(&draft.text), &self.fields);
            let piece = Piece { document: self, draft, number, text, digest: Hash::default() };
            let of_first =
                (number == 0 && (description.is_some() || !properties.is_empty())).then_some((description, properties));
            let state = (status.field(), piece.is_superseded());
            let all = json!([draft.title, text, date.as_ref().map(|it| &it.0), state, piece.given(), globs, of_first]);
            Piece { digest: Hash::of(&all.to_string()), ..piece }
        })
    }
}

impl Piece<'_> {
    pub(super) fn given(&self) -> Given {
        let mut given = self.document.fields.given.clone();
        let own = self.draft.tags.iter().filter(|tag| !self.document.fields.given.tags.contains(tag));
        given.tags.extend(own.cloned());
        given.tags.truncate(MAX_TAGS);
        // All of a long file would crowd every brief.
        given.pinned &= self.number == 0 || self.draft.is_item;
        given
    }

    pub(super) fn origin(&self) -> ImportedFrom {
        let (file, section) = (self.document.place.clone(), self.draft.section.clone());
        ImportedFrom {
            file,
            section,
            item: self.draft.is_item,
            text: self.text,
            digest: self.digest,
            gave: self.given(),
            ..ImportedFrom::default()
        }
    }

    pub(super) fn title(&self) -> String {
        let qualifier = self.document.qualifier.iter().flat_map(|folder| [folder, TITLE_DASH]);
        excerpt::prefix(&String::from_iter(qualifier.chain([&*self.draft.title])), MAX_TITLE_BYTES).to_owned()
    }

    pub(super) fn skipped(&self, reason: String) -> Skipped {
        Origin::file(&self.document.file).skipped(Fault { line: self.draft.line, reason })
    }

    pub(super) fn is_superseded(&self) -> bool {
        self.document.fields.status == Status::Superseded
    }

    pub(super) fn at(&self) -> Timestamp {
        self.document.fields.date.as_ref().map_or(self.document.modified, |&(_, at)| at)
    }
}

/// The UID that 0.1.0 gives an imported note, and so the one by which it knows that a note is here.
pub(super) fn first_uid(title: &str, text: &str, date: Option<&str>) -> Uid {
    Uid::derived(RecordType::Activity.uid_prefix(), Digest::of(json!(["markdown", title, text, date]).to_string()))
}
