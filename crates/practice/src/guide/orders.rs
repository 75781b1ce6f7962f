//! Closing a work order, with or without a note.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::Played;
use super::markdown::{escape, shown};
use super::turn::{Reply, Turn};
use super::written::Written;
use crate::server::FIELD;

/// The starter prompt whose blanks [`close`] reads.
pub const CLOSE: &str = "Close {work order}: {what you did}";

static ORDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)\bwo[- ]?([0-9]{1,6})\b").expect("a valid pattern"));
static CLOSING: LazyLock<Regex> = LazyLock::new(|| {
    let order = r"wo[- ]?[0-9]+";
    let marks = format!(r"(?:mark|set)\s+{order}\s+(?:(?:as|to)\s+)?(?:completed?|done|closed)");
    let note = r"[.!:,]*|[.:,]\s*(?<note>\S.*?)";
    Regex::new(&format!(r"(?is)^\s*(?:please\s+)?(?:{marks}|(?:close|complete|finish)\s+{order})\s*(?:{note})\s*$"))
        .expect("a valid pattern")
});
/// A figure with a question mark in it, or one that is left to a photo.
static UNREADABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)[\d.,]*\d[.,]?\?[\d.,?]*|\?[.,]?\d+|\b(?:see|[io]n the) (?:photo|picture)")
        .expect("a valid pattern")
});

/// The first that the message names, as the service spells it: `WO-003` for "wo 3".
pub fn id_in(message: &str) -> Option<String> {
    Some(format!("WO-{:0>3}", &ORDER.captures(message)?[1]))
}

pub fn get_order(turn: &mut Turn, id: &str) -> Result<Value, Reply> {
    turn.need(&format!("I'll look up {id}."), id, FIELD.call("get_work_order", json!({ "work_order_id": id })))
}

pub fn named(order: &Value) -> String {
    format!("{} ({})", shown(&order["id"]), shown(&order["title"]))
}

pub fn status(order: &Value) -> String {
    shown(&order["status"]).replace("\\_", " ")
}

pub fn is_closing(message: &str) -> bool {
    CLOSING.is_match(message)
}

pub fn close(turn: &mut Turn) -> Played {
    let message = turn.message().to_owned();
    let Some((id, asked)) = id_in(&message).zip(CLOSING.captures(&message)) else {
        return Ok(format!("Write it as “{CLOSE}”."));
    };
    let note = asked.name("note").map(|note| note.as_str());
    if let Some(figure) = note.and_then(|note| UNREADABLE.find(note)) {
        return Ok(format!(
            "I cannot read a number from “{}”, and I will not guess it. **What is the figure?** Nothing has been \
             changed. Send the message again with the figure typed out.",
            escape(figure.as_str())
        ));
    }
    complete(turn, &id, note)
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
