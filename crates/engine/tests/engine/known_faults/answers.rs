//! Answers that are split, cut, filtered, late or too large.

use std::time::Instant;

use futures::future::join_all;

use super::*;

#[tokio::test]
async fn characters_split_between_reads_are_shown_stored_and_forwarded_exactly() {
    for api in APIS {
        let service = serve([StandInTool::reads("find")]).await;
        let step = says(WIDE).and_calls("a", "cms__find", json!({"query": WIDE}));
        let mut app = over(api, cms(&service, "observe"), [step, says("Found."), says("Hi.")]).await;
        let form = ModelForm { endpoint: splitting_characters(app.model.url()).await, ..app.model.form_over(api) };
        app.pick(form, Some(StandInModel::KEY)).await;

        let chat = app.ask("Find").await;
        assert_eq!(chat.answers()[0], (WIDE, AnswerState::Complete), "{api:?}");
        assert_eq!(service.calls()[0].arguments, json!({"query": WIDE}));

        app.restart().await;
        app.reply(chat.id, "hello").await;
        let request = app.last_request();
        assert_eq!(request.texts("assistant"), [WIDE, "Found."]);
        assert_eq!(request.messages()[2]["tool_calls"][0]["function"]["arguments"], json!({"query": WIDE}).to_string());
    }
}

#[tokio::test]
async fn an_answer_that_ends_in_its_text_or_inside_a_call_is_incomplete_and_can_be_tried_again() {
    for api in APIS {
        let text = || says("Step 1: close the");
        let half = || text().and_calls("a", "cms__find", r#"{"id":"4"#);
        for cut in [text().cut(), half().cut(), half().hold().disconnect()] {
            let service = serve([StandInTool::reads("find")]).await;
            let app = over(api, cms(&service, "observe"), [cut, says("Whole.")]).await;
            let id = app.begin("How?").await;
            app.until_chat(id, |chat| chat.answers().iter().any(|(text, _)| text.ends_with("the"))).await;
            app.model.release();

            let chat = app.rest(id).await;
            assert_eq!(chat.answers(), [("Step 1: close the", AnswerState::Incomplete)], "{api:?}");
            assert_eq!((chat.problem().remedy.clone(), app.model.requests().len()), (Some(Remedy::TryAgain), 1));
            let chat = app.gone_on(id).await;
            assert_eq!((chat.answer(), chat.calls(), service.calls()), ("Whole.", vec![], vec![]));
        }
    }
}

#[tokio::test]
async fn a_filter_is_named_once_and_the_prompt_that_it_left_unanswered_is_not_sent_again() {
    for api in APIS {
        let refused = ModelReply::fails(400, json!({"error": {"code": "content_filter"}}));
        for filtered in [ModelReply::empty().finish("content_filter"), refused] {
            let app = over(api, json!({}), [filtered, says("Hi.")]).await;
            let chat = app.ask("Blocked words").await;
            assert!(chat.problem().message.contains("content filter"), "{chat:?}");
            assert_eq!((chat.answers(), app.model.requests().len()), (vec![], 1));

            assert_eq!(app.reply(chat.id, "hello").await.answer(), "Hi.");
            assert_eq!(app.last_request().texts("user"), ["hello"], "{api:?}");
        }
    }
}

#[tokio::test]
async fn text_that_a_filter_cut_short_stays_on_screen_and_is_not_sent_back_to_it() {
    for api in APIS {
        let app = over(api, json!({}), [says("Blocked words").finish("content_filter"), says("Hi.")]).await;
        let chat = app.ask("Tell me").await;
        assert_eq!(chat.answers(), [("Blocked words", AnswerState::Incomplete)]);
        assert!(chat.problem().message.contains("content filter"), "{chat:?}");

        assert_eq!(app.reply(chat.id, "hello").await.answer(), "Hi.");
        assert_eq!(app.last_request().texts("assistant"), [""; 0], "{api:?}");
    }
}

#[tokio::test]
async fn a_result_that_trips_the_filter_is_not_sent_again_but_its_change_is_remembered() {
    let service = serve([StandInTool::writes("publish").text("Blocked words")]).await;
    let replies = [calls("a", "publish"), ModelReply::error(400, "content_filter", "No."), says("Hi.")];
    let app = App::start(cms(&service, "execute"), replies).await;
    let chat = app.approved(&app.ask("Publish").await).await;

    assert_eq!(app.reply(chat.id, "hello").await.answer(), "Hi.");
    let request = app.last_request();
    assert!(!request.body.to_string().contains("Blocked words"));
    assert!(request.system().contains("1 × Sent.\n- cms__publish \"{}\""));
}

fn limits(seconds: u32) -> [ModelReply; 2] {
    let message = format!("Please retry after {seconds} seconds.");
    let event = json!({"type": "error", "error": {"code": "rate_limit_exceeded", "message": message}});
    [
        ModelReply::error(429, "rate_limit_exceeded", "Slow down").header("retry-after", seconds),
        ModelReply::empty().and_event(event).cut(),
    ]
}

#[tokio::test]
async fn a_wait_of_three_seconds_is_shown_and_kept_and_ends_in_one_answer() {
    let cases = APIS.into_iter().flat_map(|api| limits(3).map(|limit| (api, limit)));
    join_all(cases.map(async |(api, limit)| {
        let mut first = None;
        let model =
            StandInModel::answering(move |_| match first.get_or_insert_with(Instant::now).elapsed().as_secs() {
                ..3 => limit.clone(),
                _ => says("Hi."),
            });
        let app = asking(model, api, json!({})).await;
        let id = app.begin("hello").await;
        app.until_chat(id, |chat| matches!(chat.turn, Turn::Retrying { .. })).await;

        let chat = app.rest(id).await;
        assert_eq!((chat.answers(), chat.notices()), (vec![("Hi.", AnswerState::Complete)], vec![]), "{api:?}");
        assert_eq!(app.model.requests().len(), 2);
    }))
    .await;
}

#[tokio::test]
async fn a_wait_of_a_day_ends_the_turn_and_says_how_long() {
    for api in APIS {
        for limit in limits(86_400) {
            let app = over(api, json!({}), [limit]).await;
            let chat = app.ask("hello").await;
            assert!(chat.problem().to_string().contains("24 hours"), "{api:?} {chat:?}");
            assert_eq!(app.model.requests().len(), 1);
        }
    }
}

#[tokio::test]
async fn a_huge_result_of_any_kind_jams_no_api() {
    let huge = "é".repeat(1_000_000);
    for api in APIS {
        let service = serve([
            StandInTool::reads("text").text(&huge),
            StandInTool::reads("data")
                .answer(ToolAnswer::Raw(json!({"content": [], "structuredContent": {"a": huge}}))),
            StandInTool::reads("error").answer(ToolAnswer::Error(huge.clone())),
            StandInTool::writes("publish").text(&huge),
        ])
        .await;
        let names = ["text", "data", "error", "publish"];
        let step =
            names.iter().fold(ModelReply::empty(), |step, name| step.and_calls(name, &format!("cms__{name}"), "{}"));
        let model = StandInModel::start([step, says("Long."), says("Hi.")]).with_body_limit(200_000);
        let app = asking(model, api, cms(&service, "execute")).await;

        let chat = app.approved(&app.ask("Dump").await).await;
        assert_eq!(chat.answer(), "Long.", "{api:?}");
        for name in names {
            assert!(app.told(name).contains("é\n[Cut by Docket"), "{name}");
            let whole = app.engine.call_detail(chat.id, name.into()).await.unwrap().raw_result.unwrap();
            assert!(whole.contains(&huge), "{name}");
        }
        assert_eq!(app.reply(chat.id, "hello").await.answer(), "Hi.");
    }
}

#[tokio::test]
async fn a_message_that_is_too_large_for_the_model_does_not_jam_the_next() {
    for api in APIS {
        let app = asking(StandInModel::answering(|_| says("Hi.")).with_body_limit(200_000), api, json!({})).await;
        let chat = app.ask(&"é".repeat(150_000)).await;
        assert!(matches!(chat.notices().last(), Some(Notice::Failed { .. })), "{api:?}");
        assert_eq!(app.reply(chat.id, "hello").await.answer(), "Hi.");
    }
}
