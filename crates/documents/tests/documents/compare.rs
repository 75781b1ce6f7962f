use docket_documents::compare;
use docket_protocol::{Piece, PieceKind};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{any_field, seeded};

fn pieces(old: impl Into<Value>, new: impl Into<Value>) -> Vec<Piece> {
    compare(Some(&old.into()), Some(&new.into()))
}

fn marked(old: impl Into<Value>, new: impl Into<Value>) -> String {
    let mark = |piece: Piece| match piece.kind {
        PieceKind::Same => piece.text,
        PieceKind::Removed => format!("[-{}]", piece.text),
        PieceKind::Added => format!("[+{}]", piece.text),
    };
    pieces(old, new).into_iter().map(mark).collect()
}

fn without(kind: PieceKind, pieces: &[Piece]) -> String {
    pieces.iter().filter(|piece| piece.kind != kind).map(|piece| piece.text.as_str()).collect()
}

fn markup(text: &str) -> Vec<String> {
    pieces(text, text).into_iter().filter(|piece| piece.markup).map(|piece| piece.text).collect()
}

#[test]
fn changed_words_are_one_removal_and_one_addition() {
    for (old, new, shown) in [
        ("Meet SunVault today", "Meet Solterra Home today", "Meet [-SunVault][+Solterra Home] today"),
        ("A B and B c", "A X Y and X Y c", "A [-B][+X Y] and [-B][+X Y] c"),
        ("for two whole years.", "for three full years.", "for [-two whole][+three full] years."),
        ("保証は二年です", "保証は三年です", "保証は[-二][+三]年です"),
        ("Hi 👩‍👩‍👧 all", "Hi 👩‍👩‍👦 all", "Hi [-👩‍👩‍👧][+👩‍👩‍👦] all"),
        ("<p>a &amp; b</p>", "<p>a &lt; b</p>", "<p>a [-&amp;][+&lt;] b</p>"),
        ("", "New", "[+New]"),
    ] {
        assert_eq!(marked(old, new), shown);
    }
}

#[test]
fn a_change_of_markup_is_a_change() {
    let link = |target: &str| format!("<p>See <a href=\"{target}\">this</a></p>");
    assert_eq!(marked(link("/a"), link("/b")), "<p>See [-<a href=\"/a\">][+<a href=\"/b\">]this</a></p>");
    assert_eq!(marked("<p>a big one</p>", "<p>a <b>big</b> one</p>"), "<p>a [+<b>]big[+</b>] one</p>");
}

#[test]
fn only_what_a_reader_never_sees_is_markup() {
    for plain in ["a < b > c", "a<b and c>d", "Dear <name>,", "Ops <ops@a.example>", "<https://a.example/>", "Vec<u8>"]
    {
        assert_eq!(markup(plain), [""; 0], "{plain}");
    }
    assert_eq!(markup("<p title=\"a > b\">1 < 2</p>"), ["<p title=\"a > b\">", "</p>"]);
    assert_eq!(markup("<p a\"b>seen\">x<!-->seen--></p>"), ["<p a\"b>", "<!-->", "</p>"]);
    assert_eq!(markup("<style>p > a {}</STYLE>x"), ["<style>p > a {}</STYLE>"]);
    assert_eq!(markup("<textarea><b>x</b></textarea>"), ["<textarea>", "</textarea>"]);
}

#[test]
fn other_values_read_without_json() {
    assert_eq!(marked(-5, 5), "[--5][+5]");
    assert_eq!(marked(false, true), "[-No][+Yes]");
    assert_eq!(marked(5, "5"), "[-5][+“5”]");
    assert_eq!(marked(Value::Null, "Done"), "[-(no value)][+Done]");
    let old = json!([{ "part_id": "FIB-010", "quantity": 4 }]);
    let new = json!([{ "quantity": 2, "part_id": "FIB-010" }, { "part_id": "FIB-011", "quantity": 1 }]);
    assert_eq!(marked(old, new), "• Part ID: FIB-010, Quantity: [-4][+2\n• Part ID: FIB-011, Quantity: 1]");
    assert_eq!(compare(None, None), []);
}

#[test]
fn a_long_field_shows_just_the_words_that_changed() {
    let page = |name: &str| -> String {
        (0..5_000)
            .map(|n| format!("<p>Step {n} is here. Then {} hums.</p>", if n % 500 == 0 { name } else { "it" }))
            .collect()
    };
    let changed = pieces(page("SunVault"), page("Solterra Home")).into_iter().filter(|it| it.kind != PieceKind::Same);
    assert_eq!(changed.map(|piece| piece.text).collect::<Vec<_>>(), ["SunVault", "Solterra Home"].repeat(10));
}

#[test]
fn wholly_different_megabytes_are_replaced_whole() {
    let text = |word: &str| -> String {
        (0..30_000).map(|n| format!("{word}{n} {word}{word}{word}{word}{word} {n}. ")).collect()
    };
    let (old, new) = (text("left"), text("right"));
    let pieces = pieces(old.as_str(), new.as_str());
    assert!(pieces.len() <= 3);
    assert!(without(PieceKind::Added, &pieces) == old && without(PieceKind::Removed, &pieces) == new);
}

#[test]
fn the_same_few_words_in_another_order_are_still_spelt_right() {
    let text = |mut seed: u64, scraps: &[&str], count: usize| -> String {
        let next = |_| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            scraps[(seed >> 33) as usize % scraps.len()]
        };
        (0..count).map(next).collect()
    };
    let (words, rich) = (["sun ", "roof ", "the ", "panel "], ["sun ", "roof. ", "<b>", "</b>", "panel "]);
    for (scraps, count) in [(&words[..], 2_000), (&words, 60_000), (&rich, 2_000)] {
        let (old, new) = (text(1, scraps, count), text(2, scraps, count));
        let pieces = pieces(old.as_str(), new.as_str());
        assert!(without(PieceKind::Added, &pieces) == old && without(PieceKind::Removed, &pieces) == new);
    }
}

fn any_value() -> impl Strategy<Value = Value> {
    let texts = ["", " ", "a", "a, a", "1", "Yes", "(no value)", "• a", "A: a", "“a”", "[a]", "a\n• a"];
    let leaves = texts.map(Value::from).into_iter().chain([json!(1), json!(1.0), json!(true), Value::Null]);
    prop::sample::select(leaves.collect::<Vec<_>>()).prop_recursive(2, 4, 2, |inner| {
        let key = prop::sample::select(&["a", "A", "a_", ""][..]).prop_map(String::from);
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((key, inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_pieces_spell_both_values(parts in prop::array::uniform5(any_field()), times in prop::sample::select(&[1, 1, 1, 12][..])) {
        let [start, one, other, middle, end] = parts;
        let [old, new] = [one, other].map(|own| format!("{start}{own}{middle}{own}{end}").repeat(times));
        let pieces = pieces(old.as_str(), new.as_str());
        prop_assert_eq!(without(PieceKind::Added, &pieces), old);
        prop_assert_eq!(without(PieceKind::Removed, &pieces), new);
        prop_assert!(pieces.iter().all(|it| !it.text.is_empty() && (!it.markup || it.text.starts_with('<'))));
    }

    #[test]
    fn different_values_never_look_the_same(old in any_value(), new in any_value()) {
        let pieces = compare(Some(&old), Some(&new));
        prop_assert_eq!(without(PieceKind::Added, &pieces) == without(PieceKind::Removed, &pieces), old == new);
    }
}

#[test]
fn beside_its_source_a_translation_is_marked_only_where_its_tags_differ() {
    let (source, french) =
        (r#"<p><b>See</b> <a href="/a">prices</a></p>"#, r#"<p><b>Voir</b> les <a href="/b">prix</a></p>"#);
    let marked = docket_documents::side_by_side(&source.into(), &french.into()).map(|pieces| {
        pieces.into_iter().filter(|piece| piece.kind != PieceKind::Same).map(|piece| piece.text).collect::<String>()
    });
    assert_eq!(marked, [r#"<a href="/a">"#, r#"<a href="/b">"#]);
}
