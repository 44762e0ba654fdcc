//! Sorts fenced code into a few kinds of token. The style sheet has their colours, for light and for dark.

use std::sync::LazyLock;

use two_face::re_exports::syntect::easy::ScopeRegionIterator;
use two_face::re_exports::syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use super::markdown::Node;

/// Grammars backtrack, so what is past these limits stays plain.
const MAX_BYTES_A_NOTE: usize = 32 << 10;
const MAX_LINE_BYTES: usize = 1_000;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);
static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    let classes = [
        ("comment", "comment"),
        ("string regexp", "string"),
        ("entity.name.tag markup.inserted", "tag"),
        ("markup.deleted keyword storage", "keyword"),
        ("constant support.constant variable.language entity.other.attribute-name", "constant"),
        ("entity.name.function support.function support.macro variable.function", "function"),
        ("entity.name support.type support.class", "type"),
    ];
    let each = classes.into_iter().flat_map(|(scopes, class)| scopes.split(' ').map(move |scope| (scope, class)));
    each.filter_map(|(scope, class)| Some((Scope::new(scope).ok()?, class))).collect()
});

/// For the code of one note.
#[derive(Default)]
pub(super) struct Highlighter {
    bytes: usize,
}

impl Highlighter {
    /// `None` for a language that is not known.
    pub(super) fn highlight(&mut self, code: &str, language: &str) -> Option<Vec<Node>> {
        self.bytes += code.len();
        if language.is_empty() || self.bytes > MAX_BYTES_A_NOTE || code.lines().any(|line| line.len() > MAX_LINE_BYTES)
        {
            return None;
        }
        let mut parser = ParseState::new(SYNTAXES.find_syntax_by_token(language)?);
        let (mut scopes, mut nodes) = (ScopeStack::new(), Vec::new());
        for line in code.split_inclusive('\n') {
            for (text, change) in ScopeRegionIterator::new(&parser.parse_line(line, &SYNTAXES).ok()?, line) {
                scopes.apply(change).ok()?;
                let class_of = |scope: &Scope| CLASSES.iter().find(|(kind, _)| kind.is_prefix_of(*scope));
                match scopes.as_slice().iter().rev().find_map(class_of) {
                    _ if text.is_empty() => {}
                    Some((_, class)) => nodes.push(Node::styled(class, text)),
                    None => nodes.push(Node::Text(text.to_owned())),
                }
            }
        }
        Some(nodes)
    }
}
