use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use docket_auth::{Http, SendError, http_client};
use docket_workspace::Policy;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

use crate::fixture::Site;

#[tokio::test]
async fn only_a_redirect_that_keeps_the_origin_and_the_method_is_followed() {
    let (site, other) = (Site::start().await, Site::start().await);
    site.serve("/new", "here");
    site.redirect("/moved", 308, "/new");
    site.redirect("/found", 302, "/new");
    site.redirect("/away", 307, &other.at("/new"));
    site.redirect("/circle", 307, "/circle");
    let http = http_client();

    for (path, status) in [("/moved", 200), ("/found", 302), ("/away", 307), ("/circle", 307)] {
        assert_eq!(http.post(site.at(path)).body("change").send().await.unwrap().status(), status, "{path}");
    }
    assert_eq!(other.asked(), [""; 0]);
}

#[tokio::test]
async fn a_request_after_a_pause_does_not_meet_a_connection_that_the_server_has_given_up() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    tokio::spawn(async move {
        loop {
            let mut stream = BufReader::new(listener.accept().await.unwrap().0);
            tokio::spawn(async move {
                while stream.read_line(&mut String::new()).await.unwrap() > 2 {}
                stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").await.unwrap();
                // Its closing is noticed only by the next request, as behind a router that has forgotten it.
                stream.fill_buf().await.ok();
            });
        }
    });
    let http = http_client();
    http.post(&url).send().await.unwrap();

    tokio::time::sleep(Duration::from_millis(1200)).await;

    assert_eq!(http.post(&url).send().await.unwrap().status(), 204);
}

#[tokio::test]
async fn a_password_that_the_proxy_refused_is_not_sent_again_for_half_an_hour() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (address, tries) = (listener.local_addr().unwrap(), Arc::new(Mutex::new(0)));
    let counted = tries.clone();
    tokio::spawn(async move {
        loop {
            let mut stream = BufReader::new(listener.accept().await.unwrap().0);
            while stream.read_line(&mut String::new()).await.unwrap() > 2 {}
            *counted.lock().unwrap() += 1;
            stream.write_all(b"HTTP/1.1 407 No\r\nContent-Length: 0\r\nConnection: close\r\n\r\n").await.unwrap();
        }
    });
    let through = |user: &str| {
        let proxy = Some(format!("http://{user}{address}").parse().unwrap());
        Http::new(Policy { proxy, ..Policy::default() }.into())
    };
    let tries_of_three = async |http: &Http, url: &str| {
        for _ in 0..3 {
            let refusal = http.send(http.get(url)).await.unwrap_err();
            assert!(matches!(&refusal, SendError::Barred(it) if it.message.contains("407")), "{refusal:?}");
        }
        std::mem::take(&mut *tries.lock().unwrap())
    };

    let http = through("crew:outdated@");
    for url in ["http://cms.invalid/", "https://cms.invalid/"] {
        assert_eq!(tries_of_three(&http, url).await, 1, "{url}");
    }
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(30 * 60)).await;
    tokio::time::resume();
    assert_eq!(tries_of_three(&http, "https://cms.invalid/").await, 1);
    assert_eq!(tries_of_three(&through(""), "https://cms.invalid/").await, 3, "there is no account to lock");
}

const THROUGH_PROXY: &str = "DOCKET_TEST_THROUGH_PROXY";

/// The proxy is read from the environment, so the test runs itself again in a process that has one.
#[tokio::test]
async fn the_system_proxy_gets_its_password_and_nothing_meant_for_loopback() {
    if std::env::var_os(THROUGH_PROXY).is_some() {
        let (site, http) = (Site::start().await, http_client());
        site.serve("/", "direct");
        assert_eq!(http.get(site.at("/")).send().await.unwrap().text().await.unwrap(), "direct");
        assert_eq!(http.get("http://cms.invalid/").send().await.unwrap().status(), 204);
        return;
    }
    let proxy = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://north%5Ccrew:p%40ss%2541:x@{}", proxy.local_addr().unwrap());
    let heard = tokio::spawn(async move {
        let mut stream = BufReader::new(proxy.accept().await.unwrap().0);
        let mut head = String::new();
        while stream.read_line(&mut head).await.unwrap() > 2 {}
        stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").await.unwrap();
        head
    });

    let mut again = Command::new(std::env::current_exe().unwrap());
    again.args(["--exact", "http::the_system_proxy_gets_its_password_and_nothing_meant_for_loopback"]);
    again.env(THROUGH_PROXY, "1").env("HTTP_PROXY", &address).env("http_proxy", &address);
    again.env_remove("NO_PROXY").env_remove("no_proxy");
    let output = tokio::task::spawn_blocking(move || again.output().unwrap()).await.unwrap();

    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("1 passed"), "{report}");
    let head = heard.await.unwrap();
    assert!(head.starts_with("GET http://cms.invalid/ "), "{head}");
    assert!(head.contains(&BASE64_STANDARD.encode(r"north\crew:p@ss%41:x")), "{head}");
}

/// It changes the environment, so it too runs in a process of its own.
#[test]
fn a_request_follows_the_system_proxy_as_it_is_now() {
    if std::env::var_os(THROUGH_PROXY).is_none() {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", "http::a_request_follows_the_system_proxy_as_it_is_now"]).env(THROUGH_PROXY, "1");
        let output = again.env_remove("NO_PROXY").env_remove("no_proxy").output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
        return;
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let change_to_one_that_answers = |status: u16| {
        let proxy = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        // SAFETY: this is the process's only test, and its runtime has no other thread.
        #[expect(unsafe_code)]
        unsafe {
            std::env::set_var("HTTP_PROXY", format!("http://crew:word@{}", proxy.local_addr().unwrap()));
        }
        runtime.spawn(async move {
            let mut stream = BufReader::new(proxy.accept().await.unwrap().0);
            while stream.read_line(&mut String::new()).await.unwrap() > 2 {}
            let answer = format!("HTTP/1.1 {status} So\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
            stream.write_all(answer.as_bytes()).await.unwrap();
        });
    };

    change_to_one_that_answers(407);
    let http = http_client();
    let send = || runtime.block_on(http.send(http.get("http://cms.invalid/")));
    assert!(matches!(send(), Err(SendError::Barred(it)) if it.message.contains("407")));
    change_to_one_that_answers(200);
    assert_eq!(send().unwrap().status(), 200);
}
