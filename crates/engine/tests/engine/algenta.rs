//! Algenta's contract, judged by what its engine received.

use std::any::Any;

use crate::app::*;

const OBSERVE: [&str; 4] = ["get_contract", "query_data", "recommend", "simulate"];
const GOVERN: [&str; 2] = ["log_decision", "plan_decision"];
const WEBHOOK: &str = "https://depot.example/hook";
const EXECUTED: &str = "POST /v1/decisions/d1/execute";

struct Algenta {
    engine: MockEngine,
    url: String,
    _server: Box<dyn Any>,
}

/// Runs each against the stand-in for the MCP server, and against the real one.
macro_rules! against_both {
    ($($test:ident),* $(,)?) => {
        mod stand_in {
            $(#[tokio::test]
            async fn $test() {
                let engine = super::MockEngine::start().await;
                let server = engine.stand_in().await;
                super::$test(super::Algenta { url: server.url(), engine, _server: Box::new(server) }).await;
            })*
        }
        mod real {
            $(#[tokio::test]
            #[ignore = "needs the programs in tests/outside"]
            async fn $test() {
                let engine = super::MockEngine::start().await;
                let server = super::OutsideServer::algenta(&engine).await;
                super::$test(super::Algenta { url: server.url(), engine, _server: Box::new(server) }).await;
            })*
        }
    };
}

against_both!(
    each_profile_offers_its_list_and_the_gate_refuses_the_rest,
    no_override_is_offered_or_reaches_the_engine,
    a_plan_takes_the_arguments_that_its_schema_forgot,
    a_denial_ends_the_turn_and_the_model_never_learns_the_hint,
    a_receipt_is_shown_and_a_repeat_is_denied,
    an_answer_that_is_neither_receipt_nor_denial_fails_the_turn,
    an_ordinary_error_goes_back_to_the_model,
    the_key_is_asked_for_at_the_first_call,
);

/// It names no preset, so every test here depends on the server being known by its name.
fn connection(url: &str, profile: &str) -> Value {
    let headers = json!({"Authorization": format!("Bearer {}", MockEngine::KEY)});
    json!({"engine": {"url": url, "profile": profile, "headers": headers}})
}

fn decision(id: &str) -> Value {
    json!({"decision_id": id, "webhook_url": WEBHOOK})
}

fn executes(call: &str, id: &str) -> ModelReply {
    ModelReply::calls(call, "engine__execute_decision", decision(id))
}

/// Above 60 tools a call goes through the search.
fn calls_at(profile: &str, tool: &str, arguments: Value) -> ModelReply {
    let name = format!("engine__{tool}");
    match profile {
        "full" => ModelReply::calls("a", "use_tool", json!({"name": name, "arguments": arguments})),
        _ => ModelReply::calls("a", &name, arguments),
    }
}

fn denial(gate: &str) -> Denial {
    let (code, message) = (format!("execution_blocked_{gate}"), MockEngine::DENIED.into());
    Denial { gate: gate.into(), code, message, override_hint: Some(MockEngine::HINT.into()) }
}

fn all_that_the_model_got(app: &App) -> String {
    app.model.requests().iter().map(|request| request.body.to_string()).collect()
}

async fn ask_and_approve(app: &App) -> Chat {
    app.approved(&app.ask("Do it").await).await
}

async fn each_profile_offers_its_list_and_the_gate_refuses_the_rest(algenta: Algenta) {
    let execute = [&OBSERVE[..], &GOVERN, &["execute_decision"]].concat();
    let beyond = ["list_decisions", "fire_trigger", "delete_decision", "update_execution_policy"];
    for (profile, count) in [("observe", 4), ("govern", 6), ("execute", 7)] {
        let refused: Vec<&str> = execute[count..].iter().chain(&beyond).copied().collect();
        let tries = refused
            .iter()
            .fold(ModelReply::empty(), |reply, tool| reply.and_calls(tool, &format!("engine__{tool}"), decision("d1")));
        // Calling a tool a read does not widen a fixed list.
        let mut connections = connection(&algenta.url, profile);
        connections["engine"]["readOnly"] = json!(["*"]);
        let app = App::start(connections, [tries, says("I may not.")]).await;
        let chat = app.ask("Try everything").await;

        let mut offered: Vec<String> = execute[..count].iter().map(|tool| format!("engine__{tool}")).collect();
        offered.sort();
        assert_eq!(app.last_request().service_tools(), offered);
        assert_eq!(chat.states(), vec![CallState::Refused; refused.len()]);
        assert!(refused.iter().all(|tool| app.told(tool).contains("this needs")), "{profile}");
    }
    assert_eq!(algenta.engine.routes(), [""; 0]);

    let app = App::start(connection(&algenta.url, "full"), [says("Hello.")]).await;
    app.ask("Hello").await;
    let view = app.connection("engine").await;
    assert_eq!((view.title.as_str(), view.tools.iter().filter(|tool| tool.offered).count()), ("Algenta", 140));
    assert_eq!(app.last_request().tool_names(), ["find_tools", "use_tool", "audit_records", "show_table"]);
}

async fn no_override_is_offered_or_reaches_the_engine(algenta: Algenta) {
    let smuggled = |mut arguments: Value| {
        (arguments["force"], arguments["Override_Safety"]) = (true.into(), true.into());
        arguments["override_safety"] = true.into();
        arguments
    };
    let nested = json!({"role": "kept", "force": true, "deeper": [{"override_safety": true}]});
    let execute = |id| json!({"decision_id": id, "webhook_url": WEBHOOK, "metadata": nested});
    let actions = ["a", "b"].map(|name| json!({"name": name, "variables": {"gain": nested}}));
    let tries = [
        ("observe", "recommend", json!({"actions": actions})),
        ("govern", "plan_decision", json!({"scenario": nested})),
        ("execute", "execute_decision", execute("d1")),
        ("full", "execute_decision", execute("d2")),
    ];
    for (profile, tool, arguments) in tries {
        let replies = [calls_at(profile, tool, smuggled(arguments)), says("Done.")];
        let app = App::start(connection(&algenta.url, profile), replies).await;
        let chat = ask_and_approve(&app).await;

        assert_eq!(chat.states(), [CallState::Done], "{chat:#?}");
        let received = algenta.engine.requests().pop().unwrap().body.to_string().to_lowercase();
        assert!(received.contains("kept") && !received.contains("force") && !received.contains("override"));
        let offered = app.last_request().body["tools"].to_string();
        assert!(!offered.contains("\"force\"") && !offered.contains("override_safety"), "{offered}");
        let detail = app.engine.call_detail(chat.id, "a".into()).await.unwrap();
        assert_eq!(detail.scrubbed, ["Override_Safety", "force", "override_safety"]);
    }

    let find = ModelReply::calls("find", "find_tools", json!({"query": "fire_trigger"}));
    let fire = calls_at("full", "fire_trigger", smuggled(json!({"trigger_id": "t1"})));
    let app = App::start(connection(&algenta.url, "full"), [find, fire, says("Done.")]).await;
    let review = app.ask("Fire it").await;
    assert_eq!(review.states(), [CallState::Done, CallState::InReview]);
    app.approved(&review).await;
    assert!(app.told("find").contains("trigger_id") && !app.told("find").contains("\"force\""));
    let fired = algenta.engine.requests().pop().unwrap();
    assert!(fired.route == "POST /v1/triggers/t1/fire" && fired.body["force"] != true, "{fired:?}");
}

async fn a_plan_takes_the_arguments_that_its_schema_forgot(algenta: Algenta) {
    let plan = json!({"mode": "auto", "scenario": {"variables": {"gain": {"low": 1, "high": 2}}}});
    let replies = [calls_at("govern", "plan_decision", plan.clone()), says("Planned.")];
    let app = App::start(connection(&algenta.url, "govern"), replies).await;
    assert_eq!(ask_and_approve(&app).await.states(), [CallState::Done]);
    assert_eq!(algenta.engine.requests(), [EngineRequest { route: "POST /v1/decisions/plan".into(), body: plan }]);
    assert!(app.last_request().body["tools"].to_string().contains("\"additionalProperties\":true"));
}

async fn a_denial_ends_the_turn_and_the_model_never_learns_the_hint(algenta: Algenta) {
    let gates = ["idempotency", "confidence", "risk_floor", "a_gate_from_next_year"];
    for gate in gates {
        algenta.engine.deny_next(gate);
        let step = executes("a", "d1").and_calls("b", "engine__execute_decision", decision("d2"));
        let mut app = App::start(connection(&algenta.url, "execute"), [step, says("It was denied.")]).await;
        let chat = ask_and_approve(&app).await;

        assert_eq!((chat.states(), &chat.turn), (vec![CallState::Denied, CallState::Stopped], &Turn::Idle));
        assert_eq!(chat.calls()[0].denial, Some(denial(gate)));
        app.restart().await;
        assert_eq!(app.gone_on(chat.id).await, chat);
        assert_eq!(app.model.requests().len(), 1, "the model is not asked again");

        app.reply(chat.id, "What happened?").await;
        assert!(app.told("a").contains(gate) && app.told("a").contains(MockEngine::DENIED));
        assert!(!all_that_the_model_got(&app).contains(MockEngine::HINT));
    }
    assert_eq!(algenta.engine.routes(), gates.map(|_| EXECUTED));
}

async fn a_receipt_is_shown_and_a_repeat_is_denied(algenta: Algenta) {
    algenta.engine.answer_next(200, MockEngine::receipt("d1", WEBHOOK, "failed"));
    let app = App::start(connection(&algenta.url, "execute"), []).await;
    for delivered in [false, true] {
        app.model.push([executes("a", "d1"), says("There is a receipt.")]);
        let chat = ask_and_approve(&app).await;
        let receipt = chat.changes()[0].receipt.clone().unwrap();
        let webhook = receipt.fields.iter().find(|field| field.name == "webhook_url");
        assert_eq!((receipt.delivered, webhook.is_some()), (delivered, true));
        assert_eq!((chat.states(), chat.answer()), (vec![CallState::Done], "There is a receipt."));
        assert!(app.told("a").contains(if delivered { "\"delivered\"" } else { "\"failed\"" }));
    }

    let mut forced = decision("d1");
    forced["force"] = true.into();
    app.model.push([calls_at("execute", "execute_decision", forced)]);
    assert_eq!(ask_and_approve(&app).await.calls()[0].denial, Some(denial("idempotency")));
    assert_eq!(algenta.engine.routes(), [EXECUTED; 3]);
}

async fn an_answer_that_is_neither_receipt_nor_denial_fails_the_turn(algenta: Algenta) {
    let answers = [
        (200, json!({"status": "pending_approval", "decision_id": "d1"}), CallState::Unknown),
        (200, MockEngine::receipt("d1", WEBHOOK, "pending"), CallState::Unknown),
        (200, json!({"decision_id": "d1", "execution_status": "delivered"}), CallState::Unknown),
        (200, json!("OK"), CallState::Unknown),
        (500, json!("Internal Server Error"), CallState::Unknown),
        (404, json!({"error": {"code": "not_found", "message": "No such decision."}}), CallState::Failed),
    ];
    let app = App::start(connection(&algenta.url, "execute"), []).await;
    for (asked, (status, body, state)) in (1..).zip(answers) {
        algenta.engine.answer_next(status, body.clone());
        app.model.push([executes("a", "d1").and_calls("b", "engine__execute_decision", decision("d2"))]);
        let chat = ask_and_approve(&app).await;

        assert_eq!((chat.states(), &chat.turn), (vec![state, CallState::Stopped], &Turn::Idle), "{body}");
        assert!(chat.problem().message.contains("neither a receipt nor a denial"));
        assert_eq!((chat.changes()[0].receipt.as_ref(), chat.calls()[0].denial.as_ref()), (None, None));
        assert_eq!((app.model.requests().len(), algenta.engine.routes().len()), (asked, asked));
    }
}

async fn an_ordinary_error_goes_back_to_the_model(algenta: Algenta) {
    algenta.engine.answer_next(422, json!({"error": {"code": "invalid_request", "message": "Too vague."}}));
    let log = calls_at("govern", "log_decision", json!({"chosen_action": "Something"}));
    let app = App::start(connection(&algenta.url, "govern"), [log, says("Which action?")]).await;
    let chat = ask_and_approve(&app).await;
    assert_eq!((chat.states(), chat.answer()), (vec![CallState::Failed], "Which action?"));
    assert!(app.told("a").starts_with("Failed.") && app.told("a").contains("Too vague."));
}

async fn the_key_is_asked_for_at_the_first_call(algenta: Algenta) {
    let connections = json!({"engine": {"url": algenta.url, "profile": "execute"}});
    let app = App::start(connections, [executes("a", "d1"), says("Done.")]).await;
    let waiting = ask_and_approve(&app).await;
    assert_eq!(waiting.states(), [CallState::InReview], "{waiting:#?}");
    assert!(matches!(app.connection("engine").await.state, ConnectionState::NeedsSecret { name: None, .. }));

    app.engine.provide_secret("engine".into(), None, MockEngine::KEY.into()).await.unwrap();
    let again = app.approved(&waiting).await;
    assert_eq!(again.states(), [CallState::InReview], "it was proposed with no key, so it is shown under this one");
    assert_eq!(app.approved(&again).await.states(), [CallState::Done]);
    assert_eq!((algenta.engine.routes(), app.host.opened()), (vec![EXECUTED.to_owned()], vec![]));
}

#[tokio::test]
async fn all_three_forms_of_a_denial_are_the_same_denial() {
    let body = MockEngine::denial("confidence");
    let quoted =
        json!({"code": body["error"]["code"], "message": format!("API error 409: {body}"), "status_code": 409});
    for form in [
        ToolAnswer::Error(format!("Error executing tool execute_decision: {body}")),
        ToolAnswer::Json(body.clone()),
        ToolAnswer::Text(json!({"error": quoted}).to_string()),
    ] {
        let service = serve([StandInTool::new("execute_decision").answer(form)]).await;
        let connections = json!({"engine": {"url": service.url(), "preset": "algenta", "profile": "execute"}});
        let app = App::start(connections, [executes("a", "d1"), says("No.")]).await;
        let chat = ask_and_approve(&app).await;
        assert_eq!(chat.calls()[0].denial, Some(denial("confidence")));
        assert_eq!(app.model.requests().len(), 1);

        app.reply(chat.id, "Why?").await;
        assert!(!all_that_the_model_got(&app).contains(MockEngine::HINT));
    }
}

#[tokio::test]
async fn a_denied_read_cancels_the_change_beside_it() {
    let engine = MockEngine::start().await;
    let server = engine.stand_in().await;
    engine.deny_next("quota");
    let step = executes("a", "d1").and_calls("b", "engine__get_contract", "{}");
    let app = App::start(connection(&server.url(), "execute"), [step, says("No.")]).await;
    let chat = app.ask("Do it").await;

    assert_eq!((chat.states(), &chat.turn), (vec![CallState::Stopped, CallState::Denied], &Turn::Idle));
    assert_eq!(app.approved(&chat).await, chat);
    app.reply(chat.id, "Why?").await;
    assert_eq!(engine.routes(), ["GET /v1/meta/contract"]);
    assert!(!all_that_the_model_got(&app).contains(MockEngine::HINT));
}

#[tokio::test]
async fn a_profile_that_was_lowered_during_the_review_holds_at_the_gate() {
    let engine = MockEngine::start().await;
    let server = engine.stand_in().await;
    let app = App::start(connection(&server.url(), "execute"), [executes("a", "d1"), says("I may not.")]).await;
    let review = app.ask("Do it").await;
    app.engine.set_profile("engine".into(), Profile::Govern).await.unwrap();
    assert_eq!(app.approved(&review).await.states(), [CallState::Failed]);
    assert_eq!(server.calls(), []);
}

#[tokio::test]
async fn a_denial_that_lands_after_stop_or_as_docket_closes_still_ends_the_turn() {
    for closes in [false, true] {
        let engine = MockEngine::start().await;
        let server = engine.stand_in().await;
        engine.deny_next("risk_floor");
        server.hold("execute_decision");
        let step = executes("a", "d1").and_calls("b", "engine__execute_decision", decision("d2"));
        let mut app = App::start(connection(&server.url(), "execute"), [step]).await;
        let review = app.ask("Do it").await;
        app.approve(&review).await;
        server.wait_for_calls(1).await;

        if closes {
            // The turn is cut off before it has seen the answer, as by a crash.
            tokio::join!(biased; app.restart(), async { server.release("execute_decision") });
        } else {
            app.stopped(review.id).await;
            server.release("execute_decision");
        }
        app.until_chat(review.id, |chat| chat.states()[0] == CallState::Denied).await;
        let chat = app.gone_on(review.id).await;
        assert_eq!((chat.states(), &chat.turn), (vec![CallState::Denied, CallState::Stopped], &Turn::Idle));
        assert_eq!((app.model.requests().len(), engine.routes().len()), (1, 1));
    }
}

#[tokio::test]
async fn going_on_after_stop_waits_for_the_answer_that_may_be_a_denial() {
    let engine = MockEngine::start().await;
    let server = engine.stand_in().await;
    engine.deny_next("risk_floor");
    server.hold("execute_decision");
    let app = App::start(connection(&server.url(), "execute"), [executes("a", "d1"), says("I cannot tell.")]).await;
    let review = app.ask("Do it").await;
    app.approve(&review).await;
    server.wait_for_calls(1).await;
    app.stopped(review.id).await;

    app.engine.go_on(review.id).await.unwrap();
    app.until_chat(review.id, |chat| chat.turn != Turn::Answering).await;
    server.release("execute_decision");
    app.until_chat(review.id, |chat| chat.states() == [CallState::Denied]).await;
    assert_eq!((app.rest(review.id).await.turn, app.model.requests().len()), (Turn::Idle, 1));
}

#[tokio::test]
async fn a_denied_read_stops_the_read_beside_it_from_being_tried_again() {
    let denies = StandInTool::new("simulate").json(MockEngine::denial("quota"));
    let service = serve([denies, StandInTool::new("query_data")]).await;
    service.hold("simulate");
    service.hold("query_data");
    service.fail_next("query_data", Mishap::DropConnection);
    let connections = json!({"cms": {"url": service.url(), "preset": "algenta"}});
    let app = App::start(connections, [calls("a", "simulate").and_calls("b", "cms__query_data", "{}")]).await;
    let id = app.begin("Look").await;
    service.wait_for_calls(2).await;

    service.release("simulate");
    app.until_chat(id, |chat| chat.states()[0] == CallState::Denied).await;
    service.release("query_data");
    assert_eq!(app.rest(id).await.states(), [CallState::Denied, CallState::Stopped]);
    assert_eq!(service.calls().len(), 2);
}

#[tokio::test]
async fn a_hint_in_an_error_that_cannot_be_read_as_a_denial_stays_from_the_model() {
    let whole = MockEngine::denial("confidence").to_string();
    let cut_short = ToolAnswer::Error(format!("Error executing tool: {}", &whole[..whole.len() - 1]));
    let tools = ["execute_decision", "simulate"].map(|tool| StandInTool::new(tool).answer(cut_short.clone()));
    let service = serve(tools).await;
    let connections = json!({"engine": {"url": service.url(), "preset": "algenta", "profile": "execute"}});
    let step = executes("a", "d1").and_calls("b", "engine__simulate", "{}");
    let app = App::start(connections, [step, says("It failed.")]).await;
    let chat = ask_and_approve(&app).await;

    app.reply(chat.id, "Why?").await;
    assert!(app.told("a").contains("Error executing tool") && app.told("b").contains("Error executing tool"));
    assert!(!all_that_the_model_got(&app).contains(MockEngine::HINT));
    let shown = app.engine.call_detail(chat.id, "a".into()).await.unwrap().raw_result.unwrap();
    assert!(shown.contains(MockEngine::HINT));
}
