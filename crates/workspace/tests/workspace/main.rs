mod connections;
mod data_folder;
mod dialects;
mod editing_connections;
mod editing_settings;
mod environment;
mod files;
mod handover;
mod import;
mod masking;
mod policy;
mod presets;
mod recipes;
mod settings;
mod skills;
mod spelling;
mod toolbox;

use std::fs;
use std::path::Path;

use docket_protocol::Problem;
use docket_workspace::{ConnectionConfig, Variables, Workspace};
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(file: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self::empty();
        folder.write(file, content);
        folder
    }

    /// Has one connection, `cms`, with these members.
    fn with_connection(members: &str) -> Self {
        Self::with("mcp.json", format!(r#"{{"mcpServers": {{"cms": {{{members}}}}}}}"#))
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path().join(file)).unwrap()
    }

    fn load(&self) -> Workspace {
        Workspace::load(self.path(), &Variables::default()).unwrap()
    }

    #[track_caller]
    fn connection(&self) -> ConnectionConfig {
        let workspace = self.load();
        assert_eq!(workspace.problems, []);
        let [connection] = workspace.connections.try_into().unwrap();
        connection
    }

    #[track_caller]
    fn problem(&self) -> Problem {
        let [problem] = self.load().problems.try_into().unwrap();
        problem
    }
}

fn variables(pairs: &[(&str, &str)]) -> Variables {
    pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

#[track_caller]
fn assert_says(problem: &Problem, words: &str) {
    assert!(problem.message.contains(words), "{:?} lacks {words:?}", problem.message);
}

fn seeded() -> Config {
    Config { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
