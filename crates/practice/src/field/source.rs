//! What the link of a work order opens.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::FieldWork;
use crate::service::Service;
use crate::source_page::source_page;

/// An order's id follows.
pub const SOURCE_PATH: &str = "/practice/orders/";

fn as_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

pub async fn source(State(service): State<Arc<Service<FieldWork>>>, Path(id): Path<String>) -> Response {
    let Some(order) = service.data.get().work_order(&id).cloned() else {
        return (StatusCode::NOT_FOUND, "The practice service has no such work order.").into_response();
    };
    let parts: Vec<_> = order.parts_needed.iter().map(|it| format!("{} × {}", it.quantity, it.part_id)).collect();
    let fields = [
        ("Status", order.status.replace('_', " ")),
        ("Priority", order.priority),
        ("Assigned to", order.assigned_technician),
        ("Location", order.location),
        ("Due", order.due_date),
        ("Description", order.description),
        ("Parts", parts.join("\n")),
    ];
    let fields = fields.map(|(label, text)| format!("<dt>{label}</dt><dd>{}</dd>", as_html(&text))).concat();
    let about = "This is what the practice service holds now. A real service opens its own page here.";
    source_page(&as_html(&format!("{} {}", order.id, order.title)), &format!("<p>{about}</p><dl>{fields}</dl>"))
}
