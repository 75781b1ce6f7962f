//! `docket-cli` against the Codex CLI on the same scripted work, and against itself on ten times that work.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::Instant;
use std::{env, fs};

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use super::model::{self, Model, Reply, prose};
use super::report::{Report, median};
use super::run::program;
use super::service::{self, Service};

/// Each agent's first run is not counted: it fills the disk's cache and makes the agent's database.
const RUNS: usize = 11;
const LAST_WORD: &str = "Finished";
/// All that would leave loopback, or give the peer work that Docket does not have.
const PEER_FEATURES_OFF: &str = "api_key_model_discovery model_catalog_lookup apps plugins remote_plugin tool_suggest \
    daemon_auto_start daemon_updates skill_mcp_dependency_install system_proxy_fallback unbounded_connection_retries \
    shell_snapshot shell_tool";

#[derive(Clone, Copy)]
enum Agent {
    Docket,
    Codex,
}

#[derive(Clone, Copy)]
struct Work {
    calls: usize,
    result_bytes: usize,
    chunks: usize,
    /// The calls of a turn before this one, which is not timed.
    earlier_calls: usize,
}

#[derive(Clone, Copy)]
struct Cost {
    milliseconds: f64,
    megabytes: f64,
}

struct Bench {
    model: Model,
    service: Arc<Mutex<Service>>,
    home: TempDir,
}

pub async fn measure(report: &mut Report) {
    let bench = Bench::start().await;
    let word = Work { calls: 0, result_bytes: 0, chunks: 1, earlier_calls: 0 };
    let (turn, stream) = (Work { calls: 20, result_bytes: 4_000, ..word }, Work { chunks: 20_000, ..word });
    for (name, work) in [("One word", word), ("20 calls with 4 kB results", turn), ("20,000 chunks", stream)] {
        let [own, peer] = bench.compare([(Agent::Docket, work), (Agent::Codex, work)]).await;
        report.ratio(&format!("{name}: time, against Codex"), (own.milliseconds, peer.milliseconds), "ms", 0.5);
        report.ratio(&format!("{name}: peak memory, against Codex"), (own.megabytes, peer.megabytes), "MB", 0.5);
    }
    // Both turns resend the same history on average: 100 calls with short results.
    let turn = Work { result_bytes: 0, ..turn };
    for (name, long, usual) in [
        ("200,000 chunks, against 20,000", Work { chunks: 200_000, ..stream }, stream),
        ("200 calls, against 20", Work { calls: 200, ..turn }, Work { earlier_calls: 90, ..turn }),
    ] {
        let [long, usual] = bench.compare([(Agent::Docket, long), (Agent::Docket, usual)]).await;
        report.ratio(name, (long.milliseconds, usual.milliseconds), "ms", 10.0);
    }
}

/// The native program, without the Node script that npm starts it from.
fn codex() -> PathBuf {
    let folders = |folder: PathBuf| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let packages = folders(Path::new(env!("CARGO_MANIFEST_DIR")).join("node_modules/@openai"));
    let mut programs = packages.flat_map(|package| folders(package.join("vendor"))).map(|it| it.join("bin/codex"));
    programs.find(|program| program.is_file()).expect("`cargo xtask bench` installs Codex")
}

impl Bench {
    async fn start() -> Self {
        // Beside the build, since the temporary folder may be in memory, where writing to disk costs nothing.
        let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let (model, (service_url, service)) = (Model::start().await, Service::start().await);
        let write = |name: &str, text: String| {
            let path = home.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
        };
        write("work/docket.toml", model.settings());
        write("work/mcp.json", json!({ "mcpServers": { "s": { "url": service_url, "profile": "full" } } }).to_string());
        let (name, url) = (model::NAME, &model.url);
        let off: String = PEER_FEATURES_OFF.split(' ').map(|name| format!("features.{name} = false\n")).collect();
        write(
            "codex/config.toml",
            format!(
                "model = '{name}'
                 model_provider = 'bench'
                 model_providers.bench = {{ name = 'bench', base_url = '{url}', wire_api = 'responses' }}
                 mcp_servers.s = {{ url = '{service_url}', required = true }}
                 mcp_oauth_credentials_store = 'file'
                 check_for_update_on_startup = false
                 web_search = 'disabled'
                 analytics.enabled = false
                 feedback.enabled = false
                 otel = {{ exporter = 'none', metrics_exporter = 'none', trace_exporter = 'none' }}
                 project_root_markers = []
                 {off}"
            ),
        );
        Self { model, service, home }
    }

    /// The median of each. They take turns, so that a busy moment hits both.
    async fn compare(&self, pair: [(Agent, Work); 2]) -> [Cost; 2] {
        let scripts = pair.map(|(agent, work)| script_for(agent, work));
        let mut costs = [Vec::new(), Vec::new()];
        for _ in 0..=RUNS {
            for (((agent, work), script), costs) in pair.iter().zip(&scripts).zip(&mut costs) {
                if work.earlier_calls > 0 {
                    let earlier = Work { calls: work.earlier_calls, earlier_calls: 0, ..*work };
                    self.model.will_reply(script_for(*agent, earlier));
                    self.run(*agent, earlier).await;
                }
                self.model.will_reply(script.clone());
                costs.push(self.run(*agent, *work).await);
            }
        }
        costs.map(|costs| Cost {
            milliseconds: median(costs[1..].iter().map(|cost| cost.milliseconds)),
            megabytes: median(costs[1..].iter().map(|cost| cost.megabytes)),
        })
    }

    async fn run(&self, agent: Agent, work: Work) -> Cost {
        let (home, peak) = (self.home.path(), self.home.path().join("peak"));
        let mut command = Command::new("time");
        command.args(["--format=%M", "--output"]).arg(&peak);
        match agent {
            Agent::Docket => command.arg(program("docket-cli")).args(["--workspace", ".", "ask"]),
            Agent::Codex => command.arg(codex()).args(["exec", "--strict-config", "--skip-git-repo-check"]),
        };
        command.args((work.earlier_calls > 0).then_some("--continue"));
        command.arg("Go ahead.").current_dir(home.join("work")).stdin(Stdio::null());
        command.env_clear().env("PATH", env::var_os("PATH").unwrap()).env("HOME", home);
        command.env("CODEX_HOME", home.join("codex"));

        let start = Instant::now();
        let output = command.output().await.unwrap();
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;

        let said = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert!(said.trim_end().ends_with(LAST_WORD) && said.split_whitespace().count() >= work.chunks);
        assert_eq!(std::mem::take(&mut self.service.lock().unwrap().calls), work.calls);
        let request = String::from_utf8(self.model.script.lock().unwrap().last_request.to_vec()).unwrap();
        assert!(request.matches("Works on one record").count() >= service::TOOLS, "it offers every tool");
        assert_eq!(request.matches("Ten bytes").count(), work.calls * work.result_bytes / 10, "it passes results on");
        Cost { milliseconds, megabytes: fs::read_to_string(peak).unwrap().trim().parse::<f64>().unwrap() * 1024e-6 }
    }
}

fn script_for(agent: Agent, work: Work) -> Vec<Reply> {
    let call = |number: usize| {
        let tool: Value = match agent {
            Agent::Docket => json!({ "name": docket_gate::alias("s", &service::read(number)) }),
            Agent::Codex => json!({ "namespace": "mcp__s", "name": service::read(number) }),
        };
        Reply::call(number, tool, json!({ "id": format!("item-{number}"), "bytes": work.result_bytes }))
    };
    (0..work.calls).map(call).chain([Reply::text(&prose(work.chunks, LAST_WORD))]).collect()
}
