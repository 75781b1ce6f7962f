//! What is asked of a model and what it answers, in no provider's format.

use std::time::Duration;

use docket_protocol::{Passage, Picture, Problem, RemoteCall, Replay, Usage};
use serde_json::Value;

use crate::{schema, wording::Unusable};

/// The most tools that a request may offer, and the most calls that a reply may make.
pub const MAX_TOOLS: usize = 128;
const MAX_NAME: usize = 64;
/// Descriptions go with every request, so one without bound would overflow every conversation.
const MAX_DESCRIPTION: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Request {
    pub system: String,
    /// Every call must have its result before any other message follows.
    pub messages: Vec<Message>,
    pub tools: Vec<ToolSpec>,
}

impl Request {
    pub(crate) fn ends_with_picture(&self) -> bool {
        matches!(self.messages.last(), Some(Message::User { pictures, .. }) if !pictures.is_empty())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    User { text: String, pictures: Vec<Picture> },
    Assistant { text: String, calls: Vec<Call>, replay: Option<Replay> },
    Tool { call: String, text: String },
}

impl Message {
    pub fn user(text: impl Into<String>) -> Self {
        Self::User { text: text.into(), pictures: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// Legal for every provider, and distinct within its reply.
    pub id: String,
    pub name: String,
    /// As the model wrote them, so perhaps not JSON. No arguments are `{}`.
    pub arguments: String,
}

impl Call {
    /// The name as it may be sent back. A model can make up one that its own provider refuses.
    pub(crate) fn legal_name(&self) -> String {
        self.name.chars().take(MAX_NAME).map(|c| if is_legal(c) { c } else { '_' }).collect()
    }
}

/// A tool in a shape that providers accept. One that they dislike would fail the whole request.
#[derive(Clone, Debug)]
pub struct ToolSpec {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) schema: Value,
}

impl ToolSpec {
    /// Repairs the schema, or says why the tool cannot be offered.
    ///
    /// A repaired schema may allow more than the original, so check arguments against the original.
    pub fn new(name: &str, description: &str, schema: &Value) -> Result<Self, String> {
        if !is_identifier(name, MAX_NAME) {
            return Err(Unusable::Name.to_string());
        }
        let schema = schema::repair(schema).map_err(|reason| reason.to_string())?;
        let description = description.trim().chars().take(MAX_DESCRIPTION).collect();
        Ok(Self { name: name.to_owned(), description, schema })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn description(&self) -> &str {
        &self.description
    }

    pub fn schema(&self) -> &Value {
        &self.schema
    }
}

#[derive(Debug)]
pub enum Progress<'a> {
    Text(&'a str),
    Reasoning(&'a str),
    /// A remote agent began or ended a call of its own.
    Call(RemoteCall),
    /// A remote agent cited this.
    Cited(Passage),
    /// The request is sent again after `wait`. Never follows any of the above.
    Retrying {
        wait: Duration,
        problem: Problem,
    },
}

/// The end of an answer that finished properly. Its text came as [`Progress::Text`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub calls: Vec<Call>,
    /// To be given back with this answer in later requests, to any provider. Only its owner uses it.
    pub replay: Option<Replay>,
    pub usage: Option<Usage>,
}

/// Whether `text` is in the alphabet that providers allow for tool names and call ids.
pub(crate) fn is_identifier(text: &str, longest: usize) -> bool {
    (1..=longest).contains(&text.len()) && text.chars().all(is_legal)
}

fn is_legal(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}
