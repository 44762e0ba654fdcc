//! A memory's way to the configuration.

use super::Memory;
use crate::config::consent::{AllowRequest, Consent, ConsentAnswer, ConsentRequest};
use crate::config::destination::Destination;
use crate::config::models::{ProviderModel, ResolveModelRequest, ResolvedModel};
use crate::config::{Config, ConfigFiles, EditConfigRequest, Settings};
use crate::error::Result;

impl Memory {
    /// Reads the configuration.
    ///
    /// # Errors
    /// `invalid-state`, naming the file and the key or line.
    pub fn config(&self) -> Result<Config> {
        self.located_config()?.read()
    }

    /// This memory's settings. Unlike [`config`](Self::config), it works despite a mistake under a provider or a model.
    ///
    /// # Errors
    /// `invalid-state`, naming the file and the key or line.
    pub fn settings(&self) -> Result<Settings> {
        self.located_config()?.settings()
    }

    /// Changes the configuration, keeping its comments and its unknown keys. Removing an available model moves its
    /// roles to the first one left. Selecting one moves no role.
    ///
    /// # Errors
    /// `invalid-input`, naming the key, when the result would not be valid. The file is then unchanged.
    pub fn edit_config(&self, request: EditConfigRequest) -> Result<Config> {
        request.check()?;
        if request.this_memory {
            self.vault_or_create()?;
        }
        self.located_config()?.edit(&request)
    }

    /// A configured model, with its key.
    ///
    /// # Errors
    /// `not-found` when there is no model or no key; otherwise as [`config`](Self::config).
    pub fn resolve_model(&self, request: impl Into<ResolveModelRequest>) -> Result<ResolvedModel> {
        self.config_files().model(request.into(), true)
    }

    /// The configured auxiliary model, if it has a key and the owner has allowed it.
    ///
    /// # Errors
    /// `not-found` when there is no model or no key, and `denied` when it is not allowed.
    pub fn auxiliary_model(&self) -> Result<ResolvedModel> {
        self.config_files().auxiliary_model()
    }

    /// Stores the owner's answer in the home's `config.toml`, for every memory. A destination is stored as a digest.
    /// Sessions that are open are not changed.
    pub fn allow(&self, request: AllowRequest) -> Result<Consent> {
        self.located_config()?.allow(request)
    }

    /// What the stored answers say about a model. Bookie does not enforce them on [`session`](Self::session): a host
    /// that opens one has consented by its own means.
    pub fn consent(&self, request: ConsentRequest) -> Result<ConsentAnswer> {
        self.config_files().consent(request)
    }

    pub(crate) fn configured_model(&self, destination: &Destination) -> Option<ProviderModel> {
        self.config_files().model_at(destination)
    }

    /// First finds the memory's own file, which a rename or a link may have moved.
    pub(crate) fn located_config(&self) -> Result<ConfigFiles<'_>> {
        self.vault().map(|_| self.config_files())
    }

    pub(super) fn config_files(&self) -> ConfigFiles<'_> {
        ConfigFiles { home: &self.host().home, own: self.folder(), cancel: &self.cancel }
    }
}
