//! The viewer's server: a page and its operations, for one browser on this machine.

mod api;
mod assets;
mod gate;
mod highlight;
mod markdown;
mod shelf;

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{self, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Router, middleware};
use bookie_core::{Error, ErrorCode, Result, wire};

use self::gate::Gate;
use self::shelf::Shelf;
use crate::target::Opened;

pub(crate) struct Server {
    listener: TcpListener,
    gate: Arc<Gate>,
    shelf: Arc<Shelf>,
}

impl Server {
    /// The page starts on `opened`, which is for `folder` unless it is a vault.
    pub(crate) fn bind(opened: Opened, folder: &Path, port: u16) -> Result<Self> {
        let failed = |cause| Error::new(ErrorCode::Io, format!("cannot listen on 127.0.0.1, port {port}: {cause}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
        let gate = Gate::new(listener.local_addr().map_err(failed)?.port());
        Ok(Self { listener, gate: gate.into(), shelf: Shelf::new(opened, folder)?.into() })
    }

    pub(crate) fn url(&self) -> String {
        self.gate.url()
    }

    /// Runs until the process is stopped.
    pub(crate) fn serve(self) -> Result<()> {
        let page = assets::page(self.gate.token());
        let router = Router::new()
            .route("/", get(async move || page.clone()))
            .route("/{token}/api/{operation}", post(operate))
            .route("/{token}/page/{*file}", get(assets::file))
            .with_state(self.shelf)
            .layer(middleware::from_fn_with_state(self.gate, gate::guard));
        let serve = || {
            self.listener.set_nonblocking(true)?;
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await })
        };
        serve().map_err(|cause| Error::new(ErrorCode::Io, format!("the viewer stopped: {cause}")))
    }
}

async fn operate(
    State(shelf): State<Arc<Shelf>>,
    extract::Path((_, operation)): extract::Path<(String, String)>,
    body: Bytes,
) -> impl IntoResponse {
    let work = move || wire::catch_panic(|| api::operate(&shelf, &operation, &String::from_utf8_lossy(&body)));
    let stopped = |_| Err(Error::new(ErrorCode::Cancelled, "the viewer is stopping"));
    let (status, json) = match tokio::task::spawn_blocking(work).await.unwrap_or_else(stopped) {
        Ok(json) => (StatusCode::OK, json),
        Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, wire::encode(&error).unwrap_or_default()),
    };
    (status, [(CONTENT_TYPE, "application/json")], json)
}
