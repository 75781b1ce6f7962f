use std::time::Duration;

use docket_mcp::{CallError, MAX_MESSAGE_BYTES};
use docket_practice::testing::{Era, Mishap, StandInTool, ToolAnswer};
use docket_protocol::{Arguments, ConnectionState, Content, ToolOutput};
use docket_workspace::ConnectionConfig;
use futures::future::join_all;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::fixture::*;

#[tokio::test]
async fn arguments_and_results_cross_unchanged_in_both_eras_and_both_framings() {
    let arguments = json!({ "title": "Grüße 日本", "tags": [1, null] });
    for era in ERAS {
        for builder in [site(), site().answer_in_streams()] {
            let echo = StandInTool::reads("echo").handler(|arguments| ToolAnswer::Json(arguments.clone()));
            let service = builder.era(era).tool(echo).start().await;
            let app = Fixture::connected_to(&service).await;

            let sent = arguments.as_object().unwrap().clone();
            let output = app.connections.call(NAME, &service.url(), "echo", sent, &Default::default()).await;

            let content = vec![Content::Text { text: arguments.to_string() }];
            assert_eq!(output, Ok(ToolOutput { content, structured: Some(arguments.clone()), is_error: false }));
            assert_eq!(service.calls()[0].arguments, arguments);
        }
    }
}

#[tokio::test]
async fn a_tool_error_is_an_output_and_a_protocol_error_is_not() {
    let service = site()
        .tool(StandInTool::new("locked").answer(ToolAnswer::Error("The page is locked.".into())))
        .tool(StandInTool::new("strict").answer(ToolAnswer::Rpc { code: -32602, message: "Bad id".into() }))
        .start()
        .await;
    let app = Fixture::connected_to(&service).await;

    assert_eq!(app.call("locked").await, Ok(ToolOutput::error("The page is locked.")));
    assert_eq!(app.call("strict").await, Err(CallError::Rpc { code: -32602, message: "Bad id".into() }));
}

#[tokio::test]
async fn every_kind_of_content_is_read_even_a_resource_with_a_null_uri() {
    let result = json!({ "content": [
        { "type": "resource", "resource": { "uri": null, "text": "Splice procedure", "_meta": { "title": "Guide" } } },
        { "type": "resource", "resource": { "uri": "", "text": "Found" }, "_meta": { "score": 1 } },
        { "type": "audio", "mimeType": "audio/wav", "data": "Qw==" },
        { "type": "resource", "resource": { "uri": "file:a", "mimeType": "application/pdf", "blob": "QQ==" } },
        { "type": "image", "mimeType": "image/png", "data": "Qg==" },
        { "type": "resource_link", "uri": "file:b", "name": "Map" },
        { "type": "hologram" },
    ], "_meta": {} });
    for builder in ERAS.into_iter().flat_map(|era| [site().era(era), site().era(era).answer_in_streams()]) {
        let service = builder.tool(StandInTool::reads("search").answer(ToolAnswer::Raw(result.clone()))).start().await;

        let output = Fixture::connected_to(&service).await.call("search").await.unwrap();

        let expected = [
            Content::Resource { uri: None, text: "Splice procedure".into(), meta: Some(json!({ "title": "Guide" })) },
            Content::Resource { uri: None, text: "Found".into(), meta: Some(json!({ "score": 1 })) },
            Content::Media { mime_type: "audio/wav".into(), data: "Qw==".into() },
            Content::Media { mime_type: "application/pdf".into(), data: "QQ==".into() },
            Content::Media { mime_type: "image/png".into(), data: "Qg==".into() },
            Content::Link { uri: "file:b".into(), name: "Map".into() },
            Content::Text { text: r#"{"type":"hologram"}"#.into() },
        ];
        assert_eq!(output.content, expected);
    }
}

#[tokio::test]
async fn a_write_with_no_usable_answer_is_unknown_is_not_repeated_and_later_calls_work() {
    use Mishap::*;
    for era in ERAS {
        for mishap in [DropConnection, CutStream, CutStreamAfterId, ServerError, Garble, Refuse(504), Refuse(408)] {
            let service = site().era(era).start().await;
            let app = Fixture::connected_to(&service).await;
            service.fail_next("publish", mishap.clone());

            assert_says(&unknown(app.call("publish").await), "may have been carried out");

            assert_eq!(app.call("get_page").await.unwrap().text(), "Home");
            assert_eq!(service.count("tools/call"), 2, "{era:?} {mishap:?}");
        }
    }
}

#[tokio::test]
async fn a_stream_that_can_be_resumed_gives_its_result_without_a_second_call() {
    let service = site().start().await;
    let app = Fixture::connected_to(&service).await;
    service.fail_next("publish", Mishap::PauseStream);

    assert_eq!(app.call("publish").await.unwrap().text(), "Done.");
    assert_eq!(service.count("tools/call"), 1);
}

#[tokio::test]
async fn a_refused_call_is_not_sent_and_not_repeated() {
    for (status, words) in [(403, "does not allow"), (413, "too large")] {
        let service = site().start().await;
        let app = Fixture::connected_to(&service).await;
        service.fail_next("publish", Mishap::Refuse(status));

        assert_says(&not_sent(app.call("publish").await), words);
        assert_eq!((service.count("tools/call"), app.state()), (1, ConnectionState::Connected));
    }
}

#[tokio::test]
async fn a_busy_service_says_how_long_to_wait_and_the_call_is_not_repeated() {
    let service = site().start().await;
    let app = Fixture::connected_to(&service).await;
    let wait_after = async |header| {
        service.fail_next("publish", Mishap::Busy(header));
        let Err(CallError::Busy { problem, wait }) = app.call("publish").await else { panic!("{header}") };
        (wait.map(|wait| wait.as_secs()), problem.next_step)
    };

    assert_eq!(wait_after("45").await, (Some(45), "Try again in 45 seconds.".into()));
    assert!(wait_after("Fri, 31 Dec 9999 23:59:59 GMT").await.0 > Some(1 << 30));
    for unusable in ["soon", "-3", "1e999", "Thu, 01 Jan 1970 00:00:00 GMT"] {
        assert_eq!(wait_after(unusable).await, (None, "Try again in a moment.".into()));
    }
    assert_eq!(service.count("tools/call"), 6);
}

#[tokio::test]
async fn a_call_with_no_network_is_not_sent_and_the_tools_are_kept() {
    let service = site().start().await;
    let app = Fixture::connected_to(&service).await;
    service.go_offline().await;

    assert_says(&not_sent(app.call("publish").await), "cannot be reached");
    assert_eq!(app.tool_names(), ["get_page", "publish"]);

    app.until(|site| matches!(site.state, ConnectionState::Failed { .. })).await;
    service.go_online();
    assert!(app.call("publish").await.is_ok());
    assert_eq!(service.count("tools/call"), 1);
}

#[tokio::test]
async fn calls_to_a_forgotten_session_share_one_new_session_and_each_runs_once() {
    let service = site().start().await;
    let app = Fixture::connected_to(&service).await;
    service.forget_sessions();

    let outcomes = join_all((0..8).map(|_| app.call("publish"))).await;

    assert!(outcomes.iter().all(Result::is_ok), "{outcomes:?}");
    assert_eq!(service.calls().len(), 8);
    assert_eq!((service.count("initialize"), service.count("tools/list")), (2, 2));
}

#[tokio::test]
async fn a_server_that_forgets_every_session_gets_the_call_only_twice() {
    let service = site().start().await;
    let app = Fixture::connected_to(&service).await;
    (0..3).for_each(|_| service.fail_next("publish", Mishap::Refuse(404)));

    not_sent(app.call("publish").await);
    assert_eq!(service.count("tools/call"), 2);
}

#[tokio::test]
async fn a_400_for_an_unknown_session_is_not_resent_but_the_next_call_works() {
    let service = site().start().await;
    let app = Fixture::connected_to(&service).await;
    service.forget_sessions_with(400);

    not_sent(app.call("publish").await);
    assert_eq!(service.count("tools/call"), 1);
    assert!(app.call("publish").await.is_ok());
}

#[tokio::test]
async fn calls_on_one_connection_run_side_by_side() {
    for era in ERAS {
        let service = site().era(era).start().await;
        let app = Fixture::connected_to(&service).await;
        service.hold("get_page");

        let calls: Vec<_> = (0..20).map(|_| app.begin("get_page", &CancellationToken::new())).collect();
        service.wait_for_calls(20).await;
        service.release("get_page");

        assert!(join_all(calls).await.into_iter().all(|call| call.unwrap().is_ok()));
    }
}

#[tokio::test]
async fn cancelling_or_dropping_a_call_tells_the_server() {
    for era in ERAS {
        let service = site().era(era).start().await;
        let app = Fixture::connected_to(&service).await;
        service.hold("publish");
        let cancel = CancellationToken::new();
        let (cancelled, dropped) = (app.begin("publish", &cancel), app.begin("publish", &CancellationToken::new()));
        service.wait_for_calls(2).await;

        cancel.cancel();
        assert_eq!(cancelled.await.unwrap(), Err(CallError::Cancelled));
        assert_eq!(service.wait_for_cancellations(1).await.len(), 1);

        dropped.abort();
        assert_eq!(service.wait_for_cancellations(2).await.len(), 2);
        assert!(app.call("get_page").await.is_ok());
    }
}

#[tokio::test]
async fn a_call_that_is_cancelled_before_it_leaves_is_not_sent() {
    let service = site().start().await;
    let app = Fixture::connected_to(&service).await;
    let cancel = CancellationToken::new();
    cancel.cancel();

    not_sent(app.begin("publish", &cancel).await.unwrap());
    assert_eq!(service.count("tools/call"), 0);
}

#[tokio::test]
async fn a_call_that_passes_its_time_limit_is_unknown_and_is_cancelled() {
    let service = site().start().await;
    let config = ConnectionConfig { timeout: Duration::from_secs(50), ..at(&service.url()) };
    let app = Fixture::of(config).await;
    service.hold("publish");
    let call = app.begin("publish", &CancellationToken::new());
    service.wait_for_calls(1).await;

    let_pass(51).await;

    assert_says(&unknown(call.await.unwrap()), "took too long");
    assert_eq!(service.wait_for_cancellations(1).await[0].tool, "publish");
}

#[tokio::test]
async fn marked_arguments_travel_as_headers_too_and_a_tool_that_marks_them_wrongly_is_left_out() {
    let marked =
        |header| json!({ "type": "object", "properties": { "region": { "type": "string", "x-mcp-header": header } } });
    let tools = [
        StandInTool::new("route").schema(marked("Region")),
        StandInTool::new("invalid").schema(marked("No spaces")),
        StandInTool::new("sloppy").schema(json!(null)).with("annotations", json!("none")),
    ];
    let service = site().era(Era::Stateless).tools(tools).start().await;
    let app = Fixture::connected_to(&service).await;
    assert_eq!(app.tool_names(), ["get_page", "publish", "route", "sloppy"]);

    app.begin_as("route", object(json!({ "region": "Süd" })), Default::default()).await.unwrap().unwrap();

    let headers = &service.calls()[0].headers;
    let sent = ["mcp-method", "mcp-name", "mcp-param-region"].map(|name| headers[name].to_str().unwrap());
    assert_eq!(sent, ["tools/call", "route", "=?base64?U8O8ZA==?="]);
}

#[tokio::test]
async fn what_a_search_found_is_forgotten_with_each_new_list_and_session() {
    let service = site().start().await;
    let app = Fixture::connected_to(&service).await;
    let find = || {
        app.connections.add_found(NAME, &service.url(), app.connection().tools.to_vec());
        assert!(!app.connection().found.is_empty());
    };
    service.wait_for_listener().await;

    find();
    service.set_tools([StandInTool::reads("get_page")]);
    app.until(|site| site.found.is_empty()).await;

    find();
    app.test().await;
    assert!(app.connection().found.is_empty());
}

#[tokio::test]
async fn an_answer_over_the_size_limit_is_unknown_and_the_connection_goes_on() {
    for builder in [site(), site().answer_in_streams()] {
        let service = builder.tool(StandInTool::reads("dump").text(&"x".repeat(MAX_MESSAGE_BYTES))).start().await;
        let app = Fixture::connected_to(&service).await;

        assert_says(&unknown(app.call("dump").await), "too large");
        assert!(app.call("get_page").await.is_ok());
    }
}

#[tokio::test]
async fn an_answer_that_is_nested_too_deeply_is_unknown() {
    let deep = (0..150).fold(json!(1), |inner, _| json!([inner]));
    for builder in [site(), site().answer_in_streams()] {
        let service = builder.tool(StandInTool::reads("tree").json(deep.clone())).start().await;

        assert_says(&unknown(Fixture::connected_to(&service).await.call("tree").await), "cannot read");
    }
}

#[tokio::test]
async fn a_call_prepared_for_another_address_is_refused() {
    let (old, new) = (site().start().await, site().start().await);
    let app = Fixture::connected_to(&old).await;
    let prepared_for = app.connection().destination;
    app.apply(at(&new.url()), &[]).await;

    let outcome = app.connections.call(NAME, &prepared_for, "publish", Arguments::new(), &Default::default()).await;

    assert_says(&not_sent(outcome), "different address");
    assert_eq!((old.count("tools/call"), new.count("tools/call")), (0, 0));
}

#[tokio::test]
async fn neither_a_test_nor_an_edit_cuts_a_call_in_flight() {
    let service = site().start().await;
    let app = Fixture::connected_to(&service).await;
    service.hold("publish");
    let call = app.begin("publish", &CancellationToken::new());
    service.wait_for_calls(1).await;

    assert!(app.test().await.iter().all(|(_, passed)| *passed));
    assert_eq!(service.count("initialize"), 2);
    app.apply(ConnectionConfig { disabled: true, ..at(&service.url()) }, &[]).await;
    service.release("publish");

    assert_eq!(call.await.unwrap().unwrap().text(), "Done.");
}

proptest! {
    #![proptest_config(Config {
        cases: 16, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn whatever_goes_wrong_the_outcome_is_true_and_nothing_runs_twice(
        script in prop::collection::vec((prop::option::of(mishaps()), prop::option::of(forgettings())), 1..6),
    ) {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build().unwrap();
        runtime.block_on(async {
            let (ran, runs) = std::sync::mpsc::channel();
            let counted = StandInTool::writes("count").handler(move |_| {
                ran.send(()).unwrap();
                ToolAnswer::Text("Counted.".into())
            });
            let service = site().tool(counted).start().await;
            let app = Fixture::connected_to(&service).await;
            for (mishap, forgotten) in script {
                mishap.into_iter().for_each(|mishap| service.fail_next("count", mishap));
                forgotten.into_iter().for_each(|status| service.forget_sessions_with(status));
                match (app.call("count").await, runs.try_iter().count()) {
                    (Ok(_), 1) | (Err(CallError::NotSent(_) | CallError::Busy { .. }), 0) | (Err(CallError::Unknown(_)), 0 | 1) => {}
                    untrue => panic!("{untrue:?}"),
                }
            }
        });
    }
}

fn forgettings() -> impl Strategy<Value = u16> {
    prop::sample::select(&[400, 404][..])
}

fn mishaps() -> impl Strategy<Value = Mishap> {
    use Mishap::*;
    let refusals = [400, 403, 404, 429, 502].map(Refuse);
    let losses = [DropConnection, CutStream, CutStreamAfterId, PauseStream, ServerError, Garble];
    prop::sample::select([&refusals[..], &losses].concat())
}
