//! A review in the terminal.

use docket_protocol::*;

use crate::word_by_word::marked;

pub fn service(call: &CallView) -> String {
    visible(call.service.as_deref().unwrap_or_default())
}

pub fn change(call: &CallView, change: &ChangeView) -> String {
    let mut text = format!("\nReview: {} in {}. Nothing has been sent.\n", visible(&call.title), service(call));
    let covered = change.record.iter().flat_map(|record| &record.covers);
    let others = change.fields.iter().filter(|field| covered.clone().all(|name| *name != field.name));
    text.extend(change.record.iter().map(record));
    text += &fields(&others.cloned().collect::<Vec<_>>());
    if !change.scrubbed.is_empty() {
        text += &format!("  Taken out: {}\n", visible(&change.scrubbed.join(", ")));
    }
    if !change.confirmations.is_empty() {
        text += &format!("  Set once you approve: {}\n", visible(&change.confirmations.join(", ")));
    }
    if change.destructive {
        text += "  This may delete or overwrite something for good.\n";
    }
    if change.may_repeat {
        text += "  This may repeat a change whose outcome is unknown, one that waits in the outbox, or one from another branch.\n";
    }
    text.extend(change.not_uploaded.iter().map(|name| format!("  The file {} will not be uploaded.\n", visible(name))));
    text.extend(change.undoes.map(|id| format!("  It undoes change {id}.\n")));
    text.extend(change.record.iter().flat_map(|it| &it.note).map(|note| format!("  {}\n", visible(note))));
    text + match change.assurance {
        Assurance::Undoable => "  Docket checks it afterwards, and can undo it.",
        Assurance::Irreversible => "  Docket checks it afterwards. It cannot be undone.",
        Assurance::Unchecked => "  Docket can neither check it nor undo it.",
    }
}

fn record(record: &RecordView) -> String {
    let facts = record.facts.iter().map(|fact| format!("{}: {}", fact.label, fact.text));
    let about: Vec<String> = record.name.iter().cloned().chain(facts).collect();
    let mut text =
        if about.is_empty() { String::new() } else { format!("  Record: {}\n", visible(&about.join(" · "))) };
    for edit in &record.edits {
        // Two fields must not look alike.
        let has_twin = record.edits.iter().any(|other| other.label == edit.label && other.name != edit.name);
        add_difference(&mut text, if has_twin { &edit.name } else { &edit.label }, &edit.pieces);
    }
    text
}

fn add_difference(text: &mut String, label: &str, pieces: &[Piece]) {
    add(text, 1, &format!("{}:", visible(label)), &Shown::Text { text: marked(pieces).replace("\r\n", "\n") });
}

pub fn stale(call: &CallView, change: &ChangeView) -> String {
    let mut text = format!("\n{}\n", crate::outcome::line(call));
    for moved in change.record.iter().flat_map(|record| &record.moved) {
        add_difference(&mut text, &moved.label, &moved.pieces);
    }
    text.trim_end().to_owned()
}

/// What an exact edit covered, or what an undo leaves. Further lines of a remark are its examples.
pub fn remark(remark: &str) -> String {
    format!("Note: {}", remark.trim_end().replace('\n', "\n  | "))
}

pub fn denial(Denial { gate, code, message, override_hint }: &Denial) -> String {
    let lines = [
        ("Gate", Some(gate)),
        ("Code", Some(code)),
        ("Message", Some(message)),
        ("Override hint", override_hint.as_ref()),
    ];
    let lines = lines.into_iter().filter_map(|(label, text)| Some(format!("  {label}: {}", visible(text?))));
    lines.collect::<Vec<_>>().join("\n")
}

pub fn receipt(receipt: &Receipt) -> String {
    let outcome = if receipt.delivered { "" } else { " The service accepted it, and could not deliver it." };
    format!("Receipt.{outcome}\n{}", fields(&receipt.fields).trim_end())
}

pub fn fields(fields: &[Field]) -> String {
    let mut text = String::new();
    fields.iter().for_each(|field| add(&mut text, 1, &format!("{}:", visible(&field.label)), &field.value));
    text
}

fn add(text: &mut String, depth: usize, lead: &str, value: &Shown) {
    let indent = "  ".repeat(depth);
    let mut line = |rest: &str| *text += &format!("{indent}{lead}{rest}\n");
    match value {
        Shown::Empty { raw } => line(&format!(" (empty: {raw})")),
        // Further lines carry a bar, so that a value cannot pass for another field.
        Shown::Text { text } => line(&format!(" {}", text.replace('\n', &format!("\n{indent}  | ")))),
        Shown::Flag { on } => line(if *on { " Yes" } else { " No" }),
        Shown::Picture { .. } => line(" (a picture)"),
        Shown::Sound { .. } => line(" (a recording)"),
        Shown::Link { url, name } => line(&format!(" {}", visible(&format!("{name} {url}")))),
        Shown::Table { rows, .. } => line(&format!(" {rows:?}")),
        Shown::List { items } => {
            line("");
            items.iter().for_each(|item| add(text, depth + 1, "-", item));
        }
        Shown::Fields { fields } => {
            line("");
            fields.iter().for_each(|field| add(text, depth + 1, &format!("{}:", visible(&field.label)), &field.value));
        }
    }
}
