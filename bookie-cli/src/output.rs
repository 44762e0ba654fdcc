//! The only place that prints, so that nothing reaches the terminal unescaped.

use std::io::{self, IsTerminal, Write};

use bookie_core::{Diagnostic, Error, ErrorCode, Export, Result, wire};
use serde::Serialize;

use crate::failure::Outcome;
use crate::terminal;

pub(crate) struct Output {
    pub json: bool,
}

impl Output {
    /// Prints a result as JSON, or as the text that `readable` makes of it.
    pub(crate) fn result<T: Serialize>(&self, result: &T, readable: impl FnOnce(&T) -> String) -> Outcome {
        Ok(if self.json { self.json_line(result) } else { print(&terminal::text(&readable(result))) }?)
    }

    pub(crate) fn json_line(&self, value: &impl Serialize) -> Result<()> {
        print(&terminal::json(&wire::encode(value)?))
    }

    /// A remark for a person, kept out of standard output. A JSON result carries the same facts in its fields.
    pub(crate) fn remark(&self, text: &str) {
        if !self.json {
            tell(text);
        }
    }

    pub(crate) fn warn<'a>(&self, warnings: impl IntoIterator<Item = &'a String>) {
        warnings.into_iter().for_each(|warning| self.remark(&format!("warning: {}", terminal::one_line(warning))));
    }

    pub(crate) fn warnings(&self, diagnostics: &[Diagnostic]) {
        for finding in diagnostics {
            self.remark(&format!("warning: {finding} {}", finding.remediation));
        }
    }
}

/// A finding on two lines: the place and the cause, then the fix.
pub(crate) fn finding(finding: &Diagnostic) -> String {
    let Diagnostic { file, severity, code, message, remediation, .. } = finding;
    let place = finding.range.map(|range| format!(":{}:{}", range.start.line, range.start.column)).unwrap_or_default();
    let cause = terminal::one_line(&format!("{message} {}", finding.detail.as_deref().unwrap_or_default()));
    format!("{file}{place}: {severity}: {code} {cause}\n  fix: {remediation}")
}

/// `file:line`, as editors read it.
pub(crate) fn place(file: &str, line: Option<usize>) -> String {
    terminal::one_line(file) + &line.map(|line| format!(":{line}")).unwrap_or_default()
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A file or a pipe gets the exact bytes. A terminal gets the same values with more characters escaped.
pub(crate) fn print_export(export: &mut Export) -> Result<()> {
    let is_terminal = io::stdout().is_terminal();
    while let Some(lines) = export.next_chunk()? {
        print(&if is_terminal { terminal::json(&lines) } else { lines })?;
    }
    Ok(())
}

/// Overwrites the current line of standard error, and leaves the cursor at its start.
pub(crate) fn status(text: &str) {
    let _ = write!(io::stderr(), "\r{:40}\r", terminal::text(text));
}

/// Writes a question to standard error, and stays on its line.
pub(crate) fn ask(question: &str) {
    let _ = write!(io::stderr(), "{}", terminal::text(question));
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub(crate) fn tell(text: &str) {
    let _ = writeln!(io::stderr(), "{}", terminal::text(text));
}

fn print(text: &str) -> Result<()> {
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    match write!(io::stdout(), "{text}{end}") {
        // A reader such as `head` may stop early.
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorCode::Io, format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}
