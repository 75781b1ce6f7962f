//! Serves a set of tools and their data as MCP.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::Response;
use docket_protocol::PracticeSwitch::{ColleagueEdits, FalseSuccess, LostAnswer};
use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::bad_day::BadDay;
use crate::disk::Stored;
use crate::tool::{Answer, Arguments, Run, Tool};

const MAX_REQUEST_BYTES: usize = 1024 * 1024;
const WRITES_KEPT: usize = 20;

pub trait Sample: Clone + Serialize + DeserializeOwned + Send + 'static {
    const NAME: &str;
    /// Whether its tools say which of them only read.
    const ANNOTATED: bool;

    fn tools() -> Vec<Tool<Self>>;

    /// The record that a call reads or writes, if it is one that a colleague can edit.
    fn record(_tool: &str, _arguments: &Arguments) -> Option<String> {
        None
    }

    /// Changes something that Docket watches in the record that these arguments name.
    fn edit_as_colleague(&mut self, _arguments: &Arguments) -> Result<(), String> {
        Ok(())
    }
}

pub struct Service<Data> {
    pub data: Stored<Data>,
    tools: Vec<Tool<Data>>,
    /// Without it, no switch touches a call.
    day: Option<Arc<BadDay>>,
    writes: Mutex<VecDeque<Value>>,
}

impl<Data: Sample> Service<Data> {
    pub fn new(data: Stored<Data>, day: Option<Arc<BadDay>>) -> Arc<Self> {
        Arc::new(Self { data, tools: Data::tools(), day, writes: Mutex::default() })
    }

    /// The arguments of the latest writes that clients sent, whatever became of them. Oldest first.
    pub fn writes(&self) -> MutexGuard<'_, VecDeque<Value>> {
        self.writes.lock().expect("nothing panics with it")
    }

    /// Keeps no sessions in either protocol era, so a client carries on across a restart.
    pub fn over_http(
        self: Arc<Self>,
        stop: CancellationToken,
    ) -> StreamableHttpService<Handler<Data>, NeverSessionManager> {
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(MAX_REQUEST_BYTES)
            .with_cancellation_token(stop);
        StreamableHttpService::new(move || Ok(Handler(self.clone())), Arc::default(), config)
    }

    /// `None` if it has no such tool.
    pub fn call_backstage(&self, tool: &str, arguments: &Value) -> Option<Answer> {
        let tool = self.tool(tool)?;
        Some(checked(tool, arguments.clone()).and_then(|arguments| self.run(tool, &arguments)))
    }

    fn tool(&self, name: &str) -> Option<&Tool<Data>> {
        self.tools.iter().find(|tool| tool.name == name)
    }

    fn call(&self, tool: &Tool<Data>, arguments: Value, line: &Line) -> Answer {
        if matches!(tool.run, Run::Write(_)) {
            let mut writes = self.writes();
            writes.push_back(arguments.clone());
            if writes.len() > WRITES_KEPT {
                writes.pop_front();
            }
        }
        let arguments = checked(tool, arguments)?;
        let Some(day) = &self.day else { return self.run(tool, &arguments) };
        let record = Data::record(tool.name, &arguments);
        let Run::Write(write) = tool.run else {
            if tool.name == "list_work_orders" {
                day.colleague().sees_jobs_listed();
            }
            let is_on = day.is_on(ColleagueEdits);
            if record.is_some_and(|record| day.colleague().edits_before_read(record, is_on)) {
                // If there is no such record, the read says so.
                let _ = self.data.change(|data| data.edit_as_colleague(&arguments));
            }
            return self.run(tool, &arguments);
        };
        let answer = match day.is_on(FalseSuccess) {
            true => write(&mut self.data.get().clone(), &arguments),
            false => self.run(tool, &arguments),
        };
        if let Some(record) = record {
            day.colleague().sees_write(record);
        }
        line.is_cut.store(day.is_on(LostAnswer), Ordering::Release);
        answer
    }

    fn run(&self, tool: &Tool<Data>, arguments: &Arguments) -> Answer {
        match tool.run {
            Run::Read(run) => run(&self.data.get(), arguments),
            Run::Write(run) => self.data.change(|data| run(data, arguments)),
        }
    }
}

fn checked<Data>(tool: &Tool<Data>, arguments: Value) -> Result<Arguments, String> {
    jsonschema::validate(&tool.schema(), &arguments)
        .map_err(|error| format!("Invalid arguments for {}{}: {}", tool.name, error.instance_path(), error))?;
    Ok(Arguments(arguments))
}

/// Travels with a request, so that its tool can have the connection cut in place of the answer.
#[derive(Clone, Default)]
struct Line {
    is_cut: Arc<AtomicBool>,
}

pub async fn lose_answers(mut request: Request, next: Next) -> Response {
    let line = Line::default();
    request.extensions_mut().insert(line.clone());
    let response = next.run(request).await;
    if !line.is_cut.load(Ordering::Acquire) {
        return response;
    }
    // A body that fails makes the server drop the connection.
    response.map(|_| Body::from_stream(futures::stream::iter([Err::<Bytes, _>(io::Error::other("lost"))])))
}

pub struct Handler<Data>(Arc<Service<Data>>);

impl<Data: Sample> ServerHandler for Handler<Data> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(Data::NAME, env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.0.tools.iter().map(describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let line = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get::<Line>());
        let line = line.cloned().unwrap_or_default();
        let service = self.0.clone();
        let call = move || {
            let tool = service.tool(&request.name);
            let tool =
                tool.ok_or_else(|| ErrorData::invalid_params(format!("Unknown tool: {}", request.name), None))?;
            Ok(match service.call(tool, request.arguments.unwrap_or_default().into(), &line) {
                Ok(result) => CallToolResult::success(vec![ContentBlock::text(result.to_string())]).into(),
                Err(error) => CallToolResult::error(vec![ContentBlock::text(error)]).into(),
            })
        };
        tokio::task::spawn_blocking(call).await.map_err(|error| ErrorData::internal_error(error.to_string(), None))?
    }
}

fn describe<Data: Sample>(tool: &Tool<Data>) -> model::Tool {
    let mut described = model::Tool::new(tool.name, tool.description, model::object(tool.schema()));
    described.title = tool.title.map(str::to_owned);
    if Data::ANNOTATED {
        described.with_annotations(ToolAnnotations::new().read_only(matches!(tool.run, Run::Read(_))))
    } else {
        described
    }
}
