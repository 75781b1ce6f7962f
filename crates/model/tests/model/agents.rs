use docket_model::{Message, Provider, Request};
use docket_practice::testing::{AgentReply, StandInAgent};
use docket_protocol::{
    ModelForm, Picture,
    ProviderKind::{self, ContainerAgent, HostedAgent},
    Remedy,
};
use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

const KINDS: [ProviderKind; 2] = [HostedAgent, ContainerAgent];

fn provider(agent: &StandInAgent) -> Provider {
    provider_for(&agent.form(), Some(StandInAgent::KEY))
}

async fn hear_from(kind: ProviderKind, reply: AgentReply) -> Heard {
    let agent = StandInAgent::start(kind, [reply, AgentReply::says("Twice")]);
    let heard = ask(&provider(&agent), &hello()).await;
    assert_eq!((agent.requests().len(), heard.waits.len()), (1, 0), "an agent is asked once");
    heard
}

#[tokio::test]
async fn text_calls_and_sources_arrive_with_duplicates_merged_also_through_the_relay() {
    let reply = AgentReply::calls("a", "call_tool", json!({ "name": "close", "arguments": { "id": 4 } }), "closed")
        .and_ends("a", "closed")
        .and_begins("b", "stock", "{}")
        .and_ends_badly("b", "No such part")
        .and_says("It is closed.")
        .and_cites("Manual", "https://docs.example/m")
        .and_cites("Manual", "https://docs.example/m")
        .and_cites("Trick", "javascript:alert(1)");
    let start = |kind| StandInAgent::start(kind, [reply.clone()]);
    for agent in [start(HostedAgent), start(ContainerAgent), start(ContainerAgent).behind_relay()] {
        let heard = ask(&provider(&agent), &hello_with_tool("")).await;
        heard.assert_answer("It is closed.");
        assert_eq!(agent.requests()[0].message, "hello");
        assert_eq!((&*heard.remote_calls[0].id, heard.remote_calls[0].ended_at), ("a", None));
        let ended = heard.remote_calls.iter().filter(|call| call.ended_at.is_some());
        let ended: Vec<_> = ended.map(|it| (&*it.id, &*it.tool, &*it.arguments, &*it.result, it.failed)).collect();
        assert_eq!(ended, [("a", "close", "{\"id\":4}", "closed", false), ("b", "stock", "{}", "No such part", true)]);
        let cited: Vec<_> = heard.cited.iter().map(|it| (&*it.title, it.url.as_deref())).collect();
        assert_eq!(cited, [("Manual", Some("https://docs.example/m")), ("Trick", None)]);
        assert_eq!(heard.calls(), []);
    }
}

#[test]
fn any_split_of_a_relayed_stream_gives_the_same_text() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let stream = "event: delta\ndata: {\"content\":\"Grü\"}\nevent: delta\ndata: {\"content\":\"ße\"}\nevent: done\ndata: \"[DONE]\"";
    let agent = StandInAgent::start(ContainerAgent, []);
    let provider = provider(&agent);
    let line_ends = prop::sample::select(&["\n", "\r\n", "\r"]);
    proptest!(seeded(32), |(line_end in line_ends, cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..30))| {
        agent.push([AgentReply::raw(pieces(stream.replace('\n', line_end).as_bytes(), &cuts))]);
        runtime.block_on(ask(&provider, &hello())).assert_answer("Grüße");
    });
}

#[test]
fn any_split_of_either_agents_stream_gives_the_same_text_calls_and_sources() {
    let call = json!({ "type": "mcp_call", "id": "a", "name": "close", "arguments": "{}", "output": "zu 日本" });
    let hosted = [
        ("response.output_item.done", json!({ "item": call })),
        ("response.output_text.delta", json!({ "delta": "Grüße 🚧" })),
        ("response.output_text.annotation.added", json!({ "annotation": { "title": "Maß" } })),
        ("response.completed", json!({ "response": { "id": "r" } })),
    ];
    let container = [
        ("activity", json!({ "call_id": "a", "tool": "close", "status": "complete", "result": "zu 日本" })),
        ("delta", json!({ "content": "Grüße 🚧" })),
        ("citation", json!({ "source": "Maß" })),
        ("done", json!("[DONE]")),
    ];
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    for (kind, events) in [(HostedAgent, hosted), (ContainerAgent, container)] {
        let stream = events.map(|(name, data)| format!(": waiting\nevent: {name}\ndata: {data}\n\n")).concat();
        let agent = StandInAgent::start(kind, []);
        let provider = provider(&agent);
        let line_ends = prop::sample::select(&["\n", "\r\n", "\r"]);
        proptest!(seeded(32), |(line_end in line_ends, cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..60))| {
            agent.push([AgentReply::raw(pieces(stream.replace('\n', line_end).as_bytes(), &cuts))]);
            let heard = runtime.block_on(ask(&provider, &hello()));
            heard.assert_answer("Grüße 🚧");
            let calls: Vec<_> = heard.remote_calls.iter().map(|call| (&*call.tool, &*call.result)).collect();
            prop_assert_eq!(calls, [("close", "zu 日本")]);
            prop_assert_eq!(heard.cited.iter().map(|source| &*source.title).collect::<Vec<_>>(), ["Maß"]);
        });
    }
}

#[tokio::test]
async fn the_session_goes_on_and_hears_only_what_it_has_missed() {
    for kind in KINDS {
        let agent = StandInAgent::start(kind, ["One", "Two", "Three"].map(AgentReply::says));
        let (provider, mut request) = (provider(&agent), hello());
        step(&provider, &mut request).await;
        request.messages.push(Message::user("second"));
        step(&provider, &mut request).await;
        request.messages.extend([
            Message::user("for a model"),
            Message::Assistant { text: "Modelled".into(), calls: vec![call("a", "get", "{}")], replay: None },
            Message::Tool { call: "a".into(), text: "private".into() },
            Message::user("unanswered"),
            Message::user("third"),
        ]);
        step(&provider, &mut request).await;

        let sent = agent.requests();
        assert_eq!(sent[1].message, "second");
        assert!(sent[1].session.is_some());
        assert_eq!(sent[0].session == sent[2].session, kind == ContainerAgent);
        let lines: Vec<_> = sent[2].message.lines().collect();
        assert_eq!(lines[1..4], ["Person: \"for a model\"", "Assistant: \"Modelled\"", "Person: \"unanswered\""]);
        assert_eq!(lines[5..], ["", "third"]);
    }
}

#[tokio::test]
async fn the_context_is_bounded_and_keeps_the_newest() {
    let agent = StandInAgent::start(HostedAgent, [AgentReply::says("Hi")]);
    let messages = (0..50).map(|n| Message::user(format!("{n}:{}", "é".repeat(5000)))).chain([Message::user("now")]);
    ask(&provider(&agent), &Request { messages: messages.collect(), ..hello() }).await.assert_answer("Hi");
    let sent = agent.requests().remove(0).message;
    assert!(sent.len() < 25_000 && sent.contains("49:") && sent.ends_with("\nnow"));
}

#[tokio::test]
async fn a_forgotten_session_is_begun_again_only_when_the_agent_did_not_run() {
    let late = AgentReply::default().and_fails("Previous response not found.");
    let agent = StandInAgent::start(HostedAgent, [AgentReply::says("One"), AgentReply::says("Two"), late]);
    let (provider, mut request) = (provider(&agent), hello());
    step(&provider, &mut request).await;
    agent.forget_sessions();
    request.messages.push(Message::user("second"));
    step(&provider, &mut request).await.assert_answer("Two");
    assert!(agent.requests()[2].message.contains("Assistant: \"One\""));

    request.messages.push(Message::user("third"));
    ask(&provider, &request).await.assert_problem("part of the work");
    assert_eq!(agent.requests().len(), 4);
}

#[tokio::test]
async fn a_container_agent_that_passes_on_its_own_models_lost_session_is_not_asked_again() {
    let lost = AgentReply::fails(400, json!({ "error": { "code": "previous_response_not_found" } }));
    let agent = StandInAgent::start(ContainerAgent, [AgentReply::says("One"), lost, AgentReply::says("Twice")]);
    let (provider, mut request) = (provider(&agent), hello());
    step(&provider, &mut request).await;
    request.messages.push(Message::user("close it"));

    ask(&provider, &request).await.assert_problem("part of the work");
    assert_eq!(agent.requests().len(), 2);
}

#[tokio::test]
async fn no_failure_is_retried_and_each_says_that_work_may_have_been_done() {
    for kind in KINDS {
        let statuses = [400, 408, 429, 500, 502, 504].map(|status| AgentReply::fails(status, ""));
        let silent = AgentReply::default;
        let broken = [
            silent(),
            silent().cut(),
            silent().disconnect(),
            silent().and_fails("rate limit"),
            AgentReply::says("A").cut(),
        ];
        for reply in statuses.into_iter().chain(broken) {
            let heard = hear_from(kind, reply).await;
            heard.assert_problem("may have done part of the work");
            assert_eq!(heard.problem().remedy, None);
            assert!(!heard.outcome.unwrap_err().is_context_overflow());
        }
        let too_long = hear_from(kind, AgentReply::fails(413, "")).await;
        too_long.assert_problem("may have done part of the work");
        assert_eq!(too_long.problem().remedy, Some(docket_protocol::Remedy::NewConversation));
        assert!(!too_long.outcome.unwrap_err().is_context_overflow());
    }
}

#[tokio::test]
async fn a_request_for_consent_carries_its_link_if_that_is_secure() {
    let link = "https://consent.example/login?data=a";
    let heard = hear_from(HostedAgent, AgentReply::default().and_needs_consent(link)).await;
    heard.assert_problem("needs your permission");
    assert_eq!(heard.problem().remedy, Some(Remedy::OpenLink { url: link.into() }));

    let heard = hear_from(HostedAgent, AgentReply::calls("a", "set", "{}", "ok").and_needs_consent("file:///x")).await;
    heard.assert_problem("part of the work");
    assert_eq!(heard.problem().remedy, None);
}

#[tokio::test]
async fn calls_are_bounded_in_number_and_size_and_the_answer_still_arrives() {
    let first = AgentReply::calls("big", "get", "{}", &"é".repeat(100_000));
    let reply = (0..250).fold(first, |reply, n| reply.and_ends(&n.to_string(), "ok"));
    let heard = hear_from(ContainerAgent, reply.and_says("Done")).await;
    heard.assert_answer("Done");
    assert!(heard.remote_calls.iter().all(|call| call.result.len() < 33_000));
    assert_eq!(heard.remote_calls.iter().filter(|call| call.ended_at.is_some()).count(), 201);
    assert!(heard.remote_calls.last().unwrap().result.contains("more than 200 calls"));
}

#[tokio::test]
async fn a_picture_or_a_step_that_a_model_began_is_refused_before_sending() {
    let agent = StandInAgent::start(HostedAgent, []);
    let pictures = vec![Picture { mime_type: "image/png".into(), data: "AAAA".into() }];
    for last in [Message::User { text: "look".into(), pictures }, Message::Tool { call: "a".into(), text: "up".into() }]
    {
        let request = Request { messages: vec![Message::user("close it"), last], ..hello() };
        ask(&provider(&agent), &request).await.assert_problem("Nothing was sent");
    }
    assert!(agent.requests().is_empty());
}

#[tokio::test]
async fn testing_an_agent_gives_it_no_work() {
    for kind in KINDS {
        let agent = StandInAgent::start(kind, []);
        assert_eq!(provider(&agent).test().await.problem(), None);
        let wrong = ModelForm { endpoint: format!("{}/wrong", agent.url()), ..agent.form() };
        let report = provider_for(&wrong, Some(StandInAgent::KEY)).test().await;
        assert!(report.problem().unwrap().message.contains("no agent is served there"));
        assert!(agent.requests().is_empty());
    }
}

#[tokio::test]
async fn text_on_both_sides_of_a_call_does_not_run_together() {
    for (after, whole) in [("Done.", "Closing.\n\nDone."), (" Done.", "Closing. Done.")] {
        let reply = AgentReply::says("Closing.").and_calls("a", "close", "{}", "ok").and_says(after);
        hear_from(ContainerAgent, reply).await.assert_answer(whole);
    }
}
