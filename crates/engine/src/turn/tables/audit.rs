//! An audit: one read over many records, and a table of those that meet its conditions.

use std::collections::{BTreeMap, HashSet};

use docket_documents::{Filling, Layout, Row, data_of, values_at};
use docket_gate::record::{Editor, Found, Unread, as_text, name_of, within_limit};
use docket_gate::{Listed, catalogue};
use docket_mcp::Caller;
use docket_model::ToolSpec;
use docket_protocol::{Arguments, Fate, Problem, Timestamp, ToolCall, ToolClass, ToolOutput};
use docket_store::Log;
use serde::Deserialize;
use serde_json::{Value, json};

use super::earlier::Listing;
use super::{add_paths, output, table_tool, text};
use crate::Engine;
use crate::turn::Run;
use crate::turn::built_in::{AUDIT_RECORDS, answered, request};
use crate::turn::step::Place;

const ASKED: &str = "asked.";

pub(super) fn tool(listable: &[String]) -> ToolSpec {
    let object = |about: &str| json!({ "type": "object", "additionalProperties": true, "description": about });
    let mut properties = json!({
        "tool": text("The read that gives one record. An answer that is not JSON is at the path `text`."),
        "records": { "type": "array", "items": object("The arguments of `tool` for one record.") },
        "from": text("In place of `records`: a tool that you have called, whose latest list names them. All pages of it \
            that you asked for count, and Docket follows a cursor to the rest."),
        "list": text("The path to that list, if it is inside a record."),
        "take": object("For each argument of `tool`, its path in a member of the list."),
        "arguments": object("Those that are the same for every record."),
    });
    if !listable.is_empty() {
        let about = format!("In place of `records`: all of them. For {}.", listable.join(", "));
        properties["everywhere"] = json!({ "type": "boolean", "description": about });
        properties["within"] = object("Narrows `everywhere`, such as by language.");
        properties["with_parts"] = json!({ "type": "boolean", "description": "Also the components of pages." });
    }
    let description = "Runs one read over many records, and shows the person a table of those that meet your \
        conditions, which they can export. Use it for any question about many records, in place of reading each. \
        Read one first to learn its paths. Start the columns with the record's name and path or id. \
        `asked.NAME` is the value that a record was asked for by, such as its language.";
    table_tool(AUDIT_RECORDS, description, properties, json!({}), "tool")
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    tool: String,
    records: Vec<Arguments>,
    from: String,
    list: String,
    take: BTreeMap<String, String>,
    arguments: Arguments,
    everywhere: bool,
    within: Arguments,
    with_parts: bool,
    #[serde(flatten)]
    layout: Layout,
}

/// The records to read, and what is known of the listing that gave them.
#[derive(Default)]
struct Plan {
    calls: Vec<Arguments>,
    /// For each call, the values that it came from.
    asked: Vec<Value>,
    listing: Found,
}

impl Plan {
    /// A record that is listed twice is read once.
    fn new(asked: Vec<Value>, take: &BTreeMap<String, String>, shared: &Arguments, listing: Found) -> Self {
        let (mut plan, mut seen) = (Self { listing, ..Self::default() }, HashSet::new());
        for mut asked in asked {
            let taken = |(name, path): (&String, &String)| Some((name.clone(), values_at(&asked, path).pop()?));
            let own: Arguments = match take.is_empty() {
                true => asked.as_object().cloned().unwrap_or_default(),
                false => take.iter().filter_map(taken).filter(|(_, value)| !value.is_null()).collect(),
            };
            if own.is_empty() {
                let name = name_of(&asked).unwrap_or("A member of the list");
                plan.listing.unread.push(format!("{name}: It has nothing to ask for its record by."));
                continue;
            }
            let call: Arguments = shared.clone().into_iter().chain(own).collect();
            if seen.insert(call.clone()) {
                asked.as_object_mut().into_iter().for_each(|asked| asked.extend(call.clone()));
                plan.calls.push(call);
                plan.asked.push(asked);
            }
        }
        plan
    }

    /// "/about (4f2c…, en)".
    fn name(&self, place: usize) -> String {
        let ids: Vec<String> = self.calls[place].values().map(as_text).collect();
        let listed = ids.iter().find_map(|id| self.listing.names.get(id)).map(String::as_str);
        match listed.or(name_of(&self.asked[place])).filter(|name| !ids.iter().any(|id| id == name)) {
            Some(name) => format!("{name} ({})", ids.join(", ")),
            None => ids.join(", "),
        }
    }
}

/// Some services report a failure as an ordinary answer, which must not pass for a record that lacks every field.
fn record_in(output: &ToolOutput, layout: &Layout) -> Result<Value, Unread> {
    let reads_text = layout.paths().any(|path| path.split('.').next() == Some("text"));
    let record = data_of(output).or_else(|| reads_text.then(|| json!({ "text": output.text() })));
    let record = record.filter(|it| !it.is_null()).ok_or_else(|| Unread::Refused(output.text()))?;
    let has_a_path = || layout.paths().any(|path| values_at(&record, path).iter().any(|it| !it.is_null()));
    match record.get("error").filter(|error| error.is_string() || error.is_object()) {
        Some(error) if record.as_object().is_some_and(|it| it.len() <= 2) || !has_a_path() => {
            Err(Unread::Refused(as_text(error.get("message").unwrap_or(error))))
        }
        _ => Ok(record),
    }
}

fn check_read(listed: &Listed) -> Result<(), String> {
    match listed.class {
        _ if listed.tool.needs_approval => {
            Err("The service wants each call of `tool` approved, so it cannot be audited.".into())
        }
        ToolClass::Read if listed.is_offered() => Ok(()),
        ToolClass::LikelyRead => {
            Err("Call `tool` once yourself, so that the person can confirm that it only reads.".into())
        }
        _ => Err("An audit only reads, and `tool` is not a read that is on offer.".into()),
    }
}

impl Run {
    /// What was found before Stop is recorded too. Gives `false` after a denial, and when cancelled.
    pub(in crate::turn) async fn audit(&self, place: Place) -> Result<bool, Problem> {
        let (log, started_at) = (self.engine.0.store.log(self.conversation)?, Timestamp::now());
        let audited = self.engine.audit(&place.call, log, &self.own_caller(Some(self.progress_of(&place)))).await;
        let fate = match (self.denied(), audited) {
            (Some(denied), _) => denied,
            (None, Ok(output)) => answered(output, started_at),
            (None, Err(_)) if self.cancel.is_cancelled() => Fate::Interrupted,
            (None, Err(reason)) => Fate::Refused { reason },
        };
        self.engine.record(&place, fate)?;
        Ok(self.denial.get().is_none() && !self.cancel.is_cancelled())
    }
}

impl Engine {
    async fn audit(&self, call: &ToolCall, log: Log, caller: &Caller) -> Result<ToolOutput, String> {
        let (request, connections): (Request, _) = (request(call)?, self.0.connections.all());
        request.layout.check()?;
        let known: Vec<Listed> = connections.iter().flat_map(catalogue).collect();
        let mut bare = known.iter().filter(|it| it.tool.name == request.tool);
        let listed = known.iter().find(|it| it.alias() == request.tool);
        let listed =
            listed.or_else(|| bare.next().filter(|_| bare.next().is_none())).ok_or("There is no such `tool`.")?;
        check_read(listed)?;
        let plan = self.plan(&request, listed, log, caller).await?;
        if caller.cancel.is_cancelled() {
            return Err("It was stopped.".into());
        }
        within_limit(plan.calls.len())?;

        let (mut filling, mut example) = (Filling::new(&request.layout), None);
        let (mut checked, mut failed) = (0, BTreeMap::new());
        let take = |place: usize, answer: Result<ToolOutput, Unread>| match answer
            .and_then(|output| record_in(&output, &request.layout))
        {
            Ok(record) => {
                let has_room =
                    filling.add(place, &Row { own: &[&record], prefix: ASKED, beside: &[&plan.asked[place]] });
                checked += usize::from(has_room);
                example.get_or_insert(record);
                has_room
            }
            Err(why) => {
                failed.insert(place, format!("{}: {}", plan.name(place), why.why()));
                true
            }
        };
        self.0.gate.survey(listed.connection, &listed.tool.name, &plan.calls, caller, take).await;

        let all = plan.calls.len();
        let stopped = caller.cancel.is_cancelled() && checked + failed.len() < all;
        let tally = Tally { all, checked, failed: failed.len(), stopped };
        let mut report = json!({ "listed": all, "checked": checked, "failed": tally.failed, "stopped": stopped });
        add_paths(&mut report, &filling, example.as_ref());
        let mut table = filling.finish();
        table.notes.splice(..0, tally.notes(&plan.listing));
        table.incomplete |= checked < all || !plan.listing.unread.is_empty();
        table.unread = plan.listing.unread.into_iter().chain(failed.into_values()).collect();
        Ok(output(&table, report))
    }

    async fn plan(&self, request: &Request, read: &Listed<'_>, log: Log, caller: &Caller) -> Result<Plan, String> {
        let Request { take, arguments, .. } = request;
        match (request.records.is_empty(), request.from.is_empty(), request.everywhere) {
            (false, true, false) => {
                let asked = request.records.iter().cloned().map(Value::from).collect();
                Ok(Plan::new(asked, &BTreeMap::new(), arguments, Found::default()))
            }
            (true, false, false) if take.is_empty() => Err("`from` needs `take`.".into()),
            (true, false, false) => {
                let mut listing = Listing::of(&log, &request.from, &request.list)?;
                listing.read_on(&self.0.gate, caller).await;
                let list = listing.joined();
                let gives_several = |path: &&String| list.items.iter().any(|item| values_at(item, path).len() > 1);
                if let Some(path) = take.values().find(gives_several) {
                    return Err(format!("{path} gives several values for one member. Make `list` lead to them."));
                }
                Ok(Plan::new(list.items, take, arguments, Found { unread: list.gaps, ..Found::default() }))
            }
            (true, true, true) => {
                let lists_it = |it: &Editor| it.recipe.read == read.tool.name && !it.recipe.everywhere.is_empty();
                let editor = Editor::all(read.connection).find(lists_it);
                let mut editor =
                    editor.ok_or("Docket cannot list all records of `tool`. List them, and use `from`.")?;
                // A component lacks a page's fields, and each would be a finding.
                editor.recipe.everywhere.retain(|listing| request.with_parts || !listing.also);
                let mut within = request.within.clone();
                let given =
                    |(name, value): (&String, &Value)| Some((editor.recipe.key.get(name)?.clone(), value.clone()));
                within.extend(arguments.iter().filter_map(given));
                let (named, listing) = self.0.gate.list_everywhere(&editor, &within, caller).await?;
                Ok(Plan::new(named.into_iter().map(Value::from).collect(), &editor.recipe.key, arguments, listing))
            }
            _ => Err("Give one of `records`, `from` and `everywhere`.".into()),
        }
    }
}

struct Tally {
    all: usize,
    checked: usize,
    failed: usize,
    stopped: bool,
}

impl Tally {
    fn notes(&self, listing: &Found) -> Vec<String> {
        let &Self { all, checked, failed, stopped } = self;
        let records = if all == 1 { "record" } else { "records" };
        let mut notes = vec![format!("Checked {checked} of {all} {records}. {failed} could not be read.")];
        match all - checked - failed {
            0 => {}
            left if stopped => notes.push(format!("Stopped with {left} still to check.")),
            left => notes.push(format!("It could not go on, and left {left} unchecked.")),
        }
        if !listing.unread.is_empty() {
            notes.push("The list of records is incomplete, so there may be more.".to_owned());
        }
        for (label, values) in &listing.covered {
            notes.push(format!("{label}: {}.", values.iter().cloned().collect::<Vec<_>>().join(", ")));
        }
        notes
    }
}
