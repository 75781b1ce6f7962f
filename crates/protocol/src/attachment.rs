//! What a person can put into a message besides their own words.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Problem;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Attachment {
    pub name: String,
    pub body: AttachmentBody,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum AttachmentBody {
    Text { text: String },
    Picture(Picture),
}

/// A PNG, JPEG, GIF or WebP picture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Picture {
    pub mime_type: String,
    /// Base64.
    pub data: String,
}

/// A file whose bytes the page holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct PastedFile {
    pub name: String,
    /// Base64.
    pub data: String,
}

/// How far the reading of a file that the person dropped, pasted or picked has come.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FileState {
    Reading { fraction: Option<f64> },
    Read { attachment: Attachment },
    Refused { problem: Problem },
}

/// A text that goes with a starter prompt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct StarterAttachment {
    pub name: String,
    pub text: String,
}

impl From<StarterAttachment> for Attachment {
    fn from(StarterAttachment { name, text }: StarterAttachment) -> Self {
        Self { name, body: AttachmentBody::Text { text } }
    }
}

/// A document that a service offers to attach.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Resource {
    pub uri: String,
    pub title: String,
    pub description: String,
}

/// A ready-made message that a service offers. The window lists it as a `/` command.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Prompt {
    pub name: String,
    pub title: Option<String>,
    pub description: String,
    pub blanks: Vec<Blank>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Blank {
    pub name: String,
    pub label: String,
    pub description: String,
    pub required: bool,
}

/// A prompt with its blanks filled, for the person to read before they send it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct FilledPrompt {
    pub text: String,
    pub attachments: Vec<Attachment>,
}
