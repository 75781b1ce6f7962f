//! What the link of an item opens.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::pages::TAG;
use super::{Item, LANGUAGES, Website};
use crate::service::Service;
use crate::source_page::source_page;

/// An item's id follows.
pub const SOURCE_PATH: &str = "/practice/items/";

pub async fn source(State(service): State<Arc<Service<Website>>>, Path(id): Path<String>) -> Response {
    match service.data.get().item(&id) {
        Ok(item) => source_page(&words(item.name()), &page(item)),
        Err(_) => (StatusCode::NOT_FOUND, "The practice website no longer has this item.").into_response(),
    }
}

/// Without its tags. Its entities stay, for the browser to read.
fn words(text: &str) -> String {
    TAG.replace_all(&text.replace("</p>", "\n").replace("</li>", "\n"), "").trim().replace('<', "&lt;")
}

fn page(item: &Item) -> String {
    let path = words(&item.path);
    let mut page = format!(
        "<p>{path}<br>This is what the practice website holds now. A real service opens its own editor here.</p>"
    );
    for (code, language) in LANGUAGES {
        let Some(version) = item.versions.get(code) else { continue };
        page += &format!("<h2>{language}, version {}</h2><dl lang=\"{code}\">", version.number);
        for field in version.fields.keys() {
            page += &format!("<dt>{}</dt><dd>{}</dd>", words(field), words(version.field(field)));
        }
        page += "</dl>";
    }
    page
}
