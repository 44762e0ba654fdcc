//! The functions of [`Session`] that are not generated.

use std::ffi::c_char;

use bookie_core::{CancelToken, Session, wire};

use crate::boundary::{Handle, bytes, disclose, free, inspect, open_from, required, run};
use crate::{BookieCancelToken, BookieMemory, BookieStatus, BookieVault, lenient};

/// One model's guarded access. It may outlive its memory's or vault's handle.
pub struct BookieSession(Session);

impl Handle for BookieSession {
    type Core = Session;

    fn core(&self, cancel: &CancelToken) -> Session {
        self.0.with_cancel(cancel)
    }
}

/// Grants one model this memory, from `SessionOptions`. `*session` is NULL on failure; release it with
/// `bookie_session_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_session(
    memory: *const BookieMemory,
    options: *const c_char,
    cancel: *const BookieCancelToken,
    session: *mut *mut BookieSession,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe {
        open_from(memory, options, cancel, session, out, |memory, options| memory.session(options).map(BookieSession))
    }
}

/// Grants one model one Project, from `SessionOptions`. `*session` is NULL on failure; release it with
/// `bookie_session_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_session(
    vault: *const BookieVault,
    options: *const c_char,
    cancel: *const BookieCancelToken,
    session: *mut *mut BookieSession,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe {
        open_from(vault, options, cancel, session, out, |vault, options| vault.session(options).map(BookieSession))
    }
}

/// Releases the handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_free(session: *mut BookieSession) {
    // SAFETY: the header's contract.
    unsafe { free(session) }
}

/// Guidance for the system prompt, as a JSON string. It holds no memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_instructions(
    session: *const BookieSession,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { inspect(session, out, |session| session.0.instructions()) }
}

/// The tools to offer, as an array of `Tool`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_tools(session: *const BookieSession, out: *mut *mut c_char) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { inspect(session, out, |session| session.0.tools()) }
}

/// The session as its owner sees it, as a `SessionStatus`. Not for a model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_status(session: *const BookieSession, out: *mut *mut c_char) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { inspect(session, out, |session| session.0.status()) }
}

/// Runs the tool `name`, which is plain text, and gives a `ToolOutput`. Pass the name and the arguments as the model sent
/// them: if either is malformed, the output is a refusal. NULL `arguments` are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_call(
    session: *const BookieSession,
    name: *const c_char,
    arguments: *const c_char,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe {
        disclose(session, destination, cancel, out, |session, to| {
            Ok(session.call(&String::from_utf8_lossy(bytes(name)), lenient::arguments(bytes(arguments)), to))
        })
    }
}

/// Answers a pending step, once. `ResumeRequest` in, `ToolOutput` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_resume(
    session: *const BookieSession,
    answer: *const c_char,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe {
        disclose(session, destination, cancel, out, |session, to| {
            Ok(session.resume(lenient::answer(required("answer", answer)?)?, to))
        })
    }
}

/// Says which earlier tool results may be sent again. `ReplayRequest` in, `Replay` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_replay(
    session: *const BookieSession,
    request: *const c_char,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe {
        disclose(session, destination, cancel, out, |session, to| {
            Ok(session.replay(lenient::replay(required("request", request)?)?, to))
        })
    }
}

/// Ends both permissions for good, from any thread. A call that is under way gives no text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_revoke(session: *const BookieSession) {
    // SAFETY: the header's contract.
    unsafe { inspect(session, std::ptr::null_mut(), |session| session.0.revoke()) };
}

/// Ends one permission for good, from any thread. `permission` is the plain text `disclosure` or `capture`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_revoke_only(
    session: *const BookieSession,
    permission: *const c_char,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe {
        run(session, std::ptr::null(), out, |session| {
            session.revoke_only(wire::permission(&String::from_utf8_lossy(bytes(permission)))?);
            Ok(())
        })
    }
}
