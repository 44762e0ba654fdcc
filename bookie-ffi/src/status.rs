//! The status that every fallible function returns.

use bookie_core::ErrorCode;

/// How a call ended. The error's `code` is more exact. Treat a value not listed here as a failure.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BookieStatus {
    /// Success.
    Ok = 0,
    /// The call itself is wrong: `invalid-input`, `too-large`, `secret-detected` or `closed`.
    Invalid = 1,
    /// `not-found`.
    NotFound = 2,
    /// Another writer was in the way: `locked` or `conflict`.
    Conflict = 3,
    /// `denied`.
    Denied = 4,
    /// `cancelled`.
    Cancelled = 5,
    /// The files or the system are at fault: `io`, `invalid-vault`, `invalid-state` or `ambiguous`.
    Failed = 6,
    /// A bug in Bookie: `internal`.
    Internal = 7,
}

impl From<ErrorCode> for BookieStatus {
    fn from(code: ErrorCode) -> Self {
        use ErrorCode::*;
        match code {
            InvalidInput | TooLarge | SecretDetected | Closed => Self::Invalid,
            NotFound => Self::NotFound,
            Locked | Conflict => Self::Conflict,
            Denied => Self::Denied,
            Cancelled => Self::Cancelled,
            Internal => Self::Internal,
            _ => Self::Failed,
        }
    }
}
