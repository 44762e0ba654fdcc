//! Paths inside a vault. They start with `/`, whatever the platform.

use std::cmp::Ordering;

pub(crate) const MANIFEST: &str = "/bookie.yaml";
pub(crate) const ROOT_INDEX: &str = "/index.md";

pub(crate) fn is_file_path(path: &str) -> bool {
    path.strip_prefix('/').is_some_and(|relative| {
        relative.split('/').all(|segment| !matches!(segment, "" | "." | ".."))
            && !relative.contains(|c: char| c.is_control() || matches!(c, '\\' | ':' | '%' | '?' | '#'))
    })
}

pub(crate) fn is_concept_path(path: &str) -> bool {
    path.ends_with(".md") && is_file_path(path)
}

/// The folder (`""` for the root) and the file name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    memchr::memrchr(b'/', path.as_bytes()).map_or(("", path), |at| (&path[..at], &path[at + 1..]))
}

/// `index.md` and `log.md` are navigation, not concepts.
pub(crate) fn is_reserved(path: &str) -> bool {
    matches!(split(path).1, "index.md" | "log.md")
}

/// What macOS and Windows leave beside other files. `._NAME` holds the attributes of `NAME`, on a disk that has no place for them.
pub(crate) fn is_litter(path: &str) -> bool {
    let name = split(path).1;
    name.starts_with("._") || matches!(name, ".DS_Store" | "Thumbs.db" | "desktop.ini")
}

/// Windows keeps these names for devices, whatever their ending.
pub(crate) fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let number = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    matches!(&*stem, "con" | "prn" | "aux" | "nul")
        || number.is_some_and(|number| number.parse().is_ok_and(|digit: char| "0123456789¹²³".contains(digit)))
}

pub(crate) fn is_below(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// The folders above `path`, the root left out.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').filter(|&(at, _)| at > 0).map(|(at, _)| &path[..at])
}

/// The format sorts text as JavaScript does.
pub(crate) fn utf16_order(left: &str, right: &str) -> Ordering {
    let shared = left.bytes().zip(right.bytes()).take_while(|(a, b)| a == b).count();
    let from = left.floor_char_boundary(shared);
    left[from..].encode_utf16().cmp(right[from..].encode_utf16())
}

/// A [`slug`] that every system accepts as a whole name. `None` if the title has no words.
pub(crate) fn name_from(title: &str) -> Option<String> {
    let slug = Some(slug(title)).filter(|slug| !slug.is_empty())?;
    Some(if is_device_name(&slug) { slug + "-1" } else { slug })
}

/// Lower-case words of `title` joined by dashes, for a part of a file's name. May be empty.
pub(crate) fn slug(title: &str) -> String {
    const MAX_BYTES: usize = 48;
    let mut slug = String::new();
    let lower = title.to_lowercase().replace(['\'', '’'], "");
    let in_word = |c: char| c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c);
    for word in lower.split(|c| !in_word(c)).filter(|word| word.contains(char::is_alphanumeric)) {
        if slug.is_empty() {
            slug.push_str(&word[..word.floor_char_boundary(MAX_BYTES)]);
        } else if slug.len() + word.len() < MAX_BYTES {
            slug.push('-');
            slug.push_str(word);
        } else {
            break;
        }
    }
    // With its dashes and an ending, "SK Hynix earnings" would read as an API key, and hide its record.
    if super::secrets::find(format!("{slug}-{}", "0".repeat(20))).is_some() { slug.replace('-', "") } else { slug }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn astral_characters_sort_before_the_end_of_the_basic_plane() {
        assert_eq!(utf16_order("a🧭", "a\u{ff5e}"), Ordering::Less);
        assert_eq!(utf16_order("é", "è"), Ordering::Greater);
        assert_eq!(utf16_order("a", "ab"), Ordering::Less);
    }

    #[test]
    fn paths_cannot_escape_or_hide() {
        assert!(is_concept_path("/a b/海报.md"));
        for bad in
            ["a.md", "//a.md", "/../a.md", "/./a.md", "/a\\b.md", "/a%20.md", "/a\u{85}.md", "/a.txt", "/c:/a.md"]
        {
            assert!(!is_concept_path(bad), "{bad}");
        }
    }
}
