//! The scripts whose answer is a table that Docket fills: an audit of the pages, and a parts check.

use serde_json::{Value, json};

use super::Played;
use super::markdown::{blocks, count, items, shown};
use super::orders::{get_order, id_in, named};
use super::turn::Turn;
use crate::server::{FIELD, WEBSITE};

fn column(label: &str, path: &str) -> Value {
    json!({ "label": label, "path": path })
}

pub fn audit(turn: &mut Turn) -> Played {
    let read = "get_content_item_by_id";
    let request = json!({
        "title": "Pages that lack a description or alt text",
        "tool": format!("{}__{read}", WEBSITE.name),
        "everywhere": true,
        "columns": [column("Page", "fields.Title"), column("Language", "asked.language"), column("Path", "path")],
        "where": [
            { "path": "fields.MetaDescription", "test": "empty", "label": "No meta description" },
            { "path": "fields.Content.<img>.alt", "test": "empty", "label": "Image without alt text" },
        ],
    });
    let lead = "Search cannot find an empty field, so I'll have Docket read every page in every language.";
    let report = turn.built_in(lead, "audit the pages", WEBSITE.through("audit_records", read, request))?;
    let number = |name: &str| report[name].as_u64().unwrap_or_default() as usize;
    let checked = format!("Docket checked {}, counting each language", count(number("checked"), "page"));
    let verdict = match number("row_count") {
        _ if number("checked") == 0 => "Docket could not check any page.".to_owned(),
        0 => format!("{checked}, and **none** lacks a meta description or alt text."),
        found => format!("{checked}, and found a gap in **{found}**. **Export** saves the table as a spreadsheet."),
    };
    let is_whole = report["complete"] == true;
    Ok(blocks([
        verdict,
        if is_whole { String::new() } else { "There may be more: the table says what was not read.".into() },
        "This covers the images in each page's own text, and not those of its components. Nothing was changed.".into(),
    ]))
}

pub fn parts_check(turn: &mut Turn) -> Played {
    let Some(id) = id_in(turn.message()) else {
        return Ok("Which work order? Ask like this: **Do we have everything for WO-001?**".into());
    };
    turn.skill("parts-check")?;
    let order = get_order(turn, &id)?;
    let name = named(&order);
    let parts: Vec<&Value> = items(&order["parts_needed"]).iter().map(|part| &part["part_id"]).collect();
    if parts.is_empty() {
        return Ok(format!("{name} lists no parts, so there is nothing to check."));
    }
    let lead = format!("It needs {}. I'll check the stock in one go.", count(parts.len(), "part"));
    turn.need(&lead, "the stock", FIELD.call("check_stock_batch", json!({ "part_ids": parts })))?;

    let request = json!({
        "title": format!("Parts for {id}"),
        "from": format!("{}__get_work_order", FIELD.name),
        "list": "parts_needed",
        "join": { "from": format!("{}__check_stock_batch", FIELD.name), "on": "part_id", "to": "id" },
        "columns": [
            column("Part", "part_id"),
            column("Name", "joined.name"),
            column("Needed", "quantity"),
            column("In stock", "joined.stock_quantity"),
            { "label": "Short", "path": "quantity", "available": "joined.stock_quantity" },
            column("Where", "joined.location"),
        ],
    });
    let report = turn.built_in("", "compare them", FIELD.through("show_table", "check_stock_batch", request))?;
    let rows = items(&report["first_rows"]);
    let short = rows.iter().filter(|row| row[4].as_str().is_some_and(|short| short != "0"));
    let short: Vec<_> =
        short.map(|row| format!("{} × {} ({})", shown(&row[4]), shown(&row[1]), shown(&row[0]))).collect();
    let unknown = match rows.iter().filter(|row| row[4].is_null()).count() {
        0 => String::new(),
        unknown => format!("The store gave no figure for {}.", count(unknown, "part")),
    };
    let verdict = match (short.is_empty(), unknown.is_empty()) {
        (false, _) => format!("**No.** {name} is short of {}. {unknown}", short.join(" and ")),
        (true, false) => format!("**I cannot tell** for {name}. {unknown}"),
        (true, true) => format!("**Yes.** Everything for {name} is in stock."),
    };
    Ok(blocks([verdict.trim_end().to_owned(), "This is only a check. Nothing has been reserved.".into()]))
}
