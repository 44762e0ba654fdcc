//! Lines written while the audit has each record parsed, so that most of an export reads its source once.
//!
//! Which records are private is known only after the audit. A line that may name one is not used.

use std::io;

use foldhash::HashMap;
use parking_lot::Mutex;

use super::lines::LineFormat;
use super::spool::{Span, Spool};
use crate::vault::validate::facts::SoundRecord;

pub(super) struct EarlyLine {
    pub span: Span,
    /// The paths that its body links to.
    pub links: Vec<String>,
}

type ByPath = HashMap<String, EarlyLine>;

pub(super) struct EarlyLines<'a> {
    format: &'a LineFormat,
    max_bytes: u64,
    written: Mutex<io::Result<(Spool, ByPath)>>,
}

impl<'a> EarlyLines<'a> {
    pub(super) fn new(format: &'a LineFormat, max_bytes: u64) -> io::Result<Self> {
        Ok(Self { format, max_bytes, written: Mutex::new(Ok((Spool::new()?, ByPath::default()))) })
    }

    /// Excluded, unclassified and secret-bearing records are not written even here.
    pub(super) fn add(&self, SoundRecord { facts, concept, links, manifest }: SoundRecord) {
        if self.format.own_refusal(facts, &concept, manifest).is_some() {
            return;
        }
        let line = self.format.line(facts, concept);
        let mut written = self.written.lock();
        if let Ok((spool, early_lines)) = &mut *written
            && spool.length <= self.max_bytes
        {
            match spool.append(&line) {
                Ok(span) => drop(early_lines.insert(facts.path.clone(), EarlyLine { span, links })),
                Err(cause) => *written = Err(cause),
            }
        }
    }

    pub(super) fn finish(self) -> io::Result<(Spool, ByPath)> {
        self.written.into_inner()
    }
}
