//! The recall-control sidecar: what was forgotten, and which outside results are registered.

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::producer::ProducerRecord;
use super::uid::Uid;
use super::{path, secrets};

pub(crate) const STATE_FILE: &str = "/bookie-recall.json";
pub(crate) const MARKER_FILE: &str = "/.bookie-recall-initialized";
pub(crate) const MARKER_BYTES: usize = 4_096;
const SCHEMA_VERSION: u64 = 1;
/// What JavaScript can count to. It also leaves room for the next revision's number.
const MAX_SEQUENCE: u64 = (1 << 53) - 1;

/// Exactly one version of a record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct RecordVersion {
    pub path: String,
    pub uid: String,
    pub source_hash: String,
}

impl RecordVersion {
    fn is_well_formed(&self) -> bool {
        path::is_concept_path(&self.path)
            && Uid::parse(&self.uid).is_some()
            && Digest::parse(&self.source_hash).is_some()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub(crate) enum ControlTarget {
    Concept { uid: String },
    Producer { registration_id: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Disposition {
    Suppressed,
    Superseded,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Control {
    pub target: ControlTarget,
    pub disposition: Disposition,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replacement: Option<RecordVersion>,
    pub project: RecordVersion,
}

impl Control {
    pub(crate) fn concept_uid(&self) -> Option<Uid> {
        match &self.target {
            ControlTarget::Concept { uid } => Uid::parse(uid),
            ControlTarget::Producer { .. } => None,
        }
    }

    fn is_well_formed(&self) -> bool {
        let target_is_named = match &self.target {
            ControlTarget::Concept { uid } => Uid::parse(uid).is_some(),
            ControlTarget::Producer { registration_id } => Digest::parse(registration_id).is_some(),
        };
        target_is_named
            && self.replacement.is_some() == (self.disposition == Disposition::Superseded)
            && self.replacement.iter().chain([&self.project]).all(RecordVersion::is_well_formed)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Registration {
    pub id: String,
    pub project: RecordVersion,
    pub record: ProducerRecord,
    pub sensitivity: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Marker {
    schema_version: u64,
    vault_uid: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct RecallState {
    schema_version: u64,
    vault_uid: String,
    pub sequence: u64,
    #[serde(deserialize_with = "Option::deserialize")]
    pub previous_revision: Option<String>,
    pub controls: Vec<Control>,
    pub registrations: Vec<Registration>,
}

impl RecallState {
    pub(crate) fn empty(vault_uid: &str) -> Self {
        Self {
            schema_version: SCHEMA_VERSION,
            vault_uid: vault_uid.to_owned(),
            sequence: 0,
            previous_revision: None,
            controls: Vec::new(),
            registrations: Vec::new(),
        }
    }

    /// On failure, says what is wrong with the file.
    pub(crate) fn parse(bytes: &[u8], vault_uid: &str) -> Result<Self, String> {
        let state: Self = decode(bytes, vault_uid)?;
        state.check_readable(bytes).map(|()| state)
    }

    /// The checks that go beyond the JSON's shape. `bytes` is this state as written.
    pub(crate) fn check_readable(&self, bytes: &[u8]) -> Result<(), String> {
        let chained = self.previous_revision.as_deref().map_or(self.sequence == 0, |revision| {
            (1..=MAX_SEQUENCE).contains(&self.sequence) && Digest::parse(revision).is_some()
        });
        let registered = |row: &Registration| row.id == row.record.id() && row.project.is_well_formed();
        if !chained || !self.controls.iter().all(Control::is_well_formed) || !self.registrations.iter().all(registered)
        {
            return Err("has a malformed row or revision".into());
        }
        if self.sequence > 0 && secrets::find(bytes).is_some() {
            return Err("holds something shaped like a credential".into());
        }
        Ok(())
    }

    /// Takes in another machine's version. Nothing tells a restore there from a forget here, so every control holds.
    pub(crate) fn merge(&mut self, other: &Self) {
        let key = |row: &Control| {
            let (ControlTarget::Concept { uid: id } | ControlTarget::Producer { registration_id: id }) = &row.target;
            (id.clone(), row.disposition == Disposition::Suppressed, row.project.uid.clone())
        };
        let mut controls: HashSet<_> = self.controls.iter().map(key).collect();
        self.controls.extend(other.controls.iter().filter(|row| controls.insert(key(row))).cloned());
        let mut ids: HashSet<_> = self.registrations.iter().map(|row| row.id.clone()).collect();
        self.registrations.extend(other.registrations.iter().filter(|row| ids.insert(row.id.clone())).cloned());
        if other.sequence > self.sequence {
            (self.sequence, self.previous_revision) = (other.sequence, other.previous_revision.clone());
        }
    }

    pub(crate) fn check_marker(bytes: &[u8], vault_uid: &str) -> Result<(), String> {
        decode::<Marker>(bytes, vault_uid).map(drop)
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        json_line(self)
    }

    pub(crate) fn marker_bytes(&self) -> Vec<u8> {
        json_line(&Marker { schema_version: SCHEMA_VERSION, vault_uid: self.vault_uid.clone() })
    }
}

fn decode<T: serde::de::DeserializeOwned>(bytes: &[u8], vault_uid: &str) -> Result<T, String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Header {
        schema_version: u64,
        vault_uid: String,
    }
    let damaged = |error: serde_json::Error| format!("is damaged at line {}, column {}", error.line(), error.column());
    let header: Header = serde_json::from_slice(bytes).map_err(damaged)?;
    if header.schema_version != SCHEMA_VERSION {
        return Err(super::version::mismatch(header.schema_version, SCHEMA_VERSION));
    }
    if header.vault_uid != vault_uid {
        return Err("belongs to another vault".into());
    }
    serde_json::from_slice(bytes).map_err(damaged)
}

fn json_line(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec(value).expect("the sidecar's types have string keys only");
    bytes.push(b'\n');
    bytes
}
