use docket_gate::record::{identity, same_meaning, written};
use docket_protocol::{Arguments, Recipe};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn object(value: Value) -> Arguments {
    value.as_object().unwrap().clone()
}

#[test]
fn a_servers_spelling_of_a_date_or_number_means_the_same() {
    for pair in [
        json!(["2027-03-01T14:00:00+01:00", "2027-03-01T13:00:00.000Z"]),
        json!(["2027-03-01", "2027-03-01T00:00:00Z"]),
        json!(["2027-03-01T13:00:00Z", "20270301T130000Z"]),
        json!([2.5, "2.50"]),
        json!(["3", 3.0]),
        json!(["a\nb", "a\r\nb"]),
        json!(["", null]),
        json!([[{"part": "A"}], [{"part": "A", "id": 7}]]),
    ] {
        assert!(same_meaning(&pair[0], &pair[1]), "{pair}");
    }
}

#[test]
fn what_a_person_would_see_differ_does() {
    for pair in [
        json!(["2027-03-01T14:00:00+01:00", "2027-03-01T14:00:00Z"]),
        json!(["1.10", "1.1"]),
        json!(["007", 7]),
        json!([100, "1"]),
        json!(["Done", "done"]),
        json!(["Done", "Done "]),
        json!([9007199254740993_u64, 9007199254740992_u64]),
        json!([false, null]),
        json!([[1, 2], [2, 1]]),
        json!([{}, {"kept": 1}]),
    ] {
        assert!(!same_meaning(&pair[0], &pair[1]), "{pair}");
    }
}

#[test]
fn new_values_are_found_in_every_shape_that_tools_take() {
    let held = Recipe { values: Some("fields".into()), ..Recipe::default() };
    for fields in [json!({"A": 1}), json!([{"A": 1}]), json!([{"name": "A", "value": 1}])] {
        assert_eq!(written(&held, &object(json!({"id": 7, "fields": fields}))), object(json!({"A": 1})));
    }
    let flat = Recipe { key: [("id".into(), "order".into())].into(), ..Recipe::default() };
    assert_eq!(written(&flat, &object(json!({"order": 7, "A": 1}))), object(json!({"A": 1})));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn numbers_are_the_same_only_when_equal(one in -300..300i64, other in -300..300i64, zeros in 0..4usize) {
        let spelt = format!("{other}.0{}", "0".repeat(zeros));
        prop_assert_eq!(same_meaning(&json!(one), &json!(spelt)), one == other);
    }

    #[test]
    fn a_record_is_one_however_its_guid_is_written(id in "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}") {
        let of = |key| identity("cms", "get", &object(key));
        let braced = format!("{{{}}}", id.to_uppercase());
        prop_assert_eq!(of(json!({"id": id, "language": "en"})), of(json!({"language": "en", "id": braced})));
        prop_assert_ne!(of(json!({"id": id, "language": "en"})), of(json!({"id": id, "language": "de"})));
    }
}

#[test]
fn only_words_that_say_so_make_a_record_gone() {
    let is_gone = |said: &str| docket_gate::record::Unread::Refused(said.into()).is_gone();
    assert!(["Order not found.", "HTTP error 404", r#"{"status": 404}"#, "ITEM_NOT_FOUND"].into_iter().all(is_gone));
    assert!(!["WO-404 is locked", "Item 9a404c is busy", "Error 4041"].into_iter().any(is_gone));
    assert!(!["lookup api.example.com: no such host", "No such host is known."].into_iter().any(is_gone));
}
