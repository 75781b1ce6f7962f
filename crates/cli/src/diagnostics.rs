use docket_engine::{DataFolder, Policy, diagnostics, logbook};
use docket_protocol::Problem;

use crate::workspace::{Located, Opened};
use crate::{Exit, terminal};

/// A workspace that does not open is when the report is wanted most.
pub async fn print(located: Result<Located, Problem>, data: &DataFolder, policy: &Policy) -> Exit {
    let opened = async { Opened::new(located?, false).await }.await.inspect_err(logbook::problem).ok();
    let engine = opened.as_ref().map(|opened| &opened.engine);
    if let Some(engine) = engine {
        terminal::until_interrupted(engine.connections_settled()).await;
    }
    terminal::print(&diagnostics("docket-cli", data, policy, engine));
    if let Some(engine) = engine {
        terminal::until_interrupted(engine.close()).await;
    }
    Exit::Done
}
