//! Answers the line protocol of `support/drivers.mjs` through the Rust API.

use std::collections::HashMap;

use bookie_core::wire::{decode, encode};
use bookie_core::*;

#[derive(Default)]
struct Handles {
    memories: HashMap<String, Memory>,
    vaults: HashMap<String, Vault>,
    exports: HashMap<String, Export>,
}

impl Handles {
    fn answer(&mut self, operation: &str, slot: &str, cancel: &CancelToken, json: &str) -> Result<String> {
        let memory = || self.memories[slot].with_cancel(cancel);
        let vault = || self.vaults[slot].with_cancel(cancel);
        match operation {
            "memory.open" => done(self.memories.insert(slot.into(), Memory::open(decode(json)?)?)),
            "memory.close" => encode(&memory().close()),
            "memory.vaultPath" => encode(&memory().vault_path()),
            "memory.remember" => encode(&memory().remember(decode::<RememberRequest>(json)?)?),
            "memory.search" => encode(&memory().search(decode::<SearchRequest>(json)?)?),
            "memory.read" => encode(&memory().read(decode::<RecordId>(json)?)?),
            "memory.forget" => encode(&memory().forget(decode::<ForgetRequest>(json)?)?),
            "memory.restore" => encode(&memory().restore(decode::<RecordId>(json)?)?),

            "vault.open" => done(self.vaults.insert(slot.into(), Vault::open(decode(json)?)?)),
            "vault.close" => encode(&vault().close()),
            "vault.root" => encode(&vault().root()),
            "vault.search" => encode(&vault().search(decode::<SearchRequest>(json)?)?),
            "vault.read" => encode(&vault().read(decode::<RecordId>(json)?)?),
            "vault.forget" => encode(&vault().forget(decode::<ForgetRequest>(json)?)?),
            "vault.restore" => encode(&vault().restore(decode::<RecordId>(json)?)?),
            "vault.init" => done(self.vaults.insert(slot.into(), Vault::init(decode(json)?)?)),
            "vault.validate" => encode(&vault().validate(decode(json)?)?),
            "vault.create" => encode(&vault().create(decode(json)?)?),
            "vault.amend" => encode(&vault().amend(decode(json)?)?),
            "vault.captureEvidence" => encode(&vault().capture_evidence(decode(json)?)?),
            "vault.prepareCheckpoint" => encode(&vault().prepare_checkpoint(decode(json)?)?),
            "vault.checkpoint" => encode(&vault().checkpoint(decode(json)?)?),
            "vault.add" => encode(&vault().add(decode(json)?)?),
            "vault.draft" => encode(&vault().draft(decode(json)?)?),
            "vault.relate" => encode(&vault().relate(decode(json)?)?),
            "vault.supersede" => encode(&vault().supersede(decode(json)?)?),
            "vault.writeTarget" => encode(&vault().write_target(&decode::<HashMap<String, String>>(json)?["path"])?),
            "vault.export" => done(self.exports.insert(slot.into(), vault().export(decode(json)?)?)),

            "export.summary" => encode(self.exports[slot].summary()),
            "export.next" => encode(&self.exports.get_mut(slot).unwrap().next_chunk()?),

            "bookie.checkpointMetadata" => encode(&checkpoint_metadata(decode::<CheckpointMetadataRequest>(json)?)?),

            other => panic!("the Rust driver lacks {other}"),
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
        let [operation, slot, state, json] = line.splitn(4, ' ').collect::<Vec<_>>().try_into().unwrap();
        let cancel = CancelToken::new();
        if state == "cancelled" {
            cancel.cancel();
        }
        match handles.answer(operation, slot, &cancel, json) {
            Ok(result) => println!(r#"{{"result":{result}}}"#),
            Err(error) => println!(r#"{{"error":{}}}"#, encode(&error).unwrap()),
        }
    }
}
