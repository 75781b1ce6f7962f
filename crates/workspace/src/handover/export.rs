//! Writes the file from what the workspace means, and not from its text, so that no key in a comment or under an
//! unknown name can come along.

use std::path::Path;

use docket_protocol::{Entra, ExportedWorkspace, Problem};
use serde_json::{Map, Value, json};

use super::keyless::Keyless;
use super::{Contents, FORMAT, MAX_KILOBYTES, PackedSkill, RECEIVED, digest, file_at, lines, listing, problems};
use crate::connections::PROFILES;
use crate::file::{self, File};
use crate::node::word_for;
use crate::settings::{APIS, PROVIDERS};
use crate::{Auth, ConnectionConfig, ModelConfig, OauthConfig, Resource, Transport, Workspace, folder, recipe_files};

pub fn export(workspace: &Workspace, to: &Path) -> Result<ExportedWorkspace, Problem> {
    if let Some(problem) = workspace.problems.first() {
        return Err(problems::not_exported(problem.clone()));
    }
    let mut keyless = Keyless::new(workspace)?;
    let connections = workspace.connections.iter().filter_map(|config| keyless.connection(config));
    let connections = connections.map(|config| (config.name.clone(), connection(&config))).collect();
    let models = workspace.models.iter().filter_map(|config| keyless.model(config));
    let models = models.map(|config| (config.name.clone(), model(&config))).collect();
    let skills = workspace.skills.iter().map(|skill| PackedSkill {
        name: skill.name.clone(),
        description: skill.description.clone(),
        text: lines(&skill.body),
    });
    let recipe = |path: std::path::PathBuf| {
        Ok(lines(&file_at(&folder::name_within(&workspace.root, &path)).read(&workspace.root)?.text))
    };
    let limits = workspace.limits;
    let contents = Contents {
        docket: FORMAT,
        // An id may be the folder's path, which is nobody else's business.
        id: workspace.id.strip_prefix(RECEIVED).map_or_else(|| digest(&workspace.id), str::to_owned),
        name: workspace.name.clone(),
        connections,
        models,
        starters: workspace.starters.clone(),
        limits: members(json!({"steps": limits.steps, "result_characters": limits.result_characters})),
        instructions: lines(&workspace.instructions),
        skills: skills.collect(),
        recipes: recipe_files::paths(&workspace.root).into_iter().map(recipe).collect::<Result<_, Problem>>()?,
    };

    let text = contents.text();
    let left_out = keyless.finish(&text, &places(workspace, &contents))?;
    // What a colleague's Docket would refuse is better refused here.
    let file = File { name: &to.display().to_string(), max_kilobytes: MAX_KILOBYTES };
    let accepted = file.check_size(text.len()).and_then(|()| Contents::parse(file, &text)?.files());
    let files = accepted.and_then(|files| listing::check(&files).map(|()| files)).map_err(problems::not_exported)?;
    std::fs::write(to, text).map_err(|error| problems::not_saved(to, &error))?;
    Ok(ExportedWorkspace { file: to.display().to_string(), left_out, carried: listing::values(&files) })
}

/// Each part of the file as JSON, by where the administrator wrote it.
fn places(workspace: &Workspace, contents: &Contents) -> Vec<(String, Value)> {
    let mut places = vec![
        (file::INSTRUCTIONS.name.to_owned(), json!(contents.instructions)),
        (file::CONNECTIONS.name.to_owned(), json!(contents.connections)),
        (file::SETTINGS.name.to_owned(), json!([contents.name, contents.models, contents.starters])),
    ];
    places.extend(contents.skills.iter().map(|skill| (problems::skill_file(&skill.name), json!(skill))));
    let recipes = recipe_files::paths(&workspace.root).into_iter().zip(&contents.recipes);
    places.extend(recipes.map(|(path, text)| (folder::name_within(&workspace.root, &path), json!(text))));
    places
}

fn connection(config: &ConnectionConfig) -> Value {
    let mut entry = members(match &config.transport {
        Transport::Http { url, headers } => json!({"url": url, "headers": headers}),
        Transport::Stdio { command, args, env } => json!({"command": command, "args": args, "env": env}),
    });
    let auth = match &config.auth {
        Auth::Automatic(settings) => oauth(None, settings),
        Auth::Oauth(settings) => oauth(Some("oauth"), settings),
        Auth::Azure(Entra { tenant_id, client_id, scope, .. }) => {
            json!({"type": "azure", "tenantId": tenant_id, "clientId": client_id, "scope": scope})
        }
        Auth::Key { header } => json!({"type": "key", "header": header}),
        Auth::None => json!({"type": "none"}),
    };
    entry.extend(members(json!({
        "title": config.title,
        "auth": members(auth),
        "preset": config.preset,
        "profile": word_for(&PROFILES, config.profile),
        "readOnly": config.read_only,
        "scrub": config.scrub,
        "notSecret": config.not_secret,
        "timeout": config.timeout.as_secs_f64(),
        "disabled": config.disabled.then_some(true),
    })));
    entry.into()
}

fn oauth(kind: Option<&str>, settings: &OauthConfig) -> Value {
    let resource = match &settings.resource {
        Resource::Server => Value::Null,
        Resource::Omitted => false.into(),
        Resource::Named(resource) => resource.as_str().into(),
    };
    json!({
        "type": kind,
        "clientId": settings.client_id,
        "clientSecret": settings.client_secret,
        "clientMetadataUrl": settings.client_metadata_url,
        "scopes": settings.scopes,
        "redirectUri": settings.redirect_uri,
        "resource": resource,
    })
}

fn model(ModelConfig { form, .. }: &ModelConfig) -> Value {
    let entra = form.entra.clone().unwrap_or_default();
    let entry = json!({
        "provider": word_for(&PROVIDERS, form.provider),
        "endpoint": form.endpoint,
        "model": Some(&form.model).filter(|model| !model.is_empty()),
        "api": form.api.and_then(|api| word_for(&APIS, api)),
        "api_version": form.api_version,
        "context": form.context,
        "auth": form.entra.as_ref().map(|_| "azure"),
        "tenant_id": entra.tenant_id,
        "client_id": entra.client_id,
        "scope": entra.scope,
    });
    members(entry).into()
}

/// Those that say something.
fn members(object: Value) -> Map<String, Value> {
    let Value::Object(mut members) = object else { return Map::new() };
    members.retain(|_, value| ![Value::Null, json!([]), json!({})].contains(value));
    members
}
