//! An unnamed temporary file of lines, written in one order and read in another.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use crate::store::platform;

const BUFFER_BYTES: usize = 256 << 10;

/// Where a line is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    start: u64,
    length: usize,
}

impl Span {
    pub(super) fn cut_to(self, length: usize) -> Self {
        Self { length, ..self }
    }
}

#[derive(Debug)]
pub(super) struct Spool {
    file: File,
    unwritten: Vec<u8>,
    pub length: u64,
}

impl Spool {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile()?, unwritten: Vec::new(), length: 0 })
    }

    pub(super) fn append(&mut self, line: &[u8]) -> io::Result<Span> {
        let span = Span { start: self.length, length: line.len() };
        self.unwritten.extend_from_slice(line);
        self.length += line.len() as u64;
        if self.unwritten.len() >= BUFFER_BYTES {
            self.flush()?;
        }
        Ok(span)
    }

    /// Appends the line at `span` to `out`.
    pub(super) fn read(&self, span: Span, out: &mut Vec<u8>) -> io::Result<()> {
        if let Some(at) = span.start.checked_sub(self.written()) {
            out.extend_from_slice(&self.unwritten[at as usize..][..span.length]);
            return Ok(());
        }
        let start = out.len();
        out.resize(start + span.length, 0);
        platform::read_at(&self.file, &mut out[start..], span.start)
    }

    fn written(&self) -> u64 {
        self.length - self.unwritten.len() as u64
    }

    /// After a failure the same bytes go to the same place again.
    fn flush(&mut self) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.written()))?;
        self.file.write_all(&self.unwritten)?;
        self.unwritten.clear();
        Ok(())
    }
}
