//! The routes of the services, which answer programs on this computer and no web page.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{HOST, ORIGIN};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio_util::sync::CancellationToken;

use crate::bad_day::BadDay;
use crate::service::{Service, lose_answers};
use crate::{Decisions, FieldWork, Website, field, guide, website};

/// A service as `mcp.json` names it.
#[derive(Clone, Copy)]
pub struct Connection {
    pub name: &'static str,
    pub title: &'static str,
    pub path: &'static str,
    pub preset: Option<&'static str>,
}

pub const WEBSITE: Connection =
    Connection { name: "website", title: "Practice website", path: "/practice/website", preset: Some("sitecore") };
pub const FIELD: Connection =
    Connection { name: "field", title: "Practice field work", path: "/practice/field", preset: None };
/// It gets its preset by the name that it gives itself.
pub const DECISIONS: Connection =
    Connection { name: "decisions", title: "Practice decisions", path: "/practice/decisions", preset: None };
pub const GUIDE_PATH: &str = "/v1";

pub fn url(port: u16, path: &str) -> String {
    format!("http://127.0.0.1:{port}{path}")
}

#[derive(Clone)]
pub struct Services {
    pub website: Arc<Service<Website>>,
    pub field: Arc<Service<FieldWork>>,
    pub decisions: Arc<Service<Decisions>>,
    pub day: Arc<BadDay>,
}

impl Services {
    pub fn router(self, port: u16, stop: &CancellationToken) -> Router {
        let routes = Router::new()
            .route(&format!("{}{{id}}", website::SOURCE_PATH), get(website::source).with_state(self.website.clone()))
            .route(&format!("{}{{id}}", field::SOURCE_PATH), get(field::source).with_state(self.field.clone()))
            .route_service(WEBSITE.path, self.website.over_http(stop.child_token()))
            .route_service(FIELD.path, self.field.over_http(stop.child_token()))
            .route_service(DECISIONS.path, self.decisions.over_http(stop.child_token()))
            .layer(middleware::from_fn(lose_answers))
            .nest(GUIDE_PATH, guide::router(self.day, stop.child_token()));
        for_programs_only(routes, port)
    }
}

pub fn for_programs_only(routes: Router, port: u16) -> Router {
    routes.layer(middleware::from_fn_with_state(port, refuse_foreigners))
}

/// A page in a browser can reach loopback too. It gives itself away by its `Origin`, or after DNS rebinding by `Host`.
async fn refuse_foreigners(State(port): State<u16>, request: Request, next: Next) -> Response {
    let is_own = |value: &[u8], scheme: &str| {
        ["127.0.0.1", "localhost"]
            .iter()
            .any(|host| value.eq_ignore_ascii_case(format!("{scheme}{host}:{port}").as_bytes()))
    };
    let headers = request.headers();
    if headers.get(HOST).is_some_and(|host| is_own(host.as_bytes(), ""))
        && headers.get_all(ORIGIN).iter().all(|origin| is_own(origin.as_bytes(), "http://"))
    {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "The practice services answer only programs on this computer.").into_response()
    }
}
