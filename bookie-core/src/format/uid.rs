//! UIDs: three capitals, a dash and a ULID.

use std::fmt;
use std::ops::RangeInclusive;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ulid::Ulid;

use super::digest::Digest;
use super::record::RecordType;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Uid {
    prefix: [u8; 3],
    #[serde(with = "serde_bytes")]
    ulid: [u8; 16],
}

impl Uid {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (prefix, ulid) = text.split_once('-')?;
        let prefix: [u8; 3] = prefix.as_bytes().try_into().ok()?;
        // The `ulid` crate also takes lower case, and wraps a first digit above 7.
        let canonical = prefix.iter().all(u8::is_ascii_uppercase)
            && ulid.starts_with(|first| ('0'..='7').contains(&first))
            && !ulid.bytes().any(|byte| byte.is_ascii_lowercase());
        canonical.then_some(Self { prefix, ulid: Ulid::from_string(ulid).ok()?.to_bytes() })
    }

    pub(crate) fn random(prefix: [u8; 3], now: Timestamp) -> Self {
        Self::timed(prefix, now, Ulid::generate().random())
    }

    pub(crate) fn timed(prefix: [u8; 3], now: Timestamp, entropy: u128) -> Self {
        Self { prefix, ulid: Ulid::from_parts(now.as_millisecond().max(0) as u64, entropy).to_bytes() }
    }

    /// The same digest always gives the same UID, which is what makes a retried save harmless.
    pub(crate) fn derived(prefix: [u8; 3], digest: Digest) -> Self {
        Self { prefix, ulid: std::array::from_fn(|at| digest.0[at]) }
    }

    pub(crate) fn with_prefix(self, prefix: [u8; 3]) -> Self {
        Self { prefix, ..self }
    }

    /// A number that is the same on every machine, and evenly spread even for UIDs that count up.
    pub(crate) fn spread(self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.ulid)
    }

    /// A hash to find it by.
    pub(crate) fn key(self) -> u64 {
        xxhash_rust::xxh3::xxh3_64_with_seed(&self.ulid, xxhash_rust::xxh3::xxh3_64(&self.prefix))
    }

    pub(crate) fn prefix(&self) -> [u8; 3] {
        self.prefix
    }

    /// The UID of the note by which a memory remembers that it has forgotten this record of a team's.
    pub(crate) fn stand_in(self) -> Self {
        Self { prefix: RecordType::Activity.uid_prefix(), ..self.scrambled() }
    }

    /// Each UID that this one could be the [`stand_in`](Self::stand_in) of.
    pub(crate) fn stood_for(self) -> impl Iterator<Item = Self> {
        let kinds = RecordType::NAMES.into_iter().filter_map(|name| name.parse::<RecordType>().ok());
        kinds.map(move |kind| self.with_prefix(kind.uid_prefix()).scrambled())
    }

    /// Its own inverse. The prefix goes in, because vaults written by hand number each type from 1.
    fn scrambled(self) -> Self {
        Self { ulid: std::array::from_fn(|at| self.ulid[at] ^ self.prefix[at % 3]), ..self }
    }
}

/// The start of a UID or of its ULID, in either case.
#[derive(Clone, Debug)]
pub(crate) struct UidStart {
    text: String,
    prefix: Option<[u8; 3]>,
    ulids: RangeInclusive<[u8; 16]>,
}

impl UidStart {
    const MIN_CHARS: usize = 6;

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = Some(text).filter(|text| (Self::MIN_CHARS..=30).contains(&text.len()))?.to_ascii_uppercase();
        let (prefix, start) = text.split_once('-').map_or((None, &*text), |(prefix, start)| (Some(prefix), start));
        let padded = |fill: &str| {
            let rest = fill.repeat(ulid::ULID_LEN.checked_sub(start.len())?);
            Uid::parse(&format!("{}-{start}{rest}", prefix.unwrap_or("ACT")))
        };
        let (first, last) = (padded("0")?, padded("Z")?);
        Some(Self { prefix: prefix.map(|_| first.prefix), ulids: first.ulid..=last.ulid, text })
    }

    pub(crate) fn starts(&self, uid: Uid) -> bool {
        self.ulids.contains(&uid.ulid) && self.prefix.is_none_or(|prefix| prefix == uid.prefix)
    }
}

impl fmt::Display for UidStart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Display for Uid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.prefix.escape_ascii(), Ulid::from_bytes(self.ulid))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_canonical_spelling_parses() {
        let text = "ACT-7ZZZZZZZZZZZZZZZZZZZZZZZZZ";
        assert_eq!(Uid::parse(text).unwrap().to_string(), text);
        let zeros = "0".repeat(25);
        for bad in ["ACT-8#", "ACT-#a", "ACT-#I", "ACT-#L", "ACT-#O", "ACT-#U", "ACT-#", "act-0#", "ACTS-0#", "ACT0#"] {
            assert_eq!(Uid::parse(&bad.replace('#', &zeros)), None, "{bad}");
        }
    }
}
