//! The local links of a Markdown text, by CommonMark without extensions.

use std::ops::Range;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use super::{grammar, limits, path};

pub(crate) struct Link {
    /// The vault path that it leads to (`""` for the root), or `None` if it is malformed or leaves the vault.
    pub target: Option<String>,
    pub bytes: Range<usize>,
}

pub(crate) struct TooDeep;

/// `file` is the path of the file that holds `markdown`.
pub(crate) fn local_links(markdown: &str, file: &str) -> Result<Vec<Link>, TooDeep> {
    // Most notes have no link, and too few marks to nest deeply.
    let nesting_marks = || {
        let count = |[a, b, c]: [u8; 3]| memchr::memchr3_iter(a, b, c, markdown.as_bytes()).count();
        count(*b">-+") + count(*b"*.)")
    };
    if memchr::memchr(b']', markdown.as_bytes()).is_none() && nesting_marks() * 2 <= limits::MARKDOWN_DEPTH {
        return Ok(Vec::new());
    }
    let (mut links, mut depth) = (Vec::new(), 0);
    for (event, bytes) in Parser::new(markdown).into_offset_iter() {
        match event {
            Event::Start(Tag::BlockQuote(_) | Tag::List(_) | Tag::Item) if depth == limits::MARKDOWN_DEPTH => {
                return Err(TooDeep);
            }
            Event::Start(Tag::BlockQuote(_) | Tag::List(_) | Tag::Item) => depth += 1,
            Event::End(TagEnd::BlockQuote(_) | TagEnd::List(_) | TagEnd::Item) => depth -= 1,
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. })
                if link_type != LinkType::Email && is_local(&dest_url) =>
            {
                links.push(Link { target: resolve(&dest_url, file), bytes });
            }
            _ => {}
        }
    }
    Ok(links)
}

fn is_local(destination: &str) -> bool {
    let has_scheme = destination.split_once(':').is_some_and(|(scheme, _)| {
        scheme.starts_with(|first: char| first.is_ascii_alphabetic())
            && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
    });
    !(destination.is_empty() || has_scheme || destination.starts_with(['#', '?']) || destination.starts_with("//"))
}

pub(crate) fn resolve(destination: &str, file: &str) -> Option<String> {
    let written = destination.split(['?', '#']).next().filter(|written| grammar::has_sound_escapes(written))?;
    let mut target = if written.starts_with('/') { String::new() } else { path::split(file).0.to_owned() };
    for segment in written.split('/') {
        match &*percent_decode_str(segment).decode_utf8().ok()? {
            "" | "." => {}
            ".." => target.truncate(target.rfind('/')?),
            name if name.contains(['/', '\\', '\0']) => return None,
            name => target.extend(["/", name]),
        }
    }
    Some(target)
}
