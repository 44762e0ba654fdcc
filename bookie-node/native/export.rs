//! The operations of [`Export`].

use std::sync::{Arc, Mutex};

use bookie_core::{Error, ErrorCode, Export, ExportSummary, wire};
use napi::bindgen_prelude::AsyncTask;
use napi_derive::napi;

use crate::job::{Job, guard};

/// An export that has passed every check.
#[napi]
pub struct NativeExport {
    summary: ExportSummary,
    /// `None` once closed. A read that is under way keeps its own reference.
    export: Option<Arc<Mutex<Export>>>,
}

impl From<Export> for NativeExport {
    fn from(export: Export) -> Self {
        Self { summary: export.summary().clone(), export: Some(Arc::new(export.into())) }
    }
}

#[napi]
impl NativeExport {
    /// What the export holds, as JSON.
    #[napi]
    pub fn summary(&self) -> napi::Result<String> {
        guard(|| wire::encode(&self.summary))
    }

    /// Resolves to the next whole lines, or to null after the last.
    #[napi]
    pub fn next(&self) -> AsyncTask<Job<Option<String>>> {
        let export = self.export.clone();
        Job::spawn(move || {
            let export = export.ok_or_else(|| Error::new(ErrorCode::Closed, "this export was closed; export again"))?;
            export.lock().expect("an earlier panic may have lost lines").next_chunk()
        })
    }

    /// Releases the temporary files.
    #[napi]
    pub fn close(&mut self) {
        self.export = None;
    }
}
