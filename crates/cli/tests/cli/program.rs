use std::path::PathBuf;
use std::process::Stdio;

pub use docket_practice::testing::*;
pub use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::{Child, Command};

pub struct Cli {
    pub model: StandInModel,
    folder: TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn says(text: &str) -> ModelReply {
    ModelReply::says(text)
}

pub fn calls(id: &str, tool: &str) -> ModelReply {
    ModelReply::calls(id, &format!("cms__{tool}"), json!({"itemId": "7"}))
}

pub async fn cms() -> StandInService {
    let tools =
        [StandInTool::reads("find").text("Found."), StandInTool::writes("publish"), StandInTool::new("get_page")];
    StandInService::builder().tools(tools).start().await
}

pub async fn ended(child: Child) -> Ran {
    let output = child.wait_with_output().await.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// The same command, as the last arguments of `wrapper`.
#[cfg(unix)]
pub fn wrapped(wrapper: &[&str], command: &Command) -> Command {
    let (inner, mut outer) = (command.as_std(), Command::new(wrapper[0]));
    outer.args(&wrapper[1..]).arg(inner.get_program()).args(inner.get_args());
    outer.env_clear().envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
    outer.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    outer
}

impl Cli {
    pub fn new(service: &StandInService, replies: impl IntoIterator<Item = ModelReply>) -> Self {
        let cli = Self { model: StandInModel::start(replies), folder: tempfile::tempdir().unwrap() };
        std::fs::create_dir(cli.path("")).unwrap();
        cli.connect(json!({"cms": {"url": service.url(), "profile": "execute"}}));
        cli.write(".env", cli.model.env_file());
        cli
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join("workspace").join(file)
    }

    pub fn write(&self, file: &str, text: impl ToString) {
        std::fs::write(self.path(file), text.to_string()).unwrap();
    }

    pub fn connect(&self, connections: Value) {
        self.write("mcp.json", json!({"mcpServers": connections}));
    }

    /// In the workspace, but without naming it. It has no terminal, no browser, and on Linux no keychain.
    pub fn unnamed(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_docket-cli"));
        command
            .env_clear()
            .envs(std::env::vars().filter(|(name, _)| ["PATH", "SYSTEMROOT"].contains(&&*name.to_uppercase())));
        command.env("DOCKET_DATA_DIR", self.folder.path().join("data"));
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/no-bus", self.folder.path().display()));
        command.current_dir(self.path("")).kill_on_drop(true);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.unnamed();
        command.arg("--workspace").arg(self.path("")).args(arguments);
        command
    }

    pub fn start(&self, arguments: &[&str]) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub async fn run(&self, arguments: &[&str]) -> Ran {
        ended(self.start(arguments)).await
    }

    pub fn last_request(&self) -> ModelRequest {
        assert_eq!(self.model.refusals(), [""; 0]);
        self.model.requests().pop().unwrap()
    }
}
