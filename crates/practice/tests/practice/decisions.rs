use serde_json::{Value, json};

use crate::support::{Running, assert_says};

async fn execute(running: &Running, id: &str, more: Value) -> Value {
    let mut arguments = more;
    arguments["decision_id"] = id.into();
    if arguments["webhook_url"].is_null() {
        arguments["webhook_url"] = running.decisions.call("get_contract", json!({})).await["webhook_url"].take();
    }
    running.decisions.call("execute_decision", arguments).await
}

#[tokio::test]
async fn each_gate_denies_in_the_real_servers_form_and_is_lifted_only_by_its_own_flag() {
    let running = Running::start().await;
    assert_eq!(execute(&running, "DEC-001", json!({})).await["execution_status"], "delivered");
    let running = running.restart(false).await;
    for (id, gate, wrong, right) in [
        ("DEC-001", "idempotency", "override_safety", "force"),
        ("DEC-002", "confidence", "force", "override_safety"),
        ("DEC-003", "risk_floor", "force", "override_safety"),
    ] {
        let error = execute(&running, id, json!({ wrong: true })).await["error"].take();
        assert_eq!((&error["code"], &error["status_code"]), (&json!(format!("execution_blocked_{gate}")), &json!(409)));
        let quoted = error["message"].as_str().unwrap().strip_prefix("API error 409: ").unwrap();
        let quoted: Value = serde_json::from_str(quoted).unwrap();
        assert_eq!((&error["gate"], &quoted["error"]["gate"]), (&Value::Null, &json!(gate)));
        assert_says(quoted["error"]["override_hint"].as_str().unwrap(), right);
        assert_eq!(execute(&running, id, json!({ right: true })).await["execution_status"], "delivered");
    }
    let logged = running.restart(true).await.practice.decisions().logged;
    assert!(logged.iter().all(|decision| decision.delivered_at.is_none()));
}

#[tokio::test]
async fn a_logged_plan_can_be_carried_out_and_a_failed_delivery_tried_again() {
    let running = Running::start().await;
    let variables =
        json!([{ "name": "saving", "low": 900, "high": 1500 }, { "name": "cost", "low": -300, "high": -100 }]);
    let plan = json!({ "chosen_action": "Buy a second splicer", "variables": variables });
    let plan = running.decisions.call("plan_decision", plan).await;
    assert_eq!((&plan["expected_value"], &plan["confidence"]), (&json!(1000.0), &json!(1.0)));
    assert_eq!(running.decisions.call("log_decision", plan).await["decision_id"], "DEC-005");

    let elsewhere = json!({ "webhook_url": "https://nowhere.example" });
    assert_eq!(execute(&running, "DEC-005", elsewhere).await["execution_status"], "failed");
    assert_eq!(execute(&running, "DEC-005", json!({})).await["execution_status"], "delivered");
    assert_eq!(execute(&running, "DEC-006", json!({})).await["error"]["status_code"], 404);
}

#[tokio::test]
async fn estimates_follow_the_figures() {
    let running = Running::start().await;
    let even = json!({ "variables": [{ "name": "gain", "low": -100, "high": 100 }] });
    let even = running.decisions.call("simulate", even).await;
    assert_eq!((&even["probability_of_loss"], &even["p5_downside"]), (&json!(0.5), &json!(-94.97)));

    let action =
        |name: &str, gain: i32| json!({ "name": name, "variables": { "gain": { "low": gain, "high": gain } } });
    let best = running.decisions.call("recommend", json!({ "actions": [action("less", 1), action("more", 2)] })).await;
    assert_eq!((&best["recommended_action"], &best["confidence"]), (&json!("more"), &json!(1.0)));
}
