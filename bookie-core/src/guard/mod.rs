//! What may this model see and save?
//!
//! Every call is admitted before its work and released after it. Only [`Guard::release`] can turn stored text into
//! a [`ToolOutput`], and it first checks the grant again, and every record that the text came from.

pub(crate) mod audience;
pub(crate) mod output;
pub(crate) mod parameter;
pub(crate) mod prose;
pub(crate) mod refusal;
pub(crate) mod release;
pub(crate) mod source;
pub(crate) mod withheld;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

use foldhash::HashMap;
use parking_lot::Mutex;

use self::audience::{Audience, ProducerAuthority};
use self::refusal::{Refusal, Stop};
use self::release::Provenance;
use self::source::{GrantedSource, Looker, SourceId, Vaults, Views};
use crate::config::destination::Destination;
use crate::error::Result;
use crate::format::digest::Digest;
use crate::format::producer::ProducerRecord;
use crate::index::catalog::Standing;
use crate::vault::Vault;
use crate::vault::copies::count_copies_as_one;
use crate::vault::view::View;

pub(crate) struct Guard {
    /// Random, so that nothing made under one grant passes under another.
    pub id: String,
    own: Arc<GrantedSource>,
    root: Arc<GrantedSource>,
    destination: Digest,
    may_disclose: AtomicBool,
    may_capture: AtomicBool,
    /// Rises when the host names another destination, which voids the calls that are under way.
    generation: AtomicU64,
    was_shown_restricted: AtomicBool,
    producers: Mutex<Vec<ProducerAuthority>>,
    /// What each released text was drawn from, by the text's digest.
    ledger: Mutex<HashMap<Digest, Provenance>>,
}

/// Proof that a call was admitted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ticket {
    generation: u64,
}

impl Guard {
    pub(crate) fn new(destination: &Destination, own: GrantedSource, may_capture: bool) -> Result<Self> {
        Ok(Self {
            id: uuid::Uuid::new_v4().to_string(),
            root: GrantedSource::unbound(SourceId::Root, own.audience.clone()).into(),
            own: own.into(),
            destination: destination.digest()?,
            may_disclose: AtomicBool::new(true),
            may_capture: AtomicBool::new(may_capture),
            generation: AtomicU64::new(0),
            was_shown_restricted: AtomicBool::new(false),
            producers: Mutex::default(),
            ledger: Mutex::default(),
        })
    }

    pub(crate) fn own(&self) -> &GrantedSource {
        &self.own
    }

    pub(crate) fn source(&self, id: SourceId) -> Arc<GrantedSource> {
        match id {
            SourceId::Own => Arc::clone(&self.own),
            SourceId::Root => Arc::clone(&self.root),
            SourceId::Team(team) => {
                GrantedSource::unbound(id, Audience::of_team(team.project, self.audience().sees_internal())).into()
            }
        }
    }

    /// Runs `work` on a view of each of these sources that has a vault. A further source that fails is left out, and
    /// `left_out` is told why.
    pub(crate) fn with_views<T>(
        &self,
        ids: &[SourceId],
        vaults: Vaults,
        look: Looker,
        left_out: &mut dyn FnMut(SourceId, Stop),
        work: impl FnOnce(&mut Views) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let mut fail = |id, stop| {
            if id == SourceId::Own {
                return Err(stop);
            }
            left_out(id, stop);
            Ok(())
        };
        // All vaults come first, since finding a team's reads the controls of the others.
        let mut found = Vec::new();
        for &id in ids {
            match vaults(id) {
                Ok(vault) => found.extend(vault.map(|vault| (self.source(id), vault))),
                Err(error) => fail(id, error.into())?,
            }
        }
        let mut views = Vec::new();
        for (source, vault) in &found {
            match self.checked(source, look(vault)) {
                Ok(view) => views.push((Arc::clone(source), view)),
                Err(stop) => fail(source.id, stop)?,
            }
        }
        count_copies_as_one(&mut views);
        let outcome = work(&mut views);
        // A record that seemed absent may be one that withholds something.
        let is_damaged = views.iter().any(|(_, view)| view.catalog().is_damaged());
        if is_damaged { Err(Refusal::Changed.into()) } else { outcome }
    }

    /// That of the session's own source.
    pub(crate) fn audience(&self) -> &Audience {
        &self.own().audience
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
    pub(crate) fn producer_class(&self, record: &ProducerRecord) -> Option<String> {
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

    /// A fresh view of the session's own vault, if it is still the granted one.
    pub(crate) fn view<'a>(&self, vault: &'a Vault) -> Result<View<'a>, Stop> {
        self.checked(self.own(), vault.view())
    }

    pub(crate) fn check_binding(&self, view: &View) -> Result<(), Stop> {
        self.check_source(self.own(), view)
    }

    /// The view, if the grant covers it as that source.
    pub(crate) fn checked<'a>(&self, source: &GrantedSource, view: Result<View<'a>>) -> Result<View<'a>, Stop> {
        let view = view?;
        self.check_source(source, &view).map(|()| view)
    }

    /// Ends the grant for good once a bound source has changed.
    pub(crate) fn check_source(&self, source: &GrantedSource, view: &View) -> Result<(), Stop> {
        view.controls()?;
        if !source.is_still_granted(view) {
            self.revoke_disclosure();
            self.revoke_capture();
            return Err(Refusal::NoDisclosure.into());
        }
        match view.catalog().at(source.audience.project_key) {
            Some((doc, standing)) if doc.facets.is_excluded() || standing != Standing::Current => {
                Err(Refusal::NoDisclosure.into())
            }
            _ => Ok(()),
        }
    }
}
