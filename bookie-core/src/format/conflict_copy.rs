//! The names that sync tools give to the second version of a file that two machines changed.

/// What editors, people and unfinished downloads add. Those files are not another machine's version.
const OTHER_ENDINGS: [&str; 11] =
    ["~", ".bak", ".backup", ".old", ".swp", ".tmp", ".temp", ".part", ".partial", ".!sync", "zone.identifier"];

/// Whether `name` is `original` with something added, whoever added it. Either may start with `/`.
pub(crate) fn is_variant(name: &str, original: &str) -> bool {
    let [name, original] = [name, original].map(|name| name.trim_start_matches('/'));
    let (stem, extension) = original.split_at(original.rfind('.').filter(|&dot| dot > 0).unwrap_or(original.len()));
    let rest = name.strip_prefix("Copy of ").unwrap_or(name).strip_prefix(stem);
    name != original
        && !name.contains('/')
        && rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic) && rest.contains(extension))
}

/// Tools differ, and some let the user choose, so any addition counts that is not known to be something else.
pub(crate) fn is_copy(name: &str, original: &str) -> bool {
    is_variant(name, original) && !OTHER_ENDINGS.iter().any(|ending| name.to_ascii_lowercase().ends_with(ending))
}
