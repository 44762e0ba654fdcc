//! The variables that Hugging Face's own clients read, with the same meanings.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const DEFAULT_PATIENCE: Duration = Duration::from_secs(30);

pub(super) fn endpoint() -> String {
    text("HF_ENDPOINT").as_deref().unwrap_or(DEFAULT_ENDPOINT).trim_end_matches('/').to_owned()
}

pub(super) fn token() -> Option<String> {
    text("HF_TOKEN").filter(|_| !is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN"))
}

pub(super) fn is_offline() -> bool {
    is_set("HF_HUB_OFFLINE")
}

/// How long the hub may send nothing.
pub(super) fn patience() -> Duration {
    let seconds = text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse::<u32>().ok());
    seconds.filter(|&seconds| seconds > 0).map_or(DEFAULT_PATIENCE, |seconds| Duration::from_secs(seconds.into()))
}

/// Where those clients keep what they have fetched. Bookie only reads there.
pub(super) fn cache() -> Option<PathBuf> {
    let folder = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let caches = || folder("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let home = || folder("HF_HOME").or_else(|| Some(caches()?.join("huggingface")));
    folder("HF_HUB_CACHE").or_else(|| Some(home()?.join("hub")))
}

fn text(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn is_set(name: &str) -> bool {
    text(name).is_some_and(|value| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str()))
}
