//! The files that a new vault starts with, and the frontmatter that a new record starts with.

use std::io;

use jiff::Timestamp;
use serde_json::json;

use crate::format::concept::Concept;
use crate::format::grammar::timestamp_text;
use crate::format::manifest::VAULT_UID_PREFIX;
use crate::format::path;
use crate::format::record::RecordType;
use crate::format::uid::Uid;
use crate::format::yaml::{self, Mapping, mapping};
use crate::store::publish;
use crate::store::root::Root;

pub(crate) const ACTOR: &str = "process:bookie";
const EVIDENCE_ROOT: &str = "references/files";

pub(crate) struct NewVault<'a> {
    pub title: &'a str,
    pub project_path: &'a str,
    pub classes: [&'a str; 3],
    pub now: Timestamp,
}

impl NewVault<'_> {
    /// Replaces no file. Returns the vault's UID.
    pub(crate) fn write(&self, root: &Root) -> io::Result<Uid> {
        let uid = Uid::random(VAULT_UID_PREFIX, self.now);
        let manifest = json!({
            "profile": "1.0",
            "vault": { "uid": uid.to_string(), "title": self.title },
            "allowed_concept_types": RecordType::NAMES,
            "policy": {
                "evidence_roots": [EVIDENCE_ROOT],
                "exclude": ["exports/**", ".obsidian/**", ".trash/**"],
                "sensitivity": { "classes": self.classes, "excluded_classes": ["private"] },
                "attachment_max_bytes": 10 << 20,
            },
        });
        let project = NewRecord {
            kind: RecordType::Project,
            uid: Uid::random(RecordType::Project.uid_prefix(), self.now),
            title: self.title,
            project: None,
            class: Some("internal"),
            actor: ACTOR,
            at: self.now.as_millisecond(),
            generated_at: self.now.as_millisecond(),
        };
        let index = format!("---\nokf_version: \"0.2\"\n---\n- [Project]({})\n", &self.project_path[1..]);

        publish::create_folders(root, path::split(self.project_path).0)?;
        publish::create_folders(root, EVIDENCE_ROOT)?;
        publish::create_file(root, self.project_path, Concept::compose(&project.frontmatter(), "").as_bytes())?;
        publish::create_file(root, path::ROOT_INDEX, index.as_bytes())?;
        // Last, because it is what makes the folder a vault.
        publish::create_file(root, path::MANIFEST, yaml::emit(&mapping(manifest)).as_bytes())?;
        Ok(uid)
    }
}

pub(crate) struct NewRecord<'a> {
    pub kind: RecordType,
    pub uid: Uid,
    pub title: &'a str,
    pub project: Option<&'a str>,
    pub class: Option<&'a str>,
    pub actor: &'a str,
    pub at: i64,
    pub generated_at: i64,
}

impl NewRecord<'_> {
    /// The fields that every record of this type needs, Evidence's own aside.
    pub(crate) fn frontmatter(&self) -> Mapping {
        let mut bookie = mapping(json!({
            "profile": "1.0",
            "uid": self.uid.to_string(),
            "project": self.project,
            "scope": (self.kind == RecordType::Research && self.project.is_none()).then_some("shared"),
            "state": self.kind.states().first(),
            self.kind.time_field(): timestamp_text(self.at),
            "sensitivity": self.class,
        }));
        bookie.retain(|_, value| !value.is_null());
        mapping(json!({
            "type": self.kind,
            "title": self.title,
            "status": "stable",
            "generated": { "by": self.actor, "at": timestamp_text(self.generated_at) },
            "bookie": bookie,
        }))
    }
}
