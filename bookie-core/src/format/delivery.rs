//! Which URLs may be recorded as delivered, and what a finished reply really shows.

use std::collections::HashSet;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use regex::Regex;

use super::grammar::is_among;
use super::{excerpt, secrets};

const MAX_URL_CHARS: usize = 2_048;
const MAX_REPLY_CHARS: usize = 65_536;
const MAX_MARKS: usize = 512;
const PRIVATE_TOP_LABELS: &str =
    "alt arpa corp example home internal intranet invalid lan local localdomain localhost onion private test";
const PRIVATE_WORDS: &str =
    "auth invite invites join magic-link password-reset private reset-password secret share-token signin token tokens";

static HEX_OR_UUID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)[0-9a-f]{24}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}").expect("the pattern is valid")
});

/// Whether the URL is plainly public. A link that could itself grant access must not be kept.
pub(crate) fn is_recordable(url: &str) -> bool {
    let Some(rest) = url.strip_prefix("https://").filter(|_| url.len() <= MAX_URL_CHARS) else { return false };
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let labels: Vec<&str> = host.split('.').collect();
    let is_label = |label: &&str| {
        (1..=63).contains(&label.len())
            && label.trim_matches('-') == *label
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let is_top_label = |top: &&str| {
        top.len() >= 2 && top.bytes().all(|byte| byte.is_ascii_alphabetic()) && !is_among(top, PRIVATE_TOP_LABELS)
    };
    let looks_private = |part: &str| {
        let is_token = |run: &str| run.len() >= 24 && run.contains(|c: char| c.is_ascii_digit());
        is_among(part, PRIVATE_WORDS)
            || HEX_OR_UUID.is_match(part)
            || part.split(|c: char| !c.is_ascii_alphanumeric()).any(is_token)
    };
    host.len() <= 253
        && labels.len() >= 2
        && labels.iter().all(is_label)
        && labels.last().is_some_and(is_top_label)
        && path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._~/-".contains(&byte))
        && !path.contains("//")
        && !path.contains("/.")
        && !labels.iter().copied().chain(path.split('/')).any(looks_private)
        && secrets::find(url).is_none()
}

/// What a person reading a reply sees.
#[derive(Debug, Default)]
pub(crate) struct Shown {
    pub urls: HashSet<String>,
    /// What follows `Open choice:` on each such line of a top-level paragraph.
    pub open_choices: Vec<String>,
}

/// The text of a paragraph, a heading or a tight list item.
#[derive(Default)]
struct Block {
    text: String,
    links: Vec<String>,
    has_html: bool,
}

impl Shown {
    /// An oversized reply shows nothing.
    pub(crate) fn in_reply(reply: &str) -> Self {
        let mut shown = Self::default();
        let marks = || reply.bytes().filter(|byte| b"[]<>*_`".contains(byte)).count();
        if !excerpt::fits(reply, MAX_REPLY_CHARS) || marks() > MAX_MARKS {
            return shown;
        }
        // `masked` counts the open elements whose text is not prose: code, images and the labels of links.
        let (mut block, mut containers, mut masked, mut images) = (Block::default(), 0, 0, 0);
        for event in Parser::new(reply) {
            match event {
                Event::Start(Tag::BlockQuote(_) | Tag::List(_) | Tag::Item) => {
                    shown.take(&mut block, false);
                    containers += 1;
                }
                Event::End(TagEnd::BlockQuote(_) | TagEnd::List(_) | TagEnd::Item) => {
                    shown.take(&mut block, false);
                    containers -= 1;
                }
                Event::End(TagEnd::Paragraph) => shown.take(&mut block, containers == 0),
                Event::End(TagEnd::Heading(_) | TagEnd::HtmlBlock) => shown.take(&mut block, false),
                Event::Start(tag @ (Tag::CodeBlock(_) | Tag::Image { .. } | Tag::Link { .. })) => {
                    images += usize::from(matches!(tag, Tag::Image { .. }));
                    if let (Tag::Link { dest_url, .. }, 0) = (tag, images) {
                        block.links.push(dest_url.into_string());
                    }
                    masked += 1;
                    block.text.push(' ');
                }
                Event::End(tag @ (TagEnd::CodeBlock | TagEnd::Image | TagEnd::Link)) => {
                    images -= usize::from(tag == TagEnd::Image);
                    masked -= 1;
                }
                Event::Text(text) if masked == 0 => block.text.push_str(&text),
                Event::Code(code) if masked == 0 => block.text.push_str(if code.contains("://") { " " } else { &code }),
                Event::SoftBreak | Event::HardBreak => block.text.push('\n'),
                Event::Html(_) | Event::InlineHtml(_) => block.has_html = true,
                _ => {}
            }
        }
        shown
    }

    fn take(&mut self, block: &mut Block, is_top_paragraph: bool) {
        let Block { text, links, has_html } = std::mem::take(block);
        if has_html {
            return;
        }
        let words = text.split(|c: char| c.is_whitespace() || "，。：；！？（）".contains(c));
        let bare = words.map(|word| {
            word.trim_start_matches(['(', '"', '\'', '“'])
                .trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '"', '\'', '”'])
        });
        self.urls.extend(bare.filter(|word| word.starts_with("https://")).map(str::to_owned).chain(links));
        let questions =
            text.lines().filter(|_| is_top_paragraph).filter_map(|line| line.trim().strip_prefix("Open choice:"));
        self.open_choices.extend(questions.map(|question| question.trim().to_owned()));
    }
}
