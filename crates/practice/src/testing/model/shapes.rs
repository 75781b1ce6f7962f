//! The tools and conversations that the three APIs refuse.

use std::collections::HashSet;

use docket_protocol::ModelApi;
use serde_json::{Map, Value, json};

use super::{
    ModelRequest,
    request::{list, text},
    rules::{Refusal, require},
    streams::{seal, signature},
};

fn is_legal(name: &str, longest: usize) -> bool {
    (1..=longest).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

pub fn check_tools(request: &ModelRequest) -> Result<(), Refusal> {
    let Some(tools) = request.body.get("tools").map(list) else { return Ok(()) };
    require((1..=128).contains(&tools.len()), "tools", format!("Expected 1 to 128 tools, got {}.", tools.len()))?;
    let mut names = HashSet::new();
    for (sent, tool) in tools.iter().zip(request.tools()) {
        let (name, schema) = (text(&tool["name"]), request.schema(tool));
        let is_function = sent["type"].as_str() == (request.api != ModelApi::Messages).then_some("function");
        require(is_function, "tools", format!("Tool '{name}' is not a function."))?;
        // The real service takes it, and then makes up a value for every optional argument.
        let is_strict = request.api == ModelApi::Responses && tool["strict"] != false;
        require(!is_strict, "tools", format!("Tool '{name}' is left strict."))?;
        require(is_legal(name, 64), "tools", format!("Illegal tool name '{name}'."))?;
        require(names.insert(name), "tools", format!("Duplicate tool name '{name}'."))?;
        let is_plain = schema["type"] == "object"
            && schema["properties"].is_object()
            && ["oneOf", "anyOf", "allOf", "enum", "not"].iter().all(|keyword| schema.get(keyword).is_none());
        require(is_plain, "tools", format!("Invalid schema for '{name}': the root is not a plain object."))?;
        require(arrays_have_items(schema), "tools", format!("Invalid schema for '{name}': an array has no items."))?;
        let mut keys = schema["properties"].as_object().into_iter().flat_map(Map::keys);
        let has_plain_keys = request.api != ModelApi::Messages || keys.all(|key| is_legal(&key.replace('.', "_"), 64));
        require(has_plain_keys, "tools", "Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'")?;
    }
    Ok(())
}

fn arrays_have_items(schema: &Value) -> bool {
    let is_array = schema["type"] == "array" || list(&schema["type"]).contains(&json!("array"));
    let named = ["properties", "$defs", "definitions"].map(|keyword| schema[keyword].as_object());
    let listed = ["anyOf", "oneOf", "allOf", "prefixItems"].map(|keyword| list(&schema[keyword]));
    let single = ["items", "additionalProperties"].map(|keyword| schema.get(keyword));
    let inner = named.into_iter().flatten().flat_map(Map::values).chain(listed.into_iter().flatten());
    let has_items = schema["items"].is_object() || schema["items"].is_boolean();
    (!is_array || has_items) && inner.chain(single.into_iter().flatten()).all(arrays_have_items)
}

pub fn check_messages(request: &ModelRequest) -> Result<(), Refusal> {
    let (messages, is_chat) = (request.messages(), request.api == ModelApi::Chat);
    require(!messages.is_empty(), "messages", "There are no messages.")?;
    if is_chat && messages.len() > 2048 {
        return Err(Refusal::of("messages", "array_above_max_length", "There are more than 2048 messages."));
    }
    let mut open = HashSet::new();
    for message in messages {
        let role = text(&message["role"]);
        if role == "tool" {
            let id = text(&message["tool_call_id"]);
            require(open.remove(id), "messages", format!("The result for '{id}' answers no open call."))?;
        } else {
            require(open.is_empty(), "messages", format!("Calls have no result: {open:?}."))?;
        }
        match (role, message.get("tool_calls")) {
            ("assistant", Some(calls)) => {
                require(!list(calls).is_empty(), "messages", "An assistant message has an empty list of calls.")?;
                for call in list(calls) {
                    let id = check_call(call, if is_chat { 40 } else { 64 })?;
                    require(open.insert(id), "messages", format!("Duplicate call id '{id}'."))?;
                }
            }
            ("assistant", None) => {
                require(!text(&message["content"]).trim().is_empty(), "messages", "An assistant message is empty.")?;
            }
            ("system" | "developer" | "user" | "tool", _) => {
                let has_content = message["content"].is_string() || role == "user" && message["content"].is_array();
                require(has_content, "messages", format!("A {role} message has no content."))?;
            }
            _ => require(false, "messages", format!("Unknown role '{role}'."))?,
        }
    }
    require(open.is_empty(), "messages", format!("Calls have no result: {open:?}."))
}

/// Returns the call's id.
fn check_call(call: &Value, longest_id: usize) -> Result<&str, Refusal> {
    let (id, name) = (text(&call["id"]), text(&call["function"]["name"]));
    require(is_legal(id, longest_id), "messages", format!("Illegal call id '{id}'."))?;
    require(is_legal(name, 64), "messages", format!("Illegal name '{name}' in call '{id}'."))?;
    let arguments = serde_json::from_str::<Map<String, Value>>(text(&call["function"]["arguments"]));
    require(arguments.is_ok(), "messages", format!("The arguments of call '{id}' are not a JSON object."))?;
    Ok(id)
}

pub fn check_items(request: &ModelRequest) -> Result<(), Refusal> {
    let items = request.sent();
    for (index, item) in items.iter().enumerate() {
        let id = text(&item["id"]);
        match text(&item["type"]) {
            "reasoning" => {
                let Some(sealed) = item["encrypted_content"].as_str() else {
                    let message = format!("Item with id '{id}' not found. Items are not kept when `store` is false.");
                    return Err(Refusal::new(404, "", &message));
                };
                if sealed != seal(request, id) {
                    let message = format!("The encrypted content for item {id} could not be verified.");
                    return Err(Refusal::new(400, "invalid_encrypted_content", &message));
                }
                let is_followed = items.get(index + 1).is_some_and(|next| next["id"].is_string());
                let message =
                    format!("Item '{id}' of type 'reasoning' was provided without its required following item.");
                require(is_followed, "input", message)?;
            }
            "message" => {
                let fits = |part: &Value| match text(&part["type"]) {
                    "output_text" | "refusal" => item["role"] == "assistant",
                    "input_text" | "input_image" => item["role"] != "assistant",
                    _ => false,
                };
                require(list(&item["content"]).iter().all(fits), "input", "A part does not fit its message's role.")?;
            }
            "function_call" | "function_call_output" => {}
            kind => require(false, "input", format!("Unknown item '{kind}'."))?,
        }
    }
    Ok(())
}

pub fn check_blocks(request: &ModelRequest) -> Result<(), Refusal> {
    let messages = request.sent();
    let ends = [messages.first(), messages.last()];
    require(
        ends.iter().flatten().all(|it| it["role"] == "user"),
        "messages",
        "A user message must be first and last.",
    )?;
    let mut ids = HashSet::new();
    let mut calls = 0;
    for message in messages {
        let blocks = list(&message["content"]);
        require(matches!(text(&message["role"]), "user" | "assistant"), "messages", "Unexpected role.")?;
        let is_empty = blocks.is_empty() && text(&message["content"]).trim().is_empty();
        require(!is_empty, "messages", "All messages must have non-empty content.")?;
        let results = blocks.iter().take_while(|block| block["type"] == "tool_result").count();
        require(results == calls, "messages", "Each `tool_use` needs its `tool_result` first in the next message.")?;
        calls = blocks.iter().filter(|block| block["type"] == "tool_use").count();
        for block in blocks {
            match text(&block["type"]) {
                "text" => {
                    let is_blank = text(&block["text"]).trim().is_empty();
                    require(!is_blank, "messages", "Text content blocks must contain non-whitespace text.")?;
                }
                "tool_use" => require(ids.insert(text(&block["id"])), "messages", "`tool_use` ids must be unique.")?,
                "thinking" => {
                    let message =
                        "Invalid `signature` in `thinking` block. The block is bound to a different conversation.";
                    require(block["signature"] == signature(request, text(&block["thinking"])), "messages", message)?;
                }
                "tool_result" | "image" | "redacted_thinking" => {}
                kind => require(false, "messages", format!("Unknown block '{kind}'."))?,
            }
        }
    }
    Ok(())
}
