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
async fn each_file_is_read_or_refused_by_itself() {
    let app = App::start(json!({}), []).await;
    app.write("rota.csv", "\u{feff}Crew\r\nNorth\r\n");
    let files = ["gone.pdf", "rota.csv"].map(|name| docket_engine::Incoming::at(app.path(name)));
    app.engine.attach(files.into()).await.unwrap();
    app.engine.attach_pasted("Style guide".into(), "SGk=".into()).await.unwrap();

    let rota = Attachment { name: "rota.csv".into(), ..note("Crew\nNorth") };
    app.until(|screen| {
        matches!(&screen.files["gone.pdf"], FileState::Refused { problem } if problem.message.contains("not found"))
            && screen.files["rota.csv"] == FileState::Read { attachment: rota.clone() }
            && screen.files["Style guide"] == FileState::Read { attachment: note("Hi") }
    })
    .await;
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
