//! Providers, their models, and the model that each role resolves to.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::destination::Destination;
use super::file::ConfigFile;
use crate::error::{Error, ErrorCode, Result};

pub(crate) const DEFAULT_CONTEXT_WINDOW: u64 = 200_000;

named_enum! {
    /// What a model is used for.
    pub enum Role {
        /// The hardest work.
        Primary = "primary",
        /// Everyday work.
        Standard = "standard",
        /// Dreams and titles.
        Auxiliary = "auxiliary",
    }
}

impl Role {
    pub(super) const ALL: [Self; 3] = [Self::Primary, Self::Standard, Self::Auxiliary];
}

named_enum! {
    /// The shape of a provider's API.
    pub enum Api {
        /// OpenAI's Chat Completions.
        OpenAiCompletions = "openai-completions",
        /// OpenAI's Responses.
        OpenAiResponses = "openai-responses",
        /// Google's Gemini.
        GoogleGenerativeAi = "google-generative-ai",
        /// Anthropic's Messages.
        AnthropicMessages = "anthropic-messages",
    }
}

named_enum! {
    /// Who says how a provider is reached.
    pub enum ProviderKind {
        /// The configuration does, with `api` and `baseUrl`.
        Custom = "custom",
        /// It is known by its name.
        Builtin = "builtin",
    }
}

named_enum! {
    /// Where a provider's key is.
    pub enum CredentialSource {
        /// In an environment variable.
        Env = "env",
        /// In the configuration.
        Direct = "direct",
    }
}

named_enum! {
    /// Whether a provider's key can be had now.
    pub enum CredentialStatus {
        /// It can.
        Available = "available",
        /// It cannot, so the provider cannot be used.
        Missing = "missing",
    }
}

named_enum! {
    /// Where to take a provider's key from, even if the file has an `apiKey`.
    pub enum KeyFrom {
        /// The variable that `apiKeyEnv` names.
        Env = "env",
        /// Nowhere: the server needs none.
        None = "none",
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredProvider {
    #[serde(rename = "type")]
    kind: ProviderKind,
    provider: String,
    api: Option<Api>,
    /// Any name, because a host knows more shapes than Bookie does.
    host_api: Option<String>,
    base_url: Option<String>,
    api_key_env: Option<String>,
    api_key: Option<String>,
    key_from: Option<KeyFrom>,
    /// A key of a built-in provider and not a further `type`, which Bookie 0.1.0 would refuse the whole file for.
    command: Option<Vec<String>>,
}

impl StoredProvider {
    fn key(&self) -> Option<String> {
        if self.command.is_some() || self.key_from == Some(KeyFrom::None) {
            return Some(String::new());
        }
        let filled = |key: &String| !key.trim().is_empty();
        self.own_key().cloned().filter(filled).or_else(|| std::env::var(self.api_key_env.as_ref()?).ok().filter(filled))
    }

    fn own_key(&self) -> Option<&String> {
        self.api_key.as_ref().filter(|_| self.key_from.is_none())
    }

    fn base_url(&self) -> Option<&str> {
        self.base_url.as_deref().map(|url| url.trim_end_matches('/'))
    }

    /// `None` for a built-in provider that only the host knows.
    fn endpoint(&self) -> Option<(Api, &str)> {
        let known = match self.provider.to_ascii_lowercase().as_str() {
            _ if self.command.is_some() => None,
            "openai" => Some((Api::OpenAiResponses, "https://api.openai.com/v1")),
            "anthropic" => Some((Api::AnthropicMessages, "https://api.anthropic.com")),
            "google" => Some((Api::GoogleGenerativeAi, "https://generativelanguage.googleapis.com/v1beta")),
            _ => None,
        };
        let api = self.host_api.as_ref().map_or(self.api.or(known.map(|known| known.0)), |name| name.parse().ok());
        Some((api?, self.base_url().or(known.map(|known| known.1))?))
    }

    fn destination(&self, model: &str) -> Destination {
        if let Some(command) = &self.command {
            return Destination::opaque(format!("{} {model} {}", self.provider, serde_json::json!(command)));
        }
        let known = self.endpoint().map(|(api, url)| (api.as_str(), url));
        match self.host_api.as_deref().zip(self.base_url()).or(known) {
            Some((api, url)) => Destination::endpoint(&self.provider, model, api, url),
            None => Destination::opaque(format!("{} {model} {}", self.provider, self.base_url().unwrap_or("built in"))),
        }
    }
}

/// A provider, without its key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Provider {
    /// Who says how it is reached.
    #[serde(rename = "type")]
    pub kind: ProviderKind,
    /// Its name.
    pub provider: String,
    /// Its API's shape.
    pub api: Option<Api>,
    /// Its URL.
    pub base_url: Option<String>,
    /// The variable that holds its key.
    pub api_key_env: Option<String>,
    /// Missing unless the file sets it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key_from: Option<KeyFrom>,
    /// Where its key is.
    pub credential_source: CredentialSource,
    /// Whether the key can be had now.
    pub credential_status: CredentialStatus,
}

/// A model that a provider serves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ProviderModel {
    /// The provider's id in the configuration.
    pub provider: String,
    /// The model's id at the provider.
    pub id: String,
    /// Its name for people.
    pub display_name: Option<String>,
    /// In tokens.
    pub context_window: Option<u64>,
    /// The longest reply, in tokens.
    pub max_tokens: Option<u64>,
    /// Whether it reasons before it answers.
    pub reasoning: Option<bool>,
    /// Whether it takes the developer role.
    pub supports_developer_role: Option<bool>,
    /// Whether it takes images.
    pub supports_image_input: Option<bool>,
}

/// A model that is selected for use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AvailableModel {
    /// An id of `provider_models`.
    pub model: String,
    /// Its name for people.
    pub display_name: Option<String>,
}

#[derive(Default, Deserialize)]
struct Profile {
    #[serde(default)]
    roles: StoredRoles,
}

#[derive(Default, Deserialize)]
struct StoredRoles {
    primary: Option<String>,
    standard: Option<String>,
    auxiliary: Option<String>,
}

/// Which configured model to resolve. Give either `role` or `model`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ResolveModelRequest {
    /// The model that has this role.
    pub role: Option<Role>,
    /// An id of `provider_models`.
    pub model: Option<String>,
}

impl ResolveModelRequest {
    /// The model with this id in `provider_models`. A [`Role`] converts into a request by itself.
    pub fn model(id: impl Into<String>) -> Self {
        Self { role: None, model: Some(id.into()) }
    }
}

impl From<Role> for ResolveModelRequest {
    fn from(role: Role) -> Self {
        Self { role: Some(role), model: None }
    }
}

/// Everything needed to call a model. It holds the key, so do not log it.
#[derive(Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResolvedModel {
    /// The provider's name.
    pub provider: String,
    /// The model's id at the provider.
    pub model: String,
    /// Missing for a built-in provider that only the host knows.
    pub api: Option<Api>,
    /// Missing for a built-in provider that only the host knows.
    pub base_url: Option<String>,
    /// The key. Empty for a command, and for a server that needs none.
    pub api_key: String,
    /// A program and its arguments, to run in place of an API. It reads the request on standard input and prints the reply.
    pub command: Option<Vec<String>>,
    /// In tokens. Default: 200,000.
    pub context_window: u64,
    /// The longest reply, in tokens.
    pub max_tokens: Option<u64>,
    /// What to open its session with.
    pub destination: Destination,
}

impl std::fmt::Debug for ResolvedModel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ResolvedModel").field("destination", &self.destination).finish_non_exhaustive()
    }
}

pub(super) struct Models {
    providers: BTreeMap<String, StoredProvider>,
    pub provider_models: BTreeMap<String, ProviderModel>,
    pub available: BTreeMap<String, AvailableModel>,
    roles: StoredRoles,
}

impl Models {
    pub(super) const SECTIONS: [&str; 4] = ["providers", "provider_models", "available_models", "model_profile"];

    /// References between the sections are left to [`check`](Self::check).
    pub(super) fn read(file: &ConfigFile, unknown: &mut Vec<String>) -> Result<Self> {
        let values = file.values()?;
        if let Some(old) = ["model", "models"].into_iter().find(|name| values.contains_key(*name)) {
            return Err(file.invalid(format!(
                "[{old}] is no longer read; move it to [providers], [provider_models] and [available_models]"
            )));
        }
        let [providers, provider_models, available, profile] = Self::SECTIONS;
        Ok(Self {
            providers: file.section(providers, unknown)?,
            provider_models: file.section(provider_models, unknown)?,
            available: file.section(available, unknown)?,
            roles: file.section::<Profile>(profile, unknown)?.roles,
        })
    }

    pub(super) fn check(self, file: &ConfigFile) -> Result<Self> {
        let demand = |holds: bool, key: String, cause: &str| {
            if holds { Ok(()) } else { Err(file.invalid(format!("{key}: {cause}"))) }
        };
        let ids = [
            self.providers.keys().collect::<Vec<_>>(),
            self.provider_models.keys().collect(),
            self.available.keys().collect(),
        ];
        for (section, id) in
            Self::SECTIONS.into_iter().zip(ids).flat_map(|(section, ids)| ids.into_iter().map(move |id| (section, id)))
        {
            let is_plain =
                !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
            demand(is_plain, format!("{section}.{id}"), "an id has only letters, digits, _ and -")?;
        }
        for (id, provider) in &self.providers {
            let is_custom = provider.kind == ProviderKind::Custom;
            demand(!provider.provider.trim().is_empty(), format!("providers.{id}.provider"), "it is empty")?;
            demand(
                provider.api.is_some() == is_custom,
                format!("providers.{id}.api"),
                "a custom provider needs it, and a built-in one takes none",
            )?;
            demand(
                provider
                    .host_api
                    .as_ref()
                    .is_none_or(|api| !is_custom && !api.trim().is_empty() && provider.base_url.is_some()),
                format!("providers.{id}.hostApi"),
                "it names an API, and is for a built-in provider with a baseUrl",
            )?;
            demand(
                provider.command.as_ref().is_none_or(|command| {
                    // A relative path would be looked up in whichever folder the host runs in.
                    let is_program = |name: &String| {
                        Path::new(name).is_absolute() || !(name.trim().is_empty() || name.contains(['/', '\\']))
                    };
                    command.first().is_some_and(is_program) && !is_custom && provider.base_url.is_none()
                }),
                format!("providers.{id}.command"),
                "it starts with a program's name or absolute path, and is for a built-in provider with no baseUrl",
            )?;
            let is_url = |url| Destination::endpoint("-", "-", "-", url).digest().is_ok();
            let cause = "it must be an http(s) URL with no user name, query or fragment";
            demand(provider.base_url().map_or(!is_custom, is_url), format!("providers.{id}.baseUrl"), cause)?;
        }
        for (id, model) in &self.provider_models {
            demand(
                self.providers.contains_key(&model.provider),
                format!("provider_models.{id}.provider"),
                "there is no such provider",
            )?;
            demand(!model.id.trim().is_empty(), format!("provider_models.{id}.id"), "it is empty")?;
        }
        for (id, model) in &self.available {
            demand(
                self.provider_models.contains_key(&model.model),
                format!("available_models.{id}.model"),
                "there is no such provider model",
            )?;
        }
        for role in Role::ALL {
            let is_known = self.assigned(role).is_none_or(|id| self.available.contains_key(id));
            demand(is_known, format!("model_profile.roles.{role}"), "there is no such available model")?;
        }
        Ok(self)
    }

    pub(super) fn assigned(&self, role: Role) -> Option<&String> {
        match role {
            Role::Primary => self.roles.primary.as_ref(),
            Role::Standard => self.roles.standard.as_ref(),
            Role::Auxiliary => self.roles.auxiliary.as_ref(),
        }
    }

    /// A role that is not set takes the first model. A command comes last, since it was added for one role.
    pub(super) fn id_for(&self, role: Role) -> Option<&String> {
        self.assigned(role).or_else(|| self.available.keys().min_by_key(|id| self.is_command(id)))
    }

    /// For an id of `available`.
    pub(super) fn is_command(&self, id: &str) -> bool {
        let model = self.available.get(id).and_then(|available| self.provider_models.get(&available.model));
        model.and_then(|it| self.providers.get(&it.provider)).is_some_and(|provider| provider.command.is_some())
    }

    /// The model that `destination` names.
    pub(super) fn at(&self, destination: &Destination) -> Option<&ProviderModel> {
        let digest = destination.digest().ok()?;
        self.provider_models.values().find(|model| {
            let provider = self.providers.get(&model.provider);
            provider.is_some_and(|provider| provider.destination(&model.id).digest().ok() == Some(digest))
        })
    }

    /// Whether a host chose the model among its own, and so has its key.
    pub(super) fn is_hosts_own(&self, model: &ProviderModel) -> bool {
        self.providers.get(&model.provider).is_some_and(|provider| provider.host_api.is_some())
    }

    pub(super) fn providers(&self) -> BTreeMap<String, Provider> {
        let listed = |stored: &StoredProvider| Provider {
            kind: stored.kind,
            provider: stored.provider.clone(),
            api: stored.api,
            base_url: stored.base_url().map(str::to_owned),
            api_key_env: stored.api_key_env.clone(),
            key_from: stored.key_from,
            credential_source: if stored.own_key().is_some() {
                CredentialSource::Direct
            } else {
                CredentialSource::Env
            },
            credential_status: if stored.key().is_some() {
                CredentialStatus::Available
            } else {
                CredentialStatus::Missing
            },
        };
        self.providers.iter().map(|(id, stored)| (id.clone(), listed(stored))).collect()
    }

    /// Only for models that have passed [`check`](Self::check). The key is empty if it is missing.
    pub(super) fn resolve(
        &self,
        request: ResolveModelRequest,
        needs_key: bool,
        file: &ConfigFile,
    ) -> Result<ResolvedModel> {
        let missing = |cause: String| Error::new(ErrorCode::NotFound, format!("{cause} in {}", file.path.display()));
        let (name, model) = match (request.role, request.model) {
            (Some(role), None) => {
                let easiest = if role == Role::Auxiliary { "run `bookie setup AGENT --dream`, or " } else { "" };
                let absent = || missing(format!("there is no {role} model; {easiest}add one to [available_models]"));
                (
                    format!("the {role} model"),
                    &self.provider_models[&self.available[self.id_for(role).ok_or_else(absent)?].model],
                )
            }
            (None, Some(id)) => {
                let model =
                    self.provider_models.get(&id).ok_or_else(|| missing("[provider_models] has no such id".into()))?;
                (model.id.clone(), model)
            }
            _ => return Err(Error::input("give either role or model")),
        };
        let provider = &self.providers[&model.provider];
        let key = provider.key().or_else(|| (!needs_key).then(String::new));
        let api_key = key.ok_or_else(|| {
            missing(format!(
                "{name} has no key; set providers.{}.apiKey, or the variable named by its apiKeyEnv,",
                model.provider
            ))
        })?;
        let endpoint = provider.endpoint();
        Ok(ResolvedModel {
            provider: provider.provider.clone(),
            model: model.id.clone(),
            api: endpoint.map(|(api, _)| api),
            base_url: endpoint.map(|(_, url)| url).or(provider.base_url()).map(str::to_owned),
            api_key,
            command: provider.command.clone(),
            context_window: model.context_window.unwrap_or(DEFAULT_CONTEXT_WINDOW),
            max_tokens: model.max_tokens,
            destination: provider.destination(&model.id),
        })
    }
}
