//! Past sixty tools, the model searches for what it needs.

use crate::app::*;

async fn large() -> StandInService {
    let filler = (0..70).map(|n| StandInTool::reads(&format!("report_{n}")).description("Gives a sales report."));
    let schema = json!({"type": "object", "properties": {"id": {"type": "string"}, "force": {}}, "required": ["id"]});
    let own = [
        StandInTool::reads("lookupInvoice").description("Finds one bill by its number.").text("Paid."),
        StandInTool::writes("archive_invoice").description("Puts bills away.").schema(schema),
        StandInTool::writes("delete_invoice"),
    ];
    serve(filler.chain(own)).await
}

fn find(query: &str) -> ModelReply {
    ModelReply::calls("find", "find_tools", json!({"query": query}))
}

fn uses(id: &str, tool: &str, arguments: Value) -> ModelReply {
    ModelReply::calls(id, "use_tool", json!({"name": format!("cms__{tool}"), "arguments": arguments}))
}

fn found(app: &App) -> Vec<String> {
    let result: Value = serde_json::from_str(&app.told("find")).unwrap();
    result["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn a_large_service_goes_behind_the_search_and_a_small_one_keeps_its_schemas() {
    let (large, small) = (large().await, serve([StandInTool::reads("find")]).await);
    let connections = json!({"cms": {"url": large.url()}, "notes": {"url": small.url()}});
    let replies = [find("invoices"), uses("a", "lookupInvoice", json!({"number": 7})), says("It is paid.")];
    let app = App::start(connections, replies).await;

    let chat = app.ask("Is it paid?").await;
    assert_eq!(
        app.last_request().tool_names(),
        ["notes__find", "find_tools", "use_tool", "audit_records", "show_table"]
    );
    assert_eq!(found(&app), ["cms__lookupInvoice"], "the profile hides the writes from the search too");
    assert_eq!((chat.calls()[1].tool.as_str(), app.told("a").as_str()), ("lookupInvoice", "Paid."));
    assert_eq!(large.calls()[0].arguments, json!({"number": 7}));
}

#[tokio::test]
async fn a_tool_that_is_named_exactly_is_found_first() {
    let service = large().await;
    let app = App::start(cms(&service, "observe"), [find("report_63"), says("Found.")]).await;
    app.ask("Find it").await;
    assert_eq!((found(&app)[0].as_str(), found(&app).len()), ("cms__report_63", 8));
}

#[tokio::test]
async fn a_found_tool_still_passes_the_gate() {
    let service = large().await;
    let connections = json!({"cms": {"url": service.url(), "profile": "execute", "scrub": ["force"]}});
    let replies = [
        find("archive"),
        uses("a", "delete_invoice", json!({})),
        uses("b", "archive_invoice", json!({})),
        uses("c", "imagined", json!({})),
        uses("d", "archive_invoice", json!(r#"{"id": "7", "force": true}"#)),
        says("Archived."),
    ];
    let app = App::start(connections, replies).await;

    let review = app.ask("Archive it").await;
    assert_eq!(review.states()[1..], [CallState::Refused, CallState::Refused, CallState::Refused, CallState::InReview]);
    assert!(!app.told("find").contains("force") && service.calls().is_empty());
    app.approved(&review).await;
    let call = service.calls().remove(0);
    assert_eq!((call.tool.as_str(), call.arguments), ("archive_invoice", json!({"id": "7"})));
}

#[tokio::test]
async fn a_found_delete_is_always_reviewed() {
    let service = large().await;
    let app = App::start(cms(&service, "full"), [uses("a", "delete_invoice", json!({}))]).await;
    let change = app.ask("Delete it").await.changes().remove(0);
    assert_eq!((change.state, change.destructive, change.may_always_allow), (ChangeState::Proposed, true, false));
    assert!(service.calls().is_empty());
}
