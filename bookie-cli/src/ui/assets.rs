//! The page's files, which are inside the program.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse};
use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/page");

/// The page names its files by paths that start with the token, and they find each other from there.
pub(super) fn page(token: &str) -> Html<String> {
    Html(include_str!("../../page/index.html").replace("TOKEN", token))
}

pub(super) async fn file(Path((_, name)): Path<(String, String)>) -> Result<impl IntoResponse, StatusCode> {
    let file = FILES.get_file(&name).ok_or(StatusCode::NOT_FOUND)?;
    let kind = mime_guess::from_path(&name).first_or_octet_stream();
    Ok(([(CONTENT_TYPE, format!("{kind}; charset=utf-8"))], file.contents()))
}
