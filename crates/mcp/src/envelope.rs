//! Carries a server's messages through `rmcp` unread.
//!
//! Its types refuse a whole message over one field, such as a resource whose `uri` is null, and drop the fields that
//! they do not know. That would lose the answer to a call that has run, or hide every tool for the sake of one.

use rmcp::model::{ServerJsonRpcMessage, ServerResult};
use serde_json::{Value, json};

use crate::MAX_MESSAGE_VALUES;
use crate::fault::Fault;

/// Holds the original as text, which no nesting can make unreadable.
const SEALED: &str = "docket/sealed";
const BROKEN: &str = "docket/broken";

/// At least as many as the JSON has. It counts inside strings too, since a result's text is often JSON again.
pub fn count_values(json: &[u8]) -> usize {
    json.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count()
}

/// Gives the message sealed.
pub fn parse(json: &[u8]) -> Result<Value, Fault> {
    if json.len() > MAX_MESSAGE_VALUES && count_values(json) > MAX_MESSAGE_VALUES {
        return Err(Fault::TooLarge);
    }
    serde_json::from_slice(json).map(seal).map_err(|error| Fault::Unreadable(error.to_string()))
}

pub fn message(json: &[u8]) -> Result<ServerJsonRpcMessage, Fault> {
    serde_json::from_value(parse(json)?).map_err(|error| Fault::Unreadable(error.to_string()))
}

/// Leaves alone what `rmcp` itself acts on: the handshake, pings, notifications and errors.
fn seal(mut message: Value) -> Value {
    if message["method"].as_str().is_some_and(|method| method != "ping") && !message["id"].is_null() {
        return json!({ "jsonrpc": "2.0", "id": message["id"], "method": SEALED, "params": sealed(&message) });
    }
    let Some(result) = message.get_mut("result") else {
        return message;
    };
    let is_bare = result.as_object().is_none_or(|it| it.keys().all(|key| key == "resultType" || key == "_meta"));
    let is_handshake = result.get("protocolVersion").or(result.get("supportedVersions")).is_some();
    let is_output = result.get("content").is_some();
    if let Some(tools) = result["tools"].as_array().filter(|_| !is_output) {
        // It derives the `Mcp-Param-*` headers from the schemas, and leaves out a tool that names an invalid one.
        let outline = |tool: &Value| {
            let schema = Some(&tool["inputSchema"]).filter(|schema| schema.is_object()).cloned().unwrap_or(json!({}));
            Some(json!({ "name": tool["name"].as_str()?, "inputSchema": schema, "_meta": sealed(tool) }))
        };
        let tools: Value = tools.iter().filter_map(outline).collect();
        *result = json!({ "tools": tools, "nextCursor": result["nextCursor"].as_str() });
    } else if is_output || !is_bare && !is_handshake {
        *result = sealed(result);
    }
    message
}

/// Stands in for an answer that could not be read, so that its request does not wait on.
pub fn broken(id: Value, fault: &Fault) -> Value {
    let reason = (!matches!(fault, Fault::TooLarge)).then(|| fault.to_string());
    json!({ "jsonrpc": "2.0", "id": id, "result": { BROKEN: reason } })
}

pub fn open_result(result: ServerResult) -> Result<Value, Fault> {
    let mut result = serde_json::to_value(result).map_err(|error| Fault::Unreadable(error.to_string()))?;
    if let Some(reason) = result.get(BROKEN) {
        return Err(reason.as_str().map_or(Fault::TooLarge, |reason| Fault::Unreadable(reason.to_owned())));
    }
    for tool in result.get_mut("tools").and_then(Value::as_array_mut).into_iter().flatten() {
        *tool = open(&tool["_meta"]).unwrap_or_default();
    }
    Ok(open(&result).unwrap_or(result))
}

pub fn open(envelope: &Value) -> Option<Value> {
    serde_json::from_str(envelope[SEALED].as_str()?).ok()
}

fn sealed(original: &Value) -> Value {
    json!({ SEALED: original.to_string() })
}
