//! The change record as a file. Where a change went and whose sign-in it had stay out of it.

use docket_protocol::{Arguments, Change, ExportFormat, RecipeKind, Ruling, Snapshot, Timestamp};
use serde_json::{Value, json};

use crate::readable::readable;
use crate::spreadsheet::{Spreadsheet, text_cell};
use crate::words;

/// Each change comes with the values that it writes, by field.
pub fn export(changes: &[(Change, Arguments)], format: ExportFormat) -> String {
    match format {
        ExportFormat::Csv => csv(changes),
        ExportFormat::Json => format!("{:#}\n", Value::from_iter(changes.iter().map(|(it, values)| whole(it, values)))),
    }
}

fn before(change: &Change) -> Option<&Snapshot> {
    change.tracking.as_ref()?.before.as_ref()
}

fn after(change: &Change) -> Option<&Snapshot> {
    change.tracking.as_ref()?.after.as_ref()
}

fn record_name(change: &Change) -> Option<&str> {
    before(change).into_iter().chain(after(change)).find_map(|it| it.name.as_deref())
}

/// What its recipe shows as `Path`. Pages can share a name.
fn record_path(change: &Change) -> Option<&str> {
    before(change).into_iter().chain(after(change)).find_map(|it| it.shown.get("Path")?.as_str())
}

/// Each field with its old and new value. A delete is about all that its record held.
fn fields<'a>(change: &'a Change, values: &'a Arguments) -> Vec<(&'a str, [Option<&'a Value>; 2])> {
    let deletes = change.tracking.as_ref().is_some_and(|it| it.recipe.kind == RecipeKind::Delete);
    match before(change) {
        Some(before) if deletes => before.values.iter().map(|(name, old)| (name.as_str(), [Some(old), None])).collect(),
        before => values
            .iter()
            .map(|(name, new)| (name.as_str(), [before.and_then(|it| it.values.get(name)), Some(new)]))
            .collect(),
    }
}

fn reason(change: &Change) -> Option<String> {
    let refusal = || match &change.ruling {
        Some(Ruling::Denied(denial)) => Some(denial.message.clone()),
        _ => change.output.as_ref().filter(|output| output.is_error).map(|output| output.text()),
    };
    change.reason.clone().or_else(refusal)
}

fn instant(time: Timestamp) -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(time.0).unwrap_or_default()
}

fn whole(change: &Change, values: &Arguments) -> Value {
    let Change { origin, write, .. } = change;
    let time = |time: Timestamp| instant(time).to_string();
    // A value that is not known has no key, since null is a value.
    let field = |(name, [old, new]): (&str, [Option<&Value>; 2])| -> Arguments {
        let (label, held) = (Value::from(name), after(change).and_then(|it| it.values.get(name)));
        let members = [("name", Some(&label)), ("before", old), ("after", new), ("read_back", held)];
        members.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?.clone()))).collect()
    };
    let record = change.tracking.as_ref().map(|tracking| {
        let facts = after(change).or(before(change)).map(|it| &it.shown);
        json!({ "name": record_name(change), "key": tracking.key, "facts": facts })
    });
    json!({
        "id": change.id,
        "tool": write.tool,
        "state": change.state,
        "reason": reason(change),
        "title": origin.title,
        "service": origin.service,
        "connection": write.connection,
        "record": record,
        "fields": fields(change, values).into_iter().map(field).collect::<Vec<_>>(),
        "arguments": write.arguments,
        "scrubbed": write.scrubbed,
        "answer": change.output.as_ref().map(|output| output.text()),
        "ruling": change.ruling,
        "undoes": origin.undoes.map(|it| it.change),
        "conversation": change.conversation,
        "review": origin.sheet,
        "automatic": change.automatic,
        "corrected": change.corrected,
        "may_repeat": origin.may_repeat,
        "proposed_at": time(change.proposed_at),
        "queued_at": change.queued_at.map(time),
        "sent_at": change.sent_at.map(time),
        "updated_at": time(change.updated_at),
    })
}

fn csv(changes: &[(Change, Arguments)]) -> String {
    let mut file = Spreadsheet::new();
    let mut write = |row: [&str; words::COLUMNS.len()]| file.row(row.map(|it| text_cell(it, words::CUT_FOR_EXCEL)));
    write(words::COLUMNS);
    for (change, values) in changes {
        let Change { origin, tracking, .. } = change;
        let time = instant(change.sent_at.unwrap_or(change.proposed_at)).strftime("%Y-%m-%d %H:%M:%S").to_string();
        let key = tracking.iter().flat_map(|it| it.key.values());
        let key = key.map(|it| it.as_str().map_or_else(|| it.to_string(), Into::into)).collect::<Vec<_>>().join(", ");
        let (state, reason) = (json!(change.state), reason(change).unwrap_or_default());
        let undoes = origin.undoes.map(|it| it.change.to_string()).unwrap_or_default();
        let mut fields = fields(change, values);
        if fields.is_empty() {
            fields.push(("", [None, None]));
        }
        for (name, values) in fields {
            let [old, new] = readable(values);
            write([
                &change.id.to_string(),
                &time,
                &origin.service,
                &origin.title,
                record_name(change).unwrap_or_default(),
                record_path(change).unwrap_or_default(),
                &key,
                name,
                &old,
                &new,
                state.as_str().unwrap_or_default(),
                &reason,
                &undoes,
            ]);
        }
    }
    file.finish()
}
