//! A new record from a type and a title. Bookie supplies the UID, the times and the path.

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Vault;
use super::mutation::{WriteOptions, failed};
use super::read::{Opened, Selector};
use super::relate::Plan;
use super::scaffold::{ACTOR, NewRecord};
use super::view::View;
use super::write::CreateRequest;
use crate::error::{Error, ErrorCode, Result};
use crate::format::digest::Digest;
use crate::format::manifest::Classification;
use crate::format::path;
use crate::format::record::{RecordType, RelationKind};
use crate::format::uid::Uid;
use crate::index::catalog::Standing;
use crate::index::entry::Doc;
use crate::store::publish;

/// What a new record says.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct AddRequest {
    /// Its type.
    #[serde(rename = "type")]
    #[setters(skip)]
    pub kind: RecordType,
    /// Its title.
    #[setters(skip)]
    pub title: String,
    /// Its body. Default: none.
    pub body_text: Option<String>,
    /// The UID or path of its Project. Default: that of the record it supersedes, else the vault's only one.
    pub project: Option<String>,
    /// Default: the first state of its type.
    pub state: Option<String>,
    /// Default: the class of the record it supersedes, else its Project's, else `internal`.
    pub sensitivity: Option<String>,
    /// Such as `human:ID`. Default: `process:bookie`.
    pub author: Option<String>,
    /// The UID or path of the Decision, Activity or Evidence that it replaces.
    pub supersedes: Option<String>,
    /// Only say which files would change.
    #[serde(default)]
    pub dry_run: bool,
}

impl AddRequest {
    /// A record of this type with this title.
    pub fn new(kind: RecordType, title: impl Into<String>) -> Self {
        Self {
            kind,
            title: title.into(),
            body_text: None,
            project: None,
            state: None,
            sensitivity: None,
            author: None,
            supersedes: None,
            dry_run: false,
        }
    }
}

/// A record that was added.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Added {
    /// Its UID.
    pub uid: String,
    /// Its path.
    pub path: String,
    /// The files that were written: its own, and those of the Decisions that it replaces.
    pub changed_paths: Vec<String>,
}

impl Vault {
    /// Writes a new record beside its Project, and marks any Decision that it supersedes. If that is interrupted,
    /// the same call finishes it.
    ///
    /// # Errors
    /// As [`create`](Self::create) and [`supersede`](Self::supersede). Evidence needs a file: see
    /// [`capture_evidence`](Self::capture_evidence).
    pub fn add(&self, request: AddRequest) -> Result<Added> {
        if request.kind == RecordType::Evidence {
            return Err(Error::input("Evidence describes a file; capture the file instead"));
        }
        let (mut plan, lock, mut view) = Plan::start(self)?;
        let old = view.superseded(&request)?;
        let begun = old.as_ref().map(|old| view.replacement_of(old, &request)).transpose()?.flatten();
        let new = match begun {
            Some(begun) => begun,
            None => {
                if let Some(old) =
                    old.as_ref().filter(|old| old.standing == Standing::Corrected && request.kind.is_immutable())
                {
                    return Err(Error::new(
                        ErrorCode::Conflict,
                        format!("{} was replaced already; supersede its replacement", old.doc.path),
                    ));
                }
                let draft = self.draft_in(&mut view, &request, old.as_ref())?;
                let file = plan.mutation.record_path(&draft.path)?;
                let concept = plan.mutation.compose(&file, &draft.frontmatter, &draft.body_text)?;
                let doc = Doc::describe(&file, &concept, Digest::of(concept.source()), &view.manifest);
                plan.writes.push((file, concept.clone(), None));
                Opened {
                    doc: doc.ok_or_else(|| Error::input("the record is not complete"))?,
                    standing: Standing::Current,
                    concept,
                }
            }
        };
        let (uid, path) = (new.doc.entry.uid.to_string(), new.doc.path.to_string());
        if let Some(old) = old.filter(|_| request.kind == RecordType::Decision) {
            plan.supersede(&mut view, new, old)?;
        }
        if !request.dry_run {
            publish::create_folders(&view.root, path::split(&path).0).map_err(|cause| failed(&path, &cause))?;
        }
        Ok(Added { uid, path, changed_paths: plan.carry_out(&lock, request.dry_run)? })
    }

    /// The record that [`add`](Self::add) would write, to adjust and pass to `create`, `capture_evidence` or a
    /// checkpoint. Writes nothing. The folder of its path may not exist yet, so its options have `create_folders`.
    pub fn draft(&self, request: AddRequest) -> Result<CreateRequest> {
        let mut view = self.view_of_files()?;
        let old = view.superseded(&request)?;
        self.draft_in(&mut view, &request, old.as_ref())
    }

    fn draft_in(&self, view: &mut View, request: &AddRequest, old: Option<&Opened>) -> Result<CreateRequest> {
        let (kind, title, now) = (request.kind, request.title.trim(), self.host().now());
        if title.is_empty() {
            return Err(Error::input("the title is empty"));
        }
        let project = view.project_for(request, old)?;
        let inherited = old.map(|old| &old.doc).into_iter().chain(&project).find_map(|doc| doc.facets.class.as_deref());
        let is_declared = |class: &&str| view.manifest.classify(Some(class)) != Classification::Undeclared;
        if request.sensitivity.as_deref().is_some_and(|class| !is_declared(&class)) {
            return Err(Error::input(format!(
                "the class is not one of the vault's: {}",
                view.manifest.classes.join(", ")
            )));
        }
        let record = NewRecord {
            kind,
            uid: Uid::random(kind.uid_prefix(), now),
            title,
            project: project.as_ref().map(|project| &*project.path),
            class: request.sensitivity.as_deref().or(inherited).or(Some("internal").filter(is_declared)),
            actor: request.author.as_deref().unwrap_or(ACTOR),
            at: now.as_millisecond(),
            generated_at: now.as_millisecond(),
        };
        let mut frontmatter = record.frontmatter();
        if let Some(state) = &request.state {
            frontmatter["bookie"]["state"] = json!(state);
        }
        if let Some(old) = old {
            frontmatter["bookie"]["relations"] =
                json!([RelationKind::Supersedes.edge(&old.doc.path, old.doc.entry.uid)]);
        }

        let slug = path::name_from(title).unwrap_or_else(|| "untitled".into());
        let folder = project.as_ref().map_or("", |project| path::split(&project.path).0);
        let wanted = match kind {
            RecordType::Project => format!("/projects/{slug}/project.md"),
            RecordType::Person => format!("/people/{slug}.md"),
            RecordType::Task => format!("{folder}/tasks/{slug}.md"),
            RecordType::Document => format!("{folder}/documents/{slug}.md"),
            RecordType::Research => format!("{folder}/research/{slug}.md"),
            RecordType::Decision => format!("{folder}/decisions/{slug}.md"),
            RecordType::Activity => format!("{folder}/activities/{}-{slug}.md", self.host().local(now).date()),
            RecordType::Evidence => format!("{folder}/evidence/{slug}.md"),
        };
        let wanted = if path::is_reserved(&wanted) { wanted.replace(".md", "-1.md") } else { wanted };
        let (path, body) = (view.root.free_path(&wanted), request.body_text.as_deref().unwrap_or_default());
        Ok(CreateRequest::new(&path[1..], frontmatter, body).options(WriteOptions::default().create_folders(true)))
    }
}

impl View<'_> {
    fn superseded(&mut self, request: &AddRequest) -> Result<Option<Opened>> {
        let Some(id) = &request.supersedes else { return Ok(None) };
        let old = self.open_as_owner(&Selector::parse(id)?)?;
        if old.doc.facets.kind != request.kind || !(request.kind.is_immutable() || request.kind == RecordType::Decision)
        {
            return Err(Error::input(
                "only a Decision, an Activity or Evidence can be superseded, and only by one of its own type",
            ));
        }
        Ok(Some(old))
    }

    /// The record that an earlier run of the same request wrote.
    fn replacement_of(&mut self, old: &Opened, request: &AddRequest) -> Result<Option<Opened>> {
        let title = request.title.trim();
        let peers = self
            .catalog()
            .select(|facets, _| facets.kind == old.doc.facets.kind && facets.owner == old.doc.facets.owner);
        // The catalog does not know the title of an excluded record.
        let namesakes = peers.filter(|(doc, _)| doc.facets.is_excluded() || *doc.entry.title == *title);
        for path in namesakes.map(|(doc, _)| doc.path.to_string()).collect::<Vec<_>>() {
            let found = self.open_as_owner(&Selector::Path(path))?;
            let replaces_it = found
                .concept
                .relations()
                .any(|edge| edge.kind == RelationKind::Supersedes && *edge.target == *old.doc.path);
            let says_the_same = found.concept.title() == title
                && found.concept.body() == request.body_text.as_deref().unwrap_or_default()
                && request.sensitivity.as_deref().is_none_or(|class| found.concept.class() == Some(class));
            if replaces_it && says_the_same {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn project_for(&mut self, request: &AddRequest, old: Option<&Opened>) -> Result<Option<Doc>> {
        let inherited = old.and_then(|old| old.doc.facets.project.as_ref());
        if let Some(id) = request.project.as_ref().or(inherited) {
            let project = self.open_as_owner(&Selector::parse(id)?)?.doc;
            if project.facets.kind != RecordType::Project || inherited.is_some_and(|path| **path != *project.path) {
                return Err(Error::input(
                    "project must name a Project, and the same one as the record that is superseded",
                ));
            }
            return Ok(Some(project));
        }
        let projects: Vec<_> = self.catalog().select(|facets, _| facets.kind == RecordType::Project).take(2).collect();
        match projects[..] {
            _ if matches!(request.kind, RecordType::Project | RecordType::Person) => Ok(None),
            [(only, _)] => Ok(Some(only.clone())),
            _ if !request.kind.needs_project() => Ok(None),
            [] => Err(Error::input("the vault has no Project; add one first")),
            _ => Err(Error::input("the vault has several Projects; name one as project")),
        }
    }
}
