//! Writes a request.

use serde_json::{Value, json};

use super::fields::Renaming;
use crate::{
    Call, Message, ToolSpec,
    json::items,
    outgoing::{Outgoing, is_blank, same_words, sound_arguments},
    quirks::Quirk,
};

pub fn encode(outgoing: &Outgoing) -> Value {
    let Outgoing { model, request, quirks, .. } = outgoing;
    let mut body = json!({ "model": model, "stream": outgoing.streams(), "max_tokens": quirks.output_cap() });
    if let Some(system) = outgoing.system() {
        body["system"] = system.into();
    }
    body["messages"] = messages(outgoing);
    if !request.tools.is_empty() {
        let tool = |spec: &ToolSpec| json!({ "name": spec.name, "input_schema": Renaming::of(spec).schema(spec.schema.clone()) });
        body["tools"] = request.tools.iter().map(|spec| outgoing.described(spec, tool(spec))).collect();
    }
    if !quirks.has(Quirk::NoThinking) {
        // Unlike a fixed budget, this also takes a history that has no thinking in it.
        body["thinking"] = json!({ "type": "adaptive" });
        if !quirks.has(Quirk::NoSummaries) {
            body["thinking"]["display"] = "summarized".into();
        }
    }
    if !quirks.has(Quirk::NoCaching) {
        body["cache_control"] = json!({ "type": "ephemeral" });
    }
    body
}

/// Neighbours of one role are joined, since all of a step's results must be in the one message after it.
fn messages(outgoing: &Outgoing) -> Value {
    let mut joined: Vec<(&str, Vec<Value>)> = Vec::new();
    for message in &outgoing.request.messages {
        let role = if matches!(message, Message::Assistant { .. }) { "assistant" } else { "user" };
        let blocks = blocks(outgoing, message);
        match joined.last_mut() {
            Some((last, earlier)) if *last == role => earlier.extend(blocks),
            _ if blocks.is_empty() => {}
            _ => joined.push((role, blocks)),
        }
    }
    joined.into_iter().map(|(role, blocks)| json!({ "role": role, "content": blocks })).collect()
}

fn blocks<'a>(outgoing: &Outgoing<'a>, message: &'a Message) -> Vec<Value> {
    match message {
        Message::User { text, pictures } => {
            let (text, pictures) = outgoing.user(text, pictures);
            let sources =
                pictures.iter().map(|it| json!({ "type": "base64", "media_type": it.mime_type, "data": it.data }));
            sources.map(|source| json!({ "type": "image", "source": source })).chain(text_block(&text)).collect()
        }
        Message::Tool { call, text } => {
            let content = if is_blank(text) { "" } else { text };
            vec![json!({ "type": "tool_result", "tool_use_id": call, "content": content })]
        }
        Message::Assistant { text, calls, replay } => {
            let calls = || calls.iter().map(|call| tool_use(call, &outgoing.request.tools));
            outgoing
                .replay(replay)
                .and_then(|data| replayed(items(data), text, calls()))
                .unwrap_or_else(|| text_block(text).into_iter().chain(calls()).collect())
        }
    }
}

/// The blocks in their own order, with each call as the conversation knows it. `None` if they tell another story.
fn replayed(kept: &[Value], text: &str, mut calls: impl Iterator<Item = Value>) -> Option<Vec<Value>> {
    let agree = |block: &Value| if block["type"] == "tool_use" { calls.next() } else { Some(block.clone()) };
    let replayed = kept.iter().map(agree).collect::<Option<_>>()?;
    let said = kept.iter().filter_map(|block| block["text"].as_str());
    (calls.next().is_none() && same_words(said, text)).then_some(replayed)
}

/// A blank one is refused.
pub fn text_block(text: &str) -> Option<Value> {
    (!is_blank(text)).then(|| json!({ "type": "text", "text": text }))
}

fn tool_use(call: &Call, tools: &[ToolSpec]) -> Value {
    let mut input: Value = serde_json::from_str(sound_arguments(call)).unwrap_or_else(|_| json!({}));
    Renaming::for_call(call, tools).keys(&mut input);
    json!({ "type": "tool_use", "id": call.id, "name": call.legal_name(), "input": input })
}
