//! Looking a figure up in the procedures.

use serde_json::{Value, json};

use super::Played;
use super::markdown::{blocks, items, section, shown};
use super::turn::Turn;
use crate::server::FIELD;

fn is_warning(passage: &Value) -> bool {
    passage["content"].as_str().is_some_and(|content| content.starts_with("Warning"))
}

/// By the number that Docket gave it, else by its own id.
pub fn cite(passage: &Value) -> String {
    passage["number"]
        .as_u64()
        .map_or_else(|| format!("({})", shown(&passage["ref_id"])), |number| format!("[{number}]"))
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
