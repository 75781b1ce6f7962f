use crate::app::*;

fn note(text: &str) -> Attachment {
    Attachment { name: "Style guide".into(), body: AttachmentBody::Text { text: text.into() } }
}

#[tokio::test]
async fn an_attachment_reaches_the_model_and_stays_with_its_message() {
    let mut app = App::start(json!({}), [says("Read."), says("Still there.")]).await;
    let id = app.engine.send(None, String::new(), vec![note("Write plainly.")]).await.unwrap();
    app.rest(id).await;
    app.restart().await;

    let chat = app.reply(id, "And now?").await;
    assert!(app.last_request().texts("user")[0].contains("\nWrite plainly.\n"));
    assert_eq!(
        chat.items[0].body,
        ItemBody::Message { text: String::new(), attachments: vec![note("Write plainly.")] }
    );
    assert_eq!(app.engine.list_conversations().await.unwrap()[0].title, "Style guide");
}

#[tokio::test]
async fn too_much_attached_is_refused_before_anything_is_stored() {
    let app = App::start(json!({}), []).await;
    for attachments in [vec![note("a"); 21], vec![note(&"a".repeat(21 << 20))]] {
        let problem = app.engine.send(None, "Look".into(), attachments).await.unwrap_err();
        assert!(problem.message.contains("at most"));
    }
    assert_eq!(app.engine.list_conversations().await.unwrap(), []);
}

#[tokio::test]
async fn unsent_attachments_survive_a_restart_until_their_own_message_is_sent() {
    let mut app = App::start(json!({}), [says("Hello."), says("Read.")]).await;
    let id = Some(app.ask("Hello").await.id);
    for (place, text) in [(None, "Replaced"), (None, "New"), (id, "Own")] {
        app.engine.save_unsent_attachments(place, vec![note(text)]).await.unwrap();
    }
    app.restart().await;
    assert_eq!(app.engine.unsent_attachments(id).await.unwrap(), [note("Own")]);

    app.rest(app.engine.send(id, String::new(), vec![note("Own")]).await.unwrap()).await;
    assert_eq!(app.engine.unsent_attachments(id).await.unwrap(), []);
    assert_eq!(app.engine.unsent_attachments(None).await.unwrap(), [note("New")]);
}
