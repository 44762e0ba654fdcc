//! Lines written while the audit has each record parsed, so that most of an export reads its source once.
//!
//! Which records are private is known only after the audit. A line that may name one is not used.

use std::io;
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;

use super::lines::{LineFormat, LineWriter};
use super::output_failed;
use super::spool::{Span, Spool};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::store::parallel;
use crate::vault::validate::facts::{Facts, SoundRecord};

#[derive(Clone, Copy)]
struct EarlyLine {
    /// The line, followed by the paths that its body links to.
    with_links: Span,
    length: usize,
}

type Written = Vec<(Arc<str>, EarlyLine)>;

pub(super) struct EarlyLines<'a> {
    format: &'a LineFormat,
    max_bytes: u64,
    written: Mutex<io::Result<(Spool, Written)>>,
}

impl<'a> EarlyLines<'a> {
    pub(super) fn new(format: &'a LineFormat, max_bytes: u64) -> io::Result<Self> {
        Ok(Self { format, max_bytes, written: Mutex::new(Ok((Spool::new()?, Vec::new()))) })
    }

    /// Excluded, unclassified and secret-bearing records are not written even here.
    pub(super) fn add(&self, SoundRecord { facts, concept, links, manifest }: SoundRecord) {
        if self.format.own_refusal(facts, &concept, manifest).is_some() {
            return;
        }
        let mut line = self.format.line(facts, concept);
        let length = line.len();
        line.extend_from_slice(links.join("\n").as_bytes());
        let mut written = self.written.lock();
        if let Ok((spool, early_lines)) = &mut *written
            && spool.length <= self.max_bytes
        {
            match spool.append(&line) {
                Ok(with_links) => early_lines.push((Arc::clone(&facts.path), EarlyLine { with_links, length })),
                Err(cause) => *written = Err(cause),
            }
        }
    }

    /// For each of `records`, where its line is, unless `writer` must make it again.
    pub(super) fn finish(
        self,
        records: &[&Facts],
        writer: &LineWriter,
        cancel: &CancelToken,
    ) -> Result<(Spool, Vec<Option<Span>>)> {
        let (spool, written) = self.written.into_inner().map_err(output_failed)?;
        let by_path = HashMap::from_iter(written);
        let shares = parallel::in_shares(records, |share| {
            let mut line = Vec::new();
            let usable = share.iter().map(|record| {
                cancel.check()?;
                let Some(early) = by_path.get(&record.path).filter(|_| !writer.changes(record)) else {
                    return Ok(None);
                };
                line.clear();
                spool.read(early.with_links, &mut line).map_err(output_failed)?;
                Ok((!writer.may_mention_private(&line)).then(|| early.with_links.cut_to(early.length)))
            });
            usable.collect::<Result<Vec<_>>>()
        });
        let spans = shares.into_iter().collect::<Result<Vec<_>>>()?.concat();
        Ok((spool, spans))
    }
}
