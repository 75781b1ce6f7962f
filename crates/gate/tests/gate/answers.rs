//! Reading answers by a preset's rules.

use docket_gate::{Verdict, conceal, judge};
use docket_protocol::{Content, Denial, ToolOutput};
use docket_workspace::Preset;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn says(text: impl ToString) -> ToolOutput {
    ToolOutput { is_error: false, ..ToolOutput::error(text.to_string()) }
}

fn governed(tool: &str, output: &ToolOutput) -> Verdict {
    judge(Preset::named("algenta"), tool, output)
}

fn blocked() -> Value {
    json!({"error": {"code": "execution_blocked_confidence", "gate": "confidence", "message": "Too {low}", "override_hint": "Ask"}})
}

fn relayed(body: impl std::fmt::Display) -> Value {
    json!({"error": {"code": "execution_blocked_confidence", "message": format!("API error 409: {body}"), "status_code": 409}})
}

#[test]
fn every_form_of_a_denial_reads_the_same() {
    let forms = [
        ToolOutput::error(format!("Error executing tool execute_decision: {}", blocked())),
        says(blocked()),
        ToolOutput { structured: Some(blocked()), ..ToolOutput::default() },
        says(relayed(blocked())),
        ToolOutput::error(format!("Tool {{x}} failed: {} (see the log)", relayed(blocked()))),
    ];
    let (gate, code) = ("confidence".into(), "execution_blocked_confidence".into());
    let denial = Denial { gate, code, message: "Too {low}".into(), override_hint: Some("Ask".into()) };
    for form in forms {
        assert_eq!(governed("execute_decision", &form), Verdict::Denied(denial.clone()), "{form:?}");
    }
}

#[test]
fn a_tool_error_that_tells_of_a_breakdown_is_no_refusal() {
    let verdict = |words: &str| judge(None, "create", &ToolOutput::error(words));
    for words in [
        "HTTP error 503: Service Unavailable",
        "Upstream request timed out",
        "failed with status code 502",
        "Error calling tool 'create': Request error: ",
        "timeout of 5000ms exceeded",
        "socket hang up",
        "Output validation error: 'id' is a required property",
        "MCP error -32602: Invalid structured content for tool create",
    ] {
        assert_eq!(verdict(words), Verdict::Unsure, "{words}");
    }
    for words in [
        "HTTP error 422: the limit is 500",
        "Input validation error: timeout must be a number",
        "Bad request error: title is required",
        "Request error: 422 Client Error: Unprocessable Entity",
    ] {
        assert_eq!(verdict(words), Verdict::Refused, "{words}");
    }
    assert_eq!(judge(None, "get", &says("The job timed out")), Verdict::Done);
}

#[test]
fn a_denial_with_no_gate_takes_it_from_its_code() {
    let verdict = governed("simulate", &says(json!({"error": {"code": "execution_blocked_curfew"}})));
    assert!(matches!(verdict, Verdict::Denied(denial) if denial.gate == "curfew"));
}

#[test]
fn a_hint_in_a_quotation_that_was_cut_short_stays_out_of_the_message() {
    let Verdict::Denied(denial) = governed("x", &says(relayed(r#"{"error": {"override_hint": "Set force"#))) else {
        panic!()
    };
    assert_eq!(denial.message, "API error 409:");
    assert!(denial.override_hint.unwrap().contains("Set force"));
}

#[test]
fn only_a_whole_receipt_is_one() {
    let receipt =
        |status| json!({"decision_id": "d", "webhook_url": "u", "executed_at": "t", "execution_status": status});
    assert!(matches!(
        governed("execute_decision", &says(receipt("delivered"))),
        Verdict::Receipt { delivered: true, .. }
    ));
    assert!(matches!(
        governed("execute_decision", &says(receipt("failed"))),
        Verdict::Receipt { delivered: false, .. }
    ));
    for other in
        [receipt("pending"), json!({"execution_status": "delivered"}), json!("OK"), json!([receipt("delivered")])]
    {
        assert_eq!(governed("execute_decision", &says(&other)), Verdict::Unsure, "{other}");
    }
}

#[test]
fn an_error_inside_a_result_is_a_refusal_only_below_500() {
    let status = |status| governed("log_decision", &says(json!({"error": {"code": "x", "status_code": status}})));
    assert_eq!((status(422), status(503)), (Verdict::Refused, Verdict::Unsure));
    assert_eq!(governed("query_data", &says(json!({"error": null, "rows": [blocked()]}))), Verdict::Done);
    assert_eq!(judge(None, "x", &says(blocked())), Verdict::Done);
}

#[test]
fn a_record_that_mentions_a_server_error_is_not_one() {
    let toolbox = |text: &str| judge(Preset::named("foundry"), "x", &says(text));
    assert_eq!(toolbox("ServerError: the tool source failed"), Verdict::Unsure);
    assert_eq!(toolbox(r#"{"error": {"code": "ServerError"}}"#), Verdict::Unsure);
    assert_eq!(toolbox(r#"{"title": "Router shows ServerError"}"#), Verdict::Done);
    assert_eq!(toolbox("Troubleshooting\n\nIf you see ServerError, restart."), Verdict::Done);
}

#[test]
fn a_screenshot_becomes_one_picture_and_leaves_the_text() {
    let shot = json!({"type": "png", "screenshot_base64": "iVBORw0KGgo="});
    let output = conceal(Preset::named("sitecore"), ToolOutput { structured: Some(shot.clone()), ..says(shot) });
    assert_eq!(output.content[1..], [Content::Media { mime_type: "image/png".into(), data: "iVBORw0KGgo=".into() }]);
    assert!(!output.text().contains("iVBOR") && !output.structured.unwrap().to_string().contains("iVBOR"));
}

#[test]
fn a_screenshot_leaves_the_text_however_it_is_wrapped() {
    let shot = r#"{"type": "png", "screenshot_base64": "iVBORw0K\u002BGgo="}"#;
    let resource = Content::Resource { uri: None, text: shot.into(), meta: None };
    for form in [
        says(format!("Page {{home}}: {shot} and again {shot}. Done.")),
        says(json!({"result": shot})),
        ToolOutput { structured: Some(json!({"result": shot})), ..says(shot) },
        ToolOutput { content: vec![resource], ..ToolOutput::default() },
    ] {
        let mut output = conceal(Preset::named("sitecore"), form);
        let picture = Content::Media { mime_type: "image/png".into(), data: "iVBORw0K+Ggo=".into() };
        assert_eq!(output.content.split_off(1), [picture]);
        assert!(output.text().contains("png") && !format!("{output:?}").contains("iVBOR"), "{output:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 48, ..Default::default() })]

    #[test]
    fn a_preview_secret_is_gone_however_its_address_is_written(
        lead in prop::sample::select(vec!["?secret=", "?a=1&secret=", "?a=1&amp;Secret=", r"?a=1\u0026secret=", "%3Fsecret%3D"]),
        secret in r"ZZ([A-Z0-9+/=_.~-]|\\/|\\u002B){0,20}ZZ",
    ) {
        let text = format!(r#"{{"url": "https://site.example/{lead}{secret}&page=7", "name": "Home"}}"#);
        let structured = Some(serde_json::from_str(&text).unwrap());
        let output = conceal(Preset::named("sitecore"), ToolOutput { structured, ..says(text) });
        prop_assert!(!serde_json::to_string(&output).unwrap().contains("ZZ"));
        let kept: Value = serde_json::from_str(&output.text()).unwrap();
        prop_assert!(kept["url"].as_str().unwrap().ends_with("&page=7") && kept["name"] == "Home");
    }
}
