//! The client that the official MCP conformance suite starts, once for each scenario: `cargo xtask conformance`.
//!
//! It plays the person and the browser. Everything on the wire is the product's own doing. Its last line of output is
//! `finished`, or `refused` when Docket would not go on; anything else is a crash.

use std::env;
use std::time::Duration;

use docket_auth::{Consents, Vault};
use docket_mcp::{CallError, Caller, Connection, Connections, Surroundings};
use docket_practice::testing::TestHost;
use docket_protocol::{Arguments, ConnectionState, Problem, Profile, QuestionReply, Remedy};
use docket_workspace::{Auth, ConnectionConfig, OauthConfig, Transport, Variables};
use serde_json::{Value, json};

const NAME: &str = "suite";
const CLIENT_METADATA: &str = "https://conformance-test.local/client-metadata.json";
const TIME_LIMIT: Duration = Duration::from_secs(60);
/// Docket never opens the browser by itself, so it is the person who gives up.
const MOST_SIGN_INS: usize = 3;

#[tokio::main]
async fn main() {
    let url = env::args().nth(1).expect("the suite passes the server's address");
    let scenario = env::var("MCP_CONFORMANCE_SCENARIO").expect("the suite names the scenario");
    let context = env::var("MCP_CONFORMANCE_CONTEXT").ok().and_then(|text| serde_json::from_str(&text).ok());
    let context: Value = context.unwrap_or_default();

    let (folder, host) = (tempfile::tempdir().expect("a temporary folder can be made"), TestHost::new());
    let connections = Connections::new(Surroundings {
        http: docket_auth::http_client(),
        vault: Vault::in_memory(),
        consents: Consents::new(folder.path().join("approvals.json"), host.clone()),
        host,
        folder: folder.path().into(),
        working_folder: folder.path().into(),
    });
    connections.apply(&[connection(url, &scenario, &context)], &Variables::default());
    tokio::spawn(accept_questions(connections.clone()));

    let mut person = Person { connections: connections.clone(), sign_ins: 0 };
    let outcome = tokio::time::timeout(TIME_LIMIT, person.play(&scenario, &context)).await;
    connections.log(NAME).iter().for_each(|line| eprintln!("{}", line.text));
    connections.shutdown().await;
    match outcome.expect("the scenario ends in time") {
        Ok(()) => println!("finished"),
        Err(problem) => {
            eprintln!("{problem:?}");
            println!("refused");
        }
    }
}

fn connection(url: String, scenario: &str, context: &Value) -> ConnectionConfig {
    let given = |name: &str| context[name].as_str().map(String::from);
    ConnectionConfig {
        recipes: Vec::new(),
        name: NAME.into(),
        title: None,
        transport: Transport::Http { url, headers: Default::default() },
        auth: Auth::Automatic(OauthConfig {
            client_id: given("client_id"),
            client_secret: given("client_secret"),
            // Another scenario would try to fetch it, and nothing here may leave this computer.
            client_metadata_url: (scenario == "auth/basic-cimd").then(|| CLIENT_METADATA.into()),
            ..OauthConfig::default()
        }),
        profile: Profile::Full,
        preset: None,
        read_only: Vec::new(),
        scrub: Vec::new(),
        not_secret: Vec::new(),
        timeout: TIME_LIMIT,
        disabled: false,
    }
}

/// Accepts every form as it is offered.
async fn accept_questions(connections: Connections) {
    let mut changes = connections.changes();
    loop {
        for question in connections.get(NAME).into_iter().flat_map(|connection| connection.questions) {
            let reply = QuestionReply::Accept { values: Arguments::new() };
            connections.answer(NAME, question.id, reply).await.expect("the reply fits the form");
        }
        changes.changed().await.expect("the connections outlive this task");
    }
}

struct Person {
    connections: Connections,
    sign_ins: usize,
}

impl Person {
    async fn play(&mut self, scenario: &str, context: &Value) -> Result<(), Problem> {
        let connection = self.connect().await?;
        let calls: Vec<(&str, Value)> = match (scenario, context["toolCalls"].as_array()) {
            (_, Some(calls)) => calls
                .iter()
                .map(|call| (call["name"].as_str().unwrap_or_default(), call["arguments"].clone()))
                .collect(),
            ("initialize" | "request-metadata" | "json-schema-ref-no-deref", _) => Vec::new(),
            ("tools_call", _) => vec![("add_numbers", json!({ "a": 2, "b": 3 }))],
            // Whatever Docket lists, so that a tool which it should have left out gets noticed.
            _ => connection.tools.iter().map(|tool| (&*tool.name, json!({}))).collect(),
        };
        for (tool, arguments) in calls {
            self.call(tool, arguments.as_object().cloned().unwrap_or_default()).await?;
        }
        if scenario == "http-standard-headers" {
            // The suite answers these with no content, which Docket reports. It is the requests that it checks.
            for resource in self.connections.resources(NAME).await? {
                self.connections.read_resource(NAME, &resource.uri).await.ok();
            }
            for prompt in connection.prompts.iter() {
                self.connections.fill_prompt(NAME, &prompt.name, Default::default()).await.ok();
            }
        }
        Ok(())
    }

    async fn connect(&mut self) -> Result<Connection, Problem> {
        loop {
            self.connections.settled().await;
            let connection = self.connections.get(NAME).expect("it was applied");
            match connection.state {
                ConnectionState::Connected => return Ok(connection),
                ConnectionState::NeedsSignIn { .. } => self.sign_in().await?,
                ConnectionState::Failed { problem } => return Err(problem),
                other => panic!("no scenario leads to {other:?}"),
            }
        }
    }

    async fn call(&mut self, tool: &str, arguments: Arguments) -> Result<(), Problem> {
        loop {
            let destination = self.connect().await?.destination;
            match self.connections.call(NAME, &destination, tool, arguments.clone(), &Caller::default()).await {
                Ok(_) => return Ok(()),
                Err(CallError::NotSent(Problem { remedy: Some(Remedy::SignIn { .. }), .. })) => self.sign_in().await?,
                Err(CallError::NotSent(problem)) => return Err(problem),
                Err(other) => panic!("{tool} failed: {other:?}"),
            }
        }
    }

    async fn sign_in(&mut self) -> Result<(), Problem> {
        self.sign_ins += 1;
        if self.sign_ins > MOST_SIGN_INS {
            return Err(Problem::failure("Signing in again did not help.", "Give up."));
        }
        match self.connections.sign_in(NAME).await {
            // The sign-in worked, and the server then wanted another.
            Err(Problem { remedy: Some(Remedy::SignIn { .. }), .. }) => Ok(()),
            other => other,
        }
    }
}
