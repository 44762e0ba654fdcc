//! Lets in only the page that this launch opened.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

/// With Trusted Types required and no policy allowed, no script of the page can turn a string into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";
const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

pub(super) struct Gate {
    port: u16,
    /// In the address, and not in a cookie: a browser sends those to every port of a host.
    token: String,
}

impl Gate {
    pub(super) fn new(port: u16) -> Self {
        Self { port, token: uuid::Uuid::new_v4().simple().to_string() }
    }

    pub(super) fn token(&self) -> &str {
        &self.token
    }

    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    fn refusal(&self, request: &Request) -> Option<&'static str> {
        let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        // Another site can point a name of its own at 127.0.0.1.
        let is_ours =
            |host: &&str| ["127.0.0.1", "localhost"].iter().any(|name| **host == format!("{name}:{}", self.port));
        let Some(host) = header(header::HOST).filter(is_ours) else {
            return Some("This server answers only to 127.0.0.1 and localhost.\n");
        };
        if header(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return Some("This server answers only to its own page.\n");
        }
        let token = match request.uri().path() {
            "/" => {
                request.uri().query().and_then(|query| query.split('&').find_map(|pair| pair.strip_prefix("token=")))
            }
            path => path.split('/').nth(1),
        };
        let is_right = token.is_some_and(|token| token.as_bytes().ct_eq(self.token.as_bytes()).into());
        (!is_right).then_some("The token is missing or old. Open the address that `bookie ui` printed.\n")
    }
}

pub(super) async fn guard(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> Response {
    let mut response = match gate.refusal(&request) {
        Some(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        None => next.run(request).await,
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
