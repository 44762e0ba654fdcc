//! Writes that span records: a paired relation, and one Decision replacing another.
//!
//! Each is planned in full before its first write, and plans only what is not so yet. Running an interrupted one
//! again therefore finishes it.

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Vault;
use super::mutation::{Mutation, WriteOptions};
use super::read::{Opened, Selector};
use super::view::View;
use crate::error::{Error, ErrorCode, Result};
use crate::format::concept::Concept;
use crate::format::digest::Digest;
use crate::format::edit::{Edit, PathStep};
use crate::format::record::{RecordType, Relation, RelationKind};
use crate::store::lock::WriteLock;

/// A relation to add.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct RelateRequest {
    /// The UID or path of the record that the relation starts at.
    #[setters(skip)]
    pub from: String,
    /// A paired kind also gives the target its edge back.
    #[setters(skip)]
    pub kind: RelationKind,
    /// The UID or path of the target.
    #[setters(skip)]
    pub to: String,
    /// Only say which files would change.
    #[serde(default)]
    pub dry_run: bool,
}

impl RelateRequest {
    /// The relation "`from` `kind` `to`".
    pub fn new(from: impl Into<String>, kind: RelationKind, to: impl Into<String>) -> Self {
        Self { from: from.into(), kind, to: to.into(), dry_run: false }
    }
}

/// One Decision replacing another.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct SupersedeRequest {
    /// The UID or path of the Decision that no longer holds.
    #[setters(skip)]
    pub id: String,
    /// The UID or path of its replacement, in the same Project.
    #[setters(skip)]
    pub by: String,
    /// Only say which files would change.
    #[serde(default)]
    pub dry_run: bool,
}

impl SupersedeRequest {
    /// `id` is replaced by `by`.
    pub fn new(id: impl Into<String>, by: impl Into<String>) -> Self {
        Self { id: id.into(), by: by.into(), dry_run: false }
    }
}

/// What a relation or a supersession changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RelationsChanged {
    /// The files that were written. Empty when it was so already.
    pub changed_paths: Vec<String>,
}

impl Vault {
    /// Adds a relation and, for a paired kind, its inverse.
    ///
    /// # Errors
    /// As [`read`](Self::read) and [`amend`](Self::amend). After a failure, the same call finishes the work.
    pub fn relate(&self, request: RelateRequest) -> Result<RelationsChanged> {
        let (from, to) = (Selector::parse(&request.from)?, Selector::parse(&request.to)?);
        let (mut plan, lock, mut view) = Plan::start(self)?;
        let (from, to) = (view.open_as_owner(&from)?, view.open_as_owner(&to)?);
        match request.kind {
            _ if from.doc.path == to.doc.path => return Err(Error::input("a record cannot be related to itself")),
            RelationKind::Supersedes => plan.supersede(&mut view, from, to)?,
            RelationKind::SupersededBy => plan.supersede(&mut view, to, from)?,
            kind => {
                plan.change(&from, |record| record.link(kind, &to))?;
                if let Some(inverse) = kind.inverse(None) {
                    plan.change(&to, |record| record.link(inverse, &from))?;
                }
            }
        }
        Ok(RelationsChanged { changed_paths: plan.carry_out(&lock, request.dry_run)? })
    }

    /// Marks a Decision as superseded and its replacement as accepted, and links the two. Whatever the old one had
    /// replaced is pointed at the new one, because the format has no chains.
    ///
    /// # Errors
    /// As [`relate`](Self::relate); `conflict` when either Decision was already replaced by a third.
    pub fn supersede(&self, request: SupersedeRequest) -> Result<RelationsChanged> {
        self.relate(RelateRequest::new(request.by, RelationKind::Supersedes, request.id).dry_run(request.dry_run))
    }
}

/// Checked files that wait to be written, in order.
pub(crate) struct Plan<'a> {
    pub(super) mutation: Mutation<'a>,
    /// Each with the hash of the file that it replaces, if any.
    pub(super) writes: Vec<(String, Concept, Option<Digest>)>,
}

impl<'a> Plan<'a> {
    pub(crate) fn start(vault: &'a Vault) -> Result<(Self, WriteLock, View<'a>)> {
        let mutation = Mutation::start(vault, &WriteOptions::default())?;
        let (lock, view) = mutation.lock("/", &|_| Ok(()))?;
        Ok((Self { mutation, writes: Vec::new() }, lock, view))
    }

    fn change(&mut self, record: &Opened, change: impl FnOnce(&mut Revision) -> Result<()>) -> Result<()> {
        let file = &*record.doc.path;
        let mut revision = Revision { mutation: &mut self.mutation, file, concept: record.concept.clone() };
        change(&mut revision)?;
        let concept = revision.concept;
        match self.writes.iter_mut().find(|(path, ..)| path == file) {
            Some(planned) => planned.1 = concept,
            None if concept.source() != record.concept.source() => {
                self.writes.push((file.to_owned(), concept, Some(record.doc.entry.hash)))
            }
            None => {}
        }
        Ok(())
    }

    pub(crate) fn replace_body(&mut self, record: &Opened, body: &str) -> Result<()> {
        self.change(record, |record| {
            record.concept = record.mutation.edited(record.file, &record.concept, &[], Some(body))?;
            Ok(())
        })
    }

    pub(super) fn supersede(&mut self, view: &mut View, newer: Opened, older: Opened) -> Result<()> {
        let facets = [&newer.doc.facets, &older.doc.facets];
        if facets.iter().any(|facets| facets.kind != RecordType::Decision) || facets[0].project != facets[1].project {
            return Err(Error::input("both records must be Decisions of one Project"));
        }
        let is_successor = |edge: &Relation| edge.kind == RelationKind::SupersededBy;
        let third = newer
            .concept
            .relations()
            .chain(older.concept.relations())
            .find(|edge| is_successor(edge) && *edge.target != *newer.doc.path);
        if let Some(edge) = third {
            return Err(Error::new(
                ErrorCode::Conflict,
                format!("one of the Decisions was already replaced by {}; supersede that one", edge.target),
            ));
        }
        let earlier = older.concept.relations().filter(|edge| edge.kind == RelationKind::Supersedes);
        let mut replaced =
            earlier.map(|edge| view.open_as_owner(&Selector::Path(edge.target))).collect::<Result<Vec<_>>>()?;
        // Last, because its edges are how a second run finds the earlier ones.
        replaced.push(older);

        self.change(&newer, |record| {
            record.restate("stable", "accepted")?;
            replaced.iter().try_for_each(|old| record.link(RelationKind::Supersedes, old))
        })?;
        replaced.iter().try_for_each(|old| {
            self.change(old, |record| {
                record.restate("deprecated", "superseded")?;
                record.link(RelationKind::SupersededBy, &newer)?;
                record.unlink(|edge| edge.kind.is_supersession() && *edge.target != *newer.doc.path)
            })
        })
    }

    /// Returns the paths that changed, or would.
    pub(crate) fn carry_out(mut self, lock: &WriteLock, is_dry_run: bool) -> Result<Vec<String>> {
        for (file, concept, replaces) in self.writes.iter().filter(|_| !is_dry_run) {
            let published = self
                .mutation
                .stage(file, concept)
                .and_then(|staged| self.mutation.publish(lock, staged, file, *replaces));
            published.map_err(|error| error.with_changed_paths(self.mutation.changed_paths.clone()))?;
        }
        Ok(self.writes.into_iter().map(|(file, ..)| file).collect())
    }
}

/// One record, part of the way through its edits.
struct Revision<'r, 'a> {
    mutation: &'r mut Mutation<'a>,
    file: &'r str,
    concept: Concept,
}

impl Revision<'_, '_> {
    fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        self.concept = self.mutation.edited(self.file, &self.concept, edits, None)?;
        Ok(())
    }

    fn restate(&mut self, status: &str, state: &str) -> Result<()> {
        self.edit(&[Edit::set(["status"], status), Edit::set(["bookie", "state"], state)])
    }

    fn link(&mut self, kind: RelationKind, target: &Opened) -> Result<()> {
        if self.concept.relations().any(|edge| edge.kind == kind && *edge.target == *target.doc.path) {
            return Ok(());
        }
        let mut edges = self.concept.bookie_value("relations").and_then(Value::as_array).cloned().unwrap_or_default();
        edges.push(kind.edge(&target.doc.path, target.doc.entry.uid));
        self.edit(&[Edit::set(["bookie", "relations"], json!(edges))])
    }

    fn unlink(&mut self, is_unwanted: impl Fn(&Relation) -> bool) -> Result<()> {
        let unwanted = self.concept.relations().filter(is_unwanted);
        let edits: Vec<_> = unwanted
            .map(|edge| Edit::remove([PathStep::from("bookie"), "relations".into(), edge.index.into()]))
            .collect();
        self.edit(&edits)
    }
}
