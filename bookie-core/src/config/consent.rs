//! Which models the owner has allowed, for hosts that ask once and remember.

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::destination::Destination;
use super::file::ConfigFile;
use super::models::{Models, ResolvedModel, Role};
use super::{ConfigFiles, store_auxiliary};
use crate::error::{Error, ErrorCode, Result};
use crate::format::edit::Edit;
use crate::format::sensitivity::Sensitivity;

pub(super) const SECTION: &str = "consent";

/// The owner's stored answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Consent {
    /// Any model that the owner selects may see `internal` text.
    pub any_model: bool,
    /// The other answers hold when no person is there, too.
    pub headless: bool,
    /// The owner said no, and is not to be asked again.
    pub declined: bool,
    /// The digests of the destinations that may see `internal` text.
    pub destinations: Vec<String>,
    /// The digests of the destinations that may see `local` text too.
    pub local: Vec<String>,
    /// So far the owner has answered only for the auxiliary role.
    pub auxiliary_only: bool,
}

impl Consent {
    fn is_unanswered(&self) -> bool {
        !(self.any_model || self.declined) && (self.auxiliary_only || self.destinations.is_empty())
    }
}

/// A change to the stored answers. What is left out stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[setters(strip_option)]
#[non_exhaustive]
pub struct AllowRequest {
    /// A model to allow.
    pub destination: Option<Destination>,
    /// A configured model to allow, in place of `destination`.
    pub role: Option<Role>,
    /// The owner works with that model, so this answers whether agents get memory, even if it is in `config.toml`.
    pub for_agent: bool,
    /// Whether that model may see `local` text.
    pub local: Option<bool>,
    /// Whether any model that the owner selects is allowed.
    pub any_model: Option<bool>,
    /// Whether the answers hold when no person is there.
    pub headless: Option<bool>,
    /// Withdraws the named model's permission. With no model named, withdraws all and records a no.
    pub revoke: bool,
}

/// Asks what a model may see.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields, default)]
#[setters(strip_option)]
#[non_exhaustive]
pub struct ConsentRequest {
    /// Leave it out when the host cannot tell which model it is.
    pub destination: Option<Destination>,
    /// Whether no person is there.
    pub headless: bool,
}

named_enum! {
    /// What the stored answers say about one model.
    pub enum ConsentStatus {
        /// Open a session.
        Allowed = "allowed",
        /// Ask the owner.
        Unasked = "unasked",
        /// Open none, and do not ask.
        Declined = "declined",
    }
}

/// What one model may see.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ConsentAnswer {
    /// What the host should do.
    pub status: ConsentStatus,
    /// The classes to open its session with. Empty unless it is allowed.
    pub classes: Vec<Sensitivity>,
    /// The owner has yet to say whether agents get memory at all. Allowing the auxiliary role does not say so.
    pub is_unanswered: bool,
}

impl ConfigFiles<'_> {
    pub(crate) fn allow(&self, request: AllowRequest) -> Result<Consent> {
        // A model that the owner has configured is there for dreams. One that an agent uses comes from its host.
        let models = self.models();
        let is_configured = |destination| {
            models.as_ref().is_some_and(|models| models.at(destination).is_some_and(|it| !models.is_hosts_own(it)))
        };
        let is_for_auxiliary = !request.for_agent
            && request.destination.as_ref().map_or(request.role == Some(Role::Auxiliary), is_configured);
        let configured =
            request.role.map(|role| self.model(role.into(), false)).transpose()?.map(|model| model.destination);
        let digest = request
            .destination
            .or(configured)
            .map(|destination| destination.digest())
            .transpose()?
            .map(|digest| digest.to_string());
        if digest.is_none()
            && (request.local.is_some() || !(request.revoke || request.any_model.or(request.headless).is_some()))
        {
            return Err(Error::input("name a destination or a role, or give anyModel, headless or revoke"));
        }
        self.change_file(self.home, |file| {
            let old: Consent = file.section(SECTION, &mut Vec::new())?;
            let mut new = if request.revoke && digest.is_none() {
                Consent { declined: true, ..Consent::default() }
            } else {
                old.clone()
            };
            if let Some(digest) = &digest {
                // Taking the local mark away allows nothing that was not allowed.
                let is_allowed = request.local != Some(false) || old.destinations.contains(digest);
                let is_local = request.local.unwrap_or(old.local.contains(digest));
                for (list, is_wanted) in [(&mut new.destinations, is_allowed), (&mut new.local, is_local)] {
                    list.retain(|known| known != digest);
                    list.extend((is_wanted && !request.revoke).then(|| digest.clone()));
                }
            }
            new.any_model = request.any_model.unwrap_or(new.any_model);
            new.headless = request.headless.unwrap_or(new.headless);
            new.declined &= request.revoke || !(new.any_model || digest.is_some());
            let is_still_unanswered = old.is_unanswered() && (is_for_auxiliary || digest.is_none() || request.revoke);
            new.auxiliary_only = is_still_unanswered && !new.any_model && !new.destinations.is_empty();
            if let Some(models) = Models::read(file, &mut Vec::new()).ok().filter(|_| !request.revoke) {
                store_auxiliary(file, &models, None)?;
            }
            let (before, after) = (json!(old), json!(new));
            let changed = after.as_object().into_iter().flatten().filter(|&(key, value)| before[key] != *value);
            changed.into_iter().try_for_each(|(key, value)| file.apply(&Edit::set([SECTION, key], value.clone())))?;
            Ok(new)
        })
    }

    pub(crate) fn consent(&self, request: ConsentRequest) -> Result<ConsentAnswer> {
        let consent: Consent = ConfigFile::read(self.home)?.section(SECTION, &mut Vec::new())?;
        let digest =
            request.destination.map(|destination| destination.digest()).transpose()?.map(|digest| digest.to_string());
        let lists = |list: &[String]| digest.as_ref().is_some_and(|digest| list.contains(digest));
        let (status, classes) = match () {
            () if consent.declined || (request.headless && !consent.headless) => (ConsentStatus::Declined, Vec::new()),
            () if lists(&consent.local) => (ConsentStatus::Allowed, vec![Sensitivity::Internal, Sensitivity::Local]),
            () if consent.any_model || lists(&consent.destinations) => {
                (ConsentStatus::Allowed, vec![Sensitivity::Internal])
            }
            () => (ConsentStatus::Unasked, Vec::new()),
        };
        Ok(ConsentAnswer { status, classes, is_unanswered: consent.is_unanswered() })
    }

    pub(crate) fn auxiliary_model(&self) -> Result<ResolvedModel> {
        self.allowed(self.model(Role::Auxiliary.into(), true)?)
    }

    /// The model, if any host could dream with it. One that chose the model among its own needs no key from the file.
    pub(crate) fn usable_auxiliary(&self) -> Result<ResolvedModel> {
        let model = self.model(Role::Auxiliary.into(), false)?;
        let is_hosts_own = |models: Models| models.at(&model.destination).is_some_and(|it| models.is_hosts_own(it));
        if self.models().is_some_and(is_hosts_own) { self.allowed(model) } else { self.auxiliary_model() }
    }

    fn allowed(&self, model: ResolvedModel) -> Result<ResolvedModel> {
        if self.consent(ConsentRequest::default().destination(model.destination.clone()))?.status
            != ConsentStatus::Allowed
        {
            let message = format!(
                "the auxiliary model, {} at {}, may not see this memory; `bookie allow` permits it",
                model.model, model.provider
            );
            return Err(Error::new(ErrorCode::Denied, message));
        }
        Ok(model)
    }
}
