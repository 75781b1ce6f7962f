//! Plays the guide against the real services, with the test standing where the engine does.

use docket_practice::scripts;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::desk::{COMPLETE, RENAME, UNDO, WARRANTY};
use crate::support::{Running, assert_says, http};

const BRIEFING: &str = "Give me today's briefing.";
const PARTS: &str = "Do we have all the parts for WO-001?";
const AUDIT: &str = "Which pages lack a meta description or alt text? Make a spreadsheet.";
const DECLINED: &str = "Not sent. The person declined it. Do not propose it again unless they ask.";
const VERIFIED: &str = "Sent. Docket read it back, and the record holds it.";

#[derive(Default)]
struct Reply {
    pieces: Vec<String>,
    calls: Vec<Value>,
}

struct Played {
    answer: String,
    /// The tools called in each step.
    steps: Vec<Vec<String>>,
}

struct Conversation<'a> {
    running: &'a Running,
    tools: Vec<String>,
    messages: Vec<Value>,
}

impl<'a> Conversation<'a> {
    async fn new(running: &'a Running) -> Self {
        let mut tools = ["replace_text", "list_changes", "undo_changes"].map(String::from).to_vec();
        for (name, client) in
            [("website", &running.website), ("field", &running.field), ("decisions", &running.decisions)]
        {
            tools.extend(client.tools().await.iter().map(|tool| format!("{name}__{}", tool.name)));
        }
        Self { running, tools, messages: vec![json!({ "role": "system", "content": "Be brief." })] }
    }

    async fn ask(&mut self, prompt: &str) -> Played {
        self.ask_with(prompt, |_, _| None).await
    }

    /// Where `instead` gives a tool message, the call does not reach its service.
    async fn ask_with(&mut self, prompt: &str, instead: impl Fn(&str, &Value) -> Option<String>) -> Played {
        self.messages.push(json!({ "role": "user", "content": prompt }));
        let mut steps = Vec::new();
        loop {
            let Reply { pieces, calls } = self.reply().await;
            self.messages.push(json!({ "role": "assistant", "content": pieces.concat(), "tool_calls": calls }));
            if calls.is_empty() {
                return Played { answer: pieces.concat(), steps };
            }
            let mut step = Vec::new();
            for call in calls {
                let name = call["function"]["name"].as_str().unwrap();
                assert!(self.tools.iter().any(|tool| tool == name), "{name} is not offered");
                let (connection, tool) = name.split_once("__").unwrap_or(("", name));
                let arguments = serde_json::from_str(call["function"]["arguments"].as_str().unwrap()).unwrap();
                let text = match instead(tool, &arguments) {
                    Some(text) => text,
                    None => self.run(connection, tool, arguments).await,
                };
                self.messages.push(json!({ "role": "tool", "tool_call_id": call["id"], "content": text }));
                step.push(tool.to_owned());
            }
            steps.push(step);
            assert!(steps.len() < 10, "the script does not end");
        }
    }

    async fn run(&self, connection: &str, tool: &str, arguments: Value) -> String {
        let client = match connection {
            "website" => &self.running.website,
            "field" => &self.running.field,
            _ => &self.running.decisions,
        };
        let text = client.text(tool, arguments).await;
        let failed = |error| format!("Failed. {error}");
        match tool {
            "update_work_order" => text.map_or_else(failed, |answer| format!("{VERIFIED}\n{answer}")),
            "execute_decision" => text.map_or_else(failed, |answer| format!("Sent.\n{answer}")),
            _ => text.unwrap_or_else(|error| format!("Error: {error}")),
        }
    }

    async fn reply(&self) -> Reply {
        let tools: Vec<_> =
            self.tools.iter().map(|name| json!({ "type": "function", "function": { "name": name } })).collect();
        let body = json!({ "model": "Scripted guide", "stream": true, "messages": self.messages, "tools": tools });
        let request = http().post(self.running.practice.guide_url() + "/chat/completions").json(&body);
        let stream = request.send().await.unwrap().error_for_status().unwrap().text().await.unwrap();
        let (mut reply, mut finish) = (Reply::default(), Value::Null);
        for event in stream.strip_suffix("data: [DONE]\n\n").unwrap().split_terminator("\n\n") {
            let chunk: Value = serde_json::from_str(event.strip_prefix("data: ").unwrap()).unwrap();
            let choice = &chunk["choices"][0];
            reply.pieces.extend(choice["delta"]["content"].as_str().map(String::from));
            reply.calls.extend(choice["delta"]["tool_calls"].as_array().cloned().unwrap_or_default());
            finish = choice["finish_reason"].clone();
        }
        assert_eq!(finish, if reply.calls.is_empty() { "stop" } else { "tool_calls" });
        reply
    }
}

fn when(wanted: &'static str, text: &str) -> impl Fn(&str, &Value) -> Option<String> {
    move |tool, _| (tool == wanted).then(|| text.to_owned())
}

/// A table's rows without their padding.
fn unpadded(answer: &str) -> String {
    answer.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

#[tokio::test]
async fn every_script_that_needs_only_the_services_plays_in_one_conversation_however_it_is_typed() {
    let running = Running::start().await;
    let mut conversation = Conversation::new(&running).await;
    for starter in scripts().into_iter().filter(|script| {
        ![AUDIT, BRIEFING, PARTS, RENAME, UNDO, WARRANTY].contains(&&*script.prompt)
            && script.attachment.is_none()
            && !script.prompt.starts_with("Translate")
    }) {
        let typed = format!("  {} ", starter.prompt.to_uppercase().replace('\'', "’").replace(' ', "  "));
        let played = conversation.ask(typed.trim_end_matches(['.', '?', ' '])).await;
        assert!(!played.steps.is_empty(), "{}", starter.prompt);
        assert!(!played.answer.contains("unknown") && !played.answer.contains("could not"), "{}", played.answer);
    }
}

#[tokio::test]
async fn other_text_is_told_in_small_pieces_that_this_is_a_script() {
    let running = Running::start().await;
    let mut conversation = Conversation::new(&running).await;
    conversation
        .messages
        .push(json!({ "role": "user", "content": [{ "type": "text", "text": "Is WO-003 completed?" }] }));
    let Reply { pieces, calls } = conversation.reply().await;

    assert!(calls.is_empty());
    assert!(pieces.len() > 20 && pieces.iter().all(|piece| piece.len() < 40), "{pieces:?}");
    for part in ["a script, not an AI", "Settings", ".env", COMPLETE, RENAME] {
        assert_says(&pieces.concat(), part);
    }
}

#[tokio::test]
async fn the_overview_counts_the_pages_that_are_there_now() {
    let running = Running::start().await;
    running.website.call("delete_content", json!({ "itemId": running.item("/legal").id })).await;
    let pages = running.practice.website().items.iter().filter(|item| item.is_page()).count();
    let answer = Conversation::new(&running).await.ask("Which sites and pages do we have?").await.answer;
    assert_says(&answer, &format!("**{pages} pages** on **2 sites**"));
    assert!(!answer.contains("legal"));
}

#[tokio::test]
async fn the_rename_reports_each_outcome_and_what_could_not_be_read() {
    let running = Running::start().await;
    let group = |outcome: &str, name: &str| json!({ "outcome": outcome, "count": 1, "records": [format!("{name} ({}, en)", running.item("").id)] });
    let report = json!({
        "changes": [
            group(VERIFIED, "Home"),
            group("Not sent. It waits for the person's review. This record has changed.", "Pricing"),
            group("Not sent yet. It is approved, and waits in the outbox to go out by itself.", "A | B"),
            group("Failed. The service answered with an error: Locked", "Warranty"),
            group("Something else", "News"),
        ],
        "records_read": 9,
        "could_not_read": { "count": 3, "examples": ["get_all_pages_by_site for solterra, de-DE: Index offline"] },
    });
    let played = Conversation::new(&running).await.ask_with(RENAME, when("replace_text", &report.to_string())).await;
    for part in [
        "**1 of 5 changes** was verified.",
        "| Back in review | 1 | This record has changed. |",
        "**Waiting in the outbox**\n\n- A \\| B (en)",
        "| Failed | 1 | The service answered with an error: Locked. |",
        "**Outcome unknown**\n\n- News (en)",
        "solterra, de-DE: Index offline\n- and 2 more",
    ] {
        assert_says(&unpadded(&played.answer), part);
    }
}

#[tokio::test]
async fn a_rename_that_could_not_look_does_not_pass_for_nothing_found() {
    let running = Running::start().await;
    for (result, said) in [
        (r#"{"could_not_read":{"count":1,"examples":["list_sites"]}}"#, "could not check everything"),
        ("Error: That is too many.", "I could not draw up the rename. That is too many."),
        (r#"{"changes":[{"sta"#, "cut short"),
    ] {
        assert_says(
            &Conversation::new(&running).await.ask_with(RENAME, when("replace_text", result)).await.answer,
            said,
        );
    }
}

#[tokio::test]
async fn the_splice_loss_comes_from_its_passage_after_the_warning_or_not_at_all() {
    let running = Running::start().await;
    let mut conversation = Conversation::new(&running).await;
    let prompt = "What splice loss is acceptable?";
    let answer = conversation.ask(prompt).await.answer;
    assert!(answer.starts_with("> Warning"), "{answer}");
    assert_says(&answer, "at most 0.10 dB");
    assert_says(&answer, "FP-01.3, Fusion splicing: acceptable splice loss");
    assert_says(&conversation.ask_with(prompt, when("search_procedures", "[]")).await.answer, "I will not guess");
}

#[tokio::test]
async fn an_order_is_completed_once() {
    let running = Running::start().await;
    let mut conversation = Conversation::new(&running).await;
    assert_says(&conversation.ask(COMPLETE).await.answer, "Done.");
    assert_eq!(running.status("WO-002"), "completed");
    let again = conversation.ask(COMPLETE).await;
    assert_eq!(again.steps, [["get_work_order"]]);
    assert_says(&again.answer, "already **completed**");
}

#[tokio::test]
async fn any_order_is_closed_in_the_usual_words_and_a_note_is_not_taken_for_another_job() {
    let running = Running::start().await;
    let mut conversation = Conversation::new(&running).await;
    for (id, prompt) in [
        ("WO-002", "Mark WO-002 complete"),
        ("WO-003", "please close wo 3."),
        ("WO-001", "Close WO-001, splice loss 0.04 dB"),
    ] {
        assert_says(&conversation.ask(prompt).await.answer, "Done.");
        assert_eq!(running.status(id), "completed");
    }
}

#[tokio::test]
async fn only_a_change_that_was_read_back_is_called_done_and_none_is_tried_twice() {
    let running = Running::start().await;
    let mut conversation = Conversation::new(&running).await;
    for (result, said) in [
        (DECLINED, "was not sent, so I left WO-002 as it was: **in progress**. You declined it."),
        ("Not sent. It was cancelled before it left.", "It was cancelled before it left."),
        ("Failed. Locked by dispatch", "failed. Locked by dispatch."),
        ("Not sent yet. It is approved, and waits in the outbox.", "**waiting in the outbox**"),
        ("Not sent. It waits for the person's review.", "**back in review**"),
        ("Failed. It did not stick.\n{\"status\":\"completed\"}", "**did not stick**"),
        ("Undone. It was sent.", "taken it back"),
        ("Outcome unknown.", "I cannot tell"),
        ("Something else", "I cannot tell"),
        ("Sent.\n{\"status\":\"open\"}", "gives the status as **open**"),
    ] {
        let played = conversation.ask_with(COMPLETE, when("update_work_order", result)).await;
        assert_says(&played.answer, said);
        assert_eq!(played.steps, [["get_work_order"], ["update_work_order"]]);
    }
}

#[tokio::test]
async fn a_read_that_fails_or_is_cut_stops_the_script_before_any_change() {
    let running = Running::start().await;
    let mut conversation = Conversation::new(&running).await;
    for (result, said) in [("Error: Not found", "The service said: Not found."), ("{\"id\":\"WO-0", "cut short")] {
        let played = conversation.ask_with(COMPLETE, when("get_work_order", result)).await;
        assert_says(&played.answer, said);
        assert_eq!(played.steps, [["get_work_order"]]);
    }
}

#[tokio::test]
async fn a_missing_tool_is_explained_and_no_other_service_is_used_in_its_place() {
    let running = Running::start().await;
    let mut conversation = Conversation::new(&running).await;
    conversation.tools.retain(|tool| !tool.contains("update_"));
    for prompt in [RENAME, WARRANTY, UNDO, COMPLETE] {
        assert_says(&conversation.ask(prompt).await.answer, "**Look only**");
    }

    conversation.tools = vec!["dispatch__get_work_order".into(), "dispatch__update_work_order".into()];
    let played = conversation.ask(COMPLETE).await;
    assert_says(&played.answer, "I need **Practice field work** for this, and it is not connected");
    assert!(played.steps.is_empty());
}

#[tokio::test]
async fn a_change_is_still_reported_when_its_service_has_gone_since() {
    let running = Running::start().await;
    let mut conversation = Conversation::new(&running).await;
    conversation.ask(COMPLETE).await;
    conversation.messages.pop();
    conversation.tools.clear();
    assert_says(&conversation.reply().await.pieces.concat(), "Done.");
}

#[tokio::test]
async fn whatever_a_service_says_stays_text() {
    let running = Running::start().await;
    let pieces = [
        "*", "_", "`", "[a](b)", "![a](b)", "<b>", "&amp;", "|", "\\", "\n", " ", "# ", "- ", "1. ", "~~", "---", "é",
        "+", "=",
    ];
    let texts = prop::collection::vec(prop::sample::select(pieces.to_vec()), 1..8).prop_map(|pieces| pieces.concat());
    let mut runner =
        TestRunner::new(Config { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() });
    let texts: Vec<_> = (0..100).map(|_| texts.new_tree(&mut runner).unwrap().current()).collect();

    // A passage's id opens a list item, and its content opens a quotation.
    let mut passages: Vec<_> = texts
        .iter()
        .map(|text| json!({ "ref_id": text, "title": "t", "content": format!("Warning {text}") }))
        .collect();
    passages.push(json!({ "ref_id": "r", "title": "t", "content": "A splice may lose 1 dB." }));
    let passages = json!(passages).to_string();
    let mut conversation = Conversation::new(&running).await;
    let answer =
        conversation.ask_with("What splice loss is acceptable?", when("search_procedures", &passages)).await.answer;

    let (mut lines, mut bold) = (Vec::<String>::new(), 0);
    for event in
        Parser::new_ext(&answer, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS)
    {
        match event {
            Event::Start(Tag::Paragraph | Tag::Item) => lines.push(String::new()),
            Event::Text(text) => *lines.last_mut().unwrap() += &text,
            Event::Start(Tag::Strong) => bold += 1,
            Event::Start(Tag::BlockQuote(_) | Tag::List(None)) | Event::End(_) => {}
            other => panic!("{other:?} in {answer}"),
        }
    }
    assert_eq!((lines.len(), bold), (2 * texts.len() + 3, 2));
    for (text, source) in texts.iter().zip(&lines[texts.len() + 2..]) {
        assert_eq!(*source, text.split_whitespace().collect::<Vec<_>>().join(" ") + ", t");
    }
}
