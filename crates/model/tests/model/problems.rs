use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    sync::Arc,
    thread,
};

use docket_practice::testing::{ModelReply, StandInModel};
use docket_protocol::{
    ProblemKind,
    ProviderKind::{Azure, OpenAi},
    Remedy,
};
use rustls::{crypto::CryptoProvider, pki_types::PrivateKeyDer};
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_refused_key_is_named_and_not_repeated() {
    let model = StandInModel::start([]);
    for kind in [Azure, OpenAi] {
        let provider = provider_for(&model.form(kind), Some("wrong-key\n"));
        let heard = ask(&provider, &hello()).await;
        heard.assert_problem("refused the API key");
        let problem = heard.problem();
        assert_eq!((problem.kind, problem.remedy), (ProblemKind::Setup, Some(Remedy::ModelSettings)));
        assert!(problem.detail.unwrap().ends_with("provided: [hidden]"));
        assert!(!format!("{heard:?} {provider:?}").contains("wrong-key"));
    }
}

#[tokio::test]
async fn a_missing_or_malformed_key_is_told_from_a_wrong_one() {
    let model = StandInModel::start([]);
    for key in ["two\nlines", "zero\u{200b}width"] {
        ask(&provider_for(&model.form(Azure), Some(key)), &hello()).await.assert_problem("Copy the key again");
    }
    assert!(model.requests().is_empty());
    ask(&provider_for(&model.form(Azure), None), &hello()).await.assert_problem("none is set");
}

#[tokio::test]
async fn a_wrong_endpoint_names_the_url_and_the_deployment() {
    let model = StandInModel::start([]);
    let form = form(Azure, &format!("{}/wrong?code=query-secret", model.url()), "d1");
    let heard = ask(&provider_for(&form, Some(StandInModel::KEY)), &hello()).await;
    let url = format!("{}/wrong/openai/deployments/d1/chat/completions?api-version=2025-01-01-preview", model.url());
    heard.assert_problem(&format!("the deployment “d1” at {url}, but"));
}

#[tokio::test]
async fn secrets_that_the_server_echoes_are_hidden_wherever_they_fall() {
    for padding in [0, 960] {
        let model = StandInModel::answering(move |request| {
            let echo = format!("{}{} {} se/cret", "x".repeat(padding), StandInModel::KEY, request.query);
            ModelReply::fails(400, json!({ "message": echo }).to_string().replace('/', "\\/"))
        });
        let form = form(Azure, &format!("{}?code=se%2Fcret", model.url()), StandInModel::DEPLOYMENT);
        let provider = provider_for(&form, Some(StandInModel::KEY));
        let shown = format!("{:?} {provider:?}", ask(&provider, &hello()).await.outcome);
        assert!(shown.contains("[hidden]") && !shown.contains("cret ") && !shown.contains("stand-in"), "{shown}");
        assert!(!shown.contains("se/cret") && !shown.contains("se%2Fcret"), "{shown}");
    }
}

#[tokio::test]
async fn a_wrong_deployment_or_model_is_named() {
    let model = StandInModel::start([]);
    for (kind, words) in [(Azure, "no deployment named “typo”"), (OpenAi, "no model named “typo”")] {
        let provider = provider_for(&form(kind, model.url(), "typo"), Some(StandInModel::KEY));
        ask(&provider, &hello()).await.assert_problem(words);
    }
}

#[tokio::test]
async fn each_kind_of_refusal_gets_its_own_sentence_and_no_retry() {
    let page = |status| ModelReply::fails(status, "\n<!doctype html><p>Sign in").header("content-type", "text/html");
    let says = |status, message| ModelReply::error(status, "", message);
    for (reply, words) in [
        (page(200), "web page"),
        (ModelReply::fails(200, "It works!"), "web page"),
        (ModelReply::fails(200, json!({ "status": "ok" })), "web page"),
        (page(404), "no model is served there"),
        (page(405), "no model is served there"),
        (page(403), "does not allow"),
        (ModelReply::fails(404, json!({ "error": "model 'm' not found" })), "no deployment named"),
        (says(400, "API version not supported"), "does not accept the API version"),
        (says(402, "Insufficient Balance"), "quota or credit"),
        (says(400, "library/gemma does not support tools"), "takes no tools"),
        (says(500, "tools param requires --jinja flag"), "takes no tools"),
        (says(400, "Your credit balance is too low to access the API."), "quota or credit"),
        (ModelReply::fails(400, json!([{ "error": { "message": "API key not valid." } }])), "refused the API key"),
        (ModelReply::fails(422, json!({ "detail": [{ "msg": "no" }] })), "refused the request"),
    ] {
        let heard = hear(reply).await;
        heard.assert_problem(words);
        assert_eq!(heard.waits, [], "{words}");
    }
}

#[tokio::test]
async fn an_overflow_is_recognised_in_each_servers_words() {
    for reply in [
        ModelReply::error(400, "context_length_exceeded", ""),
        ModelReply::error(400, "", "This model's maximum context length is 4096 tokens."),
        ModelReply::fails(400, json!({ "error": { "code": 400, "type": "exceed_context_size_error" } })),
        ModelReply::fails(400, json!({ "error": { "code": "array_above_max_length", "param": "messages" } })),
        ModelReply::fails(413, "<html>"),
        ModelReply::empty().and_event(json!({ "error": { "message": "Your input exceeds the context window." } })),
    ] {
        let error = hear(reply).await.outcome.unwrap_err();
        assert!(error.is_context_overflow(), "{error:?}");
        assert_eq!(error.problem().remedy, Some(Remedy::NewConversation));
    }
}

#[tokio::test]
async fn a_blocked_prompt_names_the_filter_and_its_categories() {
    let categories = json!({ "hate": { "filtered": false }, "jailbreak": { "filtered": true } });
    for (inner, results) in [("innererror", "content_filter_result"), ("inner_error", "content_filter_results")] {
        let body = json!({ "error": { "code": "content_filter", "message": "No.", inner: { results: categories } } });
        let heard = hear(ModelReply::fails(400, body)).await;
        heard.assert_problem("content filter");
        assert!(heard.problem().detail.unwrap().ends_with("content_filter: jailbreak: No."));
        assert!(heard.outcome.unwrap_err().is_prompt_blocked());
    }
}

#[tokio::test]
async fn an_endless_error_body_is_cut_short() {
    let heard = hear(ModelReply::fails(400, "é".repeat(1 << 20)).hold()).await;
    assert!(heard.problem().detail.unwrap().chars().count() < 1200);
}

#[tokio::test]
async fn a_redirect_to_another_origin_does_not_get_the_key() {
    let elsewhere = StandInModel::start([]);
    let moved = ModelReply::fails(307, "").header("location", format!("{}/v1/chat/completions", elsewhere.url()));
    hear(moved).await.assert_problem("no model is served there");
    assert!(elsewhere.requests().is_empty());
}

#[tokio::test]
async fn a_server_that_is_not_running_is_named_and_waited_for() {
    let unheard = tokio::net::TcpSocket::new_v4().unwrap();
    unheard.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let origin = format!("http://{}", unheard.local_addr().unwrap());
    let (_, problem) = first_wait(&provider_for(&form(OpenAi, &format!("{origin}?key=hush"), "m"), None)).await;
    assert_eq!(problem.message, format!("Nothing on this computer answers at {origin}."));
    assert!(!format!("{problem:?}").contains("hush"));
}

/// Asks over `https` a socket whose one connection `serve` handles.
async fn ask_securely(serve: impl FnOnce(&mut TcpStream) + Send + 'static) -> Heard {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let form = form(OpenAi, &format!("https://{}", listener.local_addr().unwrap()), "m");
    let provider = provider_for(&form, None);
    thread::spawn(move || {
        let (mut socket, _) = listener.accept().unwrap();
        serve(&mut socket);
        // Closing with bytes unread would reset the connection before the client has read ours.
        let _ = socket.read_to_end(&mut Vec::new());
    });
    ask(&provider, &hello()).await
}

#[tokio::test]
async fn an_untrusted_certificate_is_named_and_not_retried() {
    // The certificate's Ed25519 key as PKCS #8: a fixed header, then a seed of sevens.
    let key = [b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20".as_slice(), &[7; 32]].concat();
    let heard = ask_securely(move |socket| {
        let certificate = include_bytes!("self-signed.der").as_slice().into();
        let config = rustls::ServerConfig::builder_with_provider(CryptoProvider::get_default().unwrap().clone());
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = config.with_single_cert(vec![certificate], PrivateKeyDer::Pkcs8(key.into())).unwrap();
        let _ = rustls::ServerConnection::new(Arc::new(config)).unwrap().complete_io(socket);
    })
    .await;
    heard.assert_problem("does not trust the certificate");
    assert_eq!(heard.waits, []);
}

#[tokio::test]
async fn https_to_a_plain_server_suggests_http() {
    let heard = ask_securely(|socket| socket.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").unwrap()).await;
    heard.assert_problem("usually starts with http://");
}

#[tokio::test]
async fn the_window_is_told_from_the_size_of_the_request_in_a_refusal() {
    for (words, window) in [
        ("This model's maximum context length is 4096 tokens. However, you requested 5000 tokens.", Some(4_096)),
        ("prompt is too long: 200001 tokens > 200000 maximum", Some(200_000)),
        ("request (9000 tokens) exceeds the available context size (8192 tokens)", Some(8_192)),
        ("Input tokens exceed the configured limit of 272,000 tokens. Yours has 300,000.", Some(272_000)),
        ("Request too large on tokens per min (TPM): Limit 30000, Requested 31000.", None),
    ] {
        let error = hear(ModelReply::error(400, "context_length_exceeded", words)).await.outcome.unwrap_err();
        assert_eq!(error.stated_window(), window, "{words}");
    }
}
