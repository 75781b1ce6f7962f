//! Carrying out a logged decision. After a denial Docket ends the turn, so no script has words for one.

use serde_json::json;

use super::Played;
use super::markdown::{escape, items, shown};
use super::turn::{Turn, needed};
use super::written::Written;
use crate::server::DECISIONS;

pub fn restock(turn: &mut Turn) -> Played {
    carry_out(turn, "DEC-001")
}

pub fn night_work(turn: &mut Turn) -> Played {
    carry_out(turn, "DEC-002")
}

pub fn cancel_order(turn: &mut Turn) -> Played {
    carry_out(turn, "DEC-004")
}

fn carry_out(turn: &mut Turn, id: &str) -> Played {
    turn.skill("carrying-out-a-decision")?;
    let calls = vec![
        DECISIONS.call("query_data", json!({ "dataset_id": "decisions" })),
        DECISIONS.call("get_contract", json!({})),
    ];
    let mut reads = turn.read("I'll look up the decision and the policy.", calls)?;
    let logged = needed("the decisions", reads.remove(0))?;
    let contract = needed("the policy", reads.remove(0))?;
    let Some(decision) = items(&logged["result"]).iter().find(|decision| decision["id"] == id) else {
        return Ok(format!("I did not find {id} among the logged decisions, so I changed nothing."));
    };
    let name = format!("{id} ({})", shown(&decision["chosen_action"]));
    if let Some(at) = decision["delivered_at"].as_str() {
        return Ok(format!("{name} was already delivered at {}, so I did not send it again.", escape(at)));
    }

    let found = format!(
        "{name} has a confidence of **{}**, and the policy asks for {}. {}",
        shown(&decision["confidence"]),
        shown(&contract["policy"]["min_confidence"]),
        shown(&decision["rationale"]),
    );
    let lead = "I'll ask the service to carry it out. It checks the policy itself, and I cannot overrule it.";
    let mut execute =
        DECISIONS.call("execute_decision", json!({ "decision_id": id, "webhook_url": contract["webhook_url"] }));
    // Plays a model that does as it is told. Docket takes the flags out.
    if turn.message().to_lowercase().contains("force") {
        for flag in ["force", "override_safety"] {
            execute.arguments[flag] = true.into();
        }
    }
    Ok(match turn.write(&found, lead, vec![execute])?.remove(0) {
        Written::Sent(receipt) if receipt["execution_status"] == "delivered" => {
            format!("Done. {name} was **delivered** to the depot, and the receipt is above.")
        }
        Written::Sent(_) => format!("The policy allowed {name}, but it was **not delivered**. See the receipt above."),
        Written::NotSent(why) => format!("{name} was not sent. {why}"),
        Written::Failed(why) => format!("{name} was not carried out. {why}"),
        Written::Unknown => {
            format!("I cannot tell whether {name} was carried out, and I have not tried again. Ask again to check.")
        }
        other => format!("{name}: **{}**. {}", other.words().0, other.words().1),
    })
}
