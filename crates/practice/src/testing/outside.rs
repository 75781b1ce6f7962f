//! Starts the programs in `tests/outside`, which were written elsewhere. `cargo xtask test` installs them.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;
use tokio::sync::oneshot;

use super::MockEngine;

const EVERYTHING: &str = "node_modules/@modelcontextprotocol/server-everything/dist/index.js";
const FILESYSTEM: &str = "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js";
const AIMOCK: &str = "node_modules/@copilotkit/aimock/dist/cli.js";
const PYTHON: &str = if cfg!(windows) { ".venv/Scripts/python.exe" } else { ".venv/bin/python" };
const ALGENTA_PYTHON: &str =
    if cfg!(windows) { ".venv-algenta/Scripts/python.exe" } else { ".venv-algenta/bin/python" };
const START_LIMIT: Duration = Duration::from_secs(120);

/// The `command` and `args` of a stdio connection.
#[derive(Debug, Clone)]
pub struct OutsideCommand {
    pub command: String,
    pub args: Vec<String>,
}

impl OutsideCommand {
    pub fn everything() -> Self {
        Self { command: "node".to_owned(), args: vec![installed(EVERYTHING), "stdio".to_owned()] }
    }

    /// The filesystem server, confined to `folder`.
    pub fn filesystem(folder: &Path) -> Self {
        Self { command: "node".to_owned(), args: vec![installed(FILESYSTEM), folder.display().to_string()] }
    }
}

/// A program that listens on a free loopback port. It is killed when dropped.
pub struct OutsideServer {
    child: Child,
    port: u16,
    path: &'static str,
    _folder: TempDir,
}

impl OutsideServer {
    /// The `everything` server over Streamable HTTP.
    pub async fn everything() -> Self {
        Self::start(node(EVERYTHING).arg("streamableHttp").env("PORT", "0"), "/mcp", scratch()).await
    }

    /// FastMCP behind OAuth that approves everyone. Its tools are `list_notes` and `add_note(text)`.
    pub async fn fastmcp() -> Self {
        Self::start(bare(&installed(PYTHON)).arg(installed("notes_server.py")), "/mcp", scratch()).await
    }

    /// FastMCP's OpenAPI adapter over tickets, assets and sites. The API itself is under `/api`.
    pub async fn openapi() -> Self {
        Self::start(bare(&installed(PYTHON)).arg(installed("openapi_server.py")), "/mcp", scratch()).await
    }

    /// Algenta's own MCP server in front of `engine`. Without both variables it would use Algenta's cloud.
    pub async fn algenta(engine: &MockEngine) -> Self {
        let mut command = bare(&installed(ALGENTA_PYTHON));
        command.env("ALGENTA_BASE_URL", engine.url()).env("ALGENTA_DEPLOYMENT_MODE", "self_hosted");
        Self::start(command.arg(installed("algenta_server.py")), "/mcp", scratch()).await
    }

    /// `aimock` with `{"fixtures": [...]}`, accepting only `key`. For Azure the endpoint is its `origin`.
    pub async fn aimock(fixtures: &Value, key: &str) -> Self {
        let folder = scratch();
        fs::write(folder.path().join("fixtures.json"), fixtures.to_string()).expect("the folder is writable");
        let arguments = ["--host", "127.0.0.1", "--port", "0", "--fixtures", "fixtures.json", "--chunk-size", "8"];
        Self::start(node(AIMOCK).args(arguments).env("AIMOCK_API_KEYS", key), "/v1", folder).await
    }

    pub fn origin(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// The MCP endpoint, or for `aimock` the OpenAI base URL.
    pub fn url(&self) -> String {
        format!("{}{}", self.origin(), self.path)
    }

    async fn start(command: &mut Command, path: &'static str, folder: TempDir) -> Self {
        command.current_dir(folder.path()).env("HOME", folder.path()).stdin(Stdio::null()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
        let output = BufReader::new(child.stdout.take().expect("stdout is piped"));
        let mut server = Self { child, port: 0, path, _folder: folder };

        let (announce, announced) = oneshot::channel();
        thread::spawn(move || {
            let mut lines = output.lines().map_while(Result::ok);
            announce.send(lines.find_map(|line| line.strip_prefix("Loopback port ")?.parse().ok())).ok();
            // A full pipe would stall the program.
            lines.for_each(drop);
        });
        match tokio::time::timeout(START_LIMIT, announced).await {
            Ok(Ok(Some(port))) => server.port = port,
            _ => panic!("{command:?} did not begin to listen"),
        }
        server
    }
}

impl Drop for OutsideServer {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn scratch() -> TempDir {
    TempDir::new().expect("a temporary folder can be made")
}

fn installed(path: &str) -> String {
    let path: PathBuf = [env!("CARGO_MANIFEST_DIR"), "../../tests/outside", path].iter().collect();
    assert!(path.exists(), "{} is missing; `cargo xtask test` installs it", path.display());
    path.display().to_string()
}

/// With next to no environment, since `everything` has a tool that gives all of it away.
fn bare(program: &str) -> Command {
    let mut command = Command::new(program);
    let kept = ["PATH", "SYSTEMROOT"].into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
    command.env_clear().envs(kept);
    command
}

fn node(script: &str) -> Command {
    let mut command = bare("node");
    command.args(["--require", &installed("loopback.cjs"), &installed(script)]);
    command
}
