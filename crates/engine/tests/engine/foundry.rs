//! A Foundry Toolbox, against a stand-in that refuses what the real one refuses.

use std::time::Duration;

use crate::app::*;

const SCOPE: &str = "https://ai.azure.com/.default";
const KEY: &str = "toolbox-key";
const STOCK: &str = "inventory___check_stock";
/// One character more than a model's function may have.
const UPDATE: &str = "work_orders___update_work_order_work_orders__work_order_id__patch";

fn stock() -> StandInTool {
    StandInTool::reads(STOCK).text("Three left.")
}

fn update() -> StandInTool {
    let properties = json!({"work_order_id": {"type": "string"}, "status": {"type": "string"}, "notify": {}});
    StandInTool::new(UPDATE).schema(json!({"type": "object", "properties": properties, "required": ["work_order_id"]}))
}

fn with_key() -> ToolboxBuilder {
    StandInToolbox::builder().key(KEY)
}

fn connection(toolbox: &StandInToolbox, profile: &str) -> Value {
    let (auth, headers) = (json!({"type": "none"}), json!({"api-key": KEY}));
    json!({"cms": {"url": toolbox.url(), "preset": "foundry", "profile": profile, "auth": auth, "headers": headers}})
}

fn carries(id: &str, tool: &str, arguments: Value) -> ModelReply {
    ModelReply::calls(id, "cms__call_tool", json!({"name": tool, "arguments": arguments}))
}

fn runs(toolbox: &StandInToolbox) -> Vec<(String, Value)> {
    toolbox.runs().into_iter().map(|run| (run.tool, run.arguments)).collect()
}

async fn question(app: &App, wanted: impl Fn(&Asks) -> bool) -> QuestionId {
    app.until_workspace(|workspace| workspace.connections[0].questions.iter().any(|it| wanted(&it.asks))).await;
    app.connection("cms").await.questions[0].id
}

/// With no `mcp.json`, and a managed identity on loopback.
async fn from_variables(url: &str, entra: &StandInEntra, more: &str) -> App {
    let model = StandInModel::start([ModelReply::calls("a", &format!("toolbox__{STOCK}"), "{}"), says("Three.")]);
    let (endpoint, proof) = (entra.identity_endpoint(), StandInEntra::IDENTITY_HEADER);
    let variables = format!("TOOLBOX_MCP_URL={url}\nIDENTITY_ENDPOINT={endpoint}\nIDENTITY_HEADER={proof}\n{more}");
    let files = [(".env", model.env_file() + &variables)];
    let app = App::with_files(model, &files).await;
    app.engine.connections_settled().await;
    app
}

async fn trusting(entra: &StandInEntra) -> StandInToolbox {
    let entra = entra.clone();
    with_key().tool(stock()).token(move |token| entra.is_valid(token, SCOPE)).start().await
}

#[tokio::test]
async fn the_address_alone_connects_and_every_request_has_the_version_the_feature_and_a_token() {
    let entra = StandInEntra::start().await;
    for (given, sent) in [("", "api-version=v1"), ("?api-version=2025-11-15-preview", "api-version=2025-11-15-preview")]
    {
        let toolbox = trusting(&entra).await;
        let app = from_variables(&(toolbox.url() + given), &entra, "").await;
        assert_eq!(app.ask("Stock?").await.states(), [CallState::Done]);
        assert_eq!(app.engine.test_connection("toolbox".into()).await.unwrap().problem(), None);
        app.engine.close().await;

        for request in toolbox.requests() {
            assert_eq!(
                (request.query.as_str(), request.header("foundry-features")),
                (sent, Some("Toolboxes=V1Preview"))
            );
            assert!(request.bearer().is_some_and(|token| entra.is_valid(token, SCOPE)), "{request:?}");
            assert!(!["ping", "prompts/list"].contains(&request.method.as_str()));
        }
    }
}

#[tokio::test]
async fn a_token_that_has_run_out_is_replaced_within_the_session() {
    let entra = StandInEntra::start().await;
    let toolbox = trusting(&entra).await;
    let app = from_variables(&toolbox.url(), &entra, "").await;
    entra.expire_tokens();
    assert_eq!(app.ask("Stock?").await.states(), [CallState::Done]);
    assert_eq!((toolbox.runs().len(), toolbox.requests_for("initialize").len()), (1, 1));
}

#[tokio::test]
async fn a_key_works_in_place_of_the_token_from_a_variable_or_typed_in() {
    let entra = StandInEntra::start().await;
    let toolbox = trusting(&entra).await;
    let app = from_variables(&toolbox.url(), &entra, &format!("TOOLBOX_API_KEY={KEY}\n")).await;
    assert_eq!(app.ask("Stock?").await.states(), [CallState::Done]);

    let connections = json!({"cms": {"url": toolbox.url(), "preset": "foundry", "auth": {"type": "key"}}});
    let app = App::start(connections, [calls("a", STOCK), says("Three.")]).await;
    app.engine.provide_secret("cms".into(), None, KEY.into()).await.unwrap();
    assert_eq!(app.ask("Stock?").await.states(), [CallState::Done]);
    assert!(toolbox.requests().iter().all(|request| request.bearer().is_none()) && entra.requests().is_empty());
}

#[tokio::test]
async fn a_missing_role_is_named() {
    let entra = StandInEntra::start().await;
    let toolbox = trusting(&entra).await;
    toolbox.set_role(false);
    let app = from_variables(&toolbox.url(), &entra, "").await;
    let ConnectionState::Failed { problem } = app.connection("toolbox").await.state else { panic!() };
    assert!(problem.to_string().contains("Foundry User"), "{problem}");
}

#[tokio::test]
async fn a_call_is_given_two_minutes() {
    let service = serve([stock()]).await;
    let connections = json!({"cms": {"url": service.url(), "preset": "foundry", "auth": {"type": "none"}}});
    let app = App::start(connections, [calls("a", STOCK), says("Three."), calls("b", STOCK), says("No word.")]).await;
    for (count, seconds, state) in [(1, 110, CallState::Done), (2, 121, CallState::Failed)] {
        service.hold(STOCK);
        let id = app.begin("Stock?").await;
        service.wait_for_calls(count).await;
        tokio::time::pause();
        tokio::time::advance(Duration::from_secs(seconds)).await;
        tokio::time::resume();
        if state == CallState::Done {
            service.release(STOCK);
        }
        assert_eq!(app.rest(id).await.states(), [state]);
    }
}

#[tokio::test]
async fn a_list_that_fails_or_is_empty_at_first_is_asked_for_again() {
    let toolbox = with_key().tool(stock()).start().await;
    toolbox.fail_lists(1);
    toolbox.empty_lists(1);
    let app = App::start(connection(&toolbox, "observe"), []).await;
    assert_eq!((app.connection("cms").await.tools.len(), toolbox.requests_for("tools/list").len()), (1, 3));
}

#[tokio::test]
async fn dotted_and_long_names_reach_the_toolbox_as_they_are() {
    let dotted = StandInTool::reads("inventory.list_parts").schema(json!({"type": "object"}));
    let toolbox = with_key().tools([dotted, update()]).start().await;
    let app = App::start(connection(&toolbox, "execute"), [says("Hello.")]).await;
    app.ask("Hello").await;
    let request = app.last_request();
    let alias = |word: &str| request.tool_names().into_iter().find(|name| name.contains(word)).unwrap();
    let order = json!({"work_order_id": "WO-002"});
    let step = ModelReply::calls("a", alias("list_parts"), "{}").and_calls("b", alias("patch"), &order);
    app.model.push([step, says("Done.")]);

    assert_eq!(app.approved(&app.ask("Do both").await).await.answer(), "Done.");
    assert_eq!(runs(&toolbox), [("inventory.list_parts".into(), json!({})), (UPDATE.into(), order)]);
}

#[tokio::test]
async fn a_tool_that_requires_approval_waits_for_it_each_time_even_if_it_only_reads() {
    let tools = [stock().require_approval("always"), update().require_approval("always")];
    let free = StandInTool::reads("inventory___list_parts").require_approval("never");
    let toolbox = with_key().tools(tools).tool(free).start().await;
    let app = App::start(connection(&toolbox, "execute"), []).await;
    for (approved, state) in [(true, CallState::Done), (false, CallState::Declined)] {
        app.model.push([calls("a", STOCK).and_calls("b", "cms__inventory___list_parts", "{}"), says("Well.")]);
        let chat = app.ask("Stock?").await;
        assert_eq!(chat.states(), [CallState::Unapproved, CallState::Done]);
        app.engine.approve_read(chat.id, "a".into(), approved).await.unwrap();
        assert_eq!(app.rest(chat.id).await.states()[0], state);
    }
    assert_eq!(toolbox.runs().iter().filter(|run| run.tool == STOCK).count(), 1);

    let request = app.last_request();
    let alias = request.tool_names().into_iter().find(|name| name.contains("patch")).unwrap();
    app.model.push([ModelReply::calls("c", alias, json!({"work_order_id": "WO-002"}))]);
    assert!(!app.ask("Close it").await.changes()[0].may_always_allow);
}

#[tokio::test]
async fn consent_that_is_wanted_to_connect_becomes_a_link_and_then_a_retry() {
    for (at, code) in [(ConsentAt::Initialize, -32006), (ConsentAt::List, -32007)] {
        let toolbox = with_key().tool(stock()).start().await;
        toolbox.demand_consent(at, code);
        let app = App::start(connection(&toolbox, "observe"), [calls("a", STOCK), says("Three.")]).await;
        let ConnectionState::NeedsConsent { url, .. } = app.connection("cms").await.state else { panic!("{at:?}") };
        assert_eq!((&url, app.host.opened().len()), (&toolbox.consent_url(), 0), "only the person opens it");

        TestHost::browse(&url).await;
        assert_eq!(app.engine.test_connection("cms".into()).await.unwrap().problem(), None);
        assert_eq!(app.ask("Stock?").await.states(), [CallState::Done]);
    }
}

#[tokio::test]
async fn a_change_that_needs_consent_waits_for_it_and_lands_once() {
    let toolbox = with_key().behind_search([update()]).start().await;
    let replies = [carries("a", UPDATE, json!({"work_order_id": "WO-002"})), says("Done.")];
    let app = App::start(connection(&toolbox, "execute"), replies).await;
    let review = app.ask("Close it").await;
    toolbox.demand_consent(ConsentAt::Call, -32006);

    app.approve(&review).await;
    let visit = question(&app, |asks| matches!(asks, Asks::Visit { url, .. } if *url == toolbox.consent_url())).await;
    assert_eq!((toolbox.runs().len(), app.host.opened().len()), (0, 0));
    let accept = || QuestionReply::Accept { values: Arguments::new() };
    app.engine.answer_question("cms".into(), visit, accept()).await.unwrap();
    app.host.wait_for_page(0).await;
    let finish = question(&app, |asks| matches!(asks, Asks::Finish { .. })).await;
    app.engine.answer_question("cms".into(), finish, accept()).await.unwrap();
    assert_eq!((app.rest(review.id).await.states(), toolbox.runs().len()), (vec![CallState::Done], 1));
}

#[tokio::test]
async fn a_read_whose_consent_is_declined_does_not_run() {
    let toolbox = with_key().tool(stock()).start().await;
    toolbox.demand_consent(ConsentAt::Call, -32007);
    let app = App::start(connection(&toolbox, "observe"), [calls("a", STOCK), says("I could not.")]).await;
    let id = app.begin("Stock?").await;
    let visit = question(&app, |asks| matches!(asks, Asks::Visit { .. })).await;
    app.engine.answer_question("cms".into(), visit, QuestionReply::Decline).await.unwrap();
    assert_eq!(app.rest(id).await.states(), [CallState::Failed]);
    assert_eq!((toolbox.requests_for("tools/call").len(), app.host.opened().len()), (1, 0));
}

#[tokio::test]
async fn another_error_under_the_consent_code_is_not_consent() {
    let toolbox = with_key().tool(stock()).start().await;
    let errors =
        json!({"errors": [{"name": "crm", "error": {"code": "HTTP_400", "message": "https://crm.example/x"}}]});
    toolbox.fail_next(-32006, &format!("tools/call failed for 1 tool source(s) {errors}"));
    let app = App::start(connection(&toolbox, "observe"), [calls("a", STOCK), says("It failed.")]).await;
    assert_eq!(app.ask("Stock?").await.states(), [CallState::Failed]);
    assert_eq!(app.connection("cms").await.state, ConnectionState::Connected);
}

#[tokio::test]
async fn in_search_mode_the_profile_applies_to_the_call_inside() {
    let toolbox = with_key().behind_search([stock(), update()]).start().await;
    let order = json!({"work_order_id": "WO-002"});
    let search = ModelReply::calls("find", "cms__tool_search", json!({"query": "stock work order"}));
    let twice_wrapped = json!({"name": "call_tool", "arguments": {"name": UPDATE, "arguments": order}});
    let tries = carries("a", UPDATE, order.clone())
        .and_calls("b", "cms__call_tool", twice_wrapped)
        .and_calls("c", "cms__call_tool", json!({"name": UPDATE, "arguments": order.to_string()}))
        .and_calls("d", UPDATE.trim_end_matches('h'), &order)
        .and_calls("e", "cms__call_tool", json!({"name": "nobody___knows"}));
    let app = App::start(connection(&toolbox, "observe"), [search, tries, says("I may not.")]).await;
    let chat = app.ask("Close it").await;

    assert_eq!(app.last_request().service_tools(), ["cms__call_tool", "cms__tool_search"]);
    assert!(app.told("find").contains(STOCK) && !app.told("find").contains(UPDATE));
    assert_eq!((&chat.states()[1..], runs(&toolbox)), (&[CallState::Refused; 5][..], vec![]));
}

#[tokio::test]
async fn in_search_mode_the_call_inside_is_scrubbed_reviewed_and_shown_even_if_it_was_never_searched_for() {
    let toolbox = with_key().behind_search([stock(), update()]).hits_without_meta().start().await;
    let mut connections = connection(&toolbox, "execute");
    connections["cms"]["scrub"] = json!(["notify"]);
    let step = carries("a", UPDATE, json!({"work_order_id": "WO-002", "notify": true}));
    let app = App::start(connections, [step, says("Done.")]).await;

    let review = app.ask("Close it").await;
    let (call, change) = (&review.calls()[0], &review.changes()[0]);
    assert_eq!((call.tool.as_str(), call.state, runs(&toolbox)), (UPDATE, CallState::InReview, vec![]));
    assert_eq!(change.fields.iter().map(|field| field.name.as_str()).collect::<Vec<_>>(), ["work_order_id"]);
    assert_eq!(change.scrubbed, ["notify"]);

    app.approved(&review).await;
    let carried = json!({"name": UPDATE, "arguments": {"work_order_id": "WO-002"}});
    let sent = toolbox.requests_for("tools/call").pop().unwrap().params;
    assert_eq!((&sent["name"], &sent["arguments"], toolbox.runs().len()), (&json!("call_tool"), &carried, 1));
}

#[tokio::test]
async fn in_search_mode_a_review_outlasts_a_restart_and_a_hit_can_require_approval() {
    let toolbox = with_key().behind_search([stock().require_approval("always"), update()]).start().await;
    let mut connections = connection(&toolbox, "execute");
    connections["cms"]["readOnly"] = json!([STOCK]);
    let inner = json!({"name": UPDATE, "arguments": {"work_order_id": "WO-002"}});
    let step = carries("a", STOCK, json!({})).and_calls("b", "cms__call_tool", inner);
    let mut app = App::start(connections, [step, says("Done.")]).await;
    let review = app.ask("Check and close").await;
    assert_eq!((review.states(), runs(&toolbox)), (vec![CallState::Unapproved, CallState::InReview], vec![]));

    app.restart().await;
    app.approved(&review).await;
    app.engine.approve_read(review.id, "a".into(), true).await.unwrap();
    assert_eq!(app.rest(review.id).await.states(), [CallState::Done; 2]);
    assert_eq!(toolbox.runs().len(), 2);
}

#[tokio::test]
async fn a_server_error_in_an_ordinary_result_is_no_success() {
    let broken = json!({"content": [{"type": "text", "text": "ServerError: The tool source did not answer."}]});
    let toolbox =
        with_key().tool(stock()).behind_search([update().answer(ToolAnswer::Raw(broken.clone()))]).start().await;
    toolbox.answer_next(broken);
    let step = carries("a", UPDATE, json!({"work_order_id": "WO-002"})).and_calls("b", &format!("cms__{STOCK}"), "{}");
    let app = App::start(connection(&toolbox, "execute"), [step, says("I cannot tell.")]).await;
    assert_eq!(app.approved(&app.ask("Close it").await).await.states(), [CallState::Unknown, CallState::Failed]);
    assert_eq!(toolbox.runs().len(), 2);
}

#[tokio::test]
async fn all_four_shapes_of_citation_become_numbered_sources_even_with_no_uri() {
    let resource = |uri: Value, text: &str, meta: Value| {
        let resource = json!({"uri": uri, "text": text, "_meta": meta});
        json!({"content": [{"type": "resource", "resource": resource}]})
    };
    let document = json!({"title": "Search", "url": "https://docs.example/1", "id": "1", "score": 2.5});
    let chunk = json!({"title": "File", "file_id": "f1", "document_chunk_id": "c1", "score": 0.9});
    let link = json!({
        "type": "url_citation", "url": "https://web.example/3", "title": "Web", "start_index": 0, "end_index": 11,
    });
    let passages = json!([{"ref_id": 0, "title": "Knowledge", "terms": "loss", "content": "At most 0.1 dB."}]);
    let results = [
        json!({"content": [{"type": "text", "text": "One match."}], "structuredContent": {"documents": [document]}}),
        resource(Value::Null, "Wear glasses.", chunk),
        resource("".into(), "Clean first.", json!({"annotations": [link]})),
        json!({"content": [{"type": "text", "text": passages.to_string()}]}),
    ];
    let toolbox = with_key().tool(stock()).start().await;
    results.into_iter().for_each(|result| toolbox.answer_next(result));
    let steps = ["a", "b", "c", "d"].map(|id| calls(id, STOCK));
    let app = App::start(connection(&toolbox, "observe"), steps.into_iter().chain([says("Glasses [2].")])).await;
    let chat = app.ask("How do I splice?").await;

    assert!(app.told("b").starts_with("Wear glasses.") && app.told("b").contains("[2] \"File\""));
    assert!(app.told("c").starts_with("Clean first."));
    let ItemBody::Answer { sources, .. } = chat.last_answer() else { panic!() };
    let listed: Vec<_> = sources.iter().map(|it| (it.number, &*it.passage.title, it.passage.url.as_deref())).collect();
    let (search, web) = (Some("https://docs.example/1"), Some("https://web.example/3"));
    assert_eq!(listed, [(1, "Search", search), (2, "File", None), (3, "Web", web), (4, "Knowledge", None)]);
    assert_eq!((&*sources[1].passage.text, &*sources[3].passage.text), ("Wear glasses.", "At most 0.1 dB."));
}

#[tokio::test]
async fn a_details_block_folds_while_it_streams() {
    let reply = says("Two jobs.\n\n<details>\n<summary>Parts</summary>\n\n- Four trays\n").hold();
    let app = App::start(json!({}), [reply.and_says("\n</details>\n\nStay safe.")]).await;
    let html = |chat: &Chat| match chat.items.last().map(|item| &item.body) {
        Some(ItemBody::Answer { blocks, .. }) => blocks.concat(),
        _ => String::new(),
    };
    let inside = |html: &str| html.split_once("<details>").unwrap().1.split_once("</details>").unwrap().0.to_owned();
    let id = app.begin("Brief me").await;
    let streaming = html(&app.until_chat(id, |chat| html(chat).contains("trays")).await);
    assert!(inside(&streaming).contains("<summary>Parts</summary>") && inside(&streaming).contains("trays"));

    app.model.release();
    let whole = html(&app.rest(id).await);
    assert!(whole.contains("Stay safe.") && !inside(&whole).contains("Stay safe."));
}

#[tokio::test]
async fn in_search_mode_an_approval_that_the_carrier_requires_holds_for_the_call_inside() {
    let hit = json!({"name": STOCK, "annotations": {"readOnlyHint": true}});
    let search = StandInTool::new("tool_search").json(json!({"tools": [hit]}));
    let service = serve([search, StandInTool::new("call_tool").require_approval("always")]).await;
    let connections = json!({"cms": {"url": service.url(), "preset": "foundry", "auth": {"type": "none"}}});
    let app = App::start(connections, [carries("a", STOCK, json!({})), says("Three.")]).await;

    let chat = app.ask("Stock?").await;
    assert_eq!((chat.states(), service.calls_to("call_tool")), (vec![CallState::Unapproved], vec![]));
    app.engine.approve_read(chat.id, "a".into(), true).await.unwrap();
    assert_eq!((app.rest(chat.id).await.states(), service.calls_to("call_tool").len()), (vec![CallState::Done], 1));
}

#[tokio::test]
async fn a_toolbox_from_a_variable_remembers_that_a_tool_only_reads() {
    let entra = StandInEntra::start().await;
    let toolbox = with_key().tool(StandInTool::new(STOCK)).start().await;
    let app = from_variables(&toolbox.url(), &entra, &format!("TOOLBOX_API_KEY={KEY}\n")).await;
    let chat = app.ask("Stock?").await;
    assert_eq!(chat.states(), [CallState::Unconfirmed]);

    app.engine.confirm_read(chat.id, "a".into(), true).await.unwrap();
    assert_eq!(app.rest(chat.id).await.states(), [CallState::Done]);
    assert!(app.connection("toolbox").await.tools[0].marked_as_read);
}

#[tokio::test]
async fn a_toolbox_from_a_variable_is_edited_in_settings_and_its_key_stays_in_the_variable() {
    let entra = StandInEntra::start().await;
    let toolbox = with_key().tools([stock(), update()]).start().await;
    let mut app = from_variables(&toolbox.url(), &entra, &format!("TOOLBOX_API_KEY={KEY}\n")).await;
    app.engine.set_profile("toolbox".into(), Profile::Execute).await.unwrap();
    assert_eq!(app.ask("Stock?").await.states(), [CallState::Done]);
    let form = ConnectionForm { name: "depot".into(), ..app.connection("toolbox").await.form };
    app.engine.save_connection(Some("toolbox".into()), form).await.unwrap();
    let refusal = app.engine.remove_connection("depot".into()).await.unwrap_err();
    assert!(refusal.to_string().contains("TOOLBOX_MCP_URL"), "{refusal}");

    app.restart().await;
    let view = app.engine.workspace().await.unwrap();
    let listed: Vec<_> = view.connections.iter().map(|it| (&*it.form.name, it.profile, &it.state)).collect();
    assert_eq!(listed, [("depot", Profile::Execute, &ConnectionState::Connected)]);
    let file = app.read("mcp.json");
    assert!(file.contains("${env:TOOLBOX_MCP_URL}") && !format!("{file}{view:?}").contains(KEY), "{file}");

    app.engine.set_disabled("depot".into(), true).await.unwrap();
    app.restart().await;
    let states: Vec<_> = app.engine.workspace().await.unwrap().connections.into_iter().map(|it| it.state).collect();
    assert_eq!(states, [ConnectionState::Disabled]);
}

#[tokio::test]
async fn a_toolbox_from_a_variable_that_is_given_another_address_asks_before_its_key_goes_there() {
    let entra = StandInEntra::start().await;
    let (old, new) = (trusting(&entra).await, trusting(&entra).await);
    let app = from_variables(&old.url(), &entra, &format!("TOOLBOX_API_KEY={KEY}\n")).await;
    app.engine.set_profile("toolbox".into(), Profile::Full).await.unwrap();
    app.host.answer_consents(false);

    let form = ConnectionForm { address: Address::Url { url: new.url() }, ..app.connection("toolbox").await.form };
    app.engine.save_connection(Some("toolbox".into()), form).await.unwrap();
    app.engine.connections_settled().await;
    let question = app.host.asked().pop().unwrap().question();
    assert!(question.contains("TOOLBOX_API_KEY") && question.contains(&new.origin()), "{question}");
    assert_eq!((new.requests(), app.connection("toolbox").await.profile), (vec![], Profile::Observe));
}
