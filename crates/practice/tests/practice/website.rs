use std::collections::HashSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use docket_practice::WorkflowState;
use docket_protocol::ToolClass;
use docket_workspace::{Preset, Variables, Workspace};
use serde_json::{Value, json};

use crate::support::{HOME, Running, assert_says, column};

#[tokio::test]
async fn the_tools_have_no_annotations_and_the_sitecore_preset_knows_each() {
    let running = Running::start().await;
    let workspace = Workspace::load(running.folder.path(), &Variables::default()).unwrap();
    let preset = Preset::of(&workspace.connections[0], None).unwrap();
    for tool in running.website.tools().await {
        assert_eq!(tool.annotations, None);
        let class = preset.class(&tool.name).unwrap_or_else(|| panic!("{} is not in the preset", tool.name));
        let reads = ["get_", "list_", "search_"].iter().any(|verb| tool.name.starts_with(verb));
        assert_eq!(class == ToolClass::Read, reads, "{}", tool.name);
    }
}

#[tokio::test]
async fn the_sample_has_distinct_pages_whose_links_lead_somewhere_and_gaps_to_find() {
    let website = Running::start().await.practice.website();
    let pages: Vec<_> = website.items.iter().filter(|item| item.is_page()).collect();
    assert!((55..=65).contains(&pages.len()));
    let versions: Vec<_> = pages.iter().flat_map(|page| page.versions.values()).collect();
    assert_eq!(versions.iter().map(|version| version.field("Content")).collect::<HashSet<_>>().len(), versions.len());
    assert!((3..10).contains(&pages.iter().filter(|page| !page.versions.contains_key("de-DE")).count()));
    assert!(versions.iter().all(|version| version.field("MetaDescription").chars().count() <= 155));

    let link = regex::Regex::new(r#"href="(/[^"]*)""#).unwrap();
    for link in versions.iter().flat_map(|version| link.captures_iter(version.field("Content"))) {
        assert!(website.item_at(&format!("{HOME}{}", &link[1])).is_some(), "{}", &link[1]);
    }
}

#[tokio::test]
async fn an_item_reads_the_same_by_id_in_any_spelling_by_path_and_by_address() {
    let running = Running::start().await;
    let (website, id) = (&running.website, running.item("/support/warranty").id);
    let item = website.call("get_content_item_by_id", json!({ "itemId": format!("{{{}}}", id.to_uppercase()) })).await;
    assert_eq!(item["fields"]["Title"], "Warranty");
    assert_eq!(item["workflow"], json!({ "workflowState": { "displayName": "Approved", "final": true } }));
    assert_eq!(column(&item["children"]["nodes"], "name"), ["claim"]);
    assert_eq!(website.call("get_content_item_by_path", json!({ "itemPath": item["path"] })).await, item);
    assert_eq!(website.call("get_page", json!({ "pageId": id })).await["locationPath"], item["path"]);
    let address = json!({ "live_url": "https://www.solterra.example/support/warranty/?from=mail" });
    assert_eq!(website.call("get_page_path_by_live_url", address).await["itemId"], id);
}

#[tokio::test]
async fn search_covers_the_text_of_pages_but_not_their_descriptions_or_components() {
    let running = Running::start().await;
    let search = async |language| {
        let arguments = json!({ "site_name": "solterra", "search_query": "sunvault", "language": language });
        running.website.call("search_site", arguments).await
    };
    for language in ["en", "de-DE"] {
        let found = search(language).await;
        assert!(column(&found, "name").contains(&"pricing") && !column(&found, "name").contains(&"Home"), "{found}");
        assert_says(running.item("").versions[language].field("MetaDescription"), "SunVault");
    }

    let components = async |address| {
        let page = running.website.call("get_components_on_page", json!({ "pageId": running.item(address).id })).await;
        page["components"].clone()
    };
    let shared = components("/products/backup-switch").await[0].clone();
    assert!(column(&components("").await, "dataSource").contains(&shared["dataSource"].as_str().unwrap()));
    let arguments = json!({ "componentId": shared["componentId"], "term": "SunVault" });
    let found = running.website.call("search_component_ds", arguments).await;
    assert_eq!(found["results"][0]["itemId"], shared["dataSource"]);
}

#[tokio::test]
async fn update_content_starts_one_new_draft_and_update_fields_starts_none() {
    let running = Running::start().await;
    let before = running.item("/pricing");
    let version = || running.item("/pricing").versions["en"].clone();

    running.website.call("update_fields_on_item", json!({ "itemId": before.id, "fields": { "title": "Costs" } })).await;
    assert_eq!((version().number, version().state), (6, Some(WorkflowState::Approved)));
    for title in ["Prices", "Our prices"] {
        let arguments = json!({ "itemId": before.id, "siteName": "solterra", "fields": { "Title": title } });
        let answer = running.website.call("update_content", arguments).await;
        let expected =
            json!({ "itemId": before.id, "name": "pricing", "path": before.path, "updatedFields": { "Title": title } });
        assert_eq!(answer, expected);
        assert_eq!((version().number, version().state), (7, Some(WorkflowState::Draft)));
    }
    assert_eq!(version().field("Content"), before.versions["en"].field("Content"));
    assert_eq!(running.item("/pricing").versions["de-DE"], before.versions["de-DE"]);
}

#[tokio::test]
async fn a_bad_update_is_a_tool_error_and_changes_nothing() {
    let running = Running::start().await;
    let before = running.practice.website();
    for (name, value, said) in [
        ("itemId", json!("42"), "Item not found"),
        ("fields", json!({ "Title": "New", "Subtitle": "x" }), "Field not found: Subtitle"),
        ("fields", json!({ "Title": 7 }), "Invalid arguments"),
        ("language", json!("it-IT"), "Language not found"),
        ("language", json!("de-DE"), "add_language_to_page"),
        ("siteName", json!("solterra-installers"), "is not in the site"),
    ] {
        let id = running.item("/news/storm-mode").id;
        let mut arguments = json!({ "itemId": id, "siteName": "solterra", "fields": { "Title": "New" } });
        arguments[name] = value;
        assert_says(&running.website.error("update_content", arguments).await, said);
    }
    assert_eq!(running.practice.website(), before);
}

#[tokio::test]
async fn a_page_can_be_built_translated_and_deleted_from_what_the_reads_tell() {
    let running = Running::start().await;
    let (website, before) = (&running.website, running.practice.website());
    let offers = running.item("/offers").id;
    let template = website.call("list_avail_insertopts", json!({ "itemId": offers })).await[3]["templateId"].clone();
    let fields = website.call("get_page_template_by_id", json!({ "templateId": template })).await;
    assert!(column(&fields["fields"], "name").contains(&"OfferCode"));

    let new =
        json!({ "templateId": template, "name": "autumn", "parentId": offers, "fields": [{ "Title": "Autumn" }] });
    let page = website.call("create_page", new.clone()).await["itemId"].clone();
    assert_says(&website.error("create_page", new).await, "already exists");

    let kinds = website.call("list_components", json!({ "site_name": "solterra" })).await;
    let hero = &kinds["components"]["groups"][0]["components"][0]["id"];
    assert_eq!(
        website.call("get_component", json!({ "componentId": hero })).await["datasourceFields"][0]["name"],
        "Heading"
    );
    let add = json!({
        "pageId": page, "componentRenderingId": hero, "placeholderPath": "headless-main", "componentItemName": "Hero",
        "fields": { "Heading": "Golden days" },
    });
    let added = website.call("add_component_on_page", add.clone()).await;
    website.call("add_component_on_page", add).await;
    let placed = website.call("get_components_on_page", json!({ "pageId": page })).await;
    assert_eq!(column(&placed["components"], "componentName"), ["Hero", "Hero"]);

    let german = |id: &Value| website.call("get_content_item_by_id", json!({ "itemId": id, "language": "de-DE" }));
    assert_eq!(german(&page).await["version"], Value::Null);
    website.call("add_language_to_page", json!({ "pageId": page, "language": "de-DE" })).await;
    assert_eq!(german(&page).await["workflow"]["workflowState"]["displayName"], "Draft");
    assert_eq!(german(&added["datasourceId"]).await["fields"]["Heading"], "Golden days");

    website.call("delete_content", json!({ "itemId": page, "language": "de-DE" })).await;
    assert_eq!(running.practice.website(), before, "every language goes, and the page's own datasources");
}

#[tokio::test]
async fn a_component_takes_a_new_shared_datasource_only_of_its_own_kind() {
    let running = Running::start().await;
    let (website, page) = (&running.website, running.item("/pricing/savings").id);
    let site = website.call("get_site_id_from_item", json!({ "itemId": page })).await;
    let site = website.call("get_site_information", json!({ "siteId": site["siteRootItemId"] })).await;
    let data = &site["non_visual_content_locations"][0];
    let create = async |kind: usize, name| {
        let template = &data["allowed_child_content_templates"][kind]["templateId"];
        let arguments = json!({ "templateId": template, "name": name, "parentId": data["itemId"] });
        website.call("create_content_item", arguments).await["itemId"].clone()
    };
    let promo =
        async || website.call("get_components_on_page", json!({ "pageId": page })).await["components"][0].clone();
    let component = promo().await["id"].clone();
    let point_at = |id: &Value| json!({ "pageId": page, "componentId": component, "datasourceId": id });

    let (new_hero, new_promo) = (create(0, "New hero").await, create(1, "New promo").await);
    assert_says(
        &website.error("set_component_datasource", point_at(&new_hero)).await,
        "is not a datasource for a Promo",
    );
    website.call("set_component_datasource", point_at(&new_promo)).await;
    assert_eq!(promo().await["dataSource"], new_promo);
}

#[tokio::test]
async fn a_missing_alt_text_can_be_found_and_filled() {
    let running = Running::start().await;
    let found = running.website.call("search_assets", json!({ "query": "snow" })).await;
    assert_eq!(found[0]["innerItem"]["alt"], "");
    let id = &found[0]["itemId"];
    running.website.call("update_asset", json!({ "assetId": id, "altText": "Snow on panels" })).await;
    let asset = running.website.call("get_asset_information", json!({ "assetId": id })).await;
    assert_eq!(asset["metadata"]["alt_text"], "Snow on panels");
}

#[tokio::test]
async fn a_screenshot_is_a_small_picture_of_the_page_as_it_is_now() {
    let running = Running::start().await;
    let home = running.item("");
    let arguments = json!({ "pageId": home.id, "version": home.versions["en"].number });
    let picture = async || {
        let answer = running.website.call("get_page_screenshot", arguments.clone()).await;
        BASE64_STANDARD.decode(answer["screenshot_base64"].as_str().unwrap()).unwrap()
    };
    let before = picture().await;
    assert!(before.starts_with(b"\x89PNG") && before.len() < 100_000);

    let fields = json!({ "Title": format!("日本 {}", "x".repeat(5_000)), "Content": "word ".repeat(5_000) });
    running.website.call("update_fields_on_item", json!({ "itemId": home.id, "fields": fields })).await;
    assert_ne!(picture().await, before);
    let old = json!({ "pageId": home.id, "version": 1 });
    assert_says(&running.website.error("get_page_screenshot", old).await, "Version not found");
}

#[tokio::test]
async fn a_variant_is_set_only_with_the_users_confirmation() {
    let running = Running::start().await;
    let page = json!({ "pageId": running.item("").id });
    let first = async || running.website.call("get_components_on_page", page.clone()).await["components"][0].take();
    let mut change = json!({ "pageId": page["pageId"], "componentId": first().await["id"], "variantId": "Compact" });
    assert_says(&running.website.error("set_component_variant", change.clone()).await, "not confirmed");
    assert_eq!(first().await["variantId"], "Default");

    change["userConfirmed"] = true.into();
    running.website.call("set_component_variant", change).await;
    assert_eq!(first().await["variantId"], "Compact");
}
