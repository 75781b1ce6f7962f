//! Translating a page and its components.

mod french;

use serde_json::{Map, Value, json};

use self::french::French;
use super::Played;
use super::markdown::{blocks, escape, items, section, shown, table};
use super::turn::{Turn, needed};
use crate::server::WEBSITE;

const PAGE: &str = "/sitecore/content/Solterra/solterra/Home/pricing";
const LANGUAGE: &str = "fr-FR";

/// One item's part of the work. The lists are Markdown.
#[derive(Default)]
struct Work {
    name: String,
    id: Value,
    fields: Map<String, Value>,
    replaced: Vec<String>,
    unknown: Vec<String>,
    is_shared: bool,
}

fn work_on(english: &Value, present: &Value, french: &French) -> Work {
    let is_own = english["path"].as_str().is_some_and(|path| path.starts_with(PAGE));
    let mut work =
        Work { name: shown(&english["name"]), id: english["itemId"].clone(), is_shared: !is_own, ..Work::default() };
    for (field, text) in english["fields"].as_object().into_iter().flatten() {
        let (text, old) = (text.as_str().unwrap_or_default(), present["fields"][field].as_str().unwrap_or_default());
        let place = format!("{}, {}", work.name, escape(field));
        match french.of(text) {
            None => work.unknown.push(place),
            // One with no words to translate, such as an image, is the same in every language.
            Some(new) if new == text || new == old => {}
            Some(new) => {
                work.replaced.extend((!old.is_empty() && old != text).then(|| format!("{place}: “{}”", escape(old))));
                work.fields.insert(field.clone(), new.into());
            }
        }
    }
    work
}

pub fn play(turn: &mut Turn) -> Played {
    turn.skill("translating-a-page")?;
    let find = WEBSITE.call("get_content_item_by_path", json!({ "itemPath": PAGE }));
    let page = turn.need("I'll read Pricing and its components, in English and in French.", "the page", find)?;
    let list = WEBSITE.call("get_components_on_page", json!({ "pageId": page["itemId"] }));
    let components = turn.need("", "its components", list)?;
    let mut ids = vec![&page["itemId"]];
    for component in items(&components["components"]) {
        ids.extend(Some(&component["dataSource"]).filter(|id| !ids.contains(id)));
    }
    let read = |id, language| WEBSITE.call("get_content_item_by_id", json!({ "itemId": id, "language": language }));
    let reads = turn.read("", ids.iter().flat_map(|id| [read(id, "en"), read(id, LANGUAGE)]).collect())?;
    let reads: Vec<Value> = reads.into_iter().map(|read| needed("all of its text", read)).collect::<Result<_, _>>()?;

    let french = French::with_glossary_in(&turn.instructions);
    let mut all: Vec<Work> = reads.chunks(2).map(|pair| work_on(&pair[0], &pair[1], &french)).collect();
    let unknown = section(
        "**Not translated**, because a script knows only the sample's own words:",
        all.iter().flat_map(|work| work.unknown.clone()),
    );
    all.retain(|work| !work.fields.is_empty());
    if all.is_empty() {
        return Ok(blocks(["There is nothing more that I can translate, so I changed nothing.".into(), unknown]));
    }
    let found = blocks([
        section(
            "**French text that is there already**, and would be replaced:",
            all.iter().flat_map(|it| it.replaced.clone()),
        ),
        section(
            "**Shared with other pages**, which get the same French:",
            all.iter().filter(|it| it.is_shared).map(|it| it.name.clone()),
        ),
    ]);
    let save = |work: &Work| {
        let arguments =
            json!({ "itemId": work.id, "siteName": "solterra", "language": LANGUAGE, "fields": work.fields });
        WEBSITE.call("update_content", arguments)
    };
    let lead = "Here is the translation. It follows the glossary under **Instructions**.";
    let written = turn.write(&found, lead, all.iter().map(save).collect())?;
    let rows = all.iter().zip(&written).map(|(work, written)| {
        let (outcome, meaning) = written.words();
        [work.name.clone(), outcome.to_owned(), meaning.to_owned()]
    });
    Ok(blocks([
        table(["French text of", "Outcome", "What that means"], rows),
        unknown,
        "I left the English and the images alone. Nothing has been published.".into(),
    ]))
}
