//! Answers the line protocol of `support/drivers.mjs` through the Rust API.

use std::collections::HashMap;

use bookie_core::wire::{decode, disclose, dispatch, encode};
use bookie_core::*;

#[derive(Default)]
struct Handles {
    memories: HashMap<String, Memory>,
    vaults: HashMap<String, Vault>,
    exports: HashMap<String, Export>,
    sessions: HashMap<String, Session>,
}

impl Handles {
    fn answer(&mut self, operation: &str, slot: &str, cancel: &CancelToken, fields: &str) -> Result<String> {
        let [json, destination, named] = fields.split('\t').collect::<Vec<_>>().try_into().unwrap();
        let to = || wire::destination(destination);
        let session = || self.sessions[slot].with_cancel(cancel);
        let memory = || self.memories[slot].with_cancel(cancel);
        let vault = || self.vaults[slot].with_cancel(cancel);
        match operation {
            "memory.open" => done(self.memories.insert(slot.into(), Memory::open(decode(json)?)?)),
            "memory.close" => encode(&memory().close()),
            "memory.vaultPath" => encode(&memory().vault_path()),
            "memory.session" => done(self.sessions.insert(slot.into(), memory().session(decode(json)?)?)),

            "vault.open" => done(self.vaults.insert(slot.into(), Vault::open(decode(json)?)?)),
            "vault.close" => encode(&vault().close()),
            "vault.root" => encode(&vault().root()),
            "vault.init" => done(self.vaults.insert(slot.into(), Vault::init(decode(json)?)?)),
            "vault.session" => done(self.sessions.insert(slot.into(), vault().session(decode(json)?)?)),
            "vault.export" => done(self.exports.insert(slot.into(), vault().export(decode(json)?)?)),

            "session.instructions" => encode(&session().instructions()),
            "session.tools" => encode(&session().tools()),
            "session.status" => encode(&session().status()),
            "session.revoke" => encode(&session().revoke()),
            "session.revokeOnly" => encode(&session().revoke_only(named.parse().unwrap())),
            "session.call" => encode(&session().call(named, json.parse::<serde_json::Value>().unwrap(), &to())),

            "export.summary" => encode(self.exports[slot].summary()),
            "export.next" => encode(&self.exports.get_mut(slot).unwrap().next_chunk()?),

            "bookie.listMemories" => encode(&Memory::list(decode(json)?)?),
            "bookie.checkpointMetadata" => encode(&checkpoint_metadata(decode::<CheckpointMetadataRequest>(json)?)?),

            other => match other.split_once('.') {
                Some(("memory", name)) => dispatch(&memory(), name, json),
                Some(("vault", name)) => dispatch(&vault(), name, json),
                Some(("session", name)) => disclose(&session(), name, json, &to()),
                _ => panic!("the Rust driver lacks {other}"),
            },
        }
    }
}

fn done<T>(_: T) -> Result<String> {
    encode(&())
}

fn main() {
    let mut handles = Handles::default();
    for line in std::io::stdin().lines() {
        let line = line.unwrap();
        let [operation, slot, state, fields] = line.splitn(4, ' ').collect::<Vec<_>>().try_into().unwrap();
        let cancel = CancelToken::new();
        if state == "cancelled" {
            cancel.cancel();
        }
        match handles.answer(operation, slot, &cancel, fields) {
            Ok(result) => println!(r#"{{"result":{result}}}"#),
            Err(error) => println!(r#"{{"error":{}}}"#, encode(&error).unwrap()),
        }
    }
}
