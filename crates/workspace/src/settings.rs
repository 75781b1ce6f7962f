//! Reads `docket.toml`.

use docket_protocol::{ModelApi, ModelForm, ModelSource, Problem, ProviderKind, Starter, StarterAttachment};

use crate::connections::{check_name, entra};
use crate::file::SETTINGS;
use crate::node::{Checked, Node, at_most};
use crate::problems::{self, Entry, Fault};
use crate::{Limits, ModelConfig, address};

pub const MODELS: &str = "models";
pub const PROVIDERS: [(&str, ProviderKind); 5] = [
    ("azure", ProviderKind::Azure),
    ("openai", ProviderKind::OpenAi),
    ("anthropic", ProviderKind::Anthropic),
    ("hosted-agent", ProviderKind::HostedAgent),
    ("container-agent", ProviderKind::ContainerAgent),
];
pub const APIS: [(&str, ModelApi); 3] =
    [("chat", ModelApi::Chat), ("responses", ModelApi::Responses), ("messages", ModelApi::Messages)];
pub const MAX_ENTRIES: usize = 100;
/// The least and the most tokens that a model's window can be set to.
pub const CONTEXT: (f64, f64) = (2_000.0, 10_000_000.0);

#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub id: Option<String>,
    pub name: Option<String>,
    pub models: Vec<ModelConfig>,
    pub starters: Vec<Starter>,
    pub limits: Limits,
    pub problems: Vec<Problem>,
}

pub fn parse(text: &str) -> Result<Settings, Problem> {
    let root = Node::parse_toml(SETTINGS, text)?;
    settings(&root, text).map_err(|flaw| problems::broken_file(SETTINGS, text, flaw))
}

fn settings(root: &Node, text: &str) -> Checked<Settings> {
    let mut settings = Settings {
        id: root.optional("id", Node::text)?,
        name: root.optional("name", Node::text)?,
        ..Settings::default()
    };
    let mut leave_out = |entry, flaw| settings.problems.push(problems::left_out(entry, text, flaw));

    for node in entries(root, MODELS, Node::members)? {
        match model(node) {
            Ok(model) => settings.models.push(model),
            Err(flaw) => leave_out(Entry::Model(&node.key), flaw),
        }
    }
    for node in entries(root, "starters", |node| Ok(node.items()))? {
        match starter(node) {
            Ok(starter) => settings.starters.push(starter),
            Err(flaw) => leave_out(Entry::Starter, flaw),
        }
    }
    if let Some(limits) = root.get("limits")? {
        let mut limit = |key, least, most| {
            limits.optional(key, |node| node.number(least, most)).unwrap_or_else(|flaw| {
                leave_out(Entry::Limit, flaw);
                None
            })
        };
        let usual = Limits::default();
        settings.limits = Limits {
            steps: limit("steps", 1.0, 1000.0).map_or(usual.steps, |steps| steps as u32),
            result_characters: limit("result_characters", 100.0, 10_000_000.0)
                .map_or(usual.result_characters, |characters| characters as usize),
        };
    }
    Ok(settings)
}

fn entries<'a>(root: &'a Node, key: &'static str, read: fn(&Node) -> Checked<&[Node]>) -> Checked<&'a [Node]> {
    at_most(root.optional(key, read)?.unwrap_or_default(), key, MAX_ENTRIES)
}

fn model(node: &Node) -> Checked<ModelConfig> {
    check_name(&node.key).map_err(|fault| node.flaw(fault))?;
    // Unquoted, `[models.gpt-4.1]` is the model `gpt-4` with a group `1` in it.
    if node.get("provider")?.is_none() && node.members()?.iter().any(Node::is_group) {
        return Err(node.flaw(Fault::DotInName));
    }
    let provider = node.required("provider", |node| node.choice(&PROVIDERS))?;
    let endpoint = node.required("endpoint", Node::text)?;
    let model = node
        .optional("model", Node::text)?
        .or_else(|| address::implied_model(provider, &endpoint))
        .ok_or_else(|| node.flaw(Fault::Missing("model")))?;
    let signs_in = node.optional("auth", |node| node.choice(&[("azure", true), ("key", false)]))?.unwrap_or(false);
    Ok(ModelConfig {
        name: node.key.clone(),
        form: ModelForm {
            api_version: node.optional("api_version", Node::text)?,
            api: node.optional("api", |node| node.choice(&APIS))?,
            entra: signs_in.then(|| entra(node)).transpose()?,
            context: node.optional("context", |node| node.number(CONTEXT.0, CONTEXT.1))?.map(|tokens| tokens as u32),
            ..ModelForm::new(provider, endpoint, model)
        },
        key_variable: node.optional("key_variable", Node::text)?,
        source: ModelSource::Workspace,
        scripted: node.optional("scripted", Node::flag)?.unwrap_or(false),
    })
}

fn starter(node: &Node) -> Checked<Starter> {
    let attachment = |node: &Node| {
        Ok(StarterAttachment { name: node.required("name", Node::text)?, text: node.required("text", Node::text)? })
    };
    Ok(Starter {
        title: node.required("title", Node::text)?,
        prompt: node.required("prompt", Node::text)?,
        attachment: node.optional("attachment", attachment)?,
    })
}
