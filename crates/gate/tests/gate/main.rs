//! The gate's pure rules. What it sends is tested through the engine, on the wire.

mod answers;
mod records;

use std::collections::HashSet;

use docket_gate::{alias, classify, scrub_arguments, scrub_schema};
use docket_protocol::{Tool, ToolClass};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn class(name: &str, read_only_hint: Option<bool>, marked: bool) -> ToolClass {
    let tool = Tool {
        name: name.into(),
        title: None,
        description: String::new(),
        input_schema: json!({}),
        read_only_hint,
        destructive_hint: None,
        needs_approval: false,
    };
    classify(&tool, marked, None)
}

#[test]
fn a_tool_that_nothing_vouches_for_is_a_write() {
    for name in ["publish", "mark_read", "getaway", "get_or_create_page", "check_out_item", "searchAndReplace"] {
        assert_eq!(class(name, None, false), ToolClass::Write, "{name}");
    }
    assert_eq!(class("get_page", Some(false), false), ToolClass::Write);
}

#[test]
fn a_name_that_plainly_reads_still_needs_confirming() {
    for name in [
        "get_page",
        "listSites",
        "search-site",
        "inventory___check_stock",
        "cms.list_deleted_pages",
        "list_items_in_folder",
        "read_ticket_tickets",
        "sites_retrieve",
    ] {
        assert_eq!(class(name, None, false), ToolClass::LikelyRead, "{name}");
    }
}

#[test]
fn the_person_outranks_the_name_and_a_deleting_name_outranks_the_hint() {
    assert_eq!(class("fetch", Some(true), false), ToolClass::Read);
    assert_eq!(class("read_file", Some(false), true), ToolClass::Read);
    for name in ["delete_page", "removeUser", "cache.purge"] {
        assert_eq!(class(name, Some(true), false), ToolClass::Delete, "{name}");
    }
}

#[test]
fn aliases_do_not_change_between_runs() {
    assert_eq!(alias("website", "search_site"), "website__search_site");
    assert_eq!(alias("my site", "get.page"), "my_site_get_page-bf1130489eb4");
}

#[test]
fn long_names_that_differ_at_one_end_stay_apart() {
    let long = "a".repeat(60);
    let names = [format!("{long}_get"), format!("{long}_set"), format!("get_{long}"), format!("set_{long}")];
    let aliases: HashSet<_> = names.iter().map(|name| alias("editorial.content production", name)).collect();
    assert_eq!(aliases.len(), 4);
}

#[test]
fn a_scrubbed_name_leaves_the_schema_at_every_depth() {
    let inner = json!({"type": "object", "properties": {"id": {}, "force": {}}, "required": ["id", "force"]});
    let schema = json!({"properties": {"Force": {}, "options": inner}});
    assert_eq!(
        scrub_schema(&schema, &["force".into()]),
        json!({"properties": {"options": {"type": "object", "properties": {"id": {}}, "required": ["id"]}}}),
    );
}

fn json() -> impl Strategy<Value = Value> {
    any::<u8>().prop_map(Value::from).prop_recursive(4, 32, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec(("force|FORCE|id|fields", inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

/// Each path into the value, with what is at its end if that is a number.
fn paths(value: &Value, path: &str) -> Vec<String> {
    let inside: Vec<String> = match value {
        Value::Object(object) => object.iter().flat_map(|(name, it)| paths(it, &format!("{path}/{name}"))).collect(),
        Value::Array(items) => items.iter().zip(0..).flat_map(|(it, at)| paths(it, &format!("{path}/{at}"))).collect(),
        number => vec![format!("{path}={number}")],
    };
    [vec![path.to_owned()], inside].concat()
}

/// A schema that names and requires all that the value has.
fn schema_of(value: &Value) -> Value {
    match value {
        Value::Object(object) => json!({
            "properties": object.iter().map(|(name, it)| (name.clone(), schema_of(it))).collect::<Value>(),
            "required": object.keys().collect::<Vec<_>>(),
        }),
        Value::Array(items) => json!({"prefixItems": items.iter().map(schema_of).collect::<Value>()}),
        _ => json!({"type": "integer"}),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn aliases_are_legal_and_distinct(pairs in prop::collection::hash_set(("[a_. ü]{0,4}", "[a_.]{0,4}(a{60})?"), 40)) {
        let aliases: HashSet<_> = pairs.iter().map(|(connection, tool)| alias(connection, tool)).collect();
        prop_assert_eq!(aliases.len(), pairs.len());
        for alias in aliases {
            prop_assert!(alias.len() <= 64 && alias.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)));
        }
    }

    #[test]
    fn no_scrubbed_name_survives_and_clean_arguments_are_untouched(value in json()) {
        let before = json!({"value": value});
        let mut arguments = before.as_object().unwrap().clone();
        let removed = scrub_arguments(&mut arguments, &["force".into()]);
        let after = Value::Object(arguments);
        prop_assert!(!after.to_string().to_lowercase().contains("force"));
        prop_assert_eq!(removed.is_empty(), after == before);

        let mut others = paths(&before, "");
        others.retain(|path| !path.to_lowercase().contains("force"));
        prop_assert_eq!(paths(&after, ""), others, "all else stays, in its order");
        prop_assert_eq!(scrub_schema(&schema_of(&before), &["force".into()]), schema_of(&after));
    }
}
