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
    pub(super) fn read(&mut self, span: Span, out: &mut Vec<u8>) -> io::Result<()> {
        self.flush()?;
        let start = out.len();
        out.resize(start + span.length, 0);
        platform::read_at(&self.file, &mut out[start..], span.start)
    }

    /// After a failure the same bytes go to the same place again.
    fn flush(&mut self) -> io::Result<()> {
        if !self.unwritten.is_empty() {
            self.file.seek(SeekFrom::Start(self.length - self.unwritten.len() as u64))?;
            self.file.write_all(&self.unwritten)?;
            self.unwritten.clear();
        }
        Ok(())
    }
}
