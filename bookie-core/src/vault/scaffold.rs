//! The files that a new vault starts with, and the frontmatter that a new record starts with.

use std::io;

use jiff::Timestamp;
use serde_json::json;

use crate::format::concept::{Concept, Rules};
use crate::format::fields::PROFILE;
use crate::format::grammar::timestamp_text;
use crate::format::manifest::VAULT_UID_PREFIX;
use crate::format::recall_state::{MARKER_FILE, STATE_FILE};
use crate::format::record::RecordType;
use crate::format::uid::Uid;
use crate::format::yaml::{self, Mapping, mapping};
use crate::format::{limits, path};
use crate::store::root::{Contents, Root};
use crate::store::{platform, publish};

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
            "profile": PROFILE,
            "vault": { "uid": uid.to_string(), "title": self.title },
            "allowed_concept_types": RecordType::NAMES,
            "policy": {
                "evidence_roots": [EVIDENCE_ROOT],
                "exclude": ["exports/**", ".obsidian/**", ".trash/**"],
                "sensitivity": { "classes": self.classes, "excluded_classes": ["private"] },
                "attachment_max_bytes": 10 << 20,
            },
        });
        let project = self.project(Uid::random(RecordType::Project.uid_prefix(), self.now), self.now);

        for folder in [path::split(self.project_path).0, EVIDENCE_ROOT] {
            crate::store::settle::existing(root, folder)?;
            publish::create_folders(root, folder)?;
        }
        for (file, text) in [(self.project_path, project), (path::ROOT_INDEX, self.index())] {
            if self.has_written(root, file) {
                platform::sync_folder(&root.folder(path::split(file).0)?)?;
            } else {
                publish::create_file(root, file, text.as_bytes())?;
            }
        }
        // Last, because it is what makes the folder a vault.
        publish::create_file(root, path::MANIFEST, yaml::emit(&mapping(manifest)).as_bytes())?;
        Ok(uid)
    }

    /// A file that shows this to be more than an empty folder or an interrupted start of the same vault.
    pub(crate) fn obstacle(&self, root: &Root) -> Option<&str> {
        let is_there = |file: &&str| root.stat(file).is_ok();
        let ours = [path::ROOT_INDEX, self.project_path].into_iter().filter(|file| !self.has_written(root, file));
        [path::MANIFEST].into_iter().chain(ours).chain([STATE_FILE, MARKER_FILE]).find(is_there)
    }

    /// Whether `file` is, byte for byte, what an earlier run wrote.
    fn has_written(&self, root: &Root, file: &str) -> bool {
        let Ok(Contents { bytes, .. }) = root.read(file, limits::CONCEPT_BYTES) else { return false };
        let as_first_written = || {
            let concept = Concept::parse(bytes.clone(), file, Rules::LENIENT).ok()?;
            Some(self.project(concept.uid()?, concept.bookie_text(RecordType::Project.time_field())?.parse().ok()?))
        };
        let expected = if file == path::ROOT_INDEX { Some(self.index()) } else { as_first_written() };
        expected.is_some_and(|text| text.as_bytes() == bytes)
    }

    fn project(&self, uid: Uid, at: Timestamp) -> String {
        let project = NewRecord {
            kind: RecordType::Project,
            uid,
            title: self.title,
            project: None,
            class: Some("internal"),
            actor: ACTOR,
            at: at.as_millisecond(),
            generated_at: at.as_millisecond(),
        };
        Concept::compose(&project.frontmatter(), "")
    }

    fn index(&self) -> String {
        format!("---\nokf_version: \"0.2\"\n---\n- [Project]({})\n", &self.project_path[1..])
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
            "profile": PROFILE,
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
