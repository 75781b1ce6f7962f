//! A table of an earlier result, or of two side by side, such as the parts of an order and their stock.

use std::collections::{HashMap, HashSet};

use docket_documents::{Filling, Layout, Row, values_at};
use docket_gate::record::as_text;
use docket_model::ToolSpec;
use docket_protocol::{ToolCall, ToolOutput};
use docket_store::Log;
use serde::Deserialize;
use serde_json::{Value, json};

use super::earlier::{Earlier, Listing};
use super::{add_paths, output, table_tool, text};
use crate::turn::built_in::{SHOW_TABLE, request};

const MOST_MATCHES: usize = 100;

pub(super) fn tool() -> ToolSpec {
    let (from, list) = (text("A tool that you have called."), text("The path to the list, if it is inside a record."));
    let join = json!({
        "type": "object",
        "description": "A second result. Paths that start with `joined.` lead into its matching member.",
        "properties": { "from": from, "list": list, "on": text("A path in the first list."), "to": text("Its equal in this one.") },
        "required": ["from", "on", "to"],
    });
    let column =
        json!({ "available": text("Makes the cell a shortfall: the number at `path` less the one here, or 0.") });
    let description = "Shows the person a table of the latest result of a tool, with the columns and rows that you \
        choose. Use it in place of typing one. It reads nothing.";
    table_tool(SHOW_TABLE, description, json!({ "from": from, "list": list, "join": join }), column, "from")
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    from: String,
    list: String,
    join: Option<Join>,
    #[serde(flatten)]
    layout: Layout,
}

#[derive(Deserialize)]
struct Join {
    from: String,
    list: Option<String>,
    on: String,
    to: String,
}

/// Services differ in the letter case of their ids, and in whether a number is a text.
fn key(item: &Value, path: &str) -> Option<String> {
    let value = values_at(item, path.trim_start_matches("joined.")).into_iter().next().filter(|it| !it.is_null())?;
    Some(as_text(&value).trim().to_lowercase()).filter(|key| !key.is_empty())
}

fn by_key<'a>(items: impl IntoIterator<Item = &'a Value>, path: &str) -> HashMap<String, Vec<&'a Value>> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    for (key, item) in items.into_iter().filter_map(|item| Some((key(item, path)?, item))) {
        groups.entry(key).or_default().push(item);
    }
    groups
}

pub(in crate::turn) fn show_table(call: &ToolCall, log: &Log) -> Result<ToolOutput, String> {
    let Request { from, list, join, layout } = request(call)?;
    layout.check()?;
    let first = Listing::of(log, &from, &list)?.joined();
    let second = match &join {
        Some(join) => Listing::of(log, &join.from, join.list.as_deref().unwrap_or_default())?.joined(),
        None => Earlier::default(),
    };
    // A part that was asked for twice is answered twice, and is no more in stock for that.
    let mut seen = HashSet::new();
    let distinct = second.items.iter().filter(|item| seen.insert(*item));
    let matches = join.as_ref().map(|join| by_key(distinct, &join.to)).unwrap_or_default();
    if matches.values().any(|group| group.len() > MOST_MATCHES) {
        return Err(format!("More than {MOST_MATCHES} members have the same value at `to`. Join by an id."));
    }
    // Two lines for one part draw on the same stock, so they are one row.
    let mut lines = join.as_ref().filter(|_| layout.has_shortfall()).map(|join| by_key(&first.items, &join.on));

    let mut filling = Filling::new(&layout);
    for (place, item) in first.items.iter().enumerate() {
        let key = join.as_ref().and_then(|join| key(item, &join.on));
        let own = lines.as_mut().zip(key.as_ref()).map_or_else(|| Some(vec![item]), |(lines, key)| lines.remove(key));
        let beside = key.and_then(|key| matches.get(&key)).map_or(&[][..], Vec::as_slice);
        if own.is_some_and(|own| !filling.add(place, &Row { own: &own, prefix: "joined.", beside })) {
            break;
        }
    }

    let (mut report, mut example) = (json!({}), first.items.first().filter(|it| it.is_object()).cloned());
    if let Some((example, joined)) = example.as_mut().zip(second.items.first()) {
        example["joined"] = joined.clone();
    }
    add_paths(&mut report, &filling, example.as_ref());
    let mut table = filling.finish();
    table.unread = [first.gaps, second.gaps].concat();
    table.incomplete |= !table.unread.is_empty();
    Ok(output(&table, report))
}
