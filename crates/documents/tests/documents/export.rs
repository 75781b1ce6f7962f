use docket_documents::export;
use docket_protocol::*;
use serde_json::{Value, json};

use crate::object;

fn change(old: Value, new: Value) -> (Change, Arguments) {
    let at = Timestamp(1_700_000_000_000);
    let (name, none) = (Some("Pricing".to_owned()), Arguments::new);
    let shown = object(json!({ "Path": "/pricing" }));
    let before = Some(Snapshot { at, name, link: None, shown, watched: none(), values: object(old) });
    let key = object(json!({ "id": "P-1" }));
    let change = Change {
        id: ChangeId(7),
        conversation: None,
        origin: Origin {
            sheet: EntryId(1),
            call: "call".into(),
            service: "Website".into(),
            title: "Update page".into(),
            undoes: Some(Undoes { change: ChangeId(3), wholly: true }),
            repeats: None,
            replacement: None,
            may_repeat: false,
            not_uploaded: Vec::new(),
        },
        write: Write {
            connection: "cms".into(),
            destination: "https://a.example/?key=hunter2".into(),
            account: Some("hunter2".into()),
            tool: "update_page".into(),
            arguments: object(json!({ "id": "P-1", "fields": new })),
            scrubbed: Vec::new(),
            destructive: false,
            confirmations: Vec::new(),
            allowable: Some("hunter2".into()),
        },
        tracking: Some(Tracking {
            recipe: Recipe::default(),
            key,
            before,
            outdated: None,
            after: None,
            related: None,
            names: Default::default(),
        }),
        state: ChangeState::Sent,
        reason: Some("Not read back.".into()),
        output: None,
        ruling: None,
        awaits_check: false,
        automatic: false,
        corrected: false,
        dismissed: false,
        proposed_at: at,
        queued_at: None,
        sent_at: Some(at),
        updated_at: at,
    };
    (change, object(new))
}

fn rows(change: (Change, Arguments)) -> Vec<Vec<String>> {
    let file = export(&[change], ExportFormat::Csv);
    assert!(file.starts_with("\u{feff}\"Change\"") && file.ends_with("\r\n") && !file.contains("hunter2"));
    let mut reader = csv::Reader::from_reader(file.as_bytes());
    reader.records().map(|row| row.unwrap().iter().map(Into::into).collect()).collect()
}

fn cell(value: &str) -> String {
    rows(change(json!({}), json!({ "Title": value })))[0][9].clone()
}

#[test]
fn a_spreadsheet_has_a_row_for_each_field() {
    let rows = rows(change(json!({ "Title": "Größe, \"a\"\nb" }), json!({ "Title": "日本", "Live": true })));
    assert_eq!(
        rows.iter().map(|row| row.join("|")).collect::<Vec<_>>(),
        [
            "7|2023-11-14 22:13:20|Website|Update page|Pricing|/pricing|P-1|Title|Größe, \"a\"\nb|日本|sent|Not read back.|3",
            "7|2023-11-14 22:13:20|Website|Update page|Pricing|/pricing|P-1|Live||Yes|sent|Not read back.|3",
        ]
    );
}

#[test]
fn a_delete_lists_what_was_lost_and_no_change_is_without_a_row() {
    let mut delete = change(json!({ "Title": "Old" }), json!({}));
    assert_eq!(rows(delete.clone())[0][7..10], ["", "", ""]);
    delete.0.tracking.as_mut().unwrap().recipe.kind = RecipeKind::Delete;
    assert_eq!(rows(delete)[0][7..10], ["Title", "Old", ""]);
}

#[test]
fn excel_runs_no_formula_and_alters_no_number() {
    for text in
        ["=1+1", " @SUM(A1)", "+4917", "-2+3", "-inf", "\tx", "\n=1", "＝1", "007", "1E5", "1.10", "123456789012"]
    {
        assert_eq!(cell(text), format!("'{text}"));
    }
    for text in ["-5", "2.5", "0", "a=b", "Infinity", ""] {
        assert_eq!(cell(text), text);
    }
    let cut = cell(&"😀".repeat(20_000));
    assert!(cut.encode_utf16().count() <= 32_767 && cut.ends_with("the JSON export has all of it)"));
}

#[test]
fn json_is_whole_but_for_the_address_and_the_sign_in() {
    let long = "=".repeat(40_000);
    let file = export(&[change(json!({ "Title": null }), json!({ "Title": long, "New": 1 }))], ExportFormat::Json);
    assert!(!file.contains("hunter2"));
    let all: Value = serde_json::from_str(&file).unwrap();
    assert_eq!([&all[0]["id"], &all[0]["tool"], &all[0]["state"]], [&json!(7), &json!("update_page"), &json!("sent")]);
    assert_eq!(
        all[0]["fields"],
        json!([{ "name": "Title", "before": null, "after": long }, { "name": "New", "after": 1 }])
    );
    assert_eq!(all[0]["sent_at"], "2023-11-14T22:13:20Z");
    assert_eq!(export(&[], ExportFormat::Json), "[]\n");
}
