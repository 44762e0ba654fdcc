//! A value parsed from one file, parsed again only when the file's bytes change.

use super::root::{ReadFailure, Root};
use crate::format::digest::Digest;

pub(crate) struct Tracked<T>(Option<Seen<T>>);

struct Seen<T> {
    settled_stamp: Option<u64>,
    hash: Digest,
    value: T,
}

impl<T> Default for Tracked<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone> Tracked<T> {
    pub(crate) fn get(
        &mut self,
        root: &Root,
        file: &str,
        max_bytes: usize,
        parse: impl FnOnce(Vec<u8>, Digest) -> T,
    ) -> Result<T, ReadFailure> {
        if let Some(seen) = &self.0
            && seen.settled_stamp == Some(root.stat(file)?.stamp)
        {
            return Ok(seen.value.clone());
        }
        let contents = root.read(file, max_bytes)?;
        let hash = Digest::of(&contents.bytes);
        let value = self
            .0
            .take()
            .filter(|seen| seen.hash == hash)
            .map_or_else(|| parse(contents.bytes, hash), |seen| seen.value);
        self.0 =
            Some(Seen { settled_stamp: contents.is_settled.then_some(contents.stamp), hash, value: value.clone() });
        Ok(value)
    }
}
