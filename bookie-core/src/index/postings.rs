//! For each term, the documents that hold it and how often, while a segment is built or merged.

/// Sorted terms and their postings. A posting is two varints: the gap to the last document, and a count.
#[derive(Default)]
pub(super) struct TermTable {
    terms: String,
    ends: Vec<End>,
    pub postings: Vec<u8>,
}

/// Where a term ends, in `terms` and in `postings`.
#[derive(Clone, Copy, Default)]
struct End {
    text: usize,
    postings: usize,
    /// With this, lists are joined without being decoded.
    last_doc: u32,
}

impl TermTable {
    fn row(&self, index: usize) -> (&str, Postings<'_>) {
        let (start, end) = (index.checked_sub(1).map(|before| self.ends[before]).unwrap_or_default(), self.ends[index]);
        (&self.terms[start.text..end.text], Postings::new(&self.postings[start.postings..end.postings]))
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = (&str, Postings<'_>)> {
        (0..self.ends.len()).map(|index| self.row(index))
    }

    /// Gives `term` the postings that were added since the term before, if there are any.
    pub(super) fn end_term(&mut self, term: &str, last_doc: u32) {
        if self.postings.len() > self.ends.last().map_or(0, |end| end.postings) {
            self.terms.push_str(term);
            self.ends.push(End { text: self.terms.len(), postings: self.postings.len(), last_doc });
        }
    }

    /// `postings` are documents in rising order, with their counts.
    pub(super) fn push(&mut self, term: &str, postings: impl Iterator<Item = (u32, u32)>) {
        let mut last_doc = 0;
        for (doc, count) in postings {
            let gap = doc - std::mem::replace(&mut last_doc, doc);
            posting_bytes(gap, count, |bytes| self.postings.extend_from_slice(bytes));
        }
        self.end_term(term, last_doc);
    }

    /// Joins tables. Each comes with the new number of its first document, which is past those of the table before.
    pub(super) fn merge(parts: &[(&Self, u32)]) -> Self {
        let mut merged = Self::default();
        merged.postings.reserve(parts.iter().map(|(table, _)| table.postings.len() + 2 * table.ends.len()).sum());
        let mut cursors = vec![0; parts.len()];
        let head = |part: usize, cursor: usize| (cursor < parts[part].0.ends.len()).then(|| parts[part].0.row(cursor));
        while let Some(term) =
            cursors.iter().enumerate().filter_map(|(part, &cursor)| Some(head(part, cursor)?.0)).min()
        {
            let mut last_doc = 0;
            for (part, cursor) in cursors.iter_mut().enumerate() {
                let Some((_, mut postings)) = head(part, *cursor).filter(|row| row.0 == term) else { continue };
                let (table, first_doc) = parts[part];
                if let Some((doc, count)) = postings.next() {
                    posting_bytes(first_doc + doc - last_doc, count, |bytes| merged.postings.extend_from_slice(bytes));
                    merged.postings.extend_from_slice(postings.bytes);
                    last_doc = first_doc + table.ends[*cursor].last_doc;
                }
                *cursor += 1;
            }
            merged.end_term(term, last_doc);
        }
        merged
    }
}

pub(super) struct Postings<'a> {
    pub bytes: &'a [u8],
    doc: u32,
}

impl<'a> Postings<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, doc: 0 }
    }

    /// No fewer than there are.
    pub(super) fn most(&self) -> usize {
        self.bytes.len() / 2
    }

    #[inline]
    fn varint(&mut self) -> Option<u32> {
        let (mut value, mut shift) = (0u32, 0);
        loop {
            let (&byte, rest) = self.bytes.split_first()?;
            self.bytes = rest;
            value |= u32::from(byte & 0x7f).checked_shl(shift)?;
            if byte < 0x80 {
                return Some(value);
            }
            shift += 7;
        }
    }
}

impl Iterator for Postings<'_> {
    /// The document's number within its table, and the count.
    type Item = (u32, u32);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if let [gap @ ..0x80, count @ ..0x80, ref rest @ ..] = *self.bytes {
            (self.bytes, self.doc) = (rest, self.doc.checked_add(gap.into())?);
            return Some((self.doc, count.into()));
        }
        self.doc = self.doc.checked_add(self.varint()?)?;
        Some((self.doc, self.varint()?))
    }
}

/// Hands the bytes of one posting to `out`.
#[inline]
pub(super) fn posting_bytes(gap: u32, count: u32, mut out: impl FnMut(&[u8])) {
    // Lengths that the compiler knows make the copy a single store.
    match (gap, count) {
        (..0x80, ..0x80) => out(&[gap as u8, count as u8]),
        (..0x4000, ..0x80) => out(&[gap as u8 | 0x80, (gap >> 7) as u8, count as u8]),
        _ => {
            for mut value in [gap, count] {
                while value >= 0x80 {
                    out(&[value as u8 | 0x80]);
                    value >>= 7;
                }
                out(&[value as u8]);
            }
        }
    }
}
