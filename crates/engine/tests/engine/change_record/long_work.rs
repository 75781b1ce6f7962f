use super::*;
use crate::summaries::is_for_a_summary;

const TURNS: usize = 500;
const WINDOW: usize = 32_000;

/// Its summaries say nothing, so whatever it still knows of the changes is from Docket.
fn answer(request: &ModelRequest) -> ModelReply {
    let turn = request.prompt().strip_prefix("Turn ").and_then(|rest| rest.split('.').next()?.parse::<usize>().ok());
    let reply = match turn.filter(|_| request.last_result().is_none()) {
        _ if is_for_a_summary(request) => says("Work went on."),
        Some(turn) if turn % 25 == 1 => step(UPDATE, [json!({"id": "1", "notes": format!("Visit {turn}")})]),
        Some(turn) if turn % 25 == 12 => step(GET, [json!({"id": "2"})]),
        Some(turn) if turn % 5 == 0 => step(GET, [json!({"id": "1"})]),
        _ => says("Done."),
    };
    reply.usage(request.tokens() as u64, 0, 1)
}

#[tokio::test]
async fn five_hundred_turns_go_on_working_with_a_32k_model() {
    let orders = Orders::start().await;
    orders.set("2", "notes", &"A long story. ".repeat(8_000));
    let model = StandInModel::answering(answer).with_window(WINDOW);
    let connections = json!({"mcpServers": cms(&orders.service, "execute")}).to_string();
    let files = [("mcp.json", connections), (".env", model.env_file())];
    let app = App::with_files(model, &files).await;
    app.engine.connections_settled().await;

    let id = app.ask("Hello").await.id;
    for turn in 1..=TURNS {
        app.engine.send(Some(id), format!("Turn {turn}. How is the work going?"), vec![]).await.unwrap();
        app.until(|screen| !screen.turns[&id].is_running()).await;
        for waiting in app.engine.changes_needing_person().await.unwrap() {
            app.engine.decide(id, vec![waiting.call.change.unwrap().id], vec![], None).await.unwrap();
            app.until(|screen| screen.turns[&id] == Turn::Idle).await;
        }
    }
    let first = app.rest(id).await.changes()[0].id;
    orders.set("1", "notes", "Visit 1");
    app.approved(&app.rest(app.engine.undo(vec![first], None).await.unwrap()).await).await;
    let chat = app.reply(id, "What have we changed?").await;

    assert_eq!((chat.answers().len(), orders.writes().len()), (TURNS + 2, 21));
    assert!(chat.notices().iter().all(|notice| matches!(notice, Notice::Summary { complete: true, .. })));
    assert!((5..30).contains(&chat.notices().len()), "{} summaries", chat.notices().len());
    let refusals = app.model.refusals();
    assert!(
        matches!(&refusals[..], [one] if one.contains("32000")),
        "only the one that names the window: {refusals:?}"
    );

    let last = app.last_request();
    let in_messages = last.texts("tool").iter().filter(|it| it.starts_with("Sent. Docket read it back")).count();
    assert!(
        last.system().contains(&format!("\n{} × Sent. Docket read it back", 19 - in_messages)),
        "{}",
        last.system()
    );
    let undone = last.system().split_once("1 × Undone.").unwrap().1.lines().nth(1).unwrap();
    assert!(undone.contains("Mill Lane") && undone.contains(r#"\"Visit 1\""#), "{undone}");
}
