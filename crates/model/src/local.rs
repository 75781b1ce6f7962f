//! Finding the models that programs on this computer serve.

use std::time::Duration;

use docket_auth::Http;
use docket_protocol::{LocalModel, ModelForm, ProviderKind};
use futures::future::join_all;
use serde_json::Value;

use crate::{
    json::{items, text},
    response,
};

/// A program that is running answers at once.
const LIMIT: Duration = Duration::from_secs(2);
const MOST_MODELS: usize = 200;
/// The lists do not say what a model is for, so its name has to.
const NOT_FOR_CHAT: [&str; 6] = ["embed", "rerank", "minilm", "bge-", "gte-", "paraphrase-"];

/// Each program's name, and the address at which it listens unless told otherwise.
pub const LOCAL_SERVERS: [(&str, &str); 3] = [
    ("Ollama", "http://127.0.0.1:11434/v1"),
    ("LM Studio", "http://127.0.0.1:1234/v1"),
    ("llama.cpp", "http://127.0.0.1:8080/v1"),
];

/// Asks all the servers at once.
pub async fn find_local(http: &Http, servers: &[(&str, &str)]) -> Vec<LocalModel> {
    let lists: Vec<_> = servers.iter().map(|(_, address)| list(http, address)).collect();
    let mut found = Vec::new();
    for (&(server, address), list) in servers.iter().zip(join_all(lists).await) {
        let list = list.unwrap_or_default();
        let ids = items(&list["data"]).iter().map(|model| text(&model["id"])).filter(|id| is_for_chat(id));
        let forms = ids.take(MOST_MODELS).map(|id| ModelForm::new(ProviderKind::OpenAi, address, id));
        found.extend(forms.map(|form| LocalModel { server: server.to_owned(), form }));
    }
    found
}

/// Any program may be listening there, so whatever is not a list counts as no server.
async fn list(http: &Http, address: &str) -> Option<Value> {
    let request = http.get(format!("{}/models", address.trim_end_matches('/'))).timeout(LIMIT);
    let response = http.send(request).await.ok()?;
    serde_json::from_slice(&response::read_all(response).await.ok()?).ok()
}

fn is_for_chat(id: &str) -> bool {
    let id = id.trim().to_lowercase();
    !id.is_empty() && !NOT_FOR_CHAT.iter().any(|word| id.contains(word))
}
