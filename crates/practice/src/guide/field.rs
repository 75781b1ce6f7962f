//! The short field scripts: a procedure and closing an order.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::Played;
use super::markdown::{blocks, escape, items, section, shown};
use super::turn::{Reply, Turn};
use super::written::Written;
use crate::server::FIELD;

/// The starter prompt whose blanks [`close_with_note`] reads.
pub const CLOSE: &str = "Close {work order}: {what you did}";

/// Docket names the attachments after the person's words.
static CLOSING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?is)^\s*close\s+(wo-\d+)\s*[:,]\s*(\S.*?)\s*(?:\n\n\[Attached.*)?$").expect("a valid pattern")
});
/// A figure with a question mark in it, or one that is left to a photo.
static UNREADABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)[\d.,]*\d[.,]?\?[\d.,?]*|\?[.,]?\d+|\b(?:see|[io]n the) (?:photo|picture)")
        .expect("a valid pattern")
});

fn is_warning(passage: &Value) -> bool {
    passage["content"].as_str().is_some_and(|content| content.starts_with("Warning"))
}

/// By the number that Docket gave it, else by its own id.
pub fn cite(passage: &Value) -> String {
    passage["number"]
        .as_u64()
        .map_or_else(|| format!("({})", shown(&passage["ref_id"])), |number| format!("[{number}]"))
}

fn get_order(turn: &mut Turn, id: &str) -> Result<Value, Reply> {
    turn.need(&format!("I'll look up {id}."), id, FIELD.call("get_work_order", json!({ "work_order_id": id })))
}

fn named(order: &Value) -> String {
    format!("{} ({})", shown(&order["id"]), shown(&order["title"]))
}

pub fn status(order: &Value) -> String {
    shown(&order["status"]).replace("\\_", " ")
}

pub fn splice_loss(turn: &mut Turn) -> Played {
    look_up(turn, "splice loss", "acceptable splice loss", ["splice", " dB"])
}

/// The procedures speak of clamps, and give no such figure.
pub fn clamp_torque(turn: &mut Turn) -> Played {
    look_up(turn, "a clamp's torque", "clamp torque", ["clamp", " Nm"])
}

/// A passage gives the figure if it has both `signs`.
fn look_up(turn: &mut Turn, subject: &str, query: &str, signs: [&str; 2]) -> Played {
    turn.skill("procedure-lookup")?;
    let search = FIELD.call("search_procedures", json!({ "queries": [query] }));
    let passages = turn.need("I'll search the procedures.", "the procedures", search)?;
    let has_figure = |content: &str| signs.iter().all(|sign| content.contains(sign));
    let Some(limit) = items(&passages).iter().find(|passage| passage["content"].as_str().is_some_and(has_figure))
    else {
        return Ok(format!("No passage that I found gives a figure for {subject}, and I will not guess one."));
    };
    let warnings: Vec<_> = items(&passages).iter().filter(|&passage| is_warning(passage) && passage != limit).collect();
    let quoted = |passage: &Value| format!("> {} {}", shown(&passage["content"]), cite(passage));
    let content = shown(&limit["content"]);
    let (first, rest) = content.split_at(content.find(". ").map_or(content.len(), |end| end + 1));
    // Docket lists the numbered ones itself.
    let sources = warnings.iter().copied().chain([limit]).filter(|source| !source["number"].is_u64());
    Ok(blocks([
        blocks(warnings.iter().copied().map(quoted)),
        format!("**{first}**{rest} {}", cite(limit)),
        section(
            "**Sources**",
            sources.map(|source| format!("{}, {}", shown(&source["ref_id"]), shown(&source["title"]))),
        ),
    ]))
}

pub fn complete_order(turn: &mut Turn) -> Played {
    complete(turn, "WO-002", None)
}

pub fn is_closing(prompt: &str) -> bool {
    CLOSING.is_match(prompt)
}

/// The one script that takes the person's own words.
pub fn close_with_note(turn: &mut Turn) -> Played {
    let Some(asked) = CLOSING.captures(&turn.prompt) else { return Ok(format!("Write it as “{CLOSE}”.")) };
    let (id, note) = (asked[1].to_uppercase(), asked[2].to_owned());
    if let Some(figure) = UNREADABLE.find(&note) {
        return Ok(format!(
            "I cannot read a number from “{}”, and I will not guess it. **What is the figure?** Nothing has been \
             changed. Send the message again with the figure typed out.",
            escape(figure.as_str())
        ));
    }
    complete(turn, &id, Some(&note))
}

fn complete(turn: &mut Turn, id: &str, note: Option<&str>) -> Played {
    turn.skill("closing-a-job")?;
    let order = get_order(turn, id)?;
    let (name, before) = (named(&order), status(&order));
    if order["status"] == "completed" {
        return Ok(format!("{name} is already **completed**, so there is nothing to change."));
    }
    let found = format!("{name} at {} is **{before}**.", shown(&order["location"]));
    let mut update = FIELD.call("update_work_order", json!({ "work_order_id": id, "status": "completed" }));
    let mut lead = "I'll change its status and nothing else.";
    if let Some(note) = note {
        let text = format!("{}\n\n{note}", order["description"].as_str().unwrap_or_default());
        update.arguments["description"] = text.into();
        lead = "I'll change its status, and add your note after the text that is there.";
    }
    Ok(match turn.write(&found, lead, vec![update])?.remove(0) {
        Written::Verified(more) if more.contains("You corrected") => {
            format!("Docket read {name} back, and it holds the status as you corrected it. It was {before}.")
        }
        Written::Verified(more) => {
            format!("Done. Docket read {name} back, and it is **completed**. It was {before}. {more}").trim_end().into()
        }
        Written::Sent(after) => format!(
            "The service accepted the change, and its answer gives the status as **{}**. Docket could not check that.",
            status(&after)
        ),
        Written::InOutbox => format!(
            "{id} has not been changed yet. The change is **waiting in the outbox**, and goes out by itself once the \
             service can be reached."
        ),
        Written::Stale(why) => format!("The change to {id} is **back in review**. {why}"),
        Written::Mismatch => format!(
            "The change **did not stick**. The service reported success, but reading {id} back shows another status. \
             I have not tried again."
        ),
        Written::Undone => format!("The change to {id} was sent, and you have taken it back since."),
        Written::NotSent(why) => format!("The change was not sent, so I left {id} as it was: **{before}**. {why}"),
        Written::Stopped => {
            format!("The change was not sent, so I left {id} as it was: **{before}**. It was cancelled before it left.")
        }
        Written::Failed(why) => format!("The change to {id} failed. {why}"),
        Written::Unknown => format!(
            "I cannot tell whether {id} was changed, because no clear answer came back. I have not tried again. If you \
             ask again, I will look at its status first."
        ),
    })
}
