//! Writes a request.

use serde_json::{Value, json};

use super::{CALL_EXTRA, REASONING_FIELDS};
use crate::{
    Call, Message, ToolSpec,
    json::items,
    outgoing::{Outgoing, data_url, is_blank, sound_arguments},
    quirks::Quirk,
    wording,
};

/// Sets no sampling option and no cap: reasoning models refuse them, and Azure counts a cap against the rate limit.
pub fn encode(outgoing: &Outgoing) -> Value {
    let Outgoing { model, request, quirks, .. } = outgoing;
    let system = outgoing.system().map(|system| json!({ "role": "system", "content": system }));
    let mut body = json!({ "model": model, "stream": outgoing.streams() });
    if outgoing.streams() && !quirks.has(Quirk::NoUsage) {
        body["stream_options"] = json!({ "include_usage": true });
    }
    let messages = system.into_iter().chain(request.messages.iter().filter_map(|it| message(outgoing, it)));
    body["messages"] = if quirks.has(Quirk::StrictTurns) { in_turns(messages) } else { messages.collect() };
    if !request.tools.is_empty() {
        let function =
            |spec: &ToolSpec| outgoing.described(spec, json!({ "name": spec.name, "parameters": spec.schema }));
        body["tools"] =
            request.tools.iter().map(|spec| json!({ "type": "function", "function": function(spec) })).collect();
        if quirks.has(Quirk::NoReasoningWithTools) {
            body["reasoning_effort"] = "none".into();
        }
    }
    body
}

/// A turn that was stopped or failed has no answer, so this puts in what is missing.
fn in_turns(messages: impl Iterator<Item = Value>) -> Value {
    let (mut all, mut awaits_answer) = (Vec::new(), false);
    for message in messages {
        match (message["role"].as_str(), awaits_answer) {
            (Some("user"), true) => all.push(json!({ "role": "assistant", "content": wording::NO_ANSWER })),
            (Some("assistant"), false) => all.push(json!({ "role": "user", "content": wording::NO_TEXT })),
            _ => {}
        }
        awaits_answer = message["role"] == "user" || message["role"] == "tool";
        all.push(message);
    }
    all.into()
}

fn message<'a>(outgoing: &Outgoing<'a>, message: &'a Message) -> Option<Value> {
    Some(match message {
        Message::User { text, pictures } => match outgoing.user(text, pictures) {
            (text, pictures) if pictures.is_empty() => json!({ "role": "user", "content": text }),
            (text, pictures) => {
                let pictures =
                    pictures.into_iter().map(|it| json!({ "type": "image_url", "image_url": { "url": data_url(it) } }));
                let parts: Value = [json!({ "type": "text", "text": text })].into_iter().chain(pictures).collect();
                json!({ "role": "user", "content": parts })
            }
        },
        Message::Tool { call, text } => json!({ "role": "tool", "tool_call_id": call, "content": text }),
        Message::Assistant { text, calls, replay } => {
            let content = Some(text).filter(|text| !is_blank(text));
            if calls.is_empty() {
                return Some(json!({ "role": "assistant", "content": content? }));
            }
            let mut calls: Vec<Value> = calls.iter().map(call).collect();
            let extras = outgoing.replay(replay).map_or(&[][..], |data| items(&data[CALL_EXTRA]));
            for (call, extra) in calls.iter_mut().zip(extras).filter(|(_, extra)| !extra.is_null()) {
                call[CALL_EXTRA] = extra.clone();
            }
            let mut message = json!({ "role": "assistant", "content": content, "tool_calls": calls });
            for field in REASONING_FIELDS {
                if let Some(reasoning) = outgoing.replay(replay).and_then(|data| data.get(field)) {
                    message[field] = reasoning.clone();
                }
            }
            message
        }
    })
}

fn call(call: &Call) -> Value {
    let function = json!({ "name": call.legal_name(), "arguments": sound_arguments(call) });
    json!({ "id": call.id, "type": "function", "function": function })
}
