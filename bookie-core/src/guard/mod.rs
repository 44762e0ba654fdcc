//! What may this model see and save?
//!
//! Every call is admitted before its work and released after it. Only [`Guard::release`] can turn stored text into
//! a [`ToolOutput`], and it first checks the grant again, and every record that the text came from.

pub(crate) mod audience;
pub(crate) mod destination;
pub(crate) mod output;
pub(crate) mod prose;
pub(crate) mod refusal;
pub(crate) mod release;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

use foldhash::HashMap;
use parking_lot::Mutex;

use self::audience::{Audience, ProducerAuthority};
use self::destination::Destination;
use self::refusal::{Refusal, Stop};
use self::release::Evidence;
use crate::format::digest::Digest;
use crate::vault::Vault;
use crate::vault::view::{View, confirmed_source};

/// What a grant is for. A grant does not outlive a change to any of it.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Binding {
    root: Option<(u64, u64)>,
    vault_uid: String,
    /// The manifest's hash and the Project's. A memory's own are Bookie's to manage, and are judged as they stand.
    policy: Option<(Digest, Option<Digest>)>,
}

pub(crate) struct Guard {
    /// Random, so that nothing made under one grant passes under another.
    pub id: String,
    pub audience: Audience,
    destination: Digest,
    /// Empty until a memory's vault exists.
    binding: OnceLock<Binding>,
    may_disclose: AtomicBool,
    may_capture: AtomicBool,
    /// Rises when the host names another destination, which voids the calls that are under way.
    generation: AtomicU64,
    was_shown_restricted: AtomicBool,
    producers: Mutex<Vec<ProducerAuthority>>,
    /// What each released text was drawn from, by the text's digest.
    ledger: Mutex<HashMap<Digest, Evidence>>,
}

/// Proof that a call was admitted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ticket {
    generation: u64,
}

impl Guard {
    pub(crate) fn new(destination: &Destination, audience: Audience, may_capture: bool) -> crate::Result<Self> {
        Ok(Self {
            id: uuid::Uuid::new_v4().to_string(),
            audience,
            destination: destination.digest()?,
            binding: OnceLock::new(),
            may_disclose: AtomicBool::new(true),
            may_capture: AtomicBool::new(may_capture),
            generation: AtomicU64::new(0),
            was_shown_restricted: AtomicBool::new(false),
            producers: Mutex::default(),
            ledger: Mutex::default(),
        })
    }

    pub(crate) fn destination(&self) -> Digest {
        self.destination
    }

    pub(crate) fn may_disclose(&self) -> bool {
        self.may_disclose.load(SeqCst)
    }

    pub(crate) fn may_capture(&self) -> bool {
        self.may_capture.load(SeqCst)
    }

    pub(crate) fn revoke_disclosure(&self) {
        self.may_disclose.store(false, SeqCst);
    }

    pub(crate) fn revoke_capture(&self) {
        self.may_capture.store(false, SeqCst);
    }

    /// Whether the model has seen a class that not every permitted model may see.
    pub(crate) fn was_shown_restricted(&self) -> bool {
        self.was_shown_restricted.load(SeqCst)
    }

    pub(crate) fn mark_shown_restricted(&self) {
        self.was_shown_restricted.store(true, SeqCst);
    }

    pub(crate) fn allow_producer(&self, authority: ProducerAuthority) {
        self.producers.lock().push(authority);
    }

    /// The class that the owner last gave to the results of this record's producer.
    pub(crate) fn producer_class(&self, record: &crate::ProducerRecord) -> Option<String> {
        self.producers
            .lock()
            .iter()
            .rfind(|authority| authority.covers(record))
            .map(|authority| authority.sensitivity.clone())
    }

    pub(crate) fn admit(&self, destination: &Destination) -> Result<Ticket, Refusal> {
        if destination.digest().ok() != Some(self.destination) {
            self.generation.fetch_add(1, SeqCst);
            return Err(Refusal::Destination);
        }
        let ticket = Ticket { generation: self.generation.load(SeqCst) };
        self.check(ticket).map(|()| ticket)
    }

    pub(crate) fn check(&self, ticket: Ticket) -> Result<(), Refusal> {
        if !self.may_disclose() {
            Err(Refusal::NoDisclosure)
        } else if ticket.generation != self.generation.load(SeqCst) {
            Err(Refusal::Destination)
        } else {
            Ok(())
        }
    }

    pub(crate) fn check_capture(&self) -> Result<(), Refusal> {
        if self.may_capture() { Ok(()) } else { Err(Refusal::NoCapture) }
    }

    /// A fresh view of a vault that is still the granted one.
    pub(crate) fn view<'a>(&self, vault: &'a Vault) -> Result<View<'a>, Stop> {
        let view = vault.view()?;
        self.check_binding(&view).map(|()| view)
    }

    /// Binds the grant to the first vault that it sees, and ends it for good once that has changed.
    pub(crate) fn check_binding(&self, view: &View) -> Result<(), Stop> {
        view.controls()?;
        let project = view.catalog().at_path(&self.audience.project);
        let project_hash =
            || project.and_then(|(doc, _)| confirmed_source(&mut view.root.reader(), doc).map(|_| doc.entry.hash));
        let now = Binding {
            root: view.root.identity().ok(),
            vault_uid: view.manifest.vault_uid.clone(),
            policy: (!self.audience.is_managed).then(|| (view.manifest.hash, project_hash())),
        };
        if *self.binding.get_or_init(|| now.clone()) != now {
            self.revoke_disclosure();
            self.revoke_capture();
            return Err(Refusal::NoDisclosure.into());
        }
        match project {
            Some((doc, standing)) if doc.facets.is_excluded() || standing != crate::Standing::Current => {
                Err(Refusal::NoDisclosure.into())
            }
            _ => Ok(()),
        }
    }
}
