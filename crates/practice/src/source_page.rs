//! The page in a browser that a record's link opens. It stands for the service's own pages, and only shows.

use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::{Html, IntoResponse, Response};

const POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'";
const STYLE: &str = ":root { color-scheme: light dark; font: 16px/1.5 system-ui } body { max-width: 44rem; \
    margin: 3rem auto; padding: 0 1rem } dt, p { opacity: 0.7 } dd { margin: 0 0 1rem; white-space: pre-line }";

/// Both are HTML.
pub fn source_page(title: &str, body: &str) -> Response {
    let page = format!("<!doctype html><title>{title}</title><style>{STYLE}</style><h1>{title}</h1>{body}");
    ([(CONTENT_SECURITY_POLICY, POLICY)], Html(page)).into_response()
}
