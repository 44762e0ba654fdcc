//! Causes of a syntax error that an editor does not show. They only word a refusal, and never change how text is read.

/// What is invisibly wrong on the line of `text` that has the byte `at`, or on the one before, where a parser's trouble
/// often starts.
pub(crate) fn near(text: &str, at: usize) -> Option<&'static str> {
    let (before, after) = text.split_at(text.floor_char_boundary(at));
    let near = || before.rsplit('\n').take(2).chain(after.split('\n').take(1));
    if near().any(|line| line.contains('\0')) {
        Some("It has NUL bytes, as UTF-16 does; save it again as UTF-8.")
    } else if near().any(|line| line.contains('\u{a0}')) {
        Some("A no-break space is on this line or the one before; it does not count as a space.")
    } else {
        None
    }
}
