//! The cancel token.

use bookie_core::CancelToken;

use crate::boundary::{free, inspect};

/// Stops the calls that it was passed to.
pub struct BookieCancelToken(pub(crate) CancelToken);

/// Makes a token. Release it with `bookie_cancel_token_free`.
#[unsafe(no_mangle)]
pub extern "C" fn bookie_cancel_token_new() -> *mut BookieCancelToken {
    Box::into_raw(Box::new(BookieCancelToken(CancelToken::new())))
}

/// Triggers the token for good, from any thread. A write that has begun to publish still finishes and succeeds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_cancel_token_cancel(cancel: *const BookieCancelToken) {
    // SAFETY: the header's contract.
    unsafe { inspect(cancel, std::ptr::null_mut(), |token| token.0.cancel()) };
}

/// Releases a token.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_cancel_token_free(cancel: *mut BookieCancelToken) {
    // SAFETY: the header's contract.
    unsafe { free(cancel) }
}
