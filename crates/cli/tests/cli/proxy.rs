//! A company's proxy on loopback. It opens TLS with a root of its own, and alone knows the `.test` hosts.

#![cfg(target_os = "linux")]

use std::sync::{Arc, Mutex};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::ServerConfig;
use rustls::pki_types::PrivateKeyDer;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

/// `crew:p@ss`, as it stands in an address and in a header.
pub const PASSWORD: &str = "crew:p%40ss";
const BASIC: &str = "Basic Y3JldzpwQHNz";

pub struct Proxy {
    pub address: String,
    /// In PEM.
    pub root: String,
    rules: Arc<Rules>,
}

struct Rules {
    /// Each host, and the loopback address that serves it.
    hosts: Vec<(String, String)>,
    /// The kind of sign-in that it asks for.
    asks: Option<&'static str>,
    tls: TlsAcceptor,
    heard: Mutex<Vec<String>>,
}

pub fn root() -> CertifiedIssuer<'static, KeyPair> {
    let mut root = CertificateParams::default();
    root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    root.distinguished_name.push(DnType::CommonName, "Company root");
    CertifiedIssuer::self_signed(root, KeyPair::generate().unwrap()).unwrap()
}

impl Proxy {
    pub async fn start(hosts: &[(&str, &str)], asks: Option<&'static str>) -> Self {
        let hosts: Vec<(String, String)> =
            hosts.iter().map(|(host, url)| (host.to_string(), url.split('/').nth(2).unwrap().to_owned())).collect();
        let (root, key) = (root(), KeyPair::generate().unwrap());
        let names: Vec<String> = hosts.iter().map(|(host, _)| host.clone()).collect();
        let certificate = CertificateParams::new(names).unwrap().signed_by(&key, &root).unwrap();
        let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        #[allow(deprecated, reason = "ring is the provider that Docket is built with")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        let tls = ServerConfig::builder_with_provider(ring).with_safe_default_protocol_versions().unwrap();
        let tls = tls.with_no_client_auth().with_single_cert(vec![certificate.into()], key);
        let rules = Arc::new(Rules { hosts, asks, tls: Arc::new(tls.unwrap()).into(), heard: Mutex::default() });

        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let proxy =
            Self { address: listener.local_addr().unwrap().to_string(), root: root.pem(), rules: rules.clone() };
        tokio::spawn(async move {
            loop {
                tokio::spawn(serve(listener.accept().await.unwrap().0, rules.clone()));
            }
        });
        proxy
    }

    /// The head of each connection's first request.
    pub fn heard(&self) -> Vec<String> {
        self.rules.heard.lock().unwrap().clone()
    }
}

async fn serve(client: TcpStream, rules: Arc<Rules>) -> std::io::Result<()> {
    let (mut client, mut head) = (BufReader::new(client), String::new());
    while client.read_line(&mut head).await? > 2 {}
    rules.heard.lock().unwrap().push(head.clone());
    let target = head.split(' ').nth(1).unwrap_or_default().trim_start_matches("http://");
    let known = rules.hosts.iter().find(|(host, _)| target.split([':', '/']).next() == Some(host));

    let refusal = match (rules.asks, known) {
        (Some(kind), _) if kind != "Basic" || !head.contains(BASIC) => {
            format!("407 Proxy Authentication Required\r\nProxy-Authenticate: {kind}")
        }
        (_, None) => "403 Forbidden".to_owned(),
        (_, Some((_, address))) => {
            let mut server = TcpStream::connect(address).await?;
            return if head.starts_with("CONNECT ") {
                client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
                copy_bidirectional(&mut rules.tls.accept(client).await?, &mut server).await.map(drop)
            } else {
                server.write_all(head.as_bytes()).await?;
                copy_bidirectional(&mut client, &mut server).await.map(drop)
            };
        }
    };
    client
        .write_all(format!("HTTP/1.1 {refusal}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n").as_bytes())
        .await?;
    // Closing with the request's body unread would reset the connection under the answer.
    tokio::io::copy(&mut client, &mut tokio::io::sink()).await.map(drop)
}
