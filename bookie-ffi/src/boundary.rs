//! Where pointers become Rust values, and where NULL, bad text, errors and panics become a status.
//!
//! Every function here requires that each pointer is NULL or valid for the call.

use std::ffi::{CStr, CString, c_char};
use std::ptr::null_mut;

use bookie_core::{CancelToken, Destination, Error, ErrorCode, Result, wire};
use serde::{Serialize, de::DeserializeOwned};

use crate::{BookieCancelToken, BookieStatus, lenient};

/// An opaque C type that owns one core object.
pub(crate) trait Handle {
    type Core: wire::Operations;

    fn core(&self, cancel: &CancelToken) -> Self::Core;
}

/// Runs an operation of the table. An input is `None` when the function has no such parameter.
pub(crate) unsafe fn operate<H: Handle>(
    handle: *const H,
    name: &str,
    request: Option<*const c_char>,
    destination: Option<*const c_char>,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the module's contract.
    unsafe {
        guard_json(out, || {
            let core = core(handle, cancel)?;
            let request = request.map_or(Ok(""), |json| utf8("request", json))?;
            match destination {
                Some(to) => wire::disclose(&core, name, request, &lenient::destination(bytes(to))),
                None => wire::dispatch(&core, name, request),
            }
        })
    }
}

/// Runs an operation whose result is for the model at `destination`.
pub(crate) unsafe fn disclose<H: Handle, Reply: Serialize>(
    handle: *const H,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
    operation: impl FnOnce(&H::Core, &Destination) -> Result<Reply>,
) -> BookieStatus {
    // SAFETY: the module's contract.
    unsafe { run(handle, cancel, out, |core| operation(core, &lenient::destination(bytes(destination)))) }
}

/// Runs an operation that reads its own inputs.
pub(crate) unsafe fn run<H: Handle, Reply: Serialize>(
    handle: *const H,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
    operation: impl FnOnce(&H::Core) -> Result<Reply>,
) -> BookieStatus {
    // SAFETY: the module's contract.
    unsafe { guard(out, || operation(&core(handle, cancel)?)) }
}

/// Runs an operation that needs no handle.
pub(crate) unsafe fn compute<Request: DeserializeOwned, Reply: Serialize>(
    request: *const c_char,
    out: *mut *mut c_char,
    operation: impl FnOnce(Request) -> Result<Reply>,
) -> BookieStatus {
    // SAFETY: the module's contract.
    unsafe { guard(out, || operation(decode("request", request)?)) }
}

/// Runs an operation that takes no request and cannot be refused.
pub(crate) unsafe fn inspect<H, Reply: Serialize>(
    handle: *const H,
    out: *mut *mut c_char,
    operation: impl FnOnce(&H) -> Reply,
) -> BookieStatus {
    // SAFETY: the module's contract.
    unsafe { guard(out, || borrow(handle).map(operation)) }
}

/// Makes a handle. `*opened` is NULL on failure.
pub(crate) unsafe fn open<H, Options: DeserializeOwned>(
    options: *const c_char,
    opened: *mut *mut H,
    out: *mut *mut c_char,
    operation: impl FnOnce(Options) -> Result<H>,
) -> BookieStatus {
    // SAFETY: the module's contract.
    unsafe { hand_over(opened, out, || Ok(Box::into_raw(Box::new(operation(decode("options", options)?)?)))) }
}

/// Runs an operation that makes another handle. `*opened` is NULL on failure.
pub(crate) unsafe fn open_from<H: Handle, Request: DeserializeOwned, New>(
    handle: *const H,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    opened: *mut *mut New,
    out: *mut *mut c_char,
    operation: impl FnOnce(&H::Core, Request) -> Result<New>,
) -> BookieStatus {
    // SAFETY: the module's contract.
    unsafe {
        hand_over(opened, out, || {
            Ok(Box::into_raw(Box::new(operation(&core(handle, cancel)?, decode("request", request)?)?)))
        })
    }
}

/// Hands out text as it is, not as JSON. `*text` is NULL when there is none, and on failure.
pub(crate) unsafe fn pull<H>(
    handle: *const H,
    text: *mut *mut c_char,
    out: *mut *mut c_char,
    operation: impl FnOnce(&H) -> Result<Option<String>>,
) -> BookieStatus {
    // SAFETY: the module's contract.
    unsafe {
        hand_over(text, out, || {
            let text = operation(borrow(handle)?)?.map(CString::new).transpose();
            let text = text.map_err(|_| Error::new(ErrorCode::Internal, "the text holds a NUL"))?;
            Ok(text.map_or(null_mut(), CString::into_raw))
        })
    }
}

unsafe fn hand_over<T>(
    place: *mut *mut T,
    out: *mut *mut c_char,
    make: impl FnOnce() -> Result<*mut T>,
) -> BookieStatus {
    // SAFETY: the module's contract.
    unsafe {
        guard(out, || {
            if place.is_null() {
                return Err(invalid("the address for the result is NULL; pass the address of a pointer"));
            }
            place.write(null_mut());
            place.write(make()?);
            Ok(())
        })
    }
}

pub(crate) unsafe fn free<H>(handle: *mut H) {
    // SAFETY: the module's contract, and every handle comes from `Box::into_raw`.
    unsafe {
        guard(null_mut(), || {
            if !handle.is_null() {
                drop(Box::from_raw(handle));
            }
            Ok(())
        });
    }
}

unsafe fn guard<Reply: Serialize>(out: *mut *mut c_char, work: impl FnOnce() -> Result<Reply>) -> BookieStatus {
    // SAFETY: the module's contract.
    unsafe { guard_json(out, || wire::encode(&work()?)) }
}

unsafe fn guard_json(out: *mut *mut c_char, work: impl FnOnce() -> Result<String>) -> BookieStatus {
    let (status, json) = match wire::catch_panic(work) {
        Ok(json) => (BookieStatus::Ok, Some(json)),
        Err(error) => (error.code().into(), wire::encode(&error).ok()),
    };
    if !out.is_null() {
        // JSON escapes NUL and an error always encodes, so this is never NULL; it only avoids a path that panics.
        let text = json.and_then(|json| CString::new(json).ok()).map_or(null_mut(), CString::into_raw);
        // SAFETY: the module's contract.
        unsafe { out.write(text) };
    }
    status
}

unsafe fn core<H: Handle>(handle: *const H, cancel: *const BookieCancelToken) -> Result<H::Core> {
    // SAFETY: the module's contract.
    unsafe { Ok(borrow(handle)?.core(&cancel.as_ref().map(|token| token.0.clone()).unwrap_or_default())) }
}

unsafe fn borrow<'call, H>(handle: *const H) -> Result<&'call H> {
    // SAFETY: the module's contract.
    unsafe { handle.as_ref() }.ok_or_else(|| invalid("the handle is NULL; check the status of the call that opens it"))
}

/// NULL reads as empty.
pub(crate) unsafe fn bytes<'call>(text: *const c_char) -> &'call [u8] {
    // SAFETY: the module's contract.
    if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text) }.to_bytes() }
}

pub(crate) unsafe fn required<'call>(name: &str, json: *const c_char) -> Result<&'call [u8]> {
    if json.is_null() {
        return Err(invalid(format!("{name} is NULL; pass a JSON object")));
    }
    // SAFETY: the module's contract.
    Ok(unsafe { bytes(json) })
}

unsafe fn utf8<'call>(name: &str, json: *const c_char) -> Result<&'call str> {
    // SAFETY: the module's contract.
    str::from_utf8(unsafe { required(name, json) }?).map_err(|cause| {
        invalid(format!("{name} is not UTF-8 at byte {}; convert the text to UTF-8", cause.valid_up_to()))
    })
}

unsafe fn decode<T: DeserializeOwned>(name: &str, json: *const c_char) -> Result<T> {
    // SAFETY: the module's contract.
    wire::decode(unsafe { utf8(name, json) }?)
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidInput, message)
}

#[cfg(test)]
mod tests {
    use serde::de::IgnoredAny;

    use super::*;

    #[test]
    fn a_panic_in_an_operation_becomes_an_internal_error() {
        let mut out = null_mut();
        // SAFETY: both pointers are to live locals, and `out` is a string from `guard`.
        let (status, json) = unsafe {
            let status = inspect(&7, &mut out, |_| -> u8 { panic!("a bug") });
            (status, CString::from_raw(out).into_string().unwrap())
        };
        assert_eq!(status, BookieStatus::Internal);
        assert!(json.contains(r#""code":"internal""#), "{json}");
    }

    #[test]
    fn a_panic_while_opening_leaves_a_null_handle() {
        let mut handle = std::ptr::dangling_mut::<u8>();
        // SAFETY: the options are a C string and `handle` is a live local.
        let status = unsafe { open(c"{}".as_ptr(), &mut handle, null_mut(), |_: IgnoredAny| panic!("a bug")) };
        assert_eq!((status, handle), (BookieStatus::Internal, null_mut()));
    }
}
