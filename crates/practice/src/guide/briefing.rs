//! The morning briefing: Docket gathers the crew's day, and this puts it into words.

use jiff::{Timestamp, ZonedDateTime};
use serde_json::{Value, json};

use super::Played;
use super::markdown::{blocks, count, folded, items, reason, section, shown, table};
use super::orders::status;
use super::procedures::cite;
use super::turn::Turn;
use crate::server::FIELD;

/// Docket goes by the person's own name once it knows that.
const CREW: &str = "North crew 2";

pub fn play(turn: &mut Turn) -> Played {
    turn.skill("daily-briefing")?;
    let call = FIELD.through("prepare_briefing", "list_work_orders", json!({ "name": CREW }));
    let day = turn.need("I'll gather your jobs, with their parts and procedures.", "today's jobs", call)?;
    let (now, today, later) = (ZonedDateTime::now(), items(&day["today"]), items(&day["later"]));

    let name = |order: &Value| format!("{} {}", shown(&order["id"]), shown(&order["title"]));
    let rows = today.iter().map(|job| &job["record"]).map(|order| {
        [name(order), shown(&order["priority"]), when(order, &now), shown(&order["location"]), status(order)]
    });
    let gap = |gap: &Value| format!("{}. {}", shown(&gap["source"]), reason(gap["why"].as_str().unwrap_or_default()));
    Ok(blocks([
        format!("### {}, {}", shown(&day["for"]), now.strftime("%A %-d %B, %H:%M")),
        section("**Could not be read**", items(&day["could_not_read"]).iter().map(gap)),
        match (today.len(), later.len()) {
            (0, 0) => "No open job is assigned to exactly that name.".into(),
            (0, _) => "Nothing is due today.".into(),
            (jobs, _) => format!("You have **{}** for today, listed by priority.", count(jobs, "job")),
        },
        table(["Job", "Priority", "Due", "Where", "Status"], rows),
        section("**Safety**", today.iter().map(safety)),
        section("**Parts**", shortages(&day)),
        section("**Network**", incidents(&day["also"]["Network"])),
        folded(
            &format!("Coming up: {}", count(later.len(), "job")),
            later.iter().map(|job| format!("{}, {}", name(&job["record"]), when(&job["record"], &now))),
        ),
    ]))
}

fn when(order: &Value, now: &ZonedDateTime) -> String {
    let Some(due) = order["due_date"].as_str().and_then(|due| due.parse::<Timestamp>().ok()) else {
        return shown(&order["due_date"]);
    };
    let due = due.to_zoned_datetime(now.time_zone().clone());
    let time = due.strftime(if due.date() == now.date() { "%H:%M" } else { "%a %-d %b, %H:%M" });
    if due < *now { format!("{time} (overdue)") } else { time.to_string() }
}

fn safety(job: &Value) -> String {
    let warning = |warning: &Value| format!("{} {}", shown(&warning["content"]), cite(warning));
    let warnings: Vec<_> = items(&job["warnings"]).iter().map(warning).collect();
    let note = if warnings.is_empty() { "I have no safety note for this job.".into() } else { warnings.join(" ") };
    format!("{}. {note}", shown(&job["record"]["id"]))
}

fn shortages(day: &Value) -> Vec<String> {
    let figure = |value: &Value| value.as_f64().map_or_else(|| shown(value), |figure| figure.to_string());
    let line = |supply: &Value| {
        let name = supply["name"].as_str().map(|_| format!("{} ", shown(&supply["name"]))).unwrap_or_default();
        let (needed, in_stock) = (figure(&supply["needed"]), figure(&supply["in_stock"]));
        format!("{name}({}): {needed} needed, stock is {in_stock}.", shown(&supply["part"]))
    };
    let short = items(&day["short_or_unknown_today"]);
    let mut lines: Vec<_> = short.iter().map(line).collect();
    let mut parts = items(&day["today"]).iter().flat_map(|job| items(&job["parts"]));
    if parts.any(|part| short.iter().all(|short| short["part"] != part["part"])) {
        let rest = if lines.is_empty() { "Everything" } else { "Everything else" };
        lines.push(format!("{rest} for today is in stock. Nothing has been reserved."));
    }
    lines
}

/// Nothing where the network was not read, which the answer says at its top.
fn incidents(network: &Value) -> Vec<String> {
    let incident = |area: &Value| {
        let [name, status, affected, note] =
            ["area", "status", "customers_affected", "note"].map(|key| shown(&area[key]));
        let affected = if area["customers_affected"] == 0 { "no".into() } else { affected };
        format!("{name}: {status}, {affected} customers affected. {note}")
    };
    let areas = items(&network["areas"]);
    let lines: Vec<_> = areas.iter().filter(|area| area["status"] != "operational").map(incident).collect();
    if lines.is_empty() && !areas.is_empty() { vec!["No area reports a fault.".into()] } else { lines }
}
