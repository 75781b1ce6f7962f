use docket_model::{MAX_TOOLS, Message, Request, ToolSpec};
use docket_practice::testing::{ModelReply, StandInModel};
use docket_protocol::ModelApi;
use serde_json::{Value, json};

use crate::support::*;

fn refuses(parameter: &str, code: &str) -> ModelReply {
    ModelReply::fails(400, json!({ "error": { "param": parameter, "code": code, "message": "Not so." } }))
}

#[tokio::test]
async fn a_request_holds_the_conversation_and_the_tools_and_nothing_else() {
    let model = StandInModel::start([ModelReply::says("Up")]);
    let mut request = hello_with_tool("Says what is up.");
    request.messages.extend([
        Message::Assistant { text: " ".into(), calls: Vec::new(), replay: None },
        Message::Assistant { text: String::new(), calls: vec![call("a", "status", r#"{"site": "é"}"#)], replay: None },
        Message::Tool { call: "a".into(), text: "up".into() },
    ]);
    ask(&azure(&model), &request).await.assert_answer("Up");

    let call = json!({ "name": "status", "arguments": r#"{"site": "é"}"# });
    let schema = json!({ "type": "object", "properties": {} });
    let tool = json!({ "name": "status", "description": "Says what is up.", "parameters": schema });
    let expected = json!({
        "model": "team-chat",
        "stream": true,
        "stream_options": { "include_usage": true },
        "messages": [
            { "role": "system", "content": "Be brief." },
            { "role": "user", "content": "hello" },
            { "role": "assistant", "content": null, "tool_calls": [{ "id": "a", "type": "function", "function": call }] },
            { "role": "tool", "tool_call_id": "a", "content": "up" },
        ],
        "tools": [{ "type": "function", "function": tool }],
    });
    assert_eq!(model.requests()[0].body, expected);
}

#[tokio::test]
async fn a_plain_chat_sends_no_tools_and_no_empty_instructions() {
    let model = StandInModel::start([ModelReply::says("Hi")]);
    ask(&azure(&model), &Request { system: String::new(), ..hello() }).await.assert_answer("Hi");
    assert_eq!(model.requests()[0].roles(), ["user"]);
    assert_eq!(model.requests()[0].body.get("tools"), None);
}

#[tokio::test]
async fn one_tool_too_many_is_refused_before_sending() {
    let model = StandInModel::start([ModelReply::says("Hi")]);
    let tools = |count| (0..count).map(|n| ToolSpec::new(&format!("t{n}"), "", &Value::Null).unwrap()).collect();
    ask(&azure(&model), &Request { tools: tools(MAX_TOOLS), ..hello() }).await.assert_answer("Hi");
    ask(&azure(&model), &Request { tools: tools(MAX_TOOLS + 1), ..hello() }).await.assert_problem("more tools");
    assert_eq!(model.requests().len(), 1);
}

#[tokio::test]
async fn reasoning_is_turned_off_beside_tools_once_the_deployment_asks_for_it() {
    let model = StandInModel::answering(|_| ModelReply::says("Hi"));
    model.push([refuses("reasoning_effort", "unsupported_value")]);
    let provider = azure(&model);
    for request in [hello_with_tool(""), hello_with_tool(""), hello()] {
        let heard = ask(&provider.clone(), &request).await;
        heard.assert_answer("Hi");
        assert_eq!(heard.waits, []);
    }
    let efforts: Value = model.requests().iter().map(|request| request.body["reasoning_effort"].clone()).collect();
    assert_eq!(efforts, json!([null, "none", "none", null]));
}

#[tokio::test]
async fn descriptions_are_shortened_once_the_deployment_asks_for_it() {
    let model = StandInModel::answering(|_| ModelReply::says("Hi"));
    model.push([refuses("tools[0].function.description", "string_above_max_length")]);
    let provider = azure(&model);
    for _ in 0..2 {
        ask(&provider, &hello_with_tool(&"é".repeat(2000))).await.assert_answer("Hi");
    }
    let sent: Value =
        model.requests().iter().map(|sent| sent.body["tools"][0]["function"]["description"].clone()).collect();
    assert_eq!(sent, json!(["é".repeat(2000), "é".repeat(1024), "é".repeat(1024)]));
}

#[tokio::test]
async fn a_model_that_may_not_stream_is_asked_for_its_answer_in_one_piece() {
    let whole = json!({ "choices": [{ "message": { "content": "Hi" }, "finish_reason": "stop" }] });
    let model = StandInModel::start([refuses("stream", "unsupported_value"), ModelReply::fails(200, whole)]);
    ask(&azure(&model), &hello()).await.assert_answer("Hi");
    assert_eq!(model.requests()[1].body["stream"], false);
}

#[tokio::test]
async fn a_change_that_does_not_help_is_tried_only_once() {
    let model = StandInModel::answering(|_| refuses("reasoning_effort", "unsupported_value"));
    ask(&azure(&model), &hello_with_tool("")).await.assert_problem("refused the request");
    assert_eq!(model.requests().len(), 2);
}

#[tokio::test]
async fn fields_whose_names_messages_refuses_go_by_others_and_come_back_under_their_own() {
    let long = "a".repeat(70);
    let own = json!({ "$filter": "a", "_filter": "b", "page[size]": "c", "page.size": "d", &long: "e" });
    let sent = json!({ "_filter_2": "a", "_filter": "b", "page_size_": "c", "page.size": "d", &long[..56]: "e" });
    let fields = |of: &Value| of.as_object().unwrap().keys().map(|key| (key.clone(), json!({}))).collect::<Value>();
    let tool = ToolSpec::new("list", "", &json!({ "properties": fields(&own), "required": ["$filter"] })).unwrap();
    let model = agreeable();
    model.push([ModelReply::calls("a", "list", &sent)]);
    let (provider, mut request) = (over(&model, ModelApi::Messages), Request { tools: vec![tool], ..hello() });

    assert_eq!(step(&provider, &mut request).await.calls(), [call("a", "list", &own.to_string())]);
    ask(&provider, &request).await.assert_answer("Hi");

    let last = model.requests().remove(1);
    let schema = json!({ "type": "object", "properties": fields(&sent), "required": ["_filter_2"] });
    assert_eq!((last.schema_of("list"), &last.body["messages"][1]["content"][0]["input"]), (Some(&schema), &sent));
}

#[tokio::test]
async fn a_turn_without_an_answer_gets_a_line_once_the_model_wants_strict_turns() {
    let model = agreeable();
    model.push([ModelReply::error(500, "", "Conversation roles must alternate user/assistant/user/assistant/...")]);
    let mut request = hello_with_tool("");
    request.messages.extend([
        Message::user("again"),
        Message::Assistant { text: String::new(), calls: vec![call("a", "status", "{}")], replay: None },
        Message::Tool { call: "a".into(), text: "up".into() },
        Message::user("stop"),
    ]);
    let heard = ask(&azure(&model), &request).await;
    heard.assert_answer("Hi");
    assert_eq!(heard.waits, []);
    assert_eq!(model.requests()[1].roles().join(" "), "system user assistant user assistant tool assistant user");
}
