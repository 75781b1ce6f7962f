use jiff::Timestamp;
use serde_json::json;

use crate::support::{Running, assert_says, column, http};

#[tokio::test]
async fn every_tool_but_the_two_writes_says_that_it_only_reads() {
    let running = Running::start().await;
    let tools = running.field.tools().await;
    let writes = tools.iter().filter(|tool| tool.annotations.as_ref().unwrap().read_only_hint != Some(true));
    assert_eq!(writes.map(|tool| &*tool.name).collect::<Vec<_>>(), ["create_work_order", "update_work_order"]);
}

#[tokio::test]
async fn filters_match_exactly_and_combine() {
    let running = Running::start().await;
    let list = |filters| running.field.call("list_work_orders", filters);
    let found = list(json!({ "assigned_technician": "North crew 2", "priority": "high", "status": "open" })).await;
    assert_eq!(column(&found, "id"), ["WO-003", "WO-004"]);
    assert_eq!(list(json!({ "assigned_technician": "North" })).await, json!([]));
}

#[tokio::test]
async fn the_link_of_an_order_opens_what_it_holds_now_as_text() {
    let running = Running::start().await;
    running.field.call("update_work_order", json!({ "work_order_id": "WO-001", "description": "<b>R&D" })).await;
    let link = format!("http://127.0.0.1:{}/practice/orders/WO-001", running.practice.port());
    assert_says(&http().get(link).send().await.unwrap().text().await.unwrap(), "<dd>&lt;b>R&amp;D</dd>");
}

#[tokio::test]
async fn due_dates_count_from_today() {
    let field = Running::start().await.practice.field();
    let hours_ahead = |id| {
        let due: Timestamp = field.work_order(id).unwrap().due_date.parse().unwrap();
        due.duration_since(Timestamp::now()).as_hours()
    };
    assert!((-24..24).contains(&hours_ahead("WO-001")));
    assert!((72..120).contains(&hours_ahead("WO-005")));
}

#[tokio::test]
async fn an_update_changes_only_the_given_fields_and_replaces_the_parts_whole() {
    let running = Running::start().await;
    let mut expected = running.field.call("get_work_order", json!({ "work_order_id": "WO-001" })).await;
    let parts = json!([{ "part_id": "FIB-018", "quantity": 1 }]);
    let after =
        running.field.call("update_work_order", json!({ "work_order_id": "WO-001", "parts_needed": parts })).await;

    assert_ne!(after["updated_at"], expected["updated_at"]);
    (expected["parts_needed"], expected["updated_at"]) = (parts, after["updated_at"].clone());
    assert_eq!(after, expected);
}

#[tokio::test]
async fn a_bad_update_is_a_tool_error_and_changes_nothing() {
    let running = Running::start().await;
    let before = running.practice.field();
    for (name, value, said) in [
        ("work_order_id", json!("WO-999"), "Work order not found"),
        ("status", json!("done"), "Invalid arguments"),
        ("due_date", json!("tomorrow"), "due_date must be"),
        ("parts_needed", json!([{ "part_id": "FIB-001", "quantity": 0 }]), "Invalid arguments"),
        ("parts_needed", json!([{ "part_id": "FIB-999", "quantity": 1 }]), "Part not found"),
    ] {
        let mut arguments = json!({ "work_order_id": "WO-001", "title": "Changed" });
        arguments[name] = value;
        assert_says(&running.field.error("update_work_order", arguments).await, said);
    }
    assert_eq!(running.practice.field(), before);
}

#[tokio::test]
async fn creates_that_arrive_together_each_get_an_order_of_their_own() {
    let running = Running::start().await;
    let order = json!({
        "title": "Check pole 9", "description": "It leans.", "priority": "low", "assigned_technician": "South crew 1",
        "location": "Ferry Road", "due_date": "2030-01-02T09:00:00Z",
    });
    futures::future::join_all((0..3).map(|_| running.field.call("create_work_order", order.clone()))).await;
    let orders = running.restart(false).await.practice.field().work_orders;
    let created: Vec<_> = orders.iter().filter(|order| order.title == "Check pole 9").collect();
    assert_eq!(created.iter().map(|order| &*order.id).collect::<Vec<_>>(), ["WO-011", "WO-012", "WO-013"]);
    assert!(created.iter().all(|order| order.status == "open"));
}

#[tokio::test]
async fn a_batch_counts_stock_at_the_threshold_as_low_and_names_its_misses() {
    let running = Running::start().await;
    let ids = json!({ "part_ids": ["FIB-001", "FIB-014", "FIB-008", "FIB-999"] });
    let stock = running.field.call("check_stock_batch", ids).await;
    assert_eq!(stock["summary"], json!({ "total": 4, "in_stock": 1, "low": 1, "out_of_stock": 1, "not_found": 1 }));
    assert_eq!(stock["results"][3], json!({ "id": "FIB-999", "error": "Part not found: FIB-999" }));
    assert_eq!(stock["results"][1], running.field.call("check_stock", json!({ "part_id": "FIB-014" })).await);
}

#[tokio::test]
async fn parts_are_found_by_category_text_and_id() {
    let Running { field, practice: _practice, folder: _folder, .. } = Running::start().await;
    let splitters = field.call("list_parts", json!({ "category": "Splitters" })).await;
    assert_eq!(column(&splitters["parts"], "id"), ["FIB-007", "FIB-008"]);
    let found = field.call("search_parts", json!({ "query": "otdr" })).await;
    assert_eq!(found["parts"], json!([field.call("get_part_details", json!({ "part_id": "FIB-014" })).await]));
    assert_says(&field.error("get_part_details", json!({ "part_id": "FIB-999" })).await, "Part not found");
}

#[tokio::test]
async fn the_best_passage_comes_first_and_an_unrelated_question_finds_none() {
    let running = Running::start().await;
    let search = |query: &str| running.field.call("search_procedures", json!({ "queries": [query] }));
    assert_eq!(search("What splice loss is acceptable?").await[0]["ref_id"], "FP-01.3");
    assert_eq!(search("How do I climb poles safely?").await[0]["ref_id"], "FP-03.1");
    assert_eq!(search("What is the holiday allowance?").await, json!([]));
}

#[tokio::test]
async fn an_outage_ends_when_its_work_order_is_completed() {
    let running = Running::start().await;
    let status = async || running.field.call("get_network_status", json!({ "area": "mill" })).await["areas"].clone();
    assert_eq!(column(&status().await, "status"), ["outage"]);
    running.field.call("update_work_order", json!({ "work_order_id": "WO-001", "status": "completed" })).await;
    assert_eq!(column(&status().await, "status"), ["operational"]);
}
