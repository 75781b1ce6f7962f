use crate::app::*;

#[tokio::test]
async fn a_read_runs_unasked_and_its_result_reaches_the_model_and_the_timeline() {
    let service = serve([StandInTool::reads("search_site").json(json!([{"path": "/a"}, {"path": "/b"}]))]).await;
    let call = ModelReply::calls("a", "cms__search_site", json!({"query": "Grüße 日本"}));
    let app = App::start(cms(&service, "observe"), [call, says("Two pages.")]).await;

    let chat = app.ask("Find").await;
    assert_eq!(service.calls()[0].arguments, json!({"query": "Grüße 日本"}));
    assert_eq!(app.told("a"), r#"[{"path":"/a"},{"path":"/b"}]"#);
    let call = &chat.calls()[0];
    assert_eq!((call.title.as_str(), call.state), ("Search site", CallState::Done));
    assert!(call.started_at.unwrap() <= call.ended_at.unwrap());
    let detail = app.engine.call_detail(chat.id, "a".into()).await.unwrap();
    assert_eq!(detail.arguments[0].label, "Query");
    assert!(matches!(&detail.result[..], [Shown::Table { rows, .. }] if rows.len() == 2), "{detail:?}");
}

#[tokio::test]
async fn a_call_with_no_arguments_is_sent_and_remembered_as_an_empty_object() {
    let service = serve([StandInTool::reads("status")]).await;
    let app = App::start(cms(&service, "observe"), [ModelReply::calls("a", "cms__status", ""), says("Up.")]).await;
    app.ask("Status?").await;
    assert_eq!(service.calls()[0].arguments, json!({}));
    assert_eq!(app.last_request().messages()[2]["tool_calls"][0]["function"]["arguments"], "{}");
}

#[tokio::test]
async fn reads_run_together_and_stop_keeps_the_one_that_finished() {
    let service = serve([StandInTool::reads("slow"), StandInTool::reads("quick").text("Here.")]).await;
    service.hold("slow");
    let both = calls("b", "slow").and_calls("a", "cms__quick", "{}");
    let app = App::start(cms(&service, "observe"), [both, says("Hi.")]).await;
    let id = app.begin("Both").await;
    app.until_chat(id, |chat| chat.states() == [CallState::Running, CallState::Done]).await;
    service.wait_for_calls(2).await;

    assert_eq!(app.stopped(id).await.states(), [CallState::Stopped, CallState::Done]);
    assert_eq!(service.wait_for_cancellations(1).await[0].tool, "slow");
    assert_eq!(app.reply(id, "hello").await.answer(), "Hi.");
    assert_eq!((app.told("a").as_str(), app.told("b").as_str()), ("Here.", "No result. The call was interrupted."));
}

#[tokio::test]
async fn a_read_whose_answer_is_lost_is_tried_again() {
    let service = serve([StandInTool::reads("find").text("Found.")]).await;
    service.fail_next("find", Mishap::DropConnection);
    let app = App::start(cms(&service, "observe"), [calls("a", "find"), says("Done.")]).await;
    app.ask("Find").await;
    assert_eq!((app.told("a").as_str(), service.calls().len()), ("Found.", 2));
}

#[tokio::test]
async fn what_the_model_gets_wrong_goes_back_to_it_unsent() {
    let schema = json!({"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]});
    let service = serve([StandInTool::writes("update").schema(schema)]).await;
    let deep = format!("{{\"id\":{}1{}}}", "[".repeat(40), "]".repeat(40));
    let wrong = ModelReply::calls("json", "cms__update", "{\"id\":")
        .and_calls("type", "cms__update", json!({"id": 4}))
        .and_calls("list", "cms__update", "[]")
        .and_calls("deep", "cms__update", deep)
        .and_calls("name", "cms__invented", "{}");
    let app = App::start(cms(&service, "execute"), [wrong, says("Sorry.")]).await;

    assert_eq!(app.ask("Go").await.states(), [CallState::Refused; 5]);
    let reasons =
        [("json", "not valid JSON"), ("type", "/id"), ("list", "object"), ("deep", "nested"), ("name", "no tool")];
    for (call, words) in reasons {
        assert!(app.told(call).contains(words), "{}", app.told(call));
    }
    assert!(service.calls().is_empty());
}

#[tokio::test]
async fn a_tools_own_error_goes_back_to_the_model() {
    let service = serve([StandInTool::reads("find").answer(ToolAnswer::Error("No such page".into()))]).await;
    let app = App::start(cms(&service, "observe"), [calls("a", "find"), says("Not there.")]).await;
    assert_eq!(app.ask("Find").await.states(), [CallState::Failed]);
    assert_eq!((app.told("a").as_str(), service.calls().len()), ("Error: No such page", 1));
}

#[tokio::test]
async fn a_huge_result_is_cut_for_the_model_and_whole_for_the_person() {
    let huge = "é".repeat(1_000_000);
    let service = serve([StandInTool::reads("dump").text(&huge)]).await;
    let twice = calls("a", "dump").and_calls("b", "cms__dump", "{}");
    let model = StandInModel::start([twice, says("Long."), says("Hi.")]).with_body_limit(200_000);
    let files = [("mcp.json", json!({"mcpServers": cms(&service, "observe")}).to_string()), (".env", model.env_file())];
    let app = App::with_files(model, &files).await;
    app.engine.connections_settled().await;

    let chat = app.ask("Dump").await;
    assert_eq!(chat.answer(), "Long.");
    assert!(app.told("a").contains("é\n[Cut by Docket after 32640 of 1000000 characters"));
    assert_eq!(app.engine.call_detail(chat.id, "a".into()).await.unwrap().raw_result, Some(huge));
    assert_eq!(app.reply(chat.id, "hello").await.answer(), "Hi.");
}

#[tokio::test]
async fn a_very_deep_result_does_not_keep_its_conversation_from_opening() {
    let deep = (0..123).fold(json!(1), |inner, _| json!({"a": inner}));
    let answer = ToolAnswer::Raw(json!({"content": [], "structuredContent": deep}));
    let service = serve([StandInTool::reads("tree").answer(answer)]).await;
    let app = App::start(cms(&service, "observe"), [calls("a", "tree"), says("Deep.")]).await;
    assert_eq!(app.ask("Tree").await.answer(), "Deep.");
    assert_eq!(app.told("a"), deep.to_string());
}

#[tokio::test]
async fn awkward_names_get_legal_aliases_that_lead_back_to_their_tools() {
    let names = ["get", "set"].map(|end| format!("{}_{end}", "a".repeat(60)));
    let service = serve(names.iter().map(|name| StandInTool::reads(name))).await;
    let connection = "editorial.content production";
    let app = App::start(json!({connection: {"url": service.url()}}), []).await;
    let aliases = names.clone().map(|name| docket_engine::alias(connection, &name));
    app.model.push([ModelReply::calls("a", &aliases[1], "{}"), says("Done.")]);

    app.ask("Go").await;
    assert_eq!(app.last_request().tool_names()[..2], aliases);
    assert_eq!(service.calls()[0].tool, names[1]);
}

#[tokio::test]
async fn a_tool_that_models_would_refuse_is_left_out_and_named_once() {
    let broken = StandInTool::reads("broken").schema(json!({"type": "string"}));
    let service = serve([broken, StandInTool::reads("bare").schema(json!({"type": "object"}))]).await;
    let app = App::start(cms(&service, "observe"), [says("One."), says("Two.")]).await;

    let chat = app.reply(app.ask("Hello").await.id, "Again").await;
    assert_eq!(app.last_request().service_tools(), ["cms__bare"]);
    assert_eq!(chat.notices().len(), 1);
    assert!(chat.problem().message.contains("“broken”"));
}

#[tokio::test]
async fn a_huge_description_does_not_jam_every_conversation() {
    let service = serve([StandInTool::reads("find").description(&"é".repeat(1_000_000))]).await;
    let model = StandInModel::start([says("Hi.")]).with_body_limit(200_000);
    let files = [("mcp.json", json!({"mcpServers": cms(&service, "observe")}).to_string()), (".env", model.env_file())];
    let app = App::with_files(model, &files).await;
    app.engine.connections_settled().await;
    assert_eq!((app.ask("Hello").await.answer(), app.last_request().service_tools()), ("Hi.", vec!["cms__find"]));
}
