//! A page from a brief: one review for the page, and one for its components. Each run builds only what is missing.

mod brief;

use docket_protocol::StarterAttachment;
use serde_json::{Value, json};
use url::Url;

use self::brief::{Brief, Component};
use super::Played;
use super::markdown::{blocks, escape, items, section, shown};
use super::turn::{Call, Reply, Turn, needed};
use super::written::Written;
use crate::server::WEBSITE;

const SITE: &str = "solterra";
const SAMPLE: &str = "autumn-campaign-brief.md";

pub fn sample() -> StarterAttachment {
    let text = include_str!("../../data/samples/autumn-campaign-brief.md");
    StarterAttachment { name: SAMPLE.to_owned(), text: text.trim().to_owned() }
}

fn by_path(path: &str) -> Call {
    WEBSITE.call("get_content_item_by_path", json!({ "itemPath": path }))
}

fn named<'a>(list: &'a Value, key: &str, name: &str) -> Option<&'a Value> {
    items(list).iter().find(|it| it[key].as_str().is_some_and(|own| own.eq_ignore_ascii_case(name)))
}

fn label(component: &Component) -> String {
    format!("{} “{}”", component.kind, escape(&component.heading))
}

pub fn play(turn: &mut Turn) -> Played {
    turn.skill("page-from-a-brief")?;
    let brief = Brief::in_message(&turn.prompt).map_err(|missing| {
        Reply::say(format!(
            "{missing} I am a script, so I need a brief that is laid out like `samples/{SAMPLE}` in the workspace's \
             folder. **Build a page from a brief**, among the starter prompts, attaches it for you."
        ))
    })?;
    let calls =
        vec![WEBSITE.call("list_sites", json!({})), WEBSITE.call("list_components", json!({ "site_name": SITE }))];
    let mut reads = turn.read("I'll look at where the page goes, and at what it can be built from.", calls)?;
    let (sites, kinds) = (needed("the sites", reads.remove(0))?, needed("the components", reads.remove(0))?);
    let site = named(&sites["sites"], "name", SITE).unwrap_or(&Value::Null);
    let parent = format!("{}/Home{}", site["rootPath"].as_str().unwrap_or_default(), brief.parent);
    let page = find_or_create(turn, &brief, &parent)?;

    let missing = missing_from(turn, &page, &brief)?;
    let add = |component: &&Component| {
        let kind = named(&kinds["components"]["groups"][0]["components"], "componentName", component.kind);
        let arguments = json!({
            "pageId": page["itemId"],
            "componentRenderingId": kind.map(|kind| &kind["id"]),
            "placeholderPath": "headless-main",
            "componentItemName": component.name,
            "fields": component.fields,
        });
        WEBSITE.call("add_component_on_page", arguments)
    };
    let written =
        turn.write("The page is there, as a draft.", "Now its components.", missing.iter().map(add).collect())?;
    // Where an answer was lost or false, only the page itself can tell.
    let absent = if written.iter().all(|it| matches!(it, Written::Verified(_))) {
        Vec::new()
    } else {
        missing_from(turn, &page, &brief)?
    };
    let remains = missing.iter().zip(&written).filter(|(it, _)| absent.iter().any(|other| other.name == it.name));
    let remains: Vec<_> =
        remains.map(|(it, written)| format!("{}. {}: {}", label(it), written.words().0, written.words().1)).collect();

    let address =
        format!("https://{}{}/{}", site["targetHostname"].as_str().unwrap_or_default(), brief.parent, brief.name);
    let link = Url::parse(&address).map_or_else(|_| escape(&address), |url| format!("<{url}>"));
    let (all, state) = (brief.components.len(), shown(&page["workflow"]["workflowState"]["displayName"]));
    Ok(blocks([
        format!(
            "**{}** has **{} of {all}** components. Its state is {state}, and I have not published it.",
            escape(&brief.title),
            all - remains.len()
        ),
        format!("Once it is published, it will be at {link}."),
        if remains.is_empty() {
            String::new()
        } else {
            "Ask again with the same brief, and I will add only what is missing.".into()
        },
        section("**Still to build**", remains),
        section("**Not used from the brief**", brief.unused.iter().map(|heading| escape(heading))),
    ]))
}

fn find_or_create(turn: &mut Turn, brief: &Brief, parent_path: &str) -> Result<Value, Reply> {
    let path = format!("{parent_path}/{}", brief.name);
    let parent = turn.need("", "the page above it", by_path(parent_path))?;
    if named(&parent["children"]["nodes"], "name", &brief.name).is_some() {
        let page =
            turn.need("It has a page of that name already, so I won't create another.", "that page", by_path(&path))?;
        return match page["fields"]["Title"] == brief.title && page["workflow"]["workflowState"]["final"] == false {
            true => Ok(page),
            false => Err(Reply::say("That page is another one, or has been approved, so I changed nothing.".into())),
        };
    }

    let options = WEBSITE.call("list_avail_insertopts", json!({ "itemId": parent["itemId"] }));
    let options = turn.need("", "its templates", options)?;
    let template = named(&options, "name", "Campaign").map(|it| &it["templateId"]);
    let page =
        json!({ "name": brief.name, "parentId": parent["itemId"], "templateId": template, "fields": [brief.fields] });
    let found = format!("The page goes under **{}**.", shown(&parent["fields"]["Title"]));
    let written =
        turn.write(&found, "First its place and its copy.", vec![WEBSITE.call("create_page", page)])?.remove(0);
    let may_be_there = matches!(written, Written::Verified(_) | Written::Sent(_) | Written::Unknown);
    let read = turn.read("", Vec::from_iter(may_be_there.then(|| by_path(&path))))?.pop();
    read.and_then(Result::ok).ok_or_else(|| {
        let (outcome, meaning) = written.words();
        let remains = ["The page itself".to_owned()].into_iter().chain(brief.components.iter().map(label));
        let seen = if may_be_there { " I looked, and could not find the page." } else { "" };
        Reply::say(blocks([format!("**{outcome}.** {meaning}{seen}"), section("**Still to build**", remains)]))
    })
}

/// The brief's components that the page does not show.
fn missing_from<'a>(turn: &mut Turn, page: &Value, brief: &'a Brief) -> Result<Vec<&'a Component>, Reply> {
    let mut read = |call| {
        let unread = |why| Reply::say(format!("The page is there, but I could not read its components. {why}"));
        turn.read("", vec![call])?.remove(0).map_err(unread)
    };
    let placed = read(WEBSITE.call("get_components_on_page", json!({ "pageId": page["itemId"] })))?;
    let placed = items(&placed["components"]);
    let data = match placed {
        [] => Value::Null,
        _ => read(by_path(&format!("{}/Data", page["path"].as_str().unwrap_or_default())))?,
    };
    let is_placed = |component: &Component| {
        let source = named(&data["children"]["nodes"], "name", &component.name);
        source.is_some_and(|source| placed.iter().any(|it| it["dataSource"] == source["itemId"]))
    };
    Ok(brief.components.iter().filter(|component| !is_placed(component)).collect())
}
