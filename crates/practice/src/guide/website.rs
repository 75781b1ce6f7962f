//! The website scripts that only look.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::Played;
use super::markdown::{blocks, count, escape, items, shown, table};
use super::turn::{Reply, Turn, needed};
use crate::server::WEBSITE;

/// A site with its pages, or with why they could not be listed.
struct Site {
    about: Value,
    pages: Result<Vec<Value>, String>,
}

fn sites(turn: &mut Turn) -> Result<Vec<Site>, Reply> {
    let sites = turn.need("I'll start with the list of sites.", "the sites", WEBSITE.call("list_sites", json!({})))?;
    let sites = items(&sites["sites"]);
    let calls = sites.iter().map(|site| WEBSITE.call("get_all_pages_by_site", json!({ "siteName": site["name"] })));
    let lists = turn.read("", calls.collect())?;
    // Sitecore may list a page more than once.
    let distinct = |list: Value| {
        let mut seen = HashSet::new();
        items(&list).iter().filter(|page| seen.insert(page["id"].to_string())).cloned().collect()
    };
    Ok(sites.iter().zip(lists).map(|(site, list)| Site { about: site.clone(), pages: list.map(distinct) }).collect())
}

/// The page's address within its site: `/support/warranty`.
pub fn address(page: &Value) -> &str {
    let path = page["path"].as_str().unwrap_or_default();
    match path.split_once("/Home") {
        Some((_, "")) => "/",
        Some((_, address)) => address,
        None => path,
    }
}

pub fn title(item: &Value) -> String {
    let title = &item["fields"]["Title"];
    shown(if is_blank(title) { &item["name"] } else { title })
}

fn is_blank(field: &Value) -> bool {
    field.as_str().is_none_or(|text| text.trim().is_empty())
}

pub fn overview(turn: &mut Turn) -> Played {
    let sites = sites(turn)?;
    let total: usize = sites.iter().flat_map(|site| &site.pages).map(Vec::len).sum();
    let at_least = if sites.iter().any(|site| site.pages.is_err()) { "at least " } else { "" };
    let summary = format!("There are **{at_least}{}** on **{}**.", count(total, "page"), count(sites.len(), "site"));
    Ok(blocks([summary].into_iter().chain(sites.iter().map(describe))))
}

fn describe(site: &Site) -> String {
    let name = format!("**{}** ({})", shown(&site.about["name"]), shown(&site.about["targetHostname"]));
    let pages = match &site.pages {
        Ok(pages) => pages,
        Err(why) => return format!("{name}: I could not list its pages. {why}"),
    };
    let mut sections: Vec<(&str, Vec<&str>)> = Vec::new();
    for page in pages {
        let address = address(page).trim_start_matches('/');
        let top = address.split('/').next().unwrap_or_default();
        match sections.iter_mut().find(|(name, _)| *name == top) {
            Some((_, addresses)) => addresses.push(address),
            None => sections.push((top, vec![address])),
        }
    }
    let rows = sections.iter().map(|(top, addresses)| {
        let examples: Vec<_> =
            addresses.iter().filter_map(|address| Some(address.rsplit_once('/')?.1)).take(3).collect();
        let name = if top.is_empty() { "Home page".into() } else { escape(&format!("/{top}")) };
        [name, addresses.len().to_string(), escape(&examples.join(", "))]
    });
    blocks([format!("{name} has {}:", count(pages.len(), "page")), table(["Section", "Pages", "For example"], rows)])
}

pub fn screenshot(turn: &mut Turn) -> Played {
    let find = json!({ "itemPath": "/sitecore/content/Solterra/solterra/Home" });
    let page = turn.need("I'll find the page.", "the home page", WEBSITE.call("get_content_item_by_path", find))?;
    let calls = vec![
        WEBSITE.call("get_page_screenshot", json!({ "pageId": page["itemId"], "version": page["version"] })),
        WEBSITE.call("get_page_preview_url", json!({ "pageId": page["itemId"] })),
    ];
    let mut reads = turn.read("Now a picture of it, and its preview address.", calls)?;
    needed("a picture of the page", reads.remove(0))?;
    Ok(blocks([
        format!(
            "The picture shows **{}**, version {}. Only you can see it: Docket does not pass it on to me.",
            title(&page),
            shown(&page["version"])
        ),
        match reads.remove(0) {
            Ok(_) => "The preview address is under **Activity**. Docket has hidden the site's secret in it.".into(),
            Err(why) => format!("I could not get the preview address. {why}"),
        },
    ]))
}
