//! Exact edits and their undo. Docket's own tools do the work, and these scripts report on it.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::Played;
use super::markdown::{blocks, count, escape, items, section, shown};
use super::report::{coverage, number, outcomes, proposed, some_of, unread, verified};
use super::turn::{Call, Turn};
use crate::server::WEBSITE;

const SAVE: &str = "update_content";
const WARRANTY: &str = "/sitecore/content/Solterra/solterra/Home/support/warranty";
const WARRANTY_TERM: &str = "two years";
const UNPUBLISHED: &str = "Nothing has been published.";

static RENAME: LazyLock<Regex> = LazyLock::new(|| {
    let name = r#"["“‘']?(\w.{0,79}?)["”’']?"#;
    let scope = r"(?: everywhere| (?:on|across) (?:every page|all pages|the (?:whole )?(?:web)?site))?";
    Regex::new(&format!(r"(?i)^\s*(?:please )?(?:rename|replace) {name} (?:to|with|as) {name}{scope}[.!]?\s*$"))
        .expect("a valid pattern")
});

/// The old name and the new one, if the message asks for a rename.
pub fn names_in(prompt: &str) -> Option<[&str; 2]> {
    Some(RENAME.captures(prompt)?.extract().1)
}

fn replace_text(mut arguments: Value) -> Call {
    arguments["tool"] = format!("{}__{SAVE}", WEBSITE.name).into();
    WEBSITE.through("replace_text", SAVE, arguments)
}

pub fn rename(turn: &mut Turn) -> Played {
    let Some([find, replace]) = names_in(&turn.prompt).map(|names| names.map(str::to_owned)) else {
        return Ok("Say it like this: **Rename SunVault to Solterra Home everywhere.**".into());
    };
    let (old, new) = (escape(&find), escape(&replace));
    turn.skill("renaming-everywhere")?;
    let lead = format!(
        "The site's search misses components and meta descriptions, so I'll have Docket read everything, in every \
         language, and replace {old} with {new}. Links stay as they are."
    );
    let call = replace_text(json!({ "everywhere": true, "find": find, "replace": replace }));
    let report = turn.built_in(&lead, "draw up the rename", call)?;
    let outcome = match (proposed(&report), unread(&report)) {
        (0, 0) => format!("Docket found no {old} that it can replace, so there is nothing to change."),
        (0, _) => "I changed nothing, and Docket could not check everything.".into(),
        _ => outcomes(&report),
    };
    let mut notes =
        format!("The descriptions of images in the media library are not covered, and may still say {old}.");
    if verified(&report) > 0 {
        notes += &format!(" {UNPUBLISHED} To take it back, say **Undo the rename**, here or in another conversation.");
    }
    Ok(blocks([outcome, coverage(&report), notes]))
}

pub fn warranty(turn: &mut Turn) -> Played {
    // Its parent lists it, so the long text itself need not pass through here.
    let (parent, _) = WARRANTY.rsplit_once('/').expect("it has a parent");
    let find = WEBSITE.call("get_content_item_by_path", json!({ "itemPath": parent }));
    let parent = turn.need("I'll find the warranty page.", "the support pages", find)?;
    let Some(page) = items(&parent["children"]["nodes"]).iter().find(|page| page["path"] == WARRANTY) else {
        return Ok("There is no warranty page under Support, so I changed nothing.".into());
    };
    let record = json!({ "itemId": page["itemId"], "siteName": "solterra", "language": "en" });
    let call = replace_text(
        json!({ "records": [record], "field": "Content", "find": WARRANTY_TERM, "replace": "three years" }),
    );
    let lead = "Its text is long, so I'll give Docket only the words to replace. The rest stays exactly as it is.";
    let report = turn.built_in(lead, "draw up the change", call)?;

    let several = &report["several_matches_ask_which"];
    Ok(if verified(&report) > 0 {
        blocks([
            outcomes(&report),
            format!("I changed only the English text, so the German page needs the same correction. {UNPUBLISHED}"),
        ])
    } else if proposed(&report) > 0 {
        outcomes(&report)
    } else if !several.is_null() {
        section(
            "The text says “two years” more than once, so I changed nothing. A model would now ask which you mean:",
            some_of(items(&several["examples"]), number(&several["count"])),
        )
    } else if !report["no_match"].is_null() {
        "The English warranty text does not say “two years”, so there is nothing to change.".into()
    } else {
        blocks(["I changed nothing.".into(), coverage(&report)])
    })
}

/// The reviews of the latest rename that can be undone, or else of the latest. One that was stopped and asked for again
/// has several.
fn rename_among(reviews: &[Value]) -> Vec<&Value> {
    let is_rename = |it: &&Value| it["replaced"]["old"].as_str().is_some_and(|old| old != WARRANTY_TERM);
    let mut renames: Vec<_> = reviews.iter().filter(is_rename).filter(|it| it["service"] == WEBSITE.title).collect();
    renames.sort_by_key(|review| review["can_undo"] == 0);
    let Some(&latest) = renames.first() else { return renames };
    renames.retain(|&other| other == latest || (other["replaced"] == latest["replaced"] && other["can_undo"] != 0));
    renames
}

pub fn undo_rename(turn: &mut Turn) -> Played {
    let list = WEBSITE.through("list_changes", SAVE, json!({}));
    let listed = turn.built_in("I'll look for the rename in Docket's record of changes.", "list the changes", list)?;
    let reviews = rename_among(items(&listed["reviews"]));
    let Some(&review) = reviews.first() else {
        return Ok("Docket has sent no rename lately, so there is nothing to undo. Try **Rename a product**.".into());
    };
    let changes = count(reviews.iter().map(|review| number(&review["count"])).sum(), "change");
    let [old, new] = ["old", "new"].map(|name| shown(&review["replaced"][name]));
    let found = format!("The rename of {old} to {new} on {} had {changes}", shown(&review["when"]));
    if review["can_undo"] == 0 {
        return Ok(format!("{found}. Each has been undone already, or is not known to have been made."));
    }
    let lead = format!("{found}. Docket will put back the old text, except where someone has edited it since.");
    let numbers: Vec<&Value> = reviews.iter().map(|review| &review["review"]).collect();
    let undo = WEBSITE.through("undo_changes", SAVE, json!({ "reviews": numbers }));
    let report = turn.built_in(&lead, "draw up the undo", undo)?;

    let left = items(&report["left_alone"]);
    Ok(blocks([
        if proposed(&report) == 0 {
            "Nothing could be put back, so I changed nothing.".into()
        } else {
            outcomes(&report)
        },
        section("**Left alone**", some_of(left, left.len())),
        match verified(&report) {
            0 => String::new(),
            _ => format!("What was verified has its earlier text again. {UNPUBLISHED}"),
        },
    ]))
}
