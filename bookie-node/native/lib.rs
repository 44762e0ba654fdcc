//! The N-API addon. It passes JSON text both ways; `src/` gives it types, errors and `AbortSignal`.

mod export;
mod functions;
mod job;
mod memory;
mod session;
mod vault;

pub use export::NativeExport;
pub use functions::*;
pub use job::{Job, NativeCancelToken};
pub use memory::NativeMemory;
pub use session::NativeSession;
pub use vault::NativeVault;
