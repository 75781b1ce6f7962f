//! The jobs, asked for in other words than those of the starter prompts.

use super::turn::Turn;
use super::{Played, briefing, campaign, decisions, edits, gist, orders, procedures, tables, translation};

type Play = fn(&mut Turn) -> Played;

/// The first line of which the message has every word counts.
const CUES: &[(&[&str], Play)] = &[
    (&["undo", "renam"], edits::undo_rename),
    (&["revert", "renam"], edits::undo_rename),
    (&["warranty", "twoyear", "three"], edits::warranty),
    (&["translat", "pricing", "french"], translation::play),
    (&["build", "campaign"], campaign::play),
    (&["create", "campaign"], campaign::play),
    (&["pages", "metadescription"], tables::audit),
    (&["pages", "alttext"], tables::audit),
    (&["briefing"], briefing::play),
    (&["what", "ontoday"], briefing::play),
    (&["jobs", "today"], briefing::play),
    (&["myjobs"], briefing::play),
    (&["myorders"], briefing::play),
    (&["myworkorders"], briefing::play),
    (&["haveeverything"], tables::parts_check),
    (&["partsfor"], tables::parts_check),
    (&["stockfor"], tables::parts_check),
    (&["splice", "loss"], procedures::splice_loss),
    (&["clamp", "torque"], procedures::clamp_torque),
    (&["cancelwo003"], decisions::cancel_order),
    (&["move", "nightwork"], decisions::night_work),
];

pub fn script_for(message: &str) -> Option<Play> {
    // A note may hold any of the cues.
    if orders::is_closing(message) {
        return Some(orders::close);
    }
    let asked = gist(message);
    let cued = CUES.iter().find(|(words, _)| words.iter().all(|word| asked.contains(word)));
    cued.map(|&(_, play)| play).or_else(|| edits::names_in(message).map(|_| edits::rename as Play))
}
