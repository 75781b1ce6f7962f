//! Components on pages, and the datasource items that hold their text.

use serde_json::{Value, json};
use uuid::Uuid;

use super::item::Component;
use super::pages::page_schema;
use super::sites::{SITES, Site, site_schema};
use super::template::Template;
use super::{Item, Website, fields_schema, language, language_schema, plain_id};
use crate::tool::{Answer, Arguments, Tool, mentions, now, one_of, text};

pub const PLACEHOLDER: &str = "headless-main";
/// The first is the default.
const VARIANTS: [&str; 3] = ["Default", "Centred", "Compact"];

pub fn tools() -> Vec<Tool<Website>> {
    let kind = || text("The kind of component: an id from list_components.");
    vec![
        Tool::read(
            "get_components_on_page",
            "Lists a page's components. Each one's text is in its dataSource item.",
            on_page,
        )
        .required("pageId", page_schema())
        .optional("language", language_schema()),
        Tool::read("list_components", "Lists the kinds of component that a site can use.", list)
            .required("site_name", site_schema()),
        Tool::read("get_component", "Returns the fields of a kind of component.", get).required("componentId", kind()),
        Tool::read("search_component_ds", "Finds a kind of component's datasources by name or text.", search)
            .titled("Search component content")
            .required("componentId", kind())
            .required("term", text("A word or phrase.")),
        Tool::write(
            "add_component_on_page",
            "Adds a component with a datasource of its own to the end of a page.",
            add,
        )
        .required("pageId", page_schema())
        .required("componentRenderingId", kind())
        .required("placeholderPath", text("Pages here have one placeholder: headless-main."))
        .required("componentItemName", text("A name for the new datasource."))
        .optional("fields", fields_schema())
        .optional("language", language_schema()),
        Tool::write("set_component_datasource", "Makes a component on a page show another datasource.", set_datasource)
            .titled("Set component content")
            .required("pageId", page_schema())
            .required("componentId", text("The id (not the componentId) from get_components_on_page."))
            .required("datasourceId", text("The datasource's item id."))
            .optional("language", language_schema()),
        Tool::write("set_component_variant", "Changes the layout of a component on a page.", set_variant)
            .required("pageId", page_schema())
            .required("componentId", text("The id (not the componentId) from get_components_on_page."))
            .required("variantId", one_of(&VARIANTS))
            .optional("userConfirmed", json!({ "type": "boolean", "default": false })),
    ]
}

fn kind(id: &str) -> Result<Template, String> {
    let kind = Template::DATASOURCES.into_iter().find(|kind| kind.component_id() == plain_id(id));
    kind.ok_or_else(|| format!("Component not found: {id}"))
}

fn on_page(website: &Website, arguments: &Arguments) -> Answer {
    let (page, language) = (website.page(arguments.text("pageId"))?, language(arguments)?);
    let version = page.versions.get(language).ok_or_else(|| format!("{} has no version in {language}", page.path))?;
    let components = page.components.iter().map(|component| {
        json!({
            "id": component.id,
            "componentId": component.kind.component_id(),
            "componentName": component.kind.name(),
            "dataSource": component.datasource,
            "placeholder": component.placeholder,
            "variantId": component.variant.as_deref().unwrap_or(VARIANTS[0]),
        })
    });
    Ok(json!({
        "pageId": page.id,
        "pageName": page.name(),
        "pagePath": page.path,
        "version": version.number,
        "language": language,
        "components": components.collect::<Value>(),
    }))
}

fn list(_: &Website, arguments: &Arguments) -> Answer {
    Site::named(arguments.text("site_name"))?;
    let category = "Page content";
    let components = Template::DATASOURCES.map(
        |kind| json!({ "id": kind.component_id(), "componentName": kind.name(), "displayName": kind.name(), "category": category }),
    );
    Ok(json!({ "components": { "groups": [{ "title": category, "components": components }], "ungrouped": [] } }))
}

fn get(_: &Website, arguments: &Arguments) -> Answer {
    let kind = kind(arguments.text("componentId"))?;
    let fields = kind.fields().into_iter().map(|(name, kind)| json!({ "name": name, "type": kind, "validation": "" }));
    Ok(json!({
        "id": kind.component_id(),
        "name": kind.name(),
        "datasourceTemplateId": kind.id(),
        "datasourceLocations": SITES.iter().map(Site::shared_data).collect::<Value>(),
        "datasourceFields": fields.collect::<Value>(),
        "datasourceRequired": true,
    }))
}

fn search(website: &Website, arguments: &Arguments) -> Answer {
    let (kind, term) = (kind(arguments.text("componentId"))?, arguments.text("term"));
    let matches = |item: &Item| {
        let mut texts = item.versions.values().flat_map(|version| version.fields.values()).filter_map(Value::as_str);
        mentions(item.name(), term) || texts.any(|text| mentions(text, term))
    };
    let found = website.items.iter().filter(|item| item.template == kind && matches(item));
    let results = found.map(|item| json!({ "itemId": item.id, "templateId": kind.id(), "name": item.name() }));
    Ok(json!({ "results": results.collect::<Value>() }))
}

fn add(website: &mut Website, arguments: &Arguments) -> Answer {
    let (kind, language) = (kind(arguments.text("componentRenderingId"))?, language(arguments)?);
    let placeholder = arguments.text("placeholderPath");
    if placeholder.trim_start_matches('/') != PLACEHOLDER {
        return Err(format!("Placeholder not found: {placeholder}. Pages have {PLACEHOLDER}"));
    }
    let page = website.page(arguments.text("pageId"))?;
    let (page_id, folder) = (page.id.clone(), format!("{}/Data", page.path));

    // As in Sitecore, a repeated call adds a second component.
    let wanted = arguments.text("componentItemName");
    let mut name = wanted.to_owned();
    let mut copies = 1;
    while website.item_at(&format!("{folder}/{name}")).is_some() {
        copies += 1;
        name = format!("{wanted} {copies}");
    }
    let datasource = website.add(&folder, &name, kind, language)?;
    datasource.set_fields(language, &arguments.0["fields"])?;

    let (id, datasource) = (Uuid::new_v4().to_string(), datasource.id.clone());
    let answer =
        json!({ "componentId": id, "pageId": page_id, "placeholderId": PLACEHOLDER, "datasourceId": datasource });
    let page = website.item_mut(&page_id)?;
    page.version_mut(language)?.updated_at = now();
    page.components.push(Component { id, kind, placeholder: PLACEHOLDER.into(), datasource, variant: None });
    Ok(answer)
}

fn set_datasource(website: &mut Website, arguments: &Arguments) -> Answer {
    language(arguments)?;
    let datasource = website.item(arguments.text("datasourceId"))?.clone();
    let page = website.item_mut(arguments.text("pageId"))?;
    let id = plain_id(arguments.text("componentId"));
    let component = page.components.iter_mut().find(|component| component.id == id);
    let component = component.ok_or_else(|| format!("Component not found on {}: {id}", page.path))?;
    if component.kind != datasource.template {
        return Err(format!("{} is not a datasource for a {}", datasource.path, component.kind.name()));
    }
    component.datasource.clone_from(&datasource.id);
    Ok(json!({
        "success": true,
        "message": "The datasource was set.",
        "componentId": id,
        "pageId": page.id,
        "datasourceId": datasource.id,
    }))
}

fn set_variant(website: &mut Website, arguments: &Arguments) -> Answer {
    if arguments.0["userConfirmed"] != true {
        return Err("The user has not confirmed this change".into());
    }
    let page = website.item_mut(arguments.text("pageId"))?;
    let (id, variant) = (plain_id(arguments.text("componentId")), arguments.text("variantId"));
    let component = page.components.iter_mut().find(|component| component.id == id);
    component.ok_or_else(|| format!("Component not found on {}: {id}", page.path))?.variant = Some(variant.into());
    Ok(json!({ "success": true, "componentId": id, "pageId": page.id, "variantId": variant }))
}
