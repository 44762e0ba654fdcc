//! Answers the line protocol of `support/drivers.mjs` through the Rust API.

use std::collections::HashMap;

use bookie_core::wire::{decode, encode};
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
        let to = || decode::<Destination>(destination).unwrap_or_else(|_| Destination::opaque(""));
        let session = || self.sessions[slot].with_cancel(cancel);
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
            "memory.choices" => encode(&memory().choices()?),
            "memory.answer" => encode(&memory().answer(decode(json)?)?),
            "memory.journal" => encode(&memory().journal(decode(json)?)?),
            "memory.rewrite" => encode(&memory().rewrite(decode::<RewriteRequest>(json)?)?),
            "memory.status" => encode(&memory().status()?),
            "memory.lastDream" => encode(&memory().last_dream()?),
            "memory.undoDream" => encode(&memory().undo_dream()?),
            "memory.renameSession" => encode(&memory().rename_session(decode(json)?)?),
            "memory.sessions" => encode(&memory().sessions()?),
            "memory.settings" => encode(&memory().settings()?),
            "memory.config" => encode(&memory().config()?),
            "memory.editConfig" => encode(&memory().edit_config(decode(json)?)?),
            "memory.resolveModel" => encode(&memory().resolve_model(decode::<ResolveModelRequest>(json)?)?),
            "memory.auxiliaryModel" => encode(&memory().auxiliary_model()?),
            "memory.allow" => encode(&memory().allow(decode(json)?)?),
            "memory.consent" => encode(&memory().consent(decode(json)?)?),
            "memory.link" => encode(&memory().link(decode(json)?)?),
            "memory.related" => encode(&memory().related()?),
            "memory.shareRelated" => encode(&memory().share_related(decode(json)?)?),
            "memory.import" => encode(&memory().import(decode(json)?)?),
            "memory.doctor" => encode(&memory().doctor(decode(json)?)?),
            "memory.destroy" => encode(&memory().destroy()?),
            "memory.session" => done(self.sessions.insert(slot.into(), memory().session(decode(json)?)?)),

            "vault.open" => done(self.vaults.insert(slot.into(), Vault::open(decode(json)?)?)),
            "vault.close" => encode(&vault().close()),
            "vault.root" => encode(&vault().root()),
            "vault.search" => encode(&vault().search(decode::<SearchRequest>(json)?)?),
            "vault.read" => encode(&vault().read(decode::<RecordId>(json)?)?),
            "vault.forget" => encode(&vault().forget(decode::<ForgetRequest>(json)?)?),
            "vault.restore" => encode(&vault().restore(decode::<RecordId>(json)?)?),
            "vault.init" => done(self.vaults.insert(slot.into(), Vault::init(decode(json)?)?)),
            "vault.validate" => encode(&vault().validate(decode(json)?)?),
            "vault.doctor" => encode(&vault().doctor(decode(json)?)?),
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
            "vault.linkHandoff" => encode(&vault().link_handoff(decode(json)?)?),
            "vault.handoffs" => encode(&vault().handoffs(decode(json)?)?),
            "vault.reviewHandoff" => encode(&vault().review_handoff(decode(json)?)?),
            "vault.session" => done(self.sessions.insert(slot.into(), vault().session(decode(json)?)?)),
            "vault.export" => done(self.exports.insert(slot.into(), vault().export(decode(json)?)?)),

            "session.instructions" => encode(&session().instructions()),
            "session.tools" => encode(&session().tools()),
            "session.status" => encode(&session().status()),
            "session.revoke" => encode(&session().revoke()),
            "session.revokeOnly" => encode(&session().revoke_only(named.parse().unwrap())),
            "session.call" => encode(&session().call(named, json.parse::<serde_json::Value>().unwrap(), &to())),
            "session.stagedCheckpoint" => encode(&session().staged_checkpoint(&to())),
            "session.resume" => encode(&session().resume(decode(json)?, &to())),
            "session.replay" => encode(&session().replay(decode(json)?, &to())),
            "session.brief" => encode(&session().brief(decode::<BriefRequest>(json)?, &to())?),
            "session.finishReply" => encode(&session().finish_reply(decode::<FinishedReply>(json)?, &to())),
            "session.requestDream" => encode(&session().request_dream(decode(json)?, &to())),
            "session.applyDream" => encode(&session().apply_dream(decode(json)?, &to())),
            "session.requestTitle" => encode(&session().request_title(decode::<TitleRequest>(json)?, &to())),
            "session.applyTitle" => encode(&session().apply_title(decode(json)?, &to())),
            "session.registerReference" => encode(&session().register_reference(decode(json)?)?),
            "session.syncReferences" => encode(&session().sync_references(decode(json)?)?),
            "session.allowProducer" => encode(&session().allow_producer(decode(json)?)?),

            "export.summary" => encode(self.exports[slot].summary()),
            "export.next" => encode(&self.exports.get_mut(slot).unwrap().next_chunk()?),

            "bookie.listMemories" => encode(&Memory::list(decode(json)?)?),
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
