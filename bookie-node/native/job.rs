//! Running core calls on Node's thread pool.

use bookie_core::{CancelToken, Result, wire};
use napi::bindgen_prelude::{AsyncTask, ToNapiValue, TypeName};
use napi::{Env, Task};
use napi_derive::napi;

/// Stops one call. napi's own `AbortSignal` support takes over `onabort` and cannot stop work that has begun.
#[napi]
#[derive(Default)]
pub struct NativeCancelToken {
    pub(crate) token: CancelToken,
}

#[napi]
impl NativeCancelToken {
    /// A token that has not been triggered.
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Triggers the token.
    #[napi]
    pub fn cancel(&self) {
        self.token.cancel();
    }
}

/// Work behind a promise. It rejects with the JSON of a Bookie error as its message.
pub struct Job<T>(Option<Box<dyn FnOnce() -> Result<T> + Send>>);

impl<T: ToNapiValue + TypeName + Send + 'static> Job<T> {
    pub(crate) fn spawn(work: impl FnOnce() -> Result<T> + Send + 'static) -> AsyncTask<Self> {
        AsyncTask::new(Self(Some(Box::new(work))))
    }
}

impl<T: ToNapiValue + TypeName + Send + 'static> Task for Job<T> {
    type Output = T;
    type JsValue = T;

    fn compute(&mut self) -> napi::Result<T> {
        // A panic that left this function would abort Node.
        guard(|| self.0.take().expect("a job runs once")())
    }

    fn resolve(&mut self, _: Env, output: T) -> napi::Result<T> {
        Ok(output)
    }
}

/// Turns an error or a panic into the exception that `src/error.ts` reads.
pub(crate) fn guard<T>(work: impl FnOnce() -> Result<T>) -> napi::Result<T> {
    wire::catch_panic(work).map_err(|error| napi::Error::from_reason(wire::encode(&error).unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_the_thread_pool_becomes_an_internal_error() {
        let error = Job::<String>(Some(Box::new(|| panic!("a bug")))).compute().unwrap_err();
        assert!(error.reason.contains(r#""code":"internal""#), "{}", error.reason);
    }
}
