use docket_model::Message;
use docket_practice::testing::{ModelReply, StandInModel};
use docket_protocol::ModelApi::{Chat, Messages, Responses};
use serde_json::json;

use crate::support::*;

fn thinks_and_calls(thought: &str, id: &str) -> ModelReply {
    ModelReply::thinks(thought).and_says("Looking.").and_calls(id, "status", "{}")
}

#[tokio::test]
async fn reasoning_goes_back_with_its_calls_though_they_were_renamed() {
    for api in APIS {
        let model = agreeable();
        model.push([thinks_and_calls("Check first", "a")]);
        let (provider, mut request) = (over(&model, api), hello_with_tool(""));
        step(&provider, &mut request).await;
        let Message::Assistant { calls, .. } = &mut request.messages[1] else { panic!() };
        calls[0].id = "renamed".into();
        request.messages[2] = Message::Tool { call: "renamed".into(), text: "up".into() };

        ask(&provider, &request).await.assert_answer("Hi");
        assert_eq!(model.refusals(), [""; 0]);
        let sent = model.requests().remove(1);
        assert_eq!((sent.reasoning(), sent.result_of("renamed")), (vec!["Check first"], Some("up")));
        assert_eq!(sent.body["input"][2]["phase"] == "commentary", api == Responses);
    }
}

#[tokio::test]
async fn a_replay_that_disagrees_with_its_answer_is_not_used() {
    for api in [Responses, Messages] {
        let model = agreeable();
        model.push([thinks_and_calls("Check first", "a")]);
        let (provider, mut request) = (over(&model, api), hello_with_tool(""));
        step(&provider, &mut request).await;
        let Message::Assistant { calls, .. } = &mut request.messages[1] else { panic!() };
        calls.clear();
        request.messages[2] = Message::user("stop");
        ask(&provider, &request).await.assert_answer("Hi");
        assert_eq!((model.refusals().len(), model.requests()[1].reasoning().len()), (0, 0));
    }
}

#[tokio::test]
async fn thinking_that_a_changed_prompt_has_spoilt_is_dropped_once_and_later_thinking_is_kept() {
    let model =
        StandInModel::start([thinks_and_calls("Old", "a"), thinks_and_calls("New", "b"), ModelReply::says("Hi")]);
    let (provider, mut request) = (over(&model, Messages), hello_with_tool(""));
    step(&provider, &mut request).await;
    request.system = "Be thorough.".into();
    step(&provider, &mut request).await;
    step(&provider, &mut request).await;
    let given_back: Vec<_> = model.requests().iter().map(|sent| sent.reasoning().concat()).collect();
    assert_eq!(given_back, ["", "Old", "", "New"]);
}

#[tokio::test]
async fn a_refused_replay_is_stripped_and_the_request_is_repeated_only_once() {
    for (api, code, message) in [
        (Responses, "invalid_encrypted_content", "The encrypted content could not be verified."),
        (Responses, "", "Item 'rs_1' of type 'reasoning' was provided without its required following item."),
        (Chat, "", "property 'reasoning_content' is unsupported"),
    ] {
        let model = StandInModel::answering(move |_| ModelReply::error(400, code, message));
        model.push([thinks_and_calls("Old", "a")]);
        let (provider, mut request) = (over(&model, api), hello_with_tool(""));
        step(&provider, &mut request).await;
        ask(&provider, &request).await.assert_problem("refused the request");
        let given_back: Vec<_> = model.requests().iter().map(|sent| sent.reasoning().concat()).collect();
        assert_eq!(given_back, ["", "Old", ""]);
    }
}

#[tokio::test]
async fn a_model_that_refuses_to_be_asked_for_reasoning_is_asked_no_more() {
    for (api, refusals) in [(Responses, 2), (Messages, 1)] {
        let model =
            StandInModel::start([thinks_and_calls("Unsealed", "a"), ModelReply::says("Hi")]).without_reasoning();
        let (provider, mut request) = (over(&model, api), hello_with_tool(""));
        step(&provider, &mut request).await;
        step(&provider, &mut request).await.assert_answer("Hi");
        assert_eq!(model.refusals().len(), refusals);
    }
}

#[tokio::test]
async fn separate_thoughts_and_texts_do_not_run_together_and_go_back_in_order() {
    for api in [Responses, Messages] {
        let model = agreeable();
        model.push([thinks_and_calls("One", "a").and_thinks("Two").and_says("Then.").and_calls("b", "status", "{}")]);
        let (provider, mut request) = (over(&model, api), hello_with_tool(""));
        let heard = step(&provider, &mut request).await;
        assert_eq!((&*heard.reasoning, &*heard.text), ("One\n\nTwo", "Looking.\n\nThen."));
        step(&provider, &mut request).await;
        assert_eq!(model.requests().pop().unwrap().reasoning(), ["One", "Two"]);
    }
}

#[tokio::test]
async fn reasoning_is_read_under_either_name_and_only_once() {
    let both = json!({ "reasoning": "b", "reasoning_content": "b" });
    let heard = hear(ModelReply::empty().and_delta(json!({ "reasoning": "a" })).and_delta(both).and_says("Hi")).await;
    assert_eq!(heard.reasoning, "ab");
}

#[tokio::test]
async fn thinking_is_turned_off_for_a_model_that_misses_it_in_the_history() {
    let model = agreeable();
    model.push([ModelReply::error(400, "", "Expected `thinking` or `redacted_thinking`, but found `tool_use`.")]);
    ask(&over(&model, Messages), &hello()).await.assert_answer("Hi");
    assert_eq!(model.requests()[1].body.get("thinking"), None);
}

#[tokio::test]
async fn a_signature_on_a_call_goes_back_on_that_call() {
    let (function, signed) =
        (json!({ "name": "status", "arguments": "{}" }), json!({ "google": { "thought_signature": "s" } }));
    let calls =
        json!([{ "id": "a", "function": function, "extra_content": signed }, { "id": "b", "function": function }]);
    let model = agreeable();
    model.push([ModelReply::empty().and_delta(json!({ "tool_calls": calls }))]);
    let (provider, mut request) = (over(&model, Chat), hello_with_tool(""));
    step(&provider, &mut request).await;
    ask(&provider, &request).await.assert_answer("Hi");

    let sent = &model.requests()[1].body["messages"][2]["tool_calls"];
    assert_eq!([0, 1].map(|at| sent[at].get("extra_content")), [Some(&signed), None]);
}
