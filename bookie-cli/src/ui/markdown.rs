//! Markdown as a tree of harmless elements. The page builds each one itself, so stored text is never parsed as HTML.

use bookie_core::wire::viewer;
use pulldown_cmark::{CodeBlockKind, Event, Tag};
use serde::Serialize;

use super::highlight;

/// Deeper nesting is flattened, so that neither side's recursion has to follow it.
const MAX_DEPTH: usize = 32;
const WORK_MAP: &str = "bookie-work-map-v1";

/// Gives the id of the record that a link's destination names, if there is one.
type RecordAt<'a> = &'a dyn Fn(&str) -> Option<String>;

#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum Node {
    Text(String),
    Element(Element),
}

#[derive(Debug, Default, PartialEq, Serialize)]
pub(super) struct Element {
    tag: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    href: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<u64>,
    /// The id of the record that a link leads to.
    #[serde(skip_serializing_if = "Option::is_none")]
    record: Option<String>,
    children: Vec<Node>,
    #[serde(skip)]
    language: Option<String>,
}

impl Node {
    pub(super) fn styled(class: &'static str, text: &str) -> Self {
        Self::Element(Element { class: Some(class), ..Element::with_text("span", text) })
    }
}

impl Element {
    fn new(tag: &'static str) -> Self {
        Self { tag, ..Self::default() }
    }

    fn with_text(tag: &'static str, text: &str) -> Self {
        Self { children: vec![Node::Text(text.to_owned())], ..Self::new(tag) }
    }

    fn opened_by(tag: Tag, is_in_head: bool, record_at: RecordAt) -> Self {
        match tag {
            Tag::Paragraph => Self::new("p"),
            // The note's title is the page's one top heading.
            Tag::Heading { level, .. } => Self::new(["h2", "h3", "h4", "h5", "h6", "h6"][level as usize - 1]),
            Tag::BlockQuote(_) => Self::new("blockquote"),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                Self { language: info.split([' ', ',']).next().map(str::to_owned), ..Self::new("pre") }
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => Self::new("pre"),
            Tag::HtmlBlock => Self { class: Some("raw"), ..Self::new("p") },
            Tag::List(None) => Self::new("ul"),
            Tag::List(start) => Self { start, ..Self::new("ol") },
            Tag::Item => Self::new("li"),
            Tag::Table(_) => Self::new("table"),
            Tag::TableHead => Self { class: Some("head"), ..Self::new("tr") },
            Tag::TableRow => Self::new("tr"),
            Tag::TableCell => Self::new(if is_in_head { "th" } else { "td" }),
            Tag::Emphasis => Self::new("em"),
            Tag::Strong => Self::new("strong"),
            Tag::Strikethrough => Self::new("del"),
            Tag::Link { dest_url, .. } if is_on_the_web(&dest_url) => {
                Self { href: Some(dest_url.to_string()), title: Some(dest_url.to_string()), ..Self::new("a") }
            }
            Tag::Link { dest_url, .. } => {
                let (record, title) = (record_at(&dest_url), Some(dest_url.to_string()));
                Self { class: Some("link"), record, title, ..Self::new("span") }
            }
            // Loading one would tell its host that the note was read, and whatever a model put in its address.
            Tag::Image { dest_url, .. } => {
                Self { class: Some("image"), title: Some(dest_url.to_string()), ..Self::new("span") }
            }
            _ => Self::new("span"),
        }
    }

    fn push_text(&mut self, text: &str) {
        match self.children.last_mut() {
            Some(Node::Text(before)) => before.push_str(text),
            _ => self.children.push(Node::Text(text.to_owned())),
        }
    }
}

fn is_on_the_web(url: &str) -> bool {
    reqwest::Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

pub(super) fn render(markdown: &str, record_at: RecordAt) -> Vec<Node> {
    let (mut current, mut parents, mut flattened) = (Element::default(), Vec::new(), 0);
    let mut highlighter = highlight::Highlighter::default();
    for event in viewer::events(markdown) {
        match event {
            Event::Start(_) if parents.len() == MAX_DEPTH => flattened += 1,
            Event::Start(tag) => {
                let child = Element::opened_by(tag, current.class == Some("head"), record_at);
                parents.push(std::mem::replace(&mut current, child));
            }
            Event::End(_) if flattened > 0 => flattened -= 1,
            Event::End(_) => {
                let mut child = std::mem::replace(&mut current, parents.pop().unwrap_or_default());
                if let (Some(WORK_MAP), [Node::Text(code)]) = (child.language.as_deref(), &child.children[..])
                    && let Ok(map) = serde_json::from_str::<serde_json::Value>(code)
                {
                    child = Element { language: Some("json".into()), ..Element::with_text("pre", &format!("{map:#}")) };
                }
                if let (Some(language), [Node::Text(code)]) = (&child.language, &child.children[..])
                    && let Some(nodes) = highlighter.highlight(code, language)
                {
                    child.children = nodes;
                }
                current.children.push(Node::Element(child));
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => current.push_text(&text),
            Event::Code(code) => current.children.push(Node::Element(Element::with_text("code", &code))),
            // Notes are typed like messages, where a new line is meant.
            Event::SoftBreak | Event::HardBreak => current.children.push(Node::Element(Element::new("br"))),
            Event::Rule => current.children.push(Node::Element(Element::new("hr"))),
            Event::TaskListMarker(is_done) => current.push_text(if is_done { "☑ " } else { "☐ " }),
            _ => {}
        }
    }
    current.children
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_web_address_becomes_a_link() {
        let tree = json!(render(
            "[a](https://example.com) [b](JavaScript:x) [c](data:text/html,x) [d](//example.com)",
            &|_| None
        ));
        let tags: Vec<_> =
            tree[0]["children"].as_array().unwrap().iter().filter_map(|node| node["tag"].as_str()).collect();
        assert_eq!(tags, ["a", "span", "span", "span"]);
    }

    #[test]
    fn deep_nesting_is_flattened_and_keeps_its_text() {
        let json = serde_json::to_string(&render(&format!("{}deep\n\nafter", "> ".repeat(5_000)), &|_| None)).unwrap();
        assert_eq!(json.matches("blockquote").count(), MAX_DEPTH);
        assert!(json.contains("deep") && json.ends_with(r#"{"tag":"p","children":["after"]}]"#), "{json}");
    }
}
