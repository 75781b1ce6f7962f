use docket_engine::{Policy, usual_proxy};
use docket_protocol::*;

use crate::Exit;
use crate::terminal::{self, describe};
use crate::workspace::Opened;

const INDENT: &str = "          ";

/// Prints as it goes, and remembers the worst that it has seen.
struct Findings(Exit);

impl Findings {
    fn section(&self, title: &str) {
        terminal::print(&format!("{title}\n"));
    }

    fn line(&self, verdict: &str, text: &str) {
        terminal::print(&format!("  {verdict:<8}{text}\n"));
    }

    fn fail(&mut self, step: &str, problem: &Problem) {
        self.line("FAILED", &format!("{step}: {}", describe(problem, INDENT)));
        self.0 = self.0.max(problem.into());
    }

    fn report(&mut self, report: &TestReport) {
        for TestStep { name, found, problem } in &report.steps {
            match (problem, found) {
                (Some(problem), _) => self.fail(name, problem),
                (None, Some(found)) => self.line("ok", &format!("{name}: {found}")),
                (None, None) => self.line("ok", name),
            }
        }
    }
}

/// Whether the policy can be followed. If not, there is nothing more to check.
pub fn check_machine(policy: &Policy) -> bool {
    let mut findings = Findings(Exit::Done);
    findings.section(&policy.file.as_ref().map_or("Policy".to_owned(), |file| format!("Policy in {}", file.display())));
    if let Err(problem) = policy.check() {
        findings.fail("Read the policy", &problem);
        return false;
    }
    findings.line("ok", if policy.file.is_some() { "Read the policy" } else { "This computer has none" });
    policy.locks().iter().for_each(|lock| findings.line("locked", &format!("{}: {}", lock.subject, lock.rule)));

    findings.section("Network");
    findings.line("note", &usual_proxy(policy).map_or("No proxy is set".to_owned(), |it| format!("The proxy is {it}")));
    true
}

pub fn check_policy_alone(policy: &Policy) -> Exit {
    if check_machine(policy) { Exit::Done } else { Exit::BadSetup }
}

pub async fn check(opened: &Opened) -> Result<Exit, Problem> {
    let engine = &opened.engine;
    let workspace = engine.workspace().await?;
    let mut findings = Findings(Exit::Done);

    findings.section(&format!("Workspace {} in {}", workspace.name, workspace.folder));
    let broken = engine.file_problems();
    broken.iter().for_each(|problem| findings.fail("Read the files", problem));
    if broken.is_empty() {
        findings.line("ok", "Read the files");
    }

    if let Err(problem) = engine.check_has_model() {
        findings.section("Model");
        findings.fail("Find a model", &problem);
    }
    for model in workspace.models {
        let note = if model.scripted { " (a script, not an AI)" } else { "" };
        findings.section(&format!("Model {}{note}", model.name));
        if !terminal::can_sign_in() && engine.awaits_sign_in(&model.name).await {
            findings.fail(
                "Sign in",
                &Problem::failure("Nobody has signed in for it.", "Run this in a terminal to sign in."),
            );
        } else {
            findings.report(&engine.test_model(model.name).await?);
        }
    }

    engine.connections_settled().await;
    opened.provide_credentials().await?;
    for connection in engine.workspace().await?.connections {
        findings.section(&format!("Service {} ({})", connection.form.name, connection.profile.label()));
        match connection.state {
            ConnectionState::Disabled => findings.line("off", "Turned off in mcp.json"),
            _ => findings.report(&engine.test_connection(connection.form.name.clone()).await?),
        }
        match engine.check_recipes(&connection.form.name) {
            Some(Ok(())) => findings.line("ok", "Check the recipes"),
            Some(Err(problem)) => findings.fail("Check the recipes", &problem),
            None => {}
        }
    }

    findings.section("Keychain");
    match engine.check_keychain().await {
        Ok(()) => findings.line("ok", "Keys and sign-ins can be kept"),
        // Everything works without one, and a server that runs scripts seldom has one.
        Err(problem) => findings.line("warning", &describe(&problem, INDENT)),
    }
    Ok(findings.0)
}
