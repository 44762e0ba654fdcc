//! Stores which models may see the memories of this home.

use bookie_core::{AllowRequest, Config, Consent, Role};
use clap::Args;
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::output::{Output, counted};
use crate::target::Target;
use crate::terminal::one_line;

#[derive(Args)]
pub(crate) struct Allow {
    /// The configured model of this role: primary, standard or auxiliary [default: auxiliary]
    #[arg(long)]
    role: Option<Role>,
    /// Let that model see `local` text too
    #[arg(long, conflicts_with = "revoke")]
    local: bool,
    /// Allow any model that you select
    #[arg(long)]
    any_model: bool,
    /// Let your answers hold when no person is there
    #[arg(long)]
    headless: bool,
    /// Withdraw what the other options name; alone, withdraw everything
    #[arg(long)]
    revoke: bool,
}

#[derive(Serialize)]
struct Allowed {
    model: Option<NamedModel>,
    consent: Consent,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct NamedModel {
    role: Role,
    provider: String,
    model: String,
    base_url: Option<String>,
}

impl Allow {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        if self.local && self.any_model && self.role.is_none() {
            return Err(Failure::usage("--local is for one model, not for any; name it with --role"));
        }
        let has_switch = self.any_model || self.headless;
        let role = self.role.or((self.local || !(has_switch || self.revoke)).then_some(Role::Auxiliary));
        let mut request = AllowRequest::default();
        request.role = role;
        request.local = self.local.then_some(true);
        request.any_model = self.any_model.then_some(!self.revoke);
        request.headless = self.headless.then_some(!self.revoke);
        // With no model named, the core's `revoke` withdraws everything.
        request.revoke = self.revoke && (role.is_some() || !has_switch);

        let memory = target.memory()?;
        let model = role.map(|role| memory.config().map(|config| NamedModel::of(role, &config))).transpose()?.flatten();
        output.result(&Allowed { model, consent: memory.allow(request)? }, |allowed| self.describe(allowed))
    }

    fn describe(&self, Allowed { model, consent }: &Allowed) -> String {
        let verb = if self.revoke { "withdrawn" } else { "allowed" };
        let named = model.iter().map(|NamedModel { role, provider, model, base_url }| {
            let url = base_url.as_ref().map(|url| format!(" ({url})")).unwrap_or_default();
            let local = if self.local { ", with local text" } else { "" };
            one_line(&format!("{verb}: the {role} model, {model} at {provider}{url}{local}"))
        });
        let mut allowed = Vec::from_iter(consent.any_model.then(|| "any model that you select".to_owned()));
        allowed.extend((!consent.destinations.is_empty()).then(|| counted(consent.destinations.len(), "named model")));
        let mut stored = vec![match &allowed[..] {
            [] => "No model is allowed now.".to_owned(),
            _ => format!("Allowed now: {}.", allowed.join(", and ")),
        }];
        if !consent.local.is_empty() {
            stored.push(format!("{} may see `local` text.", counted(consent.local.len(), "named model")));
        }
        stored.extend(consent.headless.then(|| "Your answers also hold when no person is there.".to_owned()));
        named.chain([stored.join(" ")]).collect::<Vec<_>>().join("\n")
    }
}

impl NamedModel {
    fn of(role: Role, config: &Config) -> Option<Self> {
        let available = config.available_models.get(config.roles.get(role.as_str())?)?;
        let model = config.provider_models.get(&available.model)?;
        let provider = config.providers.get(&model.provider)?;
        Some(Self {
            role,
            provider: provider.provider.clone(),
            model: model.id.clone(),
            base_url: provider.base_url.clone(),
        })
    }
}
