//! Holds the shape that docs/architecture.md describes.

use std::path::Path;

use regex::Regex;

use crate::fixture::snapshot;

/// What every folder may use.
const BASE: [&str; 3] = ["cancel", "error", "host"];
/// Each may use only those before it.
const LAYERS: [&str; 11] =
    ["format", "store", "index", "code", "recall", "vault", "config", "guard", "memory", "transfer", "session"];
/// These serve the bindings, on top of all the layers.
const OUTSIDE: [&str; 2] = ["compat", "wire"];

/// The paths in `source` that lead out of its folder to anything but a lower one. `file` is relative to `src`.
fn upward_paths(file: &str, source: &str) -> Vec<String> {
    let layer = LAYERS.iter().position(|layer| file.starts_with(&format!("{layer}/"))).expect(file);
    let depth = file.split('/').count() - usize::from(file.ends_with("/mod.rs"));
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = Regex::new("(?m)^\\s*//.*").unwrap().replace_all(code, "");
    let from_root = Regex::new(&format!(r"\b(?:crate::|(?:super::){{{depth}}})(\w+|[{{*])")).unwrap();
    let paths = from_root.captures_iter(&code);
    let upward = paths.filter(|path| !BASE.contains(&&path[1]) && !LAYERS[..=layer].contains(&&path[1]));
    upward.map(|path| format!("{file}: {}", &path[0])).collect()
}

#[test]
fn each_folder_imports_only_from_those_below_it_and_never_through_the_root() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut upward, mut checked) = (Vec::new(), 0);
    for (path, bytes) in snapshot(&source) {
        let file = path.strip_prefix(&source).unwrap().to_str().unwrap().replace('\\', "/");
        let is_test = file.ends_with("/tests.rs") || file.starts_with("store/faults/");
        if file.split_once('/').is_some_and(|(folder, _)| !OUTSIDE.contains(&folder)) && !is_test {
            upward.extend(upward_paths(&file, &String::from_utf8(bytes).unwrap()));
            checked += 1;
        }
    }
    assert!(checked > 100);
    assert_eq!(upward, [""; 0]);
}

#[test]
fn every_way_upward_is_seen() {
    for line in [
        "use crate::vault::Vault;",
        "use crate::Vault;",
        "use crate::{format::path, vault};",
        "use crate::*;",
        "let view = super::super::vault::view();",
    ] {
        assert_eq!(upward_paths("index/entry.rs", line).len(), 1, "{line}");
    }
    assert_eq!(upward_paths("index/mod.rs", "use super::recall::recall;").len(), 1);
    assert!(
        upward_paths("index/entry.rs", "use super::words;\nuse crate::store::root;\nuse crate::error::Error;")
            .is_empty()
    );
}
