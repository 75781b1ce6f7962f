use docket_documents::{Filling, Layout, Row, export_table, show_output, table_of, values_at};
use docket_protocol::{ColumnKind, Content, Shown, Table, ToolOutput};
use jiff::tz::{self, TimeZone};
use proptest::prelude::*;
use serde_json::{Value, json};

fn said(texts: &[impl ToString]) -> ToolOutput {
    let content = texts.iter().map(|text| Content::Text { text: text.to_string() }).collect();
    ToolOutput { content, ..ToolOutput::default() }
}

fn table(value: Value) -> Table {
    table_of(&said(&[value])).unwrap()
}

fn lines(table: &Table) -> Vec<String> {
    let head = table.columns.iter().map(|column| column.label.clone()).collect();
    [&head].into_iter().chain(&table.rows).map(|row: &Vec<String>| row.join("|")).collect()
}

fn exported(table: &Table, rows: &[usize], filter: &str) -> Vec<String> {
    let file = export_table(table, rows, filter, &TimeZone::fixed(tz::offset(1)));
    let mut reader = csv::Reader::from_reader(file.strip_prefix('\u{feff}').unwrap().as_bytes());
    reader.records().map(|row| row.unwrap().iter().collect::<Vec<_>>().join("|")).collect()
}

#[test]
fn a_list_is_the_same_table_however_it_is_wrapped() {
    let list = json!([{"sku": "a", "count": 1}, {"sku": "b", "count": 2}]);
    for output in [
        said(&[&list]),
        said(&[json!({"warnings": ["x", "y", "z"], "data": {"items": list}})]),
        said(&[json!({"id": "query-1", "results": list})]),
        said(&[json!({"result": list.to_string()})]),
        said(&[format!("Found 2:\n```json\n{list:#}\n```")]),
        said(&[&list[0], &list[1]]),
        said(&[json!({"columns": ["sku", "count"], "rows": [["a", 1], ["b", 2]]})]),
        ToolOutput { structured: Some(json!({"result": list})), ..said(&["Two parts."]) },
    ] {
        assert_eq!(lines(&table_of(&output).unwrap()), ["SKU|Count", "a|1", "b|2"], "{output:?}");
    }
    for output in [
        said(&[json!({"id": "WO-1", "parts": list})]),
        said(&["See the source [1]"]),
        ToolOutput::error(list.to_string()),
    ] {
        assert_eq!(table_of(&output), None);
    }
}

#[test]
fn nested_fields_become_columns_and_what_is_missing_stays_empty() {
    let guid = "0f8fad5b-d9cb-469f-a165-70867728950e";
    let table = table(json!([
        {"id": guid, "name": "Home", "owner": null, "fields": [{"name": "Title", "value": "Hi"}], "stock": 0},
        {"id": guid, "name": "About", "owner": {"name": "Ann"}, "tags": ["a", "b"], "due": "2030-01-02"},
    ]));
    let expected = [
        "Name|Title|Stock|Owner name|Tags|Due|ID".into(),
        format!("Home|Hi|0||||{guid}"),
        format!("About|||Ann|a, b|2030-01-02|{guid}"),
    ];
    assert_eq!(lines(&table), expected);
    assert_eq!([2, 5].map(|at| table.columns[at].kind), [ColumnKind::Number, ColumnKind::Date]);
}

#[test]
fn a_table_says_where_it_is_not_all_there_is() {
    assert!(!table(json!({"items": [1, 2], "total": 2, "next": null})).incomplete);
    assert!(table(json!({"items": [1, 2], "pageInfo": {"hasNextPage": true}})).incomplete);
    let long = table((0..50_001).collect());
    assert_eq!((long.rows.len(), &long.notes[0][..]), (50_000, "The table is full, and ends after 50000 rows."));
    let wide = table(json!([(0..45).map(|at| (format!("c{at}"), at)).collect::<Value>()]));
    assert_eq!((wide.columns.len(), &wide.notes[0][..]), (40, "5 more columns are left out."));
}

#[test]
fn the_export_has_the_rows_that_are_shown_and_excel_alters_none() {
    let mut table = table(json!([
        {"name": "=1+1", "code": "007", "stock": 12.0, "due": "2030-01-01T23:30:00Z"},
        {"name": "Left out", "code": "1", "stock": 1, "due": null},
        {"name": "Größe, \"日本\"", "code": "3/4", "stock": null, "due": "2030-01-05"},
        {"name": "@x", "code": "A1", "stock": 9007199254740993_u64, "due": "2030-01-05T08:00"},
    ]));
    table.unread.push("/about: Timed out.".into());
    assert_eq!(
        exported(&table, &[3, 2, 0, 99], "x")[..3],
        [
            "'@x|A1|'9007199254740993|2030-01-05 08:00:00",
            "Größe, \"日本\"|'3/4|Unknown|2030-01-05",
            "'=1+1|'007|12.0|2030-01-02 00:30:00"
        ]
    );
    assert_eq!(
        exported(&table, &[1], "left")[1..],
        ["|||", "Filtered by “left”: 1 of 4 rows.|||", "Not read: /about: Timed out.|||"]
    );
}

#[test]
fn a_path_leads_through_lists_and_into_tags() {
    let page = json!({"Images": [{"alt": "A"}, {}], "body": "<!-- <img> --><IMG src=a ALT='x > y'><img data-alt=b>"});
    for path in ["images.*.alt", "$.images[*].alt", "images[].alt", "images.alt"] {
        assert_eq!(values_at(&page, path), [json!("A"), Value::Null], "{path}");
    }
    assert_eq!(values_at(&page, "body.<img>.alt"), [json!("x > y"), Value::Null]);
    assert_eq!((values_at(&page, "videos.*.alt"), values_at(&page, "a.b")), (vec![], vec![Value::Null]));
}

fn places_where(records: &[Value], test: &str, value: &str) -> Table {
    let layout =
        json!({"columns": [{"label": "N", "path": "n"}], "where": [{"path": "v", "test": test, "value": value}]});
    let layout: Layout = serde_json::from_value(layout).unwrap();
    let mut filling = Filling::new(&layout);
    for (place, value) in records.iter().enumerate().rev() {
        filling.add(place, &Row { own: &[&json!({"n": place, "v": value})], prefix: "asked.", beside: &[] });
    }
    filling.finish()
}

#[test]
fn each_test_keeps_its_rows_and_what_is_missing_is_never_below_a_number() {
    let records = [json!(0), json!("12"), Value::Null, json!("Grüße"), json!("2030-01-02T10:00:00Z")];
    for (test, value, kept) in [
        ("empty", "", "2"),
        ("not_empty", "", "0134"),
        ("equals", "GRÜßE", "3"),
        ("not_equals", "0", "1234"),
        ("contains", "rü", "3"),
        ("below", "5", "0"),
        ("above", "5", "1"),
        ("below", "2030-01-03", "4"),
        ("above", "2030-01-02", ""),
        ("above", "2030-01-02T11:00:00+02:00", "4"),
        ("below", "2030-01-02T11:00:00+02:00", ""),
        ("longer_than", "4", "34"),
    ] {
        assert_eq!(places_where(&records, test, value).rows.concat().concat(), kept, "{test} {value}");
    }
}

#[test]
fn a_flag_equals_what_the_model_read_and_what_its_cell_says() {
    let records = [json!(false), json!(true), json!("False"), Value::Null];
    for (value, kept) in [("false", "02"), ("No", "0"), ("true", "1")] {
        assert_eq!(places_where(&records, "equals", value).rows.concat().concat(), kept, "{value}");
    }
}

#[test]
fn a_date_is_compared_in_any_iso_spelling_and_one_that_cannot_be_makes_the_table_incomplete() {
    let mut records =
        vec![json!("2024-03-01 10:15:00"), json!("20240301T101500Z"), json!("2025-01-01 00:00"), json!("")];
    let table = places_where(&records, "below", "2025-01-01");
    assert_eq!((table.rows.concat().concat(), table.incomplete), ("01".to_owned(), false));

    records.push(json!("3/1/2024"));
    let table = places_where(&records, "below", "2025-01-01");
    assert!(table.incomplete && table.notes[0].starts_with("1 value at “v” could not be compared"), "{table:?}");
}

#[test]
fn json_after_a_caption_or_inside_a_text_is_laid_out() {
    let shown = show_output(&said(&[r#"Found: {"answer": "{\"a\": 1}"}"#]));
    let [Shown::Text { text }, Shown::Fields { fields }] = &shown[..] else { panic!("{shown:?}") };
    assert!(text == "Found:" && matches!(fields[0].value, Shown::Fields { .. }), "{shown:?}");
}

#[test]
fn a_path_of_any_length_leads_to_nothing() {
    assert_eq!(values_at(&json!({"a": 1}), &"a.".repeat(500_000)), [Value::Null]);
}

/// Few keys, so that records share them, and those that mean something to the code among them.
const KEYS: [&str; 10] = ["a", "b", "", "é", "id", "name", "value", "columns", "results", "total"];

fn any_json() -> impl Strategy<Value = Value> {
    let texts =
        ["", " ", "=1", "7", "1e999", "2026-02-30", "2026-03-01T08:00Z", "9999-12-31T23:59:59-23:00", "<img alt=é"];
    let leaf = prop_oneof![
        prop::sample::select(texts.to_vec()).prop_map(Value::from),
        prop::sample::select(vec![json!(null), json!(true), json!(-0.5), json!(1e308), json!(u64::MAX)]),
    ];
    leaf.prop_recursive(5, 40, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec((prop::sample::select(KEYS.to_vec()), inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

fn any_path() -> impl Strategy<Value = String> {
    let steps = [&KEYS[..], &["*", "0", "[]", "[1]", "<img>", "<", "alt", "$"]].concat();
    prop::collection::vec(prop::sample::select(steps), 0..3).prop_map(|steps| steps.join("."))
}

fn assert_square_and_exported(table: &Table) {
    assert!(table.rows.iter().all(|row| row.len() == table.columns.len()), "{table:?}");
    let all: Vec<usize> = (0..table.rows.len()).collect();
    assert!(exported(table, &all, "").len() >= all.len());
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_result_gives_a_whole_table_or_none(result in any_json()) {
        table_of(&said(&[result])).iter().for_each(assert_square_and_exported);
    }

    #[test]
    fn any_layout_over_any_records_gives_a_whole_table_or_is_refused(
        records in prop::collection::vec(any_json(), 0..4),
        [path, available, tested] in [any_path(), any_path(), any_path()],
        test in prop::sample::select(vec!["empty", "equals", "not_contains", "below", "above", "longer_than"]),
        value in any_json(),
    ) {
        let columns = json!([{"label": "A", "path": path, "available": available}, {"label": "B", "path": tested}]);
        let condition = json!({"path": tested, "test": test, "value": value, "label": "Found"});
        let layout: Layout = serde_json::from_value(json!({"columns": columns, "where": [condition]})).unwrap();
        if layout.check().is_ok() {
            let mut filling = Filling::new(&layout);
            for (place, record) in records.iter().enumerate() {
                filling.add(place, &Row { own: &[record, record], prefix: "b.", beside: &[] });
            }
            assert_square_and_exported(&filling.finish());
        }
    }
}

#[test]
fn long_ids_that_differ_in_their_last_digit_are_not_equal() {
    let records = [json!(9007199254740992_u64), json!(9007199254740993_u64), json!(2.5)];
    for (test, value, kept) in [
        ("equals", json!("9007199254740993"), "1"),
        ("not_equals", json!(9007199254740993_u64), "02"),
        ("above", json!("9007199254740992"), "1"),
        ("equals", json!("2.50"), "2"),
    ] {
        let layout =
            json!({"columns": [{"label": "N", "path": "n"}], "where": [{"path": "v", "test": test, "value": value}]});
        let layout: Layout = serde_json::from_value(layout).unwrap();
        let mut filling = Filling::new(&layout);
        for (place, value) in records.iter().enumerate() {
            filling.add(place, &Row { own: &[&json!({"n": place, "v": value})], prefix: "asked.", beside: &[] });
        }
        assert_eq!(filling.finish().rows.concat().concat(), kept, "{test} {value}");
    }
}
