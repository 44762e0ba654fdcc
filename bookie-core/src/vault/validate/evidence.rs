//! Checks that each evidence file is where its record says, with the bytes that it says.

use std::collections::HashMap;

use super::audit::{Audit, Checks, Found};
use crate::error::Result;
use crate::format::diagnostic::DiagnosticCode::{EvidenceDigest, EvidenceResource};
use crate::format::digest::Digest;
use crate::format::manifest::Manifest;
use crate::format::record::RecordType;
use crate::format::secrets::{self, Scanner};
use crate::store::root::{EntryKind, ReadFailure};
use crate::store::walk::out_of_bounds;

impl Audit<'_> {
    pub(super) fn check_evidence(&self, manifest: &Manifest, checks: &Checks) -> Result<Vec<Found>> {
        let evidence = self.records.iter().filter(|record| record.is(RecordType::Evidence));
        let described: Vec<_> = evidence.filter_map(|record| Some((record, record.resource.as_deref()?))).collect();
        checks.cancel.start_stage(described.len());

        let mut found = Vec::new();
        let mut digests: HashMap<&str, Result<Digest, &'static str>> = HashMap::new();
        let (mut reader, mut remaining) = (self.tree.reader(), checks.bounds.total_resource_bytes);
        for (record, resource) in described {
            checks.cancel.next_file()?;
            let entry = self.listing.get(resource).filter(|entry| entry.kind == EntryKind::File);
            let digest = match (digests.get(resource), entry) {
                (Some(known), _) => *known,
                _ if !manifest.is_in_evidence_root(resource) => Err("It is not below an evidence root."),
                (None, None) => Err("No regular file is there."),
                (None, Some(entry)) => {
                    let mut scanner = Scanner::default();
                    let streamed = reader.stream(entry, manifest.attachment_max_bytes.min(remaining), |chunk| {
                        checks.secrets.then(|| scanner.feed(chunk));
                        checks.cancel.check().map_err(std::io::Error::other)
                    });
                    checks.cancel.check()?;
                    let mut report = |finding| found.push(Found { path: resource.into(), finding });
                    match streamed {
                        Ok((digest, size)) => {
                            scanner.finish().into_iter().for_each(|kind| report(secrets::finding(kind, resource)));
                            remaining -= size;
                            Ok(digest)
                        }
                        Err(ReadFailure::TooLarge(_)) if remaining < manifest.attachment_max_bytes => {
                            return Err(out_of_bounds(checks.bounds.total_resource_bytes, "bytes of evidence"));
                        }
                        Err(ReadFailure::TooLarge(_)) => Err("It is larger than attachment_max_bytes."),
                        Err(failure) => {
                            report(failure.diagnostic(resource));
                            Err("It cannot be read.")
                        }
                    }
                }
            };
            digests.insert(resource, digest);
            match digest {
                Err(cause) => found.push(record.fault(EvidenceResource, "/resource", cause)),
                Ok(digest) if record.sha256.is_some_and(|claimed| claimed != digest) => {
                    found.push(record.fault(
                        EvidenceDigest,
                        "/bookie/sha256",
                        "The file was changed after its capture.",
                    ));
                }
                Ok(_) => {}
            }
        }
        Ok(found)
    }
}
