//! What do these bytes mean? Nothing here does I/O.

pub(crate) mod choice;
pub(crate) mod concept;
pub(crate) mod delivery;
pub(crate) mod diagnostic;
pub(crate) mod digest;
pub(crate) mod edit;
pub(crate) mod excerpt;
pub(crate) mod fields;
pub(crate) mod grammar;
pub(crate) mod jsonl;
pub(crate) mod limits;
pub(crate) mod links;
pub(crate) mod manifest;
pub(crate) mod mentions;
pub(crate) mod model_reply;
pub(crate) mod path;
pub(crate) mod producer;
pub(crate) mod recall_state;
pub(crate) mod record;
pub(crate) mod schema;
pub(crate) mod secrets;
pub(crate) mod uid;
pub(crate) mod unseen;
pub(crate) mod work_map;
pub(crate) mod yaml;
