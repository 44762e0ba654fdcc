//! What a memory is matched by on another machine.

use std::path::Path;

use crate::memory::owner::Owner;
use crate::store::worktree::Worktree;

pub(super) fn of(owner: &Owner) -> String {
    match owner {
        Owner::Root => "global".into(),
        Owner::Key(key) => format!("key:{key}"),
        Owner::Folder(folder) => in_repository(folder).unwrap_or_else(|| below_home(folder)),
    }
}

/// The address of `origin`, as [`normalised`] gives it.
pub(super) fn origin_of(worktree: &Worktree) -> Option<String> {
    let address = git2::Config::open(&worktree.common.join("config")).ok()?.get_string("remote.origin.url").ok()?;
    Some(normalised(&address, &worktree.top))
}

fn in_repository(folder: &Path) -> Option<String> {
    let worktree = Worktree::around(folder)?;
    let (origin, inside) = (origin_of(&worktree)?, with_slashes(folder.strip_prefix(&worktree.top).ok()?));
    // Two slashes, or a subfolder could pass for a repository in a subgroup.
    Some(if inside.is_empty() { origin } else { format!("{origin}//{inside}") })
}

fn below_home(folder: &Path) -> String {
    let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
    match home.and_then(|home| Some(with_slashes(folder.strip_prefix(home).ok()?))) {
        Some(inside) => format!("~/{inside}"),
        None => folder.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
    }
}

fn with_slashes(relative: &Path) -> String {
    Vec::from_iter(relative.iter().map(|name| name.to_string_lossy())).join("/")
}

/// The same for a repository's SSH and HTTPS addresses, and with no credential in it. A path is taken from `base`.
pub(super) fn normalised(address: &str, base: &Path) -> String {
    let address = address.trim();
    let url = match address.split_once(':') {
        Some((_, rest)) if rest.starts_with("//") => url::Url::parse(address).ok(),
        // As in `git@host:path`. One letter is a drive.
        Some((host, path)) if host.len() > 1 && !host.contains('/') => {
            url::Url::parse(&format!("ssh://{host}/{path}")).ok()
        }
        _ => None,
    };
    let Some((host, url)) = url.as_ref().and_then(|url| Some((url.host_str()?.to_lowercase(), url))) else {
        let path = base.join(url.and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| address.into()));
        return without_ending(&below_home(&dunce::canonicalize(&path).unwrap_or(path))).to_owned();
    };
    // Some services answer SSH at another name, or put a word of their own in one of the two paths.
    let host = ["www.", "ssh.", "altssh."].iter().find_map(|start| host.strip_prefix(start)).unwrap_or(&host);
    let path = percent_encoding::percent_decode_str(url.path()).decode_utf8_lossy().to_lowercase();
    let names = without_ending(&path).split('/').filter(|name| !["", "_git"].contains(name)).enumerate();
    let names = names.filter(|&(at, name)| at > 0 || !(name == "scm" || (name == "v3" && host == "dev.azure.com")));
    Vec::from_iter([host].into_iter().chain(names.map(|(_, name)| name))).join("/")
}

fn without_ending(path: &str) -> &str {
    path.trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/')
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_spelling_of_an_address_gives_one_name() {
        let spellings: [(&str, &[&str]); 3] = [
            (
                "example.com/team/app",
                &[
                    "git@example.com:team/app.git",
                    "example.com:/team/app",
                    "ssh://git@ssh.example.com:443/Team/App.git/",
                    "https://someone:made-up@www.Example.com/team/app",
                    " git://example.com/team/app.git\n",
                    "https://example.com:8443/scm/team/app.git",
                ],
            ),
            (
                "dev.azure.com/org/my project/app",
                &[
                    "git@ssh.dev.azure.com:v3/org/My%20Project/app",
                    "https://org@dev.azure.com/org/My%20Project/_git/app",
                ],
            ),
            if cfg!(windows) {
                ("Q:/no/such/app", &["file:///Q:/no/such/app.git", r"Q:\no\such\app\.git", "Q:/no/such/app", "app"])
            } else {
                ("/no/such/app", &["file:///no/such/app.git", "/no/such/app/.git", "app"])
            },
        ];
        let base = if cfg!(windows) { r"Q:\no\such" } else { "/no/such" };
        for (name, addresses) in spellings {
            for address in addresses {
                assert_eq!(super::normalised(address, base.as_ref()), name, "{address}");
            }
        }
    }
}
