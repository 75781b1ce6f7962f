//! Changes to a request that only some deployments need.
//!
//! A deployment's name is free text and says nothing about its model, so each is learnt from a refusal.

use std::{
    collections::{BTreeSet, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
};

use docket_protocol::{ModelApi, Picture, Replay};

use crate::{Message, Request};

pub const SHORT_DESCRIPTION: usize = 1024;
/// Messages requires a cap. Thinking counts against it, so it starts high.
const OUTPUT_CAP: u64 = 32_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quirk {
    /// Takes tools only with reasoning turned off.
    NoReasoningWithTools,
    /// Takes at most [`SHORT_DESCRIPTION`] characters about a tool.
    ShortDescriptions,
    /// Answers only in one piece.
    NoStreaming,
    /// Does not know `stream_options`.
    NoUsage,
    /// Does not show its reasoning.
    NoSummaries,
    NoSealedReasoning,
    NoThinking,
    NoCaching,
    /// Wants an answer between any two of the person's messages, and the reverse.
    StrictTurns,
}

impl Quirk {
    fn matters_to(self, api: ModelApi) -> bool {
        match self {
            Self::ShortDescriptions | Self::NoStreaming => true,
            Self::NoReasoningWithTools | Self::NoUsage | Self::StrictTurns => api == ModelApi::Chat,
            Self::NoSummaries => api != ModelApi::Chat,
            Self::NoSealedReasoning => api == ModelApi::Responses,
            Self::NoThinking | Self::NoCaching => api == ModelApi::Messages,
        }
    }
}

/// A change that a refusal suggests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fix {
    Quirk(Quirk),
    OutputCap(u64),
    WithoutReplays,
    WithoutPictures,
}

#[derive(Debug, Clone, Default)]
pub struct Quirks {
    /// The model wants the endpoint's other API.
    pub moved: bool,
    known: BTreeSet<Quirk>,
    output_cap: Option<u64>,
    /// Replays and pictures that were in a refused request. Later ones may well be taken, so they are tried.
    refused: HashSet<u64>,
}

impl Quirks {
    pub fn has(&self, quirk: Quirk) -> bool {
        self.known.contains(&quirk)
    }

    pub fn output_cap(&self) -> u64 {
        self.output_cap.unwrap_or(OUTPUT_CAP)
    }

    pub fn takes_replay(&self, replay: &Replay) -> bool {
        self.refused.is_empty() || !self.refused.contains(&fingerprint(&replay.data))
    }

    pub fn takes_picture(&self, picture: &Picture) -> bool {
        self.refused.is_empty() || !self.refused.contains(&fingerprint(&picture.data))
    }

    /// Returns whether the request will now be a different one.
    pub fn apply(&mut self, fix: Fix, api: ModelApi, owner: &str, request: &Request) -> bool {
        let before = self.refused.len();
        match fix {
            Fix::Quirk(quirk) => return quirk.matters_to(api) && self.known.insert(quirk),
            Fix::OutputCap(cap) if api == ModelApi::Messages && cap < self.output_cap() => {
                self.output_cap = Some(cap);
                return true;
            }
            _ => {}
        }
        for message in &request.messages {
            match (fix, message) {
                (Fix::WithoutReplays, Message::Assistant { replay: Some(replay), .. }) if replay.owner == owner => {
                    self.refused.insert(fingerprint(&replay.data));
                }
                (Fix::WithoutPictures, Message::User { pictures, .. }) => {
                    self.refused.extend(pictures.iter().map(|picture| fingerprint(&picture.data)));
                }
                _ => {}
            }
        }
        self.refused.len() > before
    }
}

fn fingerprint(content: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish()
}
