//! What the bindings and the viewer share: JSON in, JSON out, and no panic past the boundary. Not a stable interface.

mod dispatch;
mod operations;
mod schemas;
pub mod viewer;

use std::panic::{AssertUnwindSafe, catch_unwind};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::format::concept::{Concept, Rules};
use crate::format::{excerpt, secrets};
use crate::*;

pub use dispatch::{Operation, Operations, Parameter, Signature, Type, disclose, dispatch, unknown};
pub use schemas::schemas;

pub use crate::memory::enrolment::SyncPlace;
pub use crate::transfer::sync::SyncRun;

/// Room for the largest concept with every character escaped.
const MAX_REQUEST_BYTES: usize = 8 << 20;

/// Reads a request, naming the field at fault.
pub fn decode<T: DeserializeOwned>(json: &str) -> Result<T> {
    if json.len() > MAX_REQUEST_BYTES {
        return Err(Error::too_large("the request", MAX_REQUEST_BYTES, "bytes"));
    }
    let invalid = |cause: String| {
        // serde quotes the value that it refuses.
        Error::input(format!("the request is not valid: {}", excerpt::prefix(&secrets::mask(&cause), 400)))
    };
    // serde would also fill a struct from an array, by position.
    if !json.trim_start().starts_with('{') {
        return Err(invalid("it must be a JSON object".into()));
    }
    let mut reader = serde_json::Deserializer::from_str(json);
    let request = serde_path_to_error::deserialize(&mut reader).map_err(|error| match error.path().to_string() {
        path if path == "." => invalid(error.inner().to_string()),
        // A long path must leave room for the cause.
        path => invalid(format!("{}: {}", excerpt::prefix(&secrets::mask(&path), 120), error.inner())),
    })?;
    reader.end().map_err(|error| invalid(error.to_string()))?;
    Ok(request)
}

/// Writes a result or an error.
pub fn encode(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value)
        .map_err(|cause| Error::new(ErrorCode::Internal, format!("cannot write the result as JSON: {cause}")))
}

/// Runs a typed operation on a JSON request.
pub fn answer<Request: DeserializeOwned, Reply: Serialize>(
    request: &str,
    operation: impl FnOnce(Request) -> Result<Reply>,
) -> Result<String> {
    encode(&operation(decode(request)?)?)
}

/// What is malformed becomes an empty name, to which no session is ever granted.
pub fn destination(json: &str) -> Destination {
    decode(json).unwrap_or_else(|_| Destination::opaque(""))
}

/// Reads a permission's plain name.
pub fn permission(name: &str) -> Result<Permission> {
    name.parse().map_err(|_| Error::input("the permission must be disclosure or capture"))
}

/// A file that a write would change.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WriteTargetRequest {
    /// Relative to the vault, with no leading slash.
    pub path: String,
}

/// A note's own text and its open question, as a correction of it starts from them.
pub fn as_request(record: &WholeRecord) -> Result<RememberRequest> {
    let concept = Concept::parse(record.source_text.clone().into_bytes(), &record.info.source.path, Rules::LENIENT);
    Ok(memory::note::request_of(&concept.map_err(|finding| Error::from(*finding))?))
}

/// As [`Memory::enrol`], for the command: in a Git `remote` if one is given, and with the command for hosts to run.
pub fn enrol(
    memory: &Memory,
    request: EnrolRequest,
    remote: Option<&str>,
    command: Option<std::path::PathBuf>,
) -> Result<Enrolled> {
    memory.enrol_by(request, remote, command)
}

/// Whether a host should sync this memory by itself. It reads no note.
pub fn syncs_by_itself(memory: &Memory) -> bool {
    memory.sync_status().is_ok_and(|status| status.is_some()) && memory.settings().is_ok_and(|it| it.enabled)
}

/// The home that a handle gets when it names none.
pub fn default_home() -> Result<std::path::PathBuf> {
    Ok(host::Host::new(None, None, None)?.home)
}

/// Refuses a `BOOKIE_HOME` that would start a home by accident, in a process whose folder another program chose.
pub fn check_home_is_meant() -> Result<()> {
    home_path::check_meant()
}

/// Turns a panic into an `internal` error.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    // The panic's own text is left out: it may quote a note.
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::new(ErrorCode::Internal, "Bookie hit a bug; please report it")))
}

/// How many files the current stage of the token's call has read, and how many it has in all.
pub fn progress(token: &CancelToken) -> (usize, usize) {
    token.progress()
}

/// Every line of the table of operations.
pub fn signatures() -> impl Iterator<Item = &'static Signature> {
    fn of<Handle: Operations>() -> impl Iterator<Item = &'static Signature> {
        Handle::ALL.iter().map(|operation| &operation.signature)
    }
    of::<Memory>().chain(of::<Vault>()).chain(of::<Session>())
}
