//! What each host's files hold once Bookie is set up in it.

use std::path::Path;

use bookie_core::Result;
use serde_json::{Value, json};

use super::draft::Documents;
use super::launch::Launch;
use super::shell::Dialect;
use super::slot::{Kind, Slot};
use super::{places, server};
use crate::hosts::Host;

const NAME: &str = "bookie";
const HOOK_SECONDS: u64 = 10;
const OPENCODE_PLUGIN: &str = include_str!("../opencode.mjs");

#[derive(Default)]
pub(super) struct Wanted {
    /// `None` is a slot to be emptied. A server's entry is still to be merged with the one that is there.
    pub entries: Vec<(Slot, Option<Value>)>,
    /// Slots that hold something of the owner's, and stay as they are.
    pub kept: Vec<Slot>,
    /// Whether the hooks and the server come from Bookie's plugin.
    pub has_plugin: bool,
    pub notes: Vec<String>,
    /// What only the owner can do.
    pub steps: Vec<String>,
}

struct Survey<'a> {
    host: Host,
    launch: &'a Launch,
    key_variables: &'a [String],
    /// The programs that an earlier run named.
    recorded: &'a [String],
    documents: &'a mut Documents,
    wanted: Wanted,
}

impl Wanted {
    pub(super) fn of(
        host: Host,
        launch: &Launch,
        key_variables: &[String],
        recorded: &[String],
        documents: &mut Documents,
    ) -> Result<Self> {
        let mut survey = Survey { host, launch, key_variables, recorded, documents, wanted: Self::default() };
        let folder = host.settings_folder()?;
        match host {
            Host::Claude => survey.claude(&folder),
            Host::Codex => survey.codex(&folder),
            Host::Gemini => survey.gemini(&folder),
            Host::Opencode => survey.opencode(&folder),
            Host::Cursor => survey.cursor(&folder),
        }?;
        if survey.wanted.has_plugin {
            survey.note("Bookie's plugin is enabled, so the hooks and the server are the plugin's.");
            if which::which(NAME).is_err() {
                survey.step("Put `bookie` on PATH, where the plugin looks for it.");
            }
        }
        Ok(survey.wanted)
    }
}

impl Survey<'_> {
    fn claude(&mut self, folder: &Path) -> Result<()> {
        let (settings, state) = (folder.join("settings.json"), places::claude_state()?);
        self.find_plugin(&settings, "enabledPlugins", |plugin| plugin == true)?;
        self.hooks(&settings, Kind::Hook)?;
        let is_ours = self.server(&state, "mcpServers")?;
        if self.wanted.has_plugin {
            self.rule(&settings, &["permissions", "allow"], "mcp__plugin_bookie_bookie");
        } else if is_ours {
            self.rule(&settings, &["permissions", "allow"], "mcp__bookie");
        }
        self.hook_switch(&settings, &["disableAllHooks"], true)?;
        self.project_servers(&state)
    }

    /// One of these would hide the user-level server in its project.
    fn project_servers(&mut self, state: &Path) -> Result<()> {
        for (project, keys) in self.get(state, &["projects"])?.as_object().into_iter().flatten() {
            let Some(entry) = keys["mcpServers"].get(NAME) else { continue };
            let slot = Slot::new(state, &["projects", project, "mcpServers", NAME], Kind::Server);
            let has_this_home = server::launch(entry).is_some_and(|found| found.home_unlike(self.launch).is_none());
            if server::is_plain(entry, Some(project), self.recorded) && !server::has_extras(entry) && has_this_home {
                self.wanted.entries.push((slot, None));
            } else {
                let reason = if server::is_for_another_folder(entry, Some(project)) {
                    "serves another folder's memory. The hooks do not follow it"
                } else {
                    "has settings of yours"
                };
                self.note(&format!("{project} keeps its own server called bookie, which {reason}."));
                self.wanted.kept.push(slot);
            }
        }
        Ok(())
    }

    fn codex(&mut self, folder: &Path) -> Result<()> {
        let config = folder.join("config.toml");
        if let Some(plugin) = self.find_plugin(&config, "plugins", |plugin| plugin["enabled"] != false)? {
            let path = ["plugins", &plugin, "mcp_servers", NAME, "default_tools_approval_mode"];
            self.default(Slot::new(&config, &path, Kind::Approval), json!("approve"))?;
        }
        self.hooks(&folder.join("hooks.json"), Kind::NumberedHook)?;
        self.server(&config, "mcp_servers")?;
        if self.wanted.has_plugin && !self.key_variables.is_empty() {
            let names = self.key_variables.join(", ");
            self.note(&format!("Codex withholds {names} from a plugin's server, which cannot dream without its key."));
        }
        self.hook_switch(&config, &["features", "hooks"], false)
    }

    fn gemini(&mut self, folder: &Path) -> Result<()> {
        let settings = folder.join("settings.json");
        self.hooks(&settings, Kind::Hook)?;
        self.server(&settings, "mcpServers")?;
        self.hook_switch(&settings, &["hooksConfig", "enabled"], false)
    }

    fn opencode(&mut self, folder: &Path) -> Result<()> {
        // One pass, in case a path holds the other placeholder.
        let fill = |part: &str| part.replace("\"__HOME__\"", &json!(self.launch.home).to_string());
        let parts: Vec<String> = OPENCODE_PLUGIN.split("\"__BOOKIE__\"").map(fill).collect();
        let script = parts.join(&json!(self.launch.program).to_string());
        let file = folder.join("plugins").join("bookie.js");
        let document = self.documents.open(&file)?;
        if document.original.as_ref().is_some_and(|old| !old.trim().is_empty() && !old.contains("bookie setup")) {
            return Err(document.invalid("`bookie setup` did not write this plugin; rename or delete it"));
        }
        self.want(Slot::new(&file, &[], Kind::Script), json!(script));

        // OpenCode merges them all, and the first of these wins.
        let files = ["opencode.jsonc", "opencode.json", "config.json"].map(|name| folder.join(name));
        let mut config = if files[0].exists() { &files[0] } else { &files[1] };
        for file in files.iter().rev() {
            if !self.get(file, &["mcp", NAME])?.is_null() {
                config = file;
            }
        }
        // OpenCode would add this, and a file that `setup` made would then outlive `--remove`.
        if !config.exists() {
            self.default(Slot::new(config, &["$schema"], Kind::Header), json!("https://opencode.ai/config.json"))?;
        }
        self.server(config, "mcp").map(drop)
    }

    fn cursor(&mut self, folder: &Path) -> Result<()> {
        let (hooks, permissions) = (folder.join("hooks.json"), folder.join("permissions.json"));
        self.default(Slot::new(&hooks, &["version"], Kind::Header), json!(1))?;
        self.hooks(&hooks, Kind::Hook)?;
        let is_ours = self.server(&folder.join("mcp.json"), "mcpServers")?;
        // Starting this list would turn off the one in Cursor's own settings.
        if is_ours && self.get(&permissions, &["mcpAllowlist"])?.is_array() {
            self.rule(&permissions, &["mcpAllowlist"], "bookie:*");
        } else if is_ours {
            self.step("Allow Bookie's tools when Cursor asks.");
        }
        self.note("This follows Cursor's documentation, and has not been run with Cursor.");
        Ok(())
    }

    fn hooks(&mut self, file: &Path, kind: Kind) -> Result<()> {
        if self.wanted.has_plugin {
            return Ok(());
        }
        let shell = Dialect::of(self.host);
        let command = shell.hook_command(self.launch, self.host);
        let timeout = if self.host == Host::Gemini { HOOK_SECONDS * 1000 } else { HOOK_SECONDS };
        for event in self.host.hook_events() {
            let mut item = event.matcher.map_or(json!({}), |matcher| json!({"matcher": matcher}));
            if self.host == Host::Cursor {
                (item["command"], item["timeout"]) = (json!(command), json!(timeout));
            } else {
                item["hooks"] = json!([{"type": "command", "command": command, "timeout": timeout}]);
                if let Some(name) = shell.setting_for(self.host) {
                    item["hooks"][0]["shell"] = json!(name);
                }
            }
            let slot = Slot::new(file, &["hooks", event.name], kind.clone());
            let old = slot.get(self.documents.open(file)?).and_then(|old| slot.launch(&old));
            if old.is_some_and(|old| !old.is_bookie(self.recorded)) {
                self.note(&format!(
                    "The {} hook in {} runs a program of yours, so it stays.",
                    event.name,
                    file.display()
                ));
                self.wanted.kept.push(slot);
            } else {
                self.want(slot, item);
            }
        }
        Ok(())
    }

    /// The switch is the owner's, since it would turn their other hooks on too.
    fn hook_switch(&mut self, file: &Path, path: &[&str], off: bool) -> Result<()> {
        if self.get(file, path)? == off {
            self.step(&format!("Take `{}` out of {}, or no hook will run.", path.join("."), file.display()));
        }
        Ok(())
    }

    /// Returns false if the owner has a server of that name which must stay as it is.
    fn server(&mut self, file: &Path, table: &str) -> Result<bool> {
        let slot = Slot::new(file, &[table, NAME], Kind::Server);
        let new = server::entry(self.host, self.launch, self.key_variables);
        let old = slot.get(self.documents.open(file)?);
        // The plugin's server could not take over a limit that is set on this one.
        let would_lose = |old: &Value| self.wanted.has_plugin && server::has_settings_beyond(old, &new);
        if old.as_ref().is_some_and(|old| !server::is_plain(old, None, self.recorded) || would_lose(old)) {
            self.note(&format!(
                "The server called bookie in {} has settings of yours, so it stays as it is, with no new permission. \
                 They do not limit the hooks.",
                file.display()
            ));
            self.wanted.kept.push(slot);
            return Ok(false);
        }
        if let Some(home) = old.as_ref().and_then(server::launch).as_ref().and_then(|old| old.home_unlike(self.launch))
        {
            self.note(&format!("Its server used the home {home}. The notes there stay there."));
        }
        self.wanted.entries.push((slot, (!self.wanted.has_plugin).then_some(new)));
        Ok(true)
    }

    /// The id of Bookie's plugin, from whichever marketplace, if it is enabled.
    fn find_plugin(&mut self, file: &Path, table: &str, is_enabled: fn(&Value) -> bool) -> Result<Option<String>> {
        let plugins = self.get(file, &[table])?;
        let mut plugins = plugins.as_object().into_iter().flatten();
        let id = plugins.find(|(id, plugin)| id.starts_with("bookie@") && is_enabled(plugin)).map(|(id, _)| id.clone());
        self.wanted.has_plugin = id.is_some();
        Ok(id)
    }

    fn rule(&mut self, file: &Path, list: &[&str], rule: &str) {
        self.want(Slot::new(file, list, Kind::Rule(rule.into())), json!(rule));
    }

    /// A value that is there already stays.
    fn default(&mut self, slot: Slot, value: Value) -> Result<()> {
        match slot.get(self.documents.open(&slot.file)?) {
            Some(_) => self.wanted.kept.push(slot),
            None => self.want(slot, value),
        }
        Ok(())
    }

    fn want(&mut self, slot: Slot, value: Value) {
        self.wanted.entries.push((slot, Some(value)));
    }

    fn get(&mut self, file: &Path, path: &[&str]) -> Result<Value> {
        Ok(self.documents.open(file)?.get(path).cloned().unwrap_or_default())
    }

    fn note(&mut self, text: &str) {
        self.wanted.notes.push(text.into());
    }

    fn step(&mut self, text: &str) {
        self.wanted.steps.push(text.into());
    }
}
