//! A refusal that names a parameter. The name is the only part that is not fixed, and it has no room for a sentence.

use std::fmt;

use crate::format::secrets;

const OPENING: &str = "invalid: the arguments were refused, and nothing was done: `";
const MAX_NAME_BYTES: usize = 40;
const MAX_PART_BYTES: usize = 24;

macro_rules! faults {
    ($($variant:ident = $text:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Fault {
            $($variant,)+
        }

        const FAULT_TEXTS: &[&str] = &[$($text),+];
    };
}

faults! {
    Missing = "is missing.",
    Unknown = "is not a parameter of this tool.",
    NotText = "must be a string.",
    NotCount = "must be a whole number, from 1 up.",
    NotBoolean = "must be true or false.",
    NotList = "must be a list.",
    NotObject = "must be an object.",
    NotListed = "must be one of the values in the tool's schema.",
    TooLong = "is too long.",
    Malformed = "does not have the form that the tool describes.",
}

/// Holds its name inline, so that a refusal stays `Copy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BadParameter {
    name: [u8; MAX_NAME_BYTES],
    fault: Fault,
}

impl BadParameter {
    /// `None` unless `name` is a short identifier, or a few with dots between them.
    pub(crate) fn new(name: &str, fault: Fault) -> Option<Self> {
        is_plain(name).then(|| {
            let mut padded = [b' '; MAX_NAME_BYTES];
            padded[..name.len()].copy_from_slice(name.as_bytes());
            Self { name: padded, fault }
        })
    }

    pub(super) fn is_text(text: &str) -> bool {
        let parts = text.strip_prefix(OPENING).and_then(|rest| rest.split_once("` "));
        parts.is_some_and(|(name, fault)| is_plain(name) && FAULT_TEXTS.contains(&fault))
    }
}

impl fmt::Display for BadParameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = String::from_utf8_lossy(self.name.trim_ascii_end());
        write!(f, "{OPENING}{name}` {}", FAULT_TEXTS[self.fault as usize])
    }
}

fn is_plain(name: &str) -> bool {
    let is_identifier = |part: &str| {
        part.len() <= MAX_PART_BYTES
            && part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    name.len() <= MAX_NAME_BYTES && name.split('.').all(is_identifier) && secrets::mask(name) == name
}
