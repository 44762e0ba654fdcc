//! Reads Markdown as people type it. A glob, a Windows path or `__init__` is text, even where CommonMark sees markup.

use std::ops::Range;

use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd};

const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_TASKLISTS);

/// The events of `markdown`, with every character that is not plainly markup kept as text.
pub fn events(markdown: &str) -> Vec<Event<'_>> {
    let parser = Parser::new_ext(markdown, OPTIONS);
    let mut definitions = Vec::from_iter(parser.reference_definitions().iter().map(|(_, it)| it.span.clone()));
    let text = |range: Range<usize>| Event::Text(markdown[range].into());
    let (mut events, mut shown_to, mut is_in_code) = (Vec::new(), 0, false);
    let mut parsed = parser.into_offset_iter();
    while let Some((event, range)) = parsed.next() {
        match event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                is_in_code = !is_in_code;
                events.push(event);
            }
            Event::Text(_) if !is_in_code => {
                // In a table, `\|` is the only way to write the bar.
                let is_escaped = markdown[shown_to.min(range.start)..range.start].ends_with('\\')
                    && !markdown[range.clone()].starts_with('|');
                shown_to = range.end;
                push_text(&mut events, &markdown[range.start - usize::from(is_escaped)..range.end]);
            }
            Event::HardBreak if markdown[range.clone()].starts_with('\\') => {
                events.extend([Event::Text("\\".into()), event]);
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough) if !is_emphasis(markdown, &range) => {
                let width = delimiter_width(markdown, &range, matches!(event, Event::Start(Tag::Emphasis)));
                events.push(text(range.start..range.start + width));
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough) if !is_emphasis(markdown, &range) => {
                let width = delimiter_width(markdown, &range, event == Event::End(TagEnd::Emphasis));
                events.push(text(range.end - width..range.end));
            }
            // As in `handlers[name](event)`.
            Event::Start(Tag::Link { .. }) if follows_a_word(markdown, &range) => {
                parsed.find(|(event, _)| *event == Event::End(TagEnd::Link));
                events.push(text(range));
            }
            event => events.push(event),
        }
    }
    definitions.sort_by_key(|span| span.start);
    for span in definitions {
        events.extend([Event::Start(Tag::Paragraph), text(span), Event::End(TagEnd::Paragraph)]);
    }
    with_cjk_bold(events)
}

/// The lines of `markdown` without their markup.
pub fn plain_lines(markdown: &str) -> Vec<String> {
    let mut plain = String::new();
    for event in events(markdown) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => plain += &text,
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image) => {}
            Event::End(TagEnd::TableCell) => plain.push(' '),
            Event::End(_) | Event::SoftBreak | Event::HardBreak | Event::Start(Tag::List(_) | Tag::CodeBlock(_)) => {
                plain.push('\n');
            }
            _ => {}
        }
    }
    plain.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

/// Whether `text` starts with `start`, markup aside, and a word does not go on there.
pub(crate) fn starts_with(text: &str, start: &str) -> bool {
    let text = text.trim_start();
    let first = text.lines().next().unwrap_or_default();
    // A heading is a title that someone chose.
    let needs_parsing = !first.starts_with('#') && (first.starts_with("```") || first.contains(['[', '_', '~', '<']));
    let opening = || plain_lines(&String::from_iter(text.split_inclusive('\n').take(2))).join(" ");
    starts_with_letters(text, start) || (needs_parsing && starts_with_letters(&opening(), start))
}

fn starts_with_letters(text: &str, start: &str) -> bool {
    let is_mark = |c: &char| matches!(c, '*' | '`');
    let marker = |c: char| c.is_whitespace() || "-+*>".contains(c);
    let mut rest = text.trim_start_matches(marker).chars().filter(|c| !is_mark(c));
    start.trim_start_matches(marker).chars().filter(|c| !is_mark(c)).all(|c| rest.next() == Some(c))
        && !rest.next().is_some_and(|next| next.is_ascii_alphanumeric())
}

fn push_text<'a>(events: &mut Vec<Event<'a>>, text: &'a str) {
    match events.last_mut() {
        Some(Event::Text(before)) => {
            let joined = std::mem::replace(before, "".into()).into_string() + text;
            *before = joined.into();
        }
        _ => events.push(Event::Text(text.into())),
    }
}

fn follows_a_word(markdown: &str, range: &Range<usize>) -> bool {
    markdown[..range.start].ends_with(|c: char| c.is_ascii_alphanumeric() || "/\\.])".contains(c))
}

fn is_emphasis(markdown: &str, range: &Range<usize>) -> bool {
    let (whole, after) = (&markdown[range.clone()], &markdown[range.end..]);
    let inner = whole.trim_matches(['*', '_', '~']);
    let goes_on = |rest: &str| rest.starts_with(|c: char| c.is_ascii_alphanumeric());
    let is_name = whole.starts_with('_') && !inner.contains(char::is_whitespace);
    let is_approximately = whole.starts_with('~') && !whole.starts_with("~~");
    let is_quoted =
        ['"', '\''].iter().any(|&quote| markdown[..range.start].ends_with(quote) && inner.starts_with(quote));
    let is_code = inner.starts_with(['.', '/', '\\', ',', ';', ')', ']']) || inner.ends_with(['/', '\\', '(', '[']);
    let is_in_word =
        follows_a_word(markdown, range) || goes_on(after) || after.strip_prefix(['.', '/']).is_some_and(goes_on);
    !(is_name || is_approximately || is_code || is_quoted || is_in_word)
}

fn delimiter_width(markdown: &str, range: &Range<usize>, is_single: bool) -> usize {
    let whole = &markdown[range.clone()];
    if is_single || (whole.starts_with('~') && !whole.starts_with("~~")) { 1 } else { 2 }
}

/// CommonMark wants a space after `**结论：**`, which Chinese and Japanese do not write.
fn with_cjk_bold(events: Vec<Event<'_>>) -> Vec<Event<'_>> {
    let is_wide = |c: char| matches!(c, '\u{3000}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{ff00}'..='\u{ffef}');
    let owned = |text: &str| Event::Text(CowStr::from(text.to_owned()));
    let (mut all, mut is_in_code) = (Vec::new(), false);
    for event in events {
        is_in_code ^= matches!(event, Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock));
        match &event {
            Event::Text(text) if !is_in_code && text.contains("**") => {
                let mut rest = &**text;
                while let Some((before, (bold, after))) =
                    rest.split_once("**").and_then(|(before, more)| Some((before, more.split_once("**")?)))
                    && bold.contains(is_wide)
                    && bold.trim() == bold
                    && !bold.starts_with(['/', '.'])
                {
                    all.extend([owned(before), Event::Start(Tag::Strong), owned(bold), Event::End(TagEnd::Strong)]);
                    rest = after;
                }
                all.push(owned(rest));
            }
            _ => all.push(event),
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_only_looks_like_markup_stays() {
        for text in [
            "rm build/*.o src/*.o",
            "edit __init__.py and __main__",
            r"C:\Users\me\.cache and \\server\share\_x",
            "match **/*.rs and **/*.ts",
            "SELECT *, count(*) FROM t",
            r#"allow "*" and deny "*""#,
            "a*b*c is 2**8 or 2**9",
            "handlers[name](event) &amp; ~5 to ~6, or ~a~",
            "[build]: target/debug",
            r"make \",
        ] {
            assert_eq!(plain_lines(text), [text]);
        }
        assert_eq!(plain_lines("make \\\nall"), ["make \\", "all"]);
    }

    #[test]
    fn a_text_starts_with_its_first_line_less_the_markup() {
        assert!(starts_with("See [the runbook](x.md) first", "See the runbook") && starts_with("```sh\nls\n```", "ls"));
        assert!(starts_with("- **See** `it`", "See it") && !starts_with("Seed", "See") && !starts_with("# a_b", "a_b"));
    }

    #[test]
    fn markup_goes() {
        let text = "# A\n\n- **Bold**, *thin*, _two words_, ~~gone~~ and `code`.\n- **结论：**选用[它](x.md)\n\n```sh\nls *\n```";
        assert_eq!(plain_lines(text), ["A", "Bold, thin, two words, gone and code.", "结论：选用它", "ls *"]);
    }
}
