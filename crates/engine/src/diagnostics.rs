//! A report that the person can hand to whoever helps them.

use std::env::consts::{ARCH, OS};

use docket_protocol::*;
use docket_workspace::{ConnectionConfig, DataFolder, Policy, Transport};

use crate::Engine;
use crate::logbook::redact::{gist, redact};
use crate::logbook::{recent, state_of};

const LOG_LINES: usize = 200;

/// `program` names the host and the versions that only it knows. Nothing is sent for it.
pub fn diagnostics(program: &str, data: &DataFolder, policy: &Policy, engine: Option<&Engine>) -> String {
    let mut lines = vec![
        format!("Docket {}, {program}", env!("CARGO_PKG_VERSION")),
        format!("System: {OS} on {ARCH}{}", distribution().map(|name| format!(", {name}")).unwrap_or_default()),
        format!("Time: {}", jiff::Timestamp::now().strftime("%Y-%m-%d %H:%M:%S UTC")),
        format!("Data folder: {}", data.path().display()),
        format!("Proxy: {}", docket_auth::usual_proxy(policy).as_deref().unwrap_or("none")),
    ];
    let mut section = |title: &str, entries: Vec<String>| {
        lines.extend([String::new(), format!("{title}{}", if entries.is_empty() { ": none" } else { "" })]);
        lines.extend(entries.iter().map(|entry| format!("  {entry}")));
    };
    section("Policy", policy_lines(policy));
    match engine {
        Some(engine) => {
            let (workspace, files) = (engine.workspace_view(), engine.0.settings.workspace());
            section("Models", workspace.models.iter().map(|model| model_line(model, &workspace)).collect());
            section("Services", workspace.connections.iter().map(|it| service_line(it, &files.connections)).collect());
            let failures = workspace.connections.iter().filter_map(|connection| match &connection.state {
                ConnectionState::Failed { problem } => Some(format!("{}: {}", connection.form.name, gist(problem))),
                _ => None,
            });
            section("Problems", workspace.problems.iter().map(gist).chain(failures).collect());
        }
        None => section("Open workspace", Vec::new()),
    }
    section("Recent log", recent(data, LOG_LINES));
    lines.iter().map(|line| redact(line) + "\n").collect()
}

fn distribution() -> Option<String> {
    let release = std::fs::read_to_string("/etc/os-release").ok()?;
    Some(release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME="))?.trim_matches('"').to_owned())
}

fn policy_lines(policy: &Policy) -> Vec<String> {
    let file = policy.file.iter().map(|file| format!("File: {}", file.display()));
    match &policy.problem {
        Some(problem) => file.chain([problem.message.clone()]).collect(),
        None => file.chain(policy.locks().iter().map(|lock| format!("{}: {}", lock.subject, lock.rule))).collect(),
    }
}

fn model_line(model: &ModelView, workspace: &WorkspaceView) -> String {
    let ModelView { name, form, source, has_key, scripted } = model;
    let facts = [
        (*scripted, "scripted"),
        (form.entra.is_some(), "Microsoft sign-in"),
        (*has_key, "has a key or sign-in"),
        (workspace.active_model.as_ref() == Some(name), "in use"),
        (workspace.policy.as_ref().is_some_and(|it| it.forbidden_models.contains(name)), "blocked by the policy"),
    ];
    let facts: String = facts.iter().filter(|(holds, _)| *holds).map(|(_, fact)| format!(", {fact}")).collect();
    let api = form.api.map(|api| format!(" ({api:?})")).unwrap_or_default();
    format!("{name}: {:?}{api}, source {source:?}{facts}", form.provider)
}

fn service_line(connection: &ConnectionView, configs: &[ConnectionConfig]) -> String {
    let ConnectionForm { name, address, preset, auth, .. } = &connection.form;
    let has_headers = configs.iter().any(|config| {
        config.name == *name && matches!(&config.transport, Transport::Http { headers, .. } if !headers.is_empty())
    });
    let kind = match address {
        Address::Url { .. } if has_headers && *auth == AuthKind::None => "address, auth by headers".to_owned(),
        Address::Url { .. } if has_headers => format!("address, auth {auth:?} and headers"),
        Address::Url { .. } => format!("address, auth {auth:?}"),
        Address::Command { .. } => "program".to_owned(),
    };
    let preset = preset.as_ref().map(|preset| format!(", preset {preset}")).unwrap_or_default();
    format!("{name}: {kind}{preset}, {}, {}", connection.profile.label(), state_of(connection))
}
