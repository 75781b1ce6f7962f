//! Reading and writing any item.

use serde_json::{Value, json};

use super::sites::{SITES, Site, site_schema};
use super::template::{Template, summaries};
use super::{Item, Website, WorkflowState, fields_schema, language, language_schema};
use crate::tool::{Answer, Arguments, Tool, now, text};

/// The tools that read or write the fields of the item that `itemId` names.
pub const BY_ID: [&str; 4] = ["get_content_item_by_id", "update_fields_on_item", "update_content", "delete_content"];

pub fn tools() -> Vec<Tool<Website>> {
    let id = || text("The item's id.");
    vec![
        Tool::read(
            "get_content_item_by_id",
            "Returns an item's fields. Its version is null in a language it lacks.",
            by_id,
        )
        .required("itemId", id())
        .optional("language", language_schema()),
        Tool::read("get_content_item_by_path", "Returns the fields of the item at a path.", by_path)
            .required("itemPath", text("Such as /sitecore/content/Solterra/solterra/Home/pricing."))
            .optional("language", language_schema()),
        Tool::read(
            "list_avail_insertopts",
            "Lists the templates that a new item below this one may have.",
            insert_options,
        )
        .titled("List allowed templates")
        .required("itemId", id())
        .optional("language", language_schema()),
        Tool::write(
            "update_fields_on_item",
            "Replaces fields in an item's current version, even an approved one.",
            update_fields,
        )
        .required("itemId", id())
        .required("fields", fields_schema())
        .optional("language", language_schema()),
        Tool::write(
            "update_content",
            "Replaces fields of an item. An approved item gets a new draft version.",
            update_content,
        )
        .required("itemId", id())
        .required("siteName", site_schema())
        .required("fields", fields_schema())
        .optional("language", language_schema()),
        Tool::write("create_content_item", "Creates an item, such as a datasource, as a draft.", create)
            .required("templateId", text("One of the parent's insert options."))
            .required("name", text("The new item's name."))
            .required("parentId", text("The id of the item above it."))
            .optional("fields", fields_schema())
            .optional("language", language_schema()),
        Tool::write(
            "delete_content",
            "Deletes an item and all below it in every language, even if one is given.",
            delete,
        )
        .required("itemId", id())
        .optional("language", language_schema()),
    ]
}

fn by_id(website: &Website, arguments: &Arguments) -> Answer {
    Ok(describe(website, website.item(arguments.text("itemId"))?, language(arguments)?))
}

fn by_path(website: &Website, arguments: &Arguments) -> Answer {
    let path = arguments.text("itemPath");
    let item = website.item_at(path).ok_or_else(|| format!("Item not found: {path}"))?;
    Ok(describe(website, item, language(arguments)?))
}

fn describe(website: &Website, item: &Item, language: &str) -> Value {
    let version = item.versions.get(language);
    let workflow =
        |state| json!({ "workflowState": { "displayName": state, "final": state == WorkflowState::Approved } });
    let children = website.items.iter().filter(|child| child.parent() == item.path).map(
        |child| json!({ "itemId": child.id, "name": child.name(), "path": child.path, "template": child.template.summary() }),
    );
    json!({
        "itemId": item.id,
        "name": item.name(),
        "path": item.path,
        "workflow": version.and_then(|version| version.state).map(workflow),
        "version": version.map(|version| version.number),
        "template": item.template.summary(),
        "fields": version.map(|version| version.fields.clone()).unwrap_or_default(),
        "children": { "nodes": children.collect::<Value>() },
        "created_at": version.map(|version| &version.created_at),
        "updated_at": version.map(|version| &version.updated_at),
    })
}

fn insert_options(website: &Website, arguments: &Arguments) -> Answer {
    language(arguments)?;
    Ok(summaries(website.item(arguments.text("itemId"))?.insert_options()))
}

pub fn updated(item: &mut Item, language: &str, fields: &Value) -> Answer {
    let written = item.set_fields(language, fields)?;
    Ok(json!({ "itemId": item.id, "name": item.name(), "path": item.path, "updatedFields": written }))
}

fn update_fields(website: &mut Website, arguments: &Arguments) -> Answer {
    updated(website.item_mut(arguments.text("itemId"))?, language(arguments)?, &arguments.0["fields"])
}

fn update_content(website: &mut Website, arguments: &Arguments) -> Answer {
    let (site, language) = (Site::named(arguments.text("siteName"))?, language(arguments)?);
    let item = website.item_mut(arguments.text("itemId"))?;
    if !item.is_within(&site.root()) {
        return Err(format!("{} is not in the site {}", item.path, site.name));
    }
    item.version_mut(language)?.reopen();
    updated(item, language, &arguments.0["fields"])
}

/// Adds a closing line to the item's rich text, and moves it to another workflow state.
pub fn edit_as_colleague(item: &mut Item, language: &str) -> Result<(), String> {
    let line = match language {
        "en" => "<p>Questions? Our team is happy to help.</p>",
        "fr-FR" => "<p>Des questions ? Notre équipe est là pour vous aider.</p>",
        _ => "<p>Haben Sie Fragen? Unser Team hilft gern.</p>",
    };
    let rich_text = item.template.rich_text();
    let version = item.versions.get_mut(language).ok_or("There is no such version")?;
    if let Some(Value::String(text)) = rich_text.and_then(|name| version.fields.get_mut(name))
        && !text.contains(line)
    {
        text.push_str(line);
    }
    let was_awaiting = version.state == Some(WorkflowState::AwaitingApproval);
    version.reopen();
    version.state =
        version.state.map(|_| if was_awaiting { WorkflowState::Draft } else { WorkflowState::AwaitingApproval });
    version.updated_at = now();
    Ok(())
}

pub fn create_item<'a>(website: &'a mut Website, arguments: &Arguments, fields: &[Value]) -> Result<&'a Item, String> {
    let (template, language) = (Template::find(arguments.text("templateId"))?, language(arguments)?);
    let parent = website.item(arguments.text("parentId"))?;
    if !parent.insert_options().contains(&template) {
        return Err(format!("The template {} is not an insert option of {}", template.name(), parent.path));
    }
    let item = website.add(&parent.path.clone(), arguments.text("name"), template, language)?;
    for fields in fields {
        item.set_fields(language, fields)?;
    }
    Ok(item)
}

fn create(website: &mut Website, arguments: &Arguments) -> Answer {
    let item = create_item(website, arguments, std::slice::from_ref(&arguments.0["fields"]))?;
    Ok(
        json!({ "itemId": item.id, "name": item.name(), "path": item.path, "templateId": item.template.id(), "version": 1 }),
    )
}

fn delete(website: &mut Website, arguments: &Arguments) -> Answer {
    language(arguments)?;
    let Item { id, path, template, .. } = website.item(arguments.text("itemId"))?.clone();
    if template == Template::Folder || SITES.iter().any(|site| site.home() == path) {
        return Err(format!("{path} is protected and cannot be deleted"));
    }
    website.items.retain(|item| !item.is_within(&path));
    Ok(json!({ "success": true, "deletedId": id }))
}
